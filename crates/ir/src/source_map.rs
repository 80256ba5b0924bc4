//! Positions in a program's source, and the files that they are in.
//!
//! The files are laid end to end, and their lines are numbered right through. So a [`Span`] is two numbers however many
//! files there are, two spans are on the same line exactly when their `line`s are equal, and in a program of one file
//! `line` is that file's own. The [`SourceMap`] gives the file and its own line, for whatever is shown to a reader.

use crate::Name;

/// A position in the program's source, counted from 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Span {
    /// The line among those of all files, or 0 for library code; see [`SourceMap::locate`].
    pub line: u32,
    /// The column, in characters.
    pub column: u32,
}

impl Span {
    /// The position of library code, whose work is charged to the user's line that called it.
    pub const LIBRARY: Self = Self { line: 0, column: 0 };

    /// Whether this is a position in one of the user's files.
    pub fn is_user(self) -> bool {
        self.line != 0
    }
}

/// The files that a module's spans point into. There is always at least one, and the last has no end.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SourceMap {
    files: Vec<SourceFile>,
}

/// One file of a [`SourceMap`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SourceFile {
    /// Its path, as messages show it.
    pub name: Name,
    /// How many lines the files before it have. Add it to one of this file's lines to get a [`Span`]'s.
    pub lines_before: u32,
}

impl Default for SourceMap {
    /// One file with no name.
    fn default() -> Self {
        Self::new("")
    }
}

impl SourceMap {
    /// A map of one file.
    pub fn new(name: impl Into<Name>) -> Self {
        Self { files: vec![SourceFile { name: name.into(), lines_before: 0 }] }
    }

    /// Adds a file after the last, which thereby ends after `lines` lines of its own.
    pub fn add_after(&mut self, lines: u32, name: impl Into<Name>) {
        let lines_before = self.files.last().map_or(0, |last| last.lines_before).saturating_add(lines);
        self.files.push(SourceFile { name: name.into(), lines_before });
    }

    /// The files, in order.
    pub fn files(&self) -> &[SourceFile] {
        &self.files
    }

    /// Whether a line's number alone would not say where it is.
    pub fn has_several_files(&self) -> bool {
        self.files.len() > 1
    }

    /// The index of the file that holds a span's `line`, and the line in that file. `None` for library code.
    pub fn locate(&self, line: u32) -> Option<(usize, u32)> {
        let index = self.files.partition_point(|file| file.lines_before < line).checked_sub(1)?;
        Some((index, line - self.files[index].lines_before))
    }

    /// The same with the file's name. Library code has none, and is on line 0.
    pub fn file_and_line(&self, line: u32) -> (Option<&str>, u32) {
        self.locate(line).map_or((None, 0), |(index, line)| (Some(&self.files[index].name), line))
    }

    /// The inverse of [`SourceMap::file_and_line`]. It is 0 if there is no such file.
    pub fn span_line(&self, file: Option<&str>, line: u32) -> u32 {
        let file = self.files.iter().find(|known| Some(&*known.name) == file);
        file.map_or(0, |file| file.lines_before.saturating_add(line))
    }

    /// A span's `line` for a sentence: `line 12`, or with several files `Sources/list.swift:12`.
    pub fn label(&self, line: u32) -> String {
        match self.file_and_line(line) {
            (Some(file), line) if self.has_several_files() => format!("{file}:{line}"),
            (_, line) => format!("line {line}"),
        }
    }

    /// Like [`SourceMap::label`], but with no folder unless another file has the same name: `list.swift:12`.
    pub fn brief_label(&self, line: u32) -> String {
        let (Some(path), own_line) = self.file_and_line(line) else { return self.label(line) };
        let name = path.rsplit('/').next();
        let is_alone = self.files.iter().filter(|file| file.name.rsplit('/').next() == name).count() == 1;
        match name {
            Some(name) if is_alone && self.has_several_files() => format!("{name}:{own_line}"),
            _ => self.label(line),
        }
    }

    /// The label without the word `line`.
    pub fn short_label(&self, line: u32) -> String {
        if self.has_several_files() { self.label(line) } else { line.to_string() }
    }
}
