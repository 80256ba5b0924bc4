//! Replaces a block parameter that only ever receives one value, and narrows the types of the others.
//!
//! ```text
//!   br loop(%list)                          br loop
//! loop(%same: $Node):              =>     loop:
//!   cond_br %more, loop(%same), done        cond_br %more, loop, done
//! ```
//!
//! The parameter and the value were one object with back-to-back lifetimes, which become one lifetime.

use arclight_ir::analysis::Cfg;
use arclight_ir::*;
use rustc_hash::FxHashMap;

use crate::body;

pub(super) fn simplify_params(function: &mut Function, cfg: &Cfg) {
    let mut sources = sole_sources(function, cfg);
    sources.retain(|param, source| param != source);
    for &block in cfg.order[1..].iter().filter(|_| !sources.is_empty()) {
        body::retain_params(function, cfg, block, |param| !sources.contains_key(&param));
    }
    function.replace_values(&sources);
    for &block in &cfg.order[1..] {
        narrow_types(function, cfg, block);
    }
}

/// For each parameter, the one value that it receives, or else itself. Loops are first assumed to change nothing.
fn sole_sources(function: &Function, cfg: &Cfg) -> FxHashMap<Value, Value> {
    let mut sources = FxHashMap::<Value, Value>::default();
    let has_loop = body::has_loop(cfg);
    let mut is_changed = true;
    while std::mem::take(&mut is_changed) {
        for &block in &cfg.order[1..] {
            for (index, &param) in function.blocks[block].params.iter().enumerate() {
                if sources.get(&param) == Some(&param) {
                    continue;
                }
                let resolve = |arg: Value| match function.values[arg].def {
                    _ if arg == param => None,
                    Def::Param(home) if home != function.entry() => sources.get(&arg).copied(),
                    _ => Some(arg),
                };
                let mut received = cfg.incoming(function, block).filter_map(|(_, edge)| resolve(edge.args[index]));
                let source = received.next().filter(|&first| received.all(|other| other == first)).unwrap_or(param);
                drop(received);
                is_changed |= sources.insert(param, source) != Some(source) && has_loop;
            }
        }
    }
    sources
}

/// A parameter that only receives objects is never nil, and one that only receives one class has that class.
fn narrow_types(function: &mut Function, cfg: &Cfg, block: Block) {
    for index in 0..function.blocks[block].params.len() {
        let param = function.blocks[block].params[index];
        let Some(mut ty) = function.ty(param).reference().filter(|ty| ty.strength == Strength::Strong) else {
            continue;
        };
        let args = || cfg.incoming(function, block).map(|(_, edge)| edge.args[index]).filter(|&arg| arg != param);
        ty.nullable &= !args().all(|arg| super::algebra::is_never_nil(function, arg));
        let mut classes = args().filter(|&arg| function.is_counted(arg)).map(|arg| function.ty(arg).strong_class());
        let is_made_here = |arg| !function.is_counted(arg) || function.exact_class(arg).is_some();
        if let Some(class) = classes.next().flatten()
            && classes.all(|other| other == Some(class))
            && args().all(is_made_here)
        {
            ty.class = class;
        }
        drop(classes);
        function.values[param].ty = Type::Ref(ty);
    }
}
