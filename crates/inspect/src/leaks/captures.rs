//! Why a closure holds what it holds, read from how its body uses the capture, and how to stop it.

use arclight_codegen::SlotRoot;
use arclight_ir::{ClassKind, FieldId, Function, Module, Op, Strength, Value};
use rustc_hash::FxHashSet;

use super::graph::Graph;
use super::links::Hop;
use crate::names::{Role, without_repeat};

/// A closure's strong capture.
pub(super) struct Capture {
    /// The captured variable.
    pub name: String,
    /// Where the closure is written.
    pub line: u32,
    reason: Reason,
}

enum Reason {
    /// The body mentions it.
    Mentioned,
    /// The closure stands for this method of the captured object.
    MethodReference(String),
    /// The closure is, or calls, this nested function, which mentions it.
    NestedFunction(String),
    /// Only an inner closure mentions it, in a `weak` or `unowned` capture.
    InnerWeakCapture,
    /// An outer closure captures it weakly, and made it strong again before making this one.
    Unwrapped,
    /// It is a struct or a tuple of this type, and this member of it is on the cycle.
    Whole { ty: String, member: String },
    /// It is a `var`, which the closure shares.
    Variable,
}

impl Capture {
    /// The capture that a link starts with.
    pub fn of(graph: &Graph, hops: &[Hop]) -> Option<Self> {
        let (hop, names) = (hops[0], graph.names);
        let (slot, class) = (hop.slot(graph)?, names.declaration(graph.id(hop.from)));
        let SlotRoot::Field(field) = slot.root else { return None };
        let inside = hops.get(1).filter(|next| next.role(graph) == Role::Variable).and_then(|next| next.slot(graph));
        let holder = inside.as_ref().unwrap_or(&slot);
        let body = class.methods.first().map(|&(_, function)| &names.module.functions[function]);
        let reason = if let Some((ty, _)) = holder.members.first() {
            Reason::Whole { ty: without_repeat(ty).to_owned(), member: holder.member_path() }
        } else if inside.is_some() {
            Reason::Variable
        } else if let Some(reason) = body.and_then(|body| hidden_use(names.module, body, field)) {
            reason
        } else if names.function(hop.edge.site).is_some_and(|maker| captures_weakly(names.module, maker, &slot.name)) {
            Reason::Unwrapped
        } else {
            Reason::Mentioned
        };
        Some(Self { name: slot.name, line: class.span.line, reason })
    }

    /// Explains a capture that the source hides.
    pub fn note(&self) -> Option<String> {
        let name = &self.name;
        Some(match &self.reason {
            Reason::Mentioned => return None,
            Reason::MethodReference(method) => {
                format!("`{method}` is a method reference: a closure that holds its receiver strongly")
            }
            Reason::NestedFunction(function) => format!(
                "the nested function `{function}` uses `{name}`, so every closure that uses `{function}` holds \
                 `{name}` strongly, whatever its capture list says"
            ),
            Reason::InnerWeakCapture => format!(
                "only an inner closure captures `{name}` weakly; this one holds `{name}` strongly to hand it on"
            ),
            Reason::Unwrapped => format!(
                "the outer closure captures `{name}` weakly, but unwrapping it gives a strong reference, and that is \
                 what this one captures"
            ),
            Reason::Whole { ty, .. } => {
                format!("`{name}` is a whole `{ty}`: using any member of it captures every reference in it")
            }
            Reason::Variable => format!("`{name}` is a `var`, so the closure holds whatever it was last set to"),
        })
    }

    /// How to capture the object weakly.
    pub fn advice(&self) -> String {
        let name = &self.name;
        match &self.reason {
            Reason::Mentioned | Reason::Variable => {
                format!("capture `[weak {name}]`, or `[unowned {name}]` if the closure never outlives it")
            }
            Reason::MethodReference(method) => {
                format!("pass a closure in place of the method: `{{ [weak self] in self?.{method}(...) }}`")
            }
            Reason::NestedFunction(function) => {
                format!("make `{function}` a method, or pass `{name}` to it, and call it through `[weak {name}]`")
            }
            Reason::InnerWeakCapture => format!("write `[weak {name}]` on the outer closure"),
            Reason::Unwrapped => format!("write `[weak {name}]` on the inner closure too"),
            Reason::Whole { member, .. } => {
                let last = member.rsplit('.').next().unwrap_or_default();
                let short = if last.parse::<u32>().is_ok() { "part" } else { last };
                format!(
                    "list only the members of `{name}` that the closure needs in its capture list, and this one, if \
                     needed, as `[weak {short} = {name}{member}]`"
                )
            }
        }
    }
}

/// The reason for a capture that the closure's own text does not use.
fn hidden_use(module: &Module, body: &Function, field: FieldId) -> Option<Reason> {
    if let Some(function) = nested_name(&body.name) {
        return Some(Reason::NestedFunction(function));
    }
    let mut copies = FxHashSet::<Value>::default();
    let mut reason = None;
    for (_, data) in body.body() {
        let is_used = data.operands().any(|operand| copies.contains(&operand));
        match data.op {
            Op::RefElementAddr(read, _) if read == field => copies.extend(&data.results),
            _ if !is_used => {}
            Op::Load => copies.extend(&data.results),
            Op::Retain | Op::Release => {}
            Op::Weaken | Op::StoreWeak => reason = reason.or(Some(Reason::InnerWeakCapture)),
            Op::Apply(callee) if nested_name(&module.functions[callee].name).is_some() => {
                return nested_name(&module.functions[callee].name).map(Reason::NestedFunction);
            }
            Op::Apply(callee) => return method_reference(body, &module.functions[callee].name),
            Op::ClassMethod(selector) => return method_reference(body, &module.selectors[selector].name),
            _ => return None,
        }
    }
    reason
}

/// `helper` for `helper in Turnstile.arm()`. Closures are named likewise, but with a number.
fn nested_name(function: &str) -> Option<String> {
    let (name, _) = function.split_once(" in ")?;
    (!name.contains(['#', '.', '<'])).then(|| base_name(name))
}

fn method_reference(body: &Function, callee: &str) -> Option<Reason> {
    body.name.starts_with("implicit closure").then(|| Reason::MethodReference(base_name(callee)))
}

/// `adjust` for `Thermostat.adjust(_:)`.
fn base_name(function: &str) -> String {
    function.split('(').next().and_then(|name| name.rsplit('.').next()).unwrap_or(function).to_owned()
}

/// Whether `function` is the body of a closure with a weak capture of this name.
fn captures_weakly(module: &Module, function: &Function, name: &str) -> bool {
    let context = function.signature.params.first().and_then(|param| param.ty.strong_class());
    let closure = context.map(|class| &module.classes[class]).filter(|class| class.kind == ClassKind::Closure);
    closure.iter().flat_map(|class| &class.fields).map(|&field| &module.fields[field]).any(|field| {
        let reference = module.slot_type(field.layout).and_then(|ty| ty.reference());
        without_repeat(&field.name) == name && reference.is_some_and(|reference| reference.strength == Strength::Weak)
    })
}
