//! The remark on each copy and destroy.

use std::collections::VecDeque;

use arclight_ir::*;
use rustc_hash::FxHashSet;

use crate::Notes;
use crate::notes::{Line, Term, Terms, called};

/// How many blocks or values are searched for what a remark would like to name.
const FARTHEST: usize = 200;

/// Where a count is taken or given up.
#[derive(Clone, Copy)]
pub(super) enum Site {
    /// The instruction's result is owned.
    Read(Inst),
    /// The instruction consumes its operand with this index.
    Operand(Inst, usize),
    /// The branch passes its operand with this index to an owned parameter.
    Merge(Inst, usize, Value),
    /// The read's result becomes this parameter, which lasts across a wait.
    Outlasts(Inst, Value),
    /// The assignment lets go of what its slot held.
    Overwrite(Inst),
    /// The value dies at this instruction, or on one of its edges.
    End(Inst),
}

impl Site {
    pub fn inst(self) -> Inst {
        let (Self::Read(inst)
        | Self::Operand(inst, _)
        | Self::Merge(inst, ..)
        | Self::Outlasts(inst, _)
        | Self::Overwrite(inst)
        | Self::End(inst)) = self;
        inst
    }
}

/// Words the remarks for one function, which it sees as it was before any counting was inserted.
pub(super) struct Wording<'a> {
    pub terms: Terms<'a>,
    pub notes: &'a Notes,
}

impl Wording<'_> {
    /// The site that a reader would give for the counting of `value`. A read that is borrowed at first, and then needs
    /// its count in order to outlast a wait, keeps the retain that it had under naive counting.
    pub fn as_written(&self, value: Value, site: Site) -> Site {
        let (Site::Merge(_, _, param), line) = (site, self.terms.at(site.inst())) else { return site };
        let function = line.function();
        match (function.values[value].def, self.notes.naive()) {
            (Def::Result(read), Some(naive))
                if function.insts[read].op == Op::Load
                    && naive.done_by(&function.insts[read]).is_some()
                    && resumed_from(&line, param).is_some() =>
            {
                Site::Outlasts(read, param)
            }
            _ => site,
        }
    }

    /// The remark on the counting of `value` at `site`.
    pub fn remark(&self, value: Value, site: Site) -> Remark {
        let (line, inst) = (&self.terms.at(site.inst()), site.inst());
        let operation = self.operation(line.function(), value, site);
        let (subject, cause, obstacle) = match (site, line.function().insts[inst].op) {
            (Site::Overwrite(_), _) | (Site::End(_), Op::EndLifetime)
                if let Some((naive, operation)) = self.notes.naive().zip(operation)
                    && naive.done_by(&line.function().insts[inst]) == Some(operation) =>
            {
                let (subject, cause) = naive.words(operation);
                return Remark {
                    subject: subject.into(),
                    cause: cause.into(),
                    operation: Some(operation),
                    ..Remark::default()
                };
            }
            (Site::Overwrite(_), _) => lets_go(line.name(line.function().insts[inst].args[1])),
            (Site::End(_), _) => end(line, value, inst),
            (Site::Read(_), _) => self.read(line, value, inst),
            (Site::Outlasts(_, param), _) => {
                let obstacle = resumed_from(line, param).map(|frame| outlives_await(line, frame));
                about(line.name(value), |it| format!("reads {it}"), obstacle)
            }
            (Site::Operand(_, index), _) => self.operand(line, value, inst, index),
            (Site::Merge(_, index, param), _) => self.merge(line, value, inst, index, param),
        };
        let is_inside = line.is_inside_library(inst) && operation.is_none();
        let inside = line.callee(inst).filter(|_| is_inside).cloned();
        Remark { subject: subject.to_string(), cause, obstacle: self.notes.naive().and(obstacle), operation, inside }
    }

    /// The naive operation that this counting is.
    fn operation(&self, function: &Function, value: Value, site: Site) -> Option<OperationId> {
        let (naive, data) = (self.notes.naive()?, &function.insts[site.inst()]);
        match site {
            Site::Read(load) if stored_just_before(function, load).is_some() => naive.retain_of_stored(data),
            Site::Read(_) if data.op.is_call() => None,
            Site::Read(_) | Site::Outlasts(..) | Site::Overwrite(_) => naive.done_by(data),
            Site::Operand(_, index) | Site::Merge(_, index, _) => naive.retain_for(data, index),
            Site::End(_) if data.op == Op::EndLifetime && naive.done_by(data).is_some() => naive.done_by(data),
            // The value is what an assignment found in its slot.
            Site::End(_)
                if let Some(take) = function.def_inst(value).filter(|it| it.op == Op::Take)
                    && let Some(release) = naive.done_by(take).filter(|&it| naive.is_release(it)) =>
            {
                Some(release)
            }
            // What the library both makes and releases is its own affair.
            Site::End(_) => naive.release_of_result(
                function
                    .def_inst(value)
                    .filter(|made| made.origin != data.origin || matches!(made.origin, Origin::Written(_)))?,
            ),
        }
    }

    fn read(&self, line: &Line, value: Value, inst: Inst) -> Words {
        let (function, obstacle) = (line.function(), self.notes.obstacle(line, value));
        let data = &function.insts[inst];
        if let Some(store) = stored_just_before(function, inst) {
            let (subject, cause) = stores(line, store, operand(line, store, 0));
            let obstacle = obstacle.map(|obstacle| format!("it is needed after the store too, and {obstacle}"));
            return (subject, cause, obstacle.or_else(|| Some(used_again(line, value, inst))));
        }
        match (data.op, function.ty(value).reference().map(|reference| reference.strength)) {
            (Op::Weaken, strength) => {
                let kind = if strength == Some(Strength::Weak) { "a weak" } else { "an unowned" };
                about(operand(line, inst, 0), |it| format!("makes {kind} reference to {it}"), None)
            }
            (op, _) if op.is_call() => about(line.name(value), |it| format!("keeps {it}"), obstacle),
            _ => about(line.name(value), |it| format!("reads {it}"), obstacle),
        }
    }

    fn operand(&self, line: &Line, value: Value, inst: Inst, index: usize) -> Words {
        let (data, subject) = (&line.function().insts[inst], operand(line, inst, index));
        let stays = Some(stays(line, value, inst));
        match data.op {
            Op::Init | Op::Assign => {
                let (subject, cause) = stores(line, inst, subject);
                let waits = frame_at(line, data.args[1]).map(|frame| outlives_await(line, frame));
                (subject, cause, waits.or(stays))
            }
            Op::Return => about(subject, |it| format!("returns {it}"), stays),
            Op::BeginCow(_) => {
                let shared =
                    line.other_holder(value).map(|other| format!("{other} shares its storage, and is still needed"));
                let is_borrowed = line.function().ownership(value) != Ownership::Owned;
                let shared = shared.or(is_borrowed.then(|| "what it came from still shares its storage".into()));
                about(line.changed().unwrap_or(subject), |it| format!("changes {it}"), shared.or(stays))
            }
            Op::MoveValue => match self.notes.obstacle(line, data.results[0]) {
                None => about(subject, |it| format!("passes {it}"), None),
                obstacle => {
                    let waits = resumed_from(line, value).map(|frame| outlives_await(line, frame));
                    about(subject, |it| format!("holds {it} on this path only"), waits.or(obstacle))
                }
            },
            _ => {
                let callee = line.callee(inst).map_or("a call".into(), |callee| called(callee));
                about(subject, |it| format!("hands {it} to {callee}"), stays)
            }
        }
    }

    fn merge(&self, line: &Line, value: Value, branch: Inst, index: usize, param: Value) -> Words {
        let waits = resumed_from(line, param).map(|frame| outlives_await(line, frame));
        let obstacle = waits.or_else(|| self.notes.obstacle(line, param)).or_else(|| Some(stays(line, value, branch)));
        match (operand(line, branch, index), line.name(param)) {
            (subject @ Term::Path(_), variable @ Term::Path(_)) if subject != variable => {
                about(subject, |it| format!("holds {it} as {variable}"), obstacle)
            }
            (Term::Some(_) | Term::Phrase(_), subject @ Term::Path(_)) | (subject, _) => {
                about(subject, |it| format!("holds {it} from here on"), obstacle)
            }
        }
    }
}

/// A remark's subject, cause and obstacle.
type Words = (Term, String, Option<String>);

fn about(subject: Term, cause: impl FnOnce(&Term) -> String, obstacle: Option<String>) -> Words {
    let cause = cause(&subject);
    (subject, cause, obstacle)
}

fn operand(line: &Line, inst: Inst, index: usize) -> Term {
    let value = || line.function().insts[inst].operands().nth(index).expect("an operand");
    line.operand(inst, index).unwrap_or_else(|| line.name(value()))
}

fn lets_go(slot: Term) -> Words {
    match slot {
        Term::Some(_) => about(slot, |it| format!("lets go of {it} that was stored before"), None),
        _ => about(slot, |it| format!("{it} lets go of what it held"), None),
    }
}

fn end(line: &Line, value: Value, last_use: Inst) -> Words {
    let (function, subject) = (line.function(), line.name(value));
    let source = function.def_inst(value);
    let is_variable = |address| function.def_inst(function.base(address)).is_some_and(|it| it.op == Op::AllocStack);
    let class = function.ty(value).strong_class();
    match (function.insts[last_use].op, source.map(|data| data.op), &subject) {
        _ if class.is_some_and(|class| line.module().is_base_of_frames(class)) => {
            about(subject, |_| "frees the frame that was kept during a wait".into(), None)
        }
        _ if line.is_inside_library(last_use) => {
            let callee = line.callee(last_use).map_or("the library".into(), |callee| called(callee));
            about(subject, |it| format!("{callee} is done with {it}"), None)
        }
        (Op::EndLifetime, Some(Op::Take), Term::Path(_)) if source.is_some_and(|take| is_variable(take.args[0])) => {
            about(subject, |it| format!("{it} ends here"), None)
        }
        (Op::EndLifetime, Some(Op::Take), _) => lets_go(subject),
        (Op::EndLifetime, Some(Op::Load | Op::Strengthen | Op::MoveValue), Term::Path(_)) => {
            about(subject, |it| format!("a temporary copy of {it} ends here"), None)
        }
        (Op::EndLifetime, op, Term::Path(_) | Term::Box(_)) if !op.is_some_and(|op| op.is_call() || op == Op::Load) => {
            about(subject, |it| format!("{it} ends here"), None)
        }
        (Op::EndLifetime, ..) => about(subject, |it| format!("a temporary reference to {it} ends here"), None),
        (op, ..) if op.is_terminator() => about(subject, |it| format!("{it} is not needed on this path"), None),
        _ => about(subject, |it| format!("last use of {it}"), None),
    }
}

fn stores(line: &Line, store: Inst, subject: Term) -> (Term, String) {
    let address = line.function().insts[store].args[1];
    let holder = line.function().exact_class(line.function().base(address)).map(|class| &line.module().classes[class]);
    let cause = match (holder, operand(line, store, 1)) {
        (Some(class), _) if class.is_frame() => format!("saves {subject} while the function waits"),
        (Some(class), _) if class.kind == ClassKind::Closure => format!("the closure captures {subject}"),
        (_, slot @ (Term::Path(_) | Term::Phrase(_))) if slot != subject => format!("stores {subject} in {slot}"),
        (Some(_), _) => format!("stores {subject} in {}", line.name(line.function().base(address))),
        _ => format!("stores {subject}"),
    };
    (subject, cause)
}

/// The store whose value `load` only reads back, so that the load's retain is really the store's. `split` gives such a
/// load the origin of its store.
fn stored_just_before(function: &Function, load: Inst) -> Option<Inst> {
    let origin = Some(function.insts[load].origin).filter(|origin| matches!(origin, Origin::Written(_)))?;
    let is_pair = |&(store, next): &(Inst, Inst)| next == load && function.insts[store].origin == origin;
    let (store, _) = function.successive().find(is_pair)?;
    matches!(function.insts[store].op, Op::Init | Op::Assign).then_some(store)
}

/// Why `value` cannot give its own count to `inst`.
fn stays(line: &Line, value: Value, inst: Inst) -> String {
    let function = line.function();
    match (function.ownership(value), function.def_inst(value)) {
        (Ownership::Owned, _) => used_again(line, value, inst),
        _ if function.params().contains(&value) => "the caller keeps its own reference to it".into(),
        (_, Some(data)) if data.op.is_pure() => "it costs next to nothing: a constant's count never changes".into(),
        (_, Some(load)) if load.op == Op::Load => match line.name(load.args[0]) {
            Term::Some(_) => "what it was read from still holds it too".into(),
            holder => format!("{holder} still holds it too"),
        },
        _ => "this line only borrows it from something that goes on holding it".into(),
    }
}

fn used_again(line: &Line, value: Value, inst: Inst) -> String {
    let function = line.function();
    let Some(next) = next_use(function, value, inst) else { return "it is needed twice here".into() };
    let place = match function.insts[next].span.line == function.insts[inst].span.line {
        true => " on this line".into(),
        false => line.on_line(next),
    };
    match line.variable_ended_by(next) {
        Some(holder @ Term::Path(_)) => format!("{holder} goes on holding it, and only lets go{place}"),
        _ => format!("it is still needed{place}"),
    }
}

/// The nearest instruction after `start` that needs `value`.
fn next_use(function: &Function, value: Value, start: Inst) -> Option<Inst> {
    let mut blocks = function.order.iter().map(|&block| &function.blocks[block].insts);
    let rest = blocks.find_map(|insts| Some(&insts[insts.iter().position(|&inst| inst == start)?..]))?;
    let (mut pending, mut seen) = (VecDeque::from([(&rest[1..], rest[rest.len() - 1])]), FxHashSet::default());
    while let Some((insts, terminator)) = pending.pop_front().filter(|_| seen.len() < FARTHEST) {
        let is_defined = |inst: Inst| function.values[value].def == Def::Result(inst);
        match insts.iter().find(|&&inst| is_defined(inst) || function.kept_alive_by(inst).contains(&value)) {
            Some(&inst) if is_defined(inst) => continue,
            Some(&inst) if !matches!(function.insts[inst].op, Op::Trap(..)) => return Some(inst),
            _ => {}
        }
        let targets = function.insts[terminator].edges.iter().map(|edge| edge.target);
        let targets = targets.filter(|&block| function.values[value].def != Def::Param(block) && seen.insert(block));
        pending.extend(targets.map(|block| (&function.blocks[block].insts[..], function.terminator(block))));
    }
    None
}

/// The frame that `address` points into, if a suspended function keeps its variables there.
fn frame_at<'a>(line: &Line<'a>, address: Value) -> Option<&'a Class> {
    let mut projections = std::iter::successors(line.function().def_inst(address), |data| {
        line.function().def_inst(*data.args.first().filter(|_| data.op.is_projection())?)
    });
    let field = projections.find_map(|data| if let Op::RefElementAddr(id, _) = data.op { Some(id) } else { None })?;
    Some(&line.module().classes[line.module().fields[field].class]).filter(|class| class.is_frame())
}

/// The frame that `value` is taken out of on some path, when its function goes on after a wait.
fn resumed_from<'a>(line: &Line<'a>, value: Value) -> Option<&'a Class> {
    let function = line.function();
    let (mut pending, mut seen) = (VecDeque::from([value]), FxHashSet::default());
    while let Some(value) = pending.pop_front().filter(|_| seen.len() < FARTHEST) {
        match function.values[value].def {
            _ if !seen.insert(value) => {}
            Def::Result(inst) if function.insts[inst].op == Op::Take => {
                if let Some(frame) = frame_at(line, function.insts[inst].args[0]) {
                    return Some(frame);
                }
            }
            Def::Result(_) => {}
            Def::Param(block) => {
                let index = function.blocks[block].params.iter().position(|&param| param == value)?;
                let edges = function.order.iter().flat_map(|&source| function.edges(source));
                pending.extend(edges.filter(|edge| edge.target == block).map(|edge| edge.args[index]));
            }
        }
    }
    None
}

fn outlives_await(line: &Line, frame: &Class) -> String {
    let (wait, place) = (frame.span.line, line.label(frame.span.line));
    let wait = match () {
        () if !frame.span.is_user() => "an `await`".into(),
        () if line.has_await(wait) => format!("the `await` on {place}"),
        () => format!("the hop between actors on {place}, which waits like an `await`"),
    };
    format!("it must last across {wait}: other code may run then, and let go of it")
}
