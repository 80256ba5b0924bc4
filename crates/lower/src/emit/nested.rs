//! Nested functions, which take their captures after their own parameters.

use std::rc::Rc;

use arclight_ir::{self as ir, Op, Value, Values};
use arclight_sema::{ClosureId, Dispatch, GenericParamId, Type};

use super::invoke::Operand;
use super::local::{Binding, BoxedVariable};
use super::pointer::PointerVariable;
use super::{Capture, Emitter};
use crate::dispatch::{Method, MethodKind};
use crate::instances::{Instance, Interface, Job};

/// A nested function with generic arguments, and the form in which one call passes its captures.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Nested {
    instance: Instance,
    id: ClosureId,
    captures: Vec<Capture>,
    pub capture_leaves: Vec<ir::Type>,
    pub interface: Interface,
    pub name: String,
}

impl Emitter<'_, '_> {
    /// Calls a nested function that is not generic.
    pub fn call_nested(&mut self, id: ClosureId, args: &[Operand], throws: bool) -> Values {
        self.invoke_nested(id, &[], Dispatch::Direct, args.to_vec(), throws)
    }

    pub fn invoke_nested(
        &mut self,
        id: ClosureId,
        generics: &[Type],
        dispatch: Dispatch,
        mut args: Vec<Operand>,
        throws: bool,
    ) -> Values {
        if !self.can_capture(id) {
            let ty = self.nested_instance(id, generics).1;
            return self.zeros(self.function_interface(ty).result);
        }
        self.scoped(|this| {
            let (callee, captured) = this.nested_callee(id, generics);
            let Dispatch::Opened { generic, argument: Some(operand) } = dispatch else {
                return this.apply_nested(callee, &args, &captured, throws);
            };
            args[..=operand].rotate_right(1);
            let generic = this.body().closures[id].generics[generic];
            let kind = MethodKind::OpenedNested { callee: Rc::new(callee), generic, operand };
            let method = Method { receiver: args[0].ty, kind };
            let (interface, selector) = (this.cx.method_interface(&method), this.cx.selector(method));
            this.apply(Op::ClassMethod(selector), &interface, &args, &captured, throws)
        })
    }

    /// Calls `callee` with the type of an existential's content for `generic`.
    pub fn call_opened_nested(
        &mut self,
        callee: &Nested,
        (generic, ty): (GenericParamId, Type),
        args: &[Operand],
    ) -> Values {
        let mut callee = callee.clone();
        callee.instance.nested_args.insert(generic, ty);
        self.frame = self.add_frame(callee.instance.clone());
        callee.interface = self.function_interface(self.concrete(self.body().closures[callee.id].ty));
        let params = self.params();
        let captured = &params[params.len() - callee.capture_leaves.len()..];
        self.apply_nested(callee, args, captured, true)
    }

    fn apply_nested(&mut self, callee: Nested, args: &[Operand], captured: &[Value], throws: bool) -> Values {
        let Nested { instance, id, captures, capture_leaves, interface, name } = callee;
        let span = self.cx.position(self.body().closures[id].span);
        let function = self.cx.request(Job::Nested(instance, id, captures), |cx| {
            let mut signature = cx.signature(&interface);
            signature.params.extend(capture_leaves.into_iter().map(ir::Param::guaranteed));
            (name, signature, span)
        });
        self.apply(Op::Apply(function), &interface, args, captured, throws)
    }

    /// The instance that the nested function `id` belongs to with these generic arguments, and its type there.
    fn nested_instance(&mut self, id: ClosureId, args: &[Type]) -> (Instance, Type) {
        let closure = &self.body().closures[id];
        let mut instance = self.frame().instance.clone();
        instance.nested_args.extend(closure.generics.iter().copied().zip(self.concrete_all(args)));
        let frame = if args.is_empty() { self.frame } else { self.add_frame(instance.clone()) };
        (instance, self.in_frame(frame, |this| this.concrete(closure.ty)))
    }

    /// The nested function `id` for these generic arguments, and its captures, which the current scope holds.
    fn nested_callee(&mut self, id: ClosureId, args: &[Type]) -> (Nested, Values) {
        let (closure, (instance, ty)) = (&self.body().closures[id], self.nested_instance(id, args));
        let (interface, captures) = (self.function_interface(ty), self.captures(closure));
        let (mut capture_leaves, mut passed) = (Vec::new(), Values::new());
        for (&local, &capture) in closure.captures.iter().zip(&captures) {
            let values = self.captured_values(closure, local);
            match capture {
                Capture::Copy => {
                    capture_leaves.extend(&self.cx.shape(self.stored_local(local)).leaves);
                    self.hold(&values);
                }
                Capture::Address | Capture::Pointer { .. } => {
                    capture_leaves.extend(values.iter().map(|&value| self.b.function.ty(value)));
                }
                Capture::Box { .. } => capture_leaves.push(self.box_field(local).1),
            }
            passed.extend(values);
        }
        (Nested { instance, id, captures, capture_leaves, interface, name: self.closure_name(id) }, passed)
    }

    pub fn nested_function(&mut self, instance: &Instance, id: ClosureId, captures: &[Capture]) {
        self.frame = self.add_frame(instance.clone());
        let (closure, params) = (&self.body().closures[id], self.params());
        if !closure.generics.is_empty() && !self.admit_frame() {
            return self.unreachable();
        }
        let interface = self.function_interface(self.concrete(closure.ty));
        let (own, mut rest) = params.split_at(self.cx.signature(&interface).params.len());
        for (&local, &capture) in closure.captures.iter().zip(captures) {
            if capture == Capture::Copy {
                let values = self.split_off(&mut rest, self.stored_local(local));
                self.alias(local, values);
                continue;
            }
            let value = *rest.split_off_first().expect("a parameter for each capture");
            self.b.name(value, self.local_name(local));
            let binding = match capture {
                Capture::Box { checks } => {
                    let field = self.box_field(local).0;
                    Binding::Boxed(BoxedVariable { object: value, capture: None, field, checks })
                }
                Capture::Pointer { has_twin } => {
                    let twin = has_twin.then(|| rest.split_off_first()).flatten().copied();
                    Binding::Pointer(PointerVariable { pointer: value, twin })
                }
                _ => Binding::Address(value),
            };
            self.set_binding(local, binding);
        }
        if interface.is_async {
            self.begin_async_body(Some(id));
        }
        self.function_body(&interface, &closure.params, own, &closure.block);
    }
}
