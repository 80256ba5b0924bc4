//! Drives Cranelift: its settings for a target, and the compilation of many functions at once.

use std::cmp::Reverse;
use std::sync::atomic::{AtomicUsize, Ordering};

use arclight_runtime::Site;
use arclight_runtime::debug_info::CodeInfo;
use cranelift_codegen::control::ControlPlane;
use cranelift_codegen::isa::{self, OwnedTargetIsa, TargetIsa};
use cranelift_codegen::settings::{self, Configurable};
use cranelift_codegen::{CompiledCode, Context};
use cranelift_frontend::FunctionBuilderContext;
use cranelift_module::{FuncId, ModuleReloc};
use target_lexicon::OperatingSystem::{Darwin, Linux, MacOSX};
use target_lexicon::{Aarch64Architecture, Architecture, Triple};

use crate::Error;
use crate::emit::{Effort, emit};
use crate::plan::{Plan, Symbol};

/// Another thread is worth starting for about this many IR instructions.
const WORK_PER_THREAD: usize = 100;
/// What a function without IR counts as.
const HELPER_WORK: usize = 10;

/// A machine to generate code for.
pub struct Target {
    pub full: OwnedTargetIsa,
    quick: OwnedTargetIsa,
}

/// Where code goes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Placement {
    Memory,
    /// It must then work at any address, and reaches the runtime through the linker's tables.
    ObjectFile,
}

/// The machine of a triple such as `aarch64-apple-darwin`. An architecture alone means Linux.
pub fn parse_target(name: &str) -> Result<Triple, Error> {
    let system = if name.contains('-') { "" } else { "-unknown-linux-gnu" };
    let triple = format!("{name}{system}").replacen("arm64-", "aarch64-", 1).parse::<Triple>();
    let is_known = |triple: &Triple| {
        matches!(triple.architecture, Architecture::X86_64 | Architecture::Aarch64(Aarch64Architecture::Aarch64))
    };
    triple.ok().filter(is_known).ok_or_else(|| Error::UnknownTarget(name.to_owned()))
}

impl Target {
    /// This machine, with all its features.
    pub fn host() -> Result<Self, Error> {
        let builder = cranelift_native::builder().map_err(|_| Error::UnknownTarget(Triple::host().to_string()))?;
        Self::new(builder, Placement::Memory)
    }

    /// Any machine of this triple, with only the features that nearly all of them have.
    pub fn portable(triple: Triple, placement: Placement) -> Result<Self, Error> {
        let name = triple.to_string();
        let unknown = || Error::UnknownTarget(name.clone());
        let features = match (triple.architecture, triple.operating_system) {
            (Architecture::X86_64, Linux | Darwin(_) | MacOSX(_)) => Some("x86-64-v2"),
            (Architecture::Aarch64(_), Darwin(_) | MacOSX(_)) => Some("has_lse"),
            (Architecture::Aarch64(_), Linux) => None,
            // A listing is only read, so it needs no runtime for that system.
            _ if placement == Placement::Memory => None,
            _ => return Err(unknown()),
        };
        let mut builder = isa::lookup(triple).map_err(|_| unknown())?;
        features.into_iter().for_each(|features| builder.enable(features).expect("Cranelift has these features"));
        Self::new(builder, placement)
    }

    fn new(mut builder: isa::Builder, placement: Placement) -> Result<Self, Error> {
        if matches!(builder.triple().architecture, Architecture::Aarch64(_)) {
            // Cranelift signs them on macOS, and a trap could then not find the callers' code from their addresses.
            builder.set("sign_return_address", "false").expect("Cranelift has this setting");
        }
        let finish = |opt_level, allocator| {
            let mut flags = settings::builder();
            let settings = [
                ("opt_level", opt_level),
                ("regalloc_algorithm", allocator),
                ("enable_verifier", if cfg!(debug_assertions) { "true" } else { "false" }),
                ("is_pic", if placement == Placement::ObjectFile { "true" } else { "false" }),
                // Cranelift then never allocates `r15` or `x21`, and the host's convention has Rust preserve them.
                ("enable_pinned_reg", "true"),
                // The runtime walks the frames, and tail calls on x86-64 need them.
                ("preserve_frame_pointers", "true"),
                // Results that do not fit in registers follow no platform's convention, so none may pass to Rust.
                ("enable_multi_ret_implicit_sret", "true"),
                // The stack has room past its limit for every frame, and a run ends without unwinding.
                ("enable_probestack", "false"),
                ("unwind_info", "false"),
            ];
            settings.iter().for_each(|(name, value)| flags.set(name, value).expect("Cranelift has this setting"));
            builder.finish(settings::Flags::new(flags)).map_err(|_| Error::UnknownTarget(builder.triple().to_string()))
        };
        Ok(Self { full: finish("speed", "backtracking")?, quick: finish("none", "single_pass")? })
    }
}

/// One symbol's machine code.
pub struct Code {
    pub symbol: Symbol,
    pub bytes: Vec<u8>,
    pub alignment: u64,
    pub relocations: Vec<ModuleReloc>,
    pub frame_size: usize,
    /// The offset where each run of one instruction's code ends, in ascending order.
    pub sites: Vec<(u32, Site)>,
}

impl Code {
    /// What is kept of it to explain traps.
    pub fn into_info(self, plan: &Plan<'_>) -> CodeInfo {
        CodeInfo { number: plan.index(self.symbol) as usize, size: self.bytes.len(), sites: self.sites }
    }
}

/// Compiles every generated symbol, on as many threads as are worth starting.
pub fn compile_all(plan: &Plan<'_>, target: &Target) -> Result<Vec<Code>, Error> {
    let work = |symbol: &Symbol| match *symbol {
        Symbol::Function(function) => plan.module.functions[function].body().count(),
        _ => HELPER_WORK,
    };
    let generated = plan.symbols.iter().filter(|symbol| !symbol.is_imported());
    let mut queue: Vec<_> = generated.map(|symbol| (work(symbol), *symbol)).collect();
    queue.sort_by_key(|job| Reverse(job.0));
    let wanted = queue.iter().map(|job| job.0).sum::<usize>() / WORK_PER_THREAD;
    let threads = if wanted > 1 { std::thread::available_parallelism().map_or(1, usize::from).min(wanted) } else { 1 };

    let next = AtomicUsize::new(0);
    let drain = || {
        let mut compiler = Compiler::new(plan, target);
        let jobs = std::iter::from_fn(|| queue.get(next.fetch_add(1, Ordering::Relaxed)));
        jobs.map(|job| compiler.code(job.1)).collect::<Result<Vec<_>, _>>()
    };
    let mut codes = std::thread::scope(|scope| {
        // If the system refuses a thread, the others do its share.
        let start = |_| std::thread::Builder::new().spawn_scoped(scope, drain).ok();
        let helpers: Vec<_> = (1..threads).filter_map(start).collect();
        let mut codes = drain()?;
        for helper in helpers {
            codes.extend(helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?);
        }
        Ok(codes)
    })?;
    codes.sort_by_cached_key(|code| plan.index(code.symbol));
    Ok(codes)
}

/// One thread's state, reused from function to function.
pub struct Compiler<'a> {
    plan: &'a Plan<'a>,
    target: &'a Target,
    pub context: Context,
    scratch: FunctionBuilderContext,
}

impl<'a> Compiler<'a> {
    pub fn new(plan: &'a Plan<'a>, target: &'a Target) -> Self {
        Self { plan, target, context: Context::new(), scratch: FunctionBuilderContext::new() }
    }

    /// Leaves the symbol's CLIF in the context, and says how to compile it.
    pub fn translate(&mut self, symbol: Symbol) -> &'a dyn TargetIsa {
        self.context.clear();
        match emit(self.plan, &*self.target.full, symbol, &mut self.context.func, &mut self.scratch) {
            Effort::Quick => &*self.target.quick,
            Effort::Full => &*self.target.full,
        }
    }

    /// Compiles what [`Compiler::translate`] left.
    pub fn compile(&mut self, symbol: Symbol, isa: &dyn TargetIsa) -> Result<CompiledCode, Error> {
        if let Err(error) = self.context.compile(isa, &mut ControlPlane::default()) {
            let subject = format!("`{}`", self.plan.name(symbol));
            return Err(Error::Backend { subject, message: format!("{:?}", error.inner) });
        }
        Ok(self.context.take_compiled_code().expect("it has just been compiled"))
    }

    fn code(&mut self, symbol: Symbol) -> Result<Code, Error> {
        let isa = self.translate(symbol);
        let buffer = self.compile(symbol, isa)?.buffer;
        let id = FuncId::from_u32(self.plan.index(symbol));
        let relocation = |relocation| ModuleReloc::from_mach_reloc(relocation, &self.context.func, id);
        let located = buffer.get_srclocs_sorted().iter().filter(|range| !range.loc.is_default());
        Ok(Code {
            symbol,
            bytes: buffer.data().to_vec(),
            alignment: buffer.alignment.max(isa.function_alignment().preferred).into(),
            relocations: buffer.relocs().iter().map(relocation).collect(),
            frame_size: buffer.frame_layout().map_or(0, |frame| frame.frame_to_fp_offset as usize),
            sites: located.map(|range| (range.end, Site(range.loc.bits()))).collect(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn return_addresses_are_never_signed() {
        let mut builder = isa::lookup_by_name("aarch64-apple-darwin").unwrap();
        builder.enable("sign_return_address").unwrap();
        let flags = Target::new(builder, Placement::Memory).unwrap().full.isa_flags();
        assert_eq!(flags.iter().find(|flag| flag.name == "sign_return_address").unwrap().as_bool(), Some(false));
    }
}
