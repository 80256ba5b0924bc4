//! Declarations: collecting them from the syntax, and resolving each on first use.

mod accessors;
mod adapters;
mod associated;
mod builders;
mod collect;
mod deferred;
mod derive;
mod derive_coding;
mod files;
mod generics;
mod globals;
mod inheritance;
mod initializers;
mod lookup;
mod members;
mod overrides;
mod signatures;
mod tuple_patterns;
mod type_lookup;
mod type_resolution;
mod variables;
mod visibility;
mod witnesses;
mod wrappers;

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use arclight_syntax::{FileId, Span, ast};
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

pub(crate) use self::adapters::Forward;
pub(crate) use self::builders::BuilderUse;
use self::deferred::DeferredDecls;
pub(crate) use self::files::EntryPoints;
pub(crate) use self::generics::{Requirement, signature_syntax};
pub(crate) use self::globals::Globals;
pub(crate) use self::inheritance::{Conformance, Inheritance};
pub(crate) use self::type_resolution::TypeResolver;
pub(crate) use self::variables::{BindingExt, bound_names, wrapper_attributes};
pub(crate) use self::visibility::Exposure;
use crate::modules::Modules;
use crate::solve::Environment;
use crate::*;

/// The context of what stands at the scope of a file. These are the first contexts, and exist from the start.
pub(crate) fn file_context(file: FileId) -> ContextId {
    ContextId::from_u32(Modules::scope_index(file) as u32)
}

pub(crate) type NameMap<T> = IndexMap<Name, T, FxBuildHasher>;

pub(crate) type TypeEntities = SmallVec<[TypeEntity; 2]>;

/// The types of one scope by name. Different files and modules may each give a name to one of their own.
#[derive(Default)]
pub(crate) struct TypeTable(RefCell<NameMap<TypeEntities>>);

impl TypeTable {
    pub fn named(&self, name: Name) -> TypeEntities {
        self.0.borrow().get(&name).map(|found| SmallVec::from_slice(found)).unwrap_or_default()
    }

    pub fn names(&self) -> Vec<Name> {
        self.0.borrow().keys().copied().collect()
    }

    fn add(&self, name: Name, entity: TypeEntity) {
        self.0.borrow_mut().entry(name).or_default().push(entity);
    }
}

/// What a name in an expression can refer to, locals and types aside.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub(crate) enum Entity {
    Func(FuncId),
    Var(VarId),
    Case(CaseId),
}

impl Entity {
    pub fn as_func(self) -> Option<FuncId> {
        if let Entity::Func(id) = self { Some(id) } else { None }
    }

    pub fn as_var(self) -> Option<VarId> {
        if let Entity::Var(id) = self { Some(id) } else { None }
    }
}

/// What all entities have.
#[derive(Clone, Copy)]
pub(crate) struct Head {
    pub name: Name,
    pub span: Span,
    pub owner: Option<NominalId>,
    /// Its own context, which has its generic parameters.
    pub context: ContextId,
    pub modifiers: ast::Modifiers,
    pub in_prelude: bool,
    /// Reached through the type: also an initialiser or a case.
    pub is_static: bool,
    pub is_requirement: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum TypeEntity {
    Nominal(NominalId),
    Alias(usize),
    Associated,
}

/// A question whose answer may depend on itself.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Query {
    Alias(usize),
    Inheritance(NominalId),
    TypeWitness(NominalId, Name),
    VarType(VarId),
    Body(FuncId),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum ContextKind {
    File,
    Type(NominalId),
    Extension(NominalId),
    /// A generic function, subscript or alias, or a block that declares types.
    Inner,
}

pub(crate) struct Context {
    pub parent: Option<ContextId>,
    pub kind: ContextKind,
    /// The file that it is in. All the files of a library module count as its first.
    pub file: FileId,
    pub in_prelude: bool,
    /// All generic parameters in scope, outermost first.
    pub params: Vec<GenericParamId>,
    /// The declaration that opens it, without its members.
    pub decl: Option<Rc<ast::Decl>>,
    /// A type's table includes what its extensions declare. A file's is empty; see [`Program::type_table`].
    types: TypeTable,
    pub requirements: OnceCell<Vec<Requirement>>,
    pub environment: OnceCell<Rc<Environment>>,
}

pub(crate) struct GenericParam {
    pub name: Name,
    /// For the parameter that `some P` stands for, the span of those words.
    pub span: Span,
    pub bound: Option<ast::TypeExpr>,
}

pub(crate) struct Alias {
    pub name: ast::Ident,
    pub context: ContextId,
    pub own_params: usize,
    pub decl: Rc<ast::Decl>,
    pub ty: OnceCell<Type>,
}

pub(crate) struct NominalDetail {
    pub context: ContextId,
    pub decl: Rc<ast::Decl>,
    /// The type's own context, then those of its extensions.
    pub parts: RefCell<Vec<ContextId>>,
    /// Members that wait for the first look at the type.
    pub undeclared: RefCell<Vec<(ContextId, ast::Decl)>>,
    deferred: DeferredDecls,
    pub associated_types: Vec<ast::AssociatedTypeDecl>,
    /// The functions, properties and subscripts that a protocol itself requires.
    required_members: OnceCell<Vec<Entity>>,
    pub members: OnceCell<Members>,
    /// By name, the declared members with those that the checker adds.
    pub complete_members: RefCell<FxHashMap<Name, Rc<[Entity]>>>,
    /// By name, what an instance or the type can reach, inherited members included.
    pub visible_members: RefCell<FxHashMap<Name, Rc<[Entity]>>>,
    pub inheritance: OnceCell<Inheritance>,
    pub conformances: OnceCell<IndexMap<NominalId, Conformance, FxBuildHasher>>,
    /// What a protocol requires of `Self` and its associated types.
    pub self_requirements: OnceCell<Vec<Requirement>>,
    pub type_witnesses: RefCell<FxHashMap<Name, Option<Type>>>,
    pub witnesses: RefCell<FxHashMap<Entity, Option<witnesses::Witness>>>,
}

#[derive(Default)]
pub(crate) struct Members {
    /// Without the library's deferred ones.
    by_name: NameMap<Vec<Entity>>,
    pub fields: Vec<VarId>,
    pub cases: Vec<CaseId>,
    pub deinitializer: Option<FuncId>,
}

pub(crate) struct FuncDetail {
    pub context: ContextId,
    pub modifiers: ast::Modifiers,
    pub source: FuncSource,
    /// Its code is part of the enclosing function's body.
    pub is_nested: bool,
    pub signature: OnceCell<Signature>,
    pub body: OnceCell<Body>,
    pub overridden: OnceCell<Option<Entity>>,
    /// What `some P` in its result promises, and the type that it hides.
    pub opaque_bound: OnceCell<Type>,
    pub opaque_type: OnceCell<Type>,
    /// Wrappers that give it the signature of a method that it overrides.
    pub adapters: RefCell<FxHashMap<FuncId, FuncId>>,
}

/// Where a function's signature and body come from.
pub(crate) enum FuncSource {
    Decl(Rc<ast::Decl>),
    /// `None` if the checker writes the body.
    Accessor(Option<ast::Accessor>),
    InitialValue(VarId),
    DefaultArgument(ast::Expr, Type),
    /// An implicit initialiser, with the fields that it takes.
    Memberwise(Vec<VarId>),
    Forward(Forward),
    TopLevel(ast::Block),
}

#[derive(Clone, Debug)]
pub(crate) enum DefaultValue {
    /// A literal, or a nested function's default, which is checked where it is used.
    Inline(Rc<ast::Expr>),
    /// A function of kind [`FuncKind::Value`].
    Computed(FuncId),
}

pub(crate) struct VarDetail {
    pub context: ContextId,
    pub modifiers: ast::Modifiers,
    /// `None` for a variable that a top-level `guard` binds.
    pub decl: Option<Rc<ast::Decl>>,
    /// Which of the declaration's bindings it comes from.
    pub binding: usize,
    pub role: Role,
    pub ty: OnceCell<Type>,
    pub signature: OnceCell<Signature>,
    pub accessors: RefCell<FxHashMap<AccessorKind, Option<FuncId>>>,
    pub initial_value: OnceCell<Option<FuncId>>,
    pub overridden: OnceCell<Option<Entity>>,
}

/// One binding declares several variables when it is lazy or wrapped.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    Plain,
    Lazy {
        storage: VarId,
    },
    LazyStorage {
        of: VarId,
    },
    Wrapped {
        storage: VarId,
    },
    WrapperStorage {
        of: VarId,
    },
    /// `$name`
    Projection {
        storage: VarId,
    },
}

pub(crate) struct CaseDetail {
    pub syntax: ast::EnumCase,
    pub payload: OnceCell<Vec<TupleElement>>,
    pub signature: OnceCell<Signature>,
}

impl Program {
    pub(crate) fn context(&self, id: ContextId) -> &Context {
        self.contexts.get(id)
    }

    /// The file scope of the module `Swift`.
    pub(crate) fn library_context(&self) -> ContextId {
        file_context(FileId::prelude(0))
    }

    /// The table in which a context keeps its types. All files share one.
    pub(crate) fn type_table(&self, id: ContextId) -> &TypeTable {
        let context = self.context(id);
        if context.kind == ContextKind::File { &self.globals.types } else { &context.types }
    }

    /// `context` and those around it, innermost first.
    pub(crate) fn enclosing(&self, context: ContextId) -> impl Iterator<Item = ContextId> {
        std::iter::successors(Some(context), |&id| self.context(id).parent)
    }

    /// The types that `context` lies in, innermost first.
    pub(crate) fn enclosing_types(&self, context: ContextId) -> impl Iterator<Item = NominalId> {
        self.enclosing(context).filter_map(|id| match self.context(id).kind {
            ContextKind::Type(nominal) | ContextKind::Extension(nominal) => Some(nominal),
            _ => None,
        })
    }

    /// Whether `context` lies in an extension, and not in a type's own body.
    pub(crate) fn is_in_extension(&self, context: ContextId) -> bool {
        let kind = self.enclosing(context).map(|id| self.context(id).kind).find(|&kind| kind != ContextKind::Inner);
        matches!(kind, Some(ContextKind::Extension(_)))
    }

    pub(crate) fn is_protocol(&self, id: NominalId) -> bool {
        self.nominal(id).kind == NominalKind::Protocol
    }

    /// The type of `self` inside a type or a protocol.
    pub(crate) fn self_type(&self, id: NominalId) -> Type {
        let args = self.param_types(self.nominal_params(id));
        if self.is_protocol(id) { args[0] } else { self.intern(TypeKind::Nominal(id, args)) }
    }

    pub(crate) fn head(&self, entity: Entity) -> Head {
        match entity {
            Entity::Func(id) => {
                let &Func { name, span, owner, in_prelude, is_requirement, receiver, ref detail, .. } = self.func(id);
                let (context, modifiers, is_static) =
                    (detail.context, detail.modifiers, receiver == Receiver::Metatype);
                Head { name, span, owner, context, modifiers, in_prelude, is_static, is_requirement }
            }
            Entity::Var(id) => {
                let &Var { name, span, owner, in_prelude, is_requirement, is_static, ref detail, .. } = self.var(id);
                let (context, modifiers) = (detail.context, detail.modifiers);
                Head { name, span, owner, context, modifiers, in_prelude, is_static, is_requirement }
            }
            Entity::Case(id) => {
                let &Case { name, span, owner, is_unavailable, .. } = self.case(id);
                let &Nominal { in_prelude, ref detail, .. } = self.nominal(owner);
                let (owner, context, modifiers) =
                    (Some(owner), detail.context, ast::Modifiers { is_unavailable, ..Default::default() });
                Head { name, span, owner, context, modifiers, in_prelude, is_static: true, is_requirement: false }
            }
        }
    }

    pub(crate) fn entity_params(&self, entity: Entity) -> &[GenericParamId] {
        &self.context(self.head(entity).context).params
    }

    /// The generic parameters that the entity introduces itself.
    pub(crate) fn own_params(&self, entity: Entity) -> &[GenericParamId] {
        let head = self.head(entity);
        let context = self.context(head.context);
        let is_own = context.decl.as_ref().is_some_and(|decl| decl.span.contains(head.span));
        match context.parent {
            Some(parent) if is_own && context.kind == ContextKind::Inner => {
                &context.params[self.context(parent).params.len()..]
            }
            _ => &[],
        }
    }
}
