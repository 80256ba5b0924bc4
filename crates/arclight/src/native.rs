//! A build as an object file or an executable.

use std::borrow::Cow;

use arclight_codegen::{Object, parse_target};
use arclight_link::Linker;

use crate::program::on_large_stack;
use crate::{Build, Error};

impl Build {
    /// An object file for the machine `target`, such as `aarch64-unknown-linux-gnu`, or else for this one.
    ///
    /// Each export is a C function, and `main` is C's. It must be linked with [`runtime_library`](crate::runtime_library).
    pub fn object(&self, target: Option<&str>) -> Result<Object, Error> {
        Ok(on_large_stack(|| arclight_codegen::compile_object(self.module(), target, self.trust()))?)
    }

    /// The contents of an executable file, which needs nothing of Arclight to run. This runs the system's linker.
    pub fn link(&self, target: Option<&str>, linker: &Linker) -> Result<Vec<u8>, Error> {
        let object = self.object(target)?;
        Ok(linker.link(&object.bytes, &object.target)?)
    }
}

/// The contents of the static library that an [object file](Build::object) for `target` must be linked with.
///
/// That for this machine is at hand. That for another is built with Cargo, and kept in the user's cache folder.
pub fn runtime_library(target: Option<&str>) -> Result<Cow<'static, [u8]>, Error> {
    Ok(arclight_link::runtime_library(&target.map_or(Ok(target_lexicon::HOST), parse_target)?)?)
}
