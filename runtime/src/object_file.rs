//! How an object file describes its program to the runtime that it is linked with.
//!
//! Every call from such a file into `arclight-standalone` passes the address of its description:
//!
//! | part | holds |
//! | --- | --- |
//! | [`Header`] | the sizes of the rest |
//! | a word for each function | its address, by its number |
//! | bytes | the [`Blueprint`] |
//! | bytes | the [`Explanations`], which only a trap decodes |

use serde::{Deserialize, Serialize};

use crate::Context;
use crate::abi::{Blueprint, Entry, WORD};
use crate::debug_info::DebugInfo;

/// The linker's name for a function of the runtime. It has the version in it, so another version does not link.
#[macro_export]
macro_rules! link_name {
    ($name:expr) => {
        concat!("arclight_", env!("CARGO_PKG_VERSION"), "_", $name)
    };
}

/// Tells apart most builds of one version that do not fit one another.
const ABI: usize = size_of::<Context>() << 16 | Entry::ALL.len();

/// The start of a description.
#[repr(C)]
pub struct Header {
    abi: usize,
    meets_c: usize,
    function_count: usize,
    blueprint_size: usize,
    explanations_size: usize,
}

/// What it takes to report a trap.
#[derive(Serialize, Deserialize)]
pub struct Explanations {
    /// The name of each source file, and how many lines the files before it have.
    pub files: Vec<(String, u32)>,
    /// The instructions.
    pub debug_info: DebugInfo,
}

/// Where a description has the address of the function with this number.
pub const fn address_offset(number: usize) -> usize {
    size_of::<Header>() + number * WORD
}

/// A description in which every address is zero, for the linker to fill in. It must be aligned to a word.
pub fn describe(function_count: usize, meets_c: bool, blueprint: &Blueprint, explanations: &Explanations) -> Vec<u8> {
    let [blueprint, explanations] =
        [postcard::to_extend(blueprint, Vec::new()), postcard::to_extend(explanations, Vec::new())]
            .map(|bytes| bytes.expect("plain data has an encoding"));
    let header = [ABI, meets_c.into(), function_count, blueprint.len(), explanations.len()].map(usize::to_le_bytes);
    [header.as_flattened(), &vec![0; function_count * WORD], &blueprint, &explanations].concat()
}

/// A description in a running program.
#[derive(Clone, Copy)]
pub struct Description {
    /// The address of each function, by its number.
    pub addresses: &'static [usize],
    /// Whether the program calls C, or has exports for C to call.
    pub meets_c: bool,
    blueprint: &'static [u8],
    explanations: &'static [u8],
}

impl Description {
    /// Gives nothing if the object file was made for another build of the runtime.
    ///
    /// # Safety
    ///
    /// `header` is the start of what [`describe`] gave, in memory that lasts and never changes.
    pub unsafe fn at(header: *const Header) -> Option<Self> {
        // SAFETY: the parts follow one another with the sizes that the header gives.
        unsafe {
            let Header { abi: ABI, meets_c, function_count, blueprint_size, explanations_size } = *header else {
                return None;
            };
            let addresses = std::slice::from_raw_parts(header.add(1).cast(), function_count);
            let start = header.cast::<u8>().add(address_offset(function_count));
            let bytes = std::slice::from_raw_parts(start, blueprint_size + explanations_size);
            let (blueprint, explanations) = bytes.split_at(blueprint_size);
            Some(Self { addresses, meets_c: meets_c != 0, blueprint, explanations })
        }
    }

    /// Decodes the blueprint.
    pub fn blueprint(&self) -> Option<Blueprint> {
        postcard::from_bytes(self.blueprint).ok()
    }

    /// Decodes the explanations.
    pub fn explanations(&self) -> Option<Explanations> {
        postcard::from_bytes(self.explanations).ok()
    }
}
