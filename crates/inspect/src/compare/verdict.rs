//! Whether two runs did the same, and who is to blame if not.

use itertools::{EitherOrBoth, Itertools};
use serde::Serialize;

/// What a comparison of two runs' behaviour shows.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "verdict", content = "difference", rename_all = "snake_case")]
pub enum Verdict {
    /// They printed the same and ended alike.
    Same,
    /// They did not, which is a fault in the optimiser.
    Different(Difference),
    /// They did not, but the program starts threads, whose order no run can repeat.
    Scheduling(Difference),
    /// They did not, but neither do two naive runs.
    Unrepeatable(Difference),
    /// They did not, because one ran out of stack or memory.
    Exhausted(Difference),
}

/// The first line at which two runs part.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Difference {
    /// The line of output, counted from 1.
    pub line: usize,
    /// What the naive run printed there, or how it ended.
    pub naive: String,
    /// What the optimised run printed there, or how it ended.
    pub optimized: String,
}

impl Difference {
    /// Compares two runs, each given as its output and a few words on how it ended.
    pub fn between(naive: (&[u8], &str), optimized: (&[u8], &str)) -> Option<Self> {
        if naive == optimized {
            return None;
        }
        let [naive_lines, optimized_lines] =
            [naive.0, optimized.0].map(|text| text.split_inclusive(|&byte| byte == b'\n'));
        let mut pairs = naive_lines.zip_longest(optimized_lines).map(EitherOrBoth::left_and_right).peekable();
        let same_lines = pairs.peeking_take_while(|(naive, optimized)| naive == optimized).count();
        let (naive_line, optimized_line) = pairs.next().unwrap_or_default();
        let show = |line: Option<&[u8]>, ending: &str| match line {
            Some(line) => format!("{:?}", String::from_utf8_lossy(line)),
            None => ending.to_owned(),
        };
        Some(Self {
            line: same_lines + 1,
            naive: show(naive_line, naive.1),
            optimized: show(optimized_line, optimized.1),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_the_first_line_or_ending_that_differs() {
        let between = |naive, optimized| Difference::between(naive, optimized).map(|d| (d.line, d.naive, d.optimized));
        assert_eq!(between((b"a\n", "ends"), (b"a\n", "ends")), None);
        assert_eq!(between((b"a\nb\n", "ends"), (b"a\n", "traps")), Some((2, r#""b\n""#.into(), "traps".into())));
        assert_eq!(between((b"a\n", "ends"), (b"a\n", "traps")), Some((2, "ends".into(), "traps".into())));
    }
}
