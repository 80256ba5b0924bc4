//! Makes readable the code by which an `async` function waits and goes on.
//!
//! Such a function has more instructions for its frames than for its source. A reader gets their fields as paths, such
//! as `%frame.image`, without the bookkeeping, and with a note wherever the function may wait or go on.

use arclight_ir::analysis::Cfg;
use arclight_ir::text::FunctionText;
use arclight_ir::*;
use itertools::Itertools;

/// The blocks with the code for a fresh call before the code that resumes one, so that they follow the source.
pub(super) fn reading_order(module: &Module, function: &Function) -> Vec<Block> {
    let asks_if_resumed = |&&block: &&Block| {
        function.nil_on_edge(block, 1).is_some_and(|tested| is_frame_to_resume(module, function, tested))
    };
    let mut turned = std::borrow::Cow::Borrowed(function);
    for &block in function.order.iter().filter(asks_if_resumed) {
        turned.to_mut().insts[function.terminator(block)].edges.reverse();
    }
    Cfg::new(&turned).order
}

fn is_frame_to_resume(module: &Module, function: &Function, value: Value) -> bool {
    is_any_frame(module, function, value) && function.def_inst(value).is_none_or(|data| !data.op.is_call())
}

fn is_any_frame(module: &Module, function: &Function, value: Value) -> bool {
    function.ty(value).strong_class().is_some_and(|class| module.is_base_of_frames(class))
}

/// The field of a frame that `data` gives an address in.
fn frame_field(module: &Module, function: &Function, data: &InstData) -> Option<FieldId> {
    match data.op {
        Op::StructElementAddr(_) => frame_field(module, function, function.def_inst(data.args[0])?),
        Op::RefElementAddr(field, _) => {
            let class = module.fields[field].class;
            (module.classes[class].is_frame() || module.is_base_of_frames(class)).then_some(field)
        }
        _ => None,
    }
}

/// `%frame.image`, for an address within a frame.
pub(super) fn field_path(module: &Module, function: &Function, text: &FunctionText, data: &InstData) -> Option<String> {
    let field = frame_field(module, function, data)?;
    Some(match data.op {
        Op::StructElementAddr(index) => format!("{}.{index}", text.value(data.args[0])),
        _ => format!("{}.{}", text.value(data.args[0]), module.fields[field].name.replace([' ', '(', ')'], "")),
    })
}

/// Whether `data` gives an address within a frame, or stores a constant there that is no variable's value: nil, or
/// where the function waits.
pub(super) fn is_bookkeeping(module: &Module, function: &Function, data: &InstData) -> bool {
    let stores_constant = |constant, address| {
        let field = function.def_inst(address).and_then(|address| frame_field(module, function, address))?;
        let is_nil = function.constant(constant)? == 0 && function.ty(constant).is_counted();
        Some(is_nil || !module.classes[module.fields[field].class].is_frame())
    };
    match data.op {
        Op::Init => stores_constant(data.args[0], data.args[1]) == Some(true),
        _ => frame_field(module, function, data).is_some(),
    }
}

/// What to say beside an instruction.
pub(super) fn note(module: &Module, function: &Function, inst: Inst) -> Option<String> {
    let data = &function.insts[inst];
    Some(match data.op {
        Op::AllocRef(class, _) if module.classes[class].is_frame() => {
            format!("has to wait, and keeps {} in a frame", contents(module, &module.classes[class]))
        }
        Op::IsObject if is_frame_to_resume(module, function, data.args[0]) => "is there a wait to go on from?".into(),
        Op::IsObject if is_any_frame(module, function, data.args[0]) => "does the call have to wait?".into(),
        Op::Apply(callee) if plain_function_name(&module.functions[callee].name) == "_Task.move(to:)" => {
            "hops to another actor, or off one; does the task have to wait for its turn?".into()
        }
        _ => return None,
    })
}

/// What to say at the start of a block that takes a frame apart.
pub(super) fn block_note(module: &Module, function: &Function, block: Block) -> Option<String> {
    let takes =
        function.blocks[block].insts.iter().map(|&inst| &function.insts[inst]).filter(|data| data.op == Op::Take);
    let fields = takes.filter_map(|take| frame_field(module, function, function.def_inst(take.args[0])?));
    let mut frames = fields.map(|field| &module.classes[module.fields[field].class]);
    let frame = frames.find(|class| class.is_frame() && class.span.is_user())?;
    Some(format!("goes on after the wait on {}", module.sources.label(frame.span.line)))
}

fn contents(module: &Module, frame: &Class) -> String {
    let names = frame.fields.iter().map(|&field| without_repeat(&module.fields[field].name));
    let variables = names.filter(|name| frame.span.is_user() && *name != "temporary" && !name.starts_with('$'));
    match variables.unique().map(|name| format!("`{name}`")).join(", ") {
        none if none.is_empty() => "its place".into(),
        some => format!("its place and {some}"),
    }
}
