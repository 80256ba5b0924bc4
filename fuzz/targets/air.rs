//! Textual IR gets an error, or is a module that prints, parses again and can be counted.

#![no_main]

use arclight_fuzz::mutate;
use arclight_ir::parse;
use libfuzzer_sys::{fuzz_mutator, fuzz_target};

fuzz_target!(|text: &str| {
    if let Ok(mut module) = parse(text) {
        parse(&module.to_string()).unwrap();
        arclight_arc::count_naively(&mut module, &arclight_arc::Options::default());
    }
});

fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| { mutate(data, size, max_size, seed) });
