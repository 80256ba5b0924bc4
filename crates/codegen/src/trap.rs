//! Turns the runtime's account of a trap into the source's terms.

use std::fmt;

use arclight_ir::{self as ir, FuncId, Op, Span};
use arclight_runtime::{Fault, Site, TrapKind};
use indexmap::{IndexMap, IndexSet};

use crate::Executable;

/// How many of the functions in a runaway recursion, or of the waits in a deadlock, are named.
const MAX_NAMED: usize = 8;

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
        let sites = self.frames(fault.site, &fault.callers);
        let (kind, mut message) = fault.reason.unwrap_or_else(|| self.failed_check(fault.site));
        if let Some(name) = self.read_name(fault.site).filter(|_| kind == TrapKind::Unowned) {
            message = message.replacen("an unowned reference", &format!("the unowned reference `{name}`"), 1);
        }
        if kind == TrapKind::Stack {
            message += &self.recursion(&sites);
        }
        let notes = fault.notes.into_iter().map(|(note, site)| (note, self.span(site)));
        let waits =
            fault.waiters.iter().filter_map(|waiter| self.innermost(&self.frames(waiter.site, &waiter.callers)));
        let waits = waits.collect::<IndexSet<_>>().into_iter().take(MAX_NAMED);
        Trap {
            kind,
            message,
            span: self.innermost(&sites).unwrap_or(Span::LIBRARY),
            notes: notes.chain(waits.map(|span| ("a worker waits here", span))).collect(),
        }
    }

    /// The instruction that each frame was running, innermost first.
    fn frames(&self, site: Site, callers: &[usize]) -> Vec<Site> {
        std::iter::once(site).chain(callers.iter().filter_map(|&address| self.linked.call_site(address))).collect()
    }

    fn innermost(&self, frames: &[Site]) -> Option<Span> {
        frames.iter().find_map(|&site| self.user_span(site))
    }

    fn failed_check(&self, site: Site) -> (TrapKind, String) {
        let module = self.module();
        match self.locate(site).map(|(function, inst)| module.functions[function].insts[inst].op) {
            Some(Op::CondFail(kind, message) | Op::Trap(kind, message)) => {
                (trap_kind(kind), module.string(message).into())
            }
            _ => (TrapKind::Overflow, "arithmetic overflow".into()),
        }
    }

    /// The variable, field or capture whose unowned reference the instruction at `site` reads.
    fn read_name(&self, site: Site) -> Option<&str> {
        let (module, (function, inst)) = (self.module(), self.locate(site)?);
        let (function, data) = (&module.functions[function], &module.functions[function].insts[inst]);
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

    /// The site's position. Library code inside a user's function belongs to the user's instruction before it.
    fn user_span(&self, site: Site) -> Option<Span> {
        let (function, inst) = self.locate(site)?;
        let function = &self.module().functions[function];
        let before = function.body().take_while(|&(other, _)| other != inst).map(|(_, data)| data.span);
        let spans = std::iter::once(function.span).chain(before).chain([function.insts[inst].span]);
        spans.filter(|span| span.is_user()).last()
    }

    /// Names the functions that have several frames, the user's if there are any.
    fn recursion(&self, sites: &[Site]) -> String {
        let mut frames = IndexMap::<FuncId, usize>::new();
        sites.iter().filter_map(|&site| self.locate(site)).for_each(|(id, _)| *frames.entry(id).or_default() += 1);
        let repeated = frames.iter().filter(|frame| *frame.1 > 2).map(|frame| &self.module().functions[*frame.0]);
        let mut functions: Vec<_> = repeated.collect();
        if functions.iter().any(|function| function.span.is_user()) {
            functions.retain(|function| function.span.is_user());
        }
        let names: Vec<_> = functions.iter().take(MAX_NAMED).map(|function| format!("`{}`", function.name)).collect();
        match functions.len() {
            0 => String::new(),
            1..=MAX_NAMED => format!(", in a recursion of {}", names.join(", ")),
            count => format!(", in a recursion of {} and {} more", names.join(", "), count - MAX_NAMED),
        }
    }
}

fn trap_kind(kind: ir::TrapKind) -> TrapKind {
    <&str>::from(kind).parse().expect("the runtime has each of the IR's kinds, by the same name")
}
