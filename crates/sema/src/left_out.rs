//! Errors for what real Swift has and Arclight's library does not, so that nobody hunts for a mistake of their own.

use arclight_library::catalogue;
use arclight_syntax::{Diagnostic, ast};
use itertools::Itertools;

use crate::declare::Entity;
use crate::modules::library_module;
use crate::solve::Solver;
use crate::*;

/// These are not in the catalogue, and will never be in the library.
const COUNT_READERS: &[&str] =
    &["CFGetRetainCount", "_getRetainCount", "_getUnownedRetainCount", "_getWeakRetainCount"];

const STAND_IN: &str = "Swift has it, but Arclight's library does not; stand in for it with code of your own";

/// The error for a name at file scope that was not found, if one of the file's imports really has it.
pub(crate) fn global(program: &Program, name: ast::Ident) -> Option<Diagnostic> {
    let is_imported = |entry: catalogue::Entry| {
        library_module(entry.module)
            .is_some_and(|module| program.modules.brings_into_scope(name.span.file, module, name.name))
    };
    let hint = if COUNT_READERS.contains(&name.name.as_str()) {
        "optimisation changes the count; 'arclight trace' shows every retain and release"
    } else {
        catalogue::find(None, &name.name).any(is_imported).then_some(STAND_IN)?
    };
    Some(Diagnostic::unsupported(name.span, &format!("'{}'", name.name)).with_hint(hint))
}

/// The error for a member or a member type that `ty` was found not to have, if it really has one.
pub(crate) fn member(solver: &mut Solver, ty: Type, name: ast::Ident) -> Option<Diagnostic> {
    let (owner, _) = real_members(solver, ty, name.name).into_iter().next()?;
    // Every type has some initialiser, so only the labels can tell whether one is missing.
    let is_missing = name.name != "init" && solver.lookup(ty, name.name).is_empty();
    is_missing.then(|| Diagnostic::unsupported(name.span, &format!("'{owner}.{}'", name.name)).with_hint(STAND_IN))
}

/// The error for a call that none of the `candidates` fits, if its `labels` are those of a real overload that is
/// missing. `receiver` is the type that they are members of.
pub(crate) fn overload(
    solver: &mut Solver,
    receiver: Option<Type>,
    name: ast::Ident,
    candidates: &[Entity],
    labels: &[Option<Name>],
) -> Option<Diagnostic> {
    let program = solver.program;
    let (prefix, real): (_, Vec<_>) = match receiver {
        Some(ty) => {
            let members = real_members(solver, ty, name.name);
            (format!("{}.", members.first()?.0), members.into_iter().flat_map(|(_, entry)| entry.labels).collect())
        }
        None => (String::new(), catalogue::find(None, &name.name).flat_map(|entry| entry.labels).collect()),
    };
    let has_label =
        |candidate: Entity, label| program.entity_signature(candidate).params.iter().any(|it| it.label == Some(label));
    let mut written = labels.iter().flatten();
    let is_missing = candidates.iter().any(|&candidate| program.head(candidate).in_prelude)
        && written.clone().all(|label| real.contains(&label.as_str()))
        && written.any(|&label| !candidates.iter().any(|&candidate| has_label(candidate, label)));
    let labels: String = labels.iter().flat_map(|label| [label.as_deref().unwrap_or("_"), ":"]).collect();
    is_missing
        .then(|| Diagnostic::unsupported(name.span, &format!("'{prefix}{}({labels})'", name.name)).with_hint(STAND_IN))
}

/// The catalogue's entries for `name` in each of the library's types and protocols that `ty` gets members from.
fn real_members(solver: &mut Solver, ty: Type, name: Name) -> Vec<(String, catalogue::Entry)> {
    let program = solver.program;
    let owners = solver.member_owners(ty).into_iter().filter(|&id| program.nominal(id).in_prelude);
    let path = |id| {
        let names = program.enclosing_types(program.nominal(id).detail.context).map(|it| program.nominal(it).name);
        names.collect_vec().into_iter().rev().join(".")
    };
    let entries = |path: String| catalogue::find(Some(&path), &name).map(|entry| (path.clone(), entry)).collect_vec();
    owners.map(path).flat_map(entries).collect()
}

/// Keeps one error for each thing that is not supported, if there is any. The other errors are dropped: a missing type
/// takes its conformances and its members' types with it, so they cannot be told from real mistakes.
pub(crate) fn without_follow_on_errors(diagnostics: Vec<Diagnostic>) -> Vec<Diagnostic> {
    if !diagnostics.iter().any(Diagnostic::is_unsupported) {
        return diagnostics;
    }
    diagnostics.into_iter().filter(Diagnostic::is_unsupported).unique_by(|error| error.message.clone()).collect()
}
