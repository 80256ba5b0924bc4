//! A comparison as tables.

use std::cmp::Reverse;

use anstyle::Style;
use itertools::Itertools;

use super::{Comparison, Totals, Verdict};
use crate::Palette;
use crate::palette::paint;
use crate::table::{Table, counted, grouped, share_removed};

/// How many functions and classes are listed. JSON has them all.
const MAX_LISTED: usize = 12;

const PLAIN: Style = Style::new();
const MODES: [&str; 3] = ["naive", "optimized", "removed"];

impl Comparison {
    /// The counts in total, by function and by pass, and the verdict.
    pub fn render(&self, palette: Palette) -> String {
        let sections = [self.totals(palette), self.by_function(palette), self.by_pass(palette), self.alive()];
        let verdict = self.verdict.render(palette);
        sections.iter().filter(|section| !section.is_empty()).chain([&verdict]).join("\n")
    }

    fn totals(&self, palette: Palette) -> String {
        let (naive, optimized) = (&self.naive.totals, &self.optimized.totals);
        let mut table = Table::with_groups(palette.faint, &[("executed", 3), ("in the code", 2)]);
        table.row(palette.heading, "", MODES.into_iter().chain(["naive", "optimized"]));
        for &name in naive.written.keys().chain(optimized.written.keys()).unique() {
            let [ran, ran_optimized, written, written_optimized] =
                [&naive.executed, &optimized.executed, &naive.written, &optimized.written]
                    .map(|counts| counts.get(name).copied().unwrap_or_default());
            if written + written_optimized > 0 {
                let figures = change(ran, ran_optimized).into_iter().chain([written, written_optimized].map(grouped));
                table.row(PLAIN, name, figures);
            }
        }
        table.gap();
        table.row(palette.heading, "strong increments", change(naive.increments, optimized.increments));
        table.row(PLAIN, "heap allocations", change(naive.allocations, optimized.allocations));
        table.row(PLAIN, "alive at exit", [self.naive.live_at_exit, self.optimized.live_at_exit].map(grouped));
        table.to_string()
    }

    fn by_function(&self, palette: Palette) -> String {
        let nothing = Totals::default();
        let names = self.naive.functions.keys().chain(self.optimized.functions.keys()).unique();
        let rows = names
            .map(|name| (name, [&self.naive, &self.optimized].map(|mode| mode.functions.get(name).unwrap_or(&nothing))))
            .filter(|(_, modes)| modes.iter().any(|totals| totals.increments + totals.allocations > 0))
            .sorted_by_key(|(_, [naive, optimized])| Reverse((optimized.increments, naive.increments)))
            .collect_vec();
        if rows.is_empty() {
            return String::new();
        }
        let mut table = Table::with_groups(palette.faint, &[("strong increments", 3), ("allocations", 2)]);
        table.row(palette.heading, "by function", MODES.into_iter().chain(["naive", "optimized"]));
        for (name, [naive, optimized]) in rows.iter().take(MAX_LISTED) {
            let allocations = [naive.allocations, optimized.allocations].map(grouped);
            table.row(PLAIN, *name, change(naive.increments, optimized.increments).into_iter().chain(allocations));
        }
        match rows.len().saturating_sub(MAX_LISTED) {
            0 => table.to_string(),
            more => format!("{table}{}\n", paint(palette.faint, format!("and {more} more; --format json lists all"))),
        }
    }

    fn by_pass(&self, palette: Palette) -> String {
        if self.passes.is_empty() {
            return String::new();
        }
        let naive = &self.naive.totals;
        let mut table = Table::with_groups(palette.faint, &[("with the passes so far", 3), ("without", 1)]);
        table.row(palette.heading, "by pass", ["increments", "removed", "allocations", "increments"]);
        table.row(PLAIN, "(naive)", [grouped(naive.increments), String::new(), grouped(naive.allocations)]);
        for effect in &self.passes {
            let [_, increments, removed] = change(naive.increments, effect.increments);
            table.row(
                PLAIN,
                effect.pass,
                [increments, removed, grouped(effect.allocations), grouped(effect.increments_without)],
            );
        }
        table.to_string()
    }

    fn alive(&self) -> String {
        let classes = self.naive.live_by_class.iter().sorted_by_key(|(_, count)| Reverse(**count));
        let mut listed = classes.map(|(class, &count)| counted(count, class, class)).collect_vec();
        if listed.len() > MAX_LISTED {
            listed.splice(MAX_LISTED.., ["...".to_owned()]);
        }
        match listed.is_empty() {
            true => String::new(),
            false => format!("Alive at exit, leaked or held by a global: {}.\n", listed.join(", ")),
        }
    }
}

impl Verdict {
    /// A sentence, and the lines that differ if any do.
    pub fn render(&self, palette: Palette) -> String {
        let (style, difference, conclusion) = match self {
            Self::Same => return paint(palette.good, "Both modes printed the same.") + "\n",
            Self::Different(at) => (palette.bad, at, "This is a fault in Arclight; --disable-pass can find the pass."),
            Self::Scheduling(at) => (PLAIN, at, "The program starts threads, so its output may depend on scheduling."),
            Self::Unrepeatable(at) => (PLAIN, at, "So do two naive runs: the output depends on time or addresses."),
            Self::Exhausted(at) => (PLAIN, at, "One ran out of stack or memory, which the modes use differently."),
        };
        let summary = paint(style, format!("The modes differ at line {} of the output. {conclusion}", difference.line));
        format!("{summary}\n  naive:     {}\n  optimized: {}\n", difference.naive, difference.optimized)
    }
}

fn change(before: u64, after: u64) -> [String; 3] {
    [grouped(before), grouped(after), share_removed(before, after)]
}
