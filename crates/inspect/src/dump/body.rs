//! One function, with its source lines between its instructions.

use std::collections::BTreeSet;
use std::fmt::{self, Write};

use anstyle::Style;
use arclight_ir::{Block, ClassKind, Function, Inst, Module, Op, Span};
use unicode_width::UnicodeWidthStr;

use super::removed::Removed;
use super::{Dump, ReadableText, Selection, comment, waits};
use crate::palette::paint;
use crate::profile::{counting_name, raises_a_count};

/// Where the comment beside an instruction starts, if the instruction leaves room.
const REMARK_COLUMN: usize = 34;

pub(super) struct Body<'a> {
    dump: &'a Dump<'a>,
    module: &'a Module,
    function: &'a Function,
    text: ReadableText<'a>,
    /// The removed counting that is still to be shown, on lines that have code and on those that have none.
    removed: Removed<'a>,
    vanished: Removed<'a>,
    /// The position of the last instruction, which the next need not repeat.
    previous: Span,
    current_line: u32,
    shown_lines: BTreeSet<u32>,
}

impl<'a> Body<'a> {
    pub fn new(dump: &'a Dump<'a>, module: &'a Module, function: &'a Function, mut removed: Removed<'a>) -> Self {
        let text = match dump.selection {
            Selection::All => ReadableText::verbatim(module, function),
            _ => ReadableText::new(module, function),
        };
        let code = function.body().filter(|&(inst, data)| text.shows(inst) && !matches!(data.op, Op::Const(_)));
        let with_code: BTreeSet<u32> = code.map(|(_, data)| data.span.line).collect();
        let vanished = removed.take(|line| !with_code.contains(&line));
        let (previous, current_line, shown_lines) = (function.span, 0, BTreeSet::new());
        Self { dump, module, function, text, removed, vanished, previous, current_line, shown_lines }
    }

    pub fn write(mut self, out: &mut String) -> fmt::Result {
        let (palette, position) = (self.dump.palette, self.position(Span::LIBRARY, self.function.span));
        writeln!(out, "{}{position} {{", paint(palette.heading, self.text.plain.header()))?;
        for block in self.text.plain.blocks().to_vec() {
            if let Some(header) = self.text.plain.block_header(block) {
                let note = waits::block_note(self.module, self.function, block);
                let note = note.map(|note| format!("  {}", paint(palette.faint, comment(&note))));
                writeln!(out, "{header}{}", note.unwrap_or_default())?;
            }
            for (inst, span) in self.reading_positions(block) {
                self.begin_line(out, inst, span)?;
                self.instruction(out, inst)?;
            }
        }
        self.vanished.write(self.dump, out)?;
        self.removed.write(self.dump, out)?;
        writeln!(out, "}}")
    }

    /// Shows the source line of `span`, unless the last instruction was under it too.
    fn begin_line(&mut self, out: &mut String, inst: Inst, span: Span) -> fmt::Result {
        let inlined = self.inlined_from(inst, span);
        let is_jump = self.function.insts[inst].op == Op::Br;
        let is_detour = is_jump && (inlined.is_some() || self.shown_lines.contains(&span.line));
        if !span.is_user() || span.line == self.current_line || is_detour {
            return Ok(());
        }
        if inlined.is_none() {
            self.vanished.take(|line| line < span.line).write(self.dump, out)?;
        }
        self.dump.source_line(out, span.line, inlined)?;
        self.current_line = span.line;
        self.shown_lines.insert(span.line);
        self.removed.take(|line| line == span.line).write_reasons(self.dump, out)
    }

    /// The function in which an instruction at `span` was written, unless that is this one.
    fn inlined_from(&self, inst: Inst, span: Span) -> Option<&'a str> {
        if self.module.form != arclight_ir::Form::Lowered || !std::ptr::eq(self.module, self.dump.module) {
            return None;
        }
        // A closure reads its captures at its own position, which otherwise belongs to the function that makes it.
        if let Op::RefElementAddr(field, _) = self.function.insts[inst].op
            && let class = &self.module.classes[self.module.fields[field].class]
            && class.kind == ClassKind::Closure
            && !class.is_frame()
            && class.span == span
        {
            return (span != self.function.span).then_some(&class.name);
        }
        let owner = self.dump.owners.of(span).filter(|_| !self.dump.owners.holds(self.function.span, span))?;
        (owner.declared != self.function.span).then_some(&owner.name)
    }

    fn instruction(&mut self, out: &mut String, inst: Inst) -> fmt::Result {
        let (function, palette, span) = (self.function, self.dump.palette, self.function.insts[inst].span);
        let text = self.text.inst(inst) + &self.position(self.previous, span);
        self.previous = span;
        let style = match counting_name(function, inst) {
            Some(_) if raises_a_count(function.insts[inst].op) => palette.cost,
            Some(_) => palette.release,
            None => Style::new(),
        };
        write!(out, "  {}", paint(style, &text))?;
        let remark = function.remarks.get(&inst).map(|remark| match &remark.obstacle {
            Some(obstacle) => format!("{}; kept, because {obstacle}", remark.cause),
            None => remark.cause.clone(),
        });
        if let Some(note) = remark.or_else(|| waits::note(self.module, function, inst)) {
            let padding = REMARK_COLUMN.saturating_sub(text.width());
            write!(out, "{:padding$}  {}", "", paint(palette.faint, comment(&note)))?;
        }
        writeln!(out)
    }

    fn position(&self, previous: Span, span: Span) -> String {
        match self.dump.selection {
            Selection::All => self.text.plain.position(previous, span),
            _ => String::new(),
        }
    }

    /// Each instruction to show, and the position to show it under. Constants drift far from their lines, so they go
    /// with the instruction that follows them.
    fn reading_positions(&self, block: Block) -> Vec<(Inst, Span)> {
        let mut following = Span::LIBRARY;
        let mut positions = Vec::new();
        for &inst in self.function.blocks[block].insts.iter().rev().filter(|&&inst| self.text.shows(inst)) {
            if !matches!(self.function.insts[inst].op, Op::Const(_)) {
                following = self.function.insts[inst].span;
            }
            positions.push((inst, following));
        }
        positions.reverse();
        positions
    }
}
