//! The changes of the statement that is running, merged into their net effect.

use arclight_runtime::{ObjectId, Owner, Place};
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::{Change, Content, Count, Detail, Object, SlotChange, Stage};
use crate::names::{LIBRARY, Names, Role};

const TEMPORARY: &str = "a temporary";

/// What holds a count.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Holder {
    Slot(Place),
    Manual,
    /// The library, where no slot says more.
    Library,
}

/// A [`Change`] that has not been put into words.
pub(super) enum Entry {
    Count(CountEntry),
    State(ObjectId, Stage),
    SideTable(ObjectId),
    ReadNil(ObjectId, Place),
    Output(String),
}

pub(super) struct CountEntry {
    pub object: ObjectId,
    pub count: Count,
    pub old: u64,
    pub new: u64,
    /// How many references each holder gained or lost.
    pub holders: IndexMap<Holder, i64, FxBuildHasher>,
    pub cause: Option<String>,
}

#[derive(Default)]
pub(super) struct Pending {
    entries: Vec<Entry>,
    /// The entry that the next change of each count is merged into.
    open: FxHashMap<(ObjectId, Count), usize>,
    born: FxHashSet<ObjectId>,
    /// The closures, boxes and storage that the statement both made and destroyed.
    fleeting: FxHashSet<ObjectId>,
    pub slots: IndexMap<Place, (Count, Content), FxBuildHasher>,
    /// The objects that the library took hold of, or let go of.
    pub library: Vec<SlotChange>,
    /// In a program written as IR, the value that last referred to each object. It is handed on to the next statement.
    pub values: FxHashMap<ObjectId, String>,
}

impl Pending {
    pub fn len(&self) -> usize {
        self.entries.len() + self.slots.len()
    }

    pub fn push(&mut self, entry: Entry) {
        self.entries.push(entry);
    }

    /// The entry for a count that now stands at `old`.
    pub fn count(&mut self, object: ObjectId, count: Count, old: u64, detail: Detail) -> &mut CountEntry {
        let next = self.entries.len();
        let index = if detail == Detail::Operations { next } else { *self.open.entry((object, count)).or_insert(next) };
        if index == next {
            let holders = IndexMap::default();
            self.entries.push(Entry::Count(CountEntry { object, count, old, new: old, holders, cause: None }));
        }
        let Entry::Count(entry) = &mut self.entries[index] else { unreachable!("only counts are open") };
        entry
    }

    /// Keeps later changes of an object's counts apart from the earlier ones.
    pub fn seal(&mut self, object: ObjectId) {
        for count in [Count::Strong, Count::Unowned, Count::Weak] {
            self.open.remove(&(object, count));
        }
    }

    /// Records a new stage. Unless the object `is_notable`, it has no `deinit` to announce, and a whole life within
    /// one statement goes unmentioned.
    pub fn state(&mut self, object: ObjectId, stage: Stage, is_notable: bool) {
        match stage {
            Stage::Live if !is_notable => _ = self.born.insert(object),
            Stage::Deiniting if !is_notable => return self.seal(object),
            Stage::Dead if self.has_made(object) => self.omit(object),
            _ => {}
        }
        self.seal(object);
        self.entries.push(Entry::State(object, stage));
    }

    /// Whether the statement made this object, which is not notable.
    pub fn has_made(&self, object: ObjectId) -> bool {
        self.born.contains(&object)
    }

    /// Leaves out all that concerns an object that the statement made.
    pub fn omit(&mut self, object: ObjectId) {
        self.fleeting.insert(object);
    }

    pub fn is_fleeting(&self, object: ObjectId) -> bool {
        self.fleeting.contains(&object)
    }

    /// Puts the entries about `wanted` objects into words.
    pub fn changes(&mut self, names: &Names, detail: Detail, wanted: impl Fn(ObjectId) -> bool) -> Vec<Change> {
        let entries = std::mem::take(&mut self.entries);
        let has_died = |entry: &Entry| if let Entry::State(id, Stage::Dead) = *entry { Some(id) } else { None };
        let dead: Vec<_> = entries.iter().filter_map(has_died).collect();
        let named = |id: ObjectId| (wanted(id) && !self.is_fleeting(id)).then(|| Object { name: names.object(id), id });
        let change = |entry| match entry {
            Entry::Count(entry) => {
                let temporary = self.values.get(&entry.object).map_or(TEMPORARY, |value| value);
                named(entry.object).and_then(|object| entry.into_change(object, temporary, names, detail))
            }
            Entry::State(id, state) => Some(Change::State { object: named(id)?, state }),
            Entry::SideTable(id) => Some(Change::SideTable { object: named(id)? }),
            Entry::ReadNil(id, place) => Some(Change::ReadNil { object: named(id)?, by: names.place(place) }),
            Entry::Output(text) => Some(Change::Output { text }),
        };
        let changes = entries.into_iter().filter_map(change).collect();
        dead.iter().for_each(|object| _ = self.values.remove(object));
        changes
    }
}

impl CountEntry {
    /// Nothing, if all that happened cancels out.
    fn into_change(self, object: Object, temporary: &str, names: &Names, detail: Detail) -> Option<Change> {
        let Self { count, old, new, mut holders, cause, .. } = self;
        holders.retain(|_, net| *net != 0);
        let unexplained = new as i64 - old as i64 - holders.values().sum::<i64>();
        let is_element = |holder: &Holder| matches!(holder, Holder::Slot(Place { owner: Owner::Object(id), .. }) if names.role(id.class) == Role::Collection);
        // Elements move whenever a collection grows, sorts or closes a gap.
        if old == new && unexplained == 0 && holders.keys().all(is_element) {
            return None;
        }
        // A top-level variable is two slots of one name: in `main`, and then among the globals.
        let mut by_name = IndexMap::<String, i64, FxBuildHasher>::default();
        for (holder, net) in holders {
            let name = match holder {
                Holder::Slot(place) => names.holder(place),
                Holder::Manual => "a manual retain".to_owned(),
                Holder::Library => LIBRARY.to_owned(),
            };
            *by_name.entry(name).or_default() += net;
        }
        if detail != Detail::Operations {
            *by_name.entry(temporary.to_owned()).or_default() += unexplained;
        }
        let with_sign =
            |sign| by_name.iter().filter(|entry| entry.1.signum() == sign).map(|entry| entry.0.clone()).collect();
        let (gained, lost): (Vec<_>, Vec<_>) = (with_sign(1), with_sign(-1));
        let is_change = old != new || !gained.is_empty() || !lost.is_empty();
        is_change.then_some(Change::Count { object, count, old, new, gained, lost, cause })
    }
}
