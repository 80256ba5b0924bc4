//! Aligned columns of text, and the ways in which reports write numbers.

use std::fmt::{self, Display, Formatter};

use anstyle::Style;
use itertools::Itertools;
use unicode_width::UnicodeWidthStr;

use crate::palette::paint;

/// Rows of a label and figures. Labels align to the left, and figures to the right.
#[derive(Default)]
pub(crate) struct Table {
    groups: Vec<(&'static str, usize)>,
    group_style: Style,
    rows: Vec<(Style, Vec<String>)>,
}

const GAP: &str = "   ";

impl Table {
    /// A table whose columns of figures have headings above them, each across some number of columns.
    pub fn with_groups(group_style: Style, groups: &[(&'static str, usize)]) -> Self {
        Self { groups: groups.to_vec(), group_style, rows: Vec::new() }
    }

    pub fn row(
        &mut self,
        style: Style,
        label: impl Into<String>,
        figures: impl IntoIterator<Item = impl Into<String>>,
    ) {
        self.rows.push((style, [label.into()].into_iter().chain(figures.into_iter().map(Into::into)).collect()));
    }

    pub fn gap(&mut self) {
        self.rows.push((Style::new(), Vec::new()));
    }
}

impl Display for Table {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let mut widths = Vec::new();
        for (_, cells) in &self.rows {
            widths.resize(widths.len().max(cells.len()), 0);
            widths.iter_mut().zip(cells).for_each(|(width, cell)| *width = cell.width().max(*width));
        }
        let mut last_column = 0;
        for &(heading, columns) in self.groups.iter().filter(|_| !self.rows.is_empty()) {
            let under = &mut widths[last_column + 1..][..columns];
            let room = under.iter().sum::<usize>() + GAP.len() * (columns - 1);
            under[columns - 1] += (heading.width() + "─  ─".width()).saturating_sub(room);
            last_column += columns;
        }
        if let (false, [label, figures @ ..]) = (self.groups.is_empty(), &widths[..]) {
            let mut figures = figures.iter();
            let headings = self.groups.iter().map(|&(heading, columns)| {
                let width = figures.by_ref().take(columns).sum::<usize>() + GAP.len() * (columns - 1);
                format!("{:─^width$}", format!(" {heading} "))
            });
            writeln!(f, "{:label$}{GAP}{}", "", paint(self.group_style, headings.format(GAP)))?;
        }
        for (style, cells) in &self.rows {
            let padded = cells.iter().zip(&widths).enumerate().map(|(column, (cell, width))| {
                let padding = " ".repeat(width - cell.width());
                if column == 0 { format!("{cell}{padding}") } else { format!("{padding}{cell}") }
            });
            writeln!(f, "{}", paint(*style, padded.format(GAP).to_string().trim_end()))?;
        }
        Ok(())
    }
}

/// `1,234,567`
pub(crate) fn grouped(number: u64) -> String {
    let digits = number.to_string();
    digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).join(",")
}

/// `1 retain`, `1,200 retains`
pub(crate) fn counted(number: u64, one: &str, many: &str) -> String {
    format!("{} {}", grouped(number), if number == 1 { one } else { many })
}

/// `640 bytes`, `15.9 MB`
pub(crate) fn bytes(number: u64) -> String {
    let units = [("GB", 1e9), ("MB", 1e6), ("kB", 1e3)];
    match units.into_iter().find(|&(_, size)| number as f64 >= size) {
        Some((unit, size)) => format!("{:.1} {unit}", number as f64 / size),
        None => counted(number, "byte", "bytes"),
    }
}

/// A line of the source, counted from 1, cut to fit beside other text. It is empty if there is none.
pub(crate) fn quoted_line(source: &[&str], line: u32) -> String {
    const LONGEST: usize = 100;
    let text = (line as usize).checked_sub(1).and_then(|index| source.get(index)).map_or("", |text| text.trim());
    let (shown, rest) = text.split_at(text.floor_char_boundary(LONGEST));
    shown.replace(char::is_control, " ") + if rest.is_empty() { "" } else { " ..." }
}

/// The share of `before` that is gone in `after`. It is `100%` only if nothing is left, and `2 more` for a rise.
pub(crate) fn share_removed(before: u64, after: u64) -> String {
    match (before, after) {
        _ if after > before => format!("{} more", grouped(after - before)),
        (0, _) => String::new(),
        (_, 0) => "100%".into(),
        _ if after == before => "0%".into(),
        _ => format!("{:.1}%", ((1.0 - after as f64 / before as f64) * 100.0).min(99.9)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn aligns_wide_characters() {
        let mut table = Table::default();
        table.row(Style::new(), "노드", [grouped(1_234_567)]);
        table.row(Style::new(), "main()", [grouped(100)]);
        assert_eq!(table.to_string(), "노드     1,234,567\nmain()         100\n");
    }

    #[test]
    fn never_rounds_up_to_everything() {
        assert_eq!([0, 1, 500_000].map(|after| share_removed(1_000_000, after)), ["100%", "99.9%", "50.0%"]);
        assert_eq!(share_removed(1, 3), "2 more");
    }
}
