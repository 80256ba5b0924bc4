//! Declares functions, and the members of a type when it is first looked at.

use std::cell::OnceCell;
use std::rc::Rc;

use arclight_syntax::{Diagnostic, ast};
use itertools::Itertools;

use super::*;
use crate::program::cached;

impl Program {
    /// The members that the source declares, but for the library's deferred ones.
    pub(crate) fn members(&self, id: NominalId) -> &Members {
        let detail = &self.nominal(id).detail;
        cached(&detail.members, || {
            let mut members = Members::default();
            for (context, mut decl) in detail.undeclared.take() {
                let is_static = decl.modifiers.is_static;
                tuple_patterns::split_tuple_bindings(&mut decl, is_static);
                self.declare_member(id, context, Rc::new(decl), &mut members);
            }
            members
        })
    }

    /// The members of one name that the source declares, the library's first.
    pub(crate) fn declared_members(&self, id: NominalId, name: Name) -> Vec<Entity> {
        let mut members = self.members(id).by_name.get(&name).cloned().unwrap_or_default();
        let library = members.partition_point(|&member| self.head(member).in_prelude);
        members.splice(library..library, self.nominal(id).detail.deferred.named(self, name));
        members
    }

    /// The names of the members that are not deferred, which include all of the user's.
    pub(crate) fn written_member_names(&self, id: NominalId) -> Vec<Name> {
        self.members(id).by_name.keys().copied().collect()
    }

    /// The names of all the members that the source declares.
    pub(crate) fn declared_member_names(&self, id: NominalId) -> Vec<Name> {
        let deferred = self.nominal(id).detail.deferred.names(|_| true);
        self.written_member_names(id).into_iter().chain(deferred).unique().collect()
    }

    /// The functions, properties and subscripts that a protocol itself requires.
    pub(crate) fn protocol_requirements(&self, protocol: NominalId) -> impl Iterator<Item = Entity> {
        let detail = &self.nominal(protocol).detail;
        let required = cached::<Vec<_>>(&detail.required_members, || {
            let deferred = detail.deferred.names(|context| context == detail.context);
            let names = deferred.into_iter().chain(self.written_member_names(protocol)).unique();
            let members = names.flat_map(|name| self.declared_members(protocol, name));
            members.filter(|&member| self.head(member).is_requirement).collect()
        });
        required.iter().copied()
    }

    /// The type's own members of one name, those that the checker adds included.
    pub(crate) fn members_named(&self, id: NominalId, name: Name) -> Rc<[Entity]> {
        let cache = &self.nominal(id).detail.complete_members;
        if let Some(members) = cache.borrow().get(&name) {
            return members.clone();
        }
        let mut members = self.declared_members(id, name);
        if !self.is_protocol(id) {
            let derived = self.derived_member(id, name, &members);
            if name == "init" {
                members.extend(self.implicit_initializers(id, &members));
            }
            members.extend(derived);
            let coding = self.coding_members(id, name).into_iter();
            members.extend(coding.filter_map(|(context, text)| self.declare_from_text(id, context, &text)));
        }
        cache.borrow_mut().entry(name).or_insert(members.into()).clone()
    }

    pub(super) fn declare_member(&self, id: NominalId, context: ContextId, decl: Rc<ast::Decl>, members: &mut Members) {
        let nominal = self.nominal(id);
        let is_in_body = context == nominal.detail.context;
        let entities = match &decl.kind {
            ast::DeclKind::Func(_) | ast::DeclKind::Init(_) | ast::DeclKind::Var(_) | ast::DeclKind::Subscript(_) => {
                let entities = self.declare_value(context, decl);
                let vars = entities.iter().filter_map(|entity| entity.as_var());
                members.fields.extend(vars.filter(|&var| self.var(var).storage == Storage::Field));
                entities
            }
            ast::DeclKind::Cases(cases) if nominal.kind == NominalKind::Enum && is_in_body => {
                let is_indirect = decl.modifiers.is_indirect || nominal.detail.decl.modifiers.is_indirect;
                let modifiers = ast::Modifiers { is_indirect, ..decl.modifiers };
                cases.iter().map(|case| Entity::Case(self.declare_case(id, case, modifiers, members))).collect()
            }
            ast::DeclKind::Deinit(_)
                if (nominal.kind == NominalKind::Class || nominal.is_noncopyable) && is_in_body =>
            {
                let span = decl.span;
                if members.deinitializer.replace(self.declare_func(context, decl, false)).is_some() {
                    self.error(span, "invalid redeclaration of 'deinit'");
                }
                return;
            }
            ast::DeclKind::Deinit(_) => {
                let diagnostic = Diagnostic::error(
                    decl.span,
                    "a deinitialiser may only be declared in the body of a class or of a noncopyable struct",
                );
                return self.report(diagnostic.with_hint(
                    "a value that can be copied has no moment of death; make the type a 'class', or '~Copyable'",
                ));
            }
            ast::DeclKind::Cases(_) => {
                return self.error(decl.span, "a case may only be declared in the body of an enum");
            }
            _ => return self.error(decl.span, "this declaration is not valid inside a type"),
        };
        for entity in entities {
            members.by_name.entry(self.head(entity).name).or_default().push(entity);
        }
    }

    /// Declares a function, an initialiser, a subscript or variables.
    pub(super) fn declare_value(&self, context: ContextId, decl: Rc<ast::Decl>) -> Vec<Entity> {
        match decl.kind {
            ast::DeclKind::Func(_) | ast::DeclKind::Init(_) => {
                vec![Entity::Func(self.declare_func(context, decl, false))]
            }
            _ => self.declare_vars(context, &decl).into_iter().map(Entity::Var).collect(),
        }
    }

    fn declare_case(
        &self,
        owner: NominalId,
        syntax: &ast::EnumCase,
        modifiers: ast::Modifiers,
        members: &mut Members,
    ) -> CaseId {
        let case = self.cases.push(Case {
            name: syntax.name.name,
            span: syntax.name.span,
            owner,
            index: members.cases.len(),
            is_indirect: modifiers.is_indirect && !syntax.payload.is_empty(),
            is_unavailable: modifiers.is_unavailable,
            detail: CaseDetail { syntax: syntax.clone(), payload: OnceCell::new(), signature: OnceCell::new() },
        });
        members.cases.push(case);
        case
    }

    /// The type whose body or extension `context` is, and whether it is a protocol's body.
    pub(super) fn owner_of(&self, context: ContextId) -> (Option<NominalId>, bool) {
        match self.context(context).kind {
            ContextKind::Type(id) => (Some(id), self.is_protocol(id)),
            ContextKind::Extension(id) => (Some(id), false),
            _ => (None, false),
        }
    }

    pub(crate) fn declare_func(&self, parent: ContextId, decl: Rc<ast::Decl>, is_nested: bool) -> FuncId {
        let (owner, is_requirement) = if is_nested { (None, false) } else { self.owner_of(parent) };
        let modifiers = decl.modifiers;
        let (name, span, kind) = match &decl.kind {
            ast::DeclKind::Func(func) => (func.name.name, func.name.span, FuncKind::Function),
            ast::DeclKind::Init(init) => {
                let is_class = owner.is_some_and(|id| self.nominal(id).kind == NominalKind::Class);
                let calls_init = || init.body.as_ref().is_some_and(|body| calls_self_init(body.block()));
                let is_actor = owner.is_some_and(|id| self.nominal(id).is_actor);
                let delegates = if is_class && !is_actor { modifiers.is_convenience } else { calls_init() };
                (
                    Name::new("init"),
                    keyword_span(&decl),
                    FuncKind::Initializer { failable: init.is_failable, delegates },
                )
            }
            _ => (Name::new("deinit"), keyword_span(&decl), FuncKind::Deinitializer),
        };
        let mut func =
            self.new_func(name, kind, span, self.generic_context(parent, &decl), FuncSource::Decl(decl.clone()));
        func.receiver = match kind {
            _ if owner.is_none() => Receiver::None,
            FuncKind::Initializer { .. } => Receiver::Metatype,
            _ if modifiers.is_static || modifiers.is_class => Receiver::Metatype,
            _ if modifiers.is_mutating => Receiver::Inout,
            _ => Receiver::Value,
        };
        func.owner = owner;
        func.is_requirement = is_requirement;
        func.implementation = implementation(&decl);
        func.attributes = decl.attributes.iter().map(|attribute| attribute.name.name).collect();
        func.inline = inline_request(&decl);
        func.detail.modifiers = modifiers;
        func.detail.is_nested = is_nested;
        self.funcs.push(func)
    }
}

/// The start of a declaration that has no name: its modifiers and keyword, up to its body.
fn keyword_span(decl: &ast::Decl) -> Span {
    let body = match &decl.kind {
        ast::DeclKind::Init(init) => init.body.as_ref(),
        ast::DeclKind::Deinit(body) => Some(body),
        _ => None,
    };
    Span { end: body.map_or(decl.span.end, |body| body.span().start), ..decl.span }
}

pub(super) fn implementation(decl: &ast::Decl) -> Implementation {
    let argument = |name| decl.attribute(name).filter(|_| decl.span.is_prelude())?.string_argument().map(Name::new);
    (argument("_builtin").map(Implementation::Builtin))
        .or(argument("_extern").map(Implementation::Extern))
        .unwrap_or(Implementation::Body)
}

fn calls_self_init(block: &ast::Block) -> bool {
    block.statements.iter().any(|stmt| match &stmt.kind {
        ast::StmtKind::Expr(expr) => is_self_init(expr),
        ast::StmtKind::If(branch) => {
            calls_self_init(&branch.then) || branch.otherwise.as_ref().is_some_and(calls_self_init)
        }
        ast::StmtKind::Switch(switch) => switch.cases.iter().any(|case| calls_self_init(&case.body)),
        ast::StmtKind::Guard { otherwise: body, .. } | ast::StmtKind::While { body, .. } => calls_self_init(body),
        ast::StmtKind::For(each) => calls_self_init(&each.body),
        ast::StmtKind::Do { body, catches, .. } => {
            calls_self_init(body) || catches.iter().any(|arm| calls_self_init(&arm.body))
        }
        _ => false,
    })
}

fn is_self_init(expr: &ast::Expr) -> bool {
    match &expr.kind {
        ast::ExprKind::Try { value: inner, .. } | ast::ExprKind::ForceUnwrap(inner) => is_self_init(inner),
        ast::ExprKind::Call { callee, .. } => matches!(&callee.kind,
            ast::ExprKind::Member { base, member } if matches!(base.kind, ast::ExprKind::SelfValue) && member.ident.name == "init"),
        _ => false,
    }
}

/// The argument of a declaration's `@inline`.
pub(super) fn inline_request(decl: &ast::Decl) -> Option<Name> {
    let attribute = decl.attributes.iter().find(|attribute| &*attribute.name.name == "inline")?;
    match &attribute.arguments.as_ref()?.first()?.value.kind {
        ast::ExprKind::Name(request) => Some(request.ident.name),
        _ => None,
    }
}
