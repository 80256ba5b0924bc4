//! Signatures, and calls of generated code and of the runtime.

use arclight_ir::{self as ir, ExternId, FuncId, SelectorId};
use arclight_runtime::abi::{Entry, WORD, context, header};
use cranelift_codegen::ir::{
    AbiParam, ExtFuncData, ExternalName, FuncRef, Inst, InstBuilder, MemFlagsData, SigRef, Signature, Type,
    UserExternalName, Value, types,
};
use cranelift_codegen::isa::{CallConv, TargetIsa};
use smallvec::SmallVec;

use super::memory::Region;
use super::{Emitter, POINTER, SiteOperand, machine_type};
use crate::plan::{Plan, Symbol};

pub(super) type Values = SmallVec<[Value; 8]>;

/// Has the most registers for results, and allows the tail calls that free a chain. Rust cannot call it.
const INTERNAL: CallConv = CallConv::Tail;
const SITE: Type = types::I32;

pub(super) fn signature(plan: &Plan<'_>, isa: &dyn TargetIsa, symbol: Symbol) -> Signature {
    let host = isa.default_call_conv();
    match symbol {
        Symbol::Function(function) => internal_signature(&plan.module.functions[function].signature),
        Symbol::Release if plan.instrumentation.watches_counting() => build(INTERNAL, [POINTER, SITE], []),
        Symbol::Destroy(_) | Symbol::DestroyAny | Symbol::Retain | Symbol::Release => build(INTERNAL, [POINTER], []),
        // This convention has no results, and saves all that the function's own call may clobber.
        Symbol::RareCall => build(CallConv::PreserveAll, [POINTER, SITE, POINTER], []),
        Symbol::RareApply(function) => {
            let params = &plan.module.functions[function].signature.params;
            build(CallConv::PreserveAll, params.iter().map(|param| machine_type(param.ty)), [])
        }
        Symbol::Export(_) | Symbol::HostRelease | Symbol::ThreadStart(_) => build(host, [], []),
        Symbol::Entry(entry) => runtime_signature(host, entry.arity(), [POINTER]),
        Symbol::Extern(id) if plan.module.externs[id].c_symbol().is_some() => {
            c_signature(isa, &plan.module.externs[id].signature)
        }
        Symbol::Extern(_) => runtime_signature(host, 1, []),
    }
}

/// The signature as C sees it.
pub fn c_signature(isa: &dyn TargetIsa, signature: &ir::Signature) -> Signature {
    let param = |param: &ir::Param| match param.ty {
        ir::Type::Bool => AbiParam::new(types::I8).uext(),
        ty => AbiParam::new(machine_type(ty)),
    };
    let (params, returns) = (signature.params.iter().map(param), signature.results.iter().map(param));
    Signature { params: params.collect(), returns: returns.collect(), call_conv: isa.default_call_conv() }
}

fn internal_signature(signature: &ir::Signature) -> Signature {
    let ty = |param: &ir::Param| machine_type(param.ty);
    build(INTERNAL, signature.params.iter().map(ty), signature.results.iter().map(ty))
}

fn runtime_signature(host: CallConv, arity: usize, results: impl IntoIterator<Item = Type>) -> Signature {
    build(host, [POINTER, POINTER, SITE].into_iter().chain(std::iter::repeat_n(POINTER, arity)), results)
}

fn build(
    call_conv: CallConv,
    params: impl IntoIterator<Item = Type>,
    results: impl IntoIterator<Item = Type>,
) -> Signature {
    let (params, returns) = (params.into_iter().map(AbiParam::new), results.into_iter().map(AbiParam::new));
    Signature { params: params.collect(), returns: returns.collect(), call_conv }
}

impl Emitter<'_> {
    pub(super) fn import(&mut self, symbol: Symbol) -> FuncRef {
        *self.imports.entry(symbol).or_insert_with(|| {
            let function = &mut *self.builder.func;
            let name = function.declare_imported_user_function(UserExternalName::new(0, self.plan.index(symbol)));
            let signature = function.import_signature(signature(self.plan, self.isa, symbol));
            // Only the arena's code is sure to be within reach of a relative call.
            let colocated = !symbol.is_imported();
            function.import_function(ExtFuncData {
                name: ExternalName::user(name),
                signature,
                colocated,
                patchable: false,
            })
        })
    }

    /// The signature that `symbol` shares with others of its kind.
    pub(super) fn signature_like(&mut self, symbol: Symbol) -> SigRef {
        let function = self.import(symbol);
        self.builder.func.dfg.ext_funcs[function].signature
    }

    pub(super) fn address_of(&mut self, symbol: Symbol) -> Value {
        let function = self.import(symbol);
        self.ins().func_addr(POINTER, function)
    }

    pub(super) fn call(&mut self, symbol: Symbol, args: &[Value]) -> Values {
        let function = self.import(symbol);
        let call = self.ins().call(function, args);
        self.results(call)
    }

    pub(super) fn call_function(&mut self, caller: FuncId, callee: FuncId, args: &[Value]) -> Values {
        let rarely = Symbol::RareApply(callee);
        if self.plan.reach.rare_calls.contains(&(caller, callee)) && self.plan.symbols.contains(&rarely) {
            self.call(rarely, args);
            return self.load_words(&self.plan.module.functions[callee].signature.results);
        }
        self.call(Symbol::Function(callee), args)
    }

    fn results(&self, call: Inst) -> Values {
        self.builder.inst_results(call).into()
    }

    pub(super) fn site(&mut self) -> Value {
        match self.site {
            SiteOperand::Known(site) => self.ins().iconst(SITE, i64::from(site.0)),
            SiteOperand::Passed(site) => site,
        }
    }

    /// What every function of the runtime takes, and then `args`.
    pub(super) fn runtime_args(&mut self, args: &[Value]) -> Values {
        let leading = [self.context(), self.ins().get_frame_pointer(POINTER), self.site()];
        leading.iter().chain(args).copied().collect()
    }

    pub(super) fn call_entry(&mut self, entry: Entry, args: &[Value]) -> Value {
        let args = self.runtime_args(args);
        self.call(Symbol::Entry(entry), &args)[0]
    }

    /// Calls an entry point of at most one word without making the usual path save any register.
    pub(super) fn call_rarely(&mut self, entry: Entry, arg: Value) {
        let args = [self.address_of(Symbol::Entry(entry)), self.site(), arg];
        self.call(Symbol::RareCall, &args);
    }

    /// The number of an object's class.
    pub(super) fn class_number(&mut self, object: Value) -> Value {
        self.scaled_class_number(object, 1)
    }

    fn scaled_class_number(&mut self, object: Value, scale: usize) -> Value {
        let header = self.load_count(object, 0);
        let bits = self.ins().band_imm_s(header, header::CLASS_MASK);
        self.ins().ushr_imm_u(bits, i64::from(header::CLASS_SHIFT - scale.ilog2()))
    }

    /// The code that the row at this offset of the program's data holds for the object's class.
    pub(super) fn look_up(&mut self, row: i64, object: Value) -> Value {
        let bytes = self.scaled_class_number(object, WORD);
        self.load_table(row, bytes)
    }

    pub(super) fn call_method(&mut self, selector: SelectorId, args: &[Value]) -> Values {
        self.guard_receiver(args[0], selector);
        let method = self.look_up(self.plan.data.rows[selector], args[0]);
        let signature = internal_signature(&self.plan.module.selectors[selector].signature);
        let signature = self.builder.import_signature(signature);
        let call = self.ins().call_indirect(signature, method, args);
        self.results(call)
    }

    pub(super) fn call_extern(&mut self, id: ExternId, args: &[Value]) -> Values {
        let external = &self.plan.module.externs[id];
        if external.c_symbol().is_some() {
            return self.call(Symbol::Extern(id), args);
        }
        if let Some(selector) = external.spawns {
            let start = self.address_of(Symbol::ThreadStart(selector));
            self.store_context(start, context::SPAWN_TARGET);
        }
        self.store_words(args);
        let state = self.load_table_word(self.plan.data.extern_states[id]);
        let args = self.runtime_args(&[state]);
        self.call(Symbol::Extern(id), &args);
        self.load_words(&external.signature.results)
    }

    fn load_table_word(&mut self, offset: usize) -> Value {
        let (base, offset) = self.data(offset as i64);
        self.load(Region::Context, POINTER, base, offset)
    }

    /// Leaves values in the context for Rust, each zero-extended to a word.
    pub(super) fn store_words(&mut self, values: &[Value]) {
        let context = self.context();
        for (index, &(mut value)) in values.iter().enumerate() {
            if self.builder.func.dfg.value_type(value) == types::F32 {
                value = self.ins().bitcast(types::I32, MemFlagsData::new(), value);
            }
            if self.builder.func.dfg.value_type(value).bytes() < POINTER.bytes() {
                value = self.ins().uextend(POINTER, value);
            }
            self.store(Region::Context, value, context, context::WORDS + index * WORD);
        }
    }

    pub(super) fn load_words(&mut self, params: &[ir::Param]) -> Values {
        let load = |(index, param): (usize, &ir::Param)| {
            self.load_context(machine_type(param.ty), context::WORDS + index * WORD)
        };
        params.iter().enumerate().map(load).collect()
    }
}
