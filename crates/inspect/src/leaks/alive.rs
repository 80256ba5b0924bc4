//! Why an object is still alive: the shortest path to it from a root.

use std::cmp::Reverse;

use arclight_runtime::{HeapEdge, Owner, Place};
use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;

use super::graph::{Graph, Node};
use super::links::{self, Hop};
use super::{Alive, Link, Path};
use crate::names::{Role, Wanted};

/// How the search first came to an object.
#[derive(Clone, Copy)]
struct Visit<'a> {
    node: Node,
    /// The position among the visits of the root that it came from, and of the object before it.
    root: u32,
    before: u32,
    /// None if a frame holds it.
    edge: Option<&'a HeapEdge>,
}

/// Explains the wanted objects, or every class instance.
pub(super) fn explain(graph: &Graph, wanted: Option<&Wanted>) -> Vec<Alive> {
    let visits = search(graph);
    let mut groups = IndexMap::<_, (usize, u64), FxBuildHasher>::default();
    for (position, visit) in visits.iter().enumerate() {
        let id = graph.id(visit.node);
        if wanted.map_or(graph.names.role(id.class) == Role::Instance, |wanted| wanted.includes(id)) {
            // The objects in frames have no names to tell them apart by.
            let root = visits[visit.root as usize].edge.map(|_| visit.root);
            let origin = hop_to(&visits, position).map(|hop| hop.origin(graph));
            groups.entry((id.class, root, origin)).or_insert((position, 0)).1 += 1;
        }
    }
    let groups = groups.into_iter().sorted_by_key(|&(_, (_, count))| Reverse(count));
    let alive = groups.map(|((class, ..), (nearest, count))| Alive {
        class: graph.names.class(class).to_owned(),
        count,
        path: path_to(graph, &visits, nearest),
    });
    alive.collect()
}

/// Visits what the roots reach, breadth first.
fn search<'a>(graph: &Graph<'a>) -> Vec<Visit<'a>> {
    let (mut is_seen, mut visits) = (vec![false; graph.len()], Vec::new());
    let mut is_new = |node: Node| !std::mem::replace(&mut is_seen[node as usize], true);
    let globals = graph.roots().map(|edge| (edge.target, Some(edge)));
    for (node, edge) in globals.chain(graph.in_frames.iter().map(|&node| (node, None))) {
        if is_new(node) {
            let position = visits.len() as u32;
            visits.push(Visit { node, root: position, before: position, edge });
        }
    }
    let mut before = 0;
    while let Some(&Visit { node, root, .. }) = visits.get(before as usize) {
        let edges = graph.edges(node).filter(|edge| is_new(edge.target));
        visits.extend(edges.map(|edge| Visit { node: edge.target, root, before, edge: Some(edge) }));
        before += 1;
    }
    visits
}

fn hop_to<'a>(visits: &[Visit<'a>], position: usize) -> Option<Hop<'a>> {
    let Visit { before, edge, .. } = visits[position];
    Some(Hop { from: visits[before as usize].node, edge: edge.filter(|_| before as usize != position)? })
}

fn path_to(graph: &Graph, visits: &[Visit], mut position: usize) -> Path {
    let mut hops = Vec::new();
    while let Some(hop) = hop_to(visits, position) {
        hops.push(hop);
        position = visits[position].before as usize;
    }
    hops.reverse();

    let (names, Visit { node, edge, .. }) = (graph.names, visits[position]);
    let global = edge.map(|edge| names.place(Place { owner: Owner::Globals, offset: edge.offset() }));
    let site = edge.map_or(graph.snapshot.objects[node as usize].site, |edge| edge.site);
    let (file, line) = names.file_and_line(names.span(site).line);
    let root = Link {
        from: None,
        via: global.unwrap_or_else(|| "a variable still in scope".to_owned()),
        is_capture: false,
        to: names.object(graph.id(node)),
        file,
        line,
        note: None,
    };
    let (within_root, rest) = hops.split_at(hops.iter().take_while(|hop| !hop.starts_link(graph)).count());
    let chain = links::split(graph, rest).collect_vec();
    links::path(1 + chain.len(), |index| match index.checked_sub(1) {
        None => links::extend(graph, root.clone(), within_root),
        Some(index) => links::describe(graph, chain[index]),
    })
}
