//! Everything in the PC except the CPU. Services work on this, so they are tested without one.

use std::rc::Rc;

use crate::{
    bios::{self, video::Video},
    clock::Clock,
    dos::{self, Dos},
    hardware::Hardware,
    machine::polling::Polling,
    memory::Memory,
    registers::Registers,
    trace::Trace,
};

/// A program that calls nonsense at random must not bury its user in warnings.
const MOST_WARNINGS: usize = 50;

/// What the CPU is doing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Activity {
    Busy,
    /// It stands before an `int` that needs a key, and will run it again.
    Blocked,
    /// It sleeps until this time or the next interrupt.
    Asleep(u64),
    Exited(u8),
    /// It cannot go on. The text is the whole report.
    Failed(String),
}

/// Why a service did not simply return to its caller.
#[derive(Debug, PartialEq, Eq)]
pub enum Stop {
    /// Call again when there is a key.
    WaitForKey,
    /// Call again at this time.
    WaitUntil(u64),
    /// DOS met Ctrl-C.
    Break,
    /// DOS returns this error.
    Error(dos::Error),
    /// The call is not served: warn, and fail as an older system would.
    Unsupported,
    Exit(u8),
    Fault(String),
}

pub type Outcome<T = ()> = Result<T, Stop>;

/// One row of a service's table: AH, a name, the registers that a trace shows, and the handler.
pub type Function = (u8, &'static str, &'static str, fn(&mut Pc) -> Outcome);

pub struct Pc {
    pub regs: Registers,
    pub memory: Memory,
    pub clock: Rc<Clock>,
    pub hardware: Hardware,
    pub dos: Dos,
    pub activity: Activity,
    /// When a pending BIOS delay ends.
    pub delay_end: Option<u64>,
    pub polling: Polling,
    pub trace: Trace,
    pub warnings: Vec<String>,
}

impl Pc {
    /// A PC whose BIOS and DOS have started, with no program yet.
    pub fn boot(clock: Rc<Clock>, dos: Dos, trace: Trace) -> Pc {
        let mut pc = Pc {
            regs: Registers::default(),
            memory: Memory::new(),
            clock,
            hardware: Hardware::default(),
            dos,
            activity: Activity::Busy,
            delay_end: None,
            polling: Polling::default(),
            trace,
            warnings: Vec::new(),
        };
        bios::power_on(&mut pc);
        dos::start(&mut pc);
        pc
    }

    pub fn video(&mut self) -> Video<'_> {
        Video::new(&mut self.memory, &mut self.hardware.vga)
    }

    pub fn is_busy(&self) -> bool {
        matches!(self.activity, Activity::Busy)
    }

    pub fn warn(&mut self, warning: String) {
        if self.warnings.len() < MOST_WARNINGS && !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    /// Ends the run with a report on the instruction at CS:IP.
    pub fn fail(&mut self, cause: &str) {
        self.activity = Activity::Failed(self.trace.fault(cause, &self.regs, &self.memory));
    }
}

#[cfg(test)]
impl Pc {
    /// A PC with a program loaded and no CPU, on which a test calls services.
    pub fn blank() -> Pc {
        crate::Program::new("TEST.COM", [0xC3]).load().unwrap()
    }

    /// Runs `int vector` with these values in AX, BX, CX and DX.
    pub fn call(&mut self, vector: u8, [ax, bx, cx, dx]: [u16; 4]) -> Registers {
        self.regs = Registers { ax, bx, cx, dx, ..self.regs };
        self.activity = Activity::Busy;
        self.interrupt(vector);
        self.regs
    }
}
