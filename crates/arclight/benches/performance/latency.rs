//! Times small programs from source to output, against the time that `swiftc -Onone` takes only to compile them.

use std::time::Duration;

use itertools::Itertools;

use crate::process::{arclight, best_of, run};
use crate::table::{self, decimal};
use crate::{programs_in, read, scratch, swiftc};

const FOLDERS: [&str; 2] = ["tests/conformance/core", "tests/conformance/full"];
const RUNS: usize = 3;
/// One program in this many is taken, since `swiftc` is slow.
const STRIDE: usize = 4;

pub fn print(filter: &str) {
    let programs = FOLDERS.iter().flat_map(|folder| programs_in(folder, filter));
    let (mut ours, mut theirs) = (Vec::new(), Vec::new());
    for program in programs.filter(|program| !program.with_extension("trap").exists()).step_by(STRIDE) {
        let best = best_of(RUNS, &mut arclight("run", &program, &[]));
        assert!(best.output == read(&program.with_extension("out")), "{} prints the wrong output", program.display());
        ours.push(best.wall);
        let compile = swiftc::command(&program, &scratch("latency"), &["-Onone"]);
        theirs.extend(compile.map(|mut compile| run(&mut compile).wall));
    }
    table::heading(&["Milliseconds", "Median", "Longest"]);
    print_row("`arclight run`", &ours);
    print_row("`swiftc -Onone`, compiling only", &theirs);
    let ratios = theirs.iter().zip(ours).map(|(theirs, ours)| Some(theirs.div_duration_f64(ours)));
    table::summarize("Sooner than `swiftc -Onone`", ratios);
}

fn print_row(name: &str, times: &[Duration]) {
    let sorted = times.iter().sorted().map(|time| time.as_secs_f64() * 1000.0).collect_vec();
    table::row(name, &[sorted.get(sorted.len() / 2), sorted.last()].map(|time| decimal(time.copied(), 0)));
}
