//! Seeded, well-typed Swift programs that are dense in aliasing, for comparing the two ARC modes.
//!
//! Each program draws its own mix of deinits, weak references and uniqueness checks, so some types are silent and some
//! are not. Every program ends: functions call only earlier ones or count down a depth, loops are bounded, and stored
//! closures and deinits spend from one budget of fuel.

mod declarations;
mod expressions;
mod idioms;
mod shrink;
mod statements;

use fastrand::Rng;
pub use shrink::shrink;

/// The program with this seed.
pub fn generate(seed: u64) -> String {
    let mut rng = Rng::with_seed(seed);
    let (sociable, deinits) = (rng.f32(), rng.f32());
    let classes = std::array::from_fn(|index| Class {
        has_deinit: rng.f32() < deinits,
        is_watched: rng.u8(..3) == 0,
        is_probed: rng.u8(..8) == 0,
        // A class that holds only its own kind can be silent beside others that are not.
        peer: if rng.u8(..3) == 0 { index } else { rng.usize(..CLASSES) },
        is_sociable: rng.f32() < sociable,
    });
    let mut generator =
        Generator { rng, classes, functions: Vec::new(), scope: Vec::new(), context: Context::default(), names: 0 };
    generator.program()
}

const CLASSES: usize = 3;

/// What sets one of the classes `K0`, `K1` and `K2` apart. `K0` also has a subclass, `Sub`.
#[derive(Clone, Copy)]
struct Class {
    has_deinit: bool,
    /// Weak and unowned references may point at it.
    is_watched: bool,
    /// `isKnownUniquelyReferenced` may be asked about it.
    is_probed: bool,
    /// The class that its `peer` and `items` fields hold.
    peer: usize,
    /// It has fields of the value types and of a closure type, through which it can hold almost anything.
    is_sociable: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Type {
    Int,
    Object(usize),
    Optional(usize),
    Array(usize),
    Table,
    Text,
    /// A struct of an optional `K1`, an array of `K2` and an `Int`.
    Pair,
    /// An indirect enum with `K2` leaves.
    Tree,
    /// An enum with payloads.
    Choice,
    Shape,
    Action,
}

impl Type {
    fn name(self) -> String {
        match self {
            Self::Int => "Int".into(),
            Self::Object(class) => format!("K{class}"),
            Self::Optional(class) => format!("K{class}?"),
            Self::Array(class) => format!("[K{class}]"),
            Self::Table => "[Int: K2]".into(),
            Self::Text => "String".into(),
            Self::Pair => "Pair".into(),
            Self::Tree => "Tree".into(),
            Self::Choice => "Choice".into(),
            Self::Shape => "any Shape".into(),
            Self::Action => "Action".into(),
        }
    }
}

#[derive(Clone)]
struct Variable {
    name: String,
    ty: Type,
    kind: Kind,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Constant,
    Mutable,
    /// Weak or unowned, so it cannot be passed `inout` for a uniqueness check.
    Weak,
    /// An escaping closure may not capture it.
    Inout,
}

#[derive(Clone)]
struct Function {
    name: String,
    /// The class that it is a method of.
    receiver: Option<usize>,
    params: Vec<(Type, Kind)>,
    result: Type,
    throws: bool,
    /// It takes a depth first, and may call itself with a smaller one.
    recurses: bool,
}

/// What the code being generated may do.
#[derive(Clone, Default)]
struct Context {
    result: Option<Type>,
    may_throw: bool,
    in_loop: bool,
    /// The function, if it may call itself here.
    recursion: Option<Function>,
    /// How many more blocks may nest.
    nesting: u32,
}

struct Generator {
    rng: Rng,
    classes: [Class; CLASSES],
    functions: Vec<Function>,
    scope: Vec<Variable>,
    context: Context,
    names: u32,
}

impl Generator {
    fn one_in(&mut self, odds: u32) -> bool {
        self.rng.u32(..odds) == 0
    }

    fn class(&mut self) -> usize {
        self.rng.usize(..CLASSES)
    }

    fn any_type(&mut self) -> Type {
        let class = self.class();
        match self.rng.u8(..18) {
            0..5 => Type::Object(class),
            5..9 => Type::Optional(class),
            9..11 => Type::Array(class),
            other => {
                [Type::Int, Type::Table, Type::Text, Type::Pair, Type::Tree, Type::Choice, Type::Shape, Type::Action]
                    [(usize::from(other) + class) % 8]
            }
        }
    }

    /// Brings a new variable into scope, and gives its name.
    fn declare(&mut self, ty: Type, kind: Kind) -> String {
        self.names += 1;
        let name = format!("v{}", self.names);
        self.scope.push(Variable { name: name.clone(), ty, kind });
        name
    }

    /// Generates something in a scope and context of its own.
    fn nested<T>(&mut self, context: Context, generate: impl FnOnce(&mut Self) -> T) -> T {
        let outer = (self.scope.clone(), std::mem::replace(&mut self.context, context));
        let generated = generate(self);
        (self.scope, self.context) = outer;
        generated
    }

    /// The fields of a type that can be reached with a dot, and what kind each is.
    fn fields(&self, ty: Type) -> Vec<(&'static str, Type, Kind)> {
        use Kind::*;
        match ty {
            Type::Pair => vec![
                ("first", Type::Optional(1), Mutable),
                ("rest", Type::Array(2), Mutable),
                ("n", Type::Int, Mutable),
            ],
            Type::Object(index) => {
                let Class { peer, is_sociable, .. } = self.classes[index];
                let mut fields = vec![
                    ("n", Type::Int, Mutable),
                    ("next", Type::Optional(index), Mutable),
                    ("fixed", Type::Optional(peer), Constant),
                    ("peer", Type::Optional(peer), Mutable),
                    ("items", Type::Array(peer), Mutable),
                ];
                if self.classes[peer].is_watched {
                    fields.push(("watched", Type::Optional(peer), Weak));
                }
                if is_sociable {
                    let values = [
                        ("pair", Type::Pair),
                        ("tree", Type::Tree),
                        ("choice", Type::Choice),
                        ("action", Type::Action),
                    ];
                    fields.extend(values.map(|(name, ty)| (name, ty, Mutable)));
                }
                fields
            }
            _ => Vec::new(),
        }
    }
}
