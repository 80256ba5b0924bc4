//! Finds in the source's text what the IR does not keep: where a property is declared, and what a capture list holds.

use arclight_ir::Span;
use itertools::Itertools;

/// How many lines a capture list may take.
const MAX_LIST_LINES: usize = 12;

/// The line that declares a property: the first from `start` on, where its type is declared, that names it.
pub(super) fn property(lines: &[&str], start: u32, name: &str) -> Option<u32> {
    find(lines, start, &["let", "var"], name)
}

/// The line that declares a struct, given its full name, such as `Outer.Pair<Int>`.
pub(super) fn structure(lines: &[&str], name: &str) -> Option<u32> {
    find(lines, 1, &["struct"], name.split('<').next()?.rsplit('.').next()?)
}

/// Whether the closure at `span` has `name` in its capture list.
pub(super) fn lists_capture(lines: &[&str], span: Span, name: &str) -> bool {
    let lines = lines.iter().skip(span.line.saturating_sub(1) as usize).take(MAX_LIST_LINES);
    let text = lines.map(|line| code(line)).join(" ").chars().skip(span.column.saturating_sub(1) as usize).join("");
    let list = text.strip_prefix('{').and_then(|rest| rest.trim_start().strip_prefix('[')?.split_once(']'));
    list.is_some_and(|(list, _)| list.split(',').any(|entry| words(entry).next() == Some(name)))
}

fn find(lines: &[&str], start: u32, keywords: &[&str], name: &str) -> Option<u32> {
    let declares = |line: &str| {
        words(code(line)).tuple_windows().any(|(keyword, word)| keywords.contains(&keyword) && word == name)
    };
    (1..).zip(lines).skip(start.checked_sub(1)? as usize).find(|(_, line)| declares(line)).map(|(number, _)| number)
}

fn code(line: &str) -> &str {
    line.split("//").next().unwrap_or_default()
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}
