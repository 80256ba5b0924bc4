//! Worker threads, and the ways in which threads wait for one another.

mod once;
mod semaphore;
mod waiting;
mod workers;

use waiting::Waiting;
use workers::Workers;

use crate::{Bytes, Context, Externs, Reference};

/// What the threads of one run share.
#[derive(Default)]
pub(crate) struct Threads {
    pub workers: Workers,
    pub waiting: Waiting,
}

pub(crate) fn register(externs: &mut Externs) {
    externs.define("thread_spawn", |context: &mut Context, job: Reference| context.spawn(job));
    externs.define("thread_cores", |_: &mut Context| Ok(std::thread::available_parallelism().map_or(1, usize::from)));
    externs.define("thread_number", |context: &mut Context| Ok(i64::from(context.thread)));
    externs.define("thread_now", |context: &mut Context| Ok(context.run().threads.waiting.now()));
    externs.define("thread_sleep", |context: &mut Context, deadline: i64| {
        context.wait_until(0, deadline, || false).map(drop)
    });
    externs.define("semaphore_new", semaphore::new);
    externs.define("semaphore_wait", semaphore::wait);
    externs
        .define("semaphore_signal", |context: &mut Context, state: Bytes| semaphore::signal(context, state).map(drop));
    externs.define("semaphore_signal_wakes", semaphore::signal);
    externs.define("once_begin", once::begin);
    externs.define("once_end", once::end);
}
