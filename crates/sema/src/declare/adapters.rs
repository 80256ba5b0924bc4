//! Functions that only pass their arguments on, to give a declaration another signature.

use super::*;
use crate::program::cached;

/// The one call that an adapter makes.
pub(crate) struct Forward {
    pub target: Entity,
    pub args: Vec<Type>,
    pub dispatch: Dispatch,
}

impl Program {
    /// A context for generic parameters that no one declaration lists together.
    pub(crate) fn synthetic_context(
        &self,
        like: ContextId,
        params: Vec<GenericParamId>,
        requirements: Vec<Requirement>,
    ) -> ContextId {
        let context = self.new_context(like, ContextKind::Inner, params, None);
        cached(&context.requirements, || requirements);
        self.contexts.push(context)
    }

    pub(crate) fn adapter(
        &self,
        context: ContextId,
        receiver: Receiver,
        signature: Signature,
        forward: Forward,
    ) -> FuncId {
        let head = self.head(forward.target);
        let mut func = self.new_func(head.name, FuncKind::Function, head.span, context, FuncSource::Forward(forward));
        // That of a global operator stands in the type whose requirement it meets.
        let conforming = || self.enclosing_types(context).next().filter(|_| receiver != Receiver::None);
        (func.owner, func.receiver) = (head.owner.or_else(conforming), receiver);
        cached(&func.detail.signature, || signature);
        self.funcs.push(func)
    }

    /// Whether more than the opened operand has a type that depends on the existential's content.
    pub(crate) fn depends_on_opened(&self, entity: Entity, dispatch: Dispatch) -> bool {
        let Dispatch::Opened { generic, argument } = dispatch else { return false };
        let (signature, opened) = (self.entity_signature(entity), self.param_type(self.entity_params(entity)[generic]));
        let others = signature.params.iter().enumerate().filter(|&(index, _)| Some(index) != argument);
        others.map(|(_, param)| param.ty).chain([signature.result]).any(|ty| self.mentions(ty, opened))
    }

    pub(super) fn is_adapter(&self, entity: Entity) -> bool {
        entity.as_func().is_some_and(|id| matches!(self.func(id).detail.source, FuncSource::Forward(_)))
    }

    /// A designated initialiser of `class` that calls its superclass's `init`.
    pub(super) fn inherit_initializer(&self, class: NominalId, init: FuncId) -> FuncId {
        let (nominal, inherited, target) = (self.nominal(class), self.func(init), Entity::Func(init));
        let self_type = self.self_type(class);
        let outer = self.superclass_as_spelled(self_type).and_then(|parent| self.as_nominal(parent));
        let own = &self.func_params(init)[outer.map_or(0, |(_, args)| args.len())..];
        let args = [outer.map_or(&[][..], |(_, args)| args), &self.param_types(own)].concat();
        let substitution = Substitution::new(self.func_params(init), &args);
        let translate = |ty| self.replace_params(ty, &substitution);

        let mut requirements = self.requirements(nominal.detail.context).to_vec();
        requirements
            .extend(self.requirements(inherited.detail.context).iter().map(|requirement| requirement.map(translate)));
        let context =
            self.synthetic_context(nominal.detail.context, [self.nominal_params(class), own].concat(), requirements);
        let mut signature = self.signature(init).map_types(translate);
        signature.receiver = Some(self.metatype_of(self_type));
        signature.result = if inherited.is_failable() { self.optional_of(self_type) } else { self_type };

        let forward = Forward { target, args, dispatch: Dispatch::Direct };
        let mut func =
            self.new_func(inherited.name, inherited.kind, nominal.span, context, FuncSource::Forward(forward));
        (func.owner, func.receiver) = (Some(class), Receiver::Metatype);
        func.detail.modifiers = inherited.detail.modifiers;
        if self.context(inherited.detail.context).file != self.context(context).file {
            func.detail.modifiers.access = Some(self.exposure(target).access.max(ast::Access::Internal));
        }
        cached(&func.detail.signature, || signature);
        cached(&func.detail.overridden, || Some(target));
        self.funcs.push(func)
    }

    /// Whether callers of `wanted` cannot call `actual` in its place, though the types of their parameters agree.
    pub(super) fn needs_adapter(&self, wanted: FuncId, actual: FuncId) -> bool {
        let (a, b) = (self.signature(wanted), self.signature(actual));
        let (wanted, actual) = (self.func(wanted), self.func(actual));
        wanted.receiver != actual.receiver
            || wanted.is_failable() != actual.is_failable()
            || a.is_async != b.is_async
            || a.throws != b.throws
            || a.params.iter().zip(&b.params).any(|(a, b)| a.convention != b.convention)
    }
}
