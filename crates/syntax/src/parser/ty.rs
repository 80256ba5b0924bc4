//! Types.

use super::{Parsed, Parser, Reported};
use crate::ast::{Convention, Effect, FunctionType, Ident, ParamType, TupleTypeElement, TypeExpr, TypeKind};
use crate::token::{Kw, Tok};
use crate::{Diagnostic, Name};

/// The attributes of a type that mean something here.
#[derive(Default)]
pub(super) struct TypeAttributes {
    is_escaping: bool,
    is_autoclosure: bool,
    pub is_sendable: bool,
    pub global_actor: Option<Ident>,
}

impl TypeAttributes {
    /// `ty`, with those of the attributes that belong to a function type.
    fn apply_to(&self, mut ty: TypeExpr) -> TypeExpr {
        if let TypeKind::Function(function) = &mut ty.kind {
            function.is_sendable |= self.is_sendable;
            function.global_actor = function.global_actor.or(self.global_actor);
        }
        ty
    }
}

impl Parser<'_> {
    pub(super) fn ty(&mut self) -> Parsed<TypeExpr> {
        self.nested(|p| {
            let start = p.token.start;
            let attributes = p.type_attributes()?;
            if attributes.is_escaping || attributes.is_autoclosure {
                let name = if attributes.is_escaping { "@escaping" } else { "@autoclosure" };
                let error = Diagnostic::error(p.span_from(start), format!("'{name}' may only be used on a parameter"));
                p.report(error.with_hint("remove it: a stored, optional or returned closure may always escape"));
            }
            p.bump_if(p.at_word("sending") && p.at_type_prefix());
            Ok(attributes.apply_to(if p.at_function_type() { p.function_type() } else { p.composition() }?))
        })
    }

    pub(super) fn param_type(&mut self) -> Parsed<ParamType> {
        let is_isolated = self.bump_if(self.at_word("isolated") && self.at_type_prefix());
        let convention = self.convention();
        let is_sending = self.bump_if(self.at_word("sending") && self.at_type_prefix());
        let mut attributes = self.type_attributes()?;
        attributes.is_sendable |= is_sending;
        let (ty, TypeAttributes { is_escaping, is_autoclosure, .. }) = (attributes.apply_to(self.ty()?), attributes);
        let is_variadic = self.eat_operator_prefix("...");
        Ok(ParamType { convention, is_escaping, is_autoclosure, is_isolated, is_variadic, ty })
    }

    fn convention(&mut self) -> Convention {
        let convention = match self.text() {
            "inout" => Convention::Inout,
            _ if !self.at_type_prefix() => return Convention::Default,
            "borrowing" => Convention::Borrowing,
            "consuming" => Convention::Consuming,
            // These older spellings allow implicit copies, as the default does.
            "__shared" | "__owned" => Convention::Default,
            _ => return Convention::Default,
        };
        self.bump();
        convention
    }

    /// Whether the token is a word such as `any` that stands before a type.
    fn at_type_prefix(&self) -> bool {
        self.at(Tok::Ident)
            && self.is_followed_on_line(|next| matches!(next, Tok::Ident | Tok::LParen | Tok::LBracket | Tok::At))
            || matches!(self.text(), "some" | "any") && self.text_of(self.peek(1)) == "~"
    }

    pub(super) fn type_attributes(&mut self) -> Parsed<TypeAttributes> {
        let mut attributes = TypeAttributes::default();
        while self.eat(Tok::At) {
            let attribute @ Ident { name, span } = self.ident("an attribute name")?;
            match name.as_str() {
                "escaping" => attributes.is_escaping = true,
                "autoclosure" => attributes.is_autoclosure = true,
                // No function here is called from C, so every convention is Swift's.
                "convention" if self.at(Tok::LParen) => self.skip_group(),
                "Sendable" => attributes.is_sendable = true,
                "unchecked" | "retroactive" | "preconcurrency" => {}
                // Every async closure knows its own actor, so `@isolated(any)` adds nothing.
                "isolated" if self.at(Tok::LParen) => self.skip_group(),
                _ if self.is_global_actor(attribute) => attributes.global_actor = Some(attribute),
                _ => return Err(self.error(span, format!("unknown type attribute '@{name}'"))),
            }
        }
        Ok(attributes)
    }

    pub(super) fn at_function_type(&self) -> bool {
        self.at(Tok::LParen) && {
            let next = self.peek(self.past_group(0));
            matches!(next.kind, Tok::Arrow | Tok::Keyword(Kw::Throws))
                || (self.text_of(next) == "async" && !next.starts_line())
        }
    }

    fn function_type(&mut self) -> Parsed<TypeExpr> {
        let start = self.token.start;
        let params = self.list(Tok::RParen, Self::function_type_param)?;
        let (is_async, throws) = (self.eat_async(), self.effect()? != Effect::None);
        self.expect(Tok::Arrow, "'->' in the function type")?;
        let result = self.ty()?;
        let function = FunctionType { global_actor: None, is_sendable: false, params, is_async, throws, result };
        Ok(self.type_from(start, TypeKind::Function(Box::new(function))))
    }

    fn function_type_param(&mut self) -> Parsed<ParamType> {
        let is_unlabelled = self.bump_if(self.at(Tok::Underscore) && self.peek(2).kind == Tok::Colon);
        if let Some(Ident { name, span }) = self.label()
            && !is_unlabelled
        {
            let error = Diagnostic::error(span, "a function type cannot have argument labels");
            self.report(error.with_hint(format!("write '_ {name}:'")));
        }
        let param = self.param_type()?;
        if param.is_isolated {
            self.unsupported(
                param.ty.span,
                "'isolated' in a function type",
                "declare a function with such a parameter",
            );
        }
        Ok(param)
    }

    fn composition(&mut self) -> Parsed<TypeExpr> {
        let start = self.token.start;
        if self.at_type_prefix() && matches!(self.text(), "any" | "some") {
            let wrap = if self.text() == "any" { TypeKind::Any } else { TypeKind::Some };
            self.bump();
            let constraint = Box::new(self.nested(Self::composition)?);
            return Ok(self.type_from(start, wrap(constraint)));
        }
        let first = self.chain(Self::postfix_type)?;
        if !self.at_operator("&") {
            return Ok(first);
        }
        let mut parts = vec![first];
        while self.bump_if(self.at_operator("&")) {
            parts.push(self.chain(Self::postfix_type)?);
        }
        Ok(self.type_from(start, TypeKind::Composition(parts)))
    }

    fn postfix_type(&mut self) -> Parsed<TypeExpr> {
        let start = self.token.start;
        let mut ty = self.primary_type()?;
        loop {
            let kind = if self.token.is_joined() && self.eat_operator_prefix("?") {
                TypeKind::Optional(Box::new(ty))
            } else if self.token.is_joined() && self.eat_operator_prefix("!") {
                TypeKind::ImplicitlyUnwrapped(Box::new(ty))
            } else if self.at(Tok::Dot) && self.peek(1).kind == Tok::Ident {
                self.bump();
                match self.eat_word("Type") || self.eat_word("Protocol") {
                    true => TypeKind::Metatype(Box::new(ty)),
                    false => self.named_type(Some(Box::new(ty)))?,
                }
            } else {
                return Ok(ty);
            };
            self.add_link()?;
            ty = self.type_from(start, kind);
        }
    }

    pub(super) fn primary_type(&mut self) -> Parsed<TypeExpr> {
        let start = self.token.start;
        let kind = match self.token.kind {
            Tok::Keyword(Kw::Repeat) => return Err(self.unsupported_pack()),
            Tok::Ident if self.at_word("each") && self.at_type_prefix() => return Err(self.unsupported_pack()),
            Tok::Ident => self.named_type(None)?,
            Tok::Underscore => {
                self.bump();
                TypeKind::Placeholder
            }
            Tok::LBracket => self.collection_type()?,
            Tok::LParen => {
                let mut elements =
                    self.list(Tok::RParen, |p| Ok(TupleTypeElement { label: p.label(), ty: p.ty()? }))?;
                if elements.len() == 1 { elements.remove(0).ty.kind } else { TypeKind::Tuple(elements) }
            }
            Tok::Operator(_) if self.at_operator("~") => {
                self.bump();
                if !self.eat_word("Copyable") {
                    return Err(self.error(self.span(), "only 'Copyable' can be suppressed with '~'"));
                }
                TypeKind::Composition(Vec::new())
            }
            Tok::Keyword(Kw::Inout) => return Err(self.error(self.span(), "'inout' may only be used on a parameter")),
            _ => return Err(self.expected("a type")),
        };
        Ok(self.type_from(start, kind))
    }

    fn named_type(&mut self, base: Option<Box<TypeExpr>>) -> Parsed<TypeKind> {
        let name = self.bump_ident();
        Ok(TypeKind::Named { base, name, arguments: self.generic_arguments()? })
    }

    /// `<A, B>`, if it is here.
    pub(super) fn generic_arguments(&mut self) -> Parsed<Vec<TypeExpr>> {
        // In `x as Int < y` the bracket is an operator.
        let is_comparison = !self.token.is_joined() && !self.peek(1).is_joined();
        if is_comparison || !self.at_operator("<") { Ok(Vec::new()) } else { self.in_angle_brackets(Self::ty) }
    }

    pub(super) fn in_angle_brackets<T>(&mut self, item: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        if !self.eat_operator_prefix("<") {
            return Ok(Vec::new());
        }
        let items = self.separated_by_commas(item)?;
        if self.eat_operator_prefix(">") { Ok(items) } else { Err(self.expected("',' or '>'")) }
    }

    fn collection_type(&mut self) -> Parsed<TypeKind> {
        self.bump();
        let first = Box::new(self.ty()?);
        let kind = match self.after(Tok::Colon, Self::ty)? {
            Some(value) => TypeKind::Dictionary(first, Box::new(value)),
            None => TypeKind::Array(first),
        };
        self.expect(Tok::RBracket, "']' after the element type")?;
        Ok(kind)
    }

    /// A type in an inheritance clause, where `class` means `AnyObject`.
    pub(super) fn inherited_type(&mut self) -> Parsed<TypeExpr> {
        let span = self.span();
        if !self.eat_keyword(Kw::Class) {
            return self.ty();
        }
        let name = Ident { name: Name::new("AnyObject"), span };
        Ok(TypeExpr { kind: TypeKind::Named { base: None, name, arguments: Vec::new() }, span })
    }

    pub(super) fn unsupported_pack(&mut self) -> Reported {
        self.unsupported(self.span(), "a parameter pack", "use a variadic parameter, or one overload for each count")
    }

    pub(super) fn type_from(&self, start: u32, kind: TypeKind) -> TypeExpr {
        TypeExpr { kind, span: self.span_from(start) }
    }
}
