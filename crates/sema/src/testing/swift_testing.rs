//! Swift Testing: the functions marked `@Test`.
//!
//! ```text
//! @Suite(.serialized) struct Sums { @Test("title", .tags(.fast), arguments: [1, 2]) func adds(n: Int) {} }
//!
//! _runSteps("adds(n:)",
//!     { try await _enterSuite(.serialized) },
//!     { try await _runCases(.tags(.fast), arguments: [1, 2], body: { (a0: Int) in try await Self().adds(n: a0) }) })
//! ```

use arclight_syntax::Diagnostic;

use super::*;

const MODULE: &str = "Testing";

/// Whether it is a `@Test` on a function or a `@Suite` on a type, in a file that can use them.
pub(crate) fn is_test_attribute(program: &Program, decl: &ast::Decl, attribute: &ast::Attribute) -> bool {
    let fits = match &decl.kind {
        ast::DeclKind::Func(_) => attribute.name.name == "Test",
        ast::DeclKind::Nominal(_) => attribute.name.name == "Suite",
        _ => false,
    };
    fits && !program.modules.lacks_import(attribute.span.file, MODULE)
}

impl Program {
    pub(super) fn test_function(&self, function: FuncId) -> Option<Found> {
        let func = self.func(function);
        let FuncSource::Decl(decl) = &func.detail.source else { return None };
        let attribute = decl.attributes.iter().find(|attribute| is_test_attribute(self, decl, attribute))?;
        if let Some(error) = self.unrunnable(function, attribute) {
            self.report(error);
            return None;
        }
        let suites = func.owner.into_iter().flat_map(|owner| self.suites_around(owner));
        let marks = suites.filter_map(|suite| self.nominal(suite).detail.decl.attribute("Suite"));
        let mut steps = marks.filter(|it| it.arguments.is_some()).map(|it| step("_enterSuite", it, None)).collect_vec();
        steps.push(step("_runCases", attribute, Some(self.test_case_closure(function))));

        let context = func.detail.context;
        let text = format!("_runSteps(\"{}\")", self.full_name(Entity::Func(function)));
        let mut entry = self.generated_function(context, &text);
        let mut call = only_expression(&entry);
        if let (ast::ExprKind::Call { arguments, .. }, ast::DeclKind::Func(syntax)) = (&mut call.kind, &mut entry.kind)
        {
            arguments.extend(steps.into_iter().map(|value| ast::Argument { label: None, value, is_trailing: false }));
            syntax.body = Some(block_of(call).into());
        }
        Some(Found { function, suite: func.owner, entry: self.declare_entry(function, context, entry) })
    }

    fn unrunnable(&self, function: FuncId, attribute: &ast::Attribute) -> Option<Diagnostic> {
        let is_arguments = |argument: &ast::Argument| argument.label.is_some_and(|label| label.name == "arguments");
        let has_arguments = attribute.arguments.iter().flatten().any(is_arguments);
        let (message, hint) = match self.signature(function).params.is_empty() {
            _ if !self.func_params(function).is_empty() => {
                ("a test cannot be generic, or stand in a generic type or a protocol", "move it to a plain type")
            }
            false if !has_arguments => {
                ("this test has parameters, but no values for them", "add 'arguments:' to '@Test'")
            }
            true if has_arguments => ("this test has no parameter for its arguments", "add one to the function"),
            _ => return None,
        };
        Some(Diagnostic::error(attribute.span, message).with_hint(hint))
    }

    /// A closure with the test's parameters, which calls it on a new instance of its suite.
    fn test_case_closure(&self, function: FuncId) -> ast::Expr {
        let func = self.func(function);
        let params = func.syntax().map_or(&[][..], |signature| &signature.params);
        let names = (0..params.len()).map(|index| format!("_{index}")).join(", ");
        let label = |param: &ast::Param| param.label.map(|label| format!("`{label}`: ")).unwrap_or_default();
        let arguments = params.iter().enumerate().map(|(index, param)| format!("{}_{index}", label(param))).join(", ");
        let (setup, base) = match func.receiver {
            Receiver::None => ("", ""),
            Receiver::Metatype => ("", "Self."),
            Receiver::Value | Receiver::Inout => ("var suite = try Self()", "suite."),
        };
        let text =
            format!("({{ ({names}) async throws -> () in {setup}\n_ = try {base}`{}`({arguments}) }})", func.name);
        let ast::ExprKind::Paren(mut closure) =
            only_expression(&self.generated_function(func.detail.context, &text)).kind
        else {
            unreachable!("the text is in parentheses")
        };
        if let ast::ExprKind::Closure(syntax) = &mut closure.kind {
            for (own, declared) in syntax.params.iter_mut().flatten().zip(params) {
                own.ty = Some(declared.ty.clone());
            }
        }
        *closure
    }
}

/// A closure that passes the attribute's arguments, without its title, and then any `body` to the library's `function`.
/// It lies where the attribute does, so that an `await` there counts for it.
fn step(function: &str, attribute: &ast::Attribute, body: Option<ast::Expr>) -> ast::Expr {
    let span = Span { file: attribute.span.file.generated(), ..attribute.span };
    let (ident, expr) = (|name| ast::Ident { name: Name::new(name), span }, |kind| ast::Expr { kind, span });
    let written = attribute.arguments.iter().flatten().skip(usize::from(attribute.string_argument().is_some()));
    let body = body.map(|value| ast::Argument { label: Some(ident("body")), value, is_trailing: false });
    let callee = Box::new(expr(ast::ExprKind::Name(ident(function).into())));
    let call = expr(ast::ExprKind::Call { callee, arguments: written.cloned().chain(body).collect() });
    let body = block_of(expr(ast::ExprKind::Try { kind: ast::TryKind::Propagate, value: Box::new(call) }));
    expr(ast::ExprKind::Closure(Box::new(ast::Closure { is_async: true, throws: true, body, ..Default::default() })))
}

fn block_of(expr: ast::Expr) -> ast::Block {
    let span = expr.span;
    ast::Block { statements: vec![ast::Stmt { kind: ast::StmtKind::Expr(expr), span }], span }
}

/// What a generated function of one statement holds.
fn only_expression(function: &ast::Decl) -> ast::Expr {
    let ast::DeclKind::Func(ast::FuncDecl { body: Some(body), .. }) = &function.kind else {
        unreachable!("a function")
    };
    let ast::StmtKind::Expr(expr) = &body.block().statements[0].kind else { unreachable!("an expression") };
    expr.clone()
}
