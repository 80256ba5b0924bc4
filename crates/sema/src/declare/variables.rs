//! Variables and subscripts: their storage, types, accessors and initial values.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use arclight_syntax::{Diagnostic, ast};
use cranelift_entity::EntityRef;

use super::*;
use crate::program::cached;

/// The names that a pattern binds, in order.
pub(crate) fn bound_names(pattern: &ast::Pattern) -> Vec<ast::Ident> {
    match &pattern.kind {
        ast::PatternKind::Binding { name, .. } => vec![*name],
        ast::PatternKind::Tuple(parts) | ast::PatternKind::Case { payload: Some(parts), .. } => {
            parts.iter().flat_map(|part| bound_names(&part.pattern)).collect()
        }
        ast::PatternKind::Optional(inner) | ast::PatternKind::As(inner, _) => bound_names(inner),
        _ => Vec::new(),
    }
}

/// The property wrappers, outermost first.
pub(crate) fn wrapper_attributes(decl: &ast::Decl) -> Vec<&ast::Attribute> {
    decl.attributes.iter().filter(|attribute| attribute.is_custom()).collect()
}

impl From<ast::Ownership> for Strength {
    fn from(ownership: ast::Ownership) -> Strength {
        match ownership {
            ast::Ownership::Strong => Strength::Strong,
            ast::Ownership::Weak => Strength::Weak,
            ast::Ownership::Unowned => Strength::Unowned,
            ast::Ownership::UnownedUnsafe => Strength::UnownedUnsafe,
        }
    }
}

impl Var {
    pub(crate) fn binding(&self) -> Option<&ast::VarBinding> {
        match &self.detail.decl.as_ref()?.kind {
            ast::DeclKind::Var(var) => var.bindings.get(self.detail.binding),
            _ => None,
        }
    }

    pub fn is_subscript(&self) -> bool {
        matches!(self.detail.decl.as_deref(), Some(ast::Decl { kind: ast::DeclKind::Subscript(_), .. }))
    }

    pub(crate) fn written_accessor(&self, kind: AccessorKind) -> Option<&ast::Accessor> {
        let accessors = match (&self.detail.decl.as_ref()?.kind, self.detail.role) {
            (ast::DeclKind::Subscript(subscript), _) => &subscript.accessors,
            (_, Role::Plain | Role::Wrapped { .. } | Role::Lazy { .. }) => &self.binding()?.accessors,
            _ => return None,
        };
        let kind = match kind {
            AccessorKind::Get => ast::AccessorKind::Get,
            AccessorKind::Set => ast::AccessorKind::Set,
            AccessorKind::Address => ast::AccessorKind::Address,
            AccessorKind::Modify => ast::AccessorKind::Modify,
            AccessorKind::WillSet => ast::AccessorKind::WillSet,
            AccessorKind::DidSet => ast::AccessorKind::DidSet,
        };
        accessors.iter().find(|accessor| accessor.kind == kind)
    }

    pub(crate) fn has_observers(&self) -> bool {
        self.written_accessor(AccessorKind::WillSet).or(self.written_accessor(AccessorKind::DidSet)).is_some()
    }

    pub(crate) fn is_implicitly_unwrapped(&self) -> bool {
        let written = self.binding().and_then(|binding| binding.ty.as_ref());
        written.is_some_and(|ty| matches!(ty.kind, ast::TypeKind::ImplicitlyUnwrapped(_)))
    }

    pub(crate) fn wrappers(&self) -> Vec<&ast::Attribute> {
        self.detail.decl.as_deref().map(wrapper_attributes).unwrap_or_default()
    }

    /// The outermost wrapper, which is the one that is stored.
    pub(crate) fn wrapper(&self) -> Option<&ast::Attribute> {
        self.wrappers().first().copied()
    }
}

impl Program {
    /// Declares a subscript, or the variables of a `let` or `var` in a file or a type.
    pub(super) fn declare_vars(&self, context: ContextId, decl: &Rc<ast::Decl>) -> Vec<VarId> {
        let ast::DeclKind::Var(syntax) = &decl.kind else {
            let name = ast::Ident { name: Name::new("subscript"), span: decl.span };
            let mut var = self.new_var(name, context, Some(decl.clone()), Storage::Computed);
            var.detail.context = self.generic_context(context, decl);
            return vec![self.vars.push(var)];
        };
        let mut vars = Vec::new();
        for (index, binding) in syntax.bindings.iter().enumerate() {
            let is_tuple = matches!(binding.pattern.kind, ast::PatternKind::Tuple(_));
            if is_tuple && (self.owner_of(context).0.is_some() || !self.is_script(context)) {
                let diagnostic =
                    Diagnostic::unsupported(binding.span, "taking a tuple apart into properties or lazy globals");
                self.report(diagnostic.with_hint("declare each variable by itself"));
            }
            for name in bound_names(&binding.pattern) {
                let new_var = |name, storage, role| {
                    let mut var = self.new_var(name, context, Some(decl.clone()), storage);
                    var.is_let = syntax.mutability == ast::Mutability::Let;
                    (var.detail.binding, var.detail.role) = (index, role);
                    self.vars.push(var)
                };
                let storage = self.storage_of(context, decl, binding);
                let renamed = |prefix| ast::Ident { name: Name::new(&format!("{prefix}{}", name.name)), ..name };
                let (of, backing) = (self.vars.next_id(), VarId::new(self.vars.next_id().index() + 1));
                let is_wrapped = wrapper_attributes(decl).iter().any(|it| !self.names_builder(context, it));
                if is_wrapped && matches!(storage, Storage::Field | Storage::OnFirstAccess) {
                    vars.push(new_var(name, Storage::Computed, Role::Wrapped { storage: backing }));
                    vars.push(new_var(renamed("_"), storage, Role::WrapperStorage { of }));
                    vars.push(new_var(renamed("$"), Storage::Computed, Role::Projection { storage: backing }));
                } else if decl.modifiers.is_lazy && storage == Storage::Field {
                    vars.push(new_var(name, Storage::Computed, Role::Lazy { storage: backing }));
                    vars.push(new_var(renamed("$__lazy_storage_$_"), storage, Role::LazyStorage { of }));
                } else {
                    vars.push(new_var(name, storage, Role::Plain));
                }
            }
        }
        vars
    }

    fn storage_of(&self, context: ContextId, decl: &ast::Decl, binding: &ast::VarBinding) -> Storage {
        let (owner, is_requirement) = self.owner_of(context);
        let has_getter = binding.accessors.iter().any(|accessor| accessor.kind == ast::AccessorKind::Get);
        match owner {
            _ if has_getter || is_requirement => Storage::Computed,
            Some(_) if decl.modifiers.is_override && !binding.accessors.is_empty() => Storage::Computed,
            Some(_) if decl.modifiers.is_static || decl.modifiers.is_class => Storage::OnFirstAccess,
            Some(_) => Storage::Field,
            None if self.is_script(context) => Storage::TopLevel,
            None => Storage::OnFirstAccess,
        }
    }

    pub(crate) fn new_var(
        &self,
        name: ast::Ident,
        context: ContextId,
        decl: Option<Rc<ast::Decl>>,
        storage: Storage,
    ) -> Var {
        let (owner, is_requirement) = self.owner_of(context);
        let modifiers = decl.as_ref().map(|decl| decl.modifiers).unwrap_or_default();
        Var {
            name: name.name,
            span: name.span,
            in_prelude: self.context(context).in_prelude,
            owner,
            is_static: modifiers.is_static || modifiers.is_class,
            is_let: false,
            is_requirement,
            strength: modifiers.ownership.into(),
            storage,
            detail: VarDetail {
                context,
                modifiers,
                decl,
                binding: 0,
                role: Role::Plain,
                ty: OnceCell::new(),
                signature: OnceCell::new(),
                accessors: RefCell::default(),
                initial_value: OnceCell::new(),
                overridden: OnceCell::new(),
            },
        }
    }

    /// The declared type, or a subscript's result, in terms of [`Program::var_params`].
    pub fn var_type(&self, id: VarId) -> Type {
        let var = self.var(id);
        *cached(&var.detail.ty, || {
            let find = || self.declared_type(var.span, || self.find_var_type(id));
            self.unless_circular(Query::VarType(id), find).unwrap_or_else(|| {
                let diagnostic = Diagnostic::error(var.span, format!("the type of '{}' depends on itself", var.name));
                self.report(diagnostic.with_hint("write the type after the name"));
                Type::ERROR
            })
        })
    }

    fn find_var_type(&self, id: VarId) -> Type {
        let var = self.var(id);
        if let Some(ty) = self.written_var_type(id) {
            // A static of `extension Box where T == Int` is one variable, reached without generic arguments.
            let is_shared = var.storage == Storage::OnFirstAccess;
            return if is_shared { self.solver_in(var.detail.context).reduce(ty) } else { ty };
        }
        match var.detail.role {
            Role::LazyStorage { of } => self.optional_of(self.var_type(of)),
            Role::Wrapped { storage } => (self.var(id).wrappers().iter())
                .fold(self.var_type(storage), |wrapper, _| self.wrapper_member_type(wrapper, "wrappedValue")),
            Role::Projection { storage } => self.wrapper_member_type(self.var_type(storage), "projectedValue"),
            _ => check::infer_var_type(self, id),
        }
    }

    /// The type after the colon, if it leaves nothing to infer.
    pub(crate) fn written_var_type(&self, id: VarId) -> Option<Type> {
        let var = self.var(id);
        let syntax = match (&var.detail.decl.as_ref()?.kind, var.detail.role) {
            (ast::DeclKind::Subscript(subscript), _) => subscript.signature.result.as_ref()?,
            (_, Role::Plain | Role::Lazy { .. } | Role::Wrapped { .. }) => var.binding()?.ty.as_ref()?,
            _ => return None,
        };
        if var.binding().is_some_and(|binding| matches!(binding.pattern.kind, ast::PatternKind::Tuple(_))) {
            return None;
        }
        if var.binding().is_none_or(|binding| binding.value.is_none()) {
            let getter = var.written_accessor(AccessorKind::Get).and_then(|_| self.accessor(id, AccessorKind::Get));
            return Some(TypeResolver::new(self, var.detail.context).for_result_of(getter).resolve(syntax));
        }
        let mut has_holes = false;
        let mut hole = |fallback: Option<Type>| {
            has_holes |= fallback.is_none();
            fallback.unwrap_or(Type::ANY)
        };
        let ty = TypeResolver::new(self, var.detail.context).with_holes(&mut hole).resolve(syntax);
        (!has_holes).then_some(ty)
    }

    /// Whether its storage may be used in place of its accessors: it is stored and has no observers.
    pub fn is_plain_stored(&self, id: VarId) -> bool {
        let var = self.var(id);
        var.storage != Storage::Computed && !var.has_observers()
    }

    /// For a `Field` or `OnFirstAccess` variable. It takes the generic arguments of the variable's type. An optional
    /// `var` without a written value has one too.
    pub fn initial_value(&self, id: VarId) -> Option<FuncId> {
        let var = self.var(id);
        *cached(&var.detail.initial_value, || {
            let binding = var.binding().filter(|_| matches!(var.storage, Storage::Field | Storage::OnFirstAccess))?;
            let has_value = match var.detail.role {
                Role::LazyStorage { .. } => true,
                _ if binding.value.is_some() => true,
                Role::WrapperStorage { .. } if var.wrapper()?.arguments.is_some() => {
                    let arguments = var.wrapper()?.arguments.iter().flatten();
                    let labels: Vec<_> = arguments.map(|argument| argument.label.map(|label| label.name)).collect();
                    self.wrapper_accepts(id, &labels)
                }
                Role::WrapperStorage { .. } => {
                    self.wrapper_has_initializer(id, None)
                        || binding.starts_as_nil() && self.wrapper_has_initializer(id, Some("wrappedValue"))
                }
                _ => !var.is_let && binding.starts_as_nil(),
            };
            let source = FuncSource::InitialValue(id);
            has_value.then(|| {
                self.funcs.push(self.new_func(var.name, FuncKind::Value, var.span, var.detail.context, source))
            })
        })
    }
}

pub(crate) trait BindingExt {
    /// Whether the type is spelled as an optional or as a tuple of such types, so that a `var` needs no value.
    fn starts_as_nil(&self) -> bool;
}

impl BindingExt for ast::VarBinding {
    fn starts_as_nil(&self) -> bool {
        fn is_all_optional(ty: &ast::TypeExpr) -> bool {
            match &ty.kind {
                ast::TypeKind::Tuple(elements) => {
                    !elements.is_empty() && elements.iter().all(|it| is_all_optional(&it.ty))
                }
                kind => matches!(kind, ast::TypeKind::Optional(_) | ast::TypeKind::ImplicitlyUnwrapped(_)),
            }
        }
        self.ty.as_ref().is_some_and(is_all_optional)
    }
}
