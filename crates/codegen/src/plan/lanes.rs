//! Finds the loops whose trips can run side by side, one in each lane of a vector.
//!
//! Such a loop is one path without calls. It walks along buffers, and all that a trip takes from the one before is its
//! counters. So no sum is reordered. `for i in 0..<n { a[i] += k * b[i] }` is one, and so are a fill and a copy.

use arclight_ir::analysis::Loop;
use arclight_ir::*;
use rustc_hash::FxHashMap;

/// Each pair of accesses may need a test that they do not overlap.
const MOST_ACCESSES: usize = 6;

/// How a value differs between the trips that run together.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Variation {
    /// It grows by this much on each trip, or is the address of an element whose index does.
    Step(i64),
    /// It compares counters, and is of use only as a [`Limit`].
    Order,
    /// In any way.
    Lanes,
    /// It is the outcome of comparing lanes.
    Mask,
}

const FIXED: Variation = Variation::Step(0);

/// A comparison that holds on each trip that neither traps nor leaves. One operand is fixed, and one moves by one.
#[derive(Clone, Copy)]
pub struct Limit {
    pub comparison: Comparison,
    pub operands: [Value; 2],
    /// The index of the operand that moves.
    pub moving: usize,
    pub is_ascending: bool,
}

pub struct VectorLoop {
    pub blocks: Vec<Block>,
    /// The step of each parameter of the header.
    pub steps: Vec<i64>,
    /// The pure instructions that are worked out once, for the first trip.
    pub scalars: Vec<Inst>,
    pub limits: Vec<Limit>,
    /// The instructions that work on lanes, loads and stores included.
    pub vectors: Vec<Inst>,
    /// The size of a lane in bytes, and whether addresses ascend. All accesses agree on both.
    pub walk: Option<(usize, bool)>,
    variations: FxHashMap<Value, Option<Variation>>,
}

impl VectorLoop {
    pub fn find(module: &Module, function: &Function, Loop { header, blocks }: &Loop) -> Option<Self> {
        let onward = |block: Block| {
            let mut edges = function.edges(block).iter().filter(|edge| blocks.contains(&edge.target));
            edges.next().filter(|_| edges.next().is_none())
        };
        let path: Vec<_> = blocks.iter().map(|&block| onward(block)).collect::<Option<_>>()?;
        let (back, forward) = path.split_last()?;
        forward.iter().all(|edge| edge.args.is_empty()).then_some(())?;
        let params = &function.blocks[*header].params;
        let steps = params.iter().zip(&back.args).map(|(&param, &next)| step_between(function, param, next));
        let steps: Vec<_> = steps.collect::<Option<_>>()?;
        let variations =
            params.iter().zip(&steps).map(|(&param, &step)| (param, Some(Variation::Step(step)))).collect();
        let mut found = Self {
            blocks: blocks.clone(),
            steps,
            scalars: vec![],
            limits: vec![],
            vectors: vec![],
            walk: None,
            variations,
        };
        for &inst in blocks.iter().flat_map(|&block| &function.blocks[block].insts) {
            found.add(module, function, inst)?;
        }
        let count =
            |wanted: fn(Op) -> bool| found.vectors.iter().filter(|&&inst| wanted(function.insts[inst].op)).count();
        let (loads, stores) = (count(|op| op == Op::Load), count(|op| matches!(op, Op::Init | Op::Assign)));
        (stores > 0 && loads + stores <= MOST_ACCESSES && !found.limits.is_empty()).then_some(found)
    }

    /// Nothing for the flag of a uniqueness test, which the loop must not use.
    pub fn variation(&self, value: Value) -> Option<Variation> {
        self.variations.get(&value).copied().unwrap_or(Some(FIXED))
    }

    /// Gives nothing if the instruction rules the loop out.
    fn add(&mut self, module: &Module, function: &Function, inst: Inst) -> Option<()> {
        use Variation::*;
        let InstData { op, args, results, edges, .. } = &function.insts[inst];
        let operands: Vec<_> = args.iter().map(|&arg| self.variation(arg)).collect::<Option<_>>()?;
        let variation = match (*op, &operands[..]) {
            (Op::Br, _) => return Some(()),
            (Op::CondBr, _) => return self.add_limit(function, args[0], self.blocks.contains(&edges[0].target)),
            (Op::CondFail(..), [Order]) => return self.add_limit(function, args[0], false),
            (Op::CondFail(..), [Mask]) => Mask,
            (Op::Load, &[Step(step)]) | (Op::Init | Op::Assign, &[FIXED | Lanes, Step(step)]) => {
                let address = *args.last()?;
                let walk = (module.type_at(function, address)?.bytes(), step > 0);
                let is_element = matches!(function.def_inst(address)?.op, Op::TailAddr(..));
                (is_element && step.abs() == 1 && *self.walk.get_or_insert(walk) == walk).then_some(Lanes)?
            }
            (Op::Compare(_), [Step(a), Step(b)]) if (*a, *b) != (0, 0) => Order,
            (Op::BeginCow(_), [FIXED]) => {
                self.variations.insert(results[0], None);
                self.scalars.push(inst);
                return Some(());
            }
            _ if operands.iter().all(|operand| matches!(operand, Step(_))) => {
                self.scalars.push(inst);
                Step(step_of(*op, function.ty(*results.first()?), &operands)?)
            }
            _ => {
                let (ty, (width, _)) = (function.ty(*args.last()?), self.walk?);
                lanewise(*op, ty, &operands).filter(|_| ty.bytes() == width || operands.last() == Some(&Mask))?
            }
        };
        self.vectors.extend(matches!(variation, Lanes | Mask).then_some(inst));
        self.variations.extend(results.first().map(|&result| (result, Some(variation))));
        Some(())
    }

    fn add_limit(&mut self, function: &Function, flag: Value, holds: bool) -> Option<()> {
        let (comparison, a, b) = function.comparison(flag, holds)?;
        let (moving, step) = match (self.variation(a)?, self.variation(b)?) {
            (Variation::Step(step @ (1 | -1)), FIXED) => (0, step),
            (FIXED, Variation::Step(step @ (1 | -1))) => (1, step),
            _ => return None,
        };
        self.limits.push(Limit { comparison, operands: [a, b], moving, is_ascending: step > 0 });
        (comparison != Comparison::Eq && function.ty(a) == Type::I64).then_some(())
    }
}

/// The constant by which `next` is more than `param`.
fn step_between(function: &Function, param: Value, next: Value) -> Option<i64> {
    match function.def_inst(next) {
        None => (next == param).then_some(0),
        Some(InstData { op: Op::BeginCow(_), args, results, .. }) if results[1] == next => {
            step_between(function, param, args[0])
        }
        Some(InstData { op: Op::Binary(BinaryOp::Add), args, .. })
            if args[0] == param && function.ty(next) == Type::I64 =>
        {
            function.constant(args[1])
        }
        Some(_) => None,
    }
}

/// The step of a result whose operands all have one, if it may be worked out before the loop's own tests are made.
fn step_of(op: Op, ty: Type, operands: &[Variation]) -> Option<i64> {
    use BinaryOp::*;
    use Variation::Step;
    match (op, operands) {
        (Op::Binary(Sdiv | Udiv | Srem | Urem) | Op::IsInstance(_), _) => None,
        _ if operands.iter().all(|&operand| operand == FIXED) => op.is_pure().then_some(0),
        (Op::Binary(Add), &[Step(a), Step(b)]) if ty == Type::I64 => a.checked_add(b),
        (Op::Binary(Sub), &[Step(a), Step(b)]) if ty == Type::I64 => a.checked_sub(b),
        (Op::TailAddr(..), &[FIXED, Step(step @ (1 | -1))]) => Some(step),
        _ => None,
    }
}

/// What an operation on lanes of type `ty` gives, if both machines have a quick instruction for it.
fn lanewise(op: Op, ty: Type, operands: &[Variation]) -> Option<Variation> {
    use BinaryOp::*;
    use Variation::*;
    let (is_allowed, result) = match (op, operands) {
        (Op::Binary(And | Or), [Mask, Mask]) => return Some(Mask),
        (Op::Select, [Mask, FIXED | Lanes, FIXED | Lanes]) => return Some(Lanes),
        (Op::Binary(Add | Sub | And | Or | Xor | Fadd | Fsub | Fmul | Fdiv), _) => (true, Lanes),
        (Op::Binary(Mul), _) => (matches!(ty, Type::I16 | Type::I32), Lanes),
        (Op::Binary(Shl | Lshr | Ashr), [Lanes, FIXED]) => (ty != Type::I8, Lanes),
        (Op::Unary(UnaryOp::Fneg | UnaryOp::Fabs | UnaryOp::Sqrt), _) => (true, Lanes),
        (Op::Checked(check), _) => (check.wrapping() != Mul, Lanes),
        (Op::Compare(_), _) => (true, Mask),
        _ => return None,
    };
    (is_allowed && operands.iter().all(|operand| matches!(*operand, FIXED | Lanes))).then_some(result)
}
