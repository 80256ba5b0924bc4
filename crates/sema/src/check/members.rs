//! Resolves `base.name`, `.name` and `super.name`.

use super::resolved::{Candidate, Overloads, Resolved, Via};
use super::*;

impl Checker<'_> {
    pub(super) fn resolve_member(&mut self, base: &ast::Expr, member: &ast::NameRef, hint: Option<Type>) -> Resolved {
        let (program, name) = (self.program, member.ident);
        match base.kind {
            ast::ExprKind::Super => return self.super_member(name, base.span),
            ast::ExprKind::SelfValue if name.name == "init" && self.func.is_initializer() => {
                return self.self_initializer(name);
            }
            _ => {}
        }
        let hint = hint.filter(|_| syntax::starts_with_dot(base));
        let value = match self.resolve(base, hint) {
            Resolved::Module(module) => return self.module_member(module, member),
            Resolved::Type(ty) if matches!(name.name.as_str(), "Type" | "Protocol") => {
                return Resolved::Type(program.metatype_of(ty));
            }
            Resolved::Type(ty) if name.name != "self" => {
                let nested = self.with_resolver(|resolver| resolver.member(ty, name, &member.generic_arguments));
                // Any name can be spelled as a member type of a generic parameter, so its values come first.
                match nested.filter(|_| self.visible_members(ty, name).is_empty()) {
                    Some(nested) => return Resolved::Type(self.usable_type(nested, name.span)),
                    None => self.metatype(ty, base.span),
                }
            }
            Resolved::Type(ty) => self.metatype(ty, base.span),
            Resolved::DynamicType(value) => {
                let ty = program.instance_type(value.ty).unwrap_or(Type::ERROR);
                match self.with_resolver(|resolver| resolver.member(ty, name, &member.generic_arguments)) {
                    Some(nested) => return Resolved::Type(self.usable_type(nested, name.span)),
                    None => value,
                }
            }
            resolved => self.value_of(resolved, base, hint),
        };
        if name.name == "self" { Resolved::Value(value) } else { self.member_of(value, name) }
    }

    pub(super) fn metatype(&self, ty: Type, span: Span) -> Expr {
        Expr::new(ExprKind::Metatype, self.program.metatype_of(ty), span)
    }

    fn module_member(&mut self, module: ModuleId, member: &ast::NameRef) -> Resolved {
        let (name, globals) = (member.ident, self.program.globals_in(module, member.ident));
        if !globals.is_empty() {
            let candidates = globals.into_iter().map(|entity| Candidate { entity, outer: Vec::new() }).collect();
            return Resolved::Overloads(Overloads { name, candidates, base: None, via: Via::Member });
        }
        let ty = self.with_resolver(|resolver| resolver.in_module(module, name, &member.generic_arguments));
        Resolved::Type(self.usable_type(ty, member.ident.span))
    }

    pub(super) fn visible_members(&mut self, ty: Type, name: ast::Ident) -> Vec<Entity> {
        let mut members = self.solver.lookup(ty, name.name);
        members.retain(|&member| self.program.is_visible(member, name.span));
        members
    }

    /// The value of a property, named by the checker itself.
    pub(super) fn property(&mut self, base: Expr, name: &str) -> Expr {
        let name = syntax::ident(name, base.span);
        let resolved = self.member_of(base, name);
        self.value_of(resolved, &syntax::name(name), None)
    }

    pub(super) fn member_of(&mut self, base: Expr, name: ast::Ident) -> Resolved {
        let program = self.program;
        self.steer_number(base.ty, name);
        let ty = self.solver.settle_with_sources(base.ty);
        let instance = program.instance_type(ty).map(|instance| self.solver.settle(instance));
        if let TypeKind::Tuple(elements) = program.kind(ty)
            && let Some(index) = elements.iter().position(|element| element.label == Some(name.name))
        {
            let span = base.span.to(name.span);
            return Resolved::Value(Expr::new(ExprKind::TupleElement(Box::new(base), index), elements[index].ty, span));
        }
        let owner = instance.unwrap_or(ty);
        let members = self.visible_members(owner, name);
        let (fitting, others): (Vec<_>, Vec<_>) =
            members.into_iter().partition(|&it| program.head(it).is_static == instance.is_some());
        if !fitting.is_empty() {
            return self.member_overloads(base, owner, fitting, name, Via::Member);
        }
        if instance.is_some() && others.iter().any(|member| member.as_func().is_some()) {
            return Resolved::Unapplied(owner, name);
        }
        match program.optional_payload(ty) {
            Some(payload) if self.is_implicitly_unwrapped(&base) => {
                self.member_of(base.wrap(payload, ExprKind::Force), name)
            }
            _ if self.is_poisoned(ty) => Resolved::Value(Expr::error(name.span)),
            _ => {
                let diagnostic = self.missing_member(&base, owner, name, !others.is_empty());
                Resolved::Value(self.report(diagnostic))
            }
        }
    }

    /// The literals in `2 * .pi` and `2.squareRoot()` are `Double`s, since an `Int` lacks the member.
    fn steer_number(&mut self, ty: Type, member: ast::Ident) {
        if self.solver.literal(ty) == Some(solve::Literal::Integer) {
            let [int, double] = [Known::Int, Known::Double].map(|known| self.program.known_type(known, &[]));
            if self.visible_members(int, member).is_empty() && !self.visible_members(double, member).is_empty() {
                self.solver.unify(ty, double);
            }
        }
    }

    fn missing_member(&mut self, base: &Expr, ty: Type, name: ast::Ident, is_of_other_kind: bool) -> Diagnostic {
        if let Some(diagnostic) = self.program.inaccessible(name, &self.solver.lookup(ty, name.name)) {
            return diagnostic;
        }
        let (text, shown) = (name.name, self.solver.describe(ty));
        let is_type = self.program.instance_type(self.solver.shallow(base.ty)).is_some();
        let error = |message| Diagnostic::error(name.span, message);
        match self.solver.optional_payload(ty) {
            _ if self.solver.is_unknown(ty) => {
                Diagnostic::error(base.span, "the type of this value cannot be inferred").with_hint("write its type")
            }
            _ if is_of_other_kind && is_type => {
                error(format!("the instance member '{text}' cannot be used on the type '{shown}'"))
            }
            _ if is_of_other_kind => {
                error(format!("the static member '{text}' cannot be used on an instance of '{shown}'"))
            }
            Some(payload) if !is_type && self.has_member(payload, name) => {
                let use_ = if text == "subscript" {
                    "be subscripted".to_owned()
                } else {
                    format!("reach its member '{text}'")
                };
                error(format!("a value of optional type '{shown}' must be unwrapped to {use_}"))
                    .with_hint("use '?' to go on only if there is a value, or '!' to trap if there is none")
            }
            _ if let Some(diagnostic) = left_out::member(&mut self.solver, ty, name) => diagnostic,
            _ if text == "subscript" => error(format!("a value of type '{shown}' has no subscripts")),
            _ if text == "init" => error(format!("'{shown}' has no initialiser that can be called")),
            _ => {
                let subject = if is_type { "the type" } else { "a value of type" };
                let diagnostic = error(format!("{subject} '{shown}' has no member '{text}'"));
                suggest::with_near_name(diagnostic, text, self.solver.member_names(ty))
            }
        }
    }

    fn has_member(&mut self, ty: Type, name: ast::Ident) -> bool {
        let is_label = matches!(self.solver.kind(ty), TypeKind::Tuple(parts) if parts.iter().any(|part| part.label == Some(name.name)));
        is_label || !self.visible_members(ty, name).is_empty()
    }

    /// The accessible ones among `members` of `ty`, reached through `base`.
    pub(super) fn member_overloads(
        &mut self,
        base: Expr,
        ty: Type,
        members: Vec<Entity>,
        name: ast::Ident,
        via: Via,
    ) -> Resolved {
        let program = self.program;
        let mut candidates = Vec::new();
        for &entity in &members {
            let head = program.head(entity);
            if program.may_access(head.owner, head.modifiers.access, self.context) {
                let outer = head.owner.and_then(|owner| self.solver.arguments_as(ty, owner)).unwrap_or_default();
                candidates.push(Candidate { entity, outer });
            }
        }
        if let (true, Some(&hidden)) = (candidates.is_empty(), members.first()) {
            let diagnostic =
                Diagnostic::error(name.span, format!("'{}' is private, so it cannot be used here", name.name));
            return Resolved::Value(self.report(diagnostic.with_note(program.head(hidden).span, "declared here")));
        }
        if base.ty == Type::ERROR {
            return Resolved::Value(base);
        }
        Resolved::Overloads(Overloads { name, candidates, base: Some(base), via })
    }

    /// `.name` is a static member of the expected type, or of what an expected optional wraps.
    pub(super) fn resolve_implicit_member(&mut self, name: ast::Ident, hint: Option<Type>) -> Resolved {
        let mut ty = hint.unwrap_or_else(|| self.solver.fresh());
        while let Some(payload) =
            self.solver.optional_payload(ty).filter(|_| !matches!(name.name.as_str(), "none" | "some"))
        {
            ty = self.solver.shallow(payload);
        }
        self.steer_number(ty, name);
        let ty = self.solver.settle(ty);
        let ty = self.type_offered_by_protocol(ty, name).unwrap_or(ty);
        if self.solver.is_unknown(ty) {
            let diagnostic =
                Diagnostic::error(name.span, format!("nothing here says which type '.{}' belongs to", name.name));
            return Resolved::Value(self.report(diagnostic.with_hint("write the type before the dot")));
        }
        self.member_of(self.metatype(ty, name.span), name)
    }

    /// Where any `P` is expected, `.name` may come from an `extension P where Self == T`. Returns that `T`.
    fn type_offered_by_protocol(&mut self, expected: Type, name: ast::Ident) -> Option<Type> {
        let program = self.program;
        self.solver.required_protocols(expected).into_iter().find_map(|protocol| {
            let members = program.members_named(protocol, name.name);
            let mut requirements =
                members.iter().flat_map(|&member| program.requirements(program.head(member).context));
            requirements.find_map(|requirement| match *requirement {
                declare::Requirement::Same(subject, ty) if subject == program.self_type(protocol) => Some(ty),
                _ => None,
            })
        })
    }

    pub(super) fn super_member(&mut self, name: ast::Ident, span: Span) -> Resolved {
        let program = self.program;
        let class = self.func.owner.map(|owner| self.solver.reduce(program.self_type(owner)));
        let (Some(parent), Some(this)) = (class.and_then(|class| self.solver.superclass(class)), self.self_local)
        else {
            return Resolved::Value(
                self.error(span, "'super' can only be used in a member of a class that has a superclass"),
            );
        };
        let is_static = self.func.receiver == Receiver::Metatype && !self.func.is_initializer();
        let (base, via) = if name.name == "init" {
            self.calls_super_init = true;
            if !self.func.is_initializer() || self.func.delegates() || self.frame.kind != FrameKind::Function {
                return Resolved::Value(self.error(span, "only a designated initialiser can call 'super.init'"));
            }
            (self.metatype(parent, span), Via::SuperInit)
        } else {
            (
                self.read_local(this, span).converted(if is_static { program.metatype_of(parent) } else { parent }),
                Via::Super,
            )
        };
        self.member_of(base, name).via(via)
    }

    fn self_initializer(&mut self, name: ast::Ident) -> Resolved {
        if !self.func.delegates() || self.frame.kind != FrameKind::Function {
            let diagnostic = Diagnostic::error(name.span, "a designated initialiser cannot call 'self.init'");
            return Resolved::Value(self.report(diagnostic.with_hint("mark it 'convenience'")));
        }
        let ty = self.self_local.map_or(Type::ERROR, |this| self.local(this).ty);
        let kind = if self.program.is_class(ty) { ExprKind::InitializedType } else { ExprKind::Metatype };
        self.member_of(Expr::new(kind, self.program.metatype_of(ty), name.span), name).via(Via::SelfInit)
    }
}
