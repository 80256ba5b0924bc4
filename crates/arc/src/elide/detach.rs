//! Hands a field's count to a call whose result replaces it, whenever the field's object turns out to be unique.
//!
//! ```text
//! %left = load %node.left                 %unique, %same = begin_cow_mutation %node
//! %new = apply @insert(%left)        =>   %left = %unique ? (take %same.left, and leave nil) : load %same.left
//! store [assign] %new, %node.left         %new = apply @insert(%left)
//!                                         store [assign] %new, %same.left
//! ```
//!
//! `move-out` cannot prove this slot dead, since `insert` reads `left` too and the tree might be a cycle. The test can,
//! and it leaves the child unique in turn, so a descent through a tree counts nothing. It is legal if
//!
//! - the slot holds the argument at the call, and is overwritten right after it;
//! - the callee cannot reach the holder: it is not passed it, and no weaker reference to it can exist;
//! - the child's death cannot be observed, or releasing it is the last thing that the callee does. Nothing lies between
//!   that release and the assignment, which is where the source lets go of the child.

use arclight_ir::analysis::Cfg;
use arclight_ir::*;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::borrow::Borrows;
use crate::Notes;
use crate::evidence::Claim;
use crate::facts::{Facts, Root};
use crate::notes::describe;
use crate::rewrite::{Rewriter, fill_with_nil};
use crate::slots::{Contents, Memory, Slot};

/// Guards each such call with a test.
pub(crate) fn detach(rewriter: &mut Rewriter) {
    let Rewriter { module, facts, ref mut function, ref mut notes, .. } = *rewriter;
    let mut candidates = FxHashMap::default();
    for &block in &function.order {
        let acting = function.blocks[block].insts.iter().filter(|&&inst| !function.insts[inst].op.is_pure());
        let sites = acting
            .tuple_windows()
            .filter_map(|(&call, &assign)| Site::at(module, function, facts, block, call, assign));
        candidates.extend(sites.map(|site| (site.call, site)));
    }
    if candidates.is_empty() {
        return;
    }

    let (borrows, mut sites) = (Borrows::solve(module, function, facts, &Default::default()), Vec::new());
    let is_wanted = |location| candidates.values().any(|site| site.slot.location == location);
    let (memory, cfg) = (Memory::new(module, function, facts), Cfg::new(function));
    Contents::new(&memory, &cfg, is_wanted).visit(|inst, known| {
        let Some(&site) = candidates.get(&inst) else { return };
        // A holder that is borrowed, or was retained out of a slot, is never unique.
        let is_loaded = function.def_inst(site.holder).is_some_and(|data| matches!(data.op, Op::Load | Op::Strengthen));
        let may_be_unique = borrows.is_owned(function, site.holder) && !is_loaded;
        if may_be_unique && known.holds(site.slot, function.insts[inst].args[site.argument]) {
            sites.push(site);
        }
    });
    // From the last, so that splitting a block leaves the earlier sites in it.
    let claims = sites.iter().rev().flat_map(|site| site.guard(module, function, notes)).collect_vec();
    function.remove_unreachable_blocks();
    rewriter.commit(&claims);
}

/// A call that consumes what was loaded from `slot`, and whose next step is to overwrite that slot.
#[derive(Clone, Copy)]
struct Site {
    block: Block,
    call: Inst,
    argument: usize,
    slot: Slot,
    holder: Value,
}

impl Site {
    fn at(module: &Module, function: &Function, facts: &Facts, block: Block, call: Inst, assign: Inst) -> Option<Self> {
        let (InstData { op: op @ Op::Apply(callee), args, .. }, Op::Assign) =
            (&function.insts[call], function.insts[assign].op)
        else {
            return None;
        };
        let slot = Slot::accessed_by(module, function, assign)?;
        let (Root::Field(field), Some(holder)) = (slot.location.root, slot.holder) else { return None };
        let is_child = |&index: &usize| {
            let load = function.def_inst(args[index]).filter(|data| data.op == Op::Load);
            module.consumes(function, *op, index)
                && load.is_some_and(|load| Slot::at(module, function, load.args[0]) == Some(slot))
        };
        let argument = (0..args.len()).find(is_child)?;

        // In `node.left = balance(node.left, under: node)` the callee can see the slot, as it can through a weak `parent`.
        let is_hidden = args.iter().all(|&arg| function.base(arg) != holder)
            && !facts.classes.is_watched(module.fields[field].class);
        let dies_on_time =
            !facts.holds_observable(slot.location) || facts.held_to_end(*callee).first() == Some(&argument);
        (is_hidden && dies_on_time && slot.location.holds.is_some()).then_some(Self {
            block,
            call,
            argument,
            slot,
            holder,
        })
    }

    /// Splits the block before the call.
    fn guard(&self, module: &Module, function: &mut Function, notes: &mut Notes) -> [Claim; 2] {
        let position = function.blocks[self.block].insts.iter().take_while(|&&inst| inst != self.call).count();
        let rest = function.blocks[self.block].insts.split_off(position);
        let (child, span) = (function.insts[self.call].args[self.argument], function.insts[self.call].span);
        let (read, ty) = (function.def_inst(child).expect("a load"), function.ty(child));
        let (address, origin) = (read.args[0], read.origin);
        function.values[child].name = describe(module, function, child).path().map(Name::from);

        Builder::extend(function, self.block, span, |builder| {
            let holder_type = builder.function.ty(self.holder);
            let test = builder.emit(Op::BeginCow(Uniqueness::Internal), &[self.holder], &[Type::Bool, holder_type]);
            let (unique, shared, join) = (builder.block(&[]), builder.block(&[]), builder.block(&[]));
            builder.cond_br(builder.function.result(test), unique, shared);

            builder.switch_to(unique);
            let take = builder.emit(Op::Take, &[address], &[ty]);
            let nil = fill_with_nil(&mut builder.function, address, ty, span);
            builder.function.blocks[unique].insts.extend(nil);
            builder.br(join, &[]);

            builder.switch_to(shared);
            let load = builder.emit(Op::Load, &[address], &[ty]);
            builder.function.insts[load].origin = origin;
            notes.blocked_by_sharing(&builder.function, builder.function.result(load), self.holder);
            builder.br(join, &[]);

            builder.function.blocks[join].insts = rest;
            [Claim::HoleInUnique { take, test, value: child }, Claim::Handover { inst: load, value: child }]
        })
    }
}
