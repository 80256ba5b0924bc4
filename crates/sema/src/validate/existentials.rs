//! A protocol with associated types or `Self` requirements is a type only after `any`.

use super::*;
use crate::declare::TypeResolver;

/// Reports each such protocol that `written`, the type of a value, names without `any`.
pub(crate) fn check_any(program: &Program, context: ContextId, written: &ast::TypeExpr) {
    use ast::TypeKind::*;
    let check = |part| check_any(program, context, part);
    match &written.kind {
        _ if written.span.is_prelude() => {}
        Named { arguments, .. } if !arguments.is_empty() => arguments.iter().for_each(check),
        Named { base: None, name, .. } => {
            let is_protocol = |id: &NominalId| program.nominal(*id).name == name.name && needs_any(program, *id);
            let ty = TypeResolver::new(program, context).quietly().resolve(written);
            if matches!(program.kind(ty), TypeKind::Existential(any) if any.protocols.iter().any(is_protocol)) {
                let message = format!("as a type, the protocol '{0}' must be written 'any {0}'", name.name);
                let hint = "it has associated types or 'Self' requirements; 'some' or a generic parameter keeps those";
                program.report(Diagnostic::error(written.span, message).with_hint(hint));
            }
        }
        Array(inner) | Optional(inner) | ImplicitlyUnwrapped(inner) | Metatype(inner) => check(inner),
        Dictionary(key, value) => [&**key, &**value].into_iter().for_each(check),
        Tuple(elements) => elements.iter().for_each(|element| check(&element.ty)),
        Function(function) => function.params.iter().map(|param| &param.ty).chain([&function.result]).for_each(check),
        Composition(parts) => parts.iter().for_each(check),
        Named { .. } | Any(_) | Some(_) | Placeholder | Error => {}
    }
}

fn needs_any(program: &Program, protocol: NominalId) -> bool {
    program.protocols_of(protocol).chain([protocol]).any(|id| {
        let takes_self = |func: FuncId| {
            let mut params = program.signature(func).params.iter();
            program.func(func).is_requirement && params.any(|param| param.ty == program.self_type(id))
        };
        let members =
            program.declared_member_names(id).into_iter().flat_map(|name| program.members_named(id, name).to_vec());
        !program.nominal(id).detail.associated_types.is_empty() || members.filter_map(Entity::as_func).any(takes_self)
    })
}
