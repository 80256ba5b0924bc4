//! Proves the claims of the two passes that touch retains and releases themselves.

use arclight_ir::*;
use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::paths::Paths;
use super::{Proof, ensure, object};
use crate::evidence::{Cell, Loan, Part, Teardown};
use crate::facts::{Facts, Location, Root};
use crate::slots::Slot;

/// Proves that each loan's value outlives its field, and that nothing but the object's death lets go of that field.
pub(crate) fn loans(
    module: &Module,
    function: &Function,
    facts: &Facts,
    loans: &[Loan],
    lasting: &FxHashSet<Value>,
) -> Proof {
    let paths = Paths::new(module, function, facts);
    let retained: FxHashSet<_> =
        function.body().filter(|(_, data)| data.op == Op::Retain).map(|(_, data)| data.args[0]).collect();
    let mut spent = FxHashSet::default();
    for &Loan { retain, store } in loans {
        let (InstData { op: Op::Init, args, .. }, Op::Retain) = (&function.insts[store], function.insts[retain].op)
        else {
            return object(store, "a loan needs a retain and a store");
        };
        let (value, borrower, location) = (args[0], function.base(args[1]), Location::of(module, function, args[1]));
        let (_, before, _) = paths.around(store)?;
        let is_for_store = function.insts[retain].args[0] == value && before.contains(&retain) && spent.insert(retain);
        ensure(is_for_store, retain, "the retain is not the store's")?;
        ensure(lasting.contains(&value), store, "the value may die before the function returns")?;
        ensure(
            matches!(location.root, Root::Field(_)) && !facts.summaries.is_mutable(location),
            store,
            "the field may be overwritten",
        )?;

        let made = before.iter().map(|&inst| &function.insts[inst]).find(|data| data.results.contains(&borrower));
        let Some(&InstData { op: Op::AllocRef(class, Placement::Stack), .. }) = made else {
            return object(store, "the object is not made in the frame, in the same block");
        };
        ensure(!module.has_deinit(class), store, "a deinit may find the field cleared")?;
        ensure(!retained.contains(&borrower), store, "the object may outlive its first release")?;
    }
    Ok(())
}

/// Proves that each teardown's retains can wait for its release, that a unique cell's own counts can stand for them,
/// and that its memory is used or freed exactly once.
pub(crate) fn teardowns(module: &Module, function: &Function, facts: &Facts, teardowns: &[Teardown]) -> Proof {
    let paths = Paths::new(module, function, facts);
    let mut spent = FxHashSet::default();
    for teardown in teardowns {
        let Teardown { release, ref cell, ref reusers, .. } = *teardown;
        paths.releases_cell(release, cell.value)?;
        ensure(
            !facts.classes.may_run_deinit(cell.class),
            release,
            "a deinit may run while the cell is half taken apart",
        )?;
        ensure(
            cell.retains().iter().chain(reusers).all(|&inst| spent.insert(inst)),
            release,
            "an instruction serves twice",
        )?;
        let is_in_frame =
            function.def_inst(cell.value).is_some_and(|data| matches!(data.op, Op::AllocRef(_, Placement::Stack)));
        ensure(!is_in_frame, release, "memory in the frame cannot be freed or reused")?;
        paths.cell_holds_parts(release, cell)?;
        if !reusers.is_empty() {
            paths.token_is_used_once(teardown)?;
        }
        teardown.unchanged.iter().try_for_each(|&store| paths.store_changes_nothing(store, teardown))?;
    }
    Ok(())
}

impl Paths<'_> {
    /// Proves that the operand is the cell, or was taken from a slot that held it.
    fn releases_cell(&self, release: Inst, cell: Value) -> Proof {
        let Self { module, function, .. } = *self;
        let InstData { op: Op::Release, args, .. } = &function.insts[release] else {
            return object(release, "it is not a release");
        };
        match function.values[args[0]].def {
            _ if args[0] == cell => Ok(()),
            Def::Result(take)
                if function.insts[take].op == Op::Take
                    && let Some(slot) = Slot::accessed_by(module, function, take) =>
            {
                self.holds_before(take, slot, Some(cell))
            }
            _ => object(release, "it does not release the cell"),
        }
    }

    fn cell_holds_parts(&self, release: Inst, cell: &Cell) -> Proof {
        let Self { module, facts, .. } = *self;
        ensure(facts.classes.can_take_apart(module, cell.class), release, "something may see the cell taken apart")?;
        ensure(cell.parts.iter().map(|part| part.0).all_unique(), release, "a slot gives its count twice")?;
        for (location, part) in &cell.parts {
            let is_own_field = matches!(location.root, Root::Field(field) if module.fields[field].class == cell.class);
            ensure(is_own_field, release, "a part is not a field of the cell's class")?;
            let value = match part {
                Part::Retained(retain) => self.retain_can_wait(*retain, release)?,
                Part::Nested(nested) => self.cell_holds_parts(release, nested).map(|()| nested.value)?,
            };
            self.cell_holds(release, cell, *location, value)?;
        }
        Ok(())
    }

    fn cell_holds(&self, release: Inst, cell: &Cell, location: Location, value: Value) -> Proof {
        let slot = Slot { location, holder: Some(cell.value), index: None };
        let load = self.function.def_inst(value).filter(|data| data.op == Op::Load);
        let source = load.and_then(|load| Slot::at(self.module, self.function, load.args[0]));
        ensure(source == Some(slot), release, "a part was not read from the cell")?;
        if self.facts.summaries.is_mutable(location) { self.holds_before(release, slot, Some(value)) } else { Ok(()) }
    }

    /// Proves that the store is the only one to its slot of a reuser, which always has the cell's memory or a copy.
    fn store_changes_nothing(&self, store: Inst, teardown: &Teardown) -> Proof {
        let Self { module, function, facts, .. } = *self;
        let InstData { op: Op::Init, args, .. } = &function.insts[store] else {
            return object(store, "it is not a store");
        };
        let is_reuser = teardown.reusers.iter().any(|&reuser| function.result(reuser) == function.base(args[1]));
        ensure(is_reuser && teardown.frees.is_empty(), store, "the object may be in new memory")?;
        let location = Location::of(module, function, args[1]);
        ensure(!facts.summaries.is_mutable(location), store, "the slot may have changed")?;
        self.cell_holds(teardown.release, &teardown.cell, location, args[0])
    }

    /// Proves that nothing between the two can release anything or look at a count. Gives what is retained.
    fn retain_can_wait(&self, retain: Inst, release: Inst) -> Proof<Value> {
        let function = self.function;
        ensure(function.insts[retain].op == Op::Retain, retain, "it is not a retain")?;
        for &inst in self.around(retain)?.2.iter().take_while(|&&inst| inst != release) {
            let op = function.insts[inst].op;
            let counts_nothing =
                op.is_pure() || matches!(op, Op::Load | Op::Take | Op::Init | Op::Assign | Op::Checked(_));
            ensure(
                counts_nothing || matches!(op, Op::Retain | Op::AllocRef(..) | Op::CondFail(..)),
                inst,
                "the part may need its count here",
            )?;
        }
        Ok(function.insts[retain].args[0])
    }

    /// Proves that every path from the release meets exactly one reuser or free, and that no other path meets any.
    fn token_is_used_once(&self, teardown: &Teardown) -> Proof {
        let Teardown { release, ref cell, ref reusers, ref frees, .. } = *teardown;
        let function = self.function;
        let (home, _, after) = self.around(release)?;
        let (mut pending, mut entered, mut carried) = (vec![(home, after)], FxHashSet::default(), Vec::new());
        let (mut used, mut freed) = (0, 0);
        while let Some((block, insts)) = pending.pop() {
            if let Some(&reuser) = insts.iter().find(|inst| reusers.contains(inst)) {
                ensure(
                    function.insts[reuser].op == Op::AllocRef(cell.class, Placement::Heap),
                    reuser,
                    "the memory does not fit",
                )?;
                used += 1;
                continue;
            }
            ensure(!function.edges(block).is_empty(), function.terminator(block), "the cell's memory is lost")?;
            for (index, edge) in function.edges(block).iter().enumerate() {
                if frees.contains(&(block, index)) {
                    freed += 1;
                    continue;
                }
                carried.push(edge.target);
                pending.extend(
                    entered.insert(edge.target).then(|| (edge.target, &function.blocks[edge.target].insts[..])),
                );
            }
        }
        let always_has_it = |&block: &Block| {
            block != home
                && carried.iter().filter(|&&target| target == block).count() == self.cfg.predecessors(block).len()
        };
        let is_exact = (used, freed) == (reusers.len(), frees.len()) && entered.iter().all(always_has_it);
        ensure(is_exact, release, "the cell's memory may be used on a path that does not have it")
    }
}
