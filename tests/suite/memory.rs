//! Compiling and running gives back all that it takes. This is a process of its own, since it measures the process.

#![cfg(target_os = "linux")]

const ROUNDS: usize = if cfg!(debug_assertions) { 100 } else { 1_000 };

/// Less than one page a round in an optimised build.
const TOLERANCE_KB: u64 = 2_048;

/// Each round has names of its own, leaks a cycle that holds a megabyte, and every other round ends in a trap.
fn round(number: usize) {
    let source = format!(
        "final class Node{number} {{
            var next: Node{number}?
            weak var previous: Node{number}?
            var payload{number} = [Int](repeating: {number}, count: 125_000)
        }}
        func leak() -> Int {{
            let node = Node{number}()
            node.next = node
            node.previous = node
            return node.payload{number}.count
        }}
        print(leak() / ({number} % 2))"
    );
    assert_eq!(arclight::run(&source).ok().as_deref(), (number % 2 == 1).then_some("125000\n"));
}

/// The resident size in kilobytes, and the number of mappings.
fn footprint() -> (u64, usize) {
    let read = |file| std::fs::read_to_string(format!("/proc/self/{file}")).unwrap();
    let status = read("status");
    let resident = status.lines().find_map(|line| line.strip_prefix("VmRSS:")?.trim().strip_suffix(" kB"));
    (resident.unwrap().parse().unwrap(), read("maps").lines().count())
}

#[test]
fn rounds_of_compiling_and_running_do_not_grow_the_process() {
    (0..20).for_each(round);
    let before = footprint();
    (20..20 + ROUNDS).for_each(round);
    let after = footprint();
    assert!(after.0 < before.0 + TOLERANCE_KB, "grew from {} kB to {} kB", before.0, after.0);
    assert!(after.1 < before.1 + 20, "grew from {} mappings to {}", before.1, after.1);
}
