//! Hands a field's count to a call whose result replaces it, whenever the field's object turns out to be unique.
//!
//! ```text
//! %left = load %node.left                 %unique, %same = begin_cow_mutation %node
//! %new = apply @insert(%left)        =>   %left = %unique ? (take %same.left, and leave nil) : load %same.left
//! store [assign] %new, %node.left         %new = apply @insert(%left)
//!                                         store [assign] %new, %same.left
//! ```
//!
//! `vacate` cannot prove this slot dead, since `insert` reads `left` too and the tree might be a cycle. The test can, and
//! it leaves the child unique in turn, so a descent through a tree counts nothing.
//!
//! **Anchored:** the only reference to the holder stays in this frame, so nothing can see the nil. The callee keeps an
//! argument with an observable death to its very end, which is all but where the store would have let go of it.

use arclight_ir::analysis::Cfg;
use arclight_ir::*;
use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::borrow::{Borrows, Plan};
use super::conventions::Parameter;
use super::look_back::still_holds;
use super::move_out::is_same_address;
use super::rename::{Handovers, rename_after_handovers};
use super::vacate::{discards, fill_with_nil};
use crate::Notes;
use crate::facts::{Facts, Location, Root};
use crate::notes::describe;

/// Guards each such call with a test, and tells whether there were any. `made_owned` are the parameters that `own-parameters` chose.
pub(crate) fn detach_from_unique_holders(
    module: &mut Module,
    facts: &Facts,
    plan: &Plan,
    made_owned: &FxHashSet<Parameter>,
    notes: &mut Notes,
) -> bool {
    let changes = notes.edit_in_parallel(module, |module, id, function, notes| {
        let passes_count = |data: &InstData| {
            matches!(data.op, Op::Apply(_)) && module.consumed_operands(function, data).next().is_some()
        };
        if !function.body().any(|(_, data)| passes_count(data)) {
            return false;
        }
        let (cfg, discards) = (Cfg::new(function), discards(function));
        let finder = Finder { module, function, facts, borrows: &plan.borrows[id], made_owned, cfg: &cfg, discards };
        let sites = cfg.order.iter().flat_map(|&block| finder.sites(block)).collect_vec();
        // From the last, so that splitting a block leaves the earlier sites where they are.
        let handovers: Handovers = sites.iter().rev().map(|site| site.guard(module, function, notes)).collect();
        function.remove_unreachable_blocks();
        rename_after_handovers(function, &handovers);
        !sites.is_empty()
    });
    changes.contains(&true)
}

/// A call, by its place, and the index of the argument that it consumes and replaces.
struct Site {
    block: Block,
    position: usize,
    argument: usize,
}

struct Finder<'a> {
    module: &'a Module,
    function: &'a Function,
    facts: &'a Facts,
    borrows: &'a Borrows,
    made_owned: &'a FxHashSet<Parameter>,
    cfg: &'a Cfg,
    discards: FxHashSet<Inst>,
}

impl Finder<'_> {
    fn sites(&self, block: Block) -> impl Iterator<Item = Site> {
        let insts = self.function.blocks[block].insts.iter().enumerate();
        insts.filter_map(move |(position, &inst)| {
            let mut sites =
                (0..self.function.insts[inst].args.len()).map(|argument| Site { block, position, argument });
            sites.find(|site| self.check(site).is_some())
        })
    }

    fn check(&self, &Site { block, position, argument }: &Site) -> Option<()> {
        let Self { module, function, facts, .. } = *self;
        let (&call, following) = function.blocks[block].insts[position..].split_first()?;
        let call = &function.insts[call];
        let Op::Apply(callee) = call.op else { return None };
        let child = Some(call.args[argument]).filter(|_| module.consumes(function, call.op, argument))?;
        let address = function.def_inst(child).filter(|data| data.op == Op::Load)?.args[0];
        let (Root::Field(field), holder) = (Location::of(module, function, address).root, function.base(address))
        else {
            return None;
        };

        let (&take, &store, &last) =
            following.iter().filter(|&&inst| !function.insts[inst].op.is_pure()).next_tuple()?;
        let is_replaced = self.discards.contains(&take)
            && is_same_address(function, function.insts[take].args[0], address)
            && function.insts[store].op == Op::Init
            && still_holds(module, function, facts, self.cfg, block, position, child);
        // In `node.left = balance(node.left, under: node)` the callee can see the slot, as it can through a weak `parent`.
        let is_hidden = call.args.iter().all(|&arg| function.base(arg) != holder)
            && !facts.classes.is_watched(module.fields[field].class);
        let dies_on_time = || {
            let is_observable =
                |param: &Param| param.ty.strong_class().is_some_and(|class| !facts.classes.is_silent(class));
            let params = module.functions[callee].signature.params.iter();
            self.made_owned.contains(&(callee, argument))
                && params.filter(|param| param.ownership == Ownership::Owned && is_observable(param)).count() == 1
                && function.marked_by(last) == Some(function.result(take))
        };
        let is_legal = is_replaced && is_hidden && (facts.is_silent(function, child) || dies_on_time());
        // A holder that is borrowed, or was retained out of a slot, is never unique.
        let is_loaded = function.def_inst(holder).is_some_and(|data| matches!(data.op, Op::Load | Op::Strengthen));
        (is_legal && self.borrows.is_owned(function, holder) && !is_loaded).then_some(())
    }
}

impl Site {
    /// Splits the block before the call. Gives the instruction whose result stands for the holder from there on.
    fn guard(&self, module: &Module, function: &mut Function, notes: &mut Notes) -> (Inst, Value) {
        let rest = function.blocks[self.block].insts.split_off(self.position);
        let (call, span) = (rest[0], function.insts[rest[0]].span);
        let child = function.insts[call].args[self.argument];
        let address = function.def_inst(child).expect("a load").args[0];
        let (holder, ty) = (function.base(address), function.ty(child));
        let reason = || format!("a unique `{}` hands over its field's count", describe(module, function, holder));
        notes.elided(span, "detach", Argument::Anchored, reason);

        Builder::extend(function, self.block, span, |builder| {
            let holder_type = builder.function.ty(holder);
            let test = builder.emit(Op::BeginCow(Uniqueness::Internal), &[holder], &[Type::Bool, holder_type]);
            let (unique, shared, join) = (builder.block(&[]), builder.block(&[]), builder.block(&[ty]));
            builder.cond_br(builder.function.result(test), unique, shared);

            builder.switch_to(unique);
            let taken = builder.value(Op::Take, &[address], ty);
            let nil = fill_with_nil(&mut builder.function, address, ty, span);
            builder.function.blocks[unique].insts.extend(nil);
            builder.br(join, &[taken]);

            builder.switch_to(shared);
            let loaded = builder.value(Op::Load, &[address], ty);
            builder.br(join, &[loaded]);

            let passed = builder.switch_to(join)[0];
            let name = describe(module, &builder.function, child);
            builder.name(passed, name);
            builder.function.insts[call].args[self.argument] = passed;
            builder.function.blocks[join].insts = rest;
            (test, holder)
        })
    }
}
