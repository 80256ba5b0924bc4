//! Takes the parts out of a unique cell instead of retaining them, and builds the next cell in its memory.
//!
//! ```text
//! strong_retain %left               %unique, %same = begin_cow_mutation [release] %cell
//! strong_release %cell         =>   cond_br %unique, bb1, bb2
//! ...                             bb1:  (release the other fields)           br bb3(%cell)
//! %new = alloc_ref $Cell          bb2:  strong_retain %left; strong_release %cell; br bb3(nil)
//!                                 bb3(%token):  ...  (%new is %token, unless that is nil)
//! ```
//!
//! If every path builds a new cell, a shared one is copied in `bb2`. The token is then never nil, and a field that stays
//! the same needs no store.
//!
//! These are Perceus's drop specialisation, reuse and reuse specialisation. The pass works on the lowered form, since it
//! looks inside a release. It is legal if
//!
//! - the cell still holds each part at the release, and nothing between a part's retain and there can release anything
//!   or look at a count. The retain can then wait;
//! - the cell has no weaker references, and its death runs no deinit. Nothing can then look on while it is taken apart.

mod token;

use std::cell::LazyCell;
use std::collections::HashMap;

use arclight_ir::analysis::Cfg;
use arclight_ir::*;
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::evidence::{Cell, Part, Teardown};
use crate::facts::{Facts, Location, Root};
use crate::rewrite::Rewriter;
use crate::slots::{Content, Contents, Holding, Memory, Slot};

/// How far before a release its parts' retains may be, and how deep in the cell the parts may lie.
const REACH: usize = 24;

/// Rewrites each release of a cell whose parts have just been retained.
pub(crate) fn reuse(rewriter: &mut Rewriter) {
    let Rewriter { module, facts, ref function, .. } = *rewriter;
    let cfg = LazyCell::new(|| Cfg::new(function));
    let contents = LazyCell::new(|| snapshots(&Memory::new(module, function, facts), function, &cfg));
    let stores = LazyCell::new(|| {
        let stores = function.body().filter(|(_, data)| data.op == Op::Init);
        stores.map(|(store, data)| (function.base(data.args[1]), store)).into_group_map()
    });
    let (mut teardowns, mut taken) = (Vec::new(), FxHashSet::default());
    for &block in &function.order {
        let insts = &function.blocks[block].insts;
        for (position, &release) in insts.iter().enumerate().filter(|&(_, &inst)| may_be_last_release(function, inst)) {
            let (value, mut cell) = (function.insts[release].args[0], None);
            let names = LazyCell::new(|| names_of(module, function, &contents, value));
            let still_holds = |step: &Step| {
                let is_known = |fact: &Holding| (fact.slot, fact.content) == (step.slot, Content::Value(step.part));
                !facts.summaries.is_mutable(step.slot.location)
                    || contents.get(&release).is_some_and(|known| known.iter().any(is_known))
            };
            let window =
                insts[..position].iter().rev().take(REACH).take_while(|&&inst| is_inert(function.insts[inst].op));
            for &retain in window.filter(|&&inst| function.insts[inst].op == Op::Retain) {
                let part = function.insts[retain].args[0];
                let path = names.iter().find_map(|&name| path_from(module, function, facts, name, part));
                if let Some(path) = path.filter(|path| path.iter().all(still_holds)) {
                    want(cell.get_or_insert_with(|| path[0].cell()), &path, retain);
                }
            }
            if let Some(cell) = cell {
                let teardown = token::follow(function, &cfg, block, release, cell, &mut taken);
                teardowns.push(Teardown {
                    unchanged: unchanged_stores(module, function, facts, &stores, &teardown),
                    ..teardown
                });
            }
        }
    }
    rewriter.commit_teardowns(teardowns);
}

/// The stores that put back what was read from the same slot of the cell. `stores` has those to each object.
///
/// To do without them, a shared cell must be copied at the test. That would be a waste if some path built nothing.
fn unchanged_stores(
    module: &Module,
    function: &Function,
    facts: &Facts,
    stores: &HashMap<Value, Vec<Inst>>,
    teardown: &Teardown,
) -> Vec<Inst> {
    let is_unchanged = |&store: &Inst| {
        let args = &function.insts[store].args;
        let location = Location::of(module, function, args[1]);
        let load = function.def_inst(args[0]).filter(|data| data.op == Op::Load);
        let source = load.and_then(|load| Slot::at(module, function, load.args[0]));
        source == Some(Slot { location, holder: Some(teardown.cell.value), index: None })
            && !facts.summaries.is_mutable(location)
    };
    let reusers = teardown.reusers.iter().filter(|_| teardown.frees.is_empty());
    reusers.filter_map(|&reuser| stores.get(&function.result(reuser))).flatten().copied().filter(is_unchanged).collect()
}

/// Memory in the frame cannot be reused, and what was retained out of a slot is probably still in it.
fn may_be_last_release(function: &Function, inst: Inst) -> bool {
    let is_hopeless = |value| match function.def_inst(value).map(|data| data.op) {
        Some(Op::AllocRef(_, placement)) => placement == Placement::Stack,
        op => op == Some(Op::Load) && function.ownership(value) == Ownership::Owned,
    };
    function.insts[inst].op == Op::Release && !is_hopeless(function.insts[inst].args[0])
}

/// A retain can wait only while no code runs that could look at the count or take it away.
fn is_inert(op: Op) -> bool {
    use Op::*;
    op.is_pure() || matches!(op, Retain | Load | Take | Init | Assign | AllocRef(..) | Checked(_) | CondFail(..))
}

/// The value, and if it was taken out of a slot, those that the slot was known to hold. `head = head.next` releases one
/// and reads from another.
fn names_of(
    module: &Module,
    function: &Function,
    contents: &LazyCell<Snapshots, impl FnOnce() -> Snapshots>,
    value: Value,
) -> Values {
    let mut names = Values::from_slice(&[value]);
    if let Def::Result(take) = function.values[value].def
        && function.insts[take].op == Op::Take
    {
        let slot = Slot::accessed_by(module, function, take);
        let in_slot = contents.get(&take).into_iter().flatten().filter(|fact| Some(fact.slot) == slot);
        names.extend(in_slot.filter_map(|fact| fact.content.value()));
    }
    names
}

/// What is known before each release and each take.
type Snapshots = FxHashMap<Inst, Vec<Holding>>;

fn snapshots(memory: &Memory, function: &Function, cfg: &Cfg) -> Snapshots {
    let mut contents = FxHashMap::default();
    Contents::new(memory, cfg, |location| location.holds.is_some()).visit(|inst, known| {
        contents
            .extend(matches!(function.insts[inst].op, Op::Release | Op::Take).then(|| (inst, known.facts.to_vec())));
    });
    contents
}

/// One load on the way from a cell to a part.
struct Step {
    holder: Value,
    class: ClassId,
    slot: Slot,
    part: Value,
}

impl Step {
    fn cell(&self) -> Cell {
        Cell { value: self.holder, class: self.class, parts: Vec::new() }
    }
}

/// The loads that lead from `cell` to `part`, if each object on the way can be taken apart.
fn path_from(module: &Module, function: &Function, facts: &Facts, cell: Value, mut part: Value) -> Option<Vec<Step>> {
    let mut path = Vec::new();
    while part != cell {
        let load = function.def_inst(part).filter(|data| data.op == Op::Load && path.len() < REACH)?;
        let slot = Slot::at(module, function, load.args[0])?;
        let (Root::Field(field), Some(holder)) = (slot.location.root, slot.holder) else { return None };
        let class = Some(module.fields[field].class).filter(|&class| facts.classes.can_take_apart(module, class))?;
        path.push(Step { holder, class, slot, part });
        part = holder;
    }
    path.reverse();
    // A deinit run by one field could drop the last other reference to a later one, which the cell no longer holds.
    path.first().is_some_and(|outermost| !facts.classes.may_run_deinit(outermost.class)).then_some(path)
}

/// Adds the part at the end of `path`. A slot has one count to give, so a second retain of it, or of its parts, stays.
fn want(cell: &mut Cell, path: &[Step], retain: Inst) {
    let location = path[0].slot.location;
    match (cell.parts.iter_mut().find(|part| part.0 == location), &path[1..]) {
        _ if (path[0].holder, path[0].class) != (cell.value, cell.class) => {}
        (None, []) => cell.parts.push((location, Part::Retained(retain))),
        (None, rest) => {
            let mut nested = rest[0].cell();
            want(&mut nested, rest, retain);
            cell.parts.push((location, Part::Nested(nested)));
        }
        (Some((_, Part::Nested(nested))), rest @ [_, ..]) => want(nested, rest, retain),
        _ => {}
    }
}
