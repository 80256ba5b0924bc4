//! The text form, `.air`, which round-trips.

mod declarations;
mod instructions;
mod parse_function;
mod print;
mod print_function;
mod sources;
mod tokens;

pub use declarations::{declared_at, parse};
pub(crate) use print::signature as signature_text;
pub use print::{Declarations, ty as type_text};
pub use print_function::FunctionText;
pub use tokens::ParseError;

use crate::{Function, Module, Op, Type, Value};

/// The version on the first line of the `.air` files that this release writes. It reads every earlier one too.
pub const FORMAT_VERSION: u32 = 2;

/// The names of the types that are not references or addresses.
const SCALARS: [(&str, Type); 7] = [
    ("bool", Type::Bool),
    ("i8", Type::I8),
    ("i16", Type::I16),
    ("i32", Type::I32),
    ("i64", Type::I64),
    ("f32", Type::F32),
    ("f64", Type::F64),
];

/// The result types that follow from an instruction's operands, and that the text may therefore leave out.
pub(crate) fn implied_types(module: &Module, function: &Function, op: Op, args: &[Value]) -> Option<Vec<Type>> {
    let operand = |index: usize| args.get(index).map(|&arg| function.ty(arg));
    if let Some(callee) = module.callee_signature(op) {
        return Some(callee.results.iter().map(|result| result.ty).collect());
    }
    Some(vec![match op {
        Op::Unary(_) | Op::Binary(_) | Op::Checked(_) | Op::MoveValue | Op::CopyValue => operand(0)?,
        Op::AddressToPointer => Type::I64,
        Op::Select => operand(1)?,
        Op::Overflows(_) | Op::Compare(_) | Op::IsObject | Op::IsInstance(_) | Op::IsUnique(_) => Type::Bool,
        Op::AllocRef(class, _) | Op::StaticRef(class) => Type::object(class),
        Op::StringLiteral(_) => Type::object(crate::ClassId::BYTES),
        Op::BeginCow(_) => return Some(vec![Type::Bool, operand(0)?]),
        Op::GlobalAddr(global) => Type::Addr(module.globals[global].layout),
        Op::RefElementAddr(field, _) => Type::Addr(module.fields[field].layout),
        Op::TailAddr(class, _) => Type::Addr(module.classes[class].element?),
        Op::StructElementAddr(index) => Type::Addr(module.parts(operand(0)?.pointee()?).get(index as usize)?.1),
        Op::Load | Op::Take => module.slot_type(operand(0)?.pointee()?)?,
        _ => return None,
    }])
}
