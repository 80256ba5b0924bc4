//! Why a closure holds what it holds, read from how its body uses the capture, and how to stop it.

use arclight_codegen::SlotRoot;
use arclight_ir::{ClassKind, FieldId, Function, InstData, Module, Op, Span, Strength, Value};
use rustc_hash::FxHashSet;

use super::Action;
use super::declarations;
use super::graph::Graph;
use super::links::Hop;
use crate::names::{RECEIVER, Role, without_repeat};

/// A closure's strong capture.
pub(super) struct Capture {
    /// The captured variable.
    pub name: String,
    /// Where the closure is written.
    pub span: Span,
    reason: Reason,
}

enum Reason {
    /// The body mentions it.
    Mentioned,
    /// The closure stands for this method of the captured object.
    MethodReference { method: String, has_result: bool },
    /// The closure is an argument for an `@autoclosure` parameter.
    Autoclosure,
    /// The closure is, or calls, this nested function, which mentions it.
    NestedFunction(String),
    /// Only an inner closure mentions it, in a `weak` or `unowned` capture.
    InnerWeakCapture,
    /// An outer closure captures it weakly, and made it strong again before making this one.
    Unwrapped,
    /// It is a struct or a tuple of this type, and this member of it is on the cycle.
    Whole { ty: String, member: String },
    /// It is a `var`, which the closure shares.
    Variable { is_reassigned: bool },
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
        let reason = if class.name.starts_with("autoclosure #") {
            Reason::Autoclosure
        } else if let Some((ty, _)) = holder.members.first() {
            Reason::Whole { ty: without_repeat(ty).to_owned(), member: holder.member_path() }
        } else if let Some(SlotRoot::Field(variable)) = inside.as_ref().map(|inside| inside.root) {
            Reason::Variable { is_reassigned: is_reassigned(names.module, variable) }
        } else if let Some(reason) = body.and_then(|body| hidden_use(names.module, body, field)) {
            reason
        } else if names.function(hop.edge.site).is_some_and(|maker| captures_weakly(names.module, maker, &slot.name)) {
            Reason::Unwrapped
        } else {
            Reason::Mentioned
        };
        Some(Self { name: slot.name, span: class.span, reason })
    }

    /// Explains a capture that the source hides.
    pub fn note(&self) -> Option<String> {
        let name = &self.name;
        Some(match &self.reason {
            Reason::Mentioned => return None,
            Reason::MethodReference { method, .. } => {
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
            Reason::Autoclosure => format!(
                "an `@autoclosure` argument, like an `async let`, is a closure, and this one holds `{name}` strongly"
            ),
            Reason::Variable { .. } => format!("`{name}` is a `var`, so the closure holds whatever it was last set to"),
        })
    }

    /// The kind of change that [`Capture::advice`] asks for.
    pub fn action(&self) -> Action {
        match self.reason {
            Reason::Variable { is_reassigned: true } => Action::Clear,
            _ => Action::CaptureWeakly,
        }
    }

    /// How to stop the closure from holding the object. `lines` are those of the source.
    pub fn advice(&self, lines: &[&str]) -> String {
        let name = &self.name;
        match &self.reason {
            Reason::Mentioned | Reason::InnerWeakCapture | Reason::Unwrapped
                if declarations::lists_capture(lines, self.span, name) =>
            {
                format!(
                    "write `weak` before `{name}` in the capture list, or `unowned` if the closure never outlives it"
                )
            }
            Reason::Mentioned | Reason::Variable { is_reassigned: false } => {
                format!("capture `[weak {name}]`, or `[unowned {name}]` if the closure never outlives it")
            }
            Reason::Variable { is_reassigned: true } => format!(
                "set `{name}` to nil when done, or declare it as a `weak var` and keep the object in another variable; \
                 a capture list would copy `{name}`, and miss what is assigned to it later"
            ),
            Reason::Autoclosure => format!(
                "compute the argument into a constant before the call or, to keep it lazy, let it reach the object \
                 through a local `weak var` in place of `{name}`"
            ),
            Reason::MethodReference { method, .. } if name == "super" => {
                format!(
                    "call `super.{method}` from a new method, and pass a closure that calls that through `[weak self]`"
                )
            }
            Reason::MethodReference { method, has_result } => {
                let short = name.rsplit('.').next().unwrap_or(name);
                let entry = if short == name { name.clone() } else { format!("{short} = {name}") };
                let first = if name == RECEIVER { "put the object in a constant `receiver`, and " } else { "" };
                let fallback = if *has_result { " ?? ..." } else { "" };
                format!(
                    "{first}pass a closure in place of the method: \
                     `{{ [weak {entry}] in {short}?.{method}(...){fallback} }}`"
                )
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
    let (mut reason, mut is_mentioned) = (None, false);
    for (_, data) in body.body() {
        let is_used = data.operands().any(|operand| copies.contains(&operand));
        match data.op {
            Op::RefElementAddr(read, _) if read == field => copies.extend(&data.results),
            _ if !is_used => {}
            Op::Load => copies.extend(&data.results),
            Op::Retain | Op::Release => {}
            Op::Weaken | Op::StoreWeak => reason = reason.or(Some(Reason::InnerWeakCapture)),
            // No capture list helps against a nested function, so that reason outweighs any other use.
            _ if let Some(function) = nested_user(module, body, data) => return Some(Reason::NestedFunction(function)),
            _ if let Some(method) = referenced_method(module, body, data.op) => {
                let has_result = !body.signature.results.is_empty();
                return Some(Reason::MethodReference { method, has_result });
            }
            _ => is_mentioned = true,
        }
    }
    reason.filter(|_| !is_mentioned)
}

/// The nested function that an instruction hands a capture to, itself or through an inner closure.
fn nested_user(module: &Module, body: &Function, data: &InstData) -> Option<String> {
    match data.op {
        Op::Apply(callee) => nested_name(&module.functions[callee].name),
        Op::Init => {
            let Op::RefElementAddr(field, _) = body.def_inst(data.args[1])?.op else { return None };
            let class = &module.classes[module.fields[field].class];
            let &(_, inner) = class.methods.first().filter(|_| class.kind == ClassKind::Closure)?;
            let inner = Some(&module.functions[inner]).filter(|inner| inner.span > body.span)?;
            match hidden_use(module, inner, field)? {
                Reason::NestedFunction(function) => Some(function),
                _ => None,
            }
        }
        _ => None,
    }
}

/// Whether the variable in a box's `field` is ever changed after its declaration.
fn is_reassigned(module: &Module, field: FieldId) -> bool {
    module.functions.values().any(|function| {
        let is_variable = |address| {
            function.def_inst(address).is_some_and(|data| matches!(data.op, Op::RefElementAddr(it, _) if it == field))
        };
        let mut writes = function.body().filter(|(_, data)| data.op == Op::Take || data.op.is_call());
        writes.any(|(_, data)| data.operands().any(is_variable))
    })
}

/// `helper` for `helper in Turnstile.arm()`. Closures are named likewise, but with a number.
fn nested_name(function: &str) -> Option<String> {
    let (name, _) = function.split_once(" in ")?;
    (!name.contains(['#', '.', '<'])).then(|| base_name(name))
}

fn referenced_method(module: &Module, body: &Function, op: Op) -> Option<String> {
    let callee = match op {
        Op::Apply(callee) => &module.functions[callee].name,
        Op::ClassMethod(selector) => &module.selectors[selector].name,
        _ => return None,
    };
    // One that calls a closure only converts it to another function type.
    (body.name.starts_with("implicit closure") && !callee.starts_with("call ")).then(|| base_name(callee))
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
