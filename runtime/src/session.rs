//! A run that lasts for any number of calls, and what its host may do between them.

use std::sync::Arc;

use crate::abi::{WORD, context};
use crate::context::OwnedContext;
use crate::exclusivity::Accesses;
use crate::heap::out_of_memory;
use crate::image::Image;
use crate::library::text::Text;
use crate::object::Object;
use crate::run::Run;
use crate::stack::Stack;
use crate::{Bytes, Context, Ending, Environment, Fault, Outcome, Site, Stop};

/// A heap and globals that last from one call to the next. An `exit` ends the session, and each method then gives that
/// ending. So does a trap, unless the program is guarded and starts no threads.
pub struct Session<'a> {
    /// Absent once the session is over.
    context: Option<OwnedContext>,
    /// Shared only so that the contexts may point at it while the session moves.
    run: Arc<Run<'a>>,
    /// Holds the context and the program's data.
    stack: Stack,
}

impl<'a> Session<'a> {
    /// Starts with fresh globals and an empty heap. Threads take turns, so they run only during a call.
    ///
    /// # Safety
    ///
    /// A code generator made the image, and its code outlasts the session.
    pub unsafe fn new<'e: 'a>(image: &'a Image, environment: Environment<'e>) -> Result<Self, Ending<Fault>> {
        Self::start(image, environment.shortened(), true)
    }

    /// The same, but threads are scheduled as the environment asks, and may run on between calls.
    ///
    /// # Safety
    ///
    /// As for [`Session::new`], and the session is finished or dropped before what it borrows is gone.
    pub unsafe fn in_parallel(image: &'a Image, environment: Environment<'a>) -> Result<Self, Ending<Fault>> {
        Self::start(image, environment, false)
    }

    fn start(image: &'a Image, environment: Environment<'a>, must_take_turns: bool) -> Result<Self, Ending<Fault>> {
        let stack = Stack::new(image.unchecked_stack, context::INLINE_DATA + image.data.len() * WORD);
        let stack = stack.map_err(|_| *out_of_memory().0)?;
        let data = stack.top + context::INLINE_DATA;
        // SAFETY: the stack was made with room for the data there.
        unsafe { (data as *mut u64).copy_from_nonoverlapping(image.data.as_ptr(), image.data.len()) };
        let run = Arc::new(Run::new(image, data, environment, must_take_turns));
        // SAFETY: the stack is new, and `stop` drops the context before either is gone.
        let context = unsafe { OwnedContext::new(&run, &stack, 0) };
        Ok(Self { context: Some(context), run, stack })
    }

    /// Calls `code`, and gives its results. What it has printed is written before this returns.
    ///
    /// # Safety
    ///
    /// `code` was generated for the image. It is a C function that takes `arguments` from the context's words, and
    /// leaves `result_count` results there.
    pub unsafe fn call(
        &mut self,
        code: usize,
        arguments: &[u64],
        result_count: usize,
    ) -> Result<Vec<u64>, Ending<Fault>> {
        self.work(|_| Ok(()))?;
        // SAFETY: as the caller promises.
        let results = unsafe { self.enter(code, arguments, result_count) };
        if self.run.ending().is_some() {
            _ = self.run.output.lock().flush();
            return Err(self.report_ending());
        }
        // The time limit may have passed after the code last looked.
        if self.run.exceeded.lock().is_some() {
            self.run.reopen();
        }
        self.work(Context::flush).map(|()| results)
    }

    /// The same, in a session that has not ended. If the call ends it, the results mean nothing.
    pub(crate) unsafe fn enter(&mut self, code: usize, arguments: &[u64], result_count: usize) -> Vec<u64> {
        let context = self.context.as_mut().expect("the session is not over");
        context.words[..arguments.len()].copy_from_slice(arguments);
        // SAFETY: the caller vouches for the code.
        self.run.within_time_limit(|| unsafe { context.call(code) });
        context.words[..result_count].to_vec()
    }

    /// Adds a strong count.
    ///
    /// # Safety
    ///
    /// `reference` is a strong one that the host holds or is being lent, unless the image has guards.
    pub unsafe fn retain(&mut self, reference: u64) -> Result<(), Ending<Fault>> {
        // SAFETY: as the caller promises.
        self.work(|context| unsafe { Object::new(reference as usize) }.map_or(Ok(()), |object| context.retain(object)))
    }

    /// The front end's number for the class of an object; none for nil or an immediate.
    ///
    /// # Safety
    ///
    /// As for [`Session::retain`].
    pub unsafe fn class_of(&mut self, reference: u64) -> Result<Option<u32>, Ending<Fault>> {
        // SAFETY: as the caller promises.
        let object = unsafe { Object::new(reference as usize) };
        self.work(|context| object.map(|it| context.check_usable(it).map(|()| context.class_of(it).id)).transpose())
    }

    /// The two words of a copy of `text`. The second is a strong reference with one count for the host.
    pub fn new_string(&mut self, text: &str) -> Result<(u64, u64), Ending<Fault>> {
        self.work(|context| Ok(Text::new(context, text)?.words()))
    }

    /// The text that two words stand for. If they stand for none, that is a trap.
    ///
    /// # Safety
    ///
    /// As for [`Session::retain`], of `bytes`.
    pub unsafe fn read_string(&mut self, word: u64, bytes: u64) -> Result<String, Ending<Fault>> {
        self.work(|context| {
            context.guard_bytes(Bytes::from_bits(bytes))?;
            Ok(Text::validated(context, word, Bytes::from_bits(bytes))?.as_str().to_owned())
        })
    }

    /// Stops every thread, and says what the instruments have seen. If nothing has ended the session before, it ends by
    /// returning `results`.
    pub fn finish(mut self, results: Vec<u64>) -> Outcome<Fault> {
        let instrumentation = self.run.image.instrumentation;
        let reports_heap = instrumentation.counts || instrumentation.snapshot;
        let context = self.context.as_ref().filter(|_| reports_heap);
        let unfinished_jobs = context.map_or(0, |context| self.run.within_time_limit(|| context.settle()));
        self.stop(Ending::Returned(results));
        self.run.outcome(unfinished_jobs)
    }

    fn context(&mut self) -> &mut Context {
        self.context.as_mut().expect("the session is not over")
    }

    /// Does work for the host, at no instruction of the program.
    fn work<T>(&mut self, work: impl FnOnce(&mut Context) -> Result<T, Stop>) -> Result<T, Ending<Fault>> {
        let context = self.context();
        (context.frame, context.site) = (0, Site::NONE);
        let done = if context.run().has_ended() { Err(Stop::follow()) } else { work(context) };
        done.map_err(|stop| {
            self.context().end_run(stop);
            self.report_ending()
        })
    }

    /// Gives the run's ending, and gets over it if it can. A trap leaves objects half made and counts too high, which
    /// only guards make safe, and it leaves other threads in the middle of their jobs.
    fn report_ending(&mut self) -> Ending<Fault> {
        let ending = self.run.ending().expect("the run has ended");
        if let (Ending::Trapped(_), Some(tags), false) = (&ending, &self.run.tags, self.run.image.threaded) {
            tags.clear(self.stack.frames());
            self.run.reopen();
            let context = self.context();
            (context.accesses, context.user_site) = (Accesses::new(), Site::NONE);
            context.dying.clear();
            context.unwritten.clear();
        }
        ending
    }

    fn stop(&mut self, ending: Ending<Fault>) {
        if let Some(context) = self.context.take() {
            self.run.end(ending);
            drop(context);
            self.run.threads.join();
        }
    }
}

impl Drop for Session<'_> {
    fn drop(&mut self) {
        self.stop(Ending::Cancelled);
    }
}
