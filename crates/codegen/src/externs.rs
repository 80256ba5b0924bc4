//! Matches the externs that a program declares with their definitions.

use arclight_ir::{self as ir, ExternId, Param, Type};
use arclight_runtime::{Extern, Externs, WordKind};
use rustc_hash::FxHashMap;

use crate::Error;
use crate::plan::Plan;

/// The definition of each Rust function that the program calls.
pub type Bindings = FxHashMap<ExternId, Extern>;

pub fn bind(plan: &Plan<'_>, externs: &Externs) -> Result<Bindings, Error> {
    let bind = |&id: &ExternId| Ok((id, check_extern(&plan.module.externs[id], externs)?.clone()));
    plan.reach.externs.iter().filter(|&&id| plan.module.externs[id].c_symbol().is_none()).map(bind).collect()
}

/// The definition that a declaration stands for, if there is one and their signatures agree.
pub fn check_extern<'e>(declaration: &ir::Extern, externs: &'e Externs) -> Result<&'e Extern, Error> {
    let ir::Extern { name, signature, .. } = declaration;
    let definition = externs.get(name).ok_or_else(|| Error::UnknownExtern(name.clone()))?;
    let (params, results) = (kinds(&signature.params), kinds(&signature.results));
    if (&params, &results) == (&definition.params, &definition.results) {
        return Ok(definition);
    }
    let declared = WordKind::signature(&params, &results);
    let defined = WordKind::signature(&definition.params, &definition.results);
    Err(Error::ExternMismatch { name: name.clone(), declared, defined })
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
