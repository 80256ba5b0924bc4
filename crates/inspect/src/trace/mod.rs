//! A run's events, retold a statement at a time in the source's terms.
//!
//! A [`Tracer`] hears the events and hands on each [`Step`] as soon as it is complete, so a trace of any length takes
//! no more memory than the program's own heap does.

mod pending;
mod text;
mod tracer;
mod tracked;

use arclight_ir::Name;
use arclight_runtime::{ObjectId, Owner};
use serde::Serialize;
pub use text::TraceText;
pub use tracer::Tracer;

use crate::names::Subject;

/// What a trace shows.
#[derive(Clone, Debug, Default)]
pub struct TraceOptions {
    /// Which counts.
    pub detail: Detail,
    /// Only these objects, if any are named.
    pub subject: Option<Subject>,
    /// How weak references work.
    pub weak_model: WeakModel,
    /// Whether each stage in a class instance's death ends a step, so that a picture can show it.
    pub pauses_at_deaths: bool,
}

/// Which counts a trace shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Detail {
    /// Each statement's net effect, as a textbook counts: one for each variable, field, element or capture. An object
    /// that only temporaries hold has a count of one, and the library's tasks and queues count as one holder. This
    /// needs the naive build, whose variables are all in memory.
    #[default]
    Textbook,
    /// Each line's net effect on the real counts.
    Net,
    /// Every change of a real count, strings and the library's own objects included.
    Operations,
}

/// How weak references are implemented.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum WeakModel {
    /// They point at a side table, so a dead object's memory goes back at once. This is what really runs.
    #[default]
    SideTables,
    /// They point at the object, which stays allocated as a zombie until each of them has been read or dropped.
    Swift3,
}

/// What one source line did, in order.
#[derive(Clone, Debug)]
pub struct Step {
    /// The file; none for work that no line asked for.
    pub file: Option<Name>,
    /// The line in that file; 0 if there is no file.
    pub line: u32,
    /// The same line among those of all files.
    pub(crate) span_line: u32,
    /// Whether the program has other files too.
    pub(crate) needs_file: bool,
    /// The function that holds the line.
    pub function: Option<Name>,
    /// The thread; the first is 0.
    pub thread: u32,
    /// What happened.
    pub changes: Vec<Change>,
    /// What each slot that it wrote now holds.
    pub(crate) slots: Vec<SlotChange>,
}

/// One thing that happened.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "event", rename_all = "snake_case")]
#[allow(missing_docs)]
pub enum Change {
    /// A count changed, or passed from one holder to another. A new object's goes from zero.
    Count {
        object: Object,
        count: Count,
        old: u64,
        new: u64,
        /// The variables, fields and captures that now hold the object.
        gained: Vec<String>,
        /// Those that let go of it.
        lost: Vec<String>,
        /// Why the compiler put the operation there, in a trace of every operation.
        #[serde(skip_serializing_if = "Option::is_none")]
        cause: Option<String>,
    },
    /// An object came to be, or moved on in its life.
    State { object: Object, state: Stage },
    /// The first weak reference gave an object its side table.
    SideTable { object: Object },
    /// A weak reference to an object that has died was read.
    ReadNil { object: Object, by: String },
    /// The program wrote this.
    Output { text: String },
}

/// An object, by a name such as `Person#2` that is the same in every run of the program on the same input.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(transparent)]
pub struct Object {
    /// The name.
    pub name: String,
    #[serde(skip)]
    pub(crate) id: ObjectId,
}

/// One of an object's three counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[allow(missing_docs)]
pub enum Count {
    Strong,
    Unowned,
    Weak,
}

/// The stages of an object's life. It skips those that nothing holds it in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Stage {
    /// It has strong references.
    Live,
    /// Its `deinit` runs and its fields are released.
    Deiniting,
    /// Unowned references keep its memory.
    Deinited,
    /// Under [`WeakModel::Swift3`], weak references keep its memory.
    Zombie,
    /// Weak references keep its side table.
    Freed,
    /// Nothing is left.
    Dead,
}

/// The memory that objects held after their `deinit`, under each weak model.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct DeadBytes {
    /// With side tables.
    pub side_tables: Held,
    /// With zombies.
    pub swift3: Held,
}

/// A number of bytes over a run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Held {
    /// The most at any moment.
    pub peak: u64,
    /// At the end.
    pub at_exit: u64,
}

/// What a variable, field, element or capture holds after a step.
#[derive(Clone, Debug)]
pub(crate) struct SlotChange {
    pub scope: Scope,
    /// Tells it from the other slots of its scope.
    pub key: Option<(Owner, usize)>,
    pub name: String,
    pub count: Count,
    pub content: Content,
    /// Whether only the library can name it.
    pub is_private: bool,
    /// What the source would call [`Content::Nothing`] here: `nil`, `empty` or `no object`.
    pub vacancy: &'static str,
}

/// What a slot is part of.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Scope {
    Globals,
    /// All that the library keeps for tasks, queues, timers and subscriptions.
    Library,
    Frame {
        thread: u32,
        depth: u32,
        function: Name,
    },
    Object(ObjectId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Content {
    Object(ObjectId),
    /// Nil, or a value that is not counted, such as an empty array.
    Nothing,
    /// The slot's own life is over.
    Ended,
}

impl Change {
    /// The object that it happened to. There is none for output.
    pub(crate) fn object(&self) -> Option<&Object> {
        match self {
            Self::Count { object, .. }
            | Self::State { object, .. }
            | Self::SideTable { object }
            | Self::ReadNil { object, .. } => Some(object),
            Self::Output { .. } => None,
        }
    }
}

impl Step {
    /// One line of JSON for each change.
    pub fn to_json_lines(&self) -> String {
        #[derive(Serialize)]
        struct Record<'a> {
            file: Option<&'a str>,
            line: u32,
            function: Option<&'a str>,
            thread: u32,
            #[serde(flatten)]
            change: &'a Change,
        }
        let record = |change| Record {
            file: self.file.as_deref(),
            line: self.line,
            function: self.function.as_deref(),
            thread: self.thread,
            change,
        };
        self.changes.iter().map(|change| json_line(&record(change))).collect()
    }
}

impl DeadBytes {
    /// The last line of a JSON trace.
    pub fn to_json_line(&self) -> String {
        json_line(&serde_json::json!({ "event": "dead_bytes", "side_tables": self.side_tables, "swift3": self.swift3 }))
    }
}

fn json_line(record: &impl Serialize) -> String {
    serde_json::to_string(record).expect("a record has only string keys") + "\n"
}
