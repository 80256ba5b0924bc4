//! Textual IR that passes `check` runs to an end or a trap, and never crashes its host.

#![no_main]

#[path = "../src/air.rs"]
mod air;

libfuzzer_sys::fuzz_target!(|text: &str| drop(air::run(text)));

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    let text = str::from_utf8(&data[..size]).ok().filter(|_| seed % 8 != 0);
    match text.map(|text| air::mutate(text, &mut fastrand::Rng::with_seed(seed.into()))) {
        Some(mutant) if mutant.len() <= max_size => {
            data[..mutant.len()].copy_from_slice(mutant.as_bytes());
            mutant.len()
        }
        _ => libfuzzer_sys::fuzzer_mutate(data, size, max_size),
    }
});
