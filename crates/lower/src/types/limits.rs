//! Refuses types that are too large to name, or too wide to flatten, before any code is built around them.

use arclight_sema::{NominalKind, Type, TypeKind};

use crate::context::Lowering;

const MAX_NESTED_VALUES: usize = 10_000;
const MAX_LEAVES: usize = 8192;

/// The limit that a type exceeds.
enum Excess {
    Size,
    Nesting,
    Width(Type),
}

impl Lowering<'_> {
    /// Whether values of type `ty` can be lowered. If not, the program is refused.
    pub fn admit(&mut self, ty: Type) -> bool {
        self.width(ty, 0).map_err(|excess| self.refuse_type(excess)).is_ok()
    }

    /// Whether `ty` can be written out in a name. If not, the program is refused.
    pub fn admit_name(&self, ty: Type) -> bool {
        let is_oversized = self.program.is_oversized(ty);
        if is_oversized {
            self.refuse_type(Excess::Size);
        }
        !is_oversized
    }

    /// Whether a value of type `ty` has about `leaves` leaves at most.
    pub fn is_narrower(&mut self, ty: Type, leaves: usize) -> bool {
        self.width(ty, 0).is_ok_and(|width| width <= leaves)
    }

    /// About how many leaves `ty` has, when it lies `nesting` levels within another value.
    fn width(&mut self, ty: Type, nesting: usize) -> Result<usize, Excess> {
        if let Some(&width) = self.shapes.widths.get(&ty) {
            return Ok(width);
        }
        if self.program.is_oversized(ty) {
            return Err(Excess::Size);
        }
        if nesting > MAX_NESTED_VALUES {
            return Err(Excess::Nesting);
        }
        let alternatives = self.inline_parts(ty);
        let mut widest = 0;
        for parts in &alternatives {
            widest = widest.max(parts.iter().map(|&part| self.width(part, nesting + 1)).sum::<Result<usize, _>>()?);
        }
        let width = (widest + usize::from(alternatives.len() > 1)).max(1);
        if width > MAX_LEAVES {
            return Err(Excess::Width(ty));
        }
        self.shapes.widths.insert(ty, width);
        Ok(width)
    }

    /// The types that a value of type `ty` holds inline: one list for a struct or tuple, and one for each case.
    fn inline_parts(&self, ty: Type) -> Vec<Vec<Type>> {
        let program = self.program;
        match *program.kind(ty) {
            TypeKind::Tuple(_) => vec![program.kind(ty).parts()],
            TypeKind::Nominal(id, _) if program.nominal(id).kind == NominalKind::Struct => {
                vec![program.fields(id).iter().map(|&field| program.field_type(ty, field)).collect()]
            }
            TypeKind::Nominal(id, _) if !program.cases(id).iter().any(|&case| program.case(case).is_indirect) => {
                program.cases(id).iter().map(|&case| program.payload_types(ty, case)).collect()
            }
            _ => Vec::new(),
        }
    }

    fn refuse_type(&self, excess: Excess) {
        match excess {
            Excess::Size => self.refuse(
                "a type this large, once its generic arguments are filled in, is not supported".into(),
                "wrap part of it in a struct, or hold it as an existential such as 'Any'",
            ),
            Excess::Nesting => self.refuse(
                format!("types that hold one another more than {MAX_NESTED_VALUES} levels deep are not supported"),
                "hold one of them as an existential such as 'Any'",
            ),
            Excess::Width(ty) => self.refuse(
                format!(
                    "'{}' holds more than {MAX_LEAVES} values inline, which is not supported",
                    self.program.display_type(ty)
                ),
                "keep some of them in an array or a class",
            ),
        }
    }
}
