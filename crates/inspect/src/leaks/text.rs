//! Leaks as text that fits a screen, however large the heap.

use std::cmp::Reverse;
use std::fmt::{self, Write};

use arclight_ir::SourceMap;
use itertools::Itertools;
use unicode_width::UnicodeWidthStr;

use super::{Alive, Census, Cycle, Held, Leaks, Link, Loss, Path, Unbalanced};
use crate::Palette;
use crate::palette::paint;
use crate::table::{counted, grouped, quoted_line};

/// How many causes, survivors, loops of one cycle and classes of one census are listed. JSON has them all.
const MAX_CAUSES: usize = 5;
const MAX_SURVIVORS: usize = 10;
const MAX_LOOPS: usize = 3;
const MAX_CLASSES: usize = 6;

/// Where notes and advice are wrapped.
const WIDTH: usize = 100;

impl Leaks {
    /// A summary, each cause with its fix, and why things are alive if that was asked. `source` holds the lines of
    /// all files, and `file` is what to call a program of one file.
    pub fn render(&self, file: &str, source: &[&str], palette: Palette) -> String {
        let mut page = Page { out: String::new(), file, sources: &self.sources, source, palette };
        page.leaks(self).expect("writing to a string");
        page.out
    }

    /// The outcome in a sentence or two.
    pub fn summary(&self) -> String {
        let (objects, bytes) = (self.leaked.values().sum(), counted(self.bytes, "byte", "bytes"));
        let held = counted(self.held.values().sum(), "object is", "objects are");
        let held = (!self.held.is_empty()).then(|| format!("{held} held for good: {}.", list(&self.held)));
        let leaked = match (objects, self.bytes) {
            (0, 0) if let Some(held) = held => return held,
            (0, 0) => "No leaks.".to_owned(),
            (0, _) => format!("No class instance leaked, but closures or storage did ({bytes})."),
            _ => format!("{} leaked ({bytes}): {}.", counted(objects, "object", "objects"), list(&self.leaked)),
        };
        [leaked].into_iter().chain(held).join(" ")
    }
}

struct Page<'a> {
    out: String,
    file: &'a str,
    sources: &'a SourceMap,
    source: &'a [&'a str],
    palette: Palette,
}

impl Page<'_> {
    fn leaks(&mut self, leaks: &Leaks) -> fmt::Result {
        let style = if leaks.bytes > 0 || leaks.found_any() { self.palette.bad } else { self.palette.good };
        writeln!(self.out, "{}", paint(style, leaks.summary()))?;
        self.some(&leaks.cycles, MAX_CAUSES, "kinds of cycle", Self::cycle)?;
        self.some(&leaks.unbalanced, MAX_CAUSES, "unbalanced retains", Self::unbalanced)?;
        self.some(&leaks.holders, MAX_CAUSES, "holders", Self::holder)?;
        match &leaks.alive {
            Some(alive) if alive.is_empty() && leaks.reachable.is_empty() => {
                writeln!(self.out, "\nNo class instance is reachable at exit.")
            }
            Some(alive) if alive.is_empty() => writeln!(self.out, "\nNo such object is reachable at exit."),
            Some(alive) => self.some(alive, MAX_SURVIVORS, "paths", Self::alive),
            None if leaks.reachable.is_empty() => Ok(()),
            None => {
                let text = format!("Still reachable, so not leaked: {}. `--alive` says why.", list(&leaks.reachable));
                writeln!(self.out, "\n{}", paint(self.palette.faint, text))
            }
        }
    }

    fn some<T>(
        &mut self,
        items: &[T],
        most: usize,
        kind: &str,
        write: fn(&mut Self, &T) -> fmt::Result,
    ) -> fmt::Result {
        for item in items.iter().take(most) {
            writeln!(self.out)?;
            write(self, item)?;
        }
        match items.len().saturating_sub(most) {
            0 => Ok(()),
            more => writeln!(self.out, "\n... and more {kind}: {}. `--format json` lists them.", grouped(more as u64)),
        }
    }

    fn cycle(&mut self, cycle: &Cycle) -> fmt::Result {
        let members = if cycle.loss.members.is_empty() { "closures".to_owned() } else { list(&cycle.loss.members) };
        let heading = match cycle.count {
            1 => format!("A cycle of {members}"),
            count => format!("{} cycles like this one, of {members} in all", grouped(count)),
        };
        writeln!(self.out, "{}", paint(self.palette.heading, heading))?;
        for (index, way) in cycle.loops.iter().take(MAX_LOOPS).enumerate() {
            if index > 0 {
                writeln!(self.out, "  and also")?;
            }
            self.path(&way.path, true)?;
            self.fix(&way.fix.file, way.fix.line, &way.fix.advice)?;
        }
        if let Some(rest) = cycle.loops.get(MAX_LOOPS..).filter(|rest| !rest.is_empty()) {
            let subjects = rest.iter().map(|way| format!("`{}`", way.fix.subject)).join(", ");
            self.paragraph(self.palette.good, 2, &format!("further loops close through {subjects}"))?;
        }
        self.hanging(&cycle.loss)?;
        cycle.seen_by.iter().take(MAX_CLASSES).try_for_each(|global| {
            writeln!(self.out, "  `{global}` still sees it, but only a strong reference makes an object reachable")
        })
    }

    fn unbalanced(&mut self, retain: &Unbalanced) -> fmt::Result {
        let example = &retain.example;
        let heading = match retain.count {
            1 => format!("A retain of {example} that nothing balances"),
            count => format!("{} retains that nothing balances, like this one of {example}", grouped(count)),
        };
        writeln!(self.out, "{}", paint(self.palette.heading, heading))?;
        let verb = if retain.is_manual { "retained" } else { "made" };
        writeln!(self.out, "  {verb} at{}", self.quote(&retain.file, retain.line))?;
        self.fix(&retain.file, retain.line, &retain.advice)?;
        self.hanging(&retain.loss)
    }

    fn holder(&mut self, held: &Held) -> fmt::Result {
        let others =
            if held.count > 1 { format!(", with {} more like it,", grouped(held.count - 1)) } else { String::new() };
        let heading = format!("A {}{others} holds {}", held.holder, list(&held.instances));
        writeln!(self.out, "{}", paint(self.palette.heading, heading))?;
        if held.line != 0 {
            writeln!(self.out, "  waiting at{}", self.quote(&held.file, held.line))?;
        }
        self.path(&held.path, false)?;
        self.fix(&held.file, held.line, &held.advice)
    }

    fn hanging(&mut self, loss: &Loss) -> fmt::Result {
        match loss.hanging.is_empty() {
            true => Ok(()),
            false => writeln!(self.out, "  hanging off it, and freed with it: {}", list(&loss.hanging)),
        }
    }

    fn alive(&mut self, alive: &Alive) -> fmt::Result {
        let nearest = alive.path.edges.last().map_or("", |link| &link.to);
        let heading = match alive.count {
            1 => format!("{nearest} is alive through"),
            count => format!("{nearest} and {} more like it are alive through", grouped(count - 1)),
        };
        writeln!(self.out, "{}", paint(self.palette.heading, heading))?;
        self.path(&alive.path, false)
    }

    fn path(&mut self, path: &Path, marks_last: bool) -> fmt::Result {
        let arrows = path.edges.iter().map(Link::arrow).collect_vec();
        let width = arrows.iter().map(|arrow| arrow.width()).max().unwrap_or_default();
        for (index, (link, arrow)) in path.edges.iter().zip(&arrows).enumerate() {
            let is_last = index + 1 == arrows.len();
            if is_last && path.omitted > 0 {
                writeln!(self.out, "    {}", paint(self.palette.faint, format!("... {} more", grouped(path.omitted))))?;
            }
            let shown = if is_last && marks_last {
                paint(self.palette.cost, format!("* {arrow}"))
            } else {
                format!("  {arrow}")
            };
            let line = format!("  {shown}{:1$}  {2}", "", width - arrow.width(), self.quote(&link.file, link.line));
            writeln!(self.out, "{}", line.trim_end())?;
            link.note.iter().try_for_each(|note| self.paragraph(self.palette.faint, 6, note))?;
        }
        Ok(())
    }

    fn paragraph(&mut self, style: anstyle::Style, indent: usize, text: &str) -> fmt::Result {
        let mut lines = vec![" ".repeat(indent - 1)];
        for word in text.split(' ') {
            let line = lines.last_mut().expect("there is a first line");
            // A line breaks only outside quoted code.
            if line.width() + word.width() >= WIDTH && line.matches('`').count() % 2 == 0 {
                lines.push(format!("{:indent$}{word}", ""));
            } else {
                write!(line, " {word}")?;
            }
        }
        lines.iter().try_for_each(|line| writeln!(self.out, "{}", paint(style, line)))
    }

    fn fix(&mut self, file: &Option<String>, line: u32, advice: &str) -> fmt::Result {
        let file = file.as_deref().filter(|_| self.sources.has_several_files()).unwrap_or(self.file);
        let heading = if line == 0 { "fix:".to_owned() } else { format!("fix, at {file}:{line}:") };
        writeln!(self.out, "  {}", paint(self.palette.good, heading))?;
        self.paragraph(self.palette.good, 4, advice)
    }

    fn quote(&self, file: &Option<String>, line: u32) -> String {
        let line = self.sources.span_line(file.as_deref(), line);
        match (line, quoted_line(self.source, line)) {
            (0, _) => String::new(),
            (_, text) if text.is_empty() => format!(" {}", self.sources.label(line)),
            (_, text) => format!(" {}: {}", self.sources.label(line), paint(self.palette.source, text)),
        }
    }
}

impl Link {
    fn arrow(&self) -> String {
        let Self { via, to, .. } = self;
        match &self.from {
            Some(from) if self.is_capture => format!("{from} captures {via} -> {to}"),
            Some(from) => format!("{from}.{via} -> {to}"),
            None => format!("{via} -> {to}"),
        }
    }
}

/// `3 Page, 1 Archive`
pub(super) fn list(census: &Census) -> String {
    let largest = census.iter().sorted_by_key(|&(_, &count)| Reverse(count)).take(MAX_CLASSES);
    let rest = census.len().checked_sub(MAX_CLASSES).filter(|&rest| rest > 0);
    let rest = rest.map(|rest| format!("and {}", counted(rest as u64, "more class", "more classes")));
    largest.map(|(class, &count)| format!("{} {class}", grouped(count))).chain(rest).join(", ")
}
