//! Reads a chain of slots as the references that the source shows.
//!
//! `radio.listeners[0]` is one reference to a programmer, but two in memory: a field, and an element of its storage.
//! The library's objects on the way, such as those of a subscription, are one word within a reference.

use arclight_codegen::SlotRoot;
use arclight_runtime::{HeapEdge, Owner, Place, Site};

use super::graph::{Graph, Node};
use super::{Link, Path, captures};
use crate::names::{Role, Slot};

/// How many references of a path are shown.
pub(super) const MAX_SHOWN: usize = 6;

/// A strong slot of an object.
#[derive(Clone, Copy)]
pub(super) struct Hop<'a> {
    pub from: Node,
    pub edge: &'a HeapEdge,
}

/// What makes two hops alike: the class and the field. All of a collection's elements are alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Origin {
    class: u32,
    offset: u32,
}

impl Hop<'_> {
    pub fn origin(self, graph: &Graph) -> Origin {
        let id = graph.id(self.from);
        let is_buffer = graph.names.declaration(id).element.is_some();
        Origin { class: id.class, offset: if is_buffer { 0 } else { self.edge.offset() as u32 } }
    }

    pub fn role(self, graph: &Graph) -> Role {
        graph.names.role(graph.id(self.from).class)
    }

    pub fn slot(self, graph: &Graph) -> Option<Slot> {
        graph.names.slot(Place { owner: Owner::Object(graph.id(self.from)), offset: self.edge.offset() })
    }

    /// `add`, if the slot is in the payload of the indirect case `Expr.add`.
    pub fn case<'g>(self, graph: &Graph<'g>) -> Option<&'g str> {
        let (_, case) = graph.names.class(graph.id(self.from).class).rsplit_once('.')?;
        (self.role(graph) == Role::Value && !case.ends_with(')')).then_some(case)
    }

    /// Whether the program declares the object that holds this slot.
    pub fn starts_link(self, graph: &Graph) -> bool {
        self.role(graph) == Role::Closure || graph.is_own_instance(self.from)
    }

    /// What the object that holds this slot is to the program, if it is the library's.
    pub fn purpose<'g>(self, graph: &Graph<'g>) -> Option<&'g str> {
        graph.names.purpose(graph.id(self.from).class)
    }
}

/// Where a path starts: a global, a frame or a holder, and the first object there.
#[derive(Clone)]
pub(super) struct Root {
    pub name: String,
    pub node: Node,
    pub site: Site,
}

/// The hops of a link before it enters the library.
pub(super) fn visible<'h, 'a>(graph: &Graph, hops: &'h [Hop<'a>]) -> &'h [Hop<'a>] {
    &hops[..hops.iter().take_while(|hop| hop.purpose(graph).is_none()).count()]
}

/// The path from a root along `hops`.
pub(super) fn rooted(graph: &Graph, root: Root, hops: &[Hop]) -> Path {
    let (file, line) = graph.names.file_and_line(graph.names.span(root.site).line);
    let to = graph.names.object(graph.id(root.node));
    let first = Link { from: None, via: root.name, is_capture: false, through: None, to, file, line, note: None };
    let (within_root, rest) = hops.split_at(hops.iter().take_while(|hop| !hop.starts_link(graph)).count());
    let chain: Vec<_> = split(graph, rest).collect();
    path(1 + chain.len(), |index| match index.checked_sub(1) {
        None => extend(graph, first.clone(), within_root),
        Some(index) => describe(graph, chain[index]),
    })
}

/// Splits a chain into the hops of each link.
pub(super) fn split<'h, 'a>(graph: &Graph, hops: &'h [Hop<'a>]) -> impl Iterator<Item = &'h [Hop<'a>]> {
    hops.chunk_by(|_, next| !next.starts_link(graph))
}

/// Shortens `count` links to a path, and describes only those that it shows.
pub(super) fn path(count: usize, mut link: impl FnMut(usize) -> Link) -> Path {
    let first = if count > MAX_SHOWN { MAX_SHOWN / 2 } else { count - 1 };
    Path { edges: (0..first).chain([count - 1]).map(&mut link).collect(), omitted: (count - 1 - first) as u64 }
}

/// The link that starts in an object.
pub(super) fn describe(graph: &Graph, hops: &[Hop]) -> Link {
    let (first, slot) = (hops[0], hops[0].slot(graph));
    let is_capture = first.role(graph) == Role::Closure && !graph.names.declaration(graph.id(first.from)).is_frame();
    let (file, line) = graph.names.file_and_line(graph.names.span(first.edge.site).line);
    let start = Link {
        from: Some(graph.names.object(graph.id(first.from))),
        via: slot.filter(|_| first.purpose(graph).is_none()).as_ref().map(Slot::path).unwrap_or_default(),
        is_capture,
        through: None,
        to: graph.names.object(graph.id(first.edge.target)),
        file,
        line,
        note: is_capture.then(|| captures::Capture::of(graph, hops)?.note()).flatten(),
    };
    extend(graph, start, if first.purpose(graph).is_some() { hops } else { &hops[1..] })
}

/// Follows a link on through collections, boxes and the library.
fn extend(graph: &Graph, mut link: Link, hops: &[Hop]) -> Link {
    for hop in visible(graph, hops) {
        let (role, Some(slot)) = (hop.role(graph), hop.slot(graph)) else { continue };
        let is_element = matches!(slot.root, SlotRoot::Element(_));
        link.via += &match role {
            _ if is_element => element_path(graph, hop, &slot),
            _ if let Some(case) = hop.case(graph) => format!(".{case}.{}", slot.path()),
            Role::Value if slot.name != "value" => format!(".{}", slot.path()),
            _ => slot.member_path(),
        };
        if is_element || role == Role::Variable {
            (link.file, link.line) = graph.names.file_and_line(graph.names.span(hop.edge.site).line);
        }
    }
    if let Some(last) = hops.last() {
        link.to = graph.names.object(graph.id(last.edge.target));
    }
    link.through = hops.iter().rev().find_map(|hop| hop.purpose(graph)).map(String::from);
    link
}

/// The position of an entry in a dictionary or a set means nothing to the program, so it is not shown.
fn element_path(graph: &Graph, hop: &Hop, slot: &Slot) -> String {
    let rest = || slot.members.iter().skip(1).map(|(_, member)| format!(".{member}")).collect::<String>();
    let is_set = graph.names.class(graph.id(hop.from).class).starts_with("Set<");
    match slot.members.first().filter(|(record, _)| record.starts_with("(key: ")) {
        Some((_, part)) if &**part == "key" && !is_set => format!(".keys[…]{}", rest()),
        Some(_) => format!("[…]{}", rest()),
        None => slot.path(),
    }
}
