//! The types of a generated program, and the places that hold them.

use fastrand::Rng;

use super::{Generator, Variable};

pub const CLASSES: usize = 2;

/// A part of the language or the library that only some programs use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Feature {
    Arrays,
    Dictionaries,
    Sets,
    Strings,
    Structs,
    /// The struct has an optional dictionary.
    Counts,
    Trees,
    Enums,
    Existentials,
    Closures,
    Subclass,
    Throwing,
    NestedFunctions,
    Threads,
}

impl Feature {
    /// Each with its weight. Those that bring in much of the library are rarer.
    pub const ALL: [(u8, Self); 14] = [
        (8, Self::Arrays),
        (2, Self::Dictionaries),
        (1, Self::Sets),
        (2, Self::Strings),
        (4, Self::Structs),
        (1, Self::Counts),
        (4, Self::Trees),
        (3, Self::Enums),
        (2, Self::Existentials),
        (6, Self::Closures),
        (2, Self::Subclass),
        (4, Self::Throwing),
        (4, Self::NestedFunctions),
        (2, Self::Threads),
    ];

    pub fn draw(rng: &mut Rng) -> Vec<Self> {
        let mut features: Vec<_> = (0..rng.u8(1..4)).map(|_| weighted(rng, &Self::ALL)).collect();
        if features.contains(&Self::Counts) {
            features.push(Self::Structs);
        }
        features
    }
}

/// One of `choices`, each as often as its weight says.
pub fn weighted<T: Copy>(rng: &mut Rng, choices: &[(u8, T)]) -> T {
    let mut tickets = choices.iter().flat_map(|&(weight, choice)| std::iter::repeat_n(choice, weight.into()));
    tickets.nth(rng.usize(..tickets.clone().count())).expect("the index is in range")
}

/// What sets one of the classes `K0` and `K1` apart. `K0` may have a subclass, `Sub`.
#[derive(Clone, Copy)]
pub struct Class {
    pub has_deinit: bool,
    /// Weak and unowned references may point at it.
    pub is_watched: bool,
    /// `isKnownUniquelyReferenced` may be asked about it.
    pub is_probed: bool,
    /// The class that its fields `peer`, `fixed` and `watched` refer to. One that holds only its own kind can die
    /// unobserved beside one that cannot.
    pub peer: usize,
    /// It has a field of each of the program's other types.
    pub is_sociable: bool,
}

impl Class {
    pub fn draw(rng: &mut Rng) -> [Self; CLASSES] {
        std::array::from_fn(|_| Self {
            has_deinit: rng.u8(..5) < 2,
            is_watched: rng.u8(..3) == 0,
            is_probed: rng.u8(..8) == 0,
            peer: rng.usize(..CLASSES),
            is_sociable: rng.u8(..3) == 0,
        })
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Type {
    Int,
    Object(usize),
    Optional(usize),
    List,
    Table,
    Bag,
    Text,
    /// A struct.
    Pair,
    /// An indirect enum.
    Tree,
    /// An enum with payloads.
    Choice,
    Shape,
    Action,
}

/// The types that a feature brings, by their names in templates and in programs.
pub const FEATURED: [(&str, Type, Feature); 9] = [
    ("List", Type::List, Feature::Arrays),
    ("Table", Type::Table, Feature::Dictionaries),
    ("Bag", Type::Bag, Feature::Sets),
    ("String", Type::Text, Feature::Strings),
    ("Pair", Type::Pair, Feature::Structs),
    ("Tree", Type::Tree, Feature::Trees),
    ("Choice", Type::Choice, Feature::Enums),
    ("Shape", Type::Shape, Feature::Existentials),
    ("Action", Type::Action, Feature::Closures),
];

impl Type {
    pub fn name(self) -> String {
        match self {
            Self::Object(class) => format!("K{class}"),
            Self::Optional(class) => format!("K{class}?"),
            _ => FEATURED.iter().find(|featured| featured.1 == self).map_or("Int", |featured| featured.0).into(),
        }
    }

    /// A value that refers to no existing object.
    pub fn blank(self) -> String {
        match self {
            Self::Int => "0".into(),
            Self::Optional(class) => format!("Optional<K{class}>.none"),
            Self::Tree | Self::Choice => format!("{}.empty", self.name()),
            Self::Shape => "(Blank() as Shape)".into(),
            Self::Action => "({ 0 } as Action)".into(),
            _ => format!("{}()", self.name()),
        }
    }
}

/// What can be done with a variable or a field.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Constant,
    Mutable,
    Weak,
    /// Mutable, but an escaping closure may not capture it.
    Inout,
}

impl Generator {
    pub(super) fn featured_types(&self) -> Vec<Type> {
        FEATURED.iter().filter(|featured| self.has(featured.2)).map(|featured| featured.1).collect()
    }

    pub(super) fn any_type(&mut self) -> Type {
        let (class, featured) = (self.rng.usize(..CLASSES), self.featured_types());
        match self.rng.choice(featured) {
            Some(ty) if self.rng.u8(..5) < 2 => ty,
            _ if self.rng.u8(..5) < 2 => Type::Object(class),
            _ => Type::Optional(class),
        }
    }

    /// The fields of a type that can be reached with a dot.
    pub(super) fn fields(&self, ty: Type) -> Vec<Variable> {
        let field = |name: &str, ty, kind| Variable { name: name.into(), ty, kind };
        let mut fields = vec![field("n", Type::Int, Kind::Mutable)];
        match ty {
            Type::Pair => {
                fields.push(field("first", Type::Optional(self.element), Kind::Mutable));
                fields.push(field("second", Type::Optional(self.element), Kind::Mutable));
                fields.extend(self.has(Feature::Arrays).then(|| field("rest", Type::List, Kind::Mutable)));
            }
            Type::Object(index) => {
                let Class { peer, is_sociable, .. } = self.classes[index];
                fields.push(field("next", Type::Optional(index), Kind::Mutable));
                fields.push(field("peer", Type::Optional(peer), Kind::Mutable));
                fields.push(field("fixed", Type::Optional(peer), Kind::Constant));
                fields
                    .extend(self.classes[peer].is_watched.then(|| field("watched", Type::Optional(peer), Kind::Weak)));
                let others = self.featured_types().into_iter().filter(|_| is_sociable);
                fields.extend(others.map(|ty| field(&ty.name().to_lowercase(), ty, Kind::Mutable)));
            }
            _ => fields.clear(),
        }
        fields
    }

    /// A variable of this type, or a field up to two steps from one. The latest variables are likelier.
    pub(super) fn place(&mut self, ty: Type, is_suitable: impl Fn(&Variable) -> bool) -> Option<String> {
        let latest = self.scope.iter().rev().take(3);
        let mut places: Vec<_> = self.globals.iter().chain(&self.scope).chain(latest).cloned().collect();
        let mut layer = 0..places.len();
        for _ in 0..weighted(&mut self.rng, &[(2, 0), (5, 1), (1, 2)]) {
            for index in layer.clone() {
                let base = places[index].clone();
                let is_frozen = base.ty == Type::Pair && base.kind == Kind::Constant;
                places.extend(self.fields(base.ty).into_iter().map(|field| Variable {
                    name: format!("{}.{}", base.name, field.name),
                    kind: if is_frozen { Kind::Constant } else { field.kind },
                    ..field
                }));
            }
            layer = layer.end..places.len();
        }
        places.retain(|place| place.ty == ty && is_suitable(place));
        self.rng.choice(places).map(|place| place.name)
    }
}

impl Variable {
    pub(super) fn is_writable(&self) -> bool {
        self.kind != Kind::Constant
    }
}
