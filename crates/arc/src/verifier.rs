//! Verifies a module after each pass, looking again only at the functions that the pass has changed.

use arclight_ir::text::FunctionText;
use arclight_ir::{Form, Function, Module, verify_declarations, verify_function};

use crate::{Notes, insert};

/// Remembers what it has accepted.
#[derive(Default)]
pub(crate) struct Verifier {
    form: Option<Form>,
    accepted: Vec<Function>,
}

impl Verifier {
    /// Checks the module and, if it is uncounted, the counting that it would get. An error shows the function at fault.
    pub fn check(&mut self, module: &Module) -> Result<(), String> {
        verify_declarations(module).map_err(|error| error.to_string())?;
        let verify = |function: &Function, form| {
            verify_function(module, function, form)
                .map_err(|error| format!("{error}\n{}", FunctionText::new(module, function)))
        };
        // A body's verdict also rests on its callees' signatures.
        let is_comparable = self.form.replace(module.form) == Some(module.form)
            && self.accepted.iter().map(|old| &old.signature).eq(module.functions.values().map(|new| &new.signature));
        if !is_comparable {
            self.accepted = module.functions.values().map(Function::declaration).collect();
        }
        for (function, accepted) in module.functions.values().zip(&mut self.accepted).filter(|(new, old)| new != old) {
            verify(function, module.form)?;
            if module.form == Form::Uncounted {
                let mut counted = function.clone();
                insert::insert_counting(module, &mut counted, &mut Notes::default());
                verify(&counted, Form::Counted)?;
            }
            accepted.clone_from(function);
        }
        Ok(())
    }
}
