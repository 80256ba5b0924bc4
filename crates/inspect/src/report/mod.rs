//! Everything that Arclight knows about one program, as one HTML page that needs no network.
//!
//! The page is a fixed shell of markup, style and script, and one block of JSON. The script puts what it reads from
//! there into text nodes only, so nothing in a program, its output or its name can become markup.

mod listing;
mod timeline;

use arclight_ir::Module;
use serde::Serialize;
pub use timeline::Timeline;

use self::listing::Listings;
use crate::leaks::Leaks;
use crate::{Comparison, Explanation};

const MARKUP: &str = include_str!("../../assets/report.html");
const STYLE: &str = include_str!("../../assets/report.css");
const SCRIPT: &str = concat!(
    include_str!("../../assets/common.js"),
    include_str!("../../assets/layout.js"),
    include_str!("../../assets/graph.js"),
    include_str!("../../assets/stepper.js"),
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
    /// The trap that ended the run, as plain text.
    pub trap: Option<String>,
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
        }
        let listings = Listings::new(self.naive, self.optimized);
        let files = self.naive.sources.files().iter().map(|file| (&*file.name, file.lines_before)).collect();
        let data = Data { report: self, files, listings, leak_summary: self.leaks.summary() };
        // With no `<` in it, the data can neither close its element nor open a comment.
        let data = serde_json::to_string(&data).expect("the data has only string keys").replace('<', "\\u003c");
        MARKUP.replacen("{{style}}", STYLE, 1).replacen("{{script}}", SCRIPT, 1).replacen("{{data}}", &data, 1)
    }
}
