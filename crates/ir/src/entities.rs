//! Typed handles into the arenas of a module or a function.

use std::sync::Arc;

use cranelift_entity::entity_impl;

macro_rules! handles {
    ($($(#[$doc:meta])* $name:ident $prefix:literal;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub struct $name(u32);
        entity_impl!($name, $prefix);
    )*};
}

handles! {
    /// An SSA value of one function.
    Value "%";
    /// An instruction of one function.
    Inst "inst";
    /// A basic block of one function.
    Block "bb";
    /// A function defined in the module.
    FuncId "func";
    /// A function that the runtime or the host defines.
    ExternId "extern";
    /// A class, or a union of classes.
    ClassId "class";
    /// A stored field of a class.
    FieldId "field";
    /// The shape of a piece of memory.
    LayoutId "layout";
    /// A global variable.
    GlobalId "global";
    /// A dynamically dispatched method, which each class may implement.
    SelectorId "selector";
    /// An interned string.
    StringId "string";
    /// One of the user's instructions, as it was before any pass.
    WrittenId "written";
    /// A retain or release of naive counting.
    OperationId "operation";
}

impl ClassId {
    /// The union of all classes.
    pub const ANY: Self = Self(0);
    /// The bytes of a string: the one class whose objects the runtime itself allocates. They hold no references.
    pub const BYTES: Self = Self(1);
}

/// A name that is cheap to clone.
pub type Name = Arc<str>;
