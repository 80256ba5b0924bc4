//! Identities that make one instruction simpler, given the instructions that define its operands.

use arclight_ir::*;

use super::evaluate::{evaluate, width, wrap};

/// What an instruction's one result is equal to.
pub(super) enum Simpler {
    Value(Value),
    Const(i64),
    /// Another operation on two values.
    Pair(Op, Value, Value),
    /// Another operation on a value, and a constant of the same type.
    WithConst(Op, Value, i64),
    /// Another operation on one value.
    Single(Op, Value),
}

/// A simpler form of `op` on `args`, whose result has type `ty`.
pub(super) fn simplify(function: &Function, op: Op, args: &[Value], ty: Type) -> Option<Simpler> {
    let constant = |value| function.constant(value);
    match *args {
        [a] => match constant(a) {
            Some(bits) => evaluate(op, function.ty(a), ty, &[bits]).map(Simpler::Const),
            None => unary(function, op, a, ty),
        },
        [a, b] => match (constant(a), constant(b)) {
            (Some(x), Some(y)) => evaluate(op, function.ty(a), ty, &[x, y]).map(Simpler::Const),
            (Some(_), None) if commutes(op) => Some(Simpler::Pair(op, b, a)),
            (None, Some(bits)) => with_constant(function, op, a, bits),
            (None, None) if a == b => with_itself(op, a),
            _ => None,
        },
        [flag, a, b] if op == Op::Select => match (constant(flag), constant(a), constant(b)) {
            (Some(flag), ..) => Some(Simpler::Value(if flag != 0 { a } else { b })),
            _ if a == b => Some(Simpler::Value(a)),
            (_, Some(1), _) if ty == Type::Bool => Some(Simpler::Pair(Op::Binary(BinaryOp::Or), flag, b)),
            (_, _, Some(0)) if ty == Type::Bool => Some(Simpler::Pair(Op::Binary(BinaryOp::And), flag, a)),
            (_, Some(0), Some(1)) if ty == Type::Bool => Some(not(flag)),
            _ => None,
        },
        _ => None,
    }
}

/// The flag that `flag` is the negation of.
pub(crate) fn negated(function: &Function, flag: Value) -> Option<Value> {
    operand_and_constant(function, flag, Op::Binary(BinaryOp::Xor)).filter(|pair| pair.1 == 1).map(|pair| pair.0)
}

/// The operands of `value`, if it is `op` of something and a constant.
pub(crate) fn operand_and_constant(function: &Function, value: Value, op: Op) -> Option<(Value, i64)> {
    let data = function.def_inst(value).filter(|data| data.op == op)?;
    Some((data.args[0], function.constant(data.args[1])?))
}

/// Whether the type of `value` says that it always refers to an object.
pub(super) fn is_never_nil(function: &Function, value: Value) -> bool {
    let is_claimed = function.ty(value).reference().is_some_and(|reference| !reference.nullable);
    is_claimed && function.is_counted(value) && function.ty(value).strong_class().is_some()
}

fn not(flag: Value) -> Simpler {
    Simpler::WithConst(Op::Binary(BinaryOp::Xor), flag, 1)
}

fn commutes(op: Op) -> bool {
    use {BinaryOp::*, CheckedOp::*};
    matches!(
        op,
        Op::Binary(Add | Mul | And | Or | Xor)
            | Op::Checked(Sadd | Smul | Uadd | Umul)
            | Op::Compare(Comparison::Eq | Comparison::Ne)
    )
}

fn unary(function: &Function, op: Op, a: Value, ty: Type) -> Option<Simpler> {
    use Conversion::*;
    if op == Op::IsObject && is_never_nil(function, a) {
        return Some(Simpler::Const(1));
    }
    let inner = function.def_inst(a)?;
    let (Op::Convert(first), &[source]) = (inner.op, &inner.args[..]) else { return None };
    match (first, op) {
        (BitsToRef, Op::IsObject) => Some(Simpler::Const(0)),
        (BitsToRef, Op::Convert(RefToBits)) | (Bitcast, Op::Convert(Bitcast)) => Some(Simpler::Value(source)),
        (Sext | Zext, Op::Convert(Trunc)) if function.ty(source) == ty => Some(Simpler::Value(source)),
        (Zext, Op::Convert(Zext | Sext)) | (Sext, Op::Convert(Sext)) | (Trunc, Op::Convert(Trunc)) => {
            Some(Simpler::Single(inner.op, source))
        }
        _ => None,
    }
}

fn with_itself(op: Op, a: Value) -> Option<Simpler> {
    use {BinaryOp::*, Comparison::*};
    match op {
        Op::Binary(And | Or) => Some(Simpler::Value(a)),
        Op::Binary(Sub | Xor) | Op::Checked(CheckedOp::Ssub | CheckedOp::Usub) => Some(Simpler::Const(0)),
        Op::Compare(Eq | Sle | Ule) => Some(Simpler::Const(1)),
        Op::Compare(Ne | Slt | Ult) => Some(Simpler::Const(0)),
        _ => None,
    }
}

fn with_constant(function: &Function, op: Op, a: Value, bits: i64) -> Option<Simpler> {
    use {BinaryOp::*, CheckedOp::*};
    let ty = function.ty(a);
    let all_ones = wrap(ty, -1);
    match (op, bits) {
        (Op::Binary(Add | Sub | Or | Xor | Shl | Lshr | Ashr) | Op::Checked(Sadd | Ssub | Uadd | Usub), 0)
        | (Op::Binary(Mul | Sdiv | Udiv) | Op::Checked(Smul | Umul), 1) => Some(Simpler::Value(a)),
        (Op::Binary(Mul | And) | Op::Checked(Smul | Umul) | Op::Overflows(_) | Op::Compare(Comparison::Ult), 0)
        | (Op::Binary(Srem | Urem), 1) => Some(Simpler::Const(0)),
        (Op::Binary(And), _) if bits == all_ones => Some(Simpler::Value(a)),
        (Op::Binary(Or), _) if bits == all_ones => Some(Simpler::Const(bits)),
        (Op::Binary(Sub), _) => Some(Simpler::WithConst(Op::Binary(Add), a, wrap(ty, bits.wrapping_neg()))),
        (Op::Binary(Urem), 1..) if bits.count_ones() == 1 => Some(Simpler::WithConst(Op::Binary(And), a, bits - 1)),
        (Op::Binary(Xor), 1) if let Some((comparison, x, y)) = function.comparison(a, false) => {
            Some(Simpler::Pair(Op::Compare(comparison), x, y))
        }
        (Op::Binary(Add | Mul | And | Or | Xor), _) => {
            let (inner, first) = operand_and_constant(function, a, op)?;
            Some(Simpler::WithConst(op, inner, evaluate(op, ty, ty, &[first, bits])?))
        }
        (Op::Compare(comparison @ (Comparison::Eq | Comparison::Ne)), _) => equality(function, comparison, a, bits),
        _ => None,
    }
}

/// Simplifies `a == bits` or `a != bits`.
fn equality(function: &Function, comparison: Comparison, a: Value, bits: i64) -> Option<Simpler> {
    let (op, wants_equal) = (Op::Compare(comparison), comparison == Comparison::Eq);
    let unequal = Simpler::Const((!wants_equal).into());
    if is_never_nil(function, a) {
        return Some(unequal);
    }
    if function.ty(a) == Type::Bool {
        return Some(if (bits != 0) == wants_equal { Simpler::Value(a) } else { not(a) });
    }
    let data = function.def_inst(a)?;
    match (data.op, &data.args[..]) {
        (Op::Convert(Conversion::Zext), &[narrow]) => {
            let ty = function.ty(narrow);
            Some(if bits >> width(ty) == 0 { Simpler::WithConst(op, narrow, wrap(ty, bits)) } else { unequal })
        }
        (Op::Select, &[flag, x, y]) => {
            let passes = |value| function.constant(value).map(|constant| (constant == bits) == wants_equal);
            Some(match (passes(x)?, passes(y)?) {
                (true, false) => Simpler::Value(flag),
                (false, true) => not(flag),
                (both, _) => Simpler::Const(both.into()),
            })
        }
        _ => None,
    }
}
