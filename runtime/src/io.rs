//! A run's input and buffered output.

use std::io::{self, BufRead, Write};

use crate::{Context, EventKind, Stop};

const BUFFER_BYTES: usize = 32 << 10;

pub(crate) struct Output<'a> {
    writer: &'a mut (dyn Write + Send),
    buffer: Vec<u8>,
    eager: bool,
}

impl<'a> Output<'a> {
    pub fn new(writer: &'a mut (dyn Write + Send), eager: bool) -> Self {
        Self { writer, buffer: Vec::new(), eager }
    }

    pub fn flush(&mut self) -> io::Result<()> {
        let written = self.writer.write_all(&self.buffer);
        self.buffer.clear();
        written?;
        self.writer.flush()
    }
}

pub(crate) type Input<'a> = Option<&'a mut (dyn BufRead + Send)>;

impl Context {
    /// Writes to the program's output. No other thread's output comes between the parts.
    pub fn write(&mut self, parts: &[&[u8]]) -> Result<(), Stop> {
        if !self.unwritten.is_empty() {
            let start = std::mem::take(&mut self.unwritten);
            return self.write(&[&start, &parts.concat()]);
        }
        let mut output = self.run().output.lock();
        if self.run().has_ended() {
            return Err(Stop::follow());
        }
        parts.iter().for_each(|part| output.buffer.extend_from_slice(part));
        self.emit(|_| Some(EventKind::Output(parts.concat())))?;
        if output.eager || output.buffer.len() >= BUFFER_BYTES {
            output.flush()?;
        }
        Ok(())
    }

    /// Passes all output so far to the host's writer.
    pub fn flush(&mut self) -> Result<(), Stop> {
        Ok(self.run().output.lock().flush()?)
    }

    /// The next line of input with its line ending, or nothing at the end of the input or if it cannot be read.
    pub fn read_line(&mut self) -> Option<Vec<u8>> {
        let mut line = Vec::new();
        let length = self.run().input.lock().as_mut()?.read_until(b'\n', &mut line).ok()?;
        (length > 0).then_some(line)
    }
}
