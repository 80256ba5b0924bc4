//! The grammar of the commands that watch objects.

use std::path::PathBuf;

use arclight::inspect::trace;
use clap::{Args, ValueEnum, ValueHint};

use crate::args::{Arc, Conditions, Format, Input, Passes};

#[derive(Args)]
pub struct Trace {
    #[command(flatten)]
    pub input: Input,
    /// How to print the trace; json gives one event a line
    #[arg(long, value_enum, default_value_t)]
    pub format: Format,
    /// Show every retain and release with its reason, not each statement's net effect
    #[arg(long)]
    pub all: bool,
    /// Which build to trace
    #[arg(long, value_enum, default_value_t = Arc::Naive)]
    pub arc: Arc,
    /// Show only this class or object, such as Person or Person#2
    #[arg(long, value_name = "NAME")]
    pub only: Option<String>,
    /// How weak references work
    #[arg(long, value_enum, value_name = "MODEL", default_value_t)]
    pub weak_model: WeakModel,
    #[command(flatten)]
    pub conditions: Conditions,
    #[command(flatten)]
    pub passes: Passes,
}

#[derive(Args)]
pub struct Leaks {
    #[command(flatten)]
    pub input: Input,
    /// How to print the result; with any but text, the program's output goes to standard error
    #[arg(long, value_enum, default_value_t)]
    pub format: GraphFormat,
    /// Also show the path from a global to each object that is still reachable
    #[arg(long)]
    pub alive: bool,
    /// With --alive, explain only this class or object, such as Person or Person#2
    #[arg(long, value_name = "NAME", requires = "alive")]
    pub only: Option<String>,
    /// Fail if an instance of this class is alive at the end for any reason, and give every reason; may be repeated
    #[arg(long, value_name = "CLASS", conflicts_with = "alive")]
    pub expect_freed: Vec<String>,
    #[command(flatten)]
    pub conditions: Conditions,
    #[command(flatten)]
    pub passes: Passes,
}

#[derive(Args)]
pub struct Report {
    #[command(flatten)]
    pub input: Input,
    /// The page to write, or - for standard output
    #[arg(short, long, value_name = "OUT.html", value_hint = ValueHint::FilePath)]
    pub output: PathBuf,
    #[command(flatten)]
    pub conditions: Conditions,
    #[command(flatten)]
    pub passes: Passes,
}

#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
pub enum GraphFormat {
    #[default]
    Text,
    Json,
    /// For Graphviz
    Dot,
    /// JUnit XML, for a CI system's list of tests
    Junit,
    /// SARIF 2.1.0, for code scanning
    Sarif,
}

#[derive(Clone, Copy, Default, ValueEnum)]
pub enum WeakModel {
    /// Swift 4 and later: a dead object leaves only its side table
    #[default]
    SideTables,
    /// A dead object stays allocated until each weak reference to it is read or dropped
    Swift3,
}

impl From<WeakModel> for trace::WeakModel {
    fn from(model: WeakModel) -> Self {
        match model {
            WeakModel::SideTables => Self::SideTables,
            WeakModel::Swift3 => Self::Swift3,
        }
    }
}
