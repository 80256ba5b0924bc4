//! Appends instructions to a function, working out their result types.

use crate::*;

/// Builds one function's body. The module is passed to the methods that need it, so that a front end can go on adding
/// to the module meanwhile.
///
/// Every block must be able to reach a `return` or a `trap`, where lifetimes end. An endless loop therefore keeps an
/// exit that it never takes, as in `cond_br true, body, exit`.
pub struct Builder {
    /// The function so far.
    pub function: Function,
    /// The source position of the next instructions.
    pub span: Span,
    block: Block,
}

impl Builder {
    /// Starts in the entry block of `function`.
    pub fn new(function: Function) -> Self {
        Self { block: function.entry(), span: function.span, function }
    }

    /// Appends to the unfinished `block` of an existing function.
    pub fn extend<T>(function: &mut Function, block: Block, span: Span, build: impl FnOnce(&mut Self) -> T) -> T {
        let stand_in = Function::new(function.name.clone(), Signature::default(), span);
        let mut builder = Self { function: std::mem::replace(function, stand_in), span, block };
        let outcome = build(&mut builder);
        *function = builder.function;
        outcome
    }

    /// The function, without the blocks that the entry cannot reach. Those need no terminator.
    pub fn finish(mut self) -> Function {
        self.function.remove_unreachable_blocks();
        self.function
    }

    /// A new block with parameters of these types.
    pub fn block(&mut self, params: &[Type]) -> Block {
        let block = self.function.add_block();
        for &ty in params {
            self.function.add_param(block, Param::owned(ty));
        }
        block
    }

    /// Continues at the end of `block`, and gives its parameters.
    pub fn switch_to(&mut self, block: Block) -> Values {
        self.block = block;
        self.function.blocks[block].params.as_slice().into()
    }

    /// The block that instructions go to.
    pub fn current_block(&self) -> Block {
        self.block
    }

    /// Records the source variable that `value` is, or is the address of.
    pub fn name(&mut self, value: Value, name: impl Into<Name>) {
        self.function.values[value].name = Some(name.into());
    }

    /// Appends any instruction.
    pub fn emit(&mut self, op: Op, args: &[Value], result_types: &[Type]) -> Inst {
        let inst = self.function.make_inst(op, args, result_types, self.span);
        self.function.blocks[self.block].insts.push(inst);
        inst
    }

    /// Appends an instruction with one result.
    pub fn value(&mut self, op: Op, args: &[Value], ty: Type) -> Value {
        let inst = self.emit(op, args, &[ty]);
        self.function.result(inst)
    }

    /// Appends an instruction with no result.
    pub fn effect(&mut self, op: Op, args: &[Value]) {
        self.emit(op, args, &[]);
    }

    /// A constant; see [`Op::Const`].
    pub fn constant(&mut self, ty: Type, bits: i64) -> Value {
        let spare_bits = ty.int_bits().filter(|&width| width > 1).map_or(0, |width| 64 - width);
        self.value(Op::Const(bits << spare_bits >> spare_bits), &[], ty)
    }

    /// A wrapping, bitwise or floating-point operation.
    pub fn binary(&mut self, op: BinaryOp, a: Value, b: Value) -> Value {
        self.value(Op::Binary(op), &[a, b], self.function.ty(a))
    }

    /// Arithmetic that traps on overflow.
    pub fn checked(&mut self, op: CheckedOp, a: Value, b: Value) -> Value {
        self.value(Op::Checked(op), &[a, b], self.function.ty(a))
    }

    /// A comparison.
    pub fn compare(&mut self, comparison: Comparison, a: Value, b: Value) -> Value {
        self.value(Op::Compare(comparison), &[a, b], Type::Bool)
    }

    /// A new object, whose fields are still to be initialised.
    pub fn alloc_ref(&mut self, class: ClassId) -> Value {
        self.value(Op::AllocRef(class, Placement::Heap), &[], Type::object(class))
    }

    /// An uninitialised variable.
    pub fn alloc_stack(&mut self, layout: LayoutId) -> Value {
        self.value(Op::AllocStack, &[], Type::Addr(layout))
    }

    /// The address of a global.
    pub fn global_addr(&mut self, module: &Module, global: GlobalId) -> Value {
        self.value(Op::GlobalAddr(global), &[], Type::Addr(module.globals[global].layout))
    }

    /// The address of an object's field.
    pub fn field_addr(&mut self, module: &Module, object: Value, field: FieldId) -> Value {
        self.value(Op::RefElementAddr(field, Mutability::Mutable), &[object], Type::Addr(module.fields[field].layout))
    }

    /// The address of a record's part.
    pub fn part_addr(&mut self, module: &Module, record: Value, index: usize) -> Value {
        let layout = self.function.ty(record).pointee().expect("the address of a record");
        self.value(Op::StructElementAddr(index as u32), &[record], Type::Addr(module.parts(layout)[index].1))
    }

    /// Reads a field that is one slot.
    pub fn load_field(&mut self, module: &Module, object: Value, field: FieldId) -> Value {
        let address = self.field_addr(module, object, field);
        self.value(Op::Load, &[address], module.slot_type(module.fields[field].layout).expect("a field of one slot"))
    }

    /// A new object, with one value for each of its fields, the root class's first.
    pub fn new_object(&mut self, module: &Module, class: ClassId, values: &[Value]) -> Value {
        let object = self.alloc_ref(class);
        for (field, &value) in module.all_fields(class).into_iter().zip(values) {
            let address = self.field_addr(module, object, field);
            self.effect(Op::Init, &[value, address]);
        }
        object
    }

    /// Traps with `message` unless the flag is set.
    pub fn require(&mut self, module: &mut Module, flag: Value, kind: TrapKind, message: &str) {
        let yes = self.constant(Type::Bool, 1);
        let fails = self.binary(BinaryOp::Xor, flag, yes);
        self.effect(Op::CondFail(kind, module.intern(message)), &[fails]);
    }

    /// Calls the function, method or extern that `op` names.
    pub fn call(&mut self, module: &Module, op: Op, args: &[Value]) -> Values {
        let signature = module.callee_signature(op).expect("a call instruction");
        let types: Vec<_> = signature.results.iter().map(|result| result.ty).collect();
        let inst = self.emit(op, args, &types);
        self.function.insts[inst].results.clone()
    }

    /// Ends the block with any terminator.
    pub fn terminate(&mut self, op: Op, args: &[Value], edges: Vec<Edge>) {
        let inst = self.emit(op, args, &[]);
        self.function.insts[inst].edges = edges;
    }

    /// Jumps to `target`.
    pub fn br(&mut self, target: Block, args: &[Value]) {
        self.terminate(Op::Br, &[], vec![Edge::new(target, args)]);
    }

    /// Branches on a flag.
    pub fn cond_br(&mut self, flag: Value, then: impl Into<Edge>, otherwise: impl Into<Edge>) {
        self.terminate(Op::CondBr, &[flag], vec![then.into(), otherwise.into()]);
    }

    /// Returns from the function.
    pub fn ret(&mut self, results: &[Value]) {
        self.effect(Op::Return, results);
    }
}
