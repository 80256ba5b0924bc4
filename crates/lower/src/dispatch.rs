//! Dynamic dispatch: the selectors that are called, the types that exist at run time, and the tables that join them.

use std::rc::Rc;

use arclight_ir::{self as ir, ClassId, SelectorId};
use arclight_sema::{Convention, FuncKind, FuncRef, Implementation, Receiver, Type, TypeKind};
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::context::{Lowering, Namespace};
use crate::emit::{Change, Style};
use crate::instances::{Interface, Job, Parameter};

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
    /// Changes one of the value's properties in place.
    Change(Rc<Change>),
    /// The same as another mutating method, but called on the type of an existential's content and given the variable,
    /// so that it can replace an object there.
    InVariable(Box<MethodKind>),
    /// Gives an existential with the same content, in a box of its own.
    Copy,
    Describe(Style),
    TypeOf,
    /// Gives an optional of this type.
    Cast(Type),
}

/// A class whose objects can be the receiver of a [`Method`].
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Inhabitant {
    Object(Type),
    /// A value of this type in an existential's box.
    Boxed(Type),
    /// This type as a value.
    Metatype(Type),
}

type OrderedSet<T> = IndexSet<T, FxBuildHasher>;

/// What the method tables are made from. Every list only grows.
#[derive(Default)]
pub struct Tables {
    selectors: FxHashMap<Method, SelectorId>,
    /// Each selector, with how many of its candidates have been looked at.
    progress: Vec<(Method, SelectorId, usize)>,
    objects: OrderedSet<Inhabitant>,
    metatypes: OrderedSet<Inhabitant>,
    /// What an existential may hold.
    erased: OrderedSet<Inhabitant>,
    /// The static types of the objects that are put in existentials.
    erased_classes: FxHashSet<Type>,
    /// The sizes of `objects` and `erased_classes` when `erased` was last brought up to date.
    erased_as_of: (usize, usize),
}

impl Tables {
    /// Notes that the class `ty` has instances, and says whether that is news.
    pub fn add_instance(&mut self, ty: Type) -> bool {
        self.objects.insert(Inhabitant::Object(ty))
    }

    pub fn add_metatype(&mut self, ty: Type) {
        self.metatypes.insert(Inhabitant::Metatype(ty));
    }

    pub fn add_boxed(&mut self, ty: Type) {
        self.erased.insert(Inhabitant::Boxed(ty));
    }

    pub fn add_erased_class(&mut self, ty: Type) {
        self.erased_classes.insert(ty);
    }
}

impl Lowering<'_> {
    pub fn selector(&mut self, method: Method) -> SelectorId {
        if let Some(&selector) = self.tables.selectors.get(&method) {
            return selector;
        }
        let name = self.method_name(&method);
        let name = self.unique_name(Namespace::Selector, &name);
        let signature = self.signature(&self.method_interface(&method));
        let selector = self.module.selectors.push(ir::Selector { name, signature });
        self.tables.selectors.insert(method.clone(), selector);
        if method.kind != MethodKind::Call {
            self.tables.progress.push((method, selector, 0));
        }
        selector
    }

    fn method_name(&mut self, method: &Method) -> String {
        let receiver = self.program.display_type(method.receiver);
        match &method.kind {
            MethodKind::Call => format!("call {receiver}"),
            MethodKind::Override(func) | MethodKind::Opened { func, .. } => self.instance_name(func),
            MethodKind::Change(change) => format!("modify {receiver}.{}", self.program.var(change.storage.var).name),
            MethodKind::InVariable(kind) => {
                self.method_name(&Method { receiver: method.receiver, kind: (**kind).clone() })
            }
            MethodKind::Describe(Style::Plain) => format!("describe {receiver}"),
            MethodKind::Describe(Style::Debug) => format!("debug describe {receiver}"),
            MethodKind::Copy => format!("copy {receiver}"),
            MethodKind::TypeOf => format!("type of {receiver}"),
            MethodKind::Cast(target) => format!("cast to {}", self.program.display_type(*target)),
        }
    }

    /// A method's parameters, receiver first. None is `consuming`, whatever an implementation says.
    pub fn method_interface(&self, method: &Method) -> Interface {
        let query = |result| Interface { params: Vec::new(), result, throws: false };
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
            MethodKind::Change(change) => change.interface.clone(),
            MethodKind::InVariable(kind) => {
                let receiver = self.instance_type(method.receiver).expect("a metatype");
                let mut interface = self.method_interface(&Method { receiver, kind: (**kind).clone() });
                interface.params[0].convention = Convention::Inout;
                interface
            }
            MethodKind::Copy => query(method.receiver),
            MethodKind::Describe(_) => query(self.prelude_type("String")),
            MethodKind::TypeOf => query(self.metatype_of(method.receiver)),
            MethodKind::Cast(target) => query(self.program.optional_of(*target)),
        };
        for param in interface.params.iter_mut().filter(|param| param.convention == Convention::Consuming) {
            param.convention = Convention::Default;
        }
        interface.params.insert(0, Parameter::plain(method.receiver));
        interface
    }

    /// Adds the table entries that are missing, and says whether there were any.
    pub fn extend_tables(&mut self) -> bool {
        self.update_erased();
        let mut is_extended = false;
        for index in 0..self.tables.progress.len() {
            loop {
                let (method, selector, seen) = &self.tables.progress[index];
                let Some(&inhabitant) = self.candidates(method.receiver).get_index(*seen) else { break };
                if self.answers(inhabitant, method) {
                    let (method, selector) = (method.clone(), *selector);
                    let (class, function) =
                        (self.inhabitant_class(inhabitant), self.entry(method, selector, inhabitant));
                    self.module.classes[class].methods.push((selector, function));
                    is_extended = true;
                }
                self.tables.progress[index].2 += 1;
            }
        }
        is_extended
    }

    /// Makes each class a member of the existentials that can hold it.
    pub fn fill_unions(&mut self) {
        for (ty, union) in self.classes.open_unions.clone() {
            let members = self.candidates(ty).iter().filter(|&&inhabitant| self.inhabits(inhabitant, ty));
            for inhabitant in members.copied().collect::<Vec<_>>() {
                let class = self.inhabitant_class(inhabitant);
                self.module.classes[class].unions.push(union);
            }
        }
    }

    fn update_erased(&mut self) {
        let sizes = (self.tables.objects.len(), self.tables.erased_classes.len());
        if std::mem::replace(&mut self.tables.erased_as_of, sizes) == sizes {
            return;
        }
        let is_erased = |ty| self.ancestry(ty).any(|ancestor| self.tables.erased_classes.contains(&ancestor));
        let erased =
            self.tables.objects.iter().filter(|object| matches!(object, Inhabitant::Object(ty) if is_erased(*ty)));
        let erased: Vec<_> = erased.copied().collect();
        self.tables.erased.extend(erased);
    }

    fn candidates(&self, receiver: Type) -> &OrderedSet<Inhabitant> {
        match self.program.kind(receiver) {
            TypeKind::Metatype(_) => &self.tables.metatypes,
            TypeKind::Existential(_) => &self.tables.erased,
            _ => &self.tables.objects,
        }
    }

    /// `P.self` has none of `P`'s members, but generic code can still ask it what any type knows, such as its name.
    fn answers(&self, inhabitant: Inhabitant, method: &Method) -> bool {
        let is_member =
            matches!(method.kind, MethodKind::Opened { .. } | MethodKind::Override(_) | MethodKind::InVariable(_));
        let is_own_metatype = self.instance_type(method.receiver).map(Inhabitant::Metatype) == Some(inhabitant);
        self.inhabits(inhabitant, method.receiver) || (is_own_metatype && !is_member)
    }

    fn inhabits(&self, inhabitant: Inhabitant, receiver: Type) -> bool {
        let (Inhabitant::Object(ty) | Inhabitant::Boxed(ty) | Inhabitant::Metatype(ty)) = inhabitant;
        let target = self.instance_type(receiver).unwrap_or(receiver);
        // `P.self` is a value of `Any.Type`, but no conforming type of `P`.
        target == Type::ANY || (!self.is_existential(ty) && self.program.is_instance(ty, target))
    }

    fn inhabitant_class(&mut self, inhabitant: Inhabitant) -> ClassId {
        match inhabitant {
            Inhabitant::Object(ty) => self.class(ty),
            Inhabitant::Boxed(ty) => {
                let field = self.value_box(ty);
                self.module.fields[field].class
            }
            Inhabitant::Metatype(ty) => self.metatype_class(ty),
        }
    }

    fn entry(&mut self, method: Method, selector: SelectorId, inhabitant: Inhabitant) -> ir::FuncId {
        let signature = self.module.selectors[selector].signature.clone();
        if let Some(func) = self.implementation(&method, inhabitant)
            && fits(&self.signature(&self.interface(&func)), &signature)
        {
            return self.function(&func);
        }
        let inhabitant = match (&method.kind, inhabitant) {
            (MethodKind::Cast(target), Inhabitant::Object(ty) | Inhabitant::Boxed(ty))
                if !self.may_cast(ty, *target) =>
            {
                None
            }
            _ => Some(inhabitant),
        };
        self.request(Job::Entry(method, inhabitant), |cx| {
            let class = inhabitant.map(|inhabitant| cx.inhabitant_class(inhabitant));
            let class = class.map_or("other types", |class| &cx.module.classes[class].name);
            (format!("{} for {class}", cx.module.selectors[selector].name), signature, ir::Span::LIBRARY)
        })
    }

    /// The declared function that is all there is to an object's entry, if there is one.
    fn implementation(&self, method: &Method, inhabitant: Inhabitant) -> Option<FuncRef> {
        let Inhabitant::Object(class) = inhabitant else { return None };
        let func = match &method.kind {
            MethodKind::Override(func) => self.override_in(func, class),
            MethodKind::Opened { func, generic, operand: 0 } => {
                let func = opened(func, *generic, class);
                let declaration = self.program.func(func.func);
                let is_method = declaration.is_requirement && declaration.kind == FuncKind::Function;
                is_method.then(|| self.program.witness(&func))??
            }
            _ => return None,
        };
        let declaration = self.program.func(func.func);
        (declaration.implementation == Implementation::Body && declaration.receiver == Receiver::Value).then_some(func)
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

fn fits(function: &ir::Signature, selector: &ir::Signature) -> bool {
    let all_fit = |a: &[ir::Param], b: &[ir::Param]| {
        a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a.ty.fits(b.ty) && a.ownership == b.ownership)
    };
    all_fit(&function.params, &selector.params) && all_fit(&function.results, &selector.results)
}
