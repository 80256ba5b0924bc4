//! Says why each value is borrowed, or why it could not be.

use arclight_ir::*;

use super::threat::Damage;
use super::{Borrows, Threat};
use crate::Notes;
use crate::evidence::Anchor;
use crate::facts::{Location, Root};
use crate::notes::{callee_name, describe};

pub(super) fn record(module: &Module, function: &Function, borrows: &Borrows, notes: &mut Notes) {
    if !notes.is_enabled() {
        return;
    }
    for (_, data) in function.body() {
        for (value, anchor) in data.results.iter().filter_map(|&value| Some((value, borrows.borrowed(value)?))) {
            notes.elided(data.span, "borrow", Argument::Anchored, || reason(module, function, data, value, anchor));
        }
    }
    for (&value, refusals) in &borrows.refused {
        if let Some(obstacle) = refusals[0][0].obstacle(module, function, value) {
            notes.blocked(function, value, || obstacle);
        }
    }
}

fn reason(module: &Module, function: &Function, data: &InstData, value: Value, anchor: &Anchor) -> String {
    match data.op {
        _ if !anchor.classes.is_empty() && anchor.slots.is_empty() => {
            format!("nothing can free `{}` while it is in use", describe(module, function, value))
        }
        Op::Load if anchor.depends_on_memory() => {
            format!("`{}` holds it, and is not overwritten meanwhile", describe(module, function, data.args[0]))
        }
        Op::Load => format!("`{}` holds it, and cannot change", describe(module, function, data.args[0])),
        op => format!("`{}` returns what something else holds", callee_name(module, op)),
    }
}

impl Threat {
    /// What stands in the way of borrowing `value`, in the source's terms.
    pub fn obstacle(self, module: &Module, function: &Function, value: Value) -> Option<String> {
        let name = |value| describe(module, function, value);
        Some(match self {
            Self::Effect { inst, released, damage } => {
                let target = |slot| slot_name(module, function, slot, value);
                let data = &function.insts[inst];
                let (actor, verb) = match data.op {
                    _ if let Some(released) = released => {
                        (format!("a deinit run by releasing `{}`", name(released)), "may overwrite")
                    }
                    Op::ManualRelease => ("a manual release".into(), "may free what holds"),
                    Op::ApplyExtern(callee) if module.externs[callee].effect == ExternEffect::Sync => {
                        ("another thread".into(), "may overwrite")
                    }
                    Op::IsUnique(_) => (format!("the change to `{}`", name(data.args[0])), "may replace"),
                    op if callee_name(module, op).starts_with('_') => ("the library".into(), "may overwrite"),
                    op if op.is_call() => (format!("`{}`", callee_name(module, op)), "may overwrite"),
                    _ => (
                        format!("the write to `{}`", name(data.args[usize::from(data.op == Op::Assign)])),
                        "may overwrite",
                    ),
                };
                let object = match damage {
                    Damage::Overwrites(slot) => target(slot),
                    Damage::Frees(Some(slot)) => format!("{}, which may be what keeps it alive", target(slot)),
                    Damage::TestsCount => {
                        return Some(format!("its count may be tested{}", on_line(module, data.span)));
                    }
                    Damage::Frees(None) => "what keeps it alive".into(),
                };
                format!("{actor}{} {verb} {object}", on_line(module, data.span))
            }
            Self::Consumed(..) => "on another path it has a count to hand on".into(),
            Self::OwnerEnds(_, keeper) if keeper == value => "on another path it has a count to hand on".into(),
            Self::OwnerEnds(inst, owner) => {
                let earlier = if name(owner) == name(value) { "the earlier " } else { "" };
                format!(
                    "{earlier}`{}`, which holds it, goes first{}",
                    name(owner),
                    on_line(module, function.insts[inst].span)
                )
            }
            Self::HolderEnds(inst, holder) => {
                format!(
                    "`{}`, which may be what keeps it alive, is released{}",
                    name(holder),
                    on_line(module, function.insts[inst].span)
                )
            }
            Self::OwnerOnSomePaths(owner) => {
                format!("on another path it comes from `{}`, which does not last until here", name(owner))
            }
            Self::OtherThread => "another thread may release the object".into(),
            Self::NothingToGain => return None,
        })
    }
}

fn on_line(module: &Module, span: Span) -> String {
    if span.is_user() { format!(" on {}", module.sources.label(span.line)) } else { String::new() }
}

/// The slot as `value` reached it, such as `node.left`, or else by its declaration, such as `Node.left`.
fn slot_name(module: &Module, function: &Function, slot: Location, value: Value) -> String {
    let loaded_from = |value| function.def_inst(value).filter(|data| data.op == Op::Load).map(|data| data.args[0]);
    let mut path = std::iter::successors(loaded_from(value), |&address| loaded_from(function.base(address)));
    let name = match (path.find(|&address| Location::of(module, function, address) == slot), slot.root) {
        (Some(address), _) | (_, Root::Stack(address)) => describe(module, function, address),
        (_, Root::Param(index)) => describe(module, function, function.params()[index as usize]),
        (_, Root::Global(global)) => module.globals[global].name.to_string(),
        (_, Root::Field(field)) => {
            format!("{}.{}", module.classes[module.fields[field].class].name, module.fields[field].name)
        }
        (_, Root::Pointer) => return "memory behind a pointer".into(),
        (_, Root::Element(buffer)) => return format!("an element of a `{}`", module.classes[buffer].name),
    };
    format!("`{name}`")
}
