//! Follows every path from an instruction, keeping track of what a few objects are called along the way.
//!
//! An edge renames an argument to its parameter, and a definition takes a name away from what had it on a loop's last trip.

use std::cell::OnceCell;

use arclight_ir::analysis::{Cfg, Liveness};
use arclight_ir::*;
use cranelift_entity::SecondaryMap;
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

/// One function of the uncounted form, ready to be walked.
pub(super) struct Paths<'a> {
    pub module: &'a Module,
    pub function: &'a Function,
    pub facts: &'a Facts,
    pub memory: Memory<'a>,
    pub cfg: Cfg,
    places: SecondaryMap<Inst, Option<(Block, usize)>>,
    liveness: OnceCell<Liveness>,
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

    /// Whether `value`, as it is at `inst`, has a use ahead.
    pub fn is_live_after(&self, inst: Inst, value: Value) -> bool {
        let Ok((block, _, after)) = self.around(inst) else { return false };
        for &later in after {
            if self.function.references_used_by(later).any(|used| used == value) {
                return true;
            } else if self.function.insts[later].results.contains(&value) {
                return false;
            }
        }
        self.function.edges(block).iter().any(|edge| self.liveness().is_live_in(value, edge.target))
    }

    /// Visits the instructions after `start`, with all the names that each of the `objects` has there.
    pub fn forward<const N: usize>(
        &self,
        start: Inst,
        objects: [Values; N],
        visit: impl Fn(Inst, &[Values; N]) -> Proof<Step>,
    ) -> Proof {
        let function = self.function;
        let (block, _, after) = self.around(start)?;
        let (mut pending, mut seen) = (vec![(block, after, objects)], FxHashMap::<Block, Vec<[Values; N]>>::default());
        'paths: while let Some((block, insts, mut objects)) = pending.pop() {
            for &inst in insts {
                if let Step::Proven = visit(inst, &objects)? {
                    continue 'paths;
                }
                objects.iter_mut().for_each(|names| names.retain(|name| !function.insts[inst].results.contains(name)));
            }
            if function.edges(block).is_empty() {
                return object(function.terminator(block), "a path leaves the function first");
            }
            for edge in function.edges(block) {
                let renamed = objects.each_ref().map(|names| self.across(edge, names));
                // More names can only help, so a path that has all the names of an earlier one is proven with it.
                let covers = |earlier: &[Values; N]| {
                    (0..N).all(|index| earlier[index].iter().all(|name| renamed[index].contains(name)))
                };
                let earlier = seen.entry(edge.target).or_default();
                if !earlier.iter().any(covers) {
                    earlier.push(renamed.clone());
                    pending.push((edge.target, &function.blocks[edge.target].insts, renamed));
                }
            }
        }
        Ok(())
    }

    /// The names that an object still has a use for after `edge`.
    fn across(&self, edge: &Edge, names: &[Value]) -> Values {
        let params = &self.function.blocks[edge.target].params;
        let is_kept = |&&name: &&Value| {
            !params.contains(&name)
                && (!self.function.is_counted(name) || self.liveness().is_live_in(name, edge.target))
        };
        let passed = edge.args.iter().zip(params).filter(|(arg, _)| names.contains(arg)).map(|(_, param)| param);
        names.iter().filter(is_kept).chain(passed).copied().collect()
    }

    /// Visits the instructions before `start`, last first, with the name that each of the `values` has there.
    pub fn backward<const N: usize>(
        &self,
        start: Inst,
        values: [Option<Value>; N],
        visit: impl Fn(Inst, &[Option<Value>; N]) -> Proof<Step>,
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
