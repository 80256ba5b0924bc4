//! Says which field, element or variable lies at an offset that the runtime reports.

use arclight_ir::{ClassId, FieldId, FuncId, GlobalId, LayoutId, Name, Value};
use arclight_runtime::Owner;

use crate::Executable;

/// A slot in the source's terms.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SlotName {
    /// What it is, or is part of.
    pub root: SlotRoot,
    /// The parts of records that lead from there to the slot.
    pub parts: Vec<Name>,
    /// Both as text: `next`, `[3].key`.
    pub text: String,
}

/// Memory that has a name of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SlotRoot {
    /// A field of an object.
    Field(FieldId),
    /// The element of a buffer at this index.
    Element(usize),
    /// A global.
    Global(GlobalId),
    /// The result of an `alloc_stack`.
    Variable(FuncId, Value),
}

impl Executable<'_> {
    /// The slot that lies `offset` bytes into `owner`.
    pub fn slot_name(&self, owner: Owner, offset: usize) -> Option<SlotName> {
        let (module, shapes) = (self.module(), &self.plan.layouts.shapes);
        let (root, mut layout, mut offset) = self.slot_root(owner, offset)?;
        let mut text = match root {
            SlotRoot::Field(field) => module.fields[field].name.to_string(),
            SlotRoot::Element(index) => format!("[{index}]"),
            SlotRoot::Global(global) => module.globals[global].name.to_string(),
            SlotRoot::Variable(function, value) => {
                module.functions[function].values[value].name.as_deref().unwrap_or("a temporary").to_owned()
            }
        };
        let mut parts = Vec::new();
        while let Some(index) = shapes[layout].parts.iter().rposition(|&start| start <= offset) {
            let (name, part) = &module.parts(layout)[index];
            (layout, offset) = (*part, offset - shapes[layout].parts[index]);
            text = format!("{text}.{name}");
            parts.push(name.clone());
        }
        Some(SlotName { root, parts, text })
    }

    /// What holds the slot, its layout, and the slot's offset within it.
    fn slot_root(&self, owner: Owner, offset: usize) -> Option<(SlotRoot, LayoutId, usize)> {
        let (module, layouts) = (self.module(), &self.plan.layouts);
        let within = |root, layout: LayoutId, start: usize| {
            offset
                .checked_sub(start)
                .filter(|&inner| inner < layouts.shapes[layout].size)
                .map(|inner| (root, layout, inner))
        };
        match owner {
            Owner::Globals => module
                .globals
                .iter()
                .find_map(|(id, global)| within(SlotRoot::Global(id), global.layout, self.plan.data.globals[id])),
            Owner::Variable { site, .. } => {
                let (function, inst) = self.locate(site)?;
                let address = *module.functions[function].insts[inst].results.first()?;
                within(SlotRoot::Variable(function, address), module.functions[function].ty(address).pointee()?, 0)
            }
            Owner::Object(object) => {
                let class = ClassId::from_u32(object.class);
                let element = module.classes.get(class)?.element;
                if let Some((element, distance)) = element.zip(offset.checked_sub(layouts.objects[class].size())) {
                    let stride = layouts.shapes[element].size;
                    return Some((SlotRoot::Element(distance.checked_div(stride)?), element, distance % stride));
                }
                let mut fields = module.ancestry(class).flat_map(|class| &module.classes[class].fields);
                fields.find_map(|&field| {
                    within(SlotRoot::Field(field), module.fields[field].layout, layouts.fields[field])
                })
            }
        }
    }
}
