//! Every program in `samples` and `tests`, in each way that it can be run. [`case`] says what is expected of one.
//!
//! A test is named `run`, `air`, `build`, `leaks`, `test` or `reject` and then the program's path:
//! `cargo test --test programs -- hazards/`. Only a sample of the `build` tests runs without `--include-ignored`.

mod built;
mod case;
mod tested;

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use arclight::{DumpOptions, Instrumentation, Mode, PassOptions, Program, Selection, Source, Stage, Survivors, Trust};
use case::{Case, same_text};
use libtest_mimic::{Arguments, Failed, Trial};

/// Generous enough for an emulator.
const TIME_LIMIT: Duration = Duration::from_secs(300);
/// Guards must let every sound program through, but take too long to try on every dump.
const MAX_GUARDED_LINES: usize = 1500;

/// One program in this many is also built as an executable.
const BUILD_SAMPLE: usize = 25;

fn main() {
    let (arguments, mut trials) = (Arguments::from_args(), Vec::new());
    for (index, case) in Case::all().into_iter().enumerate() {
        match case.expected("error") {
            Some(_) => trials.push(trial("reject", case, is_rejected)),
            None if case.expected("tests").is_some() => trials.push(trial("test", case, tested::has_verdicts)),
            None => {
                trials.extend(case.expected("leaks").map(|_| trial("leaks", case.clone(), leaks)));
                trials.extend((!case.name.ends_with(".air")).then(|| trial("air", case.clone(), round_trips)));
                let is_built = arguments.include_ignored || index.is_multiple_of(BUILD_SAMPLE);
                trials.extend(is_built.then(|| trial("build", case.clone(), built::runs)));
                trials.push(trial("run", case, runs));
            }
        }
    }
    libtest_mimic::run(&arguments, trials).exit();
}

/// Generated code cannot be interrupted, so a test that hangs ends the whole process, with its name.
fn trial(kind: &str, case: Case, test: fn(&Case) -> Result<(), Failed>) -> Trial {
    let name = format!("{kind}::{}", case.name);
    Trial::test(name.clone(), move || {
        let (_running, finished) = mpsc::channel::<()>();
        std::thread::spawn(move || {
            if finished.recv_timeout(TIME_LIMIT) == Err(RecvTimeoutError::Timeout) {
                eprintln!("{name} hangs");
                std::process::exit(1);
            }
        });
        test(&case)
    })
}

/// The program is rejected for its mistake, by one of the first two errors.
fn is_rejected(case: &Case) -> Result<(), Failed> {
    let line: u32 = case.expected("error").unwrap_or_default().trim().parse()?;
    let diagnostics = Program::new(case.source()?).err().ok_or("the program was accepted")?;
    let errors = || diagnostics.items().iter().filter(|item| item.is_error());
    let is_found = errors().take(2).any(|error| diagnostics.line(error) == line);
    let is_fair = errors().all(|error| !error.span.is_prelude() && !error.message.contains("not supported"));
    if is_found && is_fair { Ok(()) } else { Err(format!("wanted an error on line {line}:\n{diagnostics}").into()) }
}

/// Both modes behave as expected, and so does the audit, which also checks the naive run's memory.
fn runs(case: &Case) -> Result<(), Failed> {
    let program = Program::new(case.source()?)?;
    let [naive, optimized] =
        [Mode::Naive, Mode::Optimized].map(|mode| program.clone().build(mode, &PassOptions::default()));
    let checked = Instrumentation { checked: true, ..Instrumentation::default() };
    within("naive".into(), case.run(&naive, Instrumentation::default()))?;
    within("optimised".into(), case.run(&optimized, Instrumentation::default()))?;
    within("optimised, checked".into(), case.run(&optimized, checked))?;
    let audit = program.audit(&PassOptions { verify: false, ..PassOptions::default() });
    within("audit".into(), case.expect(audit.optimized(), |environment| audit.run(environment))).map(drop)
}

/// Both modes leak the expected instances, and each of them is charged to a cause.
fn leaks(case: &Case) -> Result<(), Failed> {
    let program = Program::new(case.source()?)?;
    for mode in [Mode::Naive, Mode::Optimized] {
        let build = program.clone().build(mode, &PassOptions::default());
        let found = build.leaks(&Survivors::All, case.trial()?.environment(&mut std::io::sink()))?.report;
        for (kind, census) in [("leaks", &found.leaked), ("held", &found.held)] {
            let listed: String = census.iter().map(|(class, count)| format!("{class} {count}\n")).collect();
            within(format!("{mode:?}, {kind}"), same_text(&case.expected(kind).unwrap_or_default(), &listed))?;
        }
        let losses =
            found.cycles.iter().map(|cycle| &cycle.loss).chain(found.unbalanced.iter().map(|retain| &retain.loss));
        if losses.map(|loss| loss.bytes).sum::<u64>() != found.bytes {
            return Err(format!("{mode:?}: some leaks have no cause: {found:#?}").into());
        }
    }
    Ok(())
}

/// A dump of each stage parses, prints the same again, and runs as the source does.
fn round_trips(case: &Case) -> Result<(), Failed> {
    let program = Program::new(case.source()?)?;
    // `runs` has verified each pass, and the parser verifies the result.
    let passes = PassOptions { verify: false, ..PassOptions::default() };
    for (stage, mode) in
        [(Stage::Ownership, Mode::Naive), (Stage::Counted, Mode::Naive), (Stage::Counted, Mode::Optimized)]
    {
        let options =
            DumpOptions { stage, mode, selection: Selection::All, passes: passes.clone(), ..DumpOptions::default() };
        let check = || {
            let text = program.dump(&options)?;
            let reread = Program::new(Source::new("dump.air", &text))?;
            same_text(&without_comments(&text), &without_comments(&reread.module().to_string()))?;
            #[allow(unsafe_code)]
            // SAFETY: the text is what the Swift front end made of a sound program.
            let vouched = unsafe { Trust::vouched() };
            let is_guarded = mode == Mode::Optimized && text.lines().count() <= MAX_GUARDED_LINES;
            let reread = if is_guarded { reread } else { reread.with_trust(vouched) };
            case.run(&reread.build(Mode::Optimized, &passes), Instrumentation::default())
        };
        within(format!("{stage:?}, {mode:?}"), check())?;
    }
    Ok(())
}

/// Cuts each line at its first `//`. Where that is within a string, both texts lose the same.
fn without_comments(air: &str) -> String {
    let lines = air.lines().filter_map(|line| line.split("//").next()).map(str::trim);
    lines.filter(|line| !line.is_empty()).collect::<Vec<_>>().join("\n")
}

fn within<T>(setting: String, result: Result<T, Failed>) -> Result<T, Failed> {
    result.map_err(|failure| format!("{setting}: {}", failure.message().unwrap_or_default()).into())
}
