//! Dynamic exclusivity, inline while an address has its entry in the table of open accesses to itself.

use arclight_ir::Access;
use arclight_runtime::abi::{Entry, access, context};
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{InstBuilder, Value};

use super::memory::Region;
use super::{Emitter, POINTER};

impl Emitter<'_> {
    pub(super) fn check_access(&mut self, address: Value, kind: Access) {
        let slow = if kind == Access::Read { Entry::CheckRead } else { Entry::CheckModify };
        if !self.is_hot {
            self.call_entry(slow, &[address]);
            return;
        }
        let (_, entry) = self.access_entry(address);
        let may_conflict = match kind {
            Access::Read => self.ins().band_imm_s(entry, access::MODIFY as i64),
            Access::Modify => entry,
        };
        self.when_rare(may_conflict, |this| this.call_rarely(slow, address));
    }

    pub(super) fn begin_access(&mut self, address: Value, kind: Access) {
        let (slow, flag) =
            if kind == Access::Read { (Entry::BeginRead, 0) } else { (Entry::BeginModify, access::MODIFY) };
        let (cell, entry) = self.access_entry(address);
        let open = |this: &mut Self| {
            let doubled = this.ins().iadd(address, address);
            let entry = this.offset(doubled, flag as i64);
            this.store(Region::Context, entry, cell, context::ACCESSES);
        };
        self.either(entry, |this| this.call_rarely(slow, address), open);
    }

    pub(super) fn end_access(&mut self, address: Value) {
        let (cell, entry) = self.access_entry(address);
        let has_spilled = self.ins().icmp_imm_s(IntCC::Equal, entry, access::SPILLED as i64);
        let close = |this: &mut Self| {
            let empty = this.word(0);
            this.store(Region::Context, empty, cell, context::ACCESSES);
        };
        self.either(has_spilled, |this| this.call_rarely(Entry::EndAccess, address), close);
    }

    /// Where the address's entry is, less the table's offset, and what it holds.
    fn access_entry(&mut self, address: Value) -> (Value, Value) {
        let (context, index) = (self.context(), self.ins().band_imm_s(address, access::INDEX_MASK as i64));
        let cell = self.ins().iadd(context, index);
        (cell, self.load(Region::Context, POINTER, cell, context::ACCESSES))
    }
}
