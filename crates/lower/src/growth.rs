//! Generic code that uses itself with ever larger types, as `func nest<T>(_ x: T) { nest([x]) }` does.
//!
//! Such code has no end of instances, although each run needs only a few. They are made in *generations*, the smallest
//! types first, until a budget is spent. Those that are left trap if a run ever reaches them.

use std::collections::BTreeMap;
use std::rc::Rc;

use arclight_ir as ir;
use arclight_sema::{ClosureId, FuncId, Type};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::context::Lowering;
use crate::emit;
use crate::instances::{Job, Request};

/// Finite code may also meet a larger type now and then, so this many generations are always made.
const FREE_GENERATIONS: u32 = 2;
/// How many functions of later generations are made in a row.
const BUDGET: usize = 1_500;
/// The bounds on a type that grows: its parts when written out, and the leaves of a value.
const MOST_PARTS: usize = 100;
const MOST_LEAVES: usize = 64;

const MESSAGE: &str = "generic code has built a type that is nested too deeply, which is not supported";

/// Code that has an instance for each list of types.
#[derive(Clone, Copy, PartialEq)]
enum Template {
    Function(FuncId, Option<ClosureId>),
    Description,
}

/// The generic instances that led to a function, the latest first.
#[derive(Clone, Default)]
pub struct Lineage {
    latest: Option<Rc<Ancestor>>,
    /// How many of them had larger types than every earlier instance of their own code.
    generation: u32,
}

struct Ancestor {
    template: Template,
    size: usize,
    earlier: Option<Rc<Ancestor>>,
}

impl Lineage {
    /// Whichever of the two has grown more.
    pub fn or_further(&self, other: &Self) -> Self {
        let rank = |lineage: &Self| (lineage.generation, lineage.latest.is_some());
        if rank(other) > rank(self) { other.clone() } else { self.clone() }
    }

    fn ancestors(&self) -> impl Iterator<Item = &Ancestor> {
        std::iter::successors(self.latest.as_deref(), |ancestor| ancestor.earlier.as_deref())
    }
}

#[derive(Default)]
pub struct Growth {
    /// That of the function at hand.
    pub lineage: Lineage,
    /// The instances that begin a generation, and wait until all else has been made.
    waiting: BTreeMap<(u32, ir::FuncId), Request>,
    spent: usize,
    /// The instances that were left out.
    trapping: FxHashSet<ir::FuncId>,
    sizes: FxHashMap<Type, usize>,
}

impl Lowering<'_> {
    /// Gives `request` its place in the lineage at hand. Returns it unless it has to wait for its generation.
    pub fn descend(&mut self, mut request: Request) -> Option<Request> {
        let (template, types) = match generic_arguments(&request.job) {
            Some((_, types)) if types.is_empty() => return Some(request),
            Some(found) => found,
            None => return Some(Request { lineage: self.growth.lineage.clone(), ..request }),
        };
        let size = types.iter().map(|&ty| self.written_size(ty)).fold(0, usize::saturating_add);
        let parent = &self.growth.lineage;
        let largest = parent.ancestors().filter(|ancestor| ancestor.template == template).map(|it| it.size).max();
        let has_grown = largest.is_some_and(|largest| size > largest);
        let generation = parent.generation + u32::from(has_grown);
        let latest = Some(Rc::new(Ancestor { template, size, earlier: parent.latest.clone() }));
        request.lineage = Lineage { latest, generation };
        if has_grown && generation > FREE_GENERATIONS {
            self.growth.waiting.insert((generation, request.id), request);
            return None;
        }
        Some(request)
    }

    /// Makes `request` the function at hand.
    pub fn begin_generation_of(&mut self, request: &Request) {
        self.growth.spent += usize::from(request.lineage.generation > FREE_GENERATIONS);
        self.growth.lineage = request.lineage.clone();
    }

    /// Whether the function `id` was left out, but is now wanted by code that has not grown.
    pub fn revives(&mut self, id: ir::FuncId) -> bool {
        self.growth.lineage.generation == 0 && self.growth.trapping.remove(&id)
    }

    /// The next instance that has waited and is within the bounds. Those that are not get a body that traps.
    pub fn next_grown(&mut self) -> Option<Request> {
        while let Some((_, request)) = self.growth.waiting.pop_first() {
            let types = generic_arguments(&request.job).into_iter().flat_map(|(_, types)| types);
            let is_small = |ty| self.written_size(ty) <= MOST_PARTS && self.is_narrower(ty, MOST_LEAVES);
            if types.into_iter().all(is_small) && self.growth.spent < BUDGET {
                return Some(request);
            }
            self.module.functions[request.id] = emit::trapping_function(self, request.id, MESSAGE);
            self.growth.trapping.insert(request.id);
        }
        self.growth.spent = 0;
        None
    }

    /// How many parts `ty` has when it is written out.
    fn written_size(&mut self, ty: Type) -> usize {
        if let Some(&size) = self.growth.sizes.get(&ty) {
            return size;
        }
        let parts = self.program.kind(ty).parts().into_iter();
        let size = parts.fold(1_usize, |size, part| size.saturating_add(self.written_size(part)));
        *self.growth.sizes.entry(ty).or_insert(size)
    }
}

/// What `job` is an instance of, and for which types. `None` if it only goes on with the work of another.
fn generic_arguments(job: &Job) -> Option<(Template, Vec<Type>)> {
    match job {
        Job::Declared(instance) => Some((Template::Function(instance.func.func, None), instance.func.args.clone())),
        Job::Nested(instance, id, _) if !instance.nested_args.is_empty() => {
            Some((Template::Function(instance.func.func, Some(*id)), instance.nested_args.values().copied().collect()))
        }
        Job::Modification(modifier, _) => Some((Template::Function(modifier.func, None), modifier.args.clone())),
        Job::Description(ty, _) => Some((Template::Description, vec![*ty])),
        _ => None,
    }
}
