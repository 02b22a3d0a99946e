//! Programs starting other programs, and ending.
//!
//! A program ends by going to the address in vector 22h. For a child that is the instruction after
//! its parent's call; for the first program it is the ROM stub, which ends the run.

use super::{
    Error, arena, handles,
    image::{Image, LARGEST_FILE},
    loader::{self, LARGEST_ENVIRONMENT, Launch},
    path_at, psp,
};
use crate::{
    interrupts::{TERMINATE, slot},
    memory::{self, Far, PARAGRAPH},
    pc::{Outcome, Pc, Stop},
    registers::{CARRY, word},
};

/// What a Unix shell reports for a program that Ctrl-C ended.
const INTERRUPTED: u8 = 130;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Ending {
    Normal = 0,
    CtrlC = 1,
    Resident = 3,
}

pub fn execute(pc: &mut Pc) -> Outcome {
    const RUN: u8 = 0;
    const LOAD: u8 = 1;
    const LOAD_OVERLAY: u8 = 3;
    let (function, parameters) = (pc.regs.al(), pc.regs.es_bx());
    if ![RUN, LOAD, LOAD_OVERLAY].contains(&function) {
        return Err(Stop::Unsupported);
    }
    let place = pc.dos.drive.locate(&path_at(pc, pc.regs.ds_dx()))?;
    let file = pc.dos.drive.read(&place, LARGEST_FILE)?;
    let image = Image::parse(&file).map_err(|_| Error::InvalidFormat)?;
    if function == LOAD_OVERLAY {
        if image.paragraphs() * PARAGRAPH > memory::SIZE {
            return Err(Error::OutOfMemory.into());
        }
        let [segment, base] = [0, 2].map(|at| pc.memory.word(parameters.add(at)));
        image.place(&mut pc.memory, segment, base);
        return Ok(());
    }

    let tail = pc.memory.pointer(parameters.add(2));
    let launch = Launch {
        image,
        path: &place.dos_path(),
        variables: &variables(pc, pc.memory.word(parameters))?,
        fcbs: [6, 10].map(|at| pc.memory.array(pc.memory.pointer(parameters.add(at)))),
        tail: &pc.memory.read(tail.add(1), pc.memory.byte(tail).into()),
    };
    let (parent, dta) = (pc.dos.psp, pc.dos.dta);
    let child = loader::load(pc, &launch)?;
    pc.dos.parents.insert(parent, (pc.regs, dta));
    pc.memory.set_pointer(slot(TERMINATE), pc.regs.cs_ip());
    pc.memory.set_pointer(Far(pc.dos.psp, psp::SAVED_VECTORS), pc.regs.cs_ip());
    if function == RUN {
        pc.regs = child;
    } else {
        // A debugger starts the child itself, and finds the first AX on its stack.
        let stack = Far(child.ss, child.sp.wrapping_sub(2));
        pc.memory.set_word(stack, child.ax);
        pc.memory.set_pointer(parameters.add(14), stack);
        pc.memory.set_pointer(parameters.add(18), child.cs_ip());
    }
    Ok(())
}

/// The strings of the environment at `segment`, or of the caller's own if that is 0.
fn variables(pc: &Pc, segment: u16) -> Outcome<Vec<u8>> {
    let own = pc.memory.word(Far(pc.dos.psp, psp::ENVIRONMENT));
    let mut strings = match if segment == 0 { own } else { segment } {
        0 => return Ok(Vec::new()),
        segment => pc.memory.read(Far(segment, 0), LARGEST_ENVIRONMENT),
    };
    let end =
        strings.windows(2).position(|pair| pair == [0, 0]).ok_or(Error::InvalidEnvironment)?;
    strings.truncate(if strings[0] == 0 { 0 } else { end + 1 });
    Ok(strings)
}

fn terminate(pc: &mut Pc, ending: Ending, status: u8) -> Outcome {
    let child = pc.dos.psp;
    let parent = pc.memory.word(Far(child, psp::PARENT));
    // A shell is its own parent, and keeps what it has.
    if ending != Ending::Resident && parent != child {
        handles::close_all(pc);
        arena::free_all_of(&mut pc.memory, child);
    }
    (pc.dos.psp, pc.dos.ending) = (parent, word(ending as u8, status));
    if let Some(&(regs, dta)) = pc.dos.parents.get(&parent) {
        (pc.regs, pc.dos.dta) = (regs, dta);
    }
    psp::restore_vectors(&mut pc.memory, child);
    pc.regs.jump(pc.memory.pointer(slot(TERMINATE)));
    pc.regs.set_flag(CARRY, false);
    if pc.is_hooked(TERMINATE) { Ok(()) } else { end_of_run(pc) }
}

pub fn end_of_run(pc: &mut Pc) -> Outcome {
    let [ending, status] = pc.dos.ending.to_be_bytes();
    Err(Stop::Exit(if ending == Ending::CtrlC as u8 { INTERRUPTED } else { status }))
}

pub fn exit(pc: &mut Pc) -> Outcome {
    terminate(pc, Ending::Normal, pc.regs.al())
}

pub fn exit_without_status(pc: &mut Pc) -> Outcome {
    terminate(pc, Ending::Normal, 0)
}

pub fn abort(pc: &mut Pc) -> Outcome {
    terminate(pc, Ending::CtrlC, 0)
}

pub fn stay_resident(pc: &mut Pc) -> Outcome {
    keep(pc, pc.regs.dx, pc.regs.al())
}

pub fn stay_resident_bytes(pc: &mut Pc) -> Outcome {
    keep(pc, pc.regs.dx.div_ceil(16), 0)
}

fn keep(pc: &mut Pc, paragraphs: u16, status: u8) -> Outcome {
    const SMALLEST: u16 = 6;
    // The call cannot fail: a block that will not resize stays as it is.
    _ = arena::resize(&mut pc.memory, pc.dos.psp, paragraphs.max(SMALLEST));
    terminate(pc, Ending::Resident, status)
}

pub fn child_status(pc: &mut Pc) -> Outcome {
    pc.regs.ax = std::mem::take(&mut pc.dos.ending);
    Ok(())
}

pub fn get_psp(pc: &mut Pc) -> Outcome {
    pc.regs.bx = pc.dos.psp;
    Ok(())
}

pub fn set_psp(pc: &mut Pc) -> Outcome {
    pc.dos.psp = pc.regs.bx;
    Ok(())
}

/// Makes a prefix at DX with the current program's environment, arguments and handles.
fn clone_psp(pc: &mut Pc, memory_end: u16) {
    let (current, new) = (pc.dos.psp, pc.regs.dx);
    let old = pc.memory.read(Far(current, 0), psp::SIZE.into());
    psp::create(&mut pc.memory, new, current, memory_end);
    for kept in [psp::ENVIRONMENT..psp::ENVIRONMENT + 2, psp::FIRST_FCB..psp::SIZE] {
        pc.memory.write(Far(new, kept.start), &old[kept.start.into()..kept.end.into()]);
    }
    handles::inherit(pc, new);
}

pub fn copy_psp(pc: &mut Pc) -> Outcome {
    clone_psp(pc, pc.memory.word(Far(pc.dos.psp, psp::MEMORY_END)));
    Ok(())
}

pub fn create_child_psp(pc: &mut Pc) -> Outcome {
    clone_psp(pc, pc.regs.si);
    pc.dos.psp = pc.regs.dx;
    Ok(())
}
