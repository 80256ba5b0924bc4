//! Moves a task to the actor that its code belongs to, and back.
//!
//! An async function goes to its own executor first, and returns on the one that it was called on. A synchronous
//! function never moves, so its caller does that for it.

use arclight_ir::{self as ir, BinaryOp, Comparison, Op, Value, Values};
use arclight_sema::{ClosureId, Destination, Dispatch, Expr, FuncRef, Isolation, Isolations, NominalId, TypeKind};
use smallvec::smallvec;

use super::Emitter;
use super::cleanup::Cleanup;
use super::invoke::Operand;
use super::place::Place;
use crate::dispatch::{Method, MethodKind};

/// The part of a body that an async function is made from.
pub struct AsyncBody<'p> {
    isolations: Isolations<'p>,
    closure: Option<ClosureId>,
    frame: usize,
}

impl<'p> Emitter<'_, 'p> {
    /// Notes that the function being built is `closure`, or else all of the body at hand, and is async.
    pub fn begin_async_body(&mut self, closure: Option<ClosureId>) {
        let isolations = Isolations::new(self.program, self.frame().instance.func.func, self.body());
        self.async_body = Some(AsyncBody { isolations, closure, frame: self.frame });
    }

    fn isolation(&self) -> Isolation {
        self.async_body.as_ref().map_or(Isolation::Caller, |body| body.isolations.of(body.closure))
    }

    /// The executor to return on, unless the function stays where it is called.
    pub fn callers_executor(&mut self) -> Option<Values> {
        (self.isolation() != Isolation::Caller).then(|| self.ask_task("_currentExecutor"))
    }

    /// `object` is the actor that a designated initialiser is given.
    pub fn move_to_own_executor(&mut self, object: Option<Value>) {
        self.scope(|this| {
            let executor = match this.isolation() {
                Isolation::Caller => return,
                Isolation::Nonisolated => this.call_prelude("_poolExecutor", &[]),
                Isolation::Global(actor) => this.global_executor(actor),
                Isolation::Actor(local) => {
                    let actor = object.unwrap_or_else(|| this.held_value(&Place::Local(local))[0]);
                    this.actor_executor(actor)
                }
            };
            this.hold(&executor);
            this.move_to_executor(executor);
        });
    }

    /// The other actor on which `expr` has to be done, if there is one.
    pub fn crossing(&self, expr: &Expr) -> Option<Destination> {
        let body = self.async_body.as_ref().filter(|body| body.frame == self.frame)?;
        body.isolations.crossing(body.closure, expr).filter(|_| !self.program.is_async_operation(self.body(), expr))
    }

    /// Goes to where the call `expr` has to run, until the current scope is left.
    pub fn prepare_call(&mut self, expr: &Expr, operand: impl FnOnce(usize) -> Value) {
        if let Some(destination) = self.crossing(expr) {
            return self.visit_actor(destination, |_, index| operand(index));
        }
        let is_thunk = self.async_body.is_some() && self.isolation() == Isolation::Caller && !self.in_prelude();
        if is_thunk && !self.program.is_async_operation(self.body(), expr) {
            let executor = self.ask_task("_executorOfSynchronousCode");
            self.hold(&executor);
            self.move_to_executor(executor);
        }
    }

    /// Reads a place on the actor that it belongs to.
    pub fn read_on(&mut self, destination: Destination, place: &Place) -> Values {
        self.scoped(|this| {
            this.visit_actor(destination, |this, index| match place {
                Place::Field(object, _) => *object,
                Place::Computed(computed) => match (&computed.base, index) {
                    (Some(base), 0) => this.held_value(base)[0],
                    (base, _) => computed.indices[index - usize::from(base.is_some())].values[0],
                },
                _ => unreachable!("only a member belongs to an instance of an actor"),
            });
            this.read(place)
        })
    }

    /// Stays on another actor until the current scope is left.
    fn visit_actor(&mut self, destination: Destination, operand: impl FnOnce(&mut Self, usize) -> Value) {
        let executor = match destination {
            Destination::Global(actor) => self.global_executor(actor),
            Destination::Operand(index) => {
                let actor = operand(self, index);
                self.actor_executor(actor)
            }
        };
        let previous = self.ask_task("_currentExecutor");
        self.hold(&previous);
        self.scope(|this| {
            this.hold(&executor);
            this.move_to_executor(executor);
        });
        self.push_cleanup(Cleanup::MoveTo(previous));
    }

    pub fn move_to_executor(&mut self, executor: Values) {
        let (task, executor) = (self.this_task(), Operand::value(self.cx.prelude_type("_Executor"), executor));
        let must_wait = self.call_prelude("_moveTask", &[task, executor])[0];
        self.when(must_wait, Self::suspend);
    }

    /// A variable moves into a frame while its task is suspended, so a pointer to it cannot last through an async call.
    pub fn refuse_open_pointers(&self) {
        if self.cleanups.iter().any(|pending| matches!(pending.cleanup, Cleanup::EndPointer(_))) {
            let message = "passing a pointer to a variable to an 'async' function is not supported";
            self.cx.refuse(message.into(), "declare the parameter 'inout'");
        }
    }

    fn actor_executor(&mut self, actor: Value) -> Values {
        let state = self.program.optional_of(self.cx.prelude_type("_ActorState"));
        self.call_prelude("_actorExecutor", &[Operand::value(state, smallvec![actor])])
    }

    fn global_executor(&mut self, actor: NominalId) -> Values {
        if Some(actor) == self.program.main_actor() {
            return self.call_prelude("_mainExecutor", &[]);
        }
        let ty = self.program.intern(TypeKind::Nominal(actor, Vec::new()));
        let func = FuncRef { func: self.cx.prelude_func("_globalExecutor"), args: vec![ty] };
        let metatype = Operand::value(self.program.metatype_of(ty), Values::new());
        self.invoke(&func, Dispatch::Direct, None, &[metatype], false)
    }

    fn ask_task(&mut self, function: &str) -> Values {
        let task = self.this_task();
        self.call_prelude(function, &[task])
    }

    fn this_task(&mut self) -> Operand {
        let marker = Op::Apply(self.cx.primitives().this_task);
        Operand::value(self.cx.prelude_type("_Task"), self.b.call(&self.cx.module, marker, &[]))
    }

    fn suspend(&mut self) {
        let marker = Op::Apply(self.cx.primitives().suspend);
        self.b.effect(marker, &[]);
    }

    /// Finds the file that a position's line is in, and has the library put the two into words.
    fn place_of_line(&mut self, line: Value) -> Values {
        let [string, number] = ["String", "Int32"].map(|name| self.cx.prelude_type(name));
        let done = self.target_for(string);
        for file in self.cx.module.sources.files().to_vec().into_iter().rev() {
            let before = self.b.constant(ir::Type::I32, file.lines_before.into());
            let is_in_file = self.b.compare(Comparison::Slt, before, line);
            self.when(is_in_file, |this| {
                let name = Operand::value(string, this.string_literal(&file.name));
                let own_line = Operand::value(number, smallvec![this.b.binary(BinaryOp::Sub, line, before)]);
                let place = this.call_prelude("_placeInFile", &[name, own_line]);
                this.br(done.block, &place);
            });
        }
        self.unreachable();
        self.enter(done.block)
    }

    /// The builtins that the library's `task_builtins.swift` declares.
    pub fn task_builtin(&mut self, operation: &str, args: &[Operand]) -> Values {
        match operation {
            "current" => return self.this_task().values,
            "suspend" => self.suspend(),
            "actor_state" => return args[0].values.clone(),
            "place" => return self.place_of_line(args[0].values[0]),
            "top_level" => {
                let main = FuncRef { func: self.program.main(), args: Vec::new() };
                self.invoke(&main, Dispatch::Direct, None, &[], false);
            }
            "resume" => {
                let call = Op::ClassMethod(self.cx.selector(Method { receiver: args[0].ty, kind: MethodKind::Call }));
                self.hand_on(args[2].hold);
                let (operands, frame) = ([0, 1, 2].map(|index| args[index].values[0]), self.cx.frame_type());
                return smallvec![self.b.value(call, &operands, frame)];
            }
            _ => unreachable!("the library declares no builtin 'task.{operation}'"),
        }
        Values::new()
    }
}
