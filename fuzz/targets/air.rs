//! Textual IR gets an error, or is a module that prints, parses again and can be counted.

#![no_main]

use arclight_ir::parse;
use libfuzzer_sys::fuzz_target;

fuzz_target!(|text: &str| {
    if let Ok(mut module) = parse(text) {
        parse(&module.to_string()).unwrap();
        arclight_arc::count_naively(&mut module, &arclight_arc::Options::default());
    }
});

arclight_fuzz::mutate_as_text!();
