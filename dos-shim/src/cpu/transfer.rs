//! Moving registers out of Unicorn and into it.

use unicorn_engine::{RegisterX86 as X86, Unicorn, uc_reg_read_batch};

use crate::registers::Registers;

const PROTECTION_ENABLED: u16 = 1;

/// CS comes before IP, because Unicorn resumes at the address that the pair gives when IP is set.
#[rustfmt::skip]
const REGISTERS: [X86; 14] = [
    X86::AX, X86::BX, X86::CX, X86::DX, X86::SI, X86::DI, X86::BP, X86::SP,
    X86::DS, X86::ES, X86::SS, X86::CS, X86::IP, X86::FLAGS,
];

/// The low 16 bits of some registers.
pub fn read<const COUNT: usize>(engine: &Unicorn<()>, registers: [X86; COUNT]) -> [u16; COUNT] {
    let (ids, mut values) = (registers.map(|id| id as i32), [0_u32; COUNT]);
    let mut slots = values.each_mut().map(|value| std::ptr::from_mut(value).cast());
    // SAFETY: there is a slot for each id, and no register that we name is wider than its slot.
    // The safe wrappers allocate or take a call a register, and this runs for every `int`.
    unsafe { uc_reg_read_batch(engine.get_handle(), ids.as_ptr(), slots.as_mut_ptr(), COUNT as _) };
    values.map(|value| value as u16)
}

pub fn read_registers(engine: &Unicorn<()>) -> Registers {
    let [ax, bx, cx, dx, si, di, bp, sp, ds, es, ss, cs, ip, flags] = read(engine, REGISTERS);
    Registers { ax, bx, cx, dx, si, di, bp, sp, ds, es, ss, cs, ip, flags }
}

pub fn is_protected(engine: &Unicorn<()>) -> bool {
    read(engine, [X86::CR0])[0] & PROTECTION_ENABLED != 0
}

/// Writes only what changed: setting IP costs a trip out of the translated code.
pub fn write<const COUNT: usize>(
    engine: &mut Unicorn<()>,
    registers: [X86; COUNT],
    old: [u16; COUNT],
    new: [u16; COUNT],
) {
    for ((id, old), new) in registers.into_iter().zip(old).zip(new) {
        if old != new {
            engine.reg_write(id, new.into()).expect("real mode takes any value");
        }
    }
}

pub fn write_registers(engine: &mut Unicorn<()>, old: &Registers, new: &Registers) {
    let in_order = |r: &Registers| {
        [r.ax, r.bx, r.cx, r.dx, r.si, r.di, r.bp, r.sp, r.ds, r.es, r.ss, r.cs, r.ip, r.flags]
    };
    write(engine, REGISTERS, in_order(old), in_order(new));
}

/// Unicorn neither wraps IP at FFFFh, as an 8086 does, nor faults there, as later CPUs do.
pub fn has_left_segment(engine: &Unicorn<()>) -> bool {
    engine.reg_read(X86::EIP).is_ok_and(|ip| ip > u16::MAX.into())
}
