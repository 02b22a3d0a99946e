//! The CPU. This is the only module that names Unicorn, and the only one with `unsafe`.
//!
//! Unicorn translates 8086 code to the host's and runs it on our memory. It calls back for every
//! `int`, every port access and every block of code, and vectors nothing by itself.
#![allow(unsafe_code)]

mod crash;
mod pages;
#[cfg(all(target_arch = "x86_64", target_os = "linux", target_env = "gnu"))]
mod placement;
mod transfer;

use std::{
    cell::{Cell, RefCell},
    ffi::c_void,
    rc::Rc,
};

use anyhow::{Context as _, Result};
use unicorn_engine::{
    Arch, Context, ControlType, HookType, MemType, Mode, Prot, RegisterX86 as X86, TlbType,
    Unicorn, X86CpuModel, X86Insn, uc_ctl, uc_emu_stop, uc_engine, uc_error, uc_hook_add,
    uc_reg_write,
};

pub use self::crash::on_cpu_crash;
use self::{
    crash::IS_IN_UNICORN,
    pages::{forget_stale_code, map_page, rescue_far_return},
    transfer::{has_left_segment, is_protected, read, read_registers, write, write_registers},
};
use crate::{clock::Clock, interrupts::DIVIDE_ERROR, memory, pc::Pc};

/// The default, 1 GiB, cannot be reserved under a tight `ulimit -v`.
const TRANSLATION_BUFFER: u32 = 16 << 20;
/// Translating a block takes the host about as long as running this many cycles.
const TRANSLATION_OVERHEAD: u64 = 10_000;
/// A hook whose range ends before it starts covers every address.
const EVERYWHERE: (u64, u64) = (1, 0);

/// Why the CPU stopped running.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    /// The clock's deadline came, or a service wants the machine's attention.
    Paused,
    Halted,
    InvalidOpcode,
    ProtectedMode,
    PastSegmentEnd,
}

/// What the hooks share with the `Cpu`.
struct Shared {
    pc: Rc<RefCell<Pc>>,
    clock: Rc<Clock>,
    /// `hlt` is the one way to stop that no hook sees.
    exit: Cell<Exit>,
    /// Whether Unicorn has raised an exception, after which it needs a repair.
    has_faulted: Cell<bool>,
}

type Engine = Unicorn<'static, ()>;

pub struct Cpu {
    // Fields drop in order: the engine goes before the memory and the clock that it points to.
    engine: Engine,
    /// The state at power-on, in which no exception is being delivered.
    pristine: Context,
    shared: Rc<Shared>,
}

impl Cpu {
    pub fn new(pc: Rc<RefCell<Pc>>) -> Result<Cpu> {
        let clock = pc.borrow().clock.clone();
        let (exit, has_faulted) = (Cell::new(Exit::Halted), Cell::new(false));
        let shared = Rc::new(Shared { pc, clock, exit, has_faulted });
        Cpu::power_on(shared).context("cannot start the CPU (it needs Unicorn 2.1 or later)")
    }

    fn power_on(shared: Rc<Shared>) -> Result<Cpu, uc_error> {
        let mut engine = Unicorn::new(Arch::X86, Mode::MODE_16)?;
        let set_buffer = ControlType::TCG_BUFFER_SIZE | ControlType::IO_WRITE;
        // SAFETY: the handle is live, and this control takes one u32. The bindings lack it.
        unsafe { uc_ctl(engine.get_handle(), set_buffer, TRANSLATION_BUFFER) }.and(Ok(()))?;
        engine.ctl_set_cpu_model(X86CpuModel::Model_486 as i32)?;
        engine.ctl_set_tlb_type(TlbType::VIRTUAL)?;
        // Otherwise `emu_start` translates its `until` address, which marks that page as code.
        engine.ctl_exits_enable()?;
        let ram = shared.pc.borrow_mut().memory.as_mut_ptr();
        // SAFETY: the block has this size, never moves and outlives the engine. Rust holds
        // references into it only inside hooks and between runs, while the CPU stands still.
        unsafe { engine.mem_map_ptr(0, memory::SIZE as u64, Prot::ALL, ram.cast()) }?;
        // What `finit` leaves. Unicorn starts with a full stack and every exception unmasked.
        engine.reg_write(X86::FPCW, 0x037F)?;
        engine.reg_write(X86::FPTAG, 0xFFFF)?;
        let mut cpu = Cpu { pristine: engine.context_init()?, engine, shared };
        cpu.add_hooks()?;
        Ok(cpu)
    }

    fn add_hooks(&mut self) -> Result<(), uc_error> {
        let (engine, (begin, end)) = (&mut self.engine, EVERYWHERE);
        let shared = self.shared.clone();
        engine.add_intr_hook(move |engine, vector| on_interrupt(engine, &shared, vector as u8))?;
        let pc = self.shared.pc.clone();
        engine.add_tlb_hook(begin, end, move |engine, address, access| {
            let pc = &mut *pc.borrow_mut();
            if access == MemType::READ {
                rescue_far_return(engine, &pc.memory, address as usize);
            }
            Some(map_page(pc, address as usize, access))
        })?;
        // A wide access reaches consecutive ports, low byte first.
        let pc = self.shared.pc.clone();
        engine.add_insn_in_hook(move |_, port, width| {
            let read = |index| u32::from(pc.borrow_mut().read_port((port + index) as u16));
            (0..width as u32).map(|index| read(index) << (8 * index)).sum()
        })?;
        let pc = self.shared.pc.clone();
        engine.add_insn_out_hook(move |_, port, width, value| {
            for (port, byte) in (port..).zip(&value.to_le_bytes()[..width]) {
                pc.borrow_mut().write_port(port as u16, *byte);
            }
        })?;
        let clock = self.shared.clock.clone();
        engine.add_edge_gen_hook(begin, end, move |_, _, _| {
            clock.add_overhead(TRANSLATION_OVERHEAD);
        })?;
        if self.shared.pc.borrow().trace.wants_instructions() {
            let pc = self.shared.pc.clone();
            engine.add_code_hook(begin, end, move |engine, _, _| {
                let pc = &mut *pc.borrow_mut();
                pc.trace.instruction(&read_registers(engine), &pc.memory);
            })?;
        }
        let (handle, clock) = (engine.get_handle(), Rc::as_ptr(&self.shared.clock) as *mut c_void);
        let (kind, hook) = (HookType::INSN.0 as i32, on_rdtsc as *mut c_void);
        // SAFETY: `on_rdtsc` has the signature of this hook, which the bindings lack.
        unsafe {
            uc_hook_add(handle, &mut 0, kind, hook, clock, begin, end, X86Insn::RDTSC as i32)
        }
        .and(Ok(()))?;
        let (kind, hook) = (HookType::BLOCK.0 as i32, on_block as *mut c_void);
        // SAFETY: `on_block` has the signature of a block hook, and the clock outlives the engine.
        // The safe wrapper would count references in what is the hottest function of all.
        unsafe { uc_hook_add(handle, &mut 0, kind, hook, clock, begin, end) }.into()
    }

    /// Runs from the PC's registers until `deadline` or an exit, and leaves the registers there.
    pub fn run(&mut self, deadline: u64) -> Result<Exit> {
        let (engine, shared) = (&mut self.engine, &self.shared);
        let regs = shared.pc.borrow().regs;
        let before = read_registers(engine);
        write_registers(engine, &before, &regs);
        forget_stale_code(engine, &shared.pc)?;
        shared.clock.stop_at(deadline);
        shared.exit.set(Exit::Halted);

        IS_IN_UNICORN.set(true);
        let outcome = engine.emu_start(regs.cs_ip().linear() as u64, 0, 0, 0);
        IS_IN_UNICORN.set(false);

        shared.pc.borrow_mut().regs = read_registers(engine);
        match (outcome, shared.exit.get()) {
            _ if is_protected(engine) => Ok(Exit::ProtectedMode),
            _ if has_left_segment(engine) => Ok(Exit::PastSegmentEnd),
            (Err(uc_error::INSN_INVALID), _) => Ok(Exit::InvalidOpcode),
            (Err(error), _) => Err(error.into()),
            (Ok(()), exit) if shared.has_faulted.take() => {
                Ok(self.clear_exception().map(|()| exit)?)
            }
            (Ok(()), _) if shared.clock.has_refused() => Ok(Exit::Paused),
            (Ok(()), exit) => Ok(exit),
        }
    }

    /// Unicorn never marks an exception as delivered, so it takes the next one for a double fault.
    /// Only a saved context resets that; whatever `run` does not write back is carried over here.
    fn clear_exception(&mut self) -> Result<(), uc_error> {
        #[rustfmt::skip]
        const NARROW: [X86; 13] = [
            X86::EAX, X86::EBX, X86::ECX, X86::EDX, X86::ESI, X86::EDI, X86::EBP, X86::EFLAGS,
            X86::FS, X86::GS, X86::FPCW, X86::FPSW, X86::FPTAG,
        ];
        const FPU_STACK: [X86; 8] =
            [X86::ST0, X86::ST1, X86::ST2, X86::ST3, X86::ST4, X86::ST5, X86::ST6, X86::ST7];
        let engine = &mut self.engine;
        let narrow = NARROW.map(|id| (id, engine.reg_read(id)));
        let stack = FPU_STACK.map(|id| (id, engine.reg_read_long(id)));
        engine.context_restore(&self.pristine)?;
        narrow.into_iter().try_for_each(|(id, value)| engine.reg_write(id, value?))?;
        stack.into_iter().try_for_each(|(id, value)| engine.reg_write_long(id, &value?))
    }
}

/// Drives the clock. Unicorn calls it before each straight run of code.
unsafe extern "C" fn on_block(engine: *mut uc_engine, _: u64, bytes: u32, clock: *const Clock) {
    // SAFETY: this is the pointer that `add_hooks` gave, and the clock is only ever shared.
    if !unsafe { &*clock }.admit_block(bytes) {
        // SAFETY: Unicorn passed its own live handle.
        unsafe { uc_emu_stop(engine) };
    }
}

/// Answers `rdtsc` from our clock. The 1 stops Unicorn from giving the host's.
unsafe extern "C" fn on_rdtsc(engine: *mut uc_engine, clock: *const Clock) -> i32 {
    // SAFETY: as in `on_block`.
    let now = unsafe { &*clock }.now();
    for (id, half) in [(X86::EAX, now as u32), (X86::EDX, (now >> 32) as u32)] {
        // SAFETY: Unicorn passed its own live handle, and the value is as wide as the register.
        unsafe { uc_reg_write(engine, id as i32, (&raw const half).cast()) };
    }
    1
}

fn on_interrupt(engine: &mut Unicorn<()>, shared: &Shared, vector: u8) {
    let mut pc = shared.pc.borrow_mut();
    // Reading a register costs as much as a small service does, so those get only what they use.
    let ids = [X86::AX, X86::BX, X86::CX, X86::DX, X86::CS];
    let old = read(engine, ids);
    [pc.regs.ax, pc.regs.bx, pc.regs.cx, pc.regs.dx, pc.regs.cs] = old;
    if pc.serve_if_small(vector) {
        return write(
            engine,
            ids,
            old,
            [pc.regs.ax, pc.regs.bx, pc.regs.cx, pc.regs.dx, pc.regs.cs],
        );
    }
    if is_protected(engine) {
        return stop(engine, shared, Exit::ProtectedMode);
    }
    let before = read_registers(engine);
    pc.regs = before;
    pc.interrupt(vector);
    write_registers(engine, &before, &pc.regs);
    let (is_busy, code_changed) = (pc.is_busy(), pc.memory.has_stale_code());
    drop(pc);
    if code_changed {
        forget_stale_code(engine, &shared.pc).expect("the ranges lie in memory");
    }
    if vector == DIVIDE_ERROR || !is_busy {
        shared.has_faulted.set(vector == DIVIDE_ERROR);
        stop(engine, shared, Exit::Paused);
    }
}

fn stop(engine: &mut Unicorn<()>, shared: &Shared, exit: Exit) {
    shared.exit.set(exit);
    engine.emu_stop().expect("a running engine can stop");
}
