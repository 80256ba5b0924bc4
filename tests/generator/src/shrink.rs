//! Cuts a failing program down to the lines that matter.

/// Deletes lines, blocks and braces for as long as the program still fails.
///
/// `first_failing` is given some smaller programs, and says which is the first that fails in the same way. Most of them
/// do not compile.
pub fn shrink(program: &str, mut first_failing: impl FnMut(&[String]) -> Option<usize>) -> String {
    let mut lines: Vec<_> = program.lines().collect();
    // A round goes from the end, so that uses go before the declarations that they need.
    let (mut end, mut has_shrunk) = (lines.len(), false);
    loop {
        let mut cuts: Vec<_> = (0..end).rev().flat_map(|start| cuts_at(&lines, start)).collect();
        let texts: Vec<_> = cuts.iter().map(|(_, rest)| rest.join("\n") + "\n").collect();
        match first_failing(&texts) {
            Some(index) => ((end, lines), has_shrunk) = (cuts.swap_remove(index), true),
            None if has_shrunk => (end, has_shrunk) = (lines.len(), false),
            None => return lines.join("\n") + "\n",
        }
    }
}

/// The program without the line or block at `start`, and without just that block's braces.
fn cuts_at<'a>(lines: &[&'a str], start: usize) -> Vec<(usize, Vec<&'a str>)> {
    let Some(end) = block_end(lines, start) else { return Vec::new() };
    let without_block = [&lines[..start], &lines[end + 1..]].concat();
    let is_nested_block = end > start && lines[start].starts_with(' ');
    let without_braces = is_nested_block.then(|| [&lines[..start], &lines[start + 1..end], &lines[end + 1..]].concat());
    [without_block].into_iter().chain(without_braces).map(|rest| (start, rest)).collect()
}

/// The line on which the braces that open at `start` are all closed.
fn block_end(lines: &[&str], start: usize) -> Option<usize> {
    let mut depth = 0_usize;
    for (index, line) in lines.iter().enumerate().skip(start) {
        depth = (depth + line.matches('{').count()).checked_sub(line.matches('}').count())?;
        if depth == 0 {
            return Some(index);
        }
    }
    None
}
