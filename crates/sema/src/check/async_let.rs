//! `async let x = value`, spelled out with the library's functions:
//!
//! ```swift
//! let child = await _beginAsyncLet({ try await value })
//! defer { await _endAsyncLet(child) }
//! func x() async throws -> T { try await _readAsyncLet(child) }    // Called wherever `x` is named.
//! ```

use super::patterns::Binder;
use super::*;
use crate::declare::bound_names;
use crate::flow::may_throw;

impl Checker<'_> {
    pub(super) fn async_let(&mut self, binding: &ast::VarBinding) -> [Stmt; 2] {
        let (program, span) = (self.program, binding.span);
        let value = self.binding_value(binding, Strength::Strong);
        let (ty, throws) = (self.solver.resolve(value.ty), may_throw(program, &value));
        let body = Block { span, ..Block::returning(tried(value)) };
        let operation =
            self.closure_expr(ClosureKind::Auto, self.async_function(ty, true), Vec::new(), body, Vec::new());
        let closure = self.closures.last_mut().expect("the closure just made");
        (closure.is_escaping, closure.attributes.is_nonisolated) = (false, true);

        let names = bound_names(&binding.pattern);
        let started = self.call_library("_beginAsyncLet", ty, operation, false);
        let child = self.new_local(names.first().map_or(Name::new("async let"), |it| it.name), started.ty, span);
        for name in names {
            let reader = self.reader(binding, name, (child, ty), throws);
            self.bind(name, Binding::Awaited(reader));
        }
        let unwritten = Span { file: span.file.generated(), ..span };
        let end = self.call_library("_endAsyncLet", ty, self.read_local(child, unwritten), false);
        let pattern = Pattern { kind: PatternKind::Bind(child), ty: started.ty, span };
        let defer = StmtKind::Defer(Block::of([StmtKind::Expr(end)], unwritten));
        [Stmt { kind: StmtKind::Let(pattern, started), span }, Stmt { kind: defer, span: unwritten }]
    }

    /// The function that waits for the child, and gives the part of its value that the pattern calls `name`.
    fn reader(
        &mut self,
        binding: &ast::VarBinding,
        name: ast::Ident,
        child: (LocalId, Type),
        throws: bool,
    ) -> ClosureId {
        let ((child, ty), span) = (child, Span { file: name.span.file.generated(), ..name.span });
        let whole = tried(self.call_library("_readAsyncLet", ty, self.read_local(child, span), throws));
        let (pattern, part) = self.in_scope(|this| {
            let pattern = this.pattern(&binding.pattern, ty, Binder::Plain);
            let Some(Binding::Local(part)) = this.scopes.get(name.name) else { return (pattern, Expr::error(span)) };
            (pattern, this.read_local(part, span))
        });
        let function = self.async_function(part.ty, throws);
        let block = Block::of([StmtKind::Let(pattern, whole), StmtKind::Return(Some(part))], name.span);
        let reader = self.new_closure(ClosureKind::Function(name.name), function, Vec::new(), block);
        self.closures[reader.index()].attributes.reads_async_let = true;
        reader
    }

    pub fn read_async_let(&mut self, reader: ClosureId, span: Span) -> Expr {
        let Some(function) = self.program.as_function(self.closures[reader.index()].ty) else {
            return Expr::error(span);
        };
        let callee = Callee::Nested(reader, Vec::new(), Dispatch::Direct);
        let call = Call { callee, receiver: None, args: Vec::new(), throws: function.throws };
        Expr::new(ExprKind::Call(Box::new(call)), function.result, span)
    }

    fn async_function(&self, result: Type, throws: bool) -> Type {
        let function = FunctionType { is_async: true, ..FunctionType::new(Vec::new(), result, throws) };
        self.program.intern(TypeKind::Function(function))
    }

    /// Calls one of the three functions, for a child whose result is a `ty`.
    fn call_library(&mut self, name: &str, ty: Type, argument: Expr, throws: bool) -> Expr {
        let (program, span) = (self.program, argument.span);
        let Some(func) = program.prelude_func(name) else { return Expr::error(span) };
        let substitution = Substitution::new(program.func_params(func), &[ty]);
        let result = self.solver.substitute(program.signature(func).result, &substitution);
        let callee = Callee::Func(FuncRef { func, args: vec![ty] }, Dispatch::Direct);
        let call = Call { callee, receiver: None, args: vec![Argument::Value(argument)], throws };
        Expr::new(ExprKind::Call(Box::new(call)), result, span)
    }
}

fn tried(value: Expr) -> Expr {
    let ty = value.ty;
    value.wrap(ty, |inner| ExprKind::Try(TryKind::Plain, inner))
}
