//! Where the runtime tells the instruments what it does. Each hook costs a plain run one test of a flag.

use std::panic::{AssertUnwindSafe, catch_unwind};

use super::snapshot::IS_INDEX;
use super::{Event, EventKind, ObjectId, Owner, Recorder, State};
use crate::abi::{header, tag};
use crate::counts::Count;
use crate::externs::panic_trap;
use crate::object::{Object, Side};
use crate::{Context, Ending, Instrumentation, Stop, Strength};

impl Context {
    /// If the run sends events, runs `describe` under the recorder's lock and passes on what it gives.
    #[inline]
    pub(crate) fn emit(&self, describe: impl FnOnce(&mut Recorder<'_>) -> Option<EventKind>) -> Result<(), Stop> {
        if self.instrumentation.events { self.send(describe) } else { Ok(()) }
    }

    #[inline(never)]
    fn send(&self, describe: impl FnOnce(&mut Recorder<'_>) -> Option<EventKind>) -> Result<(), Stop> {
        let mut recorder = self.run().recorder.lock();
        match (describe(&mut recorder), &mut recorder.observer) {
            (Some(kind), Some(observer)) if !self.run().has_ended() => {
                let event = Event { kind, site: self.site, user_site: self.user_site, thread: self.thread };
                let flow = catch_unwind(AssertUnwindSafe(|| observer.observe(event))).map_err(panic_trap)?;
                if flow.is_break() { Err(Ending::Cancelled.into()) } else { Ok(()) }
            }
            _ => Ok(()),
        }
    }

    /// For what happens at every allocation or store, where taking the lock would cost more than the work.
    #[inline(always)]
    fn record(&self, work: impl FnOnce(&mut Recorder<'_>)) {
        if self.is_threaded() {
            return self.record_locked(work);
        }
        // SAFETY: this is the run's only thread, and no hook is called while another holds the recorder.
        work(unsafe { &mut *self.run().recorder.data_ptr() });
    }

    #[inline(never)]
    fn record_locked(&self, work: impl FnOnce(&mut Recorder<'_>)) {
        work(&mut self.run().recorder.lock());
    }

    #[inline]
    pub(crate) fn note_allocation(&mut self, object: Object) -> Result<(), Stop> {
        if self.instrumentation.any() { self.record_allocation(object) } else { Ok(()) }
    }

    #[inline(always)]
    fn record_allocation(&mut self, object: Object) -> Result<(), Stop> {
        let (address, on_stack) = (object.address(), object.has_flag(header::ON_STACK));
        if self.instrumentation.counts && !on_stack {
            self.tallies.at(self.site, self.user_site).allocations += 1;
            self.tally_buffer(object, false);
        }
        let (Instrumentation { checked, snapshot, events, .. }, site) = (self.instrumentation, self.user_site);
        self.tags().inspect(|tags| self.tag_allocation(tags, object));
        if checked || snapshot {
            self.record(
                #[inline(always)]
                move |recorder| {
                    *recorder.origins.at(address) = site.0;
                    if snapshot && !events {
                        *recorder.numbers.at(address) = recorder.next_number(object) as u32 % IS_INDEX;
                    }
                },
            );
        }
        self.emit(|recorder| {
            let class = self.class_of(object);
            let (id, size) = (ObjectId { class: class.id, number: recorder.next_number(object) }, object.size(class));
            recorder.names.insert(address, id);
            if self.instrumentation.snapshot {
                *recorder.numbers.at(address) = id.number as u32 % IS_INDEX;
            }
            recorder.claim(address..address + size, Owner::Object(id));
            Some(EventKind::Allocate { object: id, size, on_stack })
        })
    }

    #[inline]
    pub(crate) fn note_deallocation(&self, object: Object) {
        if self.instrumentation.checked {
            object.header().set(object.header().get() | header::DEINITING | header::DEINITED | header::FREED);
            if let Some((tags, side)) = self.tags().zip(object.side_table(self.class_of(object))) {
                tags.set(side.address(), tag::LOOSE_TABLE);
            }
            self.record(|recorder| recorder.labels.forget(object));
        }
        if self.instrumentation.events {
            self.run().recorder.lock().forget(object.address());
        }
    }

    /// At a uniqueness check. Nothing is noted unless the object is mortal and shared.
    pub(crate) fn note_uniqueness_check(&mut self, object: Object) -> Result<(), Stop> {
        if object.header().get() < header::ONE || object.has_flag(header::IMMORTAL) {
            return Ok(());
        }
        self.tally().tally_buffer(object, true);
        self.emit(|recorder| Some(EventKind::Shared { object: *recorder.names.get(&object.address())? }))
    }

    /// After a retain of an object whose header was `old`.
    #[inline]
    pub(crate) fn note_retain(&mut self, object: Object, old: i64) -> Result<(), Stop> {
        if self.instrumentation.counts && old & header::IMMORTAL == 0 {
            self.tallies.at(self.site, self.user_site).increments += 1;
        }
        self.note_increment(object.address(), Strength::Strong, old)
    }

    /// After one reference was added to a count that was `word`.
    #[inline]
    pub(crate) fn note_increment(&self, address: usize, strength: Strength, word: i64) -> Result<(), Stop> {
        self.emit(|recorder| {
            let object = *recorder.names.get(&address)?;
            let old = recorder.references(object, strength, word);
            Some(EventKind::Count { object, strength, old, new: old + 1, holder: None })
        })
    }

    /// Takes one reference from `count`, and gives the word as it was. An observed decrement happens under the
    /// recorder's lock, because another thread may free the object right after it.
    #[inline]
    pub(crate) fn decrement(&self, address: usize, strength: Strength, count: &Count) -> Result<i64, Stop> {
        let step = if strength == Strength::Strong { header::ONE } else { 1 };
        if !self.instrumentation.events {
            return Ok(count.decrement(step, self.sharing));
        }
        let mut word = 0;
        self.emit(|recorder| {
            let holder = recorder.holder.take().and_then(|slot| recorder.place(slot));
            word = count.decrement(step, self.sharing);
            let object = *recorder.names.get(&address)?;
            let old = recorder.references(object, strength, word);
            Some(EventKind::Count { object, strength, old, new: old.saturating_sub(1), holder })
        })?;
        Ok(word)
    }

    /// Before a dying object releases the reference in its slot at `address`.
    #[inline]
    pub(crate) fn note_holder(&self, address: usize, word: usize) {
        if self.instrumentation.events && word as isize > 0 {
            self.run().recorder.lock().holder = Some(address);
        }
    }

    #[inline]
    pub(crate) fn note_state(&self, address: usize, state: State) -> Result<(), Stop> {
        if self.instrumentation.checked && state == State::Deiniting {
            *self.run().recorder.lock().deaths.at(address) = self.user_site.0;
        }
        self.emit(|recorder| {
            let object = *recorder.names.get(&address)?;
            match state {
                State::Deinited => _ = recorder.unheld.insert((object, Strength::Unowned)),
                State::Freed => _ = recorder.unheld.insert((object, Strength::Weak)),
                State::Dead => {
                    recorder.names.remove(&address);
                    recorder.unheld.remove(&(object, Strength::Unowned));
                    recorder.unheld.remove(&(object, Strength::Weak));
                }
                State::Live | State::Deiniting => {}
            }
            Some(EventKind::State { object, state })
        })
    }

    /// Calls `install`, and says whether it made `table` the object's side table.
    pub(crate) fn note_side_table(
        &self,
        object: Object,
        table: usize,
        install: impl Fn() -> bool,
    ) -> Result<bool, Stop> {
        if !self.instrumentation.events {
            return Ok(install());
        }
        let mut installed = false;
        self.emit(|recorder| {
            installed = install();
            let object = *recorder.names.get(&object.address()).filter(|_| installed)?;
            recorder.names.insert(table, object);
            Some(EventKind::SideTable { object })
        })?;
        Ok(installed)
    }

    pub(crate) fn note_weak_load(&self, side: Side, live: bool) -> Result<(), Stop> {
        self.emit(|recorder| Some(EventKind::WeakLoad { object: *recorder.names.get(&side.address())?, live }))
    }

    pub(crate) fn note_weak_read(&self, address: usize) -> Result<(), Stop> {
        self.emit(|recorder| Some(EventKind::WeakRead { place: recorder.place(address)? }))
    }

    pub(crate) fn note_manual(&self, object: Object, is_retain: bool) {
        if self.instrumentation.snapshot {
            let mut recorder = self.run().recorder.lock();
            let sites = recorder.manual_retains.entry(object.address()).or_default();
            if is_retain {
                sites.open.push(self.user_site);
            } else {
                sites.balance();
            }
        }
    }

    #[inline(always)]
    pub(crate) fn note_store(&self, address: usize, word: usize, strength: Strength) -> Result<(), Stop> {
        if self.instrumentation.snapshot && word as isize > 0 {
            self.record(move |recorder| *recorder.origins.at(address) = self.user_site.0);
        }
        self.emit_store(address, word, strength)
    }

    #[inline]
    fn emit_store(&self, address: usize, word: usize, strength: Strength) -> Result<(), Stop> {
        self.emit(|recorder| {
            let target = recorder.names.get(&word).copied();
            Some(EventKind::Store { place: recorder.place(address)?, strength, target })
        })
    }

    /// After elements that hold references were moved. The source's slots are reported as emptied.
    pub(crate) fn note_move(&self, class: usize, target: usize, source: usize, count: usize) -> Result<(), Stop> {
        let Some(elements) = &self.run().image.classes[class].elements else { return Ok(()) };
        let size = count * elements.stride;
        if self.instrumentation.snapshot {
            self.run().recorder.lock().origins.copy(target, source, size);
        }
        if !self.instrumentation.events {
            return Ok(());
        }
        for (index, slot) in (0..count).flat_map(|index| elements.slots.iter().map(move |slot| (index, slot))) {
            let offset = index * elements.stride + slot.offset;
            // SAFETY: the slot has just been moved there.
            self.emit_store(target + offset, unsafe { *((target + offset) as *const usize) }, slot.strength)?;
            if !(target..target + size).contains(&(source + offset)) {
                self.emit_store(source + offset, 0, slot.strength)?;
            }
        }
        Ok(())
    }

    pub(crate) fn note_variable(&self, address: usize, size: usize) -> Result<(), Stop> {
        self.emit(|recorder| {
            recorder.claim(address..address + size, Owner::Variable { site: self.site, address });
            Some(EventKind::Variable { address })
        })
    }
}
