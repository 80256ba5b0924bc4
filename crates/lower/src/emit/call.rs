//! Call expressions: evaluates the receiver and the arguments in order, and keeps them alive for the whole call.

use arclight_ir::Values;
use arclight_sema::{
    Argument, Call, Callee, Conversion, Dispatch, Expr, ExprKind, FuncKind, FuncRef, Implementation, Param, Type,
};
use smallvec::{SmallVec, smallvec};

use super::Emitter;
use super::change::Action;
use super::invoke::Operand;
use super::place::{Intent, Place};
use crate::dispatch::{Method, MethodKind};

/// An argument before any access to an `inout` one has begun.
pub enum Evaluated {
    Value(Operand),
    Place(Place),
    /// A place that is passed for a pointer of this type.
    Pointer(Place, Type),
}

/// What a call runs.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Invoked {
    Declared {
        func: FuncRef,
        dispatch: Dispatch,
        has_receiver: bool,
    },
    /// The first operand, a closure.
    Value,
}

impl<'p> Emitter<'_, 'p> {
    /// `expr` is the expression that holds `call`.
    pub fn call(&mut self, expr: &Expr, call: &'p Call, ty: Type) -> Values {
        if let Some(values) = self.expand_call(call, ty) {
            return values;
        }
        self.scoped(|this| match &call.callee {
            Callee::Func(func, dispatch) => {
                // An initialiser takes a tuple whole, as generic code does.
                let is_initializer = matches!(this.program.func(func.func).kind, FuncKind::Initializer { .. });
                let declared = |param: &Param| if is_initializer { Type::ANY } else { param.ty };
                let params: SmallVec<[Type; 4]> =
                    this.program.signature(func.func).params.iter().map(declared).collect();
                let (func, has_receiver) = (this.concrete_func(func), call.receiver.is_some());
                let evaluated = this.evaluate_all(call.receiver.as_ref(), &call.args, &params);
                this.prepare_call(expr, |index| match &evaluated[index] {
                    Evaluated::Value(actor) => actor.values[0],
                    _ => unreachable!("an actor is passed by value"),
                });
                this.finish_call(
                    Invoked::Declared { func, dispatch: *dispatch, has_receiver },
                    evaluated,
                    ty,
                    call.throws,
                )
            }
            Callee::Nested(id, generics, dispatch) => {
                let operands = this.operands(&call.args);
                this.prepare_call(expr, |index| operands[index].values[0]);
                this.invoke_nested(*id, generics, *dispatch, operands, call.throws)
            }
            Callee::Value(callee) => {
                let mut evaluated = vec![Evaluated::Value(this.operand(callee))];
                evaluated.extend(this.evaluate_all(None, &call.args, &[]));
                this.prepare_call(expr, |_| unreachable!("a function type names no actor but a global one"));
                this.finish_call(Invoked::Value, evaluated, ty, call.throws)
            }
        })
    }

    /// Begins the `inout` accesses, first to last, and makes the call.
    pub fn finish_call(
        &mut self,
        callee: Invoked,
        mut evaluated: Vec<Evaluated>,
        result: Type,
        throws: bool,
    ) -> Values {
        // Opening a place that is in memory runs no code, so such a place may be opened before its turn.
        let runs_code = |operand: &Evaluated| matches!(operand, Evaluated::Place(place) if !self.is_in_memory(place));
        if let Some(position) = evaluated.iter().rposition(runs_code) {
            let last = evaluated.remove(position);
            if let Evaluated::Place(place) = &last
                && let Some(route) = self.route(place)
            {
                let others = self.open_all(evaluated, Intent::Modify);
                return self.request_change(route, Action::Pass { callee, position }, others, result, throws);
            }
            evaluated.insert(position, last);
        }
        let Invoked::Declared { func, dispatch, has_receiver } = callee else {
            let operands = self.open_all(evaluated, Intent::Modify);
            return self.invoke_method(Method { receiver: operands[0].ty, kind: MethodKind::Call }, &operands, throws);
        };
        // A builtin runs no other code while it changes its operand, but the two of `swap` may overlap.
        let places = evaluated.iter().filter(|operand| matches!(operand, Evaluated::Place(_))).count();
        let is_builtin = matches!(self.program.func(func.func).implementation, Implementation::Builtin(_));
        let mut operands =
            self.open_all(evaluated, if is_builtin && places < 2 { Intent::Write } else { Intent::Modify });
        let receiver = has_receiver.then(|| operands.remove(0));
        self.invoke(&func, dispatch, receiver, &operands, throws)
    }

    /// Evaluates arguments, which the current scope holds or is accessing.
    pub fn operands(&mut self, args: &'p [Argument]) -> Vec<Operand> {
        let evaluated = self.evaluate_all(None, args, &[]);
        self.open_all(evaluated, Intent::Modify)
    }

    /// The receiver and the written arguments go first, then the default ones. `params` are the callee's types, if it is
    /// a declaration.
    fn evaluate_all(
        &mut self,
        receiver: Option<&'p Argument>,
        args: &'p [Argument],
        params: &[Type],
    ) -> Vec<Evaluated> {
        let exact = receiver.and_then(|receiver| self.exact_metatype(receiver.expr()));
        let args: Vec<_> = receiver.filter(|_| exact.is_none()).into_iter().chain(args).collect();
        let mut order: Vec<_> = (0..args.len()).collect();
        order.sort_by_key(|&index| matches!(args[index], Argument::Default(_)));
        let evaluate = |index: usize| match args[index] {
            Argument::Inout(Expr { kind: ExprKind::Convert(Conversion::Pointer, place), ty, .. }) => {
                (index, Evaluated::Pointer(self.place(place, true), self.concrete(*ty)))
            }
            Argument::Inout(place) => (index, Evaluated::Place(self.place(place, true))),
            Argument::Value(value) | Argument::Default(value) => {
                let param = params.iter().nth_back(args.len() - 1 - index);
                (index, Evaluated::Value(self.operand_as(value, *param.unwrap_or(&value.ty))))
            }
        };
        let mut evaluated: Vec<_> = order.into_iter().map(evaluate).collect();
        evaluated.sort_by_key(|&(index, _)| index);
        let exact = exact.map(|metatype| Evaluated::Value(Operand::value(metatype, Values::new())));
        exact.into_iter().chain(evaluated.into_iter().map(|(_, evaluated)| evaluated)).collect()
    }

    fn open_all(&mut self, evaluated: Vec<Evaluated>, intent: Intent) -> Vec<Operand> {
        let open = |evaluated| match evaluated {
            Evaluated::Value(operand) => operand,
            Evaluated::Pointer(place, ty) => Operand::value(ty, smallvec![self.place_as_pointer(&place, ty)]),
            Evaluated::Place(place) => Operand::address(self.stored_at(&place).ty, self.open(&place, intent)),
        };
        evaluated.into_iter().map(open).collect()
    }

    /// The type of `expr`, if it is a metatype whose value is known.
    pub fn exact_metatype(&self, expr: &Expr) -> Option<Type> {
        match &expr.kind {
            ExprKind::Metatype => Some(self.concrete(expr.ty)),
            ExprKind::InitializedType if self.construction.is_none() => {
                Some(self.program.metatype_of(self.initialized_type()))
            }
            ExprKind::Convert(Conversion::Reinterpret, inner) => {
                let is_existential = self
                    .program
                    .instance_type(self.concrete(expr.ty))
                    .is_some_and(|ty| self.program.is_existential(ty));
                self.exact_metatype(inner).filter(|_| !is_existential)
            }
            _ => None,
        }
    }
}
