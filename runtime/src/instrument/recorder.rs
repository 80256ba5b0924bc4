//! What the instruments remember during a run.

use std::collections::BTreeMap;
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::identity::Labels;
use super::jobs::Jobs;
use super::{ObjectId, Observer, Owner, Place};
use crate::abi::{WORD, header};
use crate::image::Image;
use crate::object::Object;
use crate::shadow::Shadow;
use crate::{Site, Strength};

/// A manual release does not say which retain it balances, so it is taken to balance the latest.
#[derive(Default)]
pub(super) struct ManualRetains {
    pub open: Vec<Site>,
    /// The sites that were so taken as balanced while others stayed open.
    pub doubted: Vec<Site>,
}

impl ManualRetains {
    pub fn balance(&mut self) {
        match self.open.pop() {
            _ if self.open.is_empty() => self.doubted.clear(),
            Some(site) if !self.doubted.contains(&site) => self.doubted.push(site),
            _ => {}
        }
    }
}

/// One lock guards this, so the observer hears the events of all threads in an order in which they happened.
pub(crate) struct Recorder<'a> {
    pub(super) observer: Option<&'a mut dyn Observer>,
    /// The user's site that last stored to each slot; at a header, the one that allocated the object.
    pub(super) origins: Shadow,
    /// At a header, the user's site where the object's last strong reference went.
    pub(super) deaths: Shadow,
    /// The objects that an extern has asked about.
    pub(super) labels: Labels,
    /// The manual retains of each object since they were last all balanced.
    pub(super) manual_retains: FxHashMap<usize, ManualRetains>,
    /// The jobs that have not ended, in a run that takes a snapshot.
    pub(super) jobs: Jobs,
    /// The object at each address of an object or a side table.
    pub(super) names: FxHashMap<usize, ObjectId>,
    /// How many objects of each class have been named.
    named: Vec<u64>,
    /// At a header, the low 31 bits of the object's number, in a run that takes a snapshot.
    pub(super) numbers: Shadow,
    /// An object holds one of its own unowned count until it is deinited, and one of its weak count until it is freed.
    /// These are the counts that it has let go of.
    pub(super) unheld: FxHashSet<(ObjectId, Strength)>,
    /// The address of the slot that a dying object is about to release.
    pub(super) holder: Option<usize>,
    /// The end and the owner of the memory that starts at each address.
    regions: BTreeMap<usize, (usize, Owner)>,
}

impl<'a> Recorder<'a> {
    pub fn new(image: &Image, data: usize, observer: Option<&'a mut dyn Observer>) -> Self {
        Self {
            observer,
            origins: Shadow::default(),
            deaths: Shadow::default(),
            labels: Labels::default(),
            manual_retains: FxHashMap::default(),
            jobs: Jobs::default(),
            names: FxHashMap::default(),
            named: vec![0; image.classes.len()],
            numbers: Shadow::default(),
            unheld: FxHashSet::default(),
            holder: None,
            regions: BTreeMap::from([(data, (data + image.data.len() * WORD, Owner::Globals))]),
        }
    }

    #[inline]
    pub(super) fn next_number(&mut self, object: Object) -> u64 {
        let named = &mut self.named[object.class_number()];
        *named += 1;
        *named
    }

    /// Gives memory to a new owner, and forgets the variables of old frames that lay there.
    pub(super) fn claim(&mut self, memory: Range<usize>, owner: Owner) {
        while let Some((&start, _)) =
            self.regions.range(..memory.end).next_back().filter(|(_, old)| old.0 > memory.start)
        {
            self.regions.remove(&start);
        }
        self.regions.insert(memory.start, (memory.end, owner));
    }

    /// How many references the word of a count stands for.
    pub(super) fn references(&self, object: ObjectId, strength: Strength, word: i64) -> u64 {
        match strength {
            Strength::Strong => header::strong_count(word),
            _ if self.unheld.contains(&(object, strength)) => word as u64,
            _ => (word as u64).saturating_sub(1),
        }
    }

    pub(super) fn forget(&mut self, object: usize) {
        self.regions.remove(&object);
        self.names.remove(&object);
        self.manual_retains.remove(&object);
    }

    pub(super) fn place(&self, address: usize) -> Option<Place> {
        let (start, &(end, owner)) = self.regions.range(..=address).next_back()?;
        (address < end).then_some(Place { owner, offset: address - start })
    }
}
