//! What the words of a dump mean. Only those that it uses are explained.

use std::fmt::{self, Formatter};

use crate::Palette;
use crate::palette::paint;

/// The text that shows a word to be in use, the word, and its meaning.
const ENTRIES: &[(&str, &str, &str)] = &[
    ("@owned", "@owned", "the value has a count of its own, which must be released or handed on"),
    ("@guaranteed", "@guaranteed", "the value is borrowed: something else keeps its object alive"),
    ("load [take]", "load [take]", "moves a value out of memory with its count, and leaves the place empty"),
    ("store [init]", "store [init]", "moves a value with its count into an empty place"),
    ("\".1, ", "\"text\".0, .1", "the two words of a string; one of up to 15 bytes has no object to count"),
    ("begin_cow_mutation", "begin_cow_mutation", "asks whether storage is unique; if not, a write must copy it first"),
    ("= is_unique", "is_unique", "asks whether this is the only strong reference to an object"),
    ("alloc_ref [stack]", "alloc_ref [stack]", "an object that dies before its function returns, so it needs no heap"),
    ("$_Frame", "$_Frame", "an async function that has to wait returns a frame, and is called again with it to go on"),
    ("%frame.", "%frame.x", "where a frame keeps `x`; only `--all` shows a frame's bookkeeping"),
    ("$_ActorState", "$_ActorState", "an actor that the task is on or must go back to, or nil for any other executor"),
    ("removed: ", "removed", "counting that `--stage naive` has here; the tags name the pass, and why that is safe"),
    ("the retain and 2 releases", "2 releases", "one retain has a release on each path that leads out"),
    (", anchored]", "anchored", "another strong reference holds the object throughout, so it cannot die sooner"),
    (", unobservable]", "unobservable", "no deinit, weak reference or uniqueness check can tell when the object dies"),
    ("[promote", "promote", "keeps local variables out of memory, so that reading one copies nothing"),
    ("[borrow", "borrow", "uses a reference without a count of its own while something else holds the object"),
    ("[move-out", "move-out", "takes the count from a place that is about to be overwritten"),
    ("[own-parameters", "own-parameters", "lets a caller hand its count to a function that keeps the argument"),
    ("[split", "split", "lets a value have its count for only a part of its life"),
    ("[shorten", "shorten", "ends a lifetime at its last use"),
    ("[unweaken", "unweaken", "reads a weak or unowned reference as the strong one that it was made from"),
    ("[lend", "lend", "lets a closure borrow what it captures"),
    ("[insert", "insert", "places the counting that is left, and moves a count where it need not be copied"),
    ("[inline", "inline", "replaces a call with the code of the function"),
    ("[forward-loads", "forward-loads", "reuses a value that was read or written before"),
    ("[scalarize", "scalarize", "turns an object that never leaves its function into variables"),
    ("[simplify", "simplify", "works out what is constant, and drops code that cannot run or has no effect"),
    ("[prune", "prune", "drops functions that nothing calls"),
];

pub(super) fn write(f: &mut Formatter, dump: &str, palette: Palette) -> fmt::Result {
    let used: Vec<_> = ENTRIES.iter().filter(|(sign, ..)| dump.contains(sign)).collect();
    let Some(width) = used.iter().map(|(_, word, _)| word.len()).max() else { return Ok(()) };
    writeln!(f, "\n{}", paint(palette.faint, "// Legend"))?;
    used.iter().try_for_each(|(_, word, meaning)| {
        writeln!(f, "{}", paint(palette.faint, format!("//   {word:width$}  {meaning}")))
    })
}
