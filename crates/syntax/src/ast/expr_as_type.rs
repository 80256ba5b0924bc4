//! Reads an expression as the type that is spelled the same way.

use super::{Expr, ExprKind, NameRef, TupleTypeElement, TypeExpr, TypeKind};

impl Expr {
    /// The type with this spelling, as in `[String: Int]()` or `Tree<Int>.Node?.self`. Whether its
    /// names really are types is for the caller to find out.
    pub fn to_type(&self) -> Option<TypeExpr> {
        let boxed = |expr: &Expr| expr.to_type().map(Box::new);
        let kind = match &self.kind {
            ExprKind::Type(ty) => return Some((**ty).clone()),
            ExprKind::Paren(inner) | ExprKind::OptionalChain(inner) => return inner.to_type(),
            ExprKind::Discard => TypeKind::Placeholder,
            ExprKind::Name(name) => named(None, name)?,
            ExprKind::Member { base, member } => match member.ident.name.as_str() {
                "Type" | "Protocol" => TypeKind::Metatype(boxed(base)?),
                "self" | "init" => return None,
                _ => named(Some(boxed(base)?), member)?,
            },
            ExprKind::BindOptional(wrapped) => TypeKind::Optional(boxed(wrapped)?),
            ExprKind::Array(elements) => match elements.as_slice() {
                [element] => TypeKind::Array(boxed(element)?),
                _ => return None,
            },
            ExprKind::Dictionary(entries) => match entries.as_slice() {
                [(key, value)] => TypeKind::Dictionary(boxed(key)?, boxed(value)?),
                _ => return None,
            },
            ExprKind::Tuple(elements) if elements.len() != 1 => {
                let elements = elements
                    .iter()
                    .map(|element| Some(TupleTypeElement { label: element.label, ty: element.value.to_type()? }));
                TypeKind::Tuple(elements.collect::<Option<_>>()?)
            }
            ExprKind::Binary { operator, left, right } if operator.name == "&" => {
                TypeKind::Composition(vec![left.to_type()?, right.to_type()?])
            }
            _ => return None,
        };
        Some(TypeExpr { kind, span: self.span })
    }
}

fn named(base: Option<Box<TypeExpr>>, name: &NameRef) -> Option<TypeKind> {
    let arguments = name.generic_arguments.clone();
    name.labels.is_none().then_some(TypeKind::Named { base, name: name.ident, arguments })
}
