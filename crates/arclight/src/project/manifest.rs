//! Runs a `Package.swift`, and reads the package that it describes.
//!
//! A manifest is an ordinary program. The library's module `PackageDescription` remembers the package that it makes, and
//! prints that as JSON when asked to by one statement added at the end.

use std::path::{Path, PathBuf};
use std::time::Duration;

use arclight_syntax::{Conditions, Diagnostic, Platform};
use serde::Deserialize;

use super::tools_version::{self, ToolsVersion};
use super::{OpenError, Project, files};
use crate::{Diagnostics, Environment, Instrumentation, Mode, PassOptions, Program, Source};

const LAST_STATEMENT: &str = "\nPackageDescription.Package.printManifest()\n";

/// No manifest needs nearly as much memory or time, so one that does has gone wrong.
const MAX_HEAP: usize = 256 << 20;
const TIME_LIMIT: Duration = Duration::from_secs(5);

/// A package on the disk.
pub(super) struct Manifest {
    pub folder: PathBuf,
    pub tools_version: ToolsVersion,
    pub package: Package,
    source: Source,
}

#[derive(Deserialize)]
pub(super) struct Package {
    pub name: String,
    pub products: Vec<Product>,
    pub dependencies: Vec<PackageDependency>,
    pub targets: Vec<Target>,
    language_modes: Vec<String>,
}

#[derive(Deserialize)]
pub(super) struct Product {
    pub name: String,
    pub targets: Vec<String>,
}

#[derive(Deserialize)]
pub(super) struct PackageDependency {
    pub name: Option<String>,
    /// A path, a URL or a registry's identifier.
    pub location: String,
    pub is_local: bool,
    pub line: u32,
}

#[derive(Deserialize)]
pub(super) struct Target {
    pub name: String,
    pub kind: TargetKind,
    /// Without those for other platforms.
    pub dependencies: Vec<TargetDependency>,
    pub path: Option<String>,
    /// Its resources too.
    pub exclude: Vec<String>,
    pub sources: Option<Vec<String>>,
    /// The arguments that its settings would give to `swiftc`.
    flags: Vec<String>,
    pub line: u32,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum TargetKind {
    Regular,
    Executable,
    Test,
    System,
    Binary,
    Plugin,
}

#[derive(Deserialize)]
pub(super) struct TargetDependency {
    pub kind: DependencyKind,
    pub name: String,
    pub package: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum DependencyKind {
    Target,
    Product,
    /// A target of that name if there is one, and otherwise a product.
    ByName,
}

/// The package's folder, if `path` is one or is its manifest.
pub(super) fn package_folder(path: &Path) -> Option<&Path> {
    let folder = if path.ends_with("Package.swift") { path.parent()? } else { path };
    folder.join("Package.swift").is_file().then_some(folder)
}

impl Manifest {
    pub fn run(folder: &Path) -> Result<Self, OpenError> {
        let folder = files::tidy(folder);
        let (source, tools_version) = tools_version::read_manifest(&folder)?;
        let mut project = Project::from(Source::new(source.name(), source.text().to_owned() + LAST_STATEMENT));
        project.modules[0].conditions.language = tools_version.language_mode();
        let no_package = || {
            let error = Diagnostic::error(source.span_of_line(1), "this manifest describes no package");
            Diagnostics::of_file(
                source.clone(),
                error.with_hint("import PackageDescription, and write 'let package = Package(...)'"),
            )
        };
        let is_added = |error: &Diagnostic| error.span.start as usize >= source.text().len();
        let program = Program::new(project).map_err(|errors| match errors.items().iter().all(is_added) {
            true => no_package(),
            false => errors,
        })?;

        let mut output = Vec::new();
        let (directory, system) = (files::identity(&folder).display().to_string(), Platform::default().system.name());
        let arguments = vec![source.name().to_owned(), directory, system.to_owned()];
        let environment = Environment {
            arguments,
            max_heap: Some(MAX_HEAP),
            time_limit: Some(TIME_LIMIT),
            ..Environment::new(&mut output)
        };
        let build = program.build(Mode::Naive, &PassOptions::default());
        // Plain code never looks at the time.
        let checked = Instrumentation { checked: true, ..Instrumentation::default() };
        let ending = build.run(checked, environment)?.ending;
        let output = build.output_unless_trapped(ending, &output)?;
        let package = serde_json::from_str(output.lines().last().unwrap_or_default()).map_err(|_| no_package())?;
        Ok(Self { folder, tools_version, package, source })
    }

    /// An error at one of the manifest's lines.
    pub fn error(&self, line: u32, message: String, hint: &str) -> OpenError {
        let error = Diagnostic::error(self.source.span_of_line(line), message).with_hint(hint);
        Diagnostics::of_file(self.source.clone(), error).into()
    }

    /// What `#if` sees in a debug build of one of its targets.
    pub fn conditions(&self, target: &Target) -> Conditions {
        let mode = |version: &str| Some(ToolsVersion::parse(version).filter(|it| it.is_supported())?.language_mode());
        let listed = self.package.language_modes.iter().filter_map(|version| mode(version)).max();
        let mut conditions = Conditions {
            flags: vec!["SWIFT_PACKAGE".into(), "DEBUG".into()],
            language: listed.unwrap_or(self.tools_version.language_mode()),
            ..Conditions::default()
        };
        let mut flags = target.flags.iter();
        while let Some(flag) = flags.next() {
            match flag.as_str() {
                "-D" => conditions.flags.extend(flags.next().cloned()),
                "-enable-upcoming-feature" | "-enable-experimental-feature" => {
                    conditions.features.extend(flags.next().cloned());
                }
                "-swift-version" => {
                    conditions.language = flags.next().and_then(|version| mode(version)).unwrap_or(conditions.language);
                }
                _ => conditions.flags.extend(flag.strip_prefix("-D").map(String::from)),
            }
        }
        conditions
    }
}
