//! Whether a module's code is guarded.

/// Whether anyone vouches for a module. If no one does, it runs with *guards*, which turn each mistake that could crash
/// the process into a trap.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Trust {
    is_vouched: bool,
}

impl Trust {
    /// No one vouches. This is the default.
    pub const GUARDED: Self = Self { is_vouched: false };

    /// The front end vouches, so the code gets no guards and runs at full speed.
    ///
    /// # Safety
    ///
    /// Every module that is compiled with the result passes the verifier. In each of its runs, with whatever the host
    /// passes and stores and the externs give, all of this holds:
    ///
    /// 1. **Classes.** A reference is of the class that its type names, and is an object unless that type has a `?`.
    ///    The operand of a field, an element, `is_instance` or a method call is an object that has that field, element
    ///    or method.
    /// 2. **Initialisation.** A slot holds a value when it is loaded, taken, assigned or destroyed. When an object
    ///    dies, so do its fields, and as many elements as its count says.
    /// 3. **Bounds.** An element lies within its buffer's capacity, and nothing stores to that capacity.
    /// 4. **Addresses.** An address, a raw pointer or an unmanaged reference is used only while its memory is alive.
    ///    While a callee has an address, nothing else touches that memory.
    /// 5. **Division.** No divisor is zero, and no signed division overflows.
    /// 6. **Promises.** Each `[immutable]`, `relocates` and `[stack]` is true, and each extern's declaration is.
    /// 7. **Counts.** Counting that the front end wrote itself is balanced, manual retains and releases included.
    /// 8. **Externs.** The runtime's get what the Swift library would pass: above all, a string is valid UTF-8 of the
    ///    length that it says.
    /// 9. **Threads.** No two threads race on a slot.
    #[allow(unsafe_code)]
    pub const unsafe fn vouched() -> Self {
        Self { is_vouched: true }
    }

    /// Whether the code gets guards.
    pub fn is_guarded(self) -> bool {
        !self.is_vouched
    }
}
