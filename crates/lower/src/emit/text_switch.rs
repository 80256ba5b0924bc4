//! A `switch` over string or character literals, as a binary search.
//!
//! Equal strings have the same *key*, a word that the library's `_switchKey` computes. The search finds the alternatives
//! whose literal has the subject's key, and only those go on to compare the whole text.

use std::collections::BTreeMap;

use arclight_ir::{Block, Comparison, Value};
use arclight_sema::{Callee, ExprKind, Pattern, PatternKind, Type};

use super::Emitter;
use super::invoke::Operand;
use super::switch::{Alternative, MIN_CASES_FOR_TABLE};
use super::text::MAX_INLINE_BYTES;

/// So few keys are tried one after another.
const MAX_KEYS_IN_TURN: usize = 4;

impl Emitter<'_, '_> {
    /// Takes over the leading alternatives that are ASCII literals, if there are enough. They were chained in order.
    pub(super) fn dispatch_by_text(&mut self, ty: Type, subject: &[Value], alternatives: &mut [Alternative]) -> bool {
        if !["String", "Character"].iter().any(|name| self.cx.prelude_args(ty, name).is_some()) {
            return false;
        }
        let keys: Vec<_> =
            alternatives.iter().map_while(|each| self.ascii_literal(each.pattern, ty)).map(key).collect();
        let literals = &mut alternatives[..keys.len()];
        let Some(rest) = literals.last().and_then(|last| last.next).filter(|_| keys.len() >= MIN_CASES_FOR_TABLE)
        else {
            return false;
        };
        let mut first = BTreeMap::new();
        for (alternative, key) in literals.iter_mut().zip(keys).rev() {
            alternative.next = first.insert(key, alternative.entry).or(Some(rest));
        }
        // A character is its text and nothing else.
        let text = Operand::value(self.cx.prelude_type("String"), subject.into());
        let key = self.call_prelude("_switchKey", &[text])[0];
        self.search(key, &Vec::from_iter(first), rest);
        true
    }

    /// The text of a pattern that is a literal of the subject's type, matched by the library's `~=`. ASCII is its own
    /// normal form.
    fn ascii_literal<'e>(&self, pattern: &'e Pattern, ty: Type) -> Option<&'e str> {
        let PatternKind::Test(_, test) = &pattern.kind else { return None };
        let ExprKind::Call(call) = &test.kind else { return None };
        let Callee::Func(operator, _) = &call.callee else { return None };
        let literal = call.args.first()?.expr();
        let ExprKind::String(text) = &literal.kind else { return None };
        (self.program.func(operator.func).in_prelude && self.concrete(literal.ty) == ty && text.is_ascii())
            .then_some(text)
    }

    /// Jumps to the block of `key` among `entries`, which are sorted, or else to `otherwise`.
    fn search(&mut self, key: Value, entries: &[(i64, Block)], otherwise: Block) {
        if entries.len() <= MAX_KEYS_IN_TURN {
            for &(candidate, block) in entries {
                let (is_found, next) = (self.compare_with(Comparison::Eq, key, candidate), self.label());
                self.branch(is_found, block, next);
                self.enter(next);
            }
            return self.br(otherwise, &[]);
        }
        let (lower, upper) = entries.split_at(entries.len() / 2);
        let (is_lower, halves) = (self.compare_with(Comparison::Slt, key, upper[0].0), [self.label(), self.label()]);
        self.branch(is_lower, halves[0], halves[1]);
        for (block, entries) in halves.into_iter().zip([lower, upper]) {
            self.enter(block);
            self.search(key, entries, otherwise);
        }
    }
}

/// What `_switchKey` gives for a text in normal form.
fn key(text: &str) -> i64 {
    let word = |bytes: &[u8]| bytes.iter().take(8).rev().fold(0, |word, &byte| word << 8 | i64::from(byte));
    match text.len() {
        ..=MAX_INLINE_BYTES => word(text.as_bytes()),
        length => word(&text.as_bytes()[length - 8..]) ^ length as i64,
    }
}
