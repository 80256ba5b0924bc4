//! The signatures of functions, subscripts and enum cases.

use std::rc::Rc;

use arclight_syntax::{Diagnostic, Span, ast};

use super::generics::signature_syntax;
use super::*;
use crate::program::cached;

impl Param {
    /// A parameter that is passed in the usual way.
    pub(crate) fn plain(label: Option<Name>, name: Name, span: Span, ty: Type) -> Param {
        Param {
            label,
            name,
            span,
            ty,
            convention: Convention::Default,
            is_variadic: false,
            is_autoclosure: false,
            is_non_escaping: false,
            escaping_params: Vec::new(),
            is_sendable: false,
            is_isolated: false,
            is_implicitly_unwrapped: false,
            default: None,
        }
    }

    pub(crate) fn is_inout(&self) -> bool {
        self.convention == Convention::Inout
    }

    pub(crate) fn param_type(&self) -> ParamType {
        ParamType { ty: self.ty, is_inout: self.is_inout(), is_variadic: self.is_variadic }
    }
}

impl Signature {
    /// Those of the parameters, and then the result.
    pub(crate) fn types(&self) -> impl Iterator<Item = Type> {
        self.params.iter().map(|param| param.ty).chain([self.result])
    }

    pub(crate) fn plain(receiver: Option<Type>, params: Vec<Param>, result: Type) -> Signature {
        Signature { receiver, params, result, is_async: false, throws: false, rethrows: false }
    }

    /// Whether one of its types has been reported as wrong.
    pub(crate) fn is_poisoned(&self, program: &Program) -> bool {
        self.params.iter().map(|param| param.ty).chain([self.result]).any(|ty| program.contents(ty).error)
    }

    pub(crate) fn has_labels_of(&self, other: &Signature) -> bool {
        self.params.iter().map(|param| param.label).eq(other.params.iter().map(|param| param.label))
    }

    pub(crate) fn map_types(&self, mut replace: impl FnMut(Type) -> Type) -> Signature {
        let mut signature = self.clone();
        let params = signature.params.iter_mut().map(|param| &mut param.ty);
        params.chain(&mut signature.receiver).chain([&mut signature.result]).for_each(|ty| *ty = replace(*ty));
        signature
    }
}

impl From<ast::Convention> for Convention {
    fn from(convention: ast::Convention) -> Convention {
        match convention {
            ast::Convention::Default => Convention::Default,
            ast::Convention::Inout => Convention::Inout,
            ast::Convention::Borrowing => Convention::Borrowing,
            ast::Convention::Consuming => Convention::Consuming,
        }
    }
}

impl Func {
    pub(crate) fn syntax(&self) -> Option<&ast::Signature> {
        match &self.detail.source {
            FuncSource::Decl(decl) => signature_syntax(decl),
            _ => None,
        }
    }

    /// The written result type.
    pub(crate) fn result_syntax(&self) -> Option<&ast::TypeKind> {
        Some(&self.syntax()?.result.as_ref()?.kind)
    }

    pub(crate) fn written_body(&self) -> Option<&ast::Body> {
        match &self.detail.source {
            FuncSource::Accessor(accessor) => accessor.as_ref()?.body.as_ref(),
            FuncSource::Decl(decl) => match &decl.kind {
                ast::DeclKind::Func(func) => func.body.as_ref(),
                ast::DeclKind::Init(init) => init.body.as_ref(),
                ast::DeclKind::Deinit(body) => Some(body),
                _ => None,
            },
            _ => None,
        }
    }

    pub(crate) fn is_operator(&self) -> bool {
        let FuncSource::Decl(decl) = &self.detail.source else { return false };
        matches!(&decl.kind, ast::DeclKind::Func(func) if func.is_operator)
    }

    pub(crate) fn is_initializer(&self) -> bool {
        matches!(self.kind, FuncKind::Initializer { .. })
    }

    pub(crate) fn delegates(&self) -> bool {
        matches!(self.kind, FuncKind::Initializer { delegates: true, .. })
    }

    pub(crate) fn is_failable(&self) -> bool {
        matches!(self.kind, FuncKind::Initializer { failable: true, .. })
    }
}

impl Program {
    /// In terms of [`Program::func_params`].
    pub fn signature(&self, id: FuncId) -> &Signature {
        let func = self.func(id);
        cached(&func.detail.signature, || match (&func.detail.source, func.kind) {
            (FuncSource::Decl(decl), _) => self.written_signature(id, decl),
            (_, FuncKind::Accessor(var, kind)) => {
                let mut signature = self.accessor_signature(id, var, kind);
                // A `didSet` that ignores `oldValue` does not keep it alive, so it has no such parameter.
                if kind == AccessorKind::DidSet && self.body(id).is_some_and(|body| body.params.is_empty()) {
                    signature.params.clear();
                }
                signature
            }
            (FuncSource::InitialValue(var), _) => Signature::plain(None, Vec::new(), self.var_type(*var)),
            (FuncSource::DefaultArgument(value, ty), _) => {
                Signature::plain(None, Vec::new(), check::default_argument_type(self, id, value, *ty))
            }
            (FuncSource::Memberwise(fields), _) => self.memberwise_signature(id, fields),
            _ => {
                Signature { is_async: self.is_async_entry_point(id), ..Signature::plain(None, Vec::new(), Type::VOID) }
            }
        })
    }

    pub(super) fn receiver_type(&self, owner: Option<NominalId>, is_static: bool) -> Option<Type> {
        owner.map(|owner| self.self_type(owner)).map(|ty| if is_static { self.metatype_of(ty) } else { ty })
    }

    fn written_signature(&self, id: FuncId, decl: &ast::Decl) -> Signature {
        let func = self.func(id);
        let receiver = self.receiver_type(func.owner, func.receiver == Receiver::Metatype);
        let Some(syntax) = signature_syntax(decl) else { return Signature::plain(receiver, Vec::new(), Type::VOID) };
        let context = func.detail.context;
        let result = match (func.owner, &syntax.result) {
            (Some(owner), _) if func.is_failable() => self.optional_of(self.self_type(owner)),
            (Some(owner), _) if func.is_initializer() => self.self_type(owner),
            (_, Some(result)) => TypeResolver::new(self, context).for_result_of(Some(id)).resolve(result),
            _ => Type::VOID,
        };
        let params =
            syntax.params.iter().map(|param| self.resolve_param(context, param, func.detail.is_nested)).collect();
        let (throws, rethrows) = (syntax.effect != ast::Effect::None, syntax.effect == ast::Effect::Rethrows);
        Signature { receiver, params, result, is_async: syntax.is_async, throws, rethrows }
    }

    fn resolve_param(&self, context: ContextId, syntax: &ast::Param, is_nested: bool) -> Param {
        let ty = TypeResolver::new(self, context).param(&syntax.ty).ty;
        let is_function = self.as_function(ty).is_some();
        let is_autoclosure = syntax.ty.is_autoclosure && is_function;
        if syntax.ty.is_escaping && !is_function && !self.contents(ty).error {
            let error = Diagnostic::error(syntax.ty.ty.span, "only a parameter of function type can be '@escaping'");
            self.report(error.with_hint("remove it: a closure inside an optional or another value always escapes"));
        }
        if let (Some(value), ast::Convention::Inout) = (&syntax.default, syntax.ty.convention) {
            self.error(value.span, "an 'inout' parameter cannot have a default value");
        }
        let default = syntax.default.as_ref().map(|value| match is_nested {
            true => DefaultValue::Inline(Rc::new(value.clone())),
            false => self.default_value(context, syntax.name.name, value, ty, is_autoclosure),
        });
        Param {
            convention: syntax.ty.convention.into(),
            is_variadic: syntax.ty.is_variadic,
            escaping_params: self.escaping_params(context, &syntax.ty.ty),
            is_sendable: self.function_syntax(context, &syntax.ty.ty).is_some_and(|function| function.is_sendable),
            is_isolated: syntax.ty.is_isolated,
            is_autoclosure,
            is_non_escaping: is_function && !syntax.ty.is_escaping && syntax.ty.convention != ast::Convention::Inout,
            is_implicitly_unwrapped: matches!(syntax.ty.ty.kind, ast::TypeKind::ImplicitlyUnwrapped(_)),
            default,
            ..Param::plain(syntax.label, syntax.name.name, syntax.name.span, ty)
        }
    }

    /// Which parameters of a function type are `@escaping`. Only its spelling says so: a [`Type`] does not.
    pub(crate) fn escaping_params(&self, context: ContextId, ty: &ast::TypeExpr) -> Vec<bool> {
        let params = self.function_syntax(context, ty).into_iter().flat_map(|function| &function.params);
        params.map(|param| param.is_escaping).collect()
    }

    /// The function type that `ty` spells out or names, perhaps as an optional.
    fn function_syntax<'a>(&'a self, context: ContextId, ty: &'a ast::TypeExpr) -> Option<&'a ast::FunctionType> {
        match &ty.kind {
            ast::TypeKind::Function(function) => Some(function),
            ast::TypeKind::Optional(inner) | ast::TypeKind::ImplicitlyUnwrapped(inner) => {
                self.function_syntax(context, inner)
            }
            ast::TypeKind::Named { base: None, name, .. } => match self.declared_type_named(context, name.name) {
                // An alias that refers to itself has no function type.
                Some(TypeEntity::Alias(index)) if self.as_function(self.alias_type(index)).is_some() => {
                    self.function_syntax(self.aliases[index].context, self.aliases[index].target())
                }
                _ => None,
            },
            _ => None,
        }
    }

    pub(super) fn default_value(
        &self,
        context: ContextId,
        name: Name,
        value: &ast::Expr,
        ty: Type,
        is_autoclosure: bool,
    ) -> DefaultValue {
        use ast::ExprKind::*;
        let may_decide_generic = matches!(self.kind(ty), TypeKind::Param(_)) && !matches!(value.kind, Magic(_));
        if !may_decide_generic && matches!(value.kind, Int(_) | Float(..) | Bool(_) | Nil | String(_) | Magic(_)) {
            return DefaultValue::Inline(Rc::new(value.clone()));
        }
        let ty = self.as_function(ty).filter(|_| is_autoclosure).map_or(ty, |function| function.result);
        let source = FuncSource::DefaultArgument(value.clone(), ty);
        DefaultValue::Computed(self.funcs.push(self.new_func(name, FuncKind::Value, value.span, context, source)))
    }

    /// An observer has its parameter here, whether or not it uses it.
    pub(crate) fn accessor_signature(&self, id: FuncId, var: VarId, kind: AccessorKind) -> Signature {
        let written = self.var(var).written_accessor(kind);
        let mut signature = self.entity_signature(Entity::Var(var)).clone();
        signature.throws = written.is_some_and(|accessor| accessor.throws);
        signature.is_async = written.is_some_and(|accessor| accessor.is_async);
        let value_name = match kind {
            AccessorKind::Get => return signature,
            AccessorKind::Modify => return Signature { result: Type::VOID, ..signature },
            AccessorKind::Address => {
                let buffer = self.prelude_nominal("_Buffer").map(|id| TypeKind::Nominal(id, vec![signature.result]));
                let buffer = buffer.map_or(Type::ERROR, |kind| self.intern(kind));
                return Signature { result: self.tuple_of(&[buffer, self.known_type(Known::Int, &[])]), ..signature };
            }
            AccessorKind::Set | AccessorKind::WillSet => "newValue",
            AccessorKind::DidSet => "oldValue",
        };
        let implicit = ast::Ident { name: Name::new(value_name), span: self.func(id).span };
        let name = written.and_then(|accessor| accessor.param).unwrap_or(implicit);
        let mut value = Param::plain(None, name.name, name.span, signature.result);
        value.is_implicitly_unwrapped = self.var(var).is_implicitly_unwrapped();
        signature.params.insert(0, value);
        Signature { result: Type::VOID, ..signature }
    }

    /// A variable reads like a function without parameters, and a case like one that takes its payload.
    pub(crate) fn entity_signature(&self, entity: Entity) -> &Signature {
        match entity {
            Entity::Func(id) => self.signature(id),
            Entity::Var(id) => {
                let var = self.var(id);
                cached(&var.detail.signature, || {
                    let params = var.detail.decl.as_deref().and_then(signature_syntax).map_or(&[][..], |s| &s.params);
                    let params = params.iter().map(|param| self.resolve_param(var.detail.context, param, false));
                    let getter = var.written_accessor(AccessorKind::Get);
                    let (is_async, throws) = getter.map_or((false, false), |getter| (getter.is_async, getter.throws));
                    let receiver = self.receiver_type(var.owner, var.is_static);
                    Signature { is_async, throws, ..Signature::plain(receiver, params.collect(), self.var_type(id)) }
                })
            }
            Entity::Case(id) => cached(&self.case(id).detail.signature, || self.case_signature(id)),
        }
    }

    fn case_signature(&self, id: CaseId) -> Signature {
        let case = self.case(id);
        let context = self.nominal(case.owner).detail.context;
        let params =
            self.payload(id).iter().zip(&case.detail.syntax.payload).enumerate().map(|(index, (field, syntax))| {
                let name = field.label.unwrap_or_else(|| Name::new(&format!("_{index}")));
                let default =
                    syntax.default.as_ref().map(|value| self.default_value(context, name, value, field.ty, false));
                Param { default, ..Param::plain(field.label, name, syntax.ty.span, field.ty) }
            });
        Signature::plain(self.receiver_type(Some(case.owner), true), params.collect(), self.self_type(case.owner))
    }

    /// In terms of the enum's [`Program::nominal_params`].
    pub fn payload(&self, id: CaseId) -> &[TupleElement] {
        let case = self.case(id);
        let context = self.nominal(case.owner).detail.context;
        cached::<Vec<_>>(&case.detail.payload, || {
            let element = |field: &ast::PayloadField| TupleElement {
                label: field.label.map(|label| label.name).filter(|&label| label != "_"),
                ty: self.resolve_type(context, &field.ty),
            };
            case.detail.syntax.payload.iter().map(element).collect()
        })
    }

    /// `move(from:to:)`, or a variable's bare name.
    pub(crate) fn full_name(&self, entity: Entity) -> String {
        let name = self.head(entity).name;
        let is_bare = match entity {
            Entity::Func(id) => !matches!(self.func(id).kind, FuncKind::Function | FuncKind::Initializer { .. }),
            Entity::Var(id) => !self.var(id).is_subscript(),
            Entity::Case(id) => self.payload(id).is_empty(),
        };
        if is_bare {
            return name.to_string();
        }
        let label = |param: &Param| format!("{}:", param.label.as_deref().unwrap_or("_"));
        format!("{name}({})", self.entity_signature(entity).params.iter().map(label).collect::<String>())
    }
}
