//! The memory graph over time: its nodes, and for each step the objects and slots that it changed.
//!
//! Every object is recorded, and the page chooses which to draw. Only the length of the recording is limited.

use std::ops::ControlFlow;

use arclight_runtime::{ObjectId, Owner};
use indexmap::{IndexMap, IndexSet};
use serde::{Serialize, Serializer};

use crate::leaks::{Fate, FinalHeap};
use crate::names::Role;
use crate::trace::{Change, Content, Count, Scope, SlotChange, Stage, Step};

/// The recording ends after this many steps, or this many changes to objects and slots.
const MAX_STEPS: usize = 2000;
const MAX_CHANGES: usize = 50_000;
/// How much one step tells.
const MAX_NOTES: usize = 12;
const MAX_OUTPUT_BYTES: usize = 2000;

/// A recording of a traced run.
#[derive(Default, Serialize)]
pub struct Timeline {
    #[serde(serialize_with = "values")]
    nodes: IndexMap<Scope, Node>,
    steps: Vec<Moment>,
    /// What changed since the last step. In the end, that is what the run did after it.
    rest: Edits,
    /// Whether the run went on unrecorded.
    is_cut_short: bool,
    #[serde(skip)]
    changes: usize,
}

/// An object, a frame, or the globals.
#[derive(Serialize)]
struct Node {
    name: String,
    /// Absent for the globals and for a frame.
    role: Option<Role>,
    /// Every slot that it ever has.
    #[serde(serialize_with = "slot_names")]
    slots: IndexSet<SlotKey>,
    /// Why it is never freed, if the program loses it.
    #[serde(skip_serializing_if = "Option::is_none")]
    fate: Option<Fate>,
    #[serde(skip)]
    now: ObjectState,
}

type SlotKey = (String, Option<(Owner, usize)>);

#[derive(Clone, Copy, Serialize)]
struct ObjectState {
    stage: Stage,
    /// Strong, unowned and weak.
    counts: [u64; 3],
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    has_side_table: bool,
}

/// What a slot holds: which count, and the index of the node that it refers to, if any.
#[derive(Clone, Copy, Serialize)]
struct Reference(Count, Option<usize>);

/// The new states of objects and slots, by index.
#[derive(Default, Serialize)]
struct Edits {
    #[serde(with = "indexmap::map::serde_seq")]
    objects: IndexMap<usize, ObjectState>,
    /// By node and slot. A slot whose life is over holds no reference at all.
    #[serde(with = "indexmap::map::serde_seq")]
    slots: IndexMap<(usize, usize), Option<Reference>>,
}

#[derive(Serialize)]
struct Moment {
    line: u32,
    function: Option<String>,
    thread: u32,
    /// An object, what happened to it, and how.
    notes: Vec<[String; 3]>,
    more_notes: usize,
    output: String,
    #[serde(flatten)]
    edits: Edits,
}

impl Timeline {
    /// Adds a step of a [textbook](crate::trace::Detail::Textbook) or net trace. Breaks when it has had enough.
    pub fn record(&mut self, step: &Step) -> ControlFlow<()> {
        if self.steps.len() == MAX_STEPS || self.changes >= MAX_CHANGES {
            self.cut_short();
            return ControlFlow::Break(());
        }
        step.changes.iter().for_each(|change| self.apply(change));
        step.slots.iter().for_each(|slot| self.store(slot));
        // A slot that comes or goes empty is not worth a step, and shows with the next.
        if !step.changes.is_empty() {
            self.changes += self.rest.objects.len() + self.rest.slots.len();
            self.steps.push(Moment::new(step, std::mem::take(&mut self.rest)));
        }
        ControlFlow::Continue(())
    }

    /// Notes that the run goes on unrecorded.
    pub fn cut_short(&mut self) {
        self.is_cut_short = true;
    }

    /// Marks the objects that the run leaks, or that are held for good.
    pub fn finish(&mut self, heap: &FinalHeap) {
        heap.for_each_fate(|object, fate| {
            if let Some(node) = self.nodes.get_mut(&Scope::Object(object)) {
                node.fate = Some(fate);
            }
        });
    }

    fn apply(&mut self, change: &Change) {
        match change {
            Change::State { object, state } => {
                let node = || Node::new(object.name.clone(), Some(object.role));
                self.nodes.entry(Scope::Object(object.id)).or_insert_with(node);
                self.edit(object.id, |now| now.stage = *state);
            }
            Change::Count { object, count, new, .. } => self.edit(object.id, |now| now.counts[*count as usize] = *new),
            Change::SideTable { object } => self.edit(object.id, |now| now.has_side_table = true),
            Change::ReadNil { .. } | Change::Output { .. } => {}
        }
    }

    fn edit(&mut self, object: ObjectId, edit: impl FnOnce(&mut ObjectState)) {
        if let Some((index, _, node)) = self.nodes.get_full_mut(&Scope::Object(object)) {
            edit(&mut node.now);
            self.rest.objects.insert(index, node.now);
        }
    }

    fn store(&mut self, slot: &SlotChange) {
        let Some(index) = self.owner_of(slot) else { return };
        let reference = match slot.content {
            Content::Object(target) => Some(Reference(slot.count, self.nodes.get_index_of(&Scope::Object(target)))),
            Content::Nothing => Some(Reference(slot.count, None)),
            Content::Ended => None,
        };
        let (position, _) = self.nodes[index].slots.insert_full((slot.name.clone(), slot.key));
        self.rest.slots.insert((index, position), reference);
    }

    /// A frame, like the globals, gets a node with its first variable. Later calls at the same depth share it.
    fn owner_of(&mut self, slot: &SlotChange) -> Option<usize> {
        let name = || match &slot.scope {
            Scope::Object(_) => None,
            Scope::Globals => Some("globals".to_owned()),
            Scope::Frame { thread: 0, function, .. } => Some(function.to_string()),
            Scope::Frame { thread, function, .. } => Some(format!("thread {thread}: {function}")),
        };
        let known = self.nodes.get_index_of(&slot.scope);
        known.or_else(|| Some(self.nodes.insert_full(slot.scope.clone(), Node::new(name()?, None)).0))
    }
}

impl Node {
    fn new(name: String, role: Option<Role>) -> Self {
        let now = ObjectState { stage: Stage::Live, counts: [0; 3], has_side_table: false };
        Self { name, role, slots: IndexSet::new(), fate: None, now }
    }
}

impl Moment {
    fn new(step: &Step, edits: Edits) -> Self {
        let mut words = step.changes.iter().filter_map(Change::words);
        let notes =
            words.by_ref().take(MAX_NOTES).map(|(object, event, how)| [object.name.clone(), event, how]).collect();
        let written = step.changes.iter().filter_map(|change| match change {
            Change::Output { text } => Some(&**text),
            _ => None,
        });
        let mut output: String = written.collect();
        if output.len() > MAX_OUTPUT_BYTES {
            output.truncate(output.floor_char_boundary(MAX_OUTPUT_BYTES));
            output += "\n[the rest of this line's output is left out]\n";
        }
        let function = step.function.as_deref().map(String::from);
        Self { line: step.span_line, function, thread: step.thread, notes, more_notes: words.count(), output, edits }
    }
}

fn values<S: Serializer>(nodes: &IndexMap<Scope, Node>, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(nodes.values())
}

fn slot_names<S: Serializer>(slots: &IndexSet<SlotKey>, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(slots.iter().map(|(name, _)| name))
}
