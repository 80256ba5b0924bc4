//! Arithmetic and conversions, against Rust's.

use arclight_codegen::runtime::{Ending, TrapKind};
use itertools::iproduct;

use crate::harness::{PLAIN, build, call, module};

/// How `body`, over `%a` and `%b` of type `from`, ends for each pair of arguments.
fn evaluate(from: &str, to: &str, body: &str, pairs: &[[u64; 2]]) -> Vec<Option<u64>> {
    let module = module(&format!("func @f(%a: {from}, %b: {from}) -> ({to}) {{\n{body}\nreturn %r\n}}\nexport @f\n"));
    let executable = build(&module, PLAIN);
    let result = |pair: &[u64; 2]| match call(&executable, "f", pair).1.ending {
        Ending::Returned(results) => Some(results[0]),
        Ending::Trapped(trap) if trap.kind == TrapKind::Overflow => None,
        ending => panic!("{ending:?}"),
    };
    pairs.iter().map(result).collect()
}

#[test]
fn checked_arithmetic_traps_exactly_on_overflow() {
    type Operation = fn(i128, i128) -> Option<i128>;
    let operations: [(&str, Operation); 3] =
        [("add", i128::checked_add), ("sub", i128::checked_sub), ("mul", i128::checked_mul)];
    for (bits, sign, (name, exact)) in iproduct!([8, 64], ["s", "u"], operations) {
        let (min, max) = if sign == "s" { (-1i128 << (bits - 1), (1 << (bits - 1)) - 1) } else { (0, (1 << bits) - 1) };
        let word = |number: i128| (number & ((1 << bits) - 1)) as u64;
        let expected = |a, b| exact(a, b).filter(|result| (min..=max).contains(result)).map(word);
        let (ty, edges) = (format!("i{bits}"), [min, min + 1, 0, 1, 2, max - 1, max, (-1).max(min)]);

        let pairs: Vec<_> = iproduct!(edges, edges).map(|(a, b)| [word(a), word(b)]).collect();
        let results = evaluate(&ty, &ty, &format!("%r = checked [{sign}{name}] %a, %b"), &pairs);
        assert_eq!(results, iproduct!(edges, edges).map(|(a, b)| expected(a, b)).collect::<Vec<_>>(), "{sign}{name}");

        let pairs = edges.map(|a| [word(a), 0]);
        for constant in edges {
            let literal = (word(constant) as i64) << (64 - bits) >> (64 - bits);
            let body = |operands| format!("%c = const {literal} : {ty}\n%r = checked [{sign}{name}] {operands}");
            assert_eq!(evaluate(&ty, &ty, &body("%a, %c"), &pairs), edges.map(|a| expected(a, constant)));
            assert_eq!(evaluate(&ty, &ty, &body("%c, %a"), &pairs), edges.map(|a| expected(constant, a)));
        }
    }
}

#[test]
fn floats_become_integers_by_saturating() {
    let floats = [-1e30, -129.5, -1.5, 0.0, 127.9, 255.5, 70_000.0, 1e30, f64::NAN];
    let pairs = floats.map(|float| [float.to_bits(), 0]);
    let convert = |name: &str, to: &str| evaluate("f64", to, &format!("%r = {name} %a : {to}"), &pairs);
    assert_eq!(convert("float_to_sint", "i8"), floats.map(|float| Some(u64::from(float as i8 as u8))));
    assert_eq!(convert("float_to_uint", "i16"), floats.map(|float| Some(u64::from(float as u16))));
    assert_eq!(convert("float_to_sint", "i64"), floats.map(|float| Some(float as i64 as u64)));
    assert_eq!(convert("float_to_uint", "i64"), floats.map(|float| Some(float as u64)));
}

#[test]
fn integers_become_floats_by_their_sign() {
    let convert = |name: &str, from: &str| evaluate(from, "f32", &format!("%r = {name} %a : f32"), &[[u64::MAX, 0]])[0];
    assert_eq!(convert("sint_to_float", "i8"), Some((-1f32).to_bits().into()));
    assert_eq!(convert("uint_to_float", "i8"), Some(255f32.to_bits().into()));
    assert_eq!(convert("uint_to_float", "i64"), Some((u64::MAX as f32).to_bits().into()));
}

#[test]
fn a_switch_takes_its_last_edge_for_any_other_index() {
    for cases in [2, 9] {
        let constants: String = (0..=cases).map(|case| format!("%c{case} = const {case} : i64\n")).collect();
        let edges: String = (0..=cases).map(|case| format!(", bb1(%c{case})")).collect();
        let indices = [0, 1, cases - 1, cases, cases + 1, 1 << 32, u64::MAX];
        let results =
            evaluate("i64", "i64", &format!("{constants}switch %a{edges}\nbb1(%r: i64):"), &indices.map(|i| [i, 0]));
        assert_eq!(results, indices.map(|index| Some(index.min(cases))));
    }
}
