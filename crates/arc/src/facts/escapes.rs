//! Which values' objects may be reached through anything but the value itself and the calls that it is lent to.

use arclight_ir::*;
use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use super::CallGraph;
use super::graph::{self, Edges};

/// The values that escape. They are those of the module as it stood, since any pass may add values.
pub struct Escapes {
    nodes: FxHashMap<Node, usize>,
    escaping: FixedBitSet,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Node {
    /// Where everything that escapes goes.
    Outside,
    Value(FuncId, Value),
    Argument(SelectorId, usize),
}

impl Escapes {
    /// Follows each reference into the parameters that it is lent to.
    pub fn new(module: &Module, calls: &CallGraph) -> Self {
        let mut nodes = FxHashMap::from_iter([(Node::Outside, 0)]);
        let mut sources: Edges = vec![Vec::new()];
        let mut flows = |from: Node, to: Node| {
            let [from, to] = [from, to].map(|node| {
                let next = nodes.len();
                *nodes.entry(node).or_insert(next)
            });
            sources.resize(nodes.len(), Vec::new());
            sources[to].push(from);
        };
        let parameter = |id: FuncId, index: usize| Node::Value(id, module.functions[id].params()[index]);

        for (id, function) in module.functions.iter() {
            for (_, data) in function.body() {
                for (index, operand) in data.operands().enumerate().filter(|&(_, operand)| function.is_counted(operand))
                {
                    // A block parameter may hold last trip's object while the loop makes the next.
                    let is_handed_on = index >= data.args.len() || module.consumes(function, data.op, index);
                    let target = match data.op {
                        _ if is_handed_on => Node::Outside,
                        Op::Apply(callee) => parameter(callee, index),
                        Op::ClassMethod(selector) => Node::Argument(selector, index),
                        Op::Return | Op::Weaken | Op::ManualRetain | Op::ApplyExtern(_) | Op::Convert(_) => {
                            Node::Outside
                        }
                        _ => continue,
                    };
                    flows(Node::Value(id, operand), target);
                }
            }
        }
        for selector in module.selectors.keys() {
            for &method in calls.implementations(selector) {
                for index in 0..module.functions[method].params().len() {
                    flows(Node::Argument(selector, index), parameter(method, index));
                }
            }
        }
        Self { escaping: graph::reachable(&sources, [0]), nodes }
    }

    /// Whether a deinit of an object of exactly this class lets `self` escape.
    pub(crate) fn in_deinit(&self, module: &Module, class: ClassId) -> bool {
        let mut deinits = module.ancestry(class).filter_map(|ancestor| module.classes[ancestor].deinit);
        deinits.any(|deinit| self.contains(deinit, module.functions[deinit].params()[0]))
    }

    /// Whether `value` of `function` escapes.
    pub fn contains(&self, function: FuncId, value: Value) -> bool {
        self.nodes.get(&Node::Value(function, value)).is_some_and(|&node| self.escaping.contains(node))
    }
}
