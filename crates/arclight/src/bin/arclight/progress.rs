//! A sign of life during long instrumented runs.

use std::io::{self, IsTerminal};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use crate::console;

const TICK: Duration = Duration::from_secs(1);

/// Does `work`. If standard error is a terminal and a second passes, shows `activity` and the time there meanwhile.
pub fn with_progress<T>(activity: &str, work: impl FnOnce() -> T) -> T {
    if !io::stderr().is_terminal() {
        return work();
    }
    let (running, finished) = mpsc::channel::<()>();
    std::thread::scope(|scope| {
        scope.spawn(move || {
            let (start, mut width) = (Instant::now(), 0);
            while finished.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
                let line = format!("{activity}: {} s", start.elapsed().as_secs());
                width = line.len();
                console::report(|palette| format!("\r{0}{line}{0:#}", palette.faint));
            }
            if width > 0 {
                console::report(|_| format!("\r{:width$}\r", ""));
            }
        });
        let _running = running;
        work()
    })
}
