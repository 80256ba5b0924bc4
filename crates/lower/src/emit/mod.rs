//! Builds the body of one IR function.
//!
//! An expression gives its leaves with no marker yet. Whoever asked for them either hands them on at once, or *holds*
//! them on the cleanup stack, which ends their lifetime when the enclosing scope is left, however it is left.

mod accessor;
mod address;
mod builtin;
mod call;
mod cast;
mod change;
mod cleanup;
mod closure;
mod condition;
mod control;
mod coroutine;
mod describe;
mod entry;
mod enums;
mod executor;
mod existential;
mod expr;
mod fields;
mod frame;
mod function;
mod global;
mod incomplete;
mod initializer;
mod invoke;
mod local;
mod loops;
mod memory;
mod moves;
mod nested;
mod noncopyable;
mod paths;
mod pattern;
mod place;
mod pointer;
mod sharing;
mod stmt;
mod switch;
mod temporary;
mod text;
mod text_switch;
mod transparent;
mod written_cast;

use arclight_ir::{self as ir, Block, Value, Values};
use arclight_sema::Program;
use arclight_syntax::Span;
use rustc_hash::FxHashSet;

pub use self::change::Change;
use self::cleanup::Pending;
pub use self::closure::Capture;
use self::control::Target;
pub use self::describe::Style;
use self::executor::AsyncBody;
pub use self::frame::BodyFacts;
use self::frame::Frame;
use self::initializer::Construction;
pub use self::nested::Nested;
use self::paths::Paths;
use self::pointer::Exposed;
use crate::context::Lowering;
use crate::instances::Job;

/// Builds the function that `job` asks for, which has been declared as `id`.
pub fn function(cx: &mut Lowering, job: &Job, id: ir::FuncId) -> ir::Function {
    let declaration = cx.module.functions[id].clone();
    let mut emitter = Emitter::new(cx, declaration);
    match job {
        Job::Declared(instance) => emitter.declared_function(instance),
        Job::Closure(instance, closure, captures) => emitter.closure_function(id, instance, *closure, captures),
        Job::Nested(instance, closure, captures) => emitter.nested_function(instance, *closure, captures),
        &Job::Throwing { from, to } => emitter.throwing_function(id, from, to),
        Job::Entry(method, inhabitant) => emitter.entry_function(method, *inhabitant),
        Job::Modification(modifier, change) => emitter.modification_function(modifier, change),
        Job::Description(ty, style) => emitter.description_function(*ty, *style),
        Job::FirstAccess(var) => emitter.first_access_function(*var),
    }
    emitter.finish()
}

/// Builds a body that only traps, for the function declared as `id`.
pub fn trapping_function(cx: &mut Lowering, id: ir::FuncId, message: &str) -> ir::Function {
    let declaration = cx.module.functions[id].clone();
    let mut emitter = Emitter::new(cx, declaration);
    emitter.trap(ir::TrapKind::Fatal, message);
    emitter.finish()
}

/// The state of the function being built.
struct Emitter<'a, 'p> {
    cx: &'a mut Lowering<'p>,
    program: &'p Program,
    b: ir::Builder,

    /// The bodies whose code is in this function: its own, and those expanded in place.
    frames: Vec<Frame<'p>>,
    /// The one that the code at hand belongs to.
    frame: usize,
    cleanups: Vec<Pending<'p>>,
    /// The values on their way to a jump's target while cleanups run.
    in_flight: Vec<Value>,
    exits: Exits,
    paths: Paths,
    exposed: Exposed,
    /// How many `_modify` accessors are being expanded, one within the other.
    expansions: usize,
    /// Set in a class's designated initialiser.
    construction: Option<Construction>,
    /// Set in an async function that has a body in the source.
    async_body: Option<AsyncBody<'p>>,

    /// Whether the code at hand can run. If not, it goes to a block that is thrown away.
    is_live: bool,
    discarded: Block,
    /// The blocks that live code jumps to.
    reached: FxHashSet<Block>,
    /// The live blocks, in the order in which they were filled.
    placed: Vec<Block>,
}

/// Where each way of leaving the code at hand goes.
#[derive(Clone, Copy, Default)]
struct Exits {
    returns: Option<Target>,
    /// Takes the error.
    throws: Option<Target>,
    /// `return nil` in an initialiser.
    fails: Option<Target>,
    /// An optional chain meets nil.
    chain: Option<Target>,
    /// Takes the value of an `if` or `switch` expression.
    produces: Option<Target>,
    falls_through: Option<Target>,
}

impl<'a, 'p> Emitter<'a, 'p> {
    fn new(cx: &'a mut Lowering<'p>, declaration: ir::Function) -> Self {
        let mut b = ir::Builder::new(declaration);
        Self {
            program: cx.program,
            cx,
            frames: Vec::new(),
            frame: 0,
            cleanups: Vec::new(),
            in_flight: Vec::new(),
            exits: Exits::default(),
            paths: Paths::default(),
            exposed: Exposed::default(),
            expansions: 0,
            construction: None,
            async_body: None,
            is_live: true,
            discarded: b.block(&[]),
            reached: FxHashSet::default(),
            placed: vec![b.current_block()],
            b,
        }
    }

    fn finish(self) -> ir::Function {
        let mut function = self.b.function;
        function.order = self.placed;
        crate::tidy::tidy(&mut function);
        function
    }

    /// The function's parameters.
    fn params(&self) -> Values {
        self.b.function.params().into()
    }

    /// Charges the next instructions to `span`. Library code that is expanded in the user's keeps the user's position.
    fn move_to(&mut self, span: Span) {
        if !span.is_prelude() {
            self.cx.blame = span;
            self.b.span = self.cx.position(span);
        }
    }

    /// Charges the instructions of `emit` to `span`.
    fn at<T>(&mut self, span: Span, emit: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.b.span;
        self.move_to(span);
        let result = emit(self);
        self.b.span = outer;
        result
    }

    /// Runs `emit` with some exits changed.
    fn with_exits<T>(&mut self, exits: Exits, emit: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.exits, exits);
        let result = emit(self);
        self.exits = outer;
        result
    }
}
