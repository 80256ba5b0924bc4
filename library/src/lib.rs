//! The Swift library's source. Each folder beside `src` is one module.

/// The path and text of each file, such as `Swift/array.swift`.
pub const FILES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/files.rs"));
