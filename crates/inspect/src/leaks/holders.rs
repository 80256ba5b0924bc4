//! The kinds of thing that keep objects alive until some event, as a timer does until it is invalidated.
//!
//! Whatever can cause the event refers to the holder. So a holder that nothing reaches never lets go.

use arclight_ir::ClassId;
use arclight_runtime::Site;
use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;

use super::Action;
use super::graph::{Graph, Node};
use super::tasks;

/// One kind of holder, in the words of a report.
pub(super) struct Kind {
    pub what: &'static str,
    /// What the line that registered it did.
    pub verb: &'static str,
    /// Whether it ends by itself once it is woken. What such a holder has is pending, even if a global reaches it.
    pub is_work: bool,
    /// Whether the system refers to it, so that a tracing collector would keep it too.
    pub is_rooted: bool,
    /// Why it never lets go if nothing reaches it. Without one, it then keeps nothing alive by itself.
    pub reason: Option<&'static str>,
    pub action: Action,
    pub advice: &'static str,
}

/// A holder in the heap, or a thread.
#[derive(Clone)]
pub(super) struct Holder {
    pub kind: &'static Kind,
    /// The holder itself, or the objects that a thread's frames hold.
    pub starts: Vec<Node>,
    /// The user's site that registered it.
    pub site: Site,
    /// The line at which a task or a thread waits, or 0.
    pub waits_at: u32,
}

/// How to tell a holder of one kind in the heap.
struct Sign {
    /// The library's class, or a superclass of it.
    class: &'static str,
    /// The field that holds an object for as long as the holder waits.
    field: &'static str,
    /// The field that the registering line stores to, if that is not the line that made the holder.
    registered: Option<&'static str>,
    kind: &'static Kind,
}

/// The first sign that fits decides.
const SIGNS: &[Sign] = &[
    Sign { class: "_Task", field: "body", registered: None, kind: &tasks::TASK },
    Sign { class: "Timer", field: "_itself", registered: Some("_runLoop"), kind: &REPEATING_TIMER },
    Sign { class: "Timer", field: "_runLoop", registered: Some("_runLoop"), kind: &ONE_SHOT_TIMER },
    Sign { class: "DispatchSource", field: "_alarm", registered: Some("_block"), kind: &SOURCE },
    Sign { class: "_Observer", field: "_itself", registered: None, kind: &OBSERVER },
    Sign { class: "DispatchGroup", field: "_itself", registered: Some("_itself"), kind: &GROUP },
    Sign { class: "_Timer", field: "queue", registered: None, kind: &DELAYED_BLOCK },
    Sign { class: "_Turn", field: "work", registered: None, kind: &BLOCK },
];

const REPEATING_TIMER: Kind = Kind {
    what: "repeating Timer",
    verb: "scheduled",
    is_work: false,
    is_rooted: true,
    reason: Some("a run loop keeps a repeating timer, and the timer its block, until it is invalidated"),
    action: Action::Invalidate,
    advice: "call `invalidate()` on the timer when its work is done. The `deinit` of an object that it holds is too late",
};

const ONE_SHOT_TIMER: Kind = Kind { what: "one-shot Timer", is_work: true, reason: None, ..REPEATING_TIMER };

const SOURCE: Kind = Kind {
    what: "resumed dispatch source",
    verb: "given its handler",
    reason: Some("a source keeps its handlers until it is cancelled"),
    action: Action::Cancel,
    advice: "call `cancel()` on the source when its work is done. The `deinit` of an object that it holds is too late",
    ..REPEATING_TIMER
};

const OBSERVER: Kind = Kind {
    what: "notification observer",
    verb: "added",
    reason: Some("the notification centre keeps an observer's block until its token is removed"),
    action: Action::RemoveObserver,
    advice: "pass the token that `addObserver` returned to `removeObserver`, and let go of the token. The `deinit` of an \
             object that it holds is too late, and `removeObserver(self)` does not remove a block",
    ..REPEATING_TIMER
};

const GROUP: Kind = Kind {
    what: "DispatchGroup",
    verb: "given a `notify` block",
    is_work: false,
    is_rooted: false,
    reason: Some("the group was entered more often than left, and the program can no longer reach it"),
    action: Action::Wake,
    advice: "balance each `enter()` with a `leave()` on every path, for example in a `defer`",
};

const BLOCK: Kind = Kind {
    what: "block on a queue",
    verb: "submitted",
    is_work: true,
    is_rooted: true,
    reason: None,
    action: Action::Wake,
    advice: "let the block run to its end",
};

const DELAYED_BLOCK: Kind = Kind {
    what: "block that waits for its `asyncAfter` deadline",
    advice: "wait for the deadline; cancelling a work item does not release it sooner",
    ..BLOCK
};

/// The holders in a heap.
#[derive(Default)]
pub(super) struct Waiting {
    /// For each class, the signs that may fit. Most have none, which spares a lookup for each of their objects.
    signs: Vec<Vec<&'static Sign>>,
    holders: IndexMap<Node, Holder, FxBuildHasher>,
}

impl Waiting {
    pub fn find(graph: &Graph) -> Self {
        let module = graph.names.module;
        let signs_of = |class: ClassId| {
            let in_library = || module.ancestry(class).map(|it| &module.classes[it]).filter(|it| !it.span.is_user());
            SIGNS.iter().filter(|sign| in_library().any(|ancestor| *ancestor.name == *sign.class)).collect_vec()
        };
        let signs = module.classes.keys().map(signs_of).collect_vec();
        let holder = |node: Node| {
            let sign =
                signs[graph.id(node).class as usize].iter().find(|sign| graph.field(node, sign.field).is_some())?;
            let stored = sign.registered.and_then(|field| graph.field(node, field));
            let site = stored.map_or(graph.snapshot.objects[node as usize].site, |edge| edge.site);
            let (kind, waits_at) = if sign.class == "_Task" { tasks::wait_of(graph, node) } else { (sign.kind, 0) };
            Some((node, Holder { kind, starts: vec![node], site, waits_at }))
        };
        Self { holders: graph.live().filter_map(holder).collect(), signs }
    }

    #[inline]
    pub fn get(&self, graph: &Graph, node: Node) -> Option<&Holder> {
        if self.signs[graph.id(node).class as usize].is_empty() { None } else { self.holders.get(&node) }
    }

    pub fn iter(&self) -> impl Iterator<Item = (Node, &Holder)> {
        self.holders.iter().map(|(&node, holder)| (node, holder))
    }
}
