//! Call expressions: evaluates the receiver and the arguments in order, and keeps them alive for the whole call.

use arclight_ir::Values;
use arclight_sema::{Argument, Call, Callee, Conversion, Expr, ExprKind, FuncRef, Implementation, Type};

use super::Emitter;
use super::invoke::Operand;
use super::place::{Intent, Place};
use crate::dispatch::{Method, MethodKind};

/// An argument before any access to an `inout` one has begun.
enum Evaluated {
    Value(Operand),
    Place(Place),
}

impl<'p> Emitter<'_, 'p> {
    pub fn call(&mut self, call: &'p Call, ty: Type) -> Values {
        if let Some(values) = self.expand_call(call, ty) {
            return values;
        }
        self.scoped(|this| {
            call.args.iter().for_each(|arg| this.lend_to_argument(arg.expr()));
            match &call.callee {
                Callee::Func(func, dispatch) => {
                    let func = this.concrete_func(func);
                    let mut operands = this.call_operands(call.receiver.as_ref(), &call.args, this.inout_intent(&func));
                    let receiver = call.receiver.is_some().then(|| operands.remove(0));
                    this.invoke(&func, *dispatch, receiver, &operands, call.throws)
                }
                Callee::Nested(id, generics) => {
                    let operands = this.operands(&call.args);
                    this.call_nested(*id, generics, &operands, call.throws)
                }
                Callee::Value(callee) => {
                    this.lend_to_argument(callee);
                    let closure = this.operand(callee);
                    let method = Method { receiver: closure.ty, kind: MethodKind::Call };
                    let operands = [vec![closure], this.operands(&call.args)].concat();
                    this.invoke_method(method, &operands, call.throws)
                }
            }
        })
    }

    /// A builtin runs no other code while it changes its operand.
    fn inout_intent(&self, func: &FuncRef) -> Intent {
        match self.program.func(func.func).implementation {
            Implementation::Builtin(_) => Intent::Write,
            _ => Intent::Modify,
        }
    }

    /// The value of `expr`, which the current scope holds.
    pub fn operand(&mut self, expr: &'p Expr) -> Operand {
        let values = self.expr(expr);
        self.held_operand(self.concrete(expr.ty), values)
    }

    /// Evaluates arguments, which the current scope holds or is accessing.
    pub fn operands(&mut self, args: &'p [Argument]) -> Vec<Operand> {
        args.iter().for_each(|arg| self.lend_to_argument(arg.expr()));
        self.call_operands(None, args, Intent::Modify)
    }

    /// The receiver and the written arguments go first, then the default ones, and then the `inout` accesses begin.
    fn call_operands(&mut self, receiver: Option<&'p Argument>, args: &'p [Argument], intent: Intent) -> Vec<Operand> {
        let exact = receiver.and_then(|receiver| self.exact_metatype(receiver.expr()));
        let args: Vec<_> = receiver.filter(|_| exact.is_none()).into_iter().chain(args).collect();
        let mut order: Vec<_> = (0..args.len()).collect();
        order.sort_by_key(|&index| matches!(args[index], Argument::Default(_)));
        let evaluate = |index: usize| match args[index] {
            Argument::Inout(place) => (index, Evaluated::Place(self.place(place, true))),
            Argument::Value(value) | Argument::Default(value) => (index, Evaluated::Value(self.operand(value))),
        };
        let mut evaluated: Vec<_> = order.into_iter().map(evaluate).collect();
        evaluated.sort_by_key(|&(index, _)| index);
        let open = |(_, evaluated)| match evaluated {
            Evaluated::Value(operand) => operand,
            Evaluated::Place(place) => Operand::address(self.stored_at(&place).ty, self.open(&place, intent)),
        };
        let exact = exact.map(|metatype| Operand::value(metatype, Values::new()));
        exact.into_iter().chain(evaluated.into_iter().map(open)).collect()
    }

    /// The type of `expr`, if it is a metatype whose value is known.
    pub fn exact_metatype(&self, expr: &Expr) -> Option<Type> {
        match &expr.kind {
            ExprKind::Metatype => Some(self.concrete(expr.ty)),
            ExprKind::InitializedType if self.construction.is_none() => {
                Some(self.cx.metatype_of(self.initialized_type()))
            }
            ExprKind::Convert(Conversion::Reinterpret, inner) => {
                let is_existential =
                    self.cx.instance_type(self.concrete(expr.ty)).is_some_and(|ty| self.cx.is_existential(ty));
                self.exact_metatype(inner).filter(|_| !is_existential)
            }
            _ => None,
        }
    }
}
