//! Paths name storage statically: a variable, then stored properties and tuple elements.

use std::fmt::Write;

use smallvec::SmallVec;

use super::Function;
use crate::{Access, AccessorKind, Conversion, Expr, ExprKind, LocalId, Receiver, Storage, VarId};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Root {
    Local(LocalId),
    Global(VarId),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Step {
    Field(VarId),
    Element(usize),
}

/// The only reference that a path goes through is `self`.
#[derive(Clone, PartialEq, Eq)]
pub(super) struct Path {
    pub root: Root,
    pub steps: SmallVec<[Step; 2]>,
}

impl From<Root> for Path {
    fn from(root: Root) -> Path {
        Path { root, steps: SmallVec::new() }
    }
}

impl Path {
    /// The storage that `expr` is, if a path names it exactly.
    pub fn of(function: &Function<'_>, expr: &Expr) -> Option<Path> {
        let field = |base: &Expr, field| {
            let path = Path::of(function, base)?;
            let is_self = path.steps.is_empty() && function.body.self_local.map(Root::Local) == Some(path.root);
            (is_self || !function.program.is_reference(base.ty)).then(|| path.then(Step::Field(field)))
        };
        match &expr.kind {
            ExprKind::Local(local) | ExprKind::ImplicitSelf(local) => Some(Root::Local(*local).into()),
            ExprKind::Global(var) => Some(Root::Global(*var).into()),
            ExprKind::Convert(Conversion::Reinterpret, place) => Path::of(function, place),
            ExprKind::TupleElement(tuple, index) => Some(Path::of(function, tuple)?.then(Step::Element(*index))),
            ExprKind::Field(base, var) => field(base, *var),
            ExprKind::Accessor(access) if function.program.var(access.storage.var).storage == Storage::Field => {
                field(access.base.as_ref()?, access.storage.var)
            }
            _ => None,
        }
    }

    pub fn then(mut self, step: Step) -> Path {
        self.steps.push(step);
        self
    }

    /// Whether `other` is this storage or a part of it.
    pub fn contains(&self, other: &Path) -> bool {
        self.root == other.root && other.steps.starts_with(&self.steps)
    }

    pub fn overlaps(&self, other: &Path) -> bool {
        self.contains(other) || other.contains(self)
    }

    /// As the source would spell it.
    pub fn display(&self, function: &Function<'_>) -> String {
        let mut text = match self.root {
            Root::Local(local) => function.body.locals[local].name.to_string(),
            Root::Global(var) => function.program.var(var).name.to_string(),
        };
        for step in &self.steps {
            let _ = match *step {
                Step::Field(var) => write!(text, ".{}", function.program.var(var).name),
                Step::Element(index) => write!(text, ".{index}"),
            };
        }
        text
    }
}

/// The place that is written too when `place` is: the value that it is a part of.
pub(super) fn written_base<'a>(function: &Function<'_>, place: &'a Expr) -> Option<&'a Expr> {
    match &place.kind {
        ExprKind::Field(base, _) if function.program.is_reference(base.ty) => None,
        ExprKind::Field(base, _)
        | ExprKind::TupleElement(base, _)
        | ExprKind::Force(base)
        | ExprKind::Bind(base)
        | ExprKind::Convert(Conversion::Reinterpret, base) => Some(base),
        ExprKind::Accessor(access) if has_mutating_setter(function, access) => access.base.as_ref(),
        _ => None,
    }
}

fn has_mutating_setter(function: &Function<'_>, access: &Access) -> bool {
    let program = function.program;
    [AccessorKind::Set, AccessorKind::Address, AccessorKind::Modify]
        .into_iter()
        .find_map(|kind| program.accessor(access.storage.var, kind))
        .is_some_and(|setter| program.func(setter).receiver == Receiver::Inout)
}
