//! Keeps the documents true. `BLESS=1 cargo test -p arclight --test cli docs` rewrites their examples' output.

use std::fs;
use std::path::PathBuf;

use crate::{arclight, workspace};

/// A line of expected output that stands for any lines.
const ELLIPSIS: &str = "...";

fn documents() -> Vec<PathBuf> {
    let pages = fs::read_dir(workspace().join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = pages.filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    pages.chain(["README.md", "samples/README.md"].map(|name| workspace().join(name))).collect()
}

/// Each `$ arclight ...` in a `console` block prints the lines below it.
#[test]
fn commands_print_what_is_shown() {
    let mut stale = String::new();
    for path in documents() {
        let text = fs::read_to_string(&path).unwrap();
        let (mut lines, mut fresh, mut in_console) = (text.lines().peekable(), String::new(), false);
        while let Some(line) = lines.next() {
            fresh += &format!("{line}\n");
            in_console = line.strip_prefix("```").map_or(in_console, |language| language == "console");
            let Some(arguments) = line.strip_prefix("$ arclight ").filter(|_| in_console) else { continue };
            let is_output = |line: &&str| !line.starts_with("$ ") && !line.starts_with("```");
            let shown: Vec<_> = std::iter::from_fn(|| lines.next_if(is_output)).collect();
            let done = arclight(arguments);
            let output = done.out + &done.err;
            let printed: Vec<_> = output.trim_end().lines().collect();
            let is_true = matches(shown.strip_suffix(&[""]).unwrap_or(&shown), &printed);
            if !is_true {
                stale += &format!("{}: `{line}` now prints:\n{output}\n", path.display());
            }
            fresh.extend(if is_true { shown } else { printed }.iter().map(|line| format!("{line}\n")));
        }
        if std::env::var_os("BLESS").is_some() && fresh != text {
            fs::write(path, fresh).unwrap();
        }
    }
    assert!(stale.is_empty(), "{stale}");
}

fn matches(shown: &[&str], printed: &[&str]) -> bool {
    match shown.split_first() {
        None => printed.is_empty(),
        Some((line, rest)) if line.trim() == ELLIPSIS => {
            (0..=printed.len()).any(|skip| matches(rest, &printed[skip..]))
        }
        Some((line, rest)) => printed.first() == Some(line) && matches(rest, &printed[1..]),
    }
}

#[test]
fn whole_air_modules_are_valid() {
    for path in documents() {
        let text = fs::read_to_string(&path).unwrap();
        let blocks = text.split("```air\n").skip(1).filter_map(|rest| rest.split("```").next());
        for block in blocks.filter(|block| block.starts_with("air ")) {
            arclight::ir::parse(block).unwrap_or_else(|error| panic!("{}: {error}\n{block}", path.display()));
        }
    }
}

#[test]
fn links_lead_to_files() {
    for path in documents() {
        let text = fs::read_to_string(&path).unwrap();
        let prose = text.split("```").step_by(2).flat_map(|part| part.split('`').step_by(2));
        let targets = prose.flat_map(|part| part.split("](").skip(1)).filter_map(|rest| rest.split([')', '#']).next());
        for target in targets.filter(|target| !target.is_empty() && !target.contains("://")) {
            assert!(path.with_file_name(target).exists(), "{} links to {target}", path.display());
        }
    }
}
