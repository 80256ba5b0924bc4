//! The closed class hierarchy, and what a reference of each type can keep alive.

use std::sync::OnceLock;

use arclight_ir::*;
use cranelift_entity::{EntityRef, SecondaryMap};
use fixedbitset::FixedBitSet;
use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::Effects;
use super::effects::relocated_class;
use super::graph::{self, Edges};

/// What could tell that a reference has been released. It goes by all that the reference can keep alive.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Death {
    /// Nothing could, so the reference may be released at any time after its last use.
    Unobservable,
    /// Only a read of a weak or unowned reference could.
    SeenByWeakReads,
    /// A deinit may run, or the program looks at a count or an address.
    Observable,
}

/// Facts about types. A *type* here is a class with its subclasses, or a union with its members.
pub struct Classes {
    /// For each type, the classes that the program makes instances of, sorted.
    instances: SecondaryMap<ClassId, Vec<ClassId>>,
    /// For each type, the types of the strong references that its instances hold.
    holds: Edges,
    held_by: Edges,
    holders: Vec<OnceLock<FixedBitSet>>,
    /// The types that can keep alive an object whose death or count the program can observe.
    observable: FixedBitSet,
    /// Those of them for which it takes no weak or unowned read to do so.
    observable_directly: FixedBitSet,
    /// The types that can keep alive an object with a deinit.
    with_deinit: FixedBitSet,
    /// The classes whose own instances have weaker references, or have their count or address looked at.
    watched: FxHashSet<ClassId>,
    /// The classes whose objects other code may get hold of while their deinit runs.
    seen_dying: FxHashSet<ClassId>,
    /// The types whose own objects may be tested for uniqueness.
    tested: FxHashSet<ClassId>,
    /// The types that can keep alive an object that is copied on write.
    copy_on_write: FixedBitSet,
}

impl Classes {
    pub(super) fn new(module: &Module) -> Self {
        let uses = Uses::of(module);
        let mut instances = SecondaryMap::<ClassId, Vec<ClassId>>::new();
        let mut holds = vec![Vec::new(); module.classes.len()];
        for &class in uses.instantiated.iter().sorted().dedup() {
            let layouts = module.all_fields(class).into_iter().map(|field| module.fields[field].layout);
            let leaves = layouts.chain(module.classes[class].element).flat_map(|layout| module.leaves(layout));
            let held: Vec<_> = leaves.filter_map(Type::strong_class).map(ClassId::index).unique().collect();
            for supertype in module.supertypes(class) {
                instances[supertype].push(class);
                holds[supertype.index()].extend(&held);
            }
        }

        let held_by = graph::reversed(&holds);
        let holding = |types: &[ClassId]| holders_of(&instances, &held_by, module, types);
        let with_deinit = module.classes.iter().filter(|(_, class)| class.deinit.is_some()).map(|(id, _)| id);
        let with_deinit = with_deinit.collect_vec();
        let with_deinit = holding(&with_deinit);
        let observable_directly = &with_deinit | &holding(&uses.inspected);
        let observable = &observable_directly | &holding(&uses.weakened);
        let watched = uses.weakened.iter().chain(&uses.inspected).unique();
        let watched = watched.flat_map(|&class| &instances[class]).copied().collect();
        // An unmanaged reference reaches an object with no check that it is alive, even from the deinit of its field.
        let unmanaged = uses.unmanaged.iter().unique().flat_map(|&class| &instances[class]);
        let unmanaged = unmanaged.filter(|exact| with_deinit.contains(exact.index()));
        let shown = instances[ClassId::ANY].iter().filter(|&&exact| deinit_hands_out_self(module, exact));
        let seen_dying = unmanaged.chain(shown).copied().collect();
        let copy_on_write = holding(&uses.tested);
        let tested = uses.tested.iter().unique().flat_map(|&class| &instances[class]);
        let tested = tested.flat_map(|&exact| module.supertypes(exact)).collect();
        let holders = vec![OnceLock::new(); holds.len()];
        Self {
            instances,
            holds,
            held_by,
            holders,
            observable,
            observable_directly,
            with_deinit,
            watched,
            seen_dying,
            tested,
            copy_on_write,
        }
    }

    /// The exact classes that an object of type `class` may have.
    pub fn instances(&self, class: ClassId) -> &[ClassId] {
        &self.instances[class]
    }

    /// The functions that `selector` may call on an object of type `class`.
    pub fn targets(&self, module: &Module, class: ClassId, selector: SelectorId) -> Vec<FuncId> {
        self.instances(class).iter().filter_map(|&exact| module.method(exact, selector)).unique().collect()
    }

    /// What could tell that a reference of this type has been released.
    pub fn death(&self, class: ClassId) -> Death {
        match (self.observable_directly.contains(class.index()), self.observable.contains(class.index())) {
            (true, _) => Death::Observable,
            (false, true) => Death::SeenByWeakReads,
            (false, false) => Death::Unobservable,
        }
    }

    /// Whether every object of type `class` is also of type `wider`.
    pub(crate) fn is_within(&self, class: ClassId, wider: ClassId) -> bool {
        class == wider || self.instances(class).iter().all(|exact| self.instances(wider).binary_search(exact).is_ok())
    }

    /// Whether the program can reach an object of this type, or see its count, by anything but a strong reference.
    pub(crate) fn is_watched(&self, class: ClassId) -> bool {
        self.instances(class).iter().any(|exact| self.watched.contains(exact))
    }

    /// Whether a strong reference of this type may be to an object whose deinit has begun. Weak references to such an
    /// object already read as nil.
    pub(crate) fn may_be_dying(&self, class: ClassId) -> bool {
        self.instances(class).iter().any(|exact| self.seen_dying.contains(exact))
    }

    /// Whether an object with a field of `class` is of exactly that class, and all that its death does is release its
    /// fields. A closure does not count: it is lent to its own code, so it is hardly ever unique where it is read.
    pub fn can_take_apart(&self, module: &Module, class: ClassId) -> bool {
        self.instances(class) == [class]
            && !self.is_watched(class)
            && !module.has_deinit(class)
            && module.classes[class].element.is_none()
            && module.classes[class].kind != ClassKind::Closure
    }

    /// Whether code with these effects may test an object of this type for uniqueness.
    pub(crate) fn may_be_tested(&self, class: ClassId, effects: &Effects) -> bool {
        let is_instance = |exact| self.instances(class).binary_search(exact).is_ok();
        self.tested.contains(&class) && effects.tests.any(|tested| self.instances(tested).iter().any(is_instance))
    }

    /// Whether releasing a reference of this type may run a deinit.
    pub fn may_run_deinit(&self, class: ClassId) -> bool {
        self.with_deinit.contains(class.index())
    }

    /// Whether keeping a reference of this type for longer might make code with these effects copy a buffer.
    pub(crate) fn may_share_buffer(&self, module: &Module, class: ClassId, effects: &Effects) -> bool {
        self.copy_on_write.contains(class.index()) && effects.tests.any(|tested| self.may_hold(module, class, tested))
    }

    /// Whether a reference of type `holder` may be, or keep alive, an object of type `held`.
    pub fn may_hold(&self, module: &Module, holder: ClassId, held: ClassId) -> bool {
        let holders =
            self.holders[held.index()].get_or_init(|| holders_of(&self.instances, &self.held_by, module, &[held]));
        holders.contains(holder.index())
    }

    /// The types of the strong references that an object of type `class` may hold directly.
    pub(super) fn held_types(&self, class: ClassId) -> impl Iterator<Item = ClassId> {
        self.holds[class.index()].iter().map(|&held| ClassId::new(held))
    }
}

/// Whether a deinit of exactly this class uses `self` for anything but reaching its fields.
fn deinit_hands_out_self(module: &Module, class: ClassId) -> bool {
    module.ancestry(class).filter_map(|ancestor| module.classes[ancestor].deinit).any(|deinit| {
        let deinit = &module.functions[deinit];
        let passes_on = |op: Op| !op.is_pure() && !matches!(op, Op::EndLifetime | Op::Trap(..));
        deinit
            .body()
            .any(|(_, data)| passes_on(data.op) && data.operands().any(|operand| operand == deinit.params()[0]))
    })
}

/// The types whose references may be, or keep alive, an object of one of `types`.
fn holders_of(
    instances: &SecondaryMap<ClassId, Vec<ClassId>>,
    held_by: &Edges,
    module: &Module,
    types: &[ClassId],
) -> FixedBitSet {
    let exact = types.iter().unique().flat_map(|&class| &instances[class]).unique();
    graph::reachable(held_by, exact.flat_map(|&class| module.supertypes(class)).map(ClassId::index))
}

/// What the program's instructions do with each type.
#[derive(Default)]
struct Uses {
    instantiated: Vec<ClassId>,
    /// Types that weaker references point at.
    weakened: Vec<ClassId>,
    /// Those of them that unmanaged references point at.
    unmanaged: Vec<ClassId>,
    /// Types whose count or address the program can see.
    inspected: Vec<ClassId>,
    tested: Vec<ClassId>,
}

impl Uses {
    fn of(module: &Module) -> Self {
        // The runtime makes string bytes, and appends to them in place.
        let mut uses = Self { instantiated: vec![ClassId::BYTES], tested: vec![ClassId::BYTES], ..Self::default() };
        for found in module.map_functions(|_, function| Self::in_function(module, function)) {
            uses.instantiated.extend(found.instantiated);
            uses.weakened.extend(found.weakened);
            uses.unmanaged.extend(found.unmanaged);
            uses.inspected.extend(found.inspected);
            uses.tested.extend(found.tested);
        }
        uses
    }

    fn in_function(module: &Module, function: &Function) -> Self {
        let mut uses = Self::default();
        uses.tested.extend(relocated_class(function));
        for (_, data) in function.body() {
            let operand_class = || {
                let ty = function.ty(data.args[0]);
                ty.pointee().and_then(|slot| module.slot_type(slot)).unwrap_or(ty).strong_class()
            };
            match data.op {
                Op::AllocRef(class, _) | Op::StaticRef(class) => uses.instantiated.push(class),
                Op::Weaken => {
                    let is_unmanaged = function
                        .ty(data.results[0])
                        .reference()
                        .is_some_and(|made| made.strength == Strength::Unmanaged);
                    uses.weakened.extend(operand_class());
                    uses.unmanaged.extend(operand_class().filter(|_| is_unmanaged));
                }
                Op::ManualRetain | Op::ManualRelease => uses.inspected.extend(operand_class()),
                Op::IsUnique(Uniqueness::Observed) | Op::BeginCow(Uniqueness::Observed) => {
                    uses.inspected.extend(operand_class());
                    uses.tested.extend(operand_class());
                }
                Op::IsUnique(_) | Op::BeginCow(_) => uses.tested.extend(operand_class()),
                // An early death would let a new object take an address that is still in use as an identity.
                Op::Convert(Conversion::RefToBits) => {
                    let class = function.ty(data.args[0]).reference().map(|reference| reference.class);
                    uses.inspected.extend(class.filter(|&class| class != ClassId::BYTES))
                }
                _ => {}
            }
        }
        uses
    }
}
