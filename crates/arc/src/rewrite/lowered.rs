//! Spells out proven loans and teardowns. Nothing is decided here.

use std::collections::BTreeMap;

use arclight_ir::analysis::Cfg;
use arclight_ir::*;
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::fill_with_nil;
use crate::evidence::{Cell, Loan, Part, Teardown};
use crate::facts::Location;

/// Drops each loan's retain, and clears its field just before the object is released.
pub(super) fn make_loans(function: &mut Function, loans: &[Loan]) {
    let stores = loans.iter().map(|loan| function.insts[loan.store].args.clone());
    let by_object = stores.into_group_map_by(|args| function.base(args[1]));
    let releases = function.body().filter(|(_, data)| data.op == Op::Release);
    let releases =
        releases.filter_map(|(release, data)| Some((release, data.span, by_object.get(&data.args[0])?))).collect_vec();
    let clear = |(release, span, stores): (Inst, Span, &Vec<Values>)| {
        (release, stores.iter().flat_map(|args| fill_with_nil(function, args[1], function.ty(args[0]), span)).collect())
    };
    let clears = releases.into_iter().map(clear).collect();
    function.insert_before(clears);
    let retains: FxHashSet<_> = loans.iter().map(|loan| loan.retain).collect();
    function.retain_insts(|_, inst| !retains.contains(&inst));
}

/// Replaces each release by a test and its two outcomes, and each allocation by a choice between a token and new memory.
pub(super) fn make_teardowns(module: &Module, function: &mut Function, teardowns: Vec<Teardown>) {
    let cfg = Cfg::new(function);
    let delayed: FxHashSet<_> = teardowns.iter().flat_map(|teardown| teardown.cell.retains()).collect();
    let (mut cells, mut tokens, mut frees) = (FxHashMap::default(), FxHashMap::default(), BTreeMap::<_, Vec<_>>::new());
    for Teardown { release, cell, reusers, frees: edges } in teardowns {
        // The block that receives the token joins the body once the teardown leads to it.
        let join = (!reusers.is_empty()).then(|| function.blocks.push(BlockData::default()));
        if let Some(join) = join {
            let token = function.add_param(join, Param::owned(Type::nullable(cell.class)));
            function.values[token].name = Some("token".into());
            tokens.extend(reusers.into_iter().map(|allocation| (allocation, token)));
            for edge in edges {
                let free = function.make_inst(Op::DeallocRef(cell.class), &[token], &[], function.insts[release].span);
                frees.entry(edge).or_default().push(free);
            }
        }
        cells.insert(release, (cell, join));
    }
    frees.into_iter().for_each(|((block, index), insts)| function.insert_on_edge(&cfg, block, index, insts));

    for mut block in function.order.clone() {
        for inst in std::mem::take(&mut function.blocks[block].insts) {
            if let Some((cell, join)) = cells.remove(&inst) {
                let span = function.insts[inst].span;
                block = Builder::extend(function, block, span, |builder| tear_down(module, builder, &cell, inst, join));
            } else if let Some(&token) = tokens.get(&inst) {
                block = allocate_in(function, block, inst, token);
            } else if !delayed.contains(&inst) {
                function.blocks[block].insts.push(inst);
            }
        }
    }
    function.remove_unreachable_blocks();
}

/// Gives the block where both outcomes of the test meet. If `join` is given, it is that block, and takes the token.
fn tear_down(module: &Module, builder: &mut Builder, cell: &Cell, release: Inst, join: Option<Block>) -> Block {
    let test = builder.emit(Op::BeginCow(Uniqueness::Release), &[cell.value], &[Type::Bool, Type::object(cell.class)]);
    let (unique, shared) = (builder.block(&[]), builder.block(&[]));
    let done = join.unwrap_or_else(|| builder.block(&[]));
    builder.cond_br(builder.function.result(test), unique, shared);

    builder.switch_to(shared);
    for retain in cell.retains() {
        if let Some(remark) = repeat(builder, retain, builder.function.insts[retain].args[0]) {
            remark.obstacle =
                Some("what holds it is shared on this path; when that is unique, nothing is retained".into());
        }
    }
    repeat(builder, release, cell.value);
    let nil = join.map(|_| builder.constant(Type::nullable(cell.class), 0));
    builder.br(done, nil.as_slice());

    builder.switch_to(unique);
    for field in module.all_fields(cell.class) {
        let address = builder.field_addr(module, cell.value, field);
        release_unwanted(module, builder, cell, address, release);
    }
    if join.is_none() {
        builder.effect(Op::DeallocRef(cell.class), &[cell.value]);
    }
    builder.br(done, join.map(|_| cell.value).as_slice());
    builder.switch_to(done);
    done
}

/// Releases what is at `address`, except for the cell's parts.
fn release_unwanted(module: &Module, builder: &mut Builder, cell: &Cell, address: Value, release: Inst) {
    let layout = builder.function.ty(address).pointee().expect("an address");
    for index in 0..module.parts(layout).len() {
        let part = builder.part_addr(module, address, index);
        release_unwanted(module, builder, cell, part, release);
    }
    let Some(ty) = module.slot_type(layout).filter(|ty| ty.is_counted()) else { return };
    let location = Location::of(module, &builder.function, address);
    match cell.parts.iter().find(|part| part.0 == location) {
        Some((_, Part::Retained(_))) => {}
        Some((_, Part::Nested(nested))) => _ = tear_down(module, builder, nested, release, None),
        None => {
            let held = builder.value(Op::Load, &[address], ty);
            if let Some(remark) = repeat(builder, release, held) {
                remark.cause = format!("{} is taken apart, and this part of it is not needed", remark.subject);
            }
        }
    }
}

/// Appends a retain or release like `original`, with its position, and gives its copy of the remark.
fn repeat(builder: &mut Builder, original: Inst, operand: Value) -> Option<&mut Remark> {
    let InstData { op, span, .. } = builder.function.insts[original];
    let inst = builder.emit(op, &[operand], &[]);
    builder.function.insts[inst].span = span;
    let remark = builder.function.remarks.get(&original).cloned()?;
    Some(builder.function.remarks.entry(inst).or_insert(remark))
}

/// Ends `block` with a choice between `token` and `allocation`, and gives the block that follows.
fn allocate_in(function: &mut Function, block: Block, allocation: Inst, token: Value) -> Block {
    let InstData { op, span, .. } = function.insts[allocation];
    let ty = function.ty(function.result(allocation));
    let (fresh, done) = (function.add_block(), function.continuation(allocation));
    Builder::extend(function, block, span, |builder| {
        let has_token = builder.value(Op::IsObject, &[token], Type::Bool);
        builder.cond_br(has_token, Edge::new(done, &[token]), fresh);
        builder.switch_to(fresh);
        let new = builder.value(op, &[], ty);
        builder.br(done, &[new]);
    });
    done
}
