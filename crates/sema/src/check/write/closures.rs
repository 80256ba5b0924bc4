//! Closure expressions.

use super::super::generate::ClosureBody;
use super::*;

impl Checker<'_> {
    /// The closure with its own type, which may still have to convert to the one that its context wants.
    pub(super) fn write_closure(
        &mut self,
        kind: ClosureKind,
        id: LambdaId,
        captures: Vec<(LocalId, Term)>,
        body: ClosureBody,
    ) -> Expr {
        let (program, lambda) = (self.program, self.system.lambdas[id].clone());
        let capture_list = captures.into_iter().map(|(local, value)| self.write_capture(local, value)).collect();
        self.settle_params(id);
        let (mut block, result) = match body {
            ClosureBody::Statements(body) => self.take_body(body),
            ClosureBody::Expression(value) => {
                let result = self.solver.resolve(lambda.signature.result);
                let (value, _) = self.in_frame(Frame::new(FrameKind::Closure, result), |this| this.write(*value));
                let value = self.as_generic_result(value, lambda.signature.result);
                let (is_result, span) = (value.ty != Type::NEVER && result != Type::VOID, value.span);
                let block = if is_result {
                    Block::returning(value.converted(result))
                } else {
                    Block::of([StmtKind::Expr(value)], span)
                };
                (block, result)
            }
        };
        block.span = lambda.span;
        let params = match program.as_function(self.solver.resolve(lambda.ty)) {
            Some(given) if given.params.len() != lambda.params.len() => {
                self.take_tuple_apart(given, &lambda.params, &mut block)
            }
            _ => lambda.params.clone(),
        };
        let given = program.as_function(self.solver.shallow(lambda.ty)).map_or(&[][..], |it| &it.params);
        let types = params.iter().zip(given).map(|(&it, &given)| ParamType { ty: self.local(it).ty, ..given });
        let mut own = FunctionType { params: types.collect(), result, ..lambda.signature };
        let attributes = ClosureAttributes {
            global_actor: own.global_actor,
            is_nonisolated: lambda.is_sendable,
            reads_async_let: false,
        };
        if let Some(given) = program.as_function(self.solver.resolve(lambda.ty)) {
            (own.is_async, own.global_actor) = (given.is_async, given.global_actor);
        }
        let closure = self.closure_expr(kind, program.intern(TypeKind::Function(own)), params, block, capture_list);
        self.closures.last_mut().expect("the closure just made").attributes = attributes;
        closure
    }

    /// Where a generic `T?` is wanted, a chain's own payload is that `T`, so that its failure is the outermost nil. This
    /// is what ends `sequence(first: optional) { $0?.next }`.
    fn as_generic_result(&self, value: Expr, wanted: Type) -> Expr {
        let payload = self.solver.optional_payload(wanted).map(|payload| self.program.kind(payload));
        match (value.kind, payload, self.solver.resolve(wanted)) {
            (ExprKind::Chain(inner), Some(TypeKind::Variable(_)), ty) if ty != value.ty => {
                let success = if let ExprKind::Convert(Conversion::Wrap, plain) = inner.kind { plain } else { inner };
                success.converted(ty).wrap(ty, ExprKind::Chain)
            }
            (kind, ..) => Expr { kind, ..value },
        }
    }

    fn write_capture(&mut self, local: LocalId, value: Term) -> (LocalId, Expr) {
        let value = self.write(value);
        self.local_mut(local).ty = value.ty;
        let Local { strength, span, .. } = *self.local(local);
        self.diagnostics.extend(validate::check_strength(&mut self.solver, strength, value.ty, span));
        (local, value)
    }

    /// The one parameter that `{ a, b in }` really has. A new first statement binds the names to its parts.
    fn take_tuple_apart(&mut self, given: &FunctionType, names: &[LocalId], block: &mut Block) -> Vec<LocalId> {
        let (span, params) = (block.span, self.thunk_params(&given.params, block.span));
        let part =
            |&id: &LocalId| Pattern { kind: PatternKind::Bind(id), ty: self.local(id).ty, span: self.local(id).span };
        let parts: Vec<_> = names.iter().map(part).collect();
        let (whole, types) = (self.read_local(params[0], span), parts.iter().map(|part| part.ty).collect::<Vec<_>>());
        let ty = if *self.program.kind(whole.ty).parts() == *types { whole.ty } else { self.program.tuple_of(&types) };
        let pattern = Pattern { kind: PatternKind::Tuple(parts), ty, span };
        block.stmts.insert(0, Stmt { kind: StmtKind::Let(pattern, whole.converted(ty)), span });
        params
    }

    /// The statements as the solution has them, and the type of their result.
    pub(super) fn take_body(&mut self, id: BodyId) -> (Block, Type) {
        let attempt = &mut self.system.bodies[id].attempts[self.system.chosen_attempts[id]];
        self.diagnostics.append(&mut attempt.diagnostics);
        attempt.checked.take().expect("a solution takes only an attempt that has no errors")
    }

    pub fn closure_expr(
        &mut self,
        kind: ClosureKind,
        ty: Type,
        params: Vec<LocalId>,
        block: Block,
        capture_list: Vec<(LocalId, Expr)>,
    ) -> Expr {
        let span = block.span;
        Expr::new(ExprKind::Closure { closure: self.new_closure(kind, ty, params, block), capture_list }, ty, span)
    }
}
