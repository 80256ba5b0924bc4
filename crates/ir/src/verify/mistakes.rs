//! Finds the mistakes of a front end that are certain, whatever the program's input.
//!
//! These are no rules of the form, because an optimiser may leave such code on a path that is never taken. What is not
//! certain is left to the guards of a run.

use cranelift_entity::{EntitySet, SecondaryMap};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Fault;
use crate::analysis::Cfg;
use crate::*;

/// What the checks of every function share.
pub(super) struct Checker<'m> {
    module: &'m Module,
    /// For each class that is no union, the types that a reference to it may turn out to have.
    relatives: SecondaryMap<ClassId, FxHashSet<ClassId>>,
}

impl<'m> Checker<'m> {
    pub fn new(module: &'m Module) -> Self {
        let mut relatives = SecondaryMap::<ClassId, FxHashSet<ClassId>>::new();
        for (class, _) in module.classes.iter().filter(|(_, class)| class.kind != ClassKind::Union) {
            // Once a class has the type, so have all its ancestors.
            for supertype in module.supertypes(class) {
                _ = module.ancestry(class).all(|ancestor| relatives[ancestor].insert(supertype));
            }
        }
        Self { module, relatives }
    }

    pub fn check(&self, function: &Function) -> Result<(), Fault> {
        self.check_classes(function)?;
        self.check_initialisation(function)
    }

    /// A reference cannot stand for a class that none of its possible objects belongs to, unless it has been tested.
    /// Only instances are held to this: a front end may well let two buffers or closures of one shape stand for each
    /// other.
    fn check_classes(&self, function: &Function) -> Result<(), Fault> {
        let (module, mut tested) = (self.module, EntitySet::new());
        let tests = function.body().filter(|(_, data)| matches!(data.op, Op::IsInstance(_)));
        tested.extend(tests.map(|(_, data)| data.args[0]));
        let name = |class: ClassId| &module.classes[class].name;
        for (inst, data) in function.body() {
            for (value, expected) in self.expected_classes(function, data) {
                let Some(RefType { class: found, .. }) = function.ty(value).reference() else { continue };
                let is_possible = match function.exact_class(value) {
                    _ if module.classes[found].kind != ClassKind::Instance => true,
                    Some(exact) => exact == expected || module.supertypes(exact).contains(&expected),
                    None => self.relatives[found].contains(&expected),
                };
                if !is_possible && !tested.contains(value) && function.constant(value).is_none() {
                    return Err(Fault::at(inst, format!("expected `${}`, found `${}`", name(expected), name(found))));
                }
            }
            if let Op::ClassMethod(selector) = data.op
                && let Some(class) = function.exact_class(data.args[0]).filter(|_| !tested.contains(data.args[0]))
                && module.method(class, selector).is_none()
            {
                let (method, class) = (&module.selectors[selector].name, name(class));
                return Err(Fault::at(inst, format!("expected a class with the method `#{method}`, found `${class}`")));
            }
        }
        Ok(())
    }

    /// Each operand that must belong to some class, with that class.
    fn expected_classes(&self, function: &Function, data: &InstData) -> Vec<(Value, ClassId)> {
        let module = self.module;
        let types_of = |params: &[Param]| params.iter().map(|param| param.ty).collect();
        let types: Vec<_> = match data.op {
            Op::RefElementAddr(field, _) => vec![Type::object(module.fields[field].class)],
            Op::TailAddr(class, _) => vec![Type::object(class)],
            Op::Init | Op::Assign => module.type_at(function, data.args[1]).into_iter().collect(),
            Op::Return => types_of(&function.signature.results),
            op => module.callee_signature(op).map(|callee| types_of(&callee.params)).unwrap_or_default(),
        };
        let on_edges = data.edges.iter().flat_map(|edge| edge.args.iter().zip(&function.blocks[edge.target].params));
        (data.args.iter().copied().zip(types))
            .chain(on_edges.map(|(&arg, &param)| (arg, function.ty(param))))
            .filter_map(|(value, ty)| Some((value, ty.reference()?.class)))
            .collect()
    }

    /// A slot of a new object or variable cannot be read before anything could have stored to it.
    ///
    /// Blocks are visited so that each comes after all that can run before it, except at the head of a loop. There, all
    /// is forgotten.
    fn check_initialisation(&self, function: &Function) -> Result<(), Fault> {
        let cfg = Cfg::new(function);
        // Each object and variable that no other code has seen, with its block and the slots that may have been stored
        // to.
        let mut fresh = FxHashMap::<Value, (Block, FxHashSet<Vec<u32>>)>::default();
        for &block in &cfg.order {
            if cfg.predecessors(block).iter().any(|&from| cfg.rank(from) >= cfg.rank(block)) {
                fresh.clear();
            }
            for &inst in &function.blocks[block].insts {
                let data = &function.insts[inst];
                let address = match data.op {
                    Op::AllocStack | Op::AllocRef(..) if data.args.is_empty() => {
                        fresh.insert(data.results[0], (block, FxHashSet::default()));
                        continue;
                    }
                    Op::RefElementAddr(..) | Op::StructElementAddr(_) | Op::EndLifetime => continue,
                    Op::CheckAccess(_) | Op::BeginAccess(_) | Op::EndAccess => continue,
                    Op::Load | Op::Take => data.args[0],
                    Op::Init | Op::Assign => {
                        fresh.remove(&data.args[0]);
                        data.args[1]
                    }
                    _ => {
                        data.operands().for_each(|operand| _ = fresh.remove(&function.base(operand)));
                        continue;
                    }
                };
                let Some((home, stored)) = fresh.get_mut(&function.base(address)) else { continue };
                // In another block, a flag that says whether the slot is initialised may guard a take or an assignment.
                let (needs_value, hint) = match data.op {
                    Op::Load => (true, ""),
                    Op::Take => (*home == block, ""),
                    Op::Assign => (*home == block && function.ty(data.args[0]).is_counted(), " (write `[init]`)"),
                    _ => (false, ""),
                };
                if stored.insert(path(function, address)) && needs_value {
                    let rule = format!("expected an initialised slot, found one that nothing has stored to{hint}");
                    return Err(Fault::at(inst, rule));
                }
            }
        }
        Ok(())
    }
}

/// The field and the parts that lead to a slot, innermost first.
fn path(function: &Function, address: Value) -> Vec<u32> {
    let steps = std::iter::successors(function.def_inst(address), |step| function.def_inst(*step.args.first()?));
    let index = |step: &InstData| match step.op {
        Op::RefElementAddr(field, _) => Some(field.as_u32()),
        Op::StructElementAddr(part) => Some(part),
        _ => None,
    };
    steps.map_while(index).collect()
}
