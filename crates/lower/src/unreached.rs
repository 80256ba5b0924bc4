//! Lowers the user's code that the entry point does not reach, for a reader who wants to see it.

use arclight_ir::Op;
use arclight_sema::{AccessorKind, FuncKind};

use crate::context::Lowering;

impl Lowering<'_> {
    /// Asks for each class and function that nothing has asked for. A generic one gets stand-ins for its arguments.
    pub fn request_unreached(&mut self) {
        let (program, stand_ins) = (self.program, self.program.stand_ins());
        // A `_modify` is no function until it is given what to do where it yields.
        let is_whole = |&func: &_| !matches!(program.func(func).kind, FuncKind::Accessor(_, AccessorKind::Modify));
        let written = program.written_functions().into_iter().filter(is_whole);
        let unreached: Vec<_> = written.filter(|&func| !self.instances.has_instance_of(func)).collect();
        for func in unreached.into_iter().filter_map(|func| program.with_stand_ins(func, &stand_ins)) {
            if let Some(class) = self.designated_class(&func) {
                self.instantiate(class);
            }
            let id = self.function(&func);
            if program.signature(func.func).is_async {
                self.async_callees.add(Op::Apply(id));
            }
        }
    }
}
