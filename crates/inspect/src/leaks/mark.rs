//! Gives each object its [`Standing`], by marking from the roots, then from pending work, then from what never lets go.

use arclight_runtime::{HeapEdge, Owner, Place, State};
use itertools::Itertools;

use super::Standing;
use super::graph::{Graph, Node};
use super::holders::Holder;
use super::tasks;
use super::threads::Threads;

/// The library's notes of what each thread is running. They keep nothing alive that the thread's frames do not.
const THREAD_TABLES: [&str; 2] = ["Thread._byNumber", "_RunningTasks.slots"];

/// The outcome of the mark.
#[derive(Default)]
pub(super) struct Marks {
    /// For each object, unless its `deinit` has begun.
    pub standings: Vec<Option<Standing>>,
    /// The objects that count as roots because a frame holds them.
    pub in_frames: Vec<Node>,
    /// The work that can still end.
    pub pending: Vec<Holder>,
    /// The holders that never let go.
    pub held: Vec<Holder>,
    /// The held objects that only their holders' own counts keep alive.
    pub unrooted: Vec<Node>,
}

struct Marker<'a> {
    graph: &'a Graph<'a>,
    marks: Marks,
    /// The work that the mark has come to, and not yet gone through.
    work: Vec<Node>,
    /// The tasks that it has come to through the stream that they loop over.
    listeners: Vec<Node>,
}

impl Marks {
    pub fn new(graph: &Graph, has_returned: bool) -> Self {
        let standings = graph.snapshot.objects.iter().map(|it| (it.state() == State::Live).then_some(Standing::Leaked));
        let marks = Self { standings: standings.collect(), ..Self::default() };
        let mut marker = Marker { graph, marks, work: Vec::new(), listeners: Vec::new() };

        let is_table = |root: &&HeapEdge| {
            THREAD_TABLES.contains(&&*graph.names.place(Place { owner: Owner::Globals, offset: root.offset() }))
        };
        let (tables, roots): (Vec<&HeapEdge>, Vec<&HeapEdge>) = graph.roots().partition(is_table);
        marker.spread(roots.iter().map(|root| root.target).collect(), Standing::Reachable);
        let has_frames = !has_returned || !graph.snapshot.jobs.is_empty();
        let in_frames = if has_frames { graph.unexplained() } else { Vec::new() };
        // The first thread may hold any of them, and then reaches whatever another thread waits for.
        if !has_returned {
            marker.root_in_frames(&in_frames);
        }

        let mut threads = Threads::new(graph, &in_frames, |node| marker.is_open(node));
        let listeners = marker.mark_pending(&mut threads);
        let stuck = threads.into_stuck(|node| marker.is_open(node));
        marker.mark_held(stuck, &listeners);
        marker.spread(tables.iter().map(|root| root.target).collect(), Standing::Reachable);
        marker.root_in_frames(&in_frames);
        marker.marks
    }
}

impl Marker<'_> {
    /// Whether nothing has reached the object yet.
    #[inline]
    fn is_open(&self, node: Node) -> bool {
        self.marks.standings[node as usize] == Some(Standing::Leaked)
    }

    fn root_in_frames(&mut self, in_frames: &[Node]) {
        let open = in_frames.iter().copied().filter(|&node| self.is_open(node)).collect_vec();
        self.marks.in_frames.extend(&open);
        self.spread(open, Standing::Reachable);
    }

    /// Marks what is open, up to the work that it leads to.
    fn spread(&mut self, mut unvisited: Vec<Node>, standing: Standing) {
        let graph = self.graph;
        while let Some(node) = unvisited.pop() {
            if !self.is_open(node) {
                continue;
            }
            if graph.waiting.get(graph, node).is_some_and(|holder| holder.kind.is_work) {
                self.work.push(node);
                continue;
            }
            self.marks.standings[node as usize] = Some(standing);
            for target in graph.edges(node).map(|edge| edge.target) {
                let only_wakes = graph.waiting.get(graph, target).is_some()
                    && graph.is_library(node, "_Promise")
                    && tasks::is_listening(graph, target);
                if only_wakes { self.listeners.push(target) } else { unvisited.push(target) }
            }
        }
    }

    /// Marks from the work that can go on, which may be able to wake more. Gives the listeners that are left.
    ///
    /// A listener works for the objects that it captured. While the program has them all, it is pending. Once it is the
    /// last to keep one alive, it is a subscription that nobody cancelled.
    fn mark_pending(&mut self, threads: &mut Threads) -> Vec<Node> {
        let graph = self.graph;
        loop {
            while let Some(node) = self.work.pop() {
                if let Some(holder) = graph.waiting.get(graph, node).filter(|_| self.is_open(node)) {
                    self.marks.standings[node as usize] = Some(Standing::Pending);
                    self.marks.pending.push(holder.clone());
                    self.spread(graph.edges(node).map(|edge| edge.target).collect(), Standing::Pending);
                }
            }
            let running = threads.take_those_that_go_on(|node| self.is_open(node));
            let has_progress = !running.is_empty();
            for thread in running {
                self.spread(thread.starts.clone(), Standing::Pending);
                self.marks.pending.push(thread);
            }
            let mut listeners = std::mem::take(&mut self.listeners);
            listeners.retain(|&task| self.is_open(task));
            let outlives_owner = |&task: &Node| tasks::captures(graph, task).iter().any(|it| self.is_open(it.0));
            let (left, wanted): (Vec<_>, Vec<_>) = listeners.into_iter().partition(outlives_owner);
            self.work.extend(wanted);
            if self.work.is_empty() && !has_progress {
                return left;
            }
            self.listeners = left;
        }
    }

    /// An object that pending work shares with a holder is held, since it outlasts that work.
    fn mark_held(&mut self, threads: Vec<Holder>, listeners: &[Node]) {
        let (graph, listeners) = (self.graph, listeners.iter().collect::<rustc_hash::FxHashSet<_>>());
        let in_heap = graph.waiting.iter().filter(|&(node, holder)| self.is_open(node) && holder.kind.reason.is_some());
        let in_heap = in_heap.map(|(node, holder)| match listeners.contains(&node) {
            true => Holder { kind: &tasks::LISTENER, ..holder.clone() },
            false => holder.clone(),
        });
        let held = threads.into_iter().chain(in_heap).collect_vec();
        for holder in held.iter().sorted_by_key(|holder| !holder.kind.is_rooted) {
            let mut unvisited = holder.starts.clone();
            while let Some(node) = unvisited.pop() {
                let is_work = || graph.waiting.get(graph, node).is_some_and(|holder| holder.kind.is_work);
                match self.marks.standings[node as usize] {
                    Some(Standing::Leaked) if !holder.kind.is_rooted => self.marks.unrooted.push(node),
                    Some(Standing::Leaked) => {}
                    Some(Standing::Pending) if !is_work() => {}
                    _ => continue,
                }
                self.marks.standings[node as usize] = Some(Standing::Held);
                unvisited.extend(graph.edges(node).map(|edge| edge.target));
            }
        }
        self.marks.held = held;
    }
}
