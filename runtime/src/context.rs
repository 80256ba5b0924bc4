//! One thread's view of a run.

use std::ops::{Deref, DerefMut};
use std::ptr::NonNull;

use crate::abi::{WORD, tag};
use crate::counts::Sharing;
use crate::destroy::Step;
use crate::exclusivity::Accesses;
use crate::externs::MAX_WORDS;
use crate::heap::LIST_COUNT;
use crate::image::ClassInfo;
use crate::instrument::Tallies;
use crate::object::Object;
use crate::run::Run;
use crate::stack::{self, Stack};
use crate::{Ending, Instrumentation, Site, Stop, TrapKind};

/// What an extern may reach of the run that called it: its heap, input, output, arguments and random numbers.
#[repr(C, align(16))]
pub struct Context {
    pub(crate) stack_limit: usize,
    pub(crate) destroy_limit: usize,
    data: usize,
    pub(crate) host_stack: usize,
    pub(crate) freed_bytes: usize,
    pub(crate) spawn_target: usize,
    pub(crate) tag_cache: usize,
    foreign_tags: [u8; WORD],
    pub(crate) frame: usize,
    pub(crate) site: Site,
    pub(crate) user_site: Site,
    pub(crate) free_lists: [usize; LIST_COUNT],
    pub(crate) words: [u64; MAX_WORDS],
    pub(crate) accesses: Accesses,
    pub(crate) sharing: Sharing,
    pub(crate) instrumentation: Instrumentation,
    pub(crate) thread: u32,
    /// The number of the job that it runs, in a run that takes a snapshot.
    pub(crate) job: Option<u64>,
    pub(crate) dying: Vec<Step>,
    pub(crate) tallies: Tallies,
    /// The start of a `print` that is still describing its items. It goes out with this thread's next write.
    pub(crate) unwritten: Vec<u8>,
    random: fastrand::Rng,
    run: NonNull<Run<'static>>,
}

/// Where generated code finds the parts of a [`Context`].
pub mod offsets {
    use std::mem::offset_of;

    use super::Context;

    /// A stack pointer below this word has overflowed.
    pub const STACK_LIMIT: usize = offset_of!(Context, stack_limit);
    /// Below this word, destruction must stop recursing.
    pub const DESTROY_LIMIT: usize = offset_of!(Context, destroy_limit);
    /// The address of the program's data.
    pub const DATA: usize = offset_of!(Context, data);
    /// The data itself, on the first thread only.
    pub const INLINE_DATA: usize = size_of::<Context>();
    /// How many bytes this thread has put on its free lists since it last donated them.
    pub const FREED_BYTES: usize = offset_of!(Context, freed_bytes);
    /// The code that a thread starts in, set before the call of an extern that starts one.
    pub const SPAWN_TARGET: usize = offset_of!(Context, spawn_target);
    /// In a guarded run, the address of the cache that leads from an address to its [tag](crate::abi::tag).
    pub const TAG_CACHE: usize = offset_of!(Context, tag_cache);
    /// A word of tags that allow nothing, for generated code to read when that cache lacks a region.
    pub const FOREIGN_TAGS: usize = offset_of!(Context, foreign_tags);
    /// The user's instruction that instrumented code is working for: 32 bits.
    pub const USER_SITE: usize = offset_of!(Context, user_site);
    /// The free lists. The one for a size is that many bytes further.
    pub const FREE_LISTS: usize = offset_of!(Context, free_lists);
    /// The arguments, and then the results, of an extern or an exported function.
    pub const WORDS: usize = offset_of!(Context, words);
    /// The table of open accesses.
    pub const ACCESSES: usize = offset_of!(Context, accesses.table);
}

/// A context at the top of its stack. Dropping it adds what it counted to the run's totals.
pub(crate) struct OwnedContext(NonNull<Context>);

// SAFETY: nothing in a context belongs to one system thread, and what it shares with the others is in the `Sync` run.
unsafe impl Send for OwnedContext where Run<'static>: Sync {}

impl OwnedContext {
    /// # Safety
    ///
    /// The run and the stack outlive the result, and the stack has no other context.
    pub unsafe fn new(run: &Run<'_>, stack: &Stack, thread: u32) -> Self {
        let image = run.image;
        let context = Context {
            stack_limit: stack.limit(),
            destroy_limit: stack.destroy_limit(),
            data: run.data,
            host_stack: 0,
            freed_bytes: 0,
            spawn_target: 0,
            tag_cache: run.tags.as_ref().map_or(0, |tags| tags.cache_address()),
            foreign_tags: [tag::FOREIGN; WORD],
            frame: 0,
            site: Site::NONE,
            user_site: Site::NONE,
            free_lists: [0; LIST_COUNT],
            words: [0; MAX_WORDS],
            accesses: Accesses::new(),
            sharing: if image.threaded { Sharing::Threads } else { Sharing::OneThread },
            instrumentation: image.instrumentation,
            thread,
            job: None,
            dying: Vec::new(),
            unwritten: Vec::new(),
            tallies: Tallies::new(image),
            random: fastrand::Rng::with_seed(run.seed.wrapping_add(thread.into())),
            run: NonNull::from(run).cast(),
        };
        let home = NonNull::new(stack.top as *mut Context).expect("a stack has an address");
        // SAFETY: every stack has aligned room for a context at its top.
        unsafe { home.write(context) };
        Self(home)
    }

    pub fn as_ptr(&self) -> *mut Context {
        self.0.as_ptr()
    }
}

impl Deref for OwnedContext {
    type Target = Context;

    fn deref(&self) -> &Context {
        // SAFETY: `new` put a context there, which only this value reaches.
        unsafe { self.0.as_ref() }
    }
}

impl DerefMut for OwnedContext {
    fn deref_mut(&mut self) -> &mut Context {
        // SAFETY: as in `deref`.
        unsafe { self.0.as_mut() }
    }
}

impl Drop for OwnedContext {
    fn drop(&mut self) {
        // SAFETY: as in `deref`, and nothing reads it again.
        let context = unsafe { self.0.read() };
        let totals = &context.run().totals;
        context.tallies.add_to(&mut totals.lock());
    }
}

impl Context {
    /// Runs generated code until it returns or the run ends.
    ///
    /// # Safety
    ///
    /// `code` was generated for this run's image, and takes its arguments from `words`.
    pub(crate) unsafe fn call(&mut self, code: usize) {
        // SAFETY: a context always lies at the top of its stack.
        unsafe { stack::enter(self, code) }
    }

    /// Does `work` for generated code, and leaves that code for good if it fails.
    #[inline(always)]
    pub(crate) fn serve<T>(&mut self, frame: usize, site: Site, work: impl FnOnce(&mut Self) -> Result<T, Stop>) -> T {
        (self.frame, self.site) = (frame, site);
        work(self).unwrap_or_else(|stop| self.stop(stop))
    }

    #[cold]
    fn stop(&mut self, stop: Stop) -> ! {
        self.end_run(stop);
        // The job stays among the unfinished ones, since its frames release nothing.
        self.job = None;
        // SAFETY: generated code called `serve`, and no frame in between owns anything.
        unsafe { stack::leave(self) }
    }

    pub(crate) fn end_run(&self, Stop(mut ending): Stop) {
        if let (Ending::Cancelled, Some(limit)) = (&*ending, *self.run().exceeded.lock()) {
            ending = Stop::trap(TrapKind::Timeout, format!("still running after {} s", limit.as_secs_f64())).0;
        }
        if let Ending::Trapped(fault) = &mut *ending {
            fault.site = self.site;
            // SAFETY: `serve` was given the frame pointer of its caller.
            fault.callers = unsafe { stack::callers(self.frame) };
        }
        self.run().end(*ending);
    }

    /// The lifetime is the run's, which outlasts all its contexts. Nothing borrowed from it may reach an extern.
    #[inline]
    pub(crate) fn run(&self) -> &'static Run<'static> {
        // SAFETY: whoever made the context promised that the run outlives it.
        unsafe { self.run.as_ref() }
    }

    #[inline]
    pub(crate) fn class_of(&self, object: Object) -> &'static ClassInfo {
        &self.run().image.classes[object.class_number()]
    }

    #[inline]
    pub(crate) fn is_threaded(&self) -> bool {
        self.sharing == Sharing::Threads
    }

    /// The program's command-line arguments.
    pub fn arguments(&self) -> &[String] {
        &self.run().arguments
    }

    /// In an instrumented run, the user's instruction that this thread is working for.
    pub fn user_site(&self) -> Site {
        self.user_site
    }

    /// This thread's random numbers, which follow from the run's seed.
    pub fn random(&mut self) -> &mut fastrand::Rng {
        &mut self.random
    }
}
