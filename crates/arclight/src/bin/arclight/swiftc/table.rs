//! Reads the table that `counter.c` wrote, and charges each call stack to a line of the program.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use arclight::inspect::{SwiftcCounts, SwiftcLine};

/// A row is a key, two counts and five return addresses.
const ROW_WORDS: usize = 8;

/// The optimiser leaves many a retain without a line. It is then charged to the nearest code that has one in the same
/// function, at these distances in bytes. A retain comes before the use that needs it, so later code goes first.
const NEIGHBOURS: [i64; 22] =
    [-1, 0, 4, 8, 12, 16, 24, 32, 48, -8, -16, -32, 64, 96, -64, -96, 144, -144, 256, -256, 512, -512];

/// What debug information says of an address.
#[derive(Default)]
struct Position {
    /// The function that holds the address, after inlining.
    function: String,
    /// The innermost line of the program's own, as the index of its file and its number.
    line: Option<(usize, u32)>,
}

/// `files` are the paths that swiftc was given, each with the name to report. Without `addr2line` there are only totals.
pub fn read(table: &[u8], executable: &Path, files: &[(PathBuf, &str)]) -> SwiftcCounts {
    let words: Vec<_> = table.as_chunks().0.iter().map(|&bytes| u64::from_ne_bytes(bytes)).collect();
    let rows =
        words.as_chunks::<ROW_WORDS>().0.iter().filter(|[_, increments, allocations, ..]| increments + allocations > 0);
    let around = |&address: &u64| NEIGHBOURS.map(|distance| address.saturating_add_signed(distance));
    let addresses = rows.clone().flat_map(|[_, _, _, frames @ ..]| frames).filter(|&&it| it != 0).flat_map(around);
    let positions = locate(executable, &addresses.collect(), files).unwrap_or_default();
    let line_of = |address: &u64| {
        let mut nearby = around(address).into_iter().filter_map(|address| positions.get(&address)).peekable();
        let function = &nearby.peek()?.function;
        nearby.filter(|position| position.function == *function).find_map(|position| position.line)
    };

    let (mut counts, mut lines) = (SwiftcCounts::default(), BTreeMap::new());
    for &[_, increments, allocations, ref frames @ ..] in rows {
        (counts.increments, counts.allocations) = (counts.increments + increments, counts.allocations + allocations);
        if let Some((file, line)) = frames.iter().find_map(line_of) {
            let blank = || SwiftcLine { file: files[file].1.into(), line, increments: 0, allocations: 0 };
            let cost = lines.entry((file, line)).or_insert_with(blank);
            (cost.increments, cost.allocations) = (cost.increments + increments, cost.allocations + allocations);
        }
    }
    counts.lines.extend(lines.into_values());
    counts.lines.sort_by_key(|line| Reverse((line.increments, line.allocations)));
    counts
}

fn locate(executable: &Path, addresses: &BTreeSet<u64>, files: &[(PathBuf, &str)]) -> Option<BTreeMap<u64, Position>> {
    let mut list = tempfile::tempfile().ok()?;
    let text: String = addresses.iter().map(|address| format!("{address:#x}\n")).collect();
    list.write_all(text.as_bytes()).and_then(|()| list.rewind()).ok()?;
    let mut command = Command::new("addr2line");
    let done = command.arg("-afie").arg(executable).stdin(list).stderr(Stdio::null()).output().ok()?;
    Some(parse(&String::from_utf8_lossy(&done.stdout), files))
}

/// `addr2line` prints each address, and then a function and a `FILE:LINE` for each level of inlining, innermost first.
fn parse(text: &str, files: &[(PathBuf, &str)]) -> BTreeMap<u64, Position> {
    let (mut positions, mut address, mut lines) = (BTreeMap::<_, Position>::new(), 0, text.lines());
    while let Some(line) = lines.next() {
        if let Some(next) = line.strip_prefix("0x").and_then(|digits| u64::from_str_radix(digits, 16).ok()) {
            address = next;
            continue;
        }
        let own_line = lines.next().and_then(|place| {
            let (path, number) = place.rsplit_once(':')?;
            let number = number.split(' ').next()?.parse().ok().filter(|&number| number > 0)?;
            // The compiler may have made the path relative, or resolved a link in it.
            let is_meant =
                |(file, _): &(PathBuf, &str)| file.iter().rev().take(2).eq(Path::new(path).iter().rev().take(2));
            Some((files.iter().position(is_meant)?, number))
        });
        let position = positions.entry(address).or_default();
        *position = Position { function: line.into(), line: position.line.or(own_line) };
    }
    positions
}

#[cfg(test)]
mod tests {
    #[test]
    fn takes_the_innermost_line_of_the_programs_own() {
        let text = "0x10\nappend\n/<compiler-generated>:0\nadd\n/t/0/a.swift:7 (discriminator 2)\nmain\n/t/0/a.swift:9\n\
                    0x20\nmain\n/t/0/a.swift:?\n";
        let positions = super::parse(text, &[("/t/0/a.swift".into(), "a.swift")]);
        let found: Vec<_> = positions.values().map(|position| (&*position.function, position.line)).collect();
        assert_eq!(found, [("main", Some((0, 7))), ("main", None)]);
    }
}
