//! Prints the tables of `docs/performance.md`, as Markdown: `cargo bench --bench performance [-- FILTER]`.
//!
//! The filter is a section, such as `programs`, or a section and a part of its rows' names, such as `programs/tree`.
//! If `swiftc` is on the path, its figures stand beside Arclight's. What it builds is kept for the next run.

mod commands;
mod features;
mod generate;
mod latency;
mod leaks;
mod process;
mod programs;
mod scaling;
mod swiftc;
mod table;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

/// A section's name, and what prints the rows whose names contain a text.
type Section = (&'static str, fn(&str));

const SECTIONS: [Section; 6] = [
    ("programs", programs::print),
    ("features", features::print),
    ("latency", latency::print),
    ("scaling", scaling::print),
    ("commands", commands::print),
    ("leaks", leaks::print),
];

fn main() -> ExitCode {
    let filter = std::env::args().skip(1).find(|argument| !argument.starts_with('-')).unwrap_or_default();
    let (section, rows) = filter.split_once('/').unwrap_or((&filter, ""));
    let chosen: Vec<_> = SECTIONS.iter().filter(|(name, _)| section.is_empty() || *name == section).collect();
    if chosen.is_empty() {
        eprintln!("there is no section `{section}`; try {}", SECTIONS.map(|(name, _)| name).join(", "));
        return ExitCode::FAILURE;
    }
    for (name, print) in chosen {
        println!("\n## {name}");
        print(rows);
    }
    ExitCode::SUCCESS
}

fn in_project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
}

fn input(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/performance/inputs").join(name)
}

fn scratch(name: &str) -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join(name)
}

fn read(path: &Path) -> String {
    std::fs::read_to_string(path).unwrap_or_else(|error| panic!("cannot read {}: {error}", path.display()))
}

fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into()
}

/// The Swift files in a folder of the project whose names contain `filter`, in order.
fn programs_in(folder: &str, filter: &str) -> Vec<PathBuf> {
    let entries = in_project(folder).read_dir().expect("the folder exists");
    let mut paths: Vec<_> = entries.map(|entry| entry.expect("the folder can be read").path()).collect();
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "swift") && stem(path).contains(filter));
    paths.sort();
    paths
}
