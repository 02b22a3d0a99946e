//! Unicorn's view of memory: the pages that it maps, and the code that it has translated.

use std::cell::RefCell;

use iced_x86::{Code, Decoder, DecoderOptions};
use unicorn_engine::{MemType, Prot, RegisterX86 as X86, TlbEntry, Unicorn, uc_error};

use super::transfer::read;
use crate::{
    memory::{self, Far, Memory, PAGE},
    pc::Pc,
};

const LONGEST_INSTRUCTION: usize = 15;

/// Wraps addresses at 1 MiB, and lets a page execute only once it has been fetched from:
/// Unicorn checks every store to an executable page for self-modifying code, which is slow.
pub fn map_page(pc: &mut Pc, address: usize, access: MemType) -> TlbEntry {
    let is_code = pc.memory.code_flag(address);
    *is_code |= access == MemType::FETCH;
    // A wrapped address is a second name for its page, and would not hear of a later fetch.
    let checked = *is_code || address >= memory::SIZE;
    let perms = if checked { Prot::ALL } else { Prot::READ | Prot::WRITE };
    TlbEntry { paddr: (address % memory::SIZE) as u64, perms }
}

/// Drops the translations of code that a service has overwritten or that DOS has freed.
pub fn forget_stale_code(engine: &mut Unicorn<()>, pc: &RefCell<Pc>) -> Result<(), uc_error> {
    // Unicorn calls `map_page` meanwhile, so the PC is borrowed only briefly.
    let stale = pc.borrow_mut().memory.take_stale_code();
    for range in stale.overwritten.iter().chain(&stale.recycled) {
        engine.ctl_remove_cache(range.start as u64, range.end as u64)?;
    }
    for page in &stale.recycled {
        *pc.borrow_mut().memory.code_flag(page.start) = false;
    }
    if !stale.recycled.is_empty() {
        engine.ctl_flush_tlb()?;
    }
    Ok(())
}

/// Unicorn sets IP back to the current instruction whenever it maps a page. A `retf` that has
/// popped IP and finds CS on an unmapped page would go astray, so it is carried out here.
pub fn rescue_far_return(engine: &mut Unicorn<()>, memory: &Memory, address: usize) {
    let [ss, sp, cs, ip] = read(engine, [X86::SS, X86::SP, X86::CS, X86::IP]);
    let frame = Far(ss, sp);
    // The frame is 4 bytes, or 8 after an operand-size prefix.
    if frame.linear() / PAGE == address / PAGE || frame.add(7).linear() / PAGE != address / PAGE {
        return;
    }
    let code: [u8; LONGEST_INSTRUCTION] = memory.array(Far(cs, ip));
    let instruction = Decoder::new(16, &code, DecoderOptions::NONE).decode();
    let width = match instruction.code() {
        Code::Retfw | Code::Retfw_imm16 => 2,
        Code::Retfd | Code::Retfd_imm16 => 4,
        _ => return,
    };
    let (ip, cs) = (memory.word(frame), memory.word(frame.add(width)));
    let sp = frame.add(2 * width).add(instruction.immediate16()).1;
    // Setting IP makes Unicorn drop the rest of the instruction.
    for (id, value) in [(X86::SP, sp), (X86::CS, cs), (X86::IP, ip)] {
        engine.reg_write(id, value.into()).expect("real mode takes any value");
    }
}
