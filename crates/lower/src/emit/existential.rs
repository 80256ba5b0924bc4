//! Existentials and metatypes: the values whose type is known only at run time.

use arclight_ir::{self as ir, Op, Value, Values};
use arclight_sema::{Type, TypeKind};
use smallvec::smallvec;

use super::Emitter;
use crate::dispatch::{Method, MethodKind};

impl Emitter<'_, '_> {
    /// Hands a value of type `from` on to an existential.
    pub fn erase(&mut self, from: Type, values: &[Value]) -> Values {
        if self.program.is_existential(from) {
            return values.into();
        }
        if self.program.is_class(from) {
            self.cx.add_erased_class(from);
            return values.into();
        }
        self.cx.add_boxed(from);
        let field = self.cx.value_box(from);
        if values.is_empty() {
            return smallvec![self.static_ref(self.cx.module.fields[field].class)];
        }
        smallvec![self.new_box(field, values)]
    }

    /// The value in an existential's box. It lives as long as the box does.
    pub fn unbox(&mut self, ty: Type, object: Value) -> Values {
        let field = self.cx.value_box(ty);
        self.load_field(object, field, ty)
    }

    pub fn static_ref(&mut self, class: ir::ClassId) -> Value {
        self.b.value(Op::StaticRef(class), &[], ir::Type::object(class))
    }

    /// The object that stands for `ty` as a value.
    pub fn metatype_object(&mut self, ty: Type) -> Value {
        self.cx.add_metatype(ty);
        let class = self.cx.metatype_class(ty);
        self.static_ref(class)
    }

    /// `ty.self` as a value of type `metatype`. If that has no other value, it takes no leaf.
    pub fn metatype(&mut self, ty: Type, metatype: Type) -> Values {
        if self.cx.shape(metatype).leaves.is_empty() { Values::new() } else { smallvec![self.metatype_object(ty)] }
    }

    /// `type(of: values)`, as a value of type `metatype`.
    pub fn type_of(&mut self, ty: Type, values: &[Value], metatype: Type, opens: bool) -> Values {
        let is_dynamic = (opens && self.program.is_existential(ty)) || self.cx.is_open_class(ty);
        if is_dynamic && !self.cx.shape(metatype).leaves.is_empty() {
            self.query(ty, MethodKind::TypeOf, values[0])
        } else {
            self.metatype(ty, metatype)
        }
    }

    /// Calls a method that takes nothing but its receiver.
    pub fn query(&mut self, receiver: Type, kind: MethodKind, object: Value) -> Values {
        let selector = self.cx.selector(Method { receiver, kind });
        self.b.call(&self.cx.module, Op::ClassMethod(selector), &[object])
    }

    /// The same value under a related type. Only metatypes change their leaves.
    pub fn reinterpret(&mut self, from: Type, to: Type, mut values: &[Value]) -> Values {
        if from == to {
            return values.into();
        }
        match (self.program.kind(from), self.program.kind(to)) {
            (TypeKind::Metatype(instance), TypeKind::Metatype(_)) if values.is_empty() => self.metatype(*instance, to),
            (TypeKind::Metatype(_), TypeKind::Metatype(_)) => self.split_off(&mut values, to).into(),
            (TypeKind::Tuple(from), TypeKind::Tuple(to)) => {
                let convert = |(from, to): (&arclight_sema::TupleElement, &arclight_sema::TupleElement)| {
                    let element = self.split_off(&mut values, from.ty);
                    self.reinterpret(from.ty, to.ty, element)
                };
                from.iter().zip(to).flat_map(convert).collect()
            }
            (_, TypeKind::Existential(_)) => self.erase(from, values),
            _ => values.into(),
        }
    }
}
