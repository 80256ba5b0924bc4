//! Runs a program's threads one at a time, in an order that follows from the seed, on a virtual clock.
//!
//! All of them share the host's system thread. The first thread also hands out the turns: whenever it pauses, it runs
//! workers on their own stacks until the turn comes back to it. A worker that pauses switches back to that loop.
//!
//! A turn may end only where the program synchronises, or [ticks](Context::tick). So two builds of one program, which
//! do those things in the same order, get the same turns and read the same times.

use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::deadlock::{Awaited, Blocked, deadlock};
use super::workers::{Job, MAX_RUNNING, MAX_WORKERS, Worker, refused};
use super::{LAST_RESORT, NEVER};
use crate::abi::WORD;
use crate::run::Run;
use crate::{Context, Stop, TrapKind, stack};

/// The nanoseconds that it takes to synchronise or to read the clock.
const STEP: i64 = 100;
/// One in this many chances to end a turn is taken.
const SWITCH_ODDS: u32 = 3;
/// A turn ends after this many ticks, each of which takes a nanosecond.
const TICKS_PER_TURN: i64 = 1 << 20;
/// The nanoseconds that workers get to finish after the first thread has.
const GRACE: i64 = 10_000_000;
/// How soon a run that waits by the real clock notices its time limit.
const LONGEST_SLEEP: Duration = Duration::from_millis(20);

pub(crate) struct Turns(Mutex<Order>);

struct Order {
    random: fastrand::Rng,
    now: i64,
    /// When the run began, if its clock must keep pace with the real one.
    began: Option<Instant>,
    /// The ticks of this turn so far.
    ticks: i64,
    /// The threads that could go on, apart from the one that is running.
    ready: Vec<u32>,
    /// Each with its deadline.
    blocked: Vec<(Blocked, i64)>,
    /// No deadline in `blocked` comes before this.
    alarm: i64,
    /// When the workers' time is up, once the first thread has returned.
    end: i64,
    jobs: Vec<Job>,
    /// By thread number less one. The one that is running is absent.
    workers: Vec<Option<Worker>>,
    idle: Vec<u32>,
    /// Whether the worker that last had the turn paused, as opposed to finishing its job.
    has_paused: bool,
}

/// What happens next.
enum Turn {
    Thread(u32),
    Start(Job),
}

impl Turns {
    pub fn new(seed: u64, began: Option<Instant>) -> Self {
        Self(Mutex::new(Order {
            // The first thread's own random numbers come from the plain seed.
            random: fastrand::Rng::with_seed(!seed),
            now: 0,
            began,
            ticks: 0,
            ready: Vec::new(),
            blocked: Vec::new(),
            alarm: NEVER,
            end: NEVER,
            jobs: Vec::new(),
            workers: Vec::new(),
            idle: Vec::new(),
            has_paused: false,
        }))
    }

    pub(super) fn is_paced(&self) -> bool {
        self.0.lock().began.is_some()
    }

    pub(super) fn now(&self) -> i64 {
        self.0.lock().advance(STEP)
    }

    pub(super) fn add(&self, job: Job) {
        self.0.lock().jobs.push(job);
    }

    pub(super) fn wake(&self, awaited: Awaited) {
        self.0.lock().wake(|blocked, _| blocked.awaited == awaited);
    }

    /// Wakes only the thread that has waited longest. The others would each take a turn just to wait again.
    pub(super) fn wake_one(&self, awaited: Awaited) {
        let mut order = self.0.lock();
        let Some(index) = order.blocked.iter().position(|(blocked, _)| blocked.awaited == awaited) else { return };
        let thread = order.blocked.remove(index).0.thread;
        order.ready.push(thread);
    }

    /// The running thread synchronises, and another may get the turn.
    pub(super) fn offer(&self, context: &mut Context) -> Result<(), Stop> {
        let mut order = self.0.lock();
        let has_time = order.advance(STEP) < order.end;
        let stays = has_time && (order.choices() == 0 || order.random.u32(..SWITCH_ODDS) != 0);
        drop(order);
        if stays { Ok(()) } else { self.step_aside(context) }
    }

    pub(super) fn tick(&self, context: &mut Context) -> Result<(), Stop> {
        let mut order = self.0.lock();
        order.ticks += 1;
        if order.ticks < TICKS_PER_TURN {
            return Ok(());
        }
        order.advance(TICKS_PER_TURN);
        drop(order);
        self.step_aside(context)
    }

    fn step_aside(&self, context: &mut Context) -> Result<(), Stop> {
        self.0.lock().ready.push(context.thread);
        self.pause(context)
    }

    /// [`Context::wait_until`] for threads that take turns.
    pub(super) fn wait_until(
        &self,
        context: &mut Context,
        awaited: Awaited,
        deadline: i64,
        mut is_ready: impl FnMut() -> bool,
    ) -> Result<bool, Stop> {
        while !is_ready() {
            let mut order = self.0.lock();
            if deadline <= order.advance(STEP) {
                return Ok(false);
            }
            order.alarm = order.alarm.min(deadline);
            order.blocked.push((Blocked::new(context, awaited), deadline));
            drop(order);
            self.pause(context)?;
            // Meanwhile, a program that counts wrongly may have freed the word that `is_ready` uses.
            if let Awaited::Signal(word) | Awaited::Initialiser(word) = awaited {
                context.writable(word as *mut u8, WORD)?;
            }
        }
        Ok(true)
    }

    /// Returns when the thread, which is now among the ready or the blocked, has the turn again.
    fn pause(&self, context: &mut Context) -> Result<(), Stop> {
        let run = context.run();
        if context.thread != 0 {
            self.0.lock().has_paused = true;
            // SAFETY: this is a worker's own stack, which `give` entered or resumed.
            unsafe { stack::switch(context) };
        }
        while context.thread == 0 && !run.has_ended() {
            let turn = self.0.lock().choose_or_wait(run);
            match turn {
                Some(Turn::Thread(0)) => break,
                Some(turn) => self.give(run, turn)?,
                None if run.has_ended() => break,
                None => run.end(deadlock(self.0.lock().blocked.iter().map(|(blocked, _)| blocked))),
            }
        }
        if run.has_ended() { Err(Stop::follow()) } else { Ok(()) }
    }

    /// Runs a worker until it pauses or its job ends.
    fn give(&self, run: &'static Run<'static>, turn: Turn) -> Result<(), Stop> {
        let (thread, mut worker) = self.0.lock().take_worker(run, &turn)?;
        match turn {
            Turn::Start(job) => worker.start(job),
            // SAFETY: a thread that is ready or blocked has paused.
            Turn::Thread(_) => unsafe { worker.resume() },
        }
        let mut order = self.0.lock();
        if !std::mem::take(&mut order.has_paused) {
            worker.finish();
            order.idle.push(thread);
        }
        order.workers[thread as usize - 1] = Some(worker);
        Ok(())
    }

    /// Lets the workers that can go on do so for a while, now that the first thread has returned.
    pub(super) fn settle(&self, run: &'static Run<'static>) {
        let limit = self.0.lock().now.saturating_add(GRACE);
        self.0.lock().end = limit;
        while !run.has_ended() {
            let mut order = self.0.lock();
            let Some(turn) = order.choose_before(limit) else { return };
            drop(order);
            if let Err(Stop(ending)) = self.give(run, turn) {
                run.end(*ending);
            }
        }
    }

    pub(super) fn blocked(&self) -> Vec<Blocked> {
        self.0.lock().blocked.iter().map(|(blocked, _)| blocked.clone()).collect()
    }

    /// How many jobs have not ended.
    pub(super) fn unfinished(&self) -> usize {
        let order = self.0.lock();
        order.jobs.len() + order.workers.len() - order.idle.len()
    }

    /// Drops the workers of a run that has ended. The frames of one that paused own nothing.
    pub(super) fn dismiss(&self) {
        self.0.lock().workers.clear();
    }
}

impl Order {
    /// Moves the clock on, wakes the threads whose deadlines have passed, and gives the time.
    fn advance(&mut self, nanoseconds: i64) -> i64 {
        let real = self.began.map_or(0, |began| began.elapsed().as_nanos() as i64);
        let now = self.now.saturating_add(nanoseconds).max(real).min(NEVER - 1);
        self.now = now;
        if self.alarm <= now {
            self.wake(|_, deadline| deadline <= now);
            self.alarm = self.blocked.iter().map(|&(_, deadline)| deadline).min().unwrap_or(NEVER);
        }
        now
    }

    fn wake(&mut self, is_due: impl Fn(&Blocked, i64) -> bool) {
        let woken = self.blocked.extract_if(.., |(blocked, deadline)| is_due(blocked, *deadline));
        self.ready.extend(woken.map(|(blocked, _)| blocked.thread));
    }

    /// How many turns there are to choose from: one for each ready thread, and one for any job if it may start.
    fn choices(&self) -> usize {
        let has_room = self.ready.len() < MAX_RUNNING && self.workers.len() - self.idle.len() < MAX_WORKERS;
        self.ready.len() + usize::from(has_room && !self.jobs.is_empty())
    }

    fn choose_before(&mut self, limit: i64) -> Option<Turn> {
        let choices = Some(self.choices()).filter(|&choices| choices > 0 && self.now < limit)?;
        self.ticks = 0;
        match self.random.u32(..choices as u32) as usize {
            index if index < self.ready.len() => Some(Turn::Thread(self.ready.swap_remove(index))),
            _ => Some(Turn::Start(self.jobs.swap_remove(self.random.usize(..self.jobs.len())))),
        }
    }

    /// If no thread can go on, the clock jumps to the next deadline. Gives nothing if there is none.
    fn choose_or_wait(&mut self, run: &Run<'_>) -> Option<Turn> {
        while self.choices() == 0 && self.alarm != NEVER && !run.has_ended() {
            let mut wait = self.alarm - self.now;
            if self.began.is_some() && self.alarm != LAST_RESORT {
                std::thread::sleep(Duration::from_nanos(wait as u64).min(LONGEST_SLEEP));
                wait = 0;
            }
            self.advance(wait);
        }
        self.choose_before(NEVER)
    }

    fn take_worker(&mut self, run: &'static Run<'static>, turn: &Turn) -> Result<(u32, Worker), Stop> {
        let known = if let &Turn::Thread(thread) = turn { Some(thread) } else { self.idle.pop() };
        if let Some(thread) = known {
            return Ok((thread, self.workers[thread as usize - 1].take().expect("one worker runs at a time")));
        }
        let thread = self.workers.len() as u32 + 1;
        let worker =
            Worker::new(run, thread).map_err(|error| Stop::trap(TrapKind::Memory, refused(thread as usize, &error)))?;
        self.workers.push(None);
        Ok((thread, worker))
    }
}
