//! The operands, results and edges that each instruction takes, and the forms that it belongs to.

use super::Fault;
use super::expected::{listed, mismatch};
use crate::analysis::Cfg;
use crate::text::implied_types;
use crate::*;

pub(super) fn check(module: &Module, function: &Function, cfg: &Cfg, form: Form) -> Result<(), Fault> {
    let actual =
        function.params().iter().map(|&param| Param { ty: function.ty(param), ownership: function.ownership(param) });
    if !actual.eq(function.signature.params.iter().copied()) {
        return Err(Fault { inst: None, rule: "the entry block's parameters differ from the signature's".into() });
    }
    for &inst in cfg.order.iter().flat_map(|&block| &function.blocks[block].insts) {
        let data = &function.insts[inst];
        let types = |values: &[Value]| values.iter().map(|&value| function.ty(value)).collect::<Vec<_>>();
        let (args, results) = (types(&data.args), types(&data.results));
        if !is_well_typed(module, function, data.op, &args, &results) {
            return Err(Fault::at(inst, mismatch(module, function, data.op, &args, &results)));
        }
        let implied = implied_types(module, function, data.op, &data.args);
        if let Some(implied) = implied.filter(|implied| !all_fit(&results, implied.iter().copied())) {
            let [expected, found] = [implied, results].map(|types| listed(module, types));
            return Err(Fault::at(inst, format!("expected {expected} as the result, found {found}")));
        }
        if !belongs_to(form, data.op, &args) {
            return Err(Fault::at(inst, format!("the {} form does not have this instruction", <&str>::from(form))));
        }
        if !data.results.iter().all(|&result| has_fitting_ownership(function, result)) {
            return Err(Fault::at(inst, "a result's ownership does not suit its type and instruction"));
        }
        check_edges(module, function, data).map_err(|rule| Fault::at(inst, rule))?;
    }
    Ok(())
}

fn all_fit(actual: &[Type], expected: impl IntoIterator<Item = Type, IntoIter: ExactSizeIterator>) -> bool {
    let expected = expected.into_iter();
    actual.len() == expected.len() && actual.iter().zip(expected).all(|(actual, expected)| actual.fits(expected))
}

fn check_edges(module: &Module, function: &Function, data: &InstData) -> Result<(), String> {
    let expected = match data.op {
        Op::Br => 1,
        Op::CondBr => 2,
        Op::Switch => data.edges.len().max(1),
        _ => 0,
    };
    if data.edges.len() != expected {
        return Err(format!("expected {expected} as the number of edges, found {}", data.edges.len()));
    }
    for edge in &data.edges {
        let params = &function.blocks[edge.target].params;
        let args: Vec<_> = edge.args.iter().map(|&arg| function.ty(arg)).collect();
        let expected = params.iter().map(|&param| function.ty(param));
        if !all_fit(&args, expected.clone()) {
            return Err(format!("expected {} on the edge, found {}", listed(module, expected), listed(module, args)));
        }
        if args.iter().any(|ty| ty.pointee().is_some()) {
            return Err("an address cannot be passed along an edge".into());
        }
        if !params.iter().all(|&param| has_fitting_ownership(function, param)) {
            return Err("a block parameter's ownership does not suit its type".into());
        }
    }
    Ok(())
}

fn has_fitting_ownership(function: &Function, value: Value) -> bool {
    let ownership = function.ownership(value);
    match function.def_inst(value).map(|data| data.op) {
        _ if !function.ty(value).is_counted() => ownership == Ownership::Trivial,
        Some(Op::Const(_) | Op::Convert(_)) => ownership == Ownership::Trivial,
        Some(Op::StaticRef(_) | Op::StringLiteral(_)) => ownership == Ownership::Guaranteed,
        Some(Op::AllocRef(..) | Op::Take | Op::BeginCow(_) | Op::MoveValue | Op::CopyValue) => {
            ownership == Ownership::Owned
        }
        _ => ownership != Ownership::Trivial,
    }
}

fn belongs_to(form: Form, op: Op, args: &[Type]) -> bool {
    match op {
        Op::MoveValue | Op::DestroyAddr => form == Form::Uncounted,
        Op::EndLifetime => form != Form::Lowered,
        Op::Assign => form != Form::Lowered || !args[0].is_counted(),
        Op::CopyValue | Op::DestroyValue => form == Form::Counted,
        Op::Retain | Op::Release | Op::DeallocRef(_) | Op::StrongRetainUnowned | Op::LoadWeak | Op::StoreWeak => {
            form == Form::Lowered
        }
        _ => true,
    }
}

/// Checks the operands, and the results that [`implied_types`] does not give.
fn is_well_typed(module: &Module, function: &Function, op: Op, args: &[Type], results: &[Type]) -> bool {
    use Strength::*;
    use Type::{Addr, Bool, I64};
    let is_int = |ty: &Type| ty.int_bits().is_some_and(|bits| bits > 1);
    let strength = |ty: &Type| ty.reference().map(|reference| reference.strength);
    let is_strong = |ty: &Type| strength(ty) == Some(Strong);
    let slot_strength = |layout: &LayoutId| module.slot_type(*layout).and_then(|ty| strength(&ty));
    let has_instances = |class: ClassId| module.classes[class].kind != ClassKind::Union && class != ClassId::BYTES;
    let types_of = |params: &[Param]| params.iter().map(|param| param.ty).collect::<Vec<_>>();

    if let Some(callee) = module.callee_signature(op) {
        let has_receiver = !matches!(op, Op::ClassMethod(_)) || args.first().is_some_and(is_strong);
        return has_receiver && all_fit(args, types_of(&callee.params));
    }
    match (op, args, results) {
        (Op::Const(bits), [], [Bool]) => matches!(bits, 0 | 1),
        (Op::Const(bits), [], [Type::Ref(_)]) => bits <= 0,
        (Op::Const(_), [], [ty]) => ty.pointee().is_none(),
        (Op::Unary(UnaryOp::Clz | UnaryOp::Ctz | UnaryOp::Popcount | UnaryOp::ByteSwap), [a], [_]) => is_int(a),
        (Op::Unary(_), [a], [_]) => a.is_float(),
        (Op::Binary(op), [a, b], [_]) if a == b => match op {
            BinaryOp::Fadd | BinaryOp::Fsub | BinaryOp::Fmul | BinaryOp::Fdiv => a.is_float(),
            BinaryOp::And | BinaryOp::Or | BinaryOp::Xor => a.int_bits().is_some(),
            _ => is_int(a),
        },
        (Op::Checked(_) | Op::Overflows(_), [a, b], [_]) => a == b && is_int(a),
        (Op::Compare(comparison), [a, b], [_]) if a.fits(*b) => match comparison {
            Comparison::Eq | Comparison::Ne => a.int_bits().is_some() || a.reference().is_some(),
            Comparison::Feq | Comparison::Fne | Comparison::Flt | Comparison::Fle => a.is_float(),
            _ => is_int(a),
        },
        (Op::Convert(conversion), [from], [to]) => is_conversion(conversion, *from, *to),
        (Op::Select, [Bool, a, b], [_]) => a.fits(*b) && !a.is_counted() && a.pointee().is_none(),
        (Op::CondFail(..) | Op::CondBr, [Bool], []) | (Op::Br, [], []) => true,
        (Op::Switch, [index], []) => is_int(index),
        (Op::Return, _, []) => all_fit(args, types_of(&function.signature.results)),
        (Op::Trap(..), _, []) => args.iter().all(|ty| ty.reference().is_some()),

        (Op::AllocRef(class, _), [] | [I64], [_]) => {
            has_instances(class) && module.classes[class].element.iter().len() == args.len()
        }
        (Op::DeallocRef(class), [object], []) => has_instances(class) && is_strong(object),
        (Op::StaticRef(class), [], [_]) => has_instances(class),
        (Op::StringLiteral(_) | Op::GlobalAddr(_), [], [_]) | (Op::AllocStack, [], [Addr(_)]) => true,
        (Op::IsObject, [Type::Ref(_)], [_]) | (Op::EndLifetime, [Type::Ref(_)], []) => true,
        (Op::IsInstance(_) | Op::RefElementAddr(..), [object], [_]) | (Op::BeginCow(_), [object], [_, _]) => {
            is_strong(object)
        }
        (Op::ManualRetain | Op::ManualRelease, [object], []) => is_strong(object),
        (Op::IsUnique(_), [Addr(slot)], [_]) => slot_strength(slot) == Some(Strong),
        (Op::Weaken, [strong], [weaker]) | (Op::Strengthen, [weaker], [strong]) => {
            is_strong(strong) && strength(weaker).is_some_and(|strength| strength != Strong)
        }

        (Op::TailAddr(ClassId::BYTES, _), [bytes, I64], [Addr(byte)]) => {
            is_strong(bytes) && module.slot_type(*byte) == Some(Type::I8)
        }
        (Op::TailAddr(class, _), [buffer, I64], [_]) => is_strong(buffer) && module.classes[class].element.is_some(),
        (Op::StructElementAddr(index), [Addr(record)], [_]) => (index as usize) < module.parts(*record).len(),
        (Op::PointerToAddress, [I64], [Addr(_)]) | (Op::AddressToPointer, [Addr(_)], [_]) => true,
        (Op::Load | Op::Take, [Addr(slot)], [_]) => module.slot_type(*slot).is_some(),
        (Op::Init | Op::Assign, [value, Addr(slot)], []) => module.slot_type(*slot).is_some_and(|ty| value.fits(ty)),
        (Op::MoveElements, [target @ Addr(_), source, I64], []) => target == source,
        (Op::DestroyAddr | Op::CheckAccess(_) | Op::BeginAccess(_) | Op::EndAccess, [Addr(_)], []) => true,

        (Op::MoveValue | Op::CopyValue, [value], [_]) | (Op::DestroyValue | Op::Retain | Op::Release, [value], []) => {
            value.is_counted()
        }
        (Op::StrongRetainUnowned, [unowned], [strong]) => strength(unowned) == Some(Unowned) && is_strong(strong),
        (Op::LoadWeak, [Addr(slot)], [strong]) | (Op::StoreWeak, [strong, Addr(slot)], []) => {
            slot_strength(slot) == Some(Weak) && is_strong(strong)
        }
        (Op::LoadWeak, [weak], [strong]) => strength(weak) == Some(Weak) && is_strong(strong),
        _ => false,
    }
}

fn is_conversion(conversion: Conversion, from: Type, to: Type) -> bool {
    use Type::{F32, F64, I32, I64, Ref};
    let widths = from.int_bits().zip(to.int_bits());
    match conversion {
        Conversion::Trunc => widths.is_some_and(|(from, to)| from > to),
        Conversion::Sext | Conversion::Zext => widths.is_some_and(|(from, to)| from < to),
        Conversion::SintToFloat | Conversion::UintToFloat => from.int_bits().is_some() && to.is_float(),
        Conversion::FloatToSint | Conversion::FloatToUint => from.is_float() && to.int_bits().is_some(),
        Conversion::FloatResize => matches!((from, to), (F32, F64) | (F64, F32)),
        Conversion::Bitcast => matches!((from, to), (I32, F32) | (F32, I32) | (I64, F64) | (F64, I64)),
        Conversion::RefToBits => matches!((from, to), (Ref(_), I64)),
        Conversion::BitsToRef => matches!((from, to), (I64, Ref(_))),
    }
}
