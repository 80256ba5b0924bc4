//! The naive counting that a function no longer has, by line.

use std::collections::BTreeMap;
use std::fmt::{self, Write};

use arclight_ir::{Elision, Module, Name, Operation};
use indexmap::IndexMap;
use itertools::Itertools;

use super::{Dump, comment};
use crate::palette::paint;

#[derive(Default)]
pub(super) struct Removed<'a>(BTreeMap<u32, Vec<(&'a Operation, Elision)>>);

impl<'a> Removed<'a> {
    pub fn by_function(module: &'a Module) -> BTreeMap<&'a Name, Self> {
        let mut functions = BTreeMap::<_, Self>::new();
        let written = module.operations.values().filter(|operation| operation.span.is_user());
        for (operation, elision) in written.filter_map(|it| Some((it, it.elision?))) {
            let lines = &mut functions.entry(&operation.function).or_default().0;
            lines.entry(operation.span.line).or_default().push((operation, elision));
        }
        functions
    }

    /// Splits off some lines.
    pub fn take(&mut self, is_wanted: impl Fn(u32) -> bool) -> Self {
        Self(self.0.extract_if(.., |&line, _| is_wanted(line)).collect())
    }

    /// Each source line, and what went from it.
    pub fn write(self, dump: &Dump, out: &mut String) -> fmt::Result {
        self.0.into_iter().try_for_each(|line| {
            dump.source_line(out, line.0, None)?;
            Self([line].into()).write_reasons(dump, out)
        })
    }

    /// One comment for all the operations on one subject that went for one reason.
    pub fn write_reasons(self, dump: &Dump, out: &mut String) -> fmt::Result {
        let mut groups = IndexMap::<_, IndexMap<_, usize>>::new();
        for (operation, elision) in self.0.into_values().flatten() {
            let tags = [elision.pass].into_iter().chain(elision.argument.map(Into::into)).join(", ");
            let group = groups.entry((&operation.subject, elision.reason, tags)).or_default();
            *group.entry(noun(operation.mnemonic)).or_default() += 1;
        }
        groups.into_iter().try_for_each(|((subject, reason, tags), nouns)| {
            let counted = |(noun, count)| if count == 1 { format!("the {noun}") } else { format!("{count} {noun}s") };
            let operations = nouns.into_iter().map(counted).join(" and ");
            let text = format!("  removed: {operations} of {subject}: {reason} [{tags}]");
            writeln!(out, "  {}", paint(dump.palette.good, comment(&text)))
        })
    }
}

fn noun(mnemonic: &str) -> String {
    match mnemonic {
        "strong_retain" => "retain".into(),
        "strong_release" => "release".into(),
        "load_weak" | "strong_retain_unowned" => "strong retain".into(),
        "store_weak" => "weak retain".into(),
        other => other.replace('_', " "),
    }
}
