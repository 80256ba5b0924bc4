//! Audits programs in a child process, one after another. Miscompiled code may crash or hang, and the rest must go on.

use std::io::{self, BufRead, BufReader, Write};
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use arclight::PassOptions;
use arclight_generator::{Behaviour, Fault, FaultKind};
use serde::{Deserialize, Serialize};

/// Hundreds of times what a program needs, even on a busy machine.
pub const TIME_LIMIT: Duration = Duration::from_secs(20);

pub type Verdict = Result<Behaviour, Fault>;

#[derive(Clone, clap::Args, Serialize, Deserialize)]
pub struct Optimizer {
    /// Verify the IR after every pass
    #[arg(long)]
    verify: bool,
    /// Skip a pass; may be repeated
    #[arg(long, value_name = "PASS", value_parser = arclight::passes())]
    disable_pass: Vec<String>,
}

/// Answers each line of standard input with a verdict.
pub fn serve() -> io::Result<()> {
    // The verdict holds a panic's message.
    std::panic::set_hook(Box::new(|_| {}));
    for line in io::stdin().lines() {
        let (source, seed, optimizer): (String, u64, Optimizer) = serde_json::from_str(&line?)?;
        let passes = PassOptions { verify: optimizer.verify, disabled: optimizer.disable_pass, ..Default::default() };
        println!("{}", serde_json::to_string(&arclight_generator::audit(&source, seed, &passes))?);
    }
    Ok(())
}

pub struct Worker<'a> {
    optimizer: &'a Optimizer,
    /// Started when it is needed, and again after it has died.
    process: Option<Process>,
}

struct Process {
    child: Child,
    requests: ChildStdin,
    replies: Receiver<String>,
}

impl<'a> Worker<'a> {
    pub fn new(optimizer: &'a Optimizer) -> Self {
        Self { optimizer, process: None }
    }

    pub fn audit(&mut self, source: &str, seed: u64) -> io::Result<Verdict> {
        let mut process = self.process.take().map_or_else(Process::start, Ok)?;
        process.requests.write_all((serde_json::to_string(&(source, seed, self.optimizer))? + "\n").as_bytes())?;
        Ok(match process.replies.recv_timeout(TIME_LIMIT) {
            Ok(reply) => {
                self.process = Some(process);
                serde_json::from_str(&reply)?
            }
            Err(RecvTimeoutError::Timeout) => Err(FaultKind::Hung.with(format!("no end after {TIME_LIMIT:?}"))),
            Err(RecvTimeoutError::Disconnected) => Err(FaultKind::Crashed.with(process.child.wait()?)),
        })
    }
}

impl Process {
    fn start() -> io::Result<Self> {
        let mut command = Command::new(std::env::current_exe()?);
        let mut child = command.arg("worker").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let (requests, output) = child.stdin.take().zip(child.stdout.take()).expect("both are piped");
        let (sender, replies) = mpsc::channel();
        let mut lines = BufReader::new(output).lines().map_while(Result::ok);
        std::thread::spawn(move || lines.try_for_each(|line| sender.send(line)));
        Ok(Self { child, requests, replies })
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}
