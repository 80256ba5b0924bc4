//! How each instruction is spelled: `mnemonic [attribute] operands, immediates`.

use crate::*;

/// The instructions that have no immediate, with their mnemonics and attributes.
const PLAIN: [(Op, &str, Option<&str>); 27] = [
    (Op::Select, "select", None),
    (Op::IsObject, "is_object", None),
    (Op::Weaken, "weaken", None),
    (Op::Strengthen, "strengthen", None),
    (Op::AllocStack, "alloc_stack", None),
    (Op::PointerToAddress, "pointer_to_address", None),
    (Op::AddressToPointer, "address_to_pointer", None),
    (Op::Load, "load", None),
    (Op::Take, "load", Some("take")),
    (Op::Init, "store", Some("init")),
    (Op::Assign, "store", Some("assign")),
    (Op::DestroyAddr, "destroy_addr", None),
    (Op::MoveElements, "move_elements", None),
    (Op::EndAccess, "end_access", None),
    (Op::EndLifetime, "end_lifetime", None),
    (Op::ManualRetain, "manual_retain", None),
    (Op::ManualRelease, "manual_release", None),
    (Op::MoveValue, "move_value", None),
    (Op::CopyValue, "copy_value", None),
    (Op::DestroyValue, "destroy_value", None),
    (Op::StrongRetainUnowned, "strong_retain_unowned", None),
    (Op::LoadWeak, "load_weak", None),
    (Op::StoreWeak, "store_weak", None),
    (Op::Br, "br", None),
    (Op::CondBr, "cond_br", None),
    (Op::Switch, "switch", None),
    (Op::Return, "return", None),
];

/// The instructions whose mnemonic also names the strength of their operand.
const COUNTING: [(Op, Strength, &str); 6] = [
    (Op::Retain, Strength::Strong, "strong_retain"),
    (Op::Release, Strength::Strong, "strong_release"),
    (Op::Retain, Strength::Unowned, "unowned_retain"),
    (Op::Release, Strength::Unowned, "unowned_release"),
    (Op::Retain, Strength::Weak, "weak_retain"),
    (Op::Release, Strength::Weak, "weak_release"),
];

impl Function {
    /// The name of an instruction in the text form, such as `strong_retain`.
    pub fn mnemonic(&self, inst: Inst) -> &'static str {
        spelling(self, inst).0
    }
}

/// An instruction's mnemonic, and its attribute unless that is the default.
pub(super) fn spelling(function: &Function, inst: Inst) -> (&'static str, Option<&'static str>) {
    let data = &function.insts[inst];
    let immutable = |mutability| (mutability == Mutability::Immutable).then_some("immutable");
    match data.op {
        Op::Const(_) => ("const", None),
        Op::Unary(op) => (op.into(), None),
        Op::Binary(op) => (op.into(), None),
        Op::Convert(op) => (op.into(), None),
        Op::Checked(op) => ("checked", Some(op.into())),
        Op::Overflows(op) => ("overflows", Some(op.into())),
        Op::Compare(op) => ("cmp", Some(op.into())),
        Op::CondFail(kind, _) => ("cond_fail", Some(kind.into())),
        Op::Trap(kind, _) => ("trap", Some(kind.into())),
        Op::AllocRef(_, placement) => ("alloc_ref", (placement == Placement::Stack).then_some("stack")),
        Op::DeallocRef(_) => ("dealloc_ref", None),
        Op::StaticRef(_) => ("static_ref", None),
        Op::StringLiteral(_) => ("string_literal", None),
        Op::IsInstance(_) => ("is_instance", None),
        Op::IsUnique(seen) => ("is_unique", Some(seen.into())),
        Op::BeginCow(seen) => ("begin_cow_mutation", Some(seen.into())),
        Op::GlobalAddr(_) => ("global_addr", None),
        Op::RefElementAddr(_, mutability) => ("ref_element_addr", immutable(mutability)),
        Op::TailAddr(_, mutability) => ("ref_tail_addr", immutable(mutability)),
        Op::StructElementAddr(_) => ("struct_element_addr", None),
        Op::CheckAccess(access) => ("check_access", Some(access.into())),
        Op::BeginAccess(access) => ("begin_access", Some(access.into())),
        Op::Apply(_) | Op::ApplyExtern(_) => ("apply", None),
        Op::ClassMethod(_) => ("class_method", None),
        Op::Retain | Op::Release => {
            let strength = strength_of(function, &data.args).unwrap_or(Strength::Strong);
            let found = COUNTING.iter().find(|entry| (entry.0, entry.1) == (data.op, strength));
            (found.map_or("unmanaged_count", |entry| entry.2), None)
        }
        op => PLAIN.iter().find(|entry| entry.0 == op).map(|entry| (entry.1, entry.2)).expect("a plain instruction"),
    }
}

fn strength_of(function: &Function, args: &[Value]) -> Option<Strength> {
    Some(function.ty(*args.first()?).reference()?.strength)
}

/// An instruction's immediate, as the parser found it.
#[derive(Clone, Copy)]
pub(super) enum Immediate {
    None,
    Number(i64),
    String(StringId),
    Class(ClassId),
    Field(FieldId),
    Selector(SelectorId),
    Function(FuncId),
    Extern(ExternId),
    Global(GlobalId),
}

/// The inverse of [`spelling`].
pub(super) fn recognise(
    mnemonic: &str,
    attribute: Option<&str>,
    immediate: Immediate,
    function: &Function,
    args: &[Value],
) -> Option<Op> {
    use Immediate as I;
    Some(match (mnemonic, immediate) {
        ("const", I::Number(bits)) => Op::Const(bits),
        ("checked", I::None) => Op::Checked(attribute?.parse().ok()?),
        ("overflows", I::None) => Op::Overflows(attribute?.parse().ok()?),
        ("cmp", I::None) => Op::Compare(attribute?.parse().ok()?),
        ("cond_fail", I::String(message)) => Op::CondFail(attribute?.parse().ok()?, message),
        ("trap", I::String(message)) => Op::Trap(attribute?.parse().ok()?, message),
        ("alloc_ref", I::Class(class)) => Op::AllocRef(class, attribute.unwrap_or("heap").parse().ok()?),
        ("dealloc_ref", I::Class(class)) => Op::DeallocRef(class),
        ("static_ref", I::Class(class)) => Op::StaticRef(class),
        ("string_literal", I::String(text)) => Op::StringLiteral(text),
        ("is_instance", I::Class(class)) => Op::IsInstance(class),
        ("is_unique", I::None) => Op::IsUnique(attribute?.parse().ok()?),
        ("begin_cow_mutation", I::None) => Op::BeginCow(attribute?.parse().ok()?),
        ("global_addr", I::Global(global)) => Op::GlobalAddr(global),
        ("ref_element_addr", I::Field(field)) => {
            Op::RefElementAddr(field, attribute.unwrap_or("mutable").parse().ok()?)
        }
        ("ref_tail_addr", I::Class(class)) => Op::TailAddr(class, attribute.unwrap_or("mutable").parse().ok()?),
        ("struct_element_addr", I::Number(index)) => Op::StructElementAddr(index.try_into().ok()?),
        ("check_access", I::None) => Op::CheckAccess(attribute?.parse().ok()?),
        ("begin_access", I::None) => Op::BeginAccess(attribute?.parse().ok()?),
        ("apply", I::Function(callee)) => Op::Apply(callee),
        ("apply", I::Extern(callee)) => Op::ApplyExtern(callee),
        ("class_method", I::Selector(selector)) => Op::ClassMethod(selector),
        (_, I::None) => {
            let plain = PLAIN.iter().find(|entry| (entry.1, entry.2) == (mnemonic, attribute));
            let counting =
                COUNTING.iter().find(|entry| entry.2 == mnemonic && Some(entry.1) == strength_of(function, args));
            (plain.map(|entry| entry.0))
                .or(counting.map(|entry| entry.0))
                .or(mnemonic.parse().ok().map(Op::Unary))
                .or(mnemonic.parse().ok().map(Op::Binary))
                .or(mnemonic.parse().ok().map(Op::Convert))?
        }
        _ => return None,
    })
}
