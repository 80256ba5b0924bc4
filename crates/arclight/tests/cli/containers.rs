//! Runs in a process that is short of address space. macOS does not enforce that limit.

#![cfg(target_os = "linux")]

use std::process::{Command, Stdio};

use crate::{Done, command, finish};

/// Runs after `ulimit -v kilobytes`, with `source` on standard input.
fn limited(kilobytes: usize, arguments: &str, source: &str) -> Done {
    let (inner, mut shell) = (command(arguments), Command::new("sh"));
    shell.arg("-c").arg(format!("ulimit -v {kilobytes} && exec \"$@\"")).arg("sh");
    shell.arg(inner.get_program()).args(inner.get_args());
    finish(shell.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()), source)
}

#[test]
fn a_program_runs_in_400_megabytes_with_a_smaller_stack() {
    let source = "func down(_ n: Int) -> Int { n < 0 ? 0 : down(n + 1) ^ down(n + 2) }\nprint(1)\nprint(down(0))";
    limited(400_000, "run -", source)
        .exits(4)
        .prints("1\n")
        .reports("trap[stack]: the stack passed its limit of 48 MB");
}

#[test]
fn many_jobs_share_the_workers_that_fit() {
    let source = "import Foundation
        let group = DispatchGroup(), lock = NSLock()
        var total = 0
        for job in 1...500 {
            DispatchQueue.global().async(group: group) {
                let parts = (0..<200).map { [Int](repeating: job, count: $0) }
                lock.withLock { total += parts.count }
            }
        }
        group.wait()
        print(total)";
    limited(400_000, "run -", source).exits(0).prints("100000\n");
}

#[test]
fn a_worker_that_is_needed_and_refused_is_a_trap() {
    let source = "import Dispatch
        let group = DispatchGroup(), gate = DispatchSemaphore(value: 0), jobs = 1_000
        for _ in 0..<jobs { DispatchQueue.global().async(group: group) { gate.wait() } }
        DispatchQueue.global().async { for _ in 0..<jobs { gate.signal() } }
        group.wait()";
    limited(400_000, "run -", source).exits(4).reports("trap[memory]: the system refused a thread for worker");
}

#[test]
fn runaway_allocation_traps_when_the_system_refuses_even_if_it_is_watched() {
    let source = "var all: [[Int]] = []\nwhile true { all.append([Int](repeating: 0, count: 100_000)) }";
    for arguments in ["run -", "run --checked -", "leaks -"] {
        limited(1_000_000, arguments, source).exits(4).reports("trap[memory]: the system has no more memory");
    }
}
