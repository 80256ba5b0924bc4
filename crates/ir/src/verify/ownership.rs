//! The rules of the counted form, checked by following which owned values hold their count along every path.

use cranelift_entity::SecondaryMap;
use smallvec::SmallVec;

use super::Fault;
use crate::analysis::Cfg;
use crate::*;

/// The owned values that have not been consumed.
#[derive(Clone, Default, PartialEq)]
struct Held(SmallVec<[Value; 8]>);

impl Held {
    fn contains(&self, value: &Value) -> bool {
        self.0.binary_search(value).is_ok()
    }

    fn is_subset(&self, other: &Self) -> bool {
        self.0.iter().all(|value| other.contains(value))
    }

    /// Tells whether the value was there.
    fn remove(&mut self, value: &Value) -> bool {
        self.0.binary_search(value).map(|position| self.0.remove(position)).is_ok()
    }

    fn extend(&mut self, values: impl Iterator<Item = Value>) {
        for value in values {
            if let Err(position) = self.0.binary_search(&value) {
                self.0.insert(position, value);
            }
        }
    }
}

pub(super) fn check(module: &Module, function: &Function, cfg: &Cfg) -> Result<(), Fault> {
    // A trap releases nothing, so paths that can only trap need not agree on what they hold.
    let can_return = cfg.reaching(function, |op| op == Op::Return);
    let mut on_entry = SecondaryMap::<Block, Option<Held>>::new();
    for &block in &cfg.order {
        let mut held = on_entry[block].clone().unwrap_or_default();
        held.extend(owned(function, &function.blocks[block].params));
        for &inst in &function.blocks[block].insts {
            step(module, function, inst, &mut held).map_err(|rule| Fault::at(inst, rule))?;
        }

        let fault = |rule| Fault::at(function.terminator(block), rule);
        for edge in function.edges(block) {
            let arriving = follow(function, edge, held.clone()).map_err(fault)?;
            let is_back_edge = cfg.rank(edge.target) <= cfg.rank(block);
            match &mut on_entry[edge.target] {
                unvisited @ None => *unvisited = Some(arriving),
                Some(expected) if *expected == arriving => {}
                Some(expected)
                    if !can_return.contains(edge.target) && (!is_back_edge || expected.is_subset(&arriving)) =>
                {
                    expected.0.retain(|value| arriving.contains(value));
                }
                Some(_) => return Err(fault("an owned value is consumed on only some of the paths that meet here")),
            }
        }
    }
    Ok(())
}

fn owned<'a>(function: &'a Function, values: &'a [Value]) -> impl Iterator<Item = Value> {
    values.iter().copied().filter(|&value| function.ownership(value) == Ownership::Owned)
}

fn step(module: &Module, function: &Function, inst: Inst, held: &mut Held) -> Result<(), &'static str> {
    let data = &function.insts[inst];
    // What an edge lends is checked where its parameter is used.
    if data.edges.is_empty() && !owned(function, &function.kept_alive_by(inst)).all(|value| held.contains(&value)) {
        return Err("a value is used after it, or what it borrows from, was consumed");
    }
    let consumes = |index| module.consumes(function, data.op, index);
    for (_, &arg) in data.args.iter().enumerate().filter(|&(index, _)| consumes(index)) {
        consume(function, arg, held)?;
    }
    if data.op.is_call() || data.op == Op::Return {
        let lent = data.args.iter().enumerate().filter(|&(index, _)| !consumes(index));
        if !lent.flat_map(|(_, &arg)| function.owners_of(function.base(arg))).all(|source| held.contains(&source)) {
            return Err("one operand borrows from another that is consumed");
        }
    }
    if data.op == Op::Return && !held.0.is_empty() {
        return Err("an owned value is never consumed");
    }

    for (index, &result) in data.results.iter().enumerate() {
        if module
            .callee_signature(data.op)
            .is_some_and(|callee| callee.results[index].ownership != function.ownership(result))
        {
            return Err("a result's ownership differs from the callee's convention");
        }
    }
    held.extend(owned(function, &data.results));
    Ok(())
}

fn consume(function: &Function, value: Value, held: &mut Held) -> Result<(), &'static str> {
    match function.ownership(value) {
        Ownership::Guaranteed => Err("a guaranteed value is consumed"),
        Ownership::Owned if !held.remove(&value) => Err("a value is consumed twice"),
        _ => Ok(()),
    }
}

/// What is held after `edge` has handed its owned arguments on.
fn follow(function: &Function, edge: &Edge, mut held: Held) -> Result<Held, &'static str> {
    let passed = || edge.args.iter().zip(&function.blocks[edge.target].params);
    for (&arg, &param) in passed() {
        // An owner that is passed along the same edge, itself or as a copy, is listed by its new name.
        let is_listed = |source: &Value| {
            let copies = |arg: Value| {
                function.def_inst(arg).is_some_and(|data| data.op == Op::CopyValue && data.args[0] == *source)
            };
            let heirs = passed().filter(|&(arg, _)| arg == source || copies(*arg)).map(|(_, heir)| heir);
            // In a loop, the edge gives the old name of a parameter to another object.
            let unchanged = Some(source).filter(|source| !function.blocks[edge.target].params.contains(source));
            heirs.chain(unchanged).any(|name| function.owners_of(param).contains(name))
        };
        if function.ownership(param) == Ownership::Owned {
            consume(function, arg, &mut held)?;
        } else if !function.owners_of(arg).iter().all(is_listed) {
            return Err("a guaranteed parameter does not list all that its argument borrows from");
        }
    }
    Ok(held)
}
