//! What one instruction may do to memory.

use arclight_ir::*;
use smallvec::SmallVec;

use super::{Location, LocationSet, Root};

/// What some code may do.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Effects {
    /// The slots that it may overwrite, empty or test for uniqueness. Giving a field or variable its first value does
    /// not count, since nothing can have been loaded from there.
    pub writes: LocationSet,
    /// Where it may check for exclusivity in order to read: the first slot of each variable or field.
    pub read_checks: LocationSet,
    /// Likewise, in order to modify.
    pub modify_checks: LocationSet,
    /// The types of the references that it takes out of slots or makes, and may then let go of. One that it moves
    /// straight into another slot, as a swap does, is not among them.
    pub(crate) drops: TypeSet,
    /// The types of the objects that it may test for uniqueness.
    pub(crate) tests: TypeSet,
}

impl Effects {
    /// Adds all of `other`, and tells whether that changed anything.
    pub(super) fn absorb(&mut self, other: &Self) -> bool {
        self.writes.absorb(&other.writes)
            | self.read_checks.absorb(&other.read_checks)
            | self.modify_checks.absorb(&other.modify_checks)
            | self.drops.absorb(&other.drops)
            | self.tests.absorb(&other.tests)
    }

    /// Whether the code may do more than check for exclusivity.
    pub(crate) fn may_change_memory(&self) -> bool {
        !(self.writes.is_empty() && self.drops.0.is_empty() && self.tests.0.is_empty())
    }

    pub(super) fn renaming_writes(&self, rename: impl FnMut(Location) -> Option<Location>) -> Self {
        Self {
            writes: self.writes.filter_map(rename),
            read_checks: self.read_checks.clone(),
            modify_checks: self.modify_checks.clone(),
            drops: self.drops.clone(),
            tests: self.tests.clone(),
        }
    }
}

/// A set of types. A large one becomes the union of all classes, which keeps the facts linear in size.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct TypeSet(SmallVec<[ClassId; 4]>);

impl TypeSet {
    /// Whether `test` holds for any of the types.
    pub fn any(&self, test: impl FnMut(ClassId) -> bool) -> bool {
        self.0.iter().copied().any(test)
    }

    /// Tells whether the type is new.
    pub(super) fn insert(&mut self, class: ClassId) -> bool {
        const LARGEST: usize = 48;
        if self.0.contains(&class) || self.0.first() == Some(&ClassId::ANY) {
            return false;
        }
        self.0.push(class);
        if self.0.len() > LARGEST || class == ClassId::ANY {
            self.0 = SmallVec::from_slice(&[ClassId::ANY]);
        }
        true
    }

    pub(super) fn extend(&mut self, classes: impl IntoIterator<Item = ClassId>) {
        classes.into_iter().for_each(|class| _ = self.insert(class));
    }

    fn absorb(&mut self, other: &Self) -> bool {
        other.0.iter().filter(|&&class| self.insert(class)).count() > 0
    }
}

/// The effects of an instruction, apart from the functions that it calls and the deinits that it runs.
pub(super) fn direct_effects(module: &Module, function: &Function, data: &InstData) -> Effects {
    let mut effects = Effects::default();
    let slot = |index: usize| Location::of(module, function, data.args[index]);
    let only = |location| LocationSet::from_iter([location]);
    match data.op {
        Op::Take | Op::IsUnique(_) => effects.writes = only(slot(0)),
        Op::Assign => {
            effects.writes = only(slot(1));
            effects.drops.extend(released_class(module, function, data));
        }
        // Elements of a trivial type are removed without a `take`, so one may have been loaded from here before.
        Op::Init if matches!(slot(1), Location { root: Root::Element(_), holds: None, .. }) => {
            effects.writes = only(slot(1))
        }
        Op::MoveElements | Op::AddressToPointer | Op::ApplyExtern(_) => {
            effects.writes = addressed(module, function, data).collect()
        }
        Op::CheckAccess(Access::Read) | Op::BeginAccess(Access::Read) => effects.read_checks = only(slot(0)),
        Op::CheckAccess(Access::Modify) | Op::BeginAccess(Access::Modify) => effects.modify_checks = only(slot(0)),
        _ => {}
    }
    // A manual release gives up a count that no slot accounts for.
    if data.op == Op::ManualRelease {
        effects.writes.absorb(&LocationSet::all_but_the_frame());
        effects.drops.insert(ClassId::ANY);
    }
    let tested = match data.op {
        Op::IsUnique(_) => slot(0).holds,
        Op::BeginCow(_) => function.ty(data.args[0]).strong_class(),
        Op::ApplyExtern(callee) if may_append(function, data, &module.externs[callee]) => {
            effects.drops.insert(ClassId::BYTES);
            Some(ClassId::BYTES)
        }
        _ => None,
    };
    effects.tests.extend(tested);
    effects
}

/// The type of the strong reference that the instruction lets go of: its operand, or what an assignment overwrites.
pub(super) fn released_class(module: &Module, function: &Function, data: &InstData) -> Option<ClassId> {
    match data.op {
        Op::Assign => module.type_at(function, data.args[1])?.strong_class(),
        Op::EndLifetime | Op::ManualRelease | Op::DestroyValue | Op::Release => {
            function.ty(data.args[0]).strong_class().filter(|_| function.is_counted(data.args[0]))
        }
        _ => None,
    }
}

/// Whether the instruction itself lets other threads see this one's writes, or this one see theirs.
pub(super) fn synchronises(module: &Module, op: Op) -> bool {
    let Op::ApplyExtern(callee) = op else { return false };
    module.externs[callee].effect == ExternEffect::Sync || module.externs[callee].spawns.is_some()
}

/// The container that a call moves the contents out of, if its callee [relocates](Function::relocates).
pub(crate) fn relocated_by(module: &Module, data: &InstData) -> Option<Value> {
    matches!(data.op, Op::Apply(callee) if module.functions[callee].relocates).then(|| data.args[0])
}

/// The type of the containers that a function relocates.
pub(super) fn relocated_class(function: &Function) -> Option<ClassId> {
    function.signature.params.first().filter(|_| function.relocates)?.ty.strong_class()
}

/// The strong slots whose contents the instruction itself may look at, move or replace. Passing an address counts.
pub(super) fn touched(module: &Module, function: &Function, data: &InstData) -> SmallVec<[Location; 2]> {
    let mut slots: SmallVec<[Location; 2]> = match data.op {
        Op::Load | Op::Take | Op::Assign
            if !data.args.iter().chain(&data.results).any(|&v| function.ty(v).is_counted()) =>
        {
            SmallVec::new()
        }
        Op::Load | Op::Take | Op::Assign | Op::IsUnique(_) => {
            data.args.last().map(|&address| Location::of(module, function, address)).into_iter().collect()
        }
        op if op.is_call() || matches!(op, Op::MoveElements | Op::AddressToPointer) => {
            addressed(module, function, data).collect()
        }
        _ => SmallVec::new(),
    };
    slots.retain(|slot| slot.holds.is_some());
    slots
}

/// An extern that is given a string to keep or to change may append to it in place.
fn may_append(function: &Function, call: &InstData, callee: &Extern) -> bool {
    call.args.iter().any(|&arg| function.ty(arg).pointee().is_some())
        || callee.signature.params.iter().any(|param| param.ownership == Ownership::Owned)
}

/// Every slot that the instruction's address operands cover.
pub(super) fn addressed(module: &Module, function: &Function, data: &InstData) -> impl Iterator<Item = Location> {
    let addresses = data.args.iter().filter(|&&arg| function.ty(arg).pointee().is_some());
    addresses.flat_map(|&address| Location::all_of(module, function, address))
}
