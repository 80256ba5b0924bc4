//! Uses of top-level and static variables, which must never see one that has not been initialised.

use arclight_ir::{self as ir, Comparison, GlobalId, Op, TrapKind, Value, Values};
use arclight_sema::{Expr, ExprKind, FuncId, FuncRef, Receiver, Storage, Strength, VarId};

use super::Emitter;
use super::place::{Intent, Place};
use super::transparent::returned;
use crate::instances::Job;

/// The values of a variable's state, which starts at zero.
const INITIALIZING: i64 = 1;
const INITIALIZED: i64 = 2;

impl<'p> Emitter<'_, 'p> {
    /// A static is initialised as soon as it is named, so before the right side of an assignment to it.
    pub fn global_place(&mut self, var: VarId) -> Place {
        if self.program.var(var).storage == Storage::OnFirstAccess && !self.is_constant(var) {
            self.ensure_initialized(var);
        }
        Place::Global(var)
    }

    pub fn global_address(&mut self, var: VarId, intent: Intent) -> Value {
        if self.program.var(var).storage == Storage::TopLevel && !self.cx.globals.settled.contains(&var) {
            self.check_initialized(var);
        }
        let global = self.cx.global(var);
        let address = self.b.global_addr(&self.cx.module, global);
        self.access_variable(var, address, intent)
    }

    /// Hands `values` on to a top-level variable.
    ///
    /// Only the code reached so far can run before this point. Once that is lowered, later uses need no check.
    pub fn initialize_global(&mut self, var: VarId, values: &[Value]) {
        self.cx.lower_reached();
        let global = self.cx.global(var);
        let address = self.b.global_addr(&self.cx.module, global);
        let op = if self.cx.globals.used_early.contains(&var) { Op::Assign } else { Op::Init };
        self.store_stored(op, address, self.cx.stored_global(var), values);
        if let Some(state) = self.cx.existing_global_state(var) {
            self.set_state(state, INITIALIZED);
        }
        self.cx.globals.settled.insert(var);
    }

    /// Marks a top-level variable that was declared without a value as having one.
    pub fn note_assignment(&mut self, var: VarId) {
        if self.cx.globals.deferred.contains(&var) && self.needs_state(var) {
            let state = self.cx.global_state(var);
            self.set_state(state, INITIALIZED);
        }
    }

    /// Whether the zeros that a variable starts with are no value of its type.
    fn needs_state(&mut self, var: VarId) -> bool {
        let stored = self.cx.stored_global(var);
        self.program.optional_payload(stored.ty).is_none()
            && self.cx.shape(stored).leaves.iter().any(|leaf| leaf.reference().is_some())
    }

    fn check_initialized(&mut self, var: VarId) {
        self.cx.globals.used_early.insert(var);
        if self.needs_state(var) {
            let state = self.cx.global_state(var);
            let is_missing = self.compare_state(state, Comparison::Ne, INITIALIZED);
            let message = format!("variable '{}' is used before it is initialised", self.cx.global_name(var));
            self.trap_if(is_missing, TrapKind::Fatal, &message);
        }
    }

    fn ensure_initialized(&mut self, var: VarId) {
        let function = self.cx.request(Job::FirstAccess(var), |cx| {
            let span = cx.position(cx.program.var(var).span);
            (format!("first access to {}", cx.global_name(var)), ir::Signature::default(), span)
        });
        self.cx.module.functions[function].inline = ir::Inline::Never;
        let state = self.cx.global_state(var);
        let is_missing = self.compare_state(state, Comparison::Ne, INITIALIZED);
        self.when(is_missing, |this| this.b.effect(Op::Apply(function), &[]));
    }

    pub fn first_access_function(&mut self, var: VarId) {
        let state = self.cx.global_state(var);
        let is_reentered = self.compare_state(state, Comparison::Eq, INITIALIZING);
        let message = format!("'{}' is used by its own initial value", self.cx.global_name(var));
        self.trap_if(is_reentered, TrapKind::Fatal, &message);
        self.set_state(state, INITIALIZING);
        if let Some(func) = self.program.initial_value(var) {
            let values = self.computed_value(&FuncRef { func, args: Vec::new() });
            let global = self.cx.global(var);
            let address = self.b.global_addr(&self.cx.module, global);
            self.store_stored(Op::Init, address, self.cx.stored_global(var), &values);
        }
        self.set_state(state, INITIALIZED);
        self.terminate(Op::Return, &[], Vec::new());
    }

    fn compare_state(&mut self, state: GlobalId, comparison: Comparison, with: i64) -> Value {
        let address = self.b.global_addr(&self.cx.module, state);
        let value = self.b.value(Op::Load, &[address], ir::Type::I8);
        self.compare_with(comparison, value, with)
    }

    fn set_state(&mut self, state: GlobalId, to: i64) {
        let (value, address) = (self.b.constant(ir::Type::I8, to), self.b.global_addr(&self.cx.module, state));
        self.b.effect(Op::Assign, &[value, address]);
    }

    /// Whether `var` is a static `let` whose value is a literal, and so needs no storage.
    pub fn is_constant(&self, var: VarId) -> bool {
        let declaration = self.program.var(var);
        (declaration.is_let
            && declaration.storage == Storage::OnFirstAccess
            && declaration.strength == Strength::Strong)
            && self.program.initial_value(var).and_then(|func| self.literal_body(func)).is_some()
    }

    pub fn read_constant(&mut self, var: VarId) -> Values {
        let func = self.program.initial_value(var).expect("a constant has a value");
        self.computed_value(&FuncRef { func, args: Vec::new() })
    }

    /// The result of a function that computes an initial value or a default argument. A literal needs no call.
    pub fn computed_value(&mut self, func: &FuncRef) -> Values {
        debug_assert_eq!(self.program.func(func.func).receiver, Receiver::None);
        if let Some(literal) = self.literal_body(func.func) {
            let frame = self.add_frame(func.clone().into());
            return self.in_frame(frame, |this| this.expr_here(literal));
        }
        let function = self.cx.function(func);
        self.apply(Op::Apply(function), &self.cx.interface(func), &[], &[], false)
    }

    fn literal_body(&self, func: FuncId) -> Option<&'p Expr> {
        returned(&self.program.body(func)?.block.stmts).filter(|value| is_literal(value))
    }
}

/// Whether evaluating `expr` gives a constant, and does nothing else.
fn is_literal(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Integer(_) | ExprKind::Float(_) | ExprKind::Bool(_) | ExprKind::String(_) | ExprKind::Nil => true,
        ExprKind::Array(parts) | ExprKind::Case(_, parts) => parts.is_empty(),
        ExprKind::Tuple(parts) => parts.iter().all(is_literal),
        ExprKind::Convert(arclight_sema::Conversion::Wrap, inner) => is_literal(inner),
        _ => false,
    }
}
