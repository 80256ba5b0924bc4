//! Rules for types: valid generic arguments, finite size, raw values.

use rustc_hash::{FxHashMap, FxHashSet};

use super::*;
use crate::solve::Solver;

/// Reduces a type as spelled, if its member types exist and its generic arguments meet their requirements.
pub(crate) fn usable_type(solver: &mut Solver, spelled: Type, span: Span) -> Result<Type, Box<Diagnostic>> {
    let program = solver.program;
    let ty = solver.reduce(program.bounded_type(spelled, span)?);
    let problem = if program.contents(spelled).error {
        return Ok(Type::ERROR);
    } else if program.contents(ty).error {
        format!("the type '{}' does not exist", program.display_type(spelled))
    } else if solver.attempt(|solver| solver.require_well_formed(ty)) {
        return Ok(ty);
    } else {
        format!("'{}' is not a valid type: {}", program.display_type(ty), solver.describe_unmet().unwrap_or_default())
    };
    Err(Box::new(Diagnostic::error(span, problem)))
}

pub(super) fn check_type(program: &Program, context: ContextId, ty: Type, span: Span) {
    if let Err(diagnostic) = usable_type(&mut program.solver_in(context), ty, span) {
        program.report(*diagnostic);
    }
}

pub(super) fn check_nominal(program: &Program, id: NominalId) {
    let nominal = program.nominal(id);
    entities::check_attributes(program, nominal.detail.context, &nominal.detail.decl);
    if let Some(parent) = program.inheritance(id).superclass {
        check_type(program, nominal.detail.context, parent, nominal.span);
    }
    if nominal.detail.decl.attribute("propertyWrapper").is_some() && program.member_var(id, "wrappedValue").is_none() {
        program.error(
            nominal.span,
            format!("the property wrapper '{}' needs a property named 'wrappedValue'", nominal.name),
        );
    }
    if nominal.kind == NominalKind::Enum {
        check_raw_values(program, id);
    }
    let self_type = program.self_type(id);
    let mut seen = FxHashSet::default();
    let Some((span, _)) =
        inline_parts(program, self_type).into_iter().find(|&(_, part)| contains(program, part, id, &mut seen, 0))
    else {
        return;
    };
    program.report(match nominal.kind {
        NominalKind::Enum => Diagnostic::error(nominal.span, format!("the enum '{}' contains itself", nominal.name))
            .with_hint("mark the enum or the case 'indirect'"),
        _ => Diagnostic::error(
            span,
            format!("the struct '{}' contains itself, so it would have infinite size", nominal.name),
        )
        .with_hint("make it a class, or keep the value in an array"),
    });
}

/// The values that lie inside a struct or an enum itself, and not behind a reference.
fn inline_parts(program: &Program, ty: Type) -> Vec<(Span, Type)> {
    let Some((id, args)) = program.as_nominal(ty).filter(|_| !program.is_class(ty)) else { return Vec::new() };
    let substitution = Substitution::new(program.nominal_params(id), args);
    let fields = program.fields(id).iter().map(|&field| (program.var(field).span, program.var_type(field)));
    let direct = program.cases(id).iter().filter(|&&case| !program.case(case).is_indirect);
    let payloads =
        direct.flat_map(|&case| program.payload(case).iter().map(move |field| (program.case(case).span, field.ty)));
    fields.chain(payloads).map(|(span, part)| (span, program.replace_params(part, &substitution))).collect()
}

fn contains(program: &Program, ty: Type, target: NominalId, seen: &mut FxHashSet<Type>, generic_depth: usize) -> bool {
    // Some other type's ever-growing generic arguments must not keep this search going.
    const GENERIC_DEPTH_LIMIT: usize = 64;
    let is_finite = |ty: &Type| program.finite_types.borrow().contains(ty);
    let (parts, depth) = match program.kind(ty) {
        TypeKind::Nominal(id, _) if *id == target => return true,
        _ if is_finite(&ty) || generic_depth > GENERIC_DEPTH_LIMIT || !seen.insert(ty) => return false,
        tuple @ TypeKind::Tuple(_) => (tuple.parts(), generic_depth),
        TypeKind::Nominal(id, args) if !args.is_empty() || !program.nominal(*id).in_prelude => {
            let parts = inline_parts(program, ty).into_iter().map(|(_, part)| part).collect();
            (parts, generic_depth + usize::from(!args.is_empty()))
        }
        _ => (Vec::new(), generic_depth),
    };
    let is_found = parts.iter().any(|&part| contains(program, part, target, seen, depth));
    if !is_found && parts.iter().all(is_finite) {
        program.finite_types.borrow_mut().insert(ty);
    }
    is_found
}

fn check_raw_values(program: &Program, id: NominalId) {
    let raw_type = program.inheritance(id).raw_type;
    let mut seen = FxHashMap::default();
    for (&case_id, literal) in program.cases(id).iter().zip(program.raw_literals(id)) {
        let case = program.case(case_id);
        let written = case.detail.syntax.raw_value.as_ref();
        let span = written.map_or(case.span, |value| value.span);
        let problem = match (raw_type, literal) {
            (None, _) if written.is_some() => "a case can have a raw value only if its enum has a raw type".to_owned(),
            (None, _) => continue,
            _ if !program.payload(case_id).is_empty() => {
                "an enum with a raw type cannot have associated values".to_owned()
            }
            (_, None) => "this case needs a literal as its raw value".to_owned(),
            (Some(ty), _) if written.is_some_and(|value| !check::literal_fits(program, value, ty)) => {
                format!("this is not a raw value of type '{}'", program.display_type(ty))
            }
            (_, Some(literal)) => match seen.insert(literal, case.name) {
                Some(other) => format!("'{}' has the same raw value as '{other}'", case.name),
                None => continue,
            },
        };
        program.error(span, problem);
    }
}
