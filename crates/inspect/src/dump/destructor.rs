//! What the runtime does when an instance loses its last strong reference, written out as a function.
//!
//! No module holds such a function: the back end works from the class's declaration, in the order that
//! [`Class::deinit`] states. This one is only for reading.

use arclight_ir::*;

/// A destructor for each of the user's classes.
pub(super) fn all(module: &Module) -> impl Iterator<Item = Function> {
    let made = module.functions.values().flat_map(Function::body).filter_map(|(_, data)| match data.op {
        Op::AllocRef(class, _) => Some(class),
        _ => None,
    });
    let made: rustc_hash::FxHashSet<_> = made.collect();
    // A front end may name a class that it never needs an instance of, and leave out its fields.
    let is_complete = move |id: ClassId, class: &Class| {
        made.contains(&id) || !class.fields.is_empty() || class.deinit.is_some() || has_initializer(module, class)
    };
    let own = module.classes.iter().filter(|(_, class)| class.kind == ClassKind::Instance && class.span.is_user());
    own.filter(move |&(id, class)| is_complete(id, class)).map(|(id, _)| destructor(module, id))
}

fn has_initializer(module: &Module, class: &Class) -> bool {
    let prefix = format!("{}.init", class.name);
    module.functions.values().any(|function| function.name.starts_with(&prefix))
}

fn destructor(module: &Module, id: ClassId) -> Function {
    let class = &module.classes[id];
    let signature = Signature { params: vec![Param::owned(Type::object(id))], results: Vec::new() };
    let mut b = Builder::new(Function::new(format!("{}.deinit (implicit)", class.name), signature, class.span));
    let object = b.function.params()[0];
    b.name(object, "self");
    for ancestor in module.ancestry(id).map(|ancestor| &module.classes[ancestor]) {
        if let Some(deinit) = ancestor.deinit {
            explained(&mut b, Op::Apply(deinit), object, format!("runs the `deinit` of `{}`", ancestor.name));
        }
    }
    for id in module.all_fields(id) {
        let field = &module.fields[id];
        // An actor's queue is the library's own affair.
        let is_own = !is_private(&module.classes[field.class].name);
        if is_own && module.leaves(field.layout).into_iter().any(Type::is_counted) {
            let address = b.field_addr(module, object, id);
            release(module, &mut b, address, &format!("self.{}", crate::names::source_name(&field.name)));
        }
    }
    let frees = "frees the memory, or leaves that to the last unowned reference if there are any";
    explained(&mut b, Op::DeallocRef(id), object, frees.into());
    b.ret(&[]);
    b.finish()
}

/// Releases all that is at `address`, which the source calls `path`.
fn release(module: &Module, b: &mut Builder, address: Value, path: &str) {
    let layout = b.function.ty(address).pointee().expect("an address");
    if let Some(ty) = module.slot_type(layout) {
        let held = b.value(Op::Take, &[address], ty);
        return explained(b, Op::Release, held, format!("`{path}` lets go of what it held"));
    }
    let parts = module.parts(layout);
    for (index, (name, part)) in parts.iter().enumerate() {
        if module.leaves(*part).into_iter().any(Type::is_counted) {
            let is_member = !name.starts_with('_') && &*parts[0].0 != "tag";
            let inner = b.part_addr(module, address, index);
            release(module, b, inner, &if is_member { format!("{path}.{name}") } else { path.to_owned() });
        }
    }
}

fn explained(b: &mut Builder, op: Op, operand: Value, cause: String) {
    let inst = b.emit(op, &[operand], &[]);
    b.function.remarks.insert(inst, Remark { cause, ..Remark::default() });
}
