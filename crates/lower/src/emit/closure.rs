//! Closures: making them, and finding their captures from inside.

use arclight_ir::{self as ir, ClassKind, Values};
use arclight_sema::{Closure, ClosureId, ClosureKind, Expr, LocalId, Strength, Type, TypeKind};
use smallvec::smallvec;

use super::Emitter;
use super::invoke::Operand;
use super::local::{Binding, BoxedVariable};
use super::pointer::PointerVariable;
use super::sharing::{Checks, mentions};
use crate::context::Namespace;
use crate::dispatch::{Method, MethodKind};
use crate::instances::{Instance, Interface, Job};

/// How a closure or nested function gets at an outer local.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Capture {
    Copy,
    /// Only for a nested function, since addresses are never stored.
    Address,
    Pointer {
        has_twin: bool,
    },
    Box {
        checks: Checks,
    },
}

impl<'p> Emitter<'_, 'p> {
    pub fn make_closure(&mut self, id: ClosureId, capture_list: &'p [(LocalId, Expr)]) -> Values {
        let closure = &self.body().closures[id];
        self.scoped(|this| {
            let mut holds = Vec::new();
            for (local, value) in capture_list {
                let (stored, values) = (this.stored_local(*local), this.expr(value));
                let weakened = this.weaken(stored, &values);
                this.end_except(&values, &weakened);
                this.set_binding(*local, Binding::Values(weakened.clone()));
                holds.push(this.hold(&weakened));
            }
            // swiftc reads an `unowned` entry that the body uses, which traps if its object is dying or gone.
            for &(local, _) in capture_list {
                if this.stored_local(local).strength == Strength::Unowned && mentions(this.body(), closure, local) {
                    let object = this.read_local(local);
                    this.end(&object);
                }
            }
            if !this.can_capture(id) {
                return this.zeros(this.concrete(closure.ty));
            }
            let captures = this.captures(closure);
            let class = this.closure_class(id, captures);
            if closure.captures.is_empty() {
                return smallvec![this.static_ref(class)];
            }
            let object = this.b.alloc_ref(class);
            for (&local, field) in closure.captures.iter().zip(this.cx.module.classes[class].fields.clone()) {
                let values = this.captured_values(closure, local);
                this.init_field(object, field, &values);
            }
            holds.into_iter().for_each(|hold| this.hand_on(hold));
            smallvec![object]
        })
    }

    /// Whether all that a closure or nested function captures has been declared. If not, the program is refused.
    pub fn can_capture(&self, id: ClosureId) -> bool {
        let missing = self.body().closures[id].captures.iter().find(|local| !self.frame().bindings.contains_key(local));
        if let Some(&local) = missing {
            let message = format!("'{}' is captured before it is declared", self.local_name(local));
            self.cx.refuse(message, "move its declaration above the first use of the function that captures it");
        }
        missing.is_none()
    }

    pub fn captures(&self, closure: &Closure) -> Vec<Capture> {
        closure.captures.iter().map(|&local| self.capture(closure, local)).collect()
    }

    fn capture(&self, closure: &Closure, local: LocalId) -> Capture {
        match self.binding(local) {
            Binding::Address(_) if !self.body().locals[local].is_mutable => Capture::Copy,
            Binding::Address(_) if matches!(closure.kind, ClosureKind::Function(_)) => Capture::Address,
            Binding::Address(_) => Capture::Pointer { has_twin: false },
            Binding::Pointer(variable) => Capture::Pointer { has_twin: variable.twin.is_some() },
            Binding::Boxed(variable) => Capture::Box { checks: variable.checks },
            _ => Capture::Copy,
        }
    }

    /// What is passed or stored for a local that `closure` captures.
    pub fn captured_values(&mut self, closure: &Closure, local: LocalId) -> Values {
        let (stored, binding) = (self.stored_local(local), self.binding(local));
        // swiftc reads an `unowned let` variable to capture it, which traps if its object is gone.
        let is_unowned_let = stored.strength == Strength::Unowned && !self.body().locals[local].is_mutable;
        if is_unowned_let && matches!(binding, Binding::Address(_)) {
            let object = self.read_local(local);
            self.end(&object);
        }
        match binding {
            Binding::Values(values) => values,
            Binding::Address(address) => match self.capture(closure, local) {
                Capture::Address => smallvec![address],
                Capture::Pointer { .. } => smallvec![self.expose(address)],
                _ => self.load(address, stored),
            },
            Binding::Pointer(variable) => variable.values(),
            Binding::Captured { closure, field } => self.load_field(closure, field, stored),
            Binding::Boxed(variable) => {
                if closure.is_escaping || matches!(closure.kind, ClosureKind::Function(_)) {
                    self.paths.note_captured(local);
                }
                smallvec![self.box_of(variable)]
            }
            Binding::Unevaluated(..) => unreachable!("a transparent function only calls its autoclosures"),
        }
    }

    pub fn box_field(&mut self, local: LocalId) -> (ir::FieldId, ir::Type) {
        let field = self.cx.variable_box(self.local_name(local), self.stored_local(local));
        (field, ir::Type::object(self.cx.module.fields[field].class))
    }

    fn closure_class(&mut self, id: ClosureId, captures: Vec<Capture>) -> ir::ClassId {
        let closure = &self.body().closures[id];
        let ty = self.concrete(closure.ty);
        let (name, span) = (self.closure_name(id), self.cx.position(closure.span));
        let job = Job::Closure(self.frame().instance.clone(), id, captures.clone());
        let (class, is_new) = self.callable_class(job, ty, name, span);
        if !is_new {
            return class;
        }
        for (&local, capture) in closure.captures.iter().zip(captures) {
            let layout = match capture {
                Capture::Copy => self.cx.shape(self.stored_local(local)).layout,
                Capture::Address => unreachable!("only a nested function is passed an address"),
                Capture::Pointer { has_twin } => self.cx.shape(self.pointer_capture_type(has_twin)).layout,
                Capture::Box { .. } => {
                    let reference = self.box_field(local).1;
                    self.cx.module.slot(reference)
                }
            };
            let name = self.cx.unique_name(Namespace::Field(class), self.local_name(local));
            self.cx.module.add_field(class, name, layout);
        }
        class
    }

    /// The class of the closures of type `ty` whose body is `job`, and whether it is new, and so has no fields yet.
    fn callable_class(&mut self, job: Job, ty: Type, name: String, span: ir::Span) -> (ir::ClassId, bool) {
        let selector = self.cx.selector(Method { receiver: ty, kind: MethodKind::Call });
        let function = self.cx.request(job, |cx| (name, cx.module.selectors[selector].signature.clone(), span));
        if let Some(&class) = self.cx.instances.closure_classes.get(&function) {
            return (class, false);
        }
        let (name, union) = (self.cx.module.functions[function].name.clone(), self.cx.class(ty));
        let class = self.cx.add_class(&name, ClassKind::Closure);
        let data = &mut self.cx.module.classes[class];
        (data.span, data.unions, data.methods) = (span, vec![union], vec![(selector, function)]);
        let declaration = &mut self.cx.module.functions[function];
        let context = declaration.params()[0];
        declaration.signature.params[0].ty = ir::Type::object(class);
        declaration.values[context].ty = ir::Type::object(class);
        self.cx.instances.closure_classes.insert(function, class);
        (class, true)
    }

    /// A closure of the throwing type `to` that calls `function`, which is a `from`.
    pub fn throwing_wrapper(&mut self, from: Type, to: Type, function: ir::Value) -> Values {
        let name = format!("{} as throwing", self.program.display_type(from));
        let (class, is_new) = self.callable_class(Job::Throwing { from, to }, to, name, ir::Span::LIBRARY);
        if is_new {
            self.cx.add_field(class, "function", from.into());
        }
        smallvec![self.new_box(self.cx.module.classes[class].fields[0], &[function])]
    }

    pub fn throwing_function(&mut self, function: ir::FuncId, from: Type, to: Type) {
        let (interface, params) = (self.function_interface(to), self.params());
        let field = self.cx.module.classes[self.cx.instances.closure_classes[&function]].fields[0];
        self.with_returns(&interface, |this| {
            let mut operands = this.parameter_operands(&interface.params, &params[1..]);
            operands.insert(0, Operand::value(from, this.load_field(params[0], field, from)));
            this.invoke_method(Method { receiver: from, kind: MethodKind::Call }, &operands, false)
        });
    }

    pub fn closure_name(&mut self, id: ClosureId) -> String {
        let (func, ordinal) = (self.frame().instance.func.clone(), self.frame().facts.ordinals[&id]);
        let outer = self.cx.instance_name(&func);
        match &self.body().closures[id].kind {
            ClosureKind::Explicit => format!("closure #{ordinal} in {outer}"),
            ClosureKind::Auto => format!("autoclosure #{ordinal} in {outer}"),
            ClosureKind::Thunk => format!("implicit closure #{ordinal} in {outer}"),
            ClosureKind::Function(name) => format!("{name} in {outer}"),
        }
    }

    pub fn function_interface(&self, function: Type) -> Interface {
        match self.program.kind(function) {
            TypeKind::Function(function) => function.into(),
            _ => panic!("'{}' is not a function type", self.program.display_type(function)),
        }
    }

    pub fn closure_function(&mut self, function: ir::FuncId, instance: &Instance, id: ClosureId, captures: &[Capture]) {
        self.frame = self.add_frame(instance.clone());
        let (closure, params) = (&self.body().closures[id], self.params());
        self.b.name(params[0], "captures");
        let fields = self.cx.module.classes[self.cx.instances.closure_classes[&function]].fields.clone();
        for ((&local, &capture), field) in closure.captures.iter().zip(captures).zip(fields) {
            let binding = match capture {
                Capture::Box { checks } => {
                    let inside = self.box_field(local).0;
                    Binding::Boxed(BoxedVariable { object: params[0], capture: Some(field), field: inside, checks })
                }
                Capture::Pointer { has_twin } => {
                    let values = self.load_field(params[0], field, self.pointer_capture_type(has_twin));
                    Binding::Pointer(PointerVariable::from_values(&values))
                }
                _ => Binding::Captured { closure: params[0], field },
            };
            self.set_binding(local, binding);
        }
        let interface = self.function_interface(self.concrete(closure.ty));
        if interface.is_async {
            self.begin_async_body(Some(id));
        }
        self.function_body(&interface, &closure.params, &params[1..], &closure.block);
    }
}
