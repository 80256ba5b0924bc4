//! Control-flow graphs whose nodes hold only what happens to variables.

mod exprs;
mod stmts;

use arclight_syntax::Span;
use cranelift_entity::{EntitySet, PrimaryMap, entity_impl};

use super::Function;
use super::path::{Path, Root};
use crate::model::visit::read::Visitor;
use crate::{Block, ClosureId, JumpTarget};

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct NodeId(u32);
entity_impl!(NodeId);

/// Code that has a graph of its own.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Unit {
    Function,
    Closure(ClosureId),
    Defer,
}

pub(super) struct Graph<'a> {
    pub unit: Unit,
    pub block: &'a Block,
    pub nodes: PrimaryMap<NodeId, Node>,
    /// Reached by running off the end of the block.
    pub end: NodeId,
    /// For each `guard`, the node reached by running off the end of its `else`, and that block's span.
    pub guard_ends: Vec<(NodeId, Span)>,
}

#[derive(Default)]
pub(super) struct Node {
    pub events: Vec<(Event, Span)>,
    pub successors: Vec<NodeId>,
}

#[derive(Clone)]
pub(super) enum Event {
    /// A variable comes into scope without a value.
    Declare(Root),
    /// A variable comes into scope with a value.
    Bind(Root),
    Use(Use, Path),
    Yield,
    SuperInit,
    SelfInit,
    /// The unit finishes normally.
    Return,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Use {
    Read,
    /// Replaces the whole value, or gives the first.
    Write,
    /// Reads and writes.
    Modify,
    /// By a closure, a nested function or a `defer`.
    Capture,
    Consume,
}

impl Graph<'_> {
    pub const ENTRY: NodeId = NodeId(0);

    /// The reachable nodes, each before its successors except along a loop's back edge.
    pub fn reverse_postorder(&self) -> Vec<NodeId> {
        let mut order = Vec::new();
        let mut seen = EntitySet::new();
        let mut stack = vec![(Graph::ENTRY, self.nodes[Graph::ENTRY].successors.iter())];
        while let Some((node, successors)) = stack.last_mut() {
            match successors.find(|&&successor| seen.insert(successor)) {
                Some(&successor) => stack.push((successor, self.nodes[successor].successors.iter())),
                None => {
                    order.push(*node);
                    stack.pop();
                }
            }
        }
        order.reverse();
        order
    }

    pub fn events(&self) -> impl Iterator<Item = &Event> {
        self.nodes.values().flat_map(|node| &node.events).map(|(event, _)| event)
    }
}

/// The graphs of a function, and of each closure, nested function and `defer` in it.
pub(super) fn build_all<'a>(function: &Function<'a>) -> impl Iterator<Item = Graph<'a>> {
    let roots = function.roots().map(|(nested, block)| (nested.map_or(Unit::Function, Unit::Closure), block));
    let mut pending: Vec<_> = roots.collect();
    std::iter::from_fn(move || {
        let (unit, block) = pending.pop()?;
        Some(Builder::build(function, unit, block, &mut pending))
    })
}

/// What may jump to a [`Destination`].
#[derive(Clone, Copy, PartialEq, Eq)]
enum Jump {
    Break(JumpTarget),
    Continue(JumpTarget),
    Fallthrough,
    Throw,
    Produce,
    /// Finding nil in an optional chain.
    LeaveChain,
}

struct Destination {
    jump: Jump,
    node: NodeId,
    /// How many of the builder's `deferred` uses stay pending there.
    deferred: usize,
}

struct Builder<'f, 'a> {
    function: &'f Function<'a>,
    graph: Graph<'a>,
    current: NodeId,
    destinations: Vec<Destination>,
    /// The variables that the `defer`s in scope will use on the way out.
    deferred: Vec<(Root, Span)>,
    inner_units: &'f mut Vec<(Unit, &'a Block)>,
}

impl<'f, 'a> Builder<'f, 'a> {
    fn build(
        function: &'f Function<'a>,
        unit: Unit,
        block: &'a Block,
        inner_units: &'f mut Vec<(Unit, &'a Block)>,
    ) -> Graph<'a> {
        let mut nodes = PrimaryMap::new();
        let current = nodes.push(Node::default());
        let graph = Graph { unit, block, nodes, end: current, guard_ends: Vec::new() };
        let mut builder =
            Builder { function, graph, current, destinations: Vec::new(), deferred: Vec::new(), inner_units };
        builder.block(block);
        builder.emit(Event::Return, block.span.last_byte());
        Graph { end: builder.current, ..builder.graph }
    }

    fn emit(&mut self, event: Event, span: Span) {
        self.graph.nodes[self.current].events.push((event, span));
    }

    fn new_node(&mut self) -> NodeId {
        self.graph.nodes.push(Node::default())
    }

    /// Adds an edge to `target`, and goes on in a node that nothing reaches.
    fn go_to(&mut self, target: NodeId) {
        self.graph.nodes[self.current].successors.push(target);
        self.diverge();
    }

    /// Adds an edge to `target`, and goes on there.
    fn enter(&mut self, target: NodeId) {
        self.graph.nodes[self.current].successors.push(target);
        self.current = target;
    }

    /// Control may go to `target` from here, or go on.
    fn may_go_to(&mut self, target: NodeId) {
        self.graph.nodes[self.current].successors.push(target);
        let next = self.new_node();
        self.enter(next);
    }

    fn diverge(&mut self) {
        self.current = self.new_node();
    }

    /// Builds `inner` with `node` as the destination of `jump`.
    fn with_destination(&mut self, jump: Jump, node: NodeId, inner: impl FnOnce(&mut Self)) {
        self.destinations.push(Destination { jump, node, deferred: self.deferred.len() });
        inner(self);
        self.destinations.pop();
    }

    /// Builds `inner`, which `jump` leaves for the code after it.
    fn leavable(&mut self, jump: Jump, inner: impl FnOnce(&mut Self)) {
        let after = self.new_node();
        self.with_destination(jump, after, inner);
        self.enter(after);
    }

    /// A jump without a destination, such as an uncaught throw, leaves the unit.
    fn jump(&mut self, jump: Jump) {
        match self.destinations.iter().rfind(|destination| destination.jump == jump) {
            Some(&Destination { node, deferred, .. }) => {
                self.run_defers(deferred);
                self.go_to(node);
            }
            None => {
                self.run_defers(0);
                self.diverge();
            }
        }
    }

    fn may_jump(&mut self, jump: Jump) {
        let next = self.new_node();
        self.may_go_to(next);
        self.jump(jump);
        self.current = next;
    }

    fn run_defers(&mut self, keep: usize) {
        let uses = self.deferred[keep..].iter().map(|&(root, span)| (Event::Use(Use::Capture, root.into()), span));
        self.graph.nodes[self.current].events.extend(uses);
    }
}
