//! Run-time casts, which go by the dynamic type of a value alone.

use arclight_ir::{Comparison, Value, Values};
use arclight_sema::{Dispatch, FuncRef, FunctionType, Type, TypeKind};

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

/// The protocols of a cast's source and target, and the prelude's function that bridges between them.
const BRIDGING_CASTS: [(&str, &str, &str); 3] = [
    ("_Bridgeable", "_BridgingObject", "_castToBridging"),
    ("Error", "_BridgingObject", "_castToBridging"),
    ("_BridgingObject", "_Bridgeable", "_castFromBridging"),
];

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
                    || self.gains_throws(from, to)
            }
        }
    }

    /// Whether `from` is an existential whose content may become a `to` without being one.
    fn may_hold_convertible(&self, from: Type, to: Type) -> bool {
        let TypeKind::Existential(any) = self.program.kind(from) else { return false };
        if self.conforms_to(self.optional_core(to), "_BridgingObject") {
            return true;
        }
        if self.program.is_reference(from) {
            return from == Type::ANY_OBJECT && !self.program.is_reference(to);
        }
        let convertible = COLLECTION_CASTS.iter().map(|&(name, _)| name).chain(["Optional", "AnyHashable"]);
        self.prelude_args(self.optional_core(to), "AnyHashable").is_some()
            || convertible.map(|name| self.prelude_nominal(name)).any(|nominal| {
                let conforms = |&protocol| self.program.protocols_of(nominal).any(|known| known == protocol);
                any.protocols.iter().all(|protocol| self.program.is_universal(*protocol) || conforms(protocol))
            })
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

    fn conforms_to(&self, ty: Type, protocol: &str) -> bool {
        !self.program.is_existential(ty) && self.program.conforms(ty, self.prelude_nominal(protocol))
    }

    /// Whether `to` is the function type `from`, but for that it throws.
    fn gains_throws(&self, from: Type, to: Type) -> bool {
        matches!((self.program.kind(from), self.program.kind(to)), (TypeKind::Function(from), TypeKind::Function(to))
            if FunctionType { throws: true, ..from.clone() } == *to)
    }

    fn is_wrapper(&self, ty: Type) -> bool {
        WRAPPER_CASTS.iter().any(|(wrapper, _)| self.prelude_args(ty, wrapper).is_some())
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
        if self.prelude_args(to, "AnyHashable").is_some() && self.conforms_to(from, "Hashable") {
            return Some(FuncRef { func: self.prelude_func("_castToHashable"), args: vec![from] });
        }
        let bridge = BRIDGING_CASTS.iter().find(|(source, target, _)| {
            self.conforms_to(to, target) && self.conforms_to(from, source) && !self.program.is_instance(from, to)
        });
        if let Some((.., function)) = bridge {
            return Some(FuncRef { func: self.prelude_func(function), args: vec![from, to] });
        }
        COLLECTION_CASTS.iter().find_map(|&(collection, function)| {
            let args = [self.prelude_args(from, collection)?, self.prelude_args(to, collection)?].concat();
            Some(FuncRef { func: self.prelude_func(function), args })
        })
    }
}

impl Emitter<'_, '_> {
    pub fn optional_cast(&mut self, from: Type, to: Type, values: &[Value]) -> Values {
        let optional = self.program.optional_of(to);
        let cast = |this: &mut Self, failed| {
            let cast = this.cast(from, to, values, failed);
            this.wrap(optional, &cast)
        };
        self.attempt(optional, cast, |this| this.zeros(optional))
    }

    /// `values`, which the caller keeps alive, as a `to`. Jumps to `failed` if they are not one.
    pub fn cast(&mut self, from: Type, to: Type, values: &[Value], failed: Target) -> Values {
        let program = self.program;
        if from == to || to == Type::ANY {
            self.exclude_protocol_itself(to, values, failed);
            return self.reinterpret(from, to, values);
        }
        if to == Type::ANY_OBJECT && program.optional_payload(from).is_none() {
            return self.cast_to_object(from, values);
        }
        if self.cx.may_hold_convertible(from, to) {
            return self.cast_any(from, to, values[0], failed);
        }
        match (program.optional_payload(from), program.optional_payload(to)) {
            (Some(source), Some(target)) => {
                let wraps = self.cx.optional_depth(to).saturating_sub(self.cx.optional_depth(from));
                self.map_optional((from, to), wraps, values, |this, payload| {
                    this.cast_present((from, values), (source, payload), (to, target), failed)
                })
            }
            (None, Some(target))
                if !self.cx.is_wrapper(from) || program.is_instance(from, self.cx.optional_core(to)) =>
            {
                let cast = self.cast(from, target, values, failed);
                self.wrap(to, &cast)
            }
            (Some(source), None) if !program.is_instance(from, to) => {
                let present = |this: &mut Self, nil| {
                    let payload = this.unwrap_or_jump(from, values, nil);
                    this.cast(source, to, &payload, failed)
                };
                // Nil itself can be boxed as an object, or be an `AnyHashable`.
                self.attempt(to, present, |this| match to {
                    Type::ANY_OBJECT => this.cast_to_object(from, values),
                    _ => this.cast_plain(from, to, values, failed),
                })
            }
            _ => self.cast_plain(from, to, values, failed),
        }
    }

    /// What `present` makes of the payload of an optional `from`, or else a nil that is wrapped `wraps` times in a `to`.
    pub fn map_optional(
        &mut self,
        (from, to): (Type, Type),
        wraps: usize,
        values: &[Value],
        present: impl FnOnce(&mut Self, &[Value]) -> Values,
    ) -> Values {
        let unwrap = |this: &mut Self, nil| {
            let payload = this.unwrap_or_jump(from, values, nil);
            present(this, &payload)
        };
        self.attempt(to, unwrap, |this| this.wrapped_nil(to, wraps))
    }

    fn wrapped_nil(&mut self, optional: Type, wraps: usize) -> Values {
        let Some(payload) = self.program.optional_payload(optional).filter(|_| wraps > 0) else {
            return self.zeros(optional);
        };
        let nil = self.wrapped_nil(payload, wraps - 1);
        self.wrap(optional, &nil)
    }

    /// Casts an optional `from` that holds a `source` to an optional `to` of `target`. If the payload is no `target`,
    /// the optional itself may conform to it, or the payload may be a nil of its own.
    fn cast_present(
        &mut self,
        (from, whole): (Type, &[Value]),
        (source, payload): (Type, &[Value]),
        (to, target): (Type, Type),
        failed: Target,
    ) -> Values {
        let as_target = |this: &mut Self, ty, values: &[Value], failed| {
            let cast = this.cast(ty, target, values, failed);
            this.wrap(to, &cast)
        };
        let is_optional = |ty| self.program.optional_payload(ty).is_some();
        let may_be_nil = !is_optional(target) && (is_optional(source) || self.program.is_existential(source));
        let conforms = self.program.is_instance(from, self.cx.optional_core(target));
        self.attempt(
            to,
            |this, other| as_target(this, source, payload, if conforms || may_be_nil { other } else { failed }),
            |this| if conforms { as_target(this, from, whole, failed) } else { this.cast(source, to, payload, failed) },
        )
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

    /// An existential may also hold a value that has to be converted or unwrapped. Its class knows how.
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
            if self.program.is_existential(source) {
                self.exclude_protocol_itself(to, values, failed);
            }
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
        if self.cx.gains_throws(from, to) {
            return self.throwing_wrapper(from, to, values[0]);
        }
        if let Some(func) = self.cx.library_cast(from, to) {
            let cast = self.invoke(&func, Dispatch::Direct, None, &[Operand::value(from, values.into())], false);
            return self.unwrap_or_jump(self.program.optional_of(to), &cast, failed);
        }
        self.jump(failed, &[]);
        self.zeros(to)
    }

    /// `P.self` has the same representation as the values of `P.Type`, but is none of them.
    fn exclude_protocol_itself(&mut self, to: Type, values: &[Value], failed: Target) {
        let is_protocol = |&instance: &Type| self.program.is_existential(instance) && instance != Type::ANY;
        if let Some(protocol) = self.program.instance_type(to).filter(is_protocol) {
            let itself = self.metatype_object(protocol);
            let is_itself = self.b.compare(Comparison::Eq, values[0], itself);
            self.expect(is_itself, false, failed, &[]);
        }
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
        let values = if is_reference { [object][..].into() } else { self.unbox(to, object) };
        self.exclude_protocol_itself(to, &values, failed);
        values
    }
}
