//! The generated entries of method tables, which go from a dynamic call to the code for one concrete type.

use arclight_ir::{Value, Values};
use arclight_sema::{Convention, Dispatch, Receiver, Type};
use smallvec::smallvec;

use super::Emitter;
use super::cleanup::Cleanup;
use super::invoke::Operand;
use crate::dispatch::{Method, MethodKind, opened};
use crate::tables::Inhabitant;

impl Emitter<'_, '_> {
    pub fn entry_function(&mut self, method: &Method, inhabitant: Option<Inhabitant>) {
        let (interface, params) = (self.cx.method_interface(method), self.params());
        self.with_returns(&interface, |this| {
            let Some(inhabitant) = inhabitant else { return this.zeros(interface.result) };
            let args = this.parameter_operands(&interface.params[1..], &params[1..]);
            this.entry(&method.kind, inhabitant, params[0], args)
        });
    }

    fn entry(&mut self, kind: &MethodKind, inhabitant: Inhabitant, object: Value, mut args: Vec<Operand>) -> Values {
        let ty = inhabitant.ty();
        match kind {
            MethodKind::Call => unreachable!("a closure's body is its entry"),
            MethodKind::Override(func) => {
                let receiver = self.content(inhabitant, object);
                self.invoke(&self.cx.override_in(func, ty), Dispatch::Direct, Some(receiver), &args, true)
            }
            MethodKind::Opened { .. } | MethodKind::Change(_) => {
                let content = match inhabitant {
                    Inhabitant::Boxed(_) if self.is_mutating(kind) => self.box_storage(ty, object),
                    _ => self.content(inhabitant, object),
                };
                self.use_content(kind, ty, content, args)
            }
            MethodKind::OpenedNested { callee, generic, operand } => {
                args.insert(*operand, self.content(inhabitant, object));
                self.call_opened_nested(callee, (*generic, ty), &args)
            }
            MethodKind::InVariable(kind) => {
                let content = self.content_storage(ty, &args.remove(0));
                self.use_content(kind, ty, content, args)
            }
            MethodKind::Copy => {
                let content = self.content(inhabitant, object);
                self.hand_on(content.hold);
                self.erase(ty, &content.values)
            }
            MethodKind::Abandon => {
                self.abandon(object, ty);
                Values::new()
            }
            MethodKind::Describe(style) => {
                let content = self.content(inhabitant, object);
                let text = match inhabitant {
                    Inhabitant::Boxed(_) => self.describe(ty, &content.values, *style),
                    _ => self.describe_exactly(content.ty, &content.values, *style),
                };
                self.concatenate(vec![text])
            }
            MethodKind::TypeOf => smallvec![self.metatype_object(ty)],
            MethodKind::Cast(target) => {
                let content = self.content(inhabitant, object);
                self.optional_cast(content.ty, *target, &content.values)
            }
        }
    }

    fn is_mutating(&self, kind: &MethodKind) -> bool {
        match kind {
            MethodKind::Opened { func, operand, .. } => {
                self.cx.interface(func).params[*operand].convention == Convention::Inout
            }
            MethodKind::Change(change) => self.writes_base(&change.storage, true),
            _ => false,
        }
    }

    fn use_content(&mut self, kind: &MethodKind, ty: Type, content: Operand, mut args: Vec<Operand>) -> Values {
        match kind {
            MethodKind::Opened { func, generic, operand } => {
                let func = opened(func, *generic, ty);
                args.insert(*operand, content);
                let receiver = (self.program.func(func.func).receiver != Receiver::None).then(|| args.remove(0));
                self.invoke(&func, Dispatch::Class, receiver, &args, true)
            }
            MethodKind::Change(change) => self.change(change, content, args),
            _ => unreachable!("no other method runs a member of the content"),
        }
    }

    fn box_storage(&mut self, ty: Type, object: Value) -> Operand {
        let field = self.cx.value_box(ty);
        Operand::address(ty, self.field_addr(object, field))
    }

    /// The content of an existential variable, to be changed. An object moves out, so that it dies when it is replaced,
    /// unless the existential is class-bound: that keeps it until the call returns.
    fn content_storage(&mut self, ty: Type, variable: &Operand) -> Operand {
        let address = variable.values[0];
        if !self.program.is_class(ty) {
            let object = self.load(address, variable.ty)[0];
            return self.box_storage(ty, object);
        }
        if self.program.is_reference(variable.ty) {
            return Operand::address(ty, self.modify_through_copy(address, ty.into()));
        }
        let object = self.take(address, variable.ty);
        self.clear(address, variable.ty.into());
        let copy = self.spill(ty, &object);
        self.push_cleanup(Cleanup::CopyBack { copy, address, stored: ty.into() });
        Operand::address(ty, copy)
    }

    /// The value that `object` is or holds.
    fn content(&mut self, inhabitant: Inhabitant, object: Value) -> Operand {
        match inhabitant {
            Inhabitant::Object(class) => Operand::value(class, smallvec![object]),
            Inhabitant::Boxed(ty) => {
                let values = self.unbox(ty, object);
                self.held_operand(ty, values)
            }
            Inhabitant::Metatype(ty) => Operand::value(self.program.metatype_of(ty), Values::new()),
        }
    }
}
