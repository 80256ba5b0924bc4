//! Makes each static variable initialise once, in a program that starts threads.

use arclight_ir::{self as ir, Op, Param, Type};

use crate::context::{Lowering, Namespace};

impl Lowering<'_> {
    /// Puts each first access behind the runtime's `once_begin` and `once_end`. A thread that loses the race waits.
    pub fn synchronize_first_accesses(&mut self) {
        let first_accesses = self.instances.first_accesses();
        if !self.module.is_threaded() || first_accesses.is_empty() {
            return;
        }
        let layout = self.module.slot(Type::I64);
        let [begin, end] =
            [("once_begin", vec![Param::owned(Type::Bool)]), ("once_end", Vec::new())].map(|(name, results)| {
                let signature = ir::Signature { params: vec![Param::guaranteed(Type::Addr(layout))], results };
                self.module.externs.push(ir::Extern {
                    name: name.into(),
                    signature,
                    effect: ir::ExternEffect::Sync,
                    spawns: None,
                })
            });
        for (var, id) in first_accesses {
            let name = self.global_name(var);
            let flag = self.add_global(&format!("once flag of {name}"), layout);
            let mut initialize = self.module.functions[id].clone();
            let outer_name = std::mem::replace(
                &mut initialize.name,
                self.unique_name(Namespace::Function, &format!("initialise {name}")),
            );
            let initialize = self.module.functions.push(initialize);

            let mut b = ir::Builder::new(ir::Function::new(outer_name, ir::Signature::default(), ir::Span::LIBRARY));
            let (won, done) = (b.block(&[]), b.block(&[]));
            let flag = b.global_addr(&self.module, flag);
            let is_first = b.call(&self.module, Op::ApplyExtern(begin), &[flag])[0];
            b.cond_br(is_first, won, done);
            b.switch_to(won);
            b.effect(Op::Apply(initialize), &[]);
            b.effect(Op::ApplyExtern(end), &[flag]);
            b.br(done, &[]);
            b.switch_to(done);
            b.ret(&[]);
            self.module.functions[id] = ir::Function { inline: ir::Inline::Never, ..b.finish() };
        }
    }
}
