//! Takes out of a module what the passes would otherwise believe without proof.
//!
//! A false `[immutable]` or `relocates` lets a pass drop a count that is needed. A method that is missing lets a pass
//! call another class's in its place.

use arclight_ir::*;
use cranelift_entity::{EntitySet, SecondaryMap};

/// Leaves an uncounted module that promises nothing, and behaves the same if its promises were true.
pub(crate) fn withdraw(module: &mut Module) {
    let mut instantiated = EntitySet::new();
    for function in module.functions.values_mut() {
        function.relocates = false;
        for data in function.insts.values_mut() {
            match &mut data.op {
                Op::RefElementAddr(_, mutability) | Op::TailAddr(_, mutability) => *mutability = Mutability::Mutable,
                Op::AllocRef(class, _) | Op::StaticRef(class) => _ = instantiated.insert(*class),
                _ => {}
            }
        }
    }
    trap_in_missing_methods(module, &instantiated);
}

/// Gives each class a method that traps for every selector that could be sent to it, and that it does not implement.
fn trap_in_missing_methods(module: &mut Module, instantiated: &EntitySet<ClassId>) {
    let mut by_receiver = SecondaryMap::<ClassId, Vec<SelectorId>>::new();
    for (id, selector) in &module.selectors {
        if let Some(receiver) = selector.signature.params.first().and_then(|receiver| receiver.ty.strong_class()) {
            by_receiver[receiver].push(id);
        }
    }
    let mut stand_ins = SecondaryMap::<SelectorId, Option<FuncId>>::new();
    for class in instantiated.iter() {
        for &selector in module.supertypes(class).into_iter().flat_map(|supertype| &by_receiver[supertype]) {
            if module.method(class, selector).is_none() {
                let stand_in = *stand_ins[selector].get_or_insert_with(|| add_stand_in(module, selector));
                module.classes[class].methods.push((selector, stand_in));
            }
        }
    }
}

fn add_stand_in(module: &mut Module, selector: SelectorId) -> FuncId {
    let Selector { name, signature } = module.selectors[selector].clone();
    let message = module.intern(&format!("expected a class with the method `#{name}`, found one without it"));
    let mut name = format!("missing #{name}");
    while module.functions.values().any(|function| *function.name == name) {
        name.push('\'');
    }
    let mut code = Builder::new(Function::new(name, signature, Span::LIBRARY));
    code.effect(Op::Trap(TrapKind::Cast, message), &[]);
    module.functions.push(code.finish())
}
