//! Arithmetic, comparisons and conversions of numbers and Booleans.

use std::cmp::Ordering;

use arclight_ir::{self as ir, BinaryOp, CheckedOp, Comparison, Conversion, Op, TrapKind, UnaryOp, Value, Values};
use arclight_sema::Type;
use smallvec::smallvec;

use super::Builtin;
use crate::emit::Emitter;
use crate::types::Number;

impl Number {
    fn bits(self) -> u32 {
        self.leaf.int_bits().expect("an integer")
    }

    fn min(self) -> i64 {
        if self.is_signed { -1 << (self.bits() - 1) } else { 0 }
    }

    /// Picks the operation for this kind of number.
    fn choose<T>(self, signed: T, unsigned: T) -> T {
        if self.is_signed { signed } else { unsigned }
    }
}

impl Emitter<'_, '_> {
    pub(super) fn numeric_builtin(&mut self, call: &Builtin) -> Values {
        self.numeric_operation(call).unwrap_or_else(|ty| {
            let message = format!("'{}' as a built-in number is not supported", self.program.display_type(ty));
            self.cx.refuse(message, "only the standard integer and floating-point types can have these operations");
            self.zeros(call.result)
        })
    }

    /// Fails with a type that should be a number and is none.
    fn numeric_operation(&mut self, call: &Builtin) -> Result<Values, Type> {
        if let Some(name) = call.name.strip_suffix('=') {
            let number = self.number_of(call.operands[0].ty)?;
            let old = self.b.value(Op::Load, &[call.word(0)], number.leaf);
            let new = self.binary_builtin(name, number, old, call.word(1));
            self.b.effect(Op::Assign, &[new, call.word(0)]);
            return Ok(Values::new());
        }
        Ok(smallvec![match call.operands[..] {
            [] => {
                let number = self.number_of(call.owner.expect("a static member"))?;
                let leaf = self.number_of(call.result)?.leaf;
                self.b.constant(leaf, constant(call.name, number))
            }
            [operand] => {
                let (from, to) = (self.number_of(operand.ty)?, self.number_of(call.result)?);
                self.unary_builtin(call.name, from, to, call.word(0))
            }
            _ => {
                let number = self.number_of(call.operands[0].ty)?;
                self.binary_builtin(call.name, number, call.word(0), call.word(1))
            }
        }])
    }

    fn number_of(&mut self, ty: Type) -> Result<Number, Type> {
        self.cx.shape(ty).number().ok_or(ty)
    }

    fn unary_builtin(&mut self, name: &str, from: Number, to: Number, value: Value) -> Value {
        let op = match name {
            "bool.not" => return self.not(value),
            "not" => {
                let ones = self.b.constant(from.leaf, -1);
                return self.b.binary(BinaryOp::Xor, value, ones);
            }
            "neg" if !from.leaf.is_float() => {
                let zero = self.b.constant(from.leaf, 0);
                return self.b.checked(CheckedOp::Ssub, zero, value);
            }
            "int.truncate" => return self.resize(value, from, to.leaf),
            "int.convert" => return self.convert_exactly(value, from, to),
            "int.from_float" => {
                let wide = self.b.value(
                    Op::Convert(to.choose(Conversion::FloatToSint, Conversion::FloatToUint)),
                    &[value],
                    ir::Type::I64,
                );
                return self.resize(wide, Number { leaf: ir::Type::I64, ..to }, to.leaf);
            }
            "float.from_int" => {
                let wide = self.resize(value, from, ir::Type::I64);
                return self.b.value(
                    Op::Convert(from.choose(Conversion::SintToFloat, Conversion::UintToFloat)),
                    &[wide],
                    to.leaf,
                );
            }
            "float.convert" | "bitcast" if from.leaf == to.leaf => return value,
            "float.convert" => Op::Convert(Conversion::FloatResize),
            "bitcast" => Op::Convert(Conversion::Bitcast),
            "neg" => Op::Unary(UnaryOp::Fneg),
            "int.count_ones" => Op::Unary(UnaryOp::Popcount),
            "int.leading_zeros" => Op::Unary(UnaryOp::Clz),
            "int.trailing_zeros" => Op::Unary(UnaryOp::Ctz),
            "int.byte_swap" => Op::Unary(UnaryOp::ByteSwap),
            "float.sqrt" => Op::Unary(UnaryOp::Sqrt),
            "float.abs" => Op::Unary(UnaryOp::Fabs),
            "float.floor" => Op::Unary(UnaryOp::Floor),
            "float.ceil" => Op::Unary(UnaryOp::Ceil),
            "float.trunc" => Op::Unary(UnaryOp::Ftrunc),
            _ => panic!("the prelude names an unknown builtin, {name}"),
        };
        self.b.value(op, &[value], to.leaf)
    }

    /// Cuts an integer, or extends it by its own signedness.
    fn resize(&mut self, value: Value, from: Number, to: ir::Type) -> Value {
        let conversion = match from.leaf.int_bits().cmp(&to.int_bits()) {
            Ordering::Equal => return value,
            Ordering::Greater => Conversion::Trunc,
            Ordering::Less => from.choose(Conversion::Sext, Conversion::Zext),
        };
        self.b.value(Op::Convert(conversion), &[value], to)
    }

    fn convert_exactly(&mut self, value: Value, from: Number, to: Number) -> Value {
        const TOO_WIDE: &str = "Not enough bits to represent the passed value";
        let result = self.resize(value, from, to.leaf);
        if from.is_signed && !to.is_signed {
            let is_negative = self.compare_with(Comparison::Slt, value, 0);
            self.trap_if(is_negative, TrapKind::Overflow, "Negative value is not representable");
        }
        if !from.is_signed && to.is_signed && to.bits() <= from.bits() {
            let has_wrapped = self.compare_with(Comparison::Slt, result, 0);
            self.trap_if(has_wrapped, TrapKind::Overflow, TOO_WIDE);
        }
        if to.bits() < from.bits() {
            let restored = self.resize(result, to, from.leaf);
            let has_changed = self.b.compare(Comparison::Ne, restored, value);
            self.trap_if(has_changed, TrapKind::Overflow, TOO_WIDE);
        }
        result
    }

    fn binary_builtin(&mut self, name: &str, number: Number, a: Value, b: Value) -> Value {
        if let Some((comparison, is_swapped)) = comparison(name, number) {
            return if is_swapped { self.b.compare(comparison, b, a) } else { self.b.compare(comparison, a, b) };
        }
        let op = match (name, number.leaf.is_float()) {
            ("add", true) => BinaryOp::Fadd,
            ("sub", true) => BinaryOp::Fsub,
            ("mul", true) => BinaryOp::Fmul,
            ("div", true) => BinaryOp::Fdiv,
            ("add", _) => return self.b.checked(number.choose(CheckedOp::Sadd, CheckedOp::Uadd), a, b),
            ("sub", _) => return self.b.checked(number.choose(CheckedOp::Ssub, CheckedOp::Usub), a, b),
            ("mul", _) => return self.b.checked(number.choose(CheckedOp::Smul, CheckedOp::Umul), a, b),
            ("div" | "rem", _) => {
                self.guard_division(number, a, b);
                let (signed, unsigned) =
                    if name == "div" { (BinaryOp::Sdiv, BinaryOp::Udiv) } else { (BinaryOp::Srem, BinaryOp::Urem) };
                number.choose(signed, unsigned)
            }
            ("wrapping_add", _) => BinaryOp::Add,
            ("wrapping_sub", _) => BinaryOp::Sub,
            ("wrapping_mul", _) => BinaryOp::Mul,
            ("and", _) => BinaryOp::And,
            ("or", _) => BinaryOp::Or,
            ("xor", _) => BinaryOp::Xor,
            ("shl", _) => BinaryOp::Shl,
            ("shr", _) => number.choose(BinaryOp::Ashr, BinaryOp::Lshr),
            _ => panic!("the prelude names an unknown builtin, {name}"),
        };
        self.b.binary(op, a, b)
    }

    fn guard_division(&mut self, number: Number, dividend: Value, divisor: Value) {
        let known = self.b.function.constant(divisor);
        if known.is_none_or(|divisor| divisor == 0) {
            let is_zero = self.compare_with(Comparison::Eq, divisor, 0);
            self.trap_if(is_zero, TrapKind::Divide, "Division by zero");
        }
        if number.is_signed && known.is_none_or(|divisor| divisor == -1) {
            let is_least = self.compare_with(Comparison::Eq, dividend, number.min());
            let is_minus_one = self.compare_with(Comparison::Eq, divisor, -1);
            let overflows = self.b.binary(BinaryOp::And, is_least, is_minus_one);
            self.trap_if(overflows, TrapKind::Overflow, "Division results in an overflow");
        }
    }
}

fn constant(name: &str, number: Number) -> i64 {
    match name {
        "int.min" => number.min(),
        "int.max" => !number.min(),
        "int.bit_width" => number.bits().into(),
        "int.is_signed" => number.is_signed.into(),
        _ => panic!("the prelude names an unknown builtin, {name}"),
    }
}

/// The comparison of that name, and whether its operands change places.
fn comparison(name: &str, number: Number) -> Option<(Comparison, bool)> {
    use Comparison::*;
    let [equal, unequal, less, at_most] = if number.leaf.is_float() {
        [Feq, Fne, Flt, Fle]
    } else {
        number.choose([Eq, Ne, Slt, Sle], [Eq, Ne, Ult, Ule])
    };
    Some(match name {
        "eq" => (equal, false),
        "ne" => (unequal, false),
        "lt" => (less, false),
        "le" => (at_most, false),
        "gt" => (less, true),
        "ge" => (at_most, true),
        _ => return None,
    })
}
