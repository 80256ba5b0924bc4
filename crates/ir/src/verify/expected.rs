//! Says in words what an instruction needs, once its types have been found wrong.

use itertools::Itertools;

use crate::text::type_text;
use crate::*;

/// Types as the text form writes them: one by itself, and any other number in parentheses.
pub(crate) fn listed(module: &Module, types: impl IntoIterator<Item = Type>) -> String {
    let types = types.into_iter().map(|ty| type_text(module, ty)).collect_vec();
    match &types[..] {
        [] => "nothing".into(),
        [only] => format!("`{only}`"),
        _ => format!("`({})`", types.iter().format(", ")),
    }
}

/// What is wrong with an instruction that has these operands and results.
pub(crate) fn mismatch(module: &Module, function: &Function, op: Op, args: &[Type], results: &[Type]) -> String {
    let differ = |expected: &[Type], found: &[Type], role: &str| {
        let is_weaker = |(a, b): (&Type, &Type)| a.reference().is_some() && b.reference().is_some() && !a.fits(*b);
        let hint = if expected.iter().zip(found).any(is_weaker) { " (`weaken` and `strengthen` convert)" } else { "" };
        let [expected, found] = [expected, found].map(|types| listed(module, types.iter().copied()));
        format!("expected {expected} {role}, found {found}{hint}")
    };
    let types_of = |params: &[Param]| params.iter().map(|param| param.ty).collect_vec();
    let slot = args.get(1).and_then(|address| module.slot_type(address.pointee()?));
    match (op, module.callee_signature(op), slot) {
        (_, Some(callee), _) => differ(&types_of(&callee.params), args, "as arguments"),
        (Op::Return, ..) => differ(&types_of(&function.signature.results), args, "to return"),
        (Op::Init | Op::Assign, _, Some(slot)) if args.len() == 2 => differ(&[slot], &args[..1], "for the slot"),
        _ => {
            let result =
                if results.is_empty() { "".into() } else { format!(" giving {}", listed(module, results.to_vec())) };
            format!("expected {}, found {}{result}", operands(op), listed(module, args.to_vec()))
        }
    }
}

fn operands(op: Op) -> &'static str {
    use Op::*;
    match op {
        Const(_) => "a type after `:` that the constant fits (a reference is `nil` or negative)",
        Unary(UnaryOp::Clz | UnaryOp::Ctz | UnaryOp::Popcount | UnaryOp::ByteSwap) | Switch => "an integer",
        Unary(_) => "a float",
        Binary(BinaryOp::Fadd | BinaryOp::Fsub | BinaryOp::Fmul | BinaryOp::Fdiv)
        | Compare(Comparison::Feq | Comparison::Fne | Comparison::Flt | Comparison::Fle) => "two floats of one type",
        Compare(Comparison::Eq | Comparison::Ne) => "two integers, Booleans or references of one type",
        Binary(_) | Checked(_) | Overflows(_) | Compare(_) => "two integers of one type",
        Convert(_) => "one value, and after `:` a type that this conversion makes of it",
        Select => "a `bool`, and two values of one type that is not counted",
        CondFail(..) | CondBr => "a `bool`",
        AllocRef(..) => "a class that has instances, with an `i64` capacity only if it is a buffer",
        StaticRef(_) => "a class that has instances, and no operand",
        DeallocRef(_) => "a strong reference, and a class that has instances",
        StringLiteral(_) | GlobalAddr(_) | Br => "no operand",
        AllocStack => "no operand, and an address type after `:`",
        IsObject | EndLifetime => "a reference",
        Trap(..) => "only references",
        IsInstance(_) | RefElementAddr(..) | BeginCow(_) | ManualRetain | ManualRelease => "a strong reference",
        IsUnique(_) => "the address of a strong slot",
        Weaken => "a strong reference, and a weaker type after `:`",
        Strengthen => "a weak, unowned or unmanaged reference, and a strong type after `:`",
        TailAddr(..) => "a strong reference, an `i64` index and a buffer's class (for `$Bytes`, then `: *i8`)",
        StructElementAddr(_) => "the address of a record that has this part",
        PointerToAddress => "an `i64`, and an address type after `:`",
        AddressToPointer | DestroyAddr | CheckAccess(_) | BeginAccess(_) | EndAccess => "an address",
        Load | Take => "the address of one slot",
        Init | Assign => "a value, and then the address of one slot",
        MoveElements => "two addresses of one type, and an `i64` count",
        MoveValue | CopyValue | DestroyValue | Retain | Release => "a counted reference",
        StrongRetainUnowned => "an unowned reference, and a strong type after `:`",
        LoadWeak => "a weak reference or its address, and a strong type after `:`",
        StoreWeak => "a strong reference, and the address of a weak slot",
        Apply(_) | ClassMethod(_) | ApplyExtern(_) | Return => "what the signature lists",
    }
}
