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

/// Where the two outcomes of a test meet, and pass on the token.
struct Join {
    block: Block,
    /// If a shared cell is copied, the slots that the copy must have. Otherwise its token is nil.
    copied: Option<FxHashSet<Location>>,
}

/// Replaces each release by a test and its two outcomes, and each allocation by its token.
pub(super) fn make_teardowns(module: &Module, function: &mut Function, teardowns: Vec<Teardown>) {
    let cfg = Cfg::new(function);
    let mut dropped: FxHashSet<_> = teardowns.iter().flat_map(|teardown| teardown.cell.retains()).collect();
    let (mut cells, mut tokens, mut frees) = (FxHashMap::default(), FxHashMap::default(), BTreeMap::<_, Vec<_>>::new());
    for Teardown { release, cell, reusers, frees: edges, unchanged } in teardowns {
        let location = |&store: &Inst| Location::of(module, function, function.insts[store].args[1]);
        let copied = edges.is_empty().then(|| unchanged.iter().map(location).collect());
        dropped.extend(unchanged);
        // The block that receives the token joins the body once the teardown leads to it.
        let join = (!reusers.is_empty()).then(|| Join { block: function.blocks.push(BlockData::default()), copied });
        if let Some(join) = &join {
            let ty = if join.copied.is_some() { Type::object(cell.class) } else { Type::nullable(cell.class) };
            let token = function.add_param(join.block, Param::owned(ty));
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
            } else if !dropped.contains(&inst) {
                function.blocks[block].insts.push(inst);
            }
        }
    }
    function.remove_unreachable_blocks();
}

/// Gives the block where both outcomes of the test meet.
fn tear_down(module: &Module, builder: &mut Builder, cell: &Cell, release: Inst, join: Option<Join>) -> Block {
    let test = builder.emit(Op::BeginCow(Uniqueness::Release), &[cell.value], &[Type::Bool, Type::object(cell.class)]);
    let (unique, shared) = (builder.block(&[]), builder.block(&[]));
    let done = join.as_ref().map_or_else(|| builder.block(&[]), |join| join.block);
    builder.cond_br(builder.function.result(test), unique, shared);

    builder.switch_to(shared);
    for retain in cell.retains() {
        if let Some(remark) = repeat(builder, retain, builder.function.insts[retain].args[0]) {
            remark.obstacle =
                Some("what holds it is shared on this path; when that is unique, nothing is retained".into());
        }
    }
    let token = join.as_ref().map(|join| match &join.copied {
        Some(copied) => copy_of(module, builder, cell, copied),
        None => builder.constant(Type::nullable(cell.class), 0),
    });
    repeat(builder, release, cell.value);
    builder.br(done, token.as_slice());

    builder.switch_to(unique);
    for (address, ty) in slots(module, builder, cell.value, cell.class, |ty, _| ty.is_counted()) {
        release_unless_wanted(module, builder, cell, (address, ty), release);
    }
    if join.is_none() {
        builder.effect(Op::DeallocRef(cell.class), &[cell.value]);
    }
    builder.br(done, join.map(|_| cell.value).as_slice());
    builder.switch_to(done);
    done
}

/// New memory with the same bits as the cell in the `copied` slots. Like any token, it holds no counts.
fn copy_of(module: &Module, builder: &mut Builder, cell: &Cell, copied: &FxHashSet<Location>) -> Value {
    let copy = builder.value(Op::AllocRef(cell.class, Placement::Heap), &[], Type::object(cell.class));
    let [sources, targets] = [cell.value, copy]
        .map(|object| slots(module, builder, object, cell.class, |_, location| copied.contains(&location)));
    for ((source, ty), (target, _)) in sources.into_iter().zip(targets) {
        let value = builder.value(Op::Load, &[source], ty);
        builder.effect(Op::Init, &[value, target]);
    }
    copy
}

/// The address and type of each wanted slot of an object, in the order in which its death would release them.
fn slots(
    module: &Module,
    builder: &mut Builder,
    object: Value,
    class: ClassId,
    is_wanted: impl Fn(Type, Location) -> bool,
) -> Vec<(Value, Type)> {
    let fields = module.all_fields(class).into_iter().map(|field| builder.field_addr(module, object, field));
    let (mut pending, mut found) = (fields.collect_vec(), Vec::new());
    while let Some(address) = pending.pop() {
        let layout = builder.function.ty(address).pointee().expect("an address");
        pending.extend((0..module.parts(layout).len()).map(|index| builder.part_addr(module, address, index)));
        let ty = module.slot_type(layout).filter(|&ty| is_wanted(ty, Location::of(module, &builder.function, address)));
        found.extend(ty.map(|ty| (address, ty)));
    }
    found.reverse();
    found
}

/// Releases what is in one slot of the cell, unless that is one of its parts.
fn release_unless_wanted(
    module: &Module,
    builder: &mut Builder,
    cell: &Cell,
    (address, ty): (Value, Type),
    release: Inst,
) {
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

/// Ends `block` by taking `token` for `allocation`, or new memory if that is nil. Gives the block that follows.
fn allocate_in(function: &mut Function, block: Block, allocation: Inst, token: Value) -> Block {
    let InstData { op, span, .. } = function.insts[allocation];
    let ty = function.ty(function.result(allocation));
    let done = function.continuation(allocation);
    Builder::extend(function, block, span, |builder| {
        if builder.function.ty(token) == ty {
            return builder.br(done, &[token]);
        }
        let (has_token, fresh) = (builder.value(Op::IsObject, &[token], Type::Bool), builder.block(&[]));
        builder.cond_br(has_token, Edge::new(done, &[token]), fresh);
        builder.switch_to(fresh);
        let new = builder.value(op, &[], ty);
        builder.br(done, &[new]);
    });
    done
}
