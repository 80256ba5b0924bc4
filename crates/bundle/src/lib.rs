//! Puts the static library `arclight-standalone` into `arclight-link`, so that an installed Arclight needs no other file.
//!
//! Cargo builds that library as it builds any dependency: once, for the same target and profile, from whatever source.
//! But stable Cargo has no way to ask where a dependency's static library is, and a build script runs before it exists.
//! A macro runs late enough, and within `rustc`, whose command line names the `rlib` that lies beside it.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use proc_macro::{Literal, TokenStream, TokenTree};

const CRATE: &str = "arclight_standalone";
/// The function from which all that an object file may need is reached.
const ROOT: &str = "arclight_interface";
/// Rust leaves LLVM's bitcode in its objects, which would be most of the result.
const LINKER_SCRIPT: &str = "SECTIONS { /DISCARD/ : { *(.llvmbc) *(.llvmcmd) } }";

/// The bytes of the library, as a `&[u8]`. There are none where no code is made, as under `cargo check`.
#[proc_macro]
pub fn runtime_library(_: TokenStream) -> TokenStream {
    let rustc = Rustc(env::args().collect());
    let expression = match rustc.library() {
        Some(whole) => match rustc.trimmed(&whole) {
            // Cargo would take an included file that is newer than the start of this build for a change.
            Some(bytes) => return TokenTree::from(Literal::byte_string(&bytes)).into(),
            None => format!("include_bytes!({whole:?})"),
        },
        None => "&[]".to_owned(),
    };
    expression.parse().expect("it is an expression")
}

/// The command line of the compiler that is running this macro.
struct Rustc(Vec<String>);

impl Rustc {
    fn library(&self) -> Option<PathBuf> {
        let rlib = self.values("--extern", &format!("{CRATE}=")).find(|path| path.ends_with(".rlib"))?;
        Some(Path::new(rlib).with_extension("a"))
    }

    /// A copy without debug information or unreachable code. It is a fraction of the size, and links sooner.
    /// Only the linkers for Linux can make one.
    fn trimmed(&self, whole: &Path) -> Option<Vec<u8>> {
        let target = self.values("--target", "").next();
        target.map_or(cfg!(target_os = "linux"), |target| target.contains("linux")).then_some(())?;
        // Cargo may be compiling the crate and its tests at once.
        let scratch = whole.with_extension(std::process::id().to_string());
        fs::create_dir_all(&scratch).ok()?;
        let bytes = self.trim_within(&scratch, whole);
        _ = fs::remove_dir_all(&scratch);
        bytes
    }

    fn trim_within(&self, scratch: &Path, whole: &Path) -> Option<Vec<u8>> {
        let [script, object, archive] = ["trim.ld", "runtime.o", "runtime.a"].map(|name| scratch.join(name));
        fs::write(&script, LINKER_SCRIPT).ok()?;
        let mut linker = Command::new(self.values("-C", "linker=").last().unwrap_or("cc"));
        linker.args(["-r", "-nostdlib", "-Wl,--gc-sections,--strip-debug", "-u", ROOT, "-T"]).arg(&script);
        succeeds(linker.arg(whole).arg("-o").arg(&object))?;
        succeeds(Command::new("ar").arg("rcsD").arg(&archive).arg(&object))?;
        fs::read(archive).ok()
    }

    /// What follows `prefix` in each argument that follows `option`.
    fn values<'a>(&'a self, option: &str, prefix: &str) -> impl Iterator<Item = &'a str> {
        self.0.windows(2).filter(move |pair| pair[0] == option).filter_map(move |pair| pair[1].strip_prefix(prefix))
    }
}

fn succeeds(command: &mut Command) -> Option<()> {
    command.output().ok()?.status.success().then_some(())
}
