//! Functions: blocks of instructions over SSA values.

use cranelift_entity::PrimaryMap;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use strum::{EnumString, IntoStaticStr};

use crate::op::choices;
use crate::{Block, ClassId, Comparison, Inst, Name, Op, Origin, Ownership, Remark, Signature, Span, Type, Value};

/// A short list of values.
pub type Values = SmallVec<[Value; 4]>;

/// A function's declaration and body.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Function {
    /// Unique in the module. For a user's function, its name in the source, such as `List.append(_:)`.
    pub name: Name,
    /// Where it is declared; [`Span::LIBRARY`] for a library or generated function.
    pub span: Span,
    /// Its parameters, which match the entry block's, and its results.
    pub signature: Signature,
    /// What the source asks of the inliner.
    pub inline: Inline,
    /// The front end's promise that the function only moves a container's contents to a new one, as when an array grows:
    /// its first result holds all that its first parameter held, and it frees nothing but that parameter's own object.
    pub relocates: bool,
    /// The blocks that make up the body, entry first. No edge leads to the entry. Blocks not listed here are garbage.
    pub order: Vec<Block>,
    /// Every block ever made.
    pub blocks: PrimaryMap<Block, BlockData>,
    /// Every instruction ever made. Those in no listed block are garbage.
    pub insts: PrimaryMap<Inst, InstData>,
    /// Every value ever made.
    pub values: PrimaryMap<Value, ValueData>,
    /// For a guaranteed value, the owned values of this function that it borrows from, if there are any.
    pub owners: FxHashMap<Value, Values>,
    /// Why each counting operation is there.
    pub remarks: FxHashMap<Inst, Remark>,
}

choices! {
    /// A request to the inliner.
    Inline { Auto, Always, Never }
}

/// A basic block.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct BlockData {
    /// The values that each incoming edge supplies.
    pub params: Vec<Value>,
    /// The instructions. The last, and only the last, is a terminator.
    pub insts: Vec<Inst>,
}

/// An instruction.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct InstData {
    /// What it does.
    pub op: Op,
    /// Its operands, apart from those on edges.
    pub args: Values,
    /// The values that it defines.
    pub results: Values,
    /// Where a terminator may go.
    pub edges: Vec<Edge>,
    /// The source that it came from.
    pub span: Span,
    /// Which of the user's instructions it stands for, if remarks are on.
    pub origin: Origin,
}

/// A jump to a block, with a value for each of its parameters.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edge {
    /// The block jumped to.
    pub target: Block,
    /// The values of its parameters.
    pub args: Values,
}

impl Edge {
    /// An edge to `target` that passes `args`.
    pub fn new(target: Block, args: &[Value]) -> Self {
        Self { target, args: args.into() }
    }
}

impl From<Block> for Edge {
    fn from(target: Block) -> Self {
        Self::new(target, &[])
    }
}

/// An SSA value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ValueData {
    /// Its type.
    pub ty: Type,
    /// Whether it holds a count.
    pub ownership: Ownership,
    /// Where it comes from.
    pub def: Def,
    /// The source variable that it is, or is the address of.
    pub name: Option<Name>,
}

/// Where a value is defined.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Def {
    /// As a result of this instruction.
    Result(Inst),
    /// As a parameter of this block.
    Param(Block),
}

impl InstData {
    /// All operands, those on edges included.
    #[inline]
    pub fn operands(&self) -> impl Iterator<Item = Value> + '_ {
        self.args.iter().chain(self.edges.iter().flat_map(|edge| &edge.args)).copied()
    }

    /// All operands, those on edges included.
    #[inline]
    pub fn operands_mut(&mut self) -> impl Iterator<Item = &mut Value> {
        self.args.iter_mut().chain(self.edges.iter_mut().flat_map(|edge| &mut edge.args))
    }
}

impl Function {
    /// A function whose body is an empty entry block with the signature's parameters.
    pub fn new(name: impl Into<Name>, signature: Signature, span: Span) -> Self {
        let mut function = Self::without_body(name.into(), Signature::default(), span);
        let entry = function.add_block();
        for &param in &signature.params {
            function.add_param(entry, param);
        }
        function.signature = signature;
        function
    }

    /// A copy of all but the body. It does not even have an entry block.
    pub fn declaration(&self) -> Self {
        let Self { inline, relocates, .. } = *self;
        Self { inline, relocates, ..Self::without_body(self.name.clone(), self.signature.clone(), self.span) }
    }

    fn without_body(name: Name, signature: Signature, span: Span) -> Self {
        Self {
            name,
            span,
            signature,
            inline: Inline::Auto,
            relocates: false,
            order: Vec::new(),
            blocks: PrimaryMap::new(),
            insts: PrimaryMap::new(),
            values: PrimaryMap::new(),
            owners: FxHashMap::default(),
            remarks: FxHashMap::default(),
        }
    }

    /// The block where the function starts.
    #[inline]
    pub fn entry(&self) -> Block {
        self.order[0]
    }

    /// The function's parameters.
    #[inline]
    pub fn params(&self) -> &[Value] {
        &self.blocks[self.entry()].params
    }

    /// The type of `value`.
    #[inline]
    pub fn ty(&self, value: Value) -> Type {
        self.values[value].ty
    }

    /// The ownership of `value`.
    #[inline]
    pub fn ownership(&self, value: Value) -> Ownership {
        self.values[value].ownership
    }

    /// The instruction that defines `value`, unless it is a block parameter.
    #[inline]
    pub fn def_inst(&self, value: Value) -> Option<&InstData> {
        match self.values[value].def {
            Def::Result(inst) => Some(&self.insts[inst]),
            Def::Param(_) => None,
        }
    }

    /// The constant that `value` is, if it is one.
    #[inline]
    pub fn constant(&self, value: Value) -> Option<i64> {
        if let Op::Const(bits) = self.def_inst(value)?.op { Some(bits) } else { None }
    }

    /// The comparison that is true exactly when `flag` is `holds`, with its operands.
    pub fn comparison(&self, flag: Value, holds: bool) -> Option<(Comparison, Value, Value)> {
        let data = self.def_inst(flag)?;
        let (Op::Compare(comparison), &[a, b]) = (data.op, &data.args[..]) else { return None };
        if holds { Some((comparison, a, b)) } else { comparison.opposite(a, b) }
    }

    /// What an address points into: an object, a stack slot, a global's address or an address parameter. Any other
    /// value is its own base.
    #[inline]
    pub fn base(&self, mut value: Value) -> Value {
        while let Some(projection) = self.def_inst(value).filter(|data| data.op.is_projection()) {
            value = projection.args[0];
        }
        value
    }

    /// The class of an object that this function itself makes or names.
    #[inline]
    pub fn exact_class(&self, object: Value) -> Option<ClassId> {
        match self.def_inst(object)?.op {
            Op::AllocRef(class, _) | Op::StaticRef(class) => Some(class),
            _ => None,
        }
    }

    /// The last instruction of a finished block.
    #[inline]
    pub fn terminator(&self, block: Block) -> Inst {
        *self.blocks[block].insts.last().expect("a finished block has a terminator")
    }

    /// The edges that leave a finished block.
    #[inline]
    pub fn edges(&self, block: Block) -> &[Edge] {
        &self.insts[self.terminator(block)].edges
    }

    /// Every instruction of the body, in order.
    #[inline]
    pub fn body(&self) -> impl Iterator<Item = (Inst, &InstData)> {
        self.order.iter().flat_map(|&block| &self.blocks[block].insts).map(|&inst| (inst, &self.insts[inst]))
    }

    /// The first result of `inst`.
    #[inline]
    pub fn result(&self, inst: Inst) -> Value {
        self.insts[inst].results[0]
    }

    /// The value whose lifetime `inst` ends, if it is an `end_lifetime`.
    #[inline]
    pub fn marked_by(&self, inst: Inst) -> Option<Value> {
        (self.insts[inst].op == Op::EndLifetime).then(|| self.insts[inst].args[0])
    }

    /// The owned values that keep `value` alive: itself, or those that it borrows from.
    pub fn owners_of(&self, value: Value) -> Values {
        match self.ownership(value) {
            Ownership::Owned => Values::from_slice(&[value]),
            _ => self.owners.get(&value).cloned().unwrap_or_default(),
        }
    }

    /// The reference that the branch ending `block` has shown to be no object when it takes its `index`th edge.
    pub fn nil_on_edge(&self, block: Block, index: usize) -> Option<Value> {
        let branch = &self.insts[self.terminator(block)];
        let test = self.def_inst(*branch.args.first().filter(|_| branch.op == Op::CondBr)?)?;
        match (test.op, index, &test.args[..]) {
            (Op::IsObject, 1, &[reference]) => Some(reference),
            (Op::Compare(Comparison::Eq), 0, &[a, b]) | (Op::Compare(Comparison::Ne), 1, &[a, b]) => {
                self.constant(b).and(Some(a)).or(self.constant(a).and(Some(b)))
            }
            _ => None,
        }
    }
}
