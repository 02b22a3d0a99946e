//! The BIOS. Its state lives where a PC keeps it, in the data area at segment 0040h.

pub mod data;
pub mod int10;
pub mod int16;
pub mod int1a;
pub mod irq;
pub mod key_ring;
pub mod rom;
pub mod system;
pub mod video;

use crate::{
    interrupts::{FOR_USERS, slot},
    pc::Pc,
};

/// A coprocessor and an 80x25 colour display; no floppy drives and no ports.
const EQUIPMENT: u16 = 0x0022;
const ENHANCED_KEYBOARD: u8 = 0x10;
pub const KILOBYTES: u16 = 640;

pub fn power_on(pc: &mut Pc) {
    rom::install(&mut pc.memory);
    for vector in (0..=u8::MAX).filter(|vector| !FOR_USERS.contains(vector)) {
        pc.memory.set_pointer(slot(vector), rom::stub(vector));
    }
    pc.memory.set_word(data::EQUIPMENT, EQUIPMENT);
    pc.memory.set_word(data::KILOBYTES, KILOBYTES);
    pc.memory.set_byte(data::KEYBOARD_TYPE, ENHANCED_KEYBOARD);
    key_ring::reset(&mut pc.memory);
    int1a::set_ticks_from_clock(pc);
    pc.video().set_mode(video::COLOUR_TEXT, true);
}
