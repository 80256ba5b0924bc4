//! How Lisp values are laid out. Each is one reference: nil, a number as an immediate, a pair or a closure.

use std::collections::HashMap;

use arclight_ir::*;

/// The type of every Lisp value.
pub const ANY: Type = Type::Ref(RefType { class: ClassId::ANY, strength: Strength::Strong, nullable: true });

/// The module, and what the language has declared in it.
pub struct Values {
    pub module: Module,
    pub pair: ClassId,
    pub car: FieldId,
    pub cdr: FieldId,
    pub print: ExternId,
    callables: HashMap<usize, Callable>,
}

/// The closures that take some number of arguments, and the method that calls them.
#[derive(Clone, Copy)]
pub struct Callable {
    pub union: ClassId,
    pub call: SelectorId,
}

impl Values {
    pub fn new(source_name: &str) -> Self {
        let mut module = Module::new(source_name);
        let (pair, slot) = (module.classes.push(Class::new("Pair", ClassKind::Instance)), module.slot(ANY));
        let [car, cdr] = ["car", "cdr"].map(|name| module.add_field(pair, name, slot));
        let signature = Signature::new([Type::I64], []);
        let print =
            module.externs.push(Extern { name: "print".into(), signature, effect: ExternEffect::Io, spawns: None });
        Self { module, pair, car, cdr, print, callables: HashMap::new() }
    }

    pub fn callable(&mut self, arity: usize) -> Callable {
        *self.callables.entry(arity).or_insert_with(|| {
            let union = self.module.classes.push(Class::new(format!("Function{arity}"), ClassKind::Union));
            let signature = method_signature(union, arity);
            Callable {
                union,
                call: self.module.selectors.push(Selector { name: format!("call{arity}").into(), signature }),
            }
        })
    }

    /// Traps unless `value` is an object of `class`.
    pub fn expect(&mut self, code: &mut Builder, value: Value, class: ClassId, message: &str) {
        for test in [Op::IsObject, Op::IsInstance(class)] {
            let holds = code.value(test, &[value], Type::Bool);
            code.require(&mut self.module, holds, TrapKind::Cast, message);
        }
    }

    /// The integer that `value` is, or a trap.
    pub fn number(&mut self, code: &mut Builder, value: Value) -> Value {
        let bits = code.value(Op::Convert(Conversion::RefToBits), &[value], Type::I64);
        let [zero, one] = [0, 1].map(|constant| code.constant(Type::I64, constant));
        let is_number = code.compare(Comparison::Slt, bits, zero);
        code.require(&mut self.module, is_number, TrapKind::Cast, "expected a number");
        let untagged = code.binary(BinaryOp::Shl, bits, one);
        code.binary(BinaryOp::Ashr, untagged, one)
    }
}

pub fn method_signature(receiver: ClassId, arity: usize) -> Signature {
    Signature::new([Type::object(receiver)].into_iter().chain(vec![ANY; arity]), [ANY])
}

/// An integer as a value. Numbers have 63 bits and wrap: the top bit is set, which marks an immediate.
pub fn from_integer(code: &mut Builder, integer: Value) -> Value {
    let tag = code.constant(Type::I64, i64::MIN);
    let bits = code.binary(BinaryOp::Or, integer, tag);
    code.value(Op::Convert(Conversion::BitsToRef), &[bits], ANY)
}

/// 1 for true, and nil for false.
pub fn from_flag(code: &mut Builder, flag: Value) -> Value {
    let [yes, no] = [i64::MIN + 1, 0].map(|bits| code.constant(Type::I64, bits));
    let bits = code.value(Op::Select, &[flag, yes, no], Type::I64);
    code.value(Op::Convert(Conversion::BitsToRef), &[bits], ANY)
}
