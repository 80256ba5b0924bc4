//! Puts machine code into an object file, for a linker to join with `arclight-standalone` and with C.

mod exports;

use arclight_ir::{Extern, Module, Name, Signature, Type};
use arclight_runtime::abi::WORD;
use arclight_runtime::object_file::{self, Explanations};
use arclight_runtime::{Externs, Instrumentation, link_name};
use cranelift_codegen::ir as clif;
use cranelift_module::{DataDescription, DataId, FuncId, Linkage, Module as _, ModuleRelocTarget};
use cranelift_object::{ObjectBuilder, ObjectModule};
use rustc_hash::FxHashSet;

use crate::blueprint::blueprint;
use crate::externs::bind;
use crate::machine::{Code, Placement, Target, compile_all, parse_target};
use crate::plan::{Plan, Symbol};
use crate::trap::debug_info;
use crate::{Error, Trust};

/// The export that becomes C's `main`.
const MAIN: &str = "main";

/// An ELF or Mach-O object file.
#[derive(Clone, Debug)]
pub struct Object {
    /// The file's contents.
    pub bytes: Vec<u8>,
    /// The machine that it is for.
    pub target: target_lexicon::Triple,
}

/// Compiles what the module's exports can reach, for the machine `target` or else for this one.
///
/// Each export becomes a C function of the same name, and `main` becomes C's `main`. The module may call C functions,
/// and the externs of [`Externs::standard`].
pub fn compile_object(module: &Module, target: Option<&str>, trust: Trust) -> Result<Object, Error> {
    let target = Target::portable(target.map_or(Ok(target_lexicon::HOST), parse_target)?, Placement::ObjectFile)?;
    let plan = Plan::of_exports(module, Instrumentation::default(), trust)?;
    bind(&plan, &Externs::standard())?;
    c_functions(&plan).try_for_each(|external| check_c_signature(&external.name, &external.signature))?;
    let codes = compile_all(&plan, &target)?;

    let builder = ObjectBuilder::new(target.full.clone(), "arclight", cranelift_module::default_libcall_names());
    let mut writer = Writer { plan: &plan, file: ObjectModule::new(builder.map_err(Error::linking)?), ids: Vec::new() };
    writer.declare_symbols()?;
    codes.iter().try_for_each(|code| writer.define_code(code))?;
    let description = writer.define_description(codes)?;
    module.exports.iter().try_for_each(|&export| writer.define_export(export, description))?;
    let bytes = writer.file.finish().emit().map_err(Error::linking)?;
    Ok(Object { bytes, target: target.full.triple().clone() })
}

/// The C functions that the program calls.
fn c_functions<'m>(plan: &Plan<'m>) -> impl Iterator<Item = &'m Extern> {
    plan.reach.externs.iter().map(|&id| &plan.module.externs[id]).filter(|external| external.c_symbol().is_some())
}

/// The IR does not say whether a narrow integer has a sign, and C's conventions need to know.
fn check_c_signature(name: &Name, signature: &Signature) -> Result<(), Error> {
    let mut types = signature.params.iter().chain(&signature.results).map(|param| param.ty);
    let suits_c = signature.results.len() <= 1 && !types.any(|ty| matches!(ty, Type::I8 | Type::I16 | Type::Ref(_)));
    if suits_c { Ok(()) } else { Err(Error::NotCSignature(name.clone())) }
}

struct Writer<'a> {
    plan: &'a Plan<'a>,
    file: ObjectModule,
    /// What each symbol of the plan is in the file.
    ids: Vec<FuncId>,
}

impl Writer<'_> {
    /// Linking needs no signatures: each caller was compiled with the right one.
    fn declare(&mut self, name: &str, linkage: Linkage) -> Result<FuncId, Error> {
        let signature = clif::Signature::new(self.file.isa().default_call_conv());
        self.file.declare_function(name, linkage, &signature).map_err(Error::linking)
    }

    fn id(&self, symbol: Symbol) -> FuncId {
        self.ids[self.plan.index(symbol) as usize]
    }

    /// Generated code keeps the names that people know it by, for profilers and debuggers, unless one is taken.
    fn declare_symbols(&mut self) -> Result<(), Error> {
        let Plan { module, symbols, .. } = self.plan;
        let exports = module.exports.iter().map(|&export| &*module.functions[export].name);
        let imports = c_functions(self.plan).filter_map(Extern::c_symbol);
        let mut taken: FxHashSet<_> = exports.chain(imports).map(str::to_owned).collect();
        for (number, &symbol) in symbols.iter().enumerate() {
            let id = match symbol {
                Symbol::Entry(entry) => self.declare(entry.link_name(), Linkage::Import)?,
                Symbol::Extern(id) => {
                    self.declare(module.externs[id].c_symbol().unwrap_or(link_name!("call_extern")), Linkage::Import)?
                }
                _ => {
                    let mut name = self.plan.name(symbol).replace('\0', " ");
                    while !taken.insert(name.clone()) {
                        name = format!("{name}.{number}");
                    }
                    self.declare(&name, Linkage::Local)?
                }
            };
            self.ids.push(id);
        }
        Ok(())
    }

    fn define_code(&mut self, code: &Code) -> Result<(), Error> {
        let mut relocations = code.relocations.clone();
        for relocation in &mut relocations {
            match &mut relocation.name {
                ModuleRelocTarget::User { index, .. } => *index = self.ids[*index as usize].as_u32(),
                ModuleRelocTarget::FunctionOffset(function, _) => *function = self.id(code.symbol),
                ModuleRelocTarget::LibCall(_) | ModuleRelocTarget::KnownSymbol(_) => {}
            }
        }
        let id = self.id(code.symbol);
        self.file.define_function_bytes(id, code.alignment, &code.bytes, &relocations).map_err(Error::linking)
    }

    fn define_description(&mut self, codes: Vec<Code>) -> Result<DataId, Error> {
        let (plan, mut data) = (self.plan, DataDescription::new());
        for code in &codes {
            let function = self.file.declare_func_in_data(self.id(code.symbol), &mut data);
            data.write_function_addr(object_file::address_offset(plan.index(code.symbol) as usize) as u32, function);
        }
        let blueprint = blueprint(plan, &codes);
        let explanations = Explanations {
            files: plan.module.sources.files().iter().map(|file| (file.name.to_string(), file.lines_before)).collect(),
            debug_info: debug_info(plan, codes.into_iter().map(|code| code.into_info(plan)).collect()),
        };
        let has_c_exports = plan.module.exports.iter().any(|&export| &*plan.module.functions[export].name != MAIN);
        let meets_c = has_c_exports || c_functions(plan).next().is_some();
        data.define(object_file::describe(plan.symbols.len(), meets_c, &blueprint, &explanations).into());
        data.set_align(WORD as u64);
        let id = self.file.declare_anonymous_data(false, false).map_err(Error::linking)?;
        self.file.define_data(id, &data).map_err(Error::linking)?;
        Ok(id)
    }
}
