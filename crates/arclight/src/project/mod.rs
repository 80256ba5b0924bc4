//! What is compiled together: one file, several, a folder, or the targets of a SwiftPM package.

mod files;
mod manifest;
mod package;
mod targets;
mod tools_version;

use std::io;
use std::path::{Path, PathBuf};

use arclight_sema::{FileSource, ModuleSource};
use arclight_syntax::{Conditions, Platform, Processor, System};
use target_lexicon::Architecture;

use crate::{Diagnostics, Error, Language, Source};

/// The modules of a program, with their sources. A [`Source`] converts to a project of that one file.
#[derive(Clone, Debug)]
pub struct Project {
    name: String,
    /// Each comes after its dependencies. There is at least one, and each has a source.
    modules: Vec<Module>,
    /// The module in which the program starts.
    entry: Option<usize>,
    is_package: bool,
}

#[derive(Clone, Debug)]
struct Module {
    name: String,
    package: String,
    dependencies: Vec<usize>,
    is_executable: bool,
    is_test: bool,
    conditions: Conditions,
    sources: Vec<Source>,
}

/// Which targets of a package are wanted. Each comes with what it depends on.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Targets {
    /// Its one executable.
    #[default]
    Executable,
    /// The product or target of this name.
    Named(String),
    /// All but the tests and plug-ins.
    All,
    /// Its test targets.
    Tests,
}

/// Why a project could not be read.
#[derive(Debug, thiserror::Error)]
pub enum OpenError {
    /// A file or a folder could not be read.
    #[error("cannot read {path}: {1}", path = .0.display())]
    Read(PathBuf, #[source] io::Error),
    /// A file is not text, a manifest has errors or trapped, or what was asked for is not there.
    #[error(transparent)]
    Invalid(#[from] Error),
}

impl From<Diagnostics> for OpenError {
    fn from(diagnostics: Diagnostics) -> Self {
        Self::Invalid(diagnostics.into())
    }
}

impl From<Source> for Project {
    fn from(source: Source) -> Self {
        Self::of_module(source.name().to_owned(), vec![source])
    }
}

impl Project {
    /// The module `main`, of these Swift files. Top-level code belongs in the one named `main.swift`.
    ///
    /// Fails if there are none, if two have one name, or if one of several is `.air`.
    pub fn of_files(sources: impl IntoIterator<Item = Source>) -> Result<Self, Error> {
        let sources: Vec<_> = sources.into_iter().collect();
        let mut names = std::collections::HashSet::new();
        if let Some(again) = sources.iter().find(|source| !names.insert(source.name())) {
            return Err(Error::Unknown(format!("two files are named {}", again.name())));
        }
        if let Some(air) = sources.iter().find(|source| source.language() == Language::Air && sources.len() > 1) {
            return Err(Error::Unknown(format!("{} is a whole program, so it cannot go with other files", air.name())));
        }
        let main = sources.iter().find(|source| Path::new(source.name()).ends_with("main.swift")).or(sources.first());
        let name = main.ok_or_else(|| Error::Unknown("a program needs at least one file".into()))?.name().to_owned();
        Ok(Self::of_module(name, sources))
    }

    /// Reads files and folders. A folder that holds a `Package.swift`, given by itself, is a package: its manifest is
    /// run, and says what makes up the `targets`. Any other folder stands for the Swift files under it.
    pub fn open(paths: &[impl AsRef<Path>], targets: &Targets) -> Result<Self, OpenError> {
        let paths: Vec<_> = paths.iter().map(AsRef::as_ref).collect();
        match (&paths[..], paths.iter().find_map(|path| manifest::package_folder(path)), targets) {
            ([_], Some(folder), _) => return package::open(folder, targets),
            (_, Some(folder), _) => {
                let message = format!("{} is a package, so it cannot go with other files", folder.display());
                return Err(Error::Unknown(message).into());
            }
            (_, None, Targets::Named(name)) => {
                return Err(Error::Unknown(format!("there is no product `{name}`, since this is not a package")).into());
            }
            _ => {}
        }
        let sources = files::swift_files_among(&paths)?.into_iter().map(|path| files::read(&path));
        let mut project = Self::of_files(sources.collect::<Result<Vec<_>, _>>()?)?;
        if let [only] = paths[..] {
            project.name = only.display().to_string();
        }
        Ok(project)
    }

    /// Sets a flag for `#if` in every module, as `swiftc -D` does.
    pub fn define(&mut self, flag: &str) {
        self.modules.iter_mut().for_each(|module| module.conditions.flags.push(flag.to_owned()));
    }

    /// Has `#if os` and `#if arch` answer for the machine `target`, such as `aarch64-apple-darwin`, and not for this one.
    pub fn set_target(&mut self, target: &str) -> Result<(), Error> {
        let triple = arclight_codegen::parse_target(target)?;
        let platform = Platform {
            system: if triple.operating_system.is_like_darwin() { System::MacOs } else { System::Linux },
            processor: if triple.architecture == Architecture::X86_64 { Processor::X86_64 } else { Processor::Arm64 },
        };
        self.modules.iter_mut().for_each(|module| module.conditions.platform = platform);
        Ok(())
    }

    /// What to call the program: its file, its folder or its main file.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Every file, module by module.
    pub fn sources(&self) -> impl Iterator<Item = &Source> {
        self.modules.iter().flat_map(|module| &module.sources)
    }

    fn of_module(name: String, sources: Vec<Source>) -> Self {
        let (package, dependencies, is_test, conditions) = Default::default();
        let main =
            Module { name: "main".into(), package, dependencies, is_executable: true, is_test, conditions, sources };
        Self { name, modules: vec![main], entry: Some(0), is_package: false }
    }

    /// The project as its tests see it. Loose files make a test target, so a lone one has no top-level code.
    pub(crate) fn for_tests(mut self) -> Self {
        for module in self.modules.iter_mut().filter(|_| !self.is_package) {
            (module.is_test, module.is_executable) = (true, module.sources.len() > 1);
        }
        Self { entry: None, ..self }
    }

    /// Its modules, each after those that it needs, as a compiler takes them.
    pub fn for_checker(&self) -> arclight_sema::Project<'_> {
        let modules = self.modules.iter().map(|module| ModuleSource {
            name: &module.name,
            package: &module.package,
            dependencies: &module.dependencies,
            is_executable: module.is_executable,
            is_test: module.is_test,
            conditions: module.conditions.clone(),
            files: module
                .sources
                .iter()
                .map(|source| FileSource { path: source.name(), text: source.text() })
                .collect(),
        });
        arclight_sema::Project { modules: modules.collect(), entry: self.entry }
    }
}
