//! Lets go of a cell as soon as it has been read, when its parts live on in something new.
//!
//! ```text
//! %left = load %cell.left           %left = load %cell.left
//! %right = load %cell.right         %right = load %cell.right
//! %new = apply @insert(%left)  =>   %l = move_value %left
//! store [init] %right, %slot        %r = move_value %right
//!                                   %new = apply @insert(%l)
//!                                   store [init] %r, %slot
//! ```
//!
//! Left alone, `%left` and `%right` would borrow from `%cell` and keep it to the end. Now both are retained where it is
//! released, and `reuse` can take them out of it instead whenever it is unique.
//!
//! Only a cell whose death cannot be observed is chosen, since any other lasts to its marker anyway.

use arclight_ir::analysis::{Cfg, Liveness};
use arclight_ir::*;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::elide::borrow::{Borrows, Plan};
use crate::facts::{Facts, Location, Root};
use crate::rewrite::{Rewriter, split_ranges};

/// The cell that `value` was loaded from: an unobservable object that can be taken apart, whose field never changes.
pub(in crate::elide) fn cell_of(module: &Module, function: &Function, facts: &Facts, value: Value) -> Option<Value> {
    let address = function.def_inst(value).filter(|data| data.op == Op::Load && function.is_counted(value))?.args[0];
    let location = Location::of(module, function, address);
    let Root::Field(field) = location.root else { return None };
    let (class, cell) = (module.fields[field].class, function.base(address));
    let is_cell = facts.classes.can_take_apart(module, class);
    (is_cell && !facts.summaries.is_mutable(location) && !facts.is_observable(function, cell)).then_some(cell)
}

/// Gives the parts of each dying cell counts of their own, if one of them will need it anyway.
pub(super) fn at_dying_cells(rewriter: &mut Rewriter, plan: &Plan) {
    let Rewriter { module, facts, id, ref mut function, ref mut notes, .. } = *rewriter;
    let borrows = &plan.borrows[id];
    let parts = parts_by_cell(module, function, facts, borrows);
    if parts.is_empty() {
        return;
    }
    let cfg = Cfg::new(function);
    let liveness = Liveness::new(function, &cfg);
    let consumers = |inst: Inst| consumed_by(module, function, borrows, inst);
    let with_holders = |part| std::iter::successors(Some(part), |&part| cell_of(module, function, facts, part));
    let wanted_by = |inst: Inst| {
        let is_split = function.insts[inst].op == Op::MoveValue;
        consumers(inst).into_iter().filter(|_| !is_split).flat_map(with_holders).collect::<Values>()
    };
    let wanted = Liveness::of_uses(function, &cfg, wanted_by);

    // The parts that outlive `cell`, if one of them is consumed further on.
    let survivors = |cell: Value, is_live: &dyn Fn(Value) -> bool, is_wanted: &dyn Fn(Value) -> bool| {
        let survivors = parts.get(&cell).into_iter().flatten().copied().filter(|&part| is_live(part)).collect_vec();
        if survivors.iter().any(|&part| is_wanted(part)) { survivors } else { Vec::new() }
    };
    let (mut on_edges, mut in_blocks) = (Vec::new(), Vec::new());
    for &block in &cfg.order {
        let (mut live, mut still_wanted) = (liveness.live_out(function, block), wanted.live_out(function, block));
        for (index, edge) in function.edges(block).iter().enumerate() {
            let dying = live.iter().copied().filter(|&cell| {
                parts.contains_key(&cell) && !liveness.is_live_in(cell, edge.target) && !edge.args.contains(&cell)
            });
            let is_live = |part| liveness.is_live_in(part, edge.target);
            let is_wanted = |part| wanted.is_live_in(part, edge.target);
            on_edges.extend(dying.sorted().map(|cell| (block, index, cell, survivors(cell, &is_live, &is_wanted))));
        }
        for (position, &inst) in function.blocks[block].insts.iter().enumerate().rev() {
            let consumed = consumers(inst);
            for cell in function
                .references_used_by(inst)
                .filter(|cell| !live.contains(cell) && !consumed.contains(cell))
                .unique()
            {
                let found = survivors(cell, &|part| live.contains(&part), &|part| still_wanted.contains(&part));
                in_blocks.extend(
                    (!found.is_empty() && !function.insts[inst].op.is_terminator())
                        .then_some((block, position, cell, found)),
                );
            }
            function.insts[inst].results.iter().for_each(|result| _ = live.remove(result));
            live.extend(function.references_used_by(inst));
            still_wanted.extend(wanted_by(inst));
        }
    }

    let mut moves = Vec::new();
    let mut split = |function: &mut Function, cell: Value, parts: Vec<Value>, after: Inst| {
        let split_one = |part| {
            let split = function.make_inst(Op::MoveValue, &[part], &[function.ty(part)], function.insts[after].span);
            notes.blocked_by_sharing(function, function.result(split), cell);
            moves.push(split);
            split
        };
        parts.into_iter().map(split_one).collect_vec()
    };
    for (block, position, cell, parts) in in_blocks {
        let splits = split(function, cell, parts, function.blocks[block].insts[position]);
        function.blocks[block].insts.splice(position + 1..position + 1, splits);
    }
    for ((block, index), deaths) in &on_edges.into_iter().chunk_by(|&(block, index, ..)| (block, index)) {
        let branch = function.terminator(block);
        let splits = deaths.flat_map(|(.., cell, parts)| split(function, cell, parts, branch)).collect();
        function.insert_on_edge(&cfg, block, index, splits);
    }
    if !moves.is_empty() {
        split_ranges(function, moves);
        rewriter.note_splits();
    }
}

/// For each owned cell, the borrowed values that were loaded from it or from its parts.
fn parts_by_cell(
    module: &Module,
    function: &Function,
    facts: &Facts,
    borrows: &Borrows,
) -> FxHashMap<Value, Vec<Value>> {
    let mut parts = FxHashMap::<_, Vec<_>>::default();
    for part in function.body().filter(|(_, data)| data.op == Op::Load).map(|(_, data)| data.results[0]) {
        let mut holders = std::iter::successors(Some(part), |&part| cell_of(module, function, facts, part));
        if let Some(cell) = holders.find(|&holder| borrows.is_owned(function, holder)).filter(|&cell| cell != part) {
            parts.entry(cell).or_default().push(part);
        }
    }
    parts
}

/// The values that need a count at `inst`, on its edges too.
fn consumed_by(module: &Module, function: &Function, borrows: &Borrows, inst: Inst) -> Values {
    let data = &function.insts[inst];
    let passed = data.edges.iter().flat_map(|edge| edge.args.iter().zip(&function.blocks[edge.target].params));
    let to_owned = passed.filter(|&(_, &param)| borrows.is_owned(function, param)).map(|(&arg, _)| arg);
    module.consumed_operands(function, data).chain(to_owned).filter(|&value| function.is_counted(value)).collect()
}
