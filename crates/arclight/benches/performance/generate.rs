//! Large programs that do little, made by repeating the templates in `inputs`.

use std::path::PathBuf;

use crate::scratch;

/// A kind of program that can have any length.
pub struct Shape {
    pub name: &'static str,
    /// The greatest length that is worth timing.
    pub most_lines: usize,
    source: fn(usize) -> String,
}

pub const SHAPES: [Shape; 2] = [
    Shape { name: "Many types", most_lines: 50_000, source: many_types },
    Shape { name: "One function", most_lines: 5000, source: one_function },
];

impl Shape {
    /// Writes a program of about that many lines to a file.
    pub fn write(&self, lines: usize) -> PathBuf {
        let file = scratch(&format!("{}_{lines}.swift", self.name.to_lowercase().replace(' ', "_")));
        std::fs::write(&file, (self.source)(lines)).expect("the program can be written");
        file
    }
}

/// About that many lines of classes, structs, enums, generics and closures, all of which run.
fn many_types(lines: usize) -> String {
    let template = body_of(include_str!("inputs/module.swift"));
    let copies = lines / (template.lines().count() + 1);
    let calls = repeated("total += run_N(_N)\n", copies);
    format!("{}var total = 0\n{calls}print(total)\n", repeated(template, copies))
}

/// One function of about that many lines, whose variables all stay in scope to its end.
fn one_function(lines: usize) -> String {
    const OPENING: &str = "final class Node {
    let key: Int
    let next: Node?
    init(key: Int, next: Node?) { self.key = key; self.next = next }
}
func long() -> Int {
    var total = 0
    var head: Node?
";
    let template = body_of(include_str!("inputs/paragraph.swift"));
    format!("{OPENING}{}    return total\n}}\nprint(long())\n", repeated(template, lines / template.lines().count()))
}

/// A template without the comment on its first line.
fn body_of(template: &str) -> &str {
    template.split_once('\n').map_or(template, |(_, body)| body)
}

fn repeated(template: &str, copies: usize) -> String {
    (0..copies).map(|number| template.replace("_N", &number.to_string())).collect()
}
