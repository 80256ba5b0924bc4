//! The arms of a `switch` or a `catch`.

use arclight_ir::{Block, Edge, Op, Value, Values};
use arclight_sema::{Arm, Expr, JumpTarget, Pattern, PatternKind, Type};
use rustc_hash::FxHashMap;

use super::Emitter;
use super::control::Target;
use super::pattern::{Matched, Variable, is_plain};

/// With fewer cases, comparing the tag with each is as fast as a jump table.
pub(super) const MIN_CASES_FOR_TABLE: usize = 4;

/// One pattern of an arm, and the blocks around its test.
pub(super) struct Alternative<'p> {
    pub pattern: &'p Pattern,
    guard: Option<&'p Expr>,
    pub entry: Block,
    /// Where to go if it does not match; `None` if nothing else can.
    pub next: Option<Block>,
    /// Whether only values of the pattern's own case come here.
    is_case_known: bool,
}

/// What the arms are tried on, and where they end.
#[derive(Clone, Copy)]
struct Subject<'v> {
    ty: Type,
    values: &'v [Value],
    done: Target,
    kind: SubjectKind,
}

#[derive(Clone, Copy)]
enum SubjectKind {
    /// `exit` is where an arm ends that has let go of the subject.
    Switch {
        target: JumpTarget,
        exit: Target,
        /// Whether the subject needs holding, which is then the latest cleanup.
        is_held: bool,
    },
    Catch,
}

impl<'p> Emitter<'_, 'p> {
    pub fn switch(&mut self, target: JumpTarget, subject: &'p Expr, arms: &'p [Arm]) {
        let exit = self.target();
        self.scope(|this| {
            let subject = this.operand_as(subject, Type::ANY);
            let (done, kind) = (this.target(), SubjectKind::Switch { target, exit, is_held: subject.hold.is_some() });
            this.arms(Subject { ty: subject.ty, values: &subject.values, done, kind }, arms, None);
            this.enter(done.block);
        });
        if self.reached.contains(&exit.block) {
            self.fall_into(exit.block, &[]);
        }
    }

    /// Matches the thrown `error` against `arms`, and throws it on if none takes it.
    pub fn catch(&mut self, error: &[Value], arms: &'p [Arm], done: Target) {
        self.scope(|this| {
            this.hold(error);
            let unmatched = this.label();
            let subject = Subject { ty: this.cx.error_type(), values: error, done, kind: SubjectKind::Catch };
            this.arms(subject, arms, Some(unmatched));
            this.enter(unmatched);
            this.throw(error);
        });
    }

    /// Runs the first arm that matches. Without `unmatched`, the arms are exhaustive.
    fn arms(&mut self, subject: Subject, arms: &'p [Arm], unmatched: Option<Block>) {
        let mut alternatives = self.dispatch(subject.ty, subject.values, arms, unmatched).into_iter();
        let mut body: Option<Block> = None;
        for arm in arms {
            // As in swiftc, a case that can be entered in several ways runs after the subject is released.
            let is_shared = arm.patterns.len() > 1 || body.is_some();
            // The variables of a case that tests nothing take their parts of the subject, and leave it the rest.
            let takes_parts = !is_shared && matches!(&arm.patterns[..], [(pattern, None)] if is_plain(pattern));
            let pending = self.cleanups.len();
            let (entry_depth, body_depth, done) = match subject.kind {
                SubjectKind::Switch { exit, .. } if is_shared && exit.depth < pending => (exit.depth, exit.depth, exit),
                SubjectKind::Switch { exit, is_held: true, .. } if takes_parts => (pending, pending - 1, exit),
                _ => (pending, pending, subject.done),
            };
            let (mut variables, mut unbound): (Option<Matched>, _) = (None, Values::from(subject.values));
            for alternative in alternatives.by_ref().take(arm.patterns.len()) {
                let mut matched = self.alternative(subject.ty, subject.values, &alternative);
                let order = variables.get_or_insert_with(|| matched.clone());
                matched.sort_by_key(|(variable, _)| order.iter().position(|(first, _)| first == variable));
                let block = *body.get_or_insert_with(|| self.block_for(&matched));
                let values: Vec<_> = matched.into_iter().flat_map(|(_, values)| values).collect();
                unbound.retain(|value| !values.contains(value));
                self.jump(Target { block, depth: entry_depth }, &values);
            }
            let params = self.enter(body.expect("an arm has a pattern"));
            let (mut matched, mut rest) = (variables.unwrap_or_default(), &params[..]);
            for (_, values) in &mut matched {
                *values = rest.split_off(..values.len()).expect("a parameter for each leaf").into();
            }
            let (next, mut exits) = (self.label(), self.exits);
            if let SubjectKind::Switch { target, exit, .. } = subject.kind {
                self.frame_mut().breaks.insert(target, done);
                exits.falls_through = Some(Target { block: next, depth: exit.depth });
            }
            let released = self.cleanups.split_off(body_depth);
            self.with_exits(exits, |this| {
                this.scope(|this| {
                    if body_depth < entry_depth {
                        this.hold(&unbound);
                    }
                    this.bind(&matched);
                    this.block(&arm.body);
                });
            });
            self.jump(done, &[]);
            self.cleanups.extend(released);
            body = self.reached.contains(&next).then_some(next);
        }
    }

    /// A block that takes the values of the variables.
    fn block_for(&mut self, matched: &Matched) -> Block {
        let mut leaves = Vec::new();
        for (variable, _) in matched {
            let Variable::Local(local) = *variable else { unreachable!("an arm binds only locals") };
            leaves.extend(&self.cx.shape(self.stored_local(local).ty).leaves);
        }
        self.b.block(&leaves)
    }

    /// Lays out the tests, and jumps to the first that may match.
    fn dispatch(
        &mut self,
        ty: Type,
        subject: &[Value],
        arms: &'p [Arm],
        unmatched: Option<Block>,
    ) -> Vec<Alternative<'p>> {
        let alternative = |(pattern, guard): &'p (Pattern, Option<Expr>)| Alternative {
            pattern,
            guard: guard.as_ref(),
            entry: self.label(),
            next: None,
            is_case_known: false,
        };
        let mut alternatives: Vec<_> = arms.iter().flat_map(|arm| &arm.patterns).map(alternative).collect();
        if !self.dispatch_by_table(ty, subject, &mut alternatives) {
            let mut next = unmatched;
            for alternative in alternatives.iter_mut().rev() {
                alternative.next = next.replace(alternative.entry);
            }
            match next {
                Some(_) if self.dispatch_by_text(ty, subject, &mut alternatives) => {}
                Some(first) => self.br(first, &[]),
                None => self.unreachable(),
            }
        }
        alternatives
    }

    /// Jumps on an enum's tag straight to the alternatives for that case, if they are plain enough.
    fn dispatch_by_table(&mut self, ty: Type, subject: &[Value], alternatives: &mut [Alternative]) -> bool {
        let Some(form) = self.enum_form(ty).filter(|form| form.tag.is_some()) else { return false };
        let is_by_case = |alternative: &Alternative| match alternative.pattern.kind {
            PatternKind::Case(..) => true,
            PatternKind::Wildcard | PatternKind::Bind(_) => alternative.guard.is_none(),
            _ => false,
        };
        if form.cases.len() < MIN_CASES_FOR_TABLE || !alternatives.iter().all(is_by_case) {
            return false;
        }
        let (mut first, mut default) = (FxHashMap::default(), None);
        for alternative in alternatives.iter_mut().rev() {
            if let PatternKind::Case(case, _) = alternative.pattern.kind {
                alternative.next = first.insert(self.program.case(case).index, alternative.entry).or(default);
                alternative.is_case_known = true;
            } else {
                (first, default) = (FxHashMap::default(), Some(alternative.entry));
            }
        }
        let entry = |index| first.get(&index).copied().or(default).expect("a switch is exhaustive");
        self.terminate(Op::Switch, &subject[..1], (0..form.cases.len()).map(entry).map(Edge::from).collect());
        true
    }

    /// Continues if an alternative matches and its `where` clause holds.
    fn alternative(&mut self, ty: Type, subject: &[Value], alternative: &Alternative<'p>) -> Matched {
        self.enter(alternative.entry);
        self.move_to(alternative.pattern.span);
        let otherwise = alternative.next.map(|block| Target { block, depth: self.cleanups.len() });
        let matched = match &alternative.pattern.kind {
            PatternKind::Case(case, parts) if alternative.is_case_known => {
                let mut matched = Matched::new();
                self.match_payload((ty, *case), parts, subject, otherwise, &mut matched);
                matched
            }
            _ => self.match_pattern(alternative.pattern, subject, otherwise),
        };
        if let (Some(guard), Some(otherwise)) = (alternative.guard, otherwise) {
            for (variable, values) in &matched {
                if let Variable::Local(local) = *variable {
                    self.alias(local, values);
                }
            }
            self.expect_true(guard, otherwise);
        }
        matched
    }
}
