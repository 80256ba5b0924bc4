//! One run of a program, from its environment to its outcome.

use std::io::{BufRead, Write};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use parking_lot::Mutex;

use crate::abi::{STOP_FLAG, Session};
use crate::guards::{self, Tags};
use crate::heap::Heap;
use crate::image::Image;
use crate::instrument::{Recorder, Totals};
use crate::io::{Input, Output};
use crate::threads::Threads;
use crate::{Counts, Ending, Fault, Observer, Scheduling, Snapshot, Stop, TrapKind};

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
    /// How long the run may take by the real clock, before it traps. Only code that is checked, guarded or can start
    /// threads, as every test can, looks for that in its loops. Any other notices when it next waits or writes.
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
        Environment { observer: Some(observer), ..self.shortened() }
    }

    /// The compiler does not shorten the lifetime of a borrowed `dyn` object by itself.
    pub(crate) fn shortened<'run>(self) -> Environment<'run>
    where
        'a: 'run,
    {
        let Self {
            output,
            eager_output,
            input,
            arguments,
            seed,
            scheduling,
            max_heap,
            quarantine,
            time_limit,
            observer,
        } = self;
        let (input, observer) = (input.map(|input| input as _), observer.map(|observer| observer as _));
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
            observer,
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
    pub exceeded: Mutex<Option<Duration>>,
    time_limit: Option<Duration>,
    /// Present in a guarded run.
    pub tags: Option<Box<Tags>>,
    pub utf16_indexes: Mutex<crate::library::utf16::Indexes>,
    ending: Mutex<Option<Ending<Fault>>>,
}

/// Calls `code` with fresh globals and an empty heap, and waits for every thread to stop.
///
/// # Safety
///
/// As for [`Session::call`].
pub unsafe fn run(
    image: &Image,
    code: usize,
    arguments: &[u64],
    result_count: usize,
    environment: Environment<'_>,
) -> Outcome<Fault> {
    // SAFETY: the session ends here.
    match unsafe { Session::in_parallel(image, environment.shortened()) } {
        Ok(mut session) => {
            // SAFETY: the caller vouches for the code.
            let results = unsafe { session.enter(code, arguments, result_count) };
            session.finish(results)
        }
        Err(ending) => Outcome { ending, counts: None, snapshot: None },
    }
}

impl<'a> Run<'a> {
    /// `data` is the address of the run's own copy of the image's data.
    pub fn new(image: &'a Image, data: usize, environment: Environment<'a>, must_take_turns: bool) -> Self {
        let bound = image.guards.as_ref().filter(|guards| !guards.keeps_freed_memory).map(|_| guards::QUARANTINE);
        let must_take_turns = image.threaded && (must_take_turns || image.guards.is_some());
        Self {
            image,
            data,
            heap: Heap::new(environment.max_heap, environment.quarantine.or(bound), image.instrumentation),
            output: Mutex::new(Output::new(environment.output, environment.eager_output)),
            input: Mutex::new(environment.input),
            arguments: environment.arguments,
            seed: environment.seed,
            recorder: Mutex::new(Recorder::new(image, data, environment.observer)),
            totals: Mutex::default(),
            threads: Threads::new(environment.scheduling, environment.seed, must_take_turns),
            exceeded: Mutex::new(None),
            time_limit: environment.time_limit,
            tags: Tags::of(image, data),
            utf16_indexes: Mutex::default(),
            ending: Mutex::new(None),
        }
    }

    /// How the run has ended, if it has.
    pub fn ending(&self) -> Option<Ending<Fault>> {
        self.ending.lock().clone()
    }

    /// Tells every thread to stop. The first ending stands.
    pub fn end(&self, ending: Ending<Fault>) {
        self.ending.lock().get_or_insert(ending);
        self.interrupt();
    }

    /// Forgets that the run has ended. No code of it may be running.
    pub fn reopen(&self) {
        *self.ending.lock() = None;
        *self.exceeded.lock() = None;
        self.stop_flag().store(0, Ordering::Release);
    }

    /// Does `work`, and interrupts it at the time limit. The first thread to notice says where it was.
    pub fn within_time_limit<T>(&self, work: impl FnOnce() -> T) -> T {
        let Some(limit) = self.time_limit else { return work() };
        let (working, done) = mpsc::channel::<()>();
        std::thread::scope(|scope| {
            let timer = std::thread::Builder::new().spawn_scoped(scope, move || {
                if done.recv_timeout(limit) == Err(RecvTimeoutError::Timeout) {
                    *self.exceeded.lock() = Some(limit);
                    self.interrupt();
                }
            });
            if let Err(error) = timer {
                let message = format!("the system refused a thread to keep the time limit: {error}");
                self.end(*Stop::trap(TrapKind::Memory, message).0);
            }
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

    pub fn outcome(&self, unfinished_jobs: usize) -> Outcome<Fault> {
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
