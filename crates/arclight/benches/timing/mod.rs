//! Times whole processes.

use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

pub fn arclight(arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_arclight"));
    command.args(arguments);
    command
}

/// The best wall time of several runs. A finding, such as a leak, is no failure.
pub fn fastest(runs: usize, command: &mut Command) -> Duration {
    let time = |_| {
        let start = Instant::now();
        let status = command.stdout(Stdio::null()).status().expect("the command starts");
        assert!(matches!(status.code(), Some(0 | 3)), "{command:?} failed");
        start.elapsed()
    };
    (0..runs).map(time).min().unwrap_or_default()
}
