//! `arclight report`: the file, and the data in it. `tests/page` tests the page in browsers.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::{arclight, command, finish, piped};

/// What the page's script is given.
fn data_of(page: &str) -> Value {
    let (_, rest) = page.split_once("id=\"data\">").expect("a block of data");
    serde_json::from_str(rest.split_once("</script>").expect("its end").0).expect("JSON")
}

#[test]
fn names_and_source_cannot_become_markup() {
    let source = "// </script><img src=x> <!-- {{data}} {{script}}";
    let folder = tempfile::tempdir().unwrap();
    let name = "\"한글'</script>.swift";
    fs::create_dir(folder.path().join(Path::new(name).parent().unwrap())).unwrap();
    fs::write(folder.path().join(name), source).unwrap();
    let page = finish(command(&format!("report {name} -o -")).current_dir(&folder), "").exits(0).out;
    assert_eq!(page.matches("</script>").count(), 3);
    assert!(!page.contains("<img") && page.contains("default-src 'none'"));
    let data = data_of(&page);
    assert_eq!([&data["file"], &data["source"][0]], [name, source]);
}

#[test]
fn a_large_run_is_cut_short_and_its_leaks_are_whole() {
    let page = arclight("report -o - tests/programs/leaks/many_small_cycles.swift -- 20000").exits(0).out;
    assert!(page.len() < 3 << 20, "{} bytes", page.len());
    let data = data_of(&page);
    assert_eq!(data["timeline"]["is_cut_short"], true);
    assert!(data["leak_titles"]["cycles"][0].as_str().unwrap().starts_with("20,000 cycles"));
}

#[test]
fn a_program_that_traps_still_has_a_page() {
    let page = arclight("report samples/dangling_unowned.swift -o -").exits(4).out;
    assert_eq!(data_of(&page)["trap"]["line"], json!(20));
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
