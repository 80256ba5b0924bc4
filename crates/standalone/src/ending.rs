//! Ends the process as `arclight run` would: with the same message and the same exit code.

use std::io::{self, ErrorKind, Write};

use arclight_runtime::debug_info::Position;
use arclight_runtime::object_file::{Description, Explanations};
use arclight_runtime::{Ending, Fault};

use crate::streams::flush_c_output;

const FAILED: i32 = 2;
const TRAPPED: i32 = 4;

pub fn exit(ending: Ending<Fault>, description: Description) -> ! {
    match ending {
        Ending::Returned(_) | Ending::Cancelled | Ending::OutputFailed(ErrorKind::BrokenPipe) => std::process::exit(0),
        Ending::Exited(code) => std::process::exit(code),
        Ending::OutputFailed(kind) => fail(&format!("cannot write the output: {kind}")),
        Ending::Trapped(fault) => exit_saying(&explain(fault, description), TRAPPED),
    }
}

pub fn fail(message: &str) -> ! {
    exit_saying(&format!("error: {message}\n"), FAILED)
}

fn exit_saying(text: &str, code: i32) -> ! {
    flush_c_output();
    // If this fails there is nowhere left to say so.
    _ = io::stderr().write_all(text.as_bytes());
    std::process::exit(code)
}

/// The trap's kind, message and positions. An executable does not hold the source, so no line is quoted.
fn explain(fault: Fault, description: Description) -> String {
    let Explanations { files, debug_info } = description.explanations().expect("it came with the blueprint");
    let place = |position: Option<Position>| {
        let Position { line, column } = position?;
        let (name, lines_before) = files.iter().rfind(|(_, lines_before)| *lines_before < line)?;
        Some(format!(" --> {name}:{}:{column}\n", line - lines_before))
    };
    let trap = debug_info.explain(fault, description.addresses);
    let title = (format!("trap[{}]: {}", trap.kind, trap.message), trap.position);
    let notes = trap.notes.into_iter().map(|(note, position)| (format!("note: {note}"), position));
    let entries = [title].into_iter().chain(notes);
    entries.map(|(text, position)| text + "\n" + &place(position).unwrap_or_default()).collect()
}
