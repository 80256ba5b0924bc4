//! Declares what stands at file scope, and finds where each executable module starts.

use std::rc::Rc;

use arclight_syntax::{Diagnostic, FileId, ast};

use super::tuple_patterns::split_tuple_bindings;
use super::*;
use crate::source_map::file_name;

/// The top-level code of the executable modules.
pub(crate) struct EntryPoints {
    pub all: Vec<FuncId>,
    /// The one that runs.
    pub main: FuncId,
    /// Each type that is marked `@main`, by name and with the span of that attribute.
    pub main_types: Vec<(ast::Ident, Span)>,
    /// An error for the first statement in a file that may have none.
    pub stray_code: Option<Diagnostic>,
}

impl Program {
    /// `library` and `trees` are the files of the library and of the `project`.
    pub(crate) fn declare_files(
        &self,
        project: &Project,
        library: Vec<ast::SourceFile>,
        trees: Vec<ast::SourceFile>,
    ) -> EntryPoints {
        for file in self.modules.first_files() {
            self.contexts.push(Context::of_file(file));
        }
        let mut extensions = Vec::new();
        for tree in library {
            self.globals.deferred.add(tree.span.file, None, file_context(tree.span.file));
            self.declare_file(tree, &mut extensions);
        }
        let overriding: Vec<_> = trees.iter().flat_map(|tree| &tree.overriding_properties).copied().collect();
        let (mut trees, mut all, mut main, mut main_types) = (trees.into_iter(), Vec::new(), None, Vec::new());
        let mut stray_code = None;
        for (index, module) in project.modules.iter().enumerate() {
            let files: Vec<_> = trees.by_ref().take(module.files.len()).collect();
            let main_type = self.main_type(module, &files);
            let script = main_type.is_none().then(|| script_of(module, &files)).flatten();
            self.globals.scripts.borrow_mut().extend(script);
            let mut code = main_type.map(|(name, attribute)| call_of_main(name, attribute));
            for tree in files {
                let block = self.declare_file(tree, &mut extensions);
                match block.statements.first() {
                    _ if script == Some(block.span.file) => code = Some(block),
                    Some(stray) if stray_code.is_none() => {
                        stray_code = Some(stray_statement(module, main_type.is_some(), stray.span))
                    }
                    _ => {}
                }
            }
            let code = code.map(|block| self.top_level_code(block));
            main = main.or(code.filter(|_| project.entry == Some(index)));
            all.extend(code);
            main_types.extend(main_type);
        }
        self.bind_extensions(extensions);
        self.globals.overrides.borrow_mut().note_local_ones(&overriding);
        let nothing = || self.top_level_code(ast::Block { statements: Vec::new(), span: Span::default() });
        EntryPoints { all, main: main.unwrap_or_else(nothing), main_types, stray_code }
    }

    fn top_level_code(&self, block: ast::Block) -> FuncId {
        let (span, context) = (block.span, file_context(block.span.file));
        self.funcs.push(self.new_func(
            Name::new("main"),
            FuncKind::TopLevel,
            span,
            context,
            FuncSource::TopLevel(block),
        ))
    }

    /// Returns the statements that run.
    fn declare_file(&self, tree: ast::SourceFile, extensions: &mut Vec<ast::Decl>) -> ast::Block {
        let context = file_context(tree.span.file);
        let mut code = Vec::new();
        for stmt in tree.statements {
            let ast::StmtKind::Decl(mut decl) = stmt.kind else {
                code.push(stmt);
                continue;
            };
            match &decl.kind {
                ast::DeclKind::Import(_) => {}
                ast::DeclKind::Extension(_) => extensions.push(*decl),
                ast::DeclKind::Nominal(_) | ast::DeclKind::TypeAlias(_) => self.declare_type(context, context, *decl),
                ast::DeclKind::Var(_) if self.is_script(context) && decl.modifiers.is_async => {
                    code.push(ast::Stmt { kind: ast::StmtKind::Decl(decl), span: stmt.span });
                }
                ast::DeclKind::Var(_) if self.is_script(context) => {
                    for var in self.declare_vars(context, &Rc::new((*decl).clone())) {
                        self.globals.by_binding.borrow_mut().insert(self.var(var).span, var);
                        self.add_global(Entity::Var(var));
                    }
                    code.push(ast::Stmt { kind: ast::StmtKind::Decl(decl), span: stmt.span });
                }
                ast::DeclKind::Var(_) | ast::DeclKind::Func(_) => {
                    split_tuple_bindings(&mut decl, true);
                    self.declare_value(context, Rc::new(*decl)).into_iter().for_each(|entity| self.add_global(entity));
                }
                _ => self.error(decl.span, "this declaration is only valid inside a type"),
            }
        }
        ast::Block { statements: code, span: tree.span }
    }

    /// Whether `context` is in a file whose statements run in order, and initialise its variables as they do.
    pub(super) fn is_script(&self, context: ContextId) -> bool {
        self.globals.scripts.borrow().contains(&self.context(context).file)
    }

    /// The type that is marked `@main`, and the span of that attribute.
    fn main_type(&self, module: &ModuleSource, files: &[ast::SourceFile]) -> Option<(ast::Ident, Span)> {
        let mut marked = files.iter().flat_map(|tree| &tree.statements).filter_map(|stmt| match &stmt.kind {
            ast::StmtKind::Decl(decl) => match &decl.kind {
                ast::DeclKind::Nominal(nominal) => Some((nominal.name, decl.attribute("main")?.span)),
                _ => None,
            },
            _ => None,
        });
        let first = marked.next()?;
        for (_, span) in marked {
            let message = format!("the module '{}' has more than one '@main' type", module.name);
            self.report(Diagnostic::error(span, message).with_note(first.1, "the first is here"));
        }
        Some(first)
    }
}

/// The file that holds a module's top-level code: `main.swift`, or its only one.
fn script_of(module: &ModuleSource, trees: &[ast::SourceFile]) -> Option<FileId> {
    let index = module.files.iter().position(|file| trees.len() == 1 || file_name(file.path) == "main.swift")?;
    module.is_executable.then(|| trees[index].span.file)
}

/// `try Name.main()`. The `try` counts as generated, so that nobody is warned if it is needless.
fn call_of_main(name: ast::Ident, span: Span) -> ast::Block {
    let expr = |kind| ast::Expr { kind, span };
    let name_ref = |name| ast::NameRef::from(ast::Ident { name, span });
    let base = Box::new(expr(ast::ExprKind::Name(name_ref(name.name))));
    let callee = Box::new(expr(ast::ExprKind::Member { base, member: name_ref(Name::new("main")) }));
    let value = Box::new(expr(ast::ExprKind::Call { callee, arguments: Vec::new() }));
    let generated = Span { file: span.file.generated(), ..span };
    let call = ast::Expr { kind: ast::ExprKind::Try { kind: ast::TryKind::Propagate, value }, span: generated };
    ast::Block { statements: vec![ast::Stmt { kind: ast::StmtKind::Expr(call), span }], span }
}

fn stray_statement(module: &ModuleSource, has_main_type: bool, span: Span) -> Diagnostic {
    Diagnostic::error(span, "statements are not allowed at the top level of this file").with_hint(match () {
        () if has_main_type => "the program starts in its '@main' type; move them into that type's 'main()'",
        () if module.is_executable => "in a program of several files, only 'main.swift' has top-level code",
        () => "a library has no top-level code; move them into a function",
    })
}
