//! A program that parses gets located errors, or lowers to IR that the verifier accepts.

#![no_main]

use arclight_fuzz::{assert_located, mutate};
use arclight_syntax::{Diagnostic, FileId, LineIndex, parse};
use libfuzzer_sys::{Corpus, fuzz_mutator, fuzz_target};

fuzz_target!(|text: &str| -> Corpus {
    let parsed = parse(text, FileId::USER);
    if parsed.has_errors() {
        return Corpus::Reject;
    }
    let (program, diagnostics) = arclight_sema::check(parsed.file, text);
    assert_located(&diagnostics, text);
    if !diagnostics.iter().any(Diagnostic::is_error) {
        match arclight_lower::lower(&program, "fuzz.swift", &LineIndex::new(text)) {
            Ok(module) => arclight_ir::verify(&module).unwrap(),
            Err(diagnostics) => assert_located(&diagnostics, text),
        }
    }
    Corpus::Keep
});

fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| { mutate(data, size, max_size, seed) });
