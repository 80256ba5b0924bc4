//! Times each command on generated programs of two sizes, of which one has ten times the lines of the other.

use std::path::PathBuf;

use crate::generate::SHAPES;
use crate::process::{arclight, best_of};
use crate::scratch;
use crate::table::{self, decimal};

const LINES: [usize; 2] = [500, 5000];
const RUNS: usize = 2;

pub fn print(filter: &str) {
    let page = scratch("report.html");
    let commands: [(&str, &[&str]); 8] = [
        ("check", &[]),
        ("run", &[]),
        ("dump", &[]),
        ("compare", &[]),
        ("explain", &[]),
        ("trace", &[]),
        ("leaks", &[]),
        ("report", &["--output", page.to_str().expect("the path is text")]),
    ];
    let programs = SHAPES.map(|shape| LINES.map(|lines| shape.write(lines)));
    let [first, second] = SHAPES.map(|shape| format!("{}, CPU seconds", shape.name));
    table::heading(&["Command", &first, "Growth", &second, "Growth"]);
    for (command, rest) in commands.into_iter().filter(|command| command.0.contains(filter)) {
        let cells = |sizes: &[PathBuf; 2]| {
            let [small, large] = sizes.each_ref().map(|file| best_of(RUNS, &mut arclight(command, file, rest)).cpu);
            [decimal(large.as_secs_f64(), 2), decimal(large.div_duration_f64(small), 1)]
        };
        table::row(&format!("`{command}`"), &programs.iter().flat_map(cells).collect::<Vec<_>>());
    }
}
