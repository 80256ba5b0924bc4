//! Shares out among the unfinished threads the objects that frames hold.
//!
//! Frames are not in a snapshot, but a count that nothing else explains is theirs. Such an object is taken to be in the
//! frames of a thread whose job reaches it, weakly too, since a job may have unwrapped a weak capture.

use arclight_ir::{ClassId, Op};
use arclight_runtime::{Strength, UnfinishedJob};
use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::Action;
use super::graph::{Graph, Node};
use super::holders::{Holder, Kind};
use super::links::Hop;
use crate::names::Role;

pub(super) const THREAD: Kind = Kind {
    what: "thread",
    verb: "given its work",
    is_work: true,
    is_rooted: true,
    reason: Some("it waits for a semaphore, a lock, a condition or a group that nothing else can reach"),
    action: Action::Wake,
    advice: "wake the thread when its work is done, with `signal()` or `leave()`, and let its block return",
};

/// The threads that have not been found able to go on.
pub(super) struct Threads<'a> {
    graph: &'a Graph<'a>,
    jobs: Vec<UnfinishedJob>,
    in_frames: FxHashSet<Node>,
    /// What is in frames, but no job reaches: an object that a thread made, or took from elsewhere.
    strays: Vec<Node>,
    /// What the jobs that have been taken reach.
    taken: FxHashSet<Node>,
}

impl<'a> Threads<'a> {
    /// `is_open` says which objects no root reaches.
    pub fn new(graph: &'a Graph<'a>, in_frames: &[Node], is_open: impl Fn(Node) -> bool) -> Self {
        // The thread that fires the library's timers never runs the program's code.
        let fires_timers = |job| graph.edges(job).any(|edge| graph.is_library(edge.target, "_Timers"));
        let jobs = graph.snapshot.jobs.iter().copied().filter(|job| !job.argument.is_some_and(fires_timers));
        let (jobs, mut reached) = (jobs.collect_vec(), FxHashSet::default());
        jobs.iter().for_each(|job| _ = reach(graph, job, &is_open, &mut reached));
        let strays = in_frames.iter().copied().filter(|&node| is_open(node) && !reached.contains(&node)).collect();
        Self { graph, jobs, in_frames: in_frames.iter().copied().collect(), strays, taken: FxHashSet::default() }
    }

    /// Takes out the threads that wait for nothing, or for a semaphore that is not open. A stray may be theirs, and
    /// is given to them so that no finding rests on a guess.
    pub fn take_those_that_go_on(&mut self, is_open: impl Fn(Node) -> bool) -> Vec<Holder> {
        let goes_on = |job: &mut UnfinishedJob| job.wait.is_none_or(|(semaphore, _)| !is_open(semaphore));
        let jobs = self.jobs.extract_if(.., goes_on).collect_vec();
        self.holders(&jobs, &is_open)
    }

    /// The rest, which nothing can wake.
    pub fn into_stuck(mut self, is_open: impl Fn(Node) -> bool) -> Vec<Holder> {
        let jobs = std::mem::take(&mut self.jobs);
        self.holders(&jobs, &is_open)
    }

    fn holders(&mut self, jobs: &[UnfinishedJob], is_open: &impl Fn(Node) -> bool) -> Vec<Holder> {
        let (graph, names) = (self.graph, self.graph.names);
        let made_at = |node: Node| graph.snapshot.objects[node as usize].site;
        let holder = |job: &UnfinishedJob| {
            let reached = reach(graph, job, is_open, &mut self.taken);
            let starts = reached.into_iter().filter(|node| self.in_frames.contains(node)).collect();
            let waits_at = job.wait.map_or(0, |(_, site)| names.span(site).line);
            Holder { kind: &THREAD, starts, site: job.started, waits_at }
        };
        let mut holders = jobs.iter().map(holder).collect_vec();
        if holders.is_empty() {
            return holders;
        }
        let function = |site| names.function(site).map(|function| function.span);
        let waiters = jobs.iter().enumerate().filter_map(|(index, job)| Some((function(job.wait?.1)?, index)));
        let waiters: rustc_hash::FxHashMap<_, _> = waiters.collect();
        for stray in self.strays.drain(..) {
            let maker = function(made_at(stray)).and_then(|function| waiters.get(&function));
            holders[maker.copied().unwrap_or_default()].starts.push(stray);
        }
        holders
    }
}

/// If the block of `thread` captures `held` weakly: the capture's name, and the line that first unwraps it.
pub(super) fn unwrapped_capture(graph: &Graph, thread: &Holder, held: Node) -> Option<(String, u32)> {
    let (names, module) = (graph.names, graph.names.module);
    let jobs = graph.snapshot.jobs.iter().filter(|job| job.started == thread.site);
    let mut seen = FxHashSet::default();
    let near = jobs.flat_map(|job| reach(graph, job, &|node| !graph.is_own_instance(node), &mut seen));
    near.filter(|&node| names.role(graph.id(node).class) == Role::Closure).find_map(|from| {
        let edge = graph.snapshot.edges_of(from).iter().find(|it| it.target == held && it.strength() == Strength::Weak)?;
        let name = Hop { from, edge }.slot(graph)?.name;
        let body = &module.functions[module.classes[ClassId::from_u32(graph.id(from).class)].methods.first()?.1];
        let is_capture = |address| {
            matches!(body.def_inst(address).map(|it| it.op), Some(Op::RefElementAddr(field, _)) if *module.fields[field].name == name)
        };
        let (_, read) = body.body().find(|(_, data)| matches!(data.op, Op::LoadWeak | Op::Load) && is_capture(data.args[0]))?;
        Some((name, read.span.line))
    })
}

/// The open objects that a job reaches by references of any strength, and that were not `seen` before.
fn reach(graph: &Graph, job: &UnfinishedJob, is_open: &impl Fn(Node) -> bool, seen: &mut FxHashSet<Node>) -> Vec<Node> {
    let mut is_new = |node: &Node| is_open(*node) && seen.insert(*node);
    let (mut reached, mut position) = (job.argument.into_iter().filter(&mut is_new).collect_vec(), 0);
    while let Some(&node) = reached.get(position) {
        reached.extend(graph.snapshot.edges_of(node).iter().map(|edge| edge.target).filter(&mut is_new));
        position += 1;
    }
    reached
}
