//! The frame of a function: its parameters, its returns and its throws.

use arclight_ir::{Op, Value, Values};
use arclight_sema::{Block, Convention, FuncKind, LocalId, Type};

use super::Emitter;
use super::invoke::Operand;
use crate::instances::{Instance, Interface, Parameter};

impl<'p> Emitter<'_, 'p> {
    pub fn declared_function(&mut self, instance: &Instance) {
        self.frame = self.add_frame(instance.clone());
        if !self.admit_frame() {
            return self.unreachable();
        }
        let (body, params) = (self.body(), self.params());
        let interface = self.cx.body_interface(&instance.func);
        if interface.is_async {
            self.begin_async_body(None);
        }
        match self.program.func(instance.func.func).kind {
            FuncKind::Initializer { .. } => return self.initializer(&instance.func, &interface),
            FuncKind::TopLevel => return self.top_level(&body.block),
            FuncKind::Deinitializer => {
                self.when_incomplete(interface.params[0].ty, params[0], |this| {
                    this.terminate(Op::Return, &[], Vec::new())
                });
            }
            _ => {}
        }
        let locals: Vec<_> = body.self_local.iter().chain(&body.params).copied().collect();
        if self.program.is_coroutine(instance.func.func) {
            return self.with_returns(&interface, |this| {
                this.bind_parameters(&interface.params, &locals, &params);
                this.run_coroutine(interface.result, None)
            });
        }
        self.function_body(&interface, &locals, &params, &body.block);
    }

    /// Emits `block` as the whole of a function whose parameters `locals` have the leaves `params`.
    pub fn function_body(&mut self, interface: &Interface, locals: &[LocalId], params: &[Value], block: &'p Block) {
        self.with_returns(interface, |this| {
            this.bind_parameters(&interface.params, locals, params);
            this.move_to_own_executor(None);
            this.block(block);
            this.move_to(block.span.last_byte());
            if interface.result != Type::VOID {
                this.unreachable();
            }
            Values::new()
        });
    }

    pub fn bind_parameters(&mut self, params: &[Parameter], locals: &[LocalId], mut values: &[Value]) {
        debug_assert_eq!(params.len(), locals.len(), "the parameters of {}", self.b.function.name);
        for (param, &local) in params.iter().zip(locals) {
            let own = self.split_off_parameter(&mut values, *param);
            self.bind_parameter(local, param.convention, own);
        }
    }

    /// The parameters `params`, whose leaves are `values`, as operands to pass on.
    pub fn parameter_operands(&mut self, params: &[Parameter], mut values: &[Value]) -> Vec<Operand> {
        let operand = |&param: &Parameter| {
            let own = self.split_off_parameter(&mut values, param);
            Operand { is_address: param.convention == Convention::Inout, ..Operand::value(param.ty, own.into()) }
        };
        params.iter().map(operand).collect()
    }

    fn split_off_parameter<'v>(&mut self, values: &mut &'v [Value], param: Parameter) -> &'v [Value] {
        if param.convention != Convention::Inout {
            return self.split_off(values, param.ty);
        }
        values.split_off(..1).expect("an address for each inout parameter")
    }

    /// Makes the value of `emit`, or whatever it returns or throws, the results of the function.
    pub fn with_returns(&mut self, interface: &Interface, emit: impl FnOnce(&mut Self) -> Values) {
        let error = self.cx.error_type();
        let returns = self.target_for(interface.result);
        let throws = interface.throws.then(|| self.target_for(error));
        (self.exits.returns, self.exits.throws) = (Some(returns), throws);
        // Every way out of an async function passes one block, which goes back to the caller's executor.
        let way_back = self.callers_executor().map(|executor| {
            let results: Vec<_> = self.b.function.signature.results.iter().map(|result| result.ty).collect();
            (self.b.block(&results), executor)
        });
        let leave = |this: &mut Self, results: &[Value]| match way_back {
            Some((block, _)) => this.br(block, results),
            None => this.terminate(Op::Return, results, Vec::new()),
        };
        let results = self.scoped(emit);
        let mut results = self.fall_into(returns.block, &results);
        if interface.throws {
            results.extend(self.zeros(error));
        }
        leave(self, &results);
        if let Some(throws) = throws {
            let thrown = self.enter(throws.block);
            let mut results = self.zeros(interface.result);
            results.extend(thrown);
            leave(self, &results);
        }
        if let Some((block, executor)) = way_back {
            let results = self.enter(block);
            self.move_to_executor(executor);
            self.terminate(Op::Return, &results, Vec::new());
        }
    }

    fn top_level(&mut self, block: &'p Block) {
        let uncaught = self.target_for(self.cx.error_type());
        self.exits.throws = Some(uncaught);
        self.block(block);
        self.move_to(block.span.last_byte());
        self.terminate(Op::Return, &[], Vec::new());
        let error = self.enter(uncaught.block);
        self.fail_with("Error raised at top level: ", error);
    }

    /// Traps, with `message` and then the description of `error`.
    pub fn fail_with(&mut self, message: &str, error: Values) {
        if self.is_live {
            self.scope(|this| {
                let message = Operand::value(this.cx.prelude_type("String"), this.string_literal(message));
                let error = this.held_operand(this.cx.error_type(), error);
                this.call_prelude("_failWithError", &[message, error]);
            });
        }
    }

    /// Sends `error` to the innermost handler.
    pub fn throw(&mut self, error: &[Value]) {
        match self.exits.throws {
            Some(handler) => self.jump(handler, error),
            // The arms of a `do` that may not throw on are exhaustive.
            None => self.unreachable(),
        }
    }
}
