//! Sizes and offsets of records and objects.

use std::cmp::Reverse;

use arclight_ir::*;
use arclight_runtime::abi::{UNOWNED_COUNT, WORD, bytes};
use cranelift_entity::{EntitySet, SecondaryMap};

use super::Reach;
use crate::Error;

/// The most bytes in a record, an object's fields or the program's data. It keeps every offset within 32 bits.
pub const MAX_SIZE: usize = 1 << 28;

#[derive(Clone, Default)]
pub struct Shape {
    /// A multiple of the alignment.
    pub size: usize,
    pub align: usize,
    /// The offset of each part of a record.
    pub parts: Vec<usize>,
    pub is_counted: bool,
}

#[derive(Clone, Copy, Default)]
pub struct ObjectShape {
    /// Where its fields end and a subclass's begin; zero until it is laid out.
    end: usize,
    pub has_unowned_count: bool,
    pub side_slot: Option<usize>,
}

impl ObjectShape {
    /// Its size, which is also where a buffer's elements start.
    pub fn size(self) -> usize {
        self.end.next_multiple_of(WORD)
    }
}

#[derive(Default)]
pub struct Layouts {
    pub shapes: SecondaryMap<LayoutId, Shape>,
    pub objects: SecondaryMap<ClassId, ObjectShape>,
    pub fields: SecondaryMap<FieldId, usize>,
}

impl Layouts {
    pub fn new(module: &Module, reach: &Reach) -> Result<Self, Error> {
        let mut layouts = Self::default();
        for (id, layout) in &module.layouts {
            layouts.shapes[id] = layouts.shape(layout)?;
        }
        let (unowned, weak) =
            (weakened_roots(module, reach, Strength::Unowned), weakened_roots(module, reach, Strength::Weak));
        for class in module.classes.keys() {
            let pending: Vec<_> = module.ancestry(class).take_while(|&class| layouts.objects[class].end == 0).collect();
            for &class in pending.iter().rev() {
                let inherited = match module.classes[class].superclass {
                    Some(superclass) => layouts.objects[superclass],
                    None => header_shape(unowned.contains(class), weak.contains(class)),
                };
                layouts.place_fields(module, class, inherited)?;
            }
        }
        layouts.objects[ClassId::BYTES].end = bytes::DATA;
        Ok(layouts)
    }

    fn shape(&self, layout: &Layout) -> Result<Shape, Error> {
        let (Extent { size, align, parts }, is_counted) = match layout {
            &Layout::Slot(ty) => (Extent::of_slot(ty), ty.is_counted()),
            Layout::Record { parts, .. } => {
                let shapes = || parts.iter().map(|part| &self.shapes[part.1]);
                (
                    Extent::of_record(shapes().map(|shape| (shape.size, shape.align))),
                    shapes().any(|shape| shape.is_counted),
                )
            }
        };
        match layout {
            Layout::Record { name, .. } if size > MAX_SIZE => Err(Error::TooLarge(format!("`{name}`"))),
            _ => Ok(Shape { size, align, parts, is_counted }),
        }
    }

    /// The widest first, which leaves no gaps and keeps a buffer's count and capacity in front.
    fn place_fields(&mut self, module: &Module, class: ClassId, mut object: ObjectShape) -> Result<(), Error> {
        let mut fields = module.classes[class].fields.clone();
        fields.sort_by_key(|&field| Reverse(self.shapes[module.fields[field].layout].align));
        for field in fields {
            self.fields[field] = self.shapes[module.fields[field].layout].place(&mut object.end);
        }
        self.objects[class] = object;
        if object.end > MAX_SIZE { Err(Error::TooLarge(format!("`{}`", module.classes[class].name))) } else { Ok(()) }
    }

    /// Where a buffer of this class keeps its capacity.
    pub fn capacity_offset(&self, module: &Module, buffer: ClassId) -> usize {
        if buffer == ClassId::BYTES { bytes::CAPACITY } else { self.fields[module.classes[buffer].fields[1]] }
    }

    /// Appends the counted references of a layout at `offset`, in the order in which they are released.
    pub fn references(&self, module: &Module, layout: LayoutId, offset: usize, found: &mut Vec<(usize, RefType)>) {
        let mut pending = vec![(offset, layout)];
        while let Some((offset, layout)) = pending.pop() {
            if self.shapes[layout].is_counted {
                found.extend(module.slot_type(layout).and_then(Type::reference).map(|reference| (offset, reference)));
                let parts = self.shapes[layout].parts.iter().zip(module.parts(layout));
                pending.extend(parts.rev().map(|(part_offset, part)| (offset + part_offset, part.1)));
            }
        }
    }
}

impl Shape {
    /// Gives a variable its offset after `end`. Even an empty one takes a byte: accesses are told apart by address.
    pub fn place(&self, end: &mut usize) -> usize {
        let offset = end.next_multiple_of(self.align);
        *end = offset + self.size.max(1);
        offset
    }
}

fn header_shape(has_unowned_count: bool, has_side_slot: bool) -> ObjectShape {
    let counts_end = if has_unowned_count { UNOWNED_COUNT + WORD } else { WORD };
    let end = if has_side_slot { counts_end + WORD } else { counts_end };
    ObjectShape { end, has_unowned_count, side_slot: has_side_slot.then_some(counts_end) }
}

/// The root of each hierarchy with an object that a reference of this strength may point at.
fn weakened_roots(module: &Module, reach: &Reach, strength: Strength) -> EntitySet<ClassId> {
    let mut roots = EntitySet::new();
    for &class in reach.instantiated.iter().filter(|&&class| class != ClassId::BYTES && !reach.weakened.is_empty()) {
        if module.supertypes(class).into_iter().any(|supertype| reach.weakened.contains(&(supertype, strength))) {
            roots.insert(module.ancestry(class).last().unwrap_or(class));
        }
    }
    roots
}
