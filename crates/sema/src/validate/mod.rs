//! Checks all of the user's declarations and bodies.

mod access;
mod classes;
mod conformances;
mod entities;
mod entry_points;
mod existentials;
mod types;

use arclight_syntax::{Diagnostic, Span, ast};

pub(crate) use self::entities::{check_strength, check_weak_constant, is_redeclaration, redeclaration};
pub(crate) use self::existentials::check_any;
pub(crate) use self::types::usable_type;
use crate::declare::Entity;
use crate::*;

/// Whose declarations to check.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Author {
    User,
    Prelude,
}

impl Author {
    fn wrote(self, in_prelude: bool) -> bool {
        in_prelude == (self == Author::Prelude)
    }
}

pub(crate) fn check_program(program: &Program, author: Author) {
    // The top-level code goes first, since it gives the globals their types.
    entry_points::check(program);
    let names = if author == Author::User { program.written_global_names() } else { program.global_names() };
    let mut globals: Vec<_> = names.into_iter().map(|name| program.all_globals_named(name)).collect();
    globals.iter_mut().for_each(|overloads| overloads.retain(|&entity| author.wrote(program.head(entity).in_prelude)));
    globals.retain(|overloads| !overloads.is_empty());
    globals.sort_by_key(|overloads| program.head(overloads[0]).span);
    for overloads in globals {
        entities::check_overloads(program, &overloads);
    }
    // Bodies declare local types and types declare members, so the tables grow while they are walked.
    let (mut nominals, mut funcs) = (0, 0);
    while nominals < program.nominals.len() || funcs < program.funcs.len() {
        for id in program.nominals.ids().skip(nominals) {
            check_nominal(program, id, author);
            nominals += 1;
        }
        for id in program.funcs.ids().skip(funcs) {
            if author.wrote(program.func(id).in_prelude) {
                program.body(id);
            }
            funcs += 1;
        }
    }
    for index in (0..program.aliases.len()).filter(|&index| author.wrote(program.aliases[index].name.span.is_prelude()))
    {
        types::check_type(
            program,
            program.aliases[index].context,
            program.alias_type(index),
            program.aliases[index].name.span,
        );
    }
}

fn check_nominal(program: &Program, id: NominalId, author: Author) {
    let nominal = program.nominal(id);
    let parts = nominal.detail.parts.borrow().clone();
    if !parts.iter().any(|&part| author.wrote(program.context(part).in_prelude)) {
        return;
    }
    for part in parts {
        program.requirements(part);
    }
    let names =
        if author == Author::User { program.written_member_names(id) } else { program.declared_member_names(id) };
    for name in names {
        let mut own = program.declared_members(id, name);
        own.retain(|&member| author.wrote(program.head(member).in_prelude));
        entities::check_overloads(program, &own);
    }
    if program.is_protocol(id) {
        program.self_requirements(id);
    } else {
        conformances::check_conformances(program, id, author);
    }
    if author.wrote(nominal.in_prelude) {
        program.members_named(id, Name::new("init"));
        types::check_nominal(program, id);
        classes::check_class(program, id);
    }
}
