//! Watches the start of a naive run, to learn who else holds the storage that a line has to copy.
//!
//! Every store of a reference is an event, so the places that hold a buffer are known when a uniqueness check finds it
//! shared. The first of them to be overwritten after that is the one that the line changes.

use std::collections::BTreeMap;
use std::fmt::{self, Display, Formatter};
use std::ops::ControlFlow;

use arclight_codegen::{Executable, SlotRoot};
use arclight_ir::{ClassId, FuncId, Span, plain_function_name};
use arclight_runtime::{Event, EventKind, ObjectId, Observer, Owner, Place, Site, State, Strength};
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::{CopyKind, Explanation};
use crate::names::{Names, Role};

/// How many of each line's copies are looked at. The first may be unlike the rest.
const SAMPLES: u64 = 5;

/// A run that sends events is slow, so it is given up after this many.
const MAX_EVENTS: usize = 10_000_000;

/// How long to go on after the last sample, to see where its copy ends up.
const LAST_EVENTS: usize = 200_000;

/// How many collections and boxes within one another a name may lead through.
const LONGEST_PATH: usize = 4;

/// An expression that copies, and the class that it copies.
type Key = (Span, u32);

/// Who shared the storage at each expression that copies on write.
#[derive(Default)]
pub struct Sharers(FxHashMap<Key, Sharing>);

impl Sharers {
    pub(super) fn of(&self, span: Span, class: u32) -> Option<&Sharing> {
        self.0.get(&(span, class))
    }
}

/// The circumstances of one copy.
#[derive(Clone, PartialEq, Eq)]
pub(super) struct Sharing {
    /// What is written to, unless that is a temporary. It is the library's if that works on a copy of its argument.
    pub changed: Option<Holder>,
    /// What else holds the storage, unless that is a temporary.
    pub other: Option<Holder>,
    /// Where the later of the two got it.
    pub since: Span,
    /// Whether the changed copy then replaces the original.
    pub is_written_back: bool,
    /// Whether it does so only after the function that made it has returned.
    pub crosses_call: bool,
}

/// A place that holds a collection, in the source's terms.
#[derive(Clone, PartialEq, Eq)]
pub(super) struct Holder {
    /// The class, for a property.
    owner: Option<String>,
    /// `tables[…]`
    pub path: String,
    pub storage: Storage,
}

/// What kind of place the last step of a [`Holder`]'s path is.
#[derive(Clone, PartialEq, Eq)]
pub(super) enum Storage {
    Variable(FuncId),
    Global,
    /// A property, an array's element or a captured variable.
    Member,
    /// A property with an observer.
    Observed,
    /// A dictionary's value.
    Entry,
    /// The payload of an enum's case.
    Payload,
    /// A variable of this library function.
    Library(String),
}

impl Display for Holder {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let owner = self.owner.as_ref().map(|class| format!("{class}.")).unwrap_or_default();
        match &self.storage {
            Storage::Library(function) if arclight_ir::is_private(function) => f.write_str("the library"),
            Storage::Library(function) => write!(f, "a variable of `{function}`"),
            Storage::Payload => write!(f, "the payload of `{owner}{}`", self.path),
            _ => write!(f, "`{owner}{}`", self.path),
        }
    }
}

/// The observer of such a run. It cancels the run once it has seen enough.
pub struct HolderSearch<'a> {
    names: Names<'a>,
    /// How many samples each expression still lacks.
    wanted: FxHashMap<Key, u64>,
    samples: Vec<Sample>,
    /// What each place holds, and the number of the event that stored it.
    contents: FxHashMap<Place, (ObjectId, usize)>,
    objects: FxHashMap<ObjectId, References>,
    now: usize,
    end: usize,
}

#[derive(Default)]
struct References {
    /// The places and the user's sites that stored to them, by the number of the event.
    places: BTreeMap<usize, (Place, Site)>,
    /// The user's sites of the retains that no release has undone, if each undoes the latest.
    retains: Vec<Site>,
}

struct Sample {
    key: Key,
    original: ObjectId,
    /// The event of the check; once the changed place is known, the one that stored the original there.
    time: usize,
    /// The last to let go of the original, of the places that had it before the changed one. A later one is a snapshot.
    vacated: Option<Place>,
    /// The place that the line changes, once it is known, and the copy that it got.
    changed: Option<Place>,
    copy: Option<ObjectId>,
    sharing: Option<Sharing>,
}

impl<'a> HolderSearch<'a> {
    /// `executable` is the naive build, with events.
    pub fn new(executable: &'a Executable<'a>, explanation: &Explanation) -> Self {
        let wanted = explanation.copies_on_write().map(|it| ((it.span, it.class), it.copies.min(SAMPLES))).collect();
        let (samples, contents, objects) = Default::default();
        Self { names: Names::new(executable), wanted, samples, contents, objects, now: 0, end: MAX_EVENTS }
    }

    /// The commonest circumstances of each expression's copies.
    pub fn finish(self) -> Sharers {
        let samples = self.samples.into_iter().filter_map(|sample| Some((sample.key, sample.sharing?)));
        let commonest = |(key, all): (Key, Vec<Sharing>)| {
            Some((key, all.iter().max_by_key(|one| all.iter().filter(|other| other == one).count())?.clone()))
        };
        Sharers(samples.into_group_map().into_iter().filter_map(commonest).collect())
    }

    fn is_watched(&self, object: ObjectId) -> bool {
        matches!(self.names.role(object.class), Role::Collection | Role::Value)
            || object.class == ClassId::BYTES.as_u32()
    }

    fn begin_sample(&mut self, original: ObjectId, site: Site) {
        let key = (self.names.span(site), original.class);
        let Some(missing) = self.wanted.get_mut(&key) else { return };
        *missing -= 1;
        self.wanted.retain(|_, missing| *missing > 0);
        self.samples.push(Sample {
            key,
            original,
            time: self.now,
            vacated: None,
            changed: None,
            copy: None,
            sharing: None,
        });
        if self.wanted.is_empty() {
            self.end = self.now + LAST_EVENTS;
        }
    }

    fn clear(&mut self, place: Place) {
        let Some((object, stored)) = self.contents.remove(&place) else { return };
        let is_waiting =
            |sample: &Sample| sample.original == object && sample.changed.is_none() && stored < sample.time;
        if let Some(index) = self.samples.iter().position(is_waiting) {
            let sharing = self.sharing(object, stored);
            let sample = &mut self.samples[index];
            (sample.changed, sample.time, sample.sharing) = (Some(place), stored, sharing);
        } else {
            let had_it_before = |sample: &&mut Sample| sample.original == object && stored < sample.time;
            self.samples.iter_mut().filter(had_it_before).for_each(|sample| sample.vacated = Some(place));
        }
        self.objects.entry(object).and_modify(|references| _ = references.places.remove(&stored));
    }

    fn fill(&mut self, place: Place, object: ObjectId, site: Site) {
        self.contents.insert(place, (object, self.now));
        self.objects.entry(object).or_default().places.insert(self.now, (place, site));
        let replaces_original = |sample: &Sample| (sample.copy, sample.vacated) == (Some(object), Some(place));
        let holder = self.samples.iter().any(replaces_original).then(|| self.holder(place, LONGEST_PATH)).flatten();
        for sample in &mut self.samples {
            if sample.changed == Some(place) && sample.copy.is_none() {
                sample.copy = Some(object);
            } else if replaces_original(sample)
                && holder.is_some()
                && let Some(sharing) = sample.sharing.as_mut().filter(|it| !it.is_written_back)
            {
                (sharing.is_written_back, sharing.other) = (true, holder.clone());
                sharing.crosses_call = sample.changed.is_some_and(|changed| !self.contents.contains_key(&changed));
            }
        }
    }

    /// An indirect case gets a new box for the changed payload, so all that shows is that the old payload dies.
    fn forget(&mut self, object: ObjectId) {
        self.objects.remove(&object);
        for sharing in self.samples.iter_mut().filter(|it| it.original == object).filter_map(|it| it.sharing.as_mut()) {
            sharing.is_written_back |= sharing.other.as_ref().is_some_and(|other| other.storage == Storage::Payload);
        }
    }

    /// The holders of `object`, of which the one that was stored by the event `changed` is being written to.
    fn sharing(&self, object: ObjectId, changed: usize) -> Option<Sharing> {
        /// Among very many holders, the latest are as good as any.
        const MOST: usize = 16;
        let References { places, retains } = self.objects.get(&object)?;
        let others = places.iter().rev().filter(|&(&time, _)| time != changed).take(MOST);
        let others = others.filter_map(|(&time, &(place, _))| Some((time, self.holder(place, LONGEST_PATH)?)));
        let is_library = |holder: &Holder| matches!(holder.storage, Storage::Library(_));
        let other = others.min_by_key(|(_, holder)| is_library(holder));
        let since = match &other {
            Some((time, _)) => places[time.max(&changed)].1,
            None => *retains.last()?,
        };
        Some(Sharing {
            changed: self.holder(places.get(&changed)?.0, LONGEST_PATH),
            other: other.map(|(_, holder)| holder),
            since: self.names.span(since),
            is_written_back: false,
            crosses_call: false,
        })
    }

    /// Whether a property of this name has a `willSet` or a `didSet`.
    fn is_observed(&self, property: &str) -> bool {
        let observers = ["willSet", "didSet"].map(|kind| format!(".{property}.{kind}"));
        let mut functions = self.names.module.functions.values().filter(|function| function.span.is_user());
        functions.any(|function| observers.iter().any(|name| plain_function_name(&function.name).ends_with(name)))
    }

    /// Names a place, unless it is a temporary.
    fn holder(&self, place: Place, steps: usize) -> Option<Holder> {
        let (names, slot) = (&self.names, self.names.slot(place)?);
        let at = |storage| Holder { owner: None, path: slot.path(), storage };
        let mut holder = match (place.owner, slot.root) {
            (Owner::Variable { site, .. }, SlotRoot::Variable(id, _)) => match names.variable(site) {
                Some((function, name)) if names.is_top_level(function, name) => at(Storage::Global),
                Some((_, name)) => Some(at(Storage::Variable(id))).filter(|_| !name.starts_with('$'))?,
                None if names.span(site).is_user() => return None,
                None => {
                    return Some(at(Storage::Library(plain_function_name(&names.module.functions[id].name).into())));
                }
            },
            (Owner::Object(owner), _) => match names.role(owner.class) {
                Role::Instance => {
                    let storage = if self.is_observed(&slot.name) { Storage::Observed } else { Storage::Member };
                    Holder { owner: Some(names.class(owner.class).into()), ..at(storage) }
                }
                Role::Closure | Role::Variable => at(Storage::Member),
                Role::Plumbing => return None,
                role @ (Role::Collection | Role::Value) => {
                    let places = self.objects.get(&owner)?.places.values();
                    let outer = places.take(2).find_map(|&(place, _)| self.holder(place, steps.checked_sub(1)?))?;
                    let (class, members) = (names.class(owner.class), slot.member_path());
                    let (step, storage) = match role {
                        _ if matches!(outer.storage, Storage::Library(_)) => return Some(outer),
                        Role::Value if class.starts_with("Any(") => (members, outer.storage),
                        Role::Value => (String::new(), Storage::Payload),
                        _ if is_dictionary(class) => {
                            (format!("[…]{}", members.trim_start_matches(".value")), Storage::Entry)
                        }
                        _ => (format!("[…]{members}"), Storage::Member),
                    };
                    Holder { owner: outer.owner, path: outer.path + &step, storage }
                }
            },
            _ => at(Storage::Global),
        };
        if slot.is_payload {
            holder.storage = Storage::Payload;
        }
        Some(holder)
    }
}

impl Observer for HolderSearch<'_> {
    fn observe(&mut self, Event { kind, user_site, .. }: Event) -> ControlFlow<()> {
        self.now += 1;
        match kind {
            EventKind::Shared { object } => self.begin_sample(object, user_site),
            EventKind::Store { place, strength: Strength::Strong, target } => {
                self.clear(place);
                if let Some(target) = target.filter(|&target| self.is_watched(target)) {
                    self.fill(place, target, user_site);
                }
            }
            EventKind::Count { object, strength: Strength::Strong, old, new, holder } if self.is_watched(object) => {
                holder.into_iter().for_each(|place| self.clear(place));
                let retains = &mut self.objects.entry(object).or_default().retains;
                if new > old { retains.push(user_site) } else { _ = retains.pop() }
            }
            // A new variable in an old one's memory is not that variable being assigned.
            EventKind::Variable { address } => {
                let is_reused =
                    |place: &mut Place| matches!(place.owner, Owner::Variable { address: at, .. } if at == address);
                self.samples.iter_mut().for_each(|sample| _ = sample.vacated.take_if(is_reused));
            }
            EventKind::State { object, state: State::Dead } => self.forget(object),
            _ => {}
        }
        if self.now < self.end { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    }
}

impl Explanation {
    /// The expressions that copy on write, whose other holders a [`HolderSearch`] can find.
    pub fn copies_on_write(&self) -> impl Iterator<Item = &super::Copying> {
        self.lines.iter().flat_map(|line| &line.copying).filter(|copying| copying.kind == CopyKind::OnWrite)
    }
}

/// Whether the name of a collection's type has a colon between its outermost brackets.
pub(super) fn is_dictionary(name: &str) -> bool {
    let mut depth = 0;
    let is_separator = |c| {
        depth += i32::from("[(".contains(c)) - i32::from("])".contains(c));
        c == ':' && depth == 1
    };
    name.starts_with('[') && name.chars().any(is_separator)
}
