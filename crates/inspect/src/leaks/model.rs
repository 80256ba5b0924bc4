//! What the analysis finds, as plain data. Its JSON is that of `arclight leaks`.

use std::collections::BTreeMap;

use arclight_ir::SourceMap;
use serde::Serialize;

/// Numbers of instances of the program's own classes and actors, by class name.
pub type Census = BTreeMap<String, u64>;

/// What is still alive at the end of a run, and why.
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
    /// What holds them. An object that two kinds of holder keep is under both.
    pub holders: Vec<Held>,
    /// The class instances that only work which can still end reaches.
    pub pending: Census,
    /// That work.
    pub pending_work: Vec<Held>,
    /// The class instances that a global or a static reaches.
    pub reachable: Census,
    /// The cycles among held, pending and reachable objects, which leak as soon as their other owners let go.
    pub latent_cycles: Vec<Cycle>,
    /// The class instances that a tracing collector would have freed.
    pub collectable: Census,
    /// The instances that were expected to be freed, and are alive for any reason.
    pub not_freed: Census,
    /// Each way in which a root reaches an object, if that was asked.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub alive: Option<Vec<Alive>>,
    /// With `alive`: what would still keep those objects if the roots let go.
    pub latent_holders: Vec<Held>,
    #[serde(skip)]
    pub(super) sources: SourceMap,
}

/// Groups of objects that hold each other, all through the same fields and captures.
#[derive(Clone, Debug, Serialize)]
pub struct Cycle {
    /// How many such groups there are.
    pub count: u64,
    /// What else keeps them alive, unless they have leaked.
    pub standing: Standing,
    /// What leaks with them.
    #[serde(flatten)]
    pub loss: Loss,
    /// The globals whose weak or unowned references still see a member.
    pub seen_by: Vec<String>,
    /// Ways around one of the groups. Applying all their fixes frees it, unless it is so large or tangled that the
    /// search stopped early.
    pub loops: Vec<Loop>,
}

/// Why an object is alive at the end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Standing {
    /// A global or a static reaches it.
    Reachable,
    /// Only work that can still end reaches it.
    Pending,
    /// No root reaches it, and something that will never let go does.
    Held,
    /// Nothing reaches it.
    Leaked,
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

/// A strong reference as the source shows it, which may pass through a collection, a box or the library.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Link {
    /// The object that holds it; none for a global, a frame or a holder, which `via` then names.
    pub from: Option<String>,
    /// The field, capture or global, with any members and indices: `listeners[2].target`.
    pub via: String,
    /// Whether it is a closure's capture.
    pub is_capture: bool,
    /// What it passes through in the library, such as `Timer` or `Combine subscription`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub through: Option<String>,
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

/// A change to the source that ends one reason for an object to live.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Fix {
    /// The kind of change.
    pub action: Action,
    /// What to change: a property such as `Apartment.tenant`, a captured variable, or a kind of holder.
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
    /// Balance a retain.
    Release,
    /// Invalidate a timer.
    Invalidate,
    /// Remove a notification observer.
    RemoveObserver,
    /// Cancel a task, a dispatch source or a subscription.
    Cancel,
    /// End a wait: resume a continuation, signal a semaphore or leave a group.
    Wake,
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

/// Holders of one kind that were registered on one line, such as repeating timers or suspended tasks.
#[derive(Clone, Debug, Serialize)]
pub struct Held {
    /// What each is: `repeating Timer`.
    pub holder: String,
    /// What the line did to it: `scheduled`.
    pub verb: String,
    /// How many there are.
    pub count: u64,
    /// The file of the line that registered them, if that is known.
    pub file: Option<String>,
    /// That line; 0 if it is not known.
    pub line: u32,
    /// Why they never let go, if that is so.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// Where a task or a thread stands.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub waits_at: Option<Position>,
    /// The class instances that they keep alive.
    pub instances: Census,
    /// How one of them reaches the nearest.
    #[serde(flatten)]
    pub path: Path,
    /// How to end them.
    pub fix: Fix,
    /// The changes to captures that together make them keep none of the instances. Empty if none would.
    pub capture_fixes: Vec<Fix>,
}

/// A line of a file.
#[derive(Clone, Debug, Serialize)]
pub struct Position {
    /// The file.
    pub file: Option<String>,
    /// The line there.
    pub line: u32,
}

/// Objects of one class that one root reaches, and whose last reference is the same field.
#[derive(Clone, Debug, Serialize)]
pub struct Alive {
    /// Their class.
    pub class: String,
    /// How many there are.
    pub count: u64,
    /// A path from the root to the nearest of them.
    #[serde(flatten)]
    pub path: Path,
    /// How to make the last reference let go.
    pub fix: Fix,
}
