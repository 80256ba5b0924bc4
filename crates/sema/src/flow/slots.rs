//! The pieces of storage whose initialisation a graph has to track.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Function;
use super::graph::{Event, Graph, Unit, Use};
use super::path::{Path, Root, Step};
use crate::{FuncKind, LocalId, NominalId, NominalKind, Representation, Type, TypeKind, VarId};

pub(super) struct Slot {
    pub path: Path,
    pub role: Role,
    pub is_let: bool,
    pub starts_set: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    /// A variable, or an element of a tuple variable.
    Variable,
    /// A stored property of the `self` being initialised.
    Property,
    /// The part of that `self` which `super.init` initialises.
    Inherited,
    /// All of a `self` that is made in one step, by `self.init` or an assignment.
    WholeSelf,
}

#[derive(Default)]
pub(super) struct Slots {
    /// Those of the `self` being initialised come first.
    pub all: Vec<Slot>,
    by_root: FxHashMap<Root, Range<usize>>,
    /// Those of each stored property of the `self` being initialised.
    by_property: FxHashMap<(Root, VarId), Range<usize>>,
}

impl Slots {
    pub fn new(function: &Function<'_>, graph: &Graph<'_>) -> Slots {
        let mut slots = Slots::default();
        if let (Unit::Function, Some(local), Some(owner)) =
            (graph.unit, function.self_being_initialized(), function.decl.owner)
        {
            slots.track(Root::Local(local), |all| add_self(all, function, graph, local, owner));
            for (index, slot) in slots.all.iter().enumerate() {
                if let Some(&Step::Field(field)) = slot.path.steps.first() {
                    slots.by_property.entry((slot.path.root, field)).or_insert(index..index).end += 1;
                }
            }
        }
        let mut bound = FxHashSet::default();
        for event in graph.events() {
            match *event {
                Event::Declare(root) => slots.track_variable(function, root, false),
                Event::Bind(root) => _ = bound.insert(root),
                _ => {}
            }
        }
        for event in graph.events() {
            match *event {
                Event::Use(Use::Consume, Path { root, .. }) => {
                    slots.track_variable(function, root, !bound.contains(&root))
                }
                // A nested function may be called before the declaration of a variable that it captures.
                Event::Bind(root @ Root::Local(local)) if function.body.locals[local].is_captured => {
                    slots.track_variable(function, root, false)
                }
                _ => {}
            }
        }
        slots
    }

    /// The indices of the slots of one variable; empty if it is not tracked.
    pub fn of(&self, root: Root) -> Range<usize> {
        self.by_root.get(&root).cloned().unwrap_or_default()
    }

    /// The slots that `path` may overlap.
    pub fn near(&self, path: &Path) -> Range<usize> {
        let property = match path.steps.first() {
            Some(&Step::Field(field)) => self.by_property.get(&(path.root, field)),
            _ => None,
        };
        property.cloned().unwrap_or_else(|| self.of(path.root))
    }

    fn track(&mut self, root: Root, add: impl FnOnce(&mut Vec<Slot>)) {
        self.by_root.entry(root).or_insert_with(|| {
            let start = self.all.len();
            add(&mut self.all);
            start..self.all.len()
        });
    }

    fn track_variable(&mut self, function: &Function<'_>, root: Root, starts_set: bool) {
        let (ty, is_let) = match root {
            Root::Local(local) => (function.body.locals[local].ty, !function.body.locals[local].is_mutable),
            Root::Global(var) => (function.program.var_type(var), function.program.var(var).is_let),
        };
        let slot = Slot { path: root.into(), role: Role::Variable, is_let, starts_set };
        self.track(root, |all| add_elements(all, function, slot, ty));
    }
}

fn add_self(all: &mut Vec<Slot>, function: &Function<'_>, graph: &Graph<'_>, local: LocalId, owner: NominalId) {
    let program = function.program;
    let whole = |role| Slot { path: Root::Local(local).into(), role, is_let: false, starts_set: false };
    let nominal = program.nominal(owner);
    let has_fields = matches!(nominal.kind, NominalKind::Struct | NominalKind::Class)
        && nominal.representation == Representation::Declared;
    if !has_fields || matches!(function.decl.kind, FuncKind::Initializer { delegates: true, .. }) {
        return all.push(whole(Role::WholeSelf));
    }
    let preset: FxHashSet<_> = program.preset_fields(function.id).into_iter().collect();
    for &field in program.fields(owner) {
        let path = Path::from(Root::Local(local)).then(Step::Field(field));
        let slot =
            Slot { path, role: Role::Property, is_let: program.var(field).is_let, starts_set: preset.contains(&field) };
        add_elements(all, function, slot, program.var_type(field));
    }
    if graph.events().any(|event| matches!(event, Event::SuperInit)) {
        all.push(whole(Role::Inherited));
    }
}

/// A tuple may be initialised one element at a time.
fn add_elements(all: &mut Vec<Slot>, function: &Function<'_>, slot: Slot, ty: Type) {
    let elements = match function.program.kind(ty) {
        TypeKind::Tuple(elements) if !elements.is_empty() => elements,
        TypeKind::Tuple(_) => return all.push(Slot { starts_set: true, is_let: false, ..slot }),
        _ => return all.push(slot),
    };
    for (index, element) in elements.iter().enumerate() {
        let path = slot.path.clone().then(Step::Element(index));
        add_elements(all, function, Slot { path, ..slot }, element.ty);
    }
}
