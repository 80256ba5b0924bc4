//! Mutated `.air` never crashes its host. `MUTANTS=100..200` chooses other seeds; `fuzz/run run` searches further.

#[path = "../../fuzz/src/air.rs"]
mod air;

use std::path::Path;

use arclight::TrapKind;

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
