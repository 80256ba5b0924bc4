//! Finds the result builder that a function, a property or a parameter is declared with.

use arclight_syntax::ast;

use super::*;

/// An attribute that names a result builder, and the context in which it is written.
#[derive(Clone, Copy)]
pub(crate) struct BuilderUse<'a> {
    pub attribute: &'a ast::Attribute,
    pub context: ContextId,
}

impl Program {
    /// Whether any type is a result builder, which few programs have.
    pub(crate) fn has_result_builders(&self) -> bool {
        *self.has_result_builders.get_or_init(|| self.nominals.ids().any(|id| self.is_result_builder(id)))
    }

    fn is_result_builder(&self, id: NominalId) -> bool {
        let decl = &self.nominal(id).detail.decl;
        decl.attribute("resultBuilder").or_else(|| decl.attribute("_functionBuilder")).is_some()
    }

    pub(crate) fn names_builder(&self, context: ContextId, attribute: &ast::Attribute) -> bool {
        let name = attribute.name;
        let ty =
            ast::TypeExpr { kind: ast::TypeKind::Named { base: None, name, arguments: Vec::new() }, span: name.span };
        attribute.is_custom() && self.extended_nominal(context, &ty).is_some_and(|id| self.is_result_builder(id))
    }

    fn builder_among<'a>(&self, attributes: &'a [ast::Attribute], context: ContextId) -> Option<BuilderUse<'a>> {
        let attribute = attributes.iter().find(|attribute| self.names_builder(context, attribute))?;
        Some(BuilderUse { attribute, context })
    }

    fn own_builder(&self, entity: Entity) -> Option<BuilderUse<'_>> {
        let decl = match entity {
            Entity::Func(id) if let FuncSource::Decl(decl) = &self.func(id).detail.source => decl,
            Entity::Var(id) => self.var(id).detail.decl.as_ref()?,
            _ => return None,
        };
        self.builder_among(&decl.attributes, self.head(entity).context)
    }

    /// The builder of a function's or a getter's body: its own, or that of a requirement with its name and labels.
    pub(crate) fn body_builder(&self, id: FuncId) -> Option<BuilderUse<'_>> {
        let entity = match self.func(id).kind {
            _ if self.func(id).in_prelude || !self.has_result_builders() => return None,
            FuncKind::Function => Entity::Func(id),
            FuncKind::Accessor(var, AccessorKind::Get) => Entity::Var(var),
            _ => return None,
        };
        self.own_builder(entity).or_else(|| {
            let Head { owner, name, .. } = self.head(entity);
            let protocols = self.conformances(owner?).keys().copied().chain(owner);
            let requirements = protocols.flat_map(|protocol| self.declared_members(protocol, name));
            let is_met = |&it: &Entity| self.head(it).is_requirement && self.full_name(it) == self.full_name(entity);
            requirements.filter(is_met).find_map(|requirement| self.own_builder(requirement))
        })
    }

    /// The builder that transforms a closure which is given for parameter number `index`.
    pub(crate) fn param_builder(&self, entity: Entity, index: usize) -> Option<BuilderUse<'_>> {
        let context = self.head(entity).context;
        let decl = match entity {
            Entity::Func(id) => match &self.func(id).detail.source {
                FuncSource::Decl(decl) => decl,
                FuncSource::Memberwise(fields) => return self.own_builder(Entity::Var(fields[index])),
                FuncSource::Forward(forward) => return self.param_builder(forward.target, index),
                _ => return None,
            },
            Entity::Var(id) => self.var(id).detail.decl.as_ref()?,
            Entity::Case(_) => return None,
        };
        self.builder_among(&generics::signature_syntax(decl)?.params.get(index)?.attributes, context)
    }
}
