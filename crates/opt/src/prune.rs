//! Removes the functions, methods, deinits and externs that the exports cannot reach.
//!
//! ```text
//! class $Unused { method #area = @area }   =>   class $Unused {}
//! func @area(%self: $Unused) -> (f64) …
//! ```
//!
//! A method is reached once its selector is called and its class, or a subclass, has an instance. Until the last step an
//! unreachable function only loses its body, so that handles stay valid and the facts do not see it.

use arclight_ir::*;
use cranelift_entity::{EntityRef, EntitySet, PrimaryMap, SecondaryMap};
use rustc_hash::FxHashMap;

use crate::body;

/// The functions that have become unreachable.
pub(crate) struct Pruned {
    hollow: EntitySet<FuncId>,
    /// Their bodies, if the user's functions are to stay in the module all the same.
    bodies: Option<Vec<(FuncId, Function)>>,
}

impl Pruned {
    pub fn new(keep_user_code: bool) -> Self {
        Self { hollow: EntitySet::new(), bodies: keep_user_code.then(Vec::new) }
    }

    pub fn is_reachable(&self, id: FuncId) -> bool {
        !self.hollow.contains(id)
    }

    /// Takes the bodies from the unreachable functions, and takes those functions out of the classes.
    pub fn prune(&mut self, module: &mut Module) {
        let Reach { functions, classes, selectors, .. } = Reach::of(module, &module.exports);
        for (id, class) in module.classes.iter_mut() {
            class.methods.retain(|&(selector, _)| classes.contains(id) && selectors.contains(selector));
            class.deinit = class.deinit.filter(|_| classes.contains(id));
        }
        let message = module.intern("unreachable");
        let mut bodies = Vec::new();
        for (id, function) in module.functions.iter_mut() {
            if !functions.contains(id) && self.hollow.insert(id) {
                let mut hollow = Function::new(function.name.clone(), function.signature.clone(), function.span);
                let (entry, trap) = (hollow.entry(), Op::Trap(TrapKind::Fatal, message));
                body::terminate(&mut hollow, entry, trap, &[], Vec::new(), function.span);
                bodies.push((id, std::mem::replace(function, hollow)));
            }
        }
        match &mut self.bodies {
            Some(kept) => kept.extend(bodies),
            None => _ = module.map_in_parallel(bodies, drop),
        }
    }

    /// Drops what is unreachable for good, and renumbers the rest.
    pub fn finish(mut self, module: &mut Module) {
        self.prune(module);
        let mut roots = module.exports.clone();
        for (id, body) in self.bodies.into_iter().flatten() {
            roots.extend(body.span.is_user().then_some(id));
            module.functions[id] = body;
        }
        let reach = Reach::of(module, &roots);

        let function_ids = keep_only(&mut module.functions, &reach.functions);
        let extern_ids = keep_only(&mut module.externs, &reach.externs);
        module.exports.iter_mut().for_each(|export| *export = function_ids[export]);
        for class in module.classes.values_mut() {
            let functions = class.methods.iter_mut().map(|method| &mut method.1).chain(&mut class.deinit);
            functions.for_each(|function| *function = function_ids[function]);
        }
        for function in module.functions.values_mut() {
            for &inst in function.order.iter().flat_map(|&block| &function.blocks[block].insts) {
                match &mut function.insts[inst].op {
                    Op::Apply(callee) => *callee = function_ids[callee],
                    Op::ApplyExtern(callee) => *callee = extern_ids[callee],
                    _ => {}
                }
            }
        }
    }
}

/// Gives the new handle of each entry that is kept.
fn keep_only<K: EntityRef + std::hash::Hash, V>(table: &mut PrimaryMap<K, V>, kept: &EntitySet<K>) -> FxHashMap<K, K> {
    let entries = std::mem::take(table).into_iter().filter(|(id, _)| kept.contains(*id));
    entries.map(|(id, entry)| (id, table.push(entry))).collect()
}

/// What some functions can reach.
#[derive(Default)]
struct Reach {
    functions: EntitySet<FuncId>,
    externs: EntitySet<ExternId>,
    /// The classes with instances, and their superclasses.
    classes: EntitySet<ClassId>,
    selectors: EntitySet<SelectorId>,
    /// The methods of those classes whose selector has not been called yet.
    waiting: SecondaryMap<SelectorId, Vec<FuncId>>,
    pending: Vec<FuncId>,
}

impl Reach {
    fn of(module: &Module, roots: &[FuncId]) -> Self {
        let mut reach = Self { pending: roots.to_vec(), ..Self::default() };
        while !reach.pending.is_empty() {
            let mut layer = std::mem::take(&mut reach.pending);
            layer.retain(|&function| reach.functions.insert(function));
            let reaching_ops = |function: FuncId| -> Vec<_> {
                let ops = module.functions[function].body().map(|(_, data)| data.op);
                ops.filter(|op| op.is_call() || matches!(op, Op::AllocRef(..) | Op::StaticRef(_))).collect()
            };
            module.map_in_parallel(layer, reaching_ops).into_iter().flatten().for_each(|op| reach.visit(module, op));
        }
        reach
    }

    fn visit(&mut self, module: &Module, op: Op) {
        match op {
            Op::Apply(callee) => self.pending.push(callee),
            Op::ClassMethod(selector) => self.call(selector),
            Op::ApplyExtern(callee) => {
                self.externs.insert(callee);
                module.externs[callee].spawns.into_iter().for_each(|selector| self.call(selector));
            }
            Op::AllocRef(class, _) | Op::StaticRef(class) => self.instantiate(module, class),
            _ => {}
        }
    }

    fn call(&mut self, selector: SelectorId) {
        self.selectors.insert(selector);
        self.pending.append(&mut self.waiting[selector]);
    }

    fn instantiate(&mut self, module: &Module, class: ClassId) {
        for ancestor in module.ancestry(class).take_while(|&ancestor| self.classes.insert(ancestor)) {
            self.pending.extend(module.classes[ancestor].deinit);
            for &(selector, method) in &module.classes[ancestor].methods {
                let is_called = self.selectors.contains(selector);
                if is_called { &mut self.pending } else { &mut self.waiting[selector] }.push(method);
            }
        }
    }
}
