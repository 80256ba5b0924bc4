//! Types function bodies.
//!
//! Statements are checked in order. Each expression in them goes through three stages, which `inference` runs:
//!
//! - `generate` turns it into constraints on type variables;
//! - `search` finds their best solution, or `explain` says why there is none;
//! - `write` builds the typed tree from that solution.
//!
//! When a body is done, `captures` works out what its closures hold.

mod async_let;
mod builders;
mod captures;
mod conditions;
mod declarations;
mod explain;
mod for_loops;
mod forwarding;
mod frames;
mod functions;
mod generate;
mod inference;
mod interpolations;
mod local_accessors;
mod moves;
mod patterns;
mod places;
mod properties;
mod scopes;
mod search;
mod statements;
mod syntax;
mod typed_throws;
mod walk;
mod write;

use arclight_syntax::{Diagnostic, Span, ast};
use cranelift_entity::EntityRef;
use rustc_hash::{FxHashMap, FxHashSet};

use self::frames::{Frame, FrameKind, Jump, JumpKind};
pub(crate) use self::functions::{check_body, default_argument_type, literal_fits};
pub(crate) use self::properties::infer_var_type;
use self::scopes::{Binding, Scopes};
pub(crate) use self::search::UserMembers;
use self::search::{Rechecks, System};
use crate::declare::{Entity, TypeResolver};
use crate::solve::{Snapshot, Solver};
use crate::*;

/// How many nested functions of one body may wait for the end of their block.
const POSTPONEMENTS: u32 = 256;

struct Checker<'p> {
    program: &'p Program,
    solver: Solver<'p>,
    func: &'p Func,
    context: ContextId,
    locals: Vec<Local>,
    closures: Vec<Closure>,
    self_local: Option<LocalId>,
    scopes: Scopes,
    nested_functions: FxHashMap<FuncId, ClosureId>,
    nested_by_closure: FxHashMap<ClosureId, FuncId>,
    frame: Frame,
    /// The constraints of the expression at hand.
    system: System,
    rechecks: Rechecks,
    /// In a class's member that gives `Self`: the generic parameter that stands for that type, and the class.
    dynamic_self: Option<(GenericParamId, Type)>,
    postponements_left: u32,
    scouting: Option<search::Scouting>,
    jump_targets: u32,
    calls_super_init: bool,
    /// What `#function` names: the function, or one nested in it.
    named_function: FuncId,
    /// The arguments that have `&` before them.
    ampersands: FxHashSet<Span>,
    /// The type of each `throw` statement whose error must have one type.
    typed_throws: FxHashMap<Span, Type>,
    /// The operands of `copy`.
    explicit_copies: FxHashSet<Span>,
    /// The initial values of variables with a written type, the results of functions, and `as` expressions.
    declared_values: FxHashSet<Span>,
    diagnostics: Vec<Diagnostic>,
}

/// A point that checking can go back to, to try something else.
#[derive(Clone, Copy)]
struct Checkpoint {
    solver: Snapshot,
    locals: usize,
    closures: usize,
    diagnostics: usize,
}

impl<'p> Checker<'p> {
    fn new(program: &'p Program, id: FuncId) -> Self {
        let func = program.func(id);
        Checker {
            program,
            solver: program.solver_in(func.detail.context),
            func,
            context: func.detail.context,
            locals: Vec::new(),
            closures: Vec::new(),
            self_local: None,
            scopes: Scopes::default(),
            nested_functions: FxHashMap::default(),
            nested_by_closure: FxHashMap::default(),
            frame: Frame::new(FrameKind::Function, Type::VOID),
            system: System::default(),
            rechecks: Rechecks::default(),
            dynamic_self: None,
            postponements_left: POSTPONEMENTS,
            scouting: None,
            jump_targets: 0,
            calls_super_init: false,
            named_function: id,
            ampersands: FxHashSet::default(),
            typed_throws: FxHashMap::default(),
            explicit_copies: FxHashSet::default(),
            declared_values: FxHashSet::default(),
            diagnostics: Vec::new(),
        }
    }

    fn report(&mut self, diagnostic: Diagnostic) -> Expr {
        let span = diagnostic.span;
        self.diagnostics.push(diagnostic);
        Expr::error(span)
    }

    fn error(&mut self, span: Span, message: impl Into<String>) -> Expr {
        self.report(Diagnostic::error(span, message))
    }

    /// Whether the type stems from something already reported, so that nothing more should be said of it.
    fn is_poisoned(&self, ty: Type) -> bool {
        self.program.contents(self.solver.resolve(ty)).error
    }

    fn checkpoint(&self) -> Checkpoint {
        Checkpoint {
            solver: self.solver.snapshot(),
            locals: self.locals.len(),
            closures: self.closures.len(),
            diagnostics: self.diagnostics.len(),
        }
    }

    fn has_failed_since(&self, checkpoint: &Checkpoint) -> bool {
        self.diagnostics[checkpoint.diagnostics..].iter().any(Diagnostic::is_error)
    }

    /// Undoes everything since the checkpoint, and returns what was reported in that time.
    fn roll_back(&mut self, checkpoint: Checkpoint) -> Vec<Diagnostic> {
        self.solver.roll_back(checkpoint.solver);
        self.locals.truncate(checkpoint.locals);
        self.closures.truncate(checkpoint.closures);
        self.diagnostics.split_off(checkpoint.diagnostics)
    }

    fn in_frame<T>(&mut self, frame: Frame, check: impl FnOnce(&mut Self) -> T) -> (T, Frame) {
        let outer = std::mem::replace(&mut self.frame, frame);
        let result = check(self);
        (result, std::mem::replace(&mut self.frame, outer))
    }

    /// Checks a body that is `async` or not, whatever the code around it is.
    fn with_async<T>(&mut self, is_async: bool, check: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.system.is_async, is_async);
        let result = check(self);
        self.system.is_async = outer;
        result
    }

    fn local(&self, id: LocalId) -> &Local {
        &self.locals[id.index()]
    }

    fn local_mut(&mut self, id: LocalId) -> &mut Local {
        &mut self.locals[id.index()]
    }

    /// A strong constant that no name refers to yet.
    fn new_local(&mut self, name: Name, ty: Type, span: Span) -> LocalId {
        self.locals.push(Local {
            name,
            ty,
            span,
            is_mutable: false,
            convention: None,
            strength: Strength::Strong,
            is_non_escaping: false,
            escaping_params: Vec::new(),
            is_deferred: false,
            is_consumed: false,
            is_captured: false,
            owner: None,
            is_implicitly_unwrapped: false,
        });
        LocalId::new(self.locals.len() - 1)
    }

    fn temporary(&mut self, ty: Type, span: Span) -> LocalId {
        self.new_local(Name::new("$temporary"), ty, span)
    }

    fn read_local(&self, id: LocalId, span: Span) -> Expr {
        Expr::new(ExprKind::Local(id), self.local(id).ty, span)
    }

    fn new_closure(&mut self, kind: ClosureKind, ty: Type, params: Vec<LocalId>, block: Block) -> ClosureId {
        let is_escaping = !matches!(kind, ClosureKind::Function(_));
        let (span, (generics, captures, attributes)) = (block.span, Default::default());
        self.closures.push(Closure { kind, span, ty, generics, params, captures, is_escaping, attributes, block });
        ClosureId::new(self.closures.len() - 1)
    }

    /// Runs a type resolver whose holes are inference variables.
    fn with_resolver<T>(&mut self, resolve: impl FnOnce(&mut TypeResolver) -> T) -> T {
        let mut hole = |own: Option<Type>| own.unwrap_or_else(|| self.solver.fresh());
        resolve(&mut TypeResolver::new(self.program, self.context).with_holes(&mut hole))
    }

    /// A type with no value to infer its parts from. A generic type's bare name then means the type that the code is in.
    fn standalone_type(&mut self, syntax: &ast::TypeExpr) -> Type {
        let mut hole = |fallback: Option<Type>| fallback.unwrap_or_else(|| self.solver.fresh());
        let ty = TypeResolver::new(self.program, self.context).with_holes(&mut hole).resolve(syntax);
        self.type_as_used(ty, syntax)
    }

    fn written_type(&mut self, syntax: &ast::TypeExpr) -> Type {
        let ty = self.with_resolver(|resolver| resolver.resolve(syntax));
        self.type_as_used(ty, syntax)
    }

    fn type_as_used(&mut self, ty: Type, syntax: &ast::TypeExpr) -> Type {
        let ty = if syntax::is_self_type(&syntax.kind) { self.with_dynamic_self(ty) } else { ty };
        self.usable_type(ty, syntax.span)
    }

    /// Reduces a type that the source spells, and checks its generic arguments.
    fn usable_type(&mut self, spelled: Type, span: Span) -> Type {
        validate::usable_type(&mut self.solver, spelled, span).unwrap_or_else(|diagnostic| self.report(*diagnostic).ty)
    }
}

impl Block {
    fn of(kinds: impl IntoIterator<Item = StmtKind>, span: Span) -> Block {
        Block { stmts: kinds.into_iter().map(|kind| Stmt { kind, span }).collect(), span }
    }

    fn returning(value: Expr) -> Block {
        let span = value.span;
        Block::of([StmtKind::Return(Some(value))], span)
    }
}

impl Expr {
    /// A node of type `ty` around this one, at the same place.
    fn wrap(self, ty: Type, kind: impl FnOnce(Box<Expr>) -> ExprKind) -> Expr {
        let span = self.span;
        Expr::new(kind(Box::new(self)), ty, span)
    }

    /// Marks a conversion that is known to hold. `finish` decides what it takes.
    fn converted(self, ty: Type) -> Expr {
        if self.ty == ty { self } else { self.wrap(ty, |inner| ExprKind::Convert(Conversion::Reinterpret, inner)) }
    }

    fn take(&mut self) -> Expr {
        std::mem::replace(self, Expr::error(self.span))
    }

    fn assign(self, value: Expr) -> Expr {
        let span = self.span.to(value.span);
        Expr::new(ExprKind::Assign { target: Box::new(self), value: Box::new(value) }, Type::VOID, span)
    }
}
