//! What the language says about `async` code and actors, apart from types.
//!
//! - `declarations` finds the actor that a declaration belongs to.
//! - `isolation` finds the actor on which each part of a body runs, and the operations that go to another.
//! - `iteration` says whether an asynchronous sequence can throw.

mod declarations;
mod isolation;
mod iteration;

use arclight_library::{FILES, MODULES};
use arclight_syntax::Span;
use rustc_hash::FxHashSet;

pub use self::declarations::Destination;
pub use self::isolation::{Isolation, Isolations};
use crate::declare::Entity;
use crate::*;

/// The module of the library that every program imports without saying so.
pub(crate) const MODULE: &str = "_Concurrency";

/// Combine, and the module of its asynchronous members. They are apart so that importing Combine does not load [`MODULE`].
pub(crate) const COMBINE_OVERLAY: (&str, &str) = ("Combine", "_CombineTasks");

/// Whether a program may need [`MODULE`]. Loading it for nothing costs time and no more, so a word in a comment counts.
pub(crate) fn is_mentioned_in(project: &Project) -> bool {
    let files = MODULES.iter().filter(|module| module.name == MODULE).flat_map(|module| &FILES[module.files.clone()]);
    let functions = files.clone().flat_map(|file| file.deferred_in(None)).map(|function| function.name);
    let types = files.flat_map(|file| file.types).copied();
    let words: FxHashSet<_> = types.chain(functions).chain(["async", "await", "actor", "globalActor"]).collect();
    let is_separator = |c: char| !c.is_ascii_alphanumeric() && c != '_';
    project.files().any(|file| file.text.split(is_separator).any(|word| words.contains(word)))
}

impl Program {
    /// Whether `id` is top-level code that awaits, or the call of a `static func main() async`.
    pub(crate) fn is_async_entry_point(&self, id: FuncId) -> bool {
        let Func { kind: FuncKind::TopLevel, span, .. } = *self.func(id) else { return false };
        let Some(main_type) = self.main_type_at(span) else {
            return span.file.user_index().and_then(|file| self.files.get(file)).is_some_and(|file| file.is_async);
        };
        let mut solver = self.solver_in(self.nominal(main_type).detail.context);
        let candidates = solver.lookup(self.self_type(main_type), Name::new("main"));
        candidates.into_iter().filter_map(Entity::as_func).any(|main| {
            let signature = self.signature(main);
            signature.is_async && signature.params.is_empty() && self.func(main).receiver == Receiver::Metatype
        })
    }

    /// The type whose `@main` attribute is at `attribute`.
    pub(crate) fn main_type_at(&self, attribute: Span) -> Option<NominalId> {
        let (name, _) = self.entry_points().main_types.iter().find(|(_, span)| *span == attribute)?;
        self.nominals.ids().find(|&id| self.nominal(id).span == name.span)
    }

    /// Whether this very operation of `body` calls an `async` function, whatever its operands do.
    pub fn is_async_operation(&self, body: &Body, expr: &Expr) -> bool {
        let has_async_type = |ty| self.as_function(ty).is_some_and(|function| function.is_async);
        match &expr.kind {
            ExprKind::Call(call) | ExprKind::SuperInit(call) => match &call.callee {
                Callee::Func(callee, _) => self.signature(callee.func).is_async,
                Callee::Nested(id, ..) => has_async_type(body.closures[*id].ty),
                Callee::Value(callee) => has_async_type(callee.ty),
            },
            ExprKind::Accessor(access) => self.entity_signature(Entity::Var(access.storage.var)).is_async,
            ExprKind::LocalAccessor { getter, .. } => has_async_type(body.closures[*getter].ty),
            _ => false,
        }
    }

    /// Whether an `await` within `scope` covers `span`. Code that the user did not write needs none.
    pub(crate) fn is_awaited(&self, span: Span, scope: Span) -> bool {
        let Some(file) = span.file.user_index() else { return true };
        let awaited = &self.files[file].awaited;
        let ending_later = &awaited[awaited.partition_point(|covered| covered.end < span.end)..];
        let mut in_scope = ending_later.iter().take_while(|covered| covered.end <= scope.end);
        in_scope.any(|covered| (scope.start..=span.start).contains(&covered.start))
    }
}
