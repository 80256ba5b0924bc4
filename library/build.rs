//! Lists the library's files, so that adding a file or a module needs no change to the code.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=.");
    let root = fs::canonicalize(".")?;
    let mut paths = Vec::new();
    find_swift_files(&root, &mut paths)?;
    paths.sort();
    let entry = |path: &PathBuf| format!("({:?}, include_str!({path:?})),", path.strip_prefix(&root).unwrap_or(path));
    let entries: String = paths.iter().map(entry).collect();
    let out = PathBuf::from(env::var_os("OUT_DIR").ok_or(io::ErrorKind::NotFound)?);
    fs::write(out.join("files.rs"), format!("&[{entries}]"))
}

fn find_swift_files(folder: &Path, paths: &mut Vec<PathBuf>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.is_dir() {
            find_swift_files(&path, paths)?;
        } else if path.extension().is_some_and(|extension| extension == "swift") {
            paths.push(path);
        }
    }
    Ok(())
}
