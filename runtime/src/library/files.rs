//! Whole files. An operation that fails gives the system's error number, and one that succeeds gives zero.

use std::path::Path;
use std::{env, fs, io};

use super::Packed;
use super::blob::Blob;
use super::text::Text;
use crate::{Context, Externs};

pub(super) fn register(externs: &mut Externs) {
    externs.define("file_read", |context: &mut Context, path: Text| {
        let contents = fs::read(path.as_str());
        Ok((Blob::new(context, contents.as_deref().unwrap_or_default())?, error_number(contents)))
    });
    externs.define("file_write", |_: &mut Context, path: Text, contents: Blob| {
        Ok(error_number(fs::write(path.as_str(), contents.as_slice())))
    });
    externs.define("file_remove", |_: &mut Context, path: Text| {
        let path = Path::new(path.as_str());
        Ok(error_number(if path.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) }))
    });
    externs.define("file_exists", |_: &mut Context, path: Text| Ok(Path::new(path.as_str()).exists()));
    externs.define("current_directory", |context: &mut Context| {
        Text::new(context, &env::current_dir().unwrap_or_default().to_string_lossy())
    });
    externs.define("environment", |context: &mut Context| {
        let parts = env::vars_os().flat_map(|(name, value)| [name, value]);
        Text::new(context, &parts.map(|part| part.to_string_lossy().into_owned()).collect::<Packed>().0)
    });
}

fn error_number<T>(result: io::Result<T>) -> i32 {
    result.err().map_or(0, |error| error.raw_os_error().unwrap_or(libc::EINVAL))
}
