//! The colours of text reports.

use anstyle::{AnsiColor, Style};

/// A style for each role that a piece of text can play.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Palette {
    /// Headings and function names.
    pub heading: Style,
    /// The user's source.
    pub source: Style,
    /// What matters least.
    pub faint: Style,
    /// A retain, or anything else that costs.
    pub cost: Style,
    /// A release.
    pub release: Style,
    /// What was saved, or went well.
    pub good: Style,
    /// What went wrong.
    pub bad: Style,
}

impl Palette {
    /// No escape codes at all.
    pub const PLAIN: Self = {
        let plain = Style::new();
        Self { heading: plain, source: plain, faint: plain, cost: plain, release: plain, good: plain, bad: plain }
    };

    /// For a terminal, light or dark.
    pub const COLORED: Self = Self {
        heading: Style::new().bold(),
        source: AnsiColor::Cyan.on_default(),
        faint: Style::new().dimmed(),
        cost: AnsiColor::Yellow.on_default().bold(),
        release: AnsiColor::Magenta.on_default(),
        good: AnsiColor::Green.on_default(),
        bad: AnsiColor::Red.on_default().bold(),
    };
}

/// `text` in a style.
pub(crate) fn paint(style: Style, text: impl std::fmt::Display) -> String {
    format!("{style}{text}{style:#}")
}
