//! Finds what a name means at file scope, among all that the modules declare there.

use arclight_syntax::{Diagnostic, FileId, ast};
use itertools::Itertools;

use super::*;

/// What all loaded modules declare at file scope.
#[derive(Default)]
pub(crate) struct Globals {
    values: RefCell<FxHashMap<Name, Vec<Entity>>>,
    pub(super) deferred: DeferredDecls,
    pub(super) types: TypeTable,
    /// The files that hold top-level code.
    pub(super) scripts: RefCell<Vec<FileId>>,
    /// The variable that each name in a pattern of top-level code declares.
    pub by_binding: RefCell<FxHashMap<Span, VarId>>,
    pub overrides: RefCell<overrides::PropertyOverrides>,
}

impl Program {
    pub(crate) fn add_global(&self, entity: Entity) {
        self.globals.values.borrow_mut().entry(self.head(entity).name).or_default().push(entity);
    }

    /// The variables and functions of that name in every module, visible or not: the user's, then the library's.
    pub(crate) fn all_globals_named(&self, name: Name) -> Vec<Entity> {
        let mut found = self.globals.values.borrow().get(&name).cloned().unwrap_or_default();
        found.append(&mut self.globals.deferred.named(self, name));
        found.sort_by_key(|&entity| self.head(entity).in_prelude);
        found
    }

    /// The variables and functions that the name means at `span`: the user's, then the library's.
    pub(crate) fn globals_named(&self, name: Name, span: Span) -> Vec<Entity> {
        let mut found = self.all_globals_named(name);
        found.retain(|&entity| {
            self.modules.brings_into_scope(span.file, self.module_of(self.head(entity).context), name)
                && self.is_visible(entity, span)
        });
        let all = found.clone();
        found.retain(|&entity| !self.is_shadowed(entity, &all, span.file));
        found
    }

    /// The variables and functions that `Module.name` means.
    pub(crate) fn globals_in(&self, module: ModuleId, name: ast::Ident) -> Vec<Entity> {
        let mut found = self.all_globals_named(name.name);
        let home = |entity| self.module_of(self.head(entity).context);
        found.retain(|&entity| self.modules.exports(module, home(entity)) && self.is_visible(entity, name.span));
        if !module.is_library() && found.iter().any(|&entity| home(entity) == module) {
            found.retain(|&entity| home(entity) == module);
        }
        found
    }

    /// The module that a name stands for where it is written.
    pub(crate) fn module_named(&self, name: ast::Ident) -> Option<ModuleId> {
        self.modules.named(name.span.file, name.name)
    }

    /// Whether the module in which `name` is written has a global of that name.
    pub(crate) fn declares_global(&self, name: ast::Ident) -> bool {
        let module = self.modules.of_file(name.span.file);
        self.all_globals_named(name.name).into_iter().any(|entity| self.module_of(self.head(entity).context) == module)
    }

    /// The names of the variables and functions that the user declares at file scope, in no order.
    pub(crate) fn written_global_names(&self) -> Vec<Name> {
        self.globals.values.borrow().keys().copied().collect()
    }

    /// The same with those of the library.
    pub(crate) fn global_names(&self) -> Vec<Name> {
        self.written_global_names().into_iter().chain(self.globals.deferred.names(|_| true)).unique().collect()
    }

    /// The types that `name` can mean at the scope of `file`. More than one is an ambiguity.
    pub(super) fn global_types(&self, name: Name, file: FileId) -> TypeEntities {
        let mut found = self.globals.types.named(name);
        found.retain(|&mut it| self.modules.brings_into_scope(file, self.modules.of_file(self.type_file(it)), name));
        self.nearest_types(found, name, file)
    }

    /// The type that `Module.name` means.
    pub(super) fn type_in_module(&self, module: ModuleId, name: Name, file: FileId) -> Option<TypeEntity> {
        let mut found = self.globals.types.named(name);
        found.retain(|&mut it| self.modules.exports(module, self.modules.of_file(self.type_file(it))));
        self.nearest_types(found, name, file).first().copied()
    }

    /// The error for a name that was not found, if something at file scope has it but is out of reach. Where
    /// the real library has the name too, that is what was meant.
    pub(crate) fn inaccessible_global(&self, name: ast::Ident) -> Option<Diagnostic> {
        if left_out::global(self, name).is_some() {
            return None;
        }
        let values = self.all_globals_named(name.name).into_iter().map(|it| (self.exposure(it), self.head(it).span));
        let types = self.globals.types.named(name.name).into_iter();
        let types = types.filter_map(|it| Some((self.type_exposure(it)?, self.type_name_span(it)?)));
        values.chain(types).find_map(|(exposure, declared)| self.explain_hidden(name, exposure, declared))
    }
}
