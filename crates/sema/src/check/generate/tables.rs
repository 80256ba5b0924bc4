//! Long array and dictionary literals.
//!
//! All elements meet in one type, so the choices in them make one search, whose every step looks at all the rest. But
//! two elements that differ only in the values of their literals put the same constraints on that type. So the first of
//! each *shape* takes part in the search, and the others are checked one by one when the type is known.

use std::mem::Discriminant;

use super::*;

/// A shorter literal is searched as a whole, so that each of its elements counts towards a solution's score.
const LONG: usize = 32;

/// An expression's nodes in prefix order, without the values of its literals.
#[derive(Default, PartialEq, Eq, Hash)]
struct Shape(Vec<Node>);

#[derive(PartialEq, Eq, Hash)]
enum Node {
    Syntax(Discriminant<ast::ExprKind>),
    Literal(u8),
    Name(Option<Name>),
    Number(usize),
}

impl Shape {
    /// `None` if the expression has a part whose constraints its shape would not tell, such as a closure.
    fn add(&mut self, expr: &ast::Expr) -> Option<()> {
        use ast::ExprKind::*;
        self.0.push(Node::Syntax(std::mem::discriminant(&expr.kind)));
        let parts: Vec<&ast::Expr> = match &expr.kind {
            _ if let Some(kind) = literals::kind_of(expr) => {
                self.0.push(Node::Literal(kind as u8));
                return Some(());
            }
            Name(name) | ImplicitMember(name) => return self.add_name(name),
            SelfValue => Vec::new(),
            Member { base, member } => self.add_name(member).map(|()| vec![&**base])?,
            Paren(inner) | ForceUnwrap(inner) | BindOptional(inner) | OptionalChain(inner) => vec![inner],
            Prefix { operator, operand } | Postfix { operator, operand } => {
                self.0.push(Node::Name(Some(operator.name)));
                vec![operand]
            }
            Binary { operator, left, right } => {
                self.0.push(Node::Name(Some(operator.name)));
                vec![left, right]
            }
            Ternary { condition, then, otherwise } => vec![condition, then, otherwise],
            Array(elements) => elements.iter().collect(),
            Dictionary(entries) => entries.iter().flat_map(|(key, value)| [key, value]).collect(),
            Tuple(arguments) => self.add_labels(arguments).collect(),
            Call { callee: base, arguments } | Subscript { base, arguments } => {
                self.add_labels(arguments).chain([&**base]).collect()
            }
            _ => return None,
        };
        self.0.push(Node::Number(parts.len()));
        parts.into_iter().try_for_each(|part| self.add(part))
    }

    fn add_name(&mut self, name: &ast::NameRef) -> Option<()> {
        self.0.push(Node::Name(Some(name.ident.name)));
        (name.generic_arguments.is_empty() && name.labels.is_none()).then_some(())
    }

    /// Gives the arguments' values.
    fn add_labels<'a>(&mut self, arguments: &'a [ast::Argument]) -> impl Iterator<Item = &'a ast::Expr> + use<'a> {
        self.0.extend(arguments.iter().map(|argument| Node::Name(argument.label.map(|label| label.name))));
        arguments.iter().map(|argument| &argument.value)
    }
}

impl Checker<'_> {
    /// The elements of an array literal, or the keys or the values of a dictionary literal, which all become a `ty`.
    pub(super) fn elements<'a>(&mut self, all: impl ExactSizeIterator<Item = &'a ast::Expr>, ty: Type) -> Vec<Term> {
        // The parameters of this statement's closures are out of scope by the time that it is solved.
        let may_wait = all.len() > LONG && self.system.open_lambdas.is_empty();
        let mut seen = FxHashSet::default();
        all.map(|expr| {
            let mut shape = Shape::default();
            if may_wait && shape.add(expr).is_some() && !seen.insert(shape) {
                return Term { kind: TermKind::Unchecked(Box::new(expr.clone())), ty, span: expr.span };
            }
            let term = self.term(expr);
            self.require_conversion(&term, ty);
            term
        })
        .collect()
    }
}
