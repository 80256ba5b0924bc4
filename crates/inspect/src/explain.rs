//! The source, line by line, with each retain that is left, why, and how often it ran.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt::{self, Write};

use arclight_ir::SourceMap;
use itertools::Itertools;
use serde::Serialize;

use crate::names::LIBRARY;
use crate::palette::paint;
use crate::table::{counted, grouped, share_removed};
use crate::{Owners, Palette, Profile, Work};

/// How many lines are explained above the listing.
const HOTTEST: usize = 5;

/// How many reasons are given for one line.
const MAX_REASONS: usize = 4;

/// The cost of each line that has any.
#[derive(Clone, Debug, Serialize)]
pub struct Explanation {
    /// Hottest first. Work in the library is charged to the line that called it.
    pub lines: Vec<LineCost>,
    #[serde(skip)]
    sources: SourceMap,
}

/// What one source line cost.
#[derive(Clone, Debug, Default, Serialize)]
pub struct LineCost {
    /// The file; none for work that no line asked for.
    pub file: Option<String>,
    /// The line in that file, counted from 1; 0 if there is no file.
    pub line: u32,
    /// The function that it is in.
    pub function: Option<String>,
    /// Its increments of strong counts under naive counting.
    pub naive_retains: u64,
    /// The same when optimised.
    pub optimized_retains: u64,
    /// How many shared buffers it copied in order to write to them, under naive counting.
    pub naive_copies: u64,
    /// The same when optimised.
    pub optimized_copies: u64,
    /// The retains that are left, hottest first.
    pub kept: Vec<Kept>,
}

/// A retain that the optimiser left.
#[derive(Clone, Debug, Serialize)]
pub struct Kept {
    /// How often it raised a count.
    pub retains: u64,
    /// What needs the count.
    pub cause: String,
    /// What stopped the optimiser from removing it.
    pub obstacle: Option<String>,
    /// The library function that it is in; `(library)` for a private one.
    pub library_function: Option<String>,
}

impl Explanation {
    /// Charges the work of two runs to source lines. The optimised build needs its remarks.
    pub fn new(naive: &Profile, optimized: &Profile, owners: &Owners) -> Self {
        let costs = |work: &&Work| work.increments + work.copies > 0;
        let blank = |work: &Work| {
            let (file, line) = naive.sources.file_and_line(work.span.line);
            let function = owners.name(work.span).map(Into::into);
            LineCost { file: file.map(Into::into), line, function, ..LineCost::default() }
        };
        let mut lines = BTreeMap::new();
        for work in naive.work.iter().filter(costs) {
            let line = lines.entry(work.span.line).or_insert_with(|| blank(work));
            line.naive_retains += work.increments;
            line.naive_copies += work.copies;
        }
        for work in optimized.work.iter().filter(costs) {
            lines.entry(work.span.line).or_insert_with(|| blank(work)).add_optimized(work);
        }
        let mut lines = lines.into_values().collect_vec();
        lines.iter_mut().for_each(|line| line.kept.sort_by_key(|kept| Reverse(kept.retains)));
        lines.sort_by_key(|line| Reverse((line.optimized_retains + line.optimized_copies, line.naive_retains)));
        Self { lines, sources: naive.sources.clone() }
    }

    /// A summary, the hottest lines, and then each file that costs anything, with its counts in the margin. `source`
    /// holds the lines of all files.
    pub fn render(&self, source: &[&str], palette: Palette) -> String {
        let mut text = String::new();
        self.write_summary(&mut text, source, palette)
            .and_then(|()| self.write_listings(&mut text, source, palette))
            .expect("writing to a string");
        text
    }

    /// Where a cost is among the lines of all files.
    fn span_line(&self, cost: &LineCost) -> u32 {
        self.sources.span_line(cost.file.as_deref(), cost.line)
    }

    fn total(&self, figure: impl Fn(&LineCost) -> u64) -> u64 {
        self.lines.iter().map(figure).sum()
    }

    fn write_summary(&self, out: &mut String, source: &[&str], palette: Palette) -> fmt::Result {
        let (naive, left) = (self.total(|line| line.naive_retains), self.total(|line| line.optimized_retains));
        let retains = counted(naive, "retain", "retains");
        let summary = match (naive, left) {
            (0, 0) => "This run retains nothing, even with naive counting.".to_owned(),
            (_, 0) => format!("Naive counting runs {retains}. Optimized, none is left."),
            _ if left >= naive => format!("Naive counting runs {retains}. Optimized, it runs {}.", grouped(left)),
            _ => {
                let share = share_removed(naive, left);
                format!("Naive counting runs {retains}. Optimized, it runs {}: {share} are gone.", grouped(left))
            }
        };
        writeln!(out, "{}", paint(palette.heading, summary))?;

        let hottest = self.lines.iter().filter(|line| line.optimized_retains + line.optimized_copies > 0).take(HOTTEST);
        for (rank, cost) in hottest.enumerate() {
            let line = self.span_line(cost);
            let place = match (line, &cost.function) {
                (0, _) => "in the library".to_owned(),
                (line, Some(function)) => format!("{}, in {function}", self.sources.label(line)),
                (line, None) => self.sources.label(line),
            };
            let text = (line as usize).checked_sub(1).and_then(|index| source.get(index));
            writeln!(out, "\n{}. {}", rank + 1, paint(palette.heading, place))?;
            text.iter().try_for_each(|text| writeln!(out, "   {}", paint(palette.source, text.trim())))?;
            cost.reasons().iter().try_for_each(|reason| writeln!(out, "   {}", paint(palette.cost, reason)))?;
        }
        Ok(())
    }

    fn write_listings(&self, out: &mut String, mut source: &[&str], palette: Palette) -> fmt::Result {
        let (files, by_file) = (self.sources.files(), self.lines.iter().into_group_map_by(|cost| cost.file.as_deref()));
        for (index, file) in files.iter().enumerate() {
            let length =
                files.get(index + 1).map_or(usize::MAX, |next| (next.lines_before - file.lines_before) as usize);
            let mut lines;
            (lines, source) = source.split_at(length.min(source.len()));
            while let [rest @ .., ""] = lines {
                lines = rest;
            }
            if let Some(costs) = by_file.get(&Some(&*file.name)).filter(|_| !lines.is_empty()) {
                let title = self.sources.has_several_files().then(|| paint(palette.heading, &file.name));
                title.iter().try_for_each(|title| write!(out, "\n{title}"))?;
                self.write_listing(out, costs, lines, palette)?;
            }
        }
        Ok(())
    }

    fn write_listing(&self, out: &mut String, costs: &[&LineCost], source: &[&str], palette: Palette) -> fmt::Result {
        let by_line: BTreeMap<_, _> = costs.iter().map(|&cost| (cost.line as usize, cost)).collect();
        let largest = self.lines.iter().map(|cost| cost.naive_retains.max(cost.optimized_retains)).max();
        let width = grouped(largest.unwrap_or_default()).len();
        let [naive_width, left_width] = ["naive", "optimized"].map(|heading| heading.len().max(width));
        let number_width = source.len().to_string().len();
        let margin = |naive: &str, left: &str| format!("{naive:>naive_width$}  {left:>left_width$}");

        writeln!(out, "\n{}", paint(palette.heading, margin("naive", "optimized")))?;
        for (number, text) in (1..).zip(source) {
            let cost = by_line.get(&number);
            let figures = match cost.map(|cost| (cost.naive_retains, cost.optimized_retains)) {
                None | Some((0, 0)) => margin("", ""),
                Some((naive, left)) => {
                    paint(if left == 0 { palette.good } else { palette.cost }, margin(&grouped(naive), &grouped(left)))
                }
            };
            let gutter = paint(palette.faint, format!("{number:>number_width$} |"));
            writeln!(out, "{}", format!("{figures}  {gutter} {text}").trim_end())?;
            let indent = &text[..text.len() - text.trim_start().len()];
            for reason in cost.map(|cost| cost.reasons()).unwrap_or_default() {
                let gutter = paint(palette.faint, format!("{:number_width$} |", ""));
                writeln!(out, "{}  {gutter} {indent}{}", margin("", ""), paint(palette.cost, format!("^ {reason}")))?;
            }
        }
        Ok(())
    }
}

impl LineCost {
    fn add_optimized(&mut self, work: &Work) {
        self.optimized_retains += work.increments;
        self.optimized_copies += work.copies;
        if work.increments == 0 {
            return;
        }
        let (cause, obstacle) = match (&work.remark, work.instruction) {
            (_, Some("manual_retain")) => ("the program retains by hand".into(), None),
            // The library's own variables mean nothing to a reader of the program.
            _ if work.library_function.is_some() => ("it copies references, or holds them while it works".into(), None),
            (Some(remark), _) => (remark.cause.clone(), remark.obstacle.clone()),
            (None, Some(instruction)) => (format!("`{instruction}`"), None),
            (None, None) => ("the runtime retains".into(), None),
        };
        let library_function = work
            .library_function
            .as_deref()
            .map(|name| if name.starts_with('_') || name.contains("._") { LIBRARY } else { name }.to_owned());
        let is_same = |kept: &&mut Kept| {
            (&kept.cause, &kept.obstacle, &kept.library_function) == (&cause, &obstacle, &library_function)
        };
        match self.kept.iter_mut().find(is_same) {
            Some(kept) => kept.retains += work.increments,
            None => self.kept.push(Kept { retains: work.increments, cause, obstacle, library_function }),
        }
    }

    /// A sentence for each thing that this line still pays for.
    fn reasons(&self) -> Vec<String> {
        let (shown, rest) = self.kept.split_at(self.kept.len().min(MAX_REASONS));
        let mut reasons = shown.iter().map(Kept::sentence).collect_vec();
        if !rest.is_empty() {
            let retains = rest.iter().map(|kept| kept.retains).sum();
            reasons.push(format!("{} for other reasons", counted(retains, "retain", "retains")));
        }
        if self.optimized_copies == 0 && self.naive_copies > 0 {
            let copies = counted(self.naive_copies, "copy on write", "copies on write");
            reasons.push(format!("{copies} with naive counting, and none when optimized"));
        } else if self.optimized_copies > 0 {
            reasons.push(format!(
                "{} (naive: {}): the storage is shared when this line writes to it",
                counted(self.optimized_copies, "copy on write", "copies on write"),
                grouped(self.naive_copies),
            ));
        }
        reasons
    }
}

impl Kept {
    fn sentence(&self) -> String {
        let place = match &self.library_function {
            Some(name) if name == LIBRARY => " in the library".into(),
            name => name.as_ref().map(|name| format!(" inside `{name}`")).unwrap_or_default(),
        };
        let obstacle = self.obstacle.as_ref().map(|obstacle| format!("; kept, because {obstacle}")).unwrap_or_default();
        format!("{}{place}: {}{obstacle}", counted(self.retains, "retain", "retains"), self.cause)
    }
}
