//! Bounds the number of calls that resuming a task has to repeat.
//!
//! A function that may be recursive counts how deep its task is. Past a limit it packs its arguments into a closure,
//! which the scheduler runs as a *segment* of its own. The outer calls stay suspended until that has ended, so neither
//! the thread's stack nor the cost of a wait grows with the depth. An `inout` argument cannot be packed.

use arclight_ir::{Builder, ClassId, ClassKind, FieldId, FuncId, Function, Module, Op, Ownership, Param, Span, Values};
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::frames::move_out;
use crate::context::{Lowering, Namespace};
use crate::dispatch::{Method, MethodKind};

/// A closure that makes one call, and keeps the results.
struct PackedCall {
    class: ClassId,
    /// They follow the fields for the arguments.
    results: Vec<FieldId>,
}

impl Lowering<'_> {
    /// It asks for functions of the library, which are still to be lowered.
    pub fn bound_async_recursion(&mut self) {
        for id in self.async_functions_on_cycles() {
            let function = &self.module.functions[id];
            if function.span.is_user() && function.signature.params.iter().all(|it| it.ty.pointee().is_none()) {
                let packed = self.pack_call(id);
                self.count_depth(id, &packed);
            }
        }
    }

    /// Those that remain when functions that call none of the rest, or that none of the rest calls, are dropped.
    fn async_functions_on_cycles(&self) -> Vec<FuncId> {
        let (module, callees) = (&self.module, &self.async_callees);
        let methods = module.classes.values().flat_map(|class| &class.methods);
        let mut edges = methods.map(|&(selector, id)| (Op::ClassMethod(selector), Op::Apply(id))).collect_vec();
        edges.retain(|edge| callees.contains(edge.0));
        let functions: FxHashSet<_> =
            edges.iter().map(|edge| edge.1).chain(callees.functions.iter().map(|&id| Op::Apply(id))).collect();
        for (id, function) in module.functions.iter().filter(|&(id, _)| functions.contains(&Op::Apply(id))) {
            let calls = function.body().map(|(_, data)| data.op).filter(|&op| callees.contains(op));
            edges.extend(calls.map(|call| (Op::Apply(id), call)));
        }
        for _ in 0..2 {
            edges = without_sources(edges).into_iter().map(|(from, to)| (to, from)).collect();
        }
        let function = |(from, _)| if let Op::Apply(id) = from { Some(id) } else { None };
        edges.into_iter().filter_map(function).sorted().dedup().collect()
    }

    fn pack_call(&mut self, id: FuncId) -> PackedCall {
        let (name, signature) = (&self.module.functions[id].name, self.module.functions[id].signature.clone());
        let name = format!("packed call of {name}");
        let class = self.add_class(&name, ClassKind::Closure);
        let mut add_fields = |stem: &str, params: &[Param]| {
            let add = |(index, param): (usize, &Param)| {
                let layout = self.module.slot(param.ty);
                self.module.add_field(class, format!("{stem} {index}"), layout)
            };
            params.iter().enumerate().map(add).collect_vec()
        };
        let (arguments, results) =
            (add_fields("argument", &signature.params), add_fields("result", &signature.results));

        let closure_type = self.program.signature(self.prelude_func("_runAsSegment")).params[0].ty;
        let selector = self.selector(Method { receiver: closure_type, kind: MethodKind::Call });
        let name = self.unique_name(Namespace::Function, &name);
        let module = &self.module;
        let mut b = Builder::new(Function::new(name, module.selectors[selector].signature.clone(), Span::LIBRARY));
        let closure = b.function.params()[0];
        let unpack = |(&field, param): (&FieldId, &Param)| {
            let slot = b.field_addr(module, closure, field);
            match param.ownership {
                Ownership::Owned => move_out(module, &mut b, slot, param.ty),
                _ => b.value(Op::Load, &[slot], param.ty),
            }
        };
        let args: Values = arguments.iter().zip(&signature.params).map(unpack).collect();
        for (value, &field) in b.call(module, Op::Apply(id), &args).into_iter().zip(&results) {
            let slot = b.field_addr(module, closure, field);
            b.effect(Op::Assign, &[value, slot]);
        }
        b.ret(&[]);
        let (method, union) = (self.module.functions.push(b.finish()), self.class(closure_type));
        (self.module.classes[class].unions, self.module.classes[class].methods) =
            (vec![union], vec![(selector, method)]);
        self.async_callees.add(Op::Apply(id));
        PackedCall { class, results }
    }

    fn count_depth(&mut self, id: FuncId, packed: &PackedCall) {
        let [descend, ascend, run] =
            ["_descend", "_ascend", "_runAsSegment"].map(|it| Op::Apply(self.prelude_function(it)));
        let this_task = Op::Apply(self.primitives().this_task);
        self.async_callees.add(run);
        self.module.edit(id, |module, function| {
            let (entry, span, start) = (function.entry(), function.span, function.add_block());
            function.blocks[start].insts = std::mem::take(&mut function.blocks[entry].insts);
            let returns = function.body().filter(|(_, data)| data.op == Op::Return).map(|(inst, _)| inst).collect_vec();
            let task = Builder::extend(function, entry, span, |b| {
                let (task, too_deep) = (b.call(module, this_task, &[])[0], b.block(&[]));
                let has_room = b.call(module, descend, &[task])[0];
                b.cond_br(has_room, start, too_deep);
                b.switch_to(too_deep);
                packed.call_and_return(module, b, run);
                task
            });
            let leave = |inst| (inst, vec![function.make_inst(ascend, &[task], &[], function.insts[inst].span)]);
            let before_returns = returns.into_iter().map(leave).collect();
            function.insert_before(before_returns);
        });
    }
}

impl PackedCall {
    fn call_and_return(&self, module: &Module, b: &mut Builder, run: Op) {
        let types = b.function.signature.results.iter().map(|result| result.ty).collect_vec();
        let mut fields = b.function.params().to_vec();
        fields.extend(types.iter().map(|ty| b.constant(ty.or_nil(), 0)));
        let closure = b.new_object(module, self.class, &fields);
        b.effect(run, &[closure]);
        let unpack = |(&field, ty)| {
            let slot = b.field_addr(module, closure, field);
            move_out(module, b, slot, ty)
        };
        let results: Values = self.results.iter().zip(types).map(unpack).collect();
        b.effect(Op::EndLifetime, &[closure]);
        b.ret(&results);
    }
}

/// Drops the edges from each node that no remaining edge leads to.
fn without_sources(edges: Vec<(Op, Op)>) -> Vec<(Op, Op)> {
    let (mut targets, mut entering) = (FxHashMap::<Op, Vec<Op>>::default(), FxHashMap::<Op, usize>::default());
    for &(from, to) in &edges {
        targets.entry(from).or_default().push(to);
        *entering.entry(to).or_default() += 1;
    }
    let mut sources = targets.keys().copied().filter(|node| !entering.contains_key(node)).collect_vec();
    while let Some(source) = sources.pop() {
        for target in targets.remove(&source).unwrap_or_default() {
            let count = entering.entry(target).and_modify(|count| *count -= 1).or_default();
            sources.extend((*count == 0).then_some(target));
        }
    }
    edges.into_iter().filter(|(from, _)| targets.contains_key(from)).collect()
}
