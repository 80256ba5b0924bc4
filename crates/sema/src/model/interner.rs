//! The table of types, and the ways to build and take apart a type that need no declarations.

use std::cell::RefCell;

use elsa::FrozenIndexSet;
use rustc_hash::FxBuildHasher;

use crate::*;

/// What occurs anywhere inside a type, so that most traversals can stop at once.
#[derive(Clone, Copy, Default)]
pub(crate) struct Contents {
    pub variable: bool,
    /// A generic parameter, an associated type or an opaque type.
    pub generic: bool,
    pub error: bool,
    /// The height of the type when written out in full.
    pub depth: u32,
    /// The number of its parts when written out in full.
    pub nodes: u32,
}

#[derive(Default)]
pub(crate) struct Interner {
    kinds: FrozenIndexSet<Box<TypeKind>, FxBuildHasher>,
    contents: RefCell<Vec<Contents>>,
}

impl Interner {
    /// A table that starts with the constants of [`Type`], in their order.
    pub fn new() -> Interner {
        let interner = Interner::default();
        let any = |any_object| TypeKind::Existential(Existential { any_object, ..Existential::default() });
        for kind in [TypeKind::Error, TypeKind::Tuple(Vec::new()), TypeKind::Never, any(false), any(true)] {
            interner.intern(kind);
        }
        interner
    }

    fn intern(&self, kind: TypeKind) -> Type {
        if let Some((index, _)) = self.kinds.get_full(&kind) {
            return Type(index as u32);
        }
        let mut table = self.contents.borrow_mut();
        let mut contents = Contents {
            variable: matches!(kind, TypeKind::Variable(_)),
            generic: matches!(kind, TypeKind::Param(_) | TypeKind::Associated(..) | TypeKind::Opaque(..)),
            error: matches!(kind, TypeKind::Error),
            depth: 1,
            nodes: 1,
        };
        for part in kind.parts() {
            let inner = table[part.0 as usize];
            contents.variable |= inner.variable;
            contents.generic |= inner.generic;
            contents.error |= inner.error;
            contents.depth = contents.depth.max(inner.depth + 1);
            contents.nodes = contents.nodes.saturating_add(inner.nodes);
        }
        table.push(contents);
        Type(self.kinds.insert_full(Box::new(kind)).0 as u32)
    }
}

impl TypeKind {
    /// The types directly inside this one.
    pub fn parts(&self) -> Vec<Type> {
        match self {
            TypeKind::Nominal(_, args) | TypeKind::Opaque(_, args) => args.clone(),
            TypeKind::Tuple(elements) => elements.iter().map(|element| element.ty).collect(),
            TypeKind::Function(function) => function.params.iter().map(|p| p.ty).chain([function.result]).collect(),
            TypeKind::Existential(any) => any.fixed.iter().map(|&(_, ty)| ty).chain(any.superclass).collect(),
            TypeKind::Metatype(inner) | TypeKind::Associated(inner, _) => vec![*inner],
            TypeKind::Never | TypeKind::Param(_) | TypeKind::Variable(_) | TypeKind::Error => Vec::new(),
        }
    }
}

impl Program {
    pub fn kind(&self, ty: Type) -> &TypeKind {
        &self.types.kinds[ty.0 as usize]
    }

    pub fn intern(&self, kind: TypeKind) -> Type {
        self.types.intern(kind)
    }

    pub(crate) fn contents(&self, ty: Type) -> Contents {
        self.types.contents.borrow()[ty.0 as usize]
    }

    /// The same kind of type, with each of its parts replaced. It stops at a part that turns out oversized, since the
    /// whole is then refused, and going on could take exponential time.
    pub(crate) fn map_parts(&self, ty: Type, mut replace: impl FnMut(Type) -> Type) -> Type {
        let mut kind = self.kind(ty).clone();
        let mut is_oversized = false;
        let mut update = |part: &mut Type| {
            if !is_oversized {
                *part = replace(*part);
                is_oversized = self.is_oversized(*part);
            }
        };
        match &mut kind {
            TypeKind::Nominal(_, args) | TypeKind::Opaque(_, args) => args.iter_mut().for_each(update),
            TypeKind::Tuple(elements) => elements.iter_mut().for_each(|element| update(&mut element.ty)),
            TypeKind::Function(function) => {
                function.params.iter_mut().map(|param| &mut param.ty).chain([&mut function.result]).for_each(update);
            }
            TypeKind::Existential(any) => {
                any.fixed.iter_mut().map(|(_, ty)| ty).chain(&mut any.superclass).for_each(update)
            }
            TypeKind::Metatype(inner) | TypeKind::Associated(inner, _) => update(inner),
            TypeKind::Never | TypeKind::Param(_) | TypeKind::Variable(_) | TypeKind::Error => return ty,
        }
        self.intern(kind)
    }

    /// Replaces generic parameters and does no more: associated types stay as they are spelled.
    pub(crate) fn replace_params(&self, ty: Type, substitution: &Substitution) -> Type {
        match self.kind(ty) {
            _ if !self.contents(ty).generic => ty,
            TypeKind::Param(param) => substitution.get(*param).unwrap_or(ty),
            _ => self.map_parts(ty, |part| self.replace_params(part, substitution)),
        }
    }

    /// Whether `part`, a generic parameter or an associated type, occurs in `ty`.
    pub(crate) fn mentions(&self, ty: Type, part: Type) -> bool {
        ty == part
            || self.contents(ty).generic && self.kind(ty).parts().into_iter().any(|inner| self.mentions(inner, part))
    }

    /// A generic parameter, an opaque type, or an associated type of one.
    pub(crate) fn is_abstract(&self, ty: Type) -> bool {
        matches!(self.kind(ty), TypeKind::Param(_) | TypeKind::Associated(..) | TypeKind::Opaque(..))
    }

    pub(crate) fn param_type(&self, param: GenericParamId) -> Type {
        self.intern(TypeKind::Param(param))
    }

    pub(crate) fn param_types(&self, params: &[GenericParamId]) -> Vec<Type> {
        params.iter().map(|&param| self.param_type(param)).collect()
    }

    pub fn metatype_of(&self, ty: Type) -> Type {
        if ty == Type::ERROR { ty } else { self.intern(TypeKind::Metatype(ty)) }
    }

    pub fn existential_of(&self, protocol: NominalId) -> Type {
        self.intern(TypeKind::Existential(Existential { protocols: vec![protocol], ..Existential::default() }))
    }

    /// An unlabelled tuple, or the one type itself.
    pub(crate) fn tuple_of(&self, types: &[Type]) -> Type {
        match types {
            [only] => *only,
            _ => self.intern(TypeKind::Tuple(types.iter().map(|&ty| TupleElement { label: None, ty }).collect())),
        }
    }

    pub(crate) fn function_of(&self, params: Vec<ParamType>, result: Type, throws: bool) -> Type {
        self.intern(TypeKind::Function(FunctionType::new(params, result, throws)))
    }

    pub(crate) fn as_function(&self, ty: Type) -> Option<&FunctionType> {
        match self.kind(ty) {
            TypeKind::Function(function) => Some(function),
            _ => None,
        }
    }

    pub fn as_nominal(&self, ty: Type) -> Option<(NominalId, &[Type])> {
        match self.kind(ty) {
            TypeKind::Nominal(id, args) => Some((*id, args)),
            _ => None,
        }
    }

    /// The `T` of `T.Type`.
    pub fn instance_type(&self, ty: Type) -> Option<Type> {
        match self.kind(ty) {
            TypeKind::Metatype(instance) => Some(*instance),
            _ => None,
        }
    }

    pub fn is_existential(&self, ty: Type) -> bool {
        matches!(self.kind(ty), TypeKind::Existential(_))
    }

    pub fn is_class(&self, ty: Type) -> bool {
        self.as_nominal(ty).is_some_and(|(id, _)| self.nominal(id).kind == NominalKind::Class)
    }

    pub fn optional_of(&self, ty: Type) -> Type {
        self.known_type(Known::Optional, &[ty])
    }

    pub fn optional_payload(&self, ty: Type) -> Option<Type> {
        self.known_args(Known::Optional, ty).map(|args| args[0])
    }
}
