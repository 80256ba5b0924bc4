//! A compiled module, and running it.

use std::sync::OnceLock;

use arclight_ir::{FuncId, Inst, Module, Span};
use arclight_runtime::abi::{self, Image};
use arclight_runtime::debug_info::DebugInfo;
use arclight_runtime::{Ending, Environment, Externs, Instrumentation, Outcome, Scheduling, Site};

use crate::blueprint::blueprint;
use crate::externs::bind;
use crate::jit::Linked;
use crate::machine::{Target, compile_all};
use crate::plan::{Plan, Symbol};
use crate::{Error, Trap};

/// Compiles what the module's exports can reach, for this machine.
///
/// The module must be in the lowered form and pass the verifier. That form counts by hand, as C frees by hand: unless
/// `arclight-arc` made it, only a [checked](Instrumentation::checked) run guards against its mistakes.
pub fn compile<'m>(
    module: &'m Module,
    externs: &Externs,
    instrumentation: Instrumentation,
) -> Result<Executable<'m>, Error> {
    let plan = Plan::new(module, &module.exports, instrumentation)?;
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
    image: Image,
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
        let declares = |name| self.module().externs.values().any(|external| &*external.name == name);
        if declares(abi::TEST_END) || (is_measured && declares(abi::SPAWN_ON_FREE_CORE)) {
            environment.scheduling = Scheduling::Seeded;
        }
        let id = self.module().export(name).ok_or_else(|| Error::UnknownExport(name.to_owned()))?;
        let (name, signature) = (&self.module().functions[id].name, &self.module().functions[id].signature);
        let code = self.address(Symbol::Export(id)).ok_or_else(|| Error::NotCallable(name.clone()))?;
        let (expected, given) = (signature.params.len(), arguments.len());
        if expected != given {
            return Err(Error::ArgumentCount { name: name.clone(), expected, given });
        }
        #[allow(unsafe_code)]
        // SAFETY: the code is this image's entry for the function, and it takes that many scalars.
        let Outcome { ending, counts, snapshot } =
            unsafe { abi::run(&self.image, code, arguments, signature.results.len(), environment) };
        let ending = match ending {
            Ending::Returned(results) => Ending::Returned(results),
            Ending::Exited(code) => Ending::Exited(code),
            Ending::OutputFailed(kind) => Ending::OutputFailed(kind),
            Ending::Cancelled => Ending::Cancelled,
            Ending::Trapped(fault) => Ending::Trapped(self.explain(fault)),
        };
        Ok(Outcome { ending, counts, snapshot })
    }

    fn address(&self, symbol: Symbol) -> Option<usize> {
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
