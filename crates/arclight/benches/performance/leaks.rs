//! Times `arclight leaks` against a naive run, on large heaps.

use crate::in_project;
use crate::process::{arclight, best_of};
use crate::table::{self, decimal};

/// Each heap's description, program and size.
const HEAPS: [(&str, &str, &str); 3] = [
    ("100,000 small cycles", "many_small_cycles", "100000"),
    ("One cycle of a million objects", "one_long_cycle", "1000000"),
    ("A reachable tree of a million objects", "large_reachable_tree", "1000000"),
];
const RUNS: usize = 15;

pub fn print(filter: &str) {
    table::heading(&["Heap", "Naive run", "`leaks`", "Ratio"]);
    for (description, name, size) in HEAPS.into_iter().filter(|heap| heap.0.contains(filter)) {
        let file = in_project(&format!("tests/programs/leaks/{name}.swift"));
        let naive = best_of(RUNS, &mut arclight("run", &file, &["--arc", "naive", "--", size])).wall;
        let leaks = best_of(RUNS, &mut arclight("leaks", &file, &["--", size])).wall;
        let [before, after] = [naive, leaks].map(|time| format!("{} ms", time.as_millis()));
        table::row(description, &[before, after, decimal(leaks.div_duration_f64(naive), 1)]);
    }
}
