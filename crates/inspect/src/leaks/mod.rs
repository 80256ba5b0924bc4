//! What a tracing collector would free and ARC never will, why, and what to change.
//!
//! A mark from the globals over strong references leaves the leaked objects. Each of those lies on a cycle, carries a
//! retain that nothing balanced, or hangs off an object that does.

mod alive;
mod captures;
mod declarations;
mod dot;
mod fix;
mod graph;
mod groups;
mod held;
mod links;
mod loops;
mod ownership;
mod text;

use std::collections::BTreeMap;
use std::sync::LazyLock;

use arclight_codegen::{Executable, Trap};
use arclight_ir::SourceMap;
use arclight_runtime::{Ending, ObjectId, Outcome, Snapshot};
use serde::Serialize;

use self::graph::Graph;
use crate::names::{Names, Subject, UnknownClass};

/// Numbers of class instances, by class name.
pub type Census = BTreeMap<String, u64>;

/// The heap that a run left behind.
pub struct FinalHeap<'a> {
    executable: &'a Executable<'a>,
    snapshot: &'a Snapshot,
    /// After a trap or `exit`, or while other threads run, frames are left. What they hold is reachable.
    has_frames: bool,
    lines: &'a [&'a str],
}

/// Everything that is allocated but unreachable.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Leaks {
    /// The leaked class instances.
    pub leaked: Census,
    /// The size of all leaked objects, closures and storage included.
    pub bytes: u64,
    /// The cycles, largest first.
    pub cycles: Vec<Cycle>,
    /// The retains that nothing balanced, largest first.
    pub unbalanced: Vec<Unbalanced>,
    /// The class instances that only something which will never let go reaches.
    pub held: Census,
    /// What holds them.
    pub holders: Vec<Held>,
    /// The class instances that are still reachable.
    pub reachable: Census,
    /// Why they are, if that was asked.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub alive: Option<Vec<Alive>>,
    #[serde(skip)]
    sources: SourceMap,
}

/// Groups of objects that hold each other, all through the same fields and captures.
#[derive(Clone, Debug, Serialize)]
pub struct Cycle {
    /// How many such groups there are.
    pub count: u64,
    /// What leaks with them.
    #[serde(flatten)]
    pub loss: Loss,
    /// The globals whose weak or unowned references still see a member.
    pub seen_by: Vec<String>,
    /// Ways around one of the groups. Applying all their fixes frees it, unless it is so large or tangled that the
    /// search stopped early.
    pub loops: Vec<Loop>,
}

/// What one cause keeps from being freed.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Loss {
    /// The class instances that are on a cycle, or were retained.
    pub members: Census,
    /// Those that only hang off them.
    pub hanging: Census,
    /// The size of both, closures and storage included.
    pub bytes: u64,
}

/// One way around a cycle, and how to break it.
#[derive(Clone, Debug, Serialize)]
pub struct Loop {
    /// The strong references. The last leads back to the start, and is the one to change.
    #[serde(flatten)]
    pub path: Path,
    /// The change.
    pub fix: Fix,
}

/// A chain of strong references. The middle of a long one is left out.
#[derive(Clone, Debug, Serialize)]
pub struct Path {
    /// The first few references, and the last.
    pub edges: Vec<Link>,
    /// How many are left out before the last.
    pub omitted: u64,
}

/// A strong reference as the source shows it, which may pass through a collection or a box.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Link {
    /// The object that holds it; none for a global or a frame.
    pub from: Option<String>,
    /// The field, capture or global, with any members and indices: `listeners[2].target`.
    pub via: String,
    /// Whether it is a closure's capture.
    pub is_capture: bool,
    /// The object that it holds.
    pub to: String,
    /// The file of the line that made it, if one did.
    pub file: Option<String>,
    /// That line; 0 if there is none.
    pub line: u32,
    /// Why it is there, where the source does not make that plain.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
}

/// A change to the source that breaks a loop.
#[derive(Clone, Debug, Serialize)]
pub struct Fix {
    /// The kind of change.
    pub action: Action,
    /// What to change: a property such as `Apartment.tenant`, or a captured variable.
    pub subject: String,
    /// The file in which to change it, if that is known.
    pub file: Option<String>,
    /// The line there; 0 if it is not known.
    pub line: u32,
    /// The change, as a sentence.
    pub advice: String,
}

/// The kinds of [`Fix`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    /// Declare a property `weak`.
    Weak,
    /// Declare a property `unowned`.
    Unowned,
    /// Change what a closure captures.
    CaptureWeakly,
    /// Put a struct with a weak property between a collection or an enum and the object.
    Wrap,
    /// Set a reference to nil when the work is done, since no declaration can be weakened.
    Clear,
}

/// Objects of one class that were retained at one place, and never released.
#[derive(Clone, Debug, Serialize)]
pub struct Unbalanced {
    /// One of them.
    pub example: String,
    /// How many such retains there are.
    pub count: u64,
    /// Whether the program retained by hand, as `Unmanaged` does. Otherwise it is lowered IR that lacks a release.
    pub is_manual: bool,
    /// The file of a manual retain, or else the one that made the object.
    pub file: Option<String>,
    /// The line there.
    pub line: u32,
    /// What to do about it.
    pub advice: String,
    /// What leaks with them.
    #[serde(flatten)]
    pub loss: Loss,
}

/// Holders of one kind that wait at one place, such as tasks that nothing can wake.
#[derive(Clone, Debug, Serialize)]
pub struct Held {
    /// What kind of thing each is.
    pub holder: String,
    /// How many there are.
    pub count: u64,
    /// The file in which they wait, if that is known.
    pub file: Option<String>,
    /// The line there; 0 if it is not known.
    pub line: u32,
    /// The class instances that they keep alive.
    pub instances: Census,
    /// How one of them reaches the nearest.
    #[serde(flatten)]
    pub path: Path,
    /// What to do about it.
    pub advice: String,
}

/// Objects of one class that one root reaches, and whose last reference is the same field.
#[derive(Clone, Debug, Serialize)]
pub struct Alive {
    /// Their class.
    pub class: String,
    /// How many there are.
    pub count: u64,
    /// The shortest path from the root to the nearest of them.
    #[serde(flatten)]
    pub path: Path,
}

/// Why an object that no root reaches is never freed.
#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Fate {
    Held,
    Leaked,
    OnCycle,
}

impl<'a> FinalHeap<'a> {
    /// `lines` are those of all files, and may be missing.
    /// The heap is empty unless the program was compiled to keep a [snapshot](arclight_runtime::Instrumentation).
    pub fn new(executable: &'a Executable<'a>, outcome: &'a Outcome<Trap>, lines: &'a [&'a str]) -> Self {
        static EMPTY: LazyLock<Snapshot> = LazyLock::new(Snapshot::default);
        let has_frames = !matches!(outcome.ending, Ending::Returned(_)) || executable.module().is_threaded();
        Self { executable, snapshot: outcome.snapshot.as_ref().unwrap_or(&EMPTY), has_frames, lines }
    }

    /// Finds the leaks.
    pub fn leaks(&self) -> Leaks {
        let names = Names::new(self.executable);
        groups::find(&self.graph(&names), self.lines)
    }

    /// Finds the leaks, and also says why each class instance, or the `subject`, is still alive.
    pub fn leaks_and_survivors(&self, subject: Option<&Subject>) -> Result<Leaks, UnknownClass> {
        let names = Names::new(self.executable);
        let wanted = subject.map(|subject| subject.resolve(&names)).transpose()?;
        let graph = self.graph(&names);
        Ok(Leaks { alive: Some(alive::explain(&graph, wanted.as_ref())), ..groups::find(&graph, self.lines) })
    }

    /// Visits each object that is held or leaked, and then again each that is on a cycle.
    pub(crate) fn for_each_fate(&self, mut visit: impl FnMut(ObjectId, Fate)) {
        let names = Names::new(self.executable);
        let graph = self.graph(&names);
        graph.held.iter().flatten().for_each(|&node| visit(graph.id(node), Fate::Held));
        graph.leaked().for_each(|node| visit(graph.id(node), Fate::Leaked));
        graph.for_each_cycle(|members| members.iter().for_each(|&node| visit(graph.id(node), Fate::OnCycle)));
    }

    fn graph<'n>(&'n self, names: &'n Names<'n>) -> Graph<'n> {
        Graph::new(self.snapshot, names, self.has_frames)
    }
}

impl Leaks {
    /// Whether any class instance leaked or is held.
    pub fn found_any(&self) -> bool {
        !self.leaked.is_empty() || !self.held.is_empty()
    }
}
