//! Traps in the source's terms, and the tables from which the runtime explains them.

use std::fmt;

use arclight_ir::{self as ir, Function, InstData, Module, Op, Span};
use arclight_runtime::debug_info::{CodeInfo, DebugInfo, Detail, FunctionInfo, Position, SiteInfo};
use arclight_runtime::{Fault, TrapKind};

use crate::Executable;
use crate::plan::Plan;

/// Why and where a program stopped.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Trap {
    /// What kind of mistake it was.
    pub kind: TrapKind,
    /// What went wrong.
    pub message: String,
    /// The innermost of the user's instructions that was running; [`Span::LIBRARY`] if there was none.
    pub span: Span,
    /// Other places that explain it, such as where a dead object was made.
    pub notes: Vec<(&'static str, Span)>,
}

impl fmt::Display for Trap {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "trap[{}]: {}", self.kind, self.message)?;
        if self.span.is_user() {
            write!(formatter, " at {}:{}", self.span.line, self.span.column)?;
        }
        Ok(())
    }
}

impl std::error::Error for Trap {}

impl Executable<'_> {
    pub(crate) fn explain(&self, fault: Fault) -> Trap {
        let info = self.debug_info.get_or_init(|| debug_info(&self.plan, self.linked.code.clone()));
        let explanation = info.explain(fault, &self.linked.addresses);
        let span = |position: Option<Position>| {
            position.map_or(Span::LIBRARY, |Position { line, column }| Span { line, column })
        };
        Trap {
            kind: explanation.kind,
            message: explanation.message,
            span: span(explanation.position),
            notes: explanation.notes.into_iter().map(|(note, position)| (note, span(position))).collect(),
        }
    }
}

/// All that a trap's message may need to know of the module.
pub fn debug_info(plan: &Plan<'_>, code: Vec<CodeInfo>) -> DebugInfo {
    let (mut functions, mut sites) = (Vec::new(), vec![SiteInfo::default(); plan.sites.count as usize]);
    for &id in &plan.reach.functions {
        let function = &plan.module.functions[id];
        // Library code inside a user's function belongs to the user's instruction before it.
        let mut position = user_position(function.span);
        for (inst, data) in function.body() {
            position = user_position(data.span).or(position);
            let detail = detail(plan.module, function, data).map(Box::new);
            sites[plan.sites.site(id, inst).0 as usize] =
                SiteInfo { function: Some(functions.len() as u32), position, detail };
        }
        functions.push(FunctionInfo { name: function.name.to_string(), is_library: !function.span.is_user() });
    }
    DebugInfo { functions, sites, code }
}

fn user_position(span: Span) -> Option<Position> {
    span.is_user().then_some(Position { line: span.line, column: span.column })
}

fn detail(module: &Module, function: &Function, data: &InstData) -> Option<Detail> {
    match data.op {
        Op::CondFail(kind, message) | Op::Trap(kind, message) => {
            Some(Detail::Check(trap_kind(kind), module.string(message).into()))
        }
        Op::Strengthen | Op::StrongRetainUnowned => Some(Detail::Reads(read_name(module, function, data)?.into())),
        _ => None,
    }
}

/// The variable, field or capture whose reference the instruction reads.
fn read_name<'m>(module: &'m Module, function: &'m Function, data: &InstData) -> Option<&'m str> {
    let load = function.def_inst(*data.args.first()?).filter(|load| load.op == Op::Load);
    let address = load.map(|load| load.args[0]);
    let declared = address.and_then(|address| function.def_inst(address)).and_then(|slot| match slot.op {
        Op::RefElementAddr(field, _) => Some(&*module.fields[field].name),
        Op::StructElementAddr(part) => Some(&*module.parts(function.ty(slot.args[0]).pointee()?)[part as usize].0),
        Op::GlobalAddr(global) => Some(&*module.globals[global].name),
        _ => None,
    });
    let mut values = address.iter().chain(&data.results).chain(&data.args);
    declared.or_else(|| values.find_map(|&value| function.values[value].name.as_deref()))
}

fn trap_kind(kind: ir::TrapKind) -> TrapKind {
    <&str>::from(kind).parse().expect("the runtime has each of the IR's kinds, by the same name")
}
