//! Cuts a failing program down to the lines that matter.

/// Deletes lines and blocks for as long as `still_fails` holds. It must not hold for a program that does not compile.
pub fn shrink(program: &str, still_fails: impl Fn(&str) -> bool) -> String {
    let mut lines: Vec<_> = program.lines().collect();
    loop {
        let before = lines.len();
        // From the end, so that uses go before the declarations that they need.
        for start in (0..before).rev() {
            let Some(end) = block_end(&lines, start) else { continue };
            let without_block = [&lines[..start], &lines[end + 1..]].concat();
            let without_braces =
                (end > start).then(|| [&lines[..start], &lines[start + 1..end], &lines[end + 1..]].concat());
            if let Some(smaller) =
                [without_block].into_iter().chain(without_braces).find(|lines| still_fails(&lines.join("\n")))
            {
                lines = smaller;
            }
        }
        if lines.len() == before {
            return lines.join("\n") + "\n";
        }
    }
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
