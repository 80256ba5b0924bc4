//! Matches the externs that a program declares with their definitions.

use arclight_ir::{ExternId, Param, Type};
use arclight_runtime::{Extern, Externs, WordKind};
use rustc_hash::FxHashMap;

use crate::Error;
use crate::plan::Plan;

/// The definition of each Rust function that the program calls.
pub type Bindings = FxHashMap<ExternId, Extern>;

pub fn bind(plan: &Plan<'_>, externs: &Externs) -> Result<Bindings, Error> {
    let bind = |&id: &ExternId| {
        let (name, signature) = (&plan.module.externs[id].name, &plan.module.externs[id].signature);
        let definition = externs.get(name).ok_or_else(|| Error::UnknownExtern(name.clone()))?;
        let (params, results) = (kinds(&signature.params), kinds(&signature.results));
        if (&params, &results) == (&definition.params, &definition.results) {
            return Ok((id, definition.clone()));
        }
        let declared = format!("{params:?} -> {results:?}");
        let defined = format!("{:?} -> {:?}", definition.params, definition.results);
        Err(Error::ExternMismatch { name: name.clone(), declared, defined })
    };
    plan.reach.externs.iter().filter(|&&id| plan.module.externs[id].c_symbol().is_none()).map(bind).collect()
}

fn kinds(params: &[Param]) -> Vec<WordKind> {
    let kind = |param: &Param| match param.ty {
        Type::Bool => WordKind::Bool,
        Type::I8 => WordKind::I8,
        Type::I16 => WordKind::I16,
        Type::I32 => WordKind::I32,
        Type::I64 => WordKind::I64,
        Type::F32 => WordKind::F32,
        Type::F64 => WordKind::F64,
        Type::Ref(_) => WordKind::Reference,
        Type::Addr(_) => WordKind::Address,
    };
    params.iter().map(kind).collect()
}
