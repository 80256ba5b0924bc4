//! The `// swift-tools-version:` comment of a manifest, and the choice among a package's manifests.

use std::fs;
use std::path::Path;

use arclight_syntax::{Diagnostic, LanguageMode};

use super::{OpenError, files};
use crate::{Diagnostics, Source};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct ToolsVersion(pub [u32; 3]);

impl ToolsVersion {
    /// That of the SwiftPM whose behaviour is followed.
    const CURRENT: Self = Self([6, 0, 3]);
    const OLDEST: Self = Self([4, 0, 0]);

    /// `5`, `5.9` or `5.9.2`.
    pub fn parse(text: &str) -> Option<Self> {
        let (mut numbers, mut parts) = ([0; 3], text.split('.'));
        for (number, part) in numbers.iter_mut().zip(parts.by_ref()) {
            *number = part.parse().ok()?;
        }
        parts.next().is_none().then_some(Self(numbers))
    }

    /// The version that a manifest states, and on which line.
    fn stated_in(manifest: &Source) -> Option<(u32, Self)> {
        (1..).zip(manifest.lines()).find_map(|(number, line)| {
            let comment = line.trim().strip_prefix("//")?.trim_start_matches('/').trim().to_ascii_lowercase();
            let version = comment.strip_prefix("swift-tools-version")?.trim_start().strip_prefix(':')?;
            Some((number, Self::parse(version.split([';', '-']).next()?.trim())?))
        })
    }

    /// The mode of code whose package asks for none. It is also what `-swift-version` with this number means.
    pub fn language_mode(self) -> LanguageMode {
        match (self.0[0], self.0[1]) {
            (6.., _) => LanguageMode::V6,
            (5, _) => LanguageMode::V5,
            (4, 2..) => LanguageMode::V4_2,
            _ => LanguageMode::V4,
        }
    }

    pub fn is_supported(self) -> bool {
        (Self::OLDEST..=Self::CURRENT).contains(&self)
    }
}

/// Reads the manifest that SwiftPM would: `Package@swift-6.0.swift` and its like come first, then `Package.swift`,
/// unless the newest `Package@swift-X.swift` that is not too new has a later tools version or the only usable one.
pub(super) fn read_manifest(folder: &Path) -> Result<(Source, ToolsVersion), OpenError> {
    let entries = fs::read_dir(files::or_current(folder)).map_err(|error| OpenError::Read(folder.to_owned(), error))?;
    let specific = entries.flatten().filter_map(|entry| {
        let name = entry.file_name().into_string().ok()?;
        let text = name.strip_prefix("Package@swift-")?.strip_suffix(".swift")?;
        let version = ToolsVersion::parse(text).filter(|version| version.is_supported())?;
        let written = text.split('.').count();
        Some((version.0[..written] == ToolsVersion::CURRENT.0[..written], version, written, name))
    });
    let version_of =
        |manifest: &Source| ToolsVersion::stated_in(manifest).map(|it| it.1).filter(|it| it.is_supported());
    let mut manifest = files::read(&folder.join("Package.swift"))?;
    if let Some((is_for_this_version, _, _, name)) = specific.max() {
        let specific = files::read(&folder.join(name))?;
        if is_for_this_version || version_of(&specific) > version_of(&manifest) {
            manifest = specific;
        }
    }
    let error = match ToolsVersion::stated_in(&manifest) {
        Some((_, version)) if version.is_supported() => return Ok((manifest, version)),
        Some((line, ToolsVersion([major, minor, _]))) => {
            Diagnostic::unsupported(manifest.span_of_line(line), &format!("the tools version {major}.{minor}"))
                .with_hint("Arclight follows Swift 6.0.3, which reads 4.0 to 6.0")
        }
        None => Diagnostic::error(manifest.span_of_line(1), "this manifest does not state its tools version")
            .with_hint("start it with a line such as '// swift-tools-version:5.9'"),
    };
    Err(Diagnostics::of_file(manifest, error).into())
}
