//! The classes that have objects: their numbers in headers, and their descriptions for the runtime.

use arclight_ir::*;
use arclight_runtime::abi::{ClassInfo, Elements, Slot, bytes, header};
use cranelift_entity::SecondaryMap;

use super::{Layouts, Reach};
use crate::Error;

/// A counted reference and its offset.
pub type TypedSlot = (usize, RefType);

#[derive(Default)]
pub struct Classes {
    /// By number. Their code is filled in by the blueprint.
    pub infos: Vec<ClassInfo>,
    /// By number: the references in the fields, and those in one element.
    pub slots: Vec<(Vec<TypedSlot>, Vec<TypedSlot>)>,
    numbers: SecondaryMap<ClassId, Option<usize>>,
    members: SecondaryMap<ClassId, Vec<usize>>,
}

impl Classes {
    pub fn new(module: &Module, reach: &Reach, layouts: &Layouts) -> Result<Self, Error> {
        if reach.instantiated.len() > header::MAX_CLASSES {
            return Err(Error::TooLarge("the number of classes".into()));
        }
        // Each class's descendants get consecutive numbers, and so do the members of most unions.
        let mut order: Vec<_> = reach.instantiated.iter().copied().collect();
        order[bytes::CLASS + 1..].sort_by_cached_key(|&class| {
            let mut path: Vec<_> = module.ancestry(class).collect();
            path.reverse();
            (module.classes[path[0]].unions.clone(), path)
        });
        let mut classes = Self::default();
        for (number, class) in order.into_iter().enumerate() {
            classes.numbers[class] = Some(number);
            module.supertypes(class).into_iter().for_each(|supertype| classes.members[supertype].push(number));
            classes.describe(module, layouts, class);
        }
        classes.infos[bytes::CLASS].elements =
            Some(Elements { count_offset: bytes::COUNT, stride: 1, slots: Vec::new() });
        Ok(classes)
    }

    fn describe(&mut self, module: &Module, layouts: &Layouts, class: ClassId) {
        let (fields, object) = (module.all_fields(class), layouts.objects[class]);
        let (mut in_fields, mut in_element) = (Vec::new(), Vec::new());
        for &field in &fields {
            layouts.references(module, module.fields[field].layout, layouts.fields[field], &mut in_fields);
        }
        let elements = module.classes[class].element.zip(fields.first()).map(|(element, &count)| {
            layouts.references(module, element, 0, &mut in_element);
            let stride = layouts.shapes[element].size;
            Elements { count_offset: layouts.fields[count], stride, slots: untyped(&in_element) }
        });
        self.infos.push(ClassInfo {
            id: class.as_u32(),
            name: module.classes[class].name.to_string(),
            size: object.size(),
            has_unowned_count: object.has_unowned_count,
            side_slot: object.side_slot,
            slots: untyped(&in_fields),
            elements,
            deinits: Vec::new(),
            destroy: None,
        });
        self.slots.push((in_fields, in_element));
    }

    pub fn id(&self, number: usize) -> ClassId {
        ClassId::from_u32(self.infos[number].id)
    }

    /// The number of a class that has objects.
    pub fn number(&self, class: ClassId) -> Option<usize> {
        self.numbers[class]
    }

    /// The numbers of the classes whose objects a reference to `class` may point at, in ascending order.
    pub fn members(&self, class: ClassId) -> &[usize] {
        &self.members[class]
    }
}

/// The slots as the runtime knows them.
pub fn untyped(slots: &[TypedSlot]) -> Vec<Slot> {
    let counted = |&(offset, reference): &TypedSlot| {
        let strength = match reference.strength {
            Strength::Strong => arclight_runtime::Strength::Strong,
            Strength::Unowned => arclight_runtime::Strength::Unowned,
            Strength::Weak => arclight_runtime::Strength::Weak,
            Strength::Unmanaged => return None,
        };
        Some(Slot { offset, strength })
    };
    slots.iter().filter_map(counted).collect()
}
