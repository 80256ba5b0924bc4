//! The conditions of a run, kept so that several runs can share them.

use std::io::{self, BufRead, Read, Write};

use arclight_runtime::Environment;

use crate::PassOptions;

/// What every run of a measurement is given.
pub struct Trial<'a> {
    /// The command-line arguments, the program's own name first.
    pub arguments: Vec<String>,
    /// The seed of the random numbers.
    pub seed: u64,
    /// The most bytes that the heap may take.
    pub max_heap: Option<usize>,
    /// How to run the passes.
    pub passes: PassOptions,
    input: Replay<'a>,
}

impl Default for Trial<'_> {
    /// No input, no arguments and a random seed.
    fn default() -> Self {
        Self::with_input(io::empty())
    }
}

impl<'a> Trial<'a> {
    /// Every run reads the same `input`, which is read only as far as some run asks.
    pub fn with_input(input: impl BufRead + Send + 'a) -> Self {
        Self {
            arguments: Vec::new(),
            seed: fastrand::u64(..),
            max_heap: None,
            passes: PassOptions::default(),
            input: Replay { source: Box::new(input), recorded: Vec::new(), position: 0 },
        }
    }

    /// As much of the input as the runs so far have read.
    pub fn input_so_far(&self) -> &[u8] {
        &self.input.recorded
    }

    /// The environment for one more run, with the input back at its start.
    pub fn environment<'run>(&'run mut self, output: &'run mut (dyn Write + Send)) -> Environment<'run> {
        self.input.position = 0;
        Environment {
            input: Some(&mut self.input),
            arguments: self.arguments.clone(),
            seed: self.seed,
            max_heap: self.max_heap,
            ..Environment::new(output)
        }
    }
}

/// A reader that remembers what it has read.
struct Replay<'a> {
    source: Box<dyn BufRead + Send + 'a>,
    recorded: Vec<u8>,
    position: usize,
}

impl BufRead for Replay<'_> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.position == self.recorded.len() {
            self.recorded.extend_from_slice(self.source.fill_buf()?);
            match self.recorded.len() - self.position {
                // A terminal gives more after an end of input, which a later run must not see.
                0 => self.source = Box::new(io::empty()),
                read => self.source.consume(read),
            }
        }
        Ok(&self.recorded[self.position..])
    }

    fn consume(&mut self, amount: usize) {
        self.position += amount;
    }
}

impl Read for Replay<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = self.fill_buf()?.read(buffer)?;
        self.consume(read);
        Ok(read)
    }
}
