//! IR as a reader wants it: the user's functions, their source lines between, and a reason beside each count.
//!
//! Every addition is a `//` comment, so a dump of the whole module is valid `.air`.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::{self, Display, Formatter};

use anstyle::Style;
use arclight_ir::text::{Declarations, FunctionText};
use arclight_ir::{Block, FuncId, Function, Inst, Module, Op, Operation, Span};
use itertools::Itertools;
use unicode_width::UnicodeWidthStr;

use crate::palette::paint;
use crate::profile::{counting_name, raises_a_count};
use crate::{Owners, Palette};

/// Where the comment beside an instruction starts, if the instruction leaves room.
const REMARK_COLUMN: usize = 34;

/// The most characters of a source line that are shown, since inlining may show it many times.
const LONGEST_LINE: usize = 160;

/// Which functions to show.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Selection {
    /// Those that the user wrote.
    #[default]
    User,
    /// Those with this name: `List.append(_:)`, `List.append`, `append`, or `List` for all its members.
    Named(String),
    /// The whole module, with its declarations and source positions.
    All,
}

impl Selection {
    /// The chosen functions: in source order with the exports last, or for the whole module in its own order.
    pub fn functions(&self, module: &Module) -> Vec<FuncId> {
        let those = |wanted: &dyn Fn(&Function) -> bool| {
            let found = module.functions.keys().filter(|&id| wanted(&module.functions[id]));
            found.sorted_by_key(|&id| (module.exports.contains(&id), module.functions[id].span)).collect_vec()
        };
        match self {
            Self::All => module.functions.keys().collect(),
            Self::User => those(&|function| function.span.is_user()),
            Self::Named(name) => match those(&|function| function.span.is_user() && is_named(function, name)) {
                none if none.is_empty() => those(&|function| is_named(function, name)),
                users => users,
            },
        }
    }
}

fn is_named(function: &Function, name: &str) -> bool {
    let mut depth = 0;
    let outside_angles = |&c: &char| {
        let was_outside = depth == 0;
        depth += i32::from(c == '<') - i32::from(c == '>' && !was_outside);
        was_outside && depth == 0
    };
    let plain: String = function.name.chars().filter(outside_angles).collect();
    let is_whole_part = |full: &str| {
        full.match_indices(name).any(|(at, _)| {
            (at == 0 || full[..at].ends_with('.'))
                && full[at + name.len()..].chars().next().is_none_or(|next| !next.is_alphanumeric() && next != '_')
        })
    };
    is_whole_part(&function.name) || is_whole_part(&plain)
}

/// Displays a module's functions, annotated.
pub struct Dump<'a> {
    /// The module, at any stage.
    pub module: &'a Module,
    /// The lines of all files, numbered as by the module's spans. They may be missing.
    pub lines: &'a [&'a str],
    /// Where each position was written.
    pub owners: &'a Owners,
    /// What to show.
    pub selection: &'a Selection,
    /// How to colour it.
    pub palette: Palette,
}

/// The removed counting that is still to be shown for one function, by line.
type Removed<'a> = BTreeMap<u32, Vec<&'a Operation>>;

impl Display for Dump<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        if *self.selection == Selection::All {
            writeln!(f, "{}", Declarations(self.module))?;
        }
        let (mut removed, called) = (self.removed_by_function(), called_functions(self.module));
        for (index, id) in self.selection.functions(self.module).into_iter().enumerate() {
            let function = &self.module.functions[id];
            f.write_str(if index > 0 { "\n" } else { "" })?;
            if !called.contains(&id) {
                writeln!(
                    f,
                    "{}",
                    paint(self.palette.faint, "// Inlined into all its callers; this is how it would stand alone.")
                )?;
            }
            self.function(f, function, removed.remove(&function.span).unwrap_or_default())?;
        }
        if *self.selection == Selection::User && !removed.is_empty() {
            writeln!(f, "\n{}", paint(self.palette.faint, "// In functions that are gone:"))?;
            removed.into_values().try_for_each(|lines| self.removed_lines(f, lines))?;
        }
        Ok(())
    }
}

impl Dump<'_> {
    /// Keyed by where the function is declared. Each inlined copy and generic instance repeats its elisions.
    fn removed_by_function(&self) -> BTreeMap<Span, Removed<'_>> {
        let mut functions = BTreeMap::<Span, Removed>::new();
        let removed = self.module.operations.values().filter(|operation| operation.elision.is_some());
        for operation in removed.unique_by(|it| (it.span, it.mnemonic, &it.subject)) {
            let declared = self.owners.of(operation.span).map_or(Span::LIBRARY, |owner| owner.declared);
            functions.entry(declared).or_default().entry(operation.span.line).or_default().push(operation);
        }
        functions
    }

    fn function(&self, f: &mut Formatter, function: &Function, mut removed: Removed) -> fmt::Result {
        let text = FunctionText::new(self.module, function);
        let position = |previous, span| match self.selection {
            Selection::All => text.position(previous, span),
            _ => String::new(),
        };
        writeln!(f, "{}{} {{", paint(self.palette.heading, text.header()), position(Span::LIBRARY, function.span))?;

        let code = function.body().filter(|(_, data)| !matches!(data.op, Op::Const(_)));
        let with_code: BTreeSet<u32> = code.map(|(_, data)| data.span.line).collect();
        let mut vanished: Removed = removed.extract_if(.., |line, _| !with_code.contains(line)).collect();
        let (mut previous, mut current_line, mut shown) = (function.span, 0, BTreeSet::new());
        for &block in text.blocks() {
            if let Some(header) = text.block_header(block) {
                writeln!(f, "{header}")?;
            }
            for (inst, span) in reading_positions(function, block) {
                let inlined = self.owners.of(span).filter(|owner| owner.declared != function.span);
                let is_detour = function.insts[inst].op == Op::Br && (inlined.is_some() || shown.contains(&span.line));
                if span.is_user() && span.line != current_line && !is_detour {
                    if inlined.is_none() {
                        self.removed_lines(f, vanished.extract_if(..span.line, |_, _| true).collect())?;
                    }
                    self.source_line(f, span.line, inlined.map(|owner| &*owner.name))?;
                    self.elisions(f, &removed.remove(&span.line).unwrap_or_default())?;
                    current_line = span.line;
                    shown.insert(span.line);
                }
                let span = function.insts[inst].span;
                self.instruction(f, function, inst, text.inst(inst) + &position(previous, span))?;
                previous = span;
            }
        }
        self.removed_lines(f, vanished.into_iter().chain(removed).collect())?;
        writeln!(f, "}}")
    }

    fn instruction(&self, f: &mut Formatter, function: &Function, inst: Inst, text: String) -> fmt::Result {
        let style = match counting_name(function, inst) {
            Some(_) if raises_a_count(function.insts[inst].op) => self.palette.cost,
            Some(_) => self.palette.release,
            None => Style::new(),
        };
        write!(f, "  {}", paint(style, &text))?;
        if let Some(remark) = function.remarks.get(&inst) {
            let obstacle = remark.obstacle.as_ref().map(|obstacle| format!("; kept, because {obstacle}"));
            let padding = REMARK_COLUMN.saturating_sub(text.width());
            let comment = comment(&format!("{}{}", remark.cause, obstacle.unwrap_or_default()));
            write!(f, "{:padding$}  {}", "", paint(self.palette.faint, comment))?;
        }
        writeln!(f)
    }

    fn source_line(&self, f: &mut Formatter, line: u32, inlined_from: Option<&str>) -> fmt::Result {
        let text = self.lines.get(line as usize - 1).map_or("", |text| text.trim());
        let (shown, rest) = text.split_at(text.floor_char_boundary(LONGEST_LINE));
        let place = self.module.sources.short_label(line);
        let shown = format!("{place} | {shown}{}", if rest.is_empty() { "" } else { " ..." });
        write!(f, "  {}", paint(self.palette.source, comment(shown.trim_end())))?;
        if let Some(name) = inlined_from {
            write!(f, "{}", paint(self.palette.faint, printable(&format!("   (inlined from {name})"))))?;
        }
        writeln!(f)
    }

    fn removed_lines(&self, f: &mut Formatter, lines: Removed) -> fmt::Result {
        lines.into_iter().try_for_each(|(line, elisions)| {
            self.source_line(f, line, None)?;
            self.elisions(f, &elisions)
        })
    }

    fn elisions(&self, f: &mut Formatter, operations: &[&Operation]) -> fmt::Result {
        operations.iter().filter_map(|it| Some((it, it.elision?))).try_for_each(|(operation, elision)| {
            let Operation { mnemonic, subject, .. } = operation;
            let text = format!("  removed: {mnemonic} of {subject}: {} [{}]", elision.reason, elision.pass);
            writeln!(f, "  {}", paint(self.palette.good, comment(&text)))
        })
    }
}

/// Each instruction, and the position to show it under. Constants drift far from their lines, so they go with the
/// instruction that follows them.
fn reading_positions(function: &Function, block: Block) -> Vec<(Inst, Span)> {
    let mut following = Span::LIBRARY;
    let mut positions = Vec::new();
    for &inst in function.blocks[block].insts.iter().rev() {
        if !matches!(function.insts[inst].op, Op::Const(_)) {
            following = function.insts[inst].span;
        }
        positions.push((inst, following));
    }
    positions.reverse();
    positions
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
