//! Initialisers: allocation, default values and delegation.

use std::rc::Rc;

use arclight_ir::{Op, Value, Values};
use arclight_sema::{
    Body, Call, Callee, Expr, ExprKind, FuncKind, FuncRef, LocalId, StmtKind, Strength, Type, TypeKind, VarId,
};
use rustc_hash::FxHashSet;
use smallvec::smallvec;

use super::incomplete::{Progress, Step};
use super::invoke::Operand;
use super::place::{Intent, Place};
use super::{Emitter, Exits};
use crate::instances::{Instance, Interface};
use crate::types::FieldInfo;

/// The object that a class's designated initialiser is filling in.
pub struct Construction {
    object: Value,
    class: Type,
    /// Whether all fields were cleared when the object was made, because it may die incomplete.
    is_cleared: bool,
    /// The fields that hold a value or zeros, whichever path leads to the code at hand.
    filled: FxHashSet<VarId>,
    /// Whether the statement at hand is an assignment that every path runs once.
    is_unconditional: bool,
    progress: Rc<Progress>,
}

impl<'p> Emitter<'_, 'p> {
    /// Calls the initialiser `func` on the type `made`.
    pub fn construct(&mut self, func: &FuncRef, made: Type, args: &[Operand], throws: bool) -> Values {
        let interface = self.cx.body_interface(func);
        let Some(declarer) = self.cx.designated_class(func) else {
            if let Some(values) = self.construct_memberwise(func, made, args) {
                return values;
            }
            let initialized = self.program.is_class(made).then_some(made);
            let function = self.cx.declared_function(Instance { initialized, ..func.clone().into() });
            return self.apply(Op::Apply(function), &interface, args, &[], throws);
        };
        let (object, function) = (self.allocate(made), self.cx.function(func));
        let operands = [&[Operand::value(declarer, smallvec![object])], args].concat();
        let returned = self.apply(Op::Apply(function), &interface, &operands, &[], throws);
        if interface.result == Type::VOID { smallvec![object] } else { returned }
    }

    /// The arguments are the struct, if all its initialiser does is store each of them in order. A user's own
    /// initialiser stays a function, since it has lines to show.
    fn construct_memberwise(&mut self, func: &FuncRef, made: Type, args: &[Operand]) -> Option<Values> {
        let (declaration, body) = (self.program.func(func.func), self.program.body(func.func)?);
        let (owner, _) = self.program.as_nominal(made)?;
        let fields = self.program.fields(owner);
        let is_written = !declaration.in_prelude && declaration.span != self.program.nominal(owner).span;
        let is_plain = declaration.kind == FuncKind::Initializer { failable: false, delegates: false }
            && fields.iter().all(|&field| self.program.var(field).strength == Strength::Strong)
            && self.program.preset_fields(func.func).is_empty();
        (!is_written && is_plain && !self.cx.is_object(made) && stores_parameters(body, fields)).then(|| {
            args.iter().for_each(|arg| self.hand_on(arg.hold));
            args.iter().flat_map(|arg| arg.values.clone()).collect()
        })
    }

    fn allocate(&mut self, class: Type) -> Value {
        let id = self.cx.instantiate(class);
        let object = self.b.alloc_ref(id);
        let cleared = if self.cx.completion_flag(class).is_some() { Some(class) } else { self.cx.actor_state(class) };
        let cleared = cleared.map(|class| self.cx.class(class));
        let mut cleared = cleared.map(|class| self.cx.module.all_fields(class)).unwrap_or_default();
        let flags = self.cx.module.all_fields(id).into_iter().filter_map(|field| self.cx.absence_flag(field));
        cleared.extend(flags.filter(|flag| !cleared.contains(flag)).collect::<Vec<_>>());
        for field in cleared {
            let zeros = self.zeros_of(&self.cx.module.leaves(self.cx.module.fields[field].layout));
            self.init_field(object, field, &zeros);
        }
        object
    }

    fn set_defaults(&mut self, object: Value, class: Type, fields: &[FieldInfo]) {
        let op = if self.cx.completion_flag(class).is_some() { Op::Assign } else { Op::Init };
        for field in fields {
            if let Some(values) = self.default_value(class, field.var) {
                self.at(self.program.var(field.var).span, |this| {
                    let address = this.field_addr(object, field.id);
                    this.store_stored(op, address, field.stored, &values);
                });
            }
        }
    }

    fn default_value(&mut self, owner: Type, field: VarId) -> Option<Values> {
        let func =
            FuncRef { func: self.program.initial_value(field)?, args: self.program.as_nominal(owner)?.1.to_vec() };
        Some(self.computed_value(&func))
    }

    pub fn initializer(&mut self, func: &FuncRef, interface: &Interface) {
        self.with_returns(interface, |this| {
            this.move_to_own_executor(this.cx.designated_class(func).map(|_| this.params()[0]));
            let failed = this.target();
            this.exits.fails = Some(failed);
            let results = this.scoped(|this| match this.cx.designated_class(func) {
                Some(class) => this.designated_initializer(func, class, interface),
                None => this.value_initializer(func, interface),
            });
            this.jump(this.exits.returns.expect("an initialiser returns"), &results);
            this.enter(failed.block);
            this.zeros(interface.result)
        });
    }

    /// Builds `self` in a variable, which is the result.
    fn value_initializer(&mut self, func: &FuncRef, interface: &Interface) -> Values {
        let (body, params) = (self.body(), self.params());
        let local = body.self_local.expect("an initialiser has a self");
        let ty = self.stored_local(local).ty;
        let is_filled_in = matches!(self.program.func(func.func).kind, FuncKind::Initializer { delegates: false, .. });
        if is_filled_in && self.cx.is_struct_with_deinit(ty) {
            let object = self.allocate(ty);
            self.declare(local, &[object]);
        } else {
            self.declare_empty(local);
        }
        self.bind_parameters(&interface.params, &body.params, &params);
        for var in self.program.preset_fields(func.func).iter().copied() {
            let Some(values) = self.default_value(ty, var) else { continue };
            self.scope(|this| {
                let place = this.field_place(Place::Local(local), ty, var);
                this.assign(&place, &values);
            });
        }
        let done = self.target();
        self.with_exits(Exits { returns: Some(done), ..self.exits }, |this| this.block(&body.block));
        self.move_to(body.block.span.last_byte());
        self.fall_into(done.block, &[]);
        let values = self.consume(local);
        if self.cx.is_struct_with_deinit(ty) {
            self.set_complete(values[0], ty, true);
        }
        let is_failable = matches!(self.program.func(func.func).kind, FuncKind::Initializer { failable: true, .. });
        if is_failable { self.wrap(interface.result, &values) } else { values }
    }

    fn designated_initializer(&mut self, func: &FuncRef, class: Type, interface: &Interface) -> Values {
        let (body, params) = (self.body(), self.params());
        let (object, local) = (params[0], body.self_local.expect("an initialiser has a self"));
        let preset = self.program.preset_fields(func.func);
        let (defaulted, others): (Vec<_>, Vec<_>) =
            self.cx.own_fields(class).into_iter().partition(|field| preset.contains(&field.var));
        self.set_defaults(object, class, &defaulted);

        // As in swiftc, a root class lets go of the object before its arguments, and a subclass after them.
        let is_root = self.program.superclass(class).is_none();
        if is_root {
            self.bind_parameters(&interface.params[1..], &body.params, &params[1..]);
        }
        self.bind_object(local, object, interface.result != Type::VOID, is_root);
        let can_fail = interface.throws || self.program.optional_payload(interface.result).is_some();
        self.construction = Some(Construction {
            object,
            class,
            is_cleared: self.cx.completion_flag(class).is_some(),
            filled: defaulted.iter().map(|field| field.var).collect(),
            is_unconditional: false,
            progress: self.track_progress(class, &others, can_fail),
        });
        if !is_root {
            self.bind_parameters(&interface.params[1..], &body.params, &params[1..]);
        }

        let done = self.target();
        self.with_exits(Exits { returns: Some(done), ..self.exits }, |this| {
            this.scope(|this| {
                for stmt in &body.block.stmts {
                    let is_assignment = matches!(&stmt.kind, StmtKind::Expr(expr) if is_assignment(expr));
                    this.construction.iter_mut().for_each(|construction| construction.is_unconditional = is_assignment);
                    this.stmt(stmt);
                }
                this.construction.iter_mut().for_each(|construction| construction.is_unconditional = false);
                this.move_to(body.block.span.last_byte());
            });
        });
        self.fall_into(done.block, &[]);
        if interface.result == Type::VOID { Values::new() } else { self.read_local(local) }
    }

    /// A subclass that owns the object keeps it in a variable, since it hands it to `super.init` and gets it back.
    fn bind_object(&mut self, local: LocalId, object: Value, is_owner: bool, is_root: bool) {
        if is_owner && !is_root {
            return self.declare(local, &[object]);
        }
        self.alias(local, &[object]);
        self.hold(&[object]);
    }

    /// Stores to a field of the object under construction, if this store may be the field's first.
    pub fn initialize_field(&mut self, object: Value, field: FieldInfo, values: &[Value]) -> bool {
        let is_tuple = matches!(self.program.kind(field.stored.ty), TypeKind::Tuple(_));
        let Some(op) = self.prepare_field(object, field, !is_tuple) else { return false };
        let address = self.field_addr(object, field.id);
        self.store_stored(op, address, field.stored, values);
        true
    }

    /// Readies such a field for a store, and says which kind. One that is not `always_whole` may be stored to in parts.
    pub fn prepare_field(&mut self, object: Value, field: FieldInfo, always_whole: bool) -> Option<Op> {
        let declarer = self.cx.module.fields[field.id].class;
        let construction = self.construction.as_mut()?;
        if construction.object != object || self.cx.class(construction.class) != declarer {
            return None;
        }
        let (is_cleared, progress) = (construction.is_cleared, construction.progress.clone());
        let is_first = construction.filled.insert(field.var);
        let is_only =
            always_whole && (self.program.var(field.var).is_let || (is_first && construction.is_unconditional));
        self.note_step(&progress, Step::Field(field.var));
        if !is_only && !is_first {
            return None;
        }
        if !is_only && !is_cleared {
            self.at_entry(|this| {
                let address = this.field_addr(object, field.id);
                this.clear(address, field.stored);
            });
        }
        Some(if is_only && !is_cleared { Op::Init } else { Op::Assign })
    }

    /// Puts the instructions of `emit`, which does not branch, at the start of the function.
    fn at_entry(&mut self, emit: impl FnOnce(&mut Self)) {
        let (current, entry) = (self.b.current_block(), self.b.function.entry());
        let start = self.b.function.blocks[current].insts.len();
        emit(self);
        let insts = self.b.function.blocks[current].insts.split_off(start);
        self.b.function.blocks[entry].insts.splice(..0, insts);
    }

    /// `super.init(...)`.
    pub fn super_init(&mut self, call: &'p Call) {
        let Callee::Func(func, _) = &call.callee else { unreachable!("super.init names an initialiser") };
        let func = self.concrete_func(func);
        let construction = self.construction.as_ref().expect("super.init is in a designated initialiser");
        let (progress, interface) = (construction.progress.clone(), self.cx.body_interface(&func));
        let local = self.body().self_local.expect("an initialiser has a self");
        let is_handed_over = interface.result != Type::VOID && self.is_in_memory(&Place::Local(local));
        let returned = self.scoped(|this| {
            let mut operands = this.operands(&call.args);
            let object = if is_handed_over { this.consume(local) } else { this.read_local(local) };
            operands.insert(0, Operand::value(interface.params[0].ty, object));
            this.note_step(&progress, Step::SuperInit);
            let function = this.cx.function(&func);
            this.apply(Op::Apply(function), &interface, &operands, &[], call.throws)
        });
        if let (Some(_), Some(failed)) = (self.program.optional_payload(interface.result), self.exits.fails) {
            self.unwrap_or_jump(interface.result, &returned, failed);
        }
        if is_handed_over {
            self.assign(&Place::Local(local), &returned);
        }
    }

    /// `super.init(...)!`.
    pub fn forced_super_init(&mut self, init: &'p Expr) -> Values {
        let run = |this: &mut Self, failed| {
            this.with_exits(Exits { fails: Some(failed), ..this.exits }, |this| this.expr(init))
        };
        self.attempt(Type::VOID, run, |this| {
            let has_succeeded = this.bool(false);
            this.trap_unless_some(has_succeeded);
            Values::new()
        })
    }

    /// `self.init(...)`.
    pub fn self_init(&mut self, value: &'p Expr) {
        let local = self.body().self_local.expect("self.init is in an initialiser");
        let (ty, mut values) = (self.concrete(value.ty), self.expr(value));
        if self.program.optional_payload(ty).is_some() && ty != self.stored_local(local).ty {
            values = self.unwrap_or_jump(ty, &values, self.exits.fails.expect("self.init is in an initialiser"));
        }
        self.scope(|this| {
            let address = this.open(&Place::Local(local), Intent::Write);
            this.store(Op::Assign, address, &values);
        });
    }

    /// The type that the initialiser at hand was called on.
    pub fn initialized_type(&self) -> Type {
        let own = || self.stored_local(self.body().self_local.expect("an initialiser has a self")).ty;
        self.frame().instance.initialized.unwrap_or_else(own)
    }

    /// [`Self::initialized_type`] as a value of type `metatype`.
    pub fn initialized_metatype(&mut self, metatype: Type) -> Values {
        match &self.construction {
            &Some(Construction { class, .. }) => {
                let object = self.read_local(self.body().self_local.expect("an initialiser has a self"));
                self.type_of(class, &object, metatype, true)
            }
            None => self.metatype(self.initialized_type(), metatype),
        }
    }
}

fn is_assignment(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Try(arclight_sema::TryKind::Plain, inner) => is_assignment(inner),
        kind => matches!(kind, ExprKind::Assign { .. }),
    }
}

/// Whether `body` is just `self.field = parameter`, for all of `fields` and all its parameters in order.
fn stores_parameters(body: &Body, fields: &[VarId]) -> bool {
    let stmts = &body.block.stmts;
    let stores = |((stmt, &field), &param): ((&arclight_sema::Stmt, &VarId), &arclight_sema::LocalId)| {
        let StmtKind::Expr(Expr { kind: ExprKind::Assign { target, value }, .. }) = &stmt.kind else { return false };
        matches!(target.kind, ExprKind::Field(_, var) if var == field)
            && matches!(value.kind, ExprKind::Local(local) if local == param)
    };
    stmts.len() == fields.len()
        && body.params.len() == fields.len()
        && stmts.iter().zip(fields).zip(&body.params).all(stores)
}
