//! What a running test tells its runner. With no runner to listen, it goes to the program's output.

use std::sync::Arc;

use super::text::Text;
use crate::{Context, Ending, Externs, Stop};

/// The extern that every test calls at its end. A module that declares it is a test.
pub const TEST_END: &str = "test_end";

/// Something that decides a test's verdict.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TestEvent {
    /// A check failed, or the test threw.
    Failed {
        /// What went wrong.
        message: String,
        /// The file and line of the check. A thrown error has none.
        place: Option<(String, u32)>,
    },
    /// The test asked to be skipped, for this reason.
    Skipped(String),
    /// The test and its tear-down have returned. The work that they left may still run.
    Ended,
}

pub(super) fn register(externs: &mut Externs) {
    define(externs, |context, event| {
        let line = match event {
            TestEvent::Failed { message, place: Some((file, line)) } => format!("{file}:{line}: {message}\n"),
            TestEvent::Failed { message, place: None } => format!("test failed: {message}\n"),
            TestEvent::Skipped(reason) => format!("test skipped: {reason}\n"),
            TestEvent::Ended => return Ok(()),
        };
        context.write(&[line.as_bytes()])
    });
    externs.define("test_abandon", |_: &mut Context| Err::<(), Stop>(Ending::Cancelled.into()));
}

impl Externs {
    /// Sends what tests record to `listener`, and not to their output.
    pub fn listen_to_tests(&mut self, listener: impl Fn(TestEvent) + Send + Sync + 'static) {
        define(self, move |_, event| {
            listener(event);
            Ok(())
        });
    }
}

fn define(externs: &mut Externs, send: impl Fn(&mut Context, TestEvent) -> Result<(), Stop> + Send + Sync + 'static) {
    let send = Arc::new(send);
    let (send_skip, send_end) = (Arc::clone(&send), Arc::clone(&send));
    externs.define("test_failure", move |context: &mut Context, message: Text, file: Text, line: i64| {
        let place = u32::try_from(line).ok().filter(|&line| line > 0).map(|line| (file.as_str().to_owned(), line));
        send(context, TestEvent::Failed { message: message.as_str().to_owned(), place })
    });
    externs.define("test_skip", move |context: &mut Context, reason: Text| {
        send_skip(context, TestEvent::Skipped(reason.as_str().to_owned()))
    });
    externs.define(TEST_END, move |context: &mut Context| send_end(context, TestEvent::Ended));
}
