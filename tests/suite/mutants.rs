//! Mutated `.air` never crashes its host. `MUTANTS=100..200` chooses other seeds; `fuzz/run run` searches further.

#[path = "../../fuzz/src/air.rs"]
mod air;

use std::path::Path;

use arclight_codegen::{CallError, Value};
use arclight_runtime::{Environment, Extern, Externs, Instrumentation, Scheduling, TrapKind, WordKind};

/// A longer file takes long to compile, and few of its lines run.
const MAX_LINES: usize = 600;

#[test]
fn mutants_end_or_trap() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let files =
        ["released", "programs/mistakes"].map(|folder| walkdir::WalkDir::new(root.join(folder)).sort_by_file_name());
    let paths = files.into_iter().flatten().map(|entry| entry.unwrap().into_path());
    let texts = paths.filter(|path| path.extension().is_some_and(|it| it == "air")).map(std::fs::read_to_string);
    let originals: Vec<_> = texts.map(Result::unwrap).filter(|text| text.lines().count() <= MAX_LINES).collect();

    let seeds = std::env::var("MUTANTS").unwrap_or("0..150".into());
    let [first, end] = <[_; 2]>::from(seeds.split_once("..").unwrap()).map(|seed| seed.parse().unwrap());
    let (mut ran, mut guarded, mut panicked) = (0, 0, Vec::new());
    for seed in first..end {
        let mut random = fastrand::Rng::with_seed(seed);
        let original = random.choice(&originals).unwrap().clone();
        let mutant = (0..random.u8(1..4)).fold(original, |text, _| air::mutate(&text, &mut random));
        // After a crash, this file holds what caused it.
        let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join("mutant.air");
        std::fs::write(&path, &mutant).unwrap();
        match std::panic::catch_unwind(|| air::run(&mutant)) {
            Ok(traps) => {
                ran += usize::from(traps.is_some());
                guarded += usize::from(traps.is_some_and(|traps| traps.contains(&TrapKind::Guard)));
            }
            Err(_) => panicked.push(seed),
        }
    }
    println!("{ran} mutants ran, and a guard stopped {guarded}");
    assert!(panicked.is_empty(), "these seeds panic: {panicked:?}");
    assert!(guarded > 0 && ran > guarded);
}

/// An export that passes its arguments to an extern, and a variable of one word for each address.
fn wrapper(name: &str, function: &Extern) -> String {
    let ty = |kind: &WordKind| match kind {
        WordKind::Reference => "$Bytes?",
        WordKind::Address => "*i64",
        scalar => scalar.into(),
    };
    let list = |items: &mut dyn Iterator<Item = String>| items.collect::<Vec<_>>().join(", ");
    let [params, results] =
        [&function.params, &function.results].map(|kinds| list(&mut kinds.iter().map(|it| ty(it).into())));
    let numbered = || function.params.iter().enumerate();
    let own =
        list(&mut numbered().filter(|it| *it.1 != WordKind::Address).map(|(n, kind)| format!("%{n}: {}", ty(kind))));
    let args = list(
        &mut numbered().map(|(n, kind)| if *kind == WordKind::Address { "%slot".into() } else { format!("%{n}") }),
    );
    let names = list(&mut (0..function.results.len()).map(|n| format!("%r{n}")));
    let call = format!("{names} {} apply extern @{name}({args})", if names.is_empty() { "" } else { "=" });
    format!(
        "extern @{name}({params}) -> ({results})\nexport @{name}\nfunc @{name}({own}) {{
        %slot = alloc_stack : *i64\n%zero = const 0 : i64\nstore [init] %zero, %slot\n{call}\nreturn\n}}\n"
    )
}

#[test]
fn the_externs_are_sound_for_any_arguments() {
    const NUMBERS: [i64; 12] = [0, 1, -1, 2, 7, 16, 37, 0xD800, 1 << 31, 1 << 40, i64::MIN, i64::MAX];
    const FLOATS: [f64; 5] = [0.0, -1.5, 1e300, f64::NAN, f64::INFINITY];
    const TEXTS: [&str; 8] =
        ["", "a", "%s%n", "é한\r\n👩‍👩‍👧 and then some more", "*", "99999999999", "[{\"a\":", "yyyy-MM-dd'"];
    let reaches_outside =
        |name: &str| name.starts_with("file_") || ["write_error", "exit", "test_abandon"].contains(&name);
    let externs = Externs::standard();
    let mut tried: Vec<_> = externs.iter().filter(|(name, _)| !reaches_outside(name)).collect();
    tried.sort_by_key(|(name, _)| *name);
    let wrappers: String = tried.iter().map(|(name, function)| wrapper(name, function)).collect();
    let mut module = arclight_ir::parse(&format!("air 2 uncounted\n{wrappers}")).unwrap();
    arclight_arc::count_naively(&mut module, &Default::default());
    let executable = arclight_codegen::compile(&module, &externs, Instrumentation::default()).unwrap();

    let (mut random, mut output) = (fastrand::Rng::with_seed(0), std::io::sink());
    for (name, function) in tried {
        let environment =
            Environment { max_heap: Some(1 << 20), scheduling: Scheduling::Seeded, ..Environment::new(&mut output) };
        let mut instance = executable.instantiate(environment).unwrap();
        for _ in 0..200 {
            let (mut kinds, mut arguments) =
                (function.params.iter().filter(|&&kind| kind != WordKind::Address).peekable(), Vec::new());
            while let Some(kind) = kinds.next() {
                arguments.push(match kind {
                    WordKind::I64 if kinds.next_if_eq(&&WordKind::Reference).is_some() => {
                        random.choice(TEXTS).unwrap().into()
                    }
                    WordKind::I64 => random.choice(NUMBERS).unwrap().into(),
                    WordKind::I32 => Value::Int(random.i32(..).into()),
                    WordKind::F32 | WordKind::F64 => random.choice(FLOATS).unwrap().into(),
                    WordKind::Bool => random.bool().into(),
                    WordKind::Reference => random.choice([Value::Nil, Value::Immediate(-1)]).unwrap(),
                    _ => Value::Int(random.i8(..).into()),
                });
            }
            let outcome = instance.call(name, &arguments);
            assert!(matches!(outcome, Ok(_) | Err(CallError::Trapped(_))), "{name}{arguments:?}: {outcome:?}");
        }
    }
}
