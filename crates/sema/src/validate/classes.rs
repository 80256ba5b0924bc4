//! Rules for inheritance: overrides and initialisers.

use super::*;
use crate::declare::Role;

pub(super) fn check_class(program: &Program, id: NominalId) {
    let nominal = program.nominal(id);
    if nominal.kind != NominalKind::Class {
        return;
    }
    let init = Name::new("init");
    let inits = program.members_named(id, init);
    if !inits.iter().filter_map(|init| init.as_func()).any(|init| !program.func(init).delegates())
        && let Some(&field) = program.fields(id).iter().find(|&&field| program.initial_value(field).is_none())
    {
        let diagnostic = Diagnostic::error(nominal.span, format!("the class '{}' has no initialiser", nominal.name));
        let field = program.var(field);
        return program.report(diagnostic.with_note(field.span, format!("'{}' has no initial value", field.name)));
    }
    let Some(parent) = program.ancestors(id).nth(1) else { return };
    if program.nominal(parent).is_final {
        program
            .error(nominal.span, format!("'{}' is final, so it cannot have subclasses", program.nominal(parent).name));
    }
    let (exposure, file) = (program.nominal_exposure(parent), program.context(nominal.detail.context).file);
    if !program.nominal(parent).is_final && !access::is_open_to(program, exposure, file) {
        let (parent, module) = (program.nominal(parent), program.module_name(parent));
        let message = format!("'{}' is not open, so only the module '{module}' can subclass it", parent.name);
        program.report(Diagnostic::error(nominal.span, message).with_note(parent.span, "declared here"));
    }
    for &required in program.members_named(parent, init).iter().filter(|&&it| program.head(it).modifiers.is_required) {
        if !inits.iter().any(|&own| program.override_chain(own).any(|it| it == required)) {
            let message =
                format!("'{}' must provide the required initialiser '{}'", nominal.name, program.full_name(required));
            program.report(
                Diagnostic::error(nominal.span, message).with_note(program.head(required).span, "required here"),
            );
        }
    }
}

pub(super) fn check_override(program: &Program, entity: Entity) {
    let head = program.head(entity);
    let is_hidden_storage = entity.as_var().is_some_and(|id| {
        !matches!(program.var(id).detail.role, Role::Plain | Role::Lazy { .. } | Role::Wrapped { .. })
    });
    let is_convenience = |&base: &Entity| {
        base.as_func().is_some_and(|id| program.func(id).delegates()) && !program.head(base).modifiers.is_required
    };
    let name = || program.full_name(entity);
    let Some(base) = program.overridden(entity).filter(|base| !is_convenience(base) && !is_hidden_storage) else {
        let has_superclass = head.owner.is_some_and(|owner| program.ancestors(owner).nth(1).is_some());
        let is_certain =
            !program.has_errors() || has_superclass && !program.entity_signature(entity).is_poisoned(program);
        if head.modifiers.is_override && !is_hidden_storage && is_certain {
            program.error(head.span, format!("'{}' does not override anything in a superclass", name()));
        }
        return;
    };
    let base_head = program.head(base);
    let is_init = head.name == "init";
    let (problem, hint) = match (entity, base) {
        _ if is_init && base_head.modifiers.is_required && head.modifiers.is_required => return,
        _ if is_init && base_head.modifiers.is_required => ("replaces a required initialiser", Some("add 'required'")),
        _ if program.is_in_extension(head.context) && !is_init => {
            ("cannot override in an extension", Some("move it into the class"))
        }
        _ if !head.modifiers.is_override => ("replaces an inherited member, so it needs 'override'", None),
        _ if !program.is_overridable(base) && !is_init => {
            ("overrides a member that is final, static or in an extension", None)
        }
        _ if !is_init && !access::is_open_to(program, program.exposure(base), head.span.file) => {
            ("overrides a member of another module that is not open", Some("declare that member 'open'"))
        }
        _ if program.entity_signature(entity).throws && !program.entity_signature(base).throws => {
            ("throws, but overrides a member that does not", None)
        }
        _ if program.entity_signature(entity).is_async && !program.entity_signature(base).is_async => {
            ("is async, but overrides a member that is not", None)
        }
        (Entity::Func(own), Entity::Func(base))
            if program.func(own).is_failable() && !program.func(base).is_failable() =>
        {
            ("can fail, but overrides an initialiser that cannot", None)
        }
        (Entity::Var(own), Entity::Var(base)) => match var_problem(program, own, base) {
            Some(problem) => (problem, None),
            None => return,
        },
        _ => return,
    };
    let mut diagnostic = Diagnostic::error(head.span, format!("'{}' {problem}", name()));
    diagnostic.hint = hint.map(str::to_owned);
    program.report(diagnostic.with_note(base_head.span, "the inherited one is here"));
}

fn var_problem(program: &Program, own: VarId, base: VarId) -> Option<&'static str> {
    let var = program.var(own);
    let mut solver = program.solver_in(var.detail.context);
    let (ty, inherited) = (
        solver.reduce(program.var_type(own)),
        program.signature_seen_from(Entity::Var(base), Entity::Var(own))?.result,
    );
    let is_settable = program.writer(base).is_some();
    let objects = program.optional_payload(ty).zip(program.optional_payload(inherited)).unwrap_or((ty, inherited));
    let is_narrower =
        !is_settable && program.is_class(objects.0) && program.is_class(objects.1) && solver.coerce(ty, inherited);
    Some(match () {
        () if var.storage != Storage::Computed => "is stored, so it cannot override a property",
        () if program.var(base).is_let => "cannot override a 'let'",
        () if !is_settable && !is_narrower && !solver.unify(ty, inherited) && solver.coerce(ty, inherited) => {
            "narrows a property other than from a class to a subclass, which is not supported"
        }
        () if !solver.unify(ty, inherited) && !is_narrower => "has another type than the property that it overrides",
        () if is_settable && program.writer(own).is_none() && !program.may_set(base, var.detail.context) => {
            "overrides only the getter of a property whose setter is out of reach, which is not supported"
        }
        () if is_settable && program.writer(own).is_none() => "is read-only, but overrides a property that can be set",
        () if !is_settable && var.has_observers() => "observes a property that cannot be set",
        () => return None,
    })
}
