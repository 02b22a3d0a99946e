//! Where an interrupt goes: to the program's handler, or to a service in Rust.
//!
//! Each vector starts out pointing at a stub in ROM, `int n; iret`. While it does, the service is
//! called at once. Otherwise the CPU is sent through the vector as on a real PC, and a handler that
//! chains to the old address ends up at the stub's own `int`, which is served for its caller.

use std::ops::RangeInclusive;

use crate::{
    bios::{int1a, int10, int16, irq, rom, system},
    clock::CALL_COST,
    dos::{self, int21},
    memory::Far,
    pc::{Activity, Function, Outcome, Pc, Stop},
    registers::{CARRY, INTERRUPTS_ON, Registers, TRAP},
};

pub const DIVIDE_ERROR: u8 = 0x00;
pub const INVALID_OPCODE: u8 = 0x06;
pub const TIMER: u8 = 0x08;
pub const KEYBOARD: u8 = 0x09;
pub const VIDEO: u8 = 0x10;
pub const SYSTEM: u8 = 0x15;
pub const KEYS: u8 = 0x16;
pub const TIME: u8 = 0x1A;
pub const USER_TICK: u8 = 0x1C;
pub const DOS: u8 = 0x21;
pub const TERMINATE: u8 = 0x22;
const EMS: u8 = 0x67;
/// Left null, which is how programs find a vector that is free.
pub const FOR_USERS: RangeInclusive<u8> = 0x60..=0x66;

const INT_LENGTH: u16 = 2;
const BOUND: u8 = 0x62;

/// The interrupts that do one thing whatever AH holds. Here a row's number is the vector.
#[rustfmt::skip]
pub const SIMPLE: &[Function] = &[
    (0x11, "equipment",       "",         system::equipment),
    (0x12, "memory size",     "",         system::memory_size),
    (0x14, "serial port",     "AX DX",    system::no_serial_port),
    (0x17, "printer",         "AX DX",    system::no_printer),
    (0x20, "exit",            "",         dos::process::exit_without_status),
    (0x22, "end of program",  "",         dos::process::end_of_run),
    (0x23, "abort",           "",         dos::process::abort),
    (0x27, "stay resident",   "DX",       dos::process::stay_resident_bytes),
    (0x28, "idle",            "",         system::absent),
    (0x29, "fast print",      "AL",       dos::console::fast_print),
    (0x2A, "network",         "AX",       system::absent),
    (0x2F, "multiplex",       "AX",       system::multiplex),
    (0x33, "mouse",           "AX",       system::absent),
];

/// The interrupts that pick a function by AH.
pub fn functions(vector: u8) -> Option<&'static [Function]> {
    match vector {
        VIDEO => Some(int10::FUNCTIONS),
        SYSTEM => Some(system::FUNCTIONS),
        KEYS => Some(int16::FUNCTIONS),
        TIME => Some(int1a::FUNCTIONS),
        DOS => Some(int21::FUNCTIONS),
        EMS => Some(system::EMS_PROBES),
        _ => None,
    }
}

#[inline]
fn function(vector: u8, ah: u8) -> Option<&'static Function> {
    let (table, number) = functions(vector).map_or((SIMPLE, vector), |table| (table, ah));
    table.iter().find(|row| row.0 == number)
}

/// Where a vector is stored.
pub const fn slot(vector: u8) -> Far {
    Far(0, vector as u16 * 4)
}

impl Pc {
    pub fn is_hooked(&self, vector: u8) -> bool {
        self.memory.pointer(slot(vector)) != rom::stub(vector)
    }

    /// Serves the cursor and cell calls, which programs make for every character. They cannot
    /// fail, and of the registers only AX, BX, CX, DX and CS need be up to date.
    #[inline]
    pub fn serve_if_small(&mut self, vector: u8) -> bool {
        let is_small = vector == VIDEO && matches!(self.regs.ah(), 0x01..=0x03 | 0x08..=0x0A);
        let is_direct = || self.regs.cs != rom::stub(VIDEO).0 && !self.is_hooked(VIDEO);
        is_small
            && is_direct()
            && !self.trace.is_on()
            && self.run_function(function(VIDEO, self.regs.ah())).is_ok()
    }

    /// The CPU met `int vector`, with IP now after it, or an exception.
    pub fn interrupt(&mut self, vector: u8) {
        let at_int = self.regs;
        if self.regs.cs_ip() == rom::stub(vector).add(INT_LENGTH) {
            self.pop_frame();
        } else if self.is_hooked(vector) {
            return self.enter_handler(vector);
        }
        let caller = self.regs;
        let outcome = match vector {
            DIVIDE_ERROR => return self.fail("divide error"),
            INVALID_OPCODE => return self.fail("invalid opcode"),
            // These two come back to their instruction, so the default `iret` would loop for ever.
            0x05 if self.memory.byte(caller.cs_ip()) == BOUND => return self.fail("out of bounds"),
            0x07 => return self.fail("a coprocessor instruction, with the coprocessor turned off"),
            0x0D => return self.fail("general protection fault"),
            TIMER => return irq::timer(self),
            KEYBOARD => return irq::keyboard(self),
            // Debugger traps, Print Screen and the BIOS's hooks, whose default is `iret`.
            0x01..=0x05 | 0x1B | USER_TICK => return,
            _ => self.serve(vector),
        };
        let activity = match outcome {
            Ok(()) => return,
            Err(Stop::Error(error)) => return int21::return_error(self, error),
            Err(Stop::Unsupported) => return self.refuse(vector),
            Err(Stop::Exit(status)) => return self.activity = Activity::Exited(status),
            Err(Stop::Break) => {
                self.regs = caller;
                return self.call_routine(rom::BREAK);
            }
            Err(Stop::Fault(cause)) => {
                self.regs = Registers { ip: caller.ip.wrapping_sub(INT_LENGTH), ..caller };
                return self.fail(&cause);
            }
            Err(Stop::WaitForKey) => {
                self.polling.has_waited = true;
                Activity::Blocked
            }
            Err(Stop::WaitUntil(time)) => Activity::Asleep(time),
        };
        self.regs = Registers { ip: at_int.ip.wrapping_sub(INT_LENGTH), ..at_int };
        self.activity = activity;
    }

    fn serve(&mut self, vector: u8) -> Outcome {
        let caller = self.regs;
        let function = function(vector, caller.ah());
        let traced = self.trace.describe_call(vector, function, &caller, &self.memory);
        if vector == DOS {
            int21::presume_success(self);
        }
        let outcome = self.run_function(function);
        if let Some(call) = traced {
            self.trace.log_call(&call, &outcome, &caller, &self.regs);
        }
        outcome
    }

    #[inline]
    fn run_function(&mut self, function: Option<&Function>) -> Outcome {
        self.memory.take_written();
        let outcome = function.map_or(Err(Stop::Unsupported), |(.., handler)| handler(self));
        self.clock.spend(CALL_COST + self.memory.take_written());
        outcome
    }

    fn refuse(&mut self, vector: u8) {
        let (ah, al) = (self.regs.ah(), self.regs.al());
        let has_subfunctions = function(vector, ah).is_some();
        let function = if has_subfunctions {
            format!("AX={ah:02X}{al:02X}h")
        } else {
            format!("AH={ah:02X}h")
        };
        let reason = if vector == EMS { ": there is no expanded memory (EMS)" } else { "" };
        self.warn(format!("unsupported call INT {vector:02X}h {function}{reason}"));
        match vector {
            DOS => int21::refuse(self),
            VIDEO | KEYS => {}
            EMS => self.regs.set_ah(system::NO_SUCH_EMS_FUNCTION),
            _ => system::refuse(&mut self.regs),
        }
    }

    /// Does what the CPU does for an interrupt.
    pub fn enter_handler(&mut self, vector: u8) {
        match self.memory.pointer(slot(vector)) {
            Far(0, 0) => self.fail(&format!("interrupt {vector:02X}h has no handler")),
            handler => self.call_routine(handler),
        }
    }

    /// Runs a routine that ends in `iret`.
    pub fn call_routine(&mut self, routine: Far) {
        for value in [self.regs.flags, self.regs.cs, self.regs.ip] {
            self.push(value);
        }
        self.regs.set_flag(INTERRUPTS_ON | TRAP, false);
        self.regs.jump(routine);
        self.activity = Activity::Busy;
    }

    pub fn push(&mut self, value: u16) {
        self.regs.sp = self.regs.sp.wrapping_sub(2);
        self.memory.set_word(Far(self.regs.ss, self.regs.sp), value);
    }

    fn pop_frame(&mut self) {
        let frame = Far(self.regs.ss, self.regs.sp);
        [self.regs.ip, self.regs.cs, self.regs.flags] =
            [0, 2, 4].map(|offset| self.memory.word(frame.add(offset)));
        self.regs.sp = frame.add(6).1;
    }

    pub fn set_carry(&mut self, on: bool) {
        self.regs.set_flag(CARRY, on);
    }
}
