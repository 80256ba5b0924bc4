//! Prints a function, whole or a line at a time so that a report can annotate it.

use std::fmt::{self, Display, Formatter, Write};

use cranelift_entity::SecondaryMap;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::implied_types;
use super::instructions::spelling;
use super::print::{class, name, quoted, results, ty, word};
use super::sources::position;
use crate::analysis::Cfg;
use crate::*;

/// The text of one function. Values and blocks are numbered afresh, in the order printed.
pub struct FunctionText<'a> {
    module: &'a Module,
    function: &'a Function,
    order: Vec<Block>,
    ranks: SecondaryMap<Block, usize>,
    names: SecondaryMap<Value, String>,
}

impl<'a> FunctionText<'a> {
    /// Names the values of `function`.
    pub fn new(module: &'a Module, function: &'a Function) -> Self {
        Self::for_reading(module, function, Cfg::new(function).order, |_, _| None)
    }

    /// Text for a reader, which does not parse, with the blocks in `order`. Each value for which `spell` gives a text
    /// goes by that, so that its instruction can be left out. `spell` can ask for the names of earlier values.
    pub fn for_reading(
        module: &'a Module,
        function: &'a Function,
        order: Vec<Block>,
        spell: impl Fn(&Self, &InstData) -> Option<String>,
    ) -> Self {
        let mut text = Self { module, function, order, ranks: SecondaryMap::new(), names: SecondaryMap::new() };
        let mut taken = FxHashMap::<String, u32>::default();
        for (rank, &id) in text.order.iter().enumerate() {
            let block = &function.blocks[id];
            text.ranks[id] = rank;
            for &value in block.params.iter().chain(block.insts.iter().flat_map(|&inst| &function.insts[inst].results))
            {
                if let Some(spelling) = function.def_inst(value).and_then(|data| spell(&text, data)) {
                    text.names[value] = spelling;
                    continue;
                }
                let stem = function.values[value].name.as_deref().map(value_stem).unwrap_or_default();
                let repeats = taken.entry(stem.clone()).or_default();
                *repeats += 1;
                text.names[value] = match (stem.is_empty(), *repeats) {
                    (true, number) => format!("%{}", number - 1),
                    (false, 1) => format!("%{stem}"),
                    (false, number) => format!("%{stem}'{number}"),
                };
            }
        }
        text
    }

    /// The blocks, in the order printed: each value is defined above its uses.
    pub fn blocks(&self) -> &[Block] {
        &self.order
    }

    /// The name of a value, such as `%node`.
    pub fn value(&self, value: Value) -> &str {
        &self.names[value]
    }

    /// The first line, without its position and brace.
    pub fn header(&self) -> String {
        let function = self.function;
        let inline =
            if function.inline == Inline::Auto { String::new() } else { format!("[{}] ", word(function.inline)) };
        let results = results(self.module, &function.signature.results);
        let relocates = if function.relocates { " relocates" } else { "" };
        format!("func {inline}@{}({}){results}{relocates}", name(&function.name), self.params(function.entry()))
    }

    /// The line that opens a block. The entry block has none.
    pub fn block_header(&self, block: Block) -> Option<String> {
        let params = parenthesised(self.params(block));
        (block != self.function.entry()).then(|| format!("bb{}{params}:", self.ranks[block]))
    }

    /// An instruction, without its position.
    pub fn inst(&self, inst: Inst) -> String {
        self.inst_with(inst, |values| self.values(values))
    }

    /// The same, with each list of operands written by `list`.
    pub fn inst_with(&self, inst: Inst, list: impl Fn(&[Value]) -> String) -> String {
        let data = &self.function.insts[inst];
        let mut line = String::new();
        if !data.results.is_empty() {
            line = self.values(&data.results) + " = ";
        }
        let (mnemonic, attribute) = spelling(self.function, inst);
        line += mnemonic;
        line.extend(attribute.map(|attribute| format!(" [{attribute}]")));

        let (args, immediate) = (list(&data.args), self.immediate(data));
        let edges =
            data.edges.iter().map(|edge| format!("bb{}{}", self.ranks[edge.target], parenthesised(list(&edge.args))));
        let operands = match data.op.is_call() {
            true => format!("{immediate}({args})"),
            false => [args, immediate].into_iter().chain(edges).filter(|text| !text.is_empty()).join(", "),
        };
        if !operands.is_empty() {
            line = format!("{line} {operands}");
        }

        let types: Vec<_> = data.results.iter().map(|&result| self.function.ty(result)).collect();
        let is_implied =
            implied_types(self.module, self.function, data.op, &data.args).is_some_and(|implied| implied == types);
        if !types.is_empty() && (!is_implied || types.iter().any(|ty| ty.is_counted())) {
            line = format!("{line} : {}", data.results.iter().map(|&result| self.typed(result)).format(", "));
        }
        line
    }

    /// The position to append to an instruction at `span`, if that differs from the one before it. The first
    /// instruction follows the function's own span.
    pub fn position(&self, previous: Span, span: Span) -> String {
        if span == previous { String::new() } else { position(&self.module.sources, span).to_string() }
    }

    /// What an instruction names besides its operands: a constant, a class, a field or a function.
    pub fn immediate(&self, data: &InstData) -> String {
        let module = self.module;
        match data.op {
            Op::Const(bits) => constant(data.results.first().map(|&result| self.function.ty(result)), bits),
            Op::CondFail(_, text) | Op::Trap(_, text) | Op::StringLiteral(text) => {
                quoted(module.string(text)).to_string()
            }
            Op::AllocRef(id, _) | Op::DeallocRef(id) | Op::StaticRef(id) | Op::IsInstance(id) | Op::TailAddr(id, _) => {
                class(module, id).to_string()
            }
            Op::RefElementAddr(field, _) => {
                let field = &module.fields[field];
                format!("{}.{}", class(module, field.class), name(&field.name))
            }
            Op::StructElementAddr(index) => index.to_string(),
            Op::GlobalAddr(global) => format!("@{}", name(&module.globals[global].name)),
            Op::Apply(callee) => format!("@{}", name(&module.functions[callee].name)),
            Op::ApplyExtern(callee) => format!("extern @{}", name(&module.externs[callee].name)),
            Op::ClassMethod(selector) => format!("#{}", name(&module.selectors[selector].name)),
            _ => String::new(),
        }
    }

    fn values(&self, values: &[Value]) -> String {
        values.iter().map(|&value| self.value(value)).join(", ")
    }

    fn params(&self, block: Block) -> String {
        self.function.blocks[block]
            .params
            .iter()
            .map(|&param| format!("{}: {}", self.value(param), self.typed(param)))
            .join(", ")
    }

    /// A value's ownership, owners and type.
    fn typed(&self, value: Value) -> String {
        let ty = ty(self.module, self.function.ty(value));
        let owners = self.function.owners.get(&value).map(|owners| self.values(owners)).unwrap_or_default();
        match self.function.ownership(value) {
            Ownership::Trivial => ty.to_string(),
            ownership => format!("@{}{} {ty}", word(ownership), parenthesised(owners)),
        }
    }
}

impl Display for FunctionText<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let mut span = self.function.span;
        writeln!(f, "{}{} {{", self.header(), self.position(Span::LIBRARY, span))?;
        for &block in self.blocks() {
            if let Some(header) = self.block_header(block) {
                writeln!(f, "{header}")?;
            }
            for &inst in &self.function.blocks[block].insts {
                let previous = std::mem::replace(&mut span, self.function.insts[inst].span);
                writeln!(f, "  {}{}", self.inst(inst), self.position(previous, span))?;
            }
        }
        f.write_char('}')?;
        writeln!(f)
    }
}

fn parenthesised(list: String) -> String {
    if list.is_empty() { list } else { format!("({list})") }
}

/// A source name without what a value's name cannot hold. One that starts with a digit would pass for a number.
fn value_stem(name: &str) -> String {
    let stem: String = name
        .chars()
        .filter(|&c| c.is_ascii_alphanumeric() || "_.$".contains(c) || (!c.is_ascii() && c.is_alphanumeric()))
        .collect();
    stem.trim_start_matches(|c: char| c.is_ascii_digit()).to_owned()
}

fn constant(ty: Option<Type>, bits: i64) -> String {
    match ty {
        Some(Type::Bool) => (bits != 0).to_string(),
        Some(Type::Ref(_)) if bits == 0 => "nil".into(),
        Some(Type::F32 | Type::F64) if f64::from_bits(bits as u64).is_finite() => {
            format!("{:?}", f64::from_bits(bits as u64))
        }
        _ => bits.to_string(),
    }
}
