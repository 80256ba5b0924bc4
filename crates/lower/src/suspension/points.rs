//! Finds the places where a function may have to wait, and makes each the start of a block.

use arclight_ir::{Block, Edge, Function, Inst, Module, Op, Ownership, Param, Span, Type, Value, Values};
use rustc_hash::FxHashMap;

use super::{AsyncCallees, Convention};

/// A place where a function may have to wait.
pub struct Point {
    /// Where the function goes on afterwards. Before a call, it takes the callee's frame and then the owned arguments.
    pub reentry: Block,
    /// Runs when the function has to wait. So far it only jumps to `reentry`, as if it could.
    pub exit: Block,
    /// The frame that the callee has returned, unless the function waits by itself.
    pub callee: Option<Value>,
    pub span: Span,
}

/// Brings the body in line with the extended signatures. Its entry block is left with nothing but a jump.
pub fn separate(
    module: &Module,
    function: &mut Function,
    callees: &AsyncCallees,
    convention: Convention,
) -> Vec<Point> {
    let entry = function.entry();
    for (index, param) in function.params().to_vec().into_iter().enumerate() {
        function.values[param].ty = function.signature.params[index].ty;
    }
    let task = function.add_param(entry, Param::guaranteed(convention.task));
    let frame = function.add_param(entry, Param::owned(convention.frame));
    (function.values[task].name, function.values[frame].name) = (Some("task".into()), Some("frame".into()));

    let mut splitter = Splitter { module, function, convention, task, block: entry, points: Vec::new() };
    let mut tasks = FxHashMap::default();
    for block in std::mem::take(&mut splitter.function.order) {
        let insts = std::mem::take(&mut splitter.function.blocks[block].insts);
        splitter.function.order.push(block);
        splitter.block = block;
        if block == entry {
            splitter.continue_in_new_block(splitter.function.span);
        }
        for inst in insts {
            match (splitter.function.insts[inst].op, callees.primitives) {
                (Op::Apply(callee), Some(primitives)) if callee == primitives.this_task => {
                    tasks.insert(splitter.function.result(inst), task);
                }
                (Op::Apply(callee), Some(primitives)) if callee == primitives.suspend => splitter.suspension(inst),
                (op, _) if callees.contains(op) => splitter.call(inst),
                (Op::Return, _) => splitter.finished_return(inst),
                _ => splitter.keep(inst),
            }
        }
    }
    let points = splitter.points;
    function.replace_values(&tasks);
    points
}

struct Splitter<'a> {
    module: &'a Module,
    function: &'a mut Function,
    convention: Convention,
    task: Value,
    /// The block that instructions go to.
    block: Block,
    points: Vec<Point>,
}

impl Splitter<'_> {
    fn keep(&mut self, inst: Inst) {
        self.function.blocks[self.block].insts.push(inst);
    }

    fn zero(&mut self, ty: Type, span: Span) -> Value {
        self.function.append(self.block, Op::Const(0), &[], &[ty.or_nil()], span)[0]
    }

    fn terminate(&mut self, op: Op, args: &[Value], edges: Vec<Edge>, span: Span) {
        let terminator = self.function.make_inst(op, args, &[], span);
        self.function.insts[terminator].edges = edges;
        self.keep(terminator);
    }

    fn continue_in_new_block(&mut self, span: Span) -> Block {
        let next = self.function.add_block();
        self.terminate(Op::Br, &[], vec![next.into()], span);
        self.block = next;
        next
    }

    fn finished_return(&mut self, inst: Inst) {
        let no_frame = self.zero(self.convention.frame, self.function.insts[inst].span);
        self.function.insts[inst].args.push(no_frame);
        self.keep(inst);
    }

    fn suspension(&mut self, inst: Inst) {
        let span = self.function.insts[inst].span;
        let (exit, reentry) = (self.continue_in_new_block(span), self.continue_in_new_block(span));
        self.points.push(Point { reentry, exit, callee: None, span });
    }

    fn call(&mut self, inst: Inst) {
        let call = self.function.insts[inst].clone();
        let (span, signature) = (call.span, self.module.callee_signature(call.op).expect("a call"));
        let [reentry, exit, onward] = [(); 3].map(|()| self.function.add_block());

        let frame = self.function.add_param(reentry, Param::owned(self.convention.frame));
        let (mut given, mut args) = (Values::from_slice(&[self.zero(self.convention.frame, span)]), call.args.clone());
        for (arg, &param) in args.iter_mut().zip(&signature.params).filter(|(_, it)| it.ownership == Ownership::Owned) {
            given.push(std::mem::replace(arg, self.function.add_param(reentry, param)));
        }
        self.terminate(Op::Br, &[], vec![Edge::new(reentry, &given)], span);

        self.block = reentry;
        args.extend([self.task, frame]);
        let types: Vec<_> = signature.results.iter().map(|result| result.ty).collect();
        let repeated = self.function.make_inst(call.op, &args, &types, span);
        // The results keep their identity, so that their uses need no change.
        for (index, &result) in call.results.iter().enumerate() {
            self.function.insts[repeated].results[index] = result;
            let data = &mut self.function.values[result];
            (data.def, data.ty) = (arclight_ir::Def::Result(repeated), types[index]);
        }
        self.keep(repeated);
        let callee = self.function.insts[repeated].results[call.results.len()];
        let is_waiting = self.function.append(reentry, Op::IsObject, &[callee], &[Type::Bool], span)[0];
        self.terminate(Op::CondBr, &[is_waiting], vec![exit.into(), onward.into()], span);

        self.block = exit;
        let types: Vec<_> = self.function.blocks[reentry].params.iter().map(|&it| self.function.ty(it)).collect();
        let zeros: Values = types.into_iter().map(|ty| self.zero(ty, span)).collect();
        self.terminate(Op::Br, &[], vec![Edge::new(reentry, &zeros)], span);
        self.points.push(Point { reentry, exit, callee: Some(callee), span });
        self.block = onward;
    }
}
