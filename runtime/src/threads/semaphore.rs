//! A counting semaphore. It is one word of string bytes, so that it is freed with its last reference.
//!
//! The word holds the permits above the number of waiting threads, so a signal sees both at one moment.

use std::sync::atomic::{AtomicI64, Ordering};

use super::{Awaited, NEVER};
use crate::{Bytes, Context, Stop};

const WAITER: i64 = 1;
/// More than there can be threads.
const PERMIT: i64 = 1 << 13;
/// No program lives to take this many, and as many signals again still fit.
const MAX_PERMITS: i64 = i64::MAX / PERMIT / 2;

const _: () = assert!((super::workers::MAX_WORKERS as i64) < PERMIT - 1);

pub(super) fn new(context: &mut Context, permits: i64) -> Result<Bytes, Stop> {
    let semaphore = context.allocate_bytes(size_of::<i64>())?;
    state(context, &semaphore)?.store(permits.clamp(0, MAX_PERMITS) * PERMIT, Ordering::Relaxed);
    Ok(semaphore)
}

/// Takes a permit, or gives false at the deadline.
pub(super) fn wait(context: &mut Context, semaphore: Bytes, deadline: i64) -> Result<bool, Stop> {
    context.offer_turn()?;
    let state = state(context, &semaphore)?;
    let take = |amount: i64| {
        let less = |word: i64| (word >= PERMIT).then(|| word - amount);
        state.fetch_update(Ordering::Acquire, Ordering::Relaxed, less).is_ok()
    };
    if take(PERMIT) {
        return Ok(true);
    }
    state.fetch_add(WAITER, Ordering::Relaxed);
    context.note_endless_wait((deadline == NEVER).then_some(semaphore));
    let is_taken = context.wait_until(permit_of(semaphore), deadline, || take(PERMIT + WAITER))?;
    context.note_endless_wait(None);
    if !is_taken {
        state.fetch_sub(WAITER, Ordering::Relaxed);
    }
    Ok(is_taken)
}

/// Adds a permit, and says whether a thread was waiting for it.
pub(super) fn signal(context: &mut Context, semaphore: Bytes) -> Result<bool, Stop> {
    let old = state(context, &semaphore)?.fetch_add(PERMIT, Ordering::Release);
    let (permits, waiters) = (old / PERMIT, old % PERMIT);
    if waiters > 0 {
        context.wake_one(permit_of(semaphore));
    }
    context.offer_turn()?;
    Ok(waiters > permits)
}

/// For a semaphore that a thread waited for when the run ended, and that is still on the heap.
pub(crate) fn has_permit(semaphore: Bytes) -> bool {
    // SAFETY: every thread has stopped, and the word lies in the heap, where a wait has already used it.
    unsafe { *semaphore.data().cast::<i64>() >= PERMIT }
}

fn permit_of(semaphore: Bytes) -> Awaited {
    Awaited::Signal(semaphore.data() as usize)
}

fn state<'a>(context: &Context, semaphore: &'a Bytes) -> Result<&'a AtomicI64, Stop> {
    context.writable(semaphore.data(), size_of::<i64>())?;
    // SAFETY: the caller of the extern keeps these bytes alive, and `new` made them one aligned word.
    Ok(unsafe { AtomicI64::from_ptr(semaphore.data().cast()) })
}
