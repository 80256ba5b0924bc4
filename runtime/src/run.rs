//! One run of a program, from its environment to its outcome.

use std::io::{BufRead, Write};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use parking_lot::Mutex;

use crate::abi::{STOP_FLAG, WORD, context};
use crate::context::OwnedContext;
use crate::heap::{Heap, out_of_memory};
use crate::image::Image;
use crate::instrument::{Recorder, Totals};
use crate::io::{Input, Output};
use crate::stack::Stack;
use crate::threads::Threads;
use crate::{Counts, Ending, Fault, Observer, Scheduling, Snapshot};

/// What a run takes from its host.
pub struct Environment<'a> {
    /// Where the program's output goes.
    pub output: &'a mut (dyn Write + Send),
    /// Whether each write reaches `output` at once, as a terminal wants. Otherwise it is buffered.
    pub eager_output: bool,
    /// The program's standard input; empty if absent.
    pub input: Option<&'a mut (dyn BufRead + Send)>,
    /// The program's command-line arguments, its own name first.
    pub arguments: Vec<String>,
    /// Two runs with one seed draw the same random numbers.
    pub seed: u64,
    /// Whether threads run in parallel, or take turns in an order that follows from the seed.
    pub scheduling: Scheduling,
    /// The most bytes that the heap may take. The default is three quarters of the machine's memory,
    /// less what instruments need.
    pub max_heap: Option<usize>,
    /// How many bytes of the latest freed memory a checked run keeps from reuse. The default is all of it.
    pub quarantine: Option<usize>,
    /// How long the run may take by the real clock, before it traps. Only a module that can start threads, as every
    /// test can, looks for that in its loops. Any other notices when it next waits or writes.
    pub time_limit: Option<Duration>,
    /// Who hears the events of a program that was compiled to send them.
    pub observer: Option<&'a mut dyn Observer>,
}

impl<'a> Environment<'a> {
    /// Buffered output, no input, no arguments and a random seed.
    pub fn new(output: &'a mut (dyn Write + Send)) -> Self {
        Self {
            output,
            eager_output: false,
            input: None,
            arguments: Vec::new(),
            seed: fastrand::u64(..),
            scheduling: Scheduling::Parallel,
            max_heap: None,
            quarantine: None,
            time_limit: None,
            observer: None,
        }
    }

    /// The same environment with an observer, which need not live as long as the rest.
    pub fn observed_by<'run>(self, observer: &'run mut dyn Observer) -> Environment<'run>
    where
        'a: 'run,
    {
        let Self { output, eager_output, input, arguments, seed, scheduling, max_heap, quarantine, time_limit, .. } =
            self;
        let input = input.map(|input| input as _);
        Environment {
            output,
            eager_output,
            input,
            arguments,
            seed,
            scheduling,
            max_heap,
            quarantine,
            time_limit,
            observer: Some(observer),
        }
    }
}

/// What happened in a run. `T` describes a trap.
#[derive(Clone, Debug)]
pub struct Outcome<T> {
    /// How it ended. All its output has been written.
    pub ending: Ending<T>,
    /// What it counted, if it was compiled to.
    pub counts: Option<Counts>,
    /// Its heap at the end, if it was compiled to keep one.
    pub snapshot: Option<Snapshot>,
}

/// What the threads of one run share.
pub(crate) struct Run<'a> {
    pub image: &'a Image,
    /// The address of this run's copy of the image's data.
    pub data: usize,
    pub heap: Heap,
    pub output: Mutex<Output<'a>>,
    pub input: Mutex<Input<'a>>,
    pub arguments: Vec<String>,
    pub seed: u64,
    pub recorder: Mutex<Recorder<'a>>,
    pub totals: Mutex<Totals>,
    pub threads: Threads,
    /// The time limit, once it has passed.
    pub exceeded: OnceLock<Duration>,
    ending: Mutex<Option<Ending<Fault>>>,
}

/// Calls `code` with fresh globals and an empty heap, and waits for every thread to stop.
///
/// # Safety
///
/// `code` was generated for `image`. It is a C function that takes `arguments` from the context's words, and leaves
/// `result_count` results there.
pub unsafe fn run(
    image: &Image,
    code: usize,
    arguments: &[u64],
    result_count: usize,
    environment: Environment<'_>,
) -> Outcome<Fault> {
    let Ok(stack) = Stack::new(image.unchecked_stack, context::INLINE_DATA + image.data.len() * WORD) else {
        return Outcome { ending: *out_of_memory().0, counts: None, snapshot: None };
    };
    let data = stack.top + context::INLINE_DATA;
    // SAFETY: the stack was made with room for the data there.
    unsafe { (data as *mut u64).copy_from_nonoverlapping(image.data.as_ptr(), image.data.len()) };
    let run = Run {
        image,
        data,
        heap: Heap::new(environment.max_heap, environment.quarantine, image.instrumentation),
        output: Mutex::new(Output::new(environment.output, environment.eager_output)),
        input: Mutex::new(environment.input.map(|input| input as _)),
        arguments: environment.arguments,
        seed: environment.seed,
        recorder: Mutex::new(Recorder::new(image, data, environment.observer.map(|observer| observer as _))),
        totals: Mutex::default(),
        threads: Threads::new(environment.scheduling, environment.seed),
        exceeded: OnceLock::new(),
        ending: Mutex::new(None),
    };
    // SAFETY: the stack is new, and the context is dropped below.
    let mut context = unsafe { OwnedContext::new(&run, &stack, 0) };
    context.words[..arguments.len()].copy_from_slice(arguments);
    let unfinished_jobs = run.within(environment.time_limit, || {
        // SAFETY: the caller vouches for the code.
        unsafe { context.call(code) };
        let reports_heap = image.instrumentation.counts || image.instrumentation.snapshot;
        if reports_heap { context.settle() } else { 0 }
    });
    run.end(Ending::Returned(context.words[..result_count].to_vec()));
    drop(context);
    run.threads.join();
    run.outcome(unfinished_jobs)
}

impl Run<'_> {
    /// Tells every thread to stop. The first ending stands.
    pub fn end(&self, ending: Ending<Fault>) {
        self.ending.lock().get_or_insert(ending);
        self.interrupt();
    }

    /// Does `work`, and interrupts it at the `limit`. The first thread to notice says where it was.
    fn within<T>(&self, limit: Option<Duration>, work: impl FnOnce() -> T) -> T {
        let Some(limit) = limit else { return work() };
        let (working, done) = mpsc::channel::<()>();
        std::thread::scope(|scope| {
            scope.spawn(move || {
                if done.recv_timeout(limit) == Err(RecvTimeoutError::Timeout) {
                    self.exceeded.get_or_init(|| limit);
                    self.interrupt();
                }
            });
            let _working = working;
            work()
        })
    }

    fn interrupt(&self) {
        self.stop_flag().store(1, Ordering::Release);
        self.threads.waiting.wake_all();
    }

    pub fn has_ended(&self) -> bool {
        self.stop_flag().load(Ordering::Acquire) != 0
    }

    fn stop_flag(&self) -> &AtomicU64 {
        // SAFETY: the data outlives the run, and this word of it is only accessed atomically.
        unsafe { AtomicU64::from_ptr((self.data + STOP_FLAG) as *mut u64) }
    }

    fn outcome(&self, unfinished_jobs: usize) -> Outcome<Fault> {
        let ending = match (self.ending.lock().take().expect("the run has ended"), self.output.lock().flush()) {
            (Ending::Returned(_) | Ending::Exited(_), Err(error)) => Ending::OutputFailed(error.kind()),
            (ending, _) => ending,
        };
        let instrumentation = self.image.instrumentation;
        Outcome {
            ending,
            counts: instrumentation.counts.then(|| Counts::collect(self, unfinished_jobs)),
            snapshot: instrumentation.snapshot.then(|| Snapshot::take(self)),
        }
    }
}
