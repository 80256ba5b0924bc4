//! Places copies and destroys, so that each owned value is consumed exactly once on every path.
//!
//! - A use that needs a count takes the value's own if this is its last use, and a copy otherwise.
//! - An owned value that is last used without being consumed is destroyed right after, or on the edge where it dies.
//!
//! A use of a guaranteed value is also a use of its owners, so they outlive it. The markers stay until lowering, since
//! they tell the checker how long each object must live.

use arclight_ir::analysis::{Cfg, Liveness};
use arclight_ir::*;
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::wording::{Site, Wording};
use crate::notes::{NO_OBJECT, Notes};

// Why insertion needs less than naive counting did.
const MOVED: Elision = Elision::anchored("insert", "this is its last use, so the count that it has moves here");
const HANDED_ON_BY_CALLER: Elision = Elision::anchored("own-parameters", "the caller hands over its own count");
const BORROWED_ON_ALL_PATHS: Elision = Elision::anchored("borrow", "something else holds it on every path to here");
const RELEASED_LATER: Elision = Elision::anchored("insert", "it shares one count with a reference that lasts longer");

pub(crate) fn insert_counting(module: &Module, function: &mut Function, notes: &mut Notes) {
    let uncounted = notes.is_enabled().then(|| function.clone());
    let cfg = Cfg::new(function);
    let liveness = Liveness::new(function, &cfg);
    let mut counter = Counter { module, function, notes, liveness, moved: FxHashMap::default(), sites: Vec::new() };

    let mut on_edges = Vec::new();
    for &block in &cfg.order {
        let mut live = counter.liveness.live_out(counter.function, block);
        if !counter.function.edges(block).is_empty() {
            live.extend(counter.function.kept_alive_by(counter.function.terminator(block)));
        }
        for index in 0..counter.function.edges(block).len() {
            on_edges.push((block, index, counter.count_edge(block, index, &live)));
        }
        counter.count_block(block, live);
    }

    let Counter { moved, sites, .. } = counter;
    if let Some(terms) = uncounted.as_ref().and_then(|uncounted| notes.terms(module, uncounted)) {
        let wording = Wording { terms, notes };
        for (inst, value, site) in sites {
            let site = wording.as_written(value, site);
            function.insts[inst].span = function.insts[site.inst()].span;
            function.remarks.insert(inst, wording.remark(value, site));
        }
    }
    for (block, index, insts) in on_edges {
        function.insert_on_edge(&cfg, block, index, insts);
    }
    function.replace_values(&moved);
}

struct Counter<'a> {
    module: &'a Module,
    function: &'a mut Function,
    notes: &'a mut Notes,
    liveness: Liveness,
    /// The result of each `move_value`, and the value whose count it took.
    moved: FxHashMap<Value, Value>,
    /// If remarks are on: each instruction that counts, its value, and what it is there for.
    sites: Vec<(Inst, Value, Site)>,
}

impl Counter<'_> {
    /// Gives the copies and destroys that belong on one edge. `live` is what is live before the branch.
    fn count_edge(&mut self, block: Block, index: usize, live: &FxHashSet<Value>) -> Vec<Inst> {
        let branch = self.function.terminator(block);
        let Edge { target, mut args } = self.function.insts[branch].edges[index].clone();
        let outlives_edge = |&value: &Value| self.liveness.is_live_in(value, target);
        let mut dying =
            live.iter().copied().filter(|value| self.is_owned(*value) && !outlives_edge(value)).sorted().collect_vec();

        let mut insts = Vec::new();
        let data = &self.function.insts[branch];
        let first = data.args.len() + data.edges[..index].iter().map(|edge| edge.args.len()).sum::<usize>();
        for ((arg, param), operand) in args.iter_mut().zip(self.function.blocks[target].params.clone()).zip(first..) {
            if self.is_owned(param) {
                insts.extend(self.hand_over(arg, &mut dying, Site::Merge(branch, operand, param)));
            } else {
                self.notes.spared(self.function, branch, operand, BORROWED_ON_ALL_PATHS);
            }
        }
        self.function.insts[branch].edges[index].args = args;

        // Counts no longer matter if no code runs before the trap.
        let only_traps = |&inst: &Inst| {
            let op = self.function.insts[inst].op;
            op.is_pure() || matches!(op, Op::Trap(..))
        };
        if !self.function.blocks[target].insts.iter().all(only_traps) {
            insts.extend(dying.into_iter().rev().map(|value| self.destroy(value, branch)));
        }
        insts
    }

    /// Walks backward, from what is `live` at the end of the block.
    fn count_block(&mut self, block: Block, mut live: FxHashSet<Value>) {
        let insts = std::mem::take(&mut self.function.blocks[block].insts);
        let mut reversed = Vec::with_capacity(insts.len());
        for &inst in insts.iter().rev() {
            reversed.extend(self.count_inst(inst, &mut live).into_iter().rev());
        }
        for param in self.function.blocks[block].params.clone() {
            if self.is_owned(param) && !live.contains(&param) {
                reversed.push(self.destroy(param, insts[0]));
            }
        }
        reversed.reverse();
        self.function.blocks[block].insts = reversed;
    }

    /// Gives `inst` with the counting around it, and updates `live` from after it to before it.
    fn count_inst(&mut self, inst: Inst, live: &mut FxHashSet<Value>) -> Insts {
        if !self.function.insts[inst].edges.is_empty() {
            return Insts::from_slice(&[inst]);
        }
        let InstData { op, mut args, results, .. } = self.function.insts[inst].clone();
        let unused: Values =
            results.iter().copied().filter(|&result| !live.remove(&result) && self.is_owned(result)).collect();
        let last_used = self.function.kept_alive_by(inst).into_iter().filter(|&value| live.insert(value));
        let (consumed, lent): (Vec<_>, Vec<_>) =
            (0..args.len()).partition(|&index| self.module.consumes(self.function, op, index));

        // A value that the instruction also borrows must outlast it, so it cannot give its count away.
        let borrowed: Values =
            lent.iter().flat_map(|&index| self.function.owners_of(self.function.base(args[index]))).collect();
        let (outlasting, mut dying): (Vec<_>, Vec<_>) =
            last_used.filter(|&value| self.is_owned(value)).partition(|value| borrowed.contains(value));

        let mut insts = Insts::new();
        for index in consumed {
            insts.extend(self.hand_over(&mut args[index], &mut dying, Site::Operand(inst, index)));
        }
        self.function.insts[inst].args = args.clone();
        let dying = outlasting.into_iter().chain(dying).rev().chain(unused);
        match op {
            Op::Trap(..) => return Insts::from_slice(&[inst]),
            Op::Return => {
                insts.extend(dying.map(|value| self.destroy(value, inst)));
                insts.push(inst);
                return insts;
            }
            Op::Assign if self.function.ty(args[0]).is_counted() => {
                self.explain(inst, args[0], Site::Overwrite(inst));
                insts.push(inst);
            }
            Op::EndLifetime => {
                self.notes.idle_marker(self.function, inst, RELEASED_LATER);
                insts.push(inst);
            }
            Op::MoveValue => _ = self.moved.insert(results[0], args[0]),
            _ => insts.push(inst),
        }
        insts.extend(self.own_results(inst, &borrowed));
        insts.extend(dying.map(|value| self.destroy(value, inst)));
        insts
    }

    /// Makes `operand` a value whose count its user may take: itself if it is `dying`, and a new copy otherwise.
    fn hand_over(&mut self, operand: &mut Value, dying: &mut Vec<Value>, site: Site) -> Option<Inst> {
        let value = *operand;
        let elision = match dying.iter().position(|&candidate| candidate == value).map(|at| dying.remove(at)) {
            Some(_) if self.function.params().contains(&value) => HANDED_ON_BY_CALLER,
            Some(_) => MOVED,
            None if !self.function.is_counted(value) => NO_OBJECT,
            None => {
                let copy = self.copy(value, site);
                *operand = self.function.result(copy);
                return Some(copy);
            }
        };
        if let Site::Operand(inst, index) | Site::Merge(inst, index, _) = site {
            self.notes.spared(self.function, inst, index, elision);
        }
        None
    }

    /// Accounts for the results that are owned although their instruction only reads or lends them.
    fn own_results(&mut self, inst: Inst, borrowed: &[Value]) -> Insts {
        let InstData { op, results, .. } = self.function.insts[inst].clone();
        let mut copies = Insts::new();
        for (index, result) in results.into_iter().enumerate() {
            if !self.is_owned(result) {
                continue;
            }
            let convention = self.module.callee_signature(op).map(|callee| callee.results[index].ownership);
            if matches!(op, Op::Load | Op::Weaken | Op::Strengthen) {
                self.explain(inst, result, Site::Read(inst));
            } else if convention == Some(Ownership::Guaranteed) {
                // The call now defines a stand-in, and the copy defines the value that the rest of the function uses.
                let copy = self.copy(result, Site::Read(inst));
                let lent = self.function.result(copy);
                self.function.values[lent] =
                    ValueData { ownership: Ownership::Guaranteed, ..self.function.values[result].clone() };
                self.function.values[result].def = Def::Result(copy);
                self.function.insts[inst].results[index] = lent;
                (self.function.insts[copy].args[0], self.function.insts[copy].results[0]) = (lent, result);
                self.function.owners.insert(lent, borrowed.into());
                copies.push(copy);
            }
        }
        copies
    }

    fn copy(&mut self, value: Value, site: Site) -> Inst {
        let copy = self.function.make_inst_for(site.inst(), Op::CopyValue, &[value], &[self.function.ty(value)]);
        self.explain(copy, value, site);
        copy
    }

    fn destroy(&mut self, value: Value, last_use: Inst) -> Inst {
        let destroy = self.function.make_inst_for(last_use, Op::DestroyValue, &[value], &[]);
        self.explain(destroy, value, Site::End(last_use));
        destroy
    }

    fn explain(&mut self, inst: Inst, value: Value, site: Site) {
        self.sites.extend(self.notes.is_enabled().then_some((inst, value, site)));
    }

    fn is_owned(&self, value: Value) -> bool {
        self.function.ownership(value) == Ownership::Owned
    }
}

type Insts = smallvec::SmallVec<[Inst; 4]>;
