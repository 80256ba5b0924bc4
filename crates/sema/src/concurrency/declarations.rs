//! The actor that a declaration belongs to, as written or as swiftc infers it.

use arclight_syntax::ast;

use crate::declare::{ContextKind, Entity, FuncSource};
use crate::*;

/// The actor on which a use of a declaration has to run.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Destination {
    Global(NominalId),
    /// The actor that is this operand, counting the receiver.
    Operand(usize),
}

impl Program {
    pub(crate) fn global_actor_named(&self, context: ContextId, name: ast::Ident) -> Option<NominalId> {
        let kind = ast::TypeKind::Named { base: None, name, arguments: Vec::new() };
        self.extended_nominal(context, &ast::TypeExpr { kind, span: name.span })
    }

    pub fn main_actor(&self) -> Option<NominalId> {
        self.known(Known::MainActor)
    }

    pub fn func_actor(&self, id: FuncId) -> Option<Destination> {
        let func = self.func(id);
        match (func.kind, &func.detail.source) {
            (FuncKind::Accessor(var, _), _) => self.var_actor(var),
            (FuncKind::TopLevel, _) if self.signature(id).is_async || self.main_type_at(func.span).is_some() => {
                self.main_actor().map(Destination::Global)
            }
            (FuncKind::Initializer { .. }, FuncSource::Forward(forward)) => self.entity_actor(forward.target),
            (FuncKind::Function | FuncKind::Initializer { .. }, FuncSource::Decl(_)) => {
                self.entity_actor(Entity::Func(id))
            }
            _ => None,
        }
    }

    /// That of a synchronous function, which a reference to it must keep. An async one finds its actor by itself.
    pub(crate) fn global_actor_of(&self, entity: Entity) -> Option<NominalId> {
        match self.func_actor(entity.as_func().filter(|&id| !self.signature(id).is_async)?)? {
            Destination::Global(actor) => Some(actor),
            Destination::Operand(_) => None,
        }
    }

    /// Anyone may read a constant, or a stored property of their own copy of a value.
    pub fn var_actor(&self, id: VarId) -> Option<Destination> {
        let var = self.var(id);
        let is_in_struct = var.owner.is_some_and(|owner| self.nominal(owner).kind == NominalKind::Struct);
        let is_free = var.is_let || (var.storage == Storage::Field && is_in_struct);
        if is_free { None } else { self.entity_actor(Entity::Var(id)) }
    }

    fn entity_actor(&self, entity: Entity) -> Option<Destination> {
        let head = self.head(entity);
        let is_derived = head.span.file != head.span.file.origin();
        if head.modifiers.is_nonisolated || is_derived || self.main_actor().is_none() {
            return None;
        }
        if let Some(name) = head.modifiers.global_actor {
            return self.global_actor_named(head.context, name).map(Destination::Global);
        }
        let signature = self.entity_signature(entity);
        if let Some(index) = signature.params.iter().position(|param| param.is_isolated) {
            return Some(Destination::Operand(index + usize::from(signature.receiver.is_some())));
        }
        let owner = head.owner?;
        if self.is_actor_type(owner) && !head.is_static {
            return Some(Destination::Operand(0));
        }
        if let Some(base) = self.overridden(entity).filter(|_| head.name != "init") {
            // An async override can move to its class's actor. Xcode lets a test case's `setUp` count as there too.
            let inherited = self.entity_actor(base);
            if inherited.is_some() || !(signature.is_async || self.is_test_case(owner)) {
                return inherited;
            }
        }
        let is_entry_point =
            head.name == "main" && head.is_static && self.nominal(owner).detail.decl.attribute("main").is_some();
        let is_part = |&id: &ContextId| self.context(id).kind != ContextKind::Inner;
        let part = self.enclosing(head.context).find(is_part)?;
        (self.main_actor().filter(|_| is_entry_point))
            .or_else(|| self.written_actor(part))
            .or_else(|| self.witnessed_actor(entity, owner, part))
            .or_else(|| self.type_actor(owner))
            .map(Destination::Global)
    }

    /// Whether `id` is an actor, or a protocol that only actors conform to.
    pub(crate) fn is_actor_type(&self, id: NominalId) -> bool {
        self.known(Known::Actor).is_some_and(|actor| id == actor || self.conformances(id).contains_key(&actor))
    }

    /// The attribute on a type or an extension.
    fn written_actor(&self, part: ContextId) -> Option<NominalId> {
        self.global_actor_named(part, self.context(part).decl.as_ref()?.modifiers.global_actor?)
    }

    /// The protocols that a type's body or one of its extensions lists.
    fn protocols_stated_in(&self, id: NominalId, part: ContextId) -> impl Iterator<Item = NominalId> {
        self.conformances(id).iter().filter(move |(_, stated)| stated.context == part).map(|(&protocol, _)| protocol)
    }

    /// That of a requirement which the member meets, if the conformance is stated where the member is.
    fn witnessed_actor(&self, member: Entity, owner: NominalId, part: ContextId) -> Option<NominalId> {
        let name = self.head(member).name;
        let protocols = self.protocols_stated_in(owner, part).filter(|_| !self.is_protocol(owner));
        let mut requirements = protocols.flat_map(|protocol| self.declared_members(protocol, name));
        requirements.find_map(|requirement| match self.entity_actor(requirement)? {
            Destination::Global(actor) if self.full_name(requirement) == self.full_name(member) => Some(actor),
            _ => None,
        })
    }

    /// The global actor of a type: its own, a superclass's, or that of a protocol that its declaration lists.
    fn type_actor(&self, id: NominalId) -> Option<NominalId> {
        let written = |id| self.written_actor(self.nominal(id).detail.context);
        self.ancestors(id).filter(|&id| !self.nominal(id).is_actor).find_map(|id| {
            written(id).or_else(|| self.protocols_stated_in(id, self.nominal(id).detail.context).find_map(written))
        })
    }

    /// Why isolation keeps a type from conforming to `protocol`, if it does.
    pub(crate) fn isolation_gap(&self, id: NominalId, protocol: NominalId) -> Option<String> {
        if !self.nominal(id).is_actor {
            return (self.known(Known::Actor) == Some(protocol)).then(|| "only an actor can".to_owned());
        }
        self.protocol_requirements(protocol).find_map(|requirement| {
            let mut member = self.find_witness(id, requirement)?.member;
            if let Some(FuncSource::Forward(forward)) = member.as_func().map(|id| &self.func(id).detail.source) {
                member = forward.target;
            }
            let actor_of = |entity| match entity {
                Entity::Func(id) => self.func_actor(id),
                Entity::Var(id) => self.var_actor(id),
                Entity::Case(_) => None,
            };
            let own = Some(Destination::Operand(0));
            (actor_of(member) == own && actor_of(requirement) != own && !self.entity_signature(requirement).is_async)
                .then(|| {
                    let name = self.full_name(member);
                    format!("its '{name}' is actor-isolated, and the requirement is not 'async'; mark it 'nonisolated'")
                })
        })
    }
}
