//! Everything that Arclight knows about one program, as one HTML page that needs no network.
//!
//! The page is a fixed shell of markup, style and script, and one block of JSON. The script puts what it reads from
//! there into text nodes only, so nothing in a program, its output or its name can become markup.

mod listing;
mod timeline;

use std::collections::BTreeMap;

use arclight_codegen::Trap;
use arclight_ir::Module;
use serde::Serialize;
pub use timeline::Timeline;

use self::listing::Listings;
use crate::leaks::Leaks;
use crate::{Comparison, Explanation};

const MARKUP: &str = include_str!("../../assets/report.html");
const STYLE: &str = include_str!("../../assets/report.css");
const LIBRARY: &str = concat!(
    include_str!("../../assets/vendor/dagre.min.js.LEGAL.txt"),
    include_str!("../../assets/vendor/dagre.min.js")
);
const SCRIPT: &str = concat!(
    include_str!("../../assets/common.js"),
    include_str!("../../assets/address.js"),
    include_str!("../../assets/source.js"),
    include_str!("../../assets/history.js"),
    include_str!("../../assets/scene.js"),
    include_str!("../../assets/layout.js"),
    include_str!("../../assets/picture.js"),
    include_str!("../../assets/details.js"),
    include_str!("../../assets/memory.js"),
    include_str!("../../assets/code.js"),
    include_str!("../../assets/counts.js"),
    include_str!("../../assets/leaks.js"),
    include_str!("../../assets/main.js"),
);

/// What the page shows.
#[derive(Serialize)]
pub struct Report<'a> {
    /// The name of the program.
    pub file: &'a str,
    /// The lines of all its files. They may be missing.
    pub source: &'a [&'a str],
    /// The naive build, with remarks.
    #[serde(skip)]
    pub naive: &'a Module,
    /// The optimised build, with remarks.
    #[serde(skip)]
    pub optimized: &'a Module,
    /// The counts of both.
    pub comparison: &'a Comparison,
    /// The same by line.
    pub explanation: &'a Explanation,
    /// The memory graph over time.
    pub timeline: &'a Timeline,
    /// What leaked.
    pub leaks: &'a Leaks,
    /// The trap that ended the run.
    #[serde(skip)]
    pub trap: Option<&'a Trap>,
}

impl Report<'_> {
    /// The page.
    pub fn to_html(&self) -> String {
        #[derive(Serialize)]
        struct Data<'a> {
            #[serde(flatten)]
            report: &'a Report<'a>,
            /// Each file's name, and how many lines come before it.
            files: Vec<(&'a str, u32)>,
            listings: Listings,
            leak_summary: String,
            leak_tracing: Option<String>,
            leak_titles: BTreeMap<&'static str, Vec<String>>,
            trap: Option<TrapData<'a>>,
        }
        #[derive(Serialize)]
        struct TrapData<'a> {
            message: &'a str,
            line: u32,
            /// Other lines that explain it, each after what happened there.
            notes: Vec<(&'a str, u32)>,
        }
        let trap = self.trap.map(|trap| TrapData {
            message: &trap.message,
            line: trap.span.line,
            notes: trap.notes.iter().map(|&(note, span)| (note, span.line)).collect(),
        });
        let listings = Listings::new(self.naive, self.optimized);
        let files = self.naive.sources.files().iter().map(|file| (&*file.name, file.lines_before)).collect();
        let data = Data {
            report: self,
            files,
            listings,
            leak_summary: self.leaks.summary(),
            leak_tracing: self.leaks.tracing(),
            leak_titles: self.leaks.headings(),
            trap,
        };
        // With no `<` in it, the data can neither close its element nor open a comment.
        let data = serde_json::to_string(&data).expect("the data has only string keys").replace('<', "\\u003c");
        // The data goes in last, since it may hold what looks like a placeholder.
        let parts = [("{{style}}", STYLE), ("{{library}}", LIBRARY), ("{{script}}", SCRIPT), ("{{data}}", &data)];
        parts.iter().fold(MARKUP.to_owned(), |page, (placeholder, part)| page.replacen(placeholder, part, 1))
    }
}
