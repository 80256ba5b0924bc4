//! A string literal that is built by calls of `appendInterpolation`, since the program declares such methods itself.

use super::*;

/// What the statements of such a literal call the value that they append to.
const BUILDER: &str = "$interpolation";

/// One call on the builder for each part of the literal.
pub(super) fn appending_block(parts: &[ast::StringPart], span: Span) -> ast::Block {
    let unlabelled = |value| vec![ast::Argument { label: None, value, is_trailing: false }];
    let call = |part: &ast::StringPart| {
        let (method, arguments, span) = match part {
            ast::StringPart::Text(text) => {
                ("appendLiteral", unlabelled(ast::Expr { kind: ast::ExprKind::String(text.clone()), span }), span)
            }
            ast::StringPart::Value(value) => ("appendInterpolation", unlabelled(value.clone()), value.span),
            ast::StringPart::Arguments(arguments, span) => ("appendInterpolation", arguments.clone(), *span),
        };
        let builder = ast::Expr { kind: ast::ExprKind::Name(syntax::ident(BUILDER, span).into()), span };
        let callee = Box::new(syntax::member(builder, syntax::ident(method, span)));
        ast::Stmt {
            kind: ast::StmtKind::Expr(ast::Expr { kind: ast::ExprKind::Call { callee, arguments }, span }),
            span,
        }
    };
    // Swift appends the text before, between and after the interpolations even where it is empty.
    let (empty, mut statements, mut follows_text) = (ast::StringPart::Text(String::new()), Vec::new(), false);
    for part in parts {
        let is_text = matches!(part, ast::StringPart::Text(_));
        statements.extend((!is_text && !follows_text).then(|| call(&empty)));
        statements.push(call(part));
        follows_text = is_text;
    }
    statements.extend((!follows_text).then(|| call(&empty)));
    ast::Block { statements, span }
}

/// The bytes of text in an [`appending_block`], and the number of its interpolations.
fn sizes(block: &ast::Block) -> [usize; 2] {
    let text = block.statements.iter().step_by(2).map(|stmt| match &stmt.kind {
        ast::StmtKind::Expr(ast::Expr { kind: ast::ExprKind::Call { arguments, .. }, .. })
            if let ast::ExprKind::String(text) = &arguments[0].value.kind =>
        {
            text.len()
        }
        _ => 0,
    });
    [text.sum(), block.statements.len() / 2]
}

impl Checker<'_> {
    /// One statement that makes the builder, runs an [`appending_block`], and produces a `ty`.
    pub(super) fn interpolated(&mut self, appending: &ast::Block, ty: Type) -> Block {
        let (span, builder_type) = (appending.span, self.solver.project(ty, Name::new("StringInterpolation")));
        let start = self.solve_as(builder_type, span, |this| {
            let [capacity, count] =
                sizes(appending).map(|size| this.term(&ast::Expr { kind: ast::ExprKind::Int(size as i128), span }));
            let base = this.done(this.metatype(builder_type, span));
            this.method_term(
                base,
                "init",
                vec![(Some("literalCapacity"), capacity), (Some("interpolationCount"), count)],
                span,
            )
        });
        let builder = self.new_local(Name::new(BUILDER), builder_type, span);
        self.local_mut(builder).is_mutable = true;
        self.scopes.shadow(Name::new(BUILDER), Binding::Local(builder));
        let mut body = self.block(appending, statements::Tail::Discard);
        let pattern = Pattern { kind: PatternKind::Bind(builder), ty: builder_type, span };
        body.stmts.insert(0, Stmt { kind: StmtKind::Let(pattern, start), span });
        let value =
            self.literal_initializer(ty, Known::ExpressibleByStringInterpolation, self.read_local(builder, span));
        body.stmts.push(Stmt { kind: StmtKind::Produce(value), span });
        let (target, ()) = self.with_jump(JumpKind::Block, None, |_| ());
        Block::of([StmtKind::Do { target, body }], span)
    }
}
