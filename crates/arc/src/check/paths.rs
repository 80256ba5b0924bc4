//! Follows every path from an instruction, keeping track of what a few objects are called along the way.
//!
//! An edge renames an argument to its parameter, and a definition takes a name away from what had it on a loop's last trip.

use std::cell::OnceCell;

use arclight_ir::analysis::{Cfg, Liveness};
use arclight_ir::*;
use cranelift_entity::SecondaryMap;
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Proof, object};
use crate::facts::Facts;
use crate::slots::Memory;

/// What a visit to an instruction says of the path.
pub(super) enum Step {
    /// The claim holds on this path.
    Proven,
    Onward,
}

/// What each of a few objects is called at some point.
type Names<const N: usize> = [Option<Value>; N];

/// One function, ready to be walked.
pub(super) struct Paths<'a> {
    pub module: &'a Module,
    pub function: &'a Function,
    pub facts: &'a Facts,
    pub memory: Memory<'a>,
    pub cfg: Cfg,
    places: SecondaryMap<Inst, Option<(Block, usize)>>,
    liveness: OnceCell<Liveness>,
    /// The position of each reference's last use in each block.
    last_uses: OnceCell<FxHashMap<(Block, Value), usize>>,
}

impl<'a> Paths<'a> {
    pub fn new(module: &'a Module, function: &'a Function, facts: &'a Facts) -> Self {
        let (cfg, mut places) = (Cfg::new(function), SecondaryMap::with_capacity(function.insts.len()));
        for &block in &cfg.order {
            function.blocks[block]
                .insts
                .iter()
                .enumerate()
                .for_each(|(position, &inst)| places[inst] = Some((block, position)));
        }
        Self {
            module,
            function,
            facts,
            memory: Memory::new(module, function, facts),
            cfg,
            places,
            liveness: OnceCell::new(),
            last_uses: OnceCell::new(),
        }
    }

    /// The block of `inst`, and the instructions before and after it there.
    pub fn around(&self, inst: Inst) -> Proof<(Block, &'a [Inst], &'a [Inst])> {
        let Some((block, position)) = self.places[inst] else {
            return object(inst, "the instruction is not in the body");
        };
        let insts = &self.function.blocks[block].insts;
        Ok((block, &insts[..position], &insts[position + 1..]))
    }

    pub fn liveness(&self) -> &Liveness {
        self.liveness.get_or_init(|| Liveness::new(self.function, &self.cfg))
    }

    /// Whether `value`, as it is at `inst`, has a use ahead. One that is defined further on is a loop's next trip's.
    pub fn is_live_after(&self, inst: Inst, value: Value) -> bool {
        let (function, Some((block, position))) = (self.function, self.places[inst]) else { return false };
        let last_uses = self.last_uses.get_or_init(|| {
            let placed = function.body().filter_map(|(inst, _)| Some((inst, self.places[inst]?)));
            let uses = placed
                .flat_map(|(inst, (block, at))| function.references_used_by(inst).map(move |used| ((block, used), at)));
            uses.collect()
        });
        let defined_at =
            if let Def::Result(definition) = function.values[value].def { self.places[definition] } else { None };
        defined_at.is_none_or(|(home, at)| home != block || at <= position)
            && (last_uses.get(&(block, value)).is_some_and(|&at| at > position)
                || function.edges(block).iter().any(|edge| self.liveness().is_live_in(value, edge.target)))
    }

    /// Visits the instructions after `start`, with a name that each of the `values` has there, or `None` if it has none.
    ///
    /// An edge may give an object several names, and the claim holds if it does under any one of them. So this visits
    /// each block under each choice of names, and then strikes out the choices that fail or lead only to failures.
    pub fn forward<const N: usize>(
        &self,
        start: Inst,
        values: Names<N>,
        visit: impl Fn(Inst, &Names<N>) -> Proof<Step>,
    ) -> Proof {
        let function = self.function;
        let (block, _, after) = self.around(start)?;
        let (mut walks, mut numbers) = (vec![(block, after, values)], FxHashMap::default());
        // For each walk: for each edge at its end, the walks that may come next.
        let mut outcomes: Vec<Proof<Vec<Vec<usize>>>> = Vec::new();
        while let Some(&(block, insts, names)) = walks.get(outcomes.len()) {
            let mut number = |target: Block, names: Names<N>| {
                *numbers.entry((target, names)).or_insert_with(|| {
                    walks.push((target, &function.blocks[target].insts, names));
                    walks.len() - 1
                })
            };
            outcomes.push(self.walk_to_end(insts, names, &visit).map(|at_end| {
                let edges = at_end.iter().flat_map(|names| function.edges(block).iter().map(move |edge| (edge, names)));
                let choices = |(edge, names): (&Edge, _)| {
                    self.across(edge, names).map(|names| number(edge.target, names)).collect()
                };
                edges.map(choices).collect()
            }));
        }

        let mut is_settled = false;
        while !std::mem::replace(&mut is_settled, true) {
            for walk in (0..outcomes.len()).rev() {
                let is_blocked = |choices: &&Vec<usize>| choices.iter().all(|&next| outcomes[next].is_err());
                if let Some(choices) = outcomes[walk].iter().flatten().find(is_blocked) {
                    (outcomes[walk], is_settled) = (outcomes[choices[0]].clone(), false);
                }
            }
        }
        outcomes.swap_remove(0).map(drop)
    }

    /// The names at the end of `insts`, unless the path is proven before that.
    fn walk_to_end<const N: usize>(
        &self,
        insts: &[Inst],
        mut names: Names<N>,
        visit: impl Fn(Inst, &Names<N>) -> Proof<Step>,
    ) -> Proof<Option<Names<N>>> {
        for &inst in insts {
            let data = &self.function.insts[inst];
            if let Step::Proven = visit(inst, &names)? {
                return Ok(None);
            } else if data.op.is_terminator() && data.edges.is_empty() {
                return object(inst, "a path leaves the function first");
            }
            names = names.map(|name| name.filter(|name| !data.results.contains(name)));
        }
        Ok(Some(names))
    }

    /// Each choice of names after `edge`, among those that still have a use.
    fn across<const N: usize>(&self, edge: &Edge, names: &Names<N>) -> impl Iterator<Item = Names<N>> {
        let params = &self.function.blocks[edge.target].params;
        let is_kept = |name: &Value| {
            !params.contains(name)
                && (!self.function.is_counted(*name) || self.liveness().is_live_in(*name, edge.target))
        };
        let choices = |&name: &Option<Value>| {
            let passed = edge.args.iter().zip(params).filter(|(arg, _)| Some(**arg) == name).map(|(_, param)| *param);
            name.filter(is_kept).into_iter().chain(passed).map(Some).pad_using(1, |_| None).collect_vec()
        };
        names.iter().map(choices).multi_cartesian_product().map(|chosen| std::array::from_fn(|index| chosen[index]))
    }

    /// Visits the instructions before `start`, last first, with the name that each of the `values` has there.
    pub fn backward<const N: usize>(
        &self,
        start: Inst,
        values: Names<N>,
        visit: impl Fn(Inst, &Names<N>) -> Proof<Step>,
    ) -> Proof {
        let function = self.function;
        let (block, before, _) = self.around(start)?;
        let (mut pending, mut seen) = (vec![(block, before, values)], FxHashSet::default());
        'paths: while let Some((block, insts, values)) = pending.pop() {
            for &inst in insts.iter().rev() {
                if let Step::Proven = visit(inst, &values)? {
                    continue 'paths;
                } else if values.iter().flatten().any(|value| function.insts[inst].results.contains(value)) {
                    return object(inst, "a path from here has nothing that shows it");
                }
            }
            if block == function.entry() {
                return object(start, "a path from the entry has nothing that shows it");
            }
            let params = &function.blocks[block].params;
            for (source, edge) in self.cfg.incoming(function, block) {
                let argument =
                    |value| params.iter().position(|&param| param == value).map_or(value, |index| edge.args[index]);
                let renamed = values.map(|value| value.map(argument));
                pending.extend(
                    seen.insert((source, renamed)).then(|| (source, &function.blocks[source].insts[..], renamed)),
                );
            }
        }
        Ok(())
    }
}
