//! A program at each stage of compilation, as text.

use arclight_codegen::Listing;
use arclight_inspect::{Dump, Owners};
use arclight_ir::Module;

use crate::program::on_large_stack;
use crate::{Error, Language, Mode, Palette, PassOptions, Program, Selection};

/// A point on the way from source to machine code.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Stage {
    /// The IR that the front end hands over, with no counting.
    Ownership,
    /// The IR with its retains and releases.
    #[default]
    Counted,
    /// Cranelift's IR.
    Clif,
    /// Machine code.
    Asm,
}

/// What [`Program::dump`] shows.
#[derive(Clone, Debug)]
pub struct DumpOptions {
    /// How far to compile.
    pub stage: Stage,
    /// How to count, in the stages that do.
    pub mode: Mode,
    /// Which functions.
    pub selection: Selection,
    /// The triple of the machine to make code for, if not this one.
    pub target: Option<String>,
    /// How to run the passes. Remarks are always on.
    pub passes: PassOptions,
    /// How to colour the text.
    pub palette: Palette,
}

impl Default for DumpOptions {
    /// The user's functions, optimised, with no colour.
    fn default() -> Self {
        Self {
            stage: Stage::default(),
            mode: Mode::Optimized,
            selection: Selection::default(),
            target: None,
            passes: PassOptions::default(),
            palette: Palette::PLAIN,
        }
    }
}

impl Program {
    /// The program at some stage. IR comes with its source lines, and the reason for each counting operation.
    pub fn dump(&self, options: &DumpOptions) -> Result<String, Error> {
        let keep_inlined = options.stage == Stage::Counted && options.selection != Selection::All;
        let passes = PassOptions { remarks: true, keep_inlined, ..options.passes.clone() };
        let build = || self.clone().build(options.mode, &passes);
        match options.stage {
            Stage::Ownership => self.annotate(self.module(), options),
            Stage::Counted => self.annotate(build().module(), options),
            Stage::Clif => self.list(build().module(), Listing::Clif, options),
            Stage::Asm => self.list(build().module(), Listing::Asm, options),
        }
    }

    fn annotate(&self, module: &Module, options: &DumpOptions) -> Result<String, Error> {
        let DumpOptions { ref selection, palette, .. } = *options;
        let complete = (*selection != Selection::All).then(|| self.complete_module(options.stage));
        let (lines, owners) = (&self.lines(), &Owners::new(self.module()));
        let dump = Dump { module, complete: complete.as_ref().unwrap_or(module), lines, owners, selection, palette };
        match selection {
            Selection::Named(name) if dump.names().is_empty() => {
                Err(self.absence(name, "has", Dump { selection: &Selection::User, ..dump }.names()))
            }
            _ => Ok(dump.to_string()),
        }
    }

    /// The program with the code that it never reaches. That is lowered apart, since its mere presence would change
    /// what the optimiser can prove of the rest.
    fn complete_module(&self, stage: Stage) -> Module {
        on_large_stack(|| {
            let project = self.project().for_checker();
            let is_swift = self.project().sources().all(|source| source.language() == Language::Swift);
            let lowered = is_swift.then(|| arclight_lower::lower_everything(&project.check(project.parse().0).0).ok());
            // Code that never runs may be past a limit that the rest keeps to.
            let mut module = lowered.flatten().unwrap_or_else(|| self.module().clone());
            if stage == Stage::Counted {
                arclight_arc::count_naively(&mut module, &PassOptions { remarks: true, ..PassOptions::default() });
            }
            module
        })
    }

    fn list(&self, module: &Module, listing: Listing, options: &DumpOptions) -> Result<String, Error> {
        let order = options.selection.functions(module);
        let ranks: std::collections::HashMap<_, _> = order.into_iter().zip(0..).collect();
        let mut listed = on_large_stack(|| {
            arclight_codegen::listing(module, listing, options.target.as_deref(), |id| ranks.contains_key(&id))
        })?;
        if let (Selection::Named(name), []) = (&options.selection, &listed[..]) {
            let reached = Selection::User.functions(self.module()).into_iter();
            let names = reached.map(|id| self.module().functions[id].name.to_string());
            return Err(self.absence(name, "reaches", names.collect()));
        }
        listed.sort_by_key(|(id, _)| ranks[id]);
        let heading = options.palette.heading;
        let show = |(id, text): (_, String)| {
            format!("{heading}// {}{heading:#}\n{}\n", module.functions[id].name, text.trim_end())
        };
        Ok(listed.into_iter().map(show).collect::<Vec<_>>().join("\n"))
    }

    /// Why there is no function `name` to show, among those that the program `has` or reaches.
    fn absence(&self, name: &str, has: &str, mut known: Vec<String>) -> Error {
        known.truncate(MAX_SUGGESTIONS);
        Error::Unknown(match Selection::Named(name.into()).functions(self.module()).is_empty() {
            true => format!("the program {has} no function named `{name}`; it {has} {}", known.join(", ")),
            false => format!("`{name}` was inlined into its callers; `--disable-pass inline` keeps it"),
        })
    }
}

/// How many function names an error lists.
const MAX_SUGGESTIONS: usize = 20;
