//! The checker's input: the modules of a program, and their files.

use std::collections::BTreeSet;

use arclight_syntax::{Conditions, Diagnostic, FileId, OperatorDeclarations, ast};

use crate::validate::{self, Author};
use crate::{Program, flow, left_out, missing_imports};

/// The modules that are compiled together. Their files are numbered in order, as by [`FileId::user`].
pub struct Project<'a> {
    /// Each comes after its dependencies.
    pub modules: Vec<ModuleSource<'a>>,
    /// The index of the module in which the program starts.
    pub entry: Option<usize>,
}

pub struct ModuleSource<'a> {
    pub name: &'a str,
    /// The modules of one package share what they declare `package`.
    pub package: &'a str,
    /// The indices of the modules that it depends on directly.
    pub dependencies: &'a [usize],
    /// Whether it may have top-level code or a `@main` type.
    pub is_executable: bool,
    /// Whether its tests are wanted; see [`Program::tests`].
    pub is_test: bool,
    /// What `#if` sees. The modules that can be imported are added to it.
    pub conditions: Conditions,
    pub files: Vec<FileSource<'a>>,
}

#[derive(Clone, Copy)]
pub struct FileSource<'a> {
    pub path: &'a str,
    pub text: &'a str,
}

impl<'a> Project<'a> {
    /// The module `main`, of one file.
    pub fn of_file(path: &'a str, text: &'a str) -> Self {
        let main = ModuleSource {
            name: "main",
            package: "",
            dependencies: &[],
            is_executable: true,
            is_test: false,
            conditions: Conditions::default(),
            files: vec![FileSource { path, text }],
        };
        Project { modules: vec![main], entry: Some(0) }
    }

    /// A syntax tree for each file, and the errors on the way to them.
    pub fn parse(&self) -> (Vec<ast::SourceFile>, Vec<Diagnostic>) {
        let (mut trees, mut diagnostics) = (Vec::new(), Vec::new());
        let mut operators: Vec<OperatorDeclarations> = Vec::new();
        for (module, dependencies) in self.modules.iter().zip(self.all_dependencies()) {
            let c_library = module.conditions.platform.system.c_library();
            let library =
                arclight_library::MODULES.iter().map(|it| if it.name == "Glibc" { c_library } else { it.name });
            let importable = library.chain(dependencies.iter().map(|&index| self.modules[index].name));
            let conditions =
                Conditions { modules: importable.map(String::from).collect(), ..module.conditions.clone() };
            let files = (trees.len()..).zip(&module.files).map(|(index, file)| (FileId::user(index), file.text));
            let imported: Vec<_> = dependencies.iter().map(|&index| &operators[index]).collect();
            let (parses, own) = arclight_syntax::parse_module(&files.collect::<Vec<_>>(), &conditions, &imported);
            operators.push(own);
            for parse in parses {
                trees.push(parse.file);
                diagnostics.extend(parse.diagnostics);
            }
        }
        (trees, diagnostics)
    }

    /// Checks the trees that [`Project::parse`] gave without errors. The program may be lowered only if no diagnostic is
    /// an error.
    pub fn check(&self, trees: Vec<ast::SourceFile>) -> (Program, Vec<Diagnostic>) {
        let (program, diagnostics) = self.check_importing(trees, &[]);
        let diagnostics = missing_imports::explain(self, &program, diagnostics);
        (program, left_out::without_follow_on_errors(diagnostics))
    }

    /// Checks as if every file also imported the library's modules `assumed`.
    pub(crate) fn check_importing(&self, trees: Vec<ast::SourceFile>, assumed: &[&str]) -> (Program, Vec<Diagnostic>) {
        let program = Program::new(self, trees, assumed);
        let obstacles: Vec<_> = program.obstacles().cloned().collect();
        if !obstacles.is_empty() {
            return (program, obstacles);
        }
        program.tests.get_or_init(|| program.find_tests(self));
        validate::check_program(&program, Author::User);
        if !program.has_errors() {
            flow::check(&program).into_iter().for_each(|diagnostic| program.report(diagnostic));
        }
        let diagnostics = program.take_diagnostics();
        (program, diagnostics)
    }

    /// For each module, those that it depends on at any distance.
    pub(crate) fn all_dependencies(&self) -> Vec<BTreeSet<usize>> {
        let mut all: Vec<BTreeSet<usize>> = Vec::new();
        for module in &self.modules {
            let indirect = module.dependencies.iter().flat_map(|&index| &all[index]);
            all.push(indirect.chain(module.dependencies).copied().collect());
        }
        all
    }

    pub(crate) fn files(&self) -> impl Iterator<Item = FileSource<'a>> {
        self.modules.iter().flat_map(|module| module.files.iter().copied())
    }
}
