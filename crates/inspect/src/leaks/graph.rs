//! The strong references of a snapshot: what each object refers to, and the cycles among them.
//!
//! Nothing here recurses, since a list may be millions of objects long.

use arclight_runtime::{HeapEdge, ObjectId, Snapshot, State, Strength, on_huge_pages};

use super::holders::Waiting;
use super::links::Hop;
use super::mark::Marks;
use super::{Census, Standing};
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
    /// The library's objects that wait for something, whatever reaches them.
    pub waiting: Waiting,
    pub marks: Marks,
}

impl<'a> Graph<'a> {
    pub fn new(snapshot: &'a Snapshot, names: &'a Names<'a>, has_returned: bool) -> Self {
        let mut graph = Self { snapshot, names, waiting: Waiting::default(), marks: Marks::default() };
        graph.waiting = Waiting::find(&graph);
        graph.marks = Marks::new(&graph, has_returned);
        graph
    }

    pub fn len(&self) -> usize {
        self.snapshot.objects.len()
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

    /// None for an object whose `deinit` has begun.
    pub fn standing(&self, node: Node) -> Option<Standing> {
        self.marks.standings[node as usize]
    }

    pub fn is_leaked(&self, node: Node) -> bool {
        self.standing(node) == Some(Standing::Leaked)
    }

    pub fn is_own_instance(&self, node: Node) -> bool {
        self.names.is_own_instance(self.id(node).class)
    }

    /// Whether the object is of the library's class `name`, with any generic arguments.
    pub fn is_library(&self, node: Node, name: &str) -> bool {
        let class = self.id(node).class;
        !self.names.is_own(class) && self.names.class(class).split('<').next() == Some(name)
    }

    pub fn live(&self) -> impl Iterator<Item = Node> {
        (0..).zip(&self.snapshot.objects).filter(|(_, object)| object.state() == State::Live).map(|(node, _)| node)
    }

    pub fn census(&self, nodes: impl IntoIterator<Item = Node>) -> Census {
        let mut counts = vec![0; self.names.module.classes.len()];
        nodes.into_iter().for_each(|node| counts[self.id(node).class as usize] += 1);
        let present = (0..).zip(counts).filter(|&(_, count)| count > 0);
        present.map(|(class, count)| (self.names.class(class).to_owned(), count)).collect()
    }

    /// The strong references in globals.
    pub fn roots(&self) -> impl Iterator<Item = &'a HeapEdge> + use<'a> {
        self.snapshot.roots.iter().filter(is_strong)
    }

    /// The strong references that an object holds.
    pub fn edges(&self, node: Node) -> impl Iterator<Item = &'a HeapEdge> + use<'a> {
        self.snapshot.edges_of(node).iter().filter(is_strong)
    }

    /// The strong reference in the field `name`, unless that is nil.
    pub fn field(&self, from: Node, name: &str) -> Option<&'a HeapEdge> {
        self.edges(from).find(|&edge| Hop { from, edge }.slot(self).is_some_and(|slot| slot.name == name))
    }

    /// The objects with a strong count that neither a reference nor a manual retain accounts for.
    pub fn unexplained(&self) -> Vec<Node> {
        let mut explained = self.table(0);
        let referred = self.snapshot.edges.iter().filter(is_strong).chain(self.roots()).map(|edge| edge.target);
        let retained = self.snapshot.manual_retains.iter().map(|retain| retain.0);
        referred.chain(retained).for_each(|node| explained[node as usize] += 1);
        self.live().filter(|&node| self.snapshot.objects[node as usize].strong > explained[node as usize]).collect()
    }

    /// Visits each strongly connected component of some objects that holds a cycle, by Tarjan's algorithm.
    pub fn for_each_cycle(&self, is_included: impl Fn(Node) -> bool, mut visit: impl FnMut(&[Node])) {
        // A node's rank is one more than its position in `open`, and `low` is the lowest rank that it is known to
        // reach. `callers` holds the rank of each node on the path, and the edge at which it goes on.
        let (mut low, mut open, mut callers) = (self.stack::<u32>(), self.stack::<Node>(), self.stack::<(u32, u32)>());
        low.extend((0..self.len() as Node).map(|node| if is_included(node) { UNSEEN } else { DONE }));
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
