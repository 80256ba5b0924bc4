//! Types one expression of a statement: generates its constraints, solves them, and writes its typed tree.

use super::generate::Term;
use super::search::Decision;
use super::*;

impl Checker<'_> {
    /// An expression of which no type is expected.
    pub fn infer(&mut self, expr: &ast::Expr) -> Expr {
        self.solve(expr.span, |this| this.term(expr))
    }

    /// The expression as a value of type `ty`, whose variables it decides.
    pub fn check(&mut self, expr: &ast::Expr, ty: Type) -> Expr {
        self.literal_of_type(expr, ty).unwrap_or_else(|| self.solve_as(ty, expr.span, |this| this.term(expr)))
    }

    /// [`Self::check`] for the initial value of a variable, or the result of a function.
    pub fn check_declared(&mut self, expr: &ast::Expr, ty: Type) -> Expr {
        let value = self.check(expr, ty);
        self.declared_values.insert(value.span);
        value
    }

    /// The lone expression of a body or a branch. One that never finishes keeps the type `Never`.
    pub fn check_result(&mut self, expr: &ast::Expr, ty: Type) -> Expr {
        if !syntax::is_call(expr) {
            return self.check(expr, ty);
        }
        let (value, solved) = self.solve_with(ty, expr.span, |this| {
            let term = this.term(expr);
            this.require_result(&term, expr, ty, false);
            term
        });
        if value.ty == Type::NEVER { value } else { value.converted(solved) }
    }

    pub fn solve(&mut self, span: Span, generate: impl FnOnce(&mut Self) -> Term) -> Expr {
        self.solve_with(Type::VOID, span, generate).0
    }

    pub fn solve_as(&mut self, ty: Type, span: Span, generate: impl FnOnce(&mut Self) -> Term) -> Expr {
        let (value, solved) = self.solve_with(ty, span, |this| {
            let term = generate(this);
            this.require_conversion(&term, ty);
            term
        });
        value.converted(solved)
    }

    /// Nothing of the solution is kept but the tree, and what it makes of the variables in `outer`, which is returned.
    pub fn solve_with(&mut self, outer: Type, span: Span, generate: impl FnOnce(&mut Self) -> Term) -> (Expr, Type) {
        let (start, variables, locals) = (self.solver.snapshot(), self.solver.variable_count(), self.locals.len());
        let (enclosing, checkpoint) = (self.open_system(), self.checkpoint());
        self.rechecks.start_statement();
        let term = generate(self);
        self.require_decided(term.ty, span);
        let value = self.is_solved(span, &checkpoint).then(|| {
            self.note_scouted_types();
            self.write(term)
        });
        self.drop_unused_attempts();
        let solved = self.solver.resolve(outer);
        self.system = enclosing;
        self.solver.discard(start, variables);
        let Some(value) = value else {
            self.locals[locals..].iter_mut().for_each(|local| local.ty = Type::ERROR);
            self.poison(outer);
            return (Expr::error(span), self.solver.resolve(outer));
        };
        if !self.program.contents(solved).variable {
            self.solver.unify(outer, solved);
        }
        (value, self.solver.resolve(outer))
    }

    /// Reports why not, unless an earlier error is the reason.
    fn is_solved(&mut self, span: Span, start: &Checkpoint) -> bool {
        let outcome = if self.system.is_poisoned { Err(Default::default()) } else { self.solve_constraints() };
        let Err(failure) = outcome else { return self.record_decisions() };
        self.diagnostics.extend(failure.diagnostics);
        if let Some(errors) = self.first_body_errors().filter(|_| self.system.is_too_complex()) {
            self.diagnostics.extend(errors);
        } else if self.system.is_too_complex() {
            let error = Diagnostic::error(span, "this expression has too many possible types to check");
            self.report(
                error.with_hint("give its parts names with 'let', or write the types of its closures and literals"),
            );
        } else if !self.has_failed_since(start) && !self.system.is_poisoned {
            self.error(span, "no types fit this expression");
        }
        false
    }

    /// Files the solution's choices under their sites. False if one is ambiguous.
    fn record_decisions(&mut self) -> bool {
        for decision in std::mem::take(&mut self.system.decisions) {
            match decision {
                Decision::Site(id, choice) => self.system.choices[id] = Some(choice),
                Decision::Body(id, attempt) => self.system.chosen_attempts[id] = attempt,
                Decision::Ambiguous(id, rivals) => {
                    let diagnostic = self.ambiguity(id, rivals);
                    self.report(diagnostic);
                    return false;
                }
            }
        }
        true
    }

    /// Lets the variables in `ty` stand for what has been reported as wrong.
    fn poison(&mut self, ty: Type) {
        let mut bindings = Vec::new();
        self.solver.each_variable(ty, &mut |index, _| bindings.push((index, Type::ERROR)));
        self.solver.rebind(&bindings);
    }

    /// The value of a property, named by the checker itself.
    pub fn property(&mut self, base: Expr, name: &str) -> Expr {
        self.solve(base.span, |this| {
            let base = this.done(base);
            this.property_term(base, name)
        })
    }

    /// A value that is typed already, as a `ty`.
    pub fn coerce(&mut self, value: Expr, ty: Type) -> Expr {
        self.solve_as(ty, value.span, |this| this.done(value))
    }
}
