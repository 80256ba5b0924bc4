//! The types of values, the shapes of memory, and who owns what.

use strum::{EnumString, IntoStaticStr};

use crate::{ClassId, LayoutId, Name};

/// The type of a value. Integers have no sign: operations do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Type {
    Bool,
    I8,
    I16,
    I32,
    I64,
    F32,
    F64,
    Ref(RefType),
    /// The address of memory. It may be passed to a function as an `inout` argument, but never stored, returned or
    /// passed along an edge. While the callee runs, nothing else touches that memory.
    Addr(LayoutId),
}

/// The type of a reference.
///
/// A reference word that is zero (nil) or negative (an *immediate*, such as a short string) points at no object, and
/// counting it does nothing.
///
/// `class` and `nullable` are claims by the front end about a value where it is defined. There are no cast
/// instructions: a reference may be used wherever one of the same strength is expected.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct RefType {
    /// The object is an instance of this class, of a subclass, or of a member of this union.
    pub class: ClassId,
    /// Which count the reference holds.
    pub strength: Strength,
    /// Whether the word may be nil or an immediate.
    pub nullable: bool,
}

/// Which of an object's counts a reference holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, EnumString, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Strength {
    /// Keeps the object alive.
    Strong,
    /// Keeps the object's memory, so that a read after its death can trap.
    Unowned,
    /// Points at, and keeps, the object's side table.
    Weak,
    /// Holds no count.
    Unmanaged,
}

impl Type {
    /// A strong reference that always points at an object.
    pub fn object(class: ClassId) -> Self {
        Self::Ref(RefType { class, strength: Strength::Strong, nullable: false })
    }

    /// A strong reference that may be nil or an immediate.
    pub fn nullable(class: ClassId) -> Self {
        Self::Ref(RefType { class, strength: Strength::Strong, nullable: true })
    }

    /// This type, allowing nil if it is a reference.
    #[inline]
    pub fn or_nil(self) -> Self {
        self.reference().map_or(self, |reference| Self::Ref(RefType { nullable: true, ..reference }))
    }

    /// The reference type, if this is one.
    #[inline]
    pub fn reference(self) -> Option<RefType> {
        if let Self::Ref(reference) = self { Some(reference) } else { None }
    }

    /// The class that a strong reference keeps alive.
    #[inline]
    pub fn strong_class(self) -> Option<ClassId> {
        self.reference().filter(|reference| reference.strength == Strength::Strong).map(|reference| reference.class)
    }

    /// The layout that an address points at.
    #[inline]
    pub fn pointee(self) -> Option<LayoutId> {
        if let Self::Addr(layout) = self { Some(layout) } else { None }
    }

    /// Whether values of this type hold a strong, unowned or weak count.
    #[inline]
    pub fn is_counted(self) -> bool {
        self.reference().is_some_and(|reference| reference.strength != Strength::Unmanaged)
    }

    /// The width of a Boolean or an integer.
    pub fn int_bits(self) -> Option<u32> {
        match self {
            Self::Bool => Some(1),
            Self::I8 => Some(8),
            Self::I16 => Some(16),
            Self::I32 => Some(32),
            Self::I64 => Some(64),
            _ => None,
        }
    }

    /// Whether this is `F32` or `F64`.
    pub fn is_float(self) -> bool {
        matches!(self, Self::F32 | Self::F64)
    }

    /// Whether a value of this type may stand where `other` is expected.
    pub fn fits(self, other: Self) -> bool {
        match (self, other) {
            (Self::Ref(a), Self::Ref(b)) => a.strength == b.strength,
            _ => self == other,
        }
    }
}

/// The shape of a variable, field or element in memory.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Layout {
    /// One scalar or reference. A slot may always hold nil, so its reference type is nullable.
    Slot(Type),
    /// Named parts, in the order in which they are released.
    Record {
        /// Unique among the module's records.
        name: Name,
        /// Each part's name and shape.
        parts: Vec<(Name, LayoutId)>,
    },
}

/// Whether a value holds a count of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, EnumString, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Ownership {
    /// There is nothing to count: a scalar, an address, nil or an immediate.
    Trivial,
    /// Holds one count, which it hands on or gives up exactly once.
    Owned,
    /// Holds no count: something else keeps the object for as long as this value is used.
    Guaranteed,
}

/// A parameter or result of a function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Param {
    /// Its type.
    pub ty: Type,
    /// `Trivial` exactly when the type is not counted.
    pub ownership: Ownership,
}

impl Param {
    /// Passed with its count, if it has one: the convention for results and `consuming` parameters.
    pub fn owned(ty: Type) -> Self {
        Self { ty, ownership: if ty.is_counted() { Ownership::Owned } else { Ownership::Trivial } }
    }

    /// Kept alive by the caller until the call returns: the usual convention for parameters.
    pub fn guaranteed(ty: Type) -> Self {
        Self { ty, ownership: if ty.is_counted() { Ownership::Guaranteed } else { Ownership::Trivial } }
    }
}

/// What a function takes and gives.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Signature {
    /// The parameters. A method's receiver comes first.
    pub params: Vec<Param>,
    /// The results. Only the optimiser makes one `Guaranteed`.
    pub results: Vec<Param>,
}

impl Signature {
    /// The usual convention: guaranteed parameters and owned results.
    pub fn new(params: impl IntoIterator<Item = Type>, results: impl IntoIterator<Item = Type>) -> Self {
        Self {
            params: params.into_iter().map(Param::guaranteed).collect(),
            results: results.into_iter().map(Param::owned).collect(),
        }
    }
}
