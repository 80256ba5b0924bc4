//! The heap at the end of a run, as a graph.

use std::sync::atomic::Ordering;

use super::{ObjectId, State, UnfinishedJob};
use crate::abi::{WORD, header};
use crate::image::{ClassInfo, Slot};
use crate::object::Object;
use crate::run::Run;
use crate::shadow::Shadow;
use crate::{Site, Strength, on_huge_pages};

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
    /// The other retains of those objects that may be the unbalanced ones instead, likewise and sorted.
    pub doubted_retains: Vec<(u32, Site)>,
    /// The jobs that had not ended, oldest first.
    pub jobs: Vec<UnfinishedJob>,
}

/// An object of a [`Snapshot`]. There may be many millions, so it and [`HeapEdge`] are kept small.
#[derive(Clone, Debug)]
pub struct HeapObject {
    /// The number of strong references, up to the most that fits.
    pub strong: u32,
    /// The user's site that allocated it.
    pub site: Site,
    /// Its class, above its state.
    kind: u32,
    number: u32,
    words: u32,
    /// Where its part of [`Snapshot::edges`] starts.
    first_edge: u32,
}

/// A slot that refers to an object of a [`Snapshot`].
#[derive(Clone, Copy, Debug)]
pub struct HeapEdge {
    /// The index of the object that it refers to.
    pub target: u32,
    /// The user's site that last stored to it.
    pub site: Site,
    /// Which word of its owner the slot is, above its strength.
    slot: u32,
}

/// How many low bits of [`HeapObject::kind`] and [`HeapEdge::slot`] say something else.
const TAG_BITS: u32 = 2;
const TAG_MASK: u32 = (1 << TAG_BITS) - 1;

/// Tells an object's index from the number that its entry in the same table held before.
pub(super) const IS_INDEX: u32 = 1 << 31;

impl HeapObject {
    #[inline]
    fn new(object: Object, class: &ClassInfo, number: u32, site: Site) -> Self {
        let saturated = |count: u64| count.try_into().unwrap_or(u32::MAX);
        let (state, strong) = match object.header().get() {
            word if header::is_live(word) => (State::Live, saturated(header::strong_count(word))),
            word if word & header::DEINITED == 0 => (State::Deiniting, 0),
            _ => (State::Deinited, 0),
        };
        let words = saturated((object.size(class) / WORD) as u64);
        Self { strong, site, kind: class.id << TAG_BITS | state as u32, number, words, first_edge: 0 }
    }

    /// The name that events give it.
    #[inline]
    pub fn id(&self) -> ObjectId {
        ObjectId { class: self.kind >> TAG_BITS, number: self.number.into() }
    }

    /// `Live`, unless unowned references keep it or the run ended during its `deinit`.
    #[inline]
    pub fn state(&self) -> State {
        State::from_repr((self.kind & TAG_MASK) as usize).unwrap_or(State::Dead)
    }

    /// Its size in bytes.
    #[inline]
    pub fn size(&self) -> usize {
        self.words as usize * WORD
    }
}

impl HeapEdge {
    /// Where the slot is within its owner, in bytes.
    #[inline]
    pub fn offset(&self) -> usize {
        (self.slot >> TAG_BITS) as usize * WORD
    }

    /// Which count it holds.
    #[inline]
    pub fn strength(&self) -> Strength {
        Strength::from_repr((self.slot & TAG_MASK) as usize).unwrap_or(Strength::Weak)
    }
}

impl Snapshot {
    /// The references that the object with this index holds, in the order of release.
    #[inline]
    pub fn edges_of(&self, object: u32) -> &[HeapEdge] {
        let end = self.objects.get(object as usize + 1).map_or(self.edges.len(), |next| next.first_edge as usize);
        &self.edges[self.objects[object as usize].first_edge as usize..end]
    }

    pub(crate) fn take(run: &Run<'_>) -> Self {
        let mut recorder = run.recorder.lock();
        let (mut indices, origins) = (std::mem::take(&mut recorder.numbers), &recorder.origins);
        let (mut objects, slot_count) = list_objects(run, &mut indices, origins);

        let slots = Slots { indices: &indices, origins };
        let (mut edges, mut listed) = (on_huge_pages(Vec::with_capacity(slot_count)), objects.iter_mut());
        for_each_object(run, |object, class| {
            let listed = listed.next().expect("the heap has not changed");
            listed.first_edge = edges.len() as u32;
            if listed.state() == State::Live {
                for index in 0..object.slot_count(class) {
                    if let Some(edge) = slots.edge(object.address(), class.slot(index)) {
                        edges.push(edge);
                    }
                }
            }
        });
        let roots = run.image.roots.iter().filter_map(|&slot| slots.edge(run.data, slot)).collect();

        let (mut manual_retains, mut doubted_retains) = (Vec::new(), Vec::new());
        for (&address, sites) in &recorder.manual_retains {
            let Some(index) = slots.index_of(address) else { continue };
            manual_retains.extend(sites.open.iter().map(|&site| (index, site)));
            doubted_retains.extend(sites.doubted.iter().map(|&site| (index, site)));
        }
        manual_retains.sort_unstable();
        doubted_retains.sort_unstable();
        let jobs = recorder.jobs.list(|address| slots.index_of(address));
        Self { objects, edges, roots, manual_retains, doubted_retains, jobs }
    }
}

/// Reads slots as edges, once the objects have been listed.
struct Slots<'a> {
    indices: &'a Shadow,
    origins: &'a Shadow,
}

impl Slots<'_> {
    /// An object may be half initialised if the run ended early, so a word counts only if it is a known address.
    #[inline(always)]
    fn index_of(&self, word: usize) -> Option<u32> {
        if word as isize > 0 { self.indices.get(word).checked_sub(IS_INDEX) } else { None }
    }

    #[inline(always)]
    fn edge(&self, owner: usize, Slot { offset, strength }: Slot) -> Option<HeapEdge> {
        // SAFETY: the slot lies within the data or an allocated object, and every thread has stopped.
        let target = self.index_of(unsafe { *((owner + offset) as *const usize) })?;
        let slot = ((offset / WORD) as u32) << TAG_BITS | strength as u32;
        Some(HeapEdge { target, site: Site(self.origins.get(owner + offset)), slot })
    }
}

/// Gives the objects and how many slots they have, and replaces the number of each in `numbers` with its index.
fn list_objects(run: &Run<'_>, numbers: &mut Shadow, origins: &Shadow) -> (Vec<HeapObject>, usize) {
    let most = run.heap.allocations().iter().map(ExactSizeIterator::len).sum();
    let (mut objects, mut slot_count) = (on_huge_pages(Vec::with_capacity(most)), 0);
    for_each_object(run, |object, class| {
        let index = IS_INDEX | objects.len() as u32;
        let number = std::mem::replace(numbers.at(object.address()), index);
        if let Some(side) = object.side_table(class).filter(|side| side.table().object.load(Ordering::Relaxed) != 0) {
            *numbers.at(side.address()) = index;
        }
        slot_count += object.slot_count(class);
        objects.push(HeapObject::new(object, class, number, Site(origins.get(object.address()))));
    });
    (objects, slot_count)
}

/// Visits each object on the heap of a run whose threads have all stopped.
#[inline]
pub(super) fn for_each_object(run: &Run<'_>, mut visit: impl FnMut(Object, &ClassInfo)) {
    let classes = &run.image.classes[..];
    for address in run.heap.allocations().into_iter().flatten() {
        // SAFETY: the first word of a free cell or a side table is zero or an aligned address, so it lacks the flag.
        // The first word is all that is read unless the flag is there.
        let Some(object) = (unsafe { Object::new(address) }) else { continue };
        let word = object.header().get();
        if word & (header::OBJECT | header::FREED) == header::OBJECT {
            visit(object, &classes[header::class(word)]);
        }
    }
}
