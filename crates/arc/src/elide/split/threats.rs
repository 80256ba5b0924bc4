//! Retains only on the paths that threaten a value, when those are the rarer ones.
//!
//! ```text
//!   %node = load %slot                %node = load %slot
//!   cond_br %found, bb1, bb2          cond_br %found, bb1, bb2
//! bb1:                         =>   bb1:
//!   apply @unlink(%node)              %kept = move_value %node
//!                                     apply @unlink(%kept)
//! ```
//!
//! `%node` now ends before the threat, so it can be borrowed, and a search loop retains only what it finds.

use std::borrow::Cow;

use arclight_ir::analysis::{Cfg, Dominators, Frequencies};
use arclight_ir::*;
use cranelift_entity::SecondaryMap;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::Notes;
use crate::elide::borrow::{Borrows, Plan, Refusal, Threat, expected_retains};
use crate::rewrite::{Rewriter, split_ranges};

/// A split may expose what was loaded from the value to the same threat, so that it needs splitting in turn.
const ROUNDS: usize = 2;

/// Splits each owned value that is threatened on only some of its paths, where that is expected to save retains.
pub(super) fn before_rare_threats(rewriter: &mut Rewriter, plan: &Plan) {
    let Rewriter { module, facts, id, ref mut function, ref mut notes, .. } = *rewriter;
    let mut borrows = Cow::Borrowed(&plan.borrows[id]);
    let (mut draft, mut draft_notes) = (Cow::Borrowed(&**function), notes.fork());
    let (mut best, mut fewest) = (None, None);
    for _ in 0..ROUNDS {
        let splits = rarely_threatened(&draft, &borrows);
        if splits.is_empty() {
            break;
        }
        let fewest = fewest.get_or_insert_with(|| expected_retains(module, &draft, &borrows));
        split(draft.to_mut(), &splits, &mut draft_notes);
        borrows = Cow::Owned(plan.solve(module, &draft, facts));
        let retains = expected_retains(module, &draft, &borrows);
        if retains < *fewest {
            *fewest = retains;
            best = Some(Function::clone(&draft));
            notes.join(std::mem::replace(&mut draft_notes, notes.fork()));
        }
    }
    if let Some(best) = best {
        **function = best;
        rewriter.note_splits();
    }
}

/// The values that can wait for their counts, each with the first threat on each path.
fn rarely_threatened(function: &Function, borrows: &Borrows) -> Vec<(Value, Inst, Threat)> {
    /// Below this, a saving may be an error of rounding.
    const LEAST_SAVING: f32 = 0.02;
    if borrows.refused.is_empty() {
        return Vec::new();
    }
    let cfg = Cfg::new(function);
    let (dominators, frequencies) = (Dominators::new(&cfg), Frequencies::new(function, &cfg));
    let homes = function.defining_blocks();
    let mut blocks = SecondaryMap::<Inst, Option<Block>>::new();
    for &block in &cfg.order {
        function.blocks[block].insts.iter().for_each(|&inst| blocks[inst] = Some(block));
    }

    let mut splits = Vec::new();
    for (&value, refusals) in borrows.refused.iter().sorted_by_key(|entry| entry.0) {
        let Some(home) = homes[value] else { continue };
        let site = |&threat: &Threat| {
            let inst = threat.site(function, value)?;
            Some((inst, blocks[inst].filter(|&block| block != home)?, threat))
        };
        let rare_sites = |threats: &Refusal| {
            let mut sites = threats.iter().map(site).collect::<Option<Vec<_>>>()?;
            sites
                .sort_by_key(|&(inst, block, _)| (dominators.preorder(block), function.insts[inst].op.is_terminator()));
            sites.dedup_by(|later, first| dominators.dominates(first.1, later.1));
            let cost: f32 = sites.iter().map(|site| frequencies.of(site.1)).sum();
            (cost <= frequencies.of(home) * (1.0 - LEAST_SAVING)).then_some(sites)
        };
        let sites = refusals.iter().find_map(rare_sites).into_iter().flatten();
        splits.extend(sites.map(|(inst, _, threat)| (value, inst, threat)));
    }
    splits
}

/// Gives each value a count of its own just before its instruction.
fn split(function: &mut Function, splits: &[(Value, Inst, Threat)], notes: &mut Notes) {
    let mut before = FxHashMap::<Inst, Vec<Inst>>::default();
    for &(value, inst, threat) in splits {
        let split = function.make_inst(Op::MoveValue, &[value], &[function.ty(value)], function.insts[inst].span);
        notes.blocked(function, function.result(split), move |line| threat.obstacle(line, value));
        if let Def::Result(read) = function.values[value].def {
            notes.elided(
                function,
                read,
                Elision::anchored("split", "only the paths that endanger it retain it, further on"),
            );
        }
        before.entry(inst).or_default().push(split);
    }
    let moves = before.values().flatten().copied().collect_vec();
    function.insert_before(before);
    split_ranges(function, moves);
}
