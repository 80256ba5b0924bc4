//! Spells types and functions, as a running program prints them and as diagnostics do.

use itertools::Itertools;

use crate::declare::{ContextKind, Entity};
use crate::*;

#[derive(Clone, Copy, PartialEq)]
enum Style {
    Printed,
    Qualified,
    Source,
}

impl Program {
    /// As `print(T.self)` gives it: `Array<Int>`.
    pub fn type_name(&self, ty: Type) -> String {
        self.spell(ty, Style::Printed)
    }

    /// As `String(reflecting: T.self)` gives it: `Swift.Array<main.Node>`.
    pub fn qualified_type_name(&self, ty: Type) -> String {
        self.spell(ty, Style::Qualified)
    }

    /// The name of the module that declares a type.
    pub fn module_name(&self, id: NominalId) -> Name {
        self.modules.get(self.module_of(self.nominal(id).detail.context)).name
    }

    /// As a diagnostic gives it: `[Int?]`.
    pub fn display_type(&self, ty: Type) -> String {
        self.spell(ty, Style::Source)
    }

    /// `Stack.push(_:)`, `Node.next.getter`.
    pub fn func_name(&self, id: FuncId) -> String {
        let func = self.func(id);
        let suffix = match func.kind {
            FuncKind::Accessor(_, AccessorKind::Get) => ".getter",
            FuncKind::Accessor(_, AccessorKind::Set) => ".setter",
            FuncKind::Accessor(_, AccessorKind::Address) => ".address",
            FuncKind::Accessor(_, AccessorKind::Modify) => ".modify",
            FuncKind::Accessor(_, AccessorKind::WillSet) => ".willSet",
            FuncKind::Accessor(_, AccessorKind::DidSet) => ".didSet",
            FuncKind::Value => ".default",
            _ => "",
        };
        let owner = func.owner.or_else(|| self.enclosing_types(func.detail.context).next());
        let prefix = owner.map(|owner| format!("{}.", self.nominal(owner).name)).unwrap_or_default();
        format!("{prefix}{}{suffix}", self.full_name(Entity::Func(id)))
    }

    fn spell(&self, ty: Type, style: Style) -> String {
        match self.kind(ty) {
            TypeKind::Nominal(id, args) => {
                self.sugared(ty, style).unwrap_or_else(|| self.spell_nominal(*id, args, style))
            }
            TypeKind::Tuple(elements) if elements.is_empty() && style == Style::Source => "Void".to_owned(),
            TypeKind::Tuple(elements) => {
                let label =
                    |element: &TupleElement| element.label.map(|label| format!("{label}: ")).unwrap_or_default();
                format!(
                    "({})",
                    elements.iter().map(|element| label(element) + &self.spell(element.ty, style)).join(", ")
                )
            }
            TypeKind::Function(function) => {
                let param = |p: &ParamType| match self.known_args(Known::Array, p.ty) {
                    Some(&[element]) if p.is_variadic => format!("{}...", self.spell(element, style)),
                    _ => format!("{}{}", if p.is_inout { "inout " } else { "" }, self.spell(p.ty, style)),
                };
                let effect = if function.throws { " throws" } else { "" };
                let suspends = if function.is_async { " async" } else { "" };
                let actor = function.global_actor.map(|id| format!("@{} ", self.nominal(id).name)).unwrap_or_default();
                format!(
                    "{actor}({}){suspends}{effect} -> {}",
                    function.params.iter().map(param).join(", "),
                    self.spell(function.result, style)
                )
            }
            TypeKind::Existential(any) => self.spell_existential(any, style),
            TypeKind::Metatype(instance) if self.as_function(*instance).is_some() => {
                format!("({}).Type", self.spell(*instance, style))
            }
            TypeKind::Metatype(instance) => format!("{}.Type", self.spell(*instance, style)),
            TypeKind::Never => if style == Style::Qualified { "Swift.Never" } else { "Never" }.to_owned(),
            TypeKind::Param(param) => self.generic_params.get(*param).name.to_string(),
            TypeKind::Associated(base, name) => format!("{}.{name}", self.spell(*base, style)),
            TypeKind::Opaque(func, _) => {
                let bound = self.func(*func).detail.opaque_bound.get().copied().unwrap_or(Type::ANY);
                format!("some {}", self.spell(bound, Style::Printed))
            }
            TypeKind::Variable(_) | TypeKind::Error => "_".to_owned(),
        }
    }

    fn sugared(&self, ty: Type, style: Style) -> Option<String> {
        if style != Style::Source {
            return None;
        }
        if let Some(payload) = self.optional_payload(ty) {
            let text = self.spell(payload, style);
            let needs_parentheses = self.as_function(payload).is_some() || text.starts_with("any ");
            return Some(if needs_parentheses { format!("({text})?") } else { format!("{text}?") });
        }
        let args = self.known_args(Known::Array, ty).or(self.known_args(Known::Dictionary, ty))?;
        Some(format!("[{}]", args.iter().map(|&arg| self.spell(arg, style)).join(": ")))
    }

    fn spell_nominal(&self, id: NominalId, args: &[Type], style: Style) -> String {
        let nominal = self.nominal(id);
        let parent = self.context(nominal.detail.context).parent.map(|parent| self.context(parent));
        let (outer_args, own_args) = args.split_at(parent.map_or(0, |parent| parent.params.len()).min(args.len()));
        let prefix = match (parent.map(|parent| parent.kind), style) {
            (Some(ContextKind::Type(outer) | ContextKind::Extension(outer)), Style::Qualified | Style::Source) => {
                self.spell_nominal(outer, outer_args, style) + "."
            }
            (_, Style::Qualified) => format!("{}.", self.module_name(id)),
            _ => String::new(),
        };
        match own_args {
            [] => format!("{prefix}{}", nominal.name),
            _ => format!("{prefix}{}<{}>", nominal.name, own_args.iter().map(|&arg| self.spell(arg, style)).join(", ")),
        }
    }

    fn spell_existential(&self, any: &Existential, style: Style) -> String {
        let protocols = any.protocols.iter().map(|&id| self.spell_nominal(id, &[], style)).sorted();
        let any_object = if style == Style::Qualified { "Swift.AnyObject" } else { "AnyObject" };
        let parts = (any.superclass.map(|class| self.spell(class, style)).into_iter())
            .chain(protocols)
            .chain(any.any_object.then(|| any_object.to_owned()))
            .join(" & ");
        let fixed = any.fixed.iter().map(|&(_, ty)| self.spell(ty, style)).join(", ");
        match style {
            _ if parts.is_empty() => "Any".to_owned(),
            _ if !fixed.is_empty() => format!("any {parts}<{fixed}>"),
            Style::Source if !any.protocols.is_empty() => format!("any {parts}"),
            _ => parts,
        }
    }
}
