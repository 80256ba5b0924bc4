//! Blocks a system thread until something is ready, a deadline passes or the run ends.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use parking_lot::{Condvar, Mutex, MutexGuard};

use super::LAST_RESORT;
use super::deadlock::{Awaited, Blocked, deadlock};
use crate::run::Run;
use crate::{Context, Ending, Stop, TrapKind};

/// How often a thread looks again before it sleeps. Most locks are held for less time than that takes.
const SPINS: usize = 40;
/// Waiters share condition variables by address.
const QUEUES: usize = 61;

pub(crate) struct Waiting {
    queues: [Queue; QUEUES],
    start: Instant,
    /// What the first thread waits for, while it does so until [`LAST_RESORT`].
    last_resort: Mutex<Option<Awaited>>,
    is_deadlocked: AtomicBool,
}

struct Queue {
    /// The waiters that have no deadline, and have not been woken since they last looked.
    stalled: Mutex<Vec<Blocked>>,
    changed: Condvar,
}

impl Default for Waiting {
    fn default() -> Self {
        let queues = [const { Queue { stalled: Mutex::new(Vec::new()), changed: Condvar::new() } }; QUEUES];
        Self { queues, start: Instant::now(), last_resort: Mutex::new(None), is_deadlocked: AtomicBool::new(false) }
    }
}

impl Waiting {
    /// Times are in nanoseconds since the run began.
    pub(super) fn now(&self) -> i64 {
        self.start.elapsed().as_nanos() as i64
    }

    /// Makes every waiting thread look at the stop flag.
    pub fn wake_all(&self) {
        for queue in &self.queues {
            queue.stalled.lock().clear();
            queue.changed.notify_all();
        }
    }

    /// The workers that wait with no deadline.
    pub(super) fn stalled(&self) -> Vec<Blocked> {
        let mut stalled: Vec<_> = self.queues.iter().flat_map(|queue| queue.stalled.lock().clone()).collect();
        stalled.retain(|blocked| blocked.thread != 0);
        stalled
    }

    fn queue(&self, awaited: Awaited) -> &Queue {
        match awaited {
            Awaited::Signal(address) | Awaited::Initialiser(address) => &self.queues[address % QUEUES],
            Awaited::Time => &self.queues[0],
        }
    }
}

impl Run<'_> {
    pub(super) fn unblock(&self, awaited: Awaited) {
        let queue = self.threads.waiting.queue(awaited);
        let mut stalled = queue.stalled.lock();
        if !stalled.is_empty() {
            self.threads.workers.unstall(stalled.drain(..).len());
        }
        queue.changed.notify_all();
    }

    /// Ends a run whose threads have all stalled, or has the first thread do that.
    pub(super) fn end_in_deadlock(&self) {
        let (waiting, last_resort) = (&self.threads.waiting, *self.threads.waiting.last_resort.lock());
        let refusal = self.threads.workers.refusal();
        if let Some(queue) = last_resort.filter(|_| refusal.is_none()).map(|awaited| waiting.queue(awaited)) {
            let _stalled = queue.stalled.lock();
            waiting.is_deadlocked.store(true, Ordering::Relaxed);
            queue.changed.notify_all();
            return;
        }
        let queues: Vec<_> = self.threads.waiting.queues.iter().map(|queue| queue.stalled.lock()).collect();
        let mut ending = deadlock(queues.iter().flat_map(|stalled| stalled.iter()));
        drop(queues);
        // The job that got no thread might have woken them, so the program is not to blame.
        if let (Ending::Trapped(fault), Some(message)) = (&mut ending, refusal) {
            (fault.reason, fault.waiters) = (Some((TrapKind::Memory, message)), Vec::new());
        }
        self.end(ending);
    }
}

impl Context {
    /// [`Context::wait_until`] for threads that run in parallel.
    pub(super) fn block_until(
        &self,
        awaited: Awaited,
        deadline: i64,
        mut is_ready: impl FnMut() -> bool,
    ) -> Result<bool, Stop> {
        for _ in 0..SPINS {
            if is_ready() {
                return Ok(true);
            }
            std::hint::spin_loop();
        }
        let (run, waiting) = (self.run(), &self.run().threads.waiting);
        let (queue, limit) = (waiting.queue(awaited), waiting.start + Duration::from_nanos(deadline.max(0) as u64));
        if self.thread == 0 {
            *waiting.last_resort.lock() = (deadline == LAST_RESORT).then_some(awaited);
        }
        self.while_blocked(|| {
            let mut stalled = queue.stalled.lock();
            loop {
                if run.has_ended() {
                    return Err(Stop::follow());
                }
                if is_ready() {
                    return Ok(true);
                }
                if waiting.is_deadlocked.load(Ordering::Relaxed) {
                    if self.thread == 0 {
                        return Ok(false);
                    }
                    queue.changed.wait(&mut stalled);
                    continue;
                }
                if deadline < LAST_RESORT {
                    if queue.changed.wait_until(&mut stalled, limit).timed_out() {
                        return Ok(is_ready());
                    }
                    continue;
                }
                stalled.push(Blocked::new(self, awaited));
                if run.threads.workers.stall() {
                    MutexGuard::unlocked(&mut stalled, || run.end_in_deadlock());
                } else {
                    queue.changed.wait(&mut stalled);
                }
            }
        })
    }
}
