//! Strings: literals, interpolation and `print`.

use arclight_ir::{self as ir, ClassId, Op, Values};
use arclight_sema::{Argument, Conversion, Expr, ExprKind};
use itertools::Itertools;
use smallvec::smallvec;

use super::Emitter;
use super::describe::Style;
use super::invoke::Operand;

/// The layout of `String`, which the prelude documents.
pub(super) const MAX_INLINE_BYTES: usize = 15;
const INLINE_FLAG: u8 = 0x80;
const INLINE_PLAIN_FLAG: u8 = 0x40;
const LONG_PLAIN_FLAG: i64 = 1 << 62;

/// The prelude's functions that join two, three and four strings.
const CONCATENATORS: [&str; 3] = ["_concatenate", "_concatenate3", "_concatenate4"];

/// A part of a string that is being put together.
#[derive(Clone)]
pub enum Text {
    Literal(String),
    /// The leaves of a `String`. Its death cannot be observed, so it needs no marker.
    Computed(Values),
}

impl From<&str> for Text {
    fn from(text: &str) -> Self {
        Self::Literal(text.into())
    }
}

impl<'p> Emitter<'_, 'p> {
    pub fn string_literal(&mut self, text: &str) -> Values {
        let is_plain = text.is_ascii() && !text.contains('\r');
        if text.len() > MAX_INLINE_BYTES {
            let length = self.int(text.len() as i64 | if is_plain { LONG_PLAIN_FLAG } else { 0 });
            let literal = Op::StringLiteral(self.cx.module.intern(text));
            return smallvec![length, self.b.value(literal, &[], ir::Type::object(ClassId::BYTES))];
        }
        let mut bytes = [0; MAX_INLINE_BYTES + 1];
        bytes[..text.len()].copy_from_slice(text.as_bytes());
        bytes[MAX_INLINE_BYTES] = INLINE_FLAG | if is_plain { INLINE_PLAIN_FLAG } else { 0 } | text.len() as u8;
        let words = i128::from_le_bytes(bytes);
        smallvec![self.int(words as i64), self.b.constant(ir::Type::nullable(ClassId::BYTES), (words >> 64) as i64)]
    }

    pub fn interpolation(&mut self, segments: &'p [Expr]) -> Values {
        let texts = segments.iter().map(|segment| self.text(segment)).collect();
        self.concatenate(texts)
    }

    fn text(&mut self, string: &'p Expr) -> Text {
        match self.literal_text((self.frame, string)) {
            Some(literal) => literal.into(),
            None => Text::Computed(self.expr(string)),
        }
    }

    pub fn concatenate(&mut self, texts: Vec<Text>) -> Values {
        let texts = texts.into_iter().filter(|text| !matches!(text, Text::Literal(literal) if literal.is_empty()));
        let texts = texts.coalesce(|first, second| match (first, second) {
            (Text::Literal(first), Text::Literal(second)) => Ok(Text::Literal(first + &second)),
            pair => Err(pair),
        });
        let string = self.cx.prelude_type("String");
        let mut operands = Vec::new();
        for text in texts {
            let values = match text {
                Text::Literal(literal) => self.string_literal(&literal),
                Text::Computed(values) => values,
            };
            operands.push(Operand::value(string, values));
        }
        // In rounds, so that no byte is copied more than a few times.
        while operands.len() > 1 {
            let join = |group: &[Operand]| match group {
                [only] => only.clone(),
                _ => Operand::value(string, self.call_prelude(CONCATENATORS[group.len() - 2], group)),
            };
            operands = operands.chunks(CONCATENATORS.len() + 1).map(join).collect();
        }
        operands.pop().map_or_else(|| self.string_literal(""), |whole| whole.values)
    }

    /// `print` or `debugPrint` of `items, separator:, terminator:`, without an array or boxes for the items.
    pub fn print(&mut self, args: &'p [Argument], style: Style) -> Option<Values> {
        let [items, separator, terminator] = args else { return None };
        let ExprKind::Array(items) = &items.expr().kind else { return None };
        Some(self.scoped(|this| {
            let mut evaluated = Vec::new();
            // They are the elements of an array, so they die first to last.
            let elements = this.scoped(|this| {
                evaluated.extend(items.iter().map(|item| this.print_item(item, style)));
                evaluated.iter().rev().flatten().for_each(|item| this.hand_on(item.hold));
                evaluated.iter().flatten().flat_map(|item| item.values.clone()).collect()
            });
            this.hold(&elements);
            let (separator, terminator) = (this.text(separator.expr()), this.text(terminator.expr()));

            let mut texts = Vec::new();
            for (index, item) in evaluated.into_iter().enumerate() {
                texts.extend((index > 0).then(|| separator.clone()));
                match item {
                    Ok(value) => this.append_description(&mut texts, &value, style),
                    Err(literal) => texts.push(literal),
                }
            }
            let ends_line = matches!(&terminator, Text::Literal(literal) if literal == "\n");
            texts.extend((!ends_line).then_some(terminator));
            this.write(if ends_line { "_writeLine" } else { "_write" }, texts)
        }))
    }

    pub fn write(&mut self, writer: &str, texts: Vec<Text>) -> Values {
        let text = Operand::value(self.cx.prelude_type("String"), self.concatenate(texts));
        self.call_prelude(writer, &[text])
    }

    /// The value of an item before it would be put in an `Any`, or its text if it is a literal.
    fn print_item(&mut self, item: &'p Expr, style: Style) -> Result<Operand, Text> {
        match &item.kind {
            ExprKind::Convert(Conversion::Erase, inner) => self.print_item(inner, style),
            ExprKind::String(literal) if !style.is_debug => Err((**literal).into()),
            _ => Ok(self.operand(item)),
        }
    }
}
