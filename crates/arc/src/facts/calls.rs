//! The call graph. A closure is an object and calling it is a method call, so its targets are known like any others.

use arclight_ir::*;
use cranelift_entity::{EntityRef, EntitySet, SecondaryMap};
use itertools::Itertools;

use super::Classes;
use super::graph::{self, Edges};

/// Who may call whom.
pub struct CallGraph {
    /// The functions in groups that may call each other, callees before callers.
    pub components: Vec<Vec<FuncId>>,
    /// The indices of those groups, in layers whose calls lead only into earlier layers, or stay in their group.
    pub layers: Vec<Vec<usize>>,
    implementations: SecondaryMap<SelectorId, Vec<FuncId>>,
    callers: SecondaryMap<FuncId, Vec<FuncId>>,
    recursive: EntitySet<FuncId>,
    pinned: EntitySet<FuncId>,
}

impl CallGraph {
    pub(super) fn new(module: &Module, classes: &Classes) -> Self {
        let mut implementations = SecondaryMap::<SelectorId, Vec<FuncId>>::new();
        for class in classes.instances(ClassId::ANY).iter().flat_map(|&class| module.ancestry(class)).unique() {
            module.classes[class].methods.iter().for_each(|&(selector, method)| implementations[selector].push(method));
        }

        // Selectors are nodes too, after the functions, so that edges do not multiply as calls times targets.
        let function_count = module.functions.len();
        let callee = |op| match op {
            Op::Apply(callee) => Some(callee.index()),
            Op::ClassMethod(selector) => Some(function_count + selector.index()),
            _ => None,
        };
        let calls =
            module.map_functions(|_, function| function.body().filter_map(|(_, data)| callee(data.op)).collect());
        let dispatches = module
            .selectors
            .keys()
            .map(|selector| implementations[selector].iter().map(|method| method.index()).collect());
        let edges: Edges = calls.into_iter().chain(dispatches).collect();

        let mut callers = SecondaryMap::<FuncId, Vec<FuncId>>::new();
        for (caller, callees) in module.functions.keys().zip(&edges) {
            for callee in callees.iter().filter(|&&node| node < function_count) {
                callers[FuncId::new(*callee)].push(caller);
            }
        }

        let (mut components, mut recursive) = (Vec::new(), EntitySet::new());
        let (mut layers, mut heights) = (Vec::new(), vec![0; edges.len()]);
        for nodes in graph::components(&edges) {
            let layer = nodes.iter().flat_map(|&node| &edges[node]).map(|&callee| heights[callee]).max().unwrap_or(0);
            nodes.iter().for_each(|&node| heights[node] = layer + 1);
            layers.resize_with(layers.len().max(layer + 1), Vec::new);
            let functions = nodes.iter().copied().filter(|&node| node < function_count).map(FuncId::new).collect_vec();
            if nodes.len() > 1 || edges[nodes[0]].contains(&nodes[0]) {
                recursive.extend(functions.iter().copied());
            }
            if !functions.is_empty() {
                layers[layer].push(components.len());
                components.push(functions);
            }
        }

        let mut pinned = EntitySet::new();
        pinned.extend(module.exports.iter().copied());
        pinned.extend(module.functions.iter().filter(|(_, function)| function.relocates).map(|(id, _)| id));
        for class in module.classes.values() {
            pinned.extend(class.methods.iter().map(|method| method.1).chain(class.deinit));
        }
        Self { components, layers, implementations, callers, recursive, pinned }
    }

    /// The functions that `selector` may call, on any receiver.
    pub fn implementations(&self, selector: SelectorId) -> &[FuncId] {
        &self.implementations[selector]
    }

    /// The function of each `apply` of `function`.
    pub(crate) fn callers(&self, function: FuncId) -> &[FuncId] {
        &self.callers[function]
    }

    /// Whether `function` may call itself, directly or not.
    pub fn is_recursive(&self, function: FuncId) -> bool {
        self.recursive.contains(function)
    }

    /// Whether the function's signature cannot change: something other than `apply` may call it, or it makes a promise.
    pub fn is_pinned(&self, function: FuncId) -> bool {
        self.pinned.contains(function)
    }
}
