//! Builds the CLIF of one symbol.
//!
//! [`Emitter`] knows the runtime's layouts and conventions, and [`body::Body`] walks an IR function over it.

mod access;
mod allocate;
mod body;
mod calls;
mod counting;
mod destroy;
mod flow;
mod guards;
mod helpers;
mod memory;
mod objects;
mod scalar;
mod vector;
mod watch;
mod weak;

use arclight_ir as ir;
use arclight_runtime::Site;
pub use calls::c_signature;
use cranelift_codegen::ir::{self as clif, types};
use cranelift_codegen::isa::TargetIsa;
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};
use rustc_hash::FxHashMap;

use crate::plan::{Plan, Symbol};

/// The type of references and addresses.
const POINTER: clif::Type = types::I64;

/// How much compile time a function deserves.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effort {
    /// It runs a few times at most.
    Quick,
    Full,
}

/// Fills the empty `function` with the code of `symbol`.
pub fn emit(
    plan: &Plan<'_>,
    isa: &dyn TargetIsa,
    symbol: Symbol,
    function: &mut clif::Function,
    scratch: &mut FunctionBuilderContext,
) -> Effort {
    function.name = clif::UserFuncName::user(0, plan.index(symbol));
    function.signature = calls::signature(plan, isa, symbol);
    let mut builder = FunctionBuilder::new(function, scratch);
    let entry = builder.create_block();
    builder.append_block_params_for_function_params(entry);
    builder.switch_to_block(entry);
    let params = builder.block_params(entry).to_vec();
    let mut emitter = Emitter {
        plan,
        isa,
        builder,
        site: SiteOperand::Known(Site::NONE),
        is_hot: true,
        imports: FxHashMap::default(),
        regions: FxHashMap::default(),
        has_pointers: false,
        failure: None,
    };
    let effort = match symbol {
        Symbol::Function(id) => body::Body::emit(&mut emitter, id, &params),
        _ => emitter.helper(symbol, &params),
    };
    emitter.finish_failures();
    emitter.builder.seal_all_blocks();
    emitter.builder.finalize(isa.frontend_config());
    effort
}

struct Emitter<'a> {
    plan: &'a Plan<'a>,
    isa: &'a dyn TargetIsa,
    builder: FunctionBuilder<'a>,
    /// What the runtime is told about where it was called from.
    site: SiteOperand,
    /// Whether the current block may run often enough to pay for inline code.
    is_hot: bool,
    imports: FxHashMap<Symbol, clif::FuncRef>,
    regions: FxHashMap<memory::Region, clif::AliasRegion>,
    /// Whether the function goes through raw pointers, which may read memory as another type than it was written.
    has_pointers: bool,
    /// The block that all failed checks jump to, with their site.
    failure: Option<clif::Block>,
}

#[derive(Clone, Copy)]
enum SiteOperand {
    Known(Site),
    Passed(clif::Value),
}

impl<'a> Emitter<'a> {
    fn ins<'short>(&'short mut self) -> cranelift_frontend::FuncInstBuilder<'short, 'a> {
        self.builder.ins()
    }

    /// Whether to spell an operation out, as opposed to calling a helper or the runtime.
    fn inlines(&self) -> bool {
        self.is_hot && !self.plan.instrumentation.watches_counting()
    }
}

/// The machine's type for a value. A Boolean is a byte that holds 0 or 1.
pub fn machine_type(ty: ir::Type) -> clif::Type {
    match ty {
        ir::Type::Bool | ir::Type::I8 => types::I8,
        ir::Type::I16 => types::I16,
        ir::Type::I32 => types::I32,
        ir::Type::I64 => types::I64,
        ir::Type::F32 => types::F32,
        ir::Type::F64 => types::F64,
        ir::Type::Ref(_) | ir::Type::Addr(_) => POINTER,
    }
}
