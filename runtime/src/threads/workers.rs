//! Runs jobs on Tokio's pool for blocking work, which starts a thread whenever none is idle.
//!
//! Left at that, a burst of short jobs would start thousands. So past a fixed number of running jobs the rest wait here,
//! and one of them goes to the pool whenever a running job blocks. Blocked jobs therefore never starve the rest.

use std::collections::VecDeque;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use tokio::runtime::{Builder, Runtime};

use crate::abi::context;
use crate::context::OwnedContext;
use crate::heap::out_of_memory;
use crate::run::Run;
use crate::stack::{self, Stack};
use crate::{Context, Reference, Site, Stop};

/// How many jobs may run at once, not counting those that are blocked. Programs may spin until another job acts.
pub(super) const MAX_RUNNING: usize = 64;
/// How many jobs may have begun.
pub(super) const MAX_WORKERS: usize = 4096;
/// How long the end of a run waits for jobs that are just finishing, if it is to report what is still alive.
const GRACE: Duration = Duration::from_millis(100);

pub(super) static CORES: LazyLock<usize> =
    LazyLock::new(|| std::thread::available_parallelism().map_or(1, usize::from));

/// When a job may start.
#[derive(Clone, Copy)]
pub(super) enum Admission {
    Always,
    /// Only while fewer jobs run than there are cores. That suits one that shares out work and seldom blocks.
    OnFreeCore,
}

#[derive(Default)]
pub(super) struct Workers(Mutex<Schedule>);

#[derive(Default)]
struct Schedule {
    /// Made for the first job.
    pool: Option<Runtime>,
    waiting: VecDeque<Job>,
    waiting_for_core: VecDeque<Job>,
    running: usize,
    blocked: usize,
    /// How many threads, the first included, only another thread could wake.
    stalled: usize,
    idle: Vec<Worker>,
}

pub(super) struct Job {
    pub code: usize,
    pub argument: Reference,
    pub user_site: Site,
    /// See [`Context::note_spawn`].
    pub number: Option<u64>,
}

/// What a thread needs to run jobs. It keeps its free lists and its random numbers from one job to the next.
pub(super) struct Worker {
    /// Lies in the stack's memory, so it must be dropped first.
    context: OwnedContext,
    _stack: Stack,
}

impl Workers {
    pub fn add(&self, run: &'static Run<'static>, job: Job, admission: Admission) -> Result<(), Stop> {
        let mut schedule = self.0.lock();
        match admission {
            Admission::Always => schedule.waiting.push_back(job),
            Admission::OnFreeCore => schedule.waiting_for_core.push_back(job),
        }
        schedule.admit(run)
    }

    /// Counts a thread that waits with no deadline, and says whether all of them now do.
    pub fn stall(&self) -> bool {
        let mut schedule = self.0.lock();
        schedule.stalled += 1;
        schedule.is_deadlocked()
    }

    pub fn unstall(&self, threads: usize) {
        self.0.lock().stalled -= threads;
    }

    /// Waits a moment for the jobs that are running, and gives how many jobs have not ended.
    pub fn settle(&self) -> usize {
        let start = Instant::now();
        while self.0.lock().running > 0 && start.elapsed() < GRACE {
            std::thread::yield_now();
        }
        let schedule = self.0.lock();
        schedule.waiting.len() + schedule.waiting_for_core.len() + schedule.running + schedule.blocked
    }

    /// Waits for the jobs of a run that has ended.
    pub fn join(&self) {
        let Some(pool) = self.0.lock().pool.take() else { return };
        // Dropping the pool joins its threads. Tokio forbids that within an async task, which the host may be in.
        std::thread::scope(|scope| _ = std::thread::Builder::new().spawn_scoped(scope, || drop(pool)));
        self.0.lock().idle.clear();
    }
}

impl Schedule {
    /// A job that has not begun cannot help: it would have been admitted if there were room.
    fn is_deadlocked(&self) -> bool {
        self.stalled == 1 + self.running + self.blocked
    }

    /// The next job that may run beside `others`.
    fn next_job(&mut self, others: usize) -> Option<Job> {
        self.waiting.pop_front().or_else(|| self.waiting_for_core.pop_front_if(|_| others < *CORES))
    }

    /// Hands the first waiting job to the pool, if there is room.
    fn admit(&mut self, run: &'static Run<'static>) -> Result<(), Stop> {
        let busy = self.running + self.blocked;
        if self.running >= MAX_RUNNING || busy == MAX_WORKERS || run.has_ended() {
            return Ok(());
        }
        let Some(job) = self.next_job(self.running) else { return Ok(()) };
        let worker = self.idle.pop().map_or_else(|| Worker::new(run, busy as u32 + 1), Ok)?;
        let pool = match &self.pool {
            Some(pool) => pool,
            None => {
                let pool =
                    Builder::new_current_thread().max_blocking_threads(MAX_WORKERS).thread_name("worker").build();
                self.pool.insert(pool.map_err(|_| out_of_memory())?)
            }
        };
        pool.spawn_blocking(move || worker.work(job));
        self.running += 1;
        Ok(())
    }
}

impl Worker {
    pub fn new(run: &'static Run<'static>, thread: u32) -> Result<Self, Stop> {
        let stack = Stack::new(run.image.unchecked_stack, context::INLINE_DATA).map_err(|_| out_of_memory())?;
        // SAFETY: the worker keeps the stack, and the run drops its workers in `join`.
        Ok(Self { context: unsafe { OwnedContext::new(run, &stack, thread) }, _stack: stack })
    }

    /// Runs a job until it ends, or pauses by [`stack::switch`].
    pub fn start(&mut self, job: Job) {
        (self.context.words[0], self.context.user_site) = (job.argument.0 as u64, job.user_site);
        self.context.job = job.number;
        // SAFETY: generated code set this target, which takes the job from the first word.
        unsafe { self.context.call(job.code) };
    }

    /// Goes on with a job, likewise.
    ///
    /// # Safety
    ///
    /// The job has paused.
    pub unsafe fn resume(&mut self) {
        // SAFETY: the context then holds the stack pointer at which it did.
        unsafe { stack::switch(self.context.as_ptr()) };
    }

    /// After [`Worker::start`] or [`Worker::resume`] has come back, and not for a pause.
    pub fn finish(&mut self) {
        self.context.note_job_end();
    }

    /// Runs a job, and then those that wait.
    fn work(mut self, mut job: Job) {
        let run = self.context.run();
        loop {
            self.start(job);
            self.finish();
            let mut schedule = run.threads.workers.0.lock();
            let others = schedule.running - 1;
            match schedule.next_job(others).filter(|_| !run.has_ended()) {
                Some(next) => job = next,
                None => {
                    schedule.running -= 1;
                    schedule.idle.push(self);
                    if schedule.is_deadlocked() {
                        drop(schedule);
                        run.end_in_deadlock();
                    }
                    return;
                }
            }
        }
    }
}

impl Context {
    /// Lets another job run while this thread waits.
    pub(super) fn while_blocked<T>(&self, wait: impl FnOnce() -> Result<T, Stop>) -> Result<T, Stop> {
        if self.thread == 0 {
            return wait();
        }
        let workers = &self.run().threads.workers;
        let mut schedule = workers.0.lock();
        schedule.running -= 1;
        schedule.blocked += 1;
        let admitted = schedule.admit(self.run());
        drop(schedule);
        let outcome = admitted.and_then(|()| wait());
        let mut schedule = workers.0.lock();
        schedule.blocked -= 1;
        schedule.running += 1;
        outcome
    }
}
