//! The `source` lines of `.air` text, and the positions that point into those files.
//!
//! ```text
//! air 2 uncounted                         air 1 uncounted
//! source "main.swift" lines 40            source "main.swift"
//! source "list.swift"                     ... at 12:5
//! ... at "list.swift":12:5
//! ```
//!
//! Version 1 had one file, and named it in no position. It migrates to a map of that one file, in which a position
//! needs no name in version 2 either.

use std::fmt::{Display, from_fn};

use rustc_hash::FxHashMap;

use super::print::quoted;
use super::tokens::{Cursor, Kind, Parsed};
use crate::{Name, SourceMap, Span};

/// The files that a text declares.
#[derive(Default)]
pub(super) struct Sources {
    /// `None` if positions are in the text itself.
    pub map: Option<SourceMap>,
    by_name: FxHashMap<Name, usize>,
}

impl Sources {
    pub fn read(cursor: &mut Cursor, version: u32) -> Parsed<Self> {
        let (mut sources, mut length) = (Self::default(), None);
        while cursor.eat("source") {
            let name = cursor.name()?;
            match (&mut sources.map, length) {
                (None, _) => sources.map = Some(SourceMap::new(name.clone())),
                _ if version == 1 => return Err(cursor.reject("version 1 has only one `source`".into())),
                (Some(map), Some(lines)) => map.add_after(lines, name.clone()),
                (Some(_), None) => return Err(cursor.reject("the `source` before this one needs `lines COUNT`".into())),
            }
            if sources.by_name.insert(name, sources.by_name.len()).is_some() {
                return Err(cursor.reject("this `source` is declared twice".into()));
            }
            length = (version > 1 && cursor.eat("lines")).then(|| cursor.literal("a number of lines")).transpose()?;
            cursor.expect_line_end()?;
        }
        Ok(sources)
    }

    /// `at LINE:COLUMN` or `at "FILE":LINE:COLUMN`, if it is there. Without a name it is in the first file.
    pub fn position(&self, cursor: &mut Cursor) -> Parsed<Option<Span>> {
        if !cursor.eat("at") {
            return Ok(None);
        }
        let mut index = 0;
        if cursor.peek().kind == Kind::String {
            let name = cursor.name()?;
            index = *self.by_name.get(&name).ok_or_else(|| cursor.reject(format!("no `source` is named `{name}`")))?;
            cursor.expect(":")?;
        }
        let mut line: u32 = cursor.literal("a line")?;
        if let Some(map) = self.map.as_ref().filter(|_| line != 0) {
            let in_program = line.checked_add(map.files()[index].lines_before);
            line = (in_program.filter(|&it| map.locate(it) == Some((index, line))))
                .ok_or_else(|| cursor.reject("this line is past the end of its file".into()))?;
        }
        cursor.expect(":")?;
        Ok(Some(Span { line, column: cursor.literal("a column")? }))
    }
}

pub(super) fn declarations(sources: &SourceMap) -> impl Display {
    from_fn(move |f| {
        for (index, file) in sources.files().iter().enumerate() {
            write!(f, "source {}", quoted(&file.name))?;
            if let Some(next) = sources.files().get(index + 1) {
                write!(f, " lines {}", next.lines_before - file.lines_before)?;
            }
            writeln!(f)?;
        }
        Ok(())
    })
}

pub(super) fn position(sources: &SourceMap, span: Span) -> impl Display {
    from_fn(move |f| match sources.file_and_line(span.line) {
        (Some(file), line) if sources.has_several_files() => write!(f, " at {}:{line}:{}", quoted(file), span.column),
        _ => write!(f, " at {}:{}", span.line, span.column),
    })
}
