//! Finds ways around a group of objects that hold each other, until their fixes leave no way around.

use std::collections::VecDeque;

use arclight_codegen::SlotRoot;
use arclight_ir::Name;
use arclight_runtime::HeapEdge;
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Loop;
use super::fix::Adviser;
use super::graph::{Graph, Node};
use super::links::{self, Hop, Origin};
use crate::names::Role;

/// How many fixes are sought for one group. Each takes a search of the whole group.
const MAX_LOOPS: usize = 16;

/// A larger group gets its first loop from all its objects, but is otherwise judged by this many of them.
pub(super) const MAX_SEARCHED: usize = 20_000;

/// Where a search stands with an object.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Mark {
    /// It is not in the group, or no loop is left that passes through it.
    Closed,
    Unseen,
    Seen,
}

pub(super) struct LoopFinder<'a> {
    graph: &'a Graph<'a>,
    adviser: &'a Adviser<'a>,
    marks: Vec<Mark>,
    /// The declarations that the group's fixes have weakened so far.
    cut: FxHashSet<Declaration>,
    /// Whether each kind of hop is among them.
    is_cut: FxHashMap<Origin, bool>,
}

/// What a fix changes. Subclasses share their superclass's fields.
type Declaration = (SlotRoot, Vec<(Name, Name)>, Option<u32>);

impl<'a> LoopFinder<'a> {
    pub fn new(graph: &'a Graph<'a>, adviser: &'a Adviser<'a>) -> Self {
        let marks = graph.table(Mark::Closed);
        Self { graph, adviser, marks, cut: FxHashSet::default(), is_cut: FxHashMap::default() }
    }

    pub fn loops(&mut self, mut members: &[Node]) -> Vec<Loop> {
        members.iter().for_each(|&member| self.marks[member as usize] = Mark::Unseen);
        self.cut.clear();
        // Loops through the program's objects come first, so that none is hidden by a cut within the library.
        let graph = self.graph;
        let is_own = |node: Node| graph.names.is_own(graph.id(node).class);
        let own = members.iter().copied().take(MAX_SEARCHED).filter(|&node| is_own(node));
        let mut starts = own.unique_by(|&node| graph.id(node).class).collect::<VecDeque<_>>();
        let mut loops = Vec::new();
        while loops.len() < MAX_LOOPS {
            self.is_cut.clear();
            let start = starts.front().copied();
            let Some(start) = start.or_else(|| members.iter().find_map(|&it| self.find_member_of_loop(it))) else {
                break;
            };
            let Some(hops) = self.shortest_loop(start) else {
                starts.pop_front();
                continue;
            };
            let is_own = hops.iter().any(|hop| is_own(hop.from));
            loops.push((is_own, self.break_loop(hops)));
            let beyond = members.split_off(MAX_SEARCHED..).unwrap_or_default();
            beyond.iter().for_each(|&member| self.marks[member as usize] = Mark::Closed);
        }
        members.iter().for_each(|&member| self.marks[member as usize] = Mark::Closed);
        // A loop among the library's objects alone, such as a subscription's, opens when the program's are fixed.
        let has_own = loops.iter().any(|&(is_own, _)| is_own);
        loops.into_iter().filter(|&(is_own, _)| is_own || !has_own).map(|(_, found)| found).collect()
    }

    /// Whether the hop stays within the group, and survives the fixes.
    fn is_open(&mut self, hop: Hop) -> bool {
        let is_cut = || declaration(self.graph, hop).is_some_and(|declaration| self.cut.contains(&declaration));
        hop.edge.strength() == arclight_runtime::Strength::Strong
            && self.marks[hop.edge.target as usize] != Mark::Closed
            && (self.cut.is_empty() || !*self.is_cut.entry(hop.origin(self.graph)).or_insert_with(is_cut))
    }

    /// Searches depth first for a hop back to the current path. What it finishes with leads to no loop.
    fn find_member_of_loop(&mut self, start: Node) -> Option<Node> {
        if self.marks[start as usize] == Mark::Closed {
            return None;
        }
        self.marks[start as usize] = Mark::Seen;
        let mut path = vec![(start, 0u32)];
        while let Some((from, next_edge)) = path.last_mut() {
            let Some(edge) = self.graph.snapshot.edges_of(*from).get(*next_edge as usize) else {
                self.marks[*from as usize] = Mark::Closed;
                path.pop();
                continue;
            };
            *next_edge += 1;
            if !self.is_open(Hop { from: *from, edge }) {
                continue;
            }
            if std::mem::replace(&mut self.marks[edge.target as usize], Mark::Seen) == Mark::Seen {
                path.iter().for_each(|&(node, _)| self.marks[node as usize] = Mark::Unseen);
                return Some(edge.target);
            }
            path.push((edge.target, 0));
        }
        None
    }

    /// Searches breadth first for the way back to an object.
    fn shortest_loop(&mut self, start: Node) -> Option<Vec<Hop<'a>>> {
        // Each object reached, with the position here of the one before it and the edge between them.
        let mut reached: Vec<(Node, u32, Option<&HeapEdge>)> = vec![(start, 0, None)];
        let (snapshot, mut position) = (self.graph.snapshot, 0);
        let last = 'search: loop {
            let Some(&(from, ..)) = reached.get(position) else { break None };
            for edge in snapshot.edges_of(from) {
                if !self.is_open(Hop { from, edge }) {
                    continue;
                }
                if edge.target == start {
                    break 'search Some(Hop { from, edge });
                }
                if std::mem::replace(&mut self.marks[edge.target as usize], Mark::Seen) == Mark::Unseen {
                    reached.push((edge.target, position as u32, Some(edge)));
                }
            }
            position += 1;
        };
        reached.iter().for_each(|&(node, ..)| self.marks[node as usize] = Mark::Unseen);
        let mut hops = vec![last?];
        while let (_, before, Some(edge)) = reached[position] {
            position = before as usize;
            hops.push(Hop { from: reached[position].0, edge });
        }
        hops.reverse();
        Some(hops)
    }

    fn break_loop(&mut self, mut hops: Vec<Hop<'a>>) -> Loop {
        let graph = self.graph;
        let first = hops.iter().position(|hop| hop.starts_link(graph));
        let first = first.or_else(|| hops.iter().position(|hop| hop.role(graph) == Role::Instance));
        hops.rotate_left(first.unwrap_or_default());
        let mut chain = links::split(graph, &hops).collect_vec();
        let (chosen, fix) = self.adviser.choose(&chain);
        self.cut.extend(declaration(graph, chain[chosen][0]));
        chain.rotate_left(chosen + 1);
        Loop { path: links::path(chain.len(), |index| links::describe(graph, chain[index])), fix }
    }
}

fn declaration(graph: &Graph, hop: Hop) -> Option<Declaration> {
    let slot = hop.slot(graph)?;
    Some(match slot.root {
        SlotRoot::Element(_) => (SlotRoot::Element(0), Vec::new(), Some(graph.id(hop.from).class)),
        root => (root, slot.members, None),
    })
}
