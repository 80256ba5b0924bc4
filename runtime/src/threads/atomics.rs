//! Locks and counters of one word, for the scheduler of tasks. None of them ever blocks a thread or ends its turn.

use std::sync::atomic::{AtomicI64, Ordering};
use std::time::{Duration, Instant};

use crate::{Address, Context, Stop};

/// How often a thread tries a lock before it lets the system run the thread that holds it.
const SPINS: usize = 64;
/// How long a thread with nothing to do looks for more. Waking it later would take about as long.
const LINGER: Duration = Duration::from_micros(30);

/// The holder runs no code of the program's and never waits, so threads that take turns find every lock free.
pub(super) fn lock(context: &mut Context, word: Address<i64>) -> Result<(), Stop> {
    let word = atomic(&word);
    while word.swap(1, Ordering::Acquire) != 0 {
        if context.run().has_ended() {
            return Err(Stop::follow());
        }
        if !spin_until(|| word.load(Ordering::Relaxed) == 0) {
            std::thread::yield_now();
        }
    }
    Ok(())
}

pub(super) fn unlock(_: &mut Context, word: Address<i64>) -> Result<(), Stop> {
    atomic(&word).store(0, Ordering::Release);
    Ok(())
}

pub(super) fn load(_: &mut Context, word: Address<i64>) -> Result<i64, Stop> {
    Ok(atomic(&word).load(Ordering::Acquire))
}

/// Gives the value from before.
pub(super) fn add(_: &mut Context, word: Address<i64>, amount: i64) -> Result<i64, Stop> {
    Ok(atomic(&word).fetch_add(amount, Ordering::AcqRel))
}

/// Waits a moment for the word to be other than zero, where threads run in parallel.
pub(super) fn linger(context: &mut Context, word: Address<i64>) -> Result<(), Stop> {
    let (word, start) = (atomic(&word), Instant::now());
    while context.turns().is_none() && !spin_until(|| word.load(Ordering::Relaxed) != 0) && start.elapsed() < LINGER {}
    Ok(())
}

fn spin_until(mut is_done: impl FnMut() -> bool) -> bool {
    (0..SPINS).any(|_| {
        is_done() || {
            std::hint::spin_loop();
            false
        }
    })
}

pub(super) fn atomic(word: &Address<i64>) -> &AtomicI64 {
    // SAFETY: the word is an aligned field or global, which outlasts the call.
    unsafe { AtomicI64::from_ptr(word.as_ptr()) }
}
