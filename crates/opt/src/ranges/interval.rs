//! Arithmetic on the bounds of signed integers.

use arclight_ir::*;

/// The least and the greatest that a value may be. Results are exact, so they may lie outside any type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Interval {
    pub low: i128,
    pub high: i128,
}

impl Interval {
    pub fn point(value: i64) -> Self {
        Self { low: value.into(), high: value.into() }
    }

    /// Every value of a type.
    pub fn of_type(ty: Type) -> Self {
        match ty.int_bits().unwrap_or(64) {
            1 => Self { low: 0, high: 1 },
            bits => Self { low: -1 << (bits - 1), high: (1 << (bits - 1)) - 1 },
        }
    }

    pub fn fits(self, ty: Type) -> bool {
        self.intersect(Self::of_type(ty)) == self
    }

    pub fn is_natural(self) -> bool {
        self.low >= 0
    }

    pub fn intersect(self, other: Self) -> Self {
        Self { low: self.low.max(other.low), high: self.high.min(other.high) }
    }

    pub fn union(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    /// The bounds of `op`, were it never to wrap. Both operands fit 64 bits.
    pub fn apply(op: BinaryOp, ty: Type, a: Self, b: Self) -> Option<Self> {
        let corners = |combine: fn(i128, i128) -> i128| {
            let all = [combine(a.low, b.low), combine(a.low, b.high), combine(a.high, b.low), combine(a.high, b.high)];
            all.map(|value| Self { low: value, high: value }).into_iter().reduce(Self::union)
        };
        let bits = i128::from(ty.int_bits()?);
        let is_shift = b.is_natural() && b.high < bits;
        match op {
            BinaryOp::Add => corners(|a, b| a + b),
            BinaryOp::Sub => corners(|a, b| a - b),
            BinaryOp::Mul => corners(|a, b| a * b),
            BinaryOp::Sdiv if b.low > 0 => corners(|a, b| a / b),
            BinaryOp::Udiv if b.low > 0 && a.is_natural() => corners(|a, b| a / b),
            BinaryOp::Srem => {
                let largest = (b.low.abs().max(b.high.abs()) - 1).max(0);
                Some(Self { low: a.low.clamp(-largest, 0), high: a.high.clamp(0, largest) })
            }
            BinaryOp::Urem if b.is_natural() => Some(Self { low: 0, high: (b.high - 1).max(0) }),
            BinaryOp::And => {
                let high = [a, b].into_iter().filter(|mask| mask.is_natural()).map(|mask| mask.high).min()?;
                Some(Self { low: 0, high })
            }
            BinaryOp::Or | BinaryOp::Xor if a.is_natural() && b.is_natural() => {
                Some(Self { low: 0, high: (a.high.max(b.high) as u128 + 1).next_power_of_two() as i128 - 1 })
            }
            BinaryOp::Shl if is_shift => corners(|a, b| a << b),
            BinaryOp::Ashr if is_shift => corners(|a, b| a >> b),
            BinaryOp::Lshr if is_shift && a.is_natural() => corners(|a, b| a >> b),
            BinaryOp::Lshr if is_shift => Some(Self { low: 0, high: ((1 << bits) - 1) >> b.low }),
            _ => None,
        }
    }
}
