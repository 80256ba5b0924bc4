//! Measures whole processes.

use std::io::read_to_string;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use wait4::Wait4;

/// What one run printed and cost.
pub struct Run {
    pub output: String,
    pub wall: Duration,
    pub cpu: Duration,
    pub peak_megabytes: f64,
}

/// The command line `arclight COMMAND FILE REST…`.
pub fn arclight(command: &str, file: &Path, rest: &[&str]) -> Command {
    let mut arclight = Command::new(env!("CARGO_BIN_EXE_arclight"));
    arclight.arg(command).arg(file).args(rest).stderr(Stdio::null());
    arclight
}

/// Runs a command to its end. A finding, such as a leak, is no failure.
#[allow(clippy::zombie_processes, reason = "`wait4` reaps the child")]
pub fn run(command: &mut Command) -> Run {
    let start = Instant::now();
    let mut child = command.stdin(Stdio::null()).stdout(Stdio::piped()).spawn().expect("the command starts");
    let output = read_to_string(child.stdout.take().expect("it is piped")).expect("the output is text");
    let ended = child.wait4().expect("the command ends");
    assert!(matches!(ended.status.code(), Some(0 | 3)), "{command:?} failed");
    let (cpu, peak_megabytes) =
        (ended.rusage.utime + ended.rusage.stime, ended.rusage.maxrss as f64 / f64::from(1 << 20));
    Run { output, wall: start.elapsed(), cpu, peak_megabytes }
}

/// The least of each cost over several runs, since noise only ever adds.
pub fn best_of(runs: usize, command: &mut Command) -> Run {
    (1..runs).fold(run(command), |best, _| {
        let Run { output, wall, cpu, peak_megabytes } = run(command);
        let peak_megabytes = peak_megabytes.min(best.peak_megabytes);
        Run { output, wall: wall.min(best.wall), cpu: cpu.min(best.cpu), peak_megabytes }
    })
}
