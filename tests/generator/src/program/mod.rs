//! Seeded, well-typed Swift programs, small enough to compile in milliseconds.
//!
//! A program is grown from [templates](template). Each draws a few [`Feature`]s and its own mix of deinits, weak
//! references and uniqueness tests, so that some types die unobserved and others do not. A function is written when a
//! call wants it, so all of the code is reached.
//!
//! Every program ends: a function calls only those that were finished before it, or itself with a smaller depth; loops
//! are bounded; and closures, methods that can be overridden and deinits spend from one budget of fuel.

mod calls;
mod declarations;
mod expressions;
mod idioms;
mod kernels;
mod statements;
mod template;
mod types;

use fastrand::Rng;
use types::{CLASSES, Class, Feature, Kind, Type};

/// How many statements a program draws before its blocks are left as short as they can be.
const STATEMENTS: u32 = 18;

/// One seed in this many gives [loops over numbers](kernels) instead.
const KERNEL_PERIOD: u64 = 16;

/// Whether a program may depend on an order that Swift leaves open.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Order {
    /// It may, which is enough to compare Arclight with itself.
    Any,
    /// No set or dictionary holds two objects, since they die in the order of their hashes.
    Specified,
}

/// The program with this seed. Its only top-level statement is its last line.
pub fn generate(seed: u64, order: Order) -> String {
    let mut rng = Rng::with_seed(seed);
    if seed % KERNEL_PERIOD == KERNEL_PERIOD - 1 {
        return indented(&kernels::program(&mut rng));
    }
    let mut generator = Generator {
        features: Feature::draw(&mut rng),
        classes: Class::draw(&mut rng),
        element: rng.usize(..CLASSES),
        keys: if order == Order::Any { 3 } else { 1 },
        rng,
        functions: Vec::new(),
        globals: Vec::new(),
        scope: Vec::new(),
        context: Context::default(),
        names: 0,
        statements_left: STATEMENTS,
    };
    indented(&generator.program())
}

struct Generator {
    rng: Rng,
    features: Vec<Feature>,
    classes: [Class; CLASSES],
    /// The class that collections, structs and trees hold. One is enough, and each more costs library code.
    element: usize,
    /// How many keys sets and dictionaries of objects have.
    keys: u8,
    functions: Vec<calls::Function>,
    globals: Vec<Variable>,
    /// The locals and parameters.
    scope: Vec<Variable>,
    context: Context,
    names: u32,
    statements_left: u32,
}

#[derive(Clone)]
struct Variable {
    name: String,
    ty: Type,
    kind: Kind,
}

/// What the code being generated may do.
#[derive(Clone, Copy, Default)]
struct Context {
    /// What it may return.
    result: Option<Type>,
    may_throw: bool,
    /// A `try` covers the expression.
    is_tried: bool,
    in_loop: bool,
    /// No access is open, so another thread may touch anything while this one waits.
    is_outermost: bool,
    /// How many more blocks and functions may nest.
    nesting: u32,
    /// How many more expressions may nest.
    depth: u32,
}

impl Generator {
    fn one_in(&mut self, odds: u32) -> bool {
        self.rng.u32(..odds) == 0
    }

    fn has(&self, feature: Feature) -> bool {
        self.features.contains(&feature)
    }

    fn fresh(&mut self, prefix: &str) -> String {
        self.names += 1;
        format!("{prefix}{}", self.names)
    }

    fn variable(&mut self, ty: Type, kind: Kind) -> Variable {
        Variable { name: self.fresh("v"), ty, kind }
    }

    /// Generates something in a scope and context of its own.
    fn nested<T>(&mut self, context: Context, generate: impl FnOnce(&mut Self) -> T) -> T {
        let outer = (self.scope.clone(), std::mem::replace(&mut self.context, context));
        let generated = generate(self);
        (self.scope, self.context) = outer;
        generated
    }
}

/// Drops empty lines, and indents the rest by their braces.
fn indented(text: &str) -> String {
    let mut depth = 0;
    let indent = |line: &str| {
        let level = depth - usize::from(line.starts_with('}'));
        depth = depth + line.matches('{').count() - line.matches('}').count();
        format!("{}{line}\n", "    ".repeat(level))
    };
    text.lines().map(str::trim).filter(|line| !line.is_empty()).map(indent).collect()
}
