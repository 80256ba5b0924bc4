//! Rules for access levels. A declaration must not show a type to code that cannot see that type, and what meets a
//! requirement must be as visible as the conformance.

use arclight_syntax::FileId;
use arclight_syntax::ast::Access;

use super::*;
use crate::declare::{ContextKind, Exposure, FuncSource, Role};

/// Whether `file` may subclass or override the declaration.
pub(super) fn is_open_to(program: &Program, exposure: Exposure, file: FileId) -> bool {
    exposure.access == Access::Open || program.sees_internals(file, program.modules.of_file(exposure.file))
}

/// The access level of `witness`, if that is too low for the conformance of `id` to `protocol` that `context` states.
pub(super) fn too_low_for_witness(
    program: &Program,
    witness: Entity,
    id: NominalId,
    protocol: NominalId,
    context: ContextId,
) -> Option<Access> {
    let conformance = surest_reach(program, Some(Access::Public), context).min(type_reach(program, protocol));
    let (own, is_own_member) = (program.exposure(witness).access, program.head(witness).owner == Some(id));
    let is_too_low = own == Access::Private || (is_own_member && own < conformance);
    (is_too_low && is_written(program, witness)).then_some(own)
}

pub(super) fn check_exposure(program: &Program, entity: Entity) {
    if !is_written(program, entity) {
        return;
    }
    let (head, signature) = (program.head(entity), program.entity_signature(entity));
    let own = surest_reach(program, head.modifiers.access, head.context);
    if let Some(hidden) = signature.types().find_map(|ty| narrower_type(program, ty, own)) {
        let hidden = program.nominal(hidden);
        let message = format!("'{}' is more visible than the type '{}' that it uses", head.name, hidden.name);
        let error = Diagnostic::error(head.span, message).with_note(hidden.span, "declared here");
        program.report(error.with_hint("give both the same access level"));
    }
}

/// Whether the user wrote it, so that its access level is the user's choice.
fn is_written(program: &Program, entity: Entity) -> bool {
    let head = program.head(entity);
    !head.span.is_prelude()
        && match entity {
            Entity::Func(id) => matches!(program.func(id).detail.source, FuncSource::Decl(_)),
            Entity::Var(id) => {
                program.var(id).detail.role == Role::Plain && program.var(id).storage != Storage::TopLevel
            }
            Entity::Case(_) => false,
        }
}

/// A type in `ty` that is less visible than `access`.
fn narrower_type(program: &Program, ty: Type, access: Access) -> Option<NominalId> {
    let kind = program.kind(ty);
    let named = match kind {
        TypeKind::Nominal(id, _) => std::slice::from_ref(id),
        TypeKind::Existential(any) => &any.protocols,
        _ => &[],
    };
    let is_narrower = |&id: &NominalId| !program.nominal(id).in_prelude && type_reach(program, id) < access;
    let inner = || kind.parts().into_iter().find_map(|part| narrower_type(program, part, access));
    named.iter().copied().find(is_narrower).or_else(inner)
}

fn type_reach(program: &Program, id: NominalId) -> Access {
    let nominal = program.nominal(id);
    match program.context(nominal.detail.context).parent.filter(|_| !nominal.in_prelude) {
        Some(parent) if program.context(parent).kind == ContextKind::Inner => Access::Private,
        Some(parent) => reach(program, nominal.detail.decl.modifiers.access, parent),
        None => Access::Public,
    }
}

/// How far something that is declared in `context` can be seen: no further than what encloses it.
fn reach(program: &Program, written: Option<Access>, context: ContextId) -> Access {
    let context = program.context(context);
    let at_file_scope = |access: Option<Access>| access.unwrap_or(Access::Internal).max(Access::FilePrivate);
    let access = match (context.kind, context.decl.as_deref(), context.parent) {
        (ContextKind::Inner, _, Some(parent)) => reach(program, written, parent),
        (ContextKind::Type(id), ..) => written.unwrap_or(Access::Internal).min(type_reach(program, id)),
        (ContextKind::Extension(id), Some(decl), _) => {
            written.unwrap_or(at_file_scope(decl.modifiers.access)).min(type_reach(program, id))
        }
        _ => at_file_scope(written),
    };
    access.min(Access::Public)
}

/// Like [`reach`], but never too far. The types in an extension's conditions narrow all that is inside it, so nothing is
/// known there.
fn surest_reach(program: &Program, written: Option<Access>, context: ContextId) -> Access {
    let mut decls = program.enclosing(context).filter_map(|id| program.context(id).decl.as_deref());
    let has_conditions = decls.any(|decl| matches!(&decl.kind, ast::DeclKind::Extension(it) if is_conditional(it)));
    if has_conditions { Access::Private } else { reach(program, written, context) }
}

fn is_conditional(extension: &ast::ExtensionDecl) -> bool {
    !extension.requirements.is_empty()
        || !matches!(&extension.extended.kind, ast::TypeKind::Named { arguments, .. } if arguments.is_empty())
}
