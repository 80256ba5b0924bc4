//! Counts and times the programs in `tests/bench`: `cargo bench -p arclight --bench programs`.
//!
//! Retains are counted at each program's small size, and times are taken at its large one. Arclight's time includes
//! compiling. If `swiftc` is on the path, the time of what `swiftc -O` built stands beside it.

mod timing;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use timing::{arclight, fastest};

const FOLDERS: [&str; 2] = ["tests/bench", "tests/bench/fresh"];
const RUNS: usize = 3;

fn main() {
    for folder in FOLDERS {
        println!(
            "\n{folder:<24}{:>14}{:>11}{:>10}{:>11}{:>8}",
            "naive retains", "optimised", "time", "swiftc -O", "ratio"
        );
        let ratios: Vec<f64> = programs_in(folder).iter().filter_map(|program| measure(program)).collect();
        if !ratios.is_empty() {
            let mean = (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp();
            println!("{:<70}{mean:>8.2}", "geometric mean");
        }
    }
}

fn programs_in(folder: &str) -> Vec<PathBuf> {
    let entries =
        Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(folder).read_dir().expect("the folder exists");
    let paths = entries.map(|entry| entry.expect("the folder can be read").path());
    let mut programs: Vec<_> =
        paths.filter(|path| path.extension().is_some_and(|extension| extension == "swift")).collect();
    programs.sort();
    programs
}

/// Prints one program's row, and gives how many times faster it ran than under `swiftc -O`.
fn measure(program: &Path) -> Option<f64> {
    let source = std::fs::read_to_string(program).expect("the program can be read");
    let sizes = source.lines().find_map(|line| line.strip_prefix("// sizes: ")?.split_once(' '));
    let (small, large) = sizes.expect("the program gives its two sizes");
    let (file, name) = (program.to_string_lossy(), program.file_stem()?.to_string_lossy());

    let report = arclight(&["compare", &file, "--format", "json", "--", small]).output().expect("arclight starts");
    let counts: serde_json::Value = serde_json::from_slice(&report.stdout).expect("compare prints JSON");
    let [naive, optimized] = ["naive", "optimized"].map(|mode| counts[mode]["increments"].to_string());
    let ours = fastest(RUNS, &mut arclight(&["run", &file, "--", large]));
    let theirs = time_under_swiftc(program, large);

    let ratio = theirs.map(|theirs| theirs.div_duration_f64(ours));
    let comparison = theirs.zip(ratio).map(|(theirs, ratio)| format!("{theirs:>11.0?}{ratio:>8.2}"));
    println!("{name:<24}{naive:>14}{optimized:>11}{ours:>10.0?}{}", comparison.unwrap_or_default());
    ratio
}

fn time_under_swiftc(program: &Path, size: &str) -> Option<Duration> {
    let binary = Path::new(env!("CARGO_TARGET_TMPDIR")).join(program.file_stem()?);
    let mut swiftc = Command::new("swiftc");
    let status = swiftc
        .args(["-O", "-suppress-warnings", "-module-name", "main", "-o"])
        .args([&binary, program])
        .status()
        .ok()?;
    assert!(status.success(), "swiftc rejects {}", program.display());
    Some(fastest(RUNS, Command::new(binary).arg(size)))
}
