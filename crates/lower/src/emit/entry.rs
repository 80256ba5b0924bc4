//! The generated entries of method tables, which go from a dynamic call to the code for one concrete type.

use arclight_ir::{Value, Values};
use arclight_sema::{Convention, Dispatch, Receiver};
use smallvec::smallvec;

use super::Emitter;
use super::invoke::Operand;
use crate::dispatch::{Inhabitant, Method, MethodKind, opened};

impl Emitter<'_, '_> {
    pub fn entry_function(&mut self, method: &Method, inhabitant: Option<Inhabitant>) {
        let (interface, params) = (self.cx.method_interface(method), self.params());
        self.with_returns(&interface, |this| {
            let Some(inhabitant) = inhabitant else { return this.zeros(interface.result) };
            let mut rest = &params[1..];
            let operand = |&param: &crate::instances::Parameter| {
                let values = this.split_off_parameter(&mut rest, param);
                Operand { is_address: param.convention == Convention::Inout, ..Operand::value(param.ty, values.into()) }
            };
            let args = interface.params[1..].iter().map(operand).collect();
            this.entry(&method.kind, inhabitant, params[0], args)
        });
    }

    fn entry(&mut self, kind: &MethodKind, inhabitant: Inhabitant, object: Value, mut args: Vec<Operand>) -> Values {
        let (Inhabitant::Object(ty) | Inhabitant::Boxed(ty) | Inhabitant::Metatype(ty)) = inhabitant;
        match kind {
            MethodKind::Call => unreachable!("a closure's body is its entry"),
            MethodKind::Override(func) => {
                let receiver = self.content(inhabitant, object);
                self.invoke(&self.cx.override_in(func, ty), Dispatch::Direct, Some(receiver), &args, true)
            }
            MethodKind::Opened { func, generic, operand } => {
                let func = opened(func, *generic, ty);
                let content = match (inhabitant, self.cx.interface(&func).params[*operand].convention) {
                    (Inhabitant::Boxed(_), Convention::Inout) => {
                        let field = self.cx.value_box(ty);
                        Operand::address(ty, self.field_addr(object, field))
                    }
                    _ => self.content(inhabitant, object),
                };
                args.insert(*operand, content);
                let receiver = (self.program.func(func.func).receiver != Receiver::None).then(|| args.remove(0));
                self.invoke(&func, Dispatch::Direct, receiver, &args, true)
            }
            MethodKind::Copy => {
                let content = self.content(inhabitant, object);
                self.hand_on(content.hold);
                self.erase(ty, &content.values)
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

    /// The value that `object` is or holds.
    fn content(&mut self, inhabitant: Inhabitant, object: Value) -> Operand {
        match inhabitant {
            Inhabitant::Object(class) => Operand::value(class, smallvec![object]),
            Inhabitant::Boxed(ty) => {
                let values = self.unbox(ty, object);
                self.held_operand(ty, values)
            }
            Inhabitant::Metatype(ty) => Operand::value(self.cx.metatype_of(ty), Values::new()),
        }
    }
}
