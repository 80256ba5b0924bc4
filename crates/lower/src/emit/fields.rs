//! The one description of what a value is made of, which serves printing, `Mirror` and `dump`.

use arclight_ir::{Value, Values};
use arclight_sema::{CaseId, Name, TupleElement, Type, TypeKind};

use super::Emitter;
use super::invoke::Operand;

/// A stored property, an element of a tuple, or the payload of a case.
pub struct Field {
    pub label: Option<Name>,
    pub value: Operand,
}

impl Emitter<'_, '_> {
    /// The elements of a tuple, or the stored properties that a struct or class itself declares, in order. The current
    /// scope holds them.
    pub fn fields(&mut self, ty: Type, mut values: &[Value]) -> Vec<Field> {
        let program = self.program;
        let mut fields = Vec::new();
        match *program.kind(ty) {
            TypeKind::Tuple(ref elements) => {
                for element in elements {
                    let own = self.split_off(&mut values, element.ty);
                    fields.push(Field { label: element.label, value: Operand::value(element.ty, own.into()) });
                }
            }
            TypeKind::Nominal(id, _) => {
                for &var in program.fields(id) {
                    let whole = Operand::value(ty, values.into());
                    let place = self.field_place(whole.into(), ty, var);
                    let value = Operand::value(self.stored_at(&place).ty, self.held_value(&place));
                    fields.push(Field { label: Some(program.var(var).name), value });
                }
            }
            _ => {}
        }
        fields
    }

    /// The payload of a value that is the case `case`, under the case's name. Several parts, or one with a label, make
    /// a tuple.
    pub fn payload(&mut self, ty: Type, case: CaseId, values: &[Value]) -> Option<Field> {
        let (declared, types) = (self.program.payload(case), self.program.payload_types(ty, case));
        let whole = match declared {
            [] => return None,
            [only] if only.label.is_none() => types[0],
            _ => {
                let element = |(declared, &ty): (&TupleElement, &Type)| TupleElement { label: declared.label, ty };
                self.program.intern(TypeKind::Tuple(declared.iter().zip(&types).map(element).collect()))
            }
        };
        let leaves: Values = (0..types.len()).flat_map(|index| self.case_part(ty, case, values, index)).collect();
        Some(Field { label: Some(self.program.case(case).name), value: Operand::value(whole, leaves) })
    }
}
