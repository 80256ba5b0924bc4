//! Files and the standard streams.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;

use anstream::stream::RawStream;
use anstream::{AutoStream, ColorChoice};
use arclight::{Language, Palette, Source};

use crate::Failure;

/// Reads a file, or standard input for `-`. It stops just past the size limit, so that an endless file is refused too.
pub fn read_source(path: &Path) -> Result<Source, Failure> {
    let is_stdin = path == Path::new("-");
    let name = if is_stdin { "<stdin>".to_owned() } else { path.display().to_string() };
    let limit = Language::of_file(&name).max_bytes() as u64 + 1;
    let mut bytes = Vec::new();
    let read = match is_stdin {
        true => io::stdin().take(limit).read_to_end(&mut bytes),
        false => File::open(path).and_then(|file| file.take(limit).read_to_end(&mut bytes)),
    };
    read.map_err(|error| Failure::Read(name.clone(), error))?;
    Ok(Source::decode(&name, bytes).map_err(arclight::Error::from)?)
}

/// The colours that standard output takes.
pub fn palette() -> Palette {
    palette_of(&io::stdout())
}

/// Writes to standard output.
pub fn print(text: &str) -> io::Result<()> {
    let mut output = io::stdout().lock();
    output.write_all(text.as_bytes())?;
    output.flush()
}

/// Writes to standard error, in the colours that it takes. If that fails there is nowhere left to say so.
pub fn report(text: impl FnOnce(Palette) -> String) {
    _ = io::stderr().write_all(text(palette_of(&io::stderr())).as_bytes());
}

fn palette_of(stream: &impl RawStream) -> Palette {
    if AutoStream::choice(stream) == ColorChoice::Never { Palette::PLAIN } else { Palette::COLORED }
}
