//! Work on many functions at once. The results never depend on the number of threads.

use std::sync::LazyLock;

use memmap2::MmapOptions;
use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::{FuncId, Function, Module};

/// With fewer functions than this, starting threads would cost more than it saves.
const MANY_FUNCTIONS: usize = 1000;
/// Only the pages that a thread touches cost memory.
const STACK_BYTES: usize = 32 << 20;

/// None if the system refuses to start threads, or if their stacks would take much of a limited address space.
static POOL: LazyLock<Option<ThreadPool>> = LazyLock::new(|| {
    let stacks = std::thread::available_parallelism().map_or(1, usize::from) * STACK_BYTES;
    MmapOptions::new().len(8 * stacks).no_reserve_swap().map_anon().ok()?;
    ThreadPoolBuilder::new().stack_size(STACK_BYTES).build().ok()
});

impl Module {
    /// Whether the module is worth the work of several threads.
    pub fn is_large(&self) -> bool {
        self.functions.len() >= MANY_FUNCTIONS
    }

    /// What `work` gives for each of `items`, in order. For a large module it runs on several threads.
    pub fn map_in_parallel<T: Send, R: Send>(&self, items: Vec<T>, work: impl Fn(T) -> R + Sync) -> Vec<R> {
        match (self.is_large() && items.len() > 1).then(|| POOL.as_ref()).flatten() {
            Some(pool) => pool.install(|| items.into_par_iter().map(&work).collect()),
            None => items.into_iter().map(work).collect(),
        }
    }

    /// What `work` gives for each function, in order.
    pub fn map_functions<'a, R: Send>(&'a self, work: impl Fn(FuncId, &'a Function) -> R + Sync) -> Vec<R> {
        self.map_in_parallel(self.functions.iter().collect(), |(id, function)| work(id, function))
    }

    /// Lends each function for editing beside the rest of the module, where no function has a body meanwhile.
    pub fn edit_in_parallel<R: Send>(&mut self, edit: impl Fn(&Self, FuncId, &mut Function) -> R + Sync) -> Vec<R> {
        let declarations = self.functions.values().map(Function::declaration).collect();
        let mut functions = std::mem::replace(&mut self.functions, declarations);
        let results = self.map_in_parallel(functions.iter_mut().collect(), |(id, function)| edit(self, id, function));
        self.functions = functions;
        results
    }
}
