//! Checks, counts, events and snapshots.

use std::ops::ControlFlow;

use arclight_codegen::runtime::*;
use arclight_ir::{ClassId, Module};

use crate::harness::{CHECKED, PLAIN, build, call, line_at, module, trap};
use crate::lifetimes::PROGRAM;

fn exporting(name: &str) -> Module {
    module(&format!("{PROGRAM}export @{name}\n"))
}

/// The events of a function, as `describe` puts them.
fn trace(
    name: &str,
    describe: impl Fn(&arclight_codegen::Executable<'_>, Event) -> Option<String> + Sync,
) -> Vec<String> {
    let (module, mut lines, mut output) = (exporting(name), Vec::new(), Vec::new());
    let executable = build(&module, Instrumentation { events: true, ..PLAIN });
    let mut observer = |event| {
        lines.extend(describe(&executable, event));
        ControlFlow::Continue(())
    };
    executable.run(name, &[], Environment { observer: Some(&mut observer), ..Environment::new(&mut output) }).unwrap();
    lines
}

fn life(_: &arclight_codegen::Executable<'_>, event: Event) -> Option<String> {
    Some(match event.kind {
        EventKind::Allocate { .. } => "live".into(),
        EventKind::Count { strength, old, new, .. } => format!("{strength:?} {old}>{new}"),
        EventKind::SideTable { .. } => "side table".into(),
        EventKind::State { state, .. } => <&str>::from(state).into(),
        EventKind::Output(_) => "output".into(),
        _ => return None,
    })
}

#[test]
fn an_object_passes_through_all_five_states() {
    let expected = "live, Unowned 0>1, side table, Weak 0>1, Strong 1>2, Strong 2>1, Strong 1>0, deiniting, output, \
        deinited, Unowned 1>0, freed, Weak 1>0, dead";
    assert_eq!(trace("all_states", life).join(", "), expected);
}

#[test]
fn a_state_that_nothing_holds_is_skipped() {
    let states = |name| {
        trace(name, |executable, event| {
            matches!(event.kind, EventKind::State { .. }).then(|| life(executable, event))?
        })
    };
    assert_eq!(states("uniqueness"), ["deiniting", "dead"]);
    assert_eq!(states("weak"), ["deiniting", "freed", "dead"]);
    assert_eq!(states("dangling"), ["deiniting", "deinited"]);
}

#[test]
fn events_name_the_slots_that_references_pass_through() {
    let slots = |name| {
        trace(name, |executable, event| {
            let (verb, place) = match event.kind {
                EventKind::Store { place, target: Some(_), .. } => ("set", place),
                EventKind::Count { holder, .. } => ("drop", holder?),
                _ => return None,
            };
            Some(format!("{verb} {}", executable.slot_name(place.owner, place.offset)?.text))
        })
    };
    let fields = "set own, set pair.first, set pair.second, drop pair.first, drop pair.second, drop own";
    assert_eq!(slots("inheritance").join(", "), fields);
    assert_eq!(slots("buffers")[..5], ["set [0]", "set [1]", "set [1]", "set [2]", "set [0]"]);
    assert_eq!(slots("weak"), ["set slot"]);
    assert_eq!(slots("held_by_global"), ["set holder.second"]);
}

#[test]
fn an_observer_can_stop_the_run() {
    let (module, mut output) = (exporting("weak"), Vec::new());
    let mut observer = |_| ControlFlow::Break(());
    let environment = Environment { observer: Some(&mut observer), ..Environment::new(&mut output) };
    let outcome = build(&module, Instrumentation { events: true, ..PLAIN }).run("weak", &[], environment).unwrap();
    assert_eq!((outcome.ending, output), (Ending::Cancelled, Vec::new()));
}

#[test]
fn a_checked_run_says_where_a_misused_object_was_made_and_died() {
    for (name, action, line) in
        [("use_after_free", "use", "%id = load %slot"), ("over_release", "over-release", "manual_release %l7")]
    {
        let trap = trap(call(&build(&exporting(name), CHECKED), name, &[]).1);
        assert_eq!((trap.kind, line_at(PROGRAM, trap.span)), (TrapKind::UseAfterFree, line));
        assert!(trap.message.starts_with(&format!("{action} of an instance of `Loud`")), "{trap}");
        assert_eq!((trap.notes.len(), line_at(PROGRAM, trap.notes[1].1)), (2, "strong_release %l7"));
    }
}

#[test]
fn counts_tell_executions_from_increments() {
    let module = exporting("weak");
    let executable = build(&module, CHECKED);
    let counts = call(&executable, "weak", &[]).1.counts.unwrap();
    let mnemonic = |site| executable.locate(site).map(|(function, inst)| module.functions[function].mnemonic(inst));
    let loads = counts.sites.iter().filter(|count| mnemonic(count.site) == Some("load_weak"));
    assert_eq!(loads.map(|count| (count.executed, count.increments)).collect::<Vec<_>>(), [(1, 1), (1, 0)]);
    assert_eq!((counts.increments(), counts.allocations()), (1, 1));
}

#[test]
fn a_snapshot_has_roots_and_unbalanced_retains() {
    let module = exporting("held_by_global");
    let executable = build(&module, Instrumentation { snapshot: true, counts: true, ..PLAIN });
    let outcome = call(&executable, "held_by_global", &[]).1;
    let (snapshot, live) = (outcome.snapshot.unwrap(), outcome.counts.unwrap().live_at_exit);
    assert_eq!((&*module.classes[ClassId::from_u32(live[0].class)].name, live[0].objects), ("Loud", 2));
    let ([root], [(retained, site)]) = (&snapshot.roots[..], &snapshot.manual_retains[..]) else {
        panic!("{snapshot:?}")
    };
    assert_eq!(line_at(PROGRAM, executable.span(root.site)), "store [init] %l1, %second");
    assert_eq!(line_at(PROGRAM, executable.span(*site)), "manual_retain %l2");
    assert_ne!(root.target, *retained);
}
