//! What a pointer parameter takes besides its own type: `&variable`, an array, a string, or a pointer that can do more.

use super::propagate::{Progress, Simplified};
use super::*;

impl Checker<'_> {
    /// The pointer that `ty` is, or is an optional of.
    pub(super) fn pointer_parameter(&self, ty: Type) -> Option<PointerType> {
        self.program.as_pointer(self.solver.shallow(self.solver.optional_payload(ty).unwrap_or(ty)))
    }

    pub(super) fn convert_to_pointer(&mut self, is_inout: bool, blame: Blame) -> Simplified {
        let (program, mismatch) = (self.program, Err(Fault::Mismatch(blame)));
        let Some(target) = self.pointer_parameter(blame.to) else { return mismatch };
        let literals = self.solver.literals(blame.from);
        if literals.iter().any(|kind| kind.default_type() == Some(Known::String)) {
            self.solver.unify(blame.from, program.string_type());
        } else if literals.contains(Literal::Array) {
            let element = target.pointee.unwrap_or_else(|| self.solver.fresh());
            self.solver.unify(blame.from, program.known_type(Known::Array, &[element]));
        } else if self.solver.is_unknown(blame.from) && !self.solver.is_literal(blame.from) {
            return Ok(Progress::Waiting);
        }
        let from = self.solver.shallow(blame.from);
        let element = program.known_args(Known::Array, from).map(|args| args[0]);
        let source = match self.solver.optional_payload(blame.to) {
            Some(_) => self.pointer_parameter(from),
            None => program.as_pointer(from),
        };
        let points_at = |this: &mut Self, ty| target.pointee.is_none_or(|pointee| this.solver.unify(pointee, ty));
        let fits = match (element, source) {
            _ if is_inout => element.is_some_and(|element| points_at(self, element)) || points_at(self, from),
            (Some(element), _) => !target.is_mutable && points_at(self, element),
            (_, Some(source)) if source.is_stronger_than(target) => source.pointee.is_none_or(|ty| points_at(self, ty)),
            _ if from == program.string_type() => {
                let bytes = ["Int8", "UInt8"].into_iter().filter_map(|name| program.prelude_nominal(name));
                !target.is_mutable && bytes.map(|id| program.self_type(id)).any(|byte| points_at(self, byte))
            }
            _ => return self.convert_type(from, blame.to, blame).map(|()| Progress::Solved),
        };
        self.system.score += Score::TO_POINTER;
        if fits { Ok(Progress::Solved) } else { mismatch }
    }
}
