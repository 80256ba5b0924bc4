//! Resolves `base.name`, `.name` and `super.name`, as far as they name types or modules.

use super::*;

impl Checker<'_> {
    pub(super) fn named(&mut self, expr: &ast::Expr) -> Named {
        let (mut named, name) = match &expr.kind {
            ast::ExprKind::Name(name) if !syntax::is_operator(name.ident.name) => (self.bare_name(name), name),
            ast::ExprKind::Member { base, member } => (self.member(base, member), member),
            ast::ExprKind::ImplicitMember(name) => (self.implicit_member(name.ident), name),
            ast::ExprKind::TupleIndex { base, index } => {
                let (name, base) = (syntax::ident(&index.to_string(), expr.span), self.link(base));
                return Named::Reference(Reference::new(name, Target::Element(*index as usize), Some(base)));
            }
            _ => {
                return match self.spells_type(expr).then(|| expr.to_type()).flatten() {
                    Some(syntax) => {
                        let ty = self.written_type(&syntax);
                        Named::Type(self.type_in_expression(ty, expr.span))
                    }
                    None => Named::Value(self.link(expr)),
                };
            }
        };
        if let Named::Reference(reference) = &mut named {
            reference.labels.clone_from(&name.labels);
        }
        named
    }

    /// Whether an expression such as `[Int]` or `(A, B)?` is made of the names of types.
    pub(super) fn spells_type(&mut self, expr: &ast::Expr) -> bool {
        use ast::ExprKind::*;
        match &expr.kind {
            Type(_) => true,
            Name(name) => self.scopes.get(name.ident.name).is_none() && self.with_resolver(|it| it.knows(name.ident)),
            Member { base, .. } => {
                let (program, context) = (self.program, self.context);
                let mut hole = |_| crate::Type::ANY;
                let resolve = |ty| TypeResolver::new(program, context).with_holes(&mut hole).quietly().resolve(&ty);
                let spelled = self.spells_type(base).then(|| expr.to_type()).flatten().map(resolve);
                spelled.is_some_and(|ty| self.solver.reduce(ty) != crate::Type::ERROR)
            }
            Paren(inner) | OptionalChain(inner) | BindOptional(inner) => self.spells_type(inner),
            Array(elements) => elements.len() == 1 && self.spells_type(&elements[0]),
            Dictionary(entries) => entries.len() == 1 && self.spells_type(&entries[0].0),
            Tuple(elements) => elements.first().is_some_and(|first| self.spells_type(&first.value)),
            Binary { operator, left, .. } => operator.name == "&" && self.spells_type(left),
            _ => false,
        }
    }

    /// A type as the source spells it.
    pub(super) fn spelled_type(&mut self, ty: Type, span: Span) -> Named {
        let ty = self.usable_type(ty, span);
        Named::Type(self.type_in_expression(ty, span))
    }

    fn member(&mut self, base: &ast::Expr, member: &ast::NameRef) -> Named {
        let (program, name) = (self.program, member.ident);
        match base.kind {
            ast::ExprKind::Super => return self.super_member(name, base.span),
            ast::ExprKind::SelfValue if name.name == "init" && self.func.is_initializer() => {
                return self.self_initializer(name);
            }
            _ => {}
        }
        let named = self.named(base);
        let owner = match &named {
            &Named::Module(module) => return self.module_member(module, member),
            &Named::Type(ty) if matches!(name.name.as_str(), "Type" | "Protocol") => {
                return Named::Type(program.metatype_of(ty));
            }
            &Named::Type(ty) => Some(ty),
            Named::DynamicType(value) => program.instance_type(value.ty),
            _ => None,
        };
        // Any name can be spelled as a member type of a generic parameter, so its values come first.
        if let Some(ty) = owner.filter(|&ty| name.name != "self" && self.visible_members(ty, name).is_empty())
            && let Some(nested) = self.with_resolver(|resolver| resolver.member(ty, name, &member.generic_arguments))
        {
            return self.spelled_type(nested, name.span);
        }
        let value = self.base(named, base.span);
        if name.name == "self" { Named::Value(value) } else { Named::member(value, name, Via::Member) }
    }

    fn module_member(&mut self, module: ModuleId, member: &ast::NameRef) -> Named {
        let (name, globals) = (member.ident, self.program.globals_in(module, member.ident));
        if !globals.is_empty() {
            return Named::declared(name, globals, None);
        }
        let ty = self.with_resolver(|resolver| resolver.in_module(module, name, &member.generic_arguments));
        self.spelled_type(ty, name.span)
    }

    fn implicit_member(&mut self, name: ast::Ident) -> Named {
        let ty = *self.system.implicit_bases.last().expect("set by the chain that starts here");
        let base = self.done(self.metatype(ty, name.span));
        Named::Reference(Reference::new(name, Target::ImplicitMember, Some(base)))
    }

    pub(super) fn super_member(&mut self, name: ast::Ident, span: Span) -> Named {
        let program = self.program;
        let class = self.func.owner.map(|owner| self.solver.reduce(program.self_type(owner)));
        let (Some(parent), Some(this)) = (class.and_then(|class| self.solver.superclass(class)), self.self_local)
        else {
            return Named::Value(
                self.error_term(span, "'super' can only be used in a member of a class that has a superclass"),
            );
        };
        if name.name != "init" {
            let is_static = self.func.receiver == Receiver::Metatype && !self.func.is_initializer();
            let ty = if is_static { program.metatype_of(parent) } else { parent };
            return Named::member(self.done(self.read_local(this, span).converted(ty)), name, Via::Super);
        }
        self.calls_super_init = true;
        if !self.func.is_initializer() || self.func.delegates() || self.frame.kind != FrameKind::Function {
            return Named::Value(self.error_term(span, "only a designated initialiser can call 'super.init'"));
        }
        Named::member(self.done(self.metatype(parent, span)), name, Via::SuperInit)
    }

    fn self_initializer(&mut self, name: ast::Ident) -> Named {
        if !self.func.delegates() || self.frame.kind != FrameKind::Function {
            let diagnostic = Diagnostic::error(name.span, "a designated initialiser cannot call 'self.init'");
            return Named::Value(self.reported(diagnostic.with_hint("mark it 'convenience'")));
        }
        let ty = self.self_local.map_or(Type::ERROR, |this| self.local(this).ty);
        let kind = if self.program.is_class(ty) { ExprKind::InitializedType } else { ExprKind::Metatype };
        Named::member(self.done(Expr::new(kind, self.program.metatype_of(ty), name.span)), name, Via::SelfInit)
    }
}
