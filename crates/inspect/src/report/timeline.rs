//! The memory graph over time: its boxes, and for each step the boxes that it changed.
//!
//! A page can only show so much, so crowded classes are grouped, long boxes are cut, and long runs are cut short.

use std::ops::ControlFlow;

use arclight_ir::Name;
use arclight_runtime::{ObjectId, Owner};
use indexmap::IndexSet;
use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::leaks::FinalHeap;
use crate::names::Role;
use crate::trace::{Change, Content, Count, Object, Scope, SlotChange, Stage, Step};

const MAX_STEPS: usize = 2000;
/// How many objects have boxes of their own at one time: of one class, and in all.
const MAX_OF_A_CLASS: usize = 10;
const MAX_OBJECTS: usize = 40;
/// How deep the frames with boxes go.
const MAX_DEPTH: u32 = 12;
/// How many slots a box shows.
const MAX_ROWS: usize = 8;
const MAX_ROOT_ROWS: usize = 16;
/// How much one step tells.
const MAX_NOTES: usize = 12;
const MAX_OUTPUT_BYTES: usize = 2000;

/// A recording of a traced run.
#[derive(Default, Serialize)]
pub struct Timeline {
    nodes: Vec<Node>,
    steps: Vec<Moment>,
    /// Whether the run went on after the last step.
    is_cut_short: bool,
    /// Whether any frame lay too deep to get a box.
    hides_frames: bool,
    /// The box of each object and frame that there is now, and the group of each crowded class.
    #[serde(skip)]
    boxes: FxHashMap<Scope, usize>,
    #[serde(skip)]
    groups: FxHashMap<u32, usize>,
    /// The class of each object that has a box of its own now.
    #[serde(skip)]
    shown: Vec<u32>,
    /// The boxes that changed since the last step.
    #[serde(skip)]
    changed: IndexSet<usize>,
}

/// A box of the graph.
#[derive(Serialize)]
struct Node {
    name: String,
    /// Absent for the globals and for a frame.
    role: Option<Role>,
    is_group: bool,
    #[serde(serialize_with = "row_names")]
    rows: IndexSet<RowKey>,
    has_more_rows: bool,
    /// Whether it is leaked at the end, and whether it is then on a cycle.
    leaks: bool,
    on_cycle: bool,
    #[serde(skip)]
    object: Option<ObjectId>,
    #[serde(skip)]
    now: NodeState,
}

type RowKey = (String, Option<(Owner, usize)>);

#[derive(Clone, Serialize)]
struct NodeState {
    stage: Stage,
    /// Strong, unowned and weak.
    counts: [u64; 3],
    has_side_table: bool,
    /// How many objects a group stands for.
    members: u64,
    /// What each row holds, if its slot exists now.
    rows: Vec<Option<Reference>>,
}

#[derive(Clone, Copy, Serialize)]
struct Reference {
    count: Count,
    target: Option<usize>,
}

#[derive(Default, Serialize)]
struct Moment {
    line: u32,
    function: Option<String>,
    thread: u32,
    /// An object, what happened to it, and how.
    notes: Vec<[String; 3]>,
    more_notes: usize,
    output: String,
    changed: Vec<(usize, NodeState)>,
}

impl Timeline {
    /// Adds a step of a [textbook](crate::trace::Detail::Textbook) or net trace. Breaks when it has had enough.
    pub fn record(&mut self, step: &Step) -> ControlFlow<()> {
        if self.steps.len() == MAX_STEPS {
            self.cut_short();
            return ControlFlow::Break(());
        }
        step.changes.iter().for_each(|change| self.apply(change));
        step.slots.iter().for_each(|slot| self.store(slot));
        // A slot that comes or goes empty is not worth a step, and shows with the next.
        if !step.changes.is_empty() {
            let changed = self.take_changed();
            self.steps.push(Moment::new(step, changed));
        }
        ControlFlow::Continue(())
    }

    /// Notes that the run goes on unrecorded.
    pub fn cut_short(&mut self) {
        self.is_cut_short = true;
    }

    /// Adds a last step for the line that trapped, unless the recording ended before it.
    pub fn trap_at(&mut self, line: u32) {
        if !self.is_cut_short && line != 0 && self.steps.last().is_none_or(|last| last.line != line) {
            self.steps.push(Moment { line, ..Moment::default() });
        }
    }

    /// Marks the objects that the run leaks.
    pub fn finish(&mut self, heap: &FinalHeap) {
        let changed = self.take_changed();
        self.steps.last_mut().into_iter().for_each(|last| last.changed.extend_from_slice(&changed));
        let boxes: FxHashMap<_, _> =
            self.nodes.iter().zip(0..).filter_map(|(node, index)| Some((node.object?, index))).collect();
        heap.for_each_leak(|object, on_cycle| {
            if let Some(node) = boxes.get(&object).map(|&index: &usize| &mut self.nodes[index]) {
                (node.leaks, node.on_cycle) = (true, on_cycle);
            }
        });
    }

    fn apply(&mut self, change: &Change) {
        match change {
            Change::State { object, state: Stage::Live } => self.add_object(object),
            Change::State { object, state } => self.advance(object.id, *state),
            Change::Count { object, count, new, .. } => self.edit(object.id, |now| now.counts[*count as usize] = *new),
            Change::SideTable { object } => self.edit(object.id, |now| now.has_side_table = true),
            Change::ReadNil { .. } | Change::Output { .. } => {}
        }
    }

    fn add_object(&mut self, object: &Object) {
        let class = object.id.class;
        let has_room = self.shown.len() < MAX_OBJECTS
            && self.shown.iter().filter(|&&shown| shown == class).count() < MAX_OF_A_CLASS;
        let index = if has_room {
            self.shown.push(class);
            self.add_node(Node { object: Some(object.id), ..Node::new(object.name.clone(), Some(object.role)) })
        } else if let Some(&group) = self.groups.get(&class) {
            group
        } else {
            let name = object.name.rsplit_once('#').map_or(&*object.name, |(class, _)| class);
            let group = self.add_node(Node { is_group: true, ..Node::new(name.to_owned(), Some(object.role)) });
            *self.groups.entry(class).or_insert(group)
        };
        self.nodes[index].now.members += 1;
        self.boxes.insert(Scope::Object(object.id), index);
        self.changed.insert(index);
    }

    fn advance(&mut self, object: ObjectId, stage: Stage) {
        self.edit(object, |now| {
            now.stage = stage;
            if stage != Stage::Deiniting {
                now.rows.clear();
            }
        });
        let Some(index) = (stage == Stage::Dead).then(|| self.boxes.remove(&Scope::Object(object))).flatten() else {
            return;
        };
        let node = &mut self.nodes[index];
        node.now.members -= 1;
        self.changed.insert(index);
        if node.is_group && node.now.members == 0 {
            node.now.stage = Stage::Dead;
            self.groups.remove(&object.class);
        } else if let Some(position) = self.shown.iter().position(|&class| class == object.class && !node.is_group) {
            self.shown.swap_remove(position);
        }
    }

    /// Edits an object's box, if it has one of its own.
    fn edit(&mut self, object: ObjectId, edit: impl FnOnce(&mut NodeState)) {
        if let Some(&index) = self.boxes.get(&Scope::Object(object)).filter(|&&index| !self.nodes[index].is_group) {
            edit(&mut self.nodes[index].now);
            self.changed.insert(index);
        }
    }

    fn store(&mut self, slot: &SlotChange) {
        let Some(index) = self.box_of(slot).filter(|&index| !self.nodes[index].is_group) else { return };
        let reference = match slot.content {
            Content::Object(target) => Some(self.boxes.get(&Scope::Object(target)).copied()),
            Content::Nothing => Some(None),
            Content::Ended => None,
        };
        let (node, key) = (&mut self.nodes[index], (slot.name.clone(), slot.key));
        let most = if node.role.is_some() { MAX_ROWS } else { MAX_ROOT_ROWS };
        if !node.rows.contains(&key) && (reference.is_none() || node.rows.len() == most) {
            node.has_more_rows |= reference.is_some();
            return;
        }
        let row = node.rows.insert_full(key).0;
        node.now.rows.resize(node.rows.len(), None);
        node.now.rows[row] = reference.map(|target| Reference { count: slot.count, target });
        if matches!(slot.scope, Scope::Frame { .. }) && node.now.rows.iter().all(Option::is_none) {
            node.now.stage = Stage::Dead;
            self.boxes.remove(&slot.scope);
        }
        self.changed.insert(index);
    }

    /// A frame, like the globals, gets a box with its first variable.
    fn box_of(&mut self, slot: &SlotChange) -> Option<usize> {
        if let Some(&index) = self.boxes.get(&slot.scope) {
            return Some(index);
        }
        let name = match &slot.scope {
            _ if slot.content == Content::Ended => return None,
            Scope::Object(_) => return None,
            Scope::Globals => "globals".to_owned(),
            Scope::Frame { depth, .. } if *depth > MAX_DEPTH => {
                self.hides_frames = true;
                return None;
            }
            Scope::Frame { thread, function, .. } => frame_name(function, *thread),
        };
        let index = self.add_node(Node::new(name, None));
        self.boxes.insert(slot.scope.clone(), index);
        Some(index)
    }

    fn add_node(&mut self, node: Node) -> usize {
        self.nodes.push(node);
        self.nodes.len() - 1
    }

    fn take_changed(&mut self) -> Vec<(usize, NodeState)> {
        self.changed.drain(..).map(|index| (index, self.nodes[index].now.clone())).collect()
    }
}

impl Node {
    fn new(name: String, role: Option<Role>) -> Self {
        let now = NodeState { stage: Stage::Live, counts: [0; 3], has_side_table: false, members: 0, rows: Vec::new() };
        let rows = IndexSet::new();
        Self {
            name,
            role,
            is_group: false,
            rows,
            has_more_rows: false,
            leaks: false,
            on_cycle: false,
            object: None,
            now,
        }
    }
}

impl Moment {
    fn new(step: &Step, changed: Vec<(usize, NodeState)>) -> Self {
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
        Self { line: step.span_line, function, thread: step.thread, notes, more_notes: words.count(), output, changed }
    }
}

fn frame_name(function: &Name, thread: u32) -> String {
    if thread == 0 { function.to_string() } else { format!("thread {thread}: {function}") }
}

fn row_names<S: serde::Serializer>(rows: &IndexSet<RowKey>, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(rows.iter().map(|(name, _)| name))
}
