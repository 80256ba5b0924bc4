//! Says what each holder keeps alive, by which references, and how to make it let go.

use std::cmp::Reverse;
use std::collections::VecDeque;

use arclight_runtime::Strength;
use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::fix::Adviser;
use super::graph::{Graph, Node};
use super::holders::Holder;
use super::links::{self, Hop, Root};
use super::threads::{THREAD, unwrapped_capture};
use super::{Action, Fix, Held, Path, Position, Standing, tasks};

/// The holders that keep objects of this standing, which is pending or held.
pub(super) fn explain(graph: &Graph, adviser: &Adviser, standing: Standing) -> Vec<Held> {
    let is_held = standing == Standing::Held;
    let holders = if is_held { &graph.marks.held } else { &graph.marks.pending };
    let enters = |node| graph.standing(node) == Some(standing);
    let search = Search { graph, adviser, enters: &enters, counts: &|node| graph.is_own_instance(node), is_held };
    search.explain(holders.iter().collect())
}

/// The holders that also keep wanted objects which a root reaches.
pub(super) fn latent(graph: &Graph, adviser: &Adviser, is_wanted: &dyn Fn(Node) -> bool) -> Vec<Held> {
    let counts = |node| graph.standing(node) == Some(Standing::Reachable) && is_wanted(node);
    let search = Search { graph, adviser, enters: &|_| true, counts: &counts, is_held: false };
    search.explain(graph.waiting.iter().map(|(_, holder)| holder).collect())
}

struct Search<'a> {
    graph: &'a Graph<'a>,
    adviser: &'a Adviser<'a>,
    /// Which objects a holder is followed through, and which of those are reported.
    enters: &'a dyn Fn(Node) -> bool,
    counts: &'a dyn Fn(Node) -> bool,
    is_held: bool,
}

/// How a holder reaches one of the first objects that are reported.
struct Way<'a> {
    start: Node,
    hops: Vec<Hop<'a>>,
}

impl<'a> Search<'a> {
    /// Holders that are alike are counted together. What one reaches only through another is the other's.
    fn explain(&self, holders: Vec<&Holder>) -> Vec<Held> {
        let graph = self.graph;
        let apart: FxHashSet<_> = holders.iter().filter_map(|holder| object(holder)).collect();
        let enters = |node| (self.enters)(node) && !apart.contains(&node);
        let mut groups = IndexMap::<_, Vec<&Holder>, FxBuildHasher>::default();
        for holder in holders {
            let key = (graph.names.span(holder.site).line, holder.waits_at, holder.kind.what);
            groups.entry(key).or_default().push(holder);
        }
        groups.sort_keys();
        let held = groups.into_values().filter_map(|alike| {
            // Which of them first came to each object, and whether each keeps anything.
            let (mut finders, mut keeps) = (FxHashMap::<Node, usize>::default(), vec![false; alike.len()]);
            for (index, holder) in alike.iter().enumerate() {
                let mut unvisited = holder.starts.clone();
                while let Some(node) = unvisited.pop() {
                    if let Some(&finder) = finders.get(&node) {
                        keeps[index] |= keeps[finder];
                    } else if enters(node) || object(holder) == Some(node) {
                        finders.insert(node, index);
                        keeps[index] |= (self.counts)(node);
                        unvisited.extend(graph.edges(node).map(|edge| edge.target));
                    }
                }
            }
            let example = alike[keeps.iter().position(|&keeps| keeps)?];
            Some(Held {
                count: keeps.iter().filter(|&&keeps| keeps).count() as u64,
                instances: graph.census(finders.into_keys().filter(|&node| (self.counts)(node))),
                ..self.describe(example, &self.ways(example, &enters))
            })
        });
        held.sorted_by_key(|held| Reverse(held.instances.values().sum::<u64>())).collect()
    }

    /// One way for each kind of reference to a reported object, nearest first.
    fn ways(&self, holder: &Holder, enters: &dyn Fn(Node) -> bool) -> Vec<Way<'a>> {
        let graph = self.graph;
        let starts = holder.starts.iter().copied().filter(|&start| enters(start) || object(holder).is_some());
        let (in_frames, mut unvisited): (VecDeque<_>, VecDeque<_>) = starts.partition(|&start| (self.counts)(start));
        let mut came_by: FxHashMap<Node, Option<Hop>> = unvisited.iter().map(|&start| (start, None)).collect();
        let mut last_hops = Vec::new();
        while let Some(from) = unvisited.pop_front() {
            for edge in graph.edges(from).filter(|edge| enters(edge.target)) {
                if (self.counts)(edge.target) {
                    last_hops.push(Hop { from, edge });
                } else if let std::collections::hash_map::Entry::Vacant(unseen) = came_by.entry(edge.target) {
                    unseen.insert(Some(Hop { from, edge }));
                    unvisited.push_back(edge.target);
                }
            }
        }
        // The library's own references, such as a task's to its actor, matter only where the program has none.
        let written: FxHashSet<_> =
            last_hops.iter().filter(|it| it.starts_link(graph)).map(|it| it.edge.target).collect();
        last_hops.retain(|hop| object(holder) != Some(hop.from) || !written.contains(&hop.edge.target));
        let ways = last_hops.into_iter().unique_by(|hop| hop.origin(graph)).map(|last| {
            let mut hops = std::iter::successors(Some(last), |hop| came_by[&hop.from]).collect_vec();
            hops.reverse();
            Way { start: hops[0].from, hops }
        });
        ways.chain(in_frames.into_iter().take(1).map(|start| Way { start, hops: Vec::new() })).collect()
    }

    fn describe(&self, holder: &Holder, ways: &[Way]) -> Held {
        let (names, kind) = (self.graph.names, holder.kind);
        let registered = names.span(holder.site).line;
        let ((file, line), (waiting_file, waiting_line)) =
            (names.file_and_line(registered), names.file_and_line(holder.waits_at));
        let fix_line = if kind.action == Action::Wake && holder.waits_at != 0 { holder.waits_at } else { registered };
        let capture_fixes: Option<Vec<_>> = ways.iter().map(|way| self.capture_fix(holder, way)).collect();
        Held {
            holder: kind.what.to_owned(),
            verb: kind.verb.to_owned(),
            count: 1,
            file,
            line,
            reason: self.reason(holder),
            waits_at: (waiting_line != 0).then_some(Position { file: waiting_file, line: waiting_line }),
            instances: Default::default(),
            path: self.path(holder, &ways[0]),
            fix: self.adviser.fix_at(fix_line, kind.action, kind.what.to_owned(), kind.advice.to_owned()),
            capture_fixes: capture_fixes
                .into_iter()
                .flatten()
                .flatten()
                .unique_by(|fix| fix.advice.clone() + &fix.line.to_string())
                .collect(),
        }
    }

    fn reason(&self, holder: &Holder) -> Option<String> {
        let reason = holder.kind.reason.filter(|_| self.is_held)?;
        let task = object(holder).filter(|_| holder.kind.what == tasks::CONTINUED.what);
        let Some(stored) = task.and_then(|task| tasks::stored_continuation(self.graph, task)) else {
            return Some(reason.to_owned());
        };
        let link = links::describe(self.graph, &[stored]);
        let owner = link.from.unwrap_or_default();
        Some(format!("`{owner}.{}` stores the continuation, but the program can no longer reach {owner}", link.via))
    }

    fn path(&self, holder: &Holder, way: &Way) -> Path {
        let graph = self.graph;
        let own = object(holder).and_then(|node| graph.names.purpose(graph.id(node).class));
        let name = match own {
            Some(purpose) => format!("the {purpose}"),
            None if way.hops.is_empty() => format!("a variable of the {}", holder.kind.what),
            None => format!("the {}", holder.kind.what),
        };
        let site = if way.hops.is_empty() { graph.snapshot.objects[way.start as usize].site } else { holder.site };
        // The calls that lead to a suspended function are not references that the source shows.
        let is_frame =
            |node| graph.names.declaration(graph.id(node)).is_frame() && graph.names.is_own(graph.id(node).class);
        let (node, hops) = match way.hops.iter().rposition(|hop| is_frame(hop.edge.target)) {
            Some(call) => (way.hops[call].edge.target, &way.hops[call + 1..]),
            None => (way.start, &way.hops[..]),
        };
        let mut path = links::rooted(graph, Root { name, node, site }, hops);
        path.edges[0].through.take_if(|through| Some(through.as_str()) == own);
        let is_in_frame = way.hops.is_empty() && object(holder).is_none();
        if let Some((name, line)) = is_in_frame.then(|| unwrapped_capture(graph, holder, way.start)).flatten() {
            let first = &mut path.edges[0];
            (first.via, (first.file, first.line)) = (format!("{name} in the thread"), graph.names.file_and_line(line));
        }
        path
    }

    /// The change to a capture that closes this way. It is `Some(None)` if the change for another way does.
    fn capture_fix(&self, holder: &Holder, way: &Way) -> Option<Option<Fix>> {
        let graph = self.graph;
        let link = links::split(graph, &way.hops).last()?;
        let (from, target) = (link[0].from, link[link.len() - 1].edge.target);
        if !graph.names.declaration(graph.id(from)).is_frame() {
            let mut fix = self.adviser.weak_capture(link)?;
            if holder.waits_at != 0 {
                fix.advice += ". Do not unwrap it before the wait";
            }
            return Some(Some(fix));
        }
        // A call that is suspended holds its receiver and its arguments, however they were captured.
        let task = object(holder).filter(|&task| tasks::own_frames(graph, task) == [from])?;
        let (_, strength) = tasks::captures(graph, task).into_iter().find(|capture| capture.0 == target)?;
        let name = link[0].slot(graph)?.name;
        let advice = format!(
            "`{name}` is captured weakly, but was unwrapped before this wait: unwrap it after each wait instead, as in \
             `for await … {{ guard let {name} else {{ return }} … }}`"
        );
        Some(
            (strength != Strength::Strong)
                .then(|| self.adviser.fix_at(holder.waits_at, Action::CaptureWeakly, name, advice)),
        )
    }
}

/// The holder's own object. A thread has none.
fn object(holder: &Holder) -> Option<Node> {
    holder.starts.first().copied().filter(|_| holder.kind.what != THREAD.what)
}
