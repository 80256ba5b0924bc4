//! Times `arclight leaks` against a naive run on large heaps: `cargo bench -p arclight --bench leaks`.

mod timing;

use std::process::ExitCode;

use timing::{arclight, fastest};

const HEAPS: [(&str, &str); 3] =
    [("many_small_cycles", "100000"), ("one_long_cycle", "1000000"), ("large_reachable_tree", "1000000")];
const RUNS: usize = 15;
const MAX_RATIO: f64 = 5.0;

fn main() -> ExitCode {
    let mut is_fast = true;
    println!("{:<22}{:>9}{:>12}{:>12}{:>8}", "program", "size", "naive run", "leaks", "ratio");
    for (name, size) in HEAPS {
        let file = format!("{}/../../tests/programs/leaks/{name}.swift", env!("CARGO_MANIFEST_DIR"));
        let naive = fastest(RUNS, &mut arclight(&["run", &file, "--arc", "naive", "--", size]));
        let leaks = fastest(RUNS, &mut arclight(&["leaks", &file, "--", size]));
        let ratio = leaks.div_duration_f64(naive);
        println!("{name:<22}{size:>9}{naive:>12.1?}{leaks:>12.1?}{ratio:>8.1}");
        is_fast &= ratio <= MAX_RATIO;
    }
    if is_fast { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
