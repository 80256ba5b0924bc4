//! All that is decided about the whole program before any function is compiled.

mod classes;
mod data;
mod lanes;
mod layout;
mod reach;
mod sites;

use arclight_ir::analysis::{Shared, Sharing};
use arclight_ir::{ClassId, ExternId, Form, FuncId, Module, SelectorId, Signature, Type};
use arclight_runtime::Instrumentation;
use arclight_runtime::abi::{ClassInfo, Entry, MAX_WORDS, TEST_END};
pub use classes::Classes;
use cranelift_entity::EntityRef;
pub use data::{Data, Expectation, Membership};
use indexmap::IndexSet;
pub use lanes::{Limit, Variation, VectorLoop};
pub use layout::Layouts;
pub use reach::{Cycles, Reach};
use rustc_hash::FxBuildHasher;
pub use sites::Sites;

use crate::{Error, Trust};

/// A class with more references than this is destroyed from its description, which takes no code.
const MAX_UNROLLED_SLOTS: usize = 64;

/// A piece of code that can be called.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Symbol {
    Function(FuncId),
    /// Destroys an object of the class with this number.
    Destroy(usize),
    /// Destroys any object, by way of the runtime.
    DestroyAny,
    /// Retains and releases out of line, for code that seldom runs.
    Retain,
    Release,
    /// Calls an entry point of the runtime, and keeps every register.
    RareCall,
    /// Calls a function, keeps every register, and leaves the results in the context.
    RareApply(FuncId),
    /// Where the host enters an exported function.
    Export(FuncId),
    /// Where the host gives up a strong reference.
    HostRelease,
    /// Where a thread starts.
    ThreadStart(SelectorId),
    Entry(Entry),
    Extern(ExternId),
}

impl Symbol {
    /// Whether it is Rust or C code, as opposed to generated.
    pub fn is_imported(self) -> bool {
        matches!(self, Self::Entry(_) | Self::Extern(_))
    }
}

pub struct Plan<'m> {
    pub module: &'m Module,
    pub instrumentation: Instrumentation,
    pub threaded: bool,
    /// Whether all code is compiled as if it seldom ran. That suits a leak check of tests: they reach much code, run
    /// little of it, and are over sooner than it could be optimised.
    pub is_hasty: bool,
    /// Whether no one vouches for the module. The code may then touch no object and no slot before the tests in
    /// `emit/guards.rs` have passed for it, one instruction at a time. A guarded program is also `checked`.
    pub is_guarded: bool,
    /// Whether the host itself asked for a checked run.
    pub keeps_freed_memory: bool,
    pub reach: Reach,
    pub layouts: Layouts,
    pub classes: Classes,
    pub data: Data,
    pub sites: Sites,
    /// A symbol's index here is its number in CLIF and in the JIT.
    pub symbols: IndexSet<Symbol, FxBuildHasher>,
    sharing: Sharing,
    sole_destroyers: Vec<Option<Symbol>>,
}

/// Whether the module has an extern of this name.
pub fn declares(module: &Module, name: &str) -> bool {
    module.externs.values().any(|external| &*external.name == name)
}

impl<'m> Plan<'m> {
    /// Plans the code that `roots` can reach.
    pub fn new(module: &'m Module, roots: &[FuncId], instrumentation: Instrumentation) -> Result<Self, Error> {
        if module.form != Form::Lowered {
            return Err(Error::NotLowered);
        }
        let reach = Reach::new(module, roots);
        let layouts = Layouts::new(module, &reach)?;
        let classes = Classes::new(module, &reach, &layouts)?;
        let data = Data::new(module, &reach, &layouts, &classes)?;
        let sites = Sites::new(module, &reach.functions);
        let sharing = Sharing::new(module, reach.functions.iter().copied());
        let (threaded, symbols, sole_destroyers) = (module.is_threaded(), IndexSet::default(), Vec::new());
        let mut plan = Self {
            module,
            instrumentation,
            threaded,
            is_hasty: instrumentation.snapshot && declares(module, TEST_END),
            is_guarded: false,
            keeps_freed_memory: instrumentation.checked,
            reach,
            layouts,
            classes,
            data,
            sites,
            symbols,
            sharing,
            sole_destroyers,
        };
        plan.symbols = plan.list_symbols();
        plan.sole_destroyers = module.classes.keys().map(|class| plan.find_sole_destroyer(class)).collect();
        Ok(plan)
    }

    /// Plans the code that the exports can reach. Unless someone vouches for the module, that code believes nothing of it.
    pub fn of_exports(module: &'m Module, instrumentation: Instrumentation, trust: Trust) -> Result<Self, Error> {
        if !trust.is_guarded() {
            return Self::new(module, &module.exports, instrumentation);
        }
        arclight_ir::verify(module).map_err(Error::Invalid)?;
        let mut plan = Self::new(module, &module.exports, Instrumentation { checked: true, ..instrumentation })?;
        plan.data.add_expectations(module, &plan.reach, &plan.layouts, &plan.classes)?;
        Ok(Self { is_guarded: true, keeps_freed_memory: instrumentation.checked, ..plan })
    }

    fn list_symbols(&self) -> IndexSet<Symbol, FxBuildHasher> {
        let (module, reach) = (self.module, &self.reach);
        let exports = module.exports.iter().filter(|&&export| is_callable(&module.functions[export].signature));
        let spawned = reach.externs.iter().filter_map(|&external| module.externs[external].spawns);
        let mut symbols: IndexSet<_, _> = reach.functions.iter().copied().map(Symbol::Function).collect();
        symbols.extend((0..self.classes.infos.len()).map(|number| self.destroyer(number)));
        symbols.extend([Symbol::DestroyAny, Symbol::Retain, Symbol::Release, Symbol::RareCall]);
        if !self.instrumentation.any() {
            symbols.extend(reach.rare_calls.iter().map(|&(_, callee)| Symbol::RareApply(callee)));
        }
        symbols.extend(exports.copied().map(Symbol::Export));
        symbols.extend(spawned.map(Symbol::ThreadStart));
        symbols.extend(Entry::ALL.iter().copied().map(Symbol::Entry));
        symbols.extend(reach.externs.iter().copied().map(Symbol::Extern));
        symbols
    }

    pub fn index(&self, symbol: Symbol) -> u32 {
        self.symbols.get_index_of(&symbol).expect("whatever is called was reached") as u32
    }

    /// Which of the objects that a reference to `class` may point at can be reached by two threads.
    pub fn sharing(&self, class: ClassId) -> Shared {
        self.sharing.of_type(class)
    }

    /// What destroys the objects of the class with this number. Only a class with many objects gets code of its own.
    pub fn destroyer(&self, number: usize) -> Symbol {
        let info = &self.classes.infos[number];
        let slots = info.slots.len() + info.elements.as_ref().map_or(0, |elements| elements.slots.len());
        let is_worthwhile =
            !self.is_hasty && self.reach.has_many_objects(self.classes.id(number)) && slots <= MAX_UNROLLED_SLOTS;
        let is_shared = self.sharing(self.classes.id(number)) == Shared::Any;
        let needs_runtime = self.instrumentation.watches_counting() || is_shared && has_weaker_counts(info);
        if is_worthwhile && !needs_runtime { Symbol::Destroy(number) } else { Symbol::DestroyAny }
    }

    /// What destroys whichever object a reference to `class` points at, if that is always the same.
    pub fn sole_destroyer(&self, class: ClassId) -> Option<Symbol> {
        self.sole_destroyers[class.index()]
    }

    fn find_sole_destroyer(&self, class: ClassId) -> Option<Symbol> {
        let mut destroyers = self.mortal_members(class).map(|number| self.destroyer(number));
        let first = destroyers.next().unwrap_or(Symbol::DestroyAny);
        destroyers.all(|other| other == first).then_some(first)
    }

    /// The numbers of the classes whose objects a reference to `class` may point at, and that can die.
    pub fn mortal_members(&self, class: ClassId) -> impl Iterator<Item = usize> {
        self.classes
            .members(class)
            .iter()
            .copied()
            .filter(|&number| self.reach.allocated.contains(self.classes.id(number)))
    }

    /// The `deinit` bodies that a dying object of the class with this number runs, in order.
    pub fn deinits(&self, number: usize) -> Vec<FuncId> {
        let class = self.classes.id(number);
        let bodies = self.module.ancestry(class).filter_map(|class| self.module.classes[class].deinit);
        bodies.filter(|_| self.reach.allocated.contains(class)).collect()
    }

    /// A name for people to read.
    pub fn name(&self, symbol: Symbol) -> String {
        let module = self.module;
        match symbol {
            Symbol::Function(function) => module.functions[function].name.to_string(),
            Symbol::Destroy(number) => format!("destroy {}", self.classes.infos[number].name),
            Symbol::DestroyAny => "destroy".into(),
            Symbol::Retain => "retain".into(),
            Symbol::Release => "release".into(),
            Symbol::RareCall => "call keeping registers".into(),
            Symbol::RareApply(function) => format!("call {} keeping registers", module.functions[function].name),
            Symbol::Export(function) => format!("enter {}", module.functions[function].name),
            Symbol::HostRelease => "release for the host".into(),
            Symbol::ThreadStart(selector) => format!("start thread {}", module.selectors[selector].name),
            Symbol::Entry(entry) => format!("runtime {entry:?}"),
            Symbol::Extern(external) => format!("extern {}", module.externs[external].name),
        }
    }
}

pub fn has_weaker_counts(class: &ClassInfo) -> bool {
    class.has_unowned_count || class.side_slot.is_some()
}

/// The host holds only strong references, and no addresses.
fn is_callable(signature: &Signature) -> bool {
    signature.params.len().max(signature.results.len()) <= MAX_WORDS
        && signature
            .params
            .iter()
            .all(|param| param.ty.strong_class().is_some() || !matches!(param.ty, Type::Ref(_) | Type::Addr(_)))
}
