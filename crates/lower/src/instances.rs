//! The functions to make: one for each use of a declaration or closure with concrete types, and the generated ones.

use std::collections::BTreeMap;
use std::rc::Rc;

use arclight_ir as ir;
use arclight_sema::{
    ClosureId, Convention, FuncId, FuncKind, FuncRef, FunctionType, GenericParamId, Receiver, Type, VarId,
};
use arclight_syntax::Span;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::context::{Lowering, Namespace};
use crate::dispatch::{Method, MethodKind};
use crate::emit::{self, BodyFacts, Capture, Change, Style};
use crate::growth::Lineage;
use crate::tables::Inhabitant;

/// Generic calls within generic calls multiply, so a short program could otherwise take hours.
const MAX_INSTANCES_OF_ONE_FUNCTION: usize = 20_000;

/// The functions that have been asked for.
#[derive(Default)]
pub struct Instances {
    functions: FxHashMap<Job, ir::FuncId>,
    pending: Vec<Request>,
    counts: FxHashMap<FuncId, usize>,
    externs: FxHashMap<&'static str, ir::ExternId>,
    pub closure_classes: FxHashMap<ir::FuncId, ir::ClassId>,
    pub facts: FxHashMap<FuncId, Rc<BodyFacts>>,
}

impl Instances {
    pub fn has_instance_of(&self, func: FuncId) -> bool {
        self.counts.contains_key(&func)
    }

    /// The function that initialises each static variable, in the order in which they were made.
    pub fn first_accesses(&self) -> Vec<(VarId, ir::FuncId)> {
        let first_access =
            |(job, &id): (&Job, _)| if let Job::FirstAccess(var) = *job { Some((var, id)) } else { None };
        let mut found: Vec<_> = self.functions.iter().filter_map(first_access).collect();
        found.sort_by_key(|&(_, id)| id);
        found
    }
}

/// A declaration with concrete types for all the generic parameters in scope.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Instance {
    pub func: FuncRef,
    /// Those of the generic nested functions around the code at hand.
    pub nested_args: BTreeMap<GenericParamId, Type>,
    /// For a delegating initialiser, the type that it was called on, which may be a subclass of its own.
    pub initialized: Option<Type>,
}

impl From<FuncRef> for Instance {
    fn from(func: FuncRef) -> Self {
        Self { func, nested_args: BTreeMap::new(), initialized: None }
    }
}

/// What one IR function is made from.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Job {
    Declared(Instance),
    /// A closure's body, which finds its captures in its first parameter.
    Closure(Instance, ClosureId, Vec<Capture>),
    /// A nested function, which takes its captures after its own parameters.
    Nested(Instance, ClosureId, Vec<Capture>),
    /// The body of a closure that calls a function `from`, which has been cast to the throwing type `to`.
    Throwing {
        from: Type,
        to: Type,
    },
    /// What a method does for one class. Without a class, it is the answer "no" to a cast.
    Entry(Method, Option<Inhabitant>),
    /// A `_modify` accessor, with a change to do where it yields.
    Modification(FuncRef, Rc<Change>),
    /// The description of a struct, enum or tuple that has none of its own.
    Description(Type, Style),
    /// Initialises a static variable unless that has been done.
    FirstAccess(VarId),
}

/// A function that has been declared, and still needs its body.
pub struct Request {
    pub job: Job,
    pub id: ir::FuncId,
    /// The place in the user's code that led to it.
    pub cause: Span,
    pub lineage: Lineage,
}

/// A parameter of a function.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Parameter {
    pub ty: Type,
    pub convention: Convention,
}

impl Parameter {
    pub fn plain(ty: Type) -> Self {
        Self { ty, convention: Convention::Default }
    }
}

/// A signature with concrete Swift types.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Interface {
    /// The receiver, if there is one, comes first.
    pub params: Vec<Parameter>,
    pub result: Type,
    pub is_async: bool,
    pub throws: bool,
}

impl From<&FunctionType> for Interface {
    fn from(function: &FunctionType) -> Self {
        let params = function.params.iter().map(|param| Parameter {
            ty: param.ty,
            convention: if param.is_inout { Convention::Inout } else { Convention::Default },
        });
        Self { params: params.collect(), result: function.result, is_async: function.is_async, throws: function.throws }
    }
}

impl Lowering<'_> {
    /// Lowers every function that the code so far can reach.
    pub fn lower_reached(&mut self) {
        let (blame, lineage) = (self.blame, self.growth.lineage.clone());
        while !self.is_refused() {
            if self.instances.pending.is_empty() {
                self.extend_tables();
            }
            let Some(request) = self.instances.pending.pop().or_else(|| self.next_grown()) else { break };
            self.blame = request.cause;
            self.begin_generation_of(&request);
            self.define(&request.job, request.id);
        }
        (self.blame, self.growth.lineage) = (blame, lineage);
    }

    fn define(&mut self, job: &Job, id: ir::FuncId) {
        self.module.functions[id] = emit::function(self, job, id);
        if let Job::Declared(instance) = job {
            let (declared, function) = (self.program.func(instance.func.func), &mut self.module.functions[id]);
            function.relocates = declared.attributes.iter().any(|name| *name == "_relocates");
            function.inline = match declared.inline.as_deref() {
                Some("never") => ir::Inline::Never,
                Some("__always") => ir::Inline::Always,
                _ => ir::Inline::Auto,
            };
        }
    }

    /// The function for a declaration that has a body.
    pub fn function(&mut self, func: &FuncRef) -> ir::FuncId {
        self.declared_function(func.clone().into())
    }

    pub fn declared_function(&mut self, instance: Instance) -> ir::FuncId {
        self.request(Job::Declared(instance.clone()), |cx| {
            let func = &instance.func;
            let count = cx.instances.counts.entry(func.func).or_default();
            *count += 1;
            if *count > MAX_INSTANCES_OF_ONE_FUNCTION {
                cx.refuse(
                    format!("this generic function needs more than {MAX_INSTANCES_OF_ONE_FUNCTION} instances"),
                    "it is compiled for each list of types that it is used with; pass existentials instead",
                );
            }
            let interface = cx.body_interface(func);
            (cx.instance_name(func), cx.signature(&interface), cx.position(cx.program.func(func.func).span))
        })
    }

    /// The function for `job`. If it is new, `declare` gives its name, signature and position.
    pub fn request(
        &mut self,
        job: Job,
        declare: impl FnOnce(&mut Self) -> (String, ir::Signature, ir::Span),
    ) -> ir::FuncId {
        let id = match self.instances.functions.get(&job).copied() {
            Some(id) if !self.revives(id) => return id,
            Some(id) => {
                let ir::Function { name, signature, span, .. } = &self.module.functions[id];
                self.module.functions[id] = ir::Function::new(name.clone(), signature.clone(), *span);
                id
            }
            None => {
                let (name, signature, span) = declare(self);
                let name = self.unique_name(Namespace::Function, &name);
                let id = self.module.functions.push(ir::Function::new(name, signature, span));
                *self.instances.functions.entry(job.clone()).or_insert(id)
            }
        };
        let request = self.descend(Request { job, id, cause: self.blame, lineage: Lineage::default() });
        self.instances.pending.extend(request);
        id
    }

    /// `Stack.push(_:)<Int>`.
    pub fn instance_name(&mut self, func: &FuncRef) -> String {
        if func.func == self.program.main() {
            return "main".into();
        }
        let name = self.program.func_name(func.func);
        match &func.args[..] {
            [] => name,
            args if !args.iter().all(|&arg| self.admit_name(arg)) => name,
            args => format!("{name}<{}>", args.iter().map(|&arg| self.program.display_type(arg)).join(", ")),
        }
    }

    /// How callers see `func`.
    pub fn interface(&self, func: &FuncRef) -> Interface {
        let (signature, substitution) = (self.program.signature(func.func), self.substitution(func));
        let concrete = |ty| self.program.substitute(ty, &substitution);
        let is_mutating = self.program.func(func.func).receiver == Receiver::Inout;
        let convention = match is_mutating {
            true => Convention::Inout,
            false if self.program.consumes_receiver(func.func) => Convention::Consuming,
            false => Convention::Default,
        };
        let receiver = signature.receiver.map(|ty| Parameter { ty: concrete(ty), convention });
        let params =
            signature.params.iter().map(|param| Parameter { ty: concrete(param.ty), convention: param.convention });
        Interface {
            params: receiver.into_iter().chain(params).collect(),
            result: concrete(signature.result),
            is_async: signature.is_async,
            throws: signature.throws,
        }
    }

    /// The interface of `func`'s body. An initialiser takes no metatype. A class's designated one takes the new object
    /// instead.
    ///
    /// One that can fail owns its arguments, so that they die in order with what it has built. If the object can die
    /// in it, it owns that too, and gives it back.
    pub fn body_interface(&self, func: &FuncRef) -> Interface {
        let (mut interface, declaration) = (self.interface(func), self.program.func(func.func));
        let FuncKind::Initializer { failable, .. } = declaration.kind else { return interface };
        interface.params.remove(0);
        let class = self.designated_class(func);
        let may_die_incomplete = class.is_some() && declaration.owner.is_some_and(|id| self.may_die_incomplete(id));
        let is_owner =
            may_die_incomplete || ((failable || interface.throws) && (class.is_some() || !declaration.in_prelude));
        if let Some(class) = class {
            interface.params.insert(0, Parameter::plain(class));
            interface.result = if is_owner { interface.result } else { Type::VOID };
        }
        for param in interface.params.iter_mut().filter(|param| is_owner && param.convention == Convention::Default) {
            param.convention = Convention::Consuming;
        }
        interface
    }

    /// The class of which `func` is a designated initialiser.
    pub fn designated_class(&self, func: &FuncRef) -> Option<Type> {
        let FuncKind::Initializer { delegates: false, .. } = self.program.func(func.func).kind else { return None };
        let declared = self.program.instance_type(self.program.signature(func.func).receiver?)?;
        self.program.is_class(declared).then(|| self.program.substitute(declared, &self.substitution(func)))
    }

    /// The flat form of an interface. A function that throws has the error as its last result, and then the others are
    /// zero.
    pub fn signature(&mut self, interface: &Interface) -> ir::Signature {
        let mut params = Vec::new();
        for param in &interface.params {
            let shape = self.shape(param.ty);
            let leaves = shape.leaves.iter().copied();
            match param.convention {
                Convention::Inout => params.push(ir::Param::guaranteed(ir::Type::Addr(shape.layout))),
                Convention::Consuming => params.extend(leaves.map(ir::Param::owned)),
                Convention::Default | Convention::Borrowing => params.extend(leaves.map(ir::Param::guaranteed)),
            }
        }
        let mut results = self.shape(interface.result).leaves.clone();
        if interface.throws {
            results.extend(&self.shape(self.error_type()).leaves);
            results = results.into_iter().map(ir::Type::or_nil).collect();
        }
        ir::Signature { params, results: results.into_iter().map(ir::Param::owned).collect() }
    }

    /// The runtime function `name`, which the prelude declares as `func`.
    pub fn external(&mut self, func: &FuncRef, name: &'static str) -> ir::ExternId {
        if let Some(&id) = self.instances.externs.get(name) {
            return id;
        }
        let has = |attribute: &str| self.program.func(func.func).attributes.iter().any(|known| *known == attribute);
        let effect = match (has("_pure"), has("_sync")) {
            (true, _) => ir::ExternEffect::Pure,
            (_, true) => ir::ExternEffect::Sync,
            _ => ir::ExternEffect::Io,
        };
        let (interface, starts_thread) = (self.interface(func), has("_spawns"));
        let signature = self.signature(&interface);
        let spawns =
            starts_thread.then(|| self.selector(Method { receiver: interface.params[0].ty, kind: MethodKind::Call }));
        let id = self.module.externs.push(ir::Extern { name: name.into(), signature, effect, spawns });
        self.instances.externs.insert(name, id);
        id
    }
}
