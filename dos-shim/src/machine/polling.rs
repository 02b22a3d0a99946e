//! Telling a program that only waits from one that works, when it never blocks.
//!
//! A loop around "is there a key?" would spin the host. So once polls follow each other closely
//! with nothing printed between them, each one sleeps a little. That also sets the speed of games
//! that count their polls. A loop that counts nothing, in memory or in a register, sleeps from tick
//! to tick.

use crate::{
    bios::{KILOBYTES, data, key_ring},
    clock::{MILLISECOND, SECOND},
    hardware::vga::{TEXT_BUFFER, TEXT_BUFFER_SIZE},
    pc::{Activity, Pc},
    registers::Registers,
};

/// Polls with more work than this between them belong to a program that is busy.
const CLOSE: u64 = MILLISECOND;
const POLLS_BEFORE_SLEEP: u32 = 16;
/// Their naps come to a tenth of a second.
const POLLS_OF_A_LONG_WAIT: u32 = 400;
const NAP: u64 = MILLISECOND / 4;
const COMPARE_EVERY: u64 = SECOND;

/// How much the program had done by the time of a poll.
#[derive(Default)]
struct Poll {
    busy: u64,
    disk_use: Option<u64>,
}

/// The PC as it was at an earlier poll.
#[derive(Default)]
struct Earlier {
    time: u64,
    memory: Vec<u8>,
    registers: Registers,
    /// Whether a poll since has had the same registers.
    has_recurred: bool,
}

#[derive(Default)]
pub struct Polling {
    /// How often the program has looked for a key.
    pub count: u64,
    /// Whether it has ever stood waiting for one.
    pub has_waited: bool,
    /// Whether it takes its keys from port 60h rather than from the ring.
    pub reads_port: bool,
    /// Whether its loop changes nothing, so that only a key or the time can end it.
    pub is_stuck: bool,
    last: Poll,
    in_a_row: u32,
    earlier: Earlier,
}

impl Polling {
    pub fn is_idle(&self) -> bool {
        self.in_a_row >= POLLS_BEFORE_SLEEP
    }

    pub fn has_idled_long(&self) -> bool {
        self.in_a_row >= POLLS_OF_A_LONG_WAIT
    }

    /// The program printed or used a file, so it is doing more than wait.
    pub fn note_progress(&mut self) {
        self.in_a_row = 0;
    }

    pub fn note_key_taken(&mut self) {
        (self.in_a_row, self.reads_port) = (0, false);
    }

    pub fn note_port_read(&mut self, in_handler: bool) {
        self.reads_port = true;
        self.count += u64::from(!in_handler);
    }
}

impl Pc {
    /// The program asked whether there is a key.
    pub fn note_poll(&mut self) {
        let (polling, now, busy) = (&mut self.polling, self.clock.now(), self.clock.busy());
        let is_idle = busy - polling.last.busy < CLOSE
            && self.dos.drive.last_used == polling.last.disk_use
            && key_ring::peek(&self.memory).is_none();
        polling.in_a_row = if is_idle { polling.in_a_row.saturating_add(1) } else { 0 };
        polling.last = Poll { busy, disk_use: self.dos.drive.last_used };
        polling.reads_port = false;
        polling.count += 1;
        if !polling.is_idle() {
            (polling.is_stuck, polling.earlier.time) = (false, now);
            return;
        }
        let earlier = &mut polling.earlier;
        earlier.has_recurred |= earlier.registers == self.regs;
        // A loop may poll in several places, each with its own stack. Wait a while for the same.
        let place = |regs: &Registers| (regs.cs_ip(), regs.sp);
        let is_elsewhere = place(&earlier.registers) != place(&self.regs);
        if now >= earlier.time + COMPARE_EVERY * (1 + u64::from(is_elsewhere)) {
            let bytes = self.memory.bytes();
            let parts = [
                &bytes[data::PAST_MIDNIGHT.linear()..usize::from(KILOBYTES) * 1024],
                &bytes[TEXT_BUFFER.linear()..][..TEXT_BUFFER_SIZE],
            ];
            let is_same = earlier.memory.split_at_checked(parts[0].len()) == Some(parts.into());
            // A stuck loop that reads the time has other registers at every tick.
            polling.is_stuck = is_same && (polling.is_stuck || earlier.has_recurred);
            (earlier.time, earlier.registers, earlier.has_recurred) = (now, self.regs, false);
            if !is_same {
                earlier.memory = parts.concat();
            }
        }
        polling.has_waited = true;
        self.activity = Activity::Asleep(if polling.is_stuck { u64::MAX } else { now + NAP });
    }
}
