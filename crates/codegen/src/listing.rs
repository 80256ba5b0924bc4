//! Generated code as text, for either target from either host.

use std::fmt::Write;

use arclight_ir::{FuncId, Module};
use arclight_runtime::Instrumentation;
use cranelift_codegen::ir::{ExternalName, Function};

use crate::Error;
use crate::machine::{Compiler, Placement, Target, parse_target};
use crate::plan::{Plan, Symbol};

/// A stage of code generation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Listing {
    /// What Cranelift is given.
    Clif,
    /// What it makes of that.
    Asm,
}

/// The code of a plain run for each `wanted` function that the exports reach. `target` is a triple; the default is this
/// machine.
pub fn listing(
    module: &Module,
    stage: Listing,
    target: Option<&str>,
    wanted: impl Fn(FuncId) -> bool,
) -> Result<Vec<(FuncId, String)>, Error> {
    let target = target.map_or_else(Target::host, |name| Target::portable(parse_target(name)?, Placement::Memory))?;
    let plan = Plan::new(module, &module.exports, Instrumentation::default())?;
    let mut compiler = Compiler::new(&plan, &target);
    let list = |id| {
        let isa = compiler.translate(Symbol::Function(id));
        let legend = legend(&plan, &compiler.context.func, stage);
        let text = match stage {
            Listing::Clif => {
                compiler.context.func.srclocs.clear();
                compiler.context.func.to_string()
            }
            Listing::Asm => {
                compiler.context.set_disasm(true);
                compiler.compile(Symbol::Function(id), isa)?.vcode.unwrap_or_default()
            }
        };
        Ok((id, legend + &text))
    };
    module.functions.keys().filter(|id| plan.reach.functions.contains(id) && wanted(*id)).map(list).collect()
}

/// Cranelift knows what a function calls by number only.
fn legend(plan: &Plan<'_>, function: &Function, stage: Listing) -> String {
    let mut legend = String::new();
    for (callee, data) in &function.dfg.ext_funcs {
        if let ExternalName::User(name) = data.name {
            let label = if stage == Listing::Clif { callee.to_string() } else { name.to_string() };
            let symbol = plan.symbols[function.params.user_named_funcs()[name].index as usize];
            _ = writeln!(legend, "; {label} = {}", plan.name(symbol));
        }
    }
    legend
}
