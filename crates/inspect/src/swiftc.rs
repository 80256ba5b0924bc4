//! What swiftc's own builds of a program did, to set beside Arclight's counts.

use itertools::Itertools;
use serde::Serialize;

use crate::palette::paint;
use crate::{Difference, Palette};

/// Two runs of the program as swiftc compiles it.
#[derive(Clone, Debug, Serialize)]
pub struct SwiftcReport {
    /// With `-Onone`.
    pub onone: SwiftcCounts,
    /// With `-O`.
    pub o: OptimizedSwiftc,
}

/// The counts of one run.
#[derive(Clone, Debug, Default, Serialize)]
pub struct SwiftcCounts {
    /// Every call that raised a real object's strong count.
    pub increments: u64,
    /// The objects allocated on the heap.
    pub allocations: u64,
    /// The same for each line that debug information names, most increments first. A library call is charged to its caller.
    pub lines: Vec<SwiftcLine>,
}

/// What one line cost in such a run.
#[derive(Clone, Debug, Serialize)]
pub struct SwiftcLine {
    /// The file, by the name that Arclight has for it.
    pub file: String,
    /// The line in that file.
    pub line: u32,
    /// Its increments of strong counts.
    pub increments: u64,
    /// Its allocations.
    pub allocations: u64,
}

/// The run with `-O`.
#[derive(Clone, Debug, Serialize)]
pub struct OptimizedSwiftc {
    /// Its counts.
    #[serde(flatten)]
    pub counts: SwiftcCounts,
    /// Whether it printed the same as with `-Onone`, and ended alike.
    pub same_output: bool,
    /// If not, how it differed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub difference: Option<OutputChange>,
}

/// The first line at which `-O` prints something else than `-Onone`.
#[derive(Clone, Debug, Serialize)]
pub struct OutputChange {
    /// What to make of it.
    pub kind: ChangeKind,
    /// The line of output, counted from 1.
    pub line: usize,
    /// What `-Onone` printed there, or how it ended.
    pub onone: String,
    /// The same for `-O`.
    pub o: String,
}

/// How the output of `-O` differs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum ChangeKind {
    /// It has the same lines in another order.
    Reordered,
    /// It has other lines, or another ending.
    Different,
    /// So does that of a second run with `-Onone`.
    Unrepeatable,
}

impl OutputChange {
    /// Compares two runs, each given as its output and a few words on how it ended.
    pub fn between(onone: (&[u8], &str), o: (&[u8], &str)) -> Option<Self> {
        let Difference { line, naive, optimized } = Difference::between(onone, o)?;
        let [before, after] = [onone.0, o.0].map(|output| output.split(|&byte| byte == b'\n').sorted());
        let kind = if onone.1 == o.1 && before.eq(after) { ChangeKind::Reordered } else { ChangeKind::Different };
        Some(Self { kind, line, onone: naive, o: optimized })
    }
}

impl SwiftcReport {
    /// Whether `-O` changes what the program prints, and what to do if so.
    pub(crate) fn verdict(&self, palette: Palette) -> String {
        const LIFETIMES: &str = "swiftc may end a variable's life at its last use, before its scope ends. That can reorder \
            deinits, and clear a weak\nreference sooner. `withExtendedLifetime(x) { … }` keeps `x` alive across the code that depends on it.\n";
        let Some(OutputChange { kind, line, onone, o }) = &self.o.difference else {
            return paint(palette.good, "swiftc's two builds printed the same.") + "\n";
        };
        let (summary, advice) = match kind {
            ChangeKind::Reordered => ("`swiftc -O` prints the same lines as `-Onone` in another order", LIFETIMES),
            ChangeKind::Different => ("`swiftc -O` changes what the program prints", LIFETIMES),
            ChangeKind::Unrepeatable => ("swiftc's builds print different things, but so do two runs of one build", ""),
        };
        let summary = paint(palette.bad, format!("{summary}, from line {line} of the output."));
        format!("{summary}\n  -Onone: {onone}\n  -O:     {o}\n{advice}")
    }
}
