//! A program that parses gets located errors, or lowers to IR that the verifier accepts.

#![no_main]

use arclight_fuzz::assert_located;
use arclight_syntax::{Diagnostic, FileId, parse};
use libfuzzer_sys::{Corpus, fuzz_target};

const FILE: &str = "fuzz.swift";

fuzz_target!(|text: &str| -> Corpus {
    let parsed = parse(text, FileId::USER);
    if parsed.has_errors() {
        return Corpus::Reject;
    }
    let (program, diagnostics) = arclight_sema::check(parsed.file, FILE, text);
    assert_located(&diagnostics, text);
    if !diagnostics.iter().any(Diagnostic::is_error) {
        match arclight_lower::lower(&program) {
            Ok(module) => arclight_ir::verify(&module).unwrap(),
            Err(diagnostics) => assert_located(&diagnostics, text),
        }
    }
    Corpus::Keep
});

arclight_fuzz::mutate_as_text!();
