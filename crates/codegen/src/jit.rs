//! Puts machine code into executable memory, and binds it to the runtime and the host.

use std::sync::Mutex;

use arclight_runtime::debug_info::CodeInfo;
use cranelift_codegen::ir::Signature;
use cranelift_entity::EntityRef;
use cranelift_jit::{ArenaMemoryProvider, JITBuilder, JITModule};
use cranelift_module::{FuncId, Linkage, Module as _};

use crate::Error;
use crate::externs::Bindings;
use crate::machine::{Code, Target};
use crate::plan::{Plan, Symbol};

/// On aarch64 Cranelift leaves this much after a function for each of its calls, in case the callee is out of reach.
const VENEER: usize = 24;
/// The arena grows by whole pages, and this is the largest.
const PAGE: usize = 64 << 10;
/// Generated functions refer to each other by 32-bit distances. The runtime and the host get absolute addresses.
const MAX_ARENA: usize = 1 << 30;

/// Executable code, which is unmapped when this is dropped.
pub struct Linked {
    /// In a mutex only so that threads can share what is around it.
    jit: Mutex<Option<JITModule>>,
    /// The code calls these, and holds the addresses of what they captured.
    _bindings: Bindings,
    /// Where each symbol is, by its number.
    pub addresses: Vec<usize>,
    pub code: Vec<CodeInfo>,
}

impl Linked {
    pub fn new(plan: &Plan<'_>, target: &Target, bindings: Bindings, codes: Vec<Code>) -> Result<Self, Error> {
        let mut builder = JITBuilder::with_isa(target.full.clone(), cranelift_module::default_libcall_names());
        let arena = ArenaMemoryProvider::new_with_size(arena_size(&codes)).map_err(Error::linking)?;
        builder.memory_provider(Box::new(arena));
        for &symbol in &plan.symbols {
            match symbol {
                Symbol::Entry(entry) => builder.symbol(plan.name(symbol), entry.address() as *const u8),
                Symbol::Extern(id) => {
                    let external = &plan.module.externs[id];
                    let definition = bindings.get(&id).ok_or_else(|| Error::CFunction(external.name.clone()))?;
                    builder.symbol(plan.name(symbol), definition.code() as *const u8)
                }
                _ => continue,
            };
        }
        let mut jit = JITModule::new(builder);
        let placed = place(&mut jit, plan, &codes);
        let code = codes.into_iter().map(|code| code.into_info(plan)).collect();
        let mut linked = Self { jit: Mutex::new(Some(jit)), _bindings: bindings, addresses: Vec::new(), code };
        linked.addresses = placed.map_err(Error::linking)?;
        Ok(linked)
    }
}

/// When a function does not fit, the arena grows by all of its size, however little was missing.
fn arena_size(codes: &[Code]) -> usize {
    let room = |code: &Code| code.alignment as usize + code.bytes.len() + VENEER * code.relocations.len();
    (2 * codes.iter().map(room).sum::<usize>() + PAGE).min(MAX_ARENA)
}

/// Declares the symbols in the plan's order, which gives them the numbers that the code refers to them by.
fn place(
    jit: &mut JITModule,
    plan: &Plan<'_>,
    codes: &[Code],
) -> Result<Vec<usize>, Box<cranelift_module::ModuleError>> {
    // Linking needs no signatures: each caller was compiled with the right one.
    let signature = Signature::new(jit.isa().default_call_conv());
    for (index, &symbol) in plan.symbols.iter().enumerate() {
        match symbol.is_imported() {
            true => jit.declare_function(&plan.name(symbol), Linkage::Import, &signature)?,
            false => jit.declare_function(&format!("{}#{index}", plan.name(symbol)), Linkage::Local, &signature)?,
        };
    }
    let id = |code: &Code| FuncId::from_u32(plan.index(code.symbol));
    for code in codes {
        jit.define_function_bytes(id(code), code.alignment, &code.bytes, &code.relocations)?;
    }
    // On aarch64 this also invalidates the instruction cache and flushes every core's pipeline. The data cache is left
    // to Linux, which cleans a page when it first becomes executable. So no page may be written after this.
    jit.finalize_definitions()?;
    let mut addresses = vec![0; plan.symbols.len()];
    codes.iter().for_each(|code| addresses[id(code).index()] = jit.get_finalized_function(id(code)) as usize);
    Ok(addresses)
}

impl Drop for Linked {
    #[allow(unsafe_code)]
    fn drop(&mut self) {
        if let Ok(Some(jit)) = self.jit.get_mut().map(Option::take) {
            // SAFETY: the code runs only while this is borrowed, and a run joins its threads.
            unsafe { jit.free_memory() };
        }
    }
}

#[cfg(test)]
mod tests {
    use cranelift_codegen::binemit::Reloc;
    use cranelift_module::{ModuleReloc, ModuleRelocTarget};

    use super::*;

    #[test]
    fn the_arena_holds_a_function_that_is_nothing_but_aarch64_calls() {
        const CALLS: u32 = 20_000;
        let name = ModuleRelocTarget::user(0, 0);
        let call = |index| ModuleReloc { offset: 4 * index, kind: Reloc::Arm64Call, name: name.clone(), addend: 0 };
        let (bytes, relocations) = (vec![0; 4 * CALLS as usize], (0..CALLS).map(call).collect());
        let codes = [Code { symbol: Symbol::Retain, bytes, alignment: 32, relocations, frame_size: 0, sites: vec![] }];

        let mut builder = JITBuilder::with_isa(Target::host().unwrap().full, cranelift_module::default_libcall_names());
        builder.memory_provider(Box::new(ArenaMemoryProvider::new_with_size(arena_size(&codes)).unwrap()));
        let mut jit = JITModule::new(builder);
        let id = jit.declare_anonymous_function(&jit.make_signature()).unwrap();
        assert!(jit.define_function_bytes(id, codes[0].alignment, &codes[0].bytes, &codes[0].relocations).is_ok());
    }
}
