//! The rules for classes, layouts and signatures.

use cranelift_entity::SecondaryMap;
use itertools::Itertools;

use crate::text::signature_text;
use crate::*;

/// The most slots in one record. Nested records multiply, so a few lines could otherwise ask for terabytes.
const MAX_RECORD_SLOTS: u64 = 1 << 20;
/// The deepest nesting of records, and the longest chain of superclasses.
const MAX_DEPTH: u64 = 2_000;

/// The declaration at fault, as in [`VerifyError::declaration`], and the message.
type Broken = (Option<(&'static str, Name)>, String);

fn broken(keyword: &'static str, name: &Name, rule: impl std::fmt::Display) -> Broken {
    (Some((keyword, name.clone())), format!("in {keyword} `{name}`: {rule}"))
}

pub(super) fn check(module: &Module) -> Result<(), Broken> {
    check_layouts(module)?;
    for (id, class) in module.classes.iter() {
        if module.ancestry(id).nth(MAX_DEPTH as usize).is_some() {
            let rule = format!("it inherits from itself, or from more than {MAX_DEPTH} classes");
            return Err(broken("class", &class.name, rule));
        }
    }
    for (id, class) in module.classes.iter() {
        check_class(module, id).map_err(|rule| broken("class", &class.name, rule))?;
    }

    let selectors = module.selectors.values().map(|selector| ("selector", &selector.name, &selector.signature));
    let externs = module.externs.values().map(|external| ("extern", &external.name, &external.signature));
    let functions = module.functions.values().map(|function| ("func", &function.name, &function.signature));
    for (keyword, name, signature) in selectors.chain(externs).chain(functions) {
        check_signature(signature).map_err(|rule| broken(keyword, name, rule))?;
    }
    if let Some(function) = module.functions.values().find(|function| function.relocates && !can_relocate(function)) {
        let rule = "it relocates, so its first parameter and result must be owned references";
        return Err(broken("func", &function.name, rule));
    }
    let takes_object =
        |signature: &Signature| signature.params.first().is_some_and(|it| it.ty.strong_class().is_some());
    for external in module.externs.values() {
        let job = external.spawns.map(|selector| &module.selectors[selector].signature);
        if job.is_some_and(|job| job.params.len() != 1 || !takes_object(job) || !takes_object(&external.signature)) {
            let rule = "it spawns, so it takes a strong reference, and that is all that the selector takes";
            return Err(broken("extern", &external.name, rule));
        }
    }
    check_names(module).map_err(|message| (None, message))
}

fn check_names(module: &Module) -> Result<(), String> {
    check_unique("function", module.functions.values().map(|function| &function.name))?;
    check_unique("class", module.classes.values().map(|class| &class.name))?;
    check_unique("global", module.globals.values().map(|global| &global.name))?;
    check_unique("selector", module.selectors.values().map(|selector| &selector.name))?;
    check_unique("extern", module.externs.values().map(|external| &external.name))?;
    let records = module.layouts.values().filter_map(|layout| match layout {
        Layout::Record { name, .. } => Some(name),
        Layout::Slot(_) => None,
    });
    check_unique("record", records)
}

fn check_unique<'a>(kind: &str, names: impl Iterator<Item = &'a Name>) -> Result<(), String> {
    names.duplicates().next().map_or(Ok(()), |name| Err(format!("more than one {kind} is named `{name}`")))
}

fn check_layouts(module: &Module) -> Result<(), Broken> {
    let mut sizes = SecondaryMap::<LayoutId, u64>::new();
    let mut depths = SecondaryMap::<LayoutId, u64>::new();
    for (id, layout) in module.layouts.iter() {
        let parts = || module.parts(id).iter().map(|part| part.1);
        sizes[id] = parts().map(|part| sizes[part]).sum::<u64>().max(1);
        depths[id] = parts().map(|part| depths[part] + 1).max().unwrap_or(0);
        match layout {
            Layout::Slot(Type::Addr(_)) => return Err((None, "a slot cannot hold an address".into())),
            Layout::Record { name, .. } if parts().any(|part| part >= id) => {
                return Err(broken("record", name, "it comes before one of its parts"));
            }
            Layout::Record { name, .. } if sizes[id] > MAX_RECORD_SLOTS || depths[id] > MAX_DEPTH => {
                return Err(broken(
                    "record",
                    name,
                    format!("it has more than {MAX_RECORD_SLOTS} slots or {MAX_DEPTH} levels"),
                ));
            }
            _ => {}
        }
    }
    Ok(())
}

fn check_class(module: &Module, id: ClassId) -> Result<(), String> {
    let class = &module.classes[id];
    let is_union = |class: ClassId| module.classes[class].kind == ClassKind::Union;
    let is_final = |class: ClassId| class == ClassId::BYTES || module.classes[class].element.is_some();
    if class.superclass.is_some_and(|superclass| is_union(superclass) || is_final(superclass) || is_final(id)) {
        return Err("unions and buffers take no part in inheritance".into());
    }
    if !class.unions.iter().all(|&union| is_union(union)) {
        return Err("it is a member of a class that is no union".into());
    }
    if class.fields.iter().any(|&field| module.fields[field].class != id) {
        return Err("it lists a field of another class".into());
    }
    if id == ClassId::BYTES && !class.fields.is_empty() {
        return Err("string storage has no fields".into());
    }
    let is_word = |&field: &FieldId| module.slot_type(module.fields[field].layout) == Some(Type::I64);
    if class.element.is_some() && !class.fields.get(..2).is_some_and(|header| header.iter().all(is_word)) {
        return Err("a buffer's first two fields are its `i64` count and capacity".into());
    }
    check_unique("field", class.fields.iter().map(|&field| &module.fields[field].name))?;

    let deinit = Signature { params: vec![Param::guaranteed(Type::object(id))], results: Vec::new() };
    let methods = class.methods.iter().map(|&(selector, method)| (method, &module.selectors[selector].signature));
    for (function, expected) in methods.chain(class.deinit.map(|function| (function, &deinit))) {
        let actual = &module.functions[function].signature;
        let agree = |a: &[Param], b: &[Param]| {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a.ty.fits(b.ty) && a.ownership == b.ownership)
        };
        if !agree(&actual.params, &expected.params) || !agree(&actual.results, &expected.results) {
            let [expected, actual] = [expected, actual].map(|signature| signature_text(module, signature));
            return Err(format!("expected `{}` to be `{expected}`, found `{actual}`", module.functions[function].name));
        }
    }
    Ok(())
}

fn can_relocate(function: &Function) -> bool {
    let is_owned = |list: &[Param]| {
        list.first().is_some_and(|first| first.ownership == Ownership::Owned && first.ty.strong_class().is_some())
    };
    is_owned(&function.signature.params) && is_owned(&function.signature.results)
}

fn check_signature(signature: &Signature) -> Result<(), &'static str> {
    if signature.results.iter().any(|result| result.ty.pointee().is_some()) {
        return Err("an address cannot be returned");
    }
    let is_consistent = |param: &Param| param.ty.is_counted() == (param.ownership != Ownership::Trivial);
    match signature.params.iter().chain(&signature.results).all(is_consistent) {
        true => Ok(()),
        false => Err("counted references, and only those, are owned or guaranteed"),
    }
}
