//! How often each counting instruction ran, and for which of the user's instructions.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::Sizes;
use super::snapshot::for_each_object;
use crate::abi::{WORD, bytes, header};
use crate::image::Image;
use crate::object::Object;
use crate::run::Run;
use crate::{Context, Site};

/// What a run counted.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    /// Each counting instruction, heap allocation and extern that did something, in order of site.
    pub sites: Vec<SiteCount>,
    /// The buffers that each of the user's instructions made or found shared, in order of site.
    pub buffers: Vec<BufferCount>,
    /// The classes that have live objects on the heap at the end.
    pub live_at_exit: Vec<ClassCount>,
    /// In a checked run, the same objects by the user's site that made them.
    pub live_by_origin: Vec<(Site, ClassCount)>,
    /// How many jobs had not ended by then. Their frames may hold some of those objects.
    pub unfinished_jobs: usize,
}

/// What one instruction did for one of the user's instructions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SiteCount {
    /// The instruction.
    pub site: Site,
    /// The same if it is the user's, and otherwise the user's instruction that called into the library.
    pub user_site: Site,
    /// How often it ran, on nil too. Zero for the call of an extern; for a uniqueness check, how often it found
    /// a mortal object shared.
    pub executed: u64,
    /// How often it raised the strong count of an object that is not immortal.
    pub increments: u64,
    /// How many objects it allocated on the heap.
    pub allocations: u64,
}

/// Some buffers of one class.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BufferCount {
    /// The user's instruction that they were handled for.
    pub user_site: Site,
    /// The front end's number for the class.
    pub class: u32,
    /// Whether a uniqueness check found them shared. If not, they were allocated.
    pub is_shared: bool,
    /// The bytes of their elements. For new buffers and for strings, the bytes that there is room for.
    pub sizes: Sizes,
}

/// A number of objects of one class.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ClassCount {
    /// The front end's number for the class.
    pub class: u32,
    /// How many.
    pub objects: u64,
}

impl Counts {
    /// Every increment of a real object's strong count, whatever caused it.
    pub fn increments(&self) -> u64 {
        self.sites.iter().map(|site| site.increments).sum()
    }

    /// Every heap allocation of an object.
    pub fn allocations(&self) -> u64 {
        self.sites.iter().map(|site| site.allocations).sum()
    }

    pub(crate) fn collect(run: &Run<'_>, unfinished_jobs: usize) -> Self {
        let mut sites: Vec<_> = run.totals.lock().sites.values().copied().collect();
        sites.sort_unstable_by_key(|count| (count.site, count.user_site));
        let buffer = |(&(user_site, class, is_shared), &sizes)| BufferCount { user_site, class, is_shared, sizes };
        let buffers = run.totals.lock().buffers.iter().map(buffer).collect();
        let mut live: Vec<_> =
            run.image.classes.iter().map(|class| ClassCount { class: class.id, objects: 0 }).collect();
        let (recorder, mut origins) = (run.recorder.lock(), BTreeMap::<_, u64>::new());
        for_each_object(run, |object, class| {
            let is_live = header::is_live(object.header().get());
            live[object.class_number()].objects += u64::from(is_live);
            if is_live && run.image.instrumentation.checked {
                *origins.entry((Site(recorder.origins.get(object.address())), class.id)).or_default() += 1;
            }
        });
        let live_by_origin = origins.into_iter().map(|((site, class), objects)| (site, ClassCount { class, objects }));
        live.retain(|count| count.objects > 0);
        Self { sites, buffers, live_at_exit: live, live_by_origin: live_by_origin.collect(), unfinished_jobs }
    }
}

#[derive(Default)]
pub(crate) struct Totals {
    /// By site and user's site.
    sites: FxHashMap<(Site, Site), SiteCount>,
    /// By the other fields of a [`BufferCount`].
    buffers: BTreeMap<(Site, u32, bool), Sizes>,
}

impl Totals {
    fn add(&mut self, count: SiteCount) {
        if count.executed + count.increments + count.allocations > 0 {
            let SiteCount { site, user_site, .. } = count;
            let total =
                self.sites.entry((site, user_site)).or_insert(SiteCount { site, user_site, ..Default::default() });
            total.executed += count.executed;
            total.increments += count.increments;
            total.allocations += count.allocations;
        }
    }
}

/// One thread's counts. A site mostly runs for the same user's site as last time, which needs no hashing.
pub(crate) struct Tallies {
    latest: Vec<SiteCount>,
    earlier: Totals,
}

impl Tallies {
    pub fn new(image: &Image) -> Self {
        let sites = if image.instrumentation.counts { image.site_count as u32 } else { 0 };
        let latest = (0..sites).map(|site| SiteCount { site: Site(site), ..Default::default() }).collect();
        Self { latest, earlier: Totals::default() }
    }

    #[inline]
    pub fn at(&mut self, site: Site, user_site: Site) -> &mut SiteCount {
        let count = &mut self.latest[site.0 as usize];
        if count.user_site != user_site {
            self.earlier.add(std::mem::replace(count, SiteCount { site, user_site, ..Default::default() }));
        }
        count
    }

    pub fn add_to(self, totals: &mut Totals) {
        self.latest.into_iter().chain(self.earlier.sites.into_values()).for_each(|count| totals.add(count));
        self.earlier.buffers.into_iter().for_each(|(key, sizes)| totals.buffers.entry(key).or_default().merge(&sizes));
    }
}

impl Context {
    /// Counts the size of `object`, if it is a buffer, for the user's current instruction.
    pub(super) fn tally_buffer(&mut self, object: Object, is_shared: bool) {
        let class = self.class_of(object);
        let Some(elements) = &class.elements else { return };
        // The bytes of a string do not know how many of them are in use.
        let has_count = is_shared && object.class_number() != bytes::CLASS;
        let size = object.word(elements.count_offset + if has_count { 0 } else { WORD }) * elements.stride;
        let key = (self.user_site, class.id, is_shared);
        self.tallies.earlier.buffers.entry(key).or_default().push(size as u64);
    }

    /// Counts one execution of the current instruction.
    #[inline]
    pub(crate) fn tally(&mut self) -> &mut Self {
        if self.instrumentation.counts && self.site != Site::NONE {
            self.tallies.at(self.site, self.user_site).executed += 1;
        }
        self
    }
}
