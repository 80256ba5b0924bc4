//! Arithmetic, comparisons and conversions.

use arclight_ir::{self as ir, BinaryOp, CheckedOp, Comparison, Conversion, InstData, Op, UnaryOp};
use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::{InstBuilder, MemFlagsData, Type, Value, types};

use super::body::Body;
use super::{Emitter, machine_type};

impl Body<'_, '_> {
    pub(super) fn scalar(&mut self, data: &InstData) {
        let (args, ty) = (self.values(&data.args), self.function.ty(data.results[0]));
        let result = match data.op {
            Op::Unary(op) => self.unary(op, args[0]),
            Op::Binary(op) => self.binary(op, args[0], args[1]),
            Op::Checked(op) => {
                let (result, overflows) = self.checked(op, data, args[0], args[1]);
                self.out.leave_when(overflows, Emitter::fail);
                result
            }
            Op::Overflows(op) => self.checked(op, data, args[0], args[1]).1,
            Op::Compare(comparison) => self.compare(comparison, args[0], args[1]),
            Op::Convert(conversion) => self.convert(conversion, args[0], self.function.ty(data.args[0]), ty),
            Op::Select => self.out.ins().select(args[0], args[1], args[2]),
            op => unreachable!("{op:?} is no scalar operation"),
        };
        self.define(data.results[0], result);
    }

    pub(super) fn unary(&mut self, op: UnaryOp, a: Value) -> Value {
        let is_byte = self.type_of(a) == types::I8;
        let ins = self.out.ins();
        match op {
            UnaryOp::Fneg => ins.fneg(a),
            UnaryOp::Fabs => ins.fabs(a),
            UnaryOp::Sqrt => ins.sqrt(a),
            UnaryOp::Floor => ins.floor(a),
            UnaryOp::Ceil => ins.ceil(a),
            UnaryOp::Ftrunc => ins.trunc(a),
            UnaryOp::Nearest => ins.nearest(a),
            UnaryOp::Clz => ins.clz(a),
            UnaryOp::Ctz => ins.ctz(a),
            UnaryOp::Popcount => ins.popcnt(a),
            UnaryOp::ByteSwap if is_byte => a,
            UnaryOp::ByteSwap => ins.bswap(a),
        }
    }

    pub(super) fn binary(&mut self, op: BinaryOp, a: Value, b: Value) -> Value {
        let ins = self.out.ins();
        match op {
            BinaryOp::Add => ins.iadd(a, b),
            BinaryOp::Sub => ins.isub(a, b),
            BinaryOp::Mul => ins.imul(a, b),
            BinaryOp::Sdiv => ins.sdiv(a, b),
            BinaryOp::Udiv => ins.udiv(a, b),
            BinaryOp::Srem => ins.srem(a, b),
            BinaryOp::Urem => ins.urem(a, b),
            BinaryOp::And => ins.band(a, b),
            BinaryOp::Or => ins.bor(a, b),
            BinaryOp::Xor => ins.bxor(a, b),
            BinaryOp::Shl => ins.ishl(a, b),
            BinaryOp::Lshr => ins.ushr(a, b),
            BinaryOp::Ashr => ins.sshr(a, b),
            BinaryOp::Fadd => ins.fadd(a, b),
            BinaryOp::Fsub => ins.fsub(a, b),
            BinaryOp::Fmul => ins.fmul(a, b),
            BinaryOp::Fdiv => ins.fdiv(a, b),
        }
    }

    /// The wrapped result, and whether it overflowed. Cranelift fuses a comparison with its branch but not an overflow
    /// flag, so wherever one comparison can tell, it does.
    fn checked(&mut self, op: CheckedOp, data: &InstData, a: Value, b: Value) -> (Value, Value) {
        let constant = |index: usize| self.function.constant(data.args[index]).map(i128::from);
        let (wrapping, overflows) = match (op, constant(0), constant(1)) {
            (CheckedOp::Sadd, _, Some(step)) => (BinaryOp::Add, self.leaves_range(a, step)),
            (CheckedOp::Sadd, Some(step), _) => (BinaryOp::Add, self.leaves_range(b, step)),
            (CheckedOp::Ssub, _, Some(step)) => (BinaryOp::Sub, self.leaves_range(a, -step)),
            (CheckedOp::Usub, ..) => (BinaryOp::Sub, self.out.ins().icmp(IntCC::UnsignedLessThan, a, b)),
            (CheckedOp::Uadd, ..) => {
                let sum = self.out.ins().iadd(a, b);
                return (sum, self.out.ins().icmp(IntCC::UnsignedLessThan, sum, a));
            }
            (CheckedOp::Sadd, ..) => return self.out.ins().sadd_overflow(a, b),
            (CheckedOp::Ssub, ..) => return self.out.ins().ssub_overflow(a, b),
            (CheckedOp::Smul, ..) => return self.out.ins().smul_overflow(a, b),
            (CheckedOp::Umul, ..) => return self.out.ins().umul_overflow(a, b),
        };
        (self.binary(wrapping, a, b), overflows)
    }

    /// Whether adding `step` to a signed integer overflows.
    fn leaves_range(&mut self, a: Value, step: i128) -> Value {
        let max = (1 << (self.type_of(a).bits() - 1)) - 1;
        let (beyond, end) = if step < 0 { (IntCC::SignedLessThan, -max - 1) } else { (IntCC::SignedGreaterThan, max) };
        self.out.ins().icmp_imm_s(beyond, a, (end - step) as i64)
    }

    pub(super) fn compare(&mut self, comparison: Comparison, a: Value, b: Value) -> Value {
        let ins = self.out.ins();
        match comparison {
            Comparison::Eq => ins.icmp(IntCC::Equal, a, b),
            Comparison::Ne => ins.icmp(IntCC::NotEqual, a, b),
            Comparison::Slt => ins.icmp(IntCC::SignedLessThan, a, b),
            Comparison::Sle => ins.icmp(IntCC::SignedLessThanOrEqual, a, b),
            Comparison::Ult => ins.icmp(IntCC::UnsignedLessThan, a, b),
            Comparison::Ule => ins.icmp(IntCC::UnsignedLessThanOrEqual, a, b),
            Comparison::Feq => ins.fcmp(FloatCC::Equal, a, b),
            Comparison::Fne => ins.fcmp(FloatCC::NotEqual, a, b),
            Comparison::Flt => ins.fcmp(FloatCC::LessThan, a, b),
            Comparison::Fle => ins.fcmp(FloatCC::LessThanOrEqual, a, b),
        }
    }

    fn convert(&mut self, conversion: Conversion, a: Value, from: ir::Type, to: ir::Type) -> Value {
        let ty = machine_type(to);
        match conversion {
            Conversion::Trunc if to == ir::Type::Bool => {
                let byte = self.resize(a, ty, false);
                self.out.ins().band_imm_u(byte, 1)
            }
            Conversion::Sext if from == ir::Type::Bool => {
                let bit = self.resize(a, ty, false);
                self.out.ins().ineg(bit)
            }
            Conversion::Trunc | Conversion::Zext => self.resize(a, ty, false),
            Conversion::Sext => self.resize(a, ty, true),
            Conversion::UintToFloat if from == ir::Type::I64 => self.out.ins().fcvt_from_uint(ty, a),
            Conversion::SintToFloat | Conversion::UintToFloat => {
                let wide = self.resize(a, types::I64, conversion == Conversion::SintToFloat);
                self.out.ins().fcvt_from_sint(ty, wide)
            }
            Conversion::FloatToSint => self.float_to_int(a, ty, true),
            Conversion::FloatToUint => self.float_to_int(a, ty, false),
            Conversion::RefToBits | Conversion::BitsToRef => a,
            Conversion::FloatResize | Conversion::Bitcast if from == to => a,
            Conversion::FloatResize if to == ir::Type::F64 => self.out.ins().fpromote(ty, a),
            Conversion::FloatResize => self.out.ins().fdemote(ty, a),
            Conversion::Bitcast => self.out.ins().bitcast(ty, MemFlagsData::new(), a),
        }
    }

    fn resize(&mut self, a: Value, ty: Type, is_signed: bool) -> Value {
        match self.type_of(a).bits().cmp(&ty.bits()) {
            std::cmp::Ordering::Equal => a,
            std::cmp::Ordering::Greater => self.out.ins().ireduce(ty, a),
            std::cmp::Ordering::Less if is_signed => self.out.ins().sextend(ty, a),
            std::cmp::Ordering::Less => self.out.ins().uextend(ty, a),
        }
    }

    /// Neither target converts to fewer than 32 bits.
    fn float_to_int(&mut self, a: Value, ty: Type, is_signed: bool) -> Value {
        if ty.bits() >= 32 {
            let ins = self.out.ins();
            return if is_signed { ins.fcvt_to_sint_sat(ty, a) } else { ins.fcvt_to_uint_sat(ty, a) };
        }
        let (min, max) = ty.bounds(is_signed);
        let (min, max) = (self.out.word(min as i64), self.out.word(max as i64));
        let wide = self.out.ins().fcvt_to_sint_sat(types::I64, a);
        let raised = self.out.ins().smax(wide, min);
        let clamped = self.out.ins().smin(raised, max);
        self.out.ins().ireduce(ty, clamped)
    }
}
