//! A body of the typed tree as one function sees it: its generic arguments, its locals and its loops.

use std::rc::Rc;

use arclight_sema::visit::{self, Visitor};
use arclight_sema::{
    Body, ClosureId, ClosureKind, Expr, FuncRef, JumpTarget, LocalId, Pattern, Program, Substitution, Type,
};
use arclight_syntax::Span;
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::Emitter;
use super::control::Target;
use super::coroutine::Yielding;
use super::local::Binding;
use super::sharing::{Checks, shared_variables};
use crate::instances::Instance;

pub struct Frame<'p> {
    pub instance: Instance,
    pub body: &'p Body,
    pub facts: Rc<BodyFacts>,
    pub bindings: FxHashMap<LocalId, Binding<'p>>,
    pub breaks: FxHashMap<JumpTarget, Target>,
    pub continues: FxHashMap<JumpTarget, Target>,
    pub yielding: Option<Yielding>,
    substitution: Substitution,
}

/// What holds for a body whatever its generic arguments.
pub struct BodyFacts {
    /// The variables that closures refer to.
    pub shared: FxHashMap<LocalId, Checks>,
    /// Each closure's number among those of its kind, from 1.
    pub ordinals: FxHashMap<ClosureId, usize>,
    /// The type of each expression and pattern, with where it first occurs.
    types: IndexMap<Type, Span, FxBuildHasher>,
}

impl BodyFacts {
    fn new(program: &Program, body: &Body) -> Self {
        let mut counts = [0; 2];
        let ordinals = body.closures.iter().map(|(id, closure)| {
            let count = &mut counts[usize::from(closure.kind == ClosureKind::Explicit)];
            *count += 1;
            (id, *count)
        });
        let mut facts =
            Self { shared: shared_variables(program, body), ordinals: ordinals.collect(), types: IndexMap::default() };
        facts.block(&body.block);
        body.closures.values().for_each(|closure| facts.block(&closure.block));
        for local in body.locals.values() {
            facts.types.entry(local.ty).or_insert(local.span);
        }
        facts
    }
}

impl<'b> Visitor<'b> for BodyFacts {
    fn expr(&mut self, expr: &'b Expr) {
        self.types.entry(expr.ty).or_insert(expr.span);
        visit::walk_expr(self, expr);
    }

    fn pattern(&mut self, pattern: &'b Pattern) {
        self.types.entry(pattern.ty).or_insert(pattern.span);
        visit::walk_pattern(self, pattern);
    }
}

impl<'p> Emitter<'_, 'p> {
    /// Adds a frame for `instance`, and gives its number.
    pub fn add_frame(&mut self, instance: Instance) -> usize {
        let func = instance.func.func;
        let body = self.program.body(func).unwrap_or_else(|| panic!("{} has a body", self.program.func_name(func)));
        let mut substitution = self.cx.substitution(&instance.func);
        instance.nested_args.iter().for_each(|(&param, &ty)| substitution.insert(param, ty));
        self.frames.push(Frame {
            facts: self
                .cx
                .instances
                .facts
                .entry(func)
                .or_insert_with(|| Rc::new(BodyFacts::new(self.program, body)))
                .clone(),
            instance,
            body,
            bindings: FxHashMap::default(),
            breaks: FxHashMap::default(),
            continues: FxHashMap::default(),
            yielding: None,
            substitution,
        });
        self.frames.len() - 1
    }

    /// Whether every type in the body at hand can be lowered. If not, the program is refused.
    pub fn admit_frame(&mut self) -> bool {
        let (facts, blame) = (self.frame().facts.clone(), self.cx.blame);
        let is_admitted = facts.types.iter().all(|(&ty, &span)| {
            self.cx.blame = if span.is_prelude() { blame } else { span };
            self.cx.admit(self.concrete(ty))
        });
        self.cx.blame = blame;
        is_admitted
    }

    pub fn in_frame<T>(&mut self, frame: usize, emit: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.frame, frame);
        let result = emit(self);
        self.frame = outer;
        result
    }

    pub fn frame(&self) -> &Frame<'p> {
        &self.frames[self.frame]
    }

    pub fn frame_mut(&mut self) -> &mut Frame<'p> {
        &mut self.frames[self.frame]
    }

    pub fn body(&self) -> &'p Body {
        self.frame().body
    }

    /// Whether the code at hand is the prelude's.
    pub fn in_prelude(&self) -> bool {
        self.program.func(self.frame().instance.func.func).in_prelude
    }

    /// The concrete type that a type of the code at hand stands for.
    pub fn concrete(&self, ty: Type) -> Type {
        self.program.substitute(ty, &self.frame().substitution)
    }

    pub fn concrete_all(&self, types: &[Type]) -> Vec<Type> {
        types.iter().map(|&ty| self.concrete(ty)).collect()
    }

    pub fn concrete_func(&self, func: &FuncRef) -> FuncRef {
        FuncRef { func: func.func, args: self.concrete_all(&func.args) }
    }
}
