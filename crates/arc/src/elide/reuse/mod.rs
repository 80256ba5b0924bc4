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
//! These are Perceus's drop specialisation and reuse. The pass works on the lowered form, since it looks inside a
//! release. It is legal if
//!
//! - the cell still holds each part at the release, and nothing between a part's retain and there can release anything
//!   or look at a count. The retain can then wait;
//! - the cell has no weaker references, and its death runs no deinit. Nothing can then look on while it is taken apart.

mod token;

use std::cell::LazyCell;

use arclight_ir::analysis::Cfg;
use arclight_ir::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::evidence::{Cell, Part};
use crate::facts::{Facts, Root};
use crate::rewrite::Rewriter;
use crate::slots::{Content, Contents, Holding, Memory, Slot};

/// How far before a release its parts' retains may be, and how deep in the cell the parts may lie.
const REACH: usize = 24;

/// Rewrites each release of a cell whose parts have just been retained.
pub(crate) fn reuse(rewriter: &mut Rewriter) {
    let Rewriter { module, facts, ref function, .. } = *rewriter;
    let cfg = LazyCell::new(|| Cfg::new(function));
    let contents = LazyCell::new(|| contents_at_releases(&Memory::new(module, function, facts), function, &cfg));
    let (mut teardowns, mut taken) = (Vec::new(), FxHashSet::default());
    for &block in &function.order {
        let insts = &function.blocks[block].insts;
        for (position, &release) in insts.iter().enumerate().filter(|&(_, &inst)| may_be_last_release(function, inst)) {
            let (value, mut cell) = (function.insts[release].args[0], None);
            let still_holds = |step: &Step| {
                let is_known = |fact: &Holding| (fact.slot, fact.content) == (step.slot, Content::Value(step.part));
                !facts.summaries.is_mutable(step.slot.location)
                    || contents.get(&release).is_some_and(|known| known.iter().any(is_known))
            };
            let window =
                insts[..position].iter().rev().take(REACH).take_while(|&&inst| is_inert(function.insts[inst].op));
            for &retain in window.filter(|&&inst| function.insts[inst].op == Op::Retain) {
                let path = path_from(module, function, facts, value, function.insts[retain].args[0]);
                if let Some(path) = path.filter(|path| path.iter().all(still_holds)) {
                    want(cell.get_or_insert_with(|| path[0].cell()), &path, retain);
                }
            }
            if let Some(cell) = cell {
                teardowns.push(token::follow(function, &cfg, block, release, cell, &mut taken));
            }
        }
    }
    rewriter.commit_teardowns(teardowns);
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

fn contents_at_releases(memory: &Memory, function: &Function, cfg: &Cfg) -> FxHashMap<Inst, Vec<Holding>> {
    let mut contents = FxHashMap::default();
    Contents::new(memory, cfg, |location| location.holds.is_some()).visit(|inst, known| {
        contents.extend((function.insts[inst].op == Op::Release).then(|| (inst, known.facts.to_vec())));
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
        _ if path[0].class != cell.class => {}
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
