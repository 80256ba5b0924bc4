//! What to say about a name that was not found: a near one, or that it is outside the subset.

use arclight_syntax::{Diagnostic, ast};

use crate::*;

/// Adds "did you mean" if one of `candidates` is a likely correction of `name`.
pub(crate) fn with_near_name(
    diagnostic: Diagnostic,
    name: Name,
    candidates: impl IntoIterator<Item = Name>,
) -> Diagnostic {
    let wanted = name.to_lowercase();
    let limit = wanted.chars().count() / 3;
    let scored = candidates.into_iter().filter(|&other| other != name && !other.starts_with(['_', '$']));
    let scored = scored.map(|other| (strsim::damerau_levenshtein(&wanted, &other.to_lowercase()), other));
    match scored.filter(|&(distance, _)| distance <= limit).min() {
        Some((_, near)) => diagnostic.with_hint(format!("did you mean '{near}'?")),
        None => diagnostic,
    }
}

pub(crate) fn type_names(program: &Program, context: ContextId) -> Vec<Name> {
    program.enclosing(context).flat_map(|id| program.type_table(id).names()).collect()
}

pub(crate) fn unknown_type(program: &Program, context: ContextId, name: ast::Ident) -> Diagnostic {
    program.inaccessible_global(name).or_else(|| left_out::global(program, name)).unwrap_or_else(|| {
        let diagnostic = Diagnostic::error(name.span, format!("cannot find the type '{}' in scope", name.name));
        with_near_name(diagnostic, name.name, type_names(program, context))
    })
}
