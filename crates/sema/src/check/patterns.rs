//! Patterns, checked against the type of the value that they match.

use super::*;
use crate::program::cached;

/// What the names in a pattern become.
#[derive(Clone, Copy)]
pub(super) enum Binder {
    Plain,
    /// Locals that may repeat a name of the same scope, as in `if let x = x, let x = x.next`.
    Condition,
    Guard {
        is_top_level: bool,
    },
    /// The locals that the first pattern of the same case bound.
    Alternative,
    Global,
}

impl Checker<'_> {
    pub(super) fn pattern(&mut self, syntax: &ast::Pattern, ty: Type, binder: Binder) -> Pattern {
        let span = syntax.span;
        let kind = match &syntax.kind {
            ast::PatternKind::Wildcard => PatternKind::Wildcard,
            ast::PatternKind::Binding { name, mutability } => self.binding(*name, *mutability, ty, binder),
            ast::PatternKind::Tuple(parts) => match self.solver.kind(ty) {
                TypeKind::Tuple(elements) if elements.len() == parts.len() => {
                    PatternKind::Tuple(self.subpatterns(parts, elements, binder))
                }
                _ => {
                    return self.through_optional(
                        syntax,
                        ty,
                        binder,
                        &format!("a tuple pattern of {}", explain::count(parts.len(), "part")),
                    );
                }
            },
            ast::PatternKind::Optional(inner) => match self.payload_of(ty) {
                Some(payload) => PatternKind::Some(Box::new(self.pattern(inner, payload, binder))),
                None => return self.cannot_match(syntax, ty, binder, "'?'"),
            },
            ast::PatternKind::Is(target) => PatternKind::Cast(Box::new(Pattern {
                kind: PatternKind::Wildcard,
                ty: self.standalone_type(target),
                span,
            })),
            ast::PatternKind::As(inner, target) => {
                let target = self.standalone_type(target);
                PatternKind::Cast(Box::new(self.pattern(inner, target, binder)))
            }
            ast::PatternKind::Case { ty: owner, name, payload } => {
                return self.case_pattern(syntax, owner.as_ref(), *name, payload.as_deref(), ty, binder);
            }
            ast::PatternKind::Expr(value) => return self.expression_pattern(syntax, value, ty, binder),
        };
        Pattern { kind, ty, span }
    }

    fn binding(&mut self, name: ast::Ident, mutability: ast::Mutability, ty: Type, binder: Binder) -> PatternKind {
        let program = self.program;
        let ty = self.known_type_of(name, ty);
        let global = match binder {
            Binder::Global => program.globals.by_binding.borrow().get(&name.span).copied(),
            // The functions that follow a top-level `guard` can use what it binds.
            Binder::Guard { is_top_level: true } if !program.declares_global(name) => {
                let var = Var {
                    is_let: mutability == ast::Mutability::Let,
                    ..program.new_var(name, self.context, None, Storage::TopLevel)
                };
                let var = program.vars.push(var);
                program.add_global(Entity::Var(var));
                Some(var)
            }
            _ => None,
        };
        if let Some(var) = global {
            cached(&program.var(var).detail.ty, || ty);
            return PatternKind::Global(var);
        }
        if let (Binder::Alternative, first) = (binder, self.scopes.get_innermost(name.name)) {
            return match first {
                Some(Binding::Local(local)) if self.solver.unify(self.local(local).ty, ty) => PatternKind::Bind(local),
                _ => {
                    self.error(
                        name.span,
                        format!("'{}' must be bound, with the same type, by every pattern of the case", name.name),
                    );
                    PatternKind::Wildcard
                }
            };
        }
        let local = self.new_local(name.name, ty, name.span);
        self.local_mut(local).is_mutable = mutability == ast::Mutability::Var;
        match binder {
            Binder::Condition | Binder::Guard { .. } => self.scopes.shadow(name.name, Binding::Local(local)),
            _ => self.bind(name, Binding::Local(local)),
        }
        PatternKind::Bind(local)
    }

    fn subpatterns(
        &mut self,
        parts: &[ast::PatternElement],
        elements: &[TupleElement],
        binder: Binder,
    ) -> Vec<Pattern> {
        let part = |(part, element): (&ast::PatternElement, &TupleElement)| {
            if let Some((written, actual)) =
                part.label.zip(element.label).filter(|(written, actual)| written.name != *actual && written.name != "_")
            {
                self.error(written.span, format!("the label here is '{actual}', not '{}'", written.name));
            }
            self.pattern(&part.pattern, element.ty, binder)
        };
        parts.iter().zip(elements).map(part).collect()
    }

    /// A pattern that does not fit an optional is tried on its payload.
    fn through_optional(&mut self, syntax: &ast::Pattern, ty: Type, binder: Binder, what: &str) -> Pattern {
        match self.solver.optional_payload(ty).filter(|_| !matches!(binder, Binder::Global)) {
            Some(payload) => Pattern {
                kind: PatternKind::Some(Box::new(self.pattern(syntax, payload, binder))),
                ty,
                span: syntax.span,
            },
            None => self.cannot_match(syntax, ty, binder, what),
        }
    }

    fn cannot_match(&mut self, syntax: &ast::Pattern, ty: Type, binder: Binder, what: &str) -> Pattern {
        if !self.is_poisoned(ty) {
            let shown = self.solver.describe(ty);
            self.error(syntax.span, format!("{what} cannot match a value of type '{shown}'"));
        }
        self.bind_as_errors(syntax, binder)
    }

    fn bind_as_errors(&mut self, syntax: &ast::Pattern, binder: Binder) -> Pattern {
        for name in declare::bound_names(syntax) {
            self.binding(name, ast::Mutability::Var, Type::ERROR, binder);
        }
        Pattern { kind: PatternKind::Wildcard, ty: Type::ERROR, span: syntax.span }
    }

    /// The enum's cases of that name; the one with as many fields as the pattern comes first.
    fn find_case(&self, ty: Type, name: Name, fields: usize) -> Option<CaseId> {
        let (id, _) = self.program.as_nominal(self.solver.shallow(ty))?;
        let named = self.program.cases(id).iter().copied().filter(|&case| self.program.case(case).name == name);
        named.min_by_key(|&case| self.program.payload(case).len() != fields)
    }

    fn case_pattern(
        &mut self,
        syntax: &ast::Pattern,
        owner: Option<&ast::TypeExpr>,
        name: ast::Ident,
        payload: Option<&[ast::PatternElement]>,
        ty: Type,
        binder: Binder,
    ) -> Pattern {
        let (program, span) = (self.program, syntax.span);
        let what = format!("the case '.{}'", name.name);
        if let Some(owner) = owner.map(|owner| self.written_type(owner)).filter(|&owner| !self.solver.unify(owner, ty))
        {
            let is_castable =
                program.is_existential(self.solver.shallow(ty)) || program.is_abstract(self.solver.shallow(ty));
            if !is_castable {
                return self.through_optional(syntax, ty, binder, &what);
            }
            return Pattern {
                kind: PatternKind::Cast(Box::new(self.case_pattern(syntax, None, name, payload, owner, binder))),
                ty,
                span,
            };
        }
        let Some(case) = self.find_case(ty, name.name, payload.map_or(0, <[_]>::len)) else {
            let (core, _) = self.solver.strip_optionals(ty);
            return match payload {
                None if self.find_case(core, name.name, 0).is_none() => {
                    self.test_pattern(&ast::Expr { kind: ast::ExprKind::ImplicitMember(name.into()), span }, ty)
                }
                _ => self.through_optional(syntax, ty, binder, &what),
            };
        };
        let args = self.solver.kind(ty).parts();
        let substitution = Substitution::new(program.nominal_params(program.case(case).owner), &args);
        let fields = program
            .payload(case)
            .iter()
            .map(|field| TupleElement { ty: self.solver.substitute(field.ty, &substitution), ..*field });
        let fields: Vec<_> = fields.collect();
        let Some(mut parts) = self.payload_patterns(payload, &fields, binder) else {
            let has = explain::count(fields.len(), "associated value");
            self.error(span, format!("{what} has {has}, which this pattern does not match"));
            return self.bind_as_errors(syntax, binder);
        };
        let kind = match fields.first() {
            _ if program.known(Known::Optional) != Some(program.case(case).owner) => PatternKind::Case(case, parts),
            Some(field) => PatternKind::Some(Box::new(parts.pop().unwrap_or(Pattern {
                kind: PatternKind::Wildcard,
                ty: field.ty,
                span,
            }))),
            None => PatternKind::Nil,
        };
        Pattern { kind, ty, span }
    }

    fn payload_patterns(
        &mut self,
        parts: Option<&[ast::PatternElement]>,
        fields: &[TupleElement],
        binder: Binder,
    ) -> Option<Vec<Pattern>> {
        let Some(parts) = parts else { return Some(Vec::new()) };
        match (parts, fields) {
            _ if parts.len() == fields.len() => Some(self.subpatterns(parts, fields, binder)),
            ([only], [_, _, ..]) => match &only.pattern.kind {
                ast::PatternKind::Wildcard => Some(Vec::new()),
                ast::PatternKind::Binding { .. } => Some(vec![self.pattern(
                    &only.pattern,
                    self.program.intern(TypeKind::Tuple(fields.to_vec())),
                    binder,
                )]),
                ast::PatternKind::Tuple(inner) => self.payload_patterns(Some(inner), fields, binder),
                _ => None,
            },
            // `.some(a, b)` for a payload that is one tuple.
            (_, [only]) => match self.solver.kind(only.ty) {
                TypeKind::Tuple(elements) if elements.len() == parts.len() => {
                    let span = parts.first().map_or(self.func.span, |first| first.pattern.span);
                    Some(vec![Pattern {
                        kind: PatternKind::Tuple(self.subpatterns(parts, elements, binder)),
                        ty: only.ty,
                        span,
                    }])
                }
                _ => None,
            },
            _ => None,
        }
    }

    fn expression_pattern(&mut self, syntax: &ast::Pattern, value: &ast::Expr, ty: Type, binder: Binder) -> Pattern {
        let program = self.program;
        let (core, _) = self.solver.strip_optionals(ty);
        let kind = match &value.kind {
            ast::ExprKind::Nil if core != ty => PatternKind::Nil,
            ast::ExprKind::Bool(value) if core == program.bool_type() => PatternKind::Bool(*value),
            ast::ExprKind::Int(value) if program.integer_range(core).is_some_and(|range| range.contains(value)) => {
                PatternKind::Integer(*value)
            }
            ast::ExprKind::Member { base, member } => {
                let owner = base.to_type();
                let nominal = owner.as_ref().and_then(|owner| {
                    program.extended_nominal(self.context, owner).or_else(|| self.names_own_type(owner))
                });
                if nominal.is_some_and(|id| self.find_case(program.self_type(id), member.ident.name, 0).is_some()) {
                    return self.case_pattern(syntax, owner.as_ref(), member.ident, None, ty, binder);
                }
                return self.test_pattern(value, ty);
            }
            _ => return self.test_pattern(value, ty),
        };
        if core != ty && !matches!(kind, PatternKind::Nil) {
            return self.through_optional(syntax, ty, binder, "this literal");
        }
        Pattern { kind, ty, span: syntax.span }
    }

    /// The enum that `Self`, or a type nested in an extended type, names.
    fn names_own_type(&self, ty: &ast::TypeExpr) -> Option<NominalId> {
        let resolved = TypeResolver::new(self.program, self.context).quietly().resolve(ty);
        self.program.as_nominal(resolved).map(|(id, _)| id)
    }

    /// `value ~= subject`
    fn test_pattern(&mut self, value: &ast::Expr, ty: Type) -> Pattern {
        let span = value.span;
        let subject = self.temporary(ty, span);
        let test = self.solve_as(self.program.bool_type(), span, |this| {
            let operands = vec![this.term(value), this.done(this.read_local(subject, span))];
            this.apply_operator(syntax::ident("~=", span), ast::Fixity::Infix, operands, span)
        });
        Pattern { kind: PatternKind::Test(subject, Box::new(test)), ty, span }
    }
}
