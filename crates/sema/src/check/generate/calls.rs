//! Chains of members, calls and subscripts, and operators. Each link becomes a [`Site`].

use super::*;

/// A call's argument: what the search knows of it, and its term.
type Given = (Arg, Term);

impl Checker<'_> {
    /// A whole chain. One that starts with `.name` has the type in which that name is looked up.
    pub(super) fn chain(&mut self, expr: &ast::Expr) -> Term {
        if !syntax::starts_with_dot(expr) {
            return self.link(expr);
        }
        let ty = self.solver.fresh();
        self.system.implicit_bases.push(ty);
        let term = self.link(expr);
        self.system.implicit_bases.pop();
        self.coerced(term, ty)
    }

    /// A chain, or a first part of one.
    pub(super) fn link(&mut self, expr: &ast::Expr) -> Term {
        use ast::ExprKind as Syntax;
        let span = expr.span;
        match &expr.kind {
            Syntax::Name(name) if syntax::is_operator(name.ident.name) => self.term(expr),
            Syntax::Name(_)
            | Syntax::Member { .. }
            | Syntax::ImplicitMember(_)
            | Syntax::TupleIndex { .. }
            | Syntax::Type(_) => {
                let named = self.named(expr);
                self.value(named, span)
            }
            Syntax::Call { callee, arguments } => self.call(callee, arguments, span),
            Syntax::Subscript { base, arguments } => self.subscript(base, arguments, span),
            Syntax::ForceUnwrap(inner) | Syntax::BindOptional(inner) => {
                let value = self.link(inner);
                let ty = if self.is_delegation(&value) { value.ty } else { self.payload(&value, Unwrapping::Operator) };
                value.with(
                    if matches!(expr.kind, Syntax::ForceUnwrap(_)) { Operation::Force } else { Operation::Bind },
                    ty,
                    span,
                )
            }
            Syntax::OptionalChain(inner) if !self.unwraps_value(inner) => self.link(inner),
            Syntax::OptionalChain(inner) => {
                let value = self.link(inner);
                let ty = self.flattened(&value);
                value.with(Operation::Chain, ty, span)
            }
            _ => self.term(expr),
        }
    }

    /// `Int?.self` and `Int?.none` only look like optional chains.
    fn unwraps_value(&mut self, chain: &ast::Expr) -> bool {
        use ast::ExprKind::*;
        match &chain.kind {
            BindOptional(base) => !self.spells_type(base),
            Member { base, .. } | Call { callee: base, .. } => self.unwraps_value(base),
            _ => true,
        }
    }

    pub(super) fn value(&mut self, named: Named, span: Span) -> Term {
        match named {
            Named::Value(term) => term,
            Named::Type(Type::ERROR) => self.done(Expr::error(span)),
            Named::Type(_) | Named::DynamicType(_) => {
                let diagnostic = Diagnostic::error(span, "a type is not a value by itself");
                self.reported(diagnostic.with_hint("add '()' to make an instance, or '.self' to refer to the type"))
            }
            Named::Module(_) => self.error_term(span, "a module is not a value"),
            Named::Reference(reference) => self.use_of(reference, None, span),
        }
    }

    /// A type stands for its metatype where a member follows.
    pub(super) fn base(&mut self, named: Named, span: Span) -> Term {
        match named {
            Named::Type(ty) => self.done(self.metatype(ty, span)),
            Named::DynamicType(value) => self.done(value),
            named => self.value(named, span),
        }
    }

    pub(super) fn use_of(&mut self, reference: Reference, given: Option<Vec<Given>>, span: Span) -> Term {
        let Reference { name, labels, target, via, base } = reference;
        let (args, terms): (_, Option<Vec<Term>>) = given.map(|given| given.into_iter().unzip()).unzip();
        let result = self.solver.fresh();
        let favored =
            terms.as_deref().filter(|_| matches!(target, Target::Operator(_))).and_then(|it| self.favored(it));
        let site =
            Site { via, labels, args, favored, ..Site::new(name, target, base.as_ref().map(|it| it.ty), result, span) };
        let kind = TermKind::Use {
            site: self.system.post_site(site),
            base: base.map(Box::new),
            args: terms.unwrap_or_default(),
        };
        Term { kind, ty: if matches!(via, Via::SelfInit | Via::SuperInit) { Type::VOID } else { result }, span }
    }

    fn favored(&self, operands: &[Term]) -> Option<Type> {
        let is_overloaded = |term: &Term| {
            let TermKind::Use { site, .. } = term.kind else { return false };
            let site = &self.system.sites[site];
            site.is_operator() || matches!(&site.target, Target::Declared(entities) if entities.len() > 1)
        };
        let [left, right] = operands else { return None };
        (is_overloaded(left) != is_overloaded(right)).then(|| if is_overloaded(left) { right.ty } else { left.ty })
    }

    fn given(&mut self, argument: &ast::Argument, may_build: bool) -> Given {
        let (span, is_trailing, label) = (argument.value.span, argument.is_trailing, argument.label.map(|it| it.name));
        let (term, is_inout, builder) = match &argument.value.kind {
            ast::ExprKind::Inout(place) => {
                self.ampersands.insert(place.span);
                (self.term(place), true, None)
            }
            ast::ExprKind::Closure(closure) if may_build && !walk::has_return(&closure.body) => {
                let builder = Some(self.solver.fresh());
                (self.closure(closure, ClosureKind::Explicit, builder, span), false, builder)
            }
            _ => (self.term(&argument.value), false, None),
        };
        (Arg { label, ty: term.ty, span, is_trailing, is_inout, is_constant: false, builder }, term)
    }

    /// Whether some declaration that the reference may mean has a parameter with a result builder.
    fn may_take_builder(&mut self, reference: &Reference) -> bool {
        let program = self.program;
        if !program.has_result_builders() || reference.name.span.is_prelude() {
            return false;
        }
        let home = reference.base.as_ref().map(|base| self.home_of(base.ty)).filter(|&it| !self.solver.is_unknown(it));
        let entities = match (&reference.target, home) {
            (Target::Declared(entities), _) => entities.clone(),
            (_, Some(home)) => self.solver.lookup(home, reference.name.name),
            (_, None) => program.user_members(reference.name.name).to_vec(),
        };
        entities.into_iter().any(|entity| {
            (0..program.entity_signature(entity).params.len())
                .any(|index| program.param_builder(entity, index).is_some())
        })
    }

    fn all_given(&mut self, arguments: &[ast::Argument], may_build: bool) -> Vec<Given> {
        arguments.iter().map(|argument| self.given(argument, may_build)).collect()
    }

    pub fn call(&mut self, callee: &ast::Expr, arguments: &[ast::Argument], span: Span) -> Term {
        if let [only] = arguments
            && syntax::is_type_function(callee)
            && only.label.is_some_and(|label| label.name == "of")
        {
            let value = self.term(&only.value);
            let ty = self.program.metatype_of(value.ty);
            return value.with(Operation::TypeOf, ty, span);
        }
        let mut reference = match self.named(callee) {
            Named::Type(ty) if self.is_literal_of(arguments, ty) => {
                let literal = self.term(&arguments[0].value);
                return self.coerced(literal, ty);
            }
            Named::Type(ty) if matches!(self.program.kind(ty), TypeKind::Tuple(_)) => {
                let tuple = self.tuple(arguments, span, Self::term);
                return self.coerced(tuple, ty);
            }
            Named::Type(ty) if self.program.is_existential(ty) => {
                let name = self.solver.describe(ty);
                return self
                    .error_term(callee.span, format!("'{name}' is not a concrete type, so it has no initialisers"));
            }
            ty @ (Named::Type(_) | Named::DynamicType(_)) => {
                Reference::new(syntax::ident("init", callee.span), Target::Member, Some(self.base(ty, callee.span)))
            }
            Named::Reference(reference) => reference,
            named => {
                let function = self.value(named, callee.span);
                Reference::new(syntax::ident("callAsFunction", callee.span), Target::Callee, Some(function))
            }
        };
        let may_build = self.may_take_builder(&reference);
        let given = self.all_given(arguments, may_build);
        self.look_past_unfit_names(&mut reference, &given);
        self.use_of(reference, Some(given), span)
    }

    /// `UInt8(7)` means `7 as UInt8`.
    fn is_literal_of(&mut self, arguments: &[ast::Argument], ty: Type) -> bool {
        let [ast::Argument { label: None, value, .. }] = arguments else { return false };
        let is_candidate = ty != Type::ERROR && !self.program.contents(ty).variable;
        let kind = literals::kind_of(value).filter(|&kind| is_candidate && kind != Literal::Nil);
        kind.is_some_and(|kind| self.solver.accepts(ty, kind))
    }

    /// A member or a nested function hides the globals of its name, unless only they can be called so: `max(a, b)`.
    fn look_past_unfit_names(&mut self, reference: &mut Reference, given: &[Given]) {
        let (Target::Declared(near), Via::Name) = (&reference.target, reference.via) else { return };
        let (program, args) = (self.program, given.iter().map(|&(arg, _)| arg).collect::<Vec<_>>());
        let fits = |&entity: &Entity| match entity {
            Entity::Var(id) => program.as_function(self.solver.strip_optionals(program.var_type(id)).0).is_some(),
            _ => self.match_labels(entity, &args).is_ok(),
        };
        if !near.iter().any(fits) {
            let globals = self.globals(reference.name);
            if globals.iter().any(fits) {
                (reference.target, reference.base) = (Target::Declared(globals), None);
            }
        }
    }

    fn subscript(&mut self, base: &ast::Expr, arguments: &[ast::Argument], span: Span) -> Term {
        let name = syntax::ident("subscript", span);
        let member = match base.kind {
            ast::ExprKind::Super => self.super_member(name, base.span),
            _ => {
                let named = self.named(base);
                Named::member(self.base(named, base.span), name, Via::Member)
            }
        };
        let Named::Reference(reference) = member else { return self.value(member, span) };
        let may_build = self.may_take_builder(&reference);
        let given = self.all_given(arguments, may_build);
        self.use_of(Reference { target: Target::Subscript, ..reference }, Some(given), span)
    }

    pub(super) fn operator(
        &mut self,
        name: ast::Ident,
        fixity: ast::Fixity,
        operands: &[&ast::Expr],
        span: Span,
    ) -> Term {
        let operands = operands.iter().map(|operand| self.term(operand)).collect();
        self.apply_operator(name, fixity, operands, span)
    }

    pub fn apply_operator(&mut self, name: ast::Ident, fixity: ast::Fixity, operands: Vec<Term>, span: Span) -> Term {
        let arg = |term: &Term| Arg { is_constant: self.is_constant(term), ..Arg::plain(term.ty, term.span) };
        let given = operands.into_iter().map(|term| (arg(&term), term)).collect();
        self.use_of(Reference::new(name, Target::Operator(fixity), None), Some(given), span)
    }

    /// Whether it shows, before any type is known, that the term cannot be changed.
    fn is_constant(&self, term: &Term) -> bool {
        match &term.kind {
            TermKind::Literal(_) | TermKind::Array(_) | TermKind::Dictionary(_) => true,
            TermKind::Unary(Operation::Convert | Operation::Cast(..), _) => true,
            TermKind::Done(ExprKind::Local(id)) => !self.local(*id).is_mutable,
            TermKind::Use { site, .. } => match &*self.system.sites[*site] {
                Site { target: Target::Declared(entities), args: None, .. } => {
                    entities.iter().all(|it| it.as_var().is_some_and(|var| self.program.var(var).is_let))
                }
                site => site.args.is_some() && site.target != Target::Subscript,
            },
            _ => false,
        }
    }

    /// `Outer(wrappedValue: Inner(wrappedValue: value, arguments), arguments)`, for one wrapper or more.
    pub fn wrapper_term(&mut self, attributes: &[&ast::Attribute], value: Option<Term>) -> Term {
        let (attribute, inner) = attributes.split_first().expect("a wrapped variable has a wrapper");
        let value = if inner.is_empty() || value.is_none() { value } else { Some(self.wrapper_term(inner, value)) };
        let (span, label) = (attribute.span, Some(Name::new("wrappedValue")));
        let mut given = Vec::from_iter(value.map(|value| (Arg { label, ..Arg::plain(value.ty, value.span) }, value)));
        given.extend(self.all_given(attribute.arguments.as_deref().unwrap_or_default(), false));
        let wrapper = self.named_type(attribute.name, &attribute.generic_arguments);
        let base = self.base(wrapper, span);
        self.use_of(Reference::new(syntax::ident("init", span), Target::Member, Some(base)), Some(given), span)
    }

    /// A call that the checker itself makes.
    pub fn method_term(&mut self, base: Term, name: &str, args: Vec<(Option<&str>, Term)>, span: Span) -> Term {
        let given = |(label, term): (Option<&str>, Term)| {
            (Arg { label: label.map(Name::new), ..Arg::plain(term.ty, term.span) }, term)
        };
        let reference = Reference::new(syntax::ident(name, span), Target::Member, Some(base));
        self.use_of(reference, Some(args.into_iter().map(given).collect()), span)
    }

    /// A subscript that the checker itself uses.
    pub fn subscript_term(&mut self, base: Term, args: Vec<(Option<Name>, Term)>, span: Span) -> Term {
        let given = args.into_iter().map(|(label, term)| (Arg { label, ..Arg::plain(term.ty, term.span) }, term));
        let reference = Reference::new(syntax::ident("subscript", span), Target::Subscript, Some(base));
        self.use_of(reference, Some(given.collect()), span)
    }

    /// A property that the checker itself names.
    pub fn property_term(&mut self, base: Term, name: &str) -> Term {
        let span = base.span;
        self.use_of(Reference::new(syntax::ident(name, span), Target::Member, Some(base)), None, span)
    }
}
