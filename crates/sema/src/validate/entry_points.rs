//! Checks where each executable module starts.

use super::*;

pub(super) fn check(program: &Program) {
    let entry_points = program.entry_points();
    for &(name, attribute) in &entry_points.main_types {
        let is_it = |&id: &NominalId| program.nominal(id).span == name.span;
        if let Some(id) = program.nominals.ids().find(is_it).filter(|&id| !has_main(program, id)) {
            let message =
                format!("'{}' is marked '@main', so it needs a 'static func main()'", program.nominal(id).name);
            program.error(attribute, message);
        }
    }
    for &code in &entry_points.all {
        program.body(code);
    }
}

fn has_main(program: &Program, id: NominalId) -> bool {
    let members =
        program.solver_in(program.nominal(id).detail.context).lookup(program.self_type(id), Name::new("main"));
    members.into_iter().filter_map(Entity::as_func).any(|func| {
        let signature = program.signature(func);
        program.func(func).receiver == Receiver::Metatype
            && signature.params.is_empty()
            && [Type::VOID, Type::NEVER].contains(&signature.result)
    })
}
