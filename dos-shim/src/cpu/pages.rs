//! Unicorn's view of memory: the pages that it maps, and the code that it has translated.

use std::cell::RefCell;

use unicorn_engine::{MemType, Prot, RegisterX86 as X86, TlbEntry, Unicorn, uc_error};

use super::transfer::read;
use crate::{
    memory::{self, Far, Memory, PAGE},
    pc::Pc,
};

/// Wraps addresses at 1 MiB, and lets a page execute only once it has been fetched from:
/// Unicorn checks every store to an executable page for self-modifying code, which is slow.
pub fn map_page(pc: &mut Pc, address: usize, access: MemType) -> TlbEntry {
    let is_code = pc.memory.is_code(address);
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
        *pc.borrow_mut().memory.is_code(page.start) = false;
    }
    if !stale.recycled.is_empty() {
        engine.ctl_flush_tlb()?;
    }
    Ok(())
}

/// Unicorn sets IP back to the current instruction whenever it maps a page. A `retf` that has
/// popped IP and finds CS on an unmapped page would go astray, so it is carried out here.
pub fn rescue_far_return(engine: &mut Unicorn<()>, memory: &Memory, address: usize) {
    const RETF_AND_DROP: u8 = 0xCA;
    const RETF: u8 = 0xCB;
    let [ss, sp, cs, ip] = read(engine, [X86::SS, X86::SP, X86::CS, X86::IP]);
    let (frame, at) = (Far(ss, sp), Far(cs, ip));
    let [first_page, last_page] = [frame, frame.add(3)].map(|byte| byte.linear() / PAGE);
    let dropped = match memory.byte(at) {
        _ if first_page == last_page || last_page != address / PAGE => return,
        RETF => 0,
        RETF_AND_DROP => memory.word(at.add(1)),
        _ => return,
    };
    let Far(cs, ip) = memory.pointer(frame);
    // Setting IP makes Unicorn drop the rest of the instruction.
    for (id, value) in [(X86::SP, frame.add(4).add(dropped).1), (X86::CS, cs), (X86::IP, ip)] {
        engine.reg_write(id, value.into()).expect("real mode takes any value");
    }
}
