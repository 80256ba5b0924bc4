//! Attributes and modifiers, and telling a declaration by them.

use super::{Parsed, Parser};
use crate::ast::{Access, Attribute, Fixity, Ident, Modifiers, Ownership};
use crate::conditions::is_at_least;
use crate::token::{Kw, Tok};

impl Parser<'_> {
    pub(super) fn at_declaration(&self) -> bool {
        let mut ahead = 0;
        loop {
            let token = self.peek(ahead);
            match token.kind {
                Tok::At => return ahead == 0 || !token.starts_line(),
                // A lone `prefix` or `open` may be the value of a switch case.
                Tok::Keyword(Kw::Case) => return ahead == 0 || !token.starts_line(),
                Tok::Keyword(keyword) => return keyword.starts_declaration(),
                Tok::Ident => {}
                _ => return false,
            }
            let (word, next) = (self.text_of(token), self.peek(ahead + 1));
            if matches!(word, "actor" | "macro") {
                return next.kind == Tok::Ident && !next.starts_line();
            }
            if !is_contextual_modifier(word) {
                return false;
            }
            let has_detail = matches!(word, "unowned" | "nonisolated") && next.kind == Tok::LParen;
            ahead += if has_detail { 4 } else { 1 };
        }
    }

    /// How far ahead lies the first token after any attributes that start `ahead` places on.
    pub(super) fn past_attributes(&self, mut ahead: usize) -> usize {
        while self.peek(ahead).kind == Tok::At {
            ahead += 2;
            if self.peek(ahead).kind == Tok::LParen && self.peek(ahead).is_joined() {
                ahead = self.past_group(ahead);
            }
        }
        ahead
    }

    pub(super) fn attributes(&mut self) -> Parsed<Vec<Attribute>> {
        let mut attributes = Vec::new();
        while self.at(Tok::At) {
            let start = self.bump().start;
            let name = self.ident("an attribute name")?;
            if name.name == "available" && self.at(Tok::LParen) {
                if self.rules_out_use() {
                    attributes.push(Attribute {
                        name,
                        generic_arguments: Vec::new(),
                        arguments: None,
                        span: name.span,
                    });
                }
                self.skip_group();
                continue;
            }
            if has_no_effect(&name.name) || self.refuse_attribute(name) {
                if self.at_on_line(Tok::LParen) {
                    self.skip_group();
                }
                continue;
            }
            if self.at(Tok::Dot) && self.token.is_joined() {
                let hint = "give the type a plain name with a 'typealias'";
                return Err(self.unsupported(name.span, "an attribute with a qualified name", hint));
            }
            let generic_arguments = self.generic_arguments()?;
            let arguments = self.at_on_line(Tok::LParen).then(|| self.arguments(Tok::RParen)).transpose()?;
            attributes.push(Attribute { name, generic_arguments, arguments, span: self.span_from(start) });
        }
        Ok(attributes)
    }

    /// Whether the arguments of `@available` that open here make a declaration unusable. Only `*` and the language's
    /// version apply: the library is the same on every platform.
    fn rules_out_use(&self) -> bool {
        let words: String = (1..self.past_group(0) - 1)
            .map(|ahead| self.peek(ahead))
            .filter(|token| token.kind != Tok::Text)
            .map(|token| self.text_of(token))
            .collect();
        let has_come = |version| is_at_least(self.language.version(), version);
        let mut arguments = words.split(',');
        match arguments.next().unwrap_or_default() {
            "*" => arguments.any(|argument| argument == "unavailable"),
            "swift" => arguments.filter_map(|argument| argument.split_once(':')).any(|argument| match argument {
                ("introduced", version) => has_come(version) == Some(false),
                ("obsoleted", version) => has_come(version) == Some(true),
                _ => false,
            }),
            first => first.strip_prefix("swift").and_then(has_come) == Some(false),
        }
    }

    /// Reports an attribute that lies outside the subset, and says whether it did.
    fn refuse_attribute(&mut self, Ident { name, span }: Ident) -> bool {
        let hint = match name.as_str() {
            "objc" | "objcMembers" | "IBOutlet" | "IBAction" | "IBInspectable" | "IBDesignable" | "NSManaged"
            | "NSCopying" => "remove it: there is no Objective-C runtime",
            "UIApplicationMain" | "NSApplicationMain" => "use '@main' on a type with a 'static func main()'",
            "dynamicCallable" => "call the method directly",
            "freestanding" | "attached" => "write out the code that the macro stands for",
            "_builtin" | "_extern" | "_scalar" | "_opaque" | "_cdecl" | "_silgen_name" if !self.is_prelude() => {
                "remove it"
            }
            _ => return false,
        };
        self.unsupported(span, &format!("'@{name}'"), hint);
        true
    }

    pub(super) fn modifiers(&mut self) -> Parsed<Modifiers> {
        let mut modifiers = Modifiers::default();
        while self.modifier(&mut modifiers)? {}
        Ok(modifiers)
    }

    fn modifier(&mut self, modifiers: &mut Modifiers) -> Parsed<bool> {
        let (word, span) = (self.text(), self.span());
        let is_repeated = match word {
            "private" => self.access(Access::Private, modifiers)?,
            "fileprivate" => self.access(Access::FilePrivate, modifiers)?,
            "internal" => self.access(Access::Internal, modifiers)?,
            "package" => self.access(Access::Package, modifiers)?,
            "public" => self.access(Access::Public, modifiers)?,
            "open" => self.access(Access::Open, modifiers)?,
            "weak" | "unowned" => {
                let ownership = self.ownership()?.unwrap_or_default();
                std::mem::replace(&mut modifiers.ownership, ownership) != Ownership::Strong
            }
            "prefix" => self.fixity(Fixity::Prefix, modifiers),
            "infix" => self.fixity(Fixity::Infix, modifiers),
            "postfix" => self.fixity(Fixity::Postfix, modifiers),
            "class" if self.at_class_modifier() => self.flag(&mut modifiers.is_class),
            "static" => self.flag(&mut modifiers.is_static),
            "final" => self.flag(&mut modifiers.is_final),
            "override" => self.flag(&mut modifiers.is_override),
            "required" => self.flag(&mut modifiers.is_required),
            "convenience" => self.flag(&mut modifiers.is_convenience),
            "lazy" => self.flag(&mut modifiers.is_lazy),
            "indirect" => self.flag(&mut modifiers.is_indirect),
            "mutating" => self.flag(&mut modifiers.is_mutating),
            "nonmutating" => self.flag(&mut modifiers.is_nonmutating),
            "consuming" | "__consuming" => self.flag(&mut modifiers.is_consuming),
            "borrowing" => self.flag(&mut modifiers.is_borrowing),
            "async" => self.flag(&mut modifiers.is_async),
            "dynamic" | "nonisolated" => {
                modifiers.is_nonisolated |= word == "nonisolated";
                self.bump();
                if self.at(Tok::LParen) {
                    self.skip_group();
                }
                false
            }
            "optional" => {
                let hint = "give the requirement a default implementation in a protocol extension";
                return Err(self.unsupported(span, "an 'optional' requirement", hint));
            }
            "distributed" => return Err(self.unsupported(span, "'distributed'", "use a plain actor")),
            _ => return Ok(false),
        };
        if is_repeated {
            self.error(span, format!("'{word}' repeats or contradicts an earlier modifier"));
        }
        Ok(true)
    }

    fn at_class_modifier(&self) -> bool {
        let next = self.peek(1);
        match next.kind {
            Tok::Keyword(keyword) => keyword.starts_declaration(),
            _ => {
                is_contextual_modifier(self.text_of(next)) && matches!(self.peek(2).kind, Tok::Keyword(_) | Tok::Ident)
            }
        }
    }

    // Each of these takes one modifier, and returns whether its kind was already given.

    fn flag(&mut self, flag: &mut bool) -> bool {
        self.bump();
        std::mem::replace(flag, true)
    }

    fn fixity(&mut self, fixity: Fixity, modifiers: &mut Modifiers) -> bool {
        self.bump();
        modifiers.fixity.replace(fixity).is_some()
    }

    fn access(&mut self, access: Access, modifiers: &mut Modifiers) -> Parsed<bool> {
        self.bump();
        let slot = match self.modifier_detail(&["set"])? {
            Some(_) => &mut modifiers.setter_access,
            None => &mut modifiers.access,
        };
        Ok(slot.replace(access).is_some())
    }

    /// Takes `weak` or a form of `unowned`, if it is here.
    pub(super) fn ownership(&mut self) -> Parsed<Option<Ownership>> {
        if !self.eat_word("unowned") {
            return Ok(self.eat_word("weak").then_some(Ownership::Weak));
        }
        Ok(Some(match self.modifier_detail(&["safe", "unsafe"])? {
            Some("unsafe") => Ownership::UnownedUnsafe,
            _ => Ownership::Unowned,
        }))
    }

    /// The word in the parentheses of `private(set)` or `unowned(unsafe)`.
    fn modifier_detail(&mut self, choices: &[&'static str]) -> Parsed<Option<&'static str>> {
        self.after(Tok::LParen, |p| {
            let choice = choices.iter().find(|choice| p.eat_word(choice));
            let choice = choice.ok_or_else(|| p.expected(&format!("'{}'", choices.join("' or '"))))?;
            p.expect(Tok::RParen, "')'")?;
            Ok(*choice)
        })
    }
}

fn is_contextual_modifier(word: &str) -> bool {
    matches!(
        word,
        "open"
            | "package"
            | "weak"
            | "unowned"
            | "prefix"
            | "infix"
            | "postfix"
            | "final"
            | "override"
            | "required"
            | "convenience"
            | "lazy"
            | "indirect"
            | "mutating"
            | "nonmutating"
            | "consuming"
            | "__consuming"
            | "borrowing"
            | "dynamic"
            | "nonisolated"
            | "optional"
            | "async"
            | "distributed"
    )
}

/// Attributes that change neither what a program does nor how it is compiled.
fn has_no_effect(attribute: &str) -> bool {
    matches!(
        attribute,
        "inlinable"
            | "usableFromInline"
            | "frozen"
            | "Sendable"
            | "preconcurrency"
            | "nonobjc"
            | "backDeployed"
            | "warn_unqualified_access"
            | "_transparent"
            | "_optimize"
            | "_semantics"
            | "_effects"
            | "_specialize"
            | "_alwaysEmitIntoClient"
            | "_fixed_layout"
            | "_implementationOnly"
            | "_spi"
            | "_spiOnly"
            | "_marker"
            | "_frozen"
            | "_versioned"
            | "_inlineable"
            | "_nonoverride"
            | "_nonSendable"
            | "_nonEphemeral"
            | "_noLocks"
            | "_noAllocation"
            | "_assemblyVision"
            | "_unavailableFromAsync"
            | "_originallyDefinedIn"
            | "requires_stored_property_inits"
            | "_documentation"
    )
}
