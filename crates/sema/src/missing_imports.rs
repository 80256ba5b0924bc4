//! Turns the errors that come from a missing `import` into one that names the module.
//!
//! Without its module, a use can fail in many ways: as an unknown name, a missing member, or the wrong label for
//! another initialiser. So nothing here guesses. The program is checked again with the module imported, and the errors
//! that go away were for want of it.

use arclight_syntax::{Diagnostic, Span};
use itertools::Itertools;
use rustc_hash::FxHashSet;

use crate::{Program, Project};

/// The module that is always tried, since it adds to the types of `Swift` and brings the other common ones with it.
const FOUNDATION: &str = "Foundation";

pub(crate) fn explain(project: &Project, program: &Program, mut diagnostics: Vec<Diagnostic>) -> Vec<Diagnostic> {
    let texts = project.files().map(|file| file.text).collect_vec();
    let text_at =
        |span: Span| span.file.user_index().and_then(|file| texts[file].get(span.range())).unwrap_or_default();
    let mut explained = Vec::new();
    for module in arclight_library::MODULES.iter().sorted_by_key(|module| module.name != FOUNDATION) {
        let is_suspect = |error: &Diagnostic| {
            error.is_error()
                && program.modules.lacks_import(error.span.file, module.name)
                && (module.name == FOUNDATION || module.declares(text_at(error.span)))
        };
        if program.obstacles().next().is_some() || !diagnostics.iter().any(is_suspect) {
            continue;
        }
        let (_, remaining) = project.check_importing(project.parse().0, &[module.name]);
        let remaining: FxHashSet<_> = remaining.iter().map(|it| (it.span, it.severity)).collect();
        let mended = diagnostics.extract_if(.., |it| it.is_error() && !remaining.contains(&(it.span, it.severity)));
        explained.extend(mended.collect_vec().into_iter().unique_by(|error| error.span.file).map(|error| {
            let name = text_at(error.span);
            let is_named = arclight_library::MODULES.iter().skip(1).any(|module| module.declares(name));
            let subject = if is_named { format!("'{name}'") } else { "this code".to_owned() };
            Diagnostic::error(error.span, format!("{subject} needs 'import {}'", module.name))
                .with_hint("add that line at the top of this file")
        }));
    }
    diagnostics.append(&mut explained);
    diagnostics.sort_by_key(|diagnostic| (diagnostic.span.file, diagnostic.span.start));
    diagnostics
}
