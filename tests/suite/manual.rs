//! Runs the Rust examples of the manual as doctests.

#![cfg_attr(doctest, doc = include_str!("../../docs/library.md"))]
#![cfg_attr(doctest, doc = include_str!("../../docs/native.md"))]
