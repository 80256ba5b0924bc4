//! The classes whose objects two threads may both reach. The others keep plain counts, even in a threaded program.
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

use arclight_ir::{ClassId, LayoutId, Module, Op, Type};
use cranelift_entity::{EntitySet, SecondaryMap};

use super::{Classes, Reach};

/// Which objects of a class or a union two threads may both reach.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Sharing {
    #[default]
    None,
    /// Only immortal ones, such as an empty array, whose strong counts are left alone.
    Immortals,
    Any,
}

pub fn by_type(module: &Module, reach: &Reach, classes: &Classes) -> SecondaryMap<ClassId, Sharing> {
    let mut sharing = SecondaryMap::new();
    if !module.is_threaded() {
        return sharing;
    }
    let mut mark = |class, how| module.supertypes(class).into_iter().for_each(|ty| sharing[ty] = how);
    reach.statics.iter().for_each(|&class| mark(class, Sharing::Immortals));

    let mut search = Search { module, pending: Vec::new(), seen: EntitySet::new(), seen_layouts: EntitySet::new() };
    search.add_roots(reach);
    while let Some(ty) = search.pending.pop() {
        for class in classes.members(ty).iter().map(|&number| classes.id(number)) {
            mark(class, Sharing::Any);
            search.add_fields(class);
            module.classes[class].element.into_iter().for_each(|element| search.add_layout(element));
        }
    }
    sharing
}

/// Finds the types of the references that may cross between threads.
struct Search<'m> {
    module: &'m Module,
    pending: Vec<ClassId>,
    seen: EntitySet<ClassId>,
    seen_layouts: EntitySet<LayoutId>,
}

impl Search<'_> {
    fn add_roots(&mut self, reach: &Reach) {
        // The runtime makes string bytes, and keeps its semaphores in them.
        self.add_type(Type::object(ClassId::BYTES));
        reach.statics.iter().for_each(|&class| self.add_fields(class));
        let (module, on_workers) = (self.module, reach.run_by_workers(self.module));
        for &id in &reach.functions {
            let function = &module.functions[id];
            for (_, data) in function.body() {
                match data.op {
                    Op::ApplyExtern(_) => data.args.iter().for_each(|&arg| self.add_type(function.ty(arg))),
                    Op::GlobalAddr(global) if on_workers.contains(id) => self.add_layout(module.globals[global].layout),
                    Op::PointerToAddress if on_workers.contains(id) => self.add_type(function.ty(data.results[0])),
                    _ => {}
                }
            }
        }
    }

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
