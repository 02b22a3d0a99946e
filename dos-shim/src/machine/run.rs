//! The run loop: run the CPU up to the next event, deliver what is due, and skip time when idle.
//!
//! Interrupts are looked for only at times that the PC's own state decides. Where the caller stops
//! and resumes therefore changes nothing, which is what lets a live game be replayed.

use anyhow::Result;

use super::{Machine, budget::Budget};
use crate::{
    bios::{key_ring, system::NO_PROTECTED_MODE},
    cpu::Exit,
    hardware::pic,
    interrupts::{INVALID_OPCODE, KEYBOARD, TIMER, USER_TICK},
    memory::Far,
    pc::{Activity, Pc},
    registers::INTERRUPTS_ON,
};

/// How soon to look again while the program has interrupts off.
const RETRY: u64 = 200;
/// Starting the CPU takes the host about as long as running this many cycles.
const START_OVERHEAD: u64 = 200;
/// The CPU comes back this often, so that a loop which is slow for the host meets the limit too.
const LONGEST_RUN: u64 = 100_000;

impl Machine {
    /// Runs until the clock reaches `until`, the budget is spent, or `done` says so.
    pub(super) fn run(
        &mut self,
        until: u64,
        budget: &mut Budget,
        done: impl Fn(&Pc) -> bool,
    ) -> Result<()> {
        loop {
            let mut pc = self.pc.borrow_mut();
            if pc.has_ended() {
                return Ok(());
            }
            let now = pc.clock.now();
            if matches!(pc.activity, Activity::Asleep(end) if now >= end) {
                pc.activity = Activity::Busy;
            }
            if now >= pc.hardware.next_check {
                pc.check_interrupts();
                continue;
            }
            if now >= until || budget.is_spent(&pc.clock) || done(&pc) {
                return Ok(());
            }
            let next = until.min(pc.hardware.next_check);
            match pc.activity {
                Activity::Asleep(end) => pc.clock.idle_until(next.min(end)),
                Activity::Blocked => pc.clock.idle_until(next),
                _ => {
                    pc.clock.add_overhead(START_OVERHEAD);
                    drop(pc);
                    let exit = self.cpu.run(next.min(now + LONGEST_RUN))?;
                    self.pc.borrow_mut().after(exit);
                }
            }
        }
    }
}

impl Pc {
    pub fn has_ended(&self) -> bool {
        matches!(self.activity, Activity::Exited(_) | Activity::Failed(_))
    }

    /// Whether nothing but a key can make any of the program's code run.
    pub fn needs_key(&self) -> bool {
        let key_is_down = self.hardware.keyboard.release_time().is_some();
        let hears = self.is_hooked(TIMER)
            || self.is_hooked(USER_TICK)
            || key_is_down && self.is_hooked(KEYBOARD);
        self.is_blocked() && !hears
    }

    /// Whether the program waits for a key, and none is on its way.
    pub(super) fn is_blocked(&self) -> bool {
        self.activity == Activity::Blocked
            && !self.hardware.keyboard.has_keys()
            && self.hardware.pic.pending().is_none()
    }

    fn after(&mut self, exit: Exit) {
        match exit {
            Exit::Paused => {}
            Exit::Halted if self.regs.flag(INTERRUPTS_ON) => {
                self.activity = Activity::Asleep(u64::MAX);
                self.check_interrupts_soon();
            }
            Exit::Halted => {
                self.regs.ip = self.regs.ip.wrapping_sub(1);
                self.fail("the program halted with interrupts off, so nothing can wake it");
            }
            Exit::InvalidOpcode => self.interrupt(INVALID_OPCODE),
            Exit::ProtectedMode => self.fail(NO_PROTECTED_MODE),
            Exit::PastSegmentEnd => {
                self.regs.ip = u16::MAX;
                self.fail(
                    "the program ran past the end of its code segment; does it lack an exit?",
                );
            }
        }
    }

    /// Lets the devices raise their lines, delivers one interrupt, and plans the next look.
    fn check_interrupts(&mut self) {
        let (hardware, now) = (&mut self.hardware, self.clock.now());
        if hardware.timer.take_tick(now) {
            hardware.pic.request(pic::TIMER);
        }
        // A real BIOS beeps and drops a key when its ring is full. Ours waits in the keyboard.
        let wanted = self.polling.reads_port || !key_ring::is_full(&self.memory);
        if !hardware.pic.is_raised(pic::KEYBOARD) && hardware.keyboard.send(now, wanted) {
            hardware.pic.request(pic::KEYBOARD);
        }
        let release = hardware.keyboard.release_time().filter(|&time| time > now);
        hardware.next_check = hardware.timer.next_tick.min(release.unwrap_or(u64::MAX));

        if let Some(vector) = hardware.pic.pending() {
            // A BIOS that waits turns interrupts on meanwhile, whatever its caller had.
            if self.is_busy() && !self.regs.flag(INTERRUPTS_ON) {
                // The delay varies, or a loop of the same length could always be met at its `cli`.
                self.hardware.next_check = now + RETRY + now % 61;
                self.hardware.held_back_at = None;
            } else if self.is_busy() && self.is_switching_stacks() {
                self.hardware.next_check = now + 1;
            } else {
                self.deliver(vector);
            }
        }
        if self.activity == Activity::Blocked && key_ring::peek(&self.memory).is_some() {
            self.activity = Activity::Busy;
        }
    }

    fn deliver(&mut self, vector: u8) {
        self.clock.add_overhead(START_OVERHEAD / 10);
        self.hardware.pic.acknowledge(vector);
        if self.activity != Activity::Blocked {
            self.activity = Activity::Busy;
        }
        match vector {
            _ if self.is_hooked(vector) => self.enter_handler(vector),
            TIMER => crate::bios::irq::timer(self),
            _ => crate::bios::irq::keyboard(self),
        }
    }

    /// The CPU takes no interrupt right after loading SS. Unicorn does not tell us, so the bytes
    /// before IP must. They can mislead, but not if the next block of code leads back here.
    fn is_switching_stacks(&mut self) -> bool {
        const POP_SS: u8 = 0x17;
        const MOV_TO_SEGMENT: u8 = 0x8E;
        let at = self.regs.cs_ip();
        let before: [u8; 4] = self.memory.array(Far(at.0, at.1.wrapping_sub(4)));
        let names_ss = |pair: &[u8]| pair[0] == MOV_TO_SEGMENT && pair[1] >> 3 & 7 == 2;
        let loaded_ss = before[3] == POP_SS || before.windows(2).any(names_ss);
        let holds_back = loaded_ss && self.hardware.held_back_at != Some(at);
        self.hardware.held_back_at = holds_back.then_some(at);
        holds_back
    }
}
