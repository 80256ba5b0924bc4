//! Declarations: which may stand where, and variables and functions.

use super::{Parsed, Parser};
use crate::Diagnostic;
use crate::ast::{
    Body, Decl, DeclKind, Fixity, FuncDecl, Ident, ImportDecl, InitDecl, Modifiers, Mutability, NominalDecl,
    NominalKind, Ownership, Signature, SubscriptDecl, TypeExpr, VarBinding, VarDecl,
};
use crate::token::{Kw, Tok};

use super::signature::Labels;

/// What a declaration stands in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Container {
    File,
    Block,
    Nominal(NominalKind),
    Extension,
}

impl Container {
    pub(super) const PROTOCOL: Container = Container::Nominal(NominalKind::Protocol);

    fn is_type(self) -> bool {
        matches!(self, Container::Nominal(_) | Container::Extension)
    }
}

fn misplaced_modifier(keyword: Kw, modifiers: &Modifiers, container: Container) -> Option<&'static str> {
    let has_access = modifiers.access.is_some() || modifiers.setter_access.is_some();
    let may_be_in_class = matches!(container, Container::Nominal(NominalKind::Class) | Container::Extension);
    let is_non_strong = modifiers.ownership != Ownership::Strong;
    Some(match () {
        () if (modifiers.is_static || modifiers.is_class) && !container.is_type() => {
            "static members may only be declared in a type"
        }
        () if modifiers.is_async && keyword == Kw::Let && container.is_type() => {
            "an 'async let' may only be declared in a function or in top-level code"
        }
        () if has_access && container == Container::Block => "a local declaration cannot have an access modifier",
        () if has_access && keyword == Kw::Deinit => "'deinit' cannot have an access modifier",
        () if has_access && container == Container::PROTOCOL && keyword != Kw::Typealias => {
            "a requirement is as visible as its protocol, so it cannot have an access modifier"
        }
        () if modifiers.is_final
            && keyword != Kw::Class
            && (!may_be_in_class || matches!(keyword, Kw::Struct | Kw::Enum)) =>
        {
            "only a class or a member of one can be 'final'"
        }
        () if modifiers.is_indirect && !matches!(keyword, Kw::Enum | Kw::Case) => {
            "only an enum or a case can be 'indirect'"
        }
        () if (is_non_strong || modifiers.is_lazy) && !matches!(keyword, Kw::Var | Kw::Let) => {
            "only a variable can be 'weak', 'unowned' or 'lazy'"
        }
        () if modifiers.ownership == Ownership::Weak && modifiers.is_lazy => "a lazy property cannot be 'weak'",
        () => return None,
    })
}

impl Parser<'_> {
    /// `None` for an operator or precedence group, which is in the operator table already.
    pub(super) fn declaration(&mut self, container: Container) -> Parsed<Option<Decl>> {
        let mut attributes = self.attributes()?;
        let start = self.token.start;
        let is_unavailable = attributes.extract_if(.., |attribute| attribute.name.name == "available").count() > 0;
        let global_actor = attributes.extract_if(.., |it| self.is_global_actor(it.name)).last().map(|it| it.name);
        let mut modifiers = Modifiers { is_unavailable, global_actor, ..self.modifiers()? };
        let is_actor = self.at_word("actor");
        modifiers.is_final |= is_actor;
        let keyword = self.declaration_keyword(container)?;
        self.check_placement(keyword, &modifiers, container);
        let keyword_span = self.span();
        self.bump();
        if modifiers.is_override && keyword == Kw::Var && self.at(Tok::Ident) {
            self.overriding_properties.push(self.ident_of(self.token));
        }
        let kind = match keyword {
            Kw::Let => DeclKind::Var(self.variable(Mutability::Let)?),
            Kw::Var => DeclKind::Var(self.variable(Mutability::Var)?),
            Kw::Func => DeclKind::Func(self.function(&modifiers, container)?),
            Kw::Init => DeclKind::Init(self.initializer(container)?),
            Kw::Deinit => DeclKind::Deinit(self.body("'deinit'")?),
            Kw::Subscript => DeclKind::Subscript(self.subscript()?),
            Kw::Class => DeclKind::Nominal(NominalDecl { is_actor, ..self.nominal(NominalKind::Class)? }),
            Kw::Struct => DeclKind::Nominal(self.nominal(NominalKind::Struct)?),
            Kw::Enum => DeclKind::Nominal(self.nominal(NominalKind::Enum)?),
            Kw::Protocol => DeclKind::Nominal(self.nominal(NominalKind::Protocol)?),
            Kw::Extension => DeclKind::Extension(self.extension()?),
            Kw::Case => DeclKind::Cases(self.separated_by_commas(Self::enum_case)?),
            Kw::Typealias => DeclKind::TypeAlias(self.type_alias()?),
            Kw::Associatedtype => DeclKind::AssociatedType(self.associated_type()?),
            Kw::Import => DeclKind::Import(self.import()?),
            Kw::Operator if modifiers.fixity.is_none() => {
                return Err(self.error(keyword_span, "an operator must be declared 'prefix', 'postfix' or 'infix'"));
            }
            Kw::Operator => return self.operator_declaration().map(|_| None),
            _ => return self.precedence_group().map(|_| None),
        };
        self.finish_async_let(&modifiers, &kind, self.span_from(start));
        Ok(Some(Decl { attributes, modifiers, kind, span: self.span_from(start) }))
    }

    fn declaration_keyword(&mut self, container: Container) -> Parsed<Kw> {
        let (text, span) = (self.text(), self.span());
        Err(match self.token.kind {
            Tok::Keyword(keyword) if keyword.starts_declaration() => return Ok(keyword),
            Tok::Ident if text == "actor" => return Ok(Kw::Class),
            Tok::Ident if text == "macro" => self.unsupported(span, "a macro", "use a function"),
            Tok::Pound => {
                self.unsupported(span, &format!("the macro '{text}'"), "write out the code that it stands for")
            }
            Tok::Error => super::Reported,
            _ => {
                let error = Diagnostic::error(span, format!("expected a declaration, found '{text}'"));
                let hint = "members start with 'var', 'let' or 'func'; statements belong inside a function";
                self.report(if container.is_type() { error.with_hint(hint) } else { error })
            }
        })
    }

    fn check_placement(&mut self, keyword: Kw, modifiers: &Modifiers, container: Container) {
        let (is_allowed, place) = match keyword {
            Kw::Deinit => (
                matches!(container, Container::Nominal(NominalKind::Class | NominalKind::Struct)),
                "in the body of a class or of a noncopyable struct",
            ),
            Kw::Case => (container == Container::Nominal(NominalKind::Enum), "in the body of an enum"),
            Kw::Associatedtype => (container == Container::PROTOCOL, "in a protocol"),
            Kw::Init | Kw::Subscript => (container.is_type(), "in a type"),
            Kw::Import | Kw::Extension | Kw::Operator | Kw::Precedencegroup => {
                (container == Container::File, "at file scope")
            }
            _ => (true, ""),
        };
        if !is_allowed {
            let error = Diagnostic::error(self.span(), format!("'{}' may only be declared {place}", self.text()));
            self.report(match keyword {
                Kw::Init if container == Container::Block => {
                    error.with_hint("to call another initialiser, write 'self.init'")
                }
                _ => error,
            });
        } else if let Some(problem) = misplaced_modifier(keyword, modifiers, container) {
            self.error(self.span(), problem);
        }
    }

    fn import(&mut self) -> Parsed<ImportDecl> {
        let is_scoped = self.bump_if(matches!(self.token.kind, Tok::Keyword(_)) && !self.token.starts_line());
        let module = self.ident("a module name")?;
        let mut last = None;
        while self.bump_if(self.at_on_line(Tok::Dot)) {
            last = Some(self.ident("a name after '.'")?);
        }
        Ok(ImportDecl { module, only: last.filter(|_| is_scoped) })
    }

    fn variable(&mut self, mutability: Mutability) -> Parsed<VarDecl> {
        let mut bindings = self.separated_by_commas(|p| p.var_binding(mutability))?;
        let mut shared_type: Option<&TypeExpr> = None;
        for binding in bindings.iter_mut().rev() {
            match (&binding.ty, &binding.value) {
                (_, Some(_)) => shared_type = None,
                (None, None) => binding.ty = shared_type.cloned(),
                (Some(_), None) => shared_type = binding.ty.as_ref(),
            }
        }
        Ok(VarDecl { mutability, bindings })
    }

    fn var_binding(&mut self, mutability: Mutability) -> Parsed<VarBinding> {
        let start = self.token.start;
        let pattern = self.binding_pattern(mutability)?;
        let ty = self.after(Tok::Colon, Self::ty)?;
        let value = self.after(Tok::Equals, Self::expr)?;
        let mut accessors = Vec::new();
        if self.at(Tok::LBrace) {
            if mutability == Mutability::Let {
                let error = Diagnostic::error(self.span(), "a 'let' cannot be computed or observed");
                self.report(error.with_hint("declare it with 'var'"));
            } else if ty.is_none() && value.is_none() {
                self.error(pattern.span, "a computed property must have an explicit type");
            } else if value.is_some() && !self.at_observers() {
                self.error(self.span(), "a variable with a getter cannot have an initial value");
            }
            accessors = self.accessors()?;
        }
        Ok(VarBinding { pattern, ty, value, accessors, span: self.span_from(start) })
    }

    fn function(&mut self, modifiers: &Modifiers, container: Container) -> Parsed<FuncDecl> {
        let is_operator = matches!(self.token.kind, Tok::Operator(_));
        let name = match () {
            () if is_operator => self.operator_function_name(modifiers),
            () if self.is_prelude() && self.at_test_macro() => self.bump_ident(),
            () => self.ident("a function name")?,
        };
        let signature = self.signature(if is_operator { Labels::Never } else { Labels::ByDefault })?;
        let body = self.optional_body("the function", container)?;
        Ok(FuncDecl { name, is_operator, signature, body })
    }

    fn operator_function_name(&mut self, modifiers: &Modifiers) -> Ident {
        // In `func ==<T>(…)` the last `<` opens the generic parameters.
        let text = self.text();
        let has_generics = text.len() > 1 && text.ends_with('<') && self.peek(1).kind == Tok::Ident;
        self.eat_operator_prefix(if has_generics { &text[..text.len() - 1] } else { text });
        let operator = self.ident_of(self.previous);
        let is_declared = self.operators.is_declared(operator.name, modifiers.fixity.unwrap_or(Fixity::Infix));
        if !is_declared && !self.is_prelude() {
            let error =
                Diagnostic::error(operator.span, "operator implementation without matching operator declaration");
            let hint =
                format!("declare 'infix operator {}', or mark the function 'prefix' or 'postfix'", operator.name);
            self.report(error.with_hint(hint));
        }
        operator
    }

    fn initializer(&mut self, container: Container) -> Parsed<InitDecl> {
        let is_failable = self.eat(Tok::PostfixQuestion) || self.eat(Tok::PostfixBang) || self.eat(Tok::Question);
        let signature = self.signature(Labels::ByDefault)?;
        if let Some(result) = &signature.result {
            self.error(result.span, "an initialiser cannot have a result type");
        }
        Ok(InitDecl { is_failable, signature, body: self.optional_body("'init'", container)? })
    }

    fn subscript(&mut self) -> Parsed<SubscriptDecl> {
        let signature @ Signature { result: Some(_), .. } = self.signature(Labels::WhenSpelled)? else {
            return Err(self.expected("'->' and the subscript's element type"));
        };
        let is_builtin = self.is_prelude() && !self.at(Tok::LBrace);
        Ok(SubscriptDecl { signature, accessors: if is_builtin { Vec::new() } else { self.accessors()? } })
    }

    /// Requirements have no body, and the prelude's builtins need none.
    fn optional_body(&mut self, owner: &str, container: Container) -> Parsed<Option<Body>> {
        let is_requirement = container == Container::PROTOCOL;
        if !self.at(Tok::LBrace) && (is_requirement || self.is_prelude()) {
            return Ok(None);
        }
        if is_requirement {
            let error = Diagnostic::error(self.span(), "a protocol requirement cannot have a body");
            self.report(error.with_hint("put the default implementation in an extension of the protocol"));
        }
        self.body(owner).map(Some)
    }
}
