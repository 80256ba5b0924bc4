//! Refuses types that grow without end, or that are too wide to flatten.

use arclight_sema::Type;

use crate::context::Lowering;

const MAX_OPEN_SHAPES: usize = 10_000;
const MAX_LEAVES: usize = 8192;

impl Lowering<'_> {
    /// Generic code that calls itself with an ever larger type fails here, before the type's name is ever built.
    pub fn check_size(&self, ty: Type) {
        if self.program.is_oversized(ty) {
            self.refuse_endless_instances();
        }
        if self.shapes.open > MAX_OPEN_SHAPES {
            self.refuse(
                format!("types that hold one another more than {MAX_OPEN_SHAPES} levels deep are not supported"),
                "hold one of them as an existential such as 'Any'",
            );
        }
    }

    pub fn refuse_endless_instances(&self) -> ! {
        self.refuse(
            "generic code that uses itself with ever larger types is not supported".into(),
            "each use of generic code is compiled for its own types; pass an existential such as 'Any' instead",
        )
    }

    pub(super) fn check_width(&self, ty: Type, leaves: usize) {
        if leaves > MAX_LEAVES {
            let name = self.program.display_type(ty);
            self.refuse(
                format!("'{name}' holds more than {MAX_LEAVES} values inline, which is not supported"),
                "keep some of them in an array or a class",
            );
        }
    }
}
