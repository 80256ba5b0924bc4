//! Access control: from where a declaration can be used, and which of two with one name is meant.

use arclight_syntax::ast::Access;
use arclight_syntax::{Diagnostic, FileId, ast};

use super::*;

/// Where a declaration is, and how far from there it can be used.
#[derive(Clone, Copy)]
pub(crate) struct Exposure {
    pub file: FileId,
    pub access: Access,
    pub is_unavailable: bool,
}

impl Program {
    pub(crate) fn module_of(&self, context: ContextId) -> ModuleId {
        self.modules.of_file(self.context(context).file)
    }

    pub(crate) fn exposure(&self, entity: Entity) -> Exposure {
        let head = self.head(entity);
        let mut exposure = self.exposure_in(head.context, head.modifiers, head.name);
        // Cases, requirements and derived members can be used wherever their type can.
        if matches!(entity, Entity::Case(_)) || head.is_requirement || head.span.file != head.span.file.origin() {
            exposure.access = exposure.access.max(Access::Public);
        }
        // A value can be more visible than a protocol that it conforms to, unlike its own type.
        if let Some(protocol) = head.owner.filter(|&owner| !head.in_prelude && self.is_protocol(owner)) {
            exposure.access = exposure.access.min(self.nominal_exposure(protocol).access.max(Access::FilePrivate));
        }
        exposure
    }

    pub(crate) fn nominal_exposure(&self, id: NominalId) -> Exposure {
        let Nominal { name, detail, .. } = self.nominal(id);
        self.exposure_in(self.context(detail.context).parent.unwrap_or(detail.context), detail.decl.modifiers, *name)
    }

    /// `None` for an associated type, which is as visible as its protocol.
    pub(super) fn type_exposure(&self, entity: TypeEntity) -> Option<Exposure> {
        match entity {
            TypeEntity::Nominal(id) => Some(self.nominal_exposure(id)),
            TypeEntity::Alias(index) => {
                let alias = &self.aliases[index];
                Some(self.exposure_in(alias.context, alias.decl.modifiers, alias.name.name))
            }
            TypeEntity::Associated => None,
        }
    }

    pub(super) fn type_file(&self, entity: TypeEntity) -> FileId {
        self.type_name_span(entity).unwrap_or_default().file
    }

    pub(super) fn type_name_span(&self, entity: TypeEntity) -> Option<Span> {
        match entity {
            TypeEntity::Nominal(id) => Some(self.nominal(id).span),
            TypeEntity::Alias(index) => Some(self.aliases[index].name.span),
            TypeEntity::Associated => None,
        }
    }

    /// All that the library declares is open, except what it keeps to itself: what is private, or starts with `_` and
    /// is not marked `public`.
    fn exposure_in(&self, context: ContextId, modifiers: ast::Modifiers, name: Name) -> Exposure {
        let (file, is_unavailable) = (self.context(context).file, modifiers.is_unavailable);
        if file.is_prelude() {
            let is_hidden = modifiers.access.map_or(name.starts_with('_'), |access| access < Access::Public);
            return Exposure { file, access: if is_hidden { Access::Internal } else { Access::Open }, is_unavailable };
        }
        let scope = self.enclosing(context).map(|id| self.context(id)).find(|scope| scope.kind != ContextKind::Inner);
        let access = match scope.and_then(|scope| Some((scope.kind, scope.decl.as_ref()?.modifiers.access))) {
            Some((ContextKind::Type(id), _)) if self.is_protocol(id) => modifiers.access.unwrap_or(Access::Public),
            Some((ContextKind::Extension(_), Some(Access::Private | Access::FilePrivate))) => {
                modifiers.access.unwrap_or(Access::FilePrivate).min(Access::FilePrivate)
            }
            Some((ContextKind::Extension(_), Some(default))) => modifiers.access.unwrap_or(default),
            _ => modifiers.access.unwrap_or(Access::Internal),
        };
        Exposure { file, access, is_unavailable }
    }

    /// Whether the access level lets code in `file` use the declaration. `private` counts as `fileprivate` here.
    pub(crate) fn is_exposed_to(&self, exposure: Exposure, file: FileId) -> bool {
        let (user, home) = (self.modules.of_file(file), self.modules.of_file(exposure.file));
        self.modules.reaches(user, home)
            && match exposure.access {
                Access::Private | Access::FilePrivate => file.origin() == exposure.file,
                Access::Internal if home.is_library() => file.is_prelude(),
                Access::Internal => self.sees_internals(file, home),
                Access::Package => self.modules.get(user).package == self.modules.get(home).package,
                Access::Public | Access::Open => true,
            }
    }

    /// Whether `file` is in `module`, or imports it `@testable`.
    pub(crate) fn sees_internals(&self, file: FileId, module: ModuleId) -> bool {
        self.modules.of_file(file) == module
            || self.modules.imports(file).iter().any(|import| import.module == module && import.is_testable)
    }

    /// Whether a name written at `span` can mean the entity. [`Program::may_access`] also keeps a private member inside
    /// its type.
    pub(crate) fn is_visible(&self, entity: Entity, span: Span) -> bool {
        if let Entity::Var(var) = entity
            && matches!(self.var(var).detail.role, Role::Projection { .. })
            && self.wrapper_member(var, "projectedValue").is_none()
        {
            return false;
        }
        let (head, exposure) = (self.head(entity), self.exposure(entity));
        let is_shadowed = |owner| self.is_shadowed(entity, &self.declared_members(owner, head.name), span.file);
        !exposure.is_unavailable
            && self.is_exposed_to(exposure, span.file)
            && (head.in_prelude || self.files.len() == 1 || !head.owner.is_some_and(is_shadowed))
    }

    /// Whether `context` may use what `owner` declares with this access level, in the same file.
    pub(crate) fn may_access(&self, owner: Option<NominalId>, access: Option<Access>, context: ContextId) -> bool {
        let is_inside = |owner| {
            let declared_in = |id: NominalId| self.enclosing_types(self.nominal(id).detail.context);
            self.enclosing_types(context).flat_map(declared_in).any(|id| id == owner)
        };
        access != Some(Access::Private) || owner.is_none_or(is_inside)
    }

    /// Whether `private(set)` and its kin let `context` change the variable.
    pub(crate) fn may_set(&self, id: VarId, context: ContextId) -> bool {
        let (var, file) = (self.var(id), self.context(context).file);
        let Some(access) = var.detail.modifiers.setter_access else { return true };
        let exposure = Exposure { access, ..self.exposure(Entity::Var(id)) };
        (if var.in_prelude { file.is_prelude() } else { self.is_exposed_to(exposure, file) })
            && self.may_access(var.owner, Some(access), context)
    }

    /// Whether one of `rivals` is declared just like the user's `entity`, and nearer to `file`. Overload ranking is what
    /// prefers the user's declarations to the library's.
    pub(super) fn is_shadowed(&self, entity: Entity, rivals: &[Entity], file: FileId) -> bool {
        let (head, exposure) = (self.head(entity), self.exposure(entity));
        let is_alike = |rival: Entity| match (entity.as_var(), rival.as_var()) {
            (Some(var), Some(_)) if head.owner.is_none() && !self.var(var).is_subscript() => true,
            _ => validate::is_redeclaration(self, entity, rival),
        };
        !head.in_prelude
            && rivals.iter().any(|&rival| {
                let rivals = self.exposure(rival);
                self.is_nearer(rivals, exposure, head.name, file) && self.is_exposed_to(rivals, file) && is_alike(rival)
            })
    }

    /// Those of `types` that `file` can use, and that no nearer one hides.
    pub(super) fn nearest_types(&self, mut types: TypeEntities, name: Name, file: FileId) -> TypeEntities {
        types.retain(|&mut it| self.type_exposure(it).is_none_or(|it| self.is_exposed_to(it, file)));
        if types.len() > 1 {
            let all: Vec<_> = types.iter().filter_map(|&it| self.type_exposure(it)).collect();
            let is_hidden = |own| all.iter().any(|&rival| self.is_nearer(rival, own, name, file));
            types.retain(|&mut it| !self.type_exposure(it).is_some_and(is_hidden));
        }
        types
    }

    /// Whether `a` hides `b` for code in `file`. What a file keeps private hides the rest of its module, a module hides
    /// the library and the modules that it imports, and a declaration that is imported by name hides other imports.
    fn is_nearer(&self, a: Exposure, b: Exposure, name: Name, file: FileId) -> bool {
        let modules = &self.modules;
        let (home_a, home_b) = (modules.of_file(a.file), modules.of_file(b.file));
        if home_a == home_b {
            return a.file != b.file && a.access <= Access::FilePrivate && b.access > Access::FilePrivate;
        }
        let rank = |home: ModuleId| {
            let is_named = modules.imports(file).iter().any(|it| it.module == home && it.only == Some(name));
            (home == modules.of_file(file), is_named, !home.is_library())
        };
        rank(home_a).cmp(&rank(home_b)).then(modules.reaches(home_a, home_b).cmp(&false)).is_gt()
    }

    /// The error for a member that was not found, if one of `members` has its name but is out of reach.
    pub(crate) fn inaccessible(&self, name: ast::Ident, members: &[Entity]) -> Option<Diagnostic> {
        members.iter().find_map(|&member| self.explain_hidden(name, self.exposure(member), self.head(member).span))
    }

    /// Why `name` cannot mean what is `declared`, unless that is nothing that the user could have meant.
    pub(super) fn explain_hidden(&self, name: ast::Ident, exposure: Exposure, declared: Span) -> Option<Diagnostic> {
        let (ast::Ident { name, span }, home) = (name, self.modules.of_file(exposure.file));
        let (module, level) = (self.modules.get(home).name, exposure.access.keyword());
        let error = match exposure.access {
            _ if exposure.is_unavailable => Diagnostic::error(span, format!("'{name}' is marked as unavailable")),
            _ if home.is_library() => return None,
            Access::Public | Access::Open if self.modules.brings_into_scope(span.file, home, name) => return None,
            Access::Public | Access::Open => Diagnostic::error(span, format!("'{name}' needs 'import {module}'")),
            _ if self.is_exposed_to(exposure, span.file) => return None,
            Access::Private | Access::FilePrivate => {
                Diagnostic::error(span, format!("'{name}' is {level}, so it cannot be used in another file"))
            }
            Access::Internal => Diagnostic::error(
                span,
                format!("'{name}' is internal to the module '{module}', so it cannot be used here"),
            )
            .with_hint("declare it 'public'"),
            Access::Package => {
                Diagnostic::error(span, format!("'{name}' cannot be used outside the package of '{module}'"))
            }
        };
        Some(error.with_note(declared, "declared here"))
    }
}
