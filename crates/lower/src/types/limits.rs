//! Refuses types that grow without end, or that are too wide to flatten.

use arclight_sema::{Type, TypeKind};

use crate::context::Lowering;

const MAX_DEPTH: usize = 128;
const MAX_NODES: usize = 10_000;
const MAX_OPEN_SHAPES: usize = 10_000;
const MAX_LEAVES: usize = 8192;

/// The measure of a type written out in full.
#[derive(Clone, Copy)]
pub struct Size {
    depth: usize,
    nodes: usize,
}

impl Lowering<'_> {
    /// Generic code that calls itself with an ever larger type fails here, before the type's name is ever built.
    pub fn check_size(&mut self, ty: Type) {
        let size = self.size(ty);
        if size.depth > MAX_DEPTH || size.nodes > MAX_NODES || self.shapes.open > MAX_OPEN_SHAPES {
            self.refuse_endless_instances();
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

    fn size(&mut self, ty: Type) -> Size {
        if let Some(&size) = self.shapes.sizes.get(&ty) {
            return size;
        }
        let parts: Vec<Type> = match self.program.kind(ty) {
            TypeKind::Nominal(_, args) => args.clone(),
            TypeKind::Tuple(elements) => elements.iter().map(|element| element.ty).collect(),
            TypeKind::Function(function) => {
                function.params.iter().map(|param| param.ty).chain([function.result]).collect()
            }
            TypeKind::Existential(existential) => existential.fixed.iter().map(|&(_, ty)| ty).collect(),
            TypeKind::Metatype(instance) => vec![*instance],
            _ => Vec::new(),
        };
        let mut size = Size { depth: 1, nodes: 1 };
        for part in parts {
            let part = self.size(part);
            size = Size { depth: size.depth.max(part.depth + 1), nodes: size.nodes.saturating_add(part.nodes) };
        }
        self.shapes.sizes.insert(ty, size);
        size
    }
}
