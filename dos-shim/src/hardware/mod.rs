//! The chips on the board, and the ports that they answer at.

pub mod keyboard;
pub mod pic;
pub mod timer;
pub mod vga;

use crate::{clock::SECOND, memory::Far, pc::Pc};

/// Bits of port 61h.
const SPEAKER_ON: u8 = 0x03;
const MEMORY_REFRESH: u8 = 0x10;
/// The refresh bit flips every 15 µs, and delay loops count the flips.
const REFRESH_PERIOD: u64 = SECOND / 66_288;
/// The ISA bus takes about a microsecond for an access, whatever the CPU.
const PORT_COST: u64 = SECOND / 1_000_000;
/// What the bus gives when no chip answers.
const NOBODY: u8 = 0xFF;

#[derive(Default)]
pub struct Hardware {
    pub keyboard: keyboard::Keyboard,
    pub pic: pic::Pic,
    pub timer: timer::Timer,
    pub vga: vga::Vga,
    speaker: u8,
    /// When the machine next looks for an interrupt to deliver.
    pub next_check: u64,
    /// Where one was last held back because the program seemed to be switching stacks.
    pub held_back_at: Option<Far>,
}

impl Pc {
    pub fn read_port(&mut self, port: u16) -> u8 {
        self.clock.spend(PORT_COST);
        let (hardware, now) = (&mut self.hardware, self.clock.now());
        match port {
            0x20 => hardware.pic.status(),
            0x21 => hardware.pic.mask,
            0x40..=0x42 => hardware.timer.read(usize::from(port - 0x40), now),
            0x60 => {
                self.polling.note_port_read(hardware.pic.is_serving(pic::KEYBOARD));
                hardware.keyboard.scan_code
            }
            0x61 => hardware.speaker | ((now / REFRESH_PERIOD % 2) as u8 * MEMORY_REFRESH),
            0x64 => keyboard::status(hardware.pic.is_raised(pic::KEYBOARD)),
            0x3C0..=0x3DF => hardware.vga.read(port, now).unwrap_or(NOBODY),
            _ => NOBODY,
        }
    }

    pub fn write_port(&mut self, port: u16, value: u8) {
        self.clock.spend(PORT_COST);
        let (hardware, now) = (&mut self.hardware, self.clock.now());
        match port {
            0x20 => hardware.pic.command(value),
            0x21 => hardware.pic.mask = value,
            0x40..=0x42 => hardware.timer.write(usize::from(port - 0x40), value, now),
            0x43 => hardware.timer.command(value, now),
            0x61 => hardware.speaker = value & 0x0F,
            0x3C0..=0x3DF => hardware.vga.write(port, value),
            _ => {}
        }
        match port {
            0x20 | 0x21 | 0x40 => self.check_interrupts_soon(),
            0x61 if value & SPEAKER_ON == SPEAKER_ON => {
                self.warn("the program uses the PC speaker: there is no sound".into());
            }
            _ => {}
        }
    }

    /// Something changed what is due and when: stops the CPU at its next jump.
    pub fn check_interrupts_soon(&mut self) {
        self.hardware.next_check = 0;
        self.clock.stop_at(0);
    }
}
