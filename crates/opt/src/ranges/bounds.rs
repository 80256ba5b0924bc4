//! What is known about the integers at one point of a function: an interval for each, and how they are ordered.

use arclight_ir::*;
use cranelift_entity::SecondaryMap;
use smallvec::SmallVec;

use super::interval::Interval;

/// How many orderings of one value are tried, newest first, and how many are chained.
const MOST_ORDERINGS: usize = 5;
const LONGEST_CHAIN: u32 = 3;

/// Knowledge that can be taken back to an earlier [`Bounds::mark`].
#[derive(Default)]
pub(super) struct Bounds {
    intervals: SecondaryMap<Value, Option<Interval>>,
    /// For each `a`, pairs of `b` and `gap` such that `a + gap <= b`.
    orderings: SecondaryMap<Value, SmallVec<[(Value, i128); 2]>>,
    undo: Vec<Undo>,
}

enum Undo {
    Interval(Value, Option<Interval>),
    Ordering(Value),
}

impl Bounds {
    pub fn interval(&self, function: &Function, value: Value) -> Interval {
        match function.constant(value) {
            Some(bits) => Interval::point(bits),
            None => self.intervals[value].unwrap_or_else(|| Interval::of_type(function.ty(value))),
        }
    }

    /// Notes that `value` lies within `limits`. A contradiction means dead code, and is ignored.
    pub fn restrict(&mut self, function: &Function, value: Value, limits: Interval) {
        let narrowed = self.interval(function, value).intersect(limits);
        if narrowed.low <= narrowed.high {
            self.undo.push(Undo::Interval(value, self.intervals[value].replace(narrowed)));
        }
    }

    /// Notes that `a + gap <= b`.
    pub fn order(&mut self, function: &Function, a: Value, gap: i128, b: Value) {
        let (lesser, greater) = (self.interval(function, a), self.interval(function, b));
        self.restrict(function, a, Interval { high: greater.high - gap, ..lesser });
        self.restrict(function, b, Interval { low: lesser.low + gap, ..greater });
        if function.constant(a).is_none() && function.constant(b).is_none() {
            self.orderings[a].push((b, gap));
            self.undo.push(Undo::Ordering(a));
        }
    }

    /// Whether `a + gap <= b` is certain.
    pub fn proves(&self, function: &Function, a: Value, gap: i128, b: Value) -> bool {
        self.proves_within(function, a, gap, b, LONGEST_CHAIN)
    }

    fn proves_within(&self, function: &Function, a: Value, gap: i128, b: Value, steps: u32) -> bool {
        let through =
            |&(middle, first): &(Value, i128)| self.proves_within(function, middle, gap - first, b, steps - 1);
        (a == b && gap <= 0)
            || self.interval(function, a).high + gap <= self.interval(function, b).low
            || (steps > 0 && self.orderings[a].iter().rev().take(MOST_ORDERINGS).any(through))
    }

    pub fn mark(&self) -> usize {
        self.undo.len()
    }

    pub fn forget_since(&mut self, mark: usize) {
        for undo in self.undo.drain(mark..).rev() {
            match undo {
                Undo::Interval(value, earlier) => self.intervals[value] = earlier,
                Undo::Ordering(value) => _ = self.orderings[value].pop(),
            }
        }
    }
}
