//! A program at each stage of compilation, as text.

use arclight_codegen::Listing;
use arclight_inspect::{Dump, Owners};
use arclight_ir::Module;

use crate::program::on_large_stack;
use crate::{Error, Mode, Palette, PassOptions, Program, Selection};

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
        if selection.functions(module).is_empty() {
            self.explain_absence(selection)?;
        }
        let (lines, owners) = (&self.lines(), &Owners::new(self.module()));
        Ok(Dump { module, lines, owners, selection, palette }.to_string())
    }

    fn list(&self, module: &Module, listing: Listing, options: &DumpOptions) -> Result<String, Error> {
        let order = options.selection.functions(module);
        let ranks: std::collections::HashMap<_, _> = order.into_iter().zip(0..).collect();
        let mut listed = on_large_stack(|| {
            arclight_codegen::listing(module, listing, options.target.as_deref(), |id| ranks.contains_key(&id))
        })?;
        if listed.is_empty() {
            self.explain_absence(&options.selection)?;
        }
        listed.sort_by_key(|(id, _)| ranks[id]);
        let heading = options.palette.heading;
        let show = |(id, text): (_, String)| {
            format!("{heading}// {}{heading:#}\n{}\n", module.functions[id].name, text.trim_end())
        };
        Ok(listed.into_iter().map(show).collect::<Vec<_>>().join("\n"))
    }

    /// Fails, with the reason, if a function that was asked for by name is not there.
    fn explain_absence(&self, selection: &Selection) -> Result<(), Error> {
        let Selection::Named(name) = selection else { return Ok(()) };
        let module = self.module();
        if !selection.functions(module).is_empty() {
            return Err(Error::Unknown(format!(
                "`{name}` was inlined into its callers; `--disable-pass inline` keeps it"
            )));
        }
        let known = Selection::User.functions(module).into_iter().map(|id| &*module.functions[id].name);
        let known = known.take(MAX_SUGGESTIONS).collect::<Vec<_>>().join(", ");
        Err(Error::Unknown(format!("the program reaches no function named `{name}`; it reaches {known}")))
    }
}

/// How many function names an error lists.
const MAX_SUGGESTIONS: usize = 20;
