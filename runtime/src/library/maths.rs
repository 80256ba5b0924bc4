//! The maths functions that have no instruction.

use std::sync::LazyLock;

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
    unary("log1p", f64::ln_1p);
    unary("expm1", f64::exp_m1);
    unary("cbrt", cube_root);
    unary("asinh", |x| c::asinh(x));
    unary("acosh", |x| c::acosh(x));
    unary("atanh", |x| c::atanh(x));
    unary("erf", |x| c::erf(x));
    unary("erfc", |x| c::erfc(x));
    unary("tgamma", |x| c::tgamma(x));
    unary("lgamma", |x| c::lgamma(x));
    unary("round_even", f64::round_ties_even);

    let mut binary =
        |name, function: fn(f64, f64) -> f64| externs.define(name, move |_: &mut Context, x, y| Ok(function(x, y)));
    binary("pow", f64::powf);
    binary("atan2", f64::atan2);
    binary("hypot", f64::hypot);
    binary("fmod", |x, y| x % y);
    binary("remainder", remainder);

    externs.define("fma", |_: &mut Context, x: f64, y, z| Ok(x.mul_add(y, z)));
    externs.define("fmaf", |_: &mut Context, x: f32, y, z| Ok(x.mul_add(y, z)));
    externs.define("ldexp", |_: &mut Context, x, exponent: i64| Ok(c::ldexp(x, exponent.clamp(-9999, 9999) as i32)));
    externs.define("divide_full_width", |_: &mut Context, high, low, divisor, width: usize, is_signed| {
        let result = divide_full_width(high, low, divisor, width, is_signed);
        Ok((result.unwrap_or_default(), result.is_some()))
    });
    // The library has builtins for these two, but IR that version 0.1.0 dumped may call them.
    externs.define("count_ones", |_: &mut Context, bits: u64| Ok(u64::from(bits.count_ones())));
    externs.define("leading_zeros", |_: &mut Context, bits: u64| Ok(u64::from(bits.leading_zeros())));
    externs
        .define("multiply_high", |_: &mut Context, x: u64, y: u64| Ok(((u128::from(x) * u128::from(y)) >> 64) as u64));
}

/// The functions of C's library that Rust lacks, or computes to another last digit.
mod c {
    // SAFETY: these are their signatures, and they take any value.
    unsafe extern "C" {
        pub safe fn asinh(x: f64) -> f64;
        pub safe fn acosh(x: f64) -> f64;
        pub safe fn atanh(x: f64) -> f64;
        pub safe fn erf(x: f64) -> f64;
        pub safe fn erfc(x: f64) -> f64;
        pub safe fn tgamma(x: f64) -> f64;
        pub safe fn lgamma(x: f64) -> f64;
        pub safe fn ldexp(x: f64, exponent: i32) -> f64;
    }
}

/// Swift calls the system's `cbrt`. Linking by that name would find the one in Rust's own runtime, whose last digit
/// often differs, so it is looked up among the loaded libraries.
fn cube_root(x: f64) -> f64 {
    static SYSTEM: LazyLock<Option<extern "C" fn(f64) -> f64>> = LazyLock::new(|| {
        // SAFETY: the result is null, or C's `cbrt`, which has this signature.
        unsafe { std::mem::transmute(libc::dlsym(libc::RTLD_DEFAULT, c"cbrt".as_ptr())) }
    });
    SYSTEM.map_or_else(|| x.cbrt(), |cbrt| cbrt(x))
}

/// The quotient and remainder, if the quotient fits in `width` bits. A signed `high` and `divisor` come extended.
fn divide_full_width(high: u64, low: u64, divisor: u64, width: usize, is_signed: bool) -> Option<(u64, u64)> {
    if is_signed {
        let (dividend, divisor) = (i128::from(high as i64) << width | i128::from(low), i128::from(divisor as i64));
        let quotient = dividend.checked_div(divisor).filter(|quotient| matches!(quotient >> (width - 1), 0 | -1))?;
        return Some((quotient as u64, (dividend % divisor) as u64));
    }
    let (dividend, divisor) = (u128::from(high) << width | u128::from(low), u128::from(divisor));
    let quotient = dividend.checked_div(divisor).filter(|quotient| quotient >> width == 0)?;
    Some((quotient as u64, (dividend % divisor) as u64))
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
