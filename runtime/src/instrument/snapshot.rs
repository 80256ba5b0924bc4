//! The heap at the end of a run, as a graph.

use std::sync::atomic::Ordering;

use super::{ObjectId, Recorder, State};
use crate::abi::{WORD, header};
use crate::image::{ClassInfo, Slot};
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

/// An object of a [`Snapshot`]. There may be many millions, so it and [`HeapEdge`] are kept small.
#[derive(Clone, Debug)]
pub struct HeapObject {
    /// The name that events give it.
    pub id: ObjectId,
    /// `Live`, unless unowned references keep it or the run ended during its `deinit`.
    pub state: State,
    /// Its size in bytes.
    pub size: usize,
    /// The number of strong references, up to the most that fits.
    pub strong: u32,
    /// The user's site that allocated it.
    pub site: Site,
    /// Where its part of [`Snapshot::edges`] starts.
    first_edge: u32,
}

/// A slot that refers to an object of a [`Snapshot`].
#[derive(Clone, Copy, Debug)]
pub struct HeapEdge {
    /// Which word of its owner the slot is.
    word: u32,
    /// The index of the object that it refers to.
    pub target: u32,
    /// The user's site that last stored to it.
    pub site: Site,
    /// Which count it holds.
    pub strength: Strength,
}

impl HeapEdge {
    /// Where the slot is within its owner, in bytes.
    pub fn offset(&self) -> usize {
        self.word as usize * WORD
    }
}

/// Tells an object's index from the number that its entry in the same table held before.
pub(super) const IS_INDEX: u32 = 1 << 31;

impl Snapshot {
    /// The references that the object with this index holds, in the order of release.
    #[inline]
    pub fn edges_of(&self, object: u32) -> &[HeapEdge] {
        let end = self.objects.get(object as usize + 1).map_or(self.edges.len(), |next| next.first_edge as usize);
        &self.edges[self.objects[object as usize].first_edge as usize..end]
    }

    pub(crate) fn take(run: &Run<'_>) -> Self {
        let mut recorder = run.recorder.lock();
        let mut indices = std::mem::take(&mut recorder.numbers);
        let mut snapshot = Self { objects: Vec::with_capacity(run.heap.most_allocations()), ..Self::default() };
        let mut slot_count = 0;
        for_each_object(run, |object| {
            let (class, index) = (&run.image.classes[object.class_number()], snapshot.objects.len() as u32);
            let number = indices.replace(object.address(), IS_INDEX | index);
            if let Some(side) = object.side_table(class).filter(|side| side.table().object.load(Ordering::Relaxed) != 0)
            {
                indices.set(side.address(), IS_INDEX | index);
            }
            slot_count += object.slot_count(class);
            snapshot.objects.push(describe(&recorder, class, object, number));
        });

        // An object may be half initialised if the run ended early, so a word counts only if it is a known address.
        let index_of = |address: usize| (address as isize > 0).then(|| indices.get(address))?.checked_sub(IS_INDEX);
        let edge = |owner: usize, Slot { offset, strength }| {
            // SAFETY: the slot lies within the data or an allocated object, and every thread has stopped.
            let target = index_of(unsafe { *((owner + offset) as *const usize) })?;
            Some(HeapEdge {
                word: (offset / WORD) as u32,
                target,
                site: recorder.origins.get(owner + offset),
                strength,
            })
        };
        snapshot.edges.reserve(slot_count);
        let mut described = snapshot.objects.iter_mut();
        for_each_object(run, |object| {
            let described = described.next().expect("the heap has not changed");
            described.first_edge = snapshot.edges.len() as u32;
            if described.state == State::Live {
                let class = &run.image.classes[object.class_number()];
                for index in 0..object.slot_count(class) {
                    if let Some(edge) = edge(object.address(), class.slot(index)) {
                        snapshot.edges.push(edge);
                    }
                }
            }
        });
        snapshot.roots = run.image.roots.iter().filter_map(|&slot| edge(run.data, slot)).collect();
        for (&address, sites) in &recorder.manual_retains {
            snapshot.manual_retains.extend(sites.iter().filter_map(|&site| Some((index_of(address)?, site))));
        }
        snapshot.manual_retains.sort_unstable();
        snapshot
    }
}

#[inline]
fn describe(recorder: &Recorder<'_>, class: &ClassInfo, object: Object, number: u32) -> HeapObject {
    let word = object.header().get();
    let state = match word {
        _ if header::is_live(word) => State::Live,
        _ if word & header::DEINITED == 0 => State::Deiniting,
        _ => State::Deinited,
    };
    HeapObject {
        id: recorder
            .names
            .get(&object.address())
            .copied()
            .unwrap_or(ObjectId { class: class.id, number: number.into() }),
        state,
        size: object.size(class),
        strong: if state == State::Live { header::strong_count(word).try_into().unwrap_or(u32::MAX) } else { 0 },
        site: recorder.origins.get(object.address()),
        first_edge: 0,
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
