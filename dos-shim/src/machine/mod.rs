//! The running PC, as its users drive it.

pub mod polling;
mod run;

use std::{cell::RefCell, rc::Rc, time::Duration};

use anyhow::{Result, bail};

use crate::{
    Cell, Key, Screen,
    bios::video,
    clock::{self, Clock, MILLISECOND, SECOND},
    cpu::Cpu,
    interrupts::KEYBOARD,
    pc::{Activity, Pc, Stop},
};

/// Users' snapshots depend on these three, which say when a program has settled: it polled while
/// its screen stayed still for so long, or polled for so long, or has had INT 9 hooked for so long.
const STILL: u64 = 100 * MILLISECOND;
const ANIMATING: u64 = SECOND;
const HOOKED: u64 = 200 * MILLISECOND;

/// How far a live run gets ahead of the real time.
const FRAME: u64 = 15 * MILLISECOND;
/// A program that has never waited for a key is not slowed for this long after using the disk.
const BATCH: u64 = SECOND;

/// How a step left the program.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum State {
    /// It is at work, or at least not blocked on the keyboard.
    Running,
    /// It waits for a key.
    Waiting,
    /// It has exited with this status.
    Exited(u8),
    /// It was still at work when the [run limit](crate::Program::limit) came. It can be run further.
    LimitReached,
}

/// A PC with a program in it. It runs only inside the calls that say so.
///
/// Those calls fail when the program does something that this PC cannot: an invalid opcode, say,
/// or a graphics mode. The error then shows the registers and the instructions around the fault.
pub struct Machine {
    cpu: Cpu,
    pc: Rc<RefCell<Pc>>,
    clock: Rc<Clock>,
    limit: u64,
    /// Whether nothing has happened since the program settled.
    settled: bool,
    /// How far the clock has been allowed to differ from the real time, in a live run.
    lead: i64,
    warnings: Vec<String>,
    scrollback: std::collections::VecDeque<[Cell; Screen::COLUMNS]>,
}

impl Machine {
    pub(crate) fn new(pc: Pc, limit: Duration) -> Result<Machine> {
        let (clock, pc) = (pc.clock.clone(), Rc::new(RefCell::new(pc)));
        let (cpu, limit) = (Cpu::new(pc.clone())?, clock::cycles(limit));
        let (settled, lead, warnings, scrollback) = Default::default();
        Ok(Machine { cpu, pc, clock, limit, settled, lead, warnings, scrollback })
    }

    /// Runs until the program has exited or settled.
    ///
    /// It has settled when it blocks on an empty keyboard, polls it while the screen stays still for
    /// 100 ms, or has polled it for a second while it animates. One that hooks INT 9 may never ask,
    /// so it has settled after 200 ms at the latest.
    pub fn settle(&mut self) -> Result<State> {
        let (end, most_work) = (self.clock.now() + self.limit, self.clock.work() + self.limit);
        while !self.settled {
            self.settled = self.run_until_settled(end, most_work)?;
            if !self.settled {
                return self.report(State::LimitReached);
            }
            self.type_from_filter();
        }
        self.report(State::Waiting)
    }

    /// Waits for the program to settle, presses and releases a key, and waits again.
    pub fn press(&mut self, key: Key) -> Result<State> {
        match self.settle()? {
            State::Waiting => self.send(key),
            other => return Ok(other),
        }
        self.settle()
    }

    /// Lets emulated time pass. It costs no real time while the program idles.
    pub fn wait(&mut self, time: Duration) -> Result<State> {
        let end = self.clock.now().saturating_add(clock::cycles(time));
        self.settled &= time.is_zero();
        self.run(end, self.clock.work() + self.limit, |_| false)?;
        self.report(if self.clock.now() < end { State::LimitReached } else { self.passing_state() })
    }

    /// Presses a key at this instant, without running. It waits in the keyboard if it must.
    pub fn send(&mut self, key: Key) {
        let mut pc = self.pc.borrow_mut();
        pc.hardware.keyboard.type_key(key);
        pc.check_interrupts_soon();
        self.settled = false;
    }

    /// Runs in step with a real clock, for a front end. `real` is the time since the run began.
    ///
    /// It returns promptly, with how long the caller may sleep unless a key comes: `None` is for
    /// ever. The run limit does not apply.
    pub fn keep_pace(&mut self, real: Duration) -> Result<(State, Option<Duration>)> {
        let real = clock::cycles(real);
        let due = real.saturating_add_signed(self.lead);
        // About a frame of the host's time, however slow the code is to emulate.
        let most_work = self.clock.work() + SECOND;
        self.settled = false;
        self.run(due, most_work, |_| false)?;
        let is_batch = |pc: &Pc| {
            let used_disk =
                pc.dos.drive.last_used.is_some_and(|time| pc.clock.now() < time + BATCH);
            used_disk && !pc.polling.has_waited && pc.is_busy()
        };
        self.run(u64::MAX, most_work, |pc| !is_batch(pc))?;
        // The clock keeps what it gained unslowed, and does not make up what a slow host lost.
        if self.clock.work() >= most_work || self.clock.now() > due + 2 * FRAME {
            self.lead = self.clock.now() as i64 - real as i64;
        }
        let due = real.saturating_add_signed(self.lead);
        self.run(due + FRAME, most_work, |pc| !pc.is_busy())?;

        let pc = self.pc.borrow();
        let wake = match pc.activity {
            Activity::Busy => self.clock.now(),
            // Naps are too short to be worth a wake-up each.
            Activity::Asleep(end) => end.max(due + 3 * FRAME).min(pc.hardware.next_check),
            _ => pc.hardware.next_check,
        };
        let wake = if pc.is_busy() { wake } else { wake.max(due + FRAME) };
        let sleep = (!pc.needs_key()).then(|| clock::duration(wake.saturating_sub(due)));
        drop(pc);
        Ok((self.report(self.passing_state())?, sleep))
    }

    /// The emulated time since the start. The same keys, [sent](Machine::send) at the same times,
    /// give the same run however the time between them is divided.
    pub fn elapsed(&self) -> Duration {
        clock::duration(self.clock.now())
    }

    /// What the monitor shows now.
    pub fn screen(&self) -> Screen {
        let pc = self.pc.borrow();
        video::screen(&pc.memory, &pc.hardware.vga)
    }

    /// The last 10,000 rows that printing has scrolled off the top of the screen, oldest first.
    pub fn scrollback(&self) -> impl Iterator<Item = &[Cell; Screen::COLUMNS]> {
        self.scrollback.iter()
    }

    /// What the program asked for in vain, such as an unsupported call. Each is named once.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Returns false if the limit came first.
    fn run_until_settled(&mut self, end: u64, most_work: u64) -> Result<bool> {
        let is_blocked =
            |pc: &Pc| pc.activity == Activity::Blocked && !pc.hardware.keyboard.has_keys();
        let (mut first_poll, mut first_hooked, mut screen) = (None, None, None);
        while self.clock.now() < end && self.clock.work() < most_work {
            let start = self.clock.now();
            if self.pc.borrow().is_hooked(KEYBOARD) {
                first_hooked = first_hooked.or(Some(start));
            } else {
                first_hooked = None;
            }
            // The first look comes soon, since most programs have drawn and blocked by then.
            let window = if screen.is_some() { STILL } else { STILL / 10 };
            self.run(end.min(start + window), most_work, is_blocked)?;
            if self.pc.borrow().has_ended() || is_blocked(&self.pc.borrow()) {
                return Ok(true);
            }
            let polled = self.pc.borrow().polling.last.is_some_and(|time| time > start);
            let previous = screen.replace(self.screen());
            let still = first_poll.is_some() && previous == screen;
            first_poll = first_poll.or(polled.then_some(start));
            let lasted = |since: Option<u64>, time| {
                since.is_some_and(|since| self.clock.now() >= since + time)
            };
            if polled && (still || lasted(first_poll, ANIMATING)) || lasted(first_hooked, HOOKED) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// A filter has no keyboard but its input.
    fn type_from_filter(&mut self) {
        let mut pc = self.pc.borrow_mut();
        if pc.has_ended() {
            return;
        }
        match pc.dos.streams.as_mut().map(|streams| streams.next_key()) {
            Some(Ok(Some(key))) => {
                drop(pc);
                self.send(key);
            }
            Some(Err(stop)) => end_for(&mut pc, stop),
            _ => {}
        }
    }

    fn passing_state(&self) -> State {
        if self.pc.borrow().activity == Activity::Blocked { State::Waiting } else { State::Running }
    }

    /// Hands over what the step produced. `state` is the answer unless the program has ended.
    fn report(&mut self, state: State) -> Result<State> {
        let pc = &mut *self.pc.borrow_mut();
        if let Some(Err(stop)) = pc.dos.streams.as_mut().map(|streams| streams.flush()) {
            end_for(pc, stop);
        }
        if let Some(error) = pc.trace.flush() {
            pc.warn(format!("cannot write the trace: {error}"));
        }
        self.warnings.extend_from_slice(&pc.warnings[self.warnings.len()..]);
        pc.hardware.vga.move_scrollback_to(&mut self.scrollback);
        match &pc.activity {
            Activity::Exited(status) => Ok(State::Exited(*status)),
            Activity::Failed(report) => bail!("{report}"),
            _ => Ok(state),
        }
    }
}

/// The host's streams failed outside any call of the program's.
fn end_for(pc: &mut Pc, stop: Stop) {
    match stop {
        Stop::Exit(status) => pc.activity = Activity::Exited(status),
        Stop::Fault(cause) => pc.activity = Activity::Failed(cause),
        _ => {}
    }
}
