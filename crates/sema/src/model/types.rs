//! Interned types: two types are the same exactly when their handles are equal.

use super::decls::{FuncId, GenericParamId, Name, NominalId};

/// A handle to an interned [`TypeKind`]; see `Program::kind`.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Debug)]
pub struct Type(pub(crate) u32);

impl Type {
    /// The type of whatever has been reported as wrong. A program without errors never holds it.
    pub const ERROR: Type = Type(0);
    pub const VOID: Type = Type(1);
    pub const NEVER: Type = Type(2);
    pub const ANY: Type = Type(3);
    pub const ANY_OBJECT: Type = Type(4);
}

#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub enum TypeKind {
    /// A struct, enum or class, with one argument for each of `Program::nominal_params`: those of the enclosing types
    /// come first. `T?` and `T!` are the prelude's `Optional<T>`.
    Nominal(NominalId, Vec<Type>),
    /// `Void` is the empty tuple. No tuple has one element.
    Tuple(Vec<TupleElement>),
    Function(FunctionType),
    Existential(Existential),
    /// `T.Type`. Its values are the subtypes of `T`: subclasses of a class, conforming types of an existential.
    Metatype(Type),
    Never,
    /// A generic parameter. This and the next two are gone after `Program::substitute` with concrete arguments.
    Param(GenericParamId),
    /// The associated type `Base.Name`.
    Associated(Type, Name),
    /// The `some P` result of a function or getter, with that function's generic arguments.
    Opaque(FuncId, Vec<Type>),
    /// An inference variable. None is left in a typed tree.
    Variable(u32),
    Error,
}

#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub struct TupleElement {
    pub label: Option<Name>,
    pub ty: Type,
}

#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub struct FunctionType {
    pub params: Vec<ParamType>,
    pub result: Type,
    pub is_async: bool,
    pub throws: bool,
    /// The actor on which a call has to run.
    pub global_actor: Option<NominalId>,
}

impl FunctionType {
    /// One that is synchronous, and runs on any actor.
    pub(crate) fn new(params: Vec<ParamType>, result: Type, throws: bool) -> Self {
        Self { params, result, is_async: false, throws, global_actor: None }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct ParamType {
    pub ty: Type,
    pub is_inout: bool,
    /// Its type is an array, whose elements a call lists.
    pub is_variadic: bool,
}

impl ParamType {
    pub fn plain(ty: Type) -> ParamType {
        ParamType { ty, is_inout: false, is_variadic: false }
    }
}

/// `any P & Q`. `Any` has no parts; `AnyObject` only `any_object`.
#[derive(Clone, PartialEq, Eq, Hash, Debug, Default)]
pub struct Existential {
    /// Sorted, and without the protocols that these inherit.
    pub protocols: Vec<NominalId>,
    pub superclass: Option<Type>,
    /// Whether `AnyObject` was written. `Program::is_reference` also looks at the protocols.
    pub any_object: bool,
    /// The associated types fixed by `any P<Int>`.
    pub fixed: Vec<(Name, Type)>,
}

/// Replaces generic parameters by types.
#[derive(Clone, PartialEq, Eq, Hash, Debug, Default)]
pub struct Substitution(Vec<(GenericParamId, Type)>);

impl Substitution {
    pub fn new(params: &[GenericParamId], args: &[Type]) -> Self {
        Self(params.iter().copied().zip(args.iter().copied()).collect())
    }

    pub fn insert(&mut self, param: GenericParamId, ty: Type) {
        self.0.push((param, ty));
    }

    pub fn get(&self, param: GenericParamId) -> Option<Type> {
        self.0.iter().rev().find(|(known, _)| *known == param).map(|&(_, ty)| ty)
    }
}
