//! A compiled module, and running it.

use std::sync::OnceLock;

use arclight_ir::{FuncId, Function, Inst, Module, Span};
use arclight_runtime::abi::{self, Image};
use arclight_runtime::debug_info::DebugInfo;
use arclight_runtime::{Ending, Environment, Externs, Fault, Instrumentation, Outcome, Scheduling, Site};

use crate::blueprint::blueprint;
use crate::externs::bind;
use crate::jit::Linked;
use crate::machine::{Target, compile_all};
use crate::plan::{Plan, Symbol};
use crate::{Error, Trap, Trust};

/// Compiles what the exports of a lowered module can reach, for this machine.
///
/// The module is verified and its code is guarded, so whatever it says, it cannot crash the process.
pub fn compile<'m>(
    module: &'m Module,
    externs: &Externs,
    instrumentation: Instrumentation,
) -> Result<Executable<'m>, Error> {
    compile_with(module, externs, instrumentation, Trust::GUARDED)
}

/// The same as [`compile`], for a module that its front end may [vouch](Trust::vouched) for.
pub fn compile_with<'m>(
    module: &'m Module,
    externs: &Externs,
    instrumentation: Instrumentation,
    trust: Trust,
) -> Result<Executable<'m>, Error> {
    let mut plan = Plan::of_exports(module, instrumentation, trust)?;
    plan.symbols.insert(Symbol::HostRelease);
    let (bindings, target) = (bind(&plan, externs)?, Target::host()?);
    let codes = compile_all(&plan, &target)?;
    let blueprint = blueprint(&plan, &codes);
    let linked = Linked::new(&plan, &target, bindings, codes)?;
    let image = blueprint.link(&linked.addresses, |name| externs.get(name).expect("it is bound").state());
    Ok(Executable { plan, linked, image, debug_info: OnceLock::new() })
}

/// A module's machine code. It may run many times, on several threads at once, and is freed when dropped.
pub struct Executable<'m> {
    pub(crate) plan: Plan<'m>,
    pub(crate) linked: Linked,
    pub(crate) image: Image,
    /// Made for the first trap.
    pub(crate) debug_info: OnceLock<DebugInfo>,
}

impl<'m> Executable<'m> {
    /// Calls an exported function with fresh globals and an empty heap. Each argument is a word; a float is its bits.
    ///
    /// A run that counts, traces or keeps its heap schedules tasks from the seed, so that it can be repeated. A test
    /// schedules all its threads that way.
    pub fn run(&self, name: &str, arguments: &[u64], mut environment: Environment<'_>) -> Result<Outcome<Trap>, Error> {
        let is_measured = Instrumentation { checked: false, ..self.image.instrumentation }.any();
        let declares = |name| crate::plan::declares(self.module(), name);
        if declares(abi::TEST_END) || (is_measured && declares(abi::SPAWN_ON_FREE_CORE)) {
            environment.scheduling = Scheduling::Seeded;
        }
        let (Function { name, signature, .. }, code) = self.entry(name)?;
        if signature.params.iter().any(|param| param.ty.reference().is_some()) {
            return Err(Error::NotCallable(name.clone()));
        }
        let (expected, given) = (signature.params.len(), arguments.len());
        if expected != given {
            return Err(Error::ArgumentCount { name: name.clone(), expected, given });
        }
        #[allow(unsafe_code)]
        // SAFETY: the code is this image's entry for the function, and it takes that many scalars.
        let Outcome { ending, counts, snapshot } =
            unsafe { abi::run(&self.image, code, arguments, signature.results.len(), environment) };
        Ok(Outcome { ending: self.explain_ending(ending), counts, snapshot })
    }

    /// Whether the code has guards.
    pub fn is_guarded(&self) -> bool {
        self.plan.is_guarded
    }

    /// An exported function, and the code by which the host enters it.
    pub(crate) fn entry(&self, name: &str) -> Result<(&'m Function, usize), Error> {
        let id = self.module().export(name).ok_or_else(|| Error::UnknownExport(name.to_owned()))?;
        let function = &self.module().functions[id];
        Ok((function, self.address(Symbol::Export(id)).ok_or_else(|| Error::NotCallable(function.name.clone()))?))
    }

    pub(crate) fn explain_ending(&self, ending: Ending<Fault>) -> Ending<Trap> {
        match ending {
            Ending::Returned(results) => Ending::Returned(results),
            Ending::Exited(code) => Ending::Exited(code),
            Ending::OutputFailed(kind) => Ending::OutputFailed(kind),
            Ending::Cancelled => Ending::Cancelled,
            Ending::Trapped(fault) => Ending::Trapped(self.explain(fault)),
        }
    }

    pub(crate) fn address(&self, symbol: Symbol) -> Option<usize> {
        self.plan.symbols.get_index_of(&symbol).map(|number| self.linked.addresses[number])
    }

    /// The module that was compiled.
    pub fn module(&self) -> &'m Module {
        self.plan.module
    }

    /// The instruction at a site; none for [`Site::NONE`].
    pub fn locate(&self, site: Site) -> Option<(FuncId, Inst)> {
        self.plan.sites.locate(site)
    }

    /// The source position of a site.
    pub fn span(&self, site: Site) -> Span {
        self.locate(site).map_or(Span::LIBRARY, |(function, inst)| self.module().functions[function].insts[inst].span)
    }
}
