//! `--swiftc`. The tests that build with it are ignored unless asked for, since they need Swift and take seconds.

use crate::{arclight, command, finish, piped};

#[test]
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
fn without_swiftc_the_option_is_a_clear_error() {
    let done = finish(command("compare samples/list.swift --swiftc").env("PATH", "/nowhere"), "");
    assert_eq!(done.exits(2).reports("needs `swiftc` on the path").out, "");
}

#[test]
fn swiftc_cannot_build_ir() {
    arclight("explain tests/released/air-1/discarded_results.naive.air --swiftc")
        .exits(2)
        .reports("needs Swift source");
}

#[test]
#[ignore = "needs swiftc"]
fn counts_both_builds_by_line_on_the_same_input() {
    let source = "final class Item {}
        var items: [Item] = []
        for _ in 0..<Int(readLine()!)! { items.append(Item()) }
        print(items.count)";
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a.swift"), source).unwrap();
    let json = finish(command("compare a.swift --swiftc --format json").current_dir(&folder), "1000\n").exits(0).json();
    // Unless it is inlined, the initialiser allocates on the line of its class.
    for (build, line) in [("onone", 1), ("o", 3)] {
        let mut lines = json["swiftc"][build]["lines"].as_array().unwrap().iter();
        assert!(lines.any(|cost| cost["line"] == line && cost["allocations"].as_u64() >= Some(1000)), "{json}");
    }
    assert_eq!(json["swiftc"]["o"]["same_output"], true);
}

#[test]
#[ignore = "needs swiftc"]
fn says_when_the_optimised_build_prints_something_else() {
    let source = "var ran = false\nassert({ ran = true; return true }())\nprint(ran)";
    piped("explain - --swiftc", source).exits(0).prints("`swiftc -O` changes what the program prints");
}
