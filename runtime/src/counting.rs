//! The life of an object: allocation, each change of its three counts, and its five states.
//!
//! | state | strong | memory | side table |
//! | --- | --- | --- | --- |
//! | live | counted | held | points at the object |
//! | deiniting | gone; `deinit` runs and fields are released | held | points at nothing |
//! | deinited | gone | held by unowned references | points at nothing |
//! | freed | gone | given back | held by weak references |
//! | dead | gone | given back | given back |
//!
//! Plain runs do the common cases of all this inline.

use crate::abi::{header, side_table, tag};
use crate::counts::SideTable;
use crate::heap::out_of_memory;
use crate::object::{Object, Side};
use crate::{Context, State, Stop, Strength, TrapKind};

impl Context {
    /// A new object on the heap, with room for `capacity` elements if it is a buffer.
    #[inline]
    pub(crate) fn allocate(&mut self, number: usize, capacity: usize) -> Result<Object, Stop> {
        let class = &self.run().image.classes[number];
        let size = class.size_with(capacity).ok_or_else(out_of_memory)?;
        // SAFETY: the memory is new, and becomes an object on the next line.
        let object = unsafe { Object::new(self.allocate_memory(size)?) }.expect("an address is positive");
        object.initialize(header::new(number), class, capacity);
        self.note_allocation(object)?;
        Ok(object)
    }

    #[inline]
    pub(crate) fn retain(&mut self, object: Object) -> Result<(), Stop> {
        self.check_usable(object)?;
        if self.skips_counting(object) {
            return Ok(());
        }
        let old = object.header().increment(header::ONE, self.sharing);
        self.note_retain(object, old)
    }

    /// Threads would fight over the cache lines of the immortals that they all use, such as an empty array.
    #[inline]
    fn skips_counting(&self, object: Object) -> bool {
        self.is_threaded() && object.has_flag(header::IMMORTAL)
    }

    /// A retain that nothing balances, and that could therefore wrap the count.
    pub(crate) fn retain_manually(&mut self, object: Object) -> Result<(), Stop> {
        self.check_usable(object)?;
        if object.header().get() >= header::HALF_RANGE && !object.has_flag(header::IMMORTAL) {
            let message = format!("an instance of `{}` was retained too many times", self.class_of(object).name);
            return Err(Stop::trap(TrapKind::Overflow, message));
        }
        self.note_manual(object, true);
        self.retain(object)
    }

    /// Says whether that was the last strong reference. The caller must then destroy the object.
    #[inline]
    pub(crate) fn release(&mut self, object: Object) -> Result<bool, Stop> {
        if self.instrumentation.checked {
            self.check_release(object)?;
        }
        if self.skips_counting(object) {
            return Ok(false);
        }
        let old = self.decrement(object.address(), Strength::Strong, object.header())?;
        Ok(old < header::ONE)
    }

    /// Reads an unowned reference.
    pub(crate) fn retain_from_unowned(&mut self, object: Object) -> Result<(), Stop> {
        self.check_allocated(object)?;
        let old = object.header().retain_if_live(self.sharing).ok_or_else(|| self.dangling(object))?;
        self.note_retain(object, old)
    }

    /// The trap for reading an unowned reference to an object that has died.
    #[cold]
    pub(crate) fn dangling(&self, object: Object) -> Stop {
        self.misuse(object, TrapKind::Unowned, "read of an unowned reference to", "that was already destroyed")
    }

    pub(crate) fn retain_unowned(&mut self, object: Object) -> Result<(), Stop> {
        self.check_allocated(object)?;
        self.guard_unowned_count(object)?;
        let old = object.unowned_count().increment(1, self.sharing);
        self.note_increment(object.address(), Strength::Unowned, old)
    }

    pub(crate) fn release_unowned(&mut self, object: Object) -> Result<(), Stop> {
        self.check_allocated(object)?;
        self.guard_unowned_count(object)?;
        if self.instrumentation.checked && object.unowned_count().get() == 1 && !object.has_flag(header::DEINITED) {
            return Err(self.misuse(object, TrapKind::UseAfterFree, "over-release of", "with no unowned references"));
        }
        match self.decrement(object.address(), Strength::Unowned, object.unowned_count())? {
            1 => self.deallocate(object),
            _ => Ok(()),
        }
    }

    /// The side table that a new weak reference points at; none once the object has begun to die.
    pub(crate) fn side_table_for(&mut self, object: Object) -> Result<Option<Side>, Stop> {
        self.check_usable(object)?;
        let class = self.class_of(object);
        let Some(slot) = object.side_slot(class) else {
            return Err(self.misuse(object, TrapKind::Fatal, "weak reference to", "that cannot have one"));
        };
        if object.has_flag(header::DEINITING) {
            return Ok(None);
        }
        if slot.get() == 0 {
            let table = self.allocate_memory(side_table::SIZE)?;
            // SAFETY: the memory is new, and of a side table's size.
            unsafe { (table as *mut SideTable).write(SideTable::new(object.address())) };
            self.tags().inspect(|tags| tags.set(table, tag::HELD_TABLE));
            if !self.note_side_table(object, table, || slot.install(table).is_ok())? {
                // SAFETY: another thread's table won, so no one has seen this one.
                unsafe { self.free_memory(table, side_table::SIZE) };
            }
        }
        Ok(object.side_table(class))
    }

    pub(crate) fn retain_weak(&mut self, side: Side) -> Result<(), Stop> {
        self.check_side_table(side)?;
        let old = side.table().weak.increment(1, self.sharing);
        self.note_increment(side.address(), Strength::Weak, old)
    }

    pub(crate) fn release_weak(&mut self, side: Side) -> Result<(), Stop> {
        self.check_side_table(side)?;
        self.guard_weak_release(side)?;
        match self.decrement(side.address(), Strength::Weak, &side.table().weak)? {
            1 => self.free_side_table(side),
            _ => Ok(()),
        }
    }

    /// Reads a weak reference, and retains the object if it is live.
    pub(crate) fn load_weak(&mut self, side: Side) -> Result<Option<Object>, Stop> {
        self.check_side_table(side)?;
        let retained = side.table().with_object(self.sharing, |address| {
            // SAFETY: the object's memory stays during this call, and afterwards if the retain succeeds.
            let object = unsafe { Object::new(address) }?;
            Some((object, object.header().retain_if_live(self.sharing)?))
        });
        self.note_weak_load(side, retained.is_some())?;
        retained.map(|(object, old)| self.note_retain(object, old).map(|()| object)).transpose()
    }

    /// From here on weak references read nil and unowned ones trap.
    #[inline]
    pub(crate) fn begin_deinit(&mut self, object: Object) -> Result<(), Stop> {
        object.header().begin_deinit();
        if let Some(side) = object.side_table(self.class_of(object)) {
            side.table().clear(self.sharing);
        }
        self.note_state(object.address(), State::Deiniting)
    }

    /// Gives up the unowned count that the strong references held, now that the fields have been released.
    #[inline]
    pub(crate) fn end_deinit(&mut self, object: Object) -> Result<(), Stop> {
        let word = object.header().get();
        if word >= header::ONE {
            return Err(self.misuse(
                object,
                TrapKind::Fatal,
                "`deinit` kept a reference to",
                "that is being destroyed",
            ));
        }
        object.header().set(word | header::DEINITED);
        if self.class_of(object).has_unowned_count {
            if object.unowned_count().get() > 1 {
                self.note_state(object.address(), State::Deinited)?;
            }
            if object.unowned_count().decrement(1, self.sharing) > 1 {
                return Ok(());
            }
        }
        self.deallocate(object)
    }

    /// Gives back the memory of an object that no strong or unowned reference holds.
    #[inline]
    pub(crate) fn deallocate(&mut self, object: Object) -> Result<(), Stop> {
        let class = self.class_of(object);
        let side = object.side_table(class);
        match side {
            None => self.note_state(object.address(), State::Dead)?,
            Some(side) if side.table().weak.get() > 1 => self.note_state(object.address(), State::Freed)?,
            Some(_) => {}
        }
        self.note_deallocation(object);
        if !object.has_flag(header::ON_STACK) {
            // SAFETY: nothing refers to the object any more.
            unsafe { self.free_memory(object.address(), object.size(class)) };
        }
        match side {
            Some(side) if side.table().weak.decrement(1, self.sharing) == 1 => self.free_side_table(side),
            _ => Ok(()),
        }
    }

    fn free_side_table(&mut self, side: Side) -> Result<(), Stop> {
        self.note_state(side.address(), State::Dead)?;
        // SAFETY: the weak count has reached zero.
        unsafe { self.free_memory(side.address(), side_table::SIZE) };
        Ok(())
    }
}
