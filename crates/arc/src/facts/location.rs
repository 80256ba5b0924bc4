//! Names for memory. Two slots can be the same only if their locations are equal.

use arclight_ir::*;
use itertools::Itertools;
use smallvec::SmallVec;

/// A variable, or one field or element of all the objects of a class at once.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Root {
    /// What the function's address parameter with this index points at. Exclusivity keeps it apart from the others.
    Param(u32),
    /// The function's stack slot at this address.
    Stack(Value),
    /// A global.
    Global(GlobalId),
    /// This field of any object.
    Field(FieldId),
    /// Any element of any buffer of this class.
    Element(ClassId),
    /// Anything that a pointer points at.
    Pointer,
}

impl Root {
    /// The index of the address parameter, if this is what one points at.
    pub fn param(self) -> Option<usize> {
        if let Self::Param(index) = self { Some(index as usize) } else { None }
    }

    /// Whether other functions know this memory by the same name.
    pub fn is_shared(self) -> bool {
        !matches!(self, Self::Param(_) | Self::Stack(_))
    }
}

/// One slot within a root.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Location {
    /// The variable, field or element.
    pub root: Root,
    /// The slot's index among the root's leaves.
    pub leaf: u32,
    /// The type of the strong reference in the slot, if it holds one.
    pub holds: Option<ClassId>,
}

impl Location {
    /// Memory behind pointers has no fixed shape, so all of it is one location.
    const POINTER: Self = Self { root: Root::Pointer, leaf: 0, holds: Some(ClassId::ANY) };

    /// The slot at `address`, or the first slot of the record there.
    pub fn of(module: &Module, function: &Function, address: Value) -> Self {
        let pointee = |address| function.ty(address).pointee().expect("an address");
        let (mut outer, mut leaf) = (address, 0);
        let root = loop {
            let Some(data) = function.def_inst(outer) else {
                let index = function.params().iter().position(|&param| param == outer);
                break Root::Param(index.expect("only the entry block takes addresses") as u32);
            };
            match data.op {
                Op::GlobalAddr(global) => break Root::Global(global),
                Op::RefElementAddr(field, _) => break Root::Field(field),
                Op::TailAddr(class, _) => break Root::Element(class),
                Op::PointerToAddress => return Self::POINTER,
                Op::StructElementAddr(index) => {
                    outer = data.args[0];
                    let earlier = &module.parts(pointee(outer))[..index as usize];
                    leaf += earlier.iter().map(|part| leaf_count(module, part.1)).sum::<u32>();
                }
                _ => break Root::Stack(outer),
            }
        };
        Self { root, leaf, holds: module.slot_type(pointee(address)).and_then(Type::strong_class) }
    }

    /// Every slot at `address`.
    pub fn all_of(module: &Module, function: &Function, address: Value) -> impl Iterator<Item = Self> + use<> {
        let first = Self::of(module, function, address);
        let leaves = module.leaves(function.ty(address).pointee().expect("an address"));
        (0..).zip(leaves).map(move |(leaf, ty)| first.part(leaf, ty.strong_class()))
    }

    /// The slot that is `leaf` slots into the record that starts here.
    fn part(self, leaf: u32, holds: Option<ClassId>) -> Self {
        if self == Self::POINTER { self } else { Self { root: self.root, leaf: self.leaf + leaf, holds } }
    }

    /// Whether the facts see every write to this location. The runtime writes string bytes and through pointers unseen.
    pub fn is_tracked(self) -> bool {
        !matches!(self.root, Root::Pointer | Root::Element(ClassId::BYTES))
    }

    /// This location of a callee, as a caller that passes `args` knows it.
    pub fn in_caller(self, module: &Module, caller: &Function, args: &[Value]) -> Self {
        let Some(index) = self.root.param() else { return self };
        Self::of(module, caller, args[index]).part(self.leaf, self.holds)
    }

    /// Whether the front end has promised that the slot at `address` cannot change while its object is held.
    pub fn is_immutable(function: &Function, mut address: Value) -> bool {
        while let Some(data) = function.def_inst(address) {
            match data.op {
                Op::StructElementAddr(_) => address = data.args[0],
                op => {
                    return matches!(
                        op,
                        Op::RefElementAddr(_, Mutability::Immutable) | Op::TailAddr(_, Mutability::Immutable)
                    );
                }
            }
        }
        false
    }
}

fn leaf_count(module: &Module, layout: LayoutId) -> u32 {
    match &module.layouts[layout] {
        Layout::Slot(_) => 1,
        Layout::Record { parts, .. } => parts.iter().map(|part| leaf_count(module, part.1)).sum(),
    }
}

/// Past this many shared locations a set stands for all of them, which keeps the facts linear in size.
const LARGEST_SET: usize = 400;

/// A set of locations, which may have been widened to include whole kinds of them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct LocationSet {
    /// Sorted, so the function's own locations come first.
    listed: SmallVec<[Location; 2]>,
    all_shared: bool,
    all_params: bool,
}

impl LocationSet {
    /// Every location but the function's own variables.
    pub fn all_but_the_frame() -> Self {
        Self { listed: SmallVec::new(), all_shared: true, all_params: true }
    }

    /// The same set, with all that any address parameter points at.
    pub fn with_all_params(self) -> Self {
        Self { all_params: true, ..self }
    }

    /// Whether the set is empty.
    pub fn is_empty(&self) -> bool {
        self.listed.is_empty() && !self.all_shared && !self.all_params
    }

    /// Whether the set has every shared location, besides those that it lists.
    pub fn has_all_shared(&self) -> bool {
        self.all_shared
    }

    /// The locations that the set names one by one.
    pub fn listed(&self) -> &[Location] {
        &self.listed
    }

    /// Whether `location` is in the set.
    pub fn contains(&self, location: Location) -> bool {
        let is_unlisted = match location.root {
            Root::Stack(_) => false,
            Root::Param(_) => self.all_params,
            _ => self.all_shared,
        };
        is_unlisted || self.listed.binary_search(&location).is_ok()
    }

    /// Adds all of `other`, and tells whether that changed anything.
    pub fn absorb(&mut self, other: &Self) -> bool {
        let is_as_wide = self.all_shared >= other.all_shared && self.all_params >= other.all_params;
        if is_as_wide && other.listed.iter().all(|&location| self.contains(location)) {
            return false;
        }
        let listed = self.listed.iter().merge(&other.listed).copied();
        *self = Self::new(listed, self.all_shared || other.all_shared, self.all_params || other.all_params);
        true
    }

    /// The set with each location replaced by what `rename` gives for it.
    pub fn filter_map(&self, rename: impl FnMut(Location) -> Option<Location>) -> Self {
        Self::new(self.listed.iter().copied().filter_map(rename), self.all_shared, self.all_params)
    }

    fn new(locations: impl Iterator<Item = Location>, all_shared: bool, all_params: bool) -> Self {
        let mut listed: SmallVec<[Location; 2]> = locations.collect();
        listed.sort_unstable();
        listed.dedup();
        let own = listed.partition_point(|location| !location.root.is_shared());
        let all_shared = all_shared || listed.len() - own > LARGEST_SET;
        if all_shared {
            listed.truncate(own);
        }
        Self { listed, all_shared, all_params }
    }
}

impl FromIterator<Location> for LocationSet {
    fn from_iter<I: IntoIterator<Item = Location>>(locations: I) -> Self {
        Self::new(locations.into_iter(), false, false)
    }
}
