//! Running between the host's streams, where the only keyboard is the input.

use anyhow::Result;

use super::{Machine, State};
use crate::pc::{Activity, Pc, Stop};

/// Whether the program should now be typed the next byte of its input.
fn wants_key(pc: &Pc) -> bool {
    let Some(streams) = pc.dos.streams.as_ref().filter(|streams| !streams.has_ended) else {
        return false;
    };
    // One that glances at the keyboard while it works must not have its data typed at it.
    let keeps_asking =
        if streams.is_typed { pc.polling.is_idle() } else { pc.polling.has_idled_long() };
    pc.is_blocked() || keeps_asking && !streams.is_read_as_file
}

impl Machine {
    /// Runs until the program exits, or waits for more input than there is.
    pub(super) fn run_filter(&mut self) -> Result<State> {
        let budget = &mut self.budget();
        loop {
            let (end, polls_before) =
                (self.clock.now() + self.limit, self.pc.borrow().polling.count);
            self.run(end, budget, |pc| wants_key(pc) || pc.needs_key())?;
            let pc = self.pc.borrow();
            if pc.has_ended() || budget.is_spent(&self.clock) {
                return Ok(State::LimitReached);
            } else if wants_key(&pc) {
                drop(pc);
                self.type_next_byte();
            } else if pc.is_blocked() || pc.polling.is_stuck {
                return Ok(State::Waiting);
            } else if pc.polling.count == polls_before {
                return Ok(State::LimitReached);
            }
            // One that computes between its polls goes on: their naps are not held against it.
        }
    }

    fn type_next_byte(&mut self) {
        let mut pc = self.pc.borrow_mut();
        match pc.dos.streams.as_mut().map_or(Ok(None), |streams| streams.next_key()) {
            Ok(Some(key)) => {
                pc.polling.note_progress();
                drop(pc);
                self.send(key);
            }
            Ok(None) => {}
            Err(stop) => pc.end_for(stop),
        }
    }
}

impl Pc {
    /// The host's streams failed outside any call of the program's.
    pub(super) fn end_for(&mut self, stop: Stop) {
        match stop {
            Stop::Exit(status) => self.activity = Activity::Exited(status),
            Stop::Fault(cause) => self.activity = Activity::Failed(cause),
            _ => {}
        }
    }
}
