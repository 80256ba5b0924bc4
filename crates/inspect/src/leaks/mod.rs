//! What ARC has not freed at the end of a run, why, and what to change.
//!
//! A mark over strong references gives each object its [`Standing`]. A leaked object lies on a cycle, carries a retain
//! that nothing balanced, or hangs off an object that does. Each reason for an object to live is reported apart, so
//! that mending one does not uncover the next.

mod alive;
mod captures;
mod declarations;
mod dot;
mod findings;
mod fix;
mod graph;
mod groups;
mod held;
mod holders;
mod links;
mod loops;
mod mark;
mod model;
mod ownership;
mod tasks;
mod text;
mod threads;

use std::sync::LazyLock;

use arclight_codegen::{Executable, Trap};
use arclight_runtime::{Ending, ObjectId, Outcome, Snapshot};
use itertools::Itertools;
use serde::Serialize;

pub use self::findings::{Finding, FindingKind};
use self::fix::Adviser;
use self::graph::{Graph, Node};
pub use self::model::*;
pub(crate) use self::text::list;
use crate::names::{Names, Role, Subject, UnknownClass};

/// The heap that a run left behind.
pub struct FinalHeap<'a> {
    executable: &'a Executable<'a>,
    snapshot: &'a Snapshot,
    /// After a trap or `exit`, the first thread's frames are left. What they hold is reachable.
    has_returned: bool,
    lines: &'a [&'a str],
}

/// Why an object that no root reaches has not been freed.
#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Fate {
    Pending,
    Held,
    Leaked,
    OnCycle,
}

impl<'a> FinalHeap<'a> {
    /// `lines` are those of all files, and may be missing.
    /// The heap is empty unless the program was compiled to keep a [snapshot](arclight_runtime::Instrumentation).
    pub fn new(executable: &'a Executable<'a>, outcome: &'a Outcome<Trap>, lines: &'a [&'a str]) -> Self {
        static EMPTY: LazyLock<Snapshot> = LazyLock::new(Snapshot::default);
        let has_returned = matches!(outcome.ending, Ending::Returned(_));
        Self { executable, snapshot: outcome.snapshot.as_ref().unwrap_or(&EMPTY), has_returned, lines }
    }

    /// Finds what has leaked, is held or is pending.
    pub fn leaks(&self) -> Leaks {
        let names = Names::new(self.executable);
        let graph = self.graph(&names);
        find(&graph, &Adviser::new(&graph, self.lines))
    }

    /// Finds the leaks, and also says why each class instance, or the `subject`, is still alive.
    pub fn leaks_and_survivors(&self, subject: Option<&Subject>) -> Result<Leaks, UnknownClass> {
        let leaks = self.leaks_expecting_freed(subject.cloned().as_slice())?;
        Ok(Leaks { not_freed: Census::new(), ..leaks })
    }

    /// The same for several subjects, each of whose instances is a finding if it is alive for any reason. No subjects
    /// stand for all the program's classes.
    pub fn leaks_expecting_freed(&self, subjects: &[Subject]) -> Result<Leaks, UnknownClass> {
        let names = Names::new(self.executable);
        let wanted: Vec<_> = subjects.iter().map(|subject| subject.resolve(&names)).try_collect()?;
        let graph = self.graph(&names);
        let is_wanted = |node: Node| match &wanted[..] {
            [] => graph.is_own_instance(node),
            _ => wanted.iter().any(|wanted| wanted.includes(graph.id(node))),
        };
        let adviser = Adviser::new(&graph, self.lines);
        let mut leaks = find(&graph, &adviser);
        leaks.not_freed = graph.census(graph.live().filter(|&node| is_wanted(node)));
        leaks.alive = Some(alive::explain(&graph, &adviser, &is_wanted));
        leaks.latent_holders = held::latent(&graph, &adviser, &is_wanted);
        leaks.latent_cycles.retain(|cycle| {
            let mut classes = cycle.loss.members.keys().chain(cycle.loss.hanging.keys());
            cycle.standing != Standing::Reachable || classes.any(|class| leaks.not_freed.contains_key(class))
        });
        Ok(leaks)
    }

    /// Visits each object that no root reaches, and then again each leaked one that is on a cycle.
    pub(crate) fn for_each_fate(&self, mut visit: impl FnMut(ObjectId, Fate)) {
        let names = Names::new(self.executable);
        let graph = self.graph(&names);
        for node in graph.live() {
            match graph.standing(node) {
                Some(Standing::Pending) => visit(graph.id(node), Fate::Pending),
                Some(Standing::Held) => visit(graph.id(node), Fate::Held),
                Some(Standing::Leaked) => visit(graph.id(node), Fate::Leaked),
                Some(Standing::Reachable) | None => {}
            }
        }
        let on_cycle = |members: &[Node]| members.iter().for_each(|&node| visit(graph.id(node), Fate::OnCycle));
        graph.for_each_cycle(|node| graph.is_leaked(node), on_cycle);
    }

    /// Visits each leaked object, and each that it holds through objects that only the library knows.
    pub(crate) fn for_each_hidden_hold(&self, mut visit: impl FnMut(ObjectId, ObjectId)) {
        let names = Names::new(self.executable);
        let graph = self.graph(&names);
        let is_hidden = |node| names.role(graph.id(node).class) == Role::Plumbing;
        let targets = |node| graph.edges(node).map(|edge| edge.target).filter(|&target| graph.is_leaked(target));
        let mut is_passed = graph.table(false);
        // Where several share the way, one like `AnyCancellable` tells more than the program's object that holds it.
        let owners = graph.live().filter(|&node| graph.is_leaked(node) && !is_hidden(node));
        for owner in owners.sorted_by_key(|&node| graph.is_own_instance(node)) {
            let mut pending = targets(owner).filter(|&target| is_hidden(target)).collect_vec();
            while let Some(node) = pending.pop() {
                if !is_hidden(node) {
                    visit(graph.id(owner), graph.id(node));
                } else if !std::mem::replace(&mut is_passed[node as usize], true) {
                    pending.extend(targets(node));
                }
            }
        }
    }

    pub(crate) fn names(&self) -> Names<'a> {
        Names::new(self.executable)
    }

    fn graph<'n>(&'n self, names: &'n Names<'n>) -> Graph<'n> {
        Graph::new(self.snapshot, names, self.has_returned)
    }
}

fn find<'a>(graph: &'a Graph<'a>, adviser: &'a Adviser<'a>) -> Leaks {
    Leaks {
        holders: held::explain(graph, adviser, Standing::Held),
        pending_work: held::explain(graph, adviser, Standing::Pending),
        ..groups::find(graph, adviser)
    }
}
