//! What a program sees of its process: output, input, arguments, random numbers and the ways to end.

use std::time::UNIX_EPOCH;

use super::text::Text;
use crate::{Context, Externs, Stop, TrapKind};

pub(super) fn register(externs: &mut Externs) {
    externs.define("write", |context: &mut Context, text: Text| context.write(&[text.as_str().as_bytes()]));
    externs.define("write_line", |context: &mut Context, text: Text| context.write(&[text.as_str().as_bytes(), b"\n"]));
    externs.define("write_start", |context: &mut Context, text: Text| {
        context.unwritten.extend_from_slice(text.as_str().as_bytes());
        Ok(())
    });
    externs.define("flush", Context::flush);
    externs.define("wall_clock", |_: &mut Context| Ok(UNIX_EPOCH.elapsed().unwrap_or_default().as_secs_f64()));
    externs.define("cpu_clock", |_: &mut Context| {
        let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
        // SAFETY: the call writes only to `time`.
        unsafe { libc::clock_gettime(libc::CLOCK_PROCESS_CPUTIME_ID, &mut time) };
        Ok(time.tv_sec * 1_000_000 + time.tv_nsec / 1000)
    });
    externs.define("read_line", |context: &mut Context| {
        // A prompt must be seen before the program waits for its answer.
        context.flush()?;
        let line = context.read_line().unwrap_or_default();
        Text::new(context, &String::from_utf8_lossy(&line))
    });
    externs.define("argument_count", |context: &mut Context| Ok(context.arguments().len()));
    externs.define("argument", |context: &mut Context, index: usize| {
        let argument = context.arguments().get(index).cloned().unwrap_or_default();
        Text::new(context, &argument)
    });
    externs.define("random", |context: &mut Context| Ok(context.random().u64(..)));
    externs.define("exit", |_: &mut Context, status: i32| Err::<(), _>(Stop::exit(status)));
    externs.define("fail", |_: &mut Context, kind: Text, message: Text| {
        Err::<(), _>(Stop::trap(kind.as_str().parse().unwrap_or(TrapKind::Fatal), message.as_str()))
    });
}
