//! The runtime's entry points.

use crate::destroy::Call;
use crate::guards::mistake;
use crate::object::{Object, Side};
use crate::{Context, EventKind, Site, Stop, Strength, link_name};

macro_rules! entries {
    ($($(#[$doc:meta])* $name:ident($context:ident $(, $param:ident)*) $body:block)*) => {
        /// A C function that generated code may call. It takes the context, the frame pointer, the site (32 bits) and
        /// then its own words, and gives one word. References may be nil or immediates.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Entry {
            $($(#[$doc])* $name,)*
        }

        impl Entry {
            /// Every entry point, in the order of their discriminants.
            pub const ALL: &[Self] = &[$(Self::$name),*];

            /// How many words of its own it takes.
            pub fn arity(self) -> usize {
                match self {
                    $(Self::$name => <[&str]>::len(&[$(stringify!($param)),*]),)*
                }
            }

            /// What an object file calls it.
            pub fn link_name(self) -> &'static str {
                match self {
                    $(Self::$name => link_name!(stringify!($name)),)*
                }
            }

            /// Where it is.
            pub fn address(self) -> usize {
                match self {
                    $(Self::$name => {
                        #[allow(unused_unsafe)]
                        #[unsafe(export_name = link_name!(stringify!($name)))]
                        unsafe extern "C" fn entry(
                            context: &mut Context, frame: usize, site: Site, $($param: usize),*
                        ) -> usize {
                            // SAFETY: generated code passes references that it holds, of the strength that each
                            // entry point names.
                            context.serve(frame, site, |$context| unsafe { $body }.map(Answer::word))
                        }
                        entry as *const () as usize
                    })*
                }
            }
        }
    };
}

entries! {
    /// Ends the run because the check at the site has failed.
    Trap(_context) { Err::<(), _>(Stop::fault(None, Vec::new())) }
    /// Ends the run because the stack pointer has passed its limit.
    StackOverflow(context) { Err::<(), _>(context.stack_overflow()) }
    /// Ends this thread because the stop flag is set.
    Follow(_context) { Err::<(), _>(Stop::follow()) }
    /// Ends the run because an unowned reference to this object was read after its death.
    Dangling(context, object) { each(Object::new(object), |object| Err::<(), _>(context.dangling(object))) }
    /// Ends a checked run if the object has been destroyed.
    Touch(context, object) { each(Object::new(object), |object| context.check_usable(object)) }

    /// Guards a load of this many bytes.
    GuardRead(context, address, size) { each(context.tags(), |tags| tags.read(address, size)) }
    /// Guards a store, or the emptying of a slot, which leaves this tag.
    GuardWrite(context, address, size, leaves) { each(context.tags(), |tags| tags.write(address, size, leaves as u8)) }
    /// Guards a move of `count` elements of `stride` bytes, which hold counts if the last word is not zero.
    GuardMove(context, target, source, count, stride, counted) {
        each(context.tags(), |tags| tags.move_elements(target, source, count.saturating_mul(stride), counted != 0))
    }
    /// Guards a look at an object's header. The word must not be nil or an immediate.
    GuardObject(context, word) {
        Object::new(word).map_or_else(|| Err(context.unexpected(word, "an object")), |it| context.guard_object(it))
    }
    /// Guards a look at a side table.
    GuardSideTable(context, side) { each(Side::new(side), |side| context.check_side_table(side)) }
    /// Guards the freeing of an object of the class with this number, which has not been destroyed.
    GuardDeallocate(context, object, class) { each(Object::new(object), |it| context.guard_deallocation(it, class)) }
    /// Gives this tag to the bytes from `start` up to `end`: a new variable, or a frame that is being left.
    Tag(context, start, end, tag) { each(context.tags(), |tags| { tags.fill(start..end, tag as u8); Ok(()) }) }
    /// Ends a guarded run because the word does not meet the [expectation](crate::abi::Guards) with this index.
    Unexpected(context, word, index) {
        each(context.run().image.guards.as_ref(), |it| Err::<(), _>(context.unexpected(word, &it.expectations[index])))
    }
    /// Ends a guarded run because a buffer has no element with this index.
    OutOfBounds(_context, index, capacity) {
        Err::<(), _>(mistake(format!("expected an index below the capacity of {capacity}, found {}", index as i64)))
    }
    /// Ends a guarded run because a division by this divisor has no result.
    BadDivision(_context, divisor) {
        Err::<(), _>(mistake(if divisor == 0 { "division by zero" } else { "overflow in a division" }))
    }
    /// Counts a trip of a loop, so that a thread cannot keep its turn for good in a run that asked for parallel
    /// threads.
    Tick(context) { context.tick_if_paced() }

    /// Fills the empty free list of this size.
    Refill(context, size) { context.refill(size) }
    /// Hands the free lists to other threads.
    Donate(context) { context.donate(); Ok(()) }
    /// Gives a new object of the class with this number. Only a buffer uses the capacity.
    Allocate(context, class, capacity) { context.tally().allocate(class, capacity).map(Some) }
    /// Tells the instruments of an object that generated code made by itself.
    Allocated(context, object) { each(Object::new(object), |object| context.note_allocation(object)) }
    /// Frees a destroyed object that no unowned reference holds.
    Deallocate(context, object) { each(Object::new(object), |object| context.deallocate(object)) }
    /// Copies bytes between ranges that may overlap.
    Move(_context, target, source, size) { std::ptr::copy(source as *const u8, target as *mut u8, size); Ok(()) }

    /// Adds a strong reference.
    Retain(context, object) { context.tally(); each(Object::new(object), |object| context.retain(object)) }
    /// Adds a strong reference that nothing balances.
    ManualRetain(context, object) {
        context.tally();
        each(Object::new(object), |object| context.retain_manually(object))
    }
    /// Removes a strong reference, and says whether the caller must now destroy the object.
    Release(context, object) { context.tally(); each(Object::new(object), |object| context.release(object)) }
    /// Counts the site if its uniqueness check finds a mortal object that is shared, and so causes a copy.
    Shared(context, object) { each(Object::new(object), |object| context.note_uniqueness_check(object)) }
    /// Tells the instruments that the next release balances a manual retain.
    Balance(context, object) { each(Object::new(object), |object| { context.note_manual(object, false); Ok(()) }) }
    /// Adds an unowned reference.
    RetainUnowned(context, object) {
        context.tally();
        each(Object::new(object), |object| context.retain_unowned(object))
    }
    /// Removes an unowned reference.
    ReleaseUnowned(context, object) {
        context.tally();
        each(Object::new(object), |object| context.release_unowned(object))
    }
    /// Adds a strong reference through an unowned one, or traps.
    RetainFromUnowned(context, object) {
        context.tally();
        each(Object::new(object), |object| context.retain_from_unowned(object))
    }
    /// Gives the object's side table, which it makes if need be, or nil if the object is dying.
    SideTable(context, object) { each(Object::new(object), |object| context.side_table_for(object)) }
    /// Adds a weak reference to a side table.
    RetainWeak(context, side) { context.tally(); each(Side::new(side), |side| context.retain_weak(side)) }
    /// Removes a weak reference from a side table.
    ReleaseWeak(context, side) { context.tally(); each(Side::new(side), |side| context.release_weak(side)) }
    /// Gives a side table's object with a new strong reference, or nil.
    LoadWeak(context, side) { context.tally(); each(Side::new(side), |side| context.load_weak(side)) }

    /// Starts to destroy an object. Gives zero when done, or else code that must be called with the context's first
    /// word, before [`Entry::ResumeDestroying`].
    Destroy(context, object) {
        each(Object::new(object), |object| context.destroy(object).map(|call| context.hand_over(call)))
    }
    /// Goes on destroying, and answers as [`Entry::Destroy`] does.
    ResumeDestroying(context) { context.resume_destroying().map(|call| context.hand_over(call)) }

    /// Checks a read whose entry in the table of accesses is taken.
    CheckRead(context, address) { context.accesses.check(address, false) }
    /// Checks a modification likewise.
    CheckModify(context, address) { context.accesses.check(address, true) }
    /// Checks and opens a read likewise.
    BeginRead(context, address) { context.accesses.begin(address, false) }
    /// Checks and opens a modification likewise.
    BeginModify(context, address) { context.accesses.begin(address, true) }
    /// Closes an access whose entry has spilled.
    EndAccess(context, address) { context.accesses.end(address); Ok(()) }

    /// Tells the instruments what a strong slot now holds.
    StoredStrong(context, address, word) { context.note_store(address, word, Strength::Strong) }
    /// Tells the instruments what an unowned slot now holds.
    StoredUnowned(context, address, word) { context.note_store(address, word, Strength::Unowned) }
    /// Tells the instruments what a weak slot now holds.
    StoredWeak(context, address, word) { context.note_store(address, word, Strength::Weak) }
    /// Tells the instruments that elements of the class with this number have moved.
    Moved(context, class, target, source, count) { context.note_move(class, target, source, count) }
    /// Tells the observer of a variable in a frame.
    Variable(context, address, size) { context.note_variable(address, size) }
    /// Tells the observer that a weak slot is read.
    ReadWeak(context, address) { context.note_weak_read(address) }
    /// Tells the observer that a function starts.
    Enter(context) { context.emit(|_| Some(EventKind::Enter)) }
    /// Tells the observer that a function returns.
    Leave(context) { context.emit(|_| Some(EventKind::Leave)) }
    /// Tells the observer that a source line starts.
    Line(context) { context.emit(|_| Some(EventKind::Line)) }
}

/// Does nothing for nil and immediates.
#[inline(always)]
fn each<T, A: Answer>(target: Option<T>, work: impl FnOnce(T) -> Result<A, Stop>) -> Result<usize, Stop> {
    target.map_or(Ok(0), |target| work(target).map(Answer::word))
}

impl Context {
    fn hand_over(&mut self, call: Option<Call>) -> usize {
        let Some(Call { code, object }) = call else { return 0 };
        self.words[0] = object.address() as u64;
        code
    }
}

/// What an entry point gives back, as a word.
trait Answer {
    fn word(self) -> usize;
}

impl Answer for () {
    fn word(self) -> usize {
        0
    }
}

impl Answer for bool {
    fn word(self) -> usize {
        self.into()
    }
}

impl Answer for usize {
    fn word(self) -> usize {
        self
    }
}

impl Answer for Option<Object> {
    fn word(self) -> usize {
        self.map_or(0, Object::address)
    }
}

impl Answer for Option<Side> {
    fn word(self) -> usize {
        self.map_or(0, Side::address)
    }
}
