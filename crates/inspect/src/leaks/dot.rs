//! Leaks as a Graphviz graph: one example of each cause, with the references to change in red.

use std::fmt::{self, Write};

use arclight_ir::SourceMap;

use super::text::list;
use super::{Cycle, Leaks, Loss, Path, Standing};
use crate::table::grouped;

const RED: &str = "color=\"#d1242f\", fontcolor=\"#d1242f\"";

impl Leaks {
    /// The graph, in the DOT language, titled with the name of the `file`.
    pub fn to_dot(&self, file: &str) -> String {
        let mut out = String::new();
        self.write_dot(&mut out, file).expect("writing to a string");
        out
    }

    fn write_dot(&self, out: &mut String, file: &str) -> fmt::Result {
        writeln!(out, "digraph leaks {{")?;
        writeln!(
            out,
            "  graph [label={}, labelloc=t, fontname=Helvetica];",
            quote(&format!("{file}\n{}", self.summary()))
        )?;
        writeln!(out, "  node [shape=box, style=rounded, fontname=Helvetica];")?;
        writeln!(out, "  edge [fontname=Helvetica, fontsize=11];")?;
        let is_shown = |cycle: &&Cycle| cycle.standing == Standing::Held || self.alive.is_some();
        for (index, cycle) in self.cycles.iter().chain(self.latent_cycles.iter().filter(is_shown)).enumerate() {
            let title = if cycle.count == 1 { "cycle".to_owned() } else { format!("{} cycles", grouped(cycle.count)) };
            let mut cluster = Cluster::open(out, &self.sources, format!("cycle{index}"), &title)?;
            for way in &cycle.loops {
                cluster.path(&way.path, Some(&way.fix.advice))?;
            }
            let member = cycle.loops.first().and_then(|way| way.path.edges.last()).map_or("", |link| &link.to);
            cluster.hanging(member, &cycle.loss)?;
            cluster.close()?;
        }
        for (index, retain) in self.unbalanced.iter().enumerate() {
            let mut cluster = Cluster::open(out, &self.sources, format!("retain{index}"), "unbalanced retain")?;
            let from = cluster.node(&cluster.place(&retain.file, retain.line), "shape=plaintext")?;
            let to = cluster.node(&retain.example, "")?;
            writeln!(cluster.out, "    {from} -> {to} [label=\"+{}\", {RED}];", retain.count)?;
            cluster.hanging(&retain.example, &retain.loss)?;
            cluster.close()?;
        }
        for (index, held) in self.holders.iter().enumerate() {
            let mut cluster = Cluster::open(out, &self.sources, format!("held{index}"), &held.holder)?;
            cluster.path(&held.path, Some(&held.capture_fixes.first().unwrap_or(&held.fix).advice))?;
            cluster.close()?;
        }
        if let Some(alive) = self.alive.as_ref().filter(|alive| !alive.is_empty()) {
            let mut cluster = Cluster::open(out, &self.sources, "alive".to_owned(), "still reachable")?;
            alive.iter().try_for_each(|alive| cluster.path(&alive.path, None))?;
            cluster.close()?;
        }
        writeln!(out, "}}")
    }
}

/// A box around the objects of one cause.
struct Cluster<'a> {
    out: &'a mut String,
    sources: &'a SourceMap,
    name: String,
    /// The labels of its nodes, and the statements of its edges, so that each is written once.
    nodes: indexmap::IndexSet<String>,
    edges: rustc_hash::FxHashSet<String>,
}

impl<'a> Cluster<'a> {
    fn open(out: &'a mut String, sources: &'a SourceMap, name: String, title: &str) -> Result<Self, fmt::Error> {
        writeln!(out, "  subgraph cluster_{name} {{\n    graph [label={}, color=gray];", quote(title))?;
        Ok(Self { out, sources, name, nodes: Default::default(), edges: Default::default() })
    }

    fn place(&self, file: &Option<String>, line: u32) -> String {
        self.sources.label(self.sources.span_line(file.as_deref(), line))
    }

    fn close(self) -> fmt::Result {
        writeln!(self.out, "  }}")
    }

    fn node(&mut self, label: &str, style: &str) -> Result<String, fmt::Error> {
        let (index, is_new) = self.nodes.insert_full(label.to_owned());
        let id = format!("{}_{index}", self.name);
        if is_new {
            writeln!(
                self.out,
                "    {id} [label={}{}{style}];",
                quote(label),
                if style.is_empty() { "" } else { ", " }
            )?;
        }
        Ok(id)
    }

    fn edge(&mut self, from: &str, to: &str, attributes: &str) -> fmt::Result {
        let statement = format!("    {from} -> {to} [{attributes}];");
        if self.edges.insert(statement.clone()) { writeln!(self.out, "{statement}") } else { Ok(()) }
    }

    /// `advice` is for the last reference.
    fn path(&mut self, path: &Path, advice: Option<&str>) -> fmt::Result {
        let mut previous = None::<String>;
        for (index, link) in path.edges.iter().enumerate() {
            let is_last = index + 1 == path.edges.len();
            let (from, label) = match &link.from {
                Some(from) if link.is_capture => (self.node(from, "")?, format!("captures {}\n", link.via)),
                Some(from) => (self.node(from, "")?, format!("{}\n", link.via)),
                None => (self.node(&link.via, "shape=plaintext")?, String::new()),
            };
            if let Some(previous) = previous.filter(|_| is_last && path.omitted > 0) {
                self.edge(&previous, &from, &format!("label=\"{} more\", style=dotted", grouped(path.omitted)))?;
            }
            let through: String = link.through.iter().map(|through| format!("({through})\n")).collect();
            let label = quote(&format!("{label}{through}{}", self.place(&link.file, link.line)));
            let to = self.node(&link.to, "")?;
            let emphasis =
                advice.filter(|_| is_last).map(|advice| format!(", {RED}, penwidth=2, tooltip={}", quote(advice)));
            self.edge(&from, &to, &format!("label={label}{}", emphasis.unwrap_or_default()))?;
            previous = Some(to);
        }
        Ok(())
    }

    fn hanging(&mut self, member: &str, loss: &Loss) -> fmt::Result {
        if loss.hanging.is_empty() {
            return Ok(());
        }
        let (from, to) = (self.node(member, "")?, self.node(&list(&loss.hanging), "style=dashed")?);
        self.edge(&from, &to, "label=\"hanging off\", style=dashed")
    }
}

/// A DOT string that Graphviz shows as `text`. It reads both backslash escapes and HTML entities in labels.
fn quote(text: &str) -> String {
    let mut quoted = String::from('"');
    for c in text.chars() {
        match c {
            '"' | '\\' => quoted.extend(['\\', c]),
            '\n' => quoted.push_str("\\n"),
            '&' => quoted.push_str("&amp;"),
            _ if c.is_control() => quoted.push(' '),
            _ => quoted.push(c),
        }
    }
    quoted + "\""
}
