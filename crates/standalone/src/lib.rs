//! The static library that an object file of `arclight-codegen` is linked with: the runtime, and a host for it.
//!
//! Where the JIT's caller supplies an environment and reads an outcome, this uses the process: its arguments and
//! standard streams, and its exit code. [`object_file`](arclight_runtime::object_file) has the other side of the contract.

#![allow(unsafe_code)]

mod ending;
mod program;
mod streams;

use std::ffi::{CStr, c_char, c_int};

use arclight_runtime::abi::Entry;
use arclight_runtime::object_file::Header;
use arclight_runtime::{Context, Site, limits, link_name};

use crate::program::{BoundExtern, Program};

#[global_allocator]
static ALLOCATOR: limits::Allocator = limits::Allocator;

/// Leads to every function that an object file may call. `arclight-bundle` drops whatever this does not reach.
#[unsafe(export_name = "arclight_interface")]
extern "C" fn interface(index: usize) -> usize {
    let own = [main as *const (), call_export as *const (), call_extern as *const ()].map(<*const ()>::addr);
    own.into_iter().chain(Entry::ALL.iter().map(|entry| entry.address())).nth(index).unwrap_or(0)
}

/// The body of C's `main`. `export` is the number of the function that enters the program.
///
/// # Safety
///
/// An object file passes its own description and one of its exports, and then what C gave to `main`.
#[unsafe(export_name = link_name!("main"))]
unsafe extern "C" fn main(header: *const Header, export: usize, count: c_int, words: *const *const c_char) -> c_int {
    limits::save_address_space();
    // SAFETY: C passes that many strings.
    let arguments = (0..count as usize).map(|index| unsafe { CStr::from_ptr(*words.add(index)) });
    // SAFETY: as the caller promises, and `main` takes nothing.
    unsafe { Program::of(header, arguments.map(|it| it.to_string_lossy().into_owned())).call(export, &[], 0) };
    0
}

/// The body of any other export. The result, if there is one, replaces the first of the `words`.
///
/// # Safety
///
/// An object file passes its own description, one of its exports, and words that fit that export's signature.
#[unsafe(export_name = link_name!("call_export"))]
unsafe extern "C" fn call_export(
    header: *const Header,
    export: usize,
    words: *mut u64,
    argument_count: usize,
    result_count: usize,
) {
    // SAFETY: as the caller promises.
    unsafe {
        let arguments = std::slice::from_raw_parts(words, argument_count);
        let results = Program::of(header, std::iter::empty()).call(export, arguments, result_count);
        words.copy_from_nonoverlapping(results.as_ptr(), result_count);
    }
}

/// Stands for every extern that is written in Rust, since those have no names that a linker knows.
///
/// # Safety
///
/// Generated code calls it as it would call the extern itself.
#[unsafe(export_name = link_name!("call_extern"))]
unsafe extern "C" fn call_extern(context: *mut Context, frame: usize, site: Site, external: &BoundExtern) {
    // SAFETY: as the caller promises.
    unsafe { (external.code)(context, frame, site, external.state) }
}
