//! Builds the node for a function, property, subscript or enum case, given all its operands.

use super::*;

/// A use of an entity with nothing left to decide.
pub struct Use {
    pub entity: Entity,
    pub generic_args: Vec<Type>,
    pub dispatch: Dispatch,
    pub receiver: Option<Argument>,
    pub args: Vec<Argument>,
    pub throws: bool,
}

impl Program {
    /// Whether calling or reading the entity changes its receiver.
    pub(crate) fn mutates_receiver(&self, entity: Entity) -> bool {
        let func = match entity {
            Entity::Func(id) => Some(id),
            Entity::Var(id) if self.var(id).storage == Storage::Computed => self.accessor(id, AccessorKind::Get),
            _ => None,
        };
        func.is_some_and(|id| self.func(id).receiver == Receiver::Inout)
    }
}

impl Checker<'_> {
    pub fn emit(&mut self, usage: Use, ty: Type, span: Span) -> Expr {
        let program = self.program;
        let Use { entity, generic_args, dispatch, receiver, args, throws } = usage;
        let kind = match entity {
            Entity::Func(func) => {
                let callee = match self.nested_functions.get(&func) {
                    Some(&closure) => {
                        let outer = generic_args.len() - program.own_params(entity).len();
                        let dispatch = match dispatch {
                            Dispatch::Opened { generic, argument } => {
                                Dispatch::Opened { generic: generic - outer, argument }
                            }
                            _ => Dispatch::Direct,
                        };
                        Callee::Nested(closure, generic_args[outer..].to_vec(), dispatch)
                    }
                    None => Callee::Func(FuncRef { func, args: generic_args }, dispatch),
                };
                ExprKind::Call(Box::new(Call { callee, receiver, args, throws }))
            }
            Entity::Case(case) => {
                let mut payload: Vec<_> = args.into_iter().map(|mut arg| arg.expr_mut().take()).collect();
                match program.known(Known::Optional) == Some(program.case(case).owner) {
                    true => payload
                        .pop()
                        .map_or(ExprKind::Nil, |value| ExprKind::Convert(Conversion::Wrap, Box::new(value))),
                    false => ExprKind::Case(case, payload),
                }
            }
            Entity::Var(var) => {
                let base = receiver.map(|mut receiver| receiver.expr_mut().take());
                if self.is_observing(var, base.as_ref()) {
                    return self.backing_place(var, span);
                }
                let is_direct = program.is_plain_stored(var) && dispatch == Dispatch::Direct;
                match (program.var(var).storage, base) {
                    (Storage::Field, Some(base)) if is_direct || self.skips_observers(&base, var) => {
                        ExprKind::Field(Box::new(base), var)
                    }
                    _ if is_direct => ExprKind::Global(var),
                    (_, base) => ExprKind::Accessor(Box::new(Access {
                        storage: VarRef { var, args: generic_args },
                        dispatch,
                        base,
                        indices: args,
                    })),
                }
            }
        };
        Expr::new(kind, ty, span)
    }

    fn is_self(&self, expr: &Expr) -> bool {
        matches!(expr.kind, ExprKind::Local(local) | ExprKind::ImplicitSelf(local) if Some(local) == self.self_local)
    }

    /// A variable's own observers use it without setting themselves off, unless they are those of an override.
    fn is_observing(&self, var: VarId, base: Option<&Expr>) -> bool {
        matches!(self.func.kind, FuncKind::Accessor(own, AccessorKind::WillSet | AccessorKind::DidSet) if own == var)
            && (self.program.var(var).is_static || base.is_none_or(|base| self.is_self(base)))
            && self.program.overridden(Entity::Var(var)).is_none()
            && self.is_in_own_body()
    }

    /// Whether the code at hand is outside the function's closures, nested functions and `defer` blocks.
    fn is_in_own_body(&self) -> bool {
        matches!(self.frame.kind, FrameKind::Function | FrameKind::Branches)
    }

    /// Whether this is an initialiser or a deinitialiser using a stored property of its own type, which it does directly.
    fn skips_observers(&self, base: &Expr, var: VarId) -> bool {
        (self.func.is_initializer() || self.func.kind == FuncKind::Deinitializer)
            && self.func.owner == self.program.var(var).owner
            && self.is_self(base)
            && self.is_in_own_body()
    }

    /// The same, but not in an initialiser that delegates, which finds every property already set.
    pub fn is_being_initialized(&self, base: &Expr, var: VarId) -> bool {
        self.skips_observers(base, var) && !self.func.delegates()
    }

    pub fn call_prelude(&mut self, name: &str, generic_args: Vec<Type>, args: Vec<Expr>, result: Type) -> Expr {
        let span = args[0].span;
        let Some(func) = self.program.prelude_func(name) else {
            return self.error(span, format!("the prelude lacks '{name}'"));
        };
        let callee = Callee::Func(FuncRef { func, args: generic_args }, Dispatch::Direct);
        let call =
            Call { callee, receiver: None, args: args.into_iter().map(Argument::Value).collect(), throws: false };
        Expr::new(ExprKind::Call(Box::new(call)), result, span)
    }

    pub fn metatype(&self, ty: Type, span: Span) -> Expr {
        Expr::new(ExprKind::Metatype, self.program.metatype_of(ty), span)
    }
}
