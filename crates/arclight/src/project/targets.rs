//! Where a target's sources are, by SwiftPM's conventions and its manifest's `path`, `sources` and `exclude`.

use std::path::PathBuf;

use super::manifest::{Manifest, Target, TargetKind};
use super::tools_version::ToolsVersion;
use super::{OpenError, files};

const SOURCE_FOLDERS: &[&str] = &["Sources", "Source", "src", "srcs"];
/// The entry points that packages once kept for their tests on Linux, which belong to no target.
const TEST_MAINS: &[&str] = &["LinuxMain.swift", "XCTMain.swift"];
const C_EXTENSIONS: &[&str] = &["c", "cc", "cpp", "cxx", "m", "mm", "s", "S", "h"];

impl Manifest {
    /// The target's Swift files, of which there is at least one.
    pub fn source_files(&self, target: &Target) -> Result<Vec<PathBuf>, OpenError> {
        let unsupported = |kind: &str| {
            let message = format!("the {kind} target '{}' is not supported", target.name);
            Err(self.error(target.line, message, "only targets of Swift source can be compiled"))
        };
        match target.kind {
            TargetKind::System => return unsupported("system library"),
            TargetKind::Binary => return unsupported("binary"),
            TargetKind::Plugin => return unsupported("plug-in"),
            TargetKind::Regular | TargetKind::Executable | TargetKind::Test => {}
        }
        let folder = self.target_folder(target)?;
        let within = |paths: &[String]| paths.iter().map(|path| files::tidy(&folder.join(path))).collect::<Vec<_>>();
        let (excluded, mut all) = (within(&target.exclude), Vec::new());
        for root in target.sources.as_deref().map_or(vec![folder.clone()], within) {
            // SwiftPM only warns of a source that is not there.
            if files::or_current(&root).exists() {
                all.append(&mut files::files_under(&root, &excluded)?);
            }
        }
        all.retain(|file| target.kind != TargetKind::Test || !TEST_MAINS.iter().any(|main| file.ends_with(main)));
        let (swift, others): (Vec<_>, Vec<_>) = all.into_iter().partition(|it| files::has_extension(it, &["swift"]));
        if !swift.is_empty() {
            return Ok(files::without_repeats(swift));
        }
        if others.iter().any(|file| files::has_extension(file, C_EXTENSIONS)) {
            return unsupported("C");
        }
        let message =
            format!("the target '{}' has no Swift file in {}", target.name, files::or_current(&folder).display());
        Err(self.error(target.line, message, "check its 'path', 'sources' and 'exclude'"))
    }

    /// Before tools version 5.4 had a word for it, a `main.swift` made a target executable. It still does.
    pub fn is_executable(&self, target: &Target) -> bool {
        let has_main = |files: Vec<PathBuf>| files.iter().any(|file| file.ends_with("main.swift"));
        target.kind == TargetKind::Executable
            || (target.kind == TargetKind::Regular && self.source_files(target).is_ok_and(has_main))
    }

    fn target_folder(&self, target: &Target) -> Result<PathBuf, OpenError> {
        let is_test = |target: &Target| target.kind == TargetKind::Test;
        let tests = is_test(target).then_some(&"Tests");
        let parents = tests.into_iter().chain(SOURCE_FOLDERS).map(|parent| self.folder.join(parent));
        let mut candidates: Vec<_> = parents.clone().map(|parent| parent.join(&target.name)).collect();
        let is_alone = self.package.targets.iter().filter(|other| is_test(other) == is_test(target)).count() == 1;
        if is_alone && self.tools_version >= ToolsVersion([5, 9, 0]) {
            candidates.extend(parents);
        }
        if let Some(path) = &target.path {
            candidates = vec![files::tidy(&self.folder.join(path))];
        }
        candidates.iter().find(|folder| files::or_current(folder).is_dir()).cloned().ok_or_else(|| {
            let message = format!("the target '{}' has no folder {}", target.name, candidates[0].display());
            self.error(target.line, message, "make that folder, or give the target's 'path'")
        })
    }
}

/// A target's name with `_` for each character that an identifier cannot have.
pub(super) fn module_name(target: &str) -> String {
    let is_allowed = |index, c: char| c.is_alphabetic() || (c.is_numeric() && index > 0);
    target.char_indices().map(|(index, c)| if is_allowed(index, c) { c } else { '_' }).collect()
}
