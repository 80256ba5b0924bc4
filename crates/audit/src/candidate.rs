//! The side of the candidate: it writes the real output, and must do just what the reference did.

use std::io::{self, BufWriter, Read, Write};
use std::sync::mpsc::Receiver;

use arclight_codegen::Trap;
use arclight_runtime::{Ending, Outcome, Stop, TrapKind};
use parking_lot::Mutex;

use crate::observation::{Event, Observation, Replayed};
use crate::witness::Witness;

/// The first step at which the runs differ. A run that has no observation there had ended.
pub(crate) struct Mismatch {
    pub expected: Option<Observation>,
    pub found: Option<Observation>,
}

pub(crate) struct Checker {
    /// Absent once the run has ended.
    channel: Option<Receiver<Vec<Observation>>>,
    batch: std::vec::IntoIter<Observation>,
    latest: Option<Event>,
    pub mismatch: Option<Mismatch>,
}

impl Checker {
    pub fn new(channel: Receiver<Vec<Observation>>) -> Self {
        Self { channel: Some(channel), batch: Vec::new().into_iter(), latest: None, mismatch: None }
    }

    /// What the reference did next, unless it ended.
    fn next(&mut self) -> Option<Observation> {
        while self.batch.len() == 0 {
            self.batch = self.channel.as_ref()?.recv().ok()?.into_iter();
        }
        self.batch.next()
    }

    /// Checks that the reference ended here too, and stops it otherwise.
    pub fn finish(&mut self) {
        if self.mismatch.is_none() {
            self.mismatch = self.next().map(|expected| Mismatch { expected: Some(expected), found: None });
        }
        self.channel = None;
    }
}

impl Witness for Checker {
    fn observe(&mut self, found: Observation) -> Result<&Event, Stop> {
        match self.next() {
            Some(expected) if expected.event == found.event => Ok(self.latest.insert(expected.event)),
            expected => {
                self.mismatch.get_or_insert(Mismatch { expected, found: Some(found) });
                // The message needs the positions of both builds, so the verdict words it.
                Err(Stop::trap(TrapKind::Audit, ""))
            }
        }
    }
}

/// The real output, which gets only what both runs print.
pub(crate) struct CheckedOutput<'a, 'host> {
    checker: &'a Mutex<Checker>,
    writer: Mutex<BufWriter<&'host mut (dyn Write + Send)>>,
    is_eager: bool,
}

impl<'a, 'host> CheckedOutput<'a, 'host> {
    pub fn new(checker: &'a Mutex<Checker>, writer: &'host mut (dyn Write + Send), is_eager: bool) -> Self {
        Self { checker, writer: Mutex::new(BufWriter::new(writer)), is_eager }
    }

    /// Writes the rest. A run that ended well fails after all if that cannot be done.
    pub fn finish(&self, mut outcome: Outcome<Trap>) -> Outcome<Trap> {
        if let (Err(error), Ending::Returned(_) | Ending::Exited(_)) = (self.writer.lock().flush(), &outcome.ending) {
            outcome.ending = Ending::OutputFailed(error.kind());
        }
        outcome
    }
}

impl Write for &CheckedOutput<'_, '_> {
    fn write(&mut self, text: &[u8]) -> io::Result<usize> {
        self.checker.lock().observe(Event::Output(text.into()).into()).map_err(io::Error::other)?;
        self.writer.lock().write_all(text).map(|()| text.len())
    }

    /// The run flushes after every write, so that each is checked where it happens.
    fn flush(&mut self) -> io::Result<()> {
        if self.is_eager { self.writer.lock().flush() } else { Ok(()) }
    }
}

/// The input as the reference read it.
pub(crate) struct ReplayedInput<'a, 'b, 'host>(pub &'a CheckedOutput<'b, 'host>);

impl Read for ReplayedInput<'_, '_, '_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        // What cannot be written stays in the buffer, and fails the next write.
        _ = self.0.writer.lock().flush();
        match self.0.checker.lock().observe(Event::Input(Replayed(Vec::new())).into()).map_err(io::Error::other)? {
            Event::Input(Replayed(bytes)) => bytes.as_slice().read(buffer),
            _ => Ok(0),
        }
    }
}
