//! Says why each value is borrowed, or why it could not be.

use arclight_ir::*;

use super::threat::Damage;
use super::{Borrows, Threat};
use crate::Notes;
use crate::evidence::Anchor;
use crate::facts::{Location, Root};
use crate::notes::{Line, Term, called};

pub(super) fn record(module: &Module, function: &Function, borrows: &Borrows, notes: &mut Notes) {
    if !notes.is_enabled() {
        return;
    }
    for (inst, data) in function.body().filter(|(_, data)| matches!(data.op, Op::Load | Op::Strengthen)) {
        if let Some(anchor) = borrows.borrowed(data.results[0]) {
            notes.elided(function, inst, Elision::anchored("borrow", reason(module, function, data, anchor)));
        }
    }
    for (&value, refusals) in &borrows.refused {
        let threat = refusals[0][0];
        notes.blocked(function, value, move |line| threat.obstacle(line, value));
    }
}

fn reason(module: &Module, function: &Function, read: &InstData, anchor: &Anchor) -> &'static str {
    if read.op == Op::Strengthen || (!anchor.classes.is_empty() && anchor.slots.is_empty()) {
        return "nothing can free the object while it is in use";
    }
    let kind = |field: FieldId| module.classes[module.fields[field].class].kind;
    match Location::of(module, function, read.args[0]).root {
        Root::Field(field) if kind(field) == ClassKind::Closure => "the closure holds it for as long as it runs",
        Root::Field(field) if kind(field) == ClassKind::Box => "its box holds it for as long as it is in use",
        Root::Field(_) => "the property holds it, and is not overwritten while it is in use",
        Root::Element(_) => "the collection holds it for as long as it is in use",
        _ => "the variable holds it, and is not overwritten while it is in use",
    }
}

impl Threat {
    /// What stands in the way of borrowing `value`, in the words of `line`.
    pub fn obstacle(self, line: &Line, value: Value) -> Option<String> {
        const OTHER_PATH: &str = "another path brings it here with a count of its own, and all paths must agree";
        let other = |owner| match line.name(owner) {
            name if name == line.name(value) => format!("an earlier value of {name}"),
            name => name.to_string(),
        };
        Some(match self {
            Self::Effect { inst, damage: Damage::TestsCount, .. } => {
                format!("a test for uniqueness{} must see this reference", line.on_line(inst))
            }
            Self::Effect { inst, released, damage } => {
                let (actor, verb) = actor(line, inst, released);
                let object = match damage {
                    Damage::Overwrites(slot) => slot_name(line, slot, value).unwrap_or_else(|| "what holds it".into()),
                    Damage::Frees(Some(slot)) if let Some(slot) = slot_name(line, slot, value) => {
                        format!("{slot}, which may be what keeps it alive")
                    }
                    _ => "what keeps it alive".into(),
                };
                format!("{actor}{} may {verb} {object}", line.on_line(inst))
            }
            Self::Consumed(..) => OTHER_PATH.into(),
            Self::OwnerEnds(_, keeper) if keeper == value || becomes(line.function(), keeper, value) => {
                OTHER_PATH.into()
            }
            Self::OwnerEnds(inst, owner) => {
                format!("it outlasts {}, which holds it and is given up{}", other(owner), line.on_line(inst))
            }
            Self::HolderEnds(inst, holder) => {
                format!("{}, which may be what keeps it alive, is released{}", other(holder), line.on_line(inst))
            }
            Self::OwnerOnSomePaths(owner) => {
                format!("on another path it comes from {}, which does not last until here", other(owner))
            }
            Self::OtherThread => "another thread may release the object".into(),
            Self::NothingToGain => return None,
        })
    }
}

/// Whether some branch passes `value` for the block parameter `param`.
fn becomes(function: &Function, value: Value, param: Value) -> bool {
    let mut edges = function.order.iter().flat_map(|&block| function.edges(block));
    edges.any(|edge| edge.args.iter().zip(&function.blocks[edge.target].params).any(|pair| pair == (&value, &param)))
}

/// What does the damage at `inst`, and the verb for it.
fn actor(line: &Line, inst: Inst, released: Option<Value>) -> (String, &'static str) {
    let (module, data) = (line.module(), &line.function().insts[inst]);
    let may_wait = |result: &Value| {
        line.function().ty(*result).strong_class().is_some_and(|class| module.is_base_of_frames(class))
    };
    let change = |verb, address| match line.name(address) {
        Term::Some(_) => format!("a {verb}"),
        slot => format!("the {verb} to {slot}"),
    };
    let actor = match (data.op, line.callee(inst)) {
        _ if let Some(released) = released => format!("a deinit run by releasing {}", line.name(released)),
        (Op::ManualRelease, _) => return ("a manual release".into(), "free what holds"),
        (op, _) if op.is_call() && data.results.last().is_some_and(may_wait) => {
            "code that runs during the `await`".into()
        }
        (Op::ApplyExtern(callee), _) if module.externs[callee].effect == ExternEffect::Sync => "another thread".into(),
        (_, Some(callee)) => called(callee),
        (Op::IsUnique(_), _) => return (change("change", data.args[0]), "replace"),
        (op, _) => change("write", data.args[usize::from(op == Op::Assign)]),
    };
    (actor, "overwrite")
}

/// The slot as `value` reached it, such as `node.left`, or else by its declaration, such as `Node.left`.
fn slot_name(line: &Line, slot: Location, value: Value) -> Option<String> {
    let (module, function) = (line.module(), line.function());
    let loaded_from = |value| function.def_inst(value).filter(|data| data.op == Op::Load).map(|data| data.args[0]);
    let mut path = std::iter::successors(loaded_from(value), |&address| loaded_from(function.base(address)));
    let name = match (path.find(|&address| Location::of(module, function, address) == slot), slot.root) {
        (Some(address), _) | (_, Root::Stack(address)) => line.name(address),
        (_, Root::Param(index)) => line.name(function.params()[index as usize]),
        (_, Root::Global(global)) => Some(&module.globals[global].name)
            .filter(|name| !is_private(name))
            .map(|name| Term::Path(without_repeat(name).into()))?,
        (_, Root::Field(field)) => line.declared(field)?,
        (_, Root::Pointer) => return Some("memory behind a pointer".into()),
        (_, Root::Element(_)) => return Some("an element of a collection".into()),
    };
    (!matches!(name, Term::Some(_))).then(|| name.to_string())
}
