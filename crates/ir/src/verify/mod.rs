//! Checks that a module follows the rules of its form.
//!
//! In every form:
//! - class hierarchies have no cycles, buffers begin with their count and capacity, and deinits and methods have the
//!   signatures that their callers expect;
//! - each block ends in its only terminator, no edge leads to the entry, and each block can reach a return or a trap;
//! - each value is defined once, in a place that dominates its uses;
//! - operands and results have the types that their instruction needs, and only references are owned or guaranteed;
//! - addresses are never stored, returned or passed along an edge;
//! - each instruction belongs to the form.
//!
//! In the counted form also:
//! - each owned value is consumed exactly once on every path that returns, and is not used afterwards;
//! - no guaranteed value is consumed, or used after one of its owners was.
//!
//! [`verify`] also looks in the uncounted form for mistakes that are certain: an instance of an unrelated class, a
//! method that a new object lacks, and a read of a slot that nothing has stored to.

mod declarations;
pub(crate) mod expected;
mod mistakes;
mod ownership;
mod structure;
mod types;

use crate::analysis::Cfg;
use crate::text::FunctionText;
use crate::{Form, FuncId, Function, Inst, Module, Name, Span};

/// A broken rule.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct VerifyError {
    /// The function that breaks it, unless a declaration does.
    pub function: Option<FuncId>,
    /// The declaration that breaks it: the word that opens it in the text form, such as `class`, and its name.
    pub declaration: Option<(&'static str, Name)>,
    /// The instruction that breaks it.
    pub inst: Option<Inst>,
    /// The source position of that instruction or function.
    pub span: Span,
    /// The rule, with the function's name and the instruction's text.
    pub message: String,
}

/// A rule that one function breaks.
struct Fault {
    inst: Option<Inst>,
    rule: String,
}

impl Fault {
    fn at(inst: Inst, rule: impl Into<String>) -> Self {
        Self { inst: Some(inst), rule: rule.into() }
    }

    /// The error, with the text of the instruction. The function's blocks must be whole.
    fn shown_in(self, module: &Module, function: &Function) -> VerifyError {
        let text = self.inst.map(|inst| FunctionText::new(module, function).inst(inst));
        self.into_error(function, text)
    }

    fn into_error(self, function: &Function, text: Option<String>) -> VerifyError {
        let text = text.map(|text| format!(": `{text}`")).unwrap_or_default();
        VerifyError {
            function: None,
            declaration: None,
            inst: self.inst,
            span: self.inst.map_or(function.span, |inst| function.insts[inst].span),
            message: format!("in `{}`: {}{text}", function.name, self.rule),
        }
    }
}

/// Checks all of `module`, as a front end hands it over.
pub fn verify(module: &Module) -> Result<(), VerifyError> {
    verify_rules(module)?;
    if module.form != Form::Uncounted {
        return Ok(());
    }
    let checker = mistakes::Checker::new(module);
    each_function(module, |function| checker.check(function).map_err(|fault| fault.shown_in(module, function)))
}

/// Checks the rules of the module's form, and looks for no other mistakes.
pub(crate) fn verify_rules(module: &Module) -> Result<(), VerifyError> {
    verify_declarations(module)?;
    each_function(module, |function| verify_function(module, function, module.form))
}

fn each_function(module: &Module, check: impl Fn(&Function) -> Result<(), VerifyError>) -> Result<(), VerifyError> {
    let mut functions = module.functions.iter();
    functions
        .try_for_each(|(id, function)| check(function).map_err(|error| VerifyError { function: Some(id), ..error }))
}

/// Checks all of `module` but the bodies of its functions.
pub fn verify_declarations(module: &Module) -> Result<(), VerifyError> {
    declarations::check(module).map_err(|(declaration, message)| VerifyError {
        function: None,
        declaration,
        inst: None,
        span: Span::LIBRARY,
        message,
    })
}

/// Checks one function against the rules of `form`, and against the declarations of `module`.
pub fn verify_function(module: &Module, function: &Function, form: Form) -> Result<(), VerifyError> {
    structure::check_blocks(function).map_err(|fault| fault.into_error(function, None))?;
    let cfg = Cfg::new(function);
    let checked = structure::check_flow(function, &cfg).and_then(|()| types::check(module, function, &cfg, form));
    checked.map_err(|fault| fault.shown_in(module, function))?;
    if form == Form::Counted { verify_ownership(module, function, &cfg) } else { Ok(()) }
}

/// Checks only the rules that the counted form adds, in a function that keeps the others.
pub fn verify_ownership(module: &Module, function: &Function, cfg: &Cfg) -> Result<(), VerifyError> {
    ownership::check(module, function, cfg).map_err(|fault| fault.shown_in(module, function))
}
