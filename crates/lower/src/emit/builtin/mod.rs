//! The operations that the prelude declares with `@_builtin`; its `builtins.swift` says what each one does.

mod buffer;
mod numeric;
mod pointer;
mod reflection;

use arclight_ir::{self as ir, ClassId, Comparison, Conversion, Mutability, Op, TrapKind, Uniqueness, Value, Values};
use arclight_sema::{Dispatch, FuncRef, Type};
use smallvec::smallvec;

use super::Emitter;
use super::describe::Style;
use super::invoke::Operand;
use crate::dispatch::{Method, MethodKind};

/// A call of a builtin.
struct Builtin<'c> {
    name: &'c str,
    /// The type that it is a member of.
    owner: Option<Type>,
    /// Its generic arguments.
    types: &'c [Type],
    /// The receiver, unless that is a type, and then the arguments.
    operands: Vec<&'c Operand>,
    result: Type,
}

impl Builtin<'_> {
    /// The one leaf, or the address, of an operand.
    fn word(&self, index: usize) -> Value {
        self.operands[index].values[0]
    }
}

impl Emitter<'_, '_> {
    pub fn builtin(&mut self, name: &str, func: &FuncRef, receiver: Option<Operand>, args: &[Operand]) -> Values {
        if let Some(name) = name.strip_prefix("overload.") {
            return self.call_overload(name, func, receiver, args);
        }
        let owner = receiver.as_ref().map(|receiver| self.program.instance_type(receiver.ty).unwrap_or(receiver.ty));
        let receiver = receiver.filter(|receiver| Some(receiver.ty) == owner);
        let operands = receiver.iter().chain(args).collect();
        let call = Builtin { name, owner, types: &func.args, operands, result: self.cx.interface(func).result };
        match name.split_once('.') {
            Some(("buffer", operation)) => return self.buffer_builtin(operation, &call),
            Some(("pointer", operation)) => return self.pointer_builtin(operation, &call),
            Some(("task", operation)) => return self.task_builtin(operation, args),
            Some(("reflect", operation)) => return self.reflection_builtin(operation, &call),
            _ => {}
        }
        match name {
            "describe" | "debug_describe" => {
                let style = if name == "describe" { Style::PLAIN } else { Style::DEBUG };
                let text = self.describe(args[0].ty, &args[0].values, style);
                return self.concatenate(vec![text]);
            }
            "and_then" | "or_else" | "coalesce" => return self.short_circuit_builtin(&call),
            "keep_alive" => args[0].values.iter().for_each(|&value| self.keep_alive(value)),
            "discard" => self.set_complete(call.word(0), args[0].ty, false),
            "swap" => {
                let [first, second] = [0, 1].map(|index| self.take(call.word(index), args[index].ty));
                self.store(Op::Init, call.word(0), &second);
                self.store(Op::Init, call.word(1), &first);
            }
            "unmanaged_retain" => self.b.effect(Op::ManualRetain, &[call.word(0)]),
            "unmanaged_release" => self.b.effect(Op::ManualRelease, &[call.word(0)]),
            "check_index" => {
                let is_outside = self.b.compare(Comparison::Ule, call.word(1), call.word(0));
                self.trap_if(is_outside, TrapKind::Index, "Index out of range");
            }
            _ => return self.word_builtin(&call).map_or_else(|| self.numeric_builtin(&call), |word| smallvec![word]),
        }
        Values::new()
    }

    /// Calls the requirement `name` of the protocol that `func` extends, in its overload for the first argument's type.
    fn call_overload(&mut self, name: &str, func: &FuncRef, receiver: Option<Operand>, args: &[Operand]) -> Values {
        let protocol = self.program.func(func.func).owner.expect("a member of a protocol");
        let wanted = self.cx.interface(func).params[1].ty;
        let overload = self.program.requirement_taking(protocol, name, wanted).expect("an overload for each type");
        self.invoke(&FuncRef { func: overload, args: vec![func.args[0]] }, Dispatch::Witness, receiver, args, true)
    }

    /// The builtins on references that give one word.
    fn word_builtin(&mut self, call: &Builtin) -> Option<Value> {
        let bits = |this: &mut Self, object| this.b.value(Op::Convert(Conversion::RefToBits), &[object], ir::Type::I64);
        Some(match call.name {
            "identical" => self.b.compare(Comparison::Eq, call.word(0), call.word(1)),
            "not_identical" => self.b.compare(Comparison::Ne, call.word(0), call.word(1)),
            "address" => {
                let object = match self.program.instance_type(call.operands[0].ty) {
                    Some(exact) if call.operands[0].values.is_empty() => self.metatype_object(exact),
                    _ => call.word(0),
                };
                bits(self, object)
            }
            "is_unique" => {
                let seen_by = if call.owner.is_some() { Uniqueness::Internal } else { Uniqueness::Observed };
                self.b.value(Op::IsUnique(seen_by), &[call.word(0)], ir::Type::Bool)
            }
            "enum.index" => self.case_index(call.operands[0].ty, &call.operands[0].values),
            "error.code" => self.error_code(call.operands[0].ty, &call.operands[0].values),
            "bytes.bits" => bits(self, call.word(0)),
            "bytes.from_bits" => {
                self.b.value(Op::Convert(Conversion::BitsToRef), &[call.word(0)], ir::Type::nullable(ClassId::BYTES))
            }
            "bytes.load" => {
                let byte = ir::Type::Addr(self.cx.module.slot(ir::Type::I8));
                let address = self.b.value(
                    Op::TailAddr(ClassId::BYTES, Mutability::Mutable),
                    &[call.word(0), call.word(1)],
                    byte,
                );
                self.b.value(Op::Load, &[address], ir::Type::I8)
            }
            _ => return None,
        })
    }

    fn keep_alive(&mut self, value: Value) {
        if self.b.function.ty(value).is_counted() {
            self.b.effect(Op::EndLifetime, &[value]);
        }
    }

    /// `&&`, `||` or `??` with a real closure on the right, as when the operator is passed as a function.
    fn short_circuit_builtin(&mut self, call: &Builtin) -> Values {
        let (left, right) = (call.operands[0], call.operands[1]);
        let decided = |this: &mut Self, undecided| {
            if call.name != "coalesce" {
                this.expect(call.word(0), call.name == "or_else", undecided, &[]);
                return left.values.clone();
            }
            let payload = this.unwrap_or_jump(left.ty, &left.values, undecided);
            if call.result == left.ty { left.values.clone() } else { payload }
        };
        let method = Method { receiver: right.ty, kind: MethodKind::Call };
        self.attempt(call.result, decided, |this| this.invoke_method(method, std::slice::from_ref(right), true))
    }
}
