//! The braces of a property or subscript: getters, setters and observers.

use super::{Parsed, Parser};
use crate::ast::{Accessor, AccessorKind, Effect};
use crate::token::{Kw, Tok};

impl Parser<'_> {
    pub(super) fn accessors(&mut self) -> Parsed<Vec<Accessor>> {
        if !self.at_accessor_list() {
            let body = self.body("the getter")?;
            let (kind, span, body) = (AccessorKind::Get, body.span(), Some(body));
            let getter = Accessor {
                kind,
                is_mutating: false,
                is_nonmutating: false,
                is_coroutine: false,
                is_async: false,
                throws: false,
                param: None,
                body,
                span,
            };
            return Ok(vec![getter]);
        }
        let opener = self.bump();
        let mut accessors: Vec<Accessor> = Vec::new();
        while !self.at(Tok::RBrace) && !self.at(Tok::Eof) {
            let accessor = self.accessor()?;
            if accessors.iter().any(|earlier| earlier.kind == accessor.kind) {
                return Err(self.error(accessor.span, "this accessor is already defined"));
            }
            accessors.push(accessor);
            self.eat(Tok::Semicolon);
        }
        self.close(opener, Tok::RBrace)?;
        self.check_accessor_set(&accessors);
        Ok(accessors)
    }

    /// Whether the `{` here opens `willSet` or `didSet`, and so no trailing closure.
    pub(super) fn at_observers(&self) -> bool {
        matches!(self.text_of(self.peek(self.past_attributes(1))), "willSet" | "didSet")
    }

    fn at_accessor_list(&self) -> bool {
        if !self.at(Tok::LBrace) {
            return false;
        }
        let ahead = self.past_attributes(1);
        let first = self.peek(ahead);
        match self.text_of(first) {
            "mutating" | "nonmutating" | "init" => true,
            // A lazy parser has not lexed past the attributes.
            _ if first.kind == Tok::Eof => ahead > 1,
            // `set.count` and `get + 1` begin a getter's body.
            word => {
                accessor_kind(word).is_some()
                    && !matches!(
                        self.peek(ahead + 1).kind,
                        Tok::Dot | Tok::LBracket | Tok::Operator(_) | Tok::PostfixQuestion
                    )
            }
        }
    }

    fn accessor(&mut self) -> Parsed<Accessor> {
        self.attributes()?;
        if self.at_keyword(Kw::Init) {
            return Err(self.unsupported(
                self.span(),
                "an 'init' accessor",
                "set the stored property in the initialiser",
            ));
        }
        let start = self.token.start;
        let is_mutating = self.eat_word("mutating");
        let is_nonmutating = self.eat_word("nonmutating");
        let (word, span) = (self.text(), self.span());
        let Some(kind) = accessor_kind(word) else {
            return Err(self.error(span, format!("expected 'get', 'set', 'willSet' or 'didSet', found '{word}'")));
        };
        if kind == AccessorKind::Address && !self.is_prelude() {
            return Err(self.unsupported(span, &format!("the '{word}' accessor"), "use 'get' and 'set'"));
        }
        self.bump();
        let param = self.after(Tok::LParen, |p| {
            let name = p.param_name()?;
            p.expect(Tok::RParen, "')' after the parameter's name")?;
            Ok(name)
        })?;
        let (is_async, throws) = (self.eat_async(), self.effect()? != Effect::None);
        let is_coroutine = matches!(word, "_read" | "_modify");
        let outer = std::mem::replace(&mut self.in_coroutine, is_coroutine);
        let body = self.at(Tok::LBrace).then(|| self.body("the accessor")).transpose();
        self.in_coroutine = outer;
        let body = body?;
        Ok(Accessor {
            kind,
            is_mutating,
            is_nonmutating,
            is_coroutine,
            is_async,
            throws,
            param,
            body,
            span: self.span_from(start),
        })
    }

    fn check_accessor_set(&mut self, accessors: &[Accessor]) {
        let find = |kind| accessors.iter().find(|accessor| accessor.kind == kind);
        let observer = find(AccessorKind::WillSet).or(find(AccessorKind::DidSet));
        match (find(AccessorKind::Get), find(AccessorKind::Set), observer) {
            (None, Some(setter), _) => self.error(setter.span, "a setter needs a getter beside it"),
            (Some(_), _, Some(observer)) => self.error(observer.span, "a computed property cannot have observers"),
            (Some(getter), Some(setter), _) if getter.is_async || setter.is_async => {
                self.error(setter.span, "a property with an 'async' accessor can only have a getter")
            }
            _ => return,
        };
    }
}

fn accessor_kind(word: &str) -> Option<AccessorKind> {
    Some(match word {
        "get" | "_read" => AccessorKind::Get,
        "set" => AccessorKind::Set,
        "willSet" => AccessorKind::WillSet,
        "didSet" => AccessorKind::DidSet,
        "_address" => AccessorKind::Address,
        "_modify" => AccessorKind::Modify,
        _ => return None,
    })
}
