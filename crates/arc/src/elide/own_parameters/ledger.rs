//! Weighs what an owned parameter saves its function against what it costs the callers.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Parameter;

/// The evidence about one parameter. Weights are expected executions.
#[derive(Default)]
pub(super) struct Ledger {
    /// Per call, how often the callee's last use needs a count...
    pub consumed: f32,
    /// ...and how often it passes the value on to a parameter that might.
    pub passed_on: Vec<(Parameter, f32)>,
    /// Per call, how often a part of the value is consumed after the value's own last use. If the value is owned and
    /// unique, `reuse` takes the part out of it.
    pub parts_consumed: f32,
    pub calls: Vec<Call>,
}

pub(super) struct Call {
    pub supply: Supply,
    /// The parameters whose arguments end first. Unless they are owned too, this one's cannot end in the callee.
    pub behind: Vec<Parameter>,
    pub weight: f32,
    /// Whether it is made by a recursive function.
    pub is_recursive: bool,
}

/// How many calls a recursion is taken to make for each one from outside.
const RECURSION_DEPTH: f32 = 8.0;

impl Ledger {
    /// Adds what another function has to say.
    pub fn absorb(&mut self, other: Self) {
        self.consumed += other.consumed;
        self.parts_consumed += other.parts_consumed;
        self.passed_on.extend(other.passed_on);
        self.calls.extend(other.calls);
    }

    /// The share of the calls that would have to retain.
    fn retaining_share(&self, must_retain: impl Fn(&Call) -> bool) -> f32 {
        let (mut share, mut total) = (0.0, 0.0);
        for (is_recursive, importance) in [(false, 1.0), (true, RECURSION_DEPTH)] {
            let calls = || self.calls.iter().filter(|call| call.is_recursive == is_recursive);
            let all: f32 = calls().map(|call| call.weight).sum();
            if all > 0.0 {
                share +=
                    importance * calls().filter(|call| must_retain(call)).map(|call| call.weight).sum::<f32>() / all;
                total += importance;
            }
        }
        if total > 0.0 { share / total } else { 1.0 }
    }

    /// The callers' own parameters that are passed to this one.
    fn suppliers(&self) -> impl Iterator<Item = Parameter> {
        self.calls.iter().filter_map(|call| if let Supply::Passed(outer) = call.supply { Some(outer) } else { None })
    }
}

pub(super) type Ledgers = FxHashMap<Parameter, Ledger>;

/// What it costs a caller to give a count.
#[derive(Clone, Copy)]
pub(super) enum Supply {
    /// Nothing: it was about to release one.
    Spare,
    /// Nothing if this parameter of its own is owned too.
    Passed(Parameter),
    Retain,
}

/// Starts from all parameters that may be consumed, and drops those that do not pay, until the rest all do.
pub(super) fn choose(ledgers: &Ledgers) -> FxHashSet<Parameter> {
    let mut owned: FxHashSet<_> =
        ledgers.iter().filter(|entry| entry.1.consumed + entry.1.parts_consumed > 0.0).map(|entry| *entry.0).collect();
    let mut pending = owned.iter().copied().collect_vec();
    while let Some(parameter) = pending.pop() {
        pending.extend(ledgers[&parameter].suppliers().filter(|&outer| owned.insert(outer)));
    }

    let mut pending = owned.iter().copied().sorted().collect_vec();
    while let Some(parameter) = pending.pop() {
        let ledger = &ledgers[&parameter];
        let passed_on = ledger.passed_on.iter().filter(|(inner, _)| owned.contains(inner)).map(|(_, weight)| weight);
        let cost = ledger.retaining_share(|call| match call.supply {
            _ if !call.behind.iter().all(|sibling| owned.contains(sibling)) => true,
            Supply::Spare => false,
            Supply::Passed(outer) => !owned.contains(&outer),
            Supply::Retain => true,
        });
        // A caller that must retain makes the value shared, and the parts of a shared value cost more when it is owned.
        let parts = if cost == 0.0 { ledger.parts_consumed } else { 0.0 };
        let saving = (ledger.consumed + passed_on.sum::<f32>() + parts).min(1.0);
        if saving <= cost && owned.remove(&parameter) {
            let earlier = (0..parameter.1).map(|index| (parameter.0, index)).filter(|sibling| owned.contains(sibling));
            pending.extend(ledger.suppliers().chain(ledger.passed_on.iter().map(|passed| passed.0)).chain(earlier));
        }
    }
    owned
}
