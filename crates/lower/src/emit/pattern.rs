//! Matches a value against a pattern. Variables are bound only once the whole pattern has matched.

use arclight_ir::{Comparison, Value, Values};
use arclight_sema::{CaseId, LocalId, Pattern, PatternKind, Type, VarId};

use super::Emitter;
use super::control::Target;

/// A variable of a pattern.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Variable {
    Local(LocalId),
    Global(VarId),
}

/// The variables of a pattern that has matched, with the parts of the subject that they get.
pub type Matched = Vec<(Variable, Values)>;

impl<'p> Emitter<'_, 'p> {
    /// Hands a temporary on to the variables of `pattern`, and lets go of the rest of it. Jumps to `otherwise`, which is
    /// `None` for a pattern that must match, if it does not match.
    pub fn destructure(&mut self, pattern: &'p Pattern, values: &[Value], otherwise: Option<Target>) {
        let (depth, ordered) = (self.cleanups.len(), self.in_pattern_order(pattern, values));
        self.hold(&ordered);
        let matched = self.match_pattern(pattern, values, otherwise);
        self.cleanups.truncate(depth);
        self.bind(&matched);
        let kept: Values = matched.into_iter().flat_map(|(_, values)| values).collect();
        self.end_except(&ordered, &kept);
    }

    /// Declares the variables in the current scope.
    pub fn bind(&mut self, matched: &Matched) {
        for (variable, values) in matched {
            match *variable {
                Variable::Local(local) => self.declare(local, values),
                Variable::Global(var) => self.initialize_global(var, values),
            }
        }
    }

    /// Continues if `values`, which the caller keeps alive, match `pattern`, and jumps to `otherwise` if not.
    pub fn match_pattern(&mut self, pattern: &'p Pattern, values: &[Value], otherwise: Option<Target>) -> Matched {
        let mut matched = Matched::new();
        self.match_part(pattern, values, otherwise, &mut matched);
        matched
    }

    /// Matches the payload of a value that is known to be the case `case`.
    pub fn match_payload(
        &mut self,
        (ty, case): (Type, CaseId),
        parts: &'p [Pattern],
        values: &[Value],
        otherwise: Option<Target>,
        matched: &mut Matched,
    ) {
        let fields = self.program.payload(case).len();
        if let ([whole], 2..) = (parts, fields) {
            let payload: Values = (0..fields).flat_map(|index| self.case_part(ty, case, values, index)).collect();
            return self.match_part(whole, &payload, otherwise, matched);
        }
        for (index, part) in parts.iter().enumerate().filter(|(_, part)| !matches!(part.kind, PatternKind::Wildcard)) {
            let payload = self.case_part(ty, case, values, index);
            self.match_part(part, &payload, otherwise, matched);
        }
    }

    fn match_part(
        &mut self,
        pattern: &'p Pattern,
        mut values: &[Value],
        otherwise: Option<Target>,
        matched: &mut Matched,
    ) {
        let ty = self.concrete(pattern.ty);
        match (&pattern.kind, otherwise) {
            (PatternKind::Bind(local), _) => matched.push((Variable::Local(*local), values.into())),
            (PatternKind::Global(var), _) => matched.push((Variable::Global(*var), values.into())),
            (PatternKind::Tuple(elements), _) => {
                for (element, part) in elements.iter().zip(self.cx.shape(ty).parts()) {
                    let own = self.split_off(&mut values, part.stored);
                    self.match_part(element, own, otherwise, matched);
                }
            }
            (PatternKind::Case(case, parts), _) => {
                if let Some(otherwise) = otherwise {
                    self.expect_case(ty, *case, values, otherwise);
                }
                self.match_payload((ty, *case), parts, values, otherwise, matched);
            }
            (PatternKind::Some(inner), _) => {
                let payload = match otherwise {
                    Some(otherwise) => self.unwrap_or_jump(ty, values, otherwise),
                    None => self.unwrap(ty, values),
                };
                self.match_part(inner, &payload, otherwise, matched);
            }
            (PatternKind::Cast(inner), _) => {
                let cast = match otherwise {
                    Some(otherwise) => self.pattern_cast(pattern.ty, inner.ty, values, otherwise),
                    None => self.forced_cast(pattern.ty, inner.ty, values),
                };
                self.match_part(inner, &cast, otherwise, matched);
            }
            (PatternKind::Nil, Some(otherwise)) => {
                let is_some = self.is_some(ty, values);
                self.expect(is_some, false, otherwise, &[]);
            }
            (PatternKind::Bool(expected), Some(otherwise)) => self.expect(values[0], *expected, otherwise, &[]),
            (PatternKind::Integer(expected), Some(otherwise)) => {
                let is_equal = self.compare_with(Comparison::Eq, values[0], *expected as i64);
                self.expect(is_equal, true, otherwise, &[]);
            }
            (PatternKind::Test(local, test), Some(otherwise)) => {
                self.set_binding(*local, super::local::Binding::Values(values.into()));
                self.expect_true(test, otherwise);
            }
            (PatternKind::Wildcard, _) | (_, None) => {}
        }
    }
}

/// Whether a pattern only names or ignores parts, and tests nothing.
pub fn is_plain(pattern: &Pattern) -> bool {
    match &pattern.kind {
        PatternKind::Tuple(parts) => parts.iter().all(is_plain),
        kind => matches!(kind, PatternKind::Bind(_) | PatternKind::Wildcard),
    }
}
