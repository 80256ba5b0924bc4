//! Times each feature of the language and the library at two sizes. The program times itself, so compiling is left out.

use std::process::Command;

use crate::process::{arclight, run};
use crate::table::{self, decimal};
use crate::{input, swiftc};

const SIZES: [&str; 2] = ["1000", "32000"];

/// One line of the program's output.
struct Feature {
    name: String,
    /// Nanoseconds per item, at each size.
    small: f64,
    large: f64,
    checksum: String,
}

pub fn print(filter: &str) {
    let program = input("features.swift");
    let ours = measure(arclight("run", &program, &["--"]), filter);
    let theirs = swiftc::optimized(&program).map(|command| measure(command, filter)).unwrap_or_default();
    table::heading(&["Feature", "ns per item", "Growth", "`swiftc -O`", "Its growth", "Speed over `-O`"]);
    let print_row = |(index, ours): (usize, &Feature)| {
        let theirs = theirs.get(index);
        assert!(theirs.is_none_or(|theirs| theirs.checksum == ours.checksum), "`{}` differs from swiftc", ours.name);
        let ratio = theirs.map(|theirs| theirs.large / ours.large);
        let costs = [Some(ours), theirs].map(|each| [each.map(|it| it.large), each.map(|it| it.large / it.small)]);
        let cells = costs.into_iter().flatten().map(|figure| decimal(figure, 1)).chain([decimal(ratio, 2)]);
        table::row(&ours.name, &cells.collect::<Vec<_>>());
        ratio
    };
    table::summarize("Speed over `-O`", ours.iter().enumerate().map(print_row));
}

fn measure(mut command: Command, filter: &str) -> Vec<Feature> {
    let parse = |line: &str| {
        let [name, small, large, checksum] = line.split('\t').collect::<Vec<_>>()[..] else { return None };
        let [small, large] = [small, large].map(|time| time.parse().expect("a time"));
        Some(Feature { name: name.into(), small, large, checksum: checksum.into() })
    };
    run(command.args(SIZES).arg(filter)).output.lines().filter_map(parse).collect()
}
