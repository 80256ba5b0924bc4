//! Reads a suspended task: where it waits, for what, and which objects it was given.

use arclight_ir::ClassKind;
use arclight_runtime::Strength;
use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::Action;
use super::graph::{Graph, Node};
use super::holders::Kind;
use super::links::Hop;
use crate::names::{Role, without_repeat};

pub(super) const TASK: Kind = Kind {
    what: "task",
    verb: "started",
    is_work: true,
    is_rooted: false,
    reason: Some("the program can no longer reach anything that could wake it"),
    action: Action::Cancel,
    advice: "cancel the task, or let it run to its end",
};

const SLEEPER: Kind = Kind { what: "sleeping task", ..TASK };

const READER: Kind = Kind {
    what: "task that waits for a stream",
    reason: Some("the program can no longer reach the stream's continuation or the task's handle"),
    advice: "keep the task's handle and call `cancel()` when its work is done, or call `finish()` on the stream's \
             continuation. The `deinit` of an object that it holds is too late",
    ..TASK
};

/// A reader whose stream can still be fed. Like an observer, it is woken only to wait again.
pub(super) const LISTENER: Kind = Kind {
    what: "task that loops over a stream",
    is_rooted: true,
    reason: Some("each element only starts the next wait, and the program can no longer reach the task's handle"),
    ..READER
};

const AWAITER: Kind = Kind {
    what: "task that waits for another task",
    reason: Some("that task never ends"),
    action: Action::Wake,
    advice: "end the wait of the other task. A group and an `async let` wait for a child even after cancelling it",
    ..TASK
};

pub(super) const CONTINUED: Kind = Kind {
    what: "task that waits for a continuation",
    reason: Some("the program can no longer reach the continuation"),
    action: Action::Wake,
    advice: "resume the continuation on every path. Cancelling the task does not, unless its cancellation handler does",
    ..TASK
};

/// The library's functions that a task can wait in, outermost first.
const WAITS: [(&str, &Kind); 5] = [
    ("_StreamState", &READER),
    ("_Promise", &CONTINUED),
    ("_Future", &AWAITER),
    ("_Group", &AWAITER),
    ("_sleepTask", &SLEEPER),
];

/// The frames of a task, outermost first.
fn frames<'g>(graph: &'g Graph, task: Node) -> impl Iterator<Item = Node> + use<'g> {
    let callee = |&frame: &Node| graph.field(frame, "callee").map(|edge| edge.target);
    std::iter::successors(graph.field(task, "frame").map(|edge| edge.target), callee)
}

/// Those of the program's own functions.
pub(super) fn own_frames(graph: &Graph, task: Node) -> Vec<Node> {
    frames(graph, task).filter(|&frame| graph.names.is_own(graph.id(frame).class)).collect()
}

/// What a task waits for, and the line of the innermost of the program's functions.
pub(super) fn wait_of(graph: &Graph, task: Node) -> (&'static Kind, u32) {
    let classes = frames(graph, task).map(|frame| graph.names.declaration(graph.id(frame))).collect_vec();
    let innermost = classes.iter().rposition(|class| class.span.is_user());
    let below = &classes[innermost.map_or(0, |position| position + 1)..];
    let functions = || below.iter().filter_map(|class| class.name.strip_prefix("frame of "));
    let wait = WAITS.iter().find(|(name, _)| functions().any(|function| function.contains(name)));
    (wait.map_or(&TASK, |wait| wait.1), innermost.map_or(0, |position| classes[position].span.line))
}

/// Whether it waits for a stream at the head of a `for await`.
pub(super) fn is_listening(graph: &Graph, task: Node) -> bool {
    let module = graph.names.module;
    let is_in_loop = |&frame: &Node| {
        let fields = &graph.names.declaration(graph.id(frame)).fields;
        fields.iter().any(|&field| without_repeat(&module.fields[field].name) == "$iterator")
    };
    let is_reader = graph.waiting.get(graph, task).is_some_and(|holder| holder.kind.what == READER.what);
    is_reader && own_frames(graph, task).last().is_some_and(is_in_loop)
}

/// The property of one of the program's objects that stores the continuation which a task waits for.
pub(super) fn stored_continuation<'a>(graph: &Graph<'a>, task: Node) -> Option<Hop<'a>> {
    let is_promise = |node| graph.edges(node).any(|edge| edge.target == task) && graph.is_library(node, "_Promise");
    let is_check =
        |node| graph.edges(node).any(|edge| is_promise(edge.target)) && graph.is_library(node, "_ResumptionCheck");
    let owners = graph.live().filter(|&node| graph.is_own_instance(node));
    let mut hops = owners.flat_map(|from| graph.edges(from).map(move |edge| Hop { from, edge }));
    hops.find(|hop| {
        !graph.is_own_instance(hop.edge.target) && (is_promise(hop.edge.target) || is_check(hop.edge.target))
    })
}

/// The class instances that a task's closure captures, each with the strength of that reference.
pub(super) fn captures(graph: &Graph, task: Node) -> Vec<(Node, Strength)> {
    let (mut captures, mut seen) = (Vec::new(), FxHashSet::default());
    let mut unvisited = graph.field(task, "body").map(|edge| edge.target).into_iter().collect_vec();
    while let Some(node) = unvisited.pop() {
        for edge in graph.snapshot.edges_of(node) {
            let id = graph.id(edge.target);
            let is_wrapper = graph.names.declaration(id).kind == ClassKind::Closure
                || matches!(graph.names.role(id.class), Role::Variable | Role::Value);
            if graph.is_own_instance(edge.target) {
                captures.push((edge.target, edge.strength()));
            } else if is_wrapper && seen.insert(edge.target) {
                unvisited.push(edge.target);
            }
        }
    }
    captures
}
