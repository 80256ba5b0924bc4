//! The side of the reference: it reads the real input, prints nothing, and sends on all that it does.

use std::io::{self, BufRead, Read, Write};
use std::sync::mpsc::SyncSender;

use arclight_runtime::{Ending, Stop};
use parking_lot::Mutex;

use crate::observation::{Event, Observation, Replayed};
use crate::witness::Witness;

/// How many observations are sent at once.
const BATCH: usize = 1024;
/// A batch also goes when it holds this much output.
const BATCH_BYTES: usize = 32 << 10;

pub(crate) struct Recorder {
    /// Absent once the run has ended.
    channel: Option<SyncSender<Vec<Observation>>>,
    batch: Vec<Observation>,
    unsent_output: usize,
    /// Whether someone is watching the output as it comes.
    is_eager: bool,
}

impl Recorder {
    pub fn new(channel: SyncSender<Vec<Observation>>, is_eager: bool) -> Self {
        Self { channel: Some(channel), batch: Vec::new(), unsent_output: 0, is_eager }
    }

    /// Fails if the candidate has stopped listening.
    fn send(&mut self) -> Result<(), Stop> {
        self.unsent_output = 0;
        let sent = self.channel.as_ref().and_then(|channel| channel.send(std::mem::take(&mut self.batch)).ok());
        sent.ok_or_else(|| Ending::Cancelled.into())
    }

    pub fn finish(&mut self) {
        _ = self.send();
        self.channel = None;
    }
}

impl Witness for Recorder {
    fn observe(&mut self, observation: Observation) -> Result<&Event, Stop> {
        if self.batch.len() == BATCH {
            self.send()?;
        }
        Ok(&self.batch.push_mut(observation).event)
    }
}

pub(crate) struct RecordedOutput<'a>(pub &'a Mutex<Recorder>);

impl Write for RecordedOutput<'_> {
    fn write(&mut self, text: &[u8]) -> io::Result<usize> {
        let mut recorder = self.0.lock();
        recorder.observe(Event::Output(text.into()).into()).map_err(io::Error::other)?;
        recorder.unsent_output += text.len();
        if recorder.is_eager || recorder.unsent_output >= BATCH_BYTES {
            recorder.send().map_err(io::Error::other)?;
        }
        Ok(text.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub(crate) struct RecordedInput<'a, 'source> {
    pub recorder: &'a Mutex<Recorder>,
    pub source: Option<&'source mut (dyn BufRead + Send)>,
}

impl Read for RecordedInput<'_, '_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        // The candidate must be able to show the prompt before this waits for the answer.
        let mut recorder = self.recorder.lock();
        recorder.send().map_err(io::Error::other)?;
        // Input that cannot be read has ended, as in any run.
        let length = self.source.as_mut().and_then(|source| source.read(buffer).ok()).unwrap_or(0);
        recorder.observe(Event::Input(Replayed(buffer[..length].into())).into()).map_err(io::Error::other)?;
        Ok(length)
    }
}
