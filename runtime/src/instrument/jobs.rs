//! The jobs that have not ended. A snapshot cannot read their frames, so it says what each runs and waits for.

use std::collections::BTreeMap;

use crate::threads::has_permit;
use crate::{Bytes, Context, Reference, Site};

/// A job that was given to another thread, and had not ended when the run did.
#[derive(Clone, Copy, Debug)]
pub struct UnfinishedJob {
    /// The index in the [`Snapshot`](super::Snapshot) of the object that it was given, unless that is immortal.
    pub argument: Option<u32>,
    /// The user's site that started it.
    pub started: Site,
    /// If only a signal can wake it: the index of the semaphore, and the user's site that waits.
    pub wait: Option<(u32, Site)>,
}

/// The unfinished jobs, by the order in which they were started.
#[derive(Default)]
pub(crate) struct Jobs {
    records: BTreeMap<u64, Record>,
    started: u64,
}

struct Record {
    argument: Reference,
    started: Site,
    wait: Option<(Bytes, Site)>,
}

impl Jobs {
    /// For a run whose threads have all stopped. A thread that was signalled, but never ran again, does not wait.
    pub(super) fn list(&self, index_of: impl Fn(usize) -> Option<u32>) -> Vec<UnfinishedJob> {
        let describe = |&Record { argument, started, wait }: &Record| {
            let wait = wait.and_then(|(semaphore, site)| {
                let index = index_of(semaphore.bits() as usize)?;
                (!has_permit(semaphore)).then_some((index, site))
            });
            UnfinishedJob { argument: index_of(argument.0 as usize), started, wait }
        };
        self.records.values().map(describe).collect()
    }
}

impl Context {
    /// Gives a new job its number, which becomes the `job` of the context that runs it.
    pub(crate) fn note_spawn(&self, argument: Reference) -> Option<u64> {
        self.instrumentation.snapshot.then(|| {
            let jobs = &mut self.run().recorder.lock().jobs;
            jobs.started += 1;
            jobs.records.insert(jobs.started, Record { argument, started: self.user_site, wait: None });
            jobs.started
        })
    }

    /// Before this thread waits for a semaphore with no deadline, and with `None` after that.
    pub(crate) fn note_endless_wait(&self, semaphore: Option<Bytes>) {
        if let Some(job) = self.job
            && let Some(record) = self.run().recorder.lock().jobs.records.get_mut(&job)
        {
            record.wait = semaphore.map(|semaphore| (semaphore, self.user_site));
        }
    }

    /// When this thread has left its job.
    pub(crate) fn note_job_end(&mut self) {
        if let Some(job) = self.job.take() {
            self.run().recorder.lock().jobs.records.remove(&job);
        }
    }
}
