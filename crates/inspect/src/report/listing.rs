//! The user's functions in both builds, a row for each instruction, with what the optimiser removed marked.

use arclight_ir::{Function, Inst, Module, Name, Operation};
use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::Selection;
use crate::dump::ReadableText;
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
    /// Whether the optimised build has it nowhere.
    removed: bool,
    /// What the pass that removed it said.
    reason: Option<String>,
}

/// What became of each counting instruction of the naive build, by its function's name.
type Outcome<'a> = FxHashMap<(&'a Name, Inst), &'a Operation>;

impl Listings {
    pub fn new(naive: &Module, optimized: &Module) -> Self {
        let outcome = optimized.operations.values().map(|it| ((&it.function, it.inst), it)).collect();
        Self { naive: Listing::new(naive, Some(&outcome)), optimized: Listing::new(optimized, None) }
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
        let text = ReadableText::new(module, function);
        self.rows.push(Row {
            kind: Kind::Function,
            text: text.plain.header(),
            line: function.span.line,
            counting: None,
        });
        for &block in text.plain.blocks() {
            self.rows.extend(text.plain.block_header(block).map(|text| Row {
                kind: Kind::Block,
                text,
                line: 0,
                counting: None,
            }));
            for &inst in function.blocks[block].insts.iter().filter(|&&inst| text.shows(inst)) {
                let (data, counting) = (&function.insts[inst], Counting::new(function, inst, outcome));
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

impl Counting {
    fn new(function: &Function, inst: Inst, outcome: Option<&Outcome>) -> Option<Self> {
        counting_name(function, inst)?;
        let remark = function.remarks.get(&inst);
        let removal = outcome.and_then(|outcome| outcome.get(&(&function.name, inst))?.removal());
        Some(Self {
            cause: remark.map(|remark| remark.cause.clone()),
            obstacle: remark.and_then(|remark| remark.obstacle.clone()),
            removed: removal.is_some(),
            reason: removal.map(|elision| elision.reason.to_owned()),
        })
    }
}
