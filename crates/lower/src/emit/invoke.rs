//! Calls a declaration with operands that have been evaluated: finds what to run, passes them, and checks for an error.

use arclight_ir::{self as ir, Op, Uniqueness, Value, Values};
use arclight_sema::{Convention, Dispatch, FuncKind, FuncRef, Implementation, NominalKind, Type};
use smallvec::smallvec;

use super::Emitter;
use super::cleanup::Hold;
use crate::dispatch::{Method, MethodKind};
use crate::instances::{Interface, Parameter};

/// An evaluated receiver or argument, which the caller keeps alive.
#[derive(Clone)]
pub struct Operand {
    pub ty: Type,
    /// Its leaves, or its address. A metatype without a leaf is exactly the type that `ty` names.
    pub values: Values,
    pub is_address: bool,
    pub hold: Option<Hold>,
}

impl Operand {
    pub fn value(ty: Type, values: Values) -> Self {
        Self { ty, values, is_address: false, hold: None }
    }

    pub fn address(ty: Type, address: Value) -> Self {
        Self { ty, values: smallvec![address], is_address: true, hold: None }
    }
}

impl From<&Operand> for Parameter {
    fn from(operand: &Operand) -> Self {
        Self { ty: operand.ty, convention: if operand.is_address { Convention::Inout } else { Convention::Default } }
    }
}

impl Emitter<'_, '_> {
    /// An operand that the current scope holds.
    pub fn held_operand(&mut self, ty: Type, values: Values) -> Operand {
        Operand { hold: self.hold(&values), ..Operand::value(ty, values) }
    }

    /// Calls `func`, whose types are concrete. If `throws` is false, the caller knows that it does not throw.
    pub fn invoke(
        &mut self,
        func: &FuncRef,
        dispatch: Dispatch,
        receiver: Option<Operand>,
        args: &[Operand],
        throws: bool,
    ) -> Values {
        if self.cx.is_refused() {
            return self.zeros(self.cx.interface(func).result);
        }
        let declaration = self.program.func(func.func);
        let dispatch = match dispatch {
            Dispatch::Direct | Dispatch::Class => self.program.next_opening(func).unwrap_or(dispatch),
            _ => dispatch,
        };
        match dispatch {
            Dispatch::Opened { generic, argument } if self.program.is_existential(func.args[generic]) => {
                let operand = argument.map_or(0, |index| index + usize::from(receiver.is_some()));
                let operands = receiver.into_iter().chain(args.iter().cloned()).collect();
                self.invoke_opened(
                    MethodKind::Opened { func: func.clone(), generic, operand },
                    operand,
                    operands,
                    throws,
                )
            }
            Dispatch::Witness if self.program.is_existential(func.args[0]) => {
                self.invoke(func, Dispatch::Opened { generic: 0, argument: None }, receiver, args, throws)
            }
            _ if declaration.is_requirement && matches!(declaration.kind, FuncKind::Accessor(..)) => {
                self.access_requirement(func, receiver, args)
            }
            _ if declaration.is_requirement => {
                let Some(witness) = self.program.witness(func) else {
                    self.cx.refuse_witness(&declaration.name, func.args[0]);
                    return self.zeros(self.cx.interface(func).result);
                };
                let is_required_init = self.cx.designated_class(&witness).is_some();
                self.invoke(
                    &witness,
                    if is_required_init { Dispatch::Class } else { Dispatch::Direct },
                    receiver,
                    args,
                    throws,
                )
            }
            _ => match receiver {
                Some(receiver) if self.is_dynamic(func, dispatch, &receiver) => {
                    self.invoke_override(func, receiver, args, throws)
                }
                receiver => self.invoke_directly(func, receiver, args, throws),
            },
        }
    }

    /// Whether what a call does depends on the class of its receiver.
    fn is_dynamic(&self, func: &FuncRef, dispatch: Dispatch, receiver: &Operand) -> bool {
        let declaration = self.program.func(func.func);
        let Some(class) = declaration.owner.filter(|&owner| self.program.nominal(owner).kind == NominalKind::Class)
        else {
            return false;
        };
        match declaration.kind {
            FuncKind::Initializer { .. } => dispatch == Dispatch::Class || !receiver.values.is_empty(),
            _ => dispatch == Dispatch::Class && self.cx.may_be_overridden(class, declaration.name),
        }
    }

    fn invoke_override(&mut self, func: &FuncRef, receiver: Operand, args: &[Operand], throws: bool) -> Values {
        let class = self.program.instance_type(receiver.ty).unwrap_or(receiver.ty);
        if receiver.values.is_empty() || !self.cx.is_open_class(class) {
            return self.invoke_directly(&self.cx.override_in(func, class), Some(receiver), args, throws);
        }
        let method = Method { receiver: receiver.ty, kind: MethodKind::Override(func.clone()) };
        self.invoke_method(method, &[&[receiver], args].concat(), throws)
    }

    /// Calls a method on the content of operand number `index`, an existential.
    pub fn invoke_opened(
        &mut self,
        kind: MethodKind,
        index: usize,
        mut operands: Vec<Operand>,
        throws: bool,
    ) -> Values {
        let opened = operands.remove(index);
        let mut method = Method { receiver: opened.ty, kind };
        operands.insert(0, opened.clone());
        if opened.is_address {
            self.make_box_unique(opened.ty, opened.values[0]);
            if self.cx.may_replace_object(&method) {
                let content = self.load(opened.values[0], opened.ty)[0];
                let receiver = self.program.metatype_of(opened.ty);
                operands.insert(0, Operand::value(receiver, self.query(opened.ty, MethodKind::TypeOf, content)));
                method = Method { receiver, kind: MethodKind::InVariable(Box::new(method.kind)) };
            }
        }
        self.invoke_method(method, &operands, throws)
    }

    /// Copies the box of the existential at `address` if it is shared.
    fn make_box_unique(&mut self, ty: Type, address: Value) {
        if self.program.is_reference(ty) {
            return;
        }
        let is_unique = self.b.value(Op::IsUnique(Uniqueness::Internal), &[address], ir::Type::Bool);
        let is_shared = self.not(is_unique);
        self.when(is_shared, |this| {
            let shared = this.load(address, ty);
            let copy = this.query(ty, MethodKind::Copy, shared[0]);
            this.store(Op::Assign, address, &copy);
        });
    }

    pub fn invoke_method(&mut self, method: Method, operands: &[Operand], throws: bool) -> Values {
        let interface = self.cx.method_interface(&method);
        let selector = self.cx.selector(method);
        self.apply(Op::ClassMethod(selector), &interface, operands, &[], throws)
    }

    fn invoke_directly(&mut self, func: &FuncRef, receiver: Option<Operand>, args: &[Operand], throws: bool) -> Values {
        let declaration = self.program.func(func.func);
        let op = match (&declaration.implementation, declaration.kind) {
            (Implementation::Builtin(name), _) => return self.builtin(name, func, receiver, args),
            (Implementation::Extern(name), _) => Op::ApplyExtern(self.cx.external(func, name.as_str())),
            (_, FuncKind::Value) => return self.computed_value(func),
            (_, FuncKind::Initializer { .. }) => {
                let made = receiver.and_then(|receiver| self.program.instance_type(receiver.ty));
                return self.construct(func, made.expect("an initialiser is called on a type"), args, throws);
            }
            _ => Op::Apply(self.cx.function(func)),
        };
        let operands: Vec<_> = receiver.into_iter().chain(args.iter().cloned()).collect();
        self.apply(op, &self.cx.interface(func), &operands, &[], throws)
    }

    /// Calls one of the prelude's functions that is not generic and does not throw.
    pub fn call_prelude(&mut self, name: &str, args: &[Operand]) -> Values {
        let func = FuncRef { func: self.cx.prelude_func(name), args: Vec::new() };
        self.invoke_directly(&func, None, args, false)
    }

    /// Emits the call `op` of a function that takes `operands` by `interface`, and then `extra`.
    pub fn apply(
        &mut self,
        op: Op,
        interface: &Interface,
        operands: &[Operand],
        extra: &[Value],
        throws: bool,
    ) -> Values {
        debug_assert_eq!(operands.len(), interface.params.len(), "a call in {}", self.b.function.name);
        let mut args = Values::new();
        for (operand, &param) in operands.iter().zip(&interface.params) {
            args.extend(self.pass(operand, param));
        }
        args.extend_from_slice(extra);
        self.renew_exposures();
        if interface.is_async {
            self.cx.async_callees.add(op);
            self.refuse_open_pointers();
        }
        let mut results = self.b.call(&self.cx.module, op, &args);
        self.renew_exposures();
        if interface.throws
            && let Some(error) = results.pop()
            && throws
        {
            let has_thrown = self.is_object(error);
            self.when(has_thrown, |this| this.throw(&[error]));
        }
        if interface.result == Type::NEVER {
            self.unreachable();
        }
        results
    }

    /// What to pass for `operand`. Whatever that takes lasts until the current scope is left.
    pub fn pass(&mut self, operand: &Operand, param: Parameter) -> Values {
        match (operand.is_address, param.convention) {
            (true, Convention::Inout) => smallvec![self.address_as(operand.values[0], param.ty)],
            (false, Convention::Inout) => smallvec![self.scratch_copy(param.ty.into(), &operand.values)],
            (true, _) => {
                let values = self.load(operand.values[0], operand.ty);
                self.hold(&values);
                values
            }
            (false, convention) => {
                if convention == Convention::Consuming {
                    self.hand_on(operand.hold);
                }
                match self.program.instance_type(operand.ty) {
                    Some(exact) if operand.values.is_empty() => self.metatype(exact, param.ty),
                    Some(_) => self.reinterpret(operand.ty, param.ty, &operand.values),
                    None => operand.values.clone(),
                }
            }
        }
    }
}
