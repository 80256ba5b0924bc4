//! The strong references of a snapshot: what the roots reach, and the cycles among the rest.
//!
//! Nothing here recurses, since a list may be millions of objects long.

use arclight_runtime::{HeapEdge, ObjectId, Snapshot, State, Strength, on_huge_pages};

use crate::names::Names;

/// The index of an object in the snapshot.
pub(super) type Node = u32;

/// In the search for cycles: an object that it has not met, and an object or a list of edges that it is done with.
const UNSEEN: u32 = 0;
const DONE: u32 = u32::MAX;

/// A snapshot, marked.
pub(super) struct Graph<'a> {
    pub snapshot: &'a Snapshot,
    pub names: &'a Names<'a>,
    /// The objects that frames held when the run ended.
    pub in_frames: Vec<Node>,
    /// The [holders](super::held) that no root reaches, each followed by what it keeps alive and no earlier one does.
    pub held: Vec<Vec<Node>>,
    is_leaked: Vec<bool>,
}

impl<'a> Graph<'a> {
    /// Frames are not in the snapshot. If any are left, a count that nothing else explains is theirs.
    pub fn new(snapshot: &'a Snapshot, names: &'a Names<'a>, has_frames: bool) -> Self {
        let is_leaked = snapshot.objects.iter().map(|object| object.state() == State::Live).collect();
        let mut graph = Self { snapshot, names, in_frames: Vec::new(), held: Vec::new(), is_leaked };
        graph.mark(graph.roots().map(|root| root.target).collect());
        if has_frames {
            graph.in_frames = graph.unexplained();
            graph.mark(graph.in_frames.clone());
        }
        for holder in super::held::holders(&graph) {
            let mut kept = Vec::new();
            graph.mark_and_visit(vec![holder], |node| kept.push(node));
            graph.held.extend(Some(kept).filter(|kept| !kept.is_empty()));
        }
        graph
    }

    pub fn len(&self) -> usize {
        self.is_leaked.len()
    }

    pub fn id(&self, node: Node) -> ObjectId {
        self.snapshot.objects[node as usize].id()
    }

    /// A value for each object.
    pub fn table<T: Clone>(&self, initial: T) -> Vec<T> {
        let mut table = self.stack();
        table.resize(self.len(), initial);
        table
    }

    /// Room for as many values as there are objects, so that a deep search never has to move them.
    fn stack<T>(&self) -> Vec<T> {
        on_huge_pages(Vec::with_capacity(self.len()))
    }

    pub fn is_leaked(&self, node: Node) -> bool {
        self.is_leaked[node as usize]
    }

    pub fn leaked(&self) -> impl Iterator<Item = Node> {
        (0..self.len() as Node).filter(|&node| self.is_leaked(node))
    }

    /// The strong references in globals.
    pub fn roots(&self) -> impl Iterator<Item = &'a HeapEdge> + use<'a> {
        self.snapshot.roots.iter().filter(is_strong)
    }

    /// The strong references that an object holds.
    pub fn edges(&self, node: Node) -> impl Iterator<Item = &'a HeapEdge> + use<'a> {
        self.snapshot.edges_of(node).iter().filter(is_strong)
    }

    fn mark(&mut self, pending: Vec<Node>) {
        self.mark_and_visit(pending, |_| {});
    }

    fn mark_and_visit(&mut self, mut pending: Vec<Node>, mut visit: impl FnMut(Node)) {
        while let Some(node) = pending.pop() {
            if std::mem::take(&mut self.is_leaked[node as usize]) {
                visit(node);
                pending.extend(self.edges(node).map(|edge| edge.target));
            }
        }
    }

    /// The leaked objects with a strong count that neither a reference nor a manual retain accounts for.
    pub fn unexplained(&self) -> Vec<Node> {
        let mut explained = self.table(0);
        let referred = self.leaked().flat_map(|node| self.edges(node)).map(|edge| edge.target);
        let retained = self.snapshot.manual_retains.iter().map(|retain| retain.0);
        referred.chain(retained).for_each(|node| explained[node as usize] += 1);
        let is_unexplained = |&node: &Node| self.snapshot.objects[node as usize].strong > explained[node as usize];
        self.leaked().filter(is_unexplained).collect()
    }

    /// Visits each strongly connected component of the leaked objects that holds a cycle, by Tarjan's algorithm.
    pub fn for_each_cycle(&self, mut visit: impl FnMut(&[Node])) {
        // A node's rank is one more than its position in `open`, and `low` is the lowest rank that it is known to
        // reach. `callers` holds the rank of each node on the path, and the edge at which it goes on.
        let (mut low, mut open, mut callers) = (self.stack::<u32>(), self.stack::<Node>(), self.stack::<(u32, u32)>());
        low.extend(self.is_leaked.iter().map(|&is_leaked| if is_leaked { UNSEEN } else { DONE }));
        for start in 0..self.len() as Node {
            let mut entering = (low[start as usize] == UNSEEN).then_some(start);
            // The lowest rank that the node just left reaches.
            let mut reached = DONE;
            loop {
                let entered = entering.take().map(|node| {
                    open.push(node);
                    (low[node as usize], reached) = (open.len() as u32, DONE);
                    (open.len() as u32, 0)
                });
                let Some((rank, mut edge)) = entered.or_else(|| callers.pop()) else { break };
                let node = open[rank as usize - 1];
                reached = reached.min(low[node as usize]);
                if edge != DONE {
                    (entering, edge) = self.next_unseen(node, edge, &low, &mut reached);
                }
                low[node as usize] = reached;
                if entering.is_some() {
                    callers.push((rank, edge));
                } else if reached == rank {
                    let component = &open[rank as usize - 1..];
                    if component.len() > 1 || self.edges(node).any(|edge| edge.target == node) {
                        visit(component);
                    }
                    open.drain(rank as usize - 1..).for_each(|member| low[member as usize] = DONE);
                }
            }
        }
    }

    /// The next unseen target of the node's edges from `first` on, and the position of the one after that, if any.
    /// Looking ahead spares a second read of the edges on the way back. Lowers `reached` by the edges that it passes.
    #[inline]
    fn next_unseen(&self, node: Node, first: u32, low: &[u32], reached: &mut u32) -> (Option<Node>, u32) {
        let mut unseen = None;
        for (position, edge) in (first..).zip(&self.snapshot.edges_of(node)[first as usize..]) {
            match low[edge.target as usize] {
                _ if !is_strong(&edge) => {}
                UNSEEN if unseen.is_some() => return (unseen, position),
                UNSEEN => unseen = Some(edge.target),
                rank => *reached = rank.min(*reached),
            }
        }
        (unseen, DONE)
    }
}

fn is_strong(edge: &&HeapEdge) -> bool {
    edge.strength() == Strength::Strong
}
