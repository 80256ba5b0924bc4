//! What the program can reach, how often it may run, and where it may recurse.

use arclight_ir::analysis::Cfg;
use arclight_ir::*;
use arclight_runtime::abi::MAX_WORDS;
use cranelift_entity::{EntitySet, SecondaryMap};
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

type Set<T> = IndexSet<T, FxBuildHasher>;

/// What runs fewer times than this is cheaper to compile quickly than well.
const OFTEN: u32 = 256;

#[derive(Default)]
pub struct Reach {
    pub functions: Set<FuncId>,
    pub externs: Set<ExternId>,
    pub selectors: Set<SelectorId>,
    pub strings: Set<StringId>,
    /// The classes that have objects, starting with string bytes.
    pub instantiated: Set<ClassId>,
    /// Those whose objects can die.
    pub allocated: EntitySet<ClassId>,
    pub on_stack: EntitySet<ClassId>,
    pub statics: Set<ClassId>,
    pub tested: Set<ClassId>,
    /// The class of each reference that is weakened, and what it becomes.
    pub weakened: Set<(ClassId, Strength)>,
    /// Each instantiated class that implements a selector, with its method.
    pub implementations: SecondaryMap<SelectorId, Vec<(ClassId, FuncId)>>,
    /// Every cycle of calls passes through one of these.
    pub checks_stack: EntitySet<FuncId>,
    /// Each function with a loop over floats, and a slow path that it calls there. No float survives an ordinary call in
    /// a register, so the loop would keep them all on the stack.
    pub rare_calls: Set<(FuncId, FuncId)>,
    nodes: Set<Node>,
    /// For each node, those that it runs, and how many times for each of its own runs.
    edges: Vec<Vec<(usize, u32)>>,
    /// For each node, a bound on how many times it runs, up to [`OFTEN`].
    runs: Vec<u32>,
}

/// A class runs whenever one of its objects is made.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Node {
    Host,
    Function(FuncId),
    Selector(SelectorId),
    Class(ClassId),
}

impl Reach {
    pub fn new(module: &Module, roots: &[FuncId]) -> Self {
        let mut reach = Self::default();
        reach.instantiate(module, ClassId::BYTES);
        reach.allocated.insert(ClassId::BYTES);
        for &root in roots {
            reach.link(Node::Host, Node::Function(root), 1);
        }
        let mut next = 0;
        while let Some(&node) = reach.nodes.get_index(next) {
            reach.visit(module, node);
            next += 1;
        }
        reach.bound_runs();
        reach.break_cycles();
        reach
    }

    pub fn runs_often(&self, function: FuncId) -> bool {
        self.is_often(Node::Function(function))
    }

    pub fn has_many_objects(&self, class: ClassId) -> bool {
        self.is_often(Node::Class(class))
    }

    fn is_often(&self, node: Node) -> bool {
        self.nodes.get_index_of(&node).is_some_and(|index| self.runs[index] >= OFTEN)
    }

    fn link(&mut self, from: Node, to: Node, times: u32) {
        let (from, to) = (self.nodes.insert_full(from).0, self.nodes.insert_full(to).0);
        self.edges.resize_with(self.nodes.len(), Vec::new);
        self.edges[from].push((to, times));
    }

    fn visit(&mut self, module: &Module, node: Node) {
        match node {
            Node::Host => {}
            Node::Function(function) => self.visit_function(module, function),
            Node::Selector(selector) => {
                self.selectors.insert(selector);
                for (_, method) in self.implementations[selector].clone() {
                    self.link(node, Node::Function(method), 1);
                }
            }
            Node::Class(class) => {
                self.instantiate(module, class);
                self.allocated.insert(class);
                for deinit in module.ancestry(class).filter_map(|class| module.classes[class].deinit) {
                    self.link(node, Node::Function(deinit), 1);
                    // Any release may call it, which the graph does not show.
                    self.checks_stack.insert(deinit);
                }
            }
        }
    }

    fn instantiate(&mut self, module: &Module, class: ClassId) {
        if !self.instantiated.insert(class) {
            return;
        }
        for &(selector, method) in module.ancestry(class).flat_map(|class| &module.classes[class].methods) {
            let is_overridden = self.implementations[selector].last().is_some_and(|last| last.0 == class);
            if !is_overridden {
                self.implementations[selector].push((class, method));
                if self.selectors.contains(&selector) {
                    self.link(Node::Selector(selector), Node::Function(method), 1);
                }
            }
        }
    }

    fn visit_function(&mut self, module: &Module, id: FuncId) {
        self.functions.insert(id);
        let function = &module.functions[id];
        let cycles = Cycles::new(function);
        for &block in &cycles.cfg.order {
            let times = if cycles.repeats.contains(block) { OFTEN } else { 1 };
            for &inst in &function.blocks[block].insts {
                self.visit_inst(module, id, &function.insts[inst], times);
            }
        }
        let blocks = cycles.cfg.order.iter().filter(|&&block| cycles.repeats.contains(block));
        let in_loops = blocks.flat_map(|&block| &function.blocks[block].insts).map(|&inst| &function.insts[inst]);
        let mut results = in_loops.clone().flat_map(|data| &data.results);
        if results.any(|&result| matches!(function.ty(result), Type::F32 | Type::F64)) {
            let fits = |&callee: &FuncId| module.functions[callee].signature.results.len() <= MAX_WORDS;
            let callees = in_loops.filter_map(|data| module.slow_path(data.op)).filter(fits);
            self.rare_calls.extend(callees.map(|callee| (id, callee)));
        }
    }

    fn visit_inst(&mut self, module: &Module, id: FuncId, inst: &InstData, times: u32) {
        let node = Node::Function(id);
        let reference = |value| module.functions[id].ty(value).reference();
        match inst.op {
            Op::Apply(callee) => self.link(node, Node::Function(callee), times),
            Op::ClassMethod(selector) => self.link(node, Node::Selector(selector), times),
            Op::ApplyExtern(external) => {
                self.externs.insert(external);
                if inst.results.iter().any(|&result| reference(result).is_some()) {
                    self.link(node, Node::Class(ClassId::BYTES), times);
                }
                if let Some(selector) = module.externs[external].spawns {
                    self.link(node, Node::Selector(selector), times);
                }
            }
            Op::AllocRef(class, placement) => {
                self.link(node, Node::Class(class), times);
                if placement == Placement::Stack {
                    self.on_stack.insert(class);
                }
            }
            Op::StaticRef(class) => {
                self.instantiate(module, class);
                self.statics.insert(class);
            }
            Op::StringLiteral(text) => _ = self.strings.insert(text),
            Op::IsInstance(class) => _ = self.tested.insert(class),
            Op::Weaken => {
                let weakened = reference(inst.args[0]).zip(reference(inst.results[0]));
                self.weakened.extend(weakened.map(|(from, to)| (from.class, to.strength)));
            }
            Op::StoreWeak => self.weakened.extend(reference(inst.args[0]).map(|from| (from.class, Strength::Weak))),
            _ => {}
        }
    }

    /// Adds up the runs in topological order. What that order never reaches is in or under a cycle.
    fn bound_runs(&mut self) {
        let mut waiting = vec![0; self.nodes.len()];
        self.edges.iter().flatten().for_each(|&(target, _)| waiting[target] += 1);
        self.runs = waiting.iter().map(|&callers| u32::from(callers == 0)).collect();
        let mut ready: Vec<_> = (0..waiting.len()).filter(|&node| waiting[node] == 0).collect();
        while let Some(node) = ready.pop() {
            for &(target, times) in &self.edges[node] {
                self.runs[target] = OFTEN.min(self.runs[target] + self.runs[node] * times);
                waiting[target] -= 1;
                if waiting[target] == 0 {
                    ready.push(target);
                }
            }
        }
        self.runs.iter_mut().zip(waiting).filter(|(_, waiting)| *waiting > 0).for_each(|(runs, _)| *runs = OFTEN);
    }

    /// Every cycle has a back edge in a depth-first search, and every edge has a function at one end.
    fn break_cycles(&mut self) {
        let (mut seen, mut on_path) = (vec![false; self.nodes.len()], vec![false; self.nodes.len()]);
        let mut path: Vec<_> = self.edges.first().map(|edges| (0, edges.iter())).into_iter().collect();
        while let Some((node, edges)) = path.last_mut() {
            match edges.next() {
                Some(&(target, _)) if on_path[target] => {
                    if let (Node::Function(function), _) | (_, Node::Function(function)) =
                        (self.nodes[target], self.nodes[*node])
                    {
                        self.checks_stack.insert(function);
                    }
                }
                Some(&(target, _)) if !seen[target] => {
                    (seen[target], on_path[target]) = (true, true);
                    path.push((target, self.edges[target].iter()));
                }
                Some(_) => {}
                None => {
                    on_path[*node] = false;
                    path.pop();
                }
            }
        }
    }
}

/// Where one function's blocks may run again. Unlike natural loops, this also sees a cycle with two ways in.
pub struct Cycles {
    pub cfg: Cfg,
    /// Every cycle passes through one of these.
    pub headers: EntitySet<Block>,
    /// The blocks that lie between the two ends of an edge that goes back.
    pub repeats: EntitySet<Block>,
}

impl Cycles {
    pub fn new(function: &Function) -> Self {
        let cfg = Cfg::new(function);
        let (mut headers, mut repeats) = (EntitySet::new(), EntitySet::new());
        let mut earliest = u32::MAX;
        for &block in cfg.order.iter().rev() {
            for edge in function.edges(block).iter().filter(|edge| cfg.rank(edge.target) <= cfg.rank(block)) {
                headers.insert(edge.target);
                earliest = earliest.min(cfg.rank(edge.target));
            }
            if earliest <= cfg.rank(block) {
                repeats.insert(block);
            }
        }
        Self { cfg, headers, repeats }
    }
}
