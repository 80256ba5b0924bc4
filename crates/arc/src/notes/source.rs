//! The user's functions as they were written: what each instruction called its values, and which variables it could see.
//!
//! The passes merge variables and move code between functions, after which one value has had many names. These tables
//! let a remark choose one that the reader can find on its line.

use std::ops::RangeInclusive;

use arclight_ir::*;
use cranelift_entity::PrimaryMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::terms::{Term, describe, is_hidden, root};

#[derive(Default)]
pub(super) struct Source {
    pub insts: PrimaryMap<WrittenId, Written>,
    /// An instruction at each position. It tells which function is meant by an instruction that a pass has made there.
    positions: FxHashMap<Span, WrittenId>,
    /// The lines on which each local variable is in use, by its function and its name.
    variables: FxHashMap<(FuncId, Name), Vec<RangeInclusive<u32>>>,
    globals: FxHashSet<Name>,
    /// The name of each function, by the handle that it had at first.
    pub function_names: FxHashMap<FuncId, Name>,
    /// The lines that call an `async` function.
    pub awaits: FxHashSet<u32>,
}

/// One of the user's instructions.
pub(super) struct Written {
    /// Its function, by the handle that it had at first.
    pub function: FuncId,
    pub line: u32,
    pub shape: Shape,
    /// For a call, what it calls.
    pub callee: Option<Name>,
    /// What it calls each of its operands and results, apart from numbers.
    pub operands: Vec<Option<Term>>,
    pub results: Vec<Option<Term>>,
    /// Which operand is the first address. For a call, that is what it changes.
    pub first_address: Option<usize>,
    /// Whether it ends the life of a variable, as opposed to a temporary's.
    pub ends_variable: bool,
}

/// How many operands an instruction had, which tells whether a pass has changed their meaning since.
#[derive(Clone, Copy, Default)]
pub(super) struct Shape {
    args: usize,
    operands: usize,
}

impl Shape {
    pub fn of(data: &InstData) -> Self {
        Self { args: data.args.len(), operands: data.operands().count() }
    }

    /// Whether the `index`th operand of `data` is the one that was written. A `return` may have become a jump.
    pub fn has_operand(self, data: &InstData, index: usize) -> bool {
        match data.op {
            Op::Br => data.operands().count() == self.operands,
            _ => data.args.len() == self.args && index < self.args,
        }
    }
}

impl Source {
    /// Gives each of the user's instructions its origin.
    pub fn stamp(module: &mut Module) -> Self {
        let globals = module.globals.values().map(|global| root(&global.name).into()).collect();
        let mut source = Self { globals, ..Self::default() };
        for id in module.functions.keys() {
            let function = &module.functions[id];
            if function.span.is_user() {
                source.function_names.insert(id, function.name.clone());
                source.find_variables(module, id, function);
                let origins: Vec<_> = function.body().map(|(inst, _)| (inst, source.add(module, id, inst))).collect();
                origins.into_iter().for_each(|(inst, origin)| module.functions[id].insts[inst].origin = origin);
            }
        }
        source
    }

    fn add(&mut self, module: &Module, id: FuncId, inst: Inst) -> Origin {
        let function = &module.functions[id];
        let data = &function.insts[inst];
        let term = |value| {
            matches!(function.ty(value), Type::Ref(_) | Type::Addr(_)).then(|| describe(module, function, value))
        };
        let written = self.insts.push(Written {
            function: id,
            line: data.span.line,
            shape: Shape::of(data),
            callee: module.callee_name(data.op).cloned(),
            operands: data.operands().map(term).collect(),
            results: data.results.iter().copied().map(term).collect(),
            first_address: data.args.iter().position(|&arg| function.ty(arg).pointee().is_some()),
            ends_variable: function
                .marked_by(inst)
                .is_some_and(|value| function.def_inst(value).is_some_and(|made| made.op == Op::Take)),
        });
        let last_class = data.results.last().and_then(|&result| function.ty(result).strong_class());
        if data.op.is_call() && last_class.is_some_and(|class| module.is_base_of_frames(class)) {
            self.awaits.insert(data.span.line);
        }
        self.positions.entry(data.span).or_insert(written);
        Origin::Written(written)
    }

    fn find_variables(&mut self, module: &Module, id: FuncId, function: &Function) {
        let mut extents = FxHashMap::<Value, RangeInclusive<u32>>::default();
        extents.extend(function.params().iter().map(|&param| (param, 0..=u32::MAX)));
        for (_, data) in function.body().filter(|(_, data)| data.span.is_user()) {
            let line = data.span.line;
            for value in data.operands().chain(data.results.iter().copied()).map(|value| function.base(value)) {
                let extent = extents.entry(value).or_insert(line..=line);
                *extent = line.min(*extent.start())..=line.max(*extent.end());
            }
        }
        for (value, extent) in extents.into_iter().filter(|&(value, _)| !is_hidden(module, function, value)) {
            if let Some(name) = &function.values[value].name {
                self.variables.entry((id, root(name).into())).or_default().push(extent);
            }
        }
    }

    /// The written instruction that `data` is, was inlined for, or else shares its position with.
    pub fn nearest(&self, data: &InstData) -> Option<&Written> {
        match data.origin {
            Origin::Written(written) | Origin::Inside(written) => Some(&self.insts[written]),
            Origin::Unknown => self.positions.get(&data.span).map(|&written| &self.insts[written]),
        }
    }

    /// Whether `path` starts with a variable that is in scope at `written`. `None` if it starts with no local variable.
    pub fn is_in_scope(&self, path: &str, written: &Written) -> Option<bool> {
        let extents = self.variables.get(&(written.function, root(path).into()))?;
        Some(extents.iter().any(|extent| extent.contains(&written.line)) || self.is_global(path))
    }

    pub fn is_global(&self, path: &str) -> bool {
        self.globals.contains(root(path))
    }
}
