//! The counts of a naive and an optimised run, side by side.

mod text;
mod verdict;

use std::collections::BTreeMap;

use indexmap::IndexMap;
use serde::Serialize;
pub use verdict::{Difference, Verdict};

use crate::names::LIBRARY;
use crate::{Owners, Profile, SwiftcReport};

/// The instructions that are always listed, in order. Any other follows once it occurs.
const LISTED: [&str; 7] = [
    "strong_retain",
    "strong_release",
    "unowned_retain",
    "unowned_release",
    "strong_retain_unowned",
    "load_weak",
    "store_weak",
];

/// Two runs of one program on the same arguments, input and seed.
#[derive(Clone, Debug, Serialize)]
pub struct Comparison {
    /// Whether they printed the same and ended alike.
    pub same_output: bool,
    /// What to make of that.
    #[serde(flatten)]
    pub verdict: Verdict,
    /// The run with textbook counting.
    pub naive: Measurement,
    /// The optimised run.
    pub optimized: Measurement,
    /// What each pass contributes, if that was measured.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub passes: Vec<PassEffect>,
    /// What swiftc's builds did, if that was measured.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub swiftc: Option<SwiftcReport>,
    #[serde(skip)]
    has_several_files: bool,
}

/// The counts of one run.
#[derive(Clone, Debug, Serialize)]
pub struct Measurement {
    /// For the whole program.
    #[serde(flatten)]
    pub totals: Totals,
    /// The part of that which the user's own code does.
    pub user: Totals,
    /// The rest, which the library does, inlined or not.
    pub library: Totals,
    /// The number of objects that were alive at the end, those that globals hold included.
    pub live_at_exit: u64,
    /// The same by class.
    pub live_by_class: BTreeMap<String, u64>,
    /// By the function in whose source the work was written, inlined or not. A library call is charged to its caller.
    pub functions: FunctionTotals,
}

/// Counts by function name.
pub type FunctionTotals = BTreeMap<String, Totals>;

/// Counts for some part of a program.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Totals {
    /// How often each instruction stands in the code.
    #[serde(rename = "static")]
    pub written: IndexMap<&'static str, u64>,
    /// How often each instruction ran, on nil too.
    pub executed: IndexMap<&'static str, u64>,
    /// Every increment of a real object's strong count, whatever caused it.
    pub increments: u64,
    /// How many of those the library made.
    pub library_increments: u64,
    /// The increments by the instruction that made them. The rest are the runtime's, as when it returns a string.
    pub increments_by: IndexMap<&'static str, u64>,
    /// The objects allocated on the heap.
    pub allocations: u64,
}

/// What one pass contributes.
#[derive(Clone, Debug, Serialize)]
pub struct PassEffect {
    /// Its name.
    pub pass: &'static str,
    /// The increments with this pass and all before it.
    pub increments: u64,
    /// The allocations with this pass and all before it.
    pub allocations: u64,
    /// The increments with every pass but this one.
    pub increments_without: u64,
}

impl Comparison {
    /// Sums up two profiles.
    pub fn new(naive: &Profile, optimized: &Profile, owners: &Owners, verdict: Verdict) -> Self {
        Self {
            same_output: verdict == Verdict::Same,
            verdict,
            naive: Measurement::new(naive, owners),
            optimized: Measurement::new(optimized, owners),
            passes: Vec::new(),
            swiftc: None,
            has_several_files: naive.sources.has_several_files(),
        }
    }
}

impl Measurement {
    fn new(profile: &Profile, owners: &Owners) -> Self {
        let zeros = IndexMap::from(LISTED.map(|name| (name, 0)));
        let mut totals = Totals { written: zeros.clone(), executed: zeros, ..Totals::default() };
        let (mut user, mut library, mut functions) = (totals.clone(), totals.clone(), FunctionTotals::new());
        let mut charge = |span, is_library, add: &dyn Fn(&mut Totals)| {
            add(&mut totals);
            add(if is_library { &mut library } else { &mut user });
            add(functions.entry(owners.name(span).unwrap_or(LIBRARY).to_owned()).or_default());
        };
        for &(name, span, is_library) in &profile.instructions {
            charge(span, is_library, &|totals| *totals.written.entry(name).or_default() += 1);
        }
        for work in &profile.work {
            charge(work.span, work.is_library, &|totals| {
                if let Some(name) = work.instruction {
                    *totals.executed.entry(name).or_default() += work.executed;
                    if work.increments > 0 {
                        *totals.increments_by.entry(name).or_default() += work.increments;
                    }
                }
                totals.library_increments += if work.is_library { work.increments } else { 0 };
                totals.increments += work.increments;
                totals.allocations += work.allocations;
            });
        }
        Self {
            totals,
            user,
            library,
            live_at_exit: profile.live_at_exit.values().sum(),
            live_by_class: profile.live_at_exit.iter().map(|(class, &count)| (class.to_string(), count)).collect(),
            functions,
        }
    }
}
