//! A release of a cell, together with the retains of its parts.

use arclight_ir::*;

use crate::facts::{Facts, Location, Root};

/// How far before a release its parts' retains may be.
const REACH: usize = 24;

/// A release that can take parts out of its cell.
pub(super) struct Teardown {
    pub block: Block,
    pub release: Inst,
    pub cell: Cell,
}

/// An object of a known class, and what becomes of those of its slots that are wanted.
pub(super) struct Cell {
    pub value: Value,
    pub class: ClassId,
    wanted: Vec<(Location, Part)>,
}

enum Part {
    /// This retain is of the reference in the slot.
    Retained(Inst),
    /// The slot holds another cell, some of whose parts are retained.
    Nested(Cell),
}

impl Teardown {
    /// The teardown that ends at this instruction, if there is one.
    pub fn at(module: &Module, function: &Function, facts: &Facts, block: Block, position: usize) -> Option<Self> {
        let (&release, earlier) = function.blocks[block].insts[..=position].split_last()?;
        let data = &function.insts[release];
        let value = *data.args.first().filter(|_| data.op == Op::Release)?;

        // Memory in the frame cannot be reused, and what was retained out of a slot is probably still in it.
        let is_hopeless = |op| match op {
            Op::AllocRef(_, placement) => placement == Placement::Stack,
            _ => op == Op::Load && function.ownership(value) == Ownership::Owned,
        };
        if function.def_inst(value).is_some_and(|data| is_hopeless(data.op)) {
            return None;
        }
        let inert = earlier.iter().rev().take(REACH).take_while(|&&inst| is_inert(function.insts[inst].op)).count();
        let window = &earlier[earlier.len() - inert..];

        let mut cell = None;
        for &retain in window.iter().filter(|&&inst| function.insts[inst].op == Op::Retain) {
            if let Some(path) = path_from(module, function, facts, window, value, function.insts[retain].args[0]) {
                cell.get_or_insert_with(|| Cell::new(&path[0])).want(&path, retain);
            }
        }
        Some(Self { block, release, cell: cell? })
    }

    /// Ends `block` with the test, and gives the block where both outcomes meet. If `join` is given, it is that block,
    /// and takes the emptied cell or nil.
    pub fn emit(self, module: &Module, function: &mut Function, block: Block, join: Option<Block>) -> Block {
        let span = function.insts[self.release].span;
        Builder::extend(function, block, span, |builder| self.cell.emit(module, builder, self.release, join))
    }
}

/// A retain can wait only while no code runs that could look at the count or take it away.
fn is_inert(op: Op) -> bool {
    use Op::*;
    op.is_pure() || matches!(op, Retain | Load | Take | Init | Assign | AllocRef(..) | Checked(_) | CondFail(..))
}

/// One load on the way from a cell to a part.
struct Step {
    cell: Value,
    class: ClassId,
    slot: Location,
}

/// The loads that lead from `cell` to `part`, if each slot is sure to hold the same at the end of `window`.
fn path_from(
    module: &Module,
    function: &Function,
    facts: &Facts,
    window: &[Inst],
    cell: Value,
    mut part: Value,
) -> Option<Vec<Step>> {
    let mut path = Vec::new();
    while part != cell {
        let Def::Result(load) = function.values[part].def else { return None };
        let address =
            *function.insts[load].args.first().filter(|_| function.insts[load].op == Op::Load && path.len() < REACH)?;
        let slot = Location::of(module, function, address);
        let Root::Field(field) = slot.root else { return None };
        let is_unchanged = || {
            let since = window.iter().position(|&inst| inst == load).map(|position| &window[position..]);
            since.is_some_and(|since| {
                !since.iter().any(|&inst| facts.summaries.of(module, function, inst).writes.contains(slot))
            })
        };
        let class = module.fields[field].class;
        if !facts.classes.can_take_apart(module, class) || (facts.summaries.is_mutable(slot) && !is_unchanged()) {
            return None;
        }
        part = function.base(address);
        path.push(Step { cell: part, class, slot });
    }
    path.reverse();
    // A deinit run by one field could drop the last other reference to a later one, which the cell no longer holds.
    path.first().is_some_and(|outermost| !facts.classes.may_run_deinit(outermost.class)).then_some(path)
}

impl Cell {
    fn new(step: &Step) -> Self {
        Self { value: step.cell, class: step.class, wanted: Vec::new() }
    }

    /// A slot has one count to give, so a second retain of it, or of its parts, stays where it is.
    fn want(&mut self, path: &[Step], retain: Inst) {
        match (self.wanted.iter_mut().find(|wanted| wanted.0 == path[0].slot), &path[1..]) {
            (None, []) => self.wanted.push((path[0].slot, Part::Retained(retain))),
            (None, rest) => {
                let mut nested = Self::new(&rest[0]);
                nested.want(rest, retain);
                self.wanted.push((path[0].slot, Part::Nested(nested)));
            }
            (Some((_, Part::Nested(nested))), rest @ [step, ..]) if step.class == nested.class => {
                nested.want(rest, retain)
            }
            _ => {}
        }
    }

    /// The retains that a unique cell makes needless.
    pub fn retains(&self) -> Vec<Inst> {
        let of_part = |(_, part): &(Location, Part)| match part {
            Part::Retained(retain) => vec![*retain],
            Part::Nested(cell) => cell.retains(),
        };
        self.wanted.iter().flat_map(of_part).collect()
    }

    fn emit(&self, module: &Module, builder: &mut Builder, release: Inst, join: Option<Block>) -> Block {
        let test =
            builder.emit(Op::BeginCow(Uniqueness::Release), &[self.value], &[Type::Bool, Type::object(self.class)]);
        let (unique, shared) = (builder.block(&[]), builder.block(&[]));
        let done = join.unwrap_or_else(|| builder.block(&[]));
        builder.cond_br(builder.function.result(test), unique, shared);

        builder.switch_to(shared);
        for retain in self.retains() {
            repeat(builder, retain, builder.function.insts[retain].args[0]);
        }
        repeat(builder, release, self.value);
        let nil = join.map(|_| builder.constant(Type::nullable(self.class), 0));
        builder.br(done, nil.as_slice());

        builder.switch_to(unique);
        for field in module.all_fields(self.class) {
            let address = builder.field_addr(module, self.value, field);
            self.empty(module, builder, address, release);
        }
        match join {
            Some(_) => builder.br(done, &[self.value]),
            None => {
                builder.effect(Op::DeallocRef(self.class), &[self.value]);
                builder.br(done, &[]);
            }
        }
        builder.switch_to(done);
        done
    }

    /// Releases what is at `address`, except for what is wanted.
    fn empty(&self, module: &Module, builder: &mut Builder, address: Value, release: Inst) {
        let layout = builder.function.ty(address).pointee().expect("an address");
        for index in 0..module.parts(layout).len() {
            let part = builder.part_addr(module, address, index);
            self.empty(module, builder, part, release);
        }
        let Some(ty) = module.slot_type(layout).filter(|ty| ty.is_counted()) else { return };
        let slot = Location::of(module, &builder.function, address);
        match self.wanted.iter().find(|wanted| wanted.0 == slot) {
            Some((_, Part::Retained(_))) => {}
            Some((_, Part::Nested(cell))) => _ = cell.emit(module, builder, release, None),
            None => {
                let held = builder.value(Op::Load, &[address], ty);
                repeat(builder, release, held);
            }
        }
    }
}

/// Appends a retain or release like `original`, with its position and remark.
fn repeat(builder: &mut Builder, original: Inst, operand: Value) {
    let InstData { op, span, .. } = builder.function.insts[original];
    let inst = builder.emit(op, &[operand], &[]);
    builder.function.insts[inst].span = span;
    if let Some(remark) = builder.function.remarks.get(&original).cloned() {
        builder.function.remarks.insert(inst, remark);
    }
}
