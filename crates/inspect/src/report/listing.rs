//! The user's functions in both builds, a row for each instruction, with what the optimiser removed marked.

use std::collections::HashMap;

use arclight_ir::text::FunctionText;
use arclight_ir::{Elision, Function, Inst, Module, Span, Value};
use itertools::Itertools;
use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::Selection;
use crate::profile::{counting_name, raises_a_count};

/// A listing takes no further function once it has this many rows.
const MAX_ROWS: usize = 20_000;

#[derive(Serialize)]
pub(super) struct Listings {
    naive: Listing,
    optimized: Listing,
}

#[derive(Default, Serialize)]
struct Listing {
    rows: Vec<Row>,
    omitted_functions: usize,
}

#[derive(Serialize)]
struct Row {
    kind: Kind,
    text: String,
    line: u32,
    #[serde(flatten)]
    counting: Option<Counting>,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "snake_case")]
enum Kind {
    Function,
    Block,
    Plain,
    Retain,
    Release,
}

/// What is known of an instruction that counts.
#[derive(Serialize)]
struct Counting {
    cause: Option<String>,
    obstacle: Option<String>,
    /// Whether the optimised build has no such instruction at this position.
    removed: bool,
    /// What the pass that removed it said.
    reason: Option<String>,
}

/// How many counting instructions of each name stand at each position.
type Tally = FxHashMap<(Span, &'static str), usize>;

/// What the optimiser left, and what it said of the rest.
struct Outcome<'a> {
    left: Tally,
    elisions: HashMap<Span, Vec<&'a Elision>>,
}

impl<'a> Outcome<'a> {
    /// Why the retain of `subject` at `span` went. Inlining renames things, so a value that `is_read` right there may
    /// take a reason that does not name it; for any other, such a reason is about the callee's own work.
    fn elision(&self, span: Span, subject: &str, is_read: bool) -> Option<&'a Elision> {
        let names_it = |elision: &&&Elision| {
            let mut quoted = elision.reason.split('`').skip(1).step_by(2);
            quoted.any(|name| name.rsplit('.').next() == subject.rsplit('.').next())
        };
        let elisions = self.elisions.get(&span)?;
        elisions.iter().find(names_it).or(elisions.first().filter(|_| is_read)).copied()
    }
}

impl Listings {
    pub fn new(naive: &Module, optimized: &Module) -> Self {
        let mut left = Tally::default();
        for function in optimized.functions.values() {
            for (inst, data) in function.body() {
                counting_name(function, inst)
                    .into_iter()
                    .for_each(|name| *left.entry((data.span, name)).or_default() += 1);
            }
        }
        let elisions = optimized.elisions.iter().into_group_map_by(|elision| elision.span);
        Self { naive: Listing::new(naive, Some(&Outcome { left, elisions })), optimized: Listing::new(optimized, None) }
    }
}

impl Listing {
    fn new(module: &Module, outcome: Option<&Outcome>) -> Self {
        let mut listing = Self::default();
        for id in Selection::User.functions(module) {
            if listing.rows.len() < MAX_ROWS {
                listing.add(module, &module.functions[id], outcome);
            } else {
                listing.omitted_functions += 1;
            }
        }
        listing
    }

    fn add(&mut self, module: &Module, function: &Function, outcome: Option<&Outcome>) {
        let text = FunctionText::new(module, function);
        let mut marker = Marker { function, outcome, seen: Tally::default(), reasons: FxHashMap::default() };
        self.rows.push(Row { kind: Kind::Function, text: text.header(), line: function.span.line, counting: None });
        for &block in text.blocks() {
            self.rows.extend(text.block_header(block).map(|text| Row {
                kind: Kind::Block,
                text,
                line: 0,
                counting: None,
            }));
            for &inst in &function.blocks[block].insts {
                let (data, counting) = (&function.insts[inst], marker.mark(inst));
                let kind = match counting {
                    None => Kind::Plain,
                    Some(_) if raises_a_count(data.op) => Kind::Retain,
                    Some(_) => Kind::Release,
                };
                self.rows.push(Row { kind, text: text.inst(inst), line: data.span.line, counting });
            }
        }
    }
}

/// Matches the counting of one naive function with what is left of it.
struct Marker<'a> {
    function: &'a Function,
    outcome: Option<&'a Outcome<'a>>,
    seen: Tally,
    /// The elision of each value's retain, which accounts for its release too.
    reasons: FxHashMap<Value, &'a Elision>,
}

impl Marker<'_> {
    fn mark(&mut self, inst: Inst) -> Option<Counting> {
        let (data, remark) = (&self.function.insts[inst], self.function.remarks.get(&inst));
        let key = (data.span, counting_name(self.function, inst)?);
        let seen = self.seen.entry(key).or_default();
        *seen += 1;
        let outcome = self.outcome.filter(|outcome| *seen > outcome.left.get(&key).copied().unwrap_or_default());
        let elision = outcome.and_then(|outcome| {
            let value = *data.results.first().or(data.args.first())?;
            if raises_a_count(data.op) {
                self.reasons.remove(&value);
                let is_read = self.function.def_inst(value).is_some_and(|source| source.span == data.span);
                let subject = remark.map_or("", |remark| &remark.subject);
                self.reasons.insert(value, outcome.elision(data.span, subject, is_read)?);
            }
            self.reasons.get(&value).copied()
        });
        Some(Counting {
            cause: remark.map(|remark| remark.cause.clone()),
            obstacle: remark.and_then(|remark| remark.obstacle.clone()),
            removed: outcome.is_some(),
            reason: elision.map(|elision| format!("{} ({})", elision.reason, <&str>::from(elision.argument))),
        })
    }
}
