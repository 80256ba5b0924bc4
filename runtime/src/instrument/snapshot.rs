//! The heap at the end of a run, as a graph.

use std::ops::Range;
use std::sync::atomic::Ordering;

use super::shadow::Shadow;
use super::{ObjectId, Recorder, State};
use crate::abi::header;
use crate::image::Slot;
use crate::object::Object;
use crate::run::Run;
use crate::{Site, Strength};

/// Every object whose memory is still held, and the references between them.
#[derive(Clone, Debug, Default)]
pub struct Snapshot {
    /// The objects, in no particular order. Immortal ones are left out.
    pub objects: Vec<HeapObject>,
    /// The references that the objects hold; see [`Snapshot::edges_of`].
    pub edges: Vec<HeapEdge>,
    /// The references that globals hold. Their offsets are within [`Owner::Globals`](super::Owner::Globals).
    pub roots: Vec<HeapEdge>,
    /// Each manual retain that no manual release balanced: the index of the object, and the user's site.
    pub manual_retains: Vec<(u32, Site)>,
}

/// An object of a [`Snapshot`].
#[derive(Clone, Debug)]
pub struct HeapObject {
    /// The name that events give it.
    pub id: ObjectId,
    /// `Live`, unless unowned references keep it or the run ended during its `deinit`.
    pub state: State,
    /// Its size in bytes.
    pub size: usize,
    /// The number of strong references.
    pub strong: u64,
    /// The number of unowned references.
    pub unowned: u64,
    /// The number of weak references, if it has a side table.
    pub weak: Option<u64>,
    /// The user's site that allocated it.
    pub site: Site,
    /// Its part of [`Snapshot::edges`], in the order of release.
    pub edges: Range<usize>,
}

/// A slot that refers to an object of a [`Snapshot`].
#[derive(Clone, Copy, Debug)]
pub struct HeapEdge {
    /// Where the slot is within its owner.
    pub offset: usize,
    /// The index of the object that it refers to.
    pub target: u32,
    /// The user's site that last stored to it.
    pub site: Site,
    /// Which count it holds.
    pub strength: Strength,
}

impl Snapshot {
    /// The references that the object with this index holds.
    pub fn edges_of(&self, object: u32) -> &[HeapEdge] {
        &self.edges[self.objects[object as usize].edges.clone()]
    }

    pub(crate) fn take(run: &Run<'_>) -> Self {
        let recorder = run.recorder.lock();
        let mut found = Vec::new();
        for_each_object(run, |object| found.push(object));

        // An object may be half initialised if the run ended early, so a word counts only if it is a known address.
        let mut indices = Shadow::<u32>::default();
        for (number, object) in (1..).zip(&found) {
            indices.set(object.address(), number);
            let side = object.side_table(&run.image.classes[object.class_number()]);
            if let Some(side) = side.filter(|side| side.table().object.load(Ordering::Relaxed) != 0) {
                indices.set(side.address(), number);
            }
        }
        let index_of = |address| indices.get(address).checked_sub(1);
        let edge = |owner: usize, Slot { offset, strength }| {
            // SAFETY: the slot lies within the data or an allocated object, and every thread has stopped.
            let target = index_of(unsafe { *((owner + offset) as *const usize) })?;
            Some(HeapEdge { offset, target, site: recorder.origins.get(owner + offset), strength })
        };

        let mut snapshot = Self { objects: Vec::with_capacity(found.len()), ..Self::default() };
        for object in found {
            let (class, first_edge) = (&run.image.classes[object.class_number()], snapshot.edges.len());
            if header::is_live(object.header().get()) {
                let slots = (0..object.slot_count(class)).map(|index| class.slot(index));
                snapshot.edges.extend(slots.filter_map(|slot| edge(object.address(), slot)));
            }
            snapshot.objects.push(describe(run, &recorder, object, first_edge..snapshot.edges.len()));
        }
        snapshot.roots = run.image.roots.iter().filter_map(|&slot| edge(run.data, slot)).collect();
        for (&address, sites) in &recorder.manual_retains {
            snapshot.manual_retains.extend(sites.iter().filter_map(|&site| Some((index_of(address)?, site))));
        }
        snapshot.manual_retains.sort_unstable();
        snapshot
    }
}

fn describe(run: &Run<'_>, recorder: &Recorder<'_>, object: Object, edges: Range<usize>) -> HeapObject {
    let (class, word) = (&run.image.classes[object.class_number()], object.header().get());
    let state = match word {
        _ if header::is_live(word) => State::Live,
        _ if word & header::DEINITED == 0 => State::Deiniting,
        _ => State::Deinited,
    };
    let unowned = || object.unowned_count().get() as u64 - u64::from(state != State::Deinited);
    let numbered = || ObjectId { class: class.id, number: recorder.numbers.get(object.address()).into() };
    HeapObject {
        id: recorder.names.get(&object.address()).copied().unwrap_or_else(numbered),
        state,
        size: object.size(class),
        strong: if state == State::Live { header::strong_count(word) } else { 0 },
        unowned: if class.has_unowned_count { unowned() } else { 0 },
        weak: object.side_table(class).map(|side| side.table().weak.get() as u64 - 1),
        site: recorder.origins.get(object.address()),
        edges,
    }
}

/// Visits each object on the heap of a run whose threads have all stopped.
pub(super) fn for_each_object(run: &Run<'_>, mut visit: impl FnMut(Object)) {
    run.heap.for_each_allocation(|address| {
        // SAFETY: the first word of a free cell or a side table is zero or an aligned address, so it lacks the flag.
        // The first word is all that is read unless the flag is there.
        let object = unsafe { Object::new(address) };
        if let Some(object) = object.filter(|object| object.has_flag(header::OBJECT) && !object.has_flag(header::FREED))
        {
            visit(object);
        }
    });
}
