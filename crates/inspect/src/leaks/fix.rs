//! Chooses the reference of a loop that is least likely to be meant as ownership, and says how to change it.

use arclight_codegen::SlotRoot;
use arclight_ir::{ClassKind, FieldId, Module, Op};
use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::captures::Capture;
use super::graph::Graph;
use super::links::{self, Hop};
use super::{Action, Fix};
use crate::names::{Role, Slot, without_repeat};

/// By convention, a property whose name holds one of these points back at an owner.
const BACK_REFERENCES: [&str; 5] = ["delegate", "datasource", "parent", "owner", "prev"];

/// How a link can be changed, from the last resort to the first choice.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Remedy {
    /// It holds a closure, which cannot be weak.
    ClearProperty,
    /// It is a captured variable that holds a closure or a collection.
    ClearCapture,
    /// It holds an object as an element or a payload.
    Wrap,
    /// It holds an object in a property.
    Weaken,
    /// It is a captured object.
    CaptureWeakly,
}

pub(super) struct Adviser<'a> {
    graph: &'a Graph<'a>,
    lines: &'a [&'a str],
    optional_fields: FxHashSet<FieldId>,
}

impl<'a> Adviser<'a> {
    pub fn new(graph: &'a Graph<'a>, lines: &'a [&'a str]) -> Self {
        Self { graph, lines, optional_fields: optional_fields(graph.names.module) }
    }

    /// The index of the link to change, and the change.
    pub fn choose(&self, chain: &[&[Hop]]) -> (usize, Fix) {
        let graph = self.graph;
        let kinds = (0..chain.len()).unique_by(|&index| chain[index][0].origin(graph)).collect_vec();
        let chosen = kinds.iter().copied().max_by_key(|&index| self.merit(chain[index])).expect("a loop has a link");
        let is_ring = kinds.len() == 1 && chain.len() != 2;
        (chosen, self.fix(chain[chosen], is_ring))
    }

    /// Among properties, owners tend to come first: they are made earlier, and linked on an earlier line.
    fn merit(&self, hops: &[Hop]) -> impl Ord + use<> {
        let (graph, first, last) = (self.graph, hops[0], hops[hops.len() - 1]);
        let slot = last.slot(graph);
        let name = slot.as_ref().map(|slot| slot.path().to_lowercase()).unwrap_or_default();
        let is_conventional = BACK_REFERENCES.iter().any(|word| name.contains(word));
        let (from, to) = (graph.id(first.from), graph.id(last.edge.target));
        let points_at_elder = from.class == to.class && to.number < from.number;
        let is_protocol = slot.as_ref().is_some_and(|slot| self.is_protocol(slot));
        let line = graph.names.span(last.edge.site).line;
        let is_given = slot.is_some_and(|slot| self.is_given(&slot, last));
        (self.remedy(hops), is_conventional, is_protocol, is_given, points_at_elder, line)
    }

    fn remedy(&self, hops: &[Hop]) -> Remedy {
        let (graph, last) = (self.graph, hops[hops.len() - 1]);
        let holds_instance = graph.names.role(graph.id(last.edge.target).class) == Role::Instance;
        let is_property = last.slot(graph).is_some_and(|slot| {
            !slot.is_payload && slot.members.last().map_or(hops.len() == 1, |(record, _)| !record.starts_with('('))
        });
        let is_direct = hops[1..].iter().all(|hop| hop.role(graph) == Role::Variable);
        match (hops[0].role(graph) == Role::Closure, holds_instance) {
            (true, true) if is_direct => Remedy::CaptureWeakly,
            (_, true) if is_property => Remedy::Weaken,
            (_, true) => Remedy::Wrap,
            (true, false) => Remedy::ClearCapture,
            (false, false) => Remedy::ClearProperty,
        }
    }

    fn fix(&self, hops: &[Hop], is_ring: bool) -> Fix {
        let (graph, last) = (self.graph, hops[hops.len() - 1]);
        let link = links::describe(graph, hops);
        let subject = hops[0].slot(graph).map_or(link.via.clone(), |slot| self.property(&slot, hops[0]));
        let (action, line, advice) = match (self.remedy(hops), Capture::of(graph, hops), last.slot(graph)) {
            (Remedy::CaptureWeakly, Some(capture), _) => (Action::CaptureWeakly, capture.line, capture.advice()),
            (Remedy::Weaken, ..) if is_ring => {
                let advice = format!(
                    "every link here is `{subject}`: set one to nil when the ring is done with, or keep the objects \
                     elsewhere and declare it `weak`"
                );
                (Action::Clear, link.line, advice)
            }
            (Remedy::Weaken, _, Some(slot)) => return self.weaken(&slot, last),
            (Remedy::Wrap, _, slot) => {
                let class = graph.names.class(graph.id(last.edge.target).class);
                let wrapper = format!("a `struct {{ weak var value: {class}? }}` in place of the object");
                let advice = match slot.is_some_and(|slot| slot.is_payload) || last.case(graph).is_some() {
                    true => format!(
                        "an enum's payload cannot be weak: give the case {wrapper}, or set `{subject}` to another case \
                         when done"
                    ),
                    false => format!("let `{subject}` hold {wrapper}, or empty it when done"),
                };
                (Action::Wrap, link.line, advice)
            }
            (Remedy::ClearCapture, ..) => {
                let advice = format!(
                    "clear `{subject}` when done, in a `defer`; a closure that only calls itself can be a nested `func`"
                );
                (Action::Clear, link.line, advice)
            }
            _ => (Action::Clear, link.line, format!("clear `{subject}` when done")),
        };
        Fix { action, subject, line, advice }
    }

    fn weaken(&self, slot: &Slot, hop: Hop) -> Fix {
        let subject = self.property(slot, hop);
        let declared = self.declaration(slot);
        let is_optional = match slot.root {
            SlotRoot::Field(field) if slot.members.is_empty() => self.optional_fields.contains(&field),
            _ => true,
        };
        let (action, mut advice) = match is_optional {
            true => (Action::Weak, format!("declare `{subject}` as a `weak var`")),
            false => {
                let [from, to] =
                    [hop.from, hop.edge.target].map(|node| self.graph.names.class(self.graph.id(node).class));
                let otherwise = format!("an optional `weak var` if the `{from}` may outlive the `{to}`");
                (Action::Unowned, format!("declare `{subject}` as `unowned`, or as {otherwise}"))
            }
        };
        if self.is_protocol(slot) {
            advice += " (its protocol must inherit from `AnyObject`)";
        }
        let line = declared.unwrap_or_else(|| self.graph.names.span(hop.edge.site).line);
        Fix { action, subject, line, advice }
    }

    /// `Apartment.tenant`, or the bare name of a capture.
    fn property(&self, slot: &Slot, hop: Hop) -> String {
        let module = self.graph.names.module;
        match (slot.members.last(), slot.root) {
            _ if hop.role(self.graph) == Role::Closure => slot.name.clone(),
            (Some((record, member)), _) if !record.starts_with('(') => format!("{}.{member}", without_repeat(record)),
            (_, SlotRoot::Field(field)) => format!("{}.{}", module.classes[module.fields[field].class].name, slot.name),
            _ => slot.path(),
        }
    }

    /// The line that declares a class's property: the first after the class's own that names it.
    fn declaration(&self, slot: &Slot) -> Option<u32> {
        let (SlotRoot::Field(field), []) = (slot.root, &slot.members[..]) else { return None };
        let module = self.graph.names.module;
        let start = module.classes[module.fields[field].class].span.line.checked_sub(1)?;
        let declares = |line: &str| {
            let code = line.split("//").next().unwrap_or_default();
            let words = code.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty());
            words.tuple_windows().any(|(keyword, name)| matches!(keyword, "let" | "var") && name == slot.name)
        };
        (1..).zip(self.lines).skip(start as usize).find(|(_, line)| declares(line)).map(|(number, _)| number)
    }

    fn is_protocol(&self, slot: &Slot) -> bool {
        let (module, SlotRoot::Field(field)) = (self.graph.names.module, slot.root) else { return false };
        let class = module.slot_type(module.fields[field].layout).and_then(|ty| ty.strong_class());
        class.map(|class| &module.classes[class]).is_some_and(|class| {
            class.kind == ClassKind::Union && class.name.starts_with("any ") && !class.name.starts_with("any Any")
        })
    }

    /// Whether a property that is never nil was set to an object that its holder's initialiser did not make. That
    /// object was there first, as a customer is before a credit card.
    fn is_given(&self, slot: &Slot, hop: Hop) -> bool {
        let (names, SlotRoot::Field(field)) = (self.graph.names, slot.root) else { return false };
        let made = self.graph.snapshot.objects[hop.edge.target as usize].site;
        !self.optional_fields.contains(&field) && names.span(made).line != names.span(hop.edge.site).line
    }
}

/// The fields that are set to, or read as, something that may be nil. Their layouts do not say.
fn optional_fields(module: &Module) -> FxHashSet<FieldId> {
    let accesses = module.functions.values().flat_map(|function| {
        function.body().filter_map(move |(_, data)| {
            let (value, address) = match data.op {
                Op::Init => (data.args[0], data.args[1]),
                Op::Load => (data.results[0], data.args[0]),
                _ => return None,
            };
            let Op::RefElementAddr(field, _) = function.def_inst(address)?.op else { return None };
            function.ty(value).reference()?.nullable.then_some(field)
        })
    });
    accesses.collect()
}
