//! The types in the library that the checker itself needs.

use crate::*;

macro_rules! known {
    ($($name:ident)*) => {
        #[derive(Clone, Copy, PartialEq, Eq, Debug)]
        pub(crate) enum Known { $($name),* }

        impl Known {
            pub const NAMES: &[&str] = &[$(stringify!($name)),*];
        }
    };
}

known! {
    Optional Array Dictionary Set Bool Int Double String Character AnyHashable
    Error Sequence IteratorProtocol Equatable Hashable Comparable CaseIterable RawRepresentable Sendable
    Encodable Decodable CodingKey BitwiseCopyable
    Actor GlobalActor MainActor AsyncSequence AsyncIteratorProtocol
    AnyKeyPath KeyPath WritableKeyPath ReferenceWritableKeyPath _KeyPathRoot
    ExpressibleByIntegerLiteral ExpressibleByFloatLiteral ExpressibleByStringLiteral ExpressibleByBooleanLiteral
    ExpressibleByArrayLiteral ExpressibleByDictionaryLiteral ExpressibleByNilLiteral
    ExpressibleByExtendedGraphemeClusterLiteral ExpressibleByUnicodeScalarLiteral ExpressibleByStringInterpolation
}

impl Program {
    pub(crate) fn known(&self, known: Known) -> Option<NominalId> {
        *self.known[known as usize].get_or_init(|| self.prelude_nominal(Known::NAMES[known as usize]))
    }

    /// A known type with these generic arguments, or the existential of a known protocol.
    pub(crate) fn known_type(&self, known: Known, args: &[Type]) -> Type {
        match self.known(known) {
            Some(id) if self.nominal(id).kind == NominalKind::Protocol => self.existential_of(id),
            Some(id) if !args.contains(&Type::ERROR) => self.intern(TypeKind::Nominal(id, args.to_vec())),
            _ => Type::ERROR,
        }
    }

    /// The generic arguments of `ty`, if it is that known type.
    pub(crate) fn known_args(&self, known: Known, ty: Type) -> Option<&[Type]> {
        self.as_nominal(ty).filter(|&(id, _)| Some(id) == self.known(known)).map(|(_, args)| args)
    }

    pub(crate) fn is_known(&self, known: Known, ty: Type) -> bool {
        self.known_args(known, ty).is_some()
    }

    /// Unlike [`Self::known`], it does not load a declaration that the program never uses.
    pub(crate) fn is_named_known(&self, known: Known, id: NominalId) -> bool {
        self.nominal(id).in_prelude && self.nominal(id).name == Known::NAMES[known as usize]
    }

    /// Whether it is `AnyKeyPath` or one of its subclasses.
    pub(crate) fn is_key_path(&self, ty: Type) -> bool {
        let is_base = |id| self.is_named_known(Known::AnyKeyPath, id);
        self.as_nominal(ty).is_some_and(|(id, _)| self.ancestors(id).any(is_base))
    }

    pub(crate) fn bool_type(&self) -> Type {
        self.known_type(Known::Bool, &[])
    }

    pub(crate) fn string_type(&self) -> Type {
        self.known_type(Known::String, &[])
    }

    /// The `i64` of a type declared `@_scalar("i64")`.
    pub(crate) fn scalar_name(&self, ty: Type) -> Option<Name> {
        match self.nominal(self.as_nominal(ty)?.0).representation {
            Representation::Scalar(name) => Some(name),
            _ => None,
        }
    }

    /// The values of a built-in integer type.
    pub(crate) fn integer_range(&self, ty: Type) -> Option<std::ops::RangeInclusive<i128>> {
        let (sign, bits) = self.scalar_name(ty)?.as_str().split_at(1);
        let bits: u32 = bits.parse().ok()?;
        match sign {
            "i" => Some(-(1 << (bits - 1))..=(1 << (bits - 1)) - 1),
            "u" => Some(0..=(1 << bits) - 1),
            _ => None,
        }
    }
}
