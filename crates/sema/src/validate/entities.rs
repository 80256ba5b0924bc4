//! Rules for each function, variable and case by itself.

use super::*;
use crate::declare::{DefaultValue, FuncSource, Role};
use crate::solve::Solver;

const ATTRIBUTES: &[&str] = &[
    "discardableResult",
    "dynamicMemberLookup",
    "globalActor",
    "inline",
    "propertyWrapper",
    "resultBuilder",
    "_functionBuilder",
    "_disfavoredOverload",
];

/// Checks entities that share a name and a scope.
pub(super) fn check_overloads(program: &Program, overloads: &[Entity]) {
    for (index, &entity) in overloads.iter().enumerate() {
        let head = program.head(entity);
        let clashes = |&&earlier: &&Entity| {
            program.may_clash(program.exposure(earlier), program.exposure(entity))
                && is_redeclaration(program, earlier, entity)
        };
        if let Some(&earlier) = overloads[..index].iter().find(clashes) {
            program.report(redeclaration(ast::Ident { name: head.name, span: head.span }, program.head(earlier).span));
        }
        program.requirements(head.context);
        let signature = program.entity_signature(entity);
        for param in &signature.params {
            types::check_type(program, head.context, param.ty, param.span);
            if let Some(DefaultValue::Inline(value)) = &param.default {
                check_literal_default(program, head.context, value, param);
            }
        }
        types::check_type(program, head.context, signature.result, head.span);
        match entity {
            Entity::Func(id) => check_func(program, id),
            Entity::Var(id) => check_var(program, id),
            Entity::Case(_) => {}
        }
        classes::check_override(program, entity);
        access::check_exposure(program, entity);
    }
}

pub(crate) fn redeclaration(name: ast::Ident, earlier: Span) -> Diagnostic {
    Diagnostic::error(name.span, format!("invalid redeclaration of '{}'", name.name))
        .with_note(earlier, "first declared here")
}

pub(crate) fn is_redeclaration(program: &Program, a: Entity, b: Entity) -> bool {
    let (head_a, head_b) = (program.head(a), program.head(b));
    let (first, second) = (program.entity_signature(a), program.entity_signature(b));
    let is_subscript = |entity: Entity| entity.as_var().is_some_and(|var| program.var(var).is_subscript());
    let is_alike = head_a.is_static == head_b.is_static
        && head_a.is_requirement == head_b.is_requirement
        && is_subscript(a) == is_subscript(b)
        && head_a.modifiers.fixity == head_b.modifiers.fixity
        && first.has_labels_of(second)
        && (first.is_async == second.is_async || a.as_func().is_none() || b.as_func().is_none())
        && program.entity_params(a).len() == program.entity_params(b).len();
    if !is_alike {
        return false;
    }
    let renaming = Substitution::new(program.entity_params(b), &program.param_types(program.entity_params(a)));
    let rename = |ty| program.replace_params(ty, &renaming);
    let second = second.map_types(rename);
    let is_plain_name = |entity| !matches!(entity, Entity::Func(_)) && first.params.is_empty();
    let same_params = first.params.iter().zip(&second.params).all(|(a, b)| {
        a.param_type() == b.param_type() && (a.is_variadic, a.is_autoclosure) == (b.is_variadic, b.is_autoclosure)
    });
    program
        .requirements(head_a.context)
        .iter()
        .copied()
        .eq(program.requirements(head_b.context).iter().map(|it| it.map(rename)))
        && same_params
        && !first.params.iter().any(|param| param.ty == Type::ERROR)
        && (is_plain_name(a) || is_plain_name(b) || first.result == second.result || head_a.name == "init")
}

fn check_literal_default(program: &Program, context: ContextId, value: &ast::Expr, param: &Param) {
    let ty = program.solver_in(context).reduce(if param.ty == Type::ERROR {
        param.ty
    } else {
        program.argument_type(param)
    });
    if !program.contents(ty).generic && !check::literal_fits(program, value, ty) {
        program.error(value.span, format!("this default value is not of type '{}'", program.display_type(ty)));
    }
}

pub(super) fn check_attributes(program: &Program, context: ContextId, decl: &ast::Decl) {
    let wrappers =
        if matches!(decl.kind, ast::DeclKind::Var(_)) { declare::wrapper_attributes(decl) } else { Vec::new() };
    let params = declare::signature_syntax(decl).into_iter().flat_map(|signature| &signature.params);
    let attributes = decl.attributes.iter().chain(params.flat_map(|param| &param.attributes));
    for attribute in attributes.filter(|attribute| !attribute.span.is_prelude()) {
        let name = attribute.name.name;
        let is_entry_point = program.entry_points().main_types.iter().any(|&(_, span)| span == attribute.span);
        if !ATTRIBUTES.contains(&name.as_str())
            && !is_entry_point
            && !testing::is_test_attribute(program, decl, attribute)
            && !program.names_builder(context, attribute)
            && wrappers.iter().all(|wrapper| wrapper.span != attribute.span)
        {
            program.report(Diagnostic::unsupported(attribute.span, &format!("the attribute '@{name}'")));
        }
    }
}

fn check_func(program: &Program, id: FuncId) {
    let func = program.func(id);
    let FuncSource::Decl(decl) = &func.detail.source else { return };
    check_attributes(program, func.detail.context, decl);
    let kind = func.owner.map(|owner| program.nominal(owner).kind);
    let (modifiers, in_class) = (decl.modifiers, kind == Some(NominalKind::Class));
    let signature = program.signature(id);
    for written in func.syntax().into_iter().flat_map(|it| it.params.iter().map(|param| &param.ty.ty).chain(&it.result))
    {
        check_any(program, func.detail.context, written);
    }
    let is_unused = |&param: &GenericParamId| {
        let equated = program.requirements(func.detail.context).iter().flat_map(|requirement| match *requirement {
            declare::Requirement::Same(a, b) | declare::Requirement::Subclass(a, b) => vec![a, b],
            _ => Vec::new(),
        });
        let mut types = signature.types().chain(equated);
        !func.in_prelude
            && !types.any(|ty| program.contents(ty).error || program.mentions(ty, program.param_type(param)))
    };
    let problem = match () {
        () if signature.rethrows
            && !program.is_generic_over_iteration(id)
            && !signature.params.iter().any(|param| holds_throwing_function(program, param.ty)) =>
        {
            "a 'rethrows' function must take a function that throws"
        }
        () if program.own_params(Entity::Func(id)).iter().any(is_unused) => {
            "each generic parameter must appear in the function's parameters or result"
        }
        () if func.is_requirement
            && !func.in_prelude
            && signature.params.iter().any(|param| param.default.is_some()) =>
        {
            "a protocol's requirement cannot have a default argument; put that form in an extension"
        }
        () if modifiers.is_mutating && (in_class || kind.is_none()) => {
            "only a method of a struct, an enum or a protocol can be 'mutating'"
        }
        () if modifiers.is_static && kind.is_none() => "only a member of a type can be 'static'",
        () if modifiers.is_class && !in_class => "only a member of a class can be 'class'; use 'static'",
        () if (modifiers.is_convenience || modifiers.is_required) && !in_class => {
            "only a class's initialiser can be 'convenience' or 'required'"
        }
        () if func.is_operator() && kind.is_some() && func.receiver != Receiver::Metatype => {
            "an operator in a type must be 'static'"
        }
        () if func.is_initializer()
            && in_class
            && !func.delegates()
            && program.is_in_extension(func.detail.context) =>
        {
            "an initialiser in an extension of a class must be 'convenience'"
        }
        () => return,
    };
    program.error(func.span, problem);
}

fn holds_throwing_function(program: &Program, ty: Type) -> bool {
    match program.kind(ty) {
        TypeKind::Function(function) => function.throws,
        TypeKind::Error => true,
        kind => kind.parts().into_iter().any(|part| holds_throwing_function(program, part)),
    }
}

fn check_var(program: &Program, id: VarId) {
    let var = program.var(id);
    let ty = program.solver_in(var.detail.context).reduce(program.var_type(id));
    let initial_value = program.initial_value(id);
    use AccessorKind::*;
    for kind in [Get, Set, Address, Modify, WillSet, DidSet] {
        let is_implicit =
            matches!(kind, Get | Set) && !program.is_plain_stored(id) && program.is_visible(Entity::Var(id), var.span);
        if is_implicit || var.written_accessor(kind).is_some() {
            program.accessor(id, kind);
        }
    }
    let (Some(decl), Role::Plain | Role::Lazy { .. } | Role::Wrapped { .. }) = (&var.detail.decl, var.detail.role)
    else {
        return;
    };
    check_attributes(program, var.detail.context, decl);
    var.binding()
        .and_then(|binding| binding.ty.as_ref())
        .inspect(|written| check_any(program, var.detail.context, written));
    if var.storage != Storage::TopLevel {
        let misuse = check_weak_constant(var.strength, var.is_let, decl.span);
        let misuse =
            misuse.or_else(|| check_strength(&mut program.solver_in(var.detail.context), var.strength, ty, var.span));
        misuse.into_iter().for_each(|diagnostic| program.report(diagnostic));
    }
    let kind = var.owner.map(|owner| program.nominal(owner).kind);
    let is_generic = || {
        let (mut solver, params) = (program.solver_in(var.detail.context), program.param_types(program.var_params(id)));
        params.into_iter().any(|param| program.contents(solver.reduce(param)).generic)
    };
    let has_value = var.binding().is_some_and(|binding| binding.value.is_some());
    let is_field = var.storage == Storage::Field || var.detail.role != Role::Plain && !var.is_static;
    let problem = match () {
        () if is_field && program.is_in_extension(var.detail.context) => "an extension cannot add a stored property",
        () if is_field && kind == Some(NominalKind::Enum) => "an enum cannot have a stored property",
        () if var.storage == Storage::OnFirstAccess && is_generic() => {
            "a generic type or a protocol cannot have a static stored property"
        }
        () if var.storage == Storage::OnFirstAccess && decl.modifiers.is_class => {
            "a stored property cannot be 'class'; use 'static'"
        }
        () if var.storage == Storage::OnFirstAccess && initial_value.is_none() => match var.owner {
            Some(_) => "a static stored property needs an initial value",
            None => "a global variable outside top-level code needs an initial value",
        },
        () if var.is_requirement && (var.is_let || var.written_accessor(Get).is_none()) => {
            "a protocol's property is a 'var' with '{ get }' or '{ get set }'"
        }
        () if decl.modifiers.is_lazy && (var.is_let || !has_value || var.is_static) => {
            "a lazy property must be an instance 'var' with an initial value"
        }
        () if var.is_let && var.binding().is_some_and(|binding| !binding.accessors.is_empty()) => {
            "a 'let' cannot have accessors or observers"
        }
        () if var.owner.is_none() && var.wrapper().is_some() => "a top-level variable cannot have a property wrapper",
        () => return,
    };
    program.error(var.span, problem);
}

pub(crate) fn check_weak_constant(strength: Strength, is_constant: bool, span: Span) -> Option<Diagnostic> {
    (strength == Strength::Weak && is_constant).then(|| {
        Diagnostic::error(span, "a weak reference can become nil, so it cannot be a 'let'")
            .with_hint("declare it with 'var'")
    })
}

/// Whether a variable of this type can be weak or unowned.
pub(crate) fn check_strength(solver: &mut Solver, strength: Strength, ty: Type, span: Span) -> Option<Diagnostic> {
    let payload = solver.optional_payload(ty);
    let object = solver.shallow(payload.unwrap_or(ty));
    if strength == Strength::Strong || object == Type::ERROR || solver.is_unknown(object) {
        return None;
    }
    let (keyword, shown) = (if strength == Strength::Weak { "weak" } else { "unowned" }, solver.describe(object));
    if !solver.is_reference(object) {
        let diagnostic = Diagnostic::error(span, format!("'{keyword}' needs a class type, and '{shown}' is not one"));
        return Some(match solver.kind(object) {
            TypeKind::Existential(_) => diagnostic.with_hint("make the protocol class-bound: 'protocol P: AnyObject'"),
            _ => diagnostic
                .with_hint("values are copied, not shared, so only references to objects can be weak or unowned"),
        });
    }
    (strength == Strength::Weak && payload.is_none()).then(|| {
        Diagnostic::error(span, "a weak reference can become nil, so its type must be optional")
            .with_hint(format!("write '{shown}?'"))
    })
}
