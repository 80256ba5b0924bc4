//! What two threads may both reach. Everything else is as private as in a program with one thread.
//!
//! An address cannot be stored or handed to a job, so a reference can get from one thread to another only through
//!
//! - an operand of an extern, which is how a job is handed over;
//! - a global whose address a worker takes, since all the other globals are the first thread's alone;
//! - memory that a worker reaches through a raw pointer;
//! - a field of an immortal object, which any code can name;
//! - a field or an element, of any strength, of an object that got there in one of these ways.
//!
//! Every class that such a reference may have is shared. A worker runs what its job reaches, and any `deinit`.

use cranelift_entity::{EntitySet, SecondaryMap};

use crate::*;

/// Which objects of a class or a union two threads may both reach.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Shared {
    /// None of them.
    #[default]
    None,
    /// Only immortal ones, such as an empty array.
    Immortals,
    /// Any of them.
    Any,
}

/// The answer for a whole module.
#[derive(Default)]
pub struct Sharing {
    types: SecondaryMap<ClassId, Shared>,
    globals: EntitySet<GlobalId>,
}

impl Sharing {
    /// Looks at `functions`, which must be all that can run.
    pub fn new(module: &Module, functions: impl Iterator<Item = FuncId>) -> Self {
        let mut sharing = Self::default();
        if !module.is_threaded() {
            return sharing;
        }
        let functions: Vec<_> = functions.collect();
        let insts = || functions.iter().flat_map(|&id| module.functions[id].body().map(move |(_, data)| (id, data)));
        let mut made = EntitySet::new();
        made.insert(ClassId::BYTES);
        for (_, data) in insts() {
            if let Op::AllocRef(class, _) | Op::StaticRef(class) = data.op {
                made.insert(class);
            }
        }

        // The runtime makes string bytes, and keeps its semaphores in them.
        let mut search = Search { module, pending: Vec::new(), seen: EntitySet::new(), seen_layouts: EntitySet::new() };
        search.add_type(Type::object(ClassId::BYTES));
        let on_workers = run_by_workers(module, &made);
        for (id, data) in insts() {
            let function = &module.functions[id];
            match data.op {
                Op::StaticRef(class) if sharing.types[class] == Shared::None => {
                    sharing.mark(module, class, Shared::Immortals);
                    search.add_fields(class);
                }
                Op::ApplyExtern(_) => data.args.iter().for_each(|&arg| search.add_type(function.ty(arg))),
                Op::GlobalAddr(global) if on_workers.contains(id) => {
                    sharing.globals.insert(global);
                    search.add_layout(module.globals[global].layout);
                }
                Op::PointerToAddress if on_workers.contains(id) => search.add_type(function.ty(data.results[0])),
                _ => {}
            }
        }

        let mut members = SecondaryMap::<ClassId, Vec<ClassId>>::new();
        made.iter().for_each(|class| module.supertypes(class).into_iter().for_each(|ty| members[ty].push(class)));
        while let Some(ty) = search.pending.pop() {
            for &class in &members[ty] {
                sharing.mark(module, class, Shared::Any);
                search.add_fields(class);
                module.classes[class].element.into_iter().for_each(|element| search.add_layout(element));
            }
        }
        sharing
    }

    /// Which objects of this type two threads may both reach.
    pub fn of_type(&self, class: ClassId) -> Shared {
        self.types[class]
    }

    /// Whether two threads may both use this global.
    pub fn has_global(&self, global: GlobalId) -> bool {
        self.globals.contains(global)
    }

    fn mark(&mut self, module: &Module, class: ClassId, how: Shared) {
        module.supertypes(class).into_iter().for_each(|ty| self.types[ty] = how);
    }
}

/// The functions that a job or a `deinit` may call, themselves included, if these are the classes that are `made`.
fn run_by_workers(module: &Module, made: &EntitySet<ClassId>) -> EntitySet<FuncId> {
    let mut implementations = SecondaryMap::<SelectorId, Vec<FuncId>>::new();
    let mut pending: Vec<_> = module.externs.values().filter_map(|callee| callee.spawns).map(Op::ClassMethod).collect();
    for class in made.iter().flat_map(|class| module.ancestry(class)).map(|class| &module.classes[class]) {
        class.methods.iter().for_each(|&(selector, method)| implementations[selector].push(method));
        pending.extend(class.deinit.map(Op::Apply));
    }
    let mut functions = EntitySet::new();
    while let Some(op) = pending.pop() {
        match op {
            Op::ClassMethod(selector) => pending.extend(implementations[selector].drain(..).map(Op::Apply)),
            Op::Apply(callee) if functions.insert(callee) => {
                pending.extend(module.functions[callee].body().map(|(_, data)| data.op).filter(|op| op.is_call()))
            }
            _ => {}
        }
    }
    functions
}

/// Finds the types of the references that may cross between threads.
struct Search<'m> {
    module: &'m Module,
    pending: Vec<ClassId>,
    seen: EntitySet<ClassId>,
    seen_layouts: EntitySet<LayoutId>,
}

impl Search<'_> {
    fn add_fields(&mut self, class: ClassId) {
        for field in self.module.all_fields(class) {
            self.add_layout(self.module.fields[field].layout);
        }
    }

    fn add_layout(&mut self, layout: LayoutId) {
        if self.seen_layouts.insert(layout) {
            self.module.leaves(layout).into_iter().for_each(|leaf| self.add_type(leaf));
        }
    }

    fn add_type(&mut self, ty: Type) {
        match ty {
            Type::Ref(reference) if self.seen.insert(reference.class) => self.pending.push(reference.class),
            Type::Addr(layout) => self.add_layout(layout),
            _ => {}
        }
    }
}
