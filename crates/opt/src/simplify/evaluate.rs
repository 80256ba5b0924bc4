//! Computes an instruction whose operands are constants, bit for bit as the machine would.

use arclight_ir::*;

/// The result of `op`, in the encoding of [`Op::Const`], unless it traps or has no single answer. `from` is the type of
/// the first operand.
pub(crate) fn evaluate(op: Op, from: Type, to: Type, operands: &[i64]) -> Option<i64> {
    Some(match (op, operands) {
        (Op::Unary(op), &[a]) if from.is_float() => float_result(to, float_unary(op, float(from, a))?)?,
        (Op::Unary(op), &[a]) => wrap(to, integer_unary(op, from, a)?),
        (Op::Binary(op), &[a, b]) if from.is_float() => {
            float_result(to, float_binary(op, float(from, a), float(from, b))?)?
        }
        (Op::Binary(op), &[a, b]) => wrap(to, integer_binary(op, from, a, b)?),
        (Op::Checked(op), &[a, b]) => checked(op, from, a, b)?,
        (Op::Overflows(op), &[a, b]) => checked(op, from, a, b).is_none().into(),
        (Op::Compare(comparison), &[a, b]) => compare(comparison, from, a, b).into(),
        (Op::Convert(conversion), &[a]) => convert(conversion, from, to, a)?,
        (Op::IsObject, [_]) => 0,
        _ => return None,
    })
}

/// The width of an integer, or of a reference's word.
pub(crate) fn width(ty: Type) -> u32 {
    ty.int_bits().unwrap_or(64)
}

/// The constant of type `ty` that has the low bits of `bits`.
pub(crate) fn wrap(ty: Type, bits: i64) -> i64 {
    let spare = 64 - width(ty);
    if ty == Type::Bool { bits & 1 } else { bits << spare >> spare }
}

fn unsigned(ty: Type, bits: i64) -> u64 {
    bits as u64 & u64::MAX >> (64 - width(ty))
}

fn float(ty: Type, bits: i64) -> f64 {
    let value = f64::from_bits(bits as u64);
    if ty == Type::F32 { f64::from(value as f32) } else { value }
}

/// Rounding twice is exact for the basic operations. The sign and payload of a NaN are left to the machine.
fn float_result(ty: Type, value: f64) -> Option<i64> {
    (!value.is_nan()).then(|| float(ty, value.to_bits() as i64).to_bits() as i64)
}

fn float_unary(op: UnaryOp, a: f64) -> Option<f64> {
    Some(match op {
        UnaryOp::Fneg => -a,
        UnaryOp::Fabs => a.abs(),
        UnaryOp::Sqrt => a.sqrt(),
        UnaryOp::Floor => a.floor(),
        UnaryOp::Ceil => a.ceil(),
        UnaryOp::Ftrunc => a.trunc(),
        UnaryOp::Nearest => a.round_ties_even(),
        _ => return None,
    })
}

fn float_binary(op: BinaryOp, a: f64, b: f64) -> Option<f64> {
    Some(match op {
        BinaryOp::Fadd => a + b,
        BinaryOp::Fsub => a - b,
        BinaryOp::Fmul => a * b,
        BinaryOp::Fdiv => a / b,
        _ => return None,
    })
}

fn integer_unary(op: UnaryOp, ty: Type, a: i64) -> Option<i64> {
    let (bits, spare) = (unsigned(ty, a), 64 - width(ty));
    Some(match op {
        UnaryOp::Clz => (bits.leading_zeros() - spare).into(),
        UnaryOp::Ctz => bits.trailing_zeros().min(width(ty)).into(),
        UnaryOp::Popcount => bits.count_ones().into(),
        UnaryOp::ByteSwap => (bits.swap_bytes() >> spare) as i64,
        _ => return None,
    })
}

fn integer_binary(op: BinaryOp, ty: Type, a: i64, b: i64) -> Option<i64> {
    let amount = b as u32 % width(ty);
    Some(match op {
        BinaryOp::Add => a.wrapping_add(b),
        BinaryOp::Sub => a.wrapping_sub(b),
        BinaryOp::Mul => a.wrapping_mul(b),
        BinaryOp::Sdiv => a.checked_div(b)?,
        BinaryOp::Srem => a.checked_rem(b)?,
        BinaryOp::Udiv => unsigned(ty, a).checked_div(unsigned(ty, b))? as i64,
        BinaryOp::Urem => unsigned(ty, a).checked_rem(unsigned(ty, b))? as i64,
        BinaryOp::And => a & b,
        BinaryOp::Or => a | b,
        BinaryOp::Xor => a ^ b,
        BinaryOp::Shl => a << amount,
        BinaryOp::Lshr => (unsigned(ty, a) >> amount) as i64,
        BinaryOp::Ashr => a >> amount,
        _ => return None,
    })
}

fn checked(op: CheckedOp, ty: Type, a: i64, b: i64) -> Option<i64> {
    let is_signed = matches!(op, CheckedOp::Sadd | CheckedOp::Ssub | CheckedOp::Smul);
    let exact = |bits| if is_signed { i128::from(bits) } else { i128::from(unsigned(ty, bits)) };
    let result = match op {
        CheckedOp::Sadd | CheckedOp::Uadd => exact(a) + exact(b),
        CheckedOp::Ssub | CheckedOp::Usub => exact(a) - exact(b),
        CheckedOp::Smul | CheckedOp::Umul => exact(a).checked_mul(exact(b))?,
    };
    Some(wrap(ty, result as i64)).filter(|&bits| exact(bits) == result)
}

fn compare(comparison: Comparison, ty: Type, a: i64, b: i64) -> bool {
    match comparison {
        Comparison::Eq => a == b,
        Comparison::Ne => a != b,
        Comparison::Slt => a < b,
        Comparison::Sle => a <= b,
        Comparison::Ult => unsigned(ty, a) < unsigned(ty, b),
        Comparison::Ule => unsigned(ty, a) <= unsigned(ty, b),
        Comparison::Feq => float(ty, a) == float(ty, b),
        Comparison::Fne => float(ty, a) != float(ty, b),
        Comparison::Flt => float(ty, a) < float(ty, b),
        Comparison::Fle => float(ty, a) <= float(ty, b),
    }
}

fn convert(conversion: Conversion, from: Type, to: Type, a: i64) -> Option<i64> {
    match (conversion, from, to) {
        (Conversion::Sext | Conversion::SintToFloat, Type::Bool, _) => None,
        (Conversion::Trunc | Conversion::Sext | Conversion::RefToBits, ..) => Some(wrap(to, a)),
        (Conversion::Zext, ..) => Some(unsigned(from, a) as i64),
        (Conversion::BitsToRef, ..) => (a <= 0).then_some(a),
        (Conversion::SintToFloat, _, Type::F32) => float_result(to, (a as f32).into()),
        (Conversion::SintToFloat, ..) => float_result(to, a as f64),
        (Conversion::UintToFloat, _, Type::F32) => float_result(to, (unsigned(from, a) as f32).into()),
        (Conversion::UintToFloat, ..) => float_result(to, unsigned(from, a) as f64),
        (Conversion::FloatToSint, _, Type::I64) => Some(float(from, a) as i64),
        (Conversion::FloatToUint, _, Type::I64) => Some(float(from, a) as u64 as i64),
        (Conversion::FloatResize, ..) => float_result(to, float(from, a)),
        (Conversion::Bitcast, Type::I64 | Type::F64, _) => Some(a),
        _ => None,
    }
}
