//! The `arclight-generate` command, which checks Arclight on many generated programs.

mod swiftc;
mod worker;

use std::collections::BTreeMap;
use std::io;
use std::ops::Range;
use std::process::ExitCode;
use std::sync::Mutex;

use arclight_generator::{Fault, Order, effective_passes, generate, shrink};
use clap::{Args, Parser};

use crate::worker::{Optimizer, Worker};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// How many programs a worker takes at once, and one call of swiftc compiles.
const BATCH: u64 = 50;

/// Checks Arclight on generated programs. SEEDS is a number, or a range such as 0..1000. Exits with 1 if any fails.
#[derive(Parser)]
enum Command {
    /// Run each program under the audit
    Audit(Campaign),
    /// Also compare each with what `swiftc -Onone` makes of it
    Swiftc(Campaign),
    /// Count the programs that each pass changes
    Passes {
        #[arg(value_parser = seeds)]
        seeds: Range<u64>,
    },
    /// Print a program
    Show {
        seed: u64,
        /// As the swiftc command generates it
        #[arg(long)]
        swiftc: bool,
    },
    #[command(hide = true)]
    Worker,
}

#[derive(Args)]
struct Campaign {
    #[arg(value_parser = seeds)]
    seeds: Range<u64>,
    /// How many programs run at once [default: one for each core]
    #[arg(long, short)]
    jobs: Option<usize>,
    /// Stop after this many failures [default: go on]
    #[arg(long, value_name = "COUNT")]
    stop_after: Option<u64>,
    /// Shrink and print this many of the failing programs
    #[arg(long, value_name = "COUNT", default_value_t = 5)]
    shrink: u64,
    #[command(flatten)]
    optimizer: Optimizer,
}

fn seeds(text: &str) -> Result<Range<u64>, std::num::ParseIntError> {
    match text.split_once("..") {
        Some((start, end)) => Ok(start.parse()?..end.parse()?),
        None => text.parse().map(|seed: u64| seed..seed.saturating_add(1)),
    }
}

fn main() -> ExitCode {
    let outcome = match Command::parse() {
        Command::Audit(campaign) => campaign.run(Order::Any),
        Command::Swiftc(campaign) => campaign.run(Order::Specified),
        Command::Passes { seeds } => Ok(count_passes(seeds)),
        Command::Show { seed, swiftc } => {
            print!("{}", generate(seed, if swiftc { Order::Specified } else { Order::Any }));
            Ok(0)
        }
        Command::Worker => worker::serve().map(|()| 0),
    };
    ExitCode::from(outcome.map_or_else(
        |error| {
            eprintln!("error: {error}");
            2
        },
        |failures| u8::from(failures > 0),
    ))
}

#[derive(Default)]
struct Tally {
    passed: u64,
    failed: u64,
    /// How many of those that passed ended in each kind of trap.
    traps: BTreeMap<String, u64>,
}

impl Campaign {
    /// Gives the number of failures. Programs whose order is specified are compared with swiftc.
    fn run(&self, order: Order) -> io::Result<u64> {
        let (batches, tally) = (Mutex::new(self.seeds.clone().step_by(BATCH as usize)), Mutex::new(Tally::default()));
        let work = || {
            let mut worker = Worker::new(&self.optimizer);
            let next = || batches.lock().expect("no thread panics").next();
            let goes_on = || self.stop_after.is_none_or(|most| tally.lock().expect("no thread panics").failed < most);
            while let Some(first) = next().filter(|_| goes_on()) {
                self.check_batch(first..self.seeds.end.min(first.saturating_add(BATCH)), order, &mut worker, &tally)?;
            }
            io::Result::Ok(())
        };
        let jobs = self.jobs.unwrap_or_else(|| std::thread::available_parallelism().map_or(1, usize::from));
        std::thread::scope(|scope| {
            let threads: Vec<_> = (0..jobs.max(1)).map(|_| scope.spawn(work)).collect();
            threads.into_iter().try_for_each(|thread| thread.join().expect("no thread panics"))
        })?;
        let Tally { passed, failed, traps } = tally.into_inner().expect("no thread panics");
        println!("{passed} passed and {failed} failed; of those that passed, these trapped: {traps:?}");
        Ok(failed)
    }

    fn check_batch(
        &self,
        seeds: Range<u64>,
        order: Order,
        worker: &mut Worker<'_>,
        tally: &Mutex<Tally>,
    ) -> io::Result<()> {
        let sources: Vec<_> = seeds.clone().map(|seed| generate(seed, order)).collect();
        let mut theirs =
            (order == Order::Specified).then(|| swiftc::run_all(&sources)).transpose()?.into_iter().flatten();
        for (seed, source) in seeds.zip(&sources) {
            let verdict = match (worker.audit(source, seed)?, theirs.next()) {
                (Ok(ours), Some(theirs)) => theirs.and_then(|theirs| swiftc::compare(ours, &theirs)),
                (ours, _) => ours,
            };
            let mut tally = tally.lock().expect("no thread panics");
            match verdict {
                Ok(behaviour) => {
                    tally.passed += 1;
                    behaviour.trap.into_iter().for_each(|kind| *tally.traps.entry(kind).or_default() += 1);
                }
                Err(fault) => {
                    tally.failed += 1;
                    let shrinks = tally.failed <= self.shrink;
                    drop(tally);
                    println!("seed {seed}: {:?}: {}", fault.kind, fault.detail.lines().next().unwrap_or_default());
                    if shrinks {
                        let (source, fault) = shrunk(source, seed, fault, worker);
                        println!("----- seed {seed}, shrunk\n{source}-----\n{}\n", fault.detail);
                    }
                }
            }
        }
        Ok(())
    }
}

/// A smaller program with the same kind of fault, and its fault.
fn shrunk(source: &str, seed: u64, mut fault: Fault, worker: &mut Worker<'_>) -> (String, Fault) {
    use arclight_generator::FaultKind::{DiffersFromSwiftc, Hung, Rejected, RejectedBySwiftc};
    // Nearly any cut makes a program that is rejected, and each try of one that hangs takes its whole time.
    if matches!(fault.kind, Rejected | RejectedBySwiftc | Hung) {
        return (source.into(), fault);
    }
    let kind = fault.kind;
    let source = shrink(source, |candidates| {
        let mut ours = candidates.iter().map(|candidate| worker.audit(candidate, seed).ok());
        let (index, found) = if kind == DiffersFromSwiftc {
            swiftc::first_difference(candidates, ours.map(|verdict| verdict?.ok()))?
        } else {
            (0..)
                .zip(&mut ours)
                .find_map(|(index, verdict)| Some((index, verdict?.err().filter(|found| found.kind == kind)?)))?
        };
        fault = found;
        Some(index)
    });
    (source, fault)
}

/// Gives the number of programs that are rejected.
fn count_passes(seeds: Range<u64>) -> u64 {
    let (passes, mut changed, mut rejected) = (arclight::passes(), BTreeMap::<_, u64>::new(), 0);
    for seed in seeds.clone() {
        match effective_passes(&generate(seed, Order::Any), &passes) {
            Ok(effective) => effective.into_iter().for_each(|pass| *changed.entry(pass).or_default() += 1),
            Err(_) => rejected += 1,
        }
    }
    for pass in passes {
        println!("{pass:<20}{:>6} of {}", changed.get(pass).unwrap_or(&0), seeds.clone().count());
    }
    rejected
}
