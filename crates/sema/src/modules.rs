//! Which module each file belongs to, and which modules it imports.
//!
//! The library's modules come first, in the order of [`arclight_library::MODULES`], and are parsed only if something
//! imports them. As in `swiftc`, a name at file scope needs an import in the file that uses it, while the members that a
//! module adds in extensions can be used wherever any file of the using module leads to it.

use arclight_library::{FILES, MODULES};
use arclight_syntax::{Diagnostic, FileId, ast, outline};
use cranelift_entity::{EntityRef, PrimaryMap, entity_impl};
use fixedbitset::FixedBitSet;

use crate::{Name, Project, concurrency};

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ModuleId(u32);
entity_impl!(ModuleId, "module");

impl ModuleId {
    pub(crate) const SWIFT: ModuleId = ModuleId(0);

    pub(crate) fn is_library(self) -> bool {
        self.index() < MODULES.len()
    }
}

/// Other names under which programs import or qualify what the library's modules hold.
const OTHER_NAMES: &[(&str, &str)] = &[("Darwin", "Glibc"), ("SwiftGlibc", "Glibc"), ("_StringProcessing", "Swift")];

pub(crate) struct Module {
    pub name: Name,
    /// `None` in the library.
    pub package: Option<Name>,
    /// What importing it gives: itself, and what it imports `@_exported`, at any distance.
    exported: Vec<ModuleId>,
    /// Itself, and every module that its imports lead to. Empty if it is not loaded.
    reached: FixedBitSet,
}

#[derive(Clone, Copy)]
pub(crate) struct Import {
    pub module: ModuleId,
    /// The one name that `import struct Module.Name` gives.
    pub only: Option<Name>,
    pub is_testable: bool,
}

/// What code in a file can name. All the files of a library module share one.
struct FileScope {
    module: ModuleId,
    imports: Vec<Import>,
}

pub(crate) struct Modules {
    modules: PrimaryMap<ModuleId, Module>,
    /// One for each of the library's modules, and then one for each of the user's files.
    scopes: Vec<FileScope>,
    /// An error for each import of a module that is not there.
    pub errors: Vec<Diagnostic>,
    /// The skeletons of the library's files that have been loaded.
    pub library_trees: Vec<ast::SourceFile>,
}

impl Modules {
    /// Follows the imports of `trees`, to which those of the library's modules `assumed` are added.
    pub fn load(project: &Project, trees: &[ast::SourceFile], assumed: &[&str]) -> Modules {
        let library = MODULES.iter().map(|module| (module.name, None));
        let users = project.modules.iter().map(|module| (module.name, Some(Name::new(module.package))));
        let module = |(name, package)| Module {
            name: Name::new(name),
            package,
            exported: Vec::new(),
            reached: FixedBitSet::new(),
        };
        let scope = |index| FileScope { module: ModuleId::new(index), imports: Vec::new() };
        let mut this = Modules {
            modules: library.chain(users).map(module).collect(),
            scopes: (0..MODULES.len()).map(scope).collect(),
            errors: Vec::new(),
            library_trees: Vec::new(),
        };
        let implied = concurrency::is_mentioned_in(project).then_some(concurrency::MODULE);
        let assumed: Vec<_> = assumed.iter().copied().chain(implied).filter_map(library_module).collect();
        let (combine, overlay) = concurrency::COMBINE_OVERLAY;
        let (combine, overlay) = (library_module(combine), implied.and(library_module(overlay)));
        let mut trees = trees.iter();
        for (index, (source, dependencies)) in project.modules.iter().zip(project.all_dependencies()).enumerate() {
            let module = user_module(index);
            let dependencies: Vec<_> = dependencies.into_iter().map(user_module).collect();
            this.begin(module);
            for tree in trees.by_ref().take(source.files.len()) {
                let mut imports = this.resolve_imports(module, tree, &dependencies);
                let overlay = overlay.filter(|_| imports.iter().any(|import| Some(import.module) == combine));
                assumed.iter().chain(&overlay).for_each(|&it| this.add_import(module, Import::of(it), &mut imports));
                this.scopes.push(FileScope { module, imports });
            }
        }
        this.library_trees.sort_by_key(|tree| tree.span.file);
        this
    }

    fn begin(&mut self, id: ModuleId) {
        let mut reached = FixedBitSet::with_capacity(self.modules.len());
        reached.insert(id.index());
        (self.modules[id].reached, self.modules[id].exported) = (reached, vec![id]);
    }

    fn load_library_module(&mut self, id: ModuleId) {
        self.begin(id);
        for index in MODULES[id.index()].files.clone() {
            let tree = outline::parse_skeleton(FILES[index].text, FileId::prelude(index), FILES[index].skipped);
            for import in self.resolve_imports(id, &tree, &[]) {
                let imports = &mut self.scopes[id.index()].imports;
                if imports.iter().all(|known| known.module != import.module) {
                    imports.push(import);
                }
            }
            self.library_trees.push(tree);
        }
    }

    fn resolve_imports(
        &mut self,
        importer: ModuleId,
        tree: &ast::SourceFile,
        dependencies: &[ModuleId],
    ) -> Vec<Import> {
        let mut imports = Vec::new();
        self.add_import(importer, Import::of(ModuleId::SWIFT), &mut imports);
        for statement in &tree.statements {
            let ast::StmtKind::Decl(decl) = &statement.kind else { continue };
            let ast::DeclKind::Import(ast::ImportDecl { module: name, only }) = decl.kind else { continue };
            let own = dependencies.iter().chain([&importer]).copied().find(|&id| self.modules[id].name == name.name);
            let Some(module) = own.or_else(|| library_module(&name.name)) else {
                self.errors.push(self.missing_module(importer, name));
                continue;
            };
            let is_testable = decl.attribute("testable").is_some();
            self.add_import(importer, Import { module, only: only.map(|it| it.name), is_testable }, &mut imports);
            if decl.attribute("_exported").is_some() {
                let mut exported = self.modules[module].exported.clone();
                exported.retain(|it| !self.modules[importer].exported.contains(it));
                self.modules[importer].exported.append(&mut exported);
            }
        }
        imports
    }

    /// Adds `import` and what comes with it to the `imports` of one of the files of `importer`.
    fn add_import(&mut self, importer: ModuleId, import: Import, imports: &mut Vec<Import>) {
        if self.modules[import.module].exported.is_empty() {
            self.load_library_module(import.module);
        }
        let imported = &self.modules[import.module];
        let with = |&module| Import { module, is_testable: import.is_testable && module == import.module, ..import };
        imports.extend(imported.exported.iter().map(with));
        let reached = imported.reached.clone();
        self.modules[importer].reached.union_with(&reached);
    }

    fn missing_module(&self, importer: ModuleId, ast::Ident { name, span }: ast::Ident) -> Diagnostic {
        if self.modules.values().any(|module| module.name == name) {
            let importer = self.modules[importer].name;
            return Diagnostic::error(span, format!("'{importer}' does not depend on the module '{name}'"))
                .with_hint("add it to the target's 'dependencies' in Package.swift");
        }
        Diagnostic::unsupported(span, &format!("the module '{name}'"))
            .with_hint("if it is a module of your own, give the folder of the package that builds it")
    }

    pub fn get(&self, id: ModuleId) -> &Module {
        &self.modules[id]
    }

    /// The number of the scope that a file's code is in. The first file of each scope, in order, is [`Self::first_files`].
    pub fn scope_index(file: FileId) -> usize {
        let file = file.origin();
        file.user_index().map_or_else(|| file.prelude_index().map_or(0, |it| FILES[it].module), |it| MODULES.len() + it)
    }

    pub fn first_files(&self) -> impl Iterator<Item = FileId> + use<> {
        let library = MODULES.iter().map(|module| FileId::prelude(module.files.start));
        library.chain((0..self.scopes.len() - MODULES.len()).map(FileId::user))
    }

    pub fn of_file(&self, file: FileId) -> ModuleId {
        self.scopes[Self::scope_index(file)].module
    }

    pub fn imports(&self, file: FileId) -> &[Import] {
        &self.scopes[Self::scope_index(file)].imports
    }

    /// Whether `module` is `other`, or has imports that lead to it.
    pub fn reaches(&self, module: ModuleId, other: ModuleId) -> bool {
        self.modules[module].reached.contains(other.index())
    }

    /// Whether importing `module` gives the names of `other`.
    pub fn exports(&self, module: ModuleId, other: ModuleId) -> bool {
        // Some of what is in Swift's own standard library, such as `Duration`, is loaded with the tasks here.
        self.modules[module].exported.contains(&other)
            || (module == ModuleId::SWIFT && self.modules[other].name == concurrency::MODULE)
    }

    /// Whether code in `file` may use `name` unqualified, if `module` declares that at file scope.
    pub fn brings_into_scope(&self, file: FileId, module: ModuleId, name: Name) -> bool {
        let gives_it = |import: &Import| import.module == module && import.only.is_none_or(|only| only == name);
        self.of_file(file) == module || self.imports(file).iter().any(gives_it)
    }

    /// The module that a name stands for in `file`: its own, or one that it imports.
    pub fn named(&self, file: FileId, name: Name) -> Option<ModuleId> {
        let mut in_scope = self.imports(file).iter().map(|import| import.module).chain([self.of_file(file)]);
        in_scope.find(|&id| self.modules[id].name == name || (id.is_library() && library_module(&name) == Some(id)))
    }

    /// Whether `file` is the user's, and does not import this module of the library.
    pub fn lacks_import(&self, file: FileId, module: &str) -> bool {
        let is_it = |import: &Import| self.modules[import.module].name == module && import.only.is_none();
        !file.is_prelude() && !self.imports(file).iter().any(is_it)
    }
}

impl Import {
    fn of(module: ModuleId) -> Import {
        Import { module, only: None, is_testable: false }
    }
}

/// The module at `index` in a [`Project`].
pub(crate) fn user_module(index: usize) -> ModuleId {
    ModuleId::new(MODULES.len() + index)
}

pub(crate) fn library_module(name: &str) -> Option<ModuleId> {
    let position = |name| MODULES.iter().position(|module| module.name == name);
    position(name).or_else(|| position(OTHER_NAMES.iter().find(|other| other.0 == name)?.1)).map(ModuleId::new)
}
