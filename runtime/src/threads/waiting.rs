//! Blocks a thread until something is ready, a deadline passes or the run ends.

use std::time::{Duration, Instant};

use parking_lot::{Condvar, Mutex};

use crate::{Context, Stop};

/// How often a thread looks again before it sleeps. Most locks are held for less time than that takes.
const SPINS: usize = 40;
/// Waiters share condition variables by address.
const QUEUES: usize = 61;

pub(crate) struct Waiting {
    queues: [(Mutex<()>, Condvar); QUEUES],
    start: Instant,
}

impl Default for Waiting {
    fn default() -> Self {
        Self { queues: [const { (Mutex::new(()), Condvar::new()) }; QUEUES], start: Instant::now() }
    }
}

impl Waiting {
    /// Times are in nanoseconds since the run began.
    pub(super) fn now(&self) -> i64 {
        self.start.elapsed().as_nanos() as i64
    }

    /// Makes every waiting thread look at the stop flag.
    pub fn wake_all(&self) {
        (0..QUEUES).for_each(|key| self.wake(key));
    }

    pub(super) fn wake(&self, key: usize) {
        let (lock, changed) = &self.queues[key % QUEUES];
        drop(lock.lock());
        changed.notify_all();
    }
}

impl Context {
    /// Blocks until `is_ready`, or gives false at the deadline. Whoever makes it ready must then wake `key`.
    pub(super) fn wait_until(
        &mut self,
        key: usize,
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
        let deadline = waiting.start + Duration::from_nanos(deadline.max(0) as u64);
        let (lock, changed) = &waiting.queues[key % QUEUES];
        self.while_blocked(|| {
            let mut guard = lock.lock();
            loop {
                if run.has_ended() {
                    return Err(Stop::follow());
                }
                if is_ready() {
                    return Ok(true);
                }
                if changed.wait_until(&mut guard, deadline).timed_out() {
                    return Ok(is_ready());
                }
            }
        })
    }
}
