//! Buffers: the storage of arrays and hash tables.

use arclight_ir::{self as ir, Mutability, Op, Placement, Value, Values};
use arclight_sema::{Expr, Type};
use smallvec::smallvec;

use super::Builtin;
use crate::emit::Emitter;

/// The positions of a buffer's two fields.
const COUNT: usize = 0;
const CAPACITY: usize = 1;

impl<'p> Emitter<'_, 'p> {
    pub(super) fn buffer_builtin(&mut self, operation: &str, call: &Builtin) -> Values {
        let ty = call.owner.expect("a member of _Buffer");
        let element = self.cx.element_type(ty);
        let mutability = if operation.starts_with("mutable_") { Mutability::Mutable } else { Mutability::Immutable };
        let slot = |this: &mut Self, buffer: usize, index: usize| {
            this.element_addr(ty, call.word(buffer), call.word(index), Mutability::Mutable)
        };
        match operation {
            "empty" => return smallvec![self.empty_buffer(ty)],
            "allocate" => return smallvec![self.allocate_buffer(ty, call.word(0))],
            "is_trivial" => {
                let is_counted = self.cx.shape(element).is_counted();
                return smallvec![self.bool(!is_counted)];
            }
            "capacity" => {
                let address = self.header_addr(ty, call.word(0), CAPACITY, Mutability::Immutable);
                return smallvec![self.b.value(Op::Load, &[address], ir::Type::I64)];
            }
            "count" | "mutable_count" => return smallvec![self.buffer_count(ty, call.word(0), mutability)],
            "element" | "mutable_element" => return self.buffer_element(ty, call.word(0), call.word(1), mutability),
            "take" => {
                let address = slot(self, 0, 1);
                return self.take(address, element);
            }
            "pointer" => {
                let address = slot(self, 0, 1);
                return smallvec![self.pointer_to(address)];
            }
            "move_out" => return self.take(call.word(0), ty),
            "move_in" => {
                self.hand_on(call.operands[1].hold);
                self.store(Op::Init, call.word(0), &call.operands[1].values);
            }
            "set_count" => self.set_count(ty, call.word(0), call.word(1)),
            "initialize" | "assign" => {
                let (address, value) = (slot(self, 0, 1), call.operands[2]);
                self.hand_on(value.hold);
                self.store(if operation == "assign" { Op::Assign } else { Op::Init }, address, &value.values);
            }
            "move" => {
                let (target, source) = (slot(self, 0, 1), slot(self, 2, 3));
                self.b.effect(Op::MoveElements, &[target, source, call.word(4)]);
            }
            "move_from_pointer" => {
                let (target, source) = (slot(self, 0, 1), self.address_at(call.word(2), element));
                self.b.effect(Op::MoveElements, &[target, source, call.word(3)]);
            }
            _ => panic!("the prelude names an unknown builtin, {}", call.name),
        }
        Values::new()
    }

    /// The type of the buffer of an array.
    pub fn buffer_type(&mut self, array: Type) -> Type {
        self.cx.shape(array).parts()[0].stored.ty
    }

    pub fn array_literal(&mut self, array: Type, elements: &'p [Expr]) -> Values {
        let values = self.parts(elements);
        self.array_of(array, elements.len(), &values)
    }

    pub fn array_of(&mut self, array: Type, length: usize, values: &[Value]) -> Values {
        let ty = self.buffer_type(array);
        if length == 0 {
            return smallvec![self.empty_buffer(ty)];
        }
        let (mut rest, count) = (values, self.int(length as i64));
        let buffer = self.allocate_buffer(ty, count);
        for index in 0..length {
            let (index, element) = (self.int(index as i64), self.split_off(&mut rest, self.cx.element_type(ty)));
            let address = self.element_addr(ty, buffer, index, Mutability::Mutable);
            self.store(Op::Init, address, element);
        }
        self.set_count(ty, buffer, count);
        smallvec![buffer]
    }

    fn empty_buffer(&mut self, ty: Type) -> Value {
        let class = self.cx.buffer_class(ty);
        self.static_ref(class)
    }

    fn allocate_buffer(&mut self, ty: Type, capacity: Value) -> Value {
        let class = self.cx.buffer_class(ty);
        self.b.value(Op::AllocRef(class, Placement::Heap), &[capacity], ir::Type::object(class))
    }

    fn header_addr(&mut self, ty: Type, buffer: Value, position: usize, mutability: Mutability) -> Value {
        let class = self.cx.buffer_class(ty);
        let field = self.cx.module.classes[class].fields[position];
        self.b.value(
            Op::RefElementAddr(field, mutability),
            &[buffer],
            ir::Type::Addr(self.cx.module.fields[field].layout),
        )
    }

    pub fn buffer_count(&mut self, ty: Type, buffer: Value, mutability: Mutability) -> Value {
        let address = self.header_addr(ty, buffer, COUNT, mutability);
        self.b.value(Op::Load, &[address], ir::Type::I64)
    }

    fn set_count(&mut self, ty: Type, buffer: Value, count: Value) {
        let address = self.header_addr(ty, buffer, COUNT, Mutability::Mutable);
        self.b.effect(Op::Assign, &[count, address]);
    }

    pub fn element_addr(&mut self, ty: Type, buffer: Value, index: Value, mutability: Mutability) -> Value {
        let (class, layout) = (self.cx.buffer_class(ty), self.cx.shape(self.cx.element_type(ty)).layout);
        self.b.value(Op::TailAddr(class, mutability), &[buffer, index], ir::Type::Addr(layout))
    }

    pub fn buffer_element(&mut self, ty: Type, buffer: Value, index: Value, mutability: Mutability) -> Values {
        let address = self.element_addr(ty, buffer, index, mutability);
        self.load(address, self.cx.element_type(ty))
    }
}
