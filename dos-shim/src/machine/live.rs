//! Running in real time: the emulated clock is held to the real one by sleeping.

use std::time::Duration;

use anyhow::Result;

use super::{Machine, State, budget::Budget};
use crate::{
    clock::{self, MILLISECOND, SECOND},
    pc::{Activity, Pc},
};

/// How far the emulated clock gets ahead of the real one.
const FRAME: u64 = 15 * MILLISECOND;
/// About as much as the host runs in a frame, after which it must look for keys and draw.
const MOST_WORK: u64 = SECOND;
const MOST_HOST_TIME: Duration = Duration::from_millis(30);

/// A compiler should not be slowed to the speed of its day. A game should.
fn is_batch_work(pc: &Pc) -> bool {
    let used_disk = pc.dos.drive.last_used.is_some_and(|time| pc.clock.now() < time + SECOND);
    used_disk && !pc.polling.has_waited && pc.is_busy()
}

impl Machine {
    /// Runs in step with a real clock, for a front end. `real` is the time since the run began.
    ///
    /// It returns promptly, with how long the caller may sleep unless a key comes: `None` is for
    /// ever. The run limit does not apply.
    #[doc(hidden)]
    pub fn keep_pace(&mut self, real: Duration) -> Result<(State, Option<Duration>)> {
        let real = clock::cycles(real);
        let budget = &mut Budget::new(&self.clock, MOST_WORK, MOST_HOST_TIME);
        let due = real.saturating_add_signed(self.lead);
        self.settled = false;
        self.run(due, budget, |_| false)?;
        self.run(u64::MAX, budget, |pc| !is_batch_work(pc))?;
        // The clock keeps what batch work gained, and does not make up what a slow host lost.
        if budget.is_spent(&self.clock) || self.clock.now() > due + 2 * FRAME {
            self.lead = self.clock.now() as i64 - real as i64;
        }
        let due = real.saturating_add_signed(self.lead);
        self.run(due + FRAME, budget, |pc| !pc.is_busy())?;

        let sleep = self.wake_time(due).map(|wake| clock::duration(wake.saturating_sub(due)));
        Ok((self.report(self.passing_state())?, sleep))
    }

    fn wake_time(&self, now: u64) -> Option<u64> {
        let pc = self.pc.borrow();
        let interrupt = pc.hardware.next_check.max(now + FRAME);
        match pc.activity {
            _ if pc.needs_key() => None,
            Activity::Busy => Some(self.clock.now()),
            // A nap is too short to be worth a wake-up of its own.
            Activity::Asleep(_) if pc.polling.is_idle() => Some(interrupt),
            Activity::Asleep(end) => Some(interrupt.min(end.max(now + FRAME))),
            _ => Some(interrupt),
        }
    }
}
