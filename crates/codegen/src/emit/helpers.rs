//! The generated functions that have no IR.

use arclight_ir::{ClassId, FuncId, Ownership, RefType, SelectorId, Strength};
use arclight_runtime::abi::{Entry, context};
use cranelift_codegen::ir::{InstBuilder, Value};

use super::{Effort, Emitter, POINTER, SiteOperand};
use crate::plan::Symbol;

impl Emitter<'_> {
    pub(super) fn helper(&mut self, symbol: Symbol, params: &[Value]) -> Effort {
        match symbol {
            Symbol::Destroy(number) => {
                self.destroy(number, params[0]);
                return Effort::Full;
            }
            Symbol::DestroyAny => self.destroy_by_runtime(params[0]),
            Symbol::Retain => self.if_object(params[0], true, |this| this.increment(params[0], ClassId::ANY)),
            Symbol::Release if self.plan.instrumentation.watches_counting() => {
                self.release_by_runtime(params[0], params[1])
            }
            Symbol::Release => self.if_object(params[0], true, |this| {
                let was_last = this.decrement(params[0], ClassId::ANY);
                this.leave_when(was_last, |this| this.tail_call_destroyer(params[0], ClassId::ANY));
            }),
            Symbol::RareCall => self.rare_call(params[0], params[1], params[2]),
            Symbol::RareApply(function) => self.call_and_store(function, params),
            Symbol::Export(function) => self.export(function),
            Symbol::HostRelease => {
                let word = self.load_context(POINTER, context::WORDS);
                self.release(word, RefType { class: ClassId::ANY, strength: Strength::Strong, nullable: true });
            }
            Symbol::ThreadStart(selector) => self.thread_start(selector),
            Symbol::Function(_) | Symbol::Entry(_) | Symbol::Extern(_) => unreachable!("{symbol:?} is no helper"),
        }
        self.ins().return_(&[]);
        if self.plan.instrumentation.watches_counting() { Effort::Full } else { Effort::Quick }
    }

    /// Makes each call that the runtime asks for, until it is done.
    fn destroy_by_runtime(&mut self, object: Value) {
        let (call, done) = (self.builder.create_block(), self.builder.create_block());
        let code = self.builder.append_block_param(call, POINTER);
        let first = self.call_entry(Entry::Destroy, &[object]);
        self.ins().brif(first, call, &[first.into()], done, &[]);

        self.builder.switch_to_block(call);
        let (signature, dying) = (self.signature_like(Symbol::DestroyAny), self.load_context(POINTER, context::WORDS));
        self.ins().call_indirect(signature, code, &[dying]);
        let next = self.call_entry(Entry::ResumeDestroying, &[]);
        self.ins().brif(next, call, &[next.into()], done, &[]);
        self.builder.switch_to_block(done);
    }

    fn release_by_runtime(&mut self, word: Value, site: Value) {
        self.site = SiteOperand::Passed(site);
        let was_last = self.call_entry(Entry::Release, &[word]);
        self.when(was_last, |this| this.destroy_by_runtime(word));
    }

    fn rare_call(&mut self, entry: Value, site: Value, arg: Value) {
        self.site = SiteOperand::Passed(site);
        let (signature, args) = (self.signature_like(Symbol::Entry(Entry::Refill)), self.runtime_args(&[arg]));
        self.ins().call_indirect(signature, entry, &args);
    }

    fn export(&mut self, function: FuncId) {
        let args = self.load_words(&self.plan.module.functions[function].signature.params);
        self.call_and_store(function, &args);
    }

    fn call_and_store(&mut self, function: FuncId, args: &[Value]) {
        let results = self.call(Symbol::Function(function), args);
        self.store_words(&results);
    }

    /// Calls the method on the job, whose count the thread owns, and drops whatever it gives.
    fn thread_start(&mut self, selector: SelectorId) {
        let signature = &self.plan.module.selectors[selector].signature;
        let args = self.load_words(&signature.params);
        let results = self.call_method(selector, &args);
        let kept = signature.params.iter().zip(args).take(1).filter(|(job, _)| job.ownership == Ownership::Guaranteed);
        let given = signature.results.iter().zip(results).filter(|(result, _)| result.ownership == Ownership::Owned);
        for (param, value) in given.chain(kept) {
            if let Some(ty) = param.ty.reference() {
                self.release(value, ty);
            }
        }
    }
}
