//! A program's tables. Every query takes `&self`, and resolves or checks what it needs on first use.

use std::cell::{OnceCell, RefCell};

use arclight_syntax::{Diagnostic, Span, ast};
use cranelift_entity::EntityRef;
use elsa::FrozenVec;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::declare::{Alias, Context, Entity, EntryPoints, GenericParam, Globals, Query};
use crate::model::interner::Interner;
use crate::modules::Modules;
use crate::*;

/// Whether a `CGFloat` can turn up in a program. One file of the library has all that mentions it, and that file
/// declares only types, so a program must name one of those.
fn may_use_cgfloat(project: &Project) -> bool {
    let geometry = arclight_library::FILES.iter().filter(|file| file.types.contains(&"CGFloat"));
    geometry.flat_map(|file| file.types).any(|name| project.files().any(|file| file.text.contains(name)))
}

/// The user's modules, and those of the library that they import.
pub struct Program {
    pub(crate) types: Interner,
    pub(crate) nominals: Arena<NominalId, Nominal>,
    pub(crate) funcs: Arena<FuncId, Func>,
    pub(crate) vars: Arena<VarId, Var>,
    pub(crate) cases: Arena<CaseId, Case>,
    pub(crate) contexts: Arena<ContextId, Context>,
    pub(crate) generic_params: Arena<GenericParamId, GenericParam>,
    pub(crate) aliases: FrozenVec<Box<Alias>>,
    pub(crate) globals: Globals,
    pub(crate) known: [OnceCell<Option<NominalId>>; Known::NAMES.len()],
    /// Whether the first overload is at least as specialised as the second.
    pub(crate) specializations: RefCell<FxHashMap<(Entity, Entity), bool>>,
    pub(crate) user_members: check::UserMembers,
    pub(crate) has_result_builders: OnceCell<bool>,
    /// Whether a `CGFloat` can turn up. If not, wanting a `Double` decides an expression's type, which is much faster.
    pub(crate) may_use_cgfloat: bool,
    pub(crate) moved_by_key_paths: RefCell<FxHashSet<VarId>>,
    /// The types whose inline parts are known to come to an end.
    pub(crate) finite_types: RefCell<FxHashSet<Type>>,
    pub(crate) modules: Modules,
    pub(crate) files: Vec<UserFile>,
    pub(crate) tests: OnceCell<Vec<Test>>,
    entry_points: OnceCell<EntryPoints>,
    in_progress: RefCell<FxHashSet<Query>>,
    diagnostics: RefCell<Vec<Diagnostic>>,
}

/// A table that can grow while its entries are borrowed.
pub(crate) struct Arena<Id, T>(FrozenVec<Box<T>>, std::marker::PhantomData<Id>);

impl<Id: EntityRef, T> Arena<Id, T> {
    fn new() -> Self {
        Arena(FrozenVec::new(), std::marker::PhantomData)
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn next_id(&self) -> Id {
        Id::new(self.0.len())
    }

    pub fn push(&self, value: T) -> Id {
        let id = self.next_id();
        self.0.push(Box::new(value));
        id
    }

    pub fn get(&self, id: Id) -> &T {
        &self.0[id.index()]
    }

    /// Every handle, including those added on the way.
    pub fn ids(&self) -> impl Iterator<Item = Id> {
        (0..).take_while(|&index| index < self.0.len()).map(Id::new)
    }
}

/// Like `OnceCell::get_or_init`, but `compute` may come back to the same cell. The first answer stays.
pub(crate) fn cached<T>(cell: &OnceCell<T>, compute: impl FnOnce() -> T) -> &T {
    if let Some(value) = cell.get() {
        return value;
    }
    let value = compute();
    cell.get_or_init(|| value)
}

impl Program {
    /// Declares what `trees` hold, as if each also imported the library's modules `assumed`.
    pub(crate) fn new(project: &Project, trees: Vec<ast::SourceFile>, assumed: &[&str]) -> Program {
        let mut modules = Modules::load(project, &trees, assumed);
        let library = std::mem::take(&mut modules.library_trees);
        let program = Program {
            types: Interner::new(),
            nominals: Arena::new(),
            funcs: Arena::new(),
            vars: Arena::new(),
            cases: Arena::new(),
            contexts: Arena::new(),
            generic_params: Arena::new(),
            aliases: FrozenVec::new(),
            globals: Globals::default(),
            known: std::array::from_fn(|_| OnceCell::new()),
            specializations: RefCell::default(),
            user_members: Default::default(),
            has_result_builders: OnceCell::new(),
            may_use_cgfloat: may_use_cgfloat(project),
            moved_by_key_paths: RefCell::default(),
            finite_types: RefCell::default(),
            files: project.files().zip(&trees).map(|(source, tree)| UserFile::new(source, tree)).collect(),
            tests: OnceCell::new(),
            entry_points: OnceCell::new(),
            in_progress: RefCell::default(),
            diagnostics: RefCell::default(),
            modules,
        };
        cached(&program.entry_points, || program.declare_files(project, library, trees));
        program
    }

    pub(crate) fn entry_points(&self) -> &EntryPoints {
        self.entry_points.get().expect("set by the constructor")
    }

    /// The errors from which any number of others would follow, so that nothing else is checked: a module that is
    /// missing, or files that are programs of their own.
    pub(crate) fn obstacles(&self) -> impl Iterator<Item = &Diagnostic> {
        self.modules.errors.iter().chain(&self.entry_points().stray_code)
    }

    /// The top-level code of the module in which the program starts. It is empty if there is none.
    pub fn main(&self) -> FuncId {
        self.entry_points().main
    }

    /// Whether there is anything to run, which in a library there is not.
    pub fn has_entry_point(&self) -> bool {
        self.entry_points().all.contains(&self.main())
    }

    pub fn nominal(&self, id: NominalId) -> &Nominal {
        self.nominals.get(id)
    }

    pub fn func(&self, id: FuncId) -> &Func {
        self.funcs.get(id)
    }

    pub fn var(&self, id: VarId) -> &Var {
        self.vars.get(id)
    }

    pub fn case(&self, id: CaseId) -> &Case {
        self.cases.get(id)
    }

    /// Runs `compute`, unless it is `query` that has led here.
    pub(crate) fn unless_circular<T>(&self, query: Query, compute: impl FnOnce() -> T) -> Option<T> {
        if !self.in_progress.borrow_mut().insert(query) {
            return None;
        }
        let answer = compute();
        self.in_progress.borrow_mut().remove(&query);
        Some(answer)
    }

    pub(crate) fn is_in_progress(&self, query: Query) -> bool {
        self.in_progress.borrow().contains(&query)
    }

    pub(crate) fn queries_in_progress(&self) -> usize {
        self.in_progress.borrow().len()
    }

    pub(crate) fn report(&self, diagnostic: Diagnostic) {
        self.diagnostics.borrow_mut().push(diagnostic);
    }

    pub(crate) fn error(&self, span: Span, message: impl Into<String>) {
        self.report(Diagnostic::error(span, message));
    }

    pub(crate) fn has_errors(&self) -> bool {
        self.diagnostics.borrow().iter().any(Diagnostic::is_error)
    }

    /// What has been reported since the last call, in source order and without repeats.
    pub(crate) fn take_diagnostics(&self) -> Vec<Diagnostic> {
        let mut diagnostics = self.diagnostics.take();
        for diagnostic in &mut diagnostics {
            diagnostic.notes.retain(|note| !note.span.is_prelude());
        }
        diagnostics.sort_by_key(|diagnostic| (diagnostic.span.file, diagnostic.span.start));
        diagnostics.dedup_by(|a, b| a.span == b.span && a.severity == b.severity);
        diagnostics
    }
}
