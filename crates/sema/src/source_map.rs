//! From a span to the file, line and column that it starts at.

use arclight_syntax::{LineIndex, Position, Span, ast};

use crate::{FileSource, Program};

/// One of the user's files.
pub struct UserFile {
    pub path: String,
    pub lines: LineIndex,
    directives: Vec<ast::SourceLocation>,
    /// See [`ast::SourceFile::awaited`].
    pub(crate) awaited: Vec<Span>,
    pub(crate) is_async: bool,
}

/// What `#filePath`, `#fileID`, `#line` and `#column` give. In the library they are empty and zero.
#[derive(Default)]
pub(crate) struct SourceLocation {
    pub path: String,
    pub file_id: String,
    pub line: i128,
    pub column: i128,
}

impl UserFile {
    pub(crate) fn new(source: FileSource, tree: &ast::SourceFile) -> Self {
        Self {
            path: source.path.into(),
            lines: LineIndex::new(source.text),
            directives: tree.source_locations.clone(),
            awaited: tree.awaited.clone(),
            is_async: tree.is_async,
        }
    }
}

impl Program {
    /// The user's files, numbered as by [`arclight_syntax::FileId::user`].
    pub fn files(&self) -> &[UserFile] {
        &self.files
    }

    /// The number of the user's file that `span` is in, and where it starts there.
    pub fn position(&self, span: Span) -> Option<(usize, Position)> {
        let file = span.file.user_index()?;
        Some((file, self.files[file].lines.position(span.start)))
    }

    /// The place that the program itself is told, which `#sourceLocation` can change.
    pub(crate) fn source_location(&self, span: Span) -> SourceLocation {
        let Some((file, Position { line, column })) = self.position(span) else { return SourceLocation::default() };
        let file = &self.files[file];
        let directive = file.directives.iter().rfind(|directive| directive.offset < span.start);
        let (path, line) = match directive {
            Some(ast::SourceLocation { offset, place: Some((path, first)) }) => {
                (path, i128::from(*first) + i128::from(line - file.lines.line(*offset)) - 1)
            }
            _ => (&file.path, line.into()),
        };
        let module = self.modules.get(self.modules.of_file(span.file)).name;
        SourceLocation {
            path: path.clone(),
            file_id: format!("{module}/{}", file_name(path)),
            line,
            column: column.into(),
        }
    }
}

pub(crate) fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}
