//! The instruction set. An [`Op`] holds an instruction's immediates; its operands are in [`InstData`](crate::InstData).
//!
//! Each variant's comment opens with `results = operands`.

use strum::{EnumString, IntoStaticStr};

use crate::{ClassId, ExternId, FieldId, FuncId, GlobalId, SelectorId, StringId};

/// What an instruction does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    // Scalars.
    /// `value =`. By the result's type: 0 or 1; an integer, sign-extended; the bits of an `f64` (for `F32` too);
    /// nil (0) or an immediate (negative).
    Const(i64),
    /// `result = a`
    Unary(UnaryOp),
    /// `result = a, b`, all of one type.
    Binary(BinaryOp),
    /// `result = a, b`. Traps on overflow.
    Checked(CheckedOp),
    /// `flag = a, b`: whether the checked operation would trap.
    Overflows(CheckedOp),
    /// `flag = a, b`. `Eq` and `Ne` also compare references, by identity.
    Compare(Comparison),
    /// `result = a`
    Convert(Conversion),
    /// `result = flag, a, b`, for types that are not counted.
    Select,
    /// `= flag`. Traps with this message if the flag is set.
    CondFail(TrapKind, StringId),

    // Objects.
    /// `object =`, or `buffer = capacity`. The fields are uninitialised, except that a buffer's count is 0 and its
    /// capacity is at least the one asked for. All fields must be initialised before the object can die.
    AllocRef(ClassId, Placement),
    /// `object =`: the class's one immortal instance, with all fields zero. It is never unique.
    StaticRef(ClassId),
    /// `bytes =`: an immortal instance of [`ClassId::BYTES`].
    StringLiteral(StringId),
    /// `flag = reference`: whether it is neither nil nor an immediate.
    IsObject,
    /// `flag = object`: whether it is an instance of the class or a subclass, or a member of the union.
    IsInstance(ClassId),
    /// `flag = address`: whether the strong slot there holds the only strong reference to an object. This counts as a
    /// write to the slot.
    IsUnique(Uniqueness),
    /// `flag, same = reference`: [`Op::IsUnique`] for a variable that became SSA values. Takes its operand's count.
    BeginCow(Uniqueness),
    /// `weaker = strong`: an unowned, weak or unmanaged reference, by the result's type.
    Weaken,
    /// `strong = weaker`. If the object has died, a weak reference gives nil and an unowned one traps.
    Strengthen,

    // Addresses. One that points into an object is valid while the reference that it came from is alive.
    /// `address =`: an uninitialised slot or record in the frame, named after the result.
    AllocStack,
    /// `address =`. Globals start as zeros, and are never released. In a program that starts threads, a load of a
    /// one-byte global acquires and a store releases, so that a flag can say that other memory is ready.
    GlobalAddr(GlobalId),
    /// `address = object`
    RefElementAddr(FieldId, Mutability),
    /// `address = buffer, index` of an element, unchecked. The class is the buffer's, or [`ClassId::BYTES`].
    TailAddr(ClassId, Mutability),
    /// `address = address` of a record's part.
    StructElementAddr(u32),
    /// `address = integer`. Nothing is known of the memory there, so every access to it stays as it is written. It is
    /// memory with no other name, or else memory that [`Op::AddressToPointer`] has given out.
    PointerToAddress,
    /// `integer = address`. This counts as reading and overwriting all that is there. The front end repeats it, in the
    /// same function, between each use of the memory through the pointer and each use by name.
    AddressToPointer,

    // Memory. Each of the first four works on one slot.
    /// `value = address`
    Load,
    /// `value = address`. Moves the value out, and leaves the slot uninitialised.
    Take,
    /// `= value, address`. Stores to a slot that was never initialised, or has been taken or destroyed.
    Init,
    /// `= value, address`. Stores to an initialised slot, then lets go of the old value. In the lowered form, only for
    /// types that are not counted.
    Assign,
    /// `= address`. Ends the lifetime of all that a slot or record holds, first to last. Uncounted form only.
    DestroyAddr,
    /// `= target, source, count`. Moves buffer elements between two `TailAddr`s, whose ranges may overlap. The source
    /// is left uninitialised, unless its elements hold no counted reference.
    MoveElements,

    // Dynamic exclusivity. Two accesses conflict if they are to one address and either modifies.
    /// `= address`. Traps if a conflicting access is open.
    CheckAccess(Access),
    /// `= address`. Checks likewise, and opens an access.
    BeginAccess(Access),
    /// `= address`. Closes the access that was opened on this same value.
    EndAccess,

    // Calls.
    /// `results = arguments`
    Apply(FuncId),
    /// `results = receiver, arguments`. Calls the implementation in the receiver's class or nearest superclass.
    ClassMethod(SelectorId),
    /// `results = arguments`
    ApplyExtern(ExternId),

    // Lifetimes.
    /// `= reference`: a use that does nothing, so the value lives at least until here. Not in the lowered form.
    EndLifetime,
    /// `same = reference`, which holds a count of its own from here on. Uncounted form only.
    MoveValue,
    /// `= object`: a retain that the program itself asks for.
    ManualRetain,
    /// `= object`: a release that the program itself asks for.
    ManualRelease,
    /// `copy = reference`. Counted form only.
    CopyValue,
    /// `= reference`. Counted form only.
    DestroyValue,

    // Lowered form only. There `Load`, `Weaken` and `Strengthen` count nothing.
    /// `= reference`: `strong_retain`, `unowned_retain` or `weak_retain`, by the operand's strength.
    Retain,
    /// `= reference`: `strong_release`, `unowned_release` or `weak_release`, by the operand's strength.
    Release,
    /// `= object`. Frees a unique heap object of exactly this class without releasing its fields. The class must have
    /// no deinit and no weaker references. Does nothing to nil.
    DeallocRef(ClassId),
    /// `strong = unowned`. Traps if the object has died, and retains it otherwise.
    StrongRetainUnowned,
    /// `strong = weak`, or the address of a weak slot. Gives nil if the object has died, and retains it otherwise.
    LoadWeak,
    /// `= strong, address`. Initialises a weak slot, and counts it in the object's side table.
    StoreWeak,

    // Terminators.
    /// Follows the one edge.
    Br,
    /// `= flag`. Follows the first edge if the flag is set, and the second otherwise.
    CondBr,
    /// `= integer`. Follows the edge with that index, or the last one if there is none.
    Switch,
    /// `= results`
    Return,
    /// `= kept`. Ends the program, and releases nothing. The operands are the references whose lifetimes have not
    /// ended: listing them keeps them alive up to here. It also follows a call that never returns.
    Trap(TrapKind, StringId),
}

impl Op {
    /// Whether the instruction ends a block.
    #[inline]
    pub fn is_terminator(self) -> bool {
        matches!(self, Self::Br | Self::CondBr | Self::Switch | Self::Return | Self::Trap(..))
    }

    /// Whether the instruction calls a function.
    #[inline]
    pub fn is_call(self) -> bool {
        matches!(self, Self::Apply(_) | Self::ClassMethod(_) | Self::ApplyExtern(_))
    }

    /// Whether the result is an address within what the first operand refers to.
    #[inline]
    pub fn is_projection(self) -> bool {
        matches!(self, Self::RefElementAddr(..) | Self::TailAddr(..) | Self::StructElementAddr(_))
    }

    /// Whether the results depend on the operands alone, and the instruction neither traps nor changes anything.
    /// It may still need the test that guards it, as a division or `IsInstance` does.
    #[inline]
    pub fn is_pure(self) -> bool {
        use Op::*;
        self.is_projection()
            || matches!(self, Const(_) | Unary(_) | Binary(_) | Overflows(_) | Compare(_) | Convert(_) | Select)
            || matches!(self, StaticRef(_) | StringLiteral(_) | IsObject | IsInstance(_) | GlobalAddr(_))
            || self == PointerToAddress
    }
}

impl Comparison {
    /// The comparison that holds exactly when this one of `a` and `b` does not. Ordering floats has none, for NaN.
    pub fn opposite<T>(self, a: T, b: T) -> Option<(Self, T, T)> {
        Some(match self {
            Self::Eq => (Self::Ne, a, b),
            Self::Ne => (Self::Eq, a, b),
            Self::Feq => (Self::Fne, a, b),
            Self::Fne => (Self::Feq, a, b),
            Self::Slt => (Self::Sle, b, a),
            Self::Sle => (Self::Slt, b, a),
            Self::Ult => (Self::Ule, b, a),
            Self::Ule => (Self::Ult, b, a),
            Self::Flt | Self::Fle => return None,
        })
    }
}

impl CheckedOp {
    /// The operation that gives the same wherever this one does not trap.
    pub fn wrapping(self) -> BinaryOp {
        match self {
            Self::Sadd | Self::Uadd => BinaryOp::Add,
            Self::Ssub | Self::Usub => BinaryOp::Sub,
            Self::Smul | Self::Umul => BinaryOp::Mul,
        }
    }
}

/// Declares a set of choices, each written in the text form as its name in snake case.
macro_rules! choices {
    ($($(#[$meta:meta])* $name:ident { $($(#[$variant_meta:meta])* $variant:ident),* $(,)? })*) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, EnumString, IntoStaticStr)]
        #[strum(serialize_all = "snake_case")]
        #[allow(missing_docs)]
        $(#[$meta])*
        pub enum $name { $($(#[$variant_meta])* $variant),* }
    )*};
}
pub(crate) use choices;

choices! {
    /// An operation on one number. `Nearest` rounds ties to even.
    UnaryOp { Fneg, Fabs, Sqrt, Floor, Ceil, Ftrunc, Nearest, Clz, Ctz, Popcount, ByteSwap }

    /// An operation that never traps. Integers wrap, and shifts take their amount modulo the width. A division must be
    /// guarded against a zero divisor and against overflow. `And`, `Or` and `Xor` also take Booleans.
    BinaryOp { Add, Sub, Mul, Sdiv, Udiv, Srem, Urem, And, Or, Xor, Shl, Lshr, Ashr, Fadd, Fsub, Fmul, Fdiv }

    /// Signed or unsigned arithmetic that may overflow.
    CheckedOp { Sadd, Ssub, Smul, Uadd, Usub, Umul }

    /// A comparison. Swap the operands for "greater". Only `Fne` holds for NaN.
    Comparison { Eq, Ne, Slt, Sle, Ult, Ule, Feq, Fne, Flt, Fle }

    /// A change of type. Floats become integers by rounding toward zero, and saturate.
    Conversion {
        Trunc, Sext, Zext, SintToFloat, UintToFloat, FloatToSint, FloatToUint, FloatResize,
        /// Between an integer and a float of one width.
        Bitcast,
        /// A reference's word as an `I64`. Except on string bytes, this exposes the object's identity.
        RefToBits,
        /// An `I64` that is zero or negative, as nil or an immediate.
        BitsToRef,
    }

    /// Why a program stopped.
    TrapKind { #[strum(serialize = "nil-unwrap")] NilUnwrap, Overflow, Index, Divide, Cast, Exclusivity, Precondition, Fatal, Memory }

    /// Where an object's memory is.
    Placement {
        Heap,
        /// In the frame. Only the optimiser chooses this, for an object that dies before the frame ends and before
        /// this instruction runs again. It is counted and destroyed as usual, but its memory is not freed.
        Stack,
    }

    /// What the front end promises about a field or element.
    Mutability {
        Mutable,
        /// It changes only after a uniqueness test has found its object unique, as an array's element does. So it
        /// stays as it is while any one reference to the object is held. A field that is only ever initialised needs no such promise.
        Immutable,
    }

    /// Who sees the answer of a uniqueness check.
    Uniqueness {
        /// The program does, so optimisation must keep it.
        Observed,
        /// It only chooses between writing in place and copying first, which behave alike.
        Internal,
        /// It only chooses how to release the object.
        Release,
    }

    /// The kind of an exclusive access.
    Access { Read, Modify }
}
