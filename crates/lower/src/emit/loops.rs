//! Loops. `for`-`in` over a range of integers or an array counts, and makes no iterator.

use arclight_ir::{BinaryOp, Comparison, Mutability, Value};
use arclight_sema::{
    Block, Condition, Conversion, Expr, ExprKind, ForLoop, JumpTarget, Pattern, PatternKind, Type, TypeKind,
};

use super::Emitter;
use super::control::Target;
use super::invoke::Operand;
use super::pattern::is_plain;

/// Where `continue` and `break` go.
#[derive(Clone, Copy)]
struct LoopTargets {
    next: Target,
    exit: Target,
}

impl<'p> Emitter<'_, 'p> {
    fn loop_targets(&mut self, target: JumpTarget) -> LoopTargets {
        let (next, exit) = (self.target(), self.target());
        self.frame_mut().continues.insert(target, next);
        self.frame_mut().breaks.insert(target, exit);
        LoopTargets { next, exit }
    }

    pub fn while_loop(&mut self, target: JumpTarget, conditions: &'p [Condition], body: &'p Block) {
        let LoopTargets { next, exit } = self.loop_targets(target);
        self.fall_into(next.block, &[]);
        self.scope(|this| {
            this.conditions(conditions, exit);
            if !this.reached.contains(&exit.block) {
                this.keep_loop_exit();
            }
            this.block(body);
        });
        self.br(next.block, &[]);
        self.enter(exit.block);
    }

    pub fn repeat_loop(&mut self, target: JumpTarget, body: &'p Block, condition: &'p Expr) {
        let (LoopTargets { next, exit }, start, finished) = (self.loop_targets(target), self.label(), self.target());
        self.fall_into(start, &[]);
        self.block(body);
        self.fall_into(next.block, &[]);
        self.expect_true(condition, finished);
        if !self.reached.contains(&finished.block) {
            self.keep_loop_exit();
        }
        self.br(start, &[]);
        self.enter(finished.block);
        self.fall_into(exit.block, &[]);
    }

    pub fn for_loop(&mut self, for_loop: &'p ForLoop) {
        self.scope(|this| {
            let Some((sequence, ty)) = this.sequence_of(for_loop) else { return this.iterator_loop(for_loop) };
            let bound = |name| this.cx.prelude_args(ty, name).map(|args| args[0]);
            let (is_array, half_open, closed) = (bound("Array").is_some(), bound("Range"), bound("ClosedRange"));
            match half_open.or(closed).and_then(|bound| this.cx.shape(bound).number()) {
                Some(number) => {
                    let bounds = this.expr(sequence);
                    let is_less = if number.is_signed { Comparison::Slt } else { Comparison::Ult };
                    match half_open {
                        Some(_) => this.count_up_to(for_loop, bounds[0], bounds[1], is_less, |_, index| vec![index]),
                        None => this.count_through(for_loop, bounds[0], bounds[1]),
                    }
                }
                None if is_array => {
                    let values = this.expr(sequence);
                    let array = this.held_operand(ty, values);
                    this.array_loop(for_loop, &array);
                }
                None => this.iterator_loop(for_loop),
            }
        });
    }

    /// What a loop goes over, and its type.
    fn sequence_of(&self, for_loop: &'p ForLoop) -> Option<(&'p Expr, Type)> {
        let mut make_iterator = &for_loop.make_iterator;
        while let ExprKind::Convert(Conversion::Reinterpret, inner) = &make_iterator.kind {
            make_iterator = inner;
        }
        let ExprKind::Call(call) = &make_iterator.kind else { return None };
        let sequence = call.receiver.as_ref()?.expr();
        Some((sequence, self.concrete(sequence.ty)))
    }

    fn array_loop(&mut self, for_loop: &'p ForLoop, array: &Operand) {
        let (ty, buffer) = (self.buffer_type(array.ty), array.values[0]);
        let (zero, count) = (self.int(0), self.buffer_count(ty, buffer, Mutability::Immutable));
        self.count_up_to(for_loop, zero, count, Comparison::Slt, |this, index| {
            this.buffer_element(ty, buffer, index, Mutability::Immutable).to_vec()
        });
    }

    fn count_up_to(
        &mut self,
        for_loop: &'p ForLoop,
        start: Value,
        end: Value,
        is_less: Comparison,
        element: impl FnOnce(&mut Self, Value) -> Vec<Value>,
    ) {
        let (targets, header) = (self.loop_targets(for_loop.target), self.b.block(&[self.b.function.ty(start)]));
        let index = self.fall_into(header, &[start])[0];
        let has_more = self.b.compare(is_less, index, end);
        self.expect(has_more, true, targets.exit, &[]);
        let element = element(self, index);
        self.iteration(for_loop, &element, false, targets);
        self.advance(index, header, targets);
    }

    /// A closed range is never empty, and its end may be the greatest value of its type.
    fn count_through(&mut self, for_loop: &'p ForLoop, start: Value, last: Value) {
        let (targets, header) = (self.loop_targets(for_loop.target), self.b.block(&[self.b.function.ty(start)]));
        let index = self.fall_into(header, &[start])[0];
        self.iteration(for_loop, &[index], false, targets);
        let is_last = self.b.compare(Comparison::Eq, index, last);
        self.expect(is_last, false, targets.exit, &[]);
        self.advance(index, header, targets);
    }

    fn advance(&mut self, index: Value, header: arclight_ir::Block, targets: LoopTargets) {
        let one = self.b.constant(self.b.function.ty(index), 1);
        let following = self.b.binary(BinaryOp::Add, index, one);
        self.br(header, &[following]);
        self.enter(targets.exit.block);
    }

    fn iterator_loop(&mut self, for_loop: &'p ForLoop) {
        let iterator = self.expr(&for_loop.make_iterator);
        self.declare(for_loop.iterator, &iterator);
        let (targets, header) = (self.loop_targets(for_loop.target), self.label());
        self.fall_into(header, &[]);
        let next = self.expr(&for_loop.next);
        let element = self.unwrap_or_jump(self.concrete(for_loop.next.ty), &next, targets.exit);
        self.iteration(for_loop, &element, true, targets);
        self.br(header, &[]);
        self.enter(targets.exit.block);
    }

    /// Hands `element` on to one run of the body, and continues where the next run is prepared. Unless it
    /// `is_fresh`, the sequence keeps it alive too.
    fn iteration(&mut self, for_loop: &'p ForLoop, element: &[Value], is_fresh: bool, targets: LoopTargets) {
        let header = self.b.span;
        self.scope(|this| {
            if is_fresh && is_plain(&for_loop.pattern) {
                let matched = this.match_pattern(&for_loop.pattern, element, None);
                this.bind(&matched);
                this.hold_ignored(this.concrete(for_loop.pattern.ty), &for_loop.pattern, element);
            } else {
                this.destructure(&for_loop.pattern, element, Some(targets.next));
            }
            if let Some(filter) = &for_loop.filter {
                this.expect_true(filter, targets.next);
            }
            this.block(&for_loop.body);
        });
        self.fall_into(targets.next.block, &[]);
        self.b.span = header;
    }

    /// Holds what the `_`s of a plain pattern ignore. A tuple's elements are held one by one, so they die last to first.
    fn hold_ignored(&mut self, ty: Type, pattern: &Pattern, mut values: &[Value]) {
        match (&pattern.kind, self.program.kind(ty)) {
            (PatternKind::Bind(_), _) => {}
            (kind, TypeKind::Tuple(elements)) => {
                for (index, element) in elements.iter().enumerate() {
                    let part = if let PatternKind::Tuple(parts) = kind { &parts[index] } else { pattern };
                    let own = self.split_off(&mut values, element.ty);
                    self.hold_ignored(element.ty, part, own);
                }
            }
            _ => {
                self.hold(values);
            }
        }
    }
}
