//! Lists the prelude's files, so that adding one needs no change to the code.

use std::path::PathBuf;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=prelude");
    let mut paths = Vec::new();
    for entry in fs::read_dir("prelude")? {
        paths.push(fs::canonicalize(entry?.path())?);
    }
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "swift"));
    paths.sort();
    let entries: String = paths
        .iter()
        .map(|path| format!("({:?}, include_str!({path:?})),", path.file_name().unwrap_or_default()))
        .collect();
    let out = PathBuf::from(env::var_os("OUT_DIR").ok_or(io::ErrorKind::NotFound)?);
    fs::write(out.join("prelude_files.rs"), format!("&[{entries}]"))
}
