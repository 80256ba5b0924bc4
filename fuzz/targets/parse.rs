//! Any text parses, or gets located errors.

#![no_main]

use arclight_syntax::{FileId, parse};

libfuzzer_sys::fuzz_target!(|text: &str| arclight_fuzz::assert_located(&parse(text, FileId::USER).diagnostics, text));
