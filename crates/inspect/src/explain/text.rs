//! An explanation as text: a summary, the costliest lines, and the source with its counts in the margin.

use std::collections::BTreeMap;
use std::fmt::{self, Write};

use itertools::Itertools;

use super::{CopyKind, Explanation, Kept, LineCost};
use crate::Palette;
use crate::names::{LIBRARY, is_written_as_ir};
use crate::palette::paint;
use crate::table::{bytes, counted, grouped, share_removed};

/// How many lines are explained above the listing.
const HOTTEST: usize = 5;

/// How many reasons are given for one line.
const MAX_REASONS: usize = 4;

/// A pair of columns in the margin: what they count, their headings, and their figures for a line.
type Columns = (&'static str, [&'static str; 2], fn(&LineCost) -> [u64; 2]);

const OWN: Columns = ("retains here", ["naive", "optimized"], |cost| {
    [cost.naive_retains - cost.naive_library_retains, cost.optimized_retains - cost.optimized_library_retains]
});
const IN_LIBRARY: Columns =
    ("library", ["naive", "optimized"], |cost| [cost.naive_library_retains, cost.optimized_library_retains]);
const SWIFTC: Columns = ("swiftc", ["-Onone", "-O"], |cost| cost.swiftc_retains);

impl Explanation {
    /// A summary, the costliest lines, and then each file that costs anything, with its counts in the margin. `source`
    /// holds the lines of all files.
    pub fn render(&self, source: &[&str], palette: Palette) -> String {
        let mut text = String::new();
        self.write_summary(&mut text, palette)
            .and_then(|()| self.write_hottest(&mut text, source, palette))
            .and_then(|()| self.write_listings(&mut text, source, palette))
            .expect("writing to a string");
        text
    }

    fn total(&self, figure: impl Fn(&LineCost) -> u64) -> u64 {
        self.lines.iter().map(figure).sum()
    }

    fn write_summary(&self, out: &mut String, palette: Palette) -> fmt::Result {
        let copying = self.lines.iter().flat_map(|line| &line.copying).collect_vec();
        if !copying.is_empty() {
            let copies =
                counted(copying.iter().map(|it| it.copies).sum(), "copy of a collection", "copies of collections");
            let size = bytes(copying.iter().map(|it| it.bytes).sum());
            let growth = if copying.iter().any(|it| it.quadratic) { ", and that grows quadratically" } else { "" };
            let summary = format!("Under Swift's rules this run makes {copies}, {size} in all{growth}.");
            writeln!(out, "{}", paint(palette.heading, summary))?;
        }
        if let Some(swiftc) = &self.swiftc {
            let [onone, o] = [&swiftc.onone, &swiftc.o.counts].map(|it| {
                let allocations = counted(it.allocations, "allocation", "allocations");
                format!("{} and {allocations}", counted(it.increments, "retain", "retains"))
            });
            writeln!(out, "{}", paint(palette.heading, format!("`swiftc -O` runs {o}; `-Onone` runs {onone}.")))?;
        }

        let (naive, left) = (self.total(|line| line.naive_retains), self.total(|line| line.optimized_retains));
        let retains = format!("Naive counting runs {}. Optimized by Arclight,", counted(naive, "retain", "retains"));
        let summary = match (naive, left) {
            (0, 0) => "Under Arclight this run retains nothing, even with naive counting.".to_owned(),
            (_, 0) => format!("{retains} none is left."),
            _ if left >= naive => format!("{retains} it runs {}.", grouped(left)),
            _ => format!("{retains} it runs {}: {} are gone.", grouped(left), share_removed(naive, left)),
        };
        writeln!(out, "{}", paint(palette.heading, summary))?;
        match &self.swiftc {
            Some(swiftc) => out.write_str(&swiftc.verdict(palette)),
            None if naive > 0 && !is_written_as_ir(&self.sources) => {
                writeln!(
                    out,
                    "{}",
                    paint(palette.faint, "A build by swiftc keeps other retains; `--swiftc` shows them by line.")
                )
            }
            None => Ok(()),
        }
    }

    fn write_hottest(&self, out: &mut String, source: &[&str], palette: Palette) -> fmt::Result {
        for (rank, cost) in self.lines.iter().filter(|line| line.weight() > 0).take(HOTTEST).enumerate() {
            let line = self.span_line(cost);
            let place = match (line, &cost.function) {
                (0, _) => "for no line of the program, as when the library schedules tasks".to_owned(),
                (line, Some(function)) if function == "main" || function == "top-level code" => {
                    self.sources.label(line)
                }
                (line, Some(function)) => format!("{}, in {function}", self.sources.label(line)),
                (line, None) => self.sources.label(line),
            };
            let text = (line as usize).checked_sub(1).and_then(|index| source.get(index));
            writeln!(out, "\n{}. {}", rank + 1, paint(palette.heading, place))?;
            text.iter().try_for_each(|text| writeln!(out, "   {}", paint(palette.source, text.trim())))?;
            for copying in &cost.copying {
                writeln!(out, "   {}", paint(palette.cost, copying.sentence()))?;
                copying
                    .advice
                    .iter()
                    .try_for_each(|it| writeln!(out, "   {}", paint(palette.good, format!("fix: {it}"))))?;
            }
            if cost.optimized_copies == 0 && cost.copying.iter().any(|copying| copying.kind == CopyKind::OnWrite) {
                writeln!(
                    out,
                    "   {}",
                    paint(palette.faint, "Arclight's optimizer makes no copy here, but Swift does not promise that.")
                )?;
            }
            if let Some(swiftc) = self.swiftc_sentence(cost) {
                writeln!(out, "   {}", paint(palette.cost, swiftc))?;
            }
            cost.reasons().iter().try_for_each(|reason| writeln!(out, "   {}", paint(palette.cost, reason)))?;
        }
        Ok(())
    }

    fn swiftc_sentence(&self, cost: &LineCost) -> Option<String> {
        let lines = &self.swiftc.as_ref()?.o.counts.lines;
        let here = lines.iter().find(|it| (Some(&it.file), it.line) == (cost.file.as_ref(), cost.line))?;
        let (retains, allocations) =
            (counted(here.increments, "retain", "retains"), counted(here.allocations, "allocation", "allocations"));
        let ours = if cost.optimized_retains == 0 { "needs no retain" } else { "keeps these:" };
        Some(format!("`swiftc -O` runs {retains} and {allocations} here; Arclight {ours}"))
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
                write_listing(out, costs, lines, palette)?;
            }
        }
        Ok(())
    }
}

fn write_listing(out: &mut String, costs: &[&LineCost], source: &[&str], palette: Palette) -> fmt::Result {
    let by_line: BTreeMap<_, _> = costs.iter().map(|&cost| (cost.line as usize, cost)).collect();
    let margin = Margin::new(costs);
    let (number_width, blank) = (source.len().to_string().len(), margin.row(|_| Default::default()));
    writeln!(out, "\n{}", paint(palette.faint, margin.titles()))?;
    writeln!(out, "{}", paint(palette.heading, margin.row(|(_, headings, _)| headings.map(String::from))))?;
    for (number, text) in (1..).zip(source) {
        let cost = by_line.get(&number);
        let figures = cost.map_or(blank.clone(), |cost| {
            let figures =
                |(.., of): Columns| if of(cost) == [0, 0] { Default::default() } else { of(cost).map(grouped) };
            paint(if cost.weight() == 0 { palette.good } else { palette.cost }, margin.row(figures))
        });
        let gutter = paint(palette.faint, format!("{number:>number_width$} |"));
        writeln!(out, "{}", format!("{figures}  {gutter} {text}").trim_end())?;
        let indent = &text[..text.len() - text.trim_start().len()];
        let reasons =
            cost.into_iter().flat_map(|cost| cost.copying.iter().map(|it| it.sentence()).chain(cost.reasons()));
        for reason in reasons {
            let gutter = paint(palette.faint, format!("{:number_width$} |", ""));
            writeln!(out, "{blank}  {gutter} {indent}{}", paint(palette.cost, format!("^ {reason}")))?;
        }
    }
    Ok(())
}

/// The pairs of columns that have any figure, and their widths.
struct Margin(Vec<(Columns, [usize; 2])>);

impl Margin {
    fn new(costs: &[&LineCost]) -> Self {
        let measured = [OWN, IN_LIBRARY, SWIFTC].into_iter().filter_map(|columns @ (title, headings, of)| {
            let largest = [0, 1].map(|index| costs.iter().map(|cost| of(cost)[index]).max().unwrap_or_default());
            let widths = [0, 1].map(|index| grouped(largest[index]).len().max(headings[index].len()));
            (largest != [0, 0] || title == OWN.0).then_some((columns, widths))
        });
        Self(measured.collect())
    }

    fn titles(&self) -> String {
        let title = |&((title, ..), [left, right]): &(Columns, [usize; 2])| {
            format!("{:─^1$}", format!(" {title} "), left + 2 + right)
        };
        self.0.iter().map(title).join("   ")
    }

    fn row(&self, cells: impl Fn(Columns) -> [String; 2]) -> String {
        let pair = |&(columns, [left, right]): &(Columns, [usize; 2])| {
            let [first, second] = cells(columns);
            format!("{first:>left$}  {second:>right$}")
        };
        self.0.iter().map(pair).join("   ")
    }
}

impl LineCost {
    /// A sentence for each retain that this line still pays for.
    fn reasons(&self) -> Vec<String> {
        let (shown, rest) = self.kept.split_at(self.kept.len().min(MAX_REASONS));
        let others = counted(rest.iter().map(|kept| kept.retains).sum(), "retain", "retains");
        shown
            .iter()
            .map(Kept::sentence)
            .chain((!rest.is_empty()).then(|| format!("{others} for other reasons")))
            .collect()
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
