//! Builds programs with `swiftc`, if it is on the path.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use crate::{input, read, scratch, stem};

static VERSION: LazyLock<Option<Vec<u8>>> =
    LazyLock::new(|| Some(Command::new("swiftc").arg("--version").output().ok()?.stdout));

/// The object file of `count_retains.c`, if there is a C compiler.
static COUNTER: LazyLock<Option<PathBuf>> = LazyLock::new(|| {
    let object = scratch("count_retains.o");
    let mut cc = Command::new("cc");
    cc.args(["-O2", "-fPIC", "-c"]).arg(input("count_retains.c")).arg("-o").arg(&object);
    cc.status().ok()?.success().then_some(object)
});

/// The command that compiles `source` to `binary`.
pub fn command(source: &Path, binary: &Path, flags: &[&str]) -> Option<Command> {
    VERSION.as_ref()?;
    let mut swiftc = Command::new("swiftc");
    swiftc.args(["-suppress-warnings", "-module-name", "main"]).arg(source).arg("-o").arg(binary).args(flags);
    Some(swiftc)
}

/// The program as `swiftc -O` builds it.
pub fn optimized(source: &Path) -> Option<Command> {
    build(source, &["-O"])
}

/// The program without its safety checks, with mimalloc, and with plain counts unless it has threads.
pub fn tuned(source: &Path, is_threaded: bool) -> Option<Command> {
    let unchecked = ["-Ounchecked", "-wmo", "-enforce-exclusivity=unchecked"];
    let counts: &[&str] = if is_threaded { &[] } else { &["-Xfrontend", "-assume-single-threaded"] };
    build(source, &[&unchecked[..], counts, &["-Xlinker", "--no-as-needed", "-lmimalloc"]].concat())
}

/// The program as `swiftc -O` builds it, with one more line of output: the number of its retains.
pub fn counting(source: &Path) -> Option<Command> {
    let wraps = ["-Xlinker", "--wrap=swift_weakLoadStrong", "-Xlinker", "--wrap=swift_unownedRetainStrong"];
    build(source, &[&["-O", COUNTER.as_ref()?.to_str()?][..], &wraps].concat())
}

/// If the build fails, as it does where mimalloc is missing, `swiftc` has said why and the figure is left out.
fn build(source: &Path, flags: &[&str]) -> Option<Command> {
    let mut hasher = DefaultHasher::new();
    (VERSION.as_ref()?, read(source), read(&input("count_retains.c")), flags).hash(&mut hasher);
    let binary = scratch(&format!("{}-{:016x}", stem(source), hasher.finish()));
    (binary.exists() || command(source, &binary, flags)?.status().ok()?.success()).then(|| Command::new(binary))
}
