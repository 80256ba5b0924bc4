//! Lists and outlines the library's files, so that adding a file or a module needs no change to the code.

use std::error::Error;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use arclight_syntax::LineIndex;
use arclight_syntax::outline::Outline;

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=.");
    let root = fs::canonicalize(".")?;
    let mut paths = Vec::new();
    find_swift_files(&root, &mut paths)?;
    let mut paths = paths.iter().map(|path| path.strip_prefix(&root)).collect::<Result<Vec<_>, _>>()?;
    paths.sort_by_key(|&path| (module_name(path) != "Swift", path));

    let (mut modules, mut files, mut first) = (String::new(), String::new(), 0);
    for (module, paths) in paths.chunk_by(|a, b| module_name(a) == module_name(b)).enumerate() {
        writeln!(modules, "Module {{ name: {:?}, files: {:?} }},", module_name(paths[0]), first..first + paths.len())?;
        first += paths.len();
        for path in paths {
            let (text, absolute) = (fs::read_to_string(path)?, root.join(path));
            let Outline { deferred, skipped, types } = Outline::new(&text).map_err(|error| {
                format!("{}:{}: {}", path.display(), LineIndex::new(&text).line(error.span.start), error.message)
            })?;
            writeln!(files, "File {{ path: {path:?}, module: {module}, text: include_str!({absolute:?}),")?;
            writeln!(files, "deferred: &{deferred:?}, skipped: &{skipped:?}, types: &{types:?} }},")?;
        }
    }
    let out = PathBuf::from(env::var("OUT_DIR")?);
    fs::write(out.join("modules.rs"), format!("&[{modules}]"))?;
    Ok(fs::write(out.join("files.rs"), format!("&[{files}]"))?)
}

fn module_name(path: &Path) -> &str {
    path.iter().next().and_then(|folder| folder.to_str()).unwrap_or_default()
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
