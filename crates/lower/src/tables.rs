//! Method tables: pairs each selector that is called with each type that exists at run time and can receive it.

use std::collections::VecDeque;
use std::collections::hash_map::Entry;

use arclight_ir::{self as ir, ClassId, SelectorId};
use arclight_sema::{FuncKind, FuncRef, Implementation, NominalId, Receiver, Type, TypeKind};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::context::Lowering;
use crate::dispatch::{Method, MethodKind, opened};
use crate::growth::Lineage;
use crate::instances::Job;

/// A class whose objects can be the receiver of a [`Method`].
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Inhabitant {
    Object(Type),
    /// A value of this type in an existential's box.
    Boxed(Type),
    /// This type as a value.
    Metatype(Type),
}

impl Inhabitant {
    pub fn ty(self) -> Type {
        let (Self::Object(ty) | Self::Boxed(ty) | Self::Metatype(ty)) = self;
        ty
    }
}

/// What a kind of receiver can be.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Pool {
    Objects,
    Metatypes,
    /// What an existential may hold.
    Erased,
}

/// The part of a pool that is under one class or protocol, or else all of it. Only a group's own members are paired,
/// so that unrelated types and selectors cost each other nothing.
type GroupKey = (Pool, Option<NominalId>);

#[derive(Default)]
struct Group {
    inhabitants: Vec<Inhabitant>,
    selectors: Vec<SelectorId>,
}

/// What the method tables are made from. Everything but `unpaired` only grows.
#[derive(Default)]
pub struct Tables {
    pub selectors: FxHashMap<Method, SelectorId>,
    /// These two also say what first led to each.
    methods: FxHashMap<SelectorId, (Method, Lineage)>,
    members: FxHashMap<(Pool, Inhabitant), Lineage>,
    groups: FxHashMap<GroupKey, Group>,
    /// The static types of the objects that are put in existentials.
    erased_classes: FxHashSet<Type>,
    /// The table entries that may be missing.
    unpaired: VecDeque<(SelectorId, Inhabitant)>,
}

impl Lowering<'_> {
    /// Notes that the class `ty` has instances, and says whether that is news.
    pub fn add_instance(&mut self, ty: Type) -> bool {
        let is_new = self.add_inhabitant(Pool::Objects, Inhabitant::Object(ty));
        if is_new && self.ancestry(ty).any(|ancestor| self.tables.erased_classes.contains(&ancestor)) {
            self.add_inhabitant(Pool::Erased, Inhabitant::Object(ty));
        }
        is_new
    }

    pub fn add_metatype(&mut self, ty: Type) {
        self.add_inhabitant(Pool::Metatypes, Inhabitant::Metatype(ty));
    }

    pub fn add_boxed(&mut self, ty: Type) {
        self.add_inhabitant(Pool::Erased, Inhabitant::Boxed(ty));
    }

    pub fn add_erased_class(&mut self, class: Type) {
        if self.tables.erased_classes.insert(class) {
            for object in self.inhabitants(class) {
                self.add_inhabitant(Pool::Erased, object);
            }
        }
    }

    fn add_inhabitant(&mut self, pool: Pool, inhabitant: Inhabitant) -> bool {
        let Entry::Vacant(member) = self.tables.members.entry((pool, inhabitant)) else { return false };
        member.insert(self.growth.lineage.clone());
        let mut above: Vec<_> = self.supertypes(inhabitant.ty()).into_iter().map(Some).chain([None]).collect();
        above.sort();
        above.dedup();
        for nominal in above {
            let group = self.tables.groups.entry((pool, nominal)).or_default();
            group.inhabitants.push(inhabitant);
            self.tables.unpaired.extend(group.selectors.iter().map(|&selector| (selector, inhabitant)));
        }
        true
    }

    /// Asks for an entry in the table of every type that can receive `method`.
    pub fn add_selector(&mut self, method: Method, selector: SelectorId) {
        let key = self.group_of(method.receiver);
        let group = self.tables.groups.entry(key).or_default();
        group.selectors.push(selector);
        self.tables.unpaired.extend(group.inhabitants.iter().map(|&inhabitant| (selector, inhabitant)));
        self.tables.methods.insert(selector, (method, self.growth.lineage.clone()));
    }

    /// The classes and protocols that `ty` is or may be under.
    fn supertypes(&self, ty: Type) -> Vec<NominalId> {
        if self.program.is_existential(ty) {
            return Vec::from_iter(self.group_of(ty).1);
        }
        let nominals = self.ancestry(ty).filter_map(|ancestor| Some(self.program.as_nominal(ancestor)?.0));
        nominals.flat_map(|id| self.program.protocols_of(id).chain([id])).collect()
    }

    fn group_of(&self, receiver: Type) -> GroupKey {
        match self.program.kind(receiver) {
            TypeKind::Metatype(instance) => (Pool::Metatypes, self.group_of(*instance).1),
            TypeKind::Existential(any) => {
                (Pool::Erased, any.protocols.iter().copied().find(|&protocol| !self.program.is_universal(protocol)))
            }
            _ => (Pool::Objects, self.program.as_nominal(receiver).map(|(id, _)| id)),
        }
    }

    /// What a value of type `receiver` can be, so far.
    fn inhabitants(&self, receiver: Type) -> Vec<Inhabitant> {
        let candidates =
            self.tables.groups.get(&self.group_of(receiver)).into_iter().flat_map(|group| &group.inhabitants);
        candidates.copied().filter(|&it| self.inhabits(it, receiver) || self.is_own_metatype(it, receiver)).collect()
    }

    /// Adds the table entries that are missing.
    pub fn extend_tables(&mut self) {
        while let Some((selector, inhabitant)) = self.tables.unpaired.pop_front() {
            let (method, lineage) = self.tables.methods[&selector].clone();
            if self.answers(inhabitant, &method) {
                let pool = self.group_of(method.receiver).0;
                self.growth.lineage = self.tables.members[&(pool, inhabitant)].or_further(&lineage);
                let (class, function) = (self.inhabitant_class(inhabitant), self.entry(method, selector, inhabitant));
                self.module.classes[class].methods.push((selector, function));
            }
        }
    }

    /// Makes each class a member of the existentials that can hold it.
    pub fn fill_unions(&mut self) {
        for (ty, union) in self.classes.open_unions.clone() {
            for inhabitant in self.inhabitants(ty) {
                let class = self.inhabitant_class(inhabitant);
                self.module.classes[class].unions.push(union);
            }
        }
    }

    /// `P.self` has none of `P`'s members, but generic code can still ask it what any type knows, such as its name.
    fn answers(&self, inhabitant: Inhabitant, method: &Method) -> bool {
        let is_member = matches!(
            method.kind,
            MethodKind::Opened { .. }
                | MethodKind::OpenedNested { .. }
                | MethodKind::Override(_)
                | MethodKind::InVariable(_)
        );
        self.inhabits(inhabitant, method.receiver) || (self.is_own_metatype(inhabitant, method.receiver) && !is_member)
    }

    /// Where `T` is `any P`, generic code holds `P.self` in a `T.Type`, which has the same class as `any P.Type`.
    fn is_own_metatype(&self, inhabitant: Inhabitant, receiver: Type) -> bool {
        self.program.instance_type(receiver).map(Inhabitant::Metatype) == Some(inhabitant)
    }

    fn inhabits(&self, inhabitant: Inhabitant, receiver: Type) -> bool {
        let ty = inhabitant.ty();
        let target = self.program.instance_type(receiver).unwrap_or(receiver);
        // `P.self` is a value of `Any.Type`, but no conforming type of `P`.
        target == Type::ANY || (!self.program.is_existential(ty) && self.program.is_instance(ty, target))
    }

    fn inhabitant_class(&mut self, inhabitant: Inhabitant) -> ClassId {
        match inhabitant {
            Inhabitant::Object(ty) => self.class(ty),
            Inhabitant::Boxed(ty) => {
                let field = self.value_box(ty);
                self.module.fields[field].class
            }
            Inhabitant::Metatype(ty) => self.metatype_class(ty),
        }
    }

    fn entry(&mut self, method: Method, selector: SelectorId, inhabitant: Inhabitant) -> ir::FuncId {
        let signature = self.module.selectors[selector].signature.clone();
        if let Some(func) = self.implementation(&method, inhabitant)
            && self.interface(&func).is_async == self.method_interface(&method).is_async
            && fits(&self.signature(&self.interface(&func)), &signature)
        {
            return self.function(&func);
        }
        let inhabitant = match (&method.kind, inhabitant) {
            (MethodKind::Cast(target), Inhabitant::Object(ty) | Inhabitant::Boxed(ty))
                if !self.may_cast(ty, *target) =>
            {
                None
            }
            _ => Some(inhabitant),
        };
        self.request(Job::Entry(method, inhabitant), |cx| {
            let class = inhabitant.map(|inhabitant| cx.inhabitant_class(inhabitant));
            let class = class.map_or("other types", |class| &cx.module.classes[class].name);
            (format!("{} for {class}", cx.module.selectors[selector].name), signature, ir::Span::LIBRARY)
        })
    }

    /// The declared function that is all there is to an object's entry, if there is one.
    fn implementation(&self, method: &Method, inhabitant: Inhabitant) -> Option<FuncRef> {
        let Inhabitant::Object(class) = inhabitant else { return None };
        let func = match &method.kind {
            MethodKind::Override(func) => self.override_in(func, class),
            MethodKind::Opened { func, generic, operand: 0 } => {
                let func = opened(func, *generic, class);
                let declaration = self.program.func(func.func);
                let is_method = declaration.is_requirement && declaration.kind == FuncKind::Function;
                is_method.then(|| self.program.witness(&func))??
            }
            _ => return None,
        };
        let declaration = self.program.func(func.func);
        (declaration.implementation == Implementation::Body && declaration.receiver == Receiver::Value).then_some(func)
    }
}

fn fits(function: &ir::Signature, selector: &ir::Signature) -> bool {
    let all_fit = |a: &[ir::Param], b: &[ir::Param]| {
        a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a.ty.fits(b.ty) && a.ownership == b.ownership)
    };
    all_fit(&function.params, &selector.params) && all_fit(&function.results, &selector.results)
}
