//! The maths functions that have no instruction.

use crate::{Context, Externs};

pub(super) fn register(externs: &mut Externs) {
    let mut unary = |name, function: fn(f64) -> f64| externs.define(name, move |_: &mut Context, x| Ok(function(x)));
    unary("sin", f64::sin);
    unary("cos", f64::cos);
    unary("tan", f64::tan);
    unary("asin", f64::asin);
    unary("acos", f64::acos);
    unary("atan", f64::atan);
    unary("sinh", f64::sinh);
    unary("cosh", f64::cosh);
    unary("tanh", f64::tanh);
    unary("exp", f64::exp);
    unary("exp2", f64::exp2);
    unary("log", f64::ln);
    unary("log2", f64::log2);
    unary("log10", f64::log10);
    unary("cbrt", f64::cbrt);
    unary("round_even", f64::round_ties_even);

    let mut binary =
        |name, function: fn(f64, f64) -> f64| externs.define(name, move |_: &mut Context, x, y| Ok(function(x, y)));
    binary("pow", f64::powf);
    binary("atan2", f64::atan2);
    binary("hypot", f64::hypot);
    binary("fmod", |x, y| x % y);
    binary("remainder", remainder);

    externs.define("fma", |_: &mut Context, x: f64, y, z| Ok(x.mul_add(y, z)));
    // The prelude has builtins for these two, but IR that version 0.1.0 dumped may call them.
    externs.define("count_ones", |_: &mut Context, bits: u64| Ok(u64::from(bits.count_ones())));
    externs.define("leading_zeros", |_: &mut Context, bits: u64| Ok(u64::from(bits.leading_zeros())));
    externs
        .define("multiply_high", |_: &mut Context, x: u64, y: u64| Ok(((u128::from(x) * u128::from(y)) >> 64) as u64));
}

/// What is left of `x` after taking away the nearest multiple of `y`, or the even one of two that are as near.
fn remainder(x: f64, y: f64) -> f64 {
    let divisor = y.abs();
    let rest = x.abs() % divisor;
    let quotient_is_odd = x.abs() % (2.0 * divisor) >= divisor;
    let rounds_up = 2.0 * rest > divisor || (2.0 * rest == divisor && quotient_is_odd);
    x.signum() * if rounds_up { rest - divisor } else { rest }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_remainder_rounds_the_quotient_to_even() {
        assert_eq!([7.5, 5.0, 7.0, -7.0, 0.5].map(|x| remainder(x, 2.0)), [-0.5, 1.0, -1.0, 1.0, 0.5]);
    }
}
