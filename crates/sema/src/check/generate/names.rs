//! Resolves a name that stands by itself.

use super::*;
use crate::declare::FuncSource;

impl Checker<'_> {
    pub(super) fn bare_name(&mut self, name: &ast::NameRef) -> Named {
        let (program, ident) = (self.program, name.ident);
        match self.scopes.get(ident.name) {
            Some(Binding::Local(local)) => return Named::Value(self.local_term(local, ident.span)),
            Some(Binding::Awaited(reader)) => {
                let value = self.read_async_let(reader, ident.span);
                return Named::Value(self.done(value));
            }
            Some(Binding::Computed { getter, setter, ty }) => {
                return Named::Value(self.done(Expr::new(ExprKind::LocalAccessor { getter, setter }, ty, ident.span)));
            }
            Some(Binding::Function(_)) => {
                return near(ident, self.visible_functions(ident.name), None);
            }
            None if ident.name == "Self" => return self.dynamic_self(name),
            None => {}
        }
        if let Some(member) = self.enclosing_member(ident) {
            return member;
        }
        let globals = self.globals(ident);
        let is_users = globals.first().is_some_and(|&first| !program.head(first).in_prelude);
        if !is_users && self.with_resolver(|resolver| resolver.knows(ident)) {
            return self.named_type(ident, &name.generic_arguments);
        }
        if !globals.is_empty() {
            return Named::declared(ident, globals, None);
        }
        program.module_named(ident).map(Named::Module).unwrap_or_else(|| {
            let diagnostic = self.unknown_name(ident);
            Named::Value(self.reported(diagnostic))
        })
    }

    /// A nested function hides one further out that has the same signature.
    fn visible_functions(&self, name: Name) -> Vec<Entity> {
        let mut visible = Vec::new();
        for outer in self.scopes.functions(name).into_iter().map(Entity::Func) {
            if !visible.iter().any(|&inner| validate::is_redeclaration(self.program, outer, inner)) {
                visible.push(outer);
            }
        }
        visible
    }

    pub(super) fn named_type(&mut self, name: ast::Ident, arguments: &[ast::TypeExpr]) -> Named {
        let ty = self.with_resolver(|resolver| resolver.named(None, name, arguments));
        self.spelled_type(ty, name.span)
    }

    /// In a class, `Self` is the type of the very object.
    pub(super) fn dynamic_self(&mut self, name: &ast::NameRef) -> Named {
        let span = name.ident.span;
        let is_dynamic =
            |owner| self.program.nominal(owner).kind == NominalKind::Class && !self.program.nominal(owner).is_final;
        let Some(this) = self.self_local.filter(|_| self.func.owner.is_some_and(is_dynamic)) else {
            return self.named_type(name.ident, &name.generic_arguments);
        };
        let this = self.read_local(this, span);
        let metatype = self.program.metatype_of(this.ty);
        Named::DynamicType(match self.func.receiver {
            _ if self.func.is_initializer() && self.frame.kind == FrameKind::Function => {
                Expr::new(ExprKind::InitializedType, metatype, span)
            }
            Receiver::Metatype if !self.func.is_initializer() => this,
            _ => this.wrap(metatype, |value| ExprKind::TypeOf { value, opens: true }),
        })
    }

    pub(super) fn globals(&self, name: ast::Ident) -> Vec<Entity> {
        let mut entities = self.program.globals_named(name.name, name.span);
        // The user's variable hides the library's.
        if let Some(&var) = entities.iter().find(|entity| entity.as_var().is_some()) {
            entities.retain(|&entity| entity == var || entity.as_var().is_none());
        }
        entities
    }

    /// A member of one of the types around the code.
    fn enclosing_member(&mut self, name: ast::Ident) -> Option<Named> {
        let program = self.program;
        for (depth, owner) in program.enclosing_types(self.context).enumerate() {
            let ty = self.solver.reduce(program.self_type(owner));
            let members = self.visible_members(ty, name);
            if members.is_empty() {
                continue;
            }
            let this = self.self_local.filter(|_| depth == 0);
            let has_instance =
                this.is_some() && (self.func.receiver != Receiver::Metatype || self.func.is_initializer());
            let (statics, instance): (Vec<_>, Vec<_>) =
                members.into_iter().partition(|&member| program.head(member).is_static);
            let (members, base) = match this {
                _ if has_instance && !instance.is_empty() => (instance, self.implicit_self(name)),
                _ if statics.is_empty() || has_instance => {
                    if !self.globals(name).is_empty() || self.with_resolver(|it| it.knows(name)) {
                        return None;
                    }
                    if depth == 0 && self.is_in_static_member() && instance.iter().all(|it| it.as_func().is_some()) {
                        // `method` stands for `Self.method`, which takes the instance as an argument.
                        return Some(Named::member(self.done(self.metatype(ty, name.span)), name, Via::Member));
                    }
                    let error = self.misplaced_member(name, owner, statics.is_empty());
                    return Some(Named::Value(self.done(error)));
                }
                Some(this) if program.is_class(ty) && !program.nominal(owner).is_final => {
                    (statics, self.read_local(this, name.span))
                }
                _ => (statics, self.metatype(ty, name.span)),
            };
            return Some(near(name, members, Some(self.done(base))));
        }
        None
    }

    fn is_in_static_member(&self) -> bool {
        match self.func.detail.source {
            FuncSource::InitialValue(var) => self.program.head(Entity::Var(var)).is_static,
            _ => self.func.receiver == Receiver::Metatype && !self.func.is_initializer(),
        }
    }

    fn misplaced_member(&mut self, name: ast::Ident, owner: NominalId, is_instance_member: bool) -> Expr {
        let (text, owner) = (name.name, self.program.nominal(owner).name);
        self.report(if !is_instance_member {
            Diagnostic::error(
                name.span,
                format!("the static member '{text}' cannot be used on an instance of '{owner}'"),
            )
            .with_hint(format!("write 'Self.{text}'"))
        } else if self.func.kind == FuncKind::Value {
            Diagnostic::error(name.span, format!("the instance member '{text}' cannot be used before 'self' exists"))
                .with_hint("make the property 'lazy', or set it in an initialiser")
        } else {
            Diagnostic::error(name.span, format!("the instance member '{text}' cannot be used on the type '{owner}'"))
        })
    }

    /// The local that `self` means here, which a capture list or `guard let self` may have rebound.
    pub fn current_self(&self) -> Option<LocalId> {
        match self.scopes.get(Name::new("self"))? {
            Binding::Local(local) => Some(local),
            _ => None,
        }
    }

    fn implicit_self(&mut self, name: ast::Ident) -> Expr {
        let Some(this) = self.current_self() else { return Expr::error(name.span) };
        if self.local(this).strength == Strength::Weak {
            let diagnostic = Diagnostic::error(
                name.span,
                format!("'self' is optional here, so '{}' needs it spelled out", name.name),
            );
            return self.report(
                diagnostic.with_hint(format!(
                    "write 'self?.{}', or start with 'guard let self else {{ return }}'",
                    name.name
                )),
            );
        }
        Expr::new(ExprKind::ImplicitSelf(this), self.local(this).ty, name.span)
    }

    fn unknown_name(&mut self, name: ast::Ident) -> Diagnostic {
        if let Some(diagnostic) =
            self.program.inaccessible_global(name).or_else(|| left_out::global(self.program, name))
        {
            return diagnostic;
        }
        let program = self.program;
        let mut known = [self.scopes.names(), &suggest::type_names(program, self.context)].concat();
        known.extend(program.global_names());
        for owner in program.enclosing_types(self.context) {
            known.extend(self.solver.member_names(program.self_type(owner)));
        }
        let diagnostic = Diagnostic::error(name.span, format!("cannot find '{}' in scope", name.name));
        suggest::with_near_name(diagnostic, name.name, known)
    }
}

/// Members or nested functions, which stand in front of any globals of their name.
fn near(name: ast::Ident, entities: Vec<Entity>, base: Option<Term>) -> Named {
    Named::Reference(Reference { via: Via::Name, ..Reference::new(name, Target::Declared(entities), base) })
}
