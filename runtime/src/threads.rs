//! Worker threads, and the semaphores that they wait on.
//!
//! A job goes to an idle worker if there is one, and to a new worker otherwise, so blocked jobs never starve the rest.
//! Past a fixed number of workers, new ones start only while others block.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicI64, Ordering};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use parking_lot::{Condvar, Mutex};

use crate::abi::context;
use crate::heap::out_of_memory;
use crate::run::Run;
use crate::stack::Stack;
use crate::{Address, Bytes, Context, Externs, Reference, Site, Stop, TrapKind};

/// How many workers may run at once, not counting those that are blocked. Programs may spin until another job acts.
const MAX_RUNNING: usize = 64;
/// How many workers there may be.
const MAX_WORKERS: usize = 4096;
/// How often a thread looks again before it sleeps. Most locks are held for less time than that takes.
const SPINS: usize = 40;
/// How long the end of a run waits for jobs that are just finishing, if it is to report what is still alive.
const GRACE: Duration = Duration::from_millis(100);
/// Waiters share condition variables by address.
const WAIT_QUEUES: usize = 61;

pub(crate) fn register(externs: &mut Externs) {
    externs.define("thread_spawn", |context: &mut Context, job: Reference| context.spawn(job));
    externs.define("thread_cores", |_: &mut Context| Ok(std::thread::available_parallelism().map_or(1, usize::from)));
    externs.define("thread_number", |context: &mut Context| Ok(i64::from(context.thread)));
    externs.define("thread_now", |context: &mut Context| Ok(context.run().threads.start.elapsed().as_nanos() as i64));
    externs.define("thread_sleep", |context: &mut Context, deadline: i64| {
        context.wait_until(0, deadline, || false).map(drop)
    });
    externs.define("semaphore_new", semaphore_new);
    externs.define("semaphore_wait", semaphore_wait);
    externs.define("semaphore_signal", semaphore_signal);
    externs.define("once_begin", once_begin);
    externs.define("once_end", once_end);
}

pub(crate) struct Threads {
    pool: Mutex<Pool>,
    has_jobs: Condvar,
    queues: [(Mutex<()>, Condvar); WAIT_QUEUES],
    start: Instant,
}

#[derive(Default)]
struct Pool {
    jobs: VecDeque<Job>,
    handles: Vec<JoinHandle<()>>,
    workers: usize,
    idle: usize,
    blocked: usize,
}

struct Job {
    code: usize,
    argument: Reference,
    user_site: Site,
}

impl Default for Threads {
    fn default() -> Self {
        let queues = [const { (Mutex::new(()), Condvar::new()) }; WAIT_QUEUES];
        Self { pool: Mutex::default(), has_jobs: Condvar::new(), queues, start: Instant::now() }
    }
}

impl Threads {
    /// Makes every waiting thread look at the stop flag.
    pub fn wake_all(&self) {
        drop(self.pool.lock());
        self.has_jobs.notify_all();
        (0..WAIT_QUEUES).for_each(|key| self.wake(key));
    }

    /// Lets workers drop what they hold. A job may have signalled the first thread just before its own end.
    pub fn settle(&self) {
        let is_busy = |pool: &Pool| !pool.jobs.is_empty() || pool.idle + pool.blocked < pool.workers;
        let start = Instant::now();
        while is_busy(&self.pool.lock()) && start.elapsed() < GRACE {
            std::thread::yield_now();
        }
    }

    /// Waits for the workers of a run that has ended.
    pub fn join(&self) {
        let next = || self.pool.lock().handles.pop();
        while let Some(worker) = next() {
            worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        }
    }

    fn wake(&self, key: usize) {
        let (lock, changed) = &self.queues[key % WAIT_QUEUES];
        drop(lock.lock());
        changed.notify_all();
    }
}

impl Pool {
    /// Starts a worker if a job would otherwise have to wait.
    fn grow(&mut self, run: &'static Run<'static>) -> Result<(), Stop> {
        let is_full = self.workers - self.blocked >= MAX_RUNNING || self.workers == MAX_WORKERS;
        if self.jobs.len() <= self.idle || is_full {
            return Ok(());
        }
        let stack = Stack::new(run.image.unchecked_stack, context::INLINE_DATA).map_err(|_| out_of_memory())?;
        let thread = self.workers as u32 + 1;
        // The run joins its workers before it goes.
        let worker = std::thread::Builder::new().spawn(move || Context::with(run, &stack, thread, Context::work));
        self.handles.push(worker.map_err(|_| out_of_memory())?);
        self.workers += 1;
        self.idle += 1;
        Ok(())
    }
}

impl Context {
    /// Has another thread call the method that the extern's declaration names. The job takes the caller's count.
    fn spawn(&mut self, argument: Reference) -> Result<(), Stop> {
        let code = std::mem::take(&mut self.spawn_target);
        if code == 0 {
            return Err(Stop::trap(TrapKind::Fatal, "an extern that starts a thread must be declared to"));
        }
        let threads = &self.run().threads;
        let mut pool = threads.pool.lock();
        pool.jobs.push_back(Job { code, argument, user_site: self.user_site });
        threads.has_jobs.notify_one();
        pool.grow(self.run())
    }

    fn work(&mut self) {
        let (run, threads) = (self.run(), &self.run().threads);
        let mut pool = threads.pool.lock();
        while !run.has_ended() {
            let Some(job) = pool.jobs.pop_front() else {
                threads.has_jobs.wait(&mut pool);
                continue;
            };
            pool.idle -= 1;
            drop(pool);
            (self.words[0], self.user_site) = (job.argument.0 as u64, job.user_site);
            // SAFETY: generated code set this target, which takes the job from the first word.
            unsafe { self.call(job.code) };
            pool = threads.pool.lock();
            pool.idle += 1;
        }
    }

    /// Blocks until `is_ready`, or gives false at the deadline, in nanoseconds since the run began. Whoever makes it
    /// ready must then wake `key`.
    fn wait_until(&mut self, key: usize, deadline: i64, mut is_ready: impl FnMut() -> bool) -> Result<bool, Stop> {
        for _ in 0..SPINS {
            if is_ready() {
                return Ok(true);
            }
            std::hint::spin_loop();
        }
        let (run, threads) = (self.run(), &self.run().threads);
        let deadline = threads.start + Duration::from_nanos(deadline.max(0) as u64);
        let workers = usize::from(self.thread != 0);
        let mut pool = threads.pool.lock();
        pool.blocked += workers;
        pool.grow(run)?;
        drop(pool);

        let (lock, changed) = &threads.queues[key % WAIT_QUEUES];
        let mut guard = lock.lock();
        let outcome = loop {
            if run.has_ended() {
                break Err(Stop::follow());
            }
            if is_ready() {
                break Ok(true);
            }
            if changed.wait_until(&mut guard, deadline).timed_out() {
                break Ok(is_ready());
            }
        };
        drop(guard);
        threads.pool.lock().blocked -= workers;
        outcome
    }
}

/// A semaphore's value lives in string bytes, so that it is freed with its last reference.
fn semaphore_new(context: &mut Context, value: i64) -> Result<Bytes, Stop> {
    let semaphore = context.allocate_bytes(size_of::<i64>())?;
    permits(&semaphore).store(value, Ordering::Relaxed);
    Ok(semaphore)
}

fn semaphore_wait(context: &mut Context, semaphore: Bytes, deadline: i64) -> Result<bool, Stop> {
    let one_less = |value: i64| (value > 0).then(|| value - 1);
    let take = || permits(&semaphore).fetch_update(Ordering::Acquire, Ordering::Relaxed, one_less).is_ok();
    context.wait_until(semaphore.data() as usize, deadline, take)
}

fn semaphore_signal(context: &mut Context, semaphore: Bytes) -> Result<(), Stop> {
    permits(&semaphore).fetch_add(1, Ordering::Release);
    context.run().threads.wake(semaphore.data() as usize);
    Ok(())
}

fn permits(semaphore: &Bytes) -> &AtomicI64 {
    // SAFETY: the caller of the extern keeps these bytes alive, and `semaphore_new` made them one aligned word.
    unsafe { AtomicI64::from_ptr(semaphore.data().cast()) }
}

/// A once flag is zero, then minus one less the number of the thread that initialises, and then this.
const DONE: i64 = 1;

/// Says whether the caller must initialise and then call `once_end`. Otherwise it waits until another thread has. A
/// thread that asks again while it initialises is let through, to find its own mistake.
fn once_begin(context: &mut Context, flag: Address<i64>) -> Result<bool, Stop> {
    let mine = -1 - i64::from(context.thread);
    if once_flag(&flag)
        .compare_exchange(0, mine, Ordering::Acquire, Ordering::Acquire)
        .err()
        .is_none_or(|state| state == mine)
    {
        return Ok(true);
    }
    let is_done = || once_flag(&flag).load(Ordering::Acquire) == DONE;
    context.wait_until(flag.as_ptr() as usize, i64::MAX, is_done).map(|_| false)
}

fn once_end(context: &mut Context, flag: Address<i64>) -> Result<(), Stop> {
    once_flag(&flag).store(DONE, Ordering::Release);
    context.run().threads.wake(flag.as_ptr() as usize);
    Ok(())
}

fn once_flag(flag: &Address<i64>) -> &AtomicI64 {
    // SAFETY: the flag is an aligned global, which only these externs write.
    unsafe { AtomicI64::from_ptr(flag.as_ptr()) }
}
