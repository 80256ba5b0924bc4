//! Leaks as text that fits a screen, however large the heap.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt::{self, Write};

use arclight_ir::SourceMap;
use itertools::Itertools;
use unicode_width::UnicodeWidthStr;

use super::findings::Cause;
use super::{Alive, Census, Cycle, Finding, Fix, Held, Leaks, Link, Loss, Path, Standing, Unbalanced};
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
        page(file, &self.sources, source, palette, |page| page.leaks(self))
    }

    /// The outcome in a few sentences.
    pub fn summary(&self) -> String {
        let (objects, bytes) = (self.leaked.values().sum(), counted(self.bytes, "byte", "bytes"));
        let leaked = match (objects, self.bytes) {
            (0, 0) => (!self.found_any()).then(|| "No leaks.".to_owned()),
            (0, _) => Some(format!("No class instance leaked, but closures or storage did ({bytes}).")),
            _ => Some(format!("{} leaked ({bytes}): {}.", counted(objects, "object", "objects"), list(&self.leaked))),
        };
        let sentence = |census: &Census, state: &str| {
            let subject = counted(census.values().sum(), "object is", "objects are");
            (!census.is_empty()).then(|| format!("{subject} {state}: {}.", list(census)))
        };
        let others = [sentence(&self.held, "held for good"), sentence(&self.not_freed, "alive against expectation")];
        leaked.into_iter().chain(others.into_iter().flatten()).join(" ")
    }

    /// The heading of each entry of each list, under the list's key in JSON.
    pub(crate) fn headings(&self) -> BTreeMap<&'static str, Vec<String>> {
        let of_holders = |holders: &[Held]| holders.iter().map(|held| holder_heading(held, &self.sources)).collect();
        BTreeMap::from([
            ("cycles", self.cycles.iter().map(cycle_heading).collect()),
            ("latent_cycles", self.latent_cycles.iter().map(cycle_heading).collect()),
            ("unbalanced", self.unbalanced.iter().map(retain_heading).collect()),
            ("holders", of_holders(&self.holders)),
            ("pending_work", of_holders(&self.pending_work)),
            ("latent_holders", of_holders(&self.latent_holders)),
            ("alive", self.alive.iter().flatten().map(alive_heading).collect()),
        ])
    }

    /// How a tracing collector would have done with the objects that leaked or are held, if there are any.
    pub(crate) fn tracing(&self) -> Option<String> {
        let lost: u64 = self.leaked.values().chain(self.held.values()).sum();
        Some(match (self.collectable.values().sum(), if lost == 1 { "it" } else { "them" }) {
            _ if lost == 0 => return None,
            (0, them) => format!("A tracing collector would have kept {them} too, since the holder is still in use."),
            (freed, them) if freed == lost => format!("A tracing collector would have freed {them}."),
            (_, _) => format!(
                "A tracing collector would have freed {}, but not what a holder in use keeps.",
                list(&self.collectable)
            ),
        })
    }
}

impl Finding {
    /// As [`Leaks::render`] shows it. `source` holds the lines of all the `files`.
    pub fn render(&self, files: &SourceMap, source: &[&str], palette: Palette) -> String {
        page(&files.files()[0].name, files, source, palette, |page| match &self.cause {
            Cause::Cycle(cycle) => page.cycle(cycle),
            Cause::Unbalanced(retain) => page.unbalanced(retain),
            Cause::Holder(held) => page.holder(held),
            Cause::Root(alive) => page.unexpected(alive),
        })
    }
}

fn page(
    file: &str,
    sources: &SourceMap,
    source: &[&str],
    palette: Palette,
    write: impl Fn(&mut Page) -> fmt::Result,
) -> String {
    let mut page = Page { out: String::new(), file, sources, source, palette };
    write(&mut page).expect("writing to a string");
    page.out
}

pub(super) fn cycle_heading(cycle: &Cycle) -> String {
    let members = match (cycle.loss.members.is_empty(), cycle.loops.first().and_then(|way| way.path.edges.first())) {
        (true, Some(Link { through: Some(through), via, .. })) if via.is_empty() => {
            format!("the library's objects ({through})")
        }
        (true, _) => "closures".to_owned(),
        (false, _) => list(&cycle.loss.members),
    };
    let cycles = match cycle.count {
        1 => format!("A cycle of {members}"),
        count => format!("{} cycles like this one, of {members} in all", grouped(count)),
    };
    let comma = if cycle.count == 1 { "" } else { "," };
    match cycle.standing {
        Standing::Leaked => cycles,
        Standing::Held => format!("{cycles}{comma} would leak if the holder let go"),
        Standing::Pending => format!("{cycles}{comma} will leak unless the pending work breaks it"),
        Standing::Reachable => format!("{cycles}{comma} would leak if the roots let go"),
    }
}

pub(super) fn retain_heading(Unbalanced { count, example, .. }: &Unbalanced) -> String {
    match count {
        1 => format!("A retain of {example} that nothing balances"),
        _ => format!("{} retains that nothing balances, like this one of {example}", grouped(*count)),
    }
}

pub(super) fn holder_heading(held: &Held, sources: &SourceMap) -> String {
    let line = sources.span_line(held.file.as_deref(), held.line);
    let registered = (line != 0).then(|| format!("{} on {}", held.verb, sources.brief_label(line)));
    let others = (held.count > 1).then(|| format!("with {} more like it", grouped(held.count - 1)));
    let details: String = registered.into_iter().chain(others).map(|detail| format!(", {detail}")).collect();
    format!("A {}{details}{} holds {}", held.holder, if details.is_empty() { "" } else { "," }, list(&held.instances))
}

fn alive_heading(alive: &Alive) -> String {
    let nearest = alive.path.edges.last().map_or("", |link| &link.to);
    match alive.count {
        1 => format!("{nearest} is alive through"),
        count => format!("{nearest} and {} more like it are alive through", grouped(count - 1)),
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
        leaks.tracing().iter().try_for_each(|text| self.paragraph(self.palette.faint, 0, text))?;
        let latent = |standing| leaks.latent_cycles.iter().filter(move |cycle| cycle.standing == standing);
        self.some(&leaks.cycles, MAX_CAUSES, "kinds of cycle", Self::cycle)?;
        self.some(&leaks.unbalanced, MAX_CAUSES, "unbalanced retains", Self::unbalanced)?;
        self.some(&leaks.holders, MAX_CAUSES, "holders", Self::holder)?;
        self.some(latent(Standing::Held), MAX_CAUSES, "kinds of cycle", Self::cycle)?;
        if !leaks.pending.is_empty() {
            writeln!(self.out, "\nPending, so not leaked if this work ends: {}.", list(&leaks.pending))?;
            let write = if leaks.not_freed.is_empty() { Self::work } else { Self::holder };
            self.some(&leaks.pending_work, MAX_CAUSES, "pending work", write)?;
            self.some(latent(Standing::Pending), MAX_CAUSES, "kinds of cycle", Self::cycle)?;
        }
        match &leaks.alive {
            Some(alive) if alive.is_empty() && leaks.found_any() => Ok(()),
            Some(alive) if alive.is_empty() && leaks.reachable.is_empty() => {
                writeln!(self.out, "\nNo class instance is reachable at exit.")
            }
            Some(alive) if alive.is_empty() => writeln!(self.out, "\nNo such object is reachable at exit."),
            Some(alive) => {
                let is_finding = !leaks.not_freed.is_empty();
                self.some(alive, MAX_SURVIVORS, "paths", if is_finding { Self::unexpected } else { Self::alive })?;
                let write = if is_finding { Self::holder } else { Self::work };
                self.some(&leaks.latent_holders, MAX_CAUSES, "holders", write)?;
                self.some(latent(Standing::Reachable), MAX_CAUSES, "kinds of cycle", Self::cycle)
            }
            None if leaks.reachable.is_empty() => Ok(()),
            None => {
                let on_cycles = latent(Standing::Reachable).flat_map(|cycle| cycle.loss.members.values()).sum();
                let cycles = match on_cycles {
                    0 => String::new(),
                    _ => format!(" {} also on a cycle.", counted(on_cycles, "is", "are")),
                };
                let reachable = list(&leaks.reachable);
                let text = format!("Still reachable, so not leaked: {reachable}.{cycles} `--alive` says why.");
                writeln!(self.out, "\n{}", paint(self.palette.faint, text))
            }
        }
    }

    fn some<'i, T: 'i>(
        &mut self,
        items: impl IntoIterator<Item = &'i T>,
        most: usize,
        kind: &str,
        write: fn(&mut Self, &T) -> fmt::Result,
    ) -> fmt::Result {
        let mut items = items.into_iter();
        for item in items.by_ref().take(most) {
            writeln!(self.out)?;
            write(self, item)?;
        }
        match items.count() {
            0 => Ok(()),
            more => writeln!(self.out, "\n... and more {kind}: {}. `--format json` lists them.", grouped(more as u64)),
        }
    }

    fn cycle(&mut self, cycle: &Cycle) -> fmt::Result {
        self.heading(&cycle_heading(cycle))?;
        for (index, way) in cycle.loops.iter().take(MAX_LOOPS).enumerate() {
            if index > 0 {
                writeln!(self.out, "  and also")?;
            }
            self.path(&way.path, true)?;
            self.fix("fix", &way.fix)?;
        }
        if let Some(rest) = cycle.loops.get(MAX_LOOPS..).filter(|rest| !rest.is_empty()) {
            let subjects = rest.iter().map(|way| format!("`{}`", way.fix.subject)).join(", ");
            self.paragraph(self.palette.good, 2, &format!("further loops close through {subjects}"))?;
        }
        if cycle.standing == Standing::Leaked {
            self.hanging(&cycle.loss)?;
        }
        cycle.seen_by.iter().take(MAX_CLASSES).try_for_each(|global| {
            writeln!(self.out, "  `{global}` still sees it, but only a strong reference makes an object reachable")
        })
    }

    fn unbalanced(&mut self, retain: &Unbalanced) -> fmt::Result {
        self.heading(&retain_heading(retain))?;
        let verb = if retain.is_manual { "retained" } else { "made" };
        writeln!(self.out, "  {verb} at{}", self.quote(&retain.file, retain.line))?;
        self.advise("fix", &retain.file, retain.line, &retain.advice)?;
        self.hanging(&retain.loss)
    }

    fn heading(&mut self, text: &str) -> fmt::Result {
        writeln!(self.out, "{}", paint(self.palette.heading, text))
    }

    /// A holder, where it is no finding.
    fn work(&mut self, held: &Held) -> fmt::Result {
        self.heading(&holder_heading(held, self.sources))?;
        if let Some(position) = &held.waits_at {
            writeln!(self.out, "  waiting at{}", self.quote(&position.file, position.line))?;
        }
        held.reason.iter().try_for_each(|reason| self.paragraph(self.palette.faint, 2, reason))?;
        self.path(&held.path, false)
    }

    fn holder(&mut self, held: &Held) -> fmt::Result {
        self.work(held)?;
        self.fix("fix", &held.fix)?;
        let labels = ["or"].into_iter().chain(std::iter::repeat("and with that"));
        labels.zip(&held.capture_fixes).try_for_each(|(label, fix)| self.fix(label, fix))
    }

    fn hanging(&mut self, loss: &Loss) -> fmt::Result {
        match loss.hanging.is_empty() {
            true => Ok(()),
            false => writeln!(self.out, "  hanging off it, and freed with it: {}", list(&loss.hanging)),
        }
    }

    fn alive(&mut self, alive: &Alive) -> fmt::Result {
        self.heading(&alive_heading(alive))?;
        self.path(&alive.path, false)
    }

    fn unexpected(&mut self, alive: &Alive) -> fmt::Result {
        self.alive(alive)?;
        self.fix("fix", &alive.fix)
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
        let mut words = text.split(' ');
        let mut lines = vec![format!("{:indent$}{}", "", words.next().unwrap_or_default())];
        for word in words {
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

    fn fix(&mut self, label: &str, fix: &Fix) -> fmt::Result {
        self.advise(label, &fix.file, fix.line, &fix.advice)
    }

    fn advise(&mut self, label: &str, file: &Option<String>, line: u32, advice: &str) -> fmt::Result {
        let file = file.as_deref().filter(|_| self.sources.has_several_files()).unwrap_or(self.file);
        let heading = if line == 0 { format!("{label}:") } else { format!("{label}, at {file}:{line}:") };
        writeln!(self.out, "  {}", paint(self.palette.good, heading))?;
        self.paragraph(self.palette.good, 4, advice)
    }

    fn quote(&self, file: &Option<String>, line: u32) -> String {
        let line = self.sources.span_line(file.as_deref(), line);
        match (line, quoted_line(self.source, line)) {
            (0, _) => String::new(),
            (_, text) if text.is_empty() => format!(" {}", self.sources.brief_label(line)),
            (_, text) => format!(" {}: {}", self.sources.brief_label(line), paint(self.palette.source, text)),
        }
    }
}

impl Link {
    /// `Person#1.apartment -> Apartment#1`
    pub fn arrow(&self) -> String {
        let Self { via, to, .. } = self;
        let to = self.through.as_ref().map_or_else(|| to.clone(), |through| format!("({through}) -> {to}"));
        match &self.from {
            Some(from) if via.is_empty() => format!("{from} -> {to}"),
            Some(from) if self.is_capture => format!("{from} captures {via} -> {to}"),
            Some(from) => format!("{from}.{via} -> {to}"),
            None => format!("{via} -> {to}"),
        }
    }
}

/// `3 Page, 1 Archive`
pub(crate) fn list(census: &Census) -> String {
    let largest = census.iter().sorted_by_key(|&(_, &count)| Reverse(count)).take(MAX_CLASSES);
    let rest = census.len().checked_sub(MAX_CLASSES).filter(|&rest| rest > 0);
    let rest = rest.map(|rest| format!("and {}", counted(rest as u64, "more class", "more classes")));
    largest.map(|(class, &count)| format!("{} {class}", grouped(count))).chain(rest).join(", ")
}
