//! The calls that take a handle. A handle is an index into a table in the program's prefix.

use super::{
    Error, console,
    drive::{pack_date, unpack_date},
    name::{self, DRIVE},
    open_file::{self, FileNumber, NOT_INHERITED, OpenFile, READ_WRITE, Target},
    psp::{self, CLOSED},
    streams::Stream,
};
use crate::{
    clock::START_DATE,
    memory::Far,
    pc::{Outcome, Pc, Stop},
};

pub const STANDARD_INPUT: u16 = 0;
pub const STANDARD_OUTPUT: u16 = 1;
/// DOS's own opening of the console, which no handle refers to.
pub const CONSOLE: FileNumber = 0;

/// Opens input, output, errors, the serial port and the printer as handles 0 to 4.
pub fn open_standard(pc: &mut Pc) {
    let console = OpenFile::new(Target::Console { raw: false }, READ_WRITE);
    pc.dos.files.add(OpenFile { users: u32::MAX / 2, ..console }).expect("no file is open yet");
    let standard = [Stream::Input, Stream::Output, Stream::Errors].map(|stream| {
        if pc.dos.streams.is_some() {
            Target::Stream(stream)
        } else {
            Target::Console { raw: false }
        }
    });
    for target in standard.into_iter().chain([Target::Null, Target::Null]) {
        add(pc, |_| Ok(OpenFile::new(target, READ_WRITE))).expect("no handle is in use yet");
    }
}

fn slot(pc: &Pc, handle: u16) -> Outcome<Far> {
    psp::handle_slots(&pc.memory, pc.dos.psp).nth(handle.into()).ok_or(Error::InvalidHandle.into())
}

pub fn file_number(pc: &Pc, handle: u16) -> Outcome<FileNumber> {
    Ok(pc.memory.byte(slot(pc, handle)?))
}

/// The file whose handle is in BX.
fn file(pc: &mut Pc) -> Outcome<&mut OpenFile> {
    let number = file_number(pc, pc.regs.bx)?;
    pc.dos.files.get(number)
}

fn free_handle(pc: &Pc) -> Outcome<u16> {
    let free =
        psp::handle_slots(&pc.memory, pc.dos.psp).position(|at| pc.memory.byte(at) == CLOSED);
    Ok(free.ok_or(Error::TooManyOpenFiles)? as u16)
}

/// Opens a file if there is a handle for it, and returns the handle.
pub fn add(pc: &mut Pc, open: impl FnOnce(&mut Pc) -> Outcome<OpenFile>) -> Outcome<u16> {
    let handle = free_handle(pc)?;
    let file = open(pc)?;
    let number = pc.dos.files.add(file)?;
    pc.memory.set_byte(slot(pc, handle)?, number);
    Ok(handle)
}

/// Gives the program at `child` the current program's handles.
pub fn inherit(pc: &mut Pc, child: u16) {
    for (from, to) in
        psp::handle_slots(&pc.memory, pc.dos.psp).zip(psp::handle_slots(&pc.memory, child))
    {
        let number = pc.memory.byte(from);
        if let Ok(file) = pc.dos.files.get(number)
            && file.mode & NOT_INHERITED == 0
        {
            file.users += 1;
            pc.memory.set_byte(to, number);
        }
    }
}

fn close_slot(pc: &mut Pc, slot: Far) -> Outcome {
    let number = pc.memory.byte(slot);
    pc.memory.set_byte(slot, CLOSED);
    pc.dos.files.release(number)
}

pub fn close_all(pc: &mut Pc) {
    for slot in psp::handle_slots(&pc.memory, pc.dos.psp) {
        // Most are closed already.
        _ = close_slot(pc, slot);
    }
}

pub fn close(pc: &mut Pc) -> Outcome {
    close_slot(pc, slot(pc, pc.regs.bx)?)
}

pub fn read(pc: &mut Pc) -> Outcome {
    let bytes = open_file::read(pc, file_number(pc, pc.regs.bx)?, pc.regs.cx.into())?;
    pc.memory.write(pc.regs.ds_dx(), &bytes);
    pc.regs.ax = bytes.len() as u16;
    Ok(())
}

pub fn write(pc: &mut Pc) -> Outcome {
    if let Target::Console { raw: false } = file(pc)?.target {
        console::check_break(pc)?;
    }
    let bytes = pc.memory.read(pc.regs.ds_dx(), pc.regs.cx.into());
    pc.clock.spend(bytes.len() as u64);
    pc.regs.ax = open_file::write(pc, file_number(pc, pc.regs.bx)?, &bytes)? as u16;
    Ok(())
}

pub fn seek(pc: &mut Pc) -> Outcome {
    let regs = pc.regs;
    let file = file(pc)?;
    let origin = match regs.al() {
        0 => 0,
        1 => file.position,
        2 => file.size()?,
        _ => return Err(Error::InvalidFunction.into()),
    };
    let position = origin.wrapping_add(regs.cx_dx());
    file.position = position;
    (pc.regs.dx, pc.regs.ax) = ((position >> 16) as u16, position as u16);
    Ok(())
}

pub fn duplicate(pc: &mut Pc) -> Outcome {
    let handle = free_handle(pc)?;
    copy_handle(pc, handle)?;
    pc.regs.ax = handle;
    Ok(())
}

pub fn redirect(pc: &mut Pc) -> Outcome {
    copy_handle(pc, pc.regs.cx)
}

/// Makes `to` refer to the file of the handle in BX.
fn copy_handle(pc: &mut Pc, to: u16) -> Outcome {
    let (number, slot) = (file_number(pc, pc.regs.bx)?, slot(pc, to)?);
    file(pc)?.users += 1;
    // It need not have been open.
    _ = close_slot(pc, slot);
    pc.memory.set_byte(slot, number);
    Ok(())
}

pub fn commit(pc: &mut Pc) -> Outcome {
    if let Target::Disk { file, .. } = &file(pc)?.target {
        file.sync_data()?;
        pc.clock.add_overhead(crate::clock::SECOND / 10);
    }
    Ok(())
}

pub fn file_date(pc: &mut Pc) -> Outcome {
    const GET: u8 = 0;
    const SET: u8 = 1;
    let (regs, number) = (pc.regs, file_number(pc, pc.regs.bx)?);
    let drive = &mut pc.dos.drive;
    match (regs.al(), &pc.dos.files.get(number)?.target) {
        (GET, Target::Disk { host, .. }) => {
            [pc.regs.cx, pc.regs.dx] =
                pack_date(drive.entry(host).map_or(START_DATE, |entry| entry.modified));
        }
        (GET, _) => [pc.regs.cx, pc.regs.dx] = pack_date(START_DATE),
        (SET, Target::Disk { file, host }) => {
            drive.set_modified(host, file, unpack_date([regs.cx, regs.dx]).unwrap_or(START_DATE));
        }
        (SET, _) => {}
        _ => return Err(Stop::Unsupported),
    }
    Ok(())
}

pub fn control(pc: &mut Pc) -> Outcome {
    const GET_INFORMATION: u8 = 0x00;
    const SET_INFORMATION: u8 = 0x01;
    const INPUT_READY: u8 = 0x06;
    const OUTPUT_READY: u8 = 0x07;
    const IS_FIXED: u8 = 0x08;
    const IS_REMOTE_DRIVE: u8 = 0x09;
    const IS_REMOTE_FILE: u8 = 0x0A;
    const DRIVE_ALIASES: u8 = 0x0E;
    const CONSOLE_DEVICE: u16 = 0x80D3;
    const NULL_DEVICE: u16 = 0x8084;
    const RAW: u16 = 0x0020;
    let regs = pc.regs;
    match regs.al() {
        GET_INFORMATION => {
            let information = match file(pc)?.target {
                Target::Console { raw } => CONSOLE_DEVICE | (u16::from(raw) * RAW),
                Target::Null => NULL_DEVICE,
                _ => u16::from(DRIVE - 1),
            };
            (pc.regs.ax, pc.regs.dx) = (information, information);
        }
        SET_INFORMATION => {
            if let Target::Console { raw } = &mut file(pc)?.target {
                *raw = regs.dx & RAW != 0;
            }
        }
        INPUT_READY => {
            let ready = console::is_ready(pc, file_number(pc, regs.bx)?)?;
            pc.regs.set_al(if ready { 0xFF } else { 0 });
        }
        OUTPUT_READY => pc.regs.set_al(0xFF),
        IS_FIXED | IS_REMOTE_DRIVE | DRIVE_ALIASES if !name::is_our_drive(regs.bl()) => {
            return Err(Error::InvalidDrive.into());
        }
        IS_FIXED => pc.regs.ax = 1,
        IS_REMOTE_DRIVE | IS_REMOTE_FILE => pc.regs.dx = 0,
        DRIVE_ALIASES => pc.regs.set_al(0),
        _ => return Err(Stop::Unsupported),
    }
    Ok(())
}
