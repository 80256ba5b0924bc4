//! What each line of the source costs: its copies under Swift's own rules, and each retain that the optimiser leaves.
//!
//! - `copies` finds the lines that copy collections, and says what to write instead.
//! - `holders` watches a run to learn who else held the storage that was copied.
//! - `text` writes the report.

mod copies;
mod holders;
mod text;

use std::cmp::Reverse;
use std::collections::BTreeMap;

use arclight_ir::{Name, SourceMap, Span, is_private, plain_function_name};
use itertools::Itertools;
use rustc_hash::FxHashMap;
use serde::Serialize;

pub use self::copies::{CopyKind, Copying};
pub use self::holders::{HolderSearch, Sharers};
use crate::names::LIBRARY;
use crate::{Owners, Profile, SwiftcReport, Work};

/// For ranking lines: how many copied bytes take about as long as one atomic retain, and how many retains as long as
/// the allocation for a copy.
const BYTES_PER_RETAIN: u64 = 64;
const RETAINS_PER_COPY: u64 = 4;

/// The cost of each line that has any.
#[derive(Clone, Debug, Serialize)]
pub struct Explanation {
    /// Costliest first. Work in the library is charged to the line that called it.
    pub lines: Vec<LineCost>,
    /// What swiftc's builds did, if that was measured.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub swiftc: Option<SwiftcReport>,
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
    /// How many of the naive ones were made by the library functions that it calls.
    pub naive_library_retains: u64,
    /// The same when optimised, whether those functions were inlined or not.
    pub optimized_library_retains: u64,
    /// How many shared buffers it copied in order to write to them, under naive counting.
    pub naive_copies: u64,
    /// The same when optimised.
    pub optimized_copies: u64,
    /// The collections that it copies under Swift's own rules, most bytes first.
    pub copying: Vec<Copying>,
    /// The retains that are left, hottest first.
    pub kept: Vec<Kept>,
    /// Its increments under `swiftc -Onone` and `swiftc -O`. JSON has them with the rest of swiftc's figures.
    #[serde(skip)]
    swiftc_retains: [u64; 2],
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
    /// The library function that it is in, as the line calls it; `(library)` for a private one.
    pub library_function: Option<String>,
}

impl Explanation {
    /// Charges the work of two runs to source lines. The optimised build needs its remarks.
    pub fn new(naive: &Profile, optimized: &Profile, owners: &Owners) -> Self {
        let costs = |work: &&Work| work.increments + work.copies > 0;
        let blank = |span: Span| {
            let (file, line) = naive.sources.file_and_line(span.line);
            LineCost {
                file: file.map(Into::into),
                line,
                function: owners.name(span).map(Into::into),
                ..LineCost::default()
            }
        };
        let mut lines = BTreeMap::new();
        for copying in copies::in_run(naive) {
            lines.entry(copying.span.line).or_insert_with(|| blank(copying.span)).copying.push(copying);
        }
        for work in naive.work.iter().filter(costs) {
            let line = lines.entry(work.span.line).or_insert_with(|| blank(work.span));
            line.naive_retains += work.increments;
            line.naive_library_retains += if work.is_library { work.increments } else { 0 };
            line.naive_copies += work.copies;
        }
        // Only the naive build still has every call where the source has it.
        let callees: FxHashMap<_, _> =
            naive.work.iter().filter_map(|it| Some((it.span, it.callee.as_ref()?))).collect();
        for work in optimized.work.iter().filter(costs) {
            let line = lines.entry(work.span.line).or_insert_with(|| blank(work.span));
            line.add_optimized(work, callees.get(&work.span).copied());
        }
        let mut lines = lines.into_values().collect_vec();
        lines.iter_mut().for_each(|line| line.kept.sort_by_key(|kept| Reverse(kept.retains)));
        let mut explanation = Self { lines, swiftc: None, sources: naive.sources.clone() };
        explanation.rank();
        explanation
    }

    /// Says for each copy who else held the storage, and what to write instead. `source` holds the lines of all files.
    pub fn advise(&mut self, sharers: &Sharers, source: &[&str]) {
        for copying in self.lines.iter_mut().flat_map(|line| &mut line.copying) {
            copying.advise(sharers, source, &self.sources);
        }
    }

    /// Adds what swiftc's builds did. The retains of its `-O` build then decide which lines come first.
    pub fn add_swiftc(&mut self, report: SwiftcReport, owners: &Owners) {
        let mut indices: FxHashMap<_, _> = (0..).zip(&self.lines).map(|(at, it)| (self.span_line(it), at)).collect();
        for (build, counts) in [&report.onone, &report.o.counts].into_iter().enumerate() {
            for cost in counts.lines.iter().filter(|cost| cost.increments > 0) {
                let line = self.sources.span_line(Some(&cost.file), cost.line);
                let index = *indices.entry(line).or_insert_with(|| {
                    let function = owners.name(Span { line, column: u32::MAX }).map(Into::into);
                    self.lines.push(LineCost {
                        file: Some(cost.file.clone()),
                        line: cost.line,
                        function,
                        ..LineCost::default()
                    });
                    self.lines.len() - 1
                });
                self.lines[index].swiftc_retains[build] = cost.increments;
            }
        }
        self.swiftc = Some(report);
        self.rank();
    }

    /// Work that no line asked for comes last, since the reader can do nothing about it.
    fn rank(&mut self) {
        self.lines.sort_by_key(|line| Reverse((line.file.is_some(), line.weight(), line.naive_retains)));
    }

    /// Where a cost is among the lines of all files.
    fn span_line(&self, cost: &LineCost) -> u32 {
        self.sources.span_line(cost.file.as_deref(), cost.line)
    }
}

impl LineCost {
    /// About how many retains would take as long as all that this line pays for.
    fn weight(&self) -> u64 {
        let copying = self.copying.iter().map(|it| it.bytes / BYTES_PER_RETAIN + it.copies * RETAINS_PER_COPY);
        copying.sum::<u64>() + self.optimized_retains.max(self.swiftc_retains[1])
    }

    fn add_optimized(&mut self, work: &Work, callee: Option<&Name>) {
        self.optimized_retains += work.increments;
        self.optimized_library_retains += if work.is_library { work.increments } else { 0 };
        self.optimized_copies += work.copies;
        if work.increments == 0 {
            return;
        }
        let callee = work.remark.as_ref().and_then(|remark| remark.inside.as_ref()).or(callee);
        let callee = callee.map(|name| plain_function_name(name)).filter(|name| !is_private(name));
        let library_function = work.is_library.then(|| callee.unwrap_or(LIBRARY).to_owned());
        // The library's own variables mean nothing to a reader of the program.
        let remark = work
            .remark
            .as_ref()
            .filter(|it| !work.is_library || (work.library_function.is_none() && it.subject.starts_with('`')));
        let (cause, obstacle) = match (remark, work.instruction) {
            (_, Some("manual_retain")) => ("the program retains by hand".into(), None),
            (Some(remark), _) => (remark.cause.clone(), remark.obstacle.clone()),
            _ if let Some(copying) = self.copying.iter().find(|copying| copying.span == work.span) => {
                match work.increments > copying.copies || work.library_function.is_some() {
                    true => ("one for each reference in what it copies".into(), None),
                    false => ("it holds the storage while it copies it".into(), None),
                }
            }
            _ if work.is_library => ("it stores references, or holds them while it works".into(), None),
            (None, instruction) => (format!("`{}`", instruction.unwrap_or("strong_retain")), None),
        };
        let is_same = |kept: &&mut Kept| {
            (&kept.cause, &kept.obstacle, &kept.library_function) == (&cause, &obstacle, &library_function)
        };
        match self.kept.iter_mut().find(is_same) {
            Some(kept) => kept.retains += work.increments,
            None => self.kept.push(Kept { retains: work.increments, cause, obstacle, library_function }),
        }
    }
}
