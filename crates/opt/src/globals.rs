//! Turns globals that never change into constants, and globals that only `main` uses into its variables.
//!
//! ```text
//! store [init] %ten, %size            store [init] %ten, %size
//! …                              =>   …
//! %n = load %size                     %n = const 10
//! ```
//!
//! A constant global has one store in the whole program, which gives it its first value, so every load follows it.
//! A variable of `main` is written back to its global on return, because globals are never released.

use arclight_arc::facts::{Facts, Location};
use arclight_ir::*;
use cranelift_entity::EntitySet;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::{body, heat, inline};

/// The most slots in a global that becomes a variable.
const MOST_SLOTS: usize = 8;

/// Replaces the loads of constant globals.
pub(crate) fn fold_constant_globals(module: &mut Module, facts: &Facts) {
    let global_slot = |module: &Module, function: &Function, address: Value| {
        let is_global = matches!(function.def_inst(function.base(address))?.op, Op::GlobalAddr(_));
        is_global.then(|| Location::of(module, function, address))
    };
    let mut constants = FxHashMap::<Location, Option<(Op, Type, Ownership)>>::default();
    for function in module.functions.values() {
        for (_, store) in function.body().filter(|(_, data)| data.op == Op::Init) {
            let Some(location) = global_slot(module, function, store.args[1]) else { continue };
            let ValueData { ty, ownership, .. } = function.values[store.args[0]];
            let op = function.def_inst(store.args[0]).map(|data| data.op);
            let op = op.filter(|op| matches!(op, Op::Const(_) | Op::StaticRef(_) | Op::StringLiteral(_)));
            constants.entry(location).and_modify(|other| *other = None).or_insert(op.map(|op| (op, ty, ownership)));
        }
    }
    constants.retain(|&location, constant| constant.is_some() && !facts.summaries.is_mutable(location));
    if constants.is_empty() {
        return;
    }
    module.edit_all(|module, function| {
        let loads = function.body().filter(|(_, data)| data.op == Op::Load);
        let known = loads
            .filter_map(|(load, data)| Some((load, (*constants.get(&global_slot(module, function, data.args[0])?)?)?)));
        for (load, (op, ty, ownership)) in known.collect_vec() {
            let result = function.result(load);
            (function.insts[load].op, function.insts[load].args) = (op, Values::new());
            (function.values[result].ty, function.values[result].ownership) = (ty, ownership);
        }
    });
}

/// Gives `main` a variable for each small global that it uses in a loop and that nothing else uses.
pub(crate) fn localize_globals(module: &mut Module) {
    let Some(main) = module.export("main") else { return };
    let global = |data: &InstData| if let Op::GlobalAddr(global) = data.op { Some(global) } else { None };
    let mut shared = EntitySet::new();
    for (id, function) in module.functions.iter() {
        if inline::callees(function).contains(&main) {
            return;
        }
        shared.extend(function.body().filter(|_| id != main).filter_map(|(_, data)| global(data)));
    }
    module.edit(main, |module, function| {
        let loops = heat::of_blocks(function, 0).into_iter().filter(|&(_, heat)| heat > 0);
        let used =
            loops.flat_map(|(block, _)| &function.blocks[block].insts).flat_map(|&inst| &function.insts[inst].args);
        let used = used.filter_map(|&arg| global(function.def_inst(function.base(arg))?)).sorted().dedup();
        let is_small = |&global: &GlobalId| module.leaves(module.globals[global].layout).len() <= MOST_SLOTS;
        let locals = used.filter(|&global| !shared.contains(global)).filter(is_small).collect_vec();
        if !locals.is_empty() {
            make_variables(module, function, &locals);
        }
    });
}

fn make_variables(module: &Module, function: &mut Function, globals: &[GlobalId]) {
    let (span, entry) = (function.span, function.entry());
    let uses = function.body().filter_map(|(_, data)| match data.op {
        Op::GlobalAddr(global) => Some((global, data.results[0])),
        _ => None,
    });
    let mut uses = uses.into_group_map();
    let (mut prologue, mut replacements, mut pairs) = (Vec::new(), FxHashMap::default(), Vec::new());
    for &global in globals {
        let ty = [Type::Addr(module.globals[global].layout)];
        let definitions = [Op::GlobalAddr(global), Op::AllocStack].map(|op| function.make_inst(op, &[], &ty, span));
        let [storage, variable] = definitions.map(|inst| function.result(inst));
        function.values[variable].name = Some(module.globals[global].name.clone());
        prologue.extend(definitions);
        move_slots(module, function, storage, variable, &mut prologue);
        replacements.extend(uses.remove(&global).into_iter().flatten().map(|address| (address, variable)));
        pairs.push((storage, variable));
    }
    function.replace_values(&replacements);
    function.blocks[entry].insts.splice(0..0, prologue);
    for block in function.order.clone() {
        if function.insts[function.terminator(block)].op == Op::Return {
            let mut epilogue = Vec::new();
            pairs
                .iter()
                .for_each(|&(storage, variable)| move_slots(module, function, variable, storage, &mut epilogue));
            let end = function.blocks[block].insts.len() - 1;
            function.blocks[block].insts.splice(end..end, epilogue);
        }
    }
}

/// Adds to `insts` what moves all that is at `source` to `target`.
fn move_slots(module: &Module, function: &mut Function, source: Value, target: Value, insts: &mut Vec<Inst>) {
    let span = function.span;
    let [sources, targets] = [source, target].map(|address| body::slots(module, function, address, span, insts));
    for ((source, ty), (target, _)) in sources.into_iter().zip(targets) {
        let take = function.make_inst(Op::Take, &[source], &[ty], span);
        insts.extend([take, function.make_inst(Op::Init, &[function.result(take), target], &[], span)]);
    }
}
