//! Decides whether a uniqueness test that passes before a loop would pass on every trip.
//!
//! The tested object then has one reference, in a variable or in a slot. Any other that the loop makes comes from that
//! *source*. So the test keeps passing if the source is never overwritten, and each copy of it is only looked through
//! and is gone by the next test:
//!
//! ```swift
//! for i in 1..<n { a[i] = a[i - 1] }              // the read is over before the write
//! for i in 1..<n { let old = a; a[i] = 1; use(old) }    // `old` is not, so each write must copy
//! ```

use arclight_arc::facts::Location;
use arclight_ir::*;
use rustc_hash::FxHashMap;

use super::Survey;
use super::trip::Trip;
use crate::uniqueness::may_share;

/// Where a loop gets a reference from.
#[derive(Clone, Copy, PartialEq)]
enum Source {
    /// A parameter of its header.
    Variable(Value),
    /// Any slot at this location.
    Slot(Location),
}

impl Trip {
    /// Whether a guessed test would pass on every trip. `live` has the references that are live after each test.
    pub fn stays_unique(&self, survey: &Survey, test: Inst, live: &FxHashMap<Inst, Values>) -> bool {
        let function = survey.function;
        let data = &function.insts[test];
        let Some(source) = self.tested_source(survey, data).filter(|_| self.is_fixed(data.args[0])) else {
            return false;
        };
        let is_copy = |value: Value| self.source(survey, value) == Some(source);
        let keeps_copies_in_sight = |data: &InstData| {
            let is_same = |(&arg, &param): (&Value, &Value)| !is_copy(arg) || is_copy(param);
            let mut onward = self.edges(data).iter().filter(|edge| self.blocks.contains(&edge.target));
            (!may_share(data.op) || self.is_guessed_test(data) || !data.args.iter().any(|&arg| is_copy(arg)))
                && onward.all(|edge| edge.args.iter().zip(&function.blocks[edge.target].params).all(is_same))
        };
        live[&test].iter().all(|value| !is_copy(*value) || data.results.contains(value))
            && self.insts(function).all(|(_, _, data)| keeps_copies_in_sight(data))
            && match source {
                Source::Variable(_) => true,
                Source::Slot(location) => self.can_reach(survey, data.args[0]) && self.only_loads(survey, location),
            }
    }

    /// Whether `value` may be an object that a guessed test is about.
    pub fn may_be_tested(&self, survey: &Survey, value: Value) -> bool {
        self.source(survey, value).is_some_and(|source| {
            let mut tests = self.insts(survey.function).filter(|(_, _, data)| self.is_guessed_test(data));
            tests.any(|(_, _, data)| self.tested_source(survey, data) == Some(source))
        })
    }

    /// Whether the trip does nothing with the slots at `location` but load them and test them as guessed.
    fn only_loads(&self, survey: &Survey, location: Location) -> bool {
        let Survey { module, function, knowledge, .. } = survey;
        let is_harmless = |(_, inst, data): (Block, Inst, &InstData)| {
            data.op == Op::Load
                || self.is_guessed_test(data)
                || !(knowledge.facts.touches(module, function, inst, location)
                    || knowledge.facts.others_may_touch(module, function, inst, location))
        };
        !self.writes.contains(location) && self.insts(function).all(is_harmless)
    }

    fn tested_source(&self, survey: &Survey, test: &InstData) -> Option<Source> {
        match test.op {
            Op::IsUnique(_) => Some(Source::Slot(Location::of(survey.module, survey.function, test.args[0]))),
            _ => self.source(survey, test.args[0]).filter(|source| matches!(source, Source::Variable(_))),
        }
    }

    /// A value from before the loop has none. It is live across the guard's own test, which therefore sees it.
    fn source(&self, survey: &Survey, value: Value) -> Option<Source> {
        let (function, value) = (survey.function, Some(self.resolve(value)).filter(|&value| self.defines(value))?);
        match function.def_inst(value) {
            Some(data) => {
                (data.op == Op::Load).then(|| Source::Slot(Location::of(survey.module, function, data.args[0])))
            }
            None => function.blocks[self.header].params.contains(&value).then_some(Source::Variable(value)),
        }
    }
}
