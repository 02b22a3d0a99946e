//! When a program has settled: the moment at which a test may press a key or look at the screen.
//!
//! Users' snapshots depend on the times here. They must never change.

use anyhow::Result;

use super::{Machine, State};
use crate::{
    clock::{MILLISECOND, SECOND},
    interrupts::KEYBOARD,
    pc::Pc,
};

/// Most programs have drawn their answer to a key by the first look.
const FIRST_LOOK: u64 = 10 * MILLISECOND;
const BETWEEN_LOOKS: u64 = 100 * MILLISECOND;
const LONGEST_ANIMATION: u64 = SECOND;
const LONGEST_WITH_INT_9: u64 = 200 * MILLISECOND;
/// A program that uses the disk and polls less often than this is only letting Ctrl-C in.
const POLLS_DESPITE_DISK: u64 = 8;

impl Machine {
    /// Runs until the program has exited or settled.
    ///
    /// It has settled when it blocks on an empty keyboard, keeps polling it while the screen stays
    /// still for 100 ms, or has polled it for a second while it animates. One that hooks INT 9 may
    /// never ask, so it has settled after about 200 ms at the latest.
    pub fn settle(&mut self) -> Result<State> {
        if self.pc.borrow().dos.streams.is_some() {
            let state = self.run_filter()?;
            return self.report(state);
        }
        self.settled = self.settled || self.run_until_settled()?;
        self.report(if self.settled { State::Waiting } else { State::LimitReached })
    }

    /// Returns false if the limit came first.
    fn run_until_settled(&mut self) -> Result<bool> {
        let (end, budget) = (self.clock.now() + self.limit, &mut self.budget());
        let (mut polling_since, mut hooked_since, mut screen) = (None, None, None);
        while self.clock.now() < end && !budget.is_spent(&self.clock) {
            let (start, polls_before) = (self.clock.now(), self.pc.borrow().polling.count);
            let window = if screen.is_some() { BETWEEN_LOOKS } else { FIRST_LOOK };
            self.run(end.min(start + window), budget, Pc::is_blocked)?;
            let pc = self.pc.borrow();
            if pc.has_ended() || pc.is_blocked() {
                return Ok(true);
            }
            let polls = pc.polling.count - polls_before;
            let used_disk = pc.dos.drive.last_used.is_some_and(|time| time > start);
            let is_still = screen.replace(self.screen()) == screen && !used_disk;
            let kept_polling = polls > 0 && polling_since.is_some();
            polling_since = polling_since.or((polls > 0).then_some(start));
            polling_since = polling_since.filter(|_| !used_disk || polls >= POLLS_DESPITE_DISK);
            hooked_since = pc.is_hooked(KEYBOARD).then(|| hooked_since.unwrap_or(start));

            let lasted = |since: Option<u64>, time| {
                since.is_some_and(|since| self.clock.now() >= since + time)
            };
            if kept_polling && (is_still || lasted(polling_since, LONGEST_ANIMATION))
                || lasted(hooked_since, LONGEST_WITH_INT_9)
            {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
