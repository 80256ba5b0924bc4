//! The Swift library's source, with an [outline](arclight_syntax::outline) of each file that is made at build time.
//!
//! Each folder of Swift files is one module. An import in any of a module's files holds for all of them.

pub mod catalogue;

use std::ops::Range;

use arclight_syntax::outline::Deferred;

/// A module of the library.
pub struct Module {
    /// What a program imports it as.
    pub name: &'static str,
    /// Its part of [`FILES`].
    pub files: Range<usize>,
}

/// A file of the library, and its outline.
pub struct File {
    /// Such as `Swift/array.swift`.
    pub path: &'static str,
    /// Its module's index in [`MODULES`].
    pub module: usize,
    pub text: &'static str,
    pub deferred: &'static [Deferred],
    pub skipped: &'static [(u32, u32)],
    pub types: &'static [&'static str],
}

/// The modules, starting with `Swift`.
pub static MODULES: &[Module] = include!(concat!(env!("OUT_DIR"), "/modules.rs"));

/// The files of all modules.
pub static FILES: &[File] = include!(concat!(env!("OUT_DIR"), "/files.rs"));

impl Module {
    /// Whether it has a type, a function or a computed property of this name, at file scope or in a type.
    pub fn declares(&self, name: &str) -> bool {
        let declares = |file: &File| file.types.contains(&name) || file.deferred.iter().any(|it| it.name == name);
        FILES[self.files.clone()].iter().any(declares)
    }
}

impl File {
    /// The deferred members of the type or extension whose span starts at `container`, or else those at file scope.
    pub fn deferred_in(&self, container: Option<u32>) -> &'static [Deferred] {
        let start = self.deferred.partition_point(|deferred| deferred.container < container);
        let end = self.deferred.partition_point(|deferred| deferred.container <= container);
        &self.deferred[start..end]
    }
}
