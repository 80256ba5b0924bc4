//! IR as a reader wants it: the user's functions, their source lines between, and a reason beside each count.
//!
//! A dump of the whole module adds only `//` comments, so it is valid `.air`. Any other also puts literals in place.
//!
//! - `selection` finds the functions that were asked for.
//! - `destructor` spells out what the runtime does when an object dies.
//! - `body` writes one function, with `literals`, `removed` and `waits`.
//! - `legend` explains the words that the dump uses.

mod body;
mod destructor;
mod legend;
mod literals;
mod removed;
mod selection;
mod waits;

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::fmt::{self, Display, Formatter, Write};

use arclight_ir::text::Declarations;
use arclight_ir::{Form, FuncId, Function, Module, Op, plain_function_name};
use itertools::Itertools;
use rustc_hash::FxHashSet;

use self::body::Body;
pub(crate) use self::literals::ReadableText;
use self::removed::Removed;
pub use self::selection::Selection;
use crate::palette::paint;
use crate::{Owners, Palette};

/// Displays a module's functions, annotated.
pub struct Dump<'a> {
    /// The module, at any stage.
    pub module: &'a Module,
    /// The same program with the code that it never reaches, and not optimised. It may be `module` itself.
    pub complete: &'a Module,
    /// The lines of all files, numbered as by the module's spans. They may be missing.
    pub lines: &'a [&'a str],
    /// Where each position was written.
    pub owners: &'a Owners,
    /// What to show.
    pub selection: &'a Selection,
    /// How to colour it.
    pub palette: Palette,
}

/// A function to show.
struct Shown<'a> {
    module: &'a Module,
    function: Cow<'a, Function>,
    kind: Kind,
}

/// At one position, functions are shown in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Called,
    Inlined,
    Unreached,
    Destructor,
    Export,
}

impl Display for Dump<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let (mut text, mut removed) = (String::new(), Removed::by_function(self.module));
        if *self.selection == Selection::All {
            writeln!(text, "{}", Declarations(self.module))?;
        }
        for (index, Shown { module, function, kind }) in self.shown().iter().enumerate() {
            text.push_str(if index > 0 { "\n" } else { "" });
            if let Some(preface) = kind.preface() {
                writeln!(text, "{}", paint(self.palette.faint, comment(preface)))?;
            }
            let removed = removed.remove(&function.name).unwrap_or_default();
            Body::new(self, module, function, removed).write(&mut text)?;
        }
        if *self.selection == Selection::User && !removed.is_empty() {
            writeln!(text, "\n{}", paint(self.palette.faint, "// In functions that the optimizer has dropped:"))?;
            removed.into_values().try_for_each(|lines| lines.write(self, &mut text))?;
        }
        f.write_str(&text)?;
        legend::write(f, &text, self.palette)
    }
}

impl Dump<'_> {
    /// The names of the functions that are shown.
    pub fn names(&self) -> Vec<String> {
        self.shown().iter().map(|shown| shown.function.name.to_string()).collect()
    }

    fn shown(&self) -> Vec<Shown<'_>> {
        let (module, complete, called) = (self.module, self.complete, called_functions(self.module));
        let compiled = self.selection.functions(module).into_iter().map(|id| {
            let kind = match () {
                () if module.exports.contains(&id) => Kind::Export,
                () if called.contains(&id) || module.form == Form::Uncounted => Kind::Called,
                () => Kind::Inlined,
            };
            Shown { module, function: Cow::Borrowed(&module.functions[id]), kind }
        });
        if *self.selection == Selection::All {
            return compiled.collect();
        }

        // The instances of a generic function are one, however the two modules have numbered their names.
        let declaration = |function: &'_ Function| (function.span, plain_function_name(&function.name).to_owned());
        let present: FxHashSet<_> = module.functions.values().map(declaration).collect();
        let unreached = complete.functions.values();
        let unreached = unreached.filter(|it| it.span.is_user() && !present.contains(&declaration(it)));
        let unreached = unreached.map(|function| (Cow::Borrowed(function), Kind::Unreached));
        let destructors = destructor::all(complete).map(|function| (Cow::Owned(function), Kind::Destructor));
        let added = unreached.chain(destructors).filter(|(function, _)| self.selection.includes(function));
        let mut shown = added.map(|(function, kind)| Shown { module: complete, function, kind }).collect_vec();

        // A name means one of the library's functions only if it means none of the user's.
        let wants_library = shown.is_empty();
        shown.extend(compiled.filter(|it| wants_library || it.function.span.is_user()));
        shown.sort_by_key(|it| (it.kind == Kind::Export, it.function.span, it.kind));
        shown
    }

    /// `// 12 | cart.append(item)`
    fn source_line(&self, out: &mut String, line: u32, inlined_from: Option<&str>) -> fmt::Result {
        /// The most characters of a source line that are shown, since inlining may show it many times.
        const LONGEST_LINE: usize = 160;
        let text = self.lines.get(line as usize - 1).map_or("", |text| text.trim());
        let (shown, rest) = text.split_at(text.floor_char_boundary(LONGEST_LINE));
        let place = self.module.sources.short_label(line);
        let shown = format!("{place} | {shown}{}", if rest.is_empty() { "" } else { " ..." });
        write!(out, "  {}", paint(self.palette.source, comment(shown.trim_end())))?;
        if let Some(name) = inlined_from {
            write!(out, "{}", paint(self.palette.faint, printable(&format!("   (inlined from {name})"))))?;
        }
        writeln!(out)
    }
}

impl Kind {
    fn preface(self) -> Option<&'static str> {
        match self {
            Self::Called | Self::Export => None,
            Self::Inlined => Some("No call of this is left after inlining; this is how it would stand alone."),
            Self::Unreached => Some("The program never reaches this function, so it is shown without optimization."),
            Self::Destructor => {
                Some("Not in the source: what happens when an instance loses its last strong reference.")
            }
        }
    }
}

/// The functions that the host, a class or another such function may call.
fn called_functions(module: &Module) -> BTreeSet<FuncId> {
    let members =
        module.classes.values().flat_map(|class| class.methods.iter().map(|method| method.1).chain(class.deinit));
    let mut pending = members.chain(module.exports.iter().copied()).collect_vec();
    let mut called = BTreeSet::new();
    while let Some(id) = pending.pop() {
        if called.insert(id) {
            let body = module.functions[id].body();
            pending
                .extend(body.filter_map(|(_, data)| if let Op::Apply(callee) = data.op { Some(callee) } else { None }));
        }
    }
    called
}

fn comment(text: &str) -> String {
    format!("// {}", printable(text))
}

/// Names may hold any text, but a comment must stay on its line.
fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}
