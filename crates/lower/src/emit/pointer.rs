//! Raw pointers: those that the program asks for, and those by which closures refer to `inout` parameters.
//!
//! The optimiser knows nothing of what is done through a pointer. Taking one counts as overwriting the memory, so it is
//! taken again wherever uses by pointer and uses by name may alternate.

use arclight_ir::{self as ir, BinaryOp, Op, Value, Values};
use arclight_sema::{Dispatch, FuncRef, LocalId, PointerType, TupleElement, Type, TypeKind};

use super::Emitter;
use super::cleanup::Cleanup;
use super::invoke::Operand;
use super::local::Binding;
use super::place::{Intent, Place};
use super::sharing::Checks;

/// An `inout` parameter as closures refer to it.
#[derive(Clone, Copy)]
pub struct PointerVariable {
    pub pointer: Value,
    /// Points at unused memory of the same shape, on which its accesses are checked [by part](Checks::ByPart). The
    /// parameter's own memory will not do, since the caller has an access to that open.
    pub twin: Option<Value>,
}

impl PointerVariable {
    pub fn values(self) -> Values {
        [self.pointer].into_iter().chain(self.twin).collect()
    }

    pub fn from_values(values: &[Value]) -> Self {
        Self { pointer: values[0], twin: values.get(1).copied() }
    }
}

/// The `inout` parameters that the closures of the expression at hand refer to.
#[derive(Default)]
pub struct Exposed {
    addresses: Vec<Value>,
    /// How many expressions are being evaluated, one within the other.
    depth: usize,
}

impl Emitter<'_, '_> {
    pub fn pointer_to(&mut self, address: Value) -> Value {
        self.b.value(Op::AddressToPointer, &[address], ir::Type::I64)
    }

    /// A pointer to `address` that is valid until the current scope is left.
    pub fn scoped_pointer_to(&mut self, address: Value) -> Value {
        self.push_cleanup(Cleanup::EndPointer(address));
        self.pointer_to(address)
    }

    /// The address of the `ty` at `pointer`.
    pub fn address_at(&mut self, pointer: Value, ty: Type) -> Value {
        let layout = self.cx.shape(ty).layout;
        self.b.value(Op::PointerToAddress, &[pointer], ir::Type::Addr(layout))
    }

    /// The address of `pointer.pointee`, or of `pointer[index]`.
    pub fn pointee_address(&mut self, pointer: &Place, index: Option<Value>, ty: Type) -> Value {
        let mut pointer = self.read(pointer)[0];
        if let Some(index) = index {
            let stride = self.cx.stored_extent(ty).size;
            let stride = self.int(stride as i64);
            let distance = self.b.binary(BinaryOp::Mul, index, stride);
            pointer = self.b.binary(BinaryOp::Add, pointer, distance);
        }
        self.address_at(pointer, ty)
    }

    /// `&place` as an argument of the pointer type `ty`, valid until the current scope is left. An array gives its
    /// elements, unless the pointer is to arrays.
    pub fn place_as_pointer(&mut self, place: &Place, ty: Type) -> Value {
        let (held, target) = (self.stored_at(place).ty, self.pointer_type(ty));
        let address = self.open(place, Intent::Write);
        let Some(args) = self.cx.prelude_args(held, "Array").filter(|_| target.pointee != Some(held)) else {
            self.check_pointee(held, target);
            return self.scoped_pointer_to(address);
        };
        let unique = FuncRef { func: self.cx.prelude_func("_uniqueBuffer"), args: args.to_vec() };
        let buffer = match target.is_mutable {
            true => self.invoke(&unique, Dispatch::Direct, None, &[Operand::address(held, address)], false),
            false => self.load(address, held),
        };
        self.value_as_pointer(held, &buffer, ty)
    }

    /// Another pointer, or the elements of an array, as an argument of the pointer type `ty`.
    pub fn value_as_pointer(&mut self, from: Type, values: &[Value], ty: Type) -> Value {
        let target = self.pointer_type(ty);
        if let Some(source) = self.program.as_nullable_pointer(from) {
            source.pointee.into_iter().for_each(|pointee| self.check_pointee(pointee, target));
            return values[0];
        }
        self.check_pointee(self.cx.element_type(from), target);
        self.hold(values);
        let (buffer, first) = (self.buffer_type(from), self.int(0));
        let address = self.element_addr(buffer, values[0], first, ir::Mutability::Mutable);
        self.scoped_pointer_to(address)
    }

    fn pointer_type(&self, ty: Type) -> PointerType {
        self.program.as_nullable_pointer(ty).expect("only a pointer is converted to")
    }

    fn check_pointee(&mut self, pointee: Type, target: PointerType) {
        if target.pointee.is_none() {
            self.cx.require_swift_layout(pointee);
        }
    }

    /// Binds an `inout` parameter. If a nested function may call a closure over it, every access goes through a pointer.
    pub fn bind_inout(&mut self, local: LocalId, address: Value) {
        let binding = match self.frame().facts.shared.get(&local) {
            Some(&checks) if self.async_body.is_some() => return self.borrow_into_box(local, address, checks),
            None | Some(Checks::None) => Binding::Address(address),
            Some(_) => {
                let twin = self.b.alloc_stack(self.layout_at(address));
                let [pointer, twin] = [address, twin].map(|address| self.scoped_pointer_to(address));
                Binding::Pointer(PointerVariable { pointer, twin: Some(twin) })
            }
        };
        self.set_binding(local, binding);
    }

    /// The type that a closure holds a [`PointerVariable`] as.
    pub fn pointer_capture_type(&self, has_twin: bool) -> Type {
        let word = TupleElement { label: None, ty: self.cx.prelude_type("Int") };
        if has_twin { self.program.intern(TypeKind::Tuple(vec![word; 2])) } else { word.ty }
    }

    /// A pointer to `address` for a closure, which any later call in the outermost expression at hand may run.
    pub fn expose(&mut self, address: Value) -> Value {
        if !self.exposed.addresses.contains(&address) {
            self.exposed.addresses.push(address);
        }
        self.pointer_to(address)
    }

    /// Runs `emit`, which evaluates an expression. No closure that does not escape outlives the outermost one.
    pub fn in_expression<T>(&mut self, emit: impl FnOnce(&mut Self) -> T) -> T {
        self.exposed.depth += 1;
        let result = emit(self);
        self.exposed.depth -= 1;
        if self.exposed.depth == 0 {
            self.exposed.addresses.clear();
        }
        result
    }

    /// Goes before and after a call, which may use the pointers that closures hold.
    pub fn renew_exposures(&mut self) {
        for address in self.exposed.addresses.clone() {
            self.pointer_to(address);
        }
    }
}
