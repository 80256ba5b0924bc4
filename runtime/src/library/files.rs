//! Whole files, and the error stream. An operation that fails gives the system's error number, and any other zero.

use std::collections::VecDeque;
use std::io::Write;
use std::path::Path;
use std::sync::Arc;
use std::{env, fs, io};

use parking_lot::Mutex;

use super::Packed;
use super::blob::Blob;
use super::text::Text;
use crate::{Context, Externs};

/// What was read, or the error number.
type Outcome = Result<Vec<u8>, i32>;

/// How a run reaches the system.
#[derive(Clone)]
pub(crate) enum Access {
    Direct,
    /// As the first or the second of two runs that ask for the same operations in the same order.
    Shared(bool, Arc<Mutex<Journal>>),
}

/// The outcomes that one of two runs has had, and the other has yet to ask for.
#[derive(Default)]
pub(crate) struct Journal {
    leader: bool,
    outcomes: VecDeque<Outcome>,
}

impl Access {
    /// Of two runs, the first to get here does the operation, and the other is given its outcome.
    fn perform(&self, operation: impl FnOnce() -> io::Result<Vec<u8>>) -> Outcome {
        let perform = || operation().map_err(|error| error.raw_os_error().unwrap_or(libc::EINVAL));
        let Self::Shared(run, journal) = self else { return perform() };
        let mut journal = journal.lock();
        if journal.leader != *run
            && let Some(outcome) = journal.outcomes.pop_front()
        {
            return outcome;
        }
        let outcome = perform();
        journal.leader = *run;
        journal.outcomes.push_back(outcome.clone());
        outcome
    }

    fn error_number(&self, operation: impl FnOnce() -> io::Result<()>) -> i32 {
        self.perform(|| operation().map(|()| Vec::new())).err().unwrap_or(0)
    }
}

pub(crate) fn register(externs: &mut Externs, access: Access) {
    let system = access.clone();
    externs.define("file_read", move |context: &mut Context, path: Text| {
        let contents = system.perform(|| fs::read(path.as_str()));
        Ok((Blob::new(context, contents.as_deref().unwrap_or_default())?, contents.err().unwrap_or(0)))
    });
    let system = access.clone();
    externs.define("file_write", move |_: &mut Context, path: Text, contents: Blob| {
        Ok(system.error_number(|| fs::write(path.as_str(), contents.as_slice())))
    });
    let system = access.clone();
    externs.define("file_remove", move |_: &mut Context, path: Text| {
        let path = Path::new(path.as_str());
        Ok(system.error_number(|| if path.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) }))
    });
    let system = access.clone();
    externs.define("file_exists", move |_: &mut Context, path: Text| {
        Ok(system.error_number(|| fs::metadata(path.as_str()).map(drop)) == 0)
    });
    externs.define("write_error", move |context: &mut Context, text: Text| {
        // Where both streams go to one place, what was printed earlier must come first.
        context.flush()?;
        access.error_number(|| io::stderr().write_all(text.as_str().as_bytes()));
        Ok(())
    });
    externs.define("current_directory", |context: &mut Context| {
        Text::new(context, &env::current_dir().unwrap_or_default().to_string_lossy())
    });
    externs.define("environment", |context: &mut Context| {
        let parts = env::vars_os().flat_map(|(name, value)| [name, value]);
        Text::new(context, &parts.map(|part| part.to_string_lossy().into_owned()).collect::<Packed>().0)
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_runs_do_each_operation_once_whichever_is_ahead() {
        let journal = Arc::<Mutex<Journal>>::default();
        let runs = [false, true].map(|run| Access::Shared(run, journal.clone()));
        let mut performed = 0;
        let seen = [0, 0, 1, 1, 1, 0].map(|run| {
            let operation = || {
                performed += 1;
                Ok(vec![performed])
            };
            runs[run].perform(operation).unwrap()[0]
        });
        assert_eq!(seen, [1, 2, 1, 2, 3, 3]);
    }
}
