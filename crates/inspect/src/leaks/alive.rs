//! Why an object is still reachable: each root that leads to it, and each reference by which that arrives.

use std::cmp::Reverse;
use std::collections::VecDeque;

use arclight_runtime::{HeapEdge, Owner, Place};
use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::fix::Adviser;
use super::graph::{Graph, Node};
use super::links::{self, Hop, Origin, Root};
use super::{Action, Alive, Standing};

/// How many roots an object is followed from. Each takes a search of all that the object leads to.
const MAX_ROOTS: u8 = 8;

/// One arrival of the search at an object.
#[derive(Clone, Copy)]
struct Visit<'a> {
    node: Node,
    /// The position among the visits of the object before it, and the reference from there. None at the root.
    before: Option<(u32, &'a HeapEdge)>,
    /// The field or capture with which the last link starts. None within the root's own link.
    origin: Option<Origin>,
}

/// What the searches from all the roots know of an object.
#[derive(Clone, Copy, Default)]
struct Progress {
    /// The number, from 1, of the last search that came to it.
    search: u32,
    is_expanded: bool,
    roots: u8,
}

pub(super) fn explain(graph: &Graph, adviser: &Adviser, is_wanted: &dyn Fn(Node) -> bool) -> Vec<Alive> {
    let global = |edge: &HeapEdge| Root {
        name: graph.names.place(Place { owner: Owner::Globals, offset: edge.offset() }),
        node: edge.target,
        site: edge.site,
    };
    let in_frame = |&node: &Node| Root {
        name: "a variable still in scope".to_owned(),
        node,
        site: graph.snapshot.objects[node as usize].site,
    };
    let roots = graph.roots().map(global).chain(graph.marks.in_frames.iter().map(in_frame));
    let (mut progress, mut groups) = (graph.table(Progress::default()), IndexMap::<_, Alive, FxBuildHasher>::default());
    for (number, root) in (1..).zip(roots) {
        let (visits, mut counted) = (search(graph, root.node, number, is_wanted, &mut progress), FxHashSet::default());
        for (position, visit) in visits.iter().enumerate() {
            if is_wanted(visit.node) && counted.insert((visit.node, visit.origin)) {
                let key = (graph.id(visit.node).class, root.name.clone(), visit.origin);
                groups.entry(key).or_insert_with(|| describe(graph, adviser, &root, &visits, position)).count += 1;
            }
        }
    }
    groups.into_values().sorted_by_key(|alive| Reverse(alive.count)).collect()
}

/// Visits what one root reaches, breadth first, but goes through a wanted object only when there is nothing else to do.
/// Every reference to it that is met before then is one that does not depend on it, and gets a visit of its own.
fn search<'a>(
    graph: &Graph<'a>,
    root: Node,
    number: u32,
    is_wanted: &dyn Fn(Node) -> bool,
    progress: &mut [Progress],
) -> Vec<Visit<'a>> {
    let (mut visits, mut queues) = (Vec::<Visit>::new(), [VecDeque::new(), VecDeque::new()]);
    let mut arrivals = vec![Visit { node: root, before: None, origin: None }];
    loop {
        for visit in arrivals.drain(..).filter(|visit| graph.standing(visit.node) == Some(Standing::Reachable)) {
            let known = &mut progress[visit.node as usize];
            if known.search != number && known.roots < MAX_ROOTS {
                *known = Progress { search: number, is_expanded: false, roots: known.roots + 1 };
                queues[usize::from(is_wanted(visit.node))].push_back(visits.len() as u32);
                visits.push(visit);
            } else if known.search == number && !known.is_expanded && is_wanted(visit.node) {
                visits.push(visit);
            }
        }
        let Some(position) = queues.iter_mut().find_map(VecDeque::pop_front) else { return visits };
        let Visit { node: from, origin, .. } = visits[position as usize];
        progress[from as usize].is_expanded = true;
        arrivals.extend(graph.edges(from).map(|edge| {
            let hop = Hop { from, edge };
            let origin = if hop.starts_link(graph) { Some(hop.origin(graph)) } else { origin };
            Visit { node: edge.target, before: Some((position, edge)), origin }
        }));
    }
}

fn describe(graph: &Graph, adviser: &Adviser, root: &Root, visits: &[Visit], position: usize) -> Alive {
    let steps = std::iter::successors(visits[position].before, |&(before, _)| visits[before as usize].before);
    let mut hops = steps.map(|(before, edge)| Hop { from: visits[before as usize].node, edge }).collect_vec();
    hops.reverse();
    let fix = match links::split(graph, &hops).last().filter(|link| link[0].starts_link(graph)) {
        Some(link) => adviser.fix(link, false),
        None => {
            let advice = format!("take it out of `{}` when done, or keep only a weak reference there", root.name);
            adviser.fix_at(graph.names.span(root.site).line, Action::Clear, root.name.clone(), advice)
        }
    };
    let class = graph.names.class(graph.id(visits[position].node).class).to_owned();
    Alive { class, count: 0, path: links::rooted(graph, root.clone(), &hops), fix }
}
