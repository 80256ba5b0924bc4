//! The memory graph over time: its nodes, and for each step the objects and slots that it changed.
//!
//! Every object is recorded, and the page chooses which to draw. Only the length of the recording is limited.

mod prune;

use std::ops::ControlFlow;

use arclight_runtime::{ObjectId, Owner};
use indexmap::IndexMap;
use serde::{Serialize, Serializer};

use crate::leaks::{Fate, FinalHeap};
use crate::names::{Names, Role};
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

/// An object, a frame, the globals, or the library.
#[derive(Serialize)]
struct Node {
    name: String,
    kind: Kind,
    /// Every slot that it ever has, and whether that is private to the library.
    #[serde(serialize_with = "slot_names")]
    slots: IndexMap<SlotKey, bool>,
    /// Why it is not freed, if the program loses it.
    #[serde(skip_serializing_if = "Option::is_none")]
    fate: Option<Fate>,
    /// If it leaks: the nodes that end up holding it through objects that only the library knows.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    keepers: Vec<usize>,
    #[serde(skip)]
    now: ObjectState,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
enum Kind {
    /// The globals, or the frame of a running function.
    Variables,
    /// The frame of a suspended function. It is an object, but the source knows only its variables.
    Suspended,
    Library,
    /// An instance of one of the program's classes.
    Instance,
    /// An instance of one of the library's, such as `Timer`.
    LibraryInstance,
    /// A closure, or a variable that closures share.
    Closure,
    /// The storage of a collection, or a boxed value.
    Storage,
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

/// What a slot holds.
#[derive(Clone, Copy, Serialize)]
struct Reference(Count, Target);

#[derive(Clone, Copy, Serialize)]
#[serde(untagged)]
enum Target {
    Node(usize),
    /// No node, but `nil` or the like.
    Vacant(&'static str),
}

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
    /// Every change but output.
    notes: Vec<Change>,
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

    /// Marks the objects that the program loses, and leaves out those that only the library knows.
    pub fn finish(&mut self, heap: &FinalHeap) {
        heap.for_each_fate(|object, fate| {
            if let Some(node) = self.nodes.get_mut(&Scope::Object(object)) {
                node.fate = Some(fate);
            }
        });
        if self.nodes.contains_key(&Scope::Library) {
            heap.for_each_hidden_hold(|keeper, object| {
                let keeper = self.nodes.get_index_of(&Scope::Object(keeper));
                if let Some(node) = self.nodes.get_mut(&Scope::Object(object)) {
                    node.keepers.extend(keeper);
                }
            });
        }
        let names = heap.names();
        for (scope, node) in &mut self.nodes {
            node.kind = Kind::of(scope, &names);
        }
        self.prune();
        for step in &mut self.steps {
            step.more_notes = step.notes.len().saturating_sub(MAX_NOTES);
            step.notes.truncate(MAX_NOTES);
        }
    }

    fn apply(&mut self, change: &Change) {
        match change {
            Change::State { object, state } => {
                self.nodes.entry(Scope::Object(object.id)).or_insert_with(|| Node::new(object.name.clone()));
                self.edit(object.id, |now| now.stage = *state);
            }
            Change::Count { object, count, new, .. } => self.edit(object.id, |now| {
                now.counts[*count as usize] = *new;
                // A trace announces this stage only for class instances, but storage goes through it too.
                if (*count, *new, now.stage) == (Count::Strong, 0, Stage::Live) {
                    now.stage = Stage::Deiniting;
                }
            }),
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
        let vacant = Target::Vacant(slot.vacancy);
        let target = match slot.content {
            Content::Object(id) => Some(self.nodes.get_index_of(&Scope::Object(id)).map_or(vacant, Target::Node)),
            Content::Nothing => Some(vacant),
            Content::Ended => None,
        };
        let (position, _) = self.nodes[index].slots.insert_full((slot.name.clone(), slot.key), slot.is_private);
        self.rest.slots.insert((index, position), target.map(|target| Reference(slot.count, target)));
    }

    /// A frame, like the globals, gets a node with its first variable. Later calls at the same depth share it.
    fn owner_of(&mut self, slot: &SlotChange) -> Option<usize> {
        let name = || match &slot.scope {
            Scope::Object(_) => None,
            Scope::Globals => Some("globals".to_owned()),
            Scope::Library => Some("the library".to_owned()),
            Scope::Frame { thread: 0, function, .. } => Some(function_name(function)),
            Scope::Frame { thread, function, .. } => Some(format!("{} on thread {thread}", function_name(function))),
        };
        let known = self.nodes.get_index_of(&slot.scope);
        known.or_else(|| Some(self.nodes.insert_full(slot.scope.clone(), Node::new(name()?)).0))
    }
}

impl Node {
    fn new(name: String) -> Self {
        let now = ObjectState { stage: Stage::Live, counts: [0; 3], has_side_table: false };
        Self { name, kind: Kind::Variables, slots: IndexMap::new(), fate: None, keepers: Vec::new(), now }
    }
}

impl Kind {
    fn of(scope: &Scope, names: &Names) -> Self {
        match *scope {
            Scope::Globals | Scope::Frame { .. } => Self::Variables,
            Scope::Library => Self::Library,
            Scope::Object(object) => match names.role(object.class) {
                _ if names.declaration(object).is_frame() => Self::Suspended,
                Role::Instance if names.is_own(object.class) => Self::Instance,
                Role::Instance => Self::LibraryInstance,
                Role::Closure | Role::Variable => Self::Closure,
                Role::Value | Role::Collection | Role::Plumbing => Self::Storage,
            },
        }
    }
}

impl Moment {
    fn new(step: &Step, edits: Edits) -> Self {
        let notes = step.changes.iter().filter(|change| change.object().is_some()).cloned().collect();
        let written = step.changes.iter().filter_map(|change| match change {
            Change::Output { text } => Some(&**text),
            _ => None,
        });
        let mut output: String = written.collect();
        if output.len() > MAX_OUTPUT_BYTES {
            output.truncate(output.floor_char_boundary(MAX_OUTPUT_BYTES));
            output += "\n[the rest of this line's output is left out]\n";
        }
        let function = step.function.as_deref().map(function_name);
        Self { line: step.span_line, function, thread: step.thread, notes, more_notes: 0, output, edits }
    }
}

/// A function of the program's that is called `main` has parentheses.
fn function_name(name: &str) -> String {
    if name == "main" { "top-level code" } else { name }.to_owned()
}

fn values<S: Serializer>(nodes: &IndexMap<Scope, Node>, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(nodes.values())
}

fn slot_names<S: Serializer>(slots: &IndexMap<SlotKey, bool>, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(slots.keys().map(|(name, _)| name))
}
