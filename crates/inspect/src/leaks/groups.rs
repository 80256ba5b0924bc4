//! Charges each leaked object to a cause, finds the cycles among the others, and merges the causes that are alike.

use std::cmp::Reverse;

use arclight_runtime::{HeapObject, Owner, Place, Site, on_huge_pages};
use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;

use super::fix::Adviser;
use super::graph::{Graph, Node};
use super::links::{Hop, Origin};
use super::loops::{LoopFinder, MAX_SEARCHED};
use super::{Census, Cycle, Leaks, Loss, Standing, Unbalanced};
use crate::names::Names;

/// The cause of an object that has none yet.
const UNCHARGED: u32 = u32::MAX;

/// The objects that one cause is charged with.
#[derive(Default)]
struct Account {
    /// How often the cause occurs.
    count: u64,
    /// The members of its first occurrence.
    example: Vec<Node>,
    members: Tally,
    hanging: Tally,
}

impl Account {
    fn bytes(&self) -> u64 {
        self.members.bytes + self.hanging.bytes
    }
}

/// Some objects' size, and their numbers by class.
#[derive(Default)]
struct Tally {
    bytes: u64,
    /// Sorted by class. There are few, so this is faster than hashing.
    classes: Vec<(u32, u64)>,
}

impl Tally {
    #[inline]
    fn add(&mut self, object: &HeapObject) {
        self.bytes += object.size() as u64;
        match self.classes.binary_search_by_key(&object.id().class, |&(class, _)| class) {
            Ok(position) => self.classes[position].1 += 1,
            Err(position) => self.classes.insert(position, (object.id().class, 1)),
        }
    }

    /// The instances of the program's own classes among them.
    fn census(&self, names: &Names) -> Census {
        let instances = self.classes.iter().filter(|&&(class, _)| names.is_own_instance(class));
        instances.map(|&(class, count)| (names.class(class).to_owned(), count)).collect()
    }
}

#[derive(PartialEq, Eq, Hash)]
enum Cause {
    /// The members' standing, and the kinds of reference between them, sorted.
    Cycle(Standing, Vec<Origin>),
    Retain {
        class: u32,
        site: Site,
        is_manual: bool,
    },
}

struct Ledger<'a> {
    graph: &'a Graph<'a>,
    accounts: IndexMap<Cause, Account, FxBuildHasher>,
    /// The index of each object's account.
    charged: Vec<u32>,
}

pub(super) fn find<'a>(graph: &'a Graph<'a>, adviser: &'a Adviser<'a>) -> Leaks {
    let mut leaks = totals(graph);
    let mut ledger = Ledger { graph, accounts: IndexMap::default(), charged: graph.table(UNCHARGED) };
    if leaks.bytes > 0 {
        ledger.charge_leaks(leaks.bytes);
    }
    if [&leaks.held, &leaks.pending, &leaks.reachable].iter().any(|census| !census.is_empty()) {
        ledger.charge_latent_cycles();
    }

    let (names, mut finder, mut watchers) = (graph.names, LoopFinder::new(graph, adviser), ledger.watchers());
    for (index, (cause, account)) in (0..).zip(&ledger.accounts) {
        let Account { count, ref members, ref hanging, .. } = *account;
        let loss = Loss { members: members.census(names), hanging: hanging.census(names), bytes: account.bytes() };
        match *cause {
            Cause::Cycle(standing, _) => {
                let seen_by = watchers.remove(&index).unwrap_or_default();
                let cycles = if standing == Standing::Leaked { &mut leaks.cycles } else { &mut leaks.latent_cycles };
                cycles.push(Cycle { count, standing, loss, seen_by, loops: finder.loops(&account.example) });
            }
            Cause::Retain { site, is_manual, .. } => {
                let (example, line) = (names.object(graph.id(account.example[0])), names.span(site).line);
                let advice = match is_manual {
                    true => manual_advice(graph, account.example[0], line),
                    false => {
                        "its strong count is higher than the references to it; add the missing `strong_release`, or \
                         `deinitialize` and `deallocate` the unsafe pointer that holds it"
                            .into()
                    }
                };
                let (file, line) = names.file_and_line(line);
                leaks.unbalanced.push(Unbalanced { example, count, is_manual, file, line, advice, loss });
            }
        }
    }
    for cycles in [&mut leaks.cycles, &mut leaks.latent_cycles] {
        cycles.sort_by_key(|cycle| (Reverse(cycle.loss.bytes), cycle.loops.first().map(|first| first.fix.line)));
    }
    leaks.unbalanced.sort_by_key(|retain| (Reverse(retain.loss.bytes), retain.line));
    leaks
}

fn manual_advice(graph: &Graph, object: Node, line: u32) -> String {
    let advice = "balance it with one `takeRetainedValue()` or `release()`";
    let doubted = graph.snapshot.doubted_retains.iter().filter(|retain| retain.0 == object);
    let lines = doubted.map(|retain| graph.names.span(retain.1).line).filter(|&other| other != line);
    match lines.sorted().dedup().map(|line| graph.names.module.sources.label(line)).join(" or ") {
        others if others.is_empty() => advice.to_owned(),
        others => format!(
            "{advice}. A release does not say which retain it balances, so the one that lacks it may be on {others}"
        ),
    }
}

fn totals(graph: &Graph) -> Leaks {
    let mut tallies: [Tally; 4] = Default::default();
    for (standing, object) in graph.marks.standings.iter().zip(&graph.snapshot.objects) {
        standing.iter().for_each(|&standing| tallies[standing as usize].add(object));
    }
    let census = |standing: Standing| tallies[standing as usize].census(graph.names);
    let mut collectable = graph.census(graph.marks.unrooted.iter().copied().filter(|&it| graph.is_own_instance(it)));
    census(Standing::Leaked).into_iter().for_each(|(class, count)| *collectable.entry(class).or_default() += count);
    Leaks {
        leaked: census(Standing::Leaked),
        bytes: tallies[Standing::Leaked as usize].bytes,
        held: census(Standing::Held),
        pending: census(Standing::Pending),
        reachable: census(Standing::Reachable),
        collectable,
        sources: graph.names.module.sources.clone(),
        ..Leaks::default()
    }
}

impl Ledger<'_> {
    fn charge_leaks(&mut self, bytes: u64) {
        let graph = self.graph;
        let is_leaked = |node| graph.is_leaked(node);
        self.charge_cycles(is_leaked, |_| true);
        self.charge_retains(graph.snapshot.manual_retains.iter().copied(), true);
        if !self.accounts_for(bytes) {
            self.charge_hanging(is_leaked);
        }
        if !self.accounts_for(bytes) {
            let made_at = |node: Node| (node, graph.snapshot.objects[node as usize].site);
            self.charge_retains(graph.unexplained().into_iter().map(made_at), false);
            self.charge_hanging(is_leaked);
        }
    }

    /// A cycle through a holder opens when that lets go, so it is no further reason for its members to live.
    fn charge_latent_cycles(&mut self) {
        let (graph, known) = (self.graph, self.accounts.len());
        let is_kept = |node| {
            graph.standing(node).is_some_and(|it| it != Standing::Leaked) && graph.waiting.get(graph, node).is_none()
        };
        self.charge_cycles(is_kept, |members| members.iter().any(|&member| graph.is_own_instance(member)));
        if self.accounts.len() > known {
            self.charge_hanging(is_kept);
        }
    }

    fn charge_cycles(&mut self, is_included: impl Fn(Node) -> bool, matters: impl Fn(&[Node]) -> bool) {
        const CURRENT: u32 = UNCHARGED - 1;
        let graph = self.graph;
        graph.for_each_cycle(is_included, |members| {
            let Some(standing) = graph.standing(members[0]).filter(|_| matters(members)) else { return };
            members.iter().for_each(|&member| self.charged[member as usize] = CURRENT);
            let mut origins = Vec::new();
            for &from in members.iter().take(MAX_SEARCHED) {
                for edge in graph.edges(from).filter(|edge| self.charged[edge.target as usize] == CURRENT) {
                    let origin = Hop { from, edge }.origin(graph);
                    if let Err(position) = origins.binary_search(&origin) {
                        origins.insert(position, origin);
                    }
                }
            }
            self.charge(Cause::Cycle(standing, origins), members, members);
        });
    }

    fn accounts_for(&self, bytes: u64) -> bool {
        self.accounts.values().map(Account::bytes).sum::<u64>() == bytes
    }

    fn charge_retains(&mut self, retains: impl Iterator<Item = (Node, Site)>, is_manual: bool) {
        let graph = self.graph;
        for (node, site) in retains.filter(|retain| graph.is_leaked(retain.0)) {
            let is_new = self.charged[node as usize] == UNCHARGED;
            let cause = Cause::Retain { class: graph.id(node).class, site, is_manual };
            self.charge(cause, &[node], is_new.then_some(node).as_slice());
        }
    }

    /// Records one occurrence of a cause, which is the first to claim `members`.
    fn charge(&mut self, cause: Cause, example: &[Node], members: &[Node]) {
        let entry = self.accounts.entry(cause);
        let index = entry.index() as u32;
        let account = entry.or_default();
        if account.count == 0 {
            account.example = on_huge_pages(Vec::with_capacity(example.len()));
            account.example.extend(example);
        }
        account.count += 1;
        for &member in members {
            self.charged[member as usize] = index;
            account.members.add(&self.graph.snapshot.objects[member as usize]);
        }
    }

    /// Charges objects to a cause that reaches them and has their standing.
    fn charge_hanging(&mut self, is_included: impl Fn(Node) -> bool) {
        let graph = self.graph;
        let mut pending = Vec::new();
        for start in graph.live().filter(|&node| is_included(node)) {
            let index = self.charged[start as usize];
            let Some((_, account)) = self.accounts.get_index_mut(index as usize) else { continue };
            pending.push(start);
            while let Some(node) = pending.pop() {
                for target in graph.edges(node).map(|edge| edge.target).filter(|&target| is_included(target)) {
                    if self.charged[target as usize] == UNCHARGED && graph.standing(target) == graph.standing(start) {
                        self.charged[target as usize] = index;
                        account.hanging.add(&graph.snapshot.objects[target as usize]);
                        pending.push(target);
                    }
                }
            }
        }
    }

    /// For each account, the globals that refer to its objects. None of them is strong.
    fn watchers(&self) -> std::collections::HashMap<u32, Vec<String>> {
        let watching = self.graph.snapshot.roots.iter().filter(|root| self.graph.is_leaked(root.target));
        let name = |offset| self.graph.names.place(Place { owner: Owner::Globals, offset });
        watching.map(|root| (self.charged[root.target as usize], name(root.offset()))).into_group_map()
    }
}
