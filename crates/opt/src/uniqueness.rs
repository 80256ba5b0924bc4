//! Answers the uniqueness tests of a buffer that nothing else can refer to.
//!
//! ```text
//! %new = alloc_ref %n, $Ints                     %new = alloc_ref %n, $Ints
//! %unique, %same = begin_cow_mutation %new  =>   %unused, %same = begin_cow_mutation %new
//! cond_br %unique, write, copy                   br write
//! ```
//!
//! A value is *sole* while it is the only reference to its object. It starts so if it is new, or has just passed a test,
//! and stays so until it is stored, passed to a call, or given a second name. The instruction itself stays, and costs
//! nothing: it tells the ARC passes that the elements may change from here on.

use arclight_ir::analysis::{Cfg, Liveness};
use arclight_ir::*;
use cranelift_entity::SecondaryMap;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use crate::body;
use crate::knowledge::Knowledge;

const TEST: Op = Op::BeginCow(Uniqueness::Internal);

/// Tells whether any test was answered.
pub(crate) fn answer_uniqueness_tests(function: &mut Function, knowledge: &Knowledge) -> bool {
    if !body::contains(function, |op| op == TEST) {
        return false;
    }
    let cfg = Cfg::new(function);
    let analysis = Analysis { function, knowledge, liveness: Liveness::new(function, &cfg) };
    let passing = analysis.passing_tests(&cfg);
    if passing.is_empty() {
        return false;
    }
    let yes = body::constant(function, Type::Bool, 1);
    let answers: FxHashMap<_, _> = passing.into_iter().map(|test| (function.result(test), yes)).collect();
    function.replace_values(&answers);
    true
}

/// Whether an instruction may leave another reference to an object that is its operand.
pub(crate) fn may_share(op: Op) -> bool {
    !(op.is_projection() || matches!(op, Op::IsObject | Op::Compare(_) | Op::EndLifetime))
}

/// Whether the function's first result is always an object that it has made, and has shown to no one.
pub(crate) fn returns_sole(function: &Function) -> bool {
    let mut returns = function.body().filter(|(_, data)| data.op == Op::Return);
    let Some(&made) = returns.next().and_then(|(_, data)| data.args.first()) else { return false };
    let keeps_it_sole = |data: &InstData| match data.op {
        Op::Return => data.args[0] == made && !data.args[1..].contains(&made),
        Op::Trap(..) => true,
        op => !may_share(op) || data.operands().all(|operand| operand != made),
    };
    function.def_inst(made).is_some_and(|data| matches!(data.op, Op::AllocRef(..)))
        && function.body().all(|(_, data)| keeps_it_sole(data))
}

/// The values that are sole at one point. One that comes with a flag is sole if that is set.
type Soles = SmallVec<[(Value, Option<Value>); 4]>;

struct Analysis<'a> {
    function: &'a Function,
    knowledge: &'a Knowledge,
    liveness: Liveness,
}

impl Analysis<'_> {
    /// Starts from the hope that no back edge takes anything away, and sweeps until none does.
    fn passing_tests(&self, cfg: &Cfg) -> FxHashSet<Inst> {
        let live = live_after_tests(self.function, cfg);
        let mut at_entry = SecondaryMap::<Block, Option<Soles>>::new();
        loop {
            let (mut passing, mut is_stable) = (FxHashSet::default(), true);
            for &block in &cfg.order {
                let mut soles = at_entry[block].clone().unwrap_or_default();
                for &inst in &self.function.blocks[block].insts {
                    passing.extend(self.step(inst, &live, &mut soles).then_some(inst));
                }
                for (index, edge) in self.function.edges(block).iter().enumerate() {
                    let arriving = self.along(block, index, &soles);
                    let known = at_entry[edge.target].get_or_insert_with(|| arriving.clone());
                    let before = known.len();
                    known.retain(|sole| arriving.contains(sole));
                    is_stable &= known.len() == before || cfg.rank(edge.target) > cfg.rank(block);
                }
            }
            if is_stable {
                return passing;
            }
        }
    }

    /// Tells whether the instruction is a test that must pass.
    fn step(&self, inst: Inst, live: &FxHashMap<Inst, Values>, soles: &mut Soles) -> bool {
        let InstData { op, args, results, .. } = &self.function.insts[inst];
        // An operand that is still needed after the test is a second reference.
        let passes = *op == TEST && soles.contains(&(args[0], None)) && !live[&inst].contains(&args[0]);
        if may_share(*op) {
            soles.retain(|sole| !args.contains(&sole.0));
        }
        match *op {
            TEST => soles.push((results[1], (!passes).then_some(results[0]))),
            Op::AllocRef(..) if !args.is_empty() => soles.push((results[0], None)),
            Op::Apply(callee) if self.knowledge.returns_sole(callee) => soles.push((results[0], None)),
            _ => {}
        }
        passes
    }

    /// What is sole after the `index`th edge of `block`, by the one name that it has there.
    fn along(&self, block: Block, index: usize, soles: &Soles) -> Soles {
        let branch = &self.function.insts[self.function.terminator(block)];
        let (edge, is_set) =
            (&branch.edges[index], |flag| branch.op == Op::CondBr && index == 0 && branch.args[0] == flag);
        let renamed = |value: Value| {
            let params = edge.args.iter().zip(&self.function.blocks[edge.target].params);
            let passed = params.filter(|&(&arg, _)| arg == value).map(|(_, &param)| param);
            let mut names = passed.chain(self.liveness.is_live_in(value, edge.target).then_some(value));
            names.next().filter(|_| names.next().is_none())
        };
        soles
            .iter()
            .filter(|sole| sole.1.is_none_or(is_set))
            .filter_map(|sole| Some((renamed(sole.0)?, None)))
            .collect()
    }
}

/// For each uniqueness test, the references that have a use after it.
pub(crate) fn live_after_tests(function: &Function, cfg: &Cfg) -> FxHashMap<Inst, Values> {
    let mut found = FxHashMap::default();
    Liveness::walk_back(function, cfg, |inst, live| {
        if matches!(function.insts[inst].op, Op::BeginCow(_) | Op::IsUnique(_)) {
            found.insert(inst, live.iter().copied().collect());
        }
    });
    found
}
