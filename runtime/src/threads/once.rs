//! The flags that make each static variable initialise once.

use std::sync::atomic::Ordering;

use super::atomics::atomic;
use super::{Awaited, NEVER};
use crate::{Address, Context, Stop};

/// A once flag is zero, then minus one less the number of the thread that initialises, and then this.
const DONE: i64 = 1;

/// Says whether the caller must initialise and then call [`end`]. Otherwise it waits until another thread has. A
/// thread that asks again while it initialises is let through, to find its own mistake.
pub(super) fn begin(context: &mut Context, flag: Address<i64>) -> Result<bool, Stop> {
    let mine = -1 - i64::from(context.thread);
    let claimed = atomic(&flag).compare_exchange(0, mine, Ordering::Acquire, Ordering::Acquire);
    if claimed.is_ok() || claimed == Err(mine) {
        return Ok(true);
    }
    let is_done = || atomic(&flag).load(Ordering::Acquire) == DONE;
    context.wait_until(Awaited::Initialiser(flag.as_ptr() as usize), NEVER, is_done).map(|_| false)
}

pub(super) fn end(context: &mut Context, flag: Address<i64>) -> Result<(), Stop> {
    atomic(&flag).store(DONE, Ordering::Release);
    context.wake(Awaited::Initialiser(flag.as_ptr() as usize));
    Ok(())
}
