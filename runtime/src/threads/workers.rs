//! Runs jobs on system threads, and starts a thread whenever none is idle.
//!
//! Left at that, a burst of short jobs would start thousands. So past a fixed number of running jobs the rest wait here,
//! and one of them starts whenever a running job blocks. Blocked jobs therefore never starve the rest.
//!
//! If the system refuses a thread, the job waits in the same way. The run traps if no other job can free one for it.

use std::collections::VecDeque;
use std::io;
use std::sync::{LazyLock, mpsc};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use crate::context::OwnedContext;
use crate::run::Run;
use crate::stack::{self, Stack};
use crate::{Context, Reference, Site, Stop, TrapKind};

/// How many jobs may run at once, not counting those that are blocked. Programs may spin until another job acts.
pub(super) const MAX_RUNNING: usize = 64;
/// How many jobs may have begun.
pub(super) const MAX_WORKERS: usize = 4096;
/// The system's stack for a thread only hands out jobs, which run on a [`Stack`].
const SYSTEM_STACK_BYTES: usize = 256 << 10;
/// How long the end of a run waits for jobs that are just finishing, if it is to report what is still alive.
const GRACE: Duration = Duration::from_millis(100);
/// How long jobs that only sleep may keep every thread from one that waits. They may be polling for what it would do.
const PATIENCE: Duration = Duration::from_secs(2);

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
    threads: Vec<JoinHandle<()>>,
    waiting: VecDeque<Job>,
    waiting_for_core: VecDeque<Job>,
    running: usize,
    blocked: usize,
    /// How many threads, the first included, only another thread could wake.
    stalled: usize,
    /// The last to finish a job gets the next, while its caches are warm.
    idle: Vec<Mailbox>,
    /// Why the next job has no thread, and since when no job has started.
    refusal: Option<(io::Error, Instant)>,
}

/// Wakes an idle thread, with a job or else to end.
type Mailbox = mpsc::Sender<Option<Job>>;

#[derive(Clone, Copy)]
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

    /// What to say if a job waits because the system refused its thread.
    pub fn refusal(&self) -> Option<String> {
        self.0.lock().describe_refusal()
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
        let mut schedule = self.0.lock();
        schedule.idle.drain(..).for_each(|mailbox| _ = mailbox.send(None));
        let threads = std::mem::take(&mut schedule.threads);
        drop(schedule);
        // A thread that panicked has reported that itself.
        threads.into_iter().for_each(|thread| _ = thread.join());
    }
}

impl Schedule {
    /// A job that has not begun cannot help: it would have been admitted if there were room.
    fn is_deadlocked(&self) -> bool {
        self.stalled == 1 + self.running + self.blocked
    }

    /// The queue of the next job that may run beside `others`.
    fn next_queue(&mut self, others: usize) -> Option<&mut VecDeque<Job>> {
        let on_free_core = (others < *CORES).then_some(&mut self.waiting_for_core);
        [Some(&mut self.waiting), on_free_core].into_iter().flatten().find(|queue| !queue.is_empty())
    }

    /// Starts the first waiting job, if there is room.
    fn admit(&mut self, run: &'static Run<'static>) -> Result<(), Stop> {
        let (running, busy) = (self.running, self.running + self.blocked);
        if running >= MAX_RUNNING || busy == MAX_WORKERS || run.has_ended() {
            return Ok(());
        }
        let Some(job) = self.next_queue(running).map(|queue| queue[0]) else { return Ok(()) };
        let Err(error) = self.hand_to_thread(run, job) else {
            self.take_job(running);
            self.running += 1;
            return Ok(());
        };
        // Another job takes this one when it ends, and tries again when it blocks.
        let since = self.refusal.get_or_insert((error, Instant::now())).1;
        let is_hopeless = busy == 0 || (running == 0 && since.elapsed() > PATIENCE);
        let message = is_hopeless.then(|| self.describe_refusal()).flatten();
        message.map_or(Ok(()), |message| Err(Stop::trap(TrapKind::Memory, message)))
    }

    fn take_job(&mut self, others: usize) -> Option<Job> {
        self.refusal = None;
        self.next_queue(others)?.pop_front()
    }

    fn describe_refusal(&self) -> Option<String> {
        self.refusal.as_ref().map(|(error, _)| refused(self.threads.len() + 1, error))
    }

    fn hand_to_thread(&mut self, run: &'static Run<'static>, job: Job) -> io::Result<()> {
        if let Some(mailbox) = self.idle.pop() {
            mailbox.send(Some(job)).expect("an idle thread waits for mail");
            return Ok(());
        }
        if self.threads.len() >= Stack::room_for_workers() {
            return Err(io::Error::other("its stack does not fit the limit on the address space"));
        }
        let worker = Worker::new(run, self.threads.len() as u32 + 1)?;
        let builder = std::thread::Builder::new().name("worker".into()).stack_size(SYSTEM_STACK_BYTES);
        self.threads.push(builder.spawn(move || worker.work(job))?);
        Ok(())
    }
}

/// The message for a run that cannot go on without the worker of this number.
pub(super) fn refused(worker: usize, error: &io::Error) -> String {
    format!("the system refused a thread for worker {worker}: {error}")
}

impl Worker {
    pub fn new(run: &'static Run<'static>, thread: u32) -> io::Result<Self> {
        let stack = Stack::for_worker(run.image.unchecked_stack)?;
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

    /// The life of a system thread: runs a job, and then others until the run ends.
    fn work(mut self, first: Job) {
        let (run, (mailbox, mail)) = (self.context.run(), mpsc::channel());
        let mut next = Some(first);
        while let Some(job) = next {
            self.start(job);
            self.finish();
            let mut schedule = run.threads.workers.0.lock();
            if run.has_ended() {
                schedule.running -= 1;
                return;
            }
            let others = schedule.running - 1;
            next = schedule.take_job(others).or_else(|| {
                schedule.running -= 1;
                schedule.idle.push(mailbox.clone());
                let is_deadlocked = schedule.is_deadlocked();
                drop(schedule);
                if is_deadlocked {
                    run.end_in_deadlock();
                }
                mail.recv().expect("this thread has a sender too")
            });
        }
    }
}

impl Context {
    /// Lets another job run while this thread waits.
    pub(super) fn while_blocked<T>(&self, wait: impl FnOnce() -> Result<T, Stop>) -> Result<T, Stop> {
        let workers = &self.run().threads.workers;
        let mut schedule = workers.0.lock();
        if self.thread == 0 {
            if schedule.refusal.is_some() {
                schedule.admit(self.run())?;
            }
            drop(schedule);
            return wait();
        }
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
