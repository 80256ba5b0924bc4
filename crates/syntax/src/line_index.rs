//! Byte offsets to lines and columns.

/// A line and a column, both counted from one. Columns count Unicode scalars.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position {
    pub line: u32,
    pub column: u32,
}

/// Where each line of a text starts. Lines end with LF, CRLF or a lone CR.
#[derive(Clone, Debug)]
pub struct LineIndex {
    line_starts: Vec<u32>,
    /// Offsets of the bytes that take no column: UTF-8 continuations and a byte-order mark.
    widthless: Vec<u32>,
}

impl LineIndex {
    pub fn new(text: &str) -> LineIndex {
        let bytes = text.as_bytes();
        let mut line_starts = vec![0];
        let mut widthless = Vec::from_iter(text.starts_with('\u{feff}').then_some(0));
        for (offset, &byte) in bytes.iter().enumerate() {
            if byte == b'\n' || (byte == b'\r' && bytes.get(offset + 1) != Some(&b'\n')) {
                line_starts.push(offset as u32 + 1);
            } else if !text.is_char_boundary(offset) {
                widthless.push(offset as u32);
            }
        }
        LineIndex { line_starts, widthless }
    }

    /// The line, counted from one, that holds the byte at `offset`.
    pub fn line(&self, offset: u32) -> u32 {
        self.line_starts.partition_point(|&start| start <= offset) as u32
    }

    pub fn position(&self, offset: u32) -> Position {
        let line = self.line(offset);
        let columns_before = |end| end - self.widthless.partition_point(|&at| at < end) as u32;
        let line_start = self.line_starts[line as usize - 1];
        Position { line, column: columns_before(offset) - columns_before(line_start) + 1 }
    }

    /// How many lines there are. A final line break starts one more, which is empty.
    pub fn line_count(&self) -> u32 {
        self.line_starts.len() as u32
    }

    /// The offset at which `line`, counted from one, starts.
    pub fn line_start(&self, line: u32) -> Option<u32> {
        self.line_starts.get((line as usize).checked_sub(1)?).copied()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_scalars_and_every_kind_of_line_end() {
        let text = "\u{feff}a\r\n값 b\rc\nd";
        let index = LineIndex::new(text);
        let at = |letter| {
            let position = index.position(text.find(letter).unwrap() as u32);
            (position.line, position.column)
        };
        assert_eq!(['a', 'b', 'c', 'd'].map(at), [(1, 1), (2, 3), (3, 1), (4, 1)]);
    }
}
