//! What `print` shows for a value: its own description if it has one, and otherwise Swift's default form.

use arclight_ir::{self as ir, Op, Value, Values};
use arclight_sema::{AccessorKind, CaseId, FuncRef, Name, Type, TypeKind};

use super::Emitter;
use super::invoke::Operand;
use super::text::Text;
use crate::dispatch::MethodKind;
use crate::instances::{Interface, Job, Parameter};

/// Which of a value's two descriptions is wanted.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Style {
    Plain,
    /// As a part of another value: strings are quoted, and type names qualified.
    Debug,
}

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
        if style == Style::Plain && ["String", "Character"].iter().any(|name| self.cx.prelude_args(ty, name).is_some())
        {
            return Text::Computed(values.into());
        }
        if let Some(getter) = self.own_description(ty, style) {
            return Text::Computed(self.access_requirement(&getter, Some(Operand::value(ty, values.into())), &[]));
        }
        match self.program.kind(ty) {
            TypeKind::Function(_) => "(Function)".into(),
            TypeKind::Never => "".into(),
            TypeKind::Metatype(instance) => Text::Literal(self.type_name(*instance, style)),
            _ if self.program.is_class(ty) => Text::Literal(self.type_name(ty, Style::Debug)),
            _ => {
                let interface = self.description_interface(ty);
                let function = self.cx.request(Job::Description(ty, style), |cx| {
                    let kind = if style == Style::Debug { "debug description" } else { "description" };
                    (format!("{kind} of {}", cx.program.display_type(ty)), cx.signature(&interface), ir::Span::LIBRARY)
                });
                Text::Computed(self.b.call(&self.cx.module, Op::Apply(function), values))
            }
        }
    }

    /// The getter of the requirement through which `ty` describes itself.
    fn own_description(&self, ty: Type, style: Style) -> Option<FuncRef> {
        self.program.as_nominal(ty)?;
        let preferences = match style {
            Style::Plain => [DESCRIPTION, DEBUG_DESCRIPTION],
            Style::Debug => [DEBUG_DESCRIPTION, DESCRIPTION],
        };
        preferences.into_iter().find_map(|(protocol, property)| {
            let protocol = self.cx.prelude_nominal(protocol);
            let property =
                self.program.member_var(protocol, property).filter(|_| self.program.conforms(ty, protocol))?;
            Some(FuncRef { func: self.program.accessor(property, AccessorKind::Get)?, args: vec![ty] })
        })
    }

    fn type_name(&self, ty: Type, style: Style) -> String {
        match style {
            Style::Plain => self.program.type_name(ty),
            Style::Debug => self.program.qualified_type_name(ty),
        }
    }

    fn description_interface(&self, ty: Type) -> Interface {
        Interface { params: vec![Parameter::plain(ty)], result: self.cx.prelude_type("String"), throws: false }
    }

    pub fn description_function(&mut self, ty: Type, style: Style) {
        let (interface, values) = (self.description_interface(ty), self.params());
        self.with_returns(&interface, |this| {
            if this.enum_form(ty).is_some() {
                return this.for_each_case(ty, &values, interface.result, |this, case| {
                    let texts = this.case_description(ty, case, &values, style);
                    this.concatenate(texts)
                });
            }
            let mut texts = Vec::new();
            if this.program.as_nominal(ty).is_some() {
                texts.push(Text::Literal(this.type_name(ty, style)));
            }
            texts.extend(this.parts_description(ty, &values));
            this.concatenate(texts)
        });
    }

    /// `(x: 1, y: 2)` for a struct or tuple.
    fn parts_description(&mut self, ty: Type, values: &[Value]) -> Vec<Text> {
        let shape = self.cx.shape(ty);
        let mut parts = Vec::new();
        for (index, part) in shape.parts().iter().enumerate() {
            let label = match self.program.kind(ty) {
                TypeKind::Tuple(elements) => elements[index].label,
                _ => Some(Name::new(&part.name)),
            };
            let strong = self.strengthen(part.stored, &values[part.leaves.clone()]);
            parts.push((label, part.stored.ty, strong));
        }
        self.list_description(parts)
    }

    fn case_description(&mut self, ty: Type, case: CaseId, values: &[Value], style: Style) -> Vec<Text> {
        let (name, labels) = (self.program.case(case).name, self.program.payload(case));
        let name = Text::Literal(match style {
            Style::Plain => name.to_string(),
            Style::Debug => format!("{}.{name}", self.type_name(ty, style)),
        });
        let types = self.program.payload_types(ty, case);
        let part =
            |(index, &part): (usize, &Type)| (labels[index].label, part, self.case_part(ty, case, values, index));
        let parts: Vec<_> = types.iter().enumerate().map(part).collect();
        let payload = match &parts[..] {
            [] => Vec::new(),
            [(None, tuple, values)] if matches!(self.program.kind(*tuple), TypeKind::Tuple(_)) => {
                self.parts_description(*tuple, values)
            }
            _ => self.list_description(parts),
        };
        [vec![name], payload].concat()
    }

    fn list_description(&mut self, parts: Vec<(Option<Name>, Type, Values)>) -> Vec<Text> {
        let mut texts = vec!["(".into()];
        for (index, (label, ty, values)) in parts.into_iter().enumerate() {
            texts.extend((index > 0).then(|| ", ".into()));
            texts.extend(label.map(|label| Text::Literal(format!("{label}: "))));
            texts.push(self.describe(ty, &values, Style::Debug));
        }
        texts.push(")".into());
        texts
    }
}
