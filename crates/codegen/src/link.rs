//! Puts machine code into executable memory, and binds it to the runtime and the host.

use std::ops::Range;
use std::sync::Mutex;

use arclight_ir::{ExternId, Param, Type};
use arclight_runtime::abi::{Image, WORD};
use arclight_runtime::{Extern, Externs, Site, WordKind};
use cranelift_codegen::ir::Signature;
use cranelift_jit::{ArenaMemoryProvider, JITBuilder, JITModule};
use cranelift_module::{FuncId, Linkage, Module as _};
use rustc_hash::FxHashMap;

use crate::Error;
use crate::machine::{Code, Target};
use crate::plan::{Plan, Symbol};

/// On aarch64 Cranelift leaves this much after a function for each of its calls, in case the callee is out of reach.
const VENEER: usize = 24;
/// The arena grows by whole pages, and this is the largest.
const PAGE: usize = 64 << 10;
/// Generated functions refer to each other by 32-bit distances. The runtime and the host get absolute addresses.
const MAX_ARENA: usize = 1 << 30;
/// The return address and frame pointer, which Cranelift's frame size leaves out. It includes outgoing arguments.
const FRAME_LINK: usize = 2 * WORD;

/// The definition of each extern that the program calls.
pub type Bindings = FxHashMap<ExternId, Extern>;

pub fn bind(plan: &Plan<'_>, externs: &Externs) -> Result<Bindings, Error> {
    let bind = |&id: &ExternId| {
        let (name, signature) = (&plan.module.externs[id].name, &plan.module.externs[id].signature);
        let definition = externs.get(name).ok_or_else(|| Error::UnknownExtern(name.clone()))?;
        let (params, results) = (kinds(&signature.params), kinds(&signature.results));
        if (&params, &results) == (&definition.params, &definition.results) {
            return Ok((id, definition.clone()));
        }
        let declared = format!("{params:?} -> {results:?}");
        let defined = format!("{:?} -> {:?}", definition.params, definition.results);
        Err(Error::ExternMismatch { name: name.clone(), declared, defined })
    };
    plan.reach.externs.iter().map(bind).collect()
}

fn kinds(params: &[Param]) -> Vec<WordKind> {
    let kind = |param: &Param| match param.ty {
        Type::Bool => WordKind::Bool,
        Type::I8 => WordKind::I8,
        Type::I16 => WordKind::I16,
        Type::I32 => WordKind::I32,
        Type::I64 => WordKind::I64,
        Type::F32 => WordKind::F32,
        Type::F64 => WordKind::F64,
        Type::Ref(_) => WordKind::Reference,
        Type::Addr(_) => WordKind::Address,
    };
    params.iter().map(kind).collect()
}

/// Executable code, which is unmapped when this is dropped.
pub struct Linked {
    /// In a mutex only so that threads can share what is around it.
    jit: Mutex<Option<JITModule>>,
    /// The code calls these, and holds the addresses of what they captured.
    bindings: Bindings,
    placed: FxHashMap<Symbol, Placed>,
}

struct Placed {
    addresses: Range<usize>,
    frame_size: usize,
    sites: Vec<(u32, Site)>,
}

impl Linked {
    pub fn new(plan: &Plan<'_>, target: &Target, bindings: Bindings, codes: Vec<Code>) -> Result<Self, Error> {
        let failed =
            |error: &dyn std::error::Error| Error::Backend { subject: "linking".into(), message: error.to_string() };
        let mut builder = JITBuilder::with_isa(target.full.clone(), cranelift_module::default_libcall_names());
        let arena = ArenaMemoryProvider::new_with_size(arena_size(&codes)).map_err(|error| failed(&error))?;
        builder.memory_provider(Box::new(arena));
        for &symbol in &plan.symbols {
            match symbol {
                Symbol::Entry(entry) => builder.symbol(plan.name(symbol), entry.address() as *const u8),
                Symbol::Extern(id) => builder.symbol(plan.name(symbol), bindings[&id].code() as *const u8),
                _ => continue,
            };
        }
        let mut jit = JITModule::new(builder);
        let placed = place(&mut jit, plan, codes);
        let mut linked = Self { jit: Mutex::new(Some(jit)), bindings, placed: FxHashMap::default() };
        linked.placed = placed.map_err(|error| failed(&error))?;
        Ok(linked)
    }

    pub fn address(&self, symbol: Symbol) -> Option<usize> {
        self.placed.get(&symbol).map(|placed| placed.addresses.start)
    }

    /// The instruction whose call returns to this address.
    pub fn call_site(&self, address: usize) -> Option<Site> {
        let placed = self.placed.values().find(|placed| placed.addresses.contains(&(address - 1)))?;
        let offset = (address - placed.addresses.start) as u32;
        placed.sites.get(placed.sites.partition_point(|range| range.0 < offset)).map(|range| range.1)
    }

    /// The program as the runtime needs it.
    pub fn image(&self, plan: &Plan<'_>) -> Image {
        let address = |symbol| self.address(symbol).expect("every generated symbol was placed");
        let (mut classes, mut data) = (plan.classes.infos.clone(), plan.data.words.clone());
        for (number, class) in classes.iter_mut().enumerate() {
            let destroyer = plan.destroyer(number);
            class.deinits = plan.deinits(number).into_iter().map(Symbol::Function).map(address).collect();
            class.destroy = (destroyer != Symbol::DestroyAny).then(|| address(destroyer));
            data[plan.data.destroyers / WORD + number] = address(destroyer) as u64;
        }
        for &(index, method) in &plan.data.methods {
            data[index] = address(Symbol::Function(method)) as u64;
        }
        for (&id, definition) in &self.bindings {
            data[plan.data.extern_states[id] / WORD] = definition.state() as u64;
        }
        Image {
            classes,
            data,
            roots: plan.data.roots.clone(),
            site_count: plan.sites.count as usize,
            // Between two checks of the stack, no function is entered twice.
            unchecked_stack: self.placed.values().map(|placed| placed.frame_size + FRAME_LINK).sum(),
            threaded: plan.threaded,
            instrumentation: plan.instrumentation,
        }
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
    codes: Vec<Code>,
) -> Result<FxHashMap<Symbol, Placed>, Box<cranelift_module::ModuleError>> {
    // Linking needs no signatures: each caller was compiled with the right one.
    let signature = Signature::new(jit.isa().default_call_conv());
    for (index, &symbol) in plan.symbols.iter().enumerate() {
        match symbol.is_imported() {
            true => jit.declare_function(&plan.name(symbol), Linkage::Import, &signature)?,
            false => jit.declare_function(&format!("{}#{index}", plan.name(symbol)), Linkage::Local, &signature)?,
        };
    }
    let id = |code: &Code| FuncId::from_u32(plan.index(code.symbol));
    for code in &codes {
        jit.define_function_bytes(id(code), code.alignment, &code.bytes, &code.relocations)?;
    }
    // On aarch64 this also invalidates the instruction cache and flushes every core's pipeline. The data cache is left
    // to Linux, which cleans a page when it first becomes executable. So no page may be written after this.
    jit.finalize_definitions()?;
    let placed = |code: Code| {
        let start = jit.get_finalized_function(id(&code)) as usize;
        (
            code.symbol,
            Placed { addresses: start..start + code.bytes.len(), frame_size: code.frame_size, sites: code.sites },
        )
    };
    Ok(codes.into_iter().map(placed).collect())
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
