//! The shapes of enums: a tag with payload slots that the cases share, or one reference if any case is indirect.

use std::rc::Rc;

use arclight_ir::{self as ir, ClassId, ClassKind, FieldId};
use arclight_sema::{CaseId, NominalId, Type};
use itertools::Itertools;

use super::shape::{Form, Shape};
use crate::context::Lowering;

/// How an enum tells its cases apart and holds their payloads.
pub struct EnumForm {
    /// The type of the first leaf, which holds the case's index. An indirect enum, or one with a single case, has none.
    pub tag: Option<ir::Type>,
    pub cases: Vec<CaseForm>,
}

/// Where one case's payload is.
pub enum CaseForm {
    /// For each leaf of the payload, the enum's leaf that holds it. The other leaves are zero.
    Inline(Vec<usize>),
    /// In an object; see [`Lowering::case_box`].
    Boxed,
    /// Nowhere: the reference is this negative word.
    Immediate(i64),
}

/// A leaf that several cases may use.
struct Slot {
    leaf: ir::Type,
    classes: Vec<ClassId>,
}

impl Slot {
    fn holds(&self, leaf: ir::Type) -> bool {
        self.leaf.fits(leaf)
    }
}

impl Lowering<'_> {
    pub(super) fn enum_shape(&mut self, ty: Type, id: NominalId) -> Shape {
        let cases = self.program.cases(id);
        if cases.iter().any(|&case| self.program.case(case).is_indirect) {
            self.indirect_shape(ty, cases)
        } else {
            self.tagged_shape(ty, cases)
        }
    }

    fn indirect_shape(&mut self, ty: Type, cases: &[CaseId]) -> Shape {
        let form = |(index, &case): (usize, &CaseId)| match self.program.payload(case) {
            [] => CaseForm::Immediate(-1 - index as i64),
            _ => CaseForm::Boxed,
        };
        let cases: Vec<_> = cases.iter().enumerate().map(form).collect();
        let class = self.class(ty);
        let has_immediates = cases.iter().any(|case| matches!(case, CaseForm::Immediate(_)));
        let leaf = if has_immediates { ir::Type::nullable(class) } else { ir::Type::object(class) };
        Shape { form: Form::Enum(Rc::new(EnumForm { tag: None, cases })), ..self.leaf_shape(leaf) }
    }

    fn tagged_shape(&mut self, ty: Type, cases: &[CaseId]) -> Shape {
        let tag = match cases.len() {
            0 | 1 => None,
            2..=128 => Some(ir::Type::I8),
            _ => Some(ir::Type::I32),
        };
        let first_slot = usize::from(tag.is_some());
        let (mut slots, mut forms) = (Vec::new(), Vec::new());
        for &case in cases {
            let mut leaves = Vec::new();
            for field in self.program.payload_types(ty, case) {
                leaves.extend(&self.shape(field).leaves);
            }
            forms.push(CaseForm::Inline(place(&leaves, &mut slots).iter().map(|slot| first_slot + slot).collect()));
        }
        let payload = slots.iter().enumerate().map(|(index, slot)| self.slot_leaf(ty, index, slot)).collect_vec();
        let names =
            tag.map(|_| "tag".to_owned()).into_iter().chain((0..payload.len()).map(|index| format!("_{index}")));
        let leaves = tag.into_iter().chain(payload).collect_vec();
        let layout = match leaves[..] {
            [leaf] => self.module.slot(leaf),
            _ => {
                let parts = names.zip(&leaves).map(|(name, &leaf)| (name.into(), self.module.slot(leaf))).collect();
                self.record(ty, parts)
            }
        };
        Shape { leaves, layout, never_nil: None, form: Form::Enum(Rc::new(EnumForm { tag, cases: forms })) }
    }

    fn slot_leaf(&mut self, ty: Type, index: usize, slot: &Slot) -> ir::Type {
        let (Some(reference), [_, _, ..]) = (slot.leaf.reference(), &slot.classes[..]) else { return slot.leaf };
        let union = self.add_class(&format!("{} payload {index}", self.program.type_name(ty)), ClassKind::Union);
        for &member in &slot.classes {
            self.module.classes[member].unions.push(union);
        }
        ir::Type::Ref(ir::RefType { class: union, ..reference })
    }

    /// The class that holds the payload of a case of an indirect enum, and a field for each part of the payload.
    pub fn case_box(&mut self, ty: Type, case: CaseId) -> (ClassId, Vec<FieldId>) {
        let program = self.program;
        if !self.classes.case_boxes.contains_key(&(ty, case)) {
            let class =
                self.add_class(&format!("{}.{}", program.type_name(ty), program.case(case).name), ClassKind::Box);
            let union = self.class(ty);
            self.module.classes[class].unions.push(union);
            self.module.classes[class].span = self.position(program.case(case).span);
            for (index, (element, part)) in
                program.payload(case).iter().zip(program.payload_types(ty, case)).enumerate()
            {
                self.add_field(class, &element.label.map_or(index.to_string(), |label| label.to_string()), part.into());
            }
            self.classes.case_boxes.insert((ty, case), class);
        }
        let class = self.classes.case_boxes[&(ty, case)];
        (class, self.module.classes[class].fields.clone())
    }
}

/// Finds or adds a slot for each leaf of one payload. References keep their order, since slots are released in order.
fn place(leaves: &[ir::Type], slots: &mut Vec<Slot>) -> Vec<usize> {
    let (mut is_used, mut next_reference) = (vec![false; slots.len()], 0);
    let mut place_leaf = |&leaf: &ir::Type| {
        let start = if leaf.is_counted() { next_reference } else { 0 };
        let free = (start..slots.len()).find(|&index| !is_used[index] && slots[index].holds(leaf));
        let index = free.unwrap_or_else(|| {
            slots.push(Slot { leaf: leaf.or_nil(), classes: Vec::new() });
            is_used.push(false);
            slots.len() - 1
        });
        is_used[index] = true;
        if leaf.is_counted() {
            next_reference = index + 1;
        }
        if let Some(reference) = leaf.reference().filter(|reference| !slots[index].classes.contains(&reference.class)) {
            slots[index].classes.push(reference.class);
        }
        index
    };
    leaves.iter().map(&mut place_leaf).collect()
}
