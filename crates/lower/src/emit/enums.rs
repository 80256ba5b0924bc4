//! Makes, tests and takes apart optionals and other enums.

use std::rc::Rc;

use arclight_ir::{self as ir, Comparison, Conversion, Op, TrapKind, Value, Values};
use arclight_sema::{CaseId, Type};
use smallvec::smallvec;

use super::Emitter;
use super::control::Target;
use crate::types::{CaseForm, EnumForm, Form};

impl Emitter<'_, '_> {
    fn optional_form(&mut self, optional: Type) -> (Type, bool) {
        match self.cx.shape(optional).form {
            Form::Optional { payload, tagged } => (payload, tagged),
            _ => panic!("'{}' is not an optional", self.program.display_type(optional)),
        }
    }

    /// `.some(payload)`.
    pub fn wrap(&mut self, optional: Type, payload: &[Value]) -> Values {
        let tag = self.optional_form(optional).1.then(|| self.bool(true));
        tag.into_iter().chain(payload.iter().copied()).collect()
    }

    /// The payload of an optional that is not nil.
    pub fn unwrap(&mut self, optional: Type, values: &[Value]) -> Values {
        values[usize::from(self.optional_form(optional).1)..].into()
    }

    pub fn is_some(&mut self, optional: Type, values: &[Value]) -> Value {
        let (payload, tagged) = self.optional_form(optional);
        let payload = self.cx.shape(payload);
        match payload.never_nil.filter(|_| !tagged) {
            None => values[0],
            Some(index) if payload.leaves[index].reference().is_none_or(|reference| reference.nullable) => {
                self.compare_with(Comparison::Ne, values[index], 0)
            }
            Some(index) => self.is_object(values[index]),
        }
    }

    /// Whether the optional at `address` is not nil.
    pub fn holds_some(&mut self, optional: Type, address: Value) -> Value {
        if self.optional_form(optional).1 {
            let tag = self.b.part_addr(&self.cx.module, address, 0);
            return self.b.value(Op::Load, &[tag], ir::Type::Bool);
        }
        let values = self.load(address, optional);
        self.is_some(optional, &values)
    }

    /// The payload of an optional, after a jump to `nil` if it has none.
    pub fn unwrap_or_jump(&mut self, optional: Type, values: &[Value], nil: Target) -> Values {
        let is_some = self.is_some(optional, values);
        self.expect(is_some, true, nil, &[]);
        self.unwrap(optional, values)
    }

    pub fn trap_unless_some(&mut self, is_some: Value) {
        let is_nil = self.not(is_some);
        self.trap_if(is_nil, TrapKind::NilUnwrap, "Unexpectedly found nil while unwrapping an Optional value");
    }

    pub fn is_object(&mut self, reference: Value) -> Value {
        self.b.value(Op::IsObject, &[reference], ir::Type::Bool)
    }

    pub fn is_instance(&mut self, object: Value, class: ir::ClassId) -> Value {
        self.b.value(Op::IsInstance(class), &[object], ir::Type::Bool)
    }

    pub fn enum_form(&mut self, ty: Type) -> Option<Rc<EnumForm>> {
        if let Form::Enum(form) = &self.cx.shape(ty).form { Some(form.clone()) } else { None }
    }

    fn case_form(&mut self, ty: Type, case: CaseId) -> (Rc<EnumForm>, usize) {
        (self.enum_form(ty).expect("a case belongs to an enum"), self.program.case(case).index)
    }

    /// Hands the leaves of `payload` on to a new value of the enum `ty`.
    pub fn make_case(&mut self, ty: Type, case: CaseId, mut payload: &[Value]) -> Values {
        let (form, index) = self.case_form(ty, case);
        match &form.cases[index] {
            CaseForm::Inline(slots) => {
                let mut values = self.zeros(ty);
                if let Some(tag) = form.tag {
                    values[0] = self.b.constant(tag, index as i64);
                }
                slots.iter().zip(payload).for_each(|(&slot, &value)| values[slot] = value);
                values
            }
            CaseForm::Immediate(word) => {
                let leaf = self.cx.shape(ty).leaves[0];
                smallvec![self.b.constant(leaf, *word)]
            }
            CaseForm::Boxed => {
                let (class, fields) = self.cx.case_box(ty, case);
                let object = self.b.alloc_ref(class);
                for (field, part) in fields.into_iter().zip(self.program.payload_types(ty, case)) {
                    let values = self.split_off(&mut payload, part);
                    self.init_field(object, field, values);
                }
                smallvec![object]
            }
        }
    }

    /// Continues if `values` is the case `case`, and jumps to `otherwise` if not.
    pub fn expect_case(&mut self, ty: Type, case: CaseId, values: &[Value], otherwise: Target) {
        let (form, index) = self.case_form(ty, case);
        let flag = match form.cases[index] {
            CaseForm::Inline(_) if form.tag.is_none() => return,
            CaseForm::Inline(_) => self.compare_with(Comparison::Eq, values[0], index as i64),
            CaseForm::Immediate(word) => self.compare_with(Comparison::Eq, values[0], word),
            CaseForm::Boxed => {
                let boxed = form.cases.iter().filter(|case| matches!(case, CaseForm::Boxed)).count();
                if boxed < form.cases.len() {
                    let is_object = self.is_object(values[0]);
                    self.expect(is_object, true, otherwise, &[]);
                }
                if boxed == 1 {
                    return;
                }
                let class = self.cx.case_box(ty, case).0;
                self.is_instance(values[0], class)
            }
        };
        self.expect(flag, true, otherwise, &[]);
    }

    /// Part number `part` of the payload of a value that is the case `case`. It lives as long as that value does.
    pub fn case_part(&mut self, ty: Type, case: CaseId, values: &[Value], part: usize) -> Values {
        let (form, index) = self.case_form(ty, case);
        let parts = self.program.payload_types(ty, case);
        if let CaseForm::Inline(slots) = &form.cases[index] {
            let start: usize = parts[..part].iter().map(|&part| self.cx.shape(part).leaves.len()).sum();
            let count = self.cx.shape(parts[part]).leaves.len();
            return slots[start..start + count].iter().map(|&slot| values[slot]).collect();
        }
        let field = self.cx.case_box(ty, case).1[part];
        self.load_field(values[0], field, parts[part])
    }

    /// The value of type `result` that `emit` gives for whichever case `values` is.
    pub fn for_each_case(
        &mut self,
        ty: Type,
        values: &[Value],
        result: Type,
        mut emit: impl FnMut(&mut Self, CaseId) -> Values,
    ) -> Values {
        let cases = self.program.cases(self.program.as_nominal(ty).expect("an enum").0);
        let done = self.target_for(result);
        for (index, &case) in cases.iter().enumerate() {
            let next = self.target();
            if index + 1 < cases.len() {
                self.expect_case(ty, case, values, next);
            }
            let result = emit(self, case);
            self.br(done.block, &result);
            self.enter(next.block);
        }
        self.unreachable();
        self.enter(done.block)
    }

    /// The position of a value's case among the enum's cases, as an `Int`.
    pub fn case_index(&mut self, ty: Type, values: &[Value]) -> Value {
        if self.enum_form(ty).is_some_and(|form| form.tag.is_some()) {
            return self.b.value(Op::Convert(Conversion::Zext), &values[..1], ir::Type::I64);
        }
        let int = self.cx.prelude_type("Int");
        self.for_each_case(ty, values, int, |this, case| smallvec![this.int(this.program.case(case).index as i64)])[0]
    }

    /// The number that Swift gives an error: its own tag for an enum's case, where cases with a payload come first.
    pub fn error_code(&mut self, ty: Type, values: &[Value]) -> Value {
        let program = self.program;
        let mut cases = self.program.as_nominal(ty).map_or_else(Vec::new, |(id, _)| program.cases(id).to_vec());
        if cases.is_empty() {
            return self.int(1);
        }
        cases.sort_by_key(|&case| program.payload(case).iter().all(|field| field.ty == Type::VOID));
        let tag = |case| cases.iter().take_while(|&&earlier| earlier != case).count() as i64;
        let int = self.cx.prelude_type("Int");
        self.for_each_case(ty, values, int, |this, case| smallvec![this.int(tag(case))])[0]
    }
}
