//! Runs jobs on Tokio's pool for blocking work, which starts a thread whenever none is idle.
//!
//! Left at that, a burst of short jobs would start thousands. So past a fixed number of running jobs the rest wait here,
//! and one of them goes to the pool whenever a running job blocks. Blocked jobs therefore never starve the rest.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use tokio::runtime::{Builder, Runtime};

use crate::abi::context;
use crate::context::OwnedContext;
use crate::heap::out_of_memory;
use crate::run::Run;
use crate::stack::Stack;
use crate::{Context, Reference, Site, Stop, TrapKind};

/// How many jobs may run at once, not counting those that are blocked. Programs may spin until another job acts.
const MAX_RUNNING: usize = 64;
/// How many jobs may have begun.
pub(super) const MAX_WORKERS: usize = 4096;
/// How long the end of a run waits for jobs that are just finishing, if it is to report what is still alive.
const GRACE: Duration = Duration::from_millis(100);

#[derive(Default)]
pub(crate) struct Workers(Mutex<Schedule>);

#[derive(Default)]
struct Schedule {
    /// Made for the first job.
    pool: Option<Runtime>,
    waiting: VecDeque<Job>,
    running: usize,
    blocked: usize,
    idle: Vec<Worker>,
}

struct Job {
    code: usize,
    argument: Reference,
    user_site: Site,
}

/// What a thread needs to run jobs. It keeps its free lists and its random numbers from one job to the next.
struct Worker {
    /// Lies in the stack's memory, so it must be dropped first.
    context: OwnedContext,
    _stack: Stack,
}

impl Workers {
    /// Lets jobs drop what they hold. One may have signalled the first thread just before its own end.
    pub fn settle(&self) {
        let start = Instant::now();
        while self.0.lock().running > 0 && start.elapsed() < GRACE {
            std::thread::yield_now();
        }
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
    /// Hands the first waiting job to the pool, if there is room.
    fn admit(&mut self, run: &'static Run<'static>) -> Result<(), Stop> {
        let busy = self.running + self.blocked;
        if self.running >= MAX_RUNNING || busy == MAX_WORKERS || run.has_ended() {
            return Ok(());
        }
        let Some(job) = self.waiting.pop_front() else { return Ok(()) };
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
    fn new(run: &'static Run<'static>, thread: u32) -> Result<Self, Stop> {
        let stack = Stack::new(run.image.unchecked_stack, context::INLINE_DATA).map_err(|_| out_of_memory())?;
        // SAFETY: the worker keeps the stack, and the run drops its workers in `join`.
        Ok(Self { context: unsafe { OwnedContext::new(run, &stack, thread) }, _stack: stack })
    }

    /// Runs a job, and then those that wait.
    fn work(mut self, mut job: Job) {
        let run = self.context.run();
        loop {
            (self.context.words[0], self.context.user_site) = (job.argument.0 as u64, job.user_site);
            // SAFETY: generated code set this target, which takes the job from the first word.
            unsafe { self.context.call(job.code) };
            let mut schedule = run.threads.workers.0.lock();
            match schedule.waiting.pop_front().filter(|_| !run.has_ended()) {
                Some(next) => job = next,
                None => {
                    schedule.running -= 1;
                    return schedule.idle.push(self);
                }
            }
        }
    }
}

impl Context {
    /// Has another thread call the method that the extern's declaration names. The job takes the caller's count.
    pub(super) fn spawn(&mut self, argument: Reference) -> Result<(), Stop> {
        let code = std::mem::take(&mut self.spawn_target);
        if code == 0 {
            return Err(Stop::trap(TrapKind::Fatal, "an extern that starts a thread must be declared to"));
        }
        let mut schedule = self.run().threads.workers.0.lock();
        schedule.waiting.push_back(Job { code, argument, user_site: self.user_site });
        schedule.admit(self.run())
    }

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
