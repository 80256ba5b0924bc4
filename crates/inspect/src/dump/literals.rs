//! A function's text with each constant in the place where it is used.
//!
//! ```text
//! %0 = const 478560413000 : i64
//! %1 = const -4251398048237748224 : $Bytes?    =>    apply extern @write_line("Hello")
//! apply extern @write_line(%0, %1)
//! ```
//!
//! The Swift front end spreads a string over two values. A short one is the text itself, with a flag and its length in
//! the last byte. A long one is its length and flags, and a `string_literal`.

use arclight_ir::text::FunctionText;
use arclight_ir::{ClassId, Function, Inst, InstData, Module, Op, Type, Value};
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::waits;

const MAX_INLINE_BYTES: usize = 15;
/// The bits of a long string's first word that hold its length.
const LENGTH_MASK: i64 = (1 << 56) - 1;

pub(crate) struct ReadableText<'a> {
    pub plain: FunctionText<'a>,
    module: &'a Module,
    function: &'a Function,
    /// The strings whose two values are operands of different instructions, as when one is stored: `"Hello".0`.
    halves: FxHashMap<(Inst, Value), String>,
    is_verbatim: bool,
}

impl<'a> ReadableText<'a> {
    pub fn new(module: &'a Module, function: &'a Function) -> Self {
        let spell = |text: &FunctionText, data: &InstData| match is_literal(data) {
            true => Some(text.immediate(data)),
            false => waits::field_path(module, function, text, data),
        };
        let plain = FunctionText::for_reading(module, function, waits::reading_order(module, function), spell);
        let mut text = Self { plain, module, function, halves: FxHashMap::default(), is_verbatim: false };
        let stores = function.body().filter(|(_, data)| matches!(data.op, Op::Init | Op::Assign));
        for (first, second) in stores.map(|(inst, data)| (inst, data.args[0])).tuple_windows() {
            if let Some(string) = text.string(first.1, second.1) {
                text.halves.extend([(first, format!("{string}.0")), (second, format!("{string}.1"))]);
            }
        }
        text
    }

    /// The text as an `.air` file has it.
    pub fn verbatim(module: &'a Module, function: &'a Function) -> Self {
        let plain = FunctionText::new(module, function);
        Self { plain, module, function, halves: FxHashMap::default(), is_verbatim: true }
    }

    /// Whether the instruction has a line of its own.
    pub fn shows(&self, inst: Inst) -> bool {
        let data = &self.function.insts[inst];
        self.is_verbatim || !(is_literal(data) || waits::is_bookkeeping(self.module, self.function, data))
    }

    pub fn inst(&self, inst: Inst) -> String {
        if self.is_verbatim {
            return self.plain.inst(inst);
        }
        self.plain.inst_with(inst, |mut values| {
            let mut words = Vec::new();
            while let [value, rest @ ..] = values {
                let string = rest.first().and_then(|&next| self.string(*value, next));
                values = if string.is_some() { &rest[1..] } else { rest };
                words.push(string.unwrap_or_else(|| self.operand(inst, *value)));
            }
            words.join(", ")
        })
    }

    fn operand(&self, inst: Inst, value: Value) -> String {
        match (self.halves.get(&(inst, value)), self.function.constant(value)) {
            (Some(half), _) => half.clone(),
            (None, Some(bits)) if bits < 0 && self.is_bytes(value) => "(part of a short string)".into(),
            _ => self.plain.value(value).into(),
        }
    }

    /// The literal that two values make, in quotes.
    fn string(&self, word: Value, bytes: Value) -> Option<String> {
        let word = self.function.constant(word).filter(|_| self.function.ty(word) == Type::I64)?;
        match self.function.def_inst(bytes).filter(|_| self.is_bytes(bytes))?.op {
            Op::StringLiteral(id) => {
                let text = self.module.string(id);
                (word & LENGTH_MASK == text.len() as i64).then(|| format!("{text:?}"))
            }
            Op::Const(rest) if rest < 0 => {
                let all = [word.to_le_bytes(), rest.to_le_bytes()].concat();
                let (text, padding) = all[..MAX_INLINE_BYTES].split_at(usize::from(all[MAX_INLINE_BYTES] & 0x0F));
                let text = str::from_utf8(text).ok().filter(|_| padding.iter().all(|&byte| byte == 0))?;
                Some(format!("{text:?}"))
            }
            _ => None,
        }
    }

    fn is_bytes(&self, value: Value) -> bool {
        self.function.ty(value).strong_class() == Some(ClassId::BYTES)
    }
}

fn is_literal(data: &InstData) -> bool {
    matches!(data.op, Op::Const(_) | Op::StringLiteral(_))
}
