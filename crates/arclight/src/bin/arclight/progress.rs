//! A sign of life during long instrumented runs.

use std::io::{self, IsTerminal};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, MutexGuard};
use std::time::{Duration, Instant};

use crate::console;

/// Work that ends sooner than this shows nothing.
const DELAY: Duration = Duration::from_secs(1);
const TICK: Duration = Duration::from_millis(200);
/// A line that wraps could not be erased.
const MAX_ACTIVITY: usize = 70;

/// Does `work`, and shows `activity` meanwhile; see [`Progress::show`].
pub fn with_progress<T>(activity: &str, work: impl FnOnce() -> T) -> T {
    Progress::show(activity, |_| work())
}

/// One line on standard error that says what is being done, and for how long.
pub struct Progress(Mutex<Line>);

struct Line {
    activity: String,
    start: Instant,
    /// How many characters of it are on the screen.
    shown: usize,
}

impl Progress {
    /// Does `work`. If standard error is a terminal and a second passes, shows the line there meanwhile.
    pub fn show<T>(activity: &str, work: impl FnOnce(&Self) -> T) -> T {
        let progress = &Self(Mutex::new(Line { activity: activity.to_owned(), start: Instant::now(), shown: 0 }));
        if !io::stderr().is_terminal() {
            return work(progress);
        }
        let (running, finished) = mpsc::channel::<()>();
        std::thread::scope(|scope| {
            // If the system refuses a thread, the work is done without the line.
            _ = std::thread::Builder::new().spawn_scoped(scope, move || {
                let mut wait = DELAY;
                while finished.recv_timeout(std::mem::replace(&mut wait, TICK)) == Err(RecvTimeoutError::Timeout) {
                    progress.line().draw();
                }
                progress.line().erase();
            });
            let _running = running;
            work(progress)
        })
    }

    /// Starts another activity.
    pub fn set(&self, activity: String) {
        let mut line = self.line();
        (line.activity, line.start) = (activity, Instant::now());
    }

    /// Lets `print` write to the same terminal.
    pub fn while_hidden<T>(&self, print: impl FnOnce() -> T) -> T {
        let mut line = self.line();
        line.erase();
        print()
    }

    fn line(&self) -> MutexGuard<'_, Line> {
        self.0.lock().expect("a panic ends the process")
    }
}

impl Line {
    fn draw(&mut self) {
        let text = format!("{:.MAX_ACTIVITY$}: {} s", self.activity, self.start.elapsed().as_secs());
        self.shown = self.shown.max(text.chars().count());
        console::report(|palette| format!("\r{0}{text:1$}{0:#}", palette.faint, self.shown));
    }

    fn erase(&mut self) {
        if self.shown > 0 {
            console::report(|_| format!("\r{:1$}\r", "", std::mem::take(&mut self.shown)));
        }
    }
}
