//! Programs of loops over arrays of numbers, for the passes that move checks out of loops and for the vectoriser.
//!
//! The arrays share buffers, and the loops copy, replace and grow them as they go. Indices stay in range until the last
//! call, which may get an array that is too short.

use fastrand::Rng;

/// Each rule's name stands between backticks for one of its choices.
const GRAMMAR: &[(&str, &[&str])] = &[
    (
        "loop",
        &[
            "for i in 4..<n {\n`body`\n}",
            "for i in 4..<n {\n`store`\n}",
            "for i in 4...n {\n`body`\n}",
            "for i in (4..<n).reversed() {\n`store`\n}",
            "for i in stride(from: n, through: 4, by: -1) {\n`body`\n}",
            "for i in stride(from: 4, to: n, by: r + 1) {\n`body`\n}",
            "for i in 4..<`array`.count / 2 {\n`body`\n}",
            "for _ in 0..<2 {\nfor i in 4..<7 {\n`body`\n}\n}",
            "for r in 0..<2 {\n`share`\nfor i in 4..<n {\n`body`\n}\n}",
            "var j = 3\nwhile j < n {\nj += 1\nlet i = j\n`body`\n}",
        ],
    ),
    ("body", &["`store`", "`store`\n`store`", "`store`\n`statement`", "`statement`\n`store`"]),
    (
        "statement",
        &[
            "total = total `+` `value`",
            "if `test` {\n`store`\n}",
            "if `test` {\n`share`\n}",
            "if `test` { break }",
            "if `test` { continue }",
            "if i == 9 { `array`.append(k) }",
            "do {\nlet old = `any`\n`store`\ntotal = total `+` old[`index`]\n}",
            "`array`.swapAt(i, `index`)",
            "`share`",
        ],
    ),
    (
        "share",
        &["kept = `any`", "`array` = b", "grid.rows[0] = `any`", "grid.save()", "total = total `+` first(`any`)"],
    ),
    ("store", &["`array`[`index`] = `value`", "`array`[i] = `value`", "`array`[`index`] `+`= `value`"]),
    ("array", &["a", "a", "local", "local", "fresh", "shared", "grid.cells", "grid.rows[r]", "grid.rows[1]"]),
    ("any", &["`array`", "`array`", "b"]),
    ("index", &["i", "i", "i + 1", "i - 1", "i - 4", "i + d", "i - d", "2 * i", "n + 4 - i", "d + 4"]),
    ("value", &["`term`", "`term` `op` `term`", "(`term` `op` `term`) `op` `term`", "max(`term`, `term`)"]),
    ("term", &["`any`[`index`]", "`any`[i]", "`any`[i]", "k", "3"]),
    ("test", &["i == 6", "i % 5 == 0", "d > 0", "`any`[`index`] > k"]),
];

/// Each type, with the addition that never traps and the other operators.
const TYPES: &[(&str, &str, &[&str])] = &[
    ("Int", "&+", &["&+", "&-", "^", "+", "-", "&*"]),
    ("Int32", "&+", &["&+", "&*", "|", "+", "-"]),
    ("UInt16", "&+", &["&+", "&-", "&*", "&", "&>>", "+"]),
    ("UInt8", "&+", &["&+", "&-", "^", "&"]),
    ("Double", "+", &["+", "-"]),
];

const PROGRAM: &str = "var shared: [T] = [], kept: [T] = []
final class Grid {
var cells: [T] = [], rows: [[T]] = [], saved: [[T]] = []
func save() { saved = rows }
}
@inline(never) func first(_ values: [T]) -> T { values[4] }
@inline(never) func digest(_ values: [T]) -> Int { values.reduce(0) { $0 &* 31 &+ Int(`bits`) } }
@inline(never) func kernel(_ a: inout [T], _ b: [T], _ grid: Grid, _ n: Int, _ d: Int, _ r: Int, _ k: T) {
var local = a, fresh = [T](repeating: 1, count: b.count), total: T = 0
do {
`loop`
}
do {
`loop`
}
print(digest(local), digest(fresh), digest([total]))
}
func run() {
for (round, n) in [4, 7, 12, 21, 37, 40].enumerated() {
let b = (0..<2 * n + 12).map { T($0 * 7 % 23) }, grid = Grid()
var a = round == 5 ? Array(b.prefix(`length`)) : b
(grid.cells, grid.rows, shared) = (b, [b, b], b)
for d in [round - 4, 1] {
kernel(&a, round % 2 == 0 ? b : grid.cells, grid, n, d, round % 2, T(round + 5))
print(([a, b, shared, kept, grid.cells] + grid.rows + grid.saved).map(digest))
}
}
}
run()
";

pub(super) fn program(rng: &mut Rng) -> String {
    let (name, add, operators) = TYPES[rng.usize(..TYPES.len())];
    let bits = if name == "Double" { "truncatingIfNeeded: $1.bitPattern" } else { "$1" };
    let lengths = ["100", "100", "41", "30"];
    let own = [("+", &[add][..]), ("op", operators), ("bits", &[bits]), ("length", &lengths)];
    format!("typealias T = {name}\n{}", expand(PROGRAM, &[GRAMMAR, &own].concat(), rng))
}

fn expand(text: &str, rules: &[(&str, &[&str])], rng: &mut Rng) -> String {
    let expand_part = |(index, part): (usize, &str)| match rules.iter().find(|rule| index % 2 == 1 && rule.0 == part) {
        Some((_, choices)) => expand(choices[rng.usize(..choices.len())], rules, rng),
        None => part.to_owned(),
    };
    text.split('`').enumerate().map(expand_part).collect()
}
