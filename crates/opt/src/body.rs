//! Small ways to read and change a function's body, which several passes share.

use arclight_ir::analysis::{Cfg, Dominators};
use arclight_ir::*;
use cranelift_entity::EntitySet;

/// About how many machine instructions a function takes.
pub(crate) fn size(function: &Function) -> usize {
    size_of(function, &function.order)
}

/// About how many machine instructions some of a function's blocks take.
pub(crate) fn size_of(function: &Function, blocks: &[Block]) -> usize {
    blocks.iter().flat_map(|&block| &function.blocks[block].insts).map(|&inst| cost(&function.insts[inst])).sum()
}

/// About how many machine instructions one instruction takes.
pub(crate) fn cost(data: &InstData) -> usize {
    match data.op {
        Op::Const(_) | Op::EndLifetime | Op::AllocStack | Op::Br | Op::Return => 0,
        Op::RefElementAddr(..) | Op::StructElementAddr(_) | Op::GlobalAddr(_) => 0,
        Op::Checked(_) | Op::CondFail(..) | Op::IsUnique(_) | Op::BeginCow(_) => 2,
        Op::AllocRef(..) | Op::Weaken | Op::Strengthen | Op::BeginAccess(_) | Op::MoveElements => 6,
        op if op.is_call() => 3 + data.args.len() / 2,
        _ => 1 + data.edges.len() / 3,
    }
}

/// Whether any instruction's operation passes `test`.
pub(crate) fn contains(function: &Function, test: impl Fn(Op) -> bool) -> bool {
    function.body().any(|(_, data)| test(data.op))
}

/// Ends `block` with a terminator.
pub(crate) fn terminate(function: &mut Function, block: Block, op: Op, args: &[Value], edges: Vec<Edge>, span: Span) {
    let terminator = function.make_inst(op, args, &[], span);
    function.insts[terminator].edges = edges;
    function.blocks[block].insts.push(terminator);
}

/// Turns a terminator into a jump along `edge`.
pub(crate) fn make_jump(terminator: &mut InstData, edge: Edge) {
    (terminator.op, terminator.args, terminator.edges) = (Op::Br, Values::new(), vec![edge]);
}

/// Appends a copy of `original` to `block`. It has the same operands, and new results like those in `results`.
pub(crate) fn append_copy(
    function: &mut Function,
    block: Block,
    original: InstData,
    results: impl Iterator<Item = ValueData>,
) -> Inst {
    let def = Def::Result(function.insts.next_key());
    let results = results.map(|result| function.values.push(ValueData { def, ..result })).collect();
    let copy = function.insts.push(InstData { results, ..original });
    function.blocks[block].insts.push(copy);
    copy
}

/// Gives `block` a new parameter like each of `originals`, name and all.
pub(crate) fn add_params_like(function: &mut Function, block: Block, originals: &[Value]) -> Values {
    let like = |&original: &Value| {
        function.values.push(ValueData { def: Def::Param(block), ..function.values[original].clone() })
    };
    let params: Values = originals.iter().map(like).collect();
    function.blocks[block].params.extend(&params);
    params
}

/// A new constant, at the top of the function.
pub(crate) fn constant(function: &mut Function, ty: Type, bits: i64) -> Value {
    let (entry, constant) = (function.entry(), function.make_inst(Op::Const(bits), &[], &[ty], function.span));
    function.blocks[entry].insts.insert(0, constant);
    function.result(constant)
}

/// Drops the parameters of `block` for which `keep` is false, and the arguments that its predecessors pass for them.
pub(crate) fn retain_params(function: &mut Function, cfg: &Cfg, block: Block, keep: impl Fn(Value) -> bool) {
    if function.blocks[block].params.iter().all(|&param| keep(param)) {
        return;
    }
    for sources in cfg.predecessors(block).chunk_by(Block::eq) {
        let terminator = function.terminator(sources[0]);
        for edge in function.insts[terminator].edges.iter_mut().filter(|edge| edge.target == block) {
            let mut params = function.blocks[block].params.iter();
            edge.args.retain(|_| params.next().is_some_and(|&param| keep(param)));
        }
    }
    function.blocks[block].params.retain(|&param| keep(param));
}

/// The blocks with a path to a return or a trap. The IR allows no others, since lifetimes in them would have no end.
pub(crate) fn blocks_that_end(function: &Function, cfg: &Cfg) -> EntitySet<Block> {
    cfg.reaching(function, |op| matches!(op, Op::Return | Op::Trap(..)))
}

/// Whether an edge leads back to `block`.
pub(crate) fn is_loop_header(cfg: &Cfg, block: Block) -> bool {
    cfg.predecessors(block).last().is_some_and(|&source| cfg.rank(source) >= cfg.rank(block))
}

/// Whether the function has a loop.
pub(crate) fn has_loop(cfg: &Cfg) -> bool {
    cfg.order.iter().any(|&block| is_loop_header(cfg, block))
}

/// The only edge into `block`, as its source and its index there.
pub(crate) fn only_edge_into(function: &Function, cfg: &Cfg, block: Block) -> Option<(Block, usize)> {
    let &[source] = cfg.predecessors(block) else { return None };
    Some((source, function.edges(source).iter().position(|edge| edge.target == block)?))
}

/// The blocks in preorder of the dominator tree, each with its depth there. Loops aside, a block follows all its
/// predecessors.
pub(crate) fn dominator_preorder(cfg: &Cfg, dominators: &Dominators) -> Vec<(Block, usize)> {
    let (mut order, mut pending) = (Vec::with_capacity(cfg.order.len()), vec![(cfg.order[0], 0)]);
    while let Some((block, depth)) = pending.pop() {
        order.push((block, depth));
        pending.extend(dominators.children(block).iter().rev().map(|&child| (child, depth + 1)));
    }
    order
}

/// What `value`, as the target of `edge` knows it, is at the edge's source.
pub(crate) fn passed_along(function: &Function, edge: &Edge, value: Value) -> Value {
    let params = &function.blocks[edge.target].params;
    let is_param = function.values[value].def == Def::Param(edge.target);
    is_param.then(|| params.iter().position(|&param| param == value)).flatten().map_or(value, |index| edge.args[index])
}

/// The address and type of each slot at `address`, first to last. Adds to `insts` what computes those addresses.
pub(crate) fn slots(
    module: &Module,
    function: &mut Function,
    address: Value,
    span: Span,
    insts: &mut Vec<Inst>,
) -> Vec<(Value, Type)> {
    let layout = function.ty(address).pointee().expect("an address");
    let mut found = Vec::from_iter(module.slot_type(layout).map(|ty| (address, ty)));
    for (index, &(_, part)) in (0..).zip(module.parts(layout)) {
        let projection = function.make_inst(Op::StructElementAddr(index), &[address], &[Type::Addr(part)], span);
        insts.push(projection);
        found.extend(slots(module, function, function.result(projection), span, insts));
    }
    found
}
