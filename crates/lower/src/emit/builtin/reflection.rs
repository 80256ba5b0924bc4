//! What `Mirror` and `MemoryLayout` ask about a type. Each answer is made for the types that reach it.

use arclight_ir::Values;
use arclight_sema::{Dispatch, FuncRef, NominalKind, Type, TypeKind};
use smallvec::smallvec;

use super::Builtin;
use crate::emit::Emitter;
use crate::emit::fields::Field;
use crate::emit::invoke::Operand;

impl Emitter<'_, '_> {
    pub(super) fn reflection_builtin(&mut self, operation: &str, call: &Builtin) -> Values {
        let default_mirror = |this: &Self, ty| FuncRef { func: this.cx.prelude_func("_defaultMirror"), args: vec![ty] };
        match (operation, &call.operands[..]) {
            ("kind", _) => self.string_literal(self.kind_name(call.types[0])),
            ("fields", [value, visitor]) => self.visit_fields(value, visitor),
            ("case_name", [value]) if self.enum_form(value.ty).is_some() => {
                let name = |this: &mut Self, case| this.string_literal(&this.program.case(case).name);
                self.for_each_case(value.ty, &value.values, call.result, name)
            }
            ("case_name", _) => self.string_literal(""),
            ("content", &[any]) => {
                let opened = Dispatch::Opened { generic: 0, argument: Some(0) };
                self.invoke(&default_mirror(self, any.ty), opened, None, std::slice::from_ref(any), false)
            }
            ("superclass", [object]) => {
                let superclass = self.program.is_class(object.ty).then(|| self.program.superclass(object.ty)).flatten();
                let Some(superclass) = superclass else { return self.zeros(call.result) };
                let object = Operand::value(superclass, object.values.clone());
                let mirror = self.invoke(&default_mirror(self, superclass), Dispatch::Direct, None, &[object], false);
                self.wrap(call.result, &mirror)
            }
            ("size" | "alignment", []) => {
                let layout = self.cx.swift_layout(call.types[0]);
                let bytes = layout.map_or(0, |layout| if operation == "size" { layout.size } else { layout.alignment });
                smallvec![self.int(bytes as i64)]
            }
            ("offsets", []) => {
                let offsets = self.cx.swift_layout(call.types[0]).map_or(Vec::new(), |layout| layout.offsets.clone());
                let values: Values = offsets.iter().map(|&offset| self.int(offset as i64)).collect();
                self.array_of(call.result, values.len(), &values)
            }
            _ => panic!("the prelude names an unknown builtin, {}", call.name),
        }
    }

    fn kind_name(&self, ty: Type) -> &'static str {
        match *self.program.kind(ty) {
            TypeKind::Tuple(_) => "tuple",
            TypeKind::Nominal(id, _) => match self.program.nominal(id).kind {
                NominalKind::Class => "class",
                NominalKind::Enum => "enum",
                NominalKind::Struct if !self.program.nominal(id).in_prelude || self.is_plain_record(ty) => "struct",
                _ => "",
            },
            _ => "",
        }
    }

    /// Whether one of the library's structs shows itself by its fields alone, as `CGPoint` does.
    fn is_plain_record(&self, ty: Type) -> bool {
        let fields = self.program.as_nominal(ty).map_or(&[][..], |(id, _)| self.program.fields(id));
        fields.iter().any(|&field| !self.program.var(field).name.starts_with('_'))
            && !self.program.conforms(ty, self.cx.prelude_nominal("CustomStringConvertible"))
    }

    fn visit_fields(&mut self, value: &Operand, visitor: &Operand) -> Values {
        if self.enum_form(value.ty).is_none() {
            let fields = self.fields(value.ty, &value.values);
            return self.visit(value.ty, fields, visitor);
        }
        self.for_each_case(value.ty, &value.values, Type::VOID, |this, case| {
            this.scoped(|this| {
                let payload = this.payload(value.ty, case, &value.values);
                this.visit(value.ty, Vec::from_iter(payload), visitor)
            })
        })
    }

    /// Shows `visitor` the fields of a value of type `owner`, but for those that the library keeps to itself.
    fn visit(&mut self, owner: Type, fields: Vec<Field>, visitor: &Operand) -> Values {
        let visit = self.program.member_func(self.cx.prelude_nominal("_FieldVisitor"), "visit").expect("a requirement");
        let in_prelude = self.program.as_nominal(owner).is_some_and(|(id, _)| self.program.nominal(id).in_prelude);
        for (index, Field { label, value }) in fields.into_iter().enumerate() {
            let label = label.map_or(format!(".{index}"), |label| label.to_string());
            if !(in_prelude && label.starts_with('_')) {
                let func = FuncRef { func: visit, args: vec![visitor.ty, value.ty] };
                let label = Operand::value(self.cx.prelude_type("String"), self.string_literal(&label));
                self.invoke(&func, Dispatch::Witness, Some(visitor.clone()), &[label, value], false);
            }
        }
        Values::new()
    }
}
