//! Gives a function that calls its closure parameter one copy for each closure that it is passed.
//!
//! ```text
//! %less = alloc_ref $Less
//! apply @sort(%items, %less)    =>   apply @"sort for Less"(%items, %less)
//! ```
//!
//! The copy differs only in the parameter's type, which is the closure's own class. Devirtualising does the rest.

use arclight_arc::facts::Facts;
use arclight_ir::*;
use cranelift_entity::SecondaryMap;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::body;
use crate::heat::{self, Heat};

/// How much code the copies may add to any program, besides a quarter of its own size.
const FREE_GROWTH: usize = 3000;

/// For each closure parameter that is narrowed, its index and its class.
type Narrowing = Vec<(usize, ClassId)>;

/// Tells whether any copy was made. `heats` gains an entry for each.
pub(crate) fn specialize(module: &mut Module, facts: &Facts, heats: &mut SecondaryMap<FuncId, Heat>) -> bool {
    let called = called_parameters(module, heats);
    if called.is_empty() {
        return false;
    }
    let mut budget = FREE_GROWTH + module.map_functions(|_, function| body::size(function)).iter().sum::<usize>() / 4;
    let mut names: FxHashSet<_> = module.functions.values().map(|function| function.name.clone()).collect();
    let mut copies = FxHashMap::<(FuncId, Narrowing), FuncId>::default();
    let has_sites = |id, function| (!sites(module, facts, function, &called).is_empty()).then_some(id);
    let mut pending: Vec<_> = module.map_functions(has_sites).into_iter().flatten().rev().collect();
    while let Some(caller) = pending.pop() {
        for (call, callee, narrowing) in sites(module, facts, &module.functions[caller], &called) {
            let key = (callee, narrowing);
            if !copies.contains_key(&key) {
                let Some(left) = budget.checked_sub(body::size(&module.functions[callee])) else { continue };
                let copy = module.functions.push(narrowed(module, callee, &key.1, &mut names));
                (budget, heats[copy]) = (left, heats[callee]);
                copies.insert(key.clone(), copy);
                pending.push(copy);
            }
            module.functions[caller].insts[call].op = Op::Apply(copies[&key]);
        }
    }
    !copies.is_empty()
}

/// The parameters that are called in hot code, by their own function or by one that it passes them to.
fn called_parameters(module: &Module, heats: &SecondaryMap<FuncId, Heat>) -> FxHashSet<(FuncId, usize)> {
    let mut pending = Vec::new();
    let mut passed_from = FxHashMap::<(FuncId, usize), Vec<(FuncId, usize)>>::default();
    for (id, function) in module.functions.iter() {
        let is_union = |ty: Type| ty.strong_class().is_some_and(|class| module.classes[class].kind == ClassKind::Union);
        if !function.signature.params.iter().any(|param| is_union(param.ty)) {
            continue;
        }
        let as_param = |arg| function.params().iter().position(|&param| param == arg).map(|index| (id, index));
        for (block, heat) in heat::of_blocks(function, heats[id]) {
            for data in function.blocks[block].insts.iter().map(|&inst| &function.insts[inst]) {
                match data.op {
                    Op::ClassMethod(_) if heat > 0 => pending.extend(as_param(data.args[0])),
                    Op::Apply(callee) => {
                        for (index, param) in data.args.iter().enumerate().filter_map(|(i, &a)| Some((i, as_param(a)?)))
                        {
                            passed_from.entry((callee, index)).or_default().push(param);
                        }
                    }
                    _ => {}
                }
            }
        }
    }
    let mut called = FxHashSet::default();
    while let Some(param) = pending.pop() {
        called.insert(param);
        pending.extend(passed_from.remove(&param).into_iter().flatten());
    }
    called
}

/// The calls that pass a known closure for a called parameter which might otherwise be one of several.
fn sites(
    module: &Module,
    facts: &Facts,
    caller: &Function,
    called: &FxHashSet<(FuncId, usize)>,
) -> Vec<(Inst, FuncId, Narrowing)> {
    let site = |(inst, data): (Inst, &InstData)| {
        let Op::Apply(callee) = data.op else { return None };
        let narrow = |(index, &arg): (usize, &Value)| {
            let class = caller.ty(arg).strong_class()?;
            let declared = module.functions[callee].signature.params[index].ty.strong_class()?;
            let is_news =
                module.classes[class].kind == ClassKind::Closure && facts.classes.instances(declared).len() > 1;
            (is_news && called.contains(&(callee, index))).then_some((index, class))
        };
        let narrowing: Narrowing = data.args.iter().enumerate().filter_map(narrow).collect();
        (!narrowing.is_empty()).then_some((inst, callee, narrowing))
    };
    caller.body().filter_map(site).collect()
}

fn narrowed(module: &Module, original: FuncId, narrowing: &Narrowing, names: &mut FxHashSet<Name>) -> Function {
    let mut copy = module.functions[original].clone();
    let mut name = copy.name.to_string();
    for &(index, class) in narrowing {
        let param = copy.params()[index];
        if let Type::Ref(reference) = &mut copy.values[param].ty {
            reference.class = class;
        }
        copy.signature.params[index].ty = copy.ty(param);
        name = format!("{name} for {}", module.classes[class].name);
    }
    while !names.insert(name.as_str().into()) {
        name.push('\'');
    }
    copy.name = name.into();
    copy
}
