//! The command line's grammar and help.

use std::path::PathBuf;

use arclight::{Mode, PassOptions};
use clap::builder::PossibleValuesParser;
use clap::{Args, Parser, Subcommand, ValueEnum, ValueHint};

use crate::{memory_args, native, testing};

const EXAMPLES: &str = "\
Examples:
  arclight run list.swift -- 1000          run a program, with an argument
  arclight run MyPackage                   run a SwiftPM package, or a folder of files
  arclight build list.swift -o list        write a native executable
  arclight compare list.swift              count its retains, naive and optimized
  arclight explain list.swift              see why each retain that is left is there
  arclight leaks cycle.swift               find out why an object was never freed
  arclight test MyPackage                  run a package's tests, and see what each leaks
  arclight dump list.swift --stage naive   read the IR with textbook counting
  echo 'print(1 + 1)' | arclight run -     read the source from standard input

Exit codes:
  0 success   1 errors in the input   2 bad usage or an unreadable file
  3 a leak, a failed test or a difference between the modes
  4 the program trapped   70 a fault in Arclight

Output is coloured on a terminal, unless NO_COLOR is set.";

/// Runs Swift with as little reference counting as is safe, and shows what is left and why.
#[derive(Parser)]
#[command(name = "arclight", version, after_help = EXAMPLES)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Compile a program and run it
    #[command(after_help = "Examples:
  arclight run list.swift -- 1000
  arclight run list.swift --arc naive --checked")]
    Run(Run),
    /// Write a native executable or an object file
    #[command(after_help = "Examples:
  arclight build list.swift -o list && ./list
  arclight build list.swift -o list --target aarch64-unknown-linux-gnu
  arclight build counter.air --link main.c -o counter
  arclight build counter.air --emit obj -o counter.o")]
    Build(native::Build),
    /// Write the static library that an object file is linked with
    #[command(after_help = "Example:\n  arclight runtime -o libarclight.a && cc main.c counter.o libarclight.a -lm")]
    Runtime(native::Product),
    /// Report errors and warnings, and run nothing
    #[command(after_help = "Example:\n  arclight check MyPackage --format sarif > check.sarif")]
    Check(Check),
    /// Print the IR beside the source, with a reason for each retain and release
    #[command(after_help = "Examples:
  arclight dump list.swift --stage naive --function append
  arclight dump list.swift --stage asm --target aarch64-unknown-linux-gnu
  arclight dump list.swift --all > list.air && arclight run list.air")]
    Dump(Dump),
    /// Run with naive and with optimized counting, and set the counts side by side
    #[command(after_help = "Examples:
  arclight compare list.swift -- 1000
  arclight compare list.swift --by-pass --format json")]
    Compare(Compare),
    /// Show the lines that copy collections or retain, why, and what to write instead
    #[command(after_help = "Examples:
  arclight explain list.swift -- 1000
  arclight explain list.swift --swiftc")]
    Explain(Measure),
    /// Show each change of every object's counts and state, between the program's own output
    #[command(after_help = "Examples:
  arclight trace list.swift --only Node#2
  arclight trace list.swift --all --arc optimized
  arclight trace list.swift --weak-model swift3")]
    Trace(memory_args::Trace),
    /// Find what is unreachable but never freed, the cycles that hold it, and the fix
    #[command(after_help = "Examples:
  arclight leaks cycle.swift
  arclight leaks cycle.swift --alive --only Person
  arclight leaks cycle.swift --format dot | dot -Tsvg > leaks.svg")]
    Leaks(memory_args::Leaks),
    /// Run a package's XCTest and Swift Testing tests, and report what each one leaks
    #[command(after_help = "Examples:
  arclight test MyPackage --filter CartTests
  arclight test MyPackage --baseline leaks.json --format junit > tests.xml
  arclight trace MyPackage --test CartTests.testCheckout")]
    Test(testing::Test),
    /// Write one offline web page: a memory graph to step through, the IR, the counts and the leaks
    #[command(after_help = "Example:\n  arclight report cycle.swift -o cycle.html")]
    Report(memory_args::Report),
    /// Print a completion script for a shell
    #[command(after_help = "Example:\n  source <(arclight completions bash)")]
    Completions { shell: clap_complete::Shell },
}

#[derive(Args)]
pub struct Input {
    /// Swift files, a folder of them, a SwiftPM package, an .air file, or - for Swift on standard input
    #[arg(required = true, value_name = "INPUT", value_hint = ValueHint::AnyPath)]
    pub paths: Vec<PathBuf>,
    /// The product or target of a package, if it has several
    #[arg(long, value_name = "NAME")]
    pub product: Option<String>,
    /// Take the test of this name as the program
    #[arg(long, value_name = "NAME")]
    pub test: Option<String>,
    /// Set a flag for #if; may be repeated
    #[arg(short = 'D', long, value_name = "FLAG")]
    pub define: Vec<String>,
    /// Run an .air file without guards, at full speed; a mistake in it may then crash
    #[arg(long)]
    pub vouch: bool,
    /// Print the time of each phase to standard error
    #[arg(long, hide = true)]
    pub timings: bool,
}

#[derive(Args)]
pub struct Passes {
    /// Skip an optimisation pass; may be repeated
    #[arg(long, value_name = "PASS", value_delimiter = ',', value_parser = pass_names(), hide_possible_values = true)]
    pub disable_pass: Vec<String>,
    /// Verify the IR after every pass
    #[arg(long)]
    pub verify: bool,
}

impl Passes {
    pub fn options(&self) -> PassOptions {
        let defaults = PassOptions::default();
        PassOptions { verify: self.verify || defaults.verify, disabled: self.disable_pass.clone(), ..defaults }
    }
}

/// What the program is given.
#[derive(Args)]
pub struct Conditions {
    /// Trap when the heap grows past this size, such as 256M
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    pub max_heap: Option<usize>,
    /// Seed the program's random numbers
    #[arg(long, value_name = "NUMBER")]
    pub seed: Option<u64>,
    /// The program's arguments
    #[arg(last = true)]
    pub args: Vec<String>,
}

#[derive(Args)]
pub struct Run {
    #[command(flatten)]
    pub input: Input,
    /// How to count references
    #[arg(long, value_enum, default_value_t)]
    pub arc: Arc,
    /// Never reuse freed memory, and trap on any touch of it
    #[arg(long)]
    pub checked: bool,
    /// Run naive counting alongside, and trap if an object's death differs in a way that the program could observe
    #[arg(long, conflicts_with = "arc")]
    pub audit: bool,
    #[command(flatten)]
    pub conditions: Conditions,
    #[command(flatten)]
    pub passes: Passes,
}

#[derive(Args)]
pub struct Check {
    #[command(flatten)]
    pub input: Input,
    /// How to print the result; all but text go to standard output
    #[arg(long, value_enum, default_value_t)]
    pub format: CheckFormat,
}

#[derive(Args)]
pub struct Dump {
    #[command(flatten)]
    pub input: Input,
    /// How far to compile
    #[arg(long, value_enum, default_value_t)]
    pub stage: Stage,
    /// Show only the functions of this name, such as append or List.append
    #[arg(long, value_name = "NAME", conflicts_with = "all")]
    pub function: Option<String>,
    /// Show the whole module, library included; the IR then runs as an .air file
    #[arg(long)]
    pub all: bool,
    /// The machine to make clif or asm for, such as aarch64-unknown-linux-gnu
    #[arg(long, value_name = "TRIPLE", value_parser = parse_target)]
    pub target: Option<String>,
    /// How to count references in clif or asm
    #[arg(long, value_enum, default_value_t)]
    pub arc: Arc,
    /// Skip all the passes that follow this one
    #[arg(long, value_name = "PASS", value_parser = pass_names())]
    pub after: Option<String>,
    #[command(flatten)]
    pub passes: Passes,
}

#[derive(Args)]
pub struct Compare {
    #[command(flatten)]
    pub measure: Measure,
    /// Also show what each pass contributes, which takes two more runs a pass
    #[arg(long)]
    pub by_pass: bool,
}

#[derive(Args)]
pub struct Measure {
    #[command(flatten)]
    pub input: Input,
    /// Also build with the swiftc on the path, and count what its -Onone and -O builds do
    #[arg(long, conflicts_with = "test")]
    pub swiftc: bool,
    /// How to print the result
    #[arg(long, value_enum, default_value_t)]
    pub format: Format,
    #[command(flatten)]
    pub conditions: Conditions,
    #[command(flatten)]
    pub passes: Passes,
}

#[derive(Clone, Copy, Default, ValueEnum)]
pub enum Arc {
    Naive,
    #[default]
    #[value(alias = "optimised")]
    Optimized,
}

impl From<Arc> for Mode {
    fn from(arc: Arc) -> Self {
        match arc {
            Arc::Naive => Self::Naive,
            Arc::Optimized => Self::Optimized,
        }
    }
}

#[derive(Clone, Copy, Default, ValueEnum)]
pub enum Stage {
    /// Lifetimes, before any counting
    Ownership,
    /// Textbook retains and releases
    Naive,
    /// What the optimiser leaves, and what it removed
    #[default]
    #[value(alias = "optimised")]
    Optimized,
    /// Cranelift's IR
    Clif,
    /// Machine code
    Asm,
}

#[derive(Clone, Copy, Default, ValueEnum)]
pub enum Format {
    #[default]
    #[value(alias = "table")]
    Text,
    Json,
}

#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
pub enum CheckFormat {
    #[default]
    Text,
    Json,
    /// JUnit XML, for a CI system's list of tests
    Junit,
    /// SARIF 2.1.0, for code scanning
    Sarif,
}

fn pass_names() -> PossibleValuesParser {
    PossibleValuesParser::new(arclight::passes())
}

/// `4096`, `64K`, `256M`, `2GiB`: units are powers of 1,024.
pub fn parse_size(text: &str) -> Result<usize, &'static str> {
    let (digits, unit) = text.split_at(text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len()));
    let shift = match unit.to_ascii_uppercase().as_str() {
        "" | "B" => 0,
        "K" | "KB" | "KIB" => 10,
        "M" | "MB" | "MIB" => 20,
        "G" | "GB" | "GIB" => 30,
        _ => return Err("expected a whole number of bytes, or of K, M or G, such as 256M"),
    };
    let number: usize = digits.parse().map_err(|_| "expected a size such as 256M")?;
    number.checked_mul(1 << shift).ok_or("this size is too large")
}

pub fn parse_target(text: &str) -> Result<String, &'static str> {
    let triple = arclight_codegen::parse_target(text).map(|triple| triple.to_string());
    triple.map_err(|_| "expected an x86_64 or aarch64 triple, such as aarch64-unknown-linux-gnu")
}
