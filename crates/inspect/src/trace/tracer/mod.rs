//! Follows a run's events, and cuts them into steps.

mod library;
mod slots;

use std::ops::ControlFlow;

use arclight_codegen::Executable;
use arclight_ir::Op;
use arclight_runtime::{Event, EventKind, ObjectId, Observer, Owner, Place, Site, State};
use rustc_hash::FxHashMap;

use self::library::LibraryHold;
use super::pending::{Entry, Holder, Pending};
use super::tracked::Tracked;
use super::{Content, Count, DeadBytes, Detail, Scope, SlotChange, Stage, Step, TraceOptions, WeakModel};
use crate::names::{Names, Role, UnknownClass, Wanted};

/// A statement that does more than this is told in several steps, so that the trace keeps streaming.
const MAX_PENDING: usize = 4096;

/// Where a thread is.
#[derive(Clone, Copy, Default)]
struct Position {
    thread: u32,
    /// How many of the user's functions are running on it.
    depth: u32,
    line: u32,
    site: Site,
}

/// The [`Observer`] of a traced run. It gives each step to a sink, which may break to end the run.
pub struct Tracer<'a, Sink> {
    names: Names<'a>,
    options: TraceOptions,
    wanted: Option<Wanted>,
    sink: Sink,
    flow: ControlFlow<()>,
    objects: FxHashMap<ObjectId, Tracked>,
    /// The slots that hold an object.
    slots: FxHashMap<Place, (Count, ObjectId)>,
    /// The scope of the variable at each address, if the user declared it.
    variables: FxHashMap<usize, Scope>,
    /// The stand-in slot of each captured variable that is in scope, by its box.
    boxes: FxHashMap<ObjectId, Place>,
    last_box_address: usize,
    library: FxHashMap<(ObjectId, Count), LibraryHold>,
    depths: FxHashMap<u32, u32>,
    /// Where the latest event happened, and where the pending ones did.
    now: Position,
    statement: Position,
    pending: Pending,
    dead_bytes: DeadBytes,
}

impl<Sink: FnMut(Step) -> ControlFlow<()> + Send> Observer for Tracer<'_, Sink> {
    fn observe(&mut self, Event { kind, site, user_site, thread }: Event) -> ControlFlow<()> {
        let depth = self.depths.entry(thread).or_default();
        *depth = (*depth + u32::from(kind == EventKind::Enter)).saturating_sub(u32::from(kind == EventKind::Leave));
        let line = if user_site == self.now.site { self.now.line } else { self.names.span(user_site).line };
        self.now = Position { thread, depth: *depth, line, site: user_site };
        self.follow(kind, site);
        self.flow
    }
}

impl<'a, Sink: FnMut(Step) -> ControlFlow<()>> Tracer<'a, Sink> {
    /// Prepares for one run of a program that was compiled to send [events](arclight_runtime::Instrumentation::events).
    pub fn new(executable: &'a Executable<'a>, options: TraceOptions, sink: Sink) -> Result<Self, UnknownClass> {
        let names = Names::new(executable);
        Ok(Self {
            wanted: options.subject.as_ref().map(|subject| subject.resolve(&names)).transpose()?,
            names,
            options,
            sink,
            flow: ControlFlow::Continue(()),
            objects: FxHashMap::default(),
            slots: FxHashMap::default(),
            variables: FxHashMap::default(),
            boxes: FxHashMap::default(),
            last_box_address: 1,
            library: FxHashMap::default(),
            depths: FxHashMap::default(),
            now: Position::default(),
            statement: Position::default(),
            pending: Pending::default(),
            dead_bytes: DeadBytes::default(),
        })
    }

    /// Hands on the last step. Under [`WeakModel::Swift3`], also says how much memory dead objects held.
    pub fn finish(mut self) -> Option<DeadBytes> {
        self.flush();
        (self.options.weak_model == WeakModel::Swift3).then_some(self.dead_bytes)
    }

    fn follow(&mut self, kind: EventKind, site: Site) {
        let handled = match kind {
            EventKind::Allocate { object, .. } | EventKind::Count { object, holder: None, .. } => Some(object),
            EventKind::Store { target, .. } => target,
            _ => None,
        };
        self.apply(kind, site);
        self.pending.values.extend(handled.and_then(|object| Some((object, self.names.value(site)?))));
    }

    fn apply(&mut self, kind: EventKind, site: Site) {
        match kind {
            EventKind::Allocate { object, size, .. } => self.allocate(object, size, site),
            EventKind::Count { object, strength, new, holder, .. } => {
                self.count(object, strength.into(), new, holder, site)
            }
            EventKind::State { object, state } => self.change(object, None, |tracked| tracked.state = state),
            EventKind::SideTable { object } => self.side_table(object),
            EventKind::WeakRead { place } => self.read_weak(place),
            EventKind::Store { place, strength, target } => {
                let is_taken =
                    || self.names.instruction(site).is_some_and(|data| matches!(data.op, Op::Take | Op::MoveElements));
                let content = match target.filter(|&target| self.can_hold(strength.into(), target)) {
                    Some(target) => Content::Object(target),
                    None if is_taken() => Content::Ended,
                    None => Content::Nothing,
                };
                self.store(place, strength.into(), content);
            }
            EventKind::Variable { address } => self.declare(address, site),
            EventKind::Output(bytes) => {
                self.begin_effect();
                self.pending.push(Entry::Output(String::from_utf8_lossy(&bytes).into_owned()));
            }
            // The lines of a callee do not end the caller's statement, unless they have an effect of their own.
            EventKind::Line if self.now.thread == self.statement.thread && self.now.depth <= self.statement.depth => {
                self.begin_effect();
            }
            EventKind::Line
            | EventKind::Enter
            | EventKind::Leave
            | EventKind::WeakLoad { .. }
            | EventKind::Shared { .. } => {}
        }
    }

    fn allocate(&mut self, object: ObjectId, size: usize, site: Site) {
        let is_wanted = self.wanted.as_ref().is_some_and(|wanted| wanted.includes(object));
        if self.names.role(object.class) == Role::Plumbing && self.options.detail != Detail::Operations && !is_wanted {
            return;
        }
        self.begin_effect();
        self.objects.insert(object, Tracked::new(size));
        self.pending.state(object, Stage::Live, self.is_notable(object));
        self.pending.count(object, Count::Strong, 0, self.options.detail).new = 1;
        if self.names.role(object.class) == Role::Variable && self.options.detail == Detail::Textbook {
            self.declare_box(object, site);
        }
    }

    /// `holder` is the slot of a dying object that lets go.
    fn count(&mut self, object: ObjectId, count: Count, new: u64, holder: Option<Place>, site: Site) {
        if let Some(place) = holder {
            self.store(place, count, Content::Ended);
        }
        self.release_box(object, new, site);
        let manual = match self.names.instruction(site).map(|data| data.op) {
            Some(Op::ManualRetain) => 1,
            Some(Op::ManualRelease) if holder.is_none() => -1,
            _ => 0,
        };
        if manual != 0 {
            self.hold(object, count, Holder::Manual, manual);
        }
        let cause = (self.options.detail == Detail::Operations).then(|| self.cause(holder, site)).flatten();
        self.change(object, cause, |tracked| tracked.real[count as usize] = new);
    }

    fn cause(&self, holder: Option<Place>, site: Site) -> Option<String> {
        if let Some(place) = holder {
            return Some(format!("`{}` goes with its owner", self.names.place(place)));
        }
        let function = self.names.function(site)?;
        let cause = self.names.cause(site).unwrap_or_else(|| self.names.mnemonic(site));
        Some(if function.span.is_user() { cause.to_owned() } else { format!("{cause}, inside `{}`", function.name) })
    }

    fn side_table(&mut self, object: ObjectId) {
        let Some(tracked) = self.objects.get_mut(&object) else { return };
        tracked.has_side_table = true;
        if self.options.weak_model == WeakModel::SideTables {
            self.begin_effect();
            self.pending.push(Entry::SideTable(object));
        }
    }

    /// Edits what is known of an object, and records the difference that it makes to what is shown.
    fn change(&mut self, object: ObjectId, cause: Option<String>, edit: impl FnOnce(&mut Tracked)) {
        const COUNTS: [Count; 3] = [Count::Strong, Count::Unowned, Count::Weak];
        let Some(tracked) = self.objects.get_mut(&object) else { return };
        let options = &self.options;
        let view = |tracked: &Tracked| {
            (COUNTS.map(|count| tracked.shown(count, options)), tracked.stage(options.weak_model), tracked.dead_bytes())
        };
        let (old, old_stage, old_bytes) = view(tracked);
        edit(tracked);
        let (new, stage, bytes) = view(tracked);
        if tracked.state == State::Dead {
            self.objects.remove(&object);
        }
        self.dead_bytes.update(old_bytes, bytes);
        if (old, old_stage) != (new, stage) {
            self.begin_effect();
        }
        for count in COUNTS.into_iter().filter(|&count| old[count as usize] != new[count as usize]) {
            let entry = self.pending.count(object, count, old[count as usize], self.options.detail);
            (entry.new, entry.cause) = (new[count as usize], cause.clone());
        }
        if stage != old_stage {
            self.pending.state(object, stage, self.is_notable(object));
            if self.options.pauses_at_deaths && self.is_notable(object) {
                self.flush();
            }
        }
    }

    fn is_live(&self, object: ObjectId) -> bool {
        self.objects.get(&object).is_some_and(|tracked| tracked.state == State::Live)
    }

    fn is_notable(&self, object: ObjectId) -> bool {
        self.options.detail == Detail::Operations
            || self.wanted.is_some()
            || self.names.role(object.class) == Role::Instance
    }

    /// Ends the pending step, unless the current line is its own.
    fn begin_effect(&mut self) {
        let key = |position: Position| (position.thread, position.depth, position.line);
        if key(self.now) != key(self.statement) || self.pending.len() >= 2 * MAX_PENDING {
            self.flush();
            self.statement = self.now;
        }
    }

    fn flush(&mut self) {
        if self.pending.len() == 0 || self.flow.is_break() {
            return;
        }
        let mut pending = std::mem::take(&mut self.pending);
        let of_library = std::mem::take(&mut pending.library);
        let wanted = |object| self.wanted.as_ref().is_none_or(|wanted| wanted.includes(object));
        let changes = pending.changes(&self.names, self.options.detail, wanted);
        self.pending.values = std::mem::take(&mut pending.values);
        let slots = pending.slots.iter().filter_map(|(&place, &(count, content))| match place.owner {
            Owner::Object(owner) if pending.is_fleeting(owner) => None,
            _ => self.slot_change(place, count, content),
        });
        let Position { thread, line: span_line, site, .. } = self.statement;
        let sources = &self.names.module.sources;
        let (file, line) =
            sources.locate(span_line).map(|(file, line)| (sources.files()[file].name.clone(), line)).unzip();
        let (line, needs_file) = (line.unwrap_or(0), sources.has_several_files());
        let function = self.names.function(site).map(|function| function.name.clone());
        let slots = slots.chain(of_library).collect();
        let step = Step { file, line, span_line, needs_file, function, thread, changes, slots };
        self.flow = (self.sink)(step);
        for (place, (_, content)) in pending.slots {
            if let (Owner::Variable { address, .. }, Content::Ended) = (place.owner, content)
                && address % 2 == 1
            {
                self.variables.remove(&address);
            }
        }
    }
}
