//! Run-time casts: `as?`, `as!`, `is` and their patterns.

use arclight_ir::{TrapKind, Value, Values};
use arclight_sema::{Dispatch, Expr, FuncRef, Type, TypeKind};

use super::Emitter;
use super::control::Target;
use super::invoke::Operand;
use crate::context::Lowering;
use crate::dispatch::MethodKind;

/// The collections whose elements can be cast one by one, and the prelude's functions for that.
const COLLECTION_CASTS: [(&str, &str); 3] =
    [("Array", "_castElements"), ("Dictionary", "_castEntries"), ("Set", "_castMembers")];

/// The types that stand for the value in them, and the prelude's functions that cast that value.
const WRAPPER_CASTS: [(&str, &str); 2] = [("AnyHashable", "_castHashable"), ("__SwiftValue", "_castBoxed")];

impl Lowering<'_> {
    /// Whether a value whose dynamic type is `from` can ever be cast to `to`.
    pub fn may_cast(&self, from: Type, to: Type) -> bool {
        let program = self.program;
        if let Some(payload) = program.optional_payload(from) {
            return program.optional_payload(to).is_some() || self.is_open(payload) || self.may_cast(payload, to);
        }
        match (program.optional_payload(to), self.program.instance_type(from), self.program.instance_type(to)) {
            (Some(payload), ..) => self.may_cast(from, payload),
            (_, Some(_), Some(_)) => true,
            _ => {
                program.is_instance(from, to)
                    || self.library_cast(from, to).is_some()
                    || self.element_casts(from, to).is_some()
            }
        }
    }

    /// The types of the elements of two tuples, in pairs, if the one may be cast to the other.
    fn element_casts(&self, from: Type, to: Type) -> Option<Vec<(Type, Type)>> {
        let (TypeKind::Tuple(from), TypeKind::Tuple(to)) = (self.program.kind(from), self.program.kind(to)) else {
            return None;
        };
        let may_cast = from.len() == to.len()
            && from.iter().zip(to).all(|(a, b)| {
                a.label.zip(b.label).is_none_or(|(a, b)| a == b) && (self.is_open(a.ty) || self.may_cast(a.ty, b.ty))
            });
        may_cast.then(|| from.iter().zip(to).map(|(a, b)| (a.ty, b.ty)).collect())
    }

    /// Whether the dynamic type of a `ty` may be another.
    fn is_open(&self, ty: Type) -> bool {
        self.program.is_existential(ty) || self.is_open_class(ty)
    }

    /// The prelude's function that takes a `from` and gives an optional `to`, if the cast needs one.
    fn library_cast(&self, from: Type, to: Type) -> Option<FuncRef> {
        if let Some((_, function)) =
            WRAPPER_CASTS.iter().find(|(wrapper, _)| self.prelude_args(from, wrapper).is_some())
        {
            return Some(FuncRef { func: self.prelude_func(function), args: vec![to] });
        }
        if self.prelude_args(to, "AnyHashable").is_some()
            && self.program.conforms(from, self.prelude_nominal("Hashable"))
        {
            return Some(FuncRef { func: self.prelude_func("_castToHashable"), args: vec![from] });
        }
        COLLECTION_CASTS.iter().find_map(|&(collection, function)| {
            let args = [self.prelude_args(from, collection)?, self.prelude_args(to, collection)?].concat();
            Some(FuncRef { func: self.prelude_func(function), args })
        })
    }
}

impl<'p> Emitter<'_, 'p> {
    pub fn cast_expr(&mut self, value: &'p Expr, ty: Type, is_forced: bool) -> Values {
        self.scoped(|this| {
            let value = this.operand(value);
            if is_forced {
                return this.forced_cast(value.ty, ty, &value.values);
            }
            let target = this.program.optional_payload(ty).expect("'as?' gives an optional");
            this.optional_cast(value.ty, target, &value.values)
        })
    }

    pub fn optional_cast(&mut self, from: Type, to: Type, values: &[Value]) -> Values {
        let optional = self.program.optional_of(to);
        let cast = |this: &mut Self, failed| {
            let cast = this.cast(from, to, values, failed);
            this.wrap(optional, &cast)
        };
        self.attempt(optional, cast, |this| this.zeros(optional))
    }

    pub fn forced_cast(&mut self, from: Type, to: Type, values: &[Value]) -> Values {
        let fail = |this: &mut Self| {
            let (from, target) = (this.program.display_type(from), this.program.display_type(to));
            this.trap(TrapKind::Cast, &format!("Could not cast this '{from}' to '{target}'"));
            this.zeros(to)
        };
        self.attempt(to, |this, failed| this.cast(from, to, values, failed), fail)
    }

    /// `values`, which the caller keeps alive, as a `to`. Jumps to `failed` if they are not one.
    pub fn cast(&mut self, from: Type, to: Type, values: &[Value], failed: Target) -> Values {
        let program = self.program;
        if from == to || to == Type::ANY {
            return self.reinterpret(from, to, values);
        }
        if to == Type::ANY_OBJECT && program.optional_payload(from).is_none() {
            return self.cast_to_object(from, values);
        }
        let may_be_boxed =
            from == Type::ANY_OBJECT && !program.is_reference(to) && program.optional_payload(to).is_none();
        if from == Type::ANY || may_be_boxed {
            return self.cast_any(from, to, values[0], failed);
        }
        match (program.optional_payload(from), program.optional_payload(to)) {
            (Some(source), Some(target)) => {
                let present = |this: &mut Self, nil| {
                    let payload = this.unwrap_or_jump(from, values, nil);
                    let cast = this.cast(source, target, &payload, failed);
                    this.wrap(to, &cast)
                };
                self.attempt(to, present, |this| this.zeros(to))
            }
            (None, Some(target)) => {
                let cast = self.cast(from, target, values, failed);
                self.wrap(to, &cast)
            }
            (Some(source), None) if !program.is_instance(from, to) => {
                let payload = self.unwrap_or_jump(from, values, failed);
                self.cast(source, to, &payload, failed)
            }
            _ => self.cast_plain(from, to, values, failed),
        }
    }

    /// Every value is an `AnyObject`: one that is no object gets a box.
    fn cast_to_object(&mut self, from: Type, values: &[Value]) -> Values {
        if self.program.is_reference(from) {
            return self.erase(from, values);
        }
        let value = self.erase(from, values);
        self.attempt(
            Type::ANY_OBJECT,
            |this, failed| this.cast_any(Type::ANY, Type::ANY_OBJECT, value[0], failed),
            |this| this.call_prelude("_boxAsObject", &[Operand::value(Type::ANY, value.clone())]),
        )
    }

    /// An `Any` or `AnyObject` may also hold a value that has to be converted or unwrapped. Its class knows how.
    fn cast_any(&mut self, from: Type, to: Type, object: Value, failed: Target) -> Values {
        self.attempt(
            to,
            |this, inexact| this.cast_object(to, object, inexact),
            |this| {
                let converted = this.query(from, MethodKind::Cast(to), object);
                this.unwrap_or_jump(this.program.optional_of(to), &converted, failed)
            },
        )
    }

    fn cast_plain(&mut self, from: Type, to: Type, values: &[Value], failed: Target) -> Values {
        let instances = self.program.instance_type(from).zip(self.program.instance_type(to));
        let (source, target) = instances.unwrap_or((from, to));
        if !self.program.is_existential(source) && self.program.is_instance(source, target) {
            return self.reinterpret(from, to, values);
        }
        if instances.is_some() && self.cx.is_open(source) {
            let class = self.cx.class(to);
            let is_instance = self.is_instance(values[0], class);
            self.expect(is_instance, true, failed, &[]);
            return self.reinterpret(from, to, values);
        }
        if self.program.is_existential(from)
            || (self.cx.is_open_class(from) && (self.program.is_class(to) || self.cx.is_open(to)))
        {
            if self.program.is_existential(to) {
                self.erase(from, values);
            }
            return self.cast_object(to, values[0], failed);
        }
        if let Some(elements) = self.cx.element_casts(from, to) {
            let mut rest = values;
            let cast = |(from, to)| {
                let element = self.split_off(&mut rest, from);
                self.cast(from, to, element, failed)
            };
            return elements.into_iter().flat_map(cast).collect();
        }
        if let Some(func) = self.cx.library_cast(from, to) {
            let cast = self.invoke(&func, Dispatch::Direct, None, &[Operand::value(from, values.into())], false);
            return self.unwrap_or_jump(self.program.optional_of(to), &cast, failed);
        }
        self.jump(failed, &[]);
        self.zeros(to)
    }

    /// Tests the class of an instance, or of an existential's box.
    fn cast_object(&mut self, to: Type, object: Value, failed: Target) -> Values {
        let is_reference = self.program.is_class(to) || matches!(self.program.kind(to), TypeKind::Existential(_));
        let class = if is_reference {
            self.cx.class(to)
        } else {
            let field = self.cx.value_box(to);
            self.cx.module.fields[field].class
        };
        let is_instance = self.is_instance(object, class);
        self.expect(is_instance, true, failed, &[]);
        if is_reference { [object][..].into() } else { self.unbox(to, object) }
    }
}
