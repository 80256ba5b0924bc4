//! Definite initialisation: nothing is used before it has a value or after `consume`, a constant
//! gets its value once, and an initialiser completes `self`.

use std::collections::BTreeSet;

use arclight_syntax::{Diagnostic, Span};
use cranelift_entity::SecondaryMap;
use fixedbitset::FixedBitSet;
use rustc_hash::FxHashSet;

use super::Function;
use super::graph::{Event, Graph, NodeId, Use};
use super::path::{Path, Root};
use super::slots::{Role, Slot, Slots};

pub(super) fn check(function: &Function<'_>, graph: &Graph<'_>) {
    let slots = Slots::new(function, graph);
    let mut checker = Checker { function, slots: &slots, reported: FxHashSet::default() };
    for (node, state) in checker.solve(graph).iter() {
        let Some(mut state) = state.clone() else { continue };
        for (event, span) in &graph.nodes[node].events {
            checker.inspect(event, *span, &state);
            checker.apply(event, &mut state);
        }
    }
}

/// What a slot may be at some point, over all the paths that lead there.
#[derive(Clone, Copy)]
enum Fact {
    Unset,
    Set,
    Consumed,
}

const FACTS: usize = 3;

#[derive(Clone)]
struct State(FixedBitSet);

impl State {
    fn may_be(&self, slot: usize, fact: Fact) -> bool {
        self.0.contains(slot * FACTS + fact as usize)
    }

    fn make(&mut self, slot: usize, fact: Fact) {
        self.0.remove_range(slot * FACTS..(slot + 1) * FACTS);
        self.0.insert(slot * FACTS + fact as usize);
    }
}

struct Checker<'f, 'a> {
    function: &'f Function<'a>,
    slots: &'f Slots,
    /// One error a slot is enough.
    reported: FxHashSet<usize>,
}

impl<'f> Checker<'f, '_> {
    /// The state on entry to each node that can be reached.
    fn solve(&self, graph: &Graph<'_>) -> SecondaryMap<NodeId, Option<State>> {
        let mut entry = State(FixedBitSet::with_capacity(self.slots.all.len() * FACTS));
        for (index, slot) in self.slots.all.iter().enumerate() {
            entry.make(index, if slot.starts_set { Fact::Set } else { Fact::Unset });
        }
        let mut states = SecondaryMap::new();
        states[Graph::ENTRY] = Some(entry);
        let order = graph.reverse_postorder();
        let mut rank = SecondaryMap::new();
        order.iter().enumerate().for_each(|(index, &node)| rank[node] = index);
        let mut pending = BTreeSet::from([0]);
        while let Some(node) = pending.pop_first().map(|rank| order[rank]) {
            let Some(mut state) = states[node].clone() else { continue };
            graph.nodes[node].events.iter().for_each(|(event, _)| self.apply(event, &mut state));
            for &successor in &graph.nodes[node].successors {
                match &mut states[successor] {
                    Some(known) if state.0.is_subset(&known.0) => continue,
                    Some(known) => known.0.union_with(&state.0),
                    unknown => *unknown = Some(state.clone()),
                }
                pending.insert(rank[successor]);
            }
        }
        states
    }

    fn apply(&self, event: &Event, state: &mut State) {
        match event {
            Event::Declare(root) => self.slots.of(*root).for_each(|slot| state.make(slot, Fact::Unset)),
            Event::Bind(root) => self.slots.of(*root).for_each(|slot| state.make(slot, Fact::Set)),
            Event::Use(Use::Consume, path) => {
                self.slots.of(path.root).for_each(|slot| state.make(slot, Fact::Consumed))
            }
            Event::Use(Use::Write, path) => {
                let written = self.slots_near(path).filter(|(_, slot)| path.contains(&slot.path));
                written.for_each(|(index, _)| state.make(index, Fact::Set));
            }
            Event::SuperInit | Event::SelfInit => self.self_slots().for_each(|(index, _)| state.make(index, Fact::Set)),
            Event::Use(..) | Event::Yield | Event::Return => {}
        }
    }

    fn inspect(&mut self, event: &Event, span: Span, state: &State) {
        match event {
            Event::Use(usage, path) => self.inspect_use(*usage, path, span, state),
            Event::SuperInit | Event::SelfInit | Event::Return => {
                let fault =
                    self.self_slots().filter(|(index, _)| !self.reported.contains(index)).find_map(|(index, slot)| {
                        let message = self.initializer_fault(
                            event,
                            slot,
                            state.may_be(index, Fact::Unset),
                            state.may_be(index, Fact::Set),
                        )?;
                        Some((index, Diagnostic::error(span, message)))
                    });
                self.report(fault);
            }
            Event::Declare(_) | Event::Bind(_) | Event::Yield => {}
        }
    }

    fn initializer_fault(&self, event: &Event, slot: &Slot, may_be_unset: bool, may_be_set: bool) -> Option<String> {
        let name = || slot.path.display(self.function);
        Some(match (event, slot.role) {
            (Event::SuperInit, Role::Property) if may_be_unset => {
                format!("property '{}' is not initialized at the call of 'super.init'", name())
            }
            (Event::SuperInit, Role::Inherited) if may_be_set => "'super.init' is called more than once".into(),
            (Event::SelfInit, Role::WholeSelf) if may_be_set && self.is_class_initializer() => {
                "'self.init' is called more than once".into()
            }
            (Event::Return, role) if may_be_unset => match role {
                Role::Inherited => {
                    "'super.init' is not called on all paths before returning from the initializer".into()
                }
                Role::WholeSelf => {
                    "'self.init' is not called, nor 'self' assigned, on all paths through the initializer".into()
                }
                _ => format!("return from initializer without initializing the stored property '{}'", name()),
            },
            _ => return None,
        })
    }

    fn inspect_use(&mut self, usage: Use, path: &Path, span: Span, state: &State) {
        if self.slots.of(path.root).is_empty() {
            return self.inspect_untracked_use(usage, path, span);
        }
        // An inherited property has no slot of its own, and needs all of `self`.
        let is_own = |slot: &Slot| slot.role != Role::Inherited && slot.path.overlaps(path);
        let needs_all = path.steps.is_empty() || !self.slots_near(path).any(|(_, slot)| is_own(slot));
        let mut touched = self.slots_near(path).filter(|(_, slot)| needs_all || is_own(slot));
        let fault = touched.find_map(|(index, slot)| {
            let name = || slot.path.display(self.function);
            let is_replaced = usage == Use::Write && path.contains(&slot.path);
            // Assigning or mutating all of a struct may change its constants.
            let is_constant = slot.is_let && !(needs_all && slot.role == Role::Property);
            let error = if is_replaced {
                let message = || format!("immutable value '{}' may only be initialized once", name());
                (is_constant && state.may_be(index, Fact::Set)).then(|| constant_error(span, message()))?
            } else if state.may_be(index, Fact::Unset) {
                self.unset_error(usage, slot, needs_all, span)
            } else if state.may_be(index, Fact::Consumed) {
                let error = Diagnostic::error(
                    span,
                    format!("'{}' used after consume", Path::from(path.root).display(self.function)),
                );
                error.with_hint("consuming a variable ends its lifetime; use it earlier, or assign it a new value")
            } else {
                let is_changed = is_constant && matches!(usage, Use::Write | Use::Modify);
                is_changed
                    .then(|| constant_error(span, format!("cannot change '{}': it is a 'let' constant", name())))?
            };
            Some((index, error))
        });
        self.report(fault);
    }

    /// A constant declared without a value can be given one only by the code that declares it.
    fn inspect_untracked_use(&self, usage: Use, path: &Path, span: Span) {
        let is_constant = match path.root {
            Root::Local(local) => {
                self.function.body.locals[local].is_deferred && !self.function.body.locals[local].is_mutable
            }
            Root::Global(var) => self.function.program.var(var).is_let,
        };
        if is_constant && usage == Use::Write {
            let message = format!("cannot assign to '{}': it is a 'let' constant", path.display(self.function));
            self.function.report(constant_error(span, message));
        }
    }

    fn unset_error(&self, usage: Use, slot: &Slot, needs_all: bool, span: Span) -> Diagnostic {
        let name = slot.path.display(self.function);
        let verb = if usage == Use::Capture { "captured" } else { "used" };
        let error = |message: String| Diagnostic::error(span, message);
        match slot.role {
            Role::Inherited => error(format!("'self' {verb} before 'super.init' is called")),
            Role::WholeSelf => error(format!("'self' {verb} before 'self.init' is called or 'self' is assigned")),
            Role::Property if needs_all => error(format!("'self' {verb} before all stored properties are initialized"))
                .with_hint(format!("give '{name}' a value first")),
            Role::Property => error(format!("property '{name}' {verb} before being initialized")),
            Role::Variable => {
                let kind = if slot.is_let { "constant" } else { "variable" };
                let declaration = match slot.path.root {
                    Root::Local(local) => self.function.body.locals[local].span,
                    Root::Global(var) => self.function.program.var(var).span,
                };
                error(format!("{kind} '{name}' {verb} before being initialized"))
                    .with_note(declaration, "it needs a value on every path from here")
            }
        }
    }

    fn report(&mut self, fault: Option<(usize, Diagnostic)>) {
        if let Some((slot, error)) = fault
            && self.reported.insert(slot)
        {
            self.function.report(error);
        }
    }

    fn slots_near(&self, path: &Path) -> impl Iterator<Item = (usize, &'f Slot)> + use<'f> {
        let slots = self.slots;
        slots.near(path).map(move |index| (index, &slots.all[index]))
    }

    fn self_slots(&self) -> impl Iterator<Item = (usize, &'f Slot)> + use<'f> {
        self.slots.all.iter().enumerate().take_while(|(_, slot)| slot.role != Role::Variable)
    }

    fn is_class_initializer(&self) -> bool {
        let Function { program, body, .. } = self.function;
        body.self_local.is_some_and(|local| program.is_reference(body.locals[local].ty))
    }
}

fn constant_error(span: Span, message: String) -> Diagnostic {
    Diagnostic::error(span, message).with_hint("declare it with 'var' to make it mutable")
}
