//! What `print` shows for a value: its own description if it has one, and otherwise Swift's default form.

use arclight_ir::{self as ir, Op, Value, Values};
use arclight_sema::{AccessorKind, CaseId, Dispatch, FuncRef, Type, TypeKind};
use smallvec::smallvec;

use super::Emitter;
use super::fields::Field;
use super::invoke::Operand;
use super::text::Text;
use crate::dispatch::MethodKind;
use crate::instances::{Interface, Job, Parameter};

/// Which description of a value is wanted.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Style {
    /// As a part of another value: strings are quoted, and type names qualified.
    pub is_debug: bool,
    /// For `print`. A part's own description may print too, so the text before that part is written at once, and only
    /// the rest is given.
    pub is_printed: bool,
}

impl Style {
    pub const PLAIN: Self = Self { is_debug: false, is_printed: false };
    pub const DEBUG: Self = Self { is_debug: true, is_printed: false };
    pub const PRINTED: Self = Self { is_debug: false, is_printed: true };

    /// What a generated function that describes in this style is called.
    pub fn name(self) -> String {
        format!(
            "{}{}description",
            if self.is_printed { "printed " } else { "" },
            if self.is_debug { "debug " } else { "" }
        )
    }
}

const WRITTEN: (&str, &str) = ("TextOutputStreamable", "_written");
const DESCRIPTION: (&str, &str) = ("CustomStringConvertible", "description");
const DEBUG_DESCRIPTION: (&str, &str) = ("CustomDebugStringConvertible", "debugDescription");

impl Emitter<'_, '_> {
    /// Describes a value that the caller keeps alive.
    pub fn describe(&mut self, ty: Type, values: &[Value], style: Style) -> Text {
        let is_dynamic = match self.program.kind(ty) {
            TypeKind::Metatype(_) => !values.is_empty(),
            _ => self.program.is_existential(ty) || self.cx.is_open_class(ty),
        };
        if is_dynamic {
            return Text::Computed(self.query(ty, MethodKind::Describe(style), values[0]));
        }
        self.describe_exactly(ty, values, style)
    }

    /// Describes a value whose dynamic type is `ty`.
    pub fn describe_exactly(&mut self, ty: Type, values: &[Value], style: Style) -> Text {
        if !style.is_debug && ["String", "Character"].iter().any(|name| self.cx.prelude_args(ty, name).is_some()) {
            return Text::Computed(values.into());
        }
        if let Some(getter) = self.own_description(ty, style) {
            return Text::Computed(self.access_requirement(&getter, Some(Operand::value(ty, values.into())), &[]));
        }
        if self.program.as_nominal(ty).is_some()
            && self.program.conforms(ty, self.cx.prelude_nominal("CustomReflectable"))
        {
            let is_debug = Operand::value(self.cx.prelude_type("Bool"), smallvec![self.bool(style.is_debug)]);
            let describe = FuncRef { func: self.cx.prelude_func("_describeByMirror"), args: vec![ty] };
            let args = [Operand::value(ty, values.into()), is_debug];
            return Text::Computed(self.invoke(&describe, Dispatch::Direct, None, &args, false));
        }
        match self.program.kind(ty) {
            TypeKind::Function(_) => "(Function)".into(),
            TypeKind::Never => "".into(),
            TypeKind::Metatype(instance) => Text::Literal(self.type_name(*instance, style)),
            _ if self.program.is_class(ty) => Text::Literal(self.type_name(ty, Style::DEBUG)),
            _ => {
                let interface = self.description_interface(ty);
                let function = self.cx.request(Job::Description(ty, style), |cx| {
                    let name = format!("{} of {}", style.name(), cx.program.display_type(ty));
                    (name, cx.signature(&interface), ir::Span::LIBRARY)
                });
                Text::Computed(self.b.call(&self.cx.module, Op::Apply(function), values))
            }
        }
    }

    /// The getter of the requirement through which `ty` describes itself.
    fn own_description(&self, ty: Type, style: Style) -> Option<FuncRef> {
        self.program.as_nominal(ty)?;
        let preferences = if style.is_debug {
            [DEBUG_DESCRIPTION, DESCRIPTION, WRITTEN]
        } else {
            [WRITTEN, DESCRIPTION, DEBUG_DESCRIPTION]
        };
        preferences.into_iter().find_map(|(protocol, property)| {
            let protocol = self.cx.prelude_nominal(protocol);
            let property =
                self.program.member_var(protocol, property).filter(|_| self.program.conforms(ty, protocol))?;
            Some(FuncRef { func: self.program.accessor(property, AccessorKind::Get)?, args: vec![ty] })
        })
    }

    fn type_name(&self, ty: Type, style: Style) -> String {
        if style.is_debug { self.program.qualified_type_name(ty) } else { self.program.type_name(ty) }
    }

    fn description_interface(&self, ty: Type) -> Interface {
        Interface {
            params: vec![Parameter::plain(ty)],
            result: self.cx.prelude_type("String"),
            is_async: false,
            throws: false,
        }
    }

    pub fn description_function(&mut self, ty: Type, style: Style) {
        let (interface, values) = (self.description_interface(ty), self.params());
        self.with_returns(&interface, |this| {
            if this.enum_form(ty).is_some() {
                return this.for_each_case(ty, &values, interface.result, |this, case| {
                    this.scoped(|this| this.case_description(ty, case, &values, style))
                });
            }
            let name = if this.program.as_nominal(ty).is_some() { this.type_name(ty, style) } else { String::new() };
            let fields = this.fields(ty, &values);
            this.list_description(name, fields, style)
        });
    }

    fn case_description(&mut self, ty: Type, case: CaseId, values: &[Value], style: Style) -> Values {
        let name = self.program.case(case).name;
        let name = if style.is_debug { format!("{}.{name}", self.type_name(ty, style)) } else { name.to_string() };
        let Some(Field { value, .. }) = self.payload(ty, case, values) else { return self.string_literal(&name) };
        let fields = match self.program.kind(value.ty) {
            TypeKind::Tuple(_) => self.fields(value.ty, &value.values),
            _ => vec![Field { label: None, value }],
        };
        self.list_description(name, fields, style)
    }

    /// `name(x: 1, y: 2)`.
    fn list_description(&mut self, name: String, fields: Vec<Field>, style: Style) -> Values {
        let mut texts = vec![Text::Literal(name + "(")];
        for (index, Field { label, value }) in fields.into_iter().enumerate() {
            texts.extend((index > 0).then(|| ", ".into()));
            texts.extend(label.map(|label| Text::Literal(format!("{label}: "))));
            self.append_description(&mut texts, &value, Style { is_debug: true, ..style });
        }
        texts.push(")".into());
        self.concatenate(texts)
    }

    /// Adds the description of `value` to `texts`, which are first written out if `style` asks for that.
    pub fn append_description(&mut self, texts: &mut Vec<Text>, value: &Operand, style: Style) {
        let is_printed = style.is_printed && !self.is_described_by_library(value.ty);
        if is_printed && !texts.is_empty() {
            self.write("_writeStart", std::mem::take(texts));
        }
        texts.push(self.describe(value.ty, &value.values, Style { is_printed, ..style }));
    }

    fn is_described_by_library(&self, ty: Type) -> bool {
        match self.program.kind(ty) {
            TypeKind::Nominal(id, args) => {
                self.program.nominal(*id).in_prelude && args.iter().all(|&arg| self.is_described_by_library(arg))
            }
            TypeKind::Tuple(elements) => elements.iter().all(|element| self.is_described_by_library(element.ty)),
            _ => !self.program.is_existential(ty),
        }
    }
}
