//! The standard streams.

use std::io::{self, Read, Write};

use anstream::stream::RawStream;
use anstream::{AutoStream, ColorChoice};
use arclight::{Language, OpenError, Palette, Source};

/// Reads Swift from standard input. It stops just past the size limit, so that an endless stream is refused too.
pub fn read_source() -> Result<Source, OpenError> {
    let (name, mut bytes) = ("<stdin>", Vec::new());
    let read = io::stdin().take(Language::Swift.max_bytes() as u64 + 1).read_to_end(&mut bytes);
    read.map_err(|error| OpenError::Read(name.into(), error))?;
    Ok(Source::decode(name, bytes)?)
}

/// The colours that standard output takes.
pub fn palette() -> Palette {
    palette_of(&io::stdout())
}

/// Writes to standard output.
pub fn print(text: &str) -> io::Result<()> {
    print_bytes(text.as_bytes())
}

pub fn print_bytes(bytes: &[u8]) -> io::Result<()> {
    let mut output = io::stdout().lock();
    output.write_all(bytes)?;
    output.flush()
}

/// Writes to standard error, in the colours that it takes. If that fails there is nowhere left to say so.
pub fn report(text: impl FnOnce(Palette) -> String) {
    _ = io::stderr().write_all(text(palette_of(&io::stderr())).as_bytes());
}

fn palette_of(stream: &impl RawStream) -> Palette {
    if AutoStream::choice(stream) == ColorChoice::Never { Palette::PLAIN } else { Palette::COLORED }
}
