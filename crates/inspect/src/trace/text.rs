//! Steps as text, between the program's own output.

use arclight_ir::Name;
use itertools::Itertools;
use unicode_width::UnicodeWidthStr;

use super::{Change, DeadBytes, Object, Stage, Step};
use crate::Palette;
use crate::palette::paint;
use crate::table::{Table, grouped, quoted_line};

/// How many holders are named for one change. JSON has them all.
const MAX_HOLDERS: usize = 3;

/// The widths of the columns for an object's name and for what happened to it.
const NAME_WIDTH: usize = 14;
const EVENT_WIDTH: usize = 15;

/// Turns the steps of one run into text. The trace's own lines have a gutter, and the program's output has none.
pub struct TraceText<'a> {
    source: &'a [&'a str],
    palette: Palette,
    number_width: usize,
    /// Whether the program's last output left its line open.
    is_mid_line: bool,
    /// The file that the numbers in the gutter belong to, in a program of several.
    file: Option<Name>,
}

impl<'a> TraceText<'a> {
    /// `source` holds the lines of all files. They may be missing.
    pub fn new(source: &'a [&'a str], palette: Palette) -> Self {
        Self { source, palette, number_width: source.len().to_string().len().max(3), is_mid_line: false, file: None }
    }

    /// The text of the next step.
    pub fn step(&mut self, step: &Step) -> String {
        let (mut text, mut has_heading) = (String::new(), false);
        for change in &step.changes {
            if let Change::Output { text: output } = change {
                text += output;
                self.is_mid_line = output.chars().last().map_or(self.is_mid_line, |last| last != '\n');
                continue;
            }
            text += self.end_line();
            if !std::mem::replace(&mut has_heading, true) {
                text += &self.file_heading(step);
                text += &self.heading(step);
            }
            text += &format!("{}   {}\n", self.gutter(""), self.change(change));
        }
        text
    }

    /// The table that ends a trace of the Swift 3 model.
    pub fn dead_bytes(&mut self, bytes: &DeadBytes) -> String {
        let mut table = Table::default();
        table.row(self.palette.heading, "bytes held by dead objects", ["at the peak", "at exit"]);
        for (label, held) in [("Swift 3: zombies", bytes.swift3), ("Swift 4 and later: side tables", bytes.side_tables)]
        {
            table.row(anstyle::Style::new(), label, [held.peak, held.at_exit].map(grouped));
        }
        format!("{}\n{table}", self.end_line())
    }

    fn end_line(&mut self) -> &'static str {
        if std::mem::take(&mut self.is_mid_line) { "\n" } else { "" }
    }

    fn gutter(&self, number: &str) -> String {
        paint(self.palette.faint, format!("{number:>0$} |", self.number_width))
    }

    /// Names the step's file, if the last step that was shown was in another.
    fn file_heading(&mut self, step: &Step) -> String {
        let Some(file) = step.file.as_ref().filter(|_| step.needs_file && self.file != step.file) else {
            return String::new();
        };
        self.file = Some(file.clone());
        format!("{} {}\n", self.gutter("in"), paint(self.palette.heading, file))
    }

    fn heading(&self, step: &Step) -> String {
        let quoted = quoted_line(self.source, step.span_line);
        // A closing brace says little by itself.
        let function = step.function.as_ref().filter(|_| !quoted.contains(char::is_alphanumeric));
        let notes = function.map(|function| format!("in {function}")).into_iter();
        let notes = notes.chain((step.thread > 0).then(|| format!("on thread {}", step.thread))).join(", ");
        let notes = if notes.is_empty() { notes } else { paint(self.palette.faint, format!("  ({notes})")) };
        format!("{} {}{notes}\n", self.gutter(&step.line.to_string()), paint(self.palette.source, quoted))
    }

    fn change(&self, change: &Change) -> String {
        let Some((object, event, reason)) = change.words() else { return String::new() };
        let style = match change {
            Change::Count { old, new, .. } if new > old => self.palette.cost,
            Change::Count { old, new, .. } if new < old => self.palette.release,
            Change::State { .. } => self.palette.good,
            _ => anstyle::Style::new(),
        };
        let pad = |text: &str, width: usize| " ".repeat(width.saturating_sub(text.width()) + 1);
        let name = format!("{}{}", object.name, pad(&object.name, NAME_WIDTH));
        format!("{name}{}{}{reason}", paint(style, &event), pad(&event, EVENT_WIDTH)).trim_end().to_owned()
    }
}

impl Change {
    /// The object, what happened to it, and how. There is none for output.
    fn words(&self) -> Option<(&Object, String, String)> {
        Some(match self {
            Self::Count { object, count, old, new, gained, lost, cause } => {
                let event = if old == new { format!("{count} stays {old}") } else { format!("{count} {old} -> {new}") };
                let holders = [("+", gained), ("-", lost)].into_iter().filter(|(_, holders)| !holders.is_empty());
                (object, event, holders.map(|(sign, holders)| signed(sign, holders)).chain(cause.clone()).join("  "))
            }
            Self::State { object, state } => (object, state.to_string(), meaning(*state).to_owned()),
            Self::SideTable { object } => {
                (object, "side table".to_owned(), "made for its first weak reference".to_owned())
            }
            Self::ReadNil { object, by } => (object, "read as nil".to_owned(), format!("through {by}")),
            Self::Output { .. } => return None,
        })
    }
}

fn signed(sign: &str, holders: &[String]) -> String {
    let rest = holders.len().checked_sub(MAX_HOLDERS).filter(|&rest| rest > 0);
    let rest = rest.map(|rest| format!("and {} more", grouped(rest as u64)));
    format!("{sign} {}", holders.iter().take(MAX_HOLDERS).cloned().chain(rest).join(", "))
}

fn meaning(stage: Stage) -> &'static str {
    match stage {
        Stage::Live | Stage::Deiniting | Stage::Dead => "",
        Stage::Deinited => "unowned references keep its memory",
        Stage::Zombie => "weak references keep its memory",
        Stage::Freed => "weak references keep its side table",
    }
}
