//! Chooses the reference of a loop that is least likely to be meant as ownership, and says how to change it.

use std::cell::OnceCell;

use arclight_codegen::SlotRoot;
use arclight_ir::{ClassId, ClassKind, FieldId, Module, Op};
use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::captures::Capture;
use super::declarations;
use super::graph::Graph;
use super::links::{self, Hop};
use super::ownership::Signs;
use super::{Action, Fix};
use crate::names::{Role, SUBSCRIPTION, Slot, without_repeat};

/// How a link can be changed, from the last resort to the first choice.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Remedy {
    /// It holds a closure, which cannot be weak, or the library holds its target.
    ClearProperty,
    /// It is a captured variable that holds a closure or a collection.
    ClearCapture,
    /// A Combine subscription holds its target, with no closure of the program in between.
    Unsubscribe,
    /// It is a captured object of the library, such as an operation.
    CaptureLibraryWeakly,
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
    /// Finding them reads the whole module, which a run with no leak is spared.
    optional_fields: OnceCell<FxHashSet<FieldId>>,
}

impl<'a> Adviser<'a> {
    pub fn new(graph: &'a Graph<'a>, lines: &'a [&'a str]) -> Self {
        Self { graph, lines, optional_fields: OnceCell::new() }
    }

    fn is_optional(&self, field: FieldId) -> bool {
        self.optional_fields.get_or_init(|| optional_fields(self.graph.names.module)).contains(&field)
    }

    /// The index of the link to change, and the change.
    pub fn choose(&self, chain: &[&[Hop]]) -> (usize, Fix) {
        let graph = self.graph;
        let kinds = (0..chain.len()).unique_by(|&index| chain[index][0].origin(graph)).collect_vec();
        let mut ranked = kinds.iter().copied().sorted_by_cached_key(|&index| self.merit(chain[index])).rev();
        let chosen = ranked.next().expect("a loop has a link");
        let mut fix = self.fix(chain[chosen], kinds.len() == 1 && chain.len() > 2);
        let is_reference = |hops| matches!(self.remedy(hops), Remedy::Weaken | Remedy::Wrap);
        let rival =
            ranked.map(|index| chain[index]).find(|hops| is_reference(hops) && !Signs::of(graph, hops).is_birthplace);
        if let Some(rival) = rival.filter(|_| is_reference(chain[chosen])) {
            let other = self.fix(rival, false).subject;
            if other != fix.subject {
                fix.advice += &format!(". Ownership is a guess: if `{}` is the owner, weaken `{other}`", fix.subject);
            }
        }
        (chosen, fix)
    }

    /// How likely a link is not to own its target, by the strongest sign first. Failing all others, owners tend to
    /// come first: they are made earlier, and linked on an earlier line.
    fn merit(&self, hops: &[Hop]) -> impl Ord + use<> {
        let (graph, first, last) = (self.graph, hops[0], hops[hops.len() - 1]);
        let (slot, signs, remedy) = (last.slot(graph), Signs::of(graph, hops), self.remedy(hops));
        let (from, to) = (graph.id(first.from), graph.id(last.edge.target));
        let is_protocol =
            slot.as_ref().and_then(|slot| self.existential(slot)).is_some_and(|name| !name.starts_with("Any"));
        let is_property = remedy == Remedy::Weaken;
        let is_registry = remedy == Remedy::Wrap && (signs.has_registry_name || is_protocol && signs.is_set_to_self);
        let is_given = slot.is_some_and(|slot| self.is_given(&slot, last));
        let points_at_elder = from.class == to.class && to.number < from.number;
        (
            (remedy.min(Remedy::Wrap), !signs.is_birthplace, remedy == Remedy::CaptureWeakly),
            (is_property && signs.has_back_name, is_property && signs.is_set_to_self),
            (signs.is_held_elsewhere, is_registry, remedy),
            (is_protocol, is_given, points_at_elder, graph.names.span(last.edge.site).line),
        )
    }

    fn remedy(&self, hops: &[Hop]) -> Remedy {
        let (graph, last) = (self.graph, hops[hops.len() - 1]);
        let visible = links::visible(graph, hops);
        if visible.len() < hops.len() {
            let is_captured = hops[0].role(graph) == Role::Closure;
            let is_direct = || visible[1..].iter().all(|hop| hop.role(graph) == Role::Variable);
            let through = hops.iter().rev().find_map(|hop| hop.purpose(graph));
            return match is_captured {
                _ if through == Some(SUBSCRIPTION) && graph.is_own_instance(last.edge.target) => Remedy::Unsubscribe,
                true if hops[visible.len()].role(graph) == Role::Instance && is_direct() => {
                    Remedy::CaptureLibraryWeakly
                }
                true => Remedy::ClearCapture,
                false => Remedy::ClearProperty,
            };
        }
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

    /// The fix for a link, if it is one that leaves the link's holder as it is and only changes what a closure holds.
    pub fn weak_capture(&self, hops: &[Hop]) -> Option<Fix> {
        let is_capture = matches!(self.remedy(hops), Remedy::CaptureWeakly | Remedy::Unsubscribe);
        is_capture.then(|| self.fix(hops, false)).filter(|fix| fix.action == Action::CaptureWeakly)
    }

    /// How to make a link let go. In a ring, every link is the same property.
    pub fn fix(&self, hops: &[Hop], is_ring: bool) -> Fix {
        let (graph, last) = (self.graph, hops[hops.len() - 1]);
        let link = links::describe(graph, hops);
        let written = hops[0].slot(graph).filter(|_| hops[0].starts_link(graph) || link.through.is_none());
        let subject = match &written {
            Some(slot) => self.property(slot, hops[0]),
            None => link.through.clone().unwrap_or(link.via.clone()),
        };
        let linked = graph.names.module.sources.span_line(link.file.as_deref(), link.line);
        let (action, line, advice) = match (self.remedy(hops), Capture::of(graph, hops), last.slot(graph)) {
            (Remedy::CaptureWeakly, Some(capture), Some(slot)) => {
                (capture.action(), capture.span.line, capture.advice(self.lines) + &self.bound_note(&slot, last))
            }
            (Remedy::CaptureLibraryWeakly, Some(capture), _) => {
                (capture.action(), capture.span.line, capture.advice(self.lines))
            }
            (Remedy::Unsubscribe, ..) => {
                let advice = "`assign(to:on:)` and `subscribe` hold their target strongly: use `sink` with a weak \
                              capture, or `assign(to: &$property)`, or cancel the subscription when done";
                (Action::CaptureWeakly, graph.names.span(last.edge.site).line, advice.to_owned())
            }
            _ if written.is_none() => {
                let advice = format!(
                    "the {subject} keeps itself alive while it has work: cancel or complete a subscription, and resume \
                     or empty a queue, before letting go of it"
                );
                (Action::Cancel, linked, advice)
            }
            (Remedy::Weaken, ..) if is_ring => {
                let advice = format!(
                    "every link here is `{subject}`: set one to nil when the ring is done with, or keep the objects \
                     elsewhere and declare it `weak`"
                );
                (Action::Clear, linked, advice)
            }
            (Remedy::Weaken, _, Some(slot)) => return self.weaken(&slot, last),
            (Remedy::Wrap, _, slot) => {
                let class = graph.names.class(graph.id(last.edge.target).class);
                let wrapper = weak_wrapper(slot.as_ref().and_then(|slot| self.weak_type(slot)).unwrap_or(class));
                let advice = match slot.is_some_and(|slot| slot.is_payload) || last.case(graph).is_some() {
                    true => format!(
                        "an enum's payload cannot be weak: give the case {wrapper}, or set `{subject}` to another case \
                         when done"
                    ),
                    false => format!("let `{subject}` hold {wrapper}, or empty it when done"),
                };
                (Action::Wrap, linked, advice)
            }
            (Remedy::ClearCapture, ..) => {
                let advice = format!(
                    "clear `{subject}` when done, in a `defer`; a closure that only calls itself can be a nested `func`"
                );
                (Action::Clear, linked, advice)
            }
            _ => (Action::Clear, linked, format!("clear `{subject}` when done")),
        };
        self.fix_at(line, action, subject, advice)
    }

    pub fn fix_at(&self, line: u32, action: Action, subject: String, advice: String) -> Fix {
        let (file, line) = self.graph.names.file_and_line(line);
        Fix { action, subject, file, line, advice }
    }

    fn weaken(&self, slot: &Slot, hop: Hop) -> Fix {
        let names = self.graph.names;
        let [from, to] = [hop.from, hop.edge.target].map(|node| names.class(self.graph.id(node).class));
        if let Some(fix) = self.unwrap(slot) {
            return fix;
        }
        let (subject, holder) = (self.property(slot, hop), ClassId::from_u32(self.graph.id(hop.from).class));
        let (action, mut advice) = match slot.root {
            _ if self.is_generic(slot, &subject) => {
                let wrapper = weak_wrapper(to);
                let advice = format!(
                    "declare `{subject}` as an optional `weak var`, and constrain its generic type to `AnyObject`; if \
                     other uses need it strong, let this one hold {wrapper}"
                );
                (Action::Weak, advice)
            }
            SlotRoot::Field(field) if slot.members.is_empty() && self.is_optional(field) => {
                (Action::Weak, format!("declare `{subject}` as a `weak var`"))
            }
            SlotRoot::Field(field) if slot.members.is_empty() && is_read_by_deinit(names.module, holder, field) => {
                let danger = format!("`unowned` would trap when the `deinit` of `{from}` reads it");
                (Action::Weak, format!("declare `{subject}` as an optional `weak var`; {danger}"))
            }
            SlotRoot::Field(_) if slot.members.is_empty() => {
                let otherwise = format!("an optional `weak var` if the `{from}` may outlive the `{to}`");
                (Action::Unowned, format!("declare `{subject}` as `unowned`, or as {otherwise}"))
            }
            _ => (Action::Weak, format!("declare `{subject}` as an optional `weak var`")),
        };
        advice += &self.bound_note(slot, hop);
        let line = self.declaration(slot).unwrap_or_else(|| names.span(hop.edge.site).line);
        self.fix_at(line, action, subject, advice)
    }

    /// What else must change before the slot can be weak, if its type is not known to be a class.
    fn bound_note(&self, slot: &Slot, hop: Hop) -> String {
        let class = self.graph.names.class(self.graph.id(hop.edge.target).class);
        match self.existential(slot).filter(|name| !name.ends_with("AnyObject")) {
            Some(name @ ("Any" | "Error")) => format!(" (with the class type `{class}` in place of `{name}`)"),
            Some(_) => " (its protocol must inherit from `AnyObject`)".to_owned(),
            None => String::new(),
        }
    }

    /// The fix for a property with a wrapper, whose storage the front end names `_property`.
    fn unwrap(&self, slot: &Slot) -> Option<Fix> {
        let (module, SlotRoot::Field(field), [(wrapper, _)]) = (self.graph.names.module, slot.root, &slot.members[..])
        else {
            return None;
        };
        let (class, name) = (&module.classes[module.fields[field].class], slot.name.strip_prefix('_')?);
        let declared = |name| declarations::property(self.lines, class.span.line, name);
        let line = declared(name).filter(|_| declared(&slot.name).is_none())?;
        let (subject, wrapper) = (format!("{}.{name}", class.name), without_repeat(wrapper).split('<').next()?);
        let advice = format!(
            "the wrapper `@{wrapper}` holds `{subject}` strongly: declare it as an optional `weak var` without the \
             wrapper, or use one whose storage is weak"
        );
        Some(self.fix_at(line, Action::Weak, subject, advice))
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

    /// The line that declares a property of a class or a struct.
    fn declaration(&self, slot: &Slot) -> Option<u32> {
        let module = self.graph.names.module;
        let (start, name) = match (slot.members.last(), slot.root) {
            (Some((record, member)), _) => (declarations::structure(self.lines, without_repeat(record))?, &**member),
            (None, SlotRoot::Field(field)) => (module.classes[module.fields[field].class].span.line, &*slot.name),
            _ => return None,
        };
        declarations::property(self.lines, start, name)
    }

    /// The slot's type without `any`, if it is an existential. A class-bound one ends in `AnyObject`.
    fn existential(&self, slot: &Slot) -> Option<&'a str> {
        let class = &self.graph.names.module.classes[slot.class?];
        without_repeat(&class.name).strip_prefix("any ").filter(|_| class.kind == ClassKind::Union)
    }

    /// The slot's type, if a reference of that type may be weak.
    fn weak_type(&self, slot: &Slot) -> Option<&'a str> {
        match self.existential(slot) {
            Some(name) => name.ends_with("AnyObject").then(|| name.trim_end_matches(" & AnyObject")),
            None => slot.class.map(|class| &*self.graph.names.module.classes[class].name),
        }
    }

    /// Whether the slot's type is one of the generic arguments in `subject`, as in `Ref<View>.item`.
    fn is_generic(&self, slot: &Slot, subject: &str) -> bool {
        let arguments = subject.split_once('<').and_then(|(_, rest)| rest.rsplit_once('>'));
        let arguments = arguments.into_iter().flat_map(|(arguments, _)| arguments.split(", "));
        let mut types = arguments.map(|argument| argument.trim_end_matches('?').trim_start_matches("any "));
        self.weak_type(slot).is_some_and(|name| types.contains(&name))
    }

    /// Whether a property that is never nil was set to an object that its holder's initialiser did not make. That
    /// object was there first, as a customer is before a credit card.
    fn is_given(&self, slot: &Slot, hop: Hop) -> bool {
        let (names, SlotRoot::Field(field)) = (self.graph.names, slot.root) else { return false };
        let made = self.graph.snapshot.objects[hop.edge.target as usize].site;
        !self.is_optional(field) && names.span(made).line != names.span(hop.edge.site).line
    }
}

fn weak_wrapper(class: &str) -> String {
    let class = if class.contains(' ') { format!("({class})") } else { class.to_owned() };
    format!("a `struct {{ weak var value: {class}? }}` in place of the object")
}

/// Whether a `deinit` of the class, or a function that it calls directly or through others, uses the field. On a cycle,
/// the field's target is already dying by then.
fn is_read_by_deinit(module: &Module, class: ClassId, field: FieldId) -> bool {
    let mut unvisited = module.ancestry(class).filter_map(|class| module.classes[class].deinit).collect_vec();
    let mut seen = FxHashSet::default();
    while let Some(function) = unvisited.pop() {
        for (_, data) in module.functions[function].body() {
            match data.op {
                Op::RefElementAddr(read, _) if read == field => return true,
                Op::Apply(callee) if seen.insert(callee) => unvisited.push(callee),
                _ => {}
            }
        }
    }
    false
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
