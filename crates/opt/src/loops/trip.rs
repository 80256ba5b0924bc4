//! One trip round an innermost loop, given guesses at some of its flags: where it goes, and how its values change.
//!
//! A value is *fixed* if it is the same on every trip. It is *linear* if it is `a + b * trip` for some fixed `a` and `b`,
//! as long as nothing overflows. Both kinds can be worked out before the loop, without running it.

use arclight_arc::facts::{Location, LocationSet, Root};
use arclight_ir::analysis::Loop;
use arclight_ir::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Survey;
use super::counters::Step;

/// How a value changes from trip to trip, where that is known.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Motion {
    Fixed,
    Linear,
}

/// What each guessed flag is taken to be.
pub(super) type Guesses = FxHashMap<Value, bool>;

pub(super) struct Trip {
    pub header: Block,
    /// The blocks that run if the guesses hold, in reverse postorder.
    pub blocks: Vec<Block>,
    pub guesses: Guesses,
    /// What those blocks may write, leaving out the uniqueness tests that are guessed.
    pub writes: LocationSet,
    /// The header's linear parameters.
    pub counters: FxHashMap<Value, Step>,
    /// The values that the whole loop defines.
    defined: FxHashSet<Value>,
    /// For a value that is equal to an earlier one, the earliest.
    equals: FxHashMap<Value, Value>,
    motions: FxHashMap<Value, Motion>,
    latches: Vec<Block>,
}

impl Trip {
    pub fn new(survey: &Survey, Loop { header, blocks }: &Loop, guesses: Guesses) -> Self {
        let function = survey.function;
        let results =
            |&block: &Block| function.blocks[block].insts.iter().flat_map(|&inst| &function.insts[inst].results);
        let defined = blocks.iter().flat_map(|block| function.blocks[*block].params.iter().chain(results(block)));
        let mut trip = Self {
            header: *header,
            blocks: Vec::new(),
            guesses,
            writes: LocationSet::default(),
            counters: FxHashMap::default(),
            defined: defined.copied().collect(),
            equals: FxHashMap::default(),
            motions: FxHashMap::default(),
            latches: Vec::new(),
        };
        blocks.iter().for_each(|&block| trip.follow(survey, block));
        trip.latches = trip.incoming(survey, *header).map(|(source, _)| source).collect();

        let params = &function.blocks[*header].params;
        let next: Vec<_> = (0..params.len()).map(|index| trip.sole_argument(survey, *header, index)).collect();
        let unchanged = params.iter().zip(&next).filter(|&(&param, &next)| next == Some(param));
        trip.motions.extend(unchanged.map(|(&param, _)| (param, Motion::Fixed)));
        trip.find_motions(survey);
        for (&param, next) in params.iter().zip(next) {
            if let Some(step) = next.and_then(|next| Step::between(function, &trip, param, next)) {
                trip.counters.insert(param, step);
                trip.motions.insert(param, Motion::Linear);
            }
        }
        if !trip.counters.is_empty() {
            trip.find_motions(survey);
        }
        trip
    }

    /// The earliest value that is known to equal this one.
    pub fn resolve(&self, mut value: Value) -> Value {
        while let Some(&earlier) = self.equals.get(&value) {
            value = earlier;
        }
        value
    }

    pub fn defines(&self, value: Value) -> bool {
        self.defined.contains(&value)
    }

    pub fn motion(&self, value: Value) -> Option<Motion> {
        let value = self.resolve(value);
        if self.defines(value) { self.motions.get(&value).copied() } else { Some(Motion::Fixed) }
    }

    pub fn is_fixed(&self, value: Value) -> bool {
        self.motion(value) == Some(Motion::Fixed)
    }

    /// Whether there is a next trip at all, and each trip that has one runs `block`.
    pub fn always_runs(&self, survey: &Survey, block: Block) -> bool {
        !self.latches.is_empty() && self.latches.iter().all(|&latch| survey.dominators.dominates(block, latch))
    }

    /// Each instruction of the trip, with its block.
    pub fn insts<'a>(&'a self, function: &'a Function) -> impl Iterator<Item = (Block, Inst, &'a InstData)> {
        let of_block = |&block: &Block| function.blocks[block].insts.iter().map(move |&inst| (block, inst));
        self.blocks.iter().flat_map(of_block).map(|(block, inst)| (block, inst, &function.insts[inst]))
    }

    /// The edges that a terminator may follow.
    pub fn edges<'a>(&self, terminator: &'a InstData) -> &'a [Edge] {
        self.guessed_edge(terminator).map_or(&terminator.edges, |index| &terminator.edges[index..=index])
    }

    /// The index of the edge that a terminator follows, if it branches on a guessed flag.
    pub fn guessed_edge(&self, terminator: &InstData) -> Option<usize> {
        let flag = terminator.args.first().filter(|_| terminator.op == Op::CondBr)?;
        self.guesses.get(flag).map(|&holds| usize::from(!holds))
    }

    /// Whether the instruction is a uniqueness test that is guessed to pass.
    pub fn is_guessed_test(&self, data: &InstData) -> bool {
        matches!(data.op, Op::IsUnique(_) | Op::BeginCow(_)) && self.guesses.contains_key(&data.results[0])
    }

    /// Adds `block` to the trip, if any edge of the trip so far leads there.
    fn follow(&mut self, survey: &Survey, block: Block) {
        let Survey { module, function, memory, .. } = survey;
        if block != self.header {
            if self.incoming(survey, block).next().is_none() {
                return;
            }
            for (index, &param) in function.blocks[block].params.iter().enumerate() {
                let sole = self.sole_argument(survey, block, index);
                self.equals.extend(sole.map(|arg| (param, arg)));
            }
        }
        self.blocks.push(block);
        for &inst in &function.blocks[block].insts {
            let data = &function.insts[inst];
            if self.is_guessed_test(data) {
                self.equals.extend(data.results.get(1).map(|&same| (same, data.args[0])));
            } else if data.op == Op::Init {
                self.writes.absorb(&LocationSet::from_iter([Location::of(module, function, data.args[1])]));
            } else {
                self.writes.absorb(&memory.writes(inst));
            }
        }
    }

    /// The edges of the trip that lead to `block`, with their sources.
    fn incoming<'a>(&'a self, survey: &'a Survey, block: Block) -> impl Iterator<Item = (Block, &'a Edge)> {
        let sources = survey.cfg.predecessors(block).iter().filter(|source| self.blocks.contains(source));
        sources.flat_map(move |&source| {
            let edges = self.edges(&survey.function.insts[survey.function.terminator(source)]);
            edges.iter().filter(move |edge| edge.target == block).map(move |edge| (source, edge))
        })
    }

    /// What all those edges pass for one parameter, if they agree.
    fn sole_argument(&self, survey: &Survey, block: Block, index: usize) -> Option<Value> {
        let mut args = self.incoming(survey, block).map(|(_, edge)| self.resolve(edge.args[index]));
        args.next().filter(|&first| args.all(|other| other == first))
    }

    /// Also finds the fixed values that are equal, as two loads from one slot are.
    fn find_motions(&mut self, survey: &Survey) {
        let function = survey.function;
        let insts: Vec<_> = self.insts(function).map(|(_, inst, _)| &function.insts[inst]).collect();
        let has_calls = insts.iter().any(|data| data.op.is_call());
        let mut computed = FxHashMap::default();
        for data in insts {
            let Some(motion) = self.motion_of(survey, data, has_calls) else { continue };
            let result = data.results[0];
            self.motions.insert(result, motion);
            let args: Values = data.args.iter().map(|&arg| self.resolve(arg)).collect();
            let ty = function.ty(result).or_nil();
            let earliest = *computed.entry((without_promise(data.op), args, ty)).or_insert(result);
            if motion == Motion::Fixed && earliest != result {
                self.equals.insert(result, earliest);
            }
        }
    }

    fn motion_of(&self, survey: &Survey, data: &InstData, has_calls: bool) -> Option<Motion> {
        use BinaryOp::*;
        let function = survey.function;
        let motions = data.args.iter().map(|&arg| self.motion(arg));
        let motion = motions.collect::<Option<Vec<_>>>()?.into_iter().max().unwrap_or(Motion::Fixed);
        let keeps_it = match (motion, data.op) {
            (Motion::Fixed, Op::Load) => self.is_fixed_slot(survey, data, has_calls),
            (Motion::Fixed, Op::Binary(Sdiv | Udiv | Srem | Urem)) => function.constant(data.args[1]) > Some(0),
            (Motion::Fixed, Op::IsInstance(_) | Op::PointerToAddress | Op::Const(_)) => false,
            (Motion::Fixed, op) => op.is_pure() || matches!(op, Op::Checked(_)),
            (Motion::Linear, op) => match signed_check(op) {
                Some(CheckedOp::Smul) => data.args.iter().any(|&arg| self.is_fixed(arg)),
                check => check.is_some(),
            },
        };
        keeps_it.then_some(motion)
    }

    /// Whether a load gives the same on every trip, and a guard can make sure that its slot exists.
    fn is_fixed_slot(&self, survey: &Survey, load: &InstData, has_calls: bool) -> bool {
        let Survey { module, function, knowledge, memory, .. } = survey;
        let (address, location) = (load.args[0], Location::of(module, function, load.args[0]));
        // The promise is that a uniqueness test comes before any change, and a guessed test no longer does.
        let is_promised = || {
            location.is_tracked() && memory.is_promised(address) && !self.may_be_tested(survey, function.base(address))
        };
        (knowledge.is_steady(location, &self.writes, has_calls) || is_promised())
            && (!function.is_counted(load.results[0]) || location.holds.is_some())
            && self.can_reach(survey, address)
    }

    /// Whether a guard may read the slot at a fixed address, once it has tested for nil and for the index.
    pub fn can_reach(&self, survey: &Survey, address: Value) -> bool {
        let Survey { module, function, knowledge, .. } = survey;
        let location = Location::of(module, function, address);
        let wanted = match location.root {
            Root::Field(field) => Some(module.fields[field].class),
            Root::Element(class) => Some(class),
            _ => None,
        };
        // What a load claims about its result may rest on a test in the loop. What its slot declares does not,
        // and nor does the class of a value from before the loop.
        let holder = self.resolve(function.base(address));
        let declared = match function.def_inst(holder).filter(|_| self.defines(holder)) {
            Some(data) if data.op == Op::Load => module.type_at(function, data.args[0]),
            _ => Some(function.ty(holder)),
        };
        let has_slot = |wanted| {
            declared.and_then(Type::strong_class).is_some_and(|class| module.ancestry(class).any(|c| c == wanted))
        };
        location.is_tracked()
            && wanted.is_none_or(has_slot)
            && !(location.holds.is_some() && knowledge.may_race(module, location))
    }
}

/// The check that `op` is, or that would show it not to wrap.
pub(super) fn signed_check(op: Op) -> Option<CheckedOp> {
    match op {
        Op::Binary(BinaryOp::Add) | Op::Checked(CheckedOp::Sadd) => Some(CheckedOp::Sadd),
        Op::Binary(BinaryOp::Sub) | Op::Checked(CheckedOp::Ssub) => Some(CheckedOp::Ssub),
        Op::Binary(BinaryOp::Mul) | Op::Checked(CheckedOp::Smul) => Some(CheckedOp::Smul),
        _ => None,
    }
}

/// The same projection, without the promise that its slot cannot change.
pub(super) fn without_promise(op: Op) -> Op {
    match op {
        Op::RefElementAddr(field, _) => Op::RefElementAddr(field, Mutability::Mutable),
        Op::TailAddr(class, _) => Op::TailAddr(class, Mutability::Mutable),
        _ => op,
    }
}
