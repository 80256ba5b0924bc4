//! The bytes of a value in memory, as pointers see them.

use std::rc::Rc;

use arclight_ir::{Extent, LayoutId};
use arclight_sema::{Strength, Type};

use super::Form;
use crate::context::Lowering;

impl Lowering<'_> {
    /// How a value of type `ty` lies in memory here.
    pub fn stored_extent(&mut self, ty: Type) -> Rc<Extent> {
        let layout = self.shape(ty).layout;
        self.extent(layout)
    }

    fn extent(&mut self, layout: LayoutId) -> Rc<Extent> {
        if let Some(extent) = self.shapes.extents.get(&layout) {
            return extent.clone();
        }
        let parts: Vec<_> = self.module.parts(layout).iter().map(|part| part.1).collect();
        let extent = match self.module.slot_type(layout) {
            Some(leaf) => Extent::of_slot(leaf),
            None => Extent::of_record(parts.into_iter().map(|part| self.extent(part)).map(|it| (it.size, it.align))),
        };
        self.shapes.extents.entry(layout).or_insert(Rc::new(extent)).clone()
    }

    /// Refuses the program unless raw memory may be taken for a `ty`, or the other way round.
    pub fn require_swift_layout(&mut self, ty: Type) {
        if !self.has_swift_layout(ty) {
            self.refuse(
                format!("treating '{}' as raw bytes is not supported", self.program.display_type(ty)),
                "it works for numbers, pointers, references, enums without payloads, and structs of those; \
                 a typed pointer from 'allocate(capacity:)' can hold anything",
            );
        }
    }

    /// Whether each number, pointer and reference in a `ty` is where swiftc would put it.
    fn has_swift_layout(&mut self, ty: Type) -> bool {
        let (shape, extent) = (self.shape(ty), self.stored_extent(ty));
        let Some(swift) =
            self.swift_layout(ty).filter(|swift| swift.size.next_multiple_of(swift.alignment) == extent.size)
        else {
            return false;
        };
        match &shape.form {
            Form::Number(_) | Form::Atom => !self.is_struct_with_deinit(ty),
            // The library's own types have no offsets: their bytes mean nothing to a program.
            Form::Aggregate { .. } if swift.offsets.is_empty() => true,
            Form::Aggregate { parts, transparent } => {
                (*transparent || swift.offsets == extent.parts)
                    && parts
                        .iter()
                        .all(|part| part.stored.strength != Strength::Strong || self.has_swift_layout(part.stored.ty))
            }
            &Form::Optional { payload, tagged } => !tagged && self.has_swift_layout(payload),
            Form::Enum(form) => shape.leaves.len() == usize::from(form.tag.is_some()),
        }
    }
}
