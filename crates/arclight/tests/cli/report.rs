//! `arclight report`, and its page in headless Chromium.
//!
//! The browser is `$CHROMIUM`, or `chromium` on the path. Where neither is there, the tests that need one say so and
//! pass; `.ci/run` sets the variable, which makes it a failure.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

use crate::{arclight, command, finish, piped};

const BROWSER_FLAGS: [&str; 9] = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--window-size=1366,768",
];

/// What a script may use to act as a reader does.
const DRIVER: &str = r#"
    const all = (selector) => [...document.querySelectorAll(selector)];
    const text = (selector) => all(selector).map((element) => element.textContent).join("\n");
    const press = (key) => document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
    const click = (selector) => all(selector)[0].click();
    const tab = (name) => click(`[data-view=${name}]`);
    const places = () => all("[data-name]").map((box) => [box.dataset.name, box.getAttribute("transform")]);
"#;

fn page_of(arguments: &str) -> String {
    arclight(&format!("report -o - {arguments}")).exits(0).out
}

/// Opens the page, runs the body of a function in it, and gives what that returns. Any error in the page fails.
fn drive(page: &str, script: &str) -> Option<Value> {
    let folder = tempfile::tempdir().unwrap();
    let watch = "<head><script>const errors = []; onerror = (message) => errors.push(message);</script>";
    let finish = "document.body.textContent = encodeURIComponent(JSON.stringify({ errors, result }))";
    let script = format!(
        "<script>let result; {{ {DRIVER} try {{ result = (() => {{ {script} }})() }} catch (error) {{ errors.push(error.stack) }} }} {finish}</script>"
    );
    fs::write(folder.path().join("page.html"), page.replacen("<head>", watch, 1) + &script).unwrap();

    let chosen = std::env::var_os("CHROMIUM");
    let mut browser = Command::new(chosen.as_deref().unwrap_or("chromium".as_ref()));
    browser.args(BROWSER_FLAGS).arg(format!("--user-data-dir={}", folder.path().join("profile").display()));
    // Chromium has no sandbox for root.
    browser.args((fs::metadata(folder.path()).unwrap().uid() == 0).then_some("--no-sandbox"));
    let output = match browser.arg("--dump-dom").arg(folder.path().join("page.html")).output() {
        Err(error) if chosen.is_none() => {
            eprintln!("the page was not tested, because `chromium` does not start: {error}");
            return None;
        }
        output => output.unwrap(),
    };
    let dom = String::from_utf8(output.stdout).unwrap();
    let body = dom.rsplit_once("<body>").and_then(|(_, body)| body.split_once("</body>"));
    let (body, _) = body.unwrap_or_else(|| panic!("no page: {}", String::from_utf8_lossy(&output.stderr)));
    let mut answer: Value = serde_json::from_slice(&percent_decoded(body)).unwrap();
    assert_eq!(answer["errors"], json!([]));
    Some(answer["result"].take())
}

fn percent_decoded(text: &str) -> Vec<u8> {
    let escapes = text.split('%').skip(1);
    escapes
        .flat_map(|part| [u8::from_str_radix(&part[..2], 16).unwrap()].into_iter().chain(part[2..].bytes()))
        .collect()
}

#[test]
fn stepping_keeps_boxes_in_place_and_ends_on_the_leaked_cycle() {
    let script = r##"
        const seen = new Map(), leakedAt = [];
        let moved = 0;
        while (!all("#next")[0].disabled) {
            press("ArrowRight");
            for (const [name, place] of places()) {
                moved += seen.has(name) && seen.get(name) !== place;
                seen.set(name, place);
            }
            leakedAt.push(all(".edge.leaked").length);
        }
        const end = { output: text("#output pre"), counts: text("[data-name='Person#1'] .counts") };
        Object.assign(all("#slider")[0], { value: 3 }).dispatchEvent(new Event("input"));
        press("ArrowLeft");
        return { moved, names: [...seen.keys()].sort(), leaked: [leakedAt[3], leakedAt.at(-1)], ...end, line: text("#memory .chosen").trim() };
    "##;
    let Some(seen) = drive(&page_of("samples/cycle.swift"), script) else { return };
    let expected = json!({
        "moved": 0, "names": ["Apartment#1", "Person#1", "moveIn()"], "leaked": [0, 2], "output": "done\n",
        "counts": "1strong0unowned0weak", "line": "let apartment = Apartment()",
    });
    assert_eq!(seen, expected);
}

#[test]
fn a_threaded_program_can_be_stepped_through() {
    let source = "import Dispatch
        final class Node { var next: Node? }
        func work() { let node = Node(); node.next = node }
        let group = DispatchGroup()
        for _ in 0..<3 { DispatchQueue.global().async(group: group) { work() } }
        group.wait()
        print(\"joined\")";
    let script = r##"
        while (!all("#next")[0].disabled) press("ArrowRight");
        const nodes = places().map(([name]) => name).filter((name) => name.startsWith("Node")).sort();
        return { nodes, leaked: all(".edge.leaked").length, output: text("#output pre") };
    "##;
    let Some(seen) = drive(&piped("report - -o -", source).exits(0).out, script) else { return };
    assert_eq!(seen, json!({ "nodes": ["Node#1", "Node#2", "Node#3"], "leaked": 3, "output": "joined\n" }));
}

#[test]
fn strengths_look_different_and_columns_are_linked() {
    let script = r##"
        while (!all(".edge.unowned").length || !all(".edge.weak").length) press("ArrowRight");
        const dashes = new Set(all(".edge path").map((path) => getComputedStyle(path).strokeDasharray)).size;
        const tables = all(".side-table").length;
        const background = () => getComputedStyle(document.body).backgroundColor, before = background();
        click("#theme");
        tab("code");
        click("#naive .retain.removed");
        const lines = new Set(all("#code .chosen").map((row) => row.dataset.line)).size;
        const struck = getComputedStyle(all("#naive .removed .op")[0]).textDecorationLine;
        const reasons = all("#reasons tr").length > 0 && all("#code-source .chosen").length === 1;
        tab("counts");
        return { dashes, tables, themed: background() !== before, lines, struck, reasons, bars: all(".bar").length > 6 };
    "##;
    let Some(seen) = drive(&page_of("samples/three_strengths.swift"), script) else { return };
    let expected = json!({ "dashes": 3, "tables": 1, "themed": true, "lines": 1, "struck": "line-through", "reasons": true, "bars": true });
    assert_eq!(seen, expected);
}

#[test]
fn names_source_and_output_stay_text() {
    let source = "// </script><img src=x onerror=\"alert(1)\"> <!-- '따옴표' {{data}} {{script}}\n\
        final class 노드 { var 다음: 노드? }\n\
        func f() { let 하나 = 노드(); 하나.다음 = 하나; print(\"</script><b>\\\"안녕\\\"</b> &amp;\") }\n\
        f()";
    let folder = tempfile::tempdir().unwrap();
    let name = "\"한글'</script>.swift";
    fs::create_dir(folder.path().join(Path::new(name).parent().unwrap())).unwrap();
    fs::write(folder.path().join(name), source).unwrap();
    let page = finish(command(&format!("report {name} -o -")).current_dir(&folder), "").exits(0).out;
    assert_eq!(page.matches("</script>").count(), 2);
    assert!(!page.contains("://"), "the page refers to the network");

    let script = r##"
        press("End");
        const graph = places().map(([name]) => name);
        ["code", "counts", "leaks"].forEach(tab);
        const shown = { file: text("#file"), source: text("#code-source .row"), output: text("#output pre") };
        return { ...shown, graph, injected: all("img, #output b").length, fix: text(".fix code") };
    "##;
    let Some(seen) = drive(&page, script) else { return };
    assert_eq!([&seen["file"], &seen["source"], &seen["output"]], [name, source, "</script><b>\"안녕\"</b> &amp;\n"]);
    assert_eq!([&seen["graph"], &seen["injected"]], [&json!(["노드#1"]), &json!(0)]);
    assert!(seen["fix"].as_str().unwrap().contains("노드.다음"), "{seen}");
}

#[test]
fn a_large_run_is_grouped_and_capped_and_says_so() {
    let page = page_of("tests/programs/leaks/many_small_cycles.swift -- 20000");
    assert!(page.len() < 3 << 20, "{} bytes", page.len());
    let script = r##"press("End"); tab("leaks"); return [places().length, text("#limits"), text("#leaks h3")];"##;
    let Some(seen) = drive(&page, script) else { return };
    let limits = seen[1].as_str().unwrap();
    assert!(
        seen[0].as_u64().unwrap() < 30 && limits.contains("first 2,000 steps") && limits.contains("grouped"),
        "{seen}"
    );
    assert!(seen[2].as_str().unwrap().starts_with("20,000 cycles"), "{seen}");
}

#[test]
fn a_program_that_traps_or_does_nothing_still_has_a_page() {
    let script = r##"press("End"); ["code", "counts", "leaks"].forEach(tab); return text("#output pre");"##;
    let trapped = arclight("report samples/dangling_unowned.swift -o -").exits(4).out;
    let Some(output) = drive(&trapped, script) else { return };
    assert!(output.as_str().unwrap().contains("trap[unowned]"), "{output}");
    assert_eq!(drive(&piped("report - -o -", "").exits(0).out, script), Some(json!("")));
}

#[test]
fn a_failed_report_leaves_the_file_as_it_was() {
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments, input| finish(command(arguments).current_dir(&folder), input);
    let read = |name| fs::read_to_string(folder.path().join(name)).unwrap();
    fs::write(folder.path().join("page.html"), "old").unwrap();
    fs::write(folder.path().join("one.swift"), "print(1)").unwrap();
    fs::write(folder.path().join("no_main.air"), "air 1 uncounted").unwrap();

    run("report - -o page.html", "let x: Int = true").exits(1);
    run("report no_main.air -o page.html", "").exits(1);
    run("report missing.swift -o page.html", "").exits(2);
    run("report one.swift -o missing/page.html", "").exits(2).reports("cannot write missing/page.html");
    run("report one.swift -o one.swift", "").exits(2).reports("it is the program itself");
    assert_eq!((&*read("page.html"), &*read("one.swift")), ("old", "print(1)"));

    run("report one.swift -o page.html", "").exits(0);
    assert!(read("page.html").starts_with("<!doctype html>"));
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 3);
}

#[test]
fn a_removed_retain_never_has_the_reason_of_another() {
    let source = "final class Item { var id = 0 }
        final class Store {
            var items: [Item] = [], index: [Int: Item] = [:]
            func add(_ item: Item) {
                items.append(item)
                index[item.id] = item
            }
        }
        do { let store = Store(); for _ in 0..<4 { store.add(Item()) }; print(store.items.count) }";
    let page = piped("report - -o -", source).exits(0).out;
    let rows: Vec<_> = page.split("{\"kind\":").filter(|row| row.contains("_re") && row.contains("%item\"")).collect();
    assert!(!rows.is_empty());
    assert!(rows.iter().all(|row| !row.contains("is overwritten next")), "{rows:#?}");
}

#[test]
fn the_last_step_is_the_trap_and_long_titles_keep_their_number() {
    let source = "final class AClassWithAVeryLongName { var next: AClassWithAVeryLongName? }
        let object = AClassWithAVeryLongName()
        _ = object.next!";
    let script = r##"press("End");
        return [text("#memory .chosen").trim(), all("[data-name^=AClass] .title")[0].firstChild.textContent];"##;
    let Some(seen) = drive(&piped("report - -o -", source).exits(4).out, script) else { return };
    assert_eq!(seen[0], "_ = object.next!");
    assert!(seen[1].as_str().unwrap().ends_with("…#1"), "{seen}");
}

#[test]
fn lines_are_shown_with_their_files() {
    let node = "final class Node { var next: Node? }\nfunc tie(_ node: Node) {\n    node.next = node\n}\n";
    let page =
        crate::with_files("report . -o -", &[("main.swift", "\ntie(Node())"), ("node.swift", node)]).exits(0).out;
    let script = r##"
        const titles = text("#memory-source .function");
        tab("leaks");
        const link = text("#leaks .culprit a"), quoted = all("#leaks .culprit code").at(-1).textContent;
        go("code", Number(all("#leaks .culprit a")[0].hash.split("/")[1]));
        const row = all("#code-source .chosen")[0];
        return { titles, link, quoted, row: [row.dataset.number, row.textContent.trim()], reasons: text("#reasons small").split(": ")[0] };
    "##;
    let Some(seen) = drive(&page, script) else { return };
    let expected = json!({
        "titles": "main.swift\nnode.swift", "link": "node.swift:3", "quoted": "node.next = node",
        "row": ["3", "node.next = node"], "reasons": "node.swift:3",
    });
    assert_eq!(seen, expected);
}
