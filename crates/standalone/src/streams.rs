//! Standard output, which the program may share with C.

use std::io::{self, Write};

unsafe extern "C" {
    #[cfg_attr(target_os = "macos", link_name = "__stdoutp")]
    static stdout: *mut libc::FILE;
}

/// Writes after whatever C has printed so far.
pub struct Output;

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        flush_c_output();
        io::stdout().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        io::stdout().flush()
    }
}

pub fn flush_c_output() {
    // SAFETY: C's library sets up this stream before any program runs, and locks it for each call.
    unsafe { libc::fflush(stdout) };
}
