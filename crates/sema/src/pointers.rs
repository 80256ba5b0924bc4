//! The library's four pointer types, to which arguments convert.

use crate::*;

#[derive(Clone, Copy)]
pub struct PointerType {
    pub is_mutable: bool,
    /// `None` for a raw pointer.
    pub pointee: Option<Type>,
}

impl PointerType {
    /// Whether it is another kind of pointer than `other`, and can do all that `other` can.
    pub(crate) fn is_stronger_than(self, other: Self) -> bool {
        let [own, others] = [self, other].map(|pointer| (pointer.is_mutable, pointer.pointee.is_some()));
        own != others && own.0 >= others.0 && own.1 >= others.1
    }
}

impl Program {
    pub fn as_pointer(&self, ty: Type) -> Option<PointerType> {
        let (id, args) = self.as_nominal(ty).filter(|&(id, _)| self.nominal(id).in_prelude)?;
        let is_mutable = match self.nominal(id).name.as_str() {
            "UnsafePointer" | "UnsafeRawPointer" => false,
            "UnsafeMutablePointer" | "UnsafeMutableRawPointer" => true,
            _ => return None,
        };
        Some(PointerType { is_mutable, pointee: args.first().copied() })
    }

    /// The same for a pointer that may be optional.
    pub fn as_nullable_pointer(&self, ty: Type) -> Option<PointerType> {
        self.as_pointer(self.optional_payload(ty).unwrap_or(ty))
    }
}
