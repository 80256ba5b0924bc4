//! The stacks that generated code runs on, and the jumps onto and off them.
//!
//! Generated code has no unwind tables, so a trap leaves by restoring the host's registers. The frames that it drops
//! own nothing: they are generated code and, innermost, one call of [`Context::serve`].

use std::arch::naked_asm;
use std::io;

use memmap2::{MmapMut, MmapOptions};

use crate::abi::WORD;
use crate::{Context, Stop, TrapKind, limits};

/// How deep a program may recurse, unless the process is short of memory. Only the pages that it touches take memory.
const MAX_DEPTH: usize = 256 << 20;
/// A stack is a whole number of these, which is the unit of the message when it overflows.
const MEGABYTE: usize = 1 << 20;
/// Below this depth, objects are destroyed with an explicit stack.
const DESTROY_BYTES: usize = 4 << 20;
/// Room under the deepest frame for the runtime, externs and observers.
const HOST_BYTES: usize = 2 << 20;
const GUARD_BYTES: usize = 64 << 10;
/// How many frames a trap reports.
const MAX_CALLERS: usize = 1024;

/// One thread's memory: a guard, the stack, and above it room for the context and what follows it.
pub(crate) struct Stack {
    mapping: MmapMut,
    /// Where the stack starts, growing down, and where the context is.
    pub top: usize,
    depth: usize,
}

impl Stack {
    /// The stack of a run's first thread. A runaway recursion must reach its end before the system kills the process.
    pub fn new(unchecked_bytes: usize, bytes_above: usize) -> io::Result<Self> {
        Self::with_depth(depth(8), unchecked_bytes, bytes_above)
    }

    /// There may be many of these, so each takes a smaller share of a limited address space.
    pub fn for_worker(unchecked_bytes: usize) -> io::Result<Self> {
        Self::with_depth(worker_depth(), unchecked_bytes, size_of::<Context>())
    }

    /// How many workers' stacks fit in a quarter of the address space, which leaves the rest to the heap.
    pub fn room_for_workers() -> usize {
        (limits::address_space() / 4 / (worker_depth() + HOST_BYTES)).max(1)
    }

    fn with_depth(depth: usize, unchecked_bytes: usize, bytes_above: usize) -> io::Result<Self> {
        let below = (GUARD_BYTES + HOST_BYTES + unchecked_bytes + depth).next_multiple_of(GUARD_BYTES);
        let mut mapping = MmapOptions::new().len(below + bytes_above).no_reserve_swap().map_anon()?;
        let start = mapping.as_mut_ptr();
        // SAFETY: the guard is the start of a mapping that is ours and unused.
        if unsafe { libc::mprotect(start.cast(), GUARD_BYTES, libc::PROT_NONE) } != 0 {
            return Err(io::Error::last_os_error());
        }
        Ok(Self { mapping, top: start as usize + below, depth })
    }

    /// The addresses that frames can have.
    pub fn frames(&self) -> std::ops::Range<usize> {
        self.mapping.as_ptr() as usize..self.top
    }

    pub fn limit(&self) -> usize {
        self.top - self.depth
    }

    pub fn destroy_limit(&self) -> usize {
        self.top - DESTROY_BYTES.min(self.depth / 4)
    }
}

/// The depth of a stack that may take one in `parts` of the address space.
fn depth(parts: usize) -> usize {
    let affordable = (limits::address_space() / parts).min(limits::memory() / 4);
    affordable.clamp(MEGABYTE, MAX_DEPTH) / MEGABYTE * MEGABYTE
}

fn worker_depth() -> usize {
    depth(512)
}

impl Context {
    pub(crate) fn stack_overflow(&self) -> Stop {
        let depth = std::ptr::from_ref(self).addr() - self.stack_limit;
        Stop::trap(TrapKind::Stack, format!("the stack passed its limit of {} MB", depth / MEGABYTE))
    }
}

/// The return addresses of the innermost frames.
///
/// # Safety
///
/// `frame` is zero, or the frame pointer of generated code that is still running.
pub(crate) unsafe fn callers(mut frame: usize) -> Vec<usize> {
    let mut callers = Vec::new();
    while frame != 0 && callers.len() < MAX_CALLERS {
        // SAFETY: on both targets a frame pointer points at the caller's and then the return address. Only generated
        // code lies between here and `enter`, which ends the chain with zero.
        unsafe {
            callers.push(*((frame + WORD) as *const usize));
            frame = *(frame as *const usize);
        }
    }
    callers
}

/// Saves the host's registers, pins `context`, and calls `code` on the stack that lies just below the context.
/// Returns when `code` does, or when [`leave`] is called.
#[unsafe(naked)]
pub(crate) unsafe extern "C" fn enter(context: *mut Context, code: usize) {
    #[cfg(target_arch = "x86_64")]
    naked_asm!(
        "push rbp", "push rbx", "push r12", "push r13", "push r14", "push r15",
        "mov [rdi + {host_stack}], rsp",
        "mov r15, rdi", "mov rsp, rdi", "xor ebp, ebp",
        "call rsi",
        "mov rdi, r15", "jmp {leave}",
        host_stack = const std::mem::offset_of!(Context, host_stack), leave = sym leave,
    );
    #[cfg(target_arch = "aarch64")]
    naked_asm!(
        "stp x29, x30, [sp, #-160]!",
        "stp x19, x20, [sp, #16]", "stp x21, x22, [sp, #32]", "stp x23, x24, [sp, #48]",
        "stp x25, x26, [sp, #64]", "stp x27, x28, [sp, #80]",
        "stp d8, d9, [sp, #96]", "stp d10, d11, [sp, #112]", "stp d12, d13, [sp, #128]", "stp d14, d15, [sp, #144]",
        "mov x9, sp", "str x9, [x0, #{host_stack}]",
        "mov x21, x0", "mov sp, x0", "mov x29, xzr",
        "blr x1",
        "mov x0, x21", "b {leave}",
        host_stack = const std::mem::offset_of!(Context, host_stack), leave = sym leave,
    );
}

/// Returns from the [`enter`], or the [`switch`], that last ran the code of `context`.
#[unsafe(naked)]
pub(crate) unsafe extern "C" fn leave(context: *mut Context) -> ! {
    #[cfg(target_arch = "x86_64")]
    naked_asm!(
        "mov rsp, [rdi + {host_stack}]",
        "jmp {restore}",
        host_stack = const std::mem::offset_of!(Context, host_stack), restore = sym restore,
    );
    #[cfg(target_arch = "aarch64")]
    naked_asm!(
        "ldr x9, [x0, #{host_stack}]", "mov sp, x9",
        "b {restore}",
        host_stack = const std::mem::offset_of!(Context, host_stack), restore = sym restore,
    );
}

/// Swaps sides. On the stack of `context`, it pauses that code and returns from the [`enter`] or the `switch` that ran
/// it. Called from outside, it lets the paused code go on, and returns when that pauses again or ends.
///
/// The side that is not running keeps its registers on its own stack, in the same layout as `enter`'s.
#[unsafe(naked)]
pub(crate) unsafe extern "C" fn switch(context: *mut Context) {
    #[cfg(target_arch = "x86_64")]
    naked_asm!(
        "push rbp", "push rbx", "push r12", "push r13", "push r14", "push r15",
        "mov rax, [rdi + {host_stack}]", "mov [rdi + {host_stack}], rsp", "mov rsp, rax",
        "jmp {restore}",
        host_stack = const std::mem::offset_of!(Context, host_stack), restore = sym restore,
    );
    #[cfg(target_arch = "aarch64")]
    naked_asm!(
        "stp x29, x30, [sp, #-160]!",
        "stp x19, x20, [sp, #16]", "stp x21, x22, [sp, #32]", "stp x23, x24, [sp, #48]",
        "stp x25, x26, [sp, #64]", "stp x27, x28, [sp, #80]",
        "stp d8, d9, [sp, #96]", "stp d10, d11, [sp, #112]", "stp d12, d13, [sp, #128]", "stp d14, d15, [sp, #144]",
        "ldr x10, [x0, #{host_stack}]", "mov x9, sp", "str x9, [x0, #{host_stack}]", "mov sp, x10",
        "b {restore}",
        host_stack = const std::mem::offset_of!(Context, host_stack), restore = sym restore,
    );
}

/// Takes the registers that [`enter`] or [`switch`] saved off the stack, and returns to whoever called that.
#[unsafe(naked)]
unsafe extern "C" fn restore() -> ! {
    #[cfg(target_arch = "x86_64")]
    naked_asm!("pop r15", "pop r14", "pop r13", "pop r12", "pop rbx", "pop rbp", "ret");
    #[cfg(target_arch = "aarch64")]
    naked_asm!(
        "ldp x19, x20, [sp, #16]",
        "ldp x21, x22, [sp, #32]",
        "ldp x23, x24, [sp, #48]",
        "ldp x25, x26, [sp, #64]",
        "ldp x27, x28, [sp, #80]",
        "ldp d8, d9, [sp, #96]",
        "ldp d10, d11, [sp, #112]",
        "ldp d12, d13, [sp, #128]",
        "ldp d14, d15, [sp, #144]",
        "ldp x29, x30, [sp], #160",
        "ret",
    );
}
