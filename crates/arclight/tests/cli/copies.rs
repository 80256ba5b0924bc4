//! `explain` on programs that copy collections: each kind of advice is offered, and following it ends the copying.

use serde_json::Value;

use crate::piped;

const DECLARATIONS: &str = "enum State { case idle, loaded([Int]) }
    struct Order { var lines: [Int] = [] }
    func adding(_ x: Int, to list: [Int]) -> [Int] { var result = list; result.append(x); return result }
    func add(_ x: Int, to list: inout [Int]) { list.append(x) }
    final class Store {
        var state = State.loaded([]), items: [Int] = [], text = \"\", past: [[Int]] = [], saved: [Int] = []
        var tables: [String: [Int]] = [:], orders: [String: Order] = [:], grid = [[Int]](repeating: [0], count: 9)
        var computed: [Int] { get { items } set { items = newValue } }
        var watched: [Int] = [] { didSet { precondition(oldValue.count < watched.count) } }
        var glanced: [Int] = [] { didSet { precondition(!glanced.isEmpty) } }";

/// The body of a method that is called with `x` from 0 to 99, what `explain` must say of it, and the body as advised.
const CASES: [(&str, [&str; 2], &str); 14] = [
    (
        "saved = items; items.append(x)",
        ["with `Store.saved`", "If `Store.saved` need not keep"],
        "saved = items; saved = []; items.append(x)",
    ),
    (
        "if case .loaded(var all) = state { all.append(x); state = .loaded(all) }",
        ["`all` shares its storage with the payload of `Store.state`", "set `state` to another case"],
        "if case .loaded(var all) = state { state = .idle; all.append(x); state = .loaded(all) }",
    ),
    (
        "var rows = tables[\"a\"] ?? []; rows.append(x); tables[\"a\"] = rows",
        ["`rows` shares its storage with `Store.tables[…]`", "`tables[key, default: []].append(…)`"],
        "tables[\"a\", default: []].append(x)",
    ),
    (
        "var order = orders[\"a\"] ?? Order(); order.lines.append(x); orders[\"a\"] = order",
        ["with `Store.orders[…].lines`", "`orders[key, default: …].lines.append(…)`"],
        "orders[\"a\", default: Order()].lines.append(x)",
    ),
    (
        "var row = grid[x % 9]; row[0] = x; grid[x % 9] = row",
        ["100 copies on write of `[Int]`, 800 bytes in all: ", "`grid[i][j] = …`"],
        "if x == 0 { grid = (0..<9).map { [$0] } }; grid[x % 9][0] = x",
    ),
    (
        "var all = items; all.append(x); items = all",
        ["99 copies on write of `[Int]`, 39.6 kB in all, which grows quadratically", "`items.append(…)`"],
        "items.append(x)",
    ),
    ("computed.append(x)", ["`Store.items` still holds", "on the stored `items`"], "items.append(x)"),
    ("watched.append(x)", ["`Store.watched` still holds", "does without `oldValue`"], "glanced.append(x)"),
    (
        "var list = [x]; list = adding(x, to: list)",
        ["`result` shares its storage with `list`", "as `inout`"],
        "var list = [x]; add(x, to: &list)",
    ),
    (
        "var list = [x]; for (i, y) in list.enumerated() { list[i] = y }",
        ["with a `for` loop", "`0..<list.count`"],
        "var list = [x]; for i in 0..<list.count { list[i] += 1 }",
    ),
    (
        "past.append(items); items.append(x)",
        ["with `Store.past[…]`", "both values live on"],
        "past.append([items.count]); items.append(x)",
    ),
    ("items = items + [x]", ["builds a new `[Int]` 100 times", "`+=` or `append`"], "items += [x]"),
    (
        "text = text + \"sixteen letters.\"",
        ["builds a new `String`", "`+=` or `append`"],
        "text += \"sixteen letters.\"",
    ),
    (
        "if x == 0 { items = (0..<100).reduce([]) { $0 + [$1] } }",
        ["grows quadratically", "`reduce(into: []) { $0 += … }`"],
        "if x == 0 { items = (0..<100).reduce(into: []) { $0 += [$1] } }",
    ),
];

fn program<'a>(bodies: impl Iterator<Item = &'a str>) -> String {
    let (methods, calls): (String, String) = (0..)
        .zip(bodies)
        .map(|(n, body)| {
            let call = format!("do {{ let store = Store(); for x in 0..<100 {{ store.case{n}(x) }} }}\n");
            (format!("func case{n}(_ x: Int) {{ {body} }}\n"), call)
        })
        .unzip();
    format!("{DECLARATIONS}\n{methods}}}\n{calls}")
}

fn copies(json: &Value) -> Vec<&Value> {
    json["lines"].as_array().unwrap().iter().flat_map(|line| line["copying"].as_array().unwrap()).collect()
}

#[test]
fn each_kind_of_copy_gets_its_holder_and_its_advice() {
    let source = program(CASES.iter().map(|case| case.0));
    let (text, json) = (piped("explain -", &source).exits(0).out, piped("explain - --format json", &source).json());
    let copies = copies(&json);
    for (body, [finding, advice], _) in CASES {
        let is_offered = copies.iter().any(|copying| copying["advice"].as_str().is_some_and(|it| it.contains(advice)));
        assert!(text.contains(finding) && is_offered, "{body}\n{text}\n{copies:#?}");
    }
    assert_eq!(copies.len(), CASES.len(), "{text}");
}

#[test]
fn following_the_advice_ends_the_copying() {
    let json = piped("explain - --format json", &program(CASES.iter().map(|case| case.2))).exits(0).json();
    assert_eq!(copies(&json), [] as [&Value; 0]);
}

#[test]
fn a_copy_comes_first_although_the_optimiser_avoids_it() {
    let done = piped("explain -", &program([CASES[1].0].into_iter())).exits(0).prints("since line 11");
    assert!(done.out.starts_with("Under Swift's rules this run makes 99 copies"), "{}", done.out);
    done.prints("1. line 11, in Store.case0(_:)").prints("Arclight's optimizer makes no copy here");
}
