//! Finds and reads source files.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

use walkdir::WalkDir;

use super::OpenError;
use crate::{Language, Source};

/// Folders with these extensions are documents of Xcode's or DocC's, and their Swift files are no part of a build.
const BUNDLES: &[&str] = &["playground", "xcodeproj", "xcworkspace", "xcassets", "docc"];

/// Reads a file. It stops just past the size limit, so that an endless one is refused too.
pub(super) fn read(path: &Path) -> Result<Source, OpenError> {
    let (name, mut bytes) = (path.display().to_string(), Vec::new());
    let limit = Language::of_file(&name).max_bytes() as u64 + 1;
    let read = File::open(path).and_then(|file| file.take(limit).read_to_end(&mut bytes));
    read.map_err(|error| OpenError::Read(path.to_owned(), error))?;
    Ok(Source::decode(&name, bytes)?)
}

/// The files among `paths` and the Swift files under the folders, each once however many ways lead to it.
pub(super) fn swift_files_among(paths: &[&Path]) -> Result<Vec<PathBuf>, OpenError> {
    let mut found = Vec::new();
    for &path in paths {
        if !path.is_dir() {
            found.push(path.to_owned());
            continue;
        }
        let before = found.len();
        found.extend(files_under(path, &[])?.into_iter().filter(|file| has_extension(file, &["swift"])));
        if found.len() == before {
            return Err(OpenError::Read(path.to_owned(), io::Error::other("it holds no .swift file")));
        }
    }
    Ok(without_repeats(found))
}

pub(super) fn without_repeats(mut files: Vec<PathBuf>) -> Vec<PathBuf> {
    let mut seen = HashSet::new();
    files.retain(|path| seen.insert(identity(path)));
    files
}

/// What all the paths of one file have in common.
pub(super) fn identity(path: &Path) -> PathBuf {
    fs::canonicalize(or_current(path)).unwrap_or_else(|_| path.to_owned())
}

/// The files at or under `root` in the order of their names, without what is hidden, `excluded` or a manifest.
pub(super) fn files_under(root: &Path, excluded: &[PathBuf]) -> Result<Vec<PathBuf>, OpenError> {
    let is_wanted = |path: &Path| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let is_manifest = name == "Package.swift" || name.starts_with("Package@swift-");
        !(name.starts_with('.')
            || has_extension(path, BUNDLES)
            || (is_manifest && path.parent() == Some(or_current(root))))
    };
    let entries =
        WalkDir::new(or_current(root)).follow_links(true).sort_by_file_name().into_iter().filter_entry(|entry| {
            (entry.depth() == 0 || is_wanted(entry.path())) && !excluded.contains(&tidy(entry.path()))
        });
    let mut files = Vec::new();
    for entry in entries {
        match entry {
            Ok(entry) => files.extend(entry.file_type().is_file().then(|| tidy(entry.path()))),
            Err(error) => {
                let path = error.path().unwrap_or(root).to_owned();
                // A link that leads in a circle adds nothing, and one that leads nowhere matters only as a source.
                let matters = !path.is_symlink() || (is_wanted(&path) && has_extension(&path, &["swift"]));
                if let Some(error) = error.into_io_error().filter(|_| matters) {
                    return Err(OpenError::Read(path, error));
                }
            }
        }
    }
    Ok(files)
}

pub(super) fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|extension| extensions.iter().any(|wanted| extension == *wanted))
}

/// Without `.` components, and with each `..` taking back the folder before it, as SwiftPM reads a manifest's paths.
pub(super) fn tidy(path: &Path) -> PathBuf {
    let mut tidied = PathBuf::new();
    for component in path.components().filter(|&component| component != Component::CurDir) {
        match component {
            Component::ParentDir if tidied.file_name().is_some() && !tidied.is_symlink() => _ = tidied.pop(),
            _ => tidied.push(component),
        }
    }
    tidied
}

/// A [`tidy`] path of the current folder is empty, which the system does not take.
pub(super) fn or_current(path: &Path) -> &Path {
    if path.as_os_str().is_empty() { Path::new(".") } else { path }
}
