//! Declarations among statements: variables, nested functions and local types.

use std::rc::Rc;

use super::patterns::Binder;

use super::*;
use crate::declare::{BindingExt, bound_names, wrapper_attributes};
use crate::program::cached;

impl Checker<'_> {
    /// Types and functions can be used anywhere in their block.
    pub(super) fn hoist_declarations(&mut self, block: &ast::Block) {
        let program = self.program;
        let decls = || {
            block
                .statements
                .iter()
                .filter_map(|stmt| if let ast::StmtKind::Decl(decl) = &stmt.kind { Some(&**decl) } else { None })
        };
        let mut types = decls()
            .filter(|decl| matches!(decl.kind, ast::DeclKind::Nominal(_) | ast::DeclKind::TypeAlias(_)))
            .peekable();
        if types.peek().is_some() {
            self.context = program.block_context(self.context);
            types.for_each(|decl| program.declare_type(self.context, self.context, decl.clone()));
        }
        for decl in decls() {
            let ast::DeclKind::Func(syntax) = &decl.kind else { continue };
            let id = program.declare_func(self.context, Rc::new(decl.clone()), true);
            let closure = self.new_closure(
                ClosureKind::Function(syntax.name.name),
                Type::ERROR,
                Vec::new(),
                Block::of([], decl.span),
            );
            self.nested_functions.insert(id, closure);
            self.nested_by_closure.insert(closure, id);
            self.bind(syntax.name, Binding::Function(id));
        }
    }

    /// A function that fails here goes to `postponed`, since it may use a variable that its block declares later.
    pub(super) fn declaration(&mut self, decl: &ast::Decl, out: &mut Vec<Stmt>, postponed: &mut Vec<FuncId>) {
        match &decl.kind {
            ast::DeclKind::Var(var) if decl.modifiers.is_async => {
                var.bindings.iter().for_each(|binding| out.extend(self.async_let(binding)));
            }
            ast::DeclKind::Var(var) => {
                for binding in &var.bindings {
                    let kinds = self.variable(decl, var.mutability, binding);
                    out.extend(kinds.into_iter().map(|kind| Stmt { kind, span: decl.span }));
                }
            }
            ast::DeclKind::Func(syntax) => {
                let is_this = |&id: &FuncId| self.program.func(id).span == syntax.name.span;
                if let Some(id) = self.scopes.all_functions(syntax.name.name).find(is_this) {
                    let checkpoint = self.checkpoint();
                    self.nested_function(id);
                    if self.has_failed_since(&checkpoint) && self.postponements_left > 0 {
                        self.postponements_left -= 1;
                        self.roll_back(checkpoint);
                        postponed.push(id);
                    }
                }
            }
            ast::DeclKind::Nominal(_) | ast::DeclKind::TypeAlias(_) => {}
            _ => drop(self.error(decl.span, "this declaration is not valid inside a function")),
        }
    }

    pub(super) fn nested_function(&mut self, id: FuncId) {
        let program = self.program;
        let (func, signature, generics) =
            (program.func(id), program.signature(id), program.own_params(Entity::Func(id)));
        let Some(body) = func.written_body() else { return };
        if !generics.is_empty() {
            self.solver.assume(program.requirements(func.detail.context));
        }
        let outer_name = std::mem::replace(&mut self.named_function, id);
        let ((params, block, hidden), frame) = self.in_frame(Frame::new(FrameKind::Closure, Type::VOID), |this| {
            this.in_scope(|this| {
                this.context = func.detail.context;
                let (params, hidden) = (this.bind_params(&signature.params), this.expect_result(id, signature.result));
                (params, this.with_async(signature.is_async, |this| this.function_body(id, body.block())), hidden)
            })
        });
        self.named_function = outer_name;
        if let Some(hidden) = hidden {
            cached(&func.detail.opaque_type, || self.solver.resolve(hidden));
        }
        let types =
            signature.params.iter().map(|param| ParamType { ty: self.solver.reduce(param.ty), ..param.param_type() });
        let function = FunctionType::new(types.collect(), frame.result, signature.throws);
        let ty = program.intern(TypeKind::Function(FunctionType { is_async: signature.is_async, ..function }));
        let closure = &mut self.closures[self.nested_functions[&id].index()];
        let modifiers = func.detail.modifiers;
        let global_actor = modifiers.global_actor.and_then(|name| program.global_actor_named(self.context, name));
        closure.attributes =
            ClosureAttributes { global_actor, is_nonisolated: modifiers.is_nonisolated, reads_async_let: false };
        (closure.ty, closure.params, closure.block, closure.generics) = (ty, params, block, generics.to_vec());
    }

    /// The value of a binding, converted to its written type if it has one.
    pub(super) fn binding_value(&mut self, binding: &ast::VarBinding, strength: Strength) -> Expr {
        let span = binding.span;
        binding.ty.iter().for_each(|written| validate::check_any(self.program, self.context, written));
        match (&binding.ty, &binding.value) {
            (Some(syntax), Some(value)) => {
                let ty = self.written_type(syntax);
                self.check_declared(value, ty)
            }
            (Some(syntax), None) => {
                let ty = self.standalone_type(syntax);
                self.all_nil(ty, span)
            }
            (None, Some(value)) => self.solve(value.span, |this| {
                let term = this.term(value);
                if strength == Strength::Weak { this.made_optional_term(term) } else { term }
            }),
            (None, None) => self.error(span, "a variable needs a type or a value"),
        }
    }

    /// The value of a variable that starts as nil, which in a tuple is a nil for each element.
    pub(super) fn all_nil(&self, ty: Type, span: Span) -> Expr {
        let kind = match self.program.kind(ty) {
            TypeKind::Tuple(elements) => ExprKind::Tuple(elements.iter().map(|it| self.all_nil(it.ty, span)).collect()),
            _ => ExprKind::Nil,
        };
        Expr::new(kind, ty, span)
    }

    /// A variable's type must be known by the end of its declaration.
    pub(super) fn known_type_of(&mut self, name: ast::Ident, ty: Type) -> Type {
        let ty = self.program.bounded_type(self.solver.resolve(ty), name.span);
        let ty = ty.unwrap_or_else(|diagnostic| self.report(*diagnostic).ty);
        let contents = self.program.contents(ty);
        if !contents.variable {
            return ty;
        }
        if !contents.error
            && !self.diagnostics.last().is_some_and(|last| last.is_error() && last.span.start >= name.span.start)
        {
            let diagnostic = Diagnostic::error(name.span, format!("the type of '{}' cannot be inferred", name.name));
            self.report(
                diagnostic
                    .with_hint(format!("write it after the name; so far it is '{}'", self.program.display_type(ty))),
            );
        }
        Type::ERROR
    }

    fn variable(&mut self, decl: &ast::Decl, mutability: ast::Mutability, binding: &ast::VarBinding) -> Vec<StmtKind> {
        let strength = Strength::from(decl.modifiers.ownership);
        let is_top_level = self.is_top_level();
        let has_getter = binding.accessors.iter().any(|accessor| accessor.kind == ast::AccessorKind::Get);
        if is_top_level && has_getter {
            return Vec::new();
        }
        let has_code = !binding.accessors.is_empty() || decl.modifiers.is_lazy || !wrapper_attributes(decl).is_empty();
        if let (ast::PatternKind::Binding { name, .. }, true) = (&binding.pattern.kind, has_code && !is_top_level) {
            return self.variable_with_code(decl, binding, *name);
        }
        let value = self.binding_value(binding, strength);
        if binding.ty.is_none() {
            binding.value.iter().for_each(|syntax| self.check_collection_type(syntax, &value));
        }
        let is_constant = mutability == ast::Mutability::Let;
        let misuse = validate::check_weak_constant(strength, is_constant, decl.span);
        self.diagnostics
            .extend(misuse.or_else(|| validate::check_strength(&mut self.solver, strength, value.ty, binding.span)));

        let has_value = binding.value.is_some() || !is_constant && binding.starts_as_nil();
        let pattern =
            self.pattern(&binding.pattern, value.ty, if is_top_level { Binder::Global } else { Binder::Plain });
        let is_unwrapped =
            binding.ty.as_ref().is_some_and(|ty| matches!(ty.kind, ast::TypeKind::ImplicitlyUnwrapped(_)));
        let escaping_params = binding.ty.as_ref().map(|ty| self.program.escaping_params(self.context, ty));
        let mut declarations = Vec::new();
        for name in bound_names(&binding.pattern) {
            if let Some(&var) = self.program.globals.by_binding.borrow().get(&name.span) {
                declarations.push(StmtKind::DeclareGlobal(var));
            } else if let Some(Binding::Local(id)) = self.scopes.get(name.name) {
                let local = self.local_mut(id);
                (local.strength, local.is_deferred, local.is_implicitly_unwrapped) =
                    (strength, !has_value, is_unwrapped);
                local.escaping_params = escaping_params.clone().unwrap_or_default();
                declarations.push(StmtKind::Declare(id));
            }
        }
        if has_value { vec![StmtKind::Let(pattern, value)] } else { declarations }
    }

    /// A literal that is empty, or has elements of unrelated types, holds `Any` only if the declaration says so.
    fn check_collection_type(&mut self, syntax: &ast::Expr, value: &Expr) {
        let holds_any = |ty: Type| self.program.kind(ty).parts().last() == Some(&Type::ANY);
        let is_any = |element: &Expr| {
            let own = if let ExprKind::Convert(_, inner) = &element.kind { inner.ty } else { element.ty };
            own == Type::ANY || holds_any(own)
        };
        let (problem, hint) = match (&syntax.kind, &value.kind) {
            (ast::ExprKind::Array(all), _) if all.is_empty() => {
                ("this empty literal needs a type", "write it after the name, as in '[Int]'")
            }
            (ast::ExprKind::Dictionary(all), _) if all.is_empty() => {
                ("this empty literal needs a type", "write it after the name, as in '[String: Int]'")
            }
            (ast::ExprKind::Array(_), ExprKind::Array(all)) if holds_any(value.ty) && !all.iter().any(is_any) => {
                ("the elements of this literal have no common type", "if that is meant, write the type '[Any]'")
            }
            _ => return,
        };
        self.report(Diagnostic::error(syntax.span, problem).with_hint(hint));
    }
}
