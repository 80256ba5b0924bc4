//! Matches a call's arguments to parameters by their labels.

use std::ops::Range;

use smallvec::SmallVec;

use super::*;

/// For each parameter, the arguments that it takes: none for a default, several if it is variadic.
pub type Slots = SmallVec<[Range<usize>; 3]>;

pub enum LabelError {
    /// The parameter that has no argument.
    Missing(usize),
    /// The first argument that has no parameter.
    Extra(usize),
    Mislabelled {
        argument: usize,
        param: usize,
    },
}

impl Checker<'_> {
    pub fn match_labels(&self, entity: Entity, args: &[Arg]) -> Result<Slots, LabelError> {
        let params = &self.program.entity_signature(entity).params;
        let mut slots = Slots::with_capacity(params.len());
        let mut next = 0;
        for (index, param) in params.iter().enumerate() {
            let takes = args.get(next).is_some_and(|arg| match arg.label {
                None if arg.is_trailing => {
                    !is_optional(param) || self.takes_trailing_closure(&params[index..], &args[next..])
                }
                label => label == param.label,
            });
            let start = next;
            next += usize::from(takes);
            if takes && param.is_variadic {
                next += args[next..].iter().take_while(|arg| arg.label.is_none() && !arg.is_trailing).count();
            } else if !takes && !is_optional(param) {
                let is_for_later =
                    |arg: &Arg| params[index + 1..].iter().any(|later| later.label == arg.label && arg.label.is_some());
                return Err(match args.get(next) {
                    Some(arg) if !is_for_later(arg) => LabelError::Mislabelled { argument: next, param: index },
                    _ => LabelError::Missing(index),
                });
            }
            slots.push(start..next);
        }
        if next < args.len() { Err(LabelError::Extra(next)) } else { Ok(slots) }
    }

    /// A parameter that may be left out takes the first trailing closure, unless a later one needs it.
    fn takes_trailing_closure(&self, params: &[Param], args: &[Arg]) -> bool {
        let later = params[1..].iter().take_while(|param| args.get(1).is_none_or(|next| next.label != param.label));
        self.takes_closure(&params[0]) && later.into_iter().all(is_optional)
    }

    fn takes_closure(&self, param: &Param) -> bool {
        let (ty, _) = self.solver.strip_optionals(self.program.argument_type(param));
        self.program.as_function(ty).is_some()
    }

    /// Swift 5 also gives a lone trailing closure to the last parameter that can take it, if that is another one.
    pub(super) fn match_backward(&self, entity: Entity, args: &[Arg], forward: &Slots) -> Option<Slots> {
        let last = args.len().checked_sub(1).filter(|&last| args[last].is_trailing && args[last].label.is_none())?;
        let params = &self.program.entity_signature(entity).params;
        let first = forward.iter().position(|slot| slot.contains(&last)).filter(|&it| is_optional(&params[it]))?;
        let later = params.iter().rposition(|param| self.takes_closure(param)).filter(|&later| later > first)?;
        let mut slots = forward.clone();
        slots[first].end = last;
        slots[first + 1..later].fill(last..last);
        slots[later] = last..last + 1;
        Some(slots)
    }
}

impl FunctionType {
    /// The slots for a call of a function value with `count` arguments. A variadic parameter takes all that are spare.
    pub(in crate::check) fn slots(&self, count: usize) -> Option<Slots> {
        let variadic = self.params.iter().position(|param| param.is_variadic);
        let spare = count.checked_sub(self.params.len() - usize::from(variadic.is_some()))?;
        let mut next = 0;
        let slot = |index| {
            let start = next;
            next += if Some(index) == variadic { spare } else { 1 };
            start..next
        };
        (variadic.is_some() || spare == 0).then(|| (0..self.params.len()).map(slot).collect())
    }
}

fn is_optional(param: &Param) -> bool {
    param.default.is_some() || param.is_variadic
}
