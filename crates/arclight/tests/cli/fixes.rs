//! Applies the fixes that `arclight leaks` offers to every test program with a finding, and expects it to go.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use serde_json::Value;

use crate::leaks::items;
use crate::{piped, workspace};

/// The edits that [`by_rule`] cannot make: a program, the action of the fix, the text to change, and what it becomes.
/// `{}` stands for the old text.
#[rustfmt::skip]
const EDITS: &[(&str, &str, &str, &str)] = &[
    ("accept_loop_keeps_stopped_server", "wake", "bell.isOpen = false", "{}; bell.rung.signal(); queue.sync { }"),
    ("assign_to_published_needs_no_bag", "capture_weakly", r"subscription = text.assign(to: \.display, on: self)", "text.assign(to: &$display)"),
    ("block_observer_survives_remove_self", "remove_observer", "default.removeObserver(self)", "default.removeObserver(token!)"),
    ("cached_value_points_back_at_owner", "weak", "let atlas: Atlas\n    init(_ key: String, atlas: Atlas) { self.key = key; self.atlas = atlas }\n    deinit { print(\"deinit Tile\", key, \"of\", atlas.region) }", "weak var atlas: Atlas?\n init(_ key: String, atlas: Atlas) { self.key = key; self.atlas = atlas }\n deinit { print(atlas?.region ?? key) }"),
    ("cancellable_captured_by_own_sink", "clear", "cancellable = sink", "defer { cancellable = nil }; {}"),
    ("cancelled_async_let_drops_continuation", "wake", "if resumeOnCancel", "do"),
    ("combine_assign_on_self", "capture_weakly", r"assign(to: \.canPour, on: self)", "sink { [weak self] in self?.canPour = $0 }"),
    ("completion_releases_assign_target", "capture_weakly", r"assign(to: \.text, on: self)", "sink { [weak self] in self?.text = $0 }"),
    ("cycle_under_a_waiting_task_is_held", "cancel", "if hangUp {", "if !hangUp { task.cancel(); await task.value } else {"),
    ("dispatch_source_handler_holds_view", "cancel", "firstFrame.signal()", "clock.cancel(); {}"),
    ("dispatch_timer_cancel_frees_handler", "cancel", "if stopping { heartbeat.stop() }", "heartbeat.stop()"),
    ("flat_map_closure_holds_model", "capture_weakly", "{ self.service", "{ [unowned self] in self.service"),
    ("lazy_value_versus_lazy_closure", "capture_weakly", "String = {", "{} [unowned self] in"),
    ("listener_on_a_stream_never_finished", "cancel", "case .walkAway: break", "case .walkAway: market.finish()"),
    ("listener_on_a_stream_never_finished", "capture_weakly", "listener = Task {", "{} [weak self] in var symbol: String { self?.symbol ?? \"\" }"),
    ("method_as_timer_block_holds_board", "capture_weakly", "block: refresh", "block: { [weak self] in self?.refresh($0) }"),
    ("method_as_timer_block_holds_board", "invalidate", "timer.fire()", "{}; timer.invalidate()"),
    ("method_reference_stored_in_child", "capture_weakly", "= adjust", "= { [weak self] in self?.adjust($0) }"),
    ("nested_function_bypasses_capture_list", "capture_weakly", "onPush = { [weak self] in", "{} func recordPass() { }"),
    ("observer_holds_owner", "remove_observer", "Panel(\"sidebar\").observe()", "do { let it = Panel(\"\"); it.observe(); NotificationCenter.default.removeObserver(it.token!); it.token = nil }"),
    ("overwritten_token_leaves_observer", "remove_observer", "func appear(with chime: Chime) {", "{} if let token { NotificationCenter.default.removeObserver(token) }"),
    ("recursive_closure_variable", "clear", "digits = {", "defer { digits = nil }; {}"),
    ("repeating_timer_holds_slideshow", "invalidate", "slide += 1", "{}; if slide == 2 { timer?.invalidate() }"),
    ("stored_publisher_holds_its_owner", "capture_weakly", "compactMap(hint)", "compactMap { [weak self] in self?.hint(for: $0) }"),
    ("struct_captured_by_its_own_field", "capture_weakly", "Whole() { alarm.action = {", "{} [text] in"),
    ("task_holds_owner", "cancel", "print(\"closing\", name)", "inbox.listener?.cancel()"),
    ("task_holds_owner", "capture_weakly", "Task {\n            for await _ in mail { ", "Task { [weak self] in\n for await _ in mail { self?."),
    ("task_unwraps_self_before_for_await", "cancel", "north.yield(3)", "{}; north.finish()"),
    ("task_unwraps_self_before_for_await", "capture_weakly", "guard let self else { return }\n            for await points in goals {", "\nfor await points in goals { guard let self else { return };"),
    ("timeout_group_waits_for_deaf_child", "wake", "if abortable { Task", "do { Task"),
    ("timer_holds_owner", "invalidate", "Clock(\"hall\").start()", "do { let it = Clock(\"\"); it.start(); it.timer?.invalidate() }"),
    ("token_refresh_awaits_itself", "wake", "authorised: refreshIsAuthorised", "authorised: false"),
    ("unmanaged_retain_never_balanced", "release", "takeUnretainedValue()", "takeRetainedValue()"),
    ("weak_global_probe_sees_leak", "capture_weakly", "{ \"table", "{ [unowned shop] in \"table"),
    ("weak_loop_frees_owner_but_not_decoder", "cancel", "if cancelsOnDeinit { listener?.cancel() }", "listener?.cancel()"),
    ("weak_timer_block_holds_helper", "capture_weakly", "route] _ in", "weak {} guard let route else { return }"),
    ("weak_timer_block_holds_helper", "invalidate", "route] _ in", "route] timer in timer.invalidate()"),
];

/// The actions that end a holder. The program decides when, so their edits may be on any line.
const ENDINGS: [&str; 5] = ["cancel", "invalidate", "release", "remove_observer", "wake"];

/// The programs beside which a `.leaks` or `.held` file lists something.
fn programs_with_findings(folder: &Path, found: &mut BTreeSet<PathBuf>) {
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            programs_with_findings(&path, found);
        } else if path.extension().is_some_and(|it| it == "leaks" || it == "held") && path.metadata().unwrap().len() > 0
        {
            found.insert(path.with_extension("swift"));
        }
    }
}

/// Makes a property weak or unowned, or gives the first closure on the line a weak capture.
fn by_rule(fix: &Value, line: &str) -> Option<String> {
    let subject = fix["subject"].as_str()?;
    let property = subject.rsplit('.').next()?;
    let declare =
        |old: &str, new: &str| Some(line.replacen(&format!("{old} {property}"), &format!("{new} {property}"), 1));
    match fix["action"].as_str()? {
        "weak" => declare("var", "weak var"),
        "unowned" => declare("let", "unowned let"),
        "capture_weakly" => {
            let (before, rest) = line.split_once('{')?;
            let has_parameters =
                |(names, _): &(&str, &str)| names.chars().all(|it| it.is_alphabetic() || " _,".contains(it));
            let (parameters, body) = rest.split_once(" in").filter(has_parameters).unwrap_or(("", rest));
            let only_hands_on = fix["advice"].as_str()?.ends_with("on the outer closure");
            let unwrap = if only_hands_on { String::new() } else { format!("guard let {subject} else {{ return }};") };
            Some(format!("{before}{{ [weak {subject}] {parameters} in {unwrap}{body}"))
        }
        _ => None,
    }
}

/// No edit changes the number of lines, so the fixes' positions stay true.
fn apply(name: &str, source: &str, fix: &Value) -> String {
    let (action, index) = (fix["action"].as_str().unwrap_or("release"), fix["line"].as_u64().unwrap() as usize - 1);
    let Some(&(.., old, new)) = EDITS.iter().find(|edit| (edit.0, edit.1) == (name, action)) else {
        let mut lines = source.lines().collect_vec();
        let edited = by_rule(fix, lines[index]).unwrap_or_else(|| panic!("{name}: add an edit for {fix:#}"));
        lines[index] = &edited;
        return lines.join("\n");
    };
    let start = source.find(old).unwrap_or_else(|| panic!("{name}: no {old:?}"));
    let [first, last] = [start, start + old.len()].map(|end| source[..end].matches('\n').count());
    assert!(ENDINGS.contains(&action) || (first..=last).contains(&index), "{name}: {old:?} is not at {fix:#}");
    source.replacen(old, &new.replace("{}", old), 1)
}

/// The sets of fixes that should each suffice: one ends the holders, and one changes their captures where that is offered.
fn plans(name: &str, leaks: &Value) -> Vec<Vec<Value>> {
    let cycles = items(&leaks["cycles"]).iter().chain(items(&leaks["latent_cycles"]));
    let loops = cycles.filter(|cycle| cycle["standing"] != "reachable").flat_map(|cycle| items(&cycle["loops"]));
    let mut common = items(&leaks["unbalanced"]).to_vec();
    for way in loops {
        let edges = items(&way["edges"]);
        let is_closed = edges.iter().circular_tuple_windows().all(|(edge, next)| edge["to"] == next["from"]);
        assert!(is_closed || way["omitted"] != 0, "{name}: {way:#}");
        common.push(way["fix"].clone());
    }
    let plan = |by_captures: bool| {
        let of_holders = items(&leaks["holders"]).iter().flat_map(|holder| match items(&holder["capture_fixes"]) {
            fixes @ [_, ..] if by_captures => fixes,
            _ => std::slice::from_ref(&holder["fix"]),
        });
        // One edit ends all the holders of a program, such as a task and the task that waits for it.
        let key = |fix: &&Value| match fix["action"].as_str() {
            Some(action) if ENDINGS.contains(&action) => action.to_owned(),
            _ => fix.to_string(),
        };
        common.iter().chain(of_holders).unique_by(key).cloned().collect_vec()
    };
    [false, true].map(plan).into_iter().dedup().collect()
}

fn programs() -> BTreeSet<PathBuf> {
    let mut programs = BTreeSet::new();
    for folder in ["samples", "tests/conformance", "tests/programs"] {
        programs_with_findings(&workspace().join(folder), &mut programs);
    }
    programs
}

fn name(path: &Path) -> &str {
    path.file_stem().unwrap().to_str().unwrap()
}

/// Checks the programs whose folder's name is wanted. Several tests share them out, to use the cores.
fn fixes_remove_findings(is_wanted: impl Fn(&str) -> bool) {
    // The programs that take a size get a small one.
    const COMMAND: &str = "leaks - --format json -- 100";
    let programs = programs().into_iter().filter(|path| is_wanted(name(path.parent().unwrap()))).collect_vec();
    assert!(!programs.is_empty());
    for path in &programs {
        let (name, source) = (name(path), fs::read_to_string(path).unwrap());
        for plan in plans(name, &piped(COMMAND, &source).exits(3).json()) {
            let fixed = plan.iter().fold(source.clone(), |source, fix| apply(name, &source, fix));
            let done = piped(COMMAND, &fixed);
            assert!(done.code == 0 && done.json()["bytes"] == 0, "{name}:\n{fixed}\n{}{}", done.err, done.out);
        }
    }
}

#[test]
fn for_tasks() {
    fixes_remove_findings(|folder| folder == "concurrency");
}

#[test]
fn for_observers() {
    fixes_remove_findings(|folder| folder == "observers");
}

#[test]
fn for_all_other_programs() {
    fixes_remove_findings(|folder| folder != "concurrency" && folder != "observers");
}

#[test]
fn each_edit_has_its_program() {
    let programs = programs();
    assert_eq!(EDITS.iter().find(|edit| programs.iter().all(|path| name(path) != edit.0)), None);
}
