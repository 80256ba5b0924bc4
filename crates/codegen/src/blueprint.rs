//! Describes a compiled program to the runtime, in one way for the JIT and for object files.

use arclight_runtime::abi::{Blueprint, Guards, Image, WORD};

use crate::machine::Code;
use crate::plan::{Plan, Symbol};

/// The return address and frame pointer, which Cranelift's frame size leaves out. It includes outgoing arguments.
const FRAME_LINK: usize = 2 * WORD;

pub fn blueprint(plan: &Plan<'_>, codes: &[Code]) -> Blueprint {
    let number_of = |symbol| plan.index(symbol) as usize;
    let (mut classes, mut data) = (plan.classes.infos.clone(), plan.data.words.clone());
    let mut code_words = Vec::new();
    let mut refer = |index: usize, symbol| {
        data[index] = number_of(symbol) as u64;
        code_words.push(index);
    };
    for (number, class) in classes.iter_mut().enumerate() {
        let destroyer = plan.destroyer(number);
        class.deinits = plan.deinits(number).into_iter().map(Symbol::Function).map(number_of).collect();
        class.destroy = (destroyer != Symbol::DestroyAny).then(|| number_of(destroyer));
        refer(plan.data.destroyers / WORD + number, destroyer);
    }
    for &(index, method) in &plan.data.methods {
        refer(index, Symbol::Function(method));
    }
    let in_rust = plan.reach.externs.iter().filter(|&&id| plan.module.externs[id].c_symbol().is_none());
    let externs = in_rust.map(|&id| (plan.module.externs[id].name.to_string(), plan.data.extern_states[id] / WORD));
    let image = Image {
        classes,
        data,
        roots: plan.data.roots.clone(),
        site_count: plan.sites.count as usize,
        // Between two checks of the stack, no function is entered twice.
        unchecked_stack: codes.iter().map(|code| code.frame_size + FRAME_LINK).sum(),
        threaded: plan.threaded,
        instrumentation: plan.instrumentation,
        guards: plan.is_guarded.then(|| Guards {
            globals: plan.data.all_globals.clone(),
            immortals: plan.data.statics.values().chain(plan.data.strings.values()).copied().collect(),
            expectations: plan.data.expectations.keys().map(|it| it.describe(plan.module)).collect(),
            keeps_freed_memory: plan.keeps_freed_memory,
        }),
    };
    Blueprint { image, code_words, externs: externs.collect() }
}
