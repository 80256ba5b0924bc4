//! The two graph walks that the facts need.

use fixedbitset::FixedBitSet;
use petgraph::graph::{DiGraph, NodeIndex};

/// Each node's successors.
pub(super) type Edges = Vec<Vec<usize>>;

/// The nodes that `roots` can reach, themselves included.
pub(super) fn reachable(edges: &Edges, roots: impl IntoIterator<Item = usize>) -> FixedBitSet {
    let mut reached = FixedBitSet::with_capacity(edges.len());
    let mut pending: Vec<_> = roots.into_iter().collect();
    while let Some(node) = pending.pop() {
        if !reached.put(node) {
            pending.extend(&edges[node]);
        }
    }
    reached
}

/// The same graph with every edge turned round.
pub(super) fn reversed(edges: &Edges) -> Edges {
    let mut reversed = vec![Vec::new(); edges.len()];
    for (source, targets) in edges.iter().enumerate() {
        targets.iter().for_each(|&target| reversed[target].push(source));
    }
    reversed
}

/// The strongly connected components, each after all those that it has edges to.
pub(super) fn components(edges: &Edges) -> Vec<Vec<usize>> {
    let mut graph = DiGraph::<(), (), usize>::default();
    for _ in edges {
        graph.add_node(());
    }
    for (source, targets) in edges.iter().enumerate() {
        graph.extend_with_edges(targets.iter().map(|&target| (source, target)));
    }
    let components = petgraph::algo::kosaraju_scc(&graph);
    components.into_iter().map(|nodes| nodes.into_iter().map(NodeIndex::index).collect()).collect()
}
