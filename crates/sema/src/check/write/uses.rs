//! Builds what a name, a member, a subscript or an operator was found to mean.

use super::*;

/// A declaration that has been chosen, with its final generic arguments.
pub(super) struct Instance {
    pub entity: Entity,
    pub generic_args: Vec<Type>,
    pub signature: Signature,
    opened: Option<(usize, Option<usize>)>,
}

impl Checker<'_> {
    pub(super) fn write_use(&mut self, id: SiteId, base: Option<Expr>, mut args: Vec<Expr>) -> Expr {
        let site = self.system.sites[id].clone();
        let choice = self.system.choices[id].take().expect("a solution decides every site");
        let (ty, span) = (self.solver.resolve(choice.ty), site.span);
        let value = match (&choice.meaning, base) {
            (Meaning::Entity { entity, home, form }, base) => {
                let instance = self.instance(*entity, &choice);
                // `.name` may have been found in what an optional wraps.
                let base = match home.filter(|_| site.target == Target::ImplicitMember) {
                    Some(home) => Some(self.metatype(self.solver.resolve(home), site.name.span)),
                    None => base,
                };
                match form {
                    Form::Call(slots) => {
                        let args = self.arguments(&site, &instance, slots, std::mem::take(&mut args));
                        self.apply(&site, instance, base, args, ty)
                    }
                    Form::Read => self.apply(&site, instance, base, Vec::new(), ty),
                    Form::Forwarded(path) => {
                        let path = self.write_forwarded(path.expect("made when the candidate was taken"));
                        self.apply(&site, instance, base, vec![Argument::Value(path)], ty)
                    }
                    Form::Dynamic => {
                        let name = ast::ExprKind::String(site.name.name.to_string());
                        let name = self.write_constant(&name, instance.signature.params[0].ty, site.name.span);
                        self.apply(&site, instance, base, vec![Argument::Value(name)], ty)
                    }
                    Form::Reference => self.function_reference(&site, instance, base, ty),
                    Form::Unapplied => self.unapplied_method(&site, instance, ty),
                }
            }
            (&Meaning::Element(index), Some(tuple)) => {
                Expr::new(ExprKind::TupleElement(Box::new(tuple), index), ty, span)
            }
            (Meaning::Function, Some(function)) => return self.call_value(function, args, span),
            (Meaning::NilTest, _) => return self.nil_test(&site, args),
            (Meaning::OperatorValue, _) => return self.operator_closure(choice.next, ty, span),
            _ => unreachable!("a meaning that suits its site"),
        };
        match (choice.next, site.via) {
            (Some(call), _) => {
                let function = self.system.sites[call].base.map_or(ty, |base| self.solver.resolve(base));
                self.write_use(call, Some(value.unwrapped_to(function)), args)
            }
            (None, Via::SelfInit | Via::SuperInit) => value,
            (None, _) => value.unwrapped_to(self.solver.resolve(site.result)),
        }
    }

    fn instance(&mut self, entity: Entity, choice: &Choice) -> Instance {
        let generic_args: Vec<_> = choice.generic_args.iter().map(|&arg| self.solver.resolve(arg)).collect();
        let substitution = Substitution::new(self.program.entity_params(entity), &generic_args);
        let signature = self.program.entity_signature(entity).map_types(|ty| self.solver.substitute(ty, &substitution));
        Instance { entity, generic_args, signature, opened: choice.opened }
    }

    /// Calls or reads the declaration, to give a `ty`.
    pub(super) fn apply(
        &mut self,
        site: &Site,
        instance: Instance,
        base: Option<Expr>,
        args: Vec<Argument>,
        ty: Type,
    ) -> Expr {
        let (program, entity, signature, span) = (self.program, instance.entity, &instance.signature, site.span);
        let takes_function = |param: &Param| program.as_function(self.solver.strip_optionals(param.ty).0).is_some();
        let mut passed = program.entity_signature(entity).params.iter().zip(&args);
        let throws = signature.throws
            && (!signature.rethrows
                || passed.any(|(param, arg)| takes_function(param) && self.is_throwing_function(arg.expr()))
                || entity.as_func().is_some_and(|id| self.solver.rethrows_from_iteration(id, &instance.generic_args)));
        let dispatch = self.dispatch(entity, &instance, base.as_ref(), site.via, span);
        self.check_order_of_globals(entity, span);
        let receiver = signature.receiver.filter(|_| site.via != Via::SuperInit).map(|receiver| match base {
            Some(base) if program.mutates_receiver(entity) => {
                self.require_mutable(&base, Change::Method(site.name));
                Argument::Inout(base)
            }
            Some(base) => Argument::Value(base.converted(receiver)),
            None => Argument::Value(Expr::new(ExprKind::Metatype, receiver, site.name.span)),
        });
        // What gives `Self` is declared to give its own class.
        let declared = Some(signature.result).filter(|&it| program.is_class(self.solver.strip_optionals(it).0));
        let usage = Use { entity, generic_args: instance.generic_args, dispatch, receiver, args, throws };
        let value = self.emit(usage, declared.unwrap_or(ty), span);
        match site.via {
            Via::SuperInit | Via::SelfInit => self.delegate(value, entity, site.via),
            _ => value.converted(ty),
        }
    }

    fn call_value(&mut self, function: Expr, args: Vec<Expr>, span: Span) -> Expr {
        let Some(signature) = self.program.as_function(function.ty) else { return Expr::error(span) };
        let (slots, mut values) = (signature.slots(args.len()).unwrap_or_default(), args.into_iter());
        let args = signature.params.iter().zip(slots).map(|(&param, slot)| match param.is_variadic {
            true => self.variadic(values.by_ref().take(slot.len()), param.ty, span),
            false => self.passed(values.next().unwrap_or(Expr::error(span)), param, Change::Inout),
        });
        let call =
            Call { args: args.collect(), callee: Callee::Value(function), receiver: None, throws: signature.throws };
        Expr::new(ExprKind::Call(Box::new(call)), signature.result, span)
    }

    /// Any optional can be compared with `nil`, whether or not its payload is `Equatable`.
    fn nil_test(&mut self, site: &Site, mut operands: Vec<Expr>) -> Expr {
        let (program, span) = (self.program, site.span);
        let mut value = operands.swap_remove(usize::from(matches!(operands[0].kind, ExprKind::Nil)));
        let payload = program.optional_payload(value.ty).unwrap_or(value.ty);
        if payload == value.ty {
            self.report(Diagnostic::warning(
                span,
                format!("a value of type '{}' is never nil", program.display_type(payload)),
            ));
            value = value.converted(program.optional_of(payload));
        }
        let anything = Pattern { kind: PatternKind::Wildcard, ty: payload, span };
        let kind = if site.name.name == "==" { PatternKind::Nil } else { PatternKind::Some(Box::new(anything)) };
        let pattern = Pattern { kind, ty: value.ty, span };
        Expr::new(ExprKind::Matches(Box::new(value), Box::new(pattern)), program.bool_type(), span)
    }

    fn is_throwing_function(&self, value: &Expr) -> bool {
        match &value.kind {
            ExprKind::Convert(_, inner) => self.is_throwing_function(inner),
            ExprKind::Ternary { then, otherwise, .. } => {
                self.is_throwing_function(then) || self.is_throwing_function(otherwise)
            }
            ExprKind::Nil => false,
            _ => {
                matches!(self.solver.kind(self.solver.strip_optionals(value.ty).0), TypeKind::Function(it) if it.throws)
            }
        }
    }

    fn dispatch(&mut self, entity: Entity, instance: &Instance, base: Option<&Expr>, via: Via, span: Span) -> Dispatch {
        let (program, head) = (self.program, self.program.head(entity));
        let is_exact_type = base.is_some_and(|base| {
            matches!(base.kind, ExprKind::Metatype)
                && program.instance_type(base.ty).is_some_and(|ty| !program.is_abstract(ty))
        });
        if let Some((generic, argument)) = instance.opened {
            if is_exact_type && argument.is_none() {
                self.error(span, format!("the static member '{}' cannot be used on a protocol itself", head.name));
            }
            return Dispatch::Opened { generic, argument };
        }
        let dispatch = program.dispatch_of(entity);
        if head.name == "init"
            && via == Via::Member
            && !is_exact_type
            && !head.modifiers.is_required
            && program.is_overridable(entity)
        {
            self.error(span, "an initialiser that is called on a metatype value must be 'required'");
        }
        let is_direct = is_exact_type || matches!(via, Via::Super | Via::SuperInit);
        if dispatch == Dispatch::Class && is_direct { Dispatch::Direct } else { dispatch }
    }

    fn check_order_of_globals(&mut self, entity: Entity, span: Span) {
        let Some(var) = entity.as_var().map(|id| self.program.var(id)) else { return };
        let runs_in_order = self.func.kind == FuncKind::TopLevel && self.frame.kind == FrameKind::Function;
        let is_early = runs_in_order && var.storage == Storage::TopLevel && var.span.start > span.start;
        // A number reads as zero until then, as under swiftc.
        if is_early && self.program.scalar_name(self.program.entity_signature(entity).result).is_none() {
            let diagnostic = Diagnostic::error(span, format!("'{}' is used before its declaration", var.name));
            self.report(diagnostic.with_note(var.span, "declared here"));
        }
    }

    fn delegate(&mut self, value: Expr, entity: Entity, via: Via) -> Expr {
        let span = value.span;
        let target = entity.as_func().map(|id| self.program.func(id));
        if via == Via::SuperInit && target.is_some_and(Func::delegates) {
            return self.error(span, "'super.init' must call a designated initialiser");
        }

        let this = self.self_local.map_or(Type::ERROR, |this| self.local(this).ty);
        let kind = match value.kind {
            ExprKind::Call(call) if via == Via::SuperInit => ExprKind::SuperInit(call),
            _ if target.is_some_and(Func::is_failable) => {
                ExprKind::SelfInit(Box::new(value.converted(self.program.optional_of(this))))
            }
            _ => ExprKind::SelfInit(Box::new(value.converted(this))),
        };
        Expr::new(kind, Type::VOID, span)
    }

    pub fn is_failable_super_init(&self, value: &Expr) -> bool {
        matches!(&value.kind, ExprKind::SuperInit(call)
            if matches!(&call.callee, Callee::Func(init, _) if self.program.func(init.func).is_failable()))
    }
}
