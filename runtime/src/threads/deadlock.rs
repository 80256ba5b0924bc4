//! The trap that ends a run in which every thread waits, and nothing can wake any of them.

use crate::{Context, Ending, Fault, Site, Stop, TrapKind, Waiter, stack};

/// How many groups of threads, and threads of a group, the message names.
const MAX_NAMED: usize = 6;

/// What a thread waits for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Awaited {
    /// A permit of the semaphore at this address.
    Signal(usize),
    /// The end of the initialiser that the flag at this address guards.
    Initialiser(usize),
    /// Nothing but its deadline.
    Time,
}

/// A thread that is blocked. Its frames stay as they are while this value is kept.
#[derive(Clone)]
pub(super) struct Blocked {
    pub thread: u32,
    pub awaited: Awaited,
    site: Site,
    frame: usize,
}

impl Blocked {
    pub fn new(context: &Context, awaited: Awaited) -> Self {
        Self { thread: context.thread, awaited, site: context.site, frame: context.frame }
    }

    fn waiter(&self) -> Waiter {
        // SAFETY: the thread is blocked in an extern that was given this frame pointer.
        Waiter { site: self.site, callers: unsafe { stack::callers(self.frame) } }
    }
}

/// The trap, at the place where the first thread waits. `blocked` holds every thread that has work.
pub(super) fn deadlock<'a>(blocked: impl IntoIterator<Item = &'a Blocked>) -> Ending<Fault> {
    let mut blocked: Vec<_> = blocked.into_iter().collect();
    blocked.sort_by_key(|blocked| blocked.thread);
    let message = format!("nothing can wake any thread: {}", who_waits(&blocked));
    let mut waiters = blocked.iter().map(|blocked| blocked.waiter());
    let Waiter { site, callers } = waiters.next().unwrap_or_default();
    let reason = Some((TrapKind::Deadlock, message));
    Ending::Trapped(Fault { reason, site, callers, notes: Vec::new(), waiters: waiters.collect() })
}

/// The trap for a main task that waits as `tasks` says, while the `others` threads are blocked.
pub(super) fn of_tasks(tasks: &str, mut others: Vec<Blocked>) -> Stop {
    others.sort_by_key(|blocked| blocked.thread);
    let threads = if others.is_empty() { String::new() } else { format!("; {}", who_waits(&Vec::from_iter(&others))) };
    let reason = Some((TrapKind::Deadlock, format!("nothing can wake any task: {tasks}{threads}")));
    let waiters = others.iter().map(Blocked::waiter).collect();
    Ending::Trapped(Fault { reason, site: Site::NONE, callers: Vec::new(), notes: Vec::new(), waiters }).into()
}

/// One clause for each thing that is awaited.
fn who_waits(blocked: &[&Blocked]) -> String {
    let mut groups: Vec<(Awaited, Vec<String>)> = Vec::new();
    for &&Blocked { thread, awaited, .. } in blocked {
        let name = if thread == 0 { "the main thread".into() } else { format!("worker {thread}") };
        match groups.iter_mut().find(|group| group.0 == awaited) {
            Some(group) => group.1.push(name),
            None => groups.push((awaited, vec![name])),
        }
    }
    let mut signals = 0;
    let clause = |(awaited, threads): (Awaited, Vec<String>)| {
        signals += usize::from(matches!(awaited, Awaited::Signal(_)));
        let what = match awaited {
            Awaited::Signal(_) if signals == 1 => "for a lock, semaphore, group or queue",
            Awaited::Signal(_) => "for another lock, semaphore, group or queue",
            Awaited::Initialiser(_) => "for another thread to initialise a static variable",
            Awaited::Time => "for a time that never comes",
        };
        let verb = if threads.len() == 1 { "waits" } else { "wait" };
        format!("{} {verb} {what}", first_few(threads, ", "))
    };
    first_few(groups.into_iter().map(clause).collect(), "; ")
}

fn first_few(mut items: Vec<String>, separator: &str) -> String {
    if items.len() > MAX_NAMED {
        let rest = items.split_off(MAX_NAMED).len();
        items.push(format!("and {rest} more"));
    }
    items.join(separator)
}
