//! A comparison as tables.

use std::cmp::Reverse;

use anstyle::Style;
use indexmap::IndexMap;
use itertools::Itertools;

use super::{Comparison, Totals, Verdict};
use crate::palette::paint;
use crate::table::{Table, counted, grouped, share_removed};
use crate::{Palette, SwiftcCounts, SwiftcLine};

/// How many functions and classes are listed. JSON has them all.
const MAX_LISTED: usize = 12;

/// The instructions that raise a strong count.
const RAISING: [&str; 4] = ["strong_retain", "strong_retain_unowned", "load_weak", "manual_retain"];

const PLAIN: Style = Style::new();
const MODES: [&str; 3] = ["naive", "optimized", "removed"];

impl Comparison {
    /// The counts in total, by function and by pass, and the verdict.
    pub fn render(&self, palette: Palette) -> String {
        let sections = [
            self.totals(palette),
            self.by_instruction(palette),
            self.by_function(palette),
            self.by_pass(palette),
            self.swiftc_by_line(palette),
            self.alive(),
        ];
        let verdict = self.verdict.render(palette) + &self.swiftc.iter().map(|it| it.verdict(palette)).join("");
        sections.iter().filter(|section| !section.is_empty()).chain([&verdict]).join("\n")
    }

    fn totals(&self, palette: Palette) -> String {
        let (naive, optimized) = (&self.naive, &self.optimized);
        let swiftc = self.swiftc.iter().flat_map(|report| [&report.onone, &report.o.counts]);
        let mut table = Table::default();
        let headings = self.swiftc.iter().flat_map(|_| ["swiftc -Onone", "swiftc -O"]);
        table.row(palette.heading, "", MODES.into_iter().chain(headings));
        let mut rows = |name, of: fn(&Totals) -> u64, of_swiftc: fn(&SwiftcCounts) -> u64| {
            let figures = change(of(&naive.totals), of(&optimized.totals));
            table.row(palette.heading, name, figures.into_iter().chain(swiftc.clone().map(of_swiftc).map(grouped)));
            if of(&naive.library) + of(&optimized.library) > 0 {
                table.row(PLAIN, "  in your code", change(of(&naive.user), of(&optimized.user)));
                table.row(PLAIN, "  in the library", change(of(&naive.library), of(&optimized.library)));
            }
        };
        rows("strong increments", |totals| totals.increments, |counts| counts.increments);
        rows("heap allocations", |totals| totals.allocations, |counts| counts.allocations);
        table.row(palette.heading, "alive at exit", [naive.live_at_exit, optimized.live_at_exit].map(grouped));
        table.to_string()
    }

    fn by_instruction(&self, palette: Palette) -> String {
        let mut table = Table::with_groups(palette.faint, &[("executed", 3), ("in the code", 2)]);
        let (naive, optimized) = (&self.naive, &self.optimized);
        table.row(palette.heading, "your code", MODES.into_iter().chain(["naive", "optimized"]));
        add_instructions(&mut table, [&naive.user, &optimized.user]);
        let library = [&naive.library, &optimized.library];
        if library.iter().any(|totals| totals.increments + totals.executed.values().sum::<u64>() > 0) {
            table.gap();
            table.row(palette.heading, "the library, inlined or not", [""; 0]);
            add_instructions(&mut table, library);
        }
        table.to_string()
    }

    fn swiftc_by_line(&self, palette: Palette) -> String {
        let Some(report) = &self.swiftc else { return String::new() };
        let builds = [&report.onone, &report.o.counts];
        let places = builds.iter().rev().flat_map(|build| &build.lines).map(|it| (&it.file, it.line)).unique();
        let mut table = Table::with_groups(palette.faint, &[("increments", 2), ("allocations", 2)]);
        table.row(palette.heading, "swiftc by line", ["-Onone", "-O", "-Onone", "-O"]);
        let mut rest = [builds.map(|build| build.increments), builds.map(|build| build.allocations)].concat();
        for (file, line) in places.take(MAX_LISTED) {
            let costs = builds.map(|build| build.lines.iter().find(|it| (&it.file, it.line) == (file, line)));
            let [increments, allocations] = [|it: &SwiftcLine| it.increments, |it: &SwiftcLine| it.allocations]
                .map(|figure: fn(&SwiftcLine) -> u64| costs.map(|cost| cost.map_or(0, figure)));
            let figures = [increments, allocations].concat();
            rest.iter_mut().zip(&figures).for_each(|(rest, figure)| *rest -= figure);
            let place = if self.has_several_files { format!("{file}:{line}") } else { format!("line {line}") };
            table.row(PLAIN, place, figures.into_iter().map(grouped));
        }
        if rest.iter().any(|&figure| figure > 0) {
            table.row(PLAIN, "other lines, or none", rest.into_iter().map(grouped));
        }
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
        let groups = [("its own increments", 3), ("the library's", 2), ("allocations", 2)];
        let mut table = Table::with_groups(palette.faint, &groups);
        table.row(palette.heading, "by function", MODES.iter().chain(&MODES[..2]).chain(&MODES[..2]).copied());
        for (name, modes) in rows.iter().take(MAX_LISTED) {
            let [naive, optimized] = modes.map(|totals| totals.increments - totals.library_increments);
            let others = [modes.map(|totals| totals.library_increments), modes.map(|totals| totals.allocations)];
            table.row(
                PLAIN,
                *name,
                change(naive, optimized).into_iter().chain(others.concat().into_iter().map(grouped)),
            );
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

/// A row for each kind of instruction, and under those that retain, the runs that raised no count.
fn add_instructions(table: &mut Table, modes: [&Totals; 2]) {
    // A weak reference is counted by one instruction or the other, as the optimiser finds best.
    let kind = |name: &'static str| if name == "store_weak" { "weak_retain" } else { name };
    for row in modes.iter().flat_map(|totals| totals.written.keys().copied().map(kind)).unique() {
        let sum = |counts: &IndexMap<&'static str, u64>| -> u64 {
            counts.iter().filter(|&(&name, _)| kind(name) == row).map(|(_, count)| count).sum()
        };
        let (ran, written) = (modes.map(|it| sum(&it.executed)), modes.map(|it| sum(&it.written)));
        if written == [0, 0] {
            continue;
        }
        let label = if row == "weak_retain" { "weak_retain or store_weak" } else { row };
        table.row(PLAIN, label, change(ran[0], ran[1]).into_iter().chain(written.map(grouped)));
        let idle = modes.map(|totals| sum(&totals.executed).saturating_sub(sum(&totals.increments_by)));
        if RAISING.contains(&row) && idle != [0, 0] {
            table.row(PLAIN, "  of nil or a constant: no increment", idle.map(grouped));
        }
    }
    let by_runtime = modes.map(|totals| totals.increments - totals.increments_by.values().sum::<u64>());
    if by_runtime != [0, 0] {
        table.row(PLAIN, "increments within the runtime", change(by_runtime[0], by_runtime[1]));
    }
}

fn change(before: u64, after: u64) -> [String; 3] {
    [grouped(before), grouped(after), share_removed(before, after)]
}
