//! The operations under the library's unsafe pointers.

use arclight_ir::{ClassId, Op, Values};
use smallvec::smallvec;

use super::Builtin;
use crate::emit::Emitter;

impl Emitter<'_, '_> {
    pub(super) fn pointer_builtin(&mut self, operation: &str, call: &Builtin) -> Values {
        let pointee = call.types[0];
        match operation {
            "to" => return smallvec![self.pointer_to(call.word(0))],
            "take" => {
                let address = self.address_at(call.word(0), pointee);
                return self.take(address, pointee);
            }
            "stride" | "alignment" => {
                let extent = self.cx.stored_extent(pointee);
                return smallvec![self.int(if operation == "stride" { extent.size } else { extent.align } as i64)];
            }
            "initialize" => {
                let address = self.address_at(call.word(0), pointee);
                self.hand_on(call.operands[1].hold);
                self.store(Op::Init, address, &call.operands[1].values);
            }
            "move" => {
                let [target, source] = [0, 1].map(|index| self.address_at(call.word(index), pointee));
                self.b.effect(Op::MoveElements, &[target, source, call.word(2)]);
            }
            "observe" => {
                for &value in &call.operands[0].values {
                    if self.b.function.ty(value).strong_class().is_some_and(|class| class != ClassId::BYTES) {
                        let is_object = self.is_object(value);
                        self.when(is_object, |this| {
                            [Op::ManualRetain, Op::ManualRelease].into_iter().for_each(|op| this.b.effect(op, &[value]))
                        });
                    }
                }
            }
            "require_swift_layout" => self.cx.require_swift_layout(pointee),
            _ => panic!("the prelude names an unknown builtin, {}", call.name),
        }
        Values::new()
    }
}
