//! A file that is replaced whole or not at all.

use std::fs::{self, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use arclight::Source;
use tempfile::NamedTempFile;

use crate::{Failure, console};

/// Where a command's result goes: a path, or `-` for standard output.
pub struct Destination(PathBuf);

/// The mode of a new file, before the umask. Data that replaces a file takes that file's.
#[derive(Clone, Copy)]
pub enum Permission {
    Data = 0o666,
    Executable = 0o777,
}

impl Destination {
    /// Refuses a path that cannot be written, or that is one of the `inputs` or `sources`, before any long work is done.
    pub fn open(path: &Path, inputs: &[PathBuf], sources: &[Source]) -> Result<Self, Failure> {
        // Following links first lets a link stay one.
        let destination = Self(fs::canonicalize(path).unwrap_or_else(|_| path.to_owned()));
        let own = inputs.iter().map(PathBuf::as_path).chain(sources.iter().map(|source| Path::new(source.name())));
        if own.flat_map(fs::canonicalize).any(|file| file == destination.0 && !file.is_dir()) {
            return Err(destination.failure(io::Error::other("it is the program itself")));
        }
        if destination.is_replaceable() {
            destination.draft(Permission::Data).map_err(|error| destination.failure(error))?;
        }
        Ok(destination)
    }

    pub fn write(&self, text: &str) -> Result<(), Failure> {
        self.write_bytes(text.as_bytes(), Permission::Data)
    }

    pub fn write_bytes(&self, bytes: &[u8], permission: Permission) -> Result<(), Failure> {
        if self.0 == Path::new("-") {
            return Ok(console::print_bytes(bytes)?);
        }
        let written = if self.is_replaceable() { self.replace(bytes, permission) } else { fs::write(&self.0, bytes) };
        written.map_err(|error| self.failure(error))
    }

    /// A device or a pipe is written to where it is.
    fn is_replaceable(&self) -> bool {
        self.0 != Path::new("-") && fs::metadata(&self.0).map_or(true, |metadata| metadata.is_file())
    }

    fn replace(&self, bytes: &[u8], permission: Permission) -> io::Result<()> {
        let mut draft = self.draft(permission)?;
        draft.write_all(bytes)?;
        if let (Ok(existing), Permission::Data) = (fs::metadata(&self.0), permission) {
            draft.as_file().set_permissions(existing.permissions())?;
        }
        draft.persist(&self.0)?;
        Ok(())
    }

    /// A new file beside the destination, which is deleted when dropped.
    fn draft(&self, permission: Permission) -> io::Result<NamedTempFile> {
        let folder = self.0.parent().unwrap_or(Path::new("."));
        let draft = tempfile::Builder::new().permissions(Permissions::from_mode(permission as u32)).tempfile_in(folder);
        // The draft's own name would only confuse.
        draft.map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => io::Error::other("its folder does not exist"),
            kind => kind.into(),
        })
    }

    fn failure(&self, error: io::Error) -> Failure {
        Failure::Save(self.0.display().to_string(), error)
    }
}
