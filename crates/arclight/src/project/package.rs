//! From a package's manifest to modules: the wanted targets and all that they depend on, in other packages too.
//!
//! A dependency's manifest is run only when a target needs one of its products, so one that only the tests or a plug-in
//! use need not be checked out.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::manifest::{DependencyKind, Manifest, PackageDependency, Target, TargetDependency, TargetKind};
use super::{Module, OpenError, Project, Targets, files, manifest, targets};
use crate::Error;

/// Where SwiftPM keeps the dependencies that are being edited, and those that it has fetched.
const CHECKOUTS: [&str; 2] = ["Packages", ".build/checkouts"];

pub(super) fn open(folder: &Path, wanted: &Targets) -> Result<Project, OpenError> {
    let root = Rc::new(Manifest::run(folder)?);
    let manifests = HashMap::from([(files::identity(folder), root.clone())]);
    let mut graph = Graph { root: root.clone(), manifests, visited: HashMap::new(), modules: Vec::new() };
    let mut executables = Vec::new();
    for target in select(&root, wanted)? {
        let module = graph.add(&root, target)?;
        executables.extend(graph.modules[module].is_executable.then_some(module));
    }
    let entry = if let [only] = executables[..] { Some(only) } else { None };
    Ok(Project { name: root.package.name.clone(), modules: graph.modules, entry, is_package: true })
}

/// At least one target.
fn select<'m>(manifest: &'m Manifest, wanted: &Targets) -> Result<Vec<&'m Target>, Error> {
    let package = &manifest.package;
    let those =
        |is_wanted: &dyn Fn(&Target) -> bool| package.targets.iter().filter(|it| is_wanted(it)).collect::<Vec<_>>();
    let names = |targets: Vec<&Target>| targets.iter().map(|target| &*target.name).collect::<Vec<_>>().join(", ");
    let is_built = |target: &Target| matches!(target.kind, TargetKind::Regular | TargetKind::Executable);
    let selected = match wanted {
        Targets::All => those(&is_built),
        Targets::Tests => those(&|target| target.kind == TargetKind::Test),
        Targets::Executable => those(&|target| manifest.is_executable(target)),
        Targets::Named(name) => match package.products.iter().find(|product| product.name == *name) {
            Some(product) => those(&|target| product.targets.contains(&target.name)),
            None => those(&|target| target.name == *name),
        },
    };
    let problem = match (wanted, selected.len()) {
        (Targets::All, 0) => "has no target to compile".to_owned(),
        (Targets::Tests, 0) => "has no test target".to_owned(),
        (Targets::Named(name), 0) => format!("has no product or target `{name}`; it has {}", names(those(&is_built))),
        (Targets::Executable, 0) => "has no executable to run; `arclight check` checks a library".to_owned(),
        (Targets::Executable, 2..) => format!("has several executables; choose with `--product`: {}", names(selected)),
        _ => return Ok(selected),
    };
    Err(Error::Unknown(format!("the package {} {problem}", package.name)))
}

struct Graph {
    root: Rc<Manifest>,
    /// By the identity of their folders.
    manifests: HashMap<PathBuf, Rc<Manifest>>,
    /// By module name: the folder of its package, and its index once its dependencies have all been added.
    visited: HashMap<String, (PathBuf, Option<usize>)>,
    modules: Vec<Module>,
}

impl Graph {
    /// Adds a target's module after its dependencies, and gives its index.
    fn add(&mut self, manifest: &Rc<Manifest>, target: &Target) -> Result<usize, OpenError> {
        let name = targets::module_name(&target.name);
        match self.visited.get(&name) {
            Some((folder, _)) if *folder != manifest.folder => {
                let message =
                    format!("the package in {} also has a module '{name}'", files::or_current(folder).display());
                return Err(manifest.error(target.line, message, "rename one of the two targets"));
            }
            Some(&(_, Some(index))) => return Ok(index),
            Some((_, None)) => {
                let message = format!("the target '{}' depends on itself", target.name);
                return Err(manifest.error(target.line, message, "move what both sides need into a target of its own"));
            }
            None => self.visited.insert(name.clone(), (manifest.folder.clone(), None)),
        };
        let mut dependencies = Vec::new();
        for dependency in &target.dependencies {
            let (home, names) = self.resolve(manifest, target, dependency)?;
            for needed in home.package.targets.iter().filter(|it| names.contains(&it.name)) {
                if needed.kind != TargetKind::Plugin {
                    dependencies.push(self.add(&home, needed)?);
                }
            }
        }
        let sources = manifest.source_files(target)?.iter().map(|path| files::read(path)).collect::<Result<_, _>>()?;
        self.visited.insert(name.clone(), (manifest.folder.clone(), Some(self.modules.len())));
        self.modules.push(Module {
            name,
            package: manifest.folder.display().to_string(),
            dependencies,
            is_executable: manifest.is_executable(target),
            is_test: target.kind == TargetKind::Test,
            conditions: manifest.conditions(target),
            sources,
        });
        Ok(self.modules.len() - 1)
    }

    /// The package that provides what `target` depends on, and the names of those targets there.
    fn resolve(
        &mut self,
        manifest: &Rc<Manifest>,
        target: &Target,
        dependency: &TargetDependency,
    ) -> Result<(Rc<Manifest>, Vec<String>), OpenError> {
        let TargetDependency { kind, name, package } = dependency;
        if *kind != DependencyKind::Product && manifest.package.targets.iter().any(|it| it.name == *name) {
            return Ok((manifest.clone(), vec![name.clone()]));
        }
        let is_named = |it: &PackageDependency| it.is_named(package.as_ref().unwrap_or(name));
        let mut candidates: Vec<_> = manifest.package.dependencies.iter().collect();
        candidates.retain(|_| *kind != DependencyKind::Target);
        candidates.sort_by_key(|it| !is_named(it));
        let mut first_failure = None;
        for candidate in candidates {
            match self.manifest_of(manifest, candidate) {
                Ok(home) => {
                    if let Some(product) = home.package.products.iter().find(|product| product.name == *name) {
                        return Ok((home.clone(), product.targets.clone()));
                    }
                }
                Err(error) if is_named(candidate) => return Err(error),
                Err(error) => first_failure = first_failure.or(Some(error)),
            }
        }
        Err(first_failure.unwrap_or_else(|| {
            let message = format!("the target '{}' depends on '{name}', which is not there", target.name);
            manifest.error(
                target.line,
                message,
                "name a target of this package, or a product of one that it depends on",
            )
        }))
    }

    fn manifest_of(&mut self, user: &Manifest, dependency: &PackageDependency) -> Result<Rc<Manifest>, OpenError> {
        let folder = match dependency.is_local {
            true => Some(files::tidy(&user.folder.join(&dependency.location))),
            false => self.checkout_of(dependency),
        };
        let Some(folder) = folder.filter(|folder| manifest::package_folder(folder).is_some()) else {
            let (problem, hint) = match dependency.is_local {
                true => ("has no Package.swift", "the path is taken from this manifest's folder"),
                false => ("is not checked out", "run 'swift package resolve' first: Arclight downloads nothing"),
            };
            return Err(user.error(dependency.line, format!("the package '{}' {problem}", dependency.location), hint));
        };
        let identity = files::identity(&folder);
        if !self.manifests.contains_key(&identity) {
            self.manifests.insert(identity.clone(), Rc::new(Manifest::run(&folder)?));
        }
        Ok(self.manifests[&identity].clone())
    }

    /// SwiftPM checks out the dependencies of dependencies under the root package too.
    fn checkout_of(&self, dependency: &PackageDependency) -> Option<PathBuf> {
        let entries =
            CHECKOUTS.iter().flat_map(|parent| fs::read_dir(self.root.folder.join(parent))).flatten().flatten();
        let mut folders = entries.map(|entry| entry.path());
        folders.find(|folder| folder.file_name().is_some_and(|name| name.eq_ignore_ascii_case(dependency.identity())))
    }
}

impl PackageDependency {
    /// The last part of its location, without `.git`.
    fn identity(&self) -> &str {
        let last = self.location.trim_end_matches('/').rsplit(['/', ':']).next().unwrap_or_default();
        last.strip_suffix(".git").unwrap_or(last)
    }

    fn is_named(&self, name: &str) -> bool {
        self.name.as_deref() == Some(name) || self.identity().eq_ignore_ascii_case(name)
    }
}
