//! Loads and stores, each in the alias region that lets Cranelift keep the others in registers.

use arclight_runtime::abi::context;
use cranelift_codegen::ir::{AliasRegionData, InstBuilder, MemFlagsData, Type, Value};

use super::{Emitter, POINTER};

/// Memory in one region is never reached through another while it has one use.
///
/// A freed cell may change regions, which Cranelift formally forbids. But it never reorders accesses: it only drops one
/// that repeats or overwrites another at the same address value, and each allocation gives a new value. Calls and
/// atomics are barriers for all regions.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Region {
    /// The thread's context, and the tables in the program's data.
    Context,
    /// Headers, the other counts, side tables, and the links of free cells.
    Counts,
    References,
    /// The tags of a guarded run.
    Tags,
    /// The slots that hold scalars of this type.
    Scalars(Type),
}

impl Region {
    pub(super) fn of(ty: arclight_ir::Type) -> Self {
        if ty.reference().is_some() { Self::References } else { Self::Scalars(super::machine_type(ty)) }
    }

    fn description(self) -> &'static str {
        match self {
            Self::Context => "context",
            Self::Counts => "counts",
            Self::References => "references",
            Self::Tags => "tags",
            Self::Scalars(_) => "scalars",
        }
    }
}

impl Emitter<'_> {
    /// Aligned and unable to trap, so an unused load may go. Never `readonly` or `can_move`, with which Cranelift would
    /// lift a load above the check that guards it.
    pub(super) fn flags(&mut self, region: Region) -> MemFlagsData {
        self.unaligned_flags(region).with_aligned()
    }

    /// The same for a vector, which starts at any element.
    pub(super) fn unaligned_flags(&mut self, region: Region) -> MemFlagsData {
        let region =
            if self.has_pointers && matches!(region, Region::Scalars(_)) { Region::References } else { region };
        let data = AliasRegionData { user_id: self.regions.len() as u32, description: region.description().into() };
        let alias = *self.regions.entry(region).or_insert_with(|| self.builder.func.dfg.alias_regions.insert(data));
        MemFlagsData::new().with_notrap().with_alias_region(Some(alias))
    }

    pub(super) fn word(&mut self, word: i64) -> Value {
        self.ins().iconst(POINTER, word)
    }

    pub(super) fn offset(&mut self, base: Value, offset: i64) -> Value {
        if offset == 0 { base } else { self.ins().iadd_imm_s(base, offset) }
    }

    pub(super) fn load(&mut self, region: Region, ty: Type, base: Value, offset: impl TryInto<i32>) -> Value {
        let flags = self.flags(region);
        self.ins().load(ty, flags, base, narrow(offset))
    }

    pub(super) fn store(&mut self, region: Region, value: Value, base: Value, offset: impl TryInto<i32>) {
        let flags = self.flags(region);
        self.ins().store(flags, value, base, narrow(offset));
    }

    pub(super) fn load_count(&mut self, base: Value, offset: usize) -> Value {
        self.load(Region::Counts, POINTER, base, offset)
    }

    pub(super) fn store_count(&mut self, word: i64, base: Value, offset: usize) {
        let word = self.word(word);
        self.store(Region::Counts, word, base, offset);
    }

    /// Adds to a count that no other thread touches, and gives the sum.
    pub(super) fn add_count(&mut self, base: Value, offset: usize, step: i64) -> Value {
        let old = self.load_count(base, offset);
        let new = self.ins().iadd_imm_s(old, step);
        self.store(Region::Counts, new, base, offset);
        new
    }

    /// Read afresh for each use: a copy kept across the function would take a second register.
    pub(super) fn context(&mut self) -> Value {
        self.ins().get_pinned_reg(POINTER)
    }

    pub(super) fn load_context(&mut self, ty: Type, offset: usize) -> Value {
        let context = self.context();
        self.load(Region::Context, ty, context, offset)
    }

    pub(super) fn store_context(&mut self, value: Value, offset: usize) {
        let context = self.context();
        self.store(Region::Context, value, context, offset);
    }

    /// A base and an offset that together point at this offset of the program's data.
    pub(super) fn data(&mut self, offset: i64) -> (Value, i64) {
        if self.plan.threaded {
            (self.load_context(POINTER, context::DATA), offset)
        } else {
            (self.context(), context::INLINE_DATA as i64 + offset)
        }
    }

    pub(super) fn data_address(&mut self, offset: i64) -> Value {
        let (base, offset) = self.data(offset);
        self.offset(base, offset)
    }

    /// The word that lies `bytes` into the table at this offset of the program's data.
    pub(super) fn load_table(&mut self, table: i64, bytes: Value) -> Value {
        let (base, offset) = self.data(table);
        let cell = self.ins().iadd(base, bytes);
        self.load(Region::Context, POINTER, cell, offset)
    }
}

fn narrow(offset: impl TryInto<i32>) -> i32 {
    offset.try_into().ok().expect("the plan limits sizes")
}
