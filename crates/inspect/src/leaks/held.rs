//! What is kept alive by something that will never let go.
//!
//! A *holder* is an object of the library that keeps itself alive until some event, as a task does until it ends.
//! Whatever can cause that event refers to it. So if no root reaches a holder, it holds what it has for good.

use std::collections::VecDeque;

use arclight_ir::ClassId;
use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::graph::{Graph, Node};
use super::links::{self, Hop};
use super::{Census, Held, Path};

/// One kind of holder.
struct Kind {
    /// The library's class, or a superclass of it.
    class: &'static str,
    /// The field that holds an object for as long as the holder waits.
    field: &'static str,
    /// The field with the frames or the closure whose line is reported.
    code: &'static str,
    what: &'static str,
    advice: &'static str,
}

const KINDS: &[Kind] = &[
    Kind {
        class: "_Task",
        field: "frame",
        code: "frame",
        what: "task that nothing can wake",
        advice: "end the wait: cancel the task, finish its stream or resume its continuation. If the owner should do that \
             in its `deinit`, capture it with `[weak self]`, and do not unwrap it before the wait",
    },
    Kind {
        class: "Timer",
        field: "_itself",
        code: "_block",
        what: "repeating timer",
        advice: "call `invalidate()`. If the owner should do that in its `deinit`, capture it with `[weak self]`",
    },
    Kind {
        class: "DispatchSource",
        field: "_alarm",
        code: "_block",
        what: "resumed dispatch source",
        advice: "call `cancel()`. If the owner should do that in its `deinit`, capture it with `[weak self]`",
    },
    Kind {
        class: "_Observer",
        field: "_itself",
        code: "_block",
        what: "notification observer",
        advice: "pass the token that `addObserver` returned to `removeObserver`. If the owner should do that in its \
             `deinit`, capture it with `[weak self]`",
    },
];

/// The holders among the objects that are not marked yet.
pub(super) fn holders(graph: &Graph) -> Vec<Node> {
    let classes = graph.names.module.classes.keys();
    let kinds = classes.map(|class| kind_of(graph, class)).collect_vec();
    if kinds.iter().all(Option::is_none) {
        return Vec::new();
    }
    let waits =
        |&node: &Node| kinds[graph.id(node).class as usize].and_then(|it| field(graph, node, it.field)).is_some();
    graph.leaked().filter(waits).collect()
}

fn kind_of(graph: &Graph, class: ClassId) -> Option<&'static Kind> {
    let module = graph.names.module;
    let mut in_library = module.ancestry(class).map(|it| &module.classes[it]).filter(|it| !it.span.is_user());
    in_library.find_map(|ancestor| KINDS.iter().find(|kind| *ancestor.name == *kind.class))
}

fn field(graph: &Graph, from: Node, name: &str) -> Option<Node> {
    let is_it = |&edge: &_| Hop { from, edge }.slot(graph).is_some_and(|slot| slot.name == name);
    graph.edges(from).find(is_it).map(|edge| edge.target)
}

/// The holders that keep class instances. Those of one kind that wait on one line are counted together.
pub(super) fn explain(graph: &Graph) -> Vec<Held> {
    let mut groups = IndexMap::<_, Held, FxBuildHasher>::default();
    for kept in &graph.held {
        let Some(kind) = kind_of(graph, ClassId::from_u32(graph.id(kept[0]).class)) else { continue };
        let instances = kept.iter().copied().filter(|&node| graph.names.is_own_instance(graph.id(node).class));
        let instances = instances.collect_vec();
        let Some(path) = (!instances.is_empty()).then_some(|| path_to_nearest(graph, kept)) else { continue };
        let line = waiting_line(graph, field(graph, kept[0], kind.code));
        let held = groups.entry((kind.class, line)).or_insert_with(|| {
            let (file, line) = graph.names.file_and_line(line);
            let (holder, advice) = (kind.what.to_owned(), kind.advice.to_owned());
            Held { holder, count: 0, file, line, instances: Census::new(), path: path(), advice }
        });
        held.count += 1;
        for node in instances {
            *held.instances.entry(graph.names.class(graph.id(node).class).to_owned()).or_default() += 1;
        }
    }
    groups.into_values().collect()
}

/// That of the innermost of the program's frames from `frame` on, or else of the closure that it is.
fn waiting_line(graph: &Graph, frame: Option<Node>) -> u32 {
    let class = |node| graph.names.declaration(graph.id(node));
    let frames = std::iter::successors(frame, |&node| field(graph, node, "callee").filter(|_| class(node).is_frame()));
    frames.map(|node| class(node).span.line).filter(|&line| line != 0).last().unwrap_or_default()
}

/// The way from the holder, which comes first in `kept`, to the nearest class instance there.
fn path_to_nearest(graph: &Graph, kept: &[Node]) -> Path {
    let mut came_by: FxHashMap<Node, Option<Hop>> = kept[1..].iter().map(|&node| (node, None)).collect();
    let (mut pending, mut end) = (VecDeque::from([kept[0]]), kept[0]);
    while !graph.names.is_own_instance(graph.id(end).class)
        && let Some(from) = pending.pop_front()
    {
        end = from;
        // A task also refers to the actor that it runs on, but the source shows only its functions' references.
        let is_hidden =
            |edge| from == kept[0] && Hop { from, edge }.slot(graph).is_some_and(|it| it.name == "executor");
        for edge in graph.edges(from).filter(|&edge| !is_hidden(edge)) {
            if let Some(unseen @ None) = came_by.get_mut(&edge.target) {
                *unseen = Some(Hop { from, edge });
                pending.push_back(edge.target);
            }
        }
    }
    let hop_to = |node: Node| came_by.get(&node).copied().flatten();
    let mut hops = std::iter::successors(hop_to(end), |hop| hop_to(hop.from)).collect_vec();
    hops.reverse();
    // The library's own objects come first, and are shown only if the program has no name for any on the way.
    let first = hops.iter().position(|hop| hop.starts_link(graph)).unwrap_or_default();
    let chain = links::split(graph, &hops[first..]).collect_vec();
    links::path(chain.len(), |index| links::describe(graph, chain[index]))
}
