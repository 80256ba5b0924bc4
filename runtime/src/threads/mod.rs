//! Worker threads, and the ways in which threads wait for one another.
//!
//! Threads either run in parallel, as [`workers`] that block by [`waiting`], or take [`turns`].

mod atomics;
mod deadlock;
mod once;
mod semaphore;
mod turns;
mod waiting;
mod workers;

use std::time::Instant;

use deadlock::Awaited;
pub(crate) use semaphore::has_permit;
use turns::Turns;
use waiting::Waiting;
use workers::{Admission, Job, Workers};

use crate::library::text::Text;
use crate::{Bytes, Context, Externs, Reference, Stop, TrapKind};

/// The extern with which a scheduler of tasks starts its workers.
pub const SPAWN_ON_FREE_CORE: &str = "thread_spawn_on_free_core";
/// The deadline of a wait that has none.
const NEVER: i64 = i64::MAX;
/// The deadline of a wait that gives up when all other threads wait with none, so that its thread can say why.
const LAST_RESORT: i64 = NEVER - 1;
/// How many cores threads that take turns are told of, so that a seed means the same on every machine.
const VIRTUAL_CORES: usize = 4;

/// How a run's threads share the machine.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Scheduling {
    /// All at once, as the system sees fit, on the real clock.
    #[default]
    Parallel,
    /// One at a time, in an order that follows from the seed, on a virtual clock. A thread keeps its turn until it
    /// synchronises, or has called the extern `thread_tick` about a million times.
    Seeded,
}

/// What the threads of one run share.
pub(crate) struct Threads {
    workers: Workers,
    pub waiting: Waiting,
    /// If present, the other two are idle.
    turns: Option<Turns>,
}

pub(crate) fn register(externs: &mut Externs) {
    externs.define("thread_spawn", |context: &mut Context, job: Reference| context.spawn(job, Admission::Always));
    externs
        .define(SPAWN_ON_FREE_CORE, |context: &mut Context, job: Reference| context.spawn(job, Admission::OnFreeCore));
    externs.define("thread_offer_turn", Context::offer_turn);
    externs.define("thread_cores", |context: &mut Context| Ok(context.cores()));
    externs.define("thread_number", |context: &mut Context| Ok(i64::from(context.thread)));
    externs.define("thread_now", |context: &mut Context| Ok(context.now()));
    externs.define("thread_tick", Context::tick);
    externs.define("thread_sleep", |context: &mut Context, deadline: i64| {
        context.wait_until(Awaited::Time, deadline, || false).map(drop)
    });
    externs
        .define("thread_deadlock", |context: &mut Context, tasks: Text| Err::<(), _>(context.deadlock(tasks.as_str())));
    externs.define("semaphore_new", semaphore::new);
    externs.define("semaphore_wait", semaphore::wait);
    externs
        .define("semaphore_signal", |context: &mut Context, state: Bytes| semaphore::signal(context, state).map(drop));
    externs.define("semaphore_signal_wakes", semaphore::signal);
    externs.define("word_lock", atomics::lock);
    externs.define("word_unlock", atomics::unlock);
    externs.define("word_load", atomics::load);
    externs.define("word_add", atomics::add);
    externs.define("word_linger", atomics::linger);
    externs.define("once_begin", once::begin);
    externs.define("once_end", once::end);
}

impl Threads {
    /// Threads that `must_take_turns` do so even if the host asked for parallel ones, though then by the real clock.
    pub fn new(scheduling: Scheduling, seed: u64, must_take_turns: bool) -> Self {
        let is_seeded = scheduling == Scheduling::Seeded;
        let turns = (is_seeded || must_take_turns).then(|| Turns::new(seed, (!is_seeded).then(Instant::now)));
        Self { workers: Workers::default(), waiting: Waiting::default(), turns }
    }

    /// Waits until no thread of a run that has ended is left.
    pub fn join(&self) {
        self.turns.as_ref().map_or_else(|| self.workers.join(), Turns::dismiss);
    }
}

impl Context {
    fn turns(&self) -> Option<&'static Turns> {
        self.run().threads.turns.as_ref()
    }

    /// The nanoseconds since the run began, by the clock that its threads wait by.
    pub fn now(&self) -> i64 {
        self.turns().map_or_else(|| self.run().threads.waiting.now(), Turns::now)
    }

    fn cores(&self) -> usize {
        self.turns().map_or_else(|| *workers::CORES, |_| VIRTUAL_CORES)
    }

    /// Has another thread call the method that the extern's declaration names. The job takes the caller's count.
    fn spawn(&mut self, argument: Reference, admission: Admission) -> Result<(), Stop> {
        let code = std::mem::take(&mut self.spawn_target);
        if code == 0 {
            return Err(Stop::trap(TrapKind::Fatal, "an extern that starts a thread must be declared to"));
        }
        let job = Job { code, argument, user_site: self.user_site, number: self.note_spawn(argument) };
        let Some(turns) = self.turns() else { return self.run().threads.workers.add(self.run(), job, admission) };
        turns.add(job);
        turns.offer(self)
    }

    /// Blocks until `is_ready`, or gives false at the deadline. Whoever makes it ready must then call `wake`.
    fn wait_until(&mut self, awaited: Awaited, deadline: i64, is_ready: impl FnMut() -> bool) -> Result<bool, Stop> {
        match self.turns() {
            Some(turns) => turns.wait_until(self, awaited, deadline, is_ready),
            None => self.block_until(awaited, deadline, is_ready),
        }
    }

    /// The trap for the first thread, once it has waited until [`LAST_RESORT`].
    fn deadlock(&self, tasks: &str) -> Stop {
        let others = self.turns().map_or_else(|| self.run().threads.waiting.stalled(), Turns::blocked);
        deadlock::of_tasks(tasks, others)
    }

    fn wake(&self, awaited: Awaited) {
        self.turns().map_or_else(|| self.run().unblock(awaited), |turns| turns.wake(awaited));
    }

    /// Wakes at least one of the threads that wait for it.
    fn wake_one(&self, awaited: Awaited) {
        self.turns().map_or_else(|| self.run().unblock(awaited), |turns| turns.wake_one(awaited));
    }

    /// Where threads take turns, this is a point at which another may go next.
    #[inline]
    fn offer_turn(&mut self) -> Result<(), Stop> {
        self.turns().map_or(Ok(()), |turns| turns.offer(self))
    }

    /// Counts one trip of a loop, so that a thread that never synchronises cannot keep its turn for good.
    fn tick(&mut self) -> Result<(), Stop> {
        self.turns().map_or(Ok(()), |turns| turns.tick(self))
    }

    /// The same, but only by the real clock: a seeded run's turns must not depend on how it was compiled.
    pub(crate) fn tick_if_paced(&mut self) -> Result<(), Stop> {
        self.turns().filter(|turns| turns.is_paced()).map_or(Ok(()), |turns| turns.tick(self))
    }

    /// Lets jobs drop what they hold, since one may have signalled the first thread just before its own end. Gives how
    /// many have still not ended.
    pub(crate) fn settle(&self) -> usize {
        let Some(turns) = self.turns() else { return self.run().threads.workers.settle() };
        turns.settle(self.run());
        turns.unfinished()
    }
}
