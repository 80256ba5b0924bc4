//! The runtime library for each machine.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use target_lexicon::Triple;

use crate::{Error, is_host, is_linux, run};

/// For this machine. Its pages are not read until something is linked.
static BUNDLED: &[u8] = arclight_bundle::runtime_library!();

/// The contents of the static library that an object file for `target` must be linked with.
///
/// For another machine this runs Cargo on the source that Arclight was built from, and keeps the result in the user's
/// cache folder. That takes about a minute the first time.
pub fn runtime_library(target: &Triple) -> Result<Cow<'static, [u8]>, Error> {
    if is_host(target) && !BUNDLED.is_empty() {
        return Ok(BUNDLED.into());
    }
    let target = rust_name(target);
    build(&target).map(Cow::from).map_err(|cause| Error::NoRuntime { target, cause })
}

fn rust_name(target: &Triple) -> String {
    match is_linux(target) {
        true => format!("{}-unknown-linux-{}", target.architecture, target.environment),
        false => format!("{}-apple-darwin", target.architecture),
    }
}

fn build(target: &str) -> Result<Vec<u8>, String> {
    let source = Path::new(env!("CARGO_MANIFEST_DIR"));
    if !source.is_dir() {
        return Err(format!("Arclight's source is no longer in {}", source.display()));
    }
    let cache = cache_folder().ok_or("there is no home folder to keep it in")?;
    let mut cargo = Command::new("cargo");
    cargo.args(["build", "--quiet", "--locked", "--release", "--package", "arclight-standalone", "--target", target]);
    cargo.arg("--target-dir").arg(&cache).current_dir(source);
    run(&mut cargo).map_err(|error| format!("cannot run `cargo`: {error}"))?.map_err(|said| format!("\n{said}"))?;
    fs::read(cache.join(target).join("release/libarclight_standalone.a")).map_err(|error| error.to_string())
}

fn cache_folder() -> Option<PathBuf> {
    let chosen = env::var_os("XDG_CACHE_HOME").map(PathBuf::from).filter(|folder| folder.is_absolute());
    Some(chosen.or_else(|| Some(env::home_dir()?.join(".cache")))?.join("arclight"))
}
