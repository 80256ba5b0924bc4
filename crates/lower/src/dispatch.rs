//! Dynamic dispatch: the operations that depend on a value's type, and their selectors.

use std::rc::Rc;

use arclight_ir::{self as ir, SelectorId};
use arclight_sema::{Convention, FuncKind, FuncRef, GenericParamId, Type, TypeKind};

use crate::context::{Lowering, Namespace};
use crate::emit::{Change, Nested, Style};
use crate::instances::{Interface, Parameter};

/// An operation that depends on the dynamic type of a value.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Method {
    /// The static type of that value: a class, an existential, a metatype of either, or a function type.
    pub receiver: Type,
    pub kind: MethodKind,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum MethodKind {
    /// Calls a closure.
    Call,
    /// A member of a class that subclasses may override, or an initialiser called on a metatype.
    Override(FuncRef),
    /// A generic function, with the dynamic type for its generic argument number `generic`. The value is its parameter
    /// number `operand`, counting the receiver. If that is `inout`, the method changes the value in its box.
    Opened {
        func: FuncRef,
        generic: usize,
        operand: usize,
    },
    /// The same for a nested function, whose captures follow the arguments.
    OpenedNested {
        callee: Rc<Nested>,
        generic: GenericParamId,
        operand: usize,
    },
    /// Changes one of the value's properties in place.
    Change(Rc<Change>),
    /// The same as another mutating method, but called on the type of an existential's content and given the variable,
    /// so that it can replace an object there.
    InVariable(Box<MethodKind>),
    /// Gives an existential with the same content, in a box of its own.
    Copy,
    /// Releases the fields of an object whose initialiser has given up.
    Abandon,
    Describe(Style),
    TypeOf,
    /// Gives an optional of this type.
    Cast(Type),
}

impl Lowering<'_> {
    pub fn selector(&mut self, method: Method) -> SelectorId {
        if let Some(&selector) = self.tables.selectors.get(&method) {
            return selector;
        }
        let name = self.method_name(&method);
        let name = self.unique_name(Namespace::Selector, &name);
        let interface = self.method_interface(&method);
        let mut signature = self.signature(&interface);
        if let MethodKind::OpenedNested { callee, .. } = &method.kind {
            signature.params.extend(callee.capture_leaves.iter().copied().map(ir::Param::guaranteed));
        }
        let selector = self.module.selectors.push(ir::Selector { name, signature });
        self.tables.selectors.insert(method.clone(), selector);
        if interface.is_async {
            self.async_callees.add(ir::Op::ClassMethod(selector));
        }
        if method.kind != MethodKind::Call {
            self.add_selector(method, selector);
        }
        selector
    }

    fn method_name(&mut self, method: &Method) -> String {
        let receiver = self.program.display_type(method.receiver);
        match &method.kind {
            MethodKind::Call => format!("call {receiver}"),
            MethodKind::Override(func) | MethodKind::Opened { func, .. } => self.instance_name(func),
            MethodKind::OpenedNested { callee, .. } => callee.name.clone(),
            MethodKind::Change(change) => format!("modify {receiver}.{}", self.program.var(change.storage.var).name),
            MethodKind::InVariable(kind) => {
                self.method_name(&Method { receiver: method.receiver, kind: (**kind).clone() })
            }
            MethodKind::Describe(style) => format!("{} of {receiver}", style.name()),
            MethodKind::Copy => format!("copy {receiver}"),
            MethodKind::Abandon => format!("abandon {receiver}"),
            MethodKind::TypeOf => format!("type of {receiver}"),
            MethodKind::Cast(target) => format!("cast to {}", self.program.display_type(*target)),
        }
    }

    /// A method's parameters, receiver first. None is `consuming`, whatever an implementation says.
    pub fn method_interface(&self, method: &Method) -> Interface {
        let query = |result| Interface { params: Vec::new(), result, is_async: false, throws: false };
        let mut interface = match &method.kind {
            MethodKind::Call => match self.program.kind(method.receiver) {
                TypeKind::Function(function) => function.into(),
                _ => unreachable!("only a function value is called"),
            },
            MethodKind::Override(func) => {
                let mut interface = self.interface(func);
                interface.params.remove(0);
                interface
            }
            MethodKind::Opened { func, operand, .. } => {
                let mut interface = self.interface(func);
                interface.params.remove(*operand);
                interface
            }
            MethodKind::OpenedNested { callee, operand, .. } => {
                let mut interface = callee.interface.clone();
                interface.params.remove(*operand);
                interface
            }
            MethodKind::Change(change) => change.interface.clone(),
            MethodKind::InVariable(kind) => {
                let receiver = self.program.instance_type(method.receiver).expect("a metatype");
                let mut interface = self.method_interface(&Method { receiver, kind: (**kind).clone() });
                interface.params[0].convention = Convention::Inout;
                interface
            }
            MethodKind::Copy => query(method.receiver),
            MethodKind::Abandon => query(Type::VOID),
            MethodKind::Describe(_) => query(self.prelude_type("String")),
            MethodKind::TypeOf => query(self.program.metatype_of(method.receiver)),
            MethodKind::Cast(target) => query(self.program.optional_of(*target)),
        };
        for param in interface.params.iter_mut().filter(|param| param.convention == Convention::Consuming) {
            param.convention = Convention::Default;
        }
        interface.params.insert(0, Parameter::plain(method.receiver));
        interface
    }

    /// What `method` is for an instance, or the metatype, of `class`.
    pub fn override_in(&self, method: &FuncRef, class: Type) -> FuncRef {
        let FuncKind::Accessor(var, kind) = self.program.func(method.func).kind else {
            return self.program.override_of(method, class);
        };
        let storage = self.program.storage_override(&arclight_sema::VarRef { var, args: method.args.clone() }, class);
        self.program
            .accessor(storage.var, kind)
            .map_or_else(|| method.clone(), |func| FuncRef { func, args: storage.args })
    }
}

/// `func` with `ty` for its generic argument number `generic`.
pub fn opened(func: &FuncRef, generic: usize, ty: Type) -> FuncRef {
    let mut func = func.clone();
    func.args[generic] = ty;
    func
}
