//! The checked program's queries. All take `&self`, and resolve or check what they need on first use.
#![allow(unused_variables)]

use crate::*;

pub struct Program {}

macro_rules! queries {
    ($($(#[$doc:meta])* fn $name:ident($($arg:ident: $ty:ty),*) -> $result:ty;)*) => {
        impl Program {$($(#[$doc])* pub fn $name(&self, $($arg: $ty),*) -> $result { unreachable!() })*}
    };
}

queries! {
    /// The top-level code.
    fn main() -> FuncId;
    /// `None` for a requirement, a builtin or an extern.
    fn body(func: FuncId) -> Option<&Body>;
    /// Every function of the user's file, synthesised ones included.
    fn user_functions() -> Vec<FuncId>;

    fn nominal(id: NominalId) -> &Nominal;
    fn func(id: FuncId) -> &Func;
    fn var(id: VarId) -> &Var;
    fn case(id: CaseId) -> &Case;
    fn signature(func: FuncId) -> &Signature;
    /// The declared type, or a subscript's result, in terms of `var_params`.
    fn var_type(var: VarId) -> Type;
    /// A stored variable has `Get`, and `Set` if it is a `var`, for use through dynamic dispatch.
    fn accessor(var: VarId, kind: AccessorKind) -> Option<FuncId>;
    /// Whether its storage may be used in place of its accessors: it is stored and has no observers.
    fn is_plain_stored(var: VarId) -> bool;
    /// For a `Field` or `OnFirstAccess` variable. It takes the generic arguments of the variable's type. An optional
    /// `var` without a written value has one too.
    fn initial_value(var: VarId) -> Option<FuncId>;
    /// The fields that an initialiser sets to their `initial_value` before its body runs, in order.
    fn preset_fields(initializer: FuncId) -> Vec<VarId>;
    /// All generic parameters in scope, outermost first. A protocol's is `Self`.
    fn nominal_params(id: NominalId) -> &[GenericParamId];
    fn func_params(id: FuncId) -> &[GenericParamId];
    fn var_params(id: VarId) -> &[GenericParamId];
    /// A type's own stored properties, in order.
    fn fields(id: NominalId) -> &[VarId];
    fn cases(id: NominalId) -> &[CaseId];
    /// In terms of the enum's `nominal_params`.
    fn payload(case: CaseId) -> &[TupleElement];
    fn deinitializer(class: NominalId) -> Option<FuncId>;

    fn kind(ty: Type) -> &TypeKind;
    fn intern(kind: TypeKind) -> Type;
    /// Also resolves associated types and reveals opaque ones, so concrete arguments give a concrete type.
    fn substitute(ty: Type, substitution: &Substitution) -> Type;
    /// A field's type in a struct or class type that declares it.
    fn field_type(owner: Type, field: VarId) -> Type;
    /// A case's payload in an enum type.
    fn payload_types(owner: Type, case: CaseId) -> Vec<Type>;
    fn superclass(class: Type) -> Option<Type>;
    fn optional_of(ty: Type) -> Type;
    fn optional_payload(ty: Type) -> Option<Type>;
    /// A class, or an existential or generic type that only classes can be.
    fn is_reference(ty: Type) -> bool;
    fn conforms(ty: Type, protocol: NominalId) -> bool;
    /// Whether a value whose dynamic type is `ty` is a `target`: the same type, a subclass, or a conforming type.
    fn is_instance(ty: Type, target: Type) -> bool;
    /// What implements a requirement for the concrete `Self` in `args[0]`. It has the requirement's signature, `Self`
    /// aside, which may be a superclass; it is always called `Direct`. For an accessor, use `storage_witness`.
    fn witness(requirement: &FuncRef) -> FuncRef;
    /// The property or subscript that implements a requirement, and how to reach it (`Direct` or `Class`). Its
    /// accessors may take `self` by value where the requirement's take it `inout`.
    fn storage_witness(requirement: &VarRef) -> (VarRef, Dispatch);
    /// What a `Dispatch::Class` call runs for an instance, or the metatype, of `class`. It has the same signature, but
    /// for class types. For an accessor, use `storage_override`.
    fn override_of(method: &FuncRef, class: Type) -> FuncRef;
    fn storage_override(storage: &VarRef, class: Type) -> VarRef;
    /// The associated type `name` of a concrete type.
    fn associated_type(ty: Type, name: &str) -> Type;

    fn prelude_nominal(name: &str) -> Option<NominalId>;
    /// The first global function of that name.
    fn prelude_func(name: &str) -> Option<FuncId>;
    /// The first method or initialiser of that base name in a type or protocol, or in its extensions.
    fn member_func(owner: NominalId, name: &str) -> Option<FuncId>;
    fn member_var(owner: NominalId, name: &str) -> Option<VarId>;
    /// As `print(T.self)` gives it: `Array<Int>`.
    fn type_name(ty: Type) -> String;
    /// As `String(reflecting: T.self)` gives it: `Swift.Array<main.Node>`.
    fn qualified_type_name(ty: Type) -> String;
    /// As a diagnostic gives it: `[Int?]`.
    fn display_type(ty: Type) -> String;
    /// `Stack.push(_:)`, `Node.next.getter`.
    fn func_name(func: FuncId) -> String;
}
