//! Counts each program in `tests/bench` at its small size, and times it at its large one.

use std::path::Path;
use std::process::Command;

use crate::process::{Run, arclight, best_of, run};
use crate::table::{self, decimal, grouped};
use crate::{programs_in, read, stem, swiftc};

const FOLDERS: [&str; 4] = ["tests/bench", "tests/bench/fresh", "tests/bench/plain", "tests/bench/tasks"];
const RUNS: usize = 3;
/// With this added to both counts, and a cap on their ratio, one count of zero cannot carry the mean.
const RETAIN_FLOOR: f64 = 100.0;
const LARGEST_RATIO: f64 = 100.0;

/// How many times better Arclight does.
struct Ratios {
    retains: Option<f64>,
    over_optimized: Option<f64>,
    over_tuned: Option<f64>,
}

pub fn print(filter: &str) {
    for programs in FOLDERS.map(|folder| programs_in(folder, filter)).iter().filter(|found| !found.is_empty()) {
        table::heading(&[
            "Program",
            "Naive retains",
            "Optimised",
            "`swiftc -O`",
            "Seconds",
            "Speed over `-O`",
            "Over tuned",
            "Peak MB, and `-O`'s",
        ]);
        let ratios: Vec<_> = programs.iter().map(|program| print_row(program)).collect();
        table::summarize("Fewer retains than `swiftc -O`", ratios.iter().map(|row| row.retains));
        table::summarize("Speed over `-O`", ratios.iter().map(|row| row.over_optimized));
        table::summarize("Speed over tuned", ratios.iter().map(|row| row.over_tuned));
    }
}

fn print_row(program: &Path) -> Ratios {
    let source = read(program);
    let sizes = source.lines().find_map(|line| line.strip_prefix("// sizes: ")?.split_once(' '));
    let (small, large) = sizes.expect("the program gives its two sizes");
    let is_threaded = source.lines().any(|line| line == "// subset: threads");

    let report = run(&mut arclight("compare", program, &["--format", "json", "--", small])).output;
    let counts: serde_json::Value = serde_json::from_str(&report).expect("compare prints JSON");
    let [naive, retains] = ["naive", "optimized"].map(|mode| counts[mode]["increments"].as_u64().expect("a count"));
    let their_retains = swiftc::counting(program)
        .and_then(|mut counting| run(counting.arg(small)).output.lines().last()?.parse::<u64>().ok());

    let expected = read(&program.with_extension("large.out"));
    let time = |mut command: Command| {
        let best = best_of(RUNS, command.arg(large));
        assert!(best.output == expected, "{command:?} prints the wrong output");
        best
    };
    let ours = time(arclight("run", program, &["--"]));
    let (optimized, tuned) = (swiftc::optimized(program).map(time), swiftc::tuned(program, is_threaded).map(time));

    let seconds = |run: &Run| if is_threaded { run.wall } else { run.cpu }.as_secs_f64();
    let fewer = |theirs: u64| ((theirs as f64 + RETAIN_FLOOR) / (retains as f64 + RETAIN_FLOOR)).min(LARGEST_RATIO);
    let ratios = Ratios {
        retains: their_retains.map(fewer),
        over_optimized: optimized.as_ref().map(|theirs| seconds(theirs) / seconds(&ours)),
        over_tuned: tuned.map(|theirs| seconds(&theirs) / seconds(&ours)),
    };
    let cells = [
        grouped(naive),
        grouped(retains),
        grouped(their_retains),
        decimal(seconds(&ours), 2),
        decimal(ratios.over_optimized, 1),
        decimal(ratios.over_tuned, 1),
        format!("{:.0}, {}", ours.peak_megabytes, decimal(optimized.map(|theirs| theirs.peak_megabytes), 0)),
    ];
    table::row(&stem(program), &cells);
    ratios
}
