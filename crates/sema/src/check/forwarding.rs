//! The bodies of adapters, and the adapters that calls on existentials need.

use super::write::Use;
use super::*;
use crate::declare::{Forward, GenericParam};

impl Checker<'_> {
    pub(super) fn forwarding_block(&mut self, forward: &Forward, params: &[LocalId]) -> Block {
        let (program, span) = (self.program, self.func.span);
        let generic_args: Vec<_> = forward.args.iter().map(|&arg| self.solver.reduce(arg)).collect();
        let substitution = Substitution::new(program.entity_params(forward.target), &generic_args);
        let target = program.entity_signature(forward.target).map_types(|ty| self.solver.substitute(ty, &substitution));
        let pass = |local, ty, is_inout| {
            let value = self.read_local(local, span).converted(ty);
            if is_inout { Argument::Inout(value) } else { Argument::Value(value) }
        };
        let args =
            params.iter().zip(&target.params).map(|(&local, param)| pass(local, param.ty, param.is_inout())).collect();
        let is_inherited_init = self.func.is_initializer();
        let receiver = self.self_local.zip(target.receiver).filter(|_| !is_inherited_init);
        let receiver = receiver.map(|(local, ty)| pass(local, ty, program.mutates_receiver(forward.target)));
        let usage = Use {
            entity: forward.target,
            generic_args,
            dispatch: forward.dispatch,
            receiver,
            args,
            throws: target.throws,
        };
        let mut value = self.emit(usage, target.result, span);
        if let (true, ExprKind::Call(call)) = (is_inherited_init, &value.kind) {
            value = Expr::new(ExprKind::SuperInit(call.clone()), Type::VOID, span);
        }
        if target.throws {
            let ty = value.ty;
            value = value.wrap(ty, |inner| ExprKind::Try(TryKind::Plain, inner));
        }
        if is_inherited_init {
            Block::of([StmtKind::Expr(value)], span)
        } else {
            Block::returning(value.converted(self.frame.result))
        }
    }

    /// A nested function that opens an existential is called through another, which has the erased types of the call.
    /// Inside that one the content has a type, and the next existential is opened in the same way.
    pub(super) fn adapt_nested_call(&mut self, expr: &mut Expr) {
        let (program, span) = (self.program, expr.span);
        let ExprKind::Call(call) = &mut expr.kind else { return };
        let Callee::Nested(target, ref args, Dispatch::Opened { generic, argument }) = call.callee else { return };
        let Some(entity) = self.nested_by_closure.get(&target).map(|&func| Entity::Func(func)) else { return };
        let (mut args, existential, own) = (args.clone(), args[generic], program.own_params(entity));
        if argument.is_some_and(|index| matches!(call.args[index], Argument::Inout(_))) {
            let error = Diagnostic::unsupported(span, "opening an 'inout' existential for a nested function");
            *expr = self.report(error.with_hint("declare the function outside"));
            return;
        }
        let param = program.generic_params.push(GenericParam { name: Name::new("Opened"), span, bound: None });
        args[generic] = program.param_type(param);
        self.solver.assume(&program.bound_requirements(args[generic], existential));
        let signature = program.entity_signature(entity);
        let actual = signature.map_types(|ty| self.solver.substitute(ty, &Substitution::new(own, &args)));
        let given = |(index, (arg, param)): (usize, (&Argument, &Param))| ParamType {
            ty: if Some(index) == argument { param.ty } else { arg.expr().ty },
            ..param.param_type()
        };
        let types: Vec<_> = call.args.iter().zip(&actual.params).enumerate().map(given).collect();
        let params_convert =
            types.iter().zip(&actual.params).all(|(given, taken)| self.solver.coerce(given.ty, taken.ty));
        if !params_convert || !self.solver.coerce(actual.result, expr.ty) {
            *expr = self.refuse_opening(entity, existential, span);
            return;
        }
        let next = own.iter().zip(&args).enumerate().find_map(|(generic, (&param, &ty))| {
            let declared = program.is_existential(ty).then(|| program.param_type(param))?;
            let argument =
                signature.params.iter().position(|it| program.instance_type(it.ty).unwrap_or(it.ty) == declared);
            self.solver.needs_content(entity, declared, ty).then_some(Dispatch::Opened { generic, argument })
        });
        let params = self.thunk_params(&types, span);
        let pass = |(&local, param): (&LocalId, &Param)| {
            (if param.is_inout() { Argument::Inout } else { Argument::Value })(
                self.read_local(local, span).converted(param.ty),
            )
        };
        let callee = Callee::Nested(target, args, next.unwrap_or(Dispatch::Direct));
        let inner = Call {
            callee,
            receiver: None,
            args: params.iter().zip(&actual.params).map(pass).collect(),
            throws: call.throws,
        };
        let mut value = Expr::new(ExprKind::Call(Box::new(inner)), actual.result, span);
        if call.throws {
            value = value.wrap(actual.result, |inner| ExprKind::Try(TryKind::Plain, inner));
        }
        let (kind, ty) =
            (ClosureKind::Function(program.head(entity).name), program.function_of(types, expr.ty, call.throws));
        let adapter = self.new_closure(kind, ty, params, Block::returning(value.converted(expr.ty)));
        self.closures[adapter.index()].generics = vec![param];
        call.callee = Callee::Nested(adapter, vec![existential], Dispatch::Opened { generic: 0, argument });
    }

    fn refuse_opening(&mut self, entity: Entity, existential: Type, span: Span) -> Expr {
        let (name, ty) = (self.program.full_name(entity), self.program.display_type(existential));
        let diagnostic = Diagnostic::error(span, format!("'{name}' cannot be used on a value of type '{ty}'"));
        self.report(diagnostic.with_hint("its signature depends on the concrete type; use a generic parameter"))
    }

    /// Redirects such a use to an adapter, which takes and returns the erased types that the caller has.
    pub(super) fn call_through_adapter(&mut self, usage: Use, result: Type, span: Span) -> Expr {
        let program = self.program;
        let Dispatch::Opened { generic, argument } = usage.dispatch else { return self.emit(usage, result, span) };
        let existential = usage.generic_args[generic];
        let param = program.generic_params.push(GenericParam { name: Name::new("Opened"), span, bound: None });
        let opened = program.param_type(param);

        let outer = &program.context(self.context).params;
        let requirements =
            [program.requirements(self.context), &program.bound_requirements(opened, existential)].concat();
        let context = program.synthetic_context(self.context, [outer.as_slice(), &[param]].concat(), requirements);
        let open = |ty| if program.instance_type(ty).is_some() { program.metatype_of(opened) } else { opened };
        let declared = program.entity_signature(usage.entity);
        let params = declared.params.iter().zip(&usage.args).enumerate().map(|(index, (param, arg))| {
            let ty = if Some(index) == argument { open(arg.expr().ty) } else { arg.expr().ty };
            Param { ty, default: None, ..param.clone() }
        });
        let receiver =
            usage.receiver.as_ref().map(|it| if argument.is_none() { open(it.expr().ty) } else { it.expr().ty });
        let signature = Signature { receiver, params: params.collect(), result, ..*declared };

        let mut args = usage.generic_args.clone();
        args[generic] = opened;
        let (mut solver, substitution) =
            (program.solver_in(context), Substitution::new(program.entity_params(usage.entity), &args));
        let actual = declared.map_types(|ty| solver.substitute(ty, &substitution));
        let params_convert =
            signature.params.iter().zip(&actual.params).all(|(given, taken)| solver.coerce(given.ty, taken.ty));
        if !params_convert || !solver.coerce(actual.result, result) {
            return self.refuse_opening(usage.entity, existential, span);
        }
        let kind = match &usage.receiver {
            None => Receiver::None,
            Some(Argument::Inout(_)) => Receiver::Inout,
            Some(_) if program.head(usage.entity).is_static => Receiver::Metatype,
            Some(_) => Receiver::Value,
        };
        let forward = Forward { target: usage.entity, args, dispatch: program.dispatch_of(usage.entity) };
        let entity = Entity::Func(program.adapter(context, kind, signature, forward));
        let generic_args =
            program.param_types(outer).into_iter().map(|ty| self.solver.reduce(ty)).chain([existential]).collect();
        self.emit(
            Use { entity, generic_args, dispatch: Dispatch::Opened { generic: outer.len(), argument }, ..usage },
            result,
            span,
        )
    }
}
