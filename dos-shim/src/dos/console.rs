//! The console, a character at a time. The calls use handles 0 and 1, so they can be redirected.

use std::collections::VecDeque;

use super::{
    handles::{STANDARD_INPUT, STANDARD_OUTPUT, file_number},
    line,
    open_file::{self, FileNumber, Target},
    streams::Stream,
};
use crate::{
    bios::{int16, key_ring},
    pc::{Outcome, Pc, Stop},
    registers::ZERO,
};

pub const CTRL_C: u8 = 0x03;
pub const CTRL_Z: u8 = 0x1A;
pub const TAB_WIDTH: u8 = 8;

/// Input under way. A call that must wait is started again later, and carries on from here.
#[derive(Default)]
pub struct Input {
    /// A key without a character is read as 0, and then as its scan code.
    scan_code: Option<u8>,
    pub line: line::Line,
    /// Bytes that have been typed for a read through a handle.
    pub typed: VecDeque<u8>,
    /// Whether the pending call has already thrown away what was typed ahead.
    flushed: bool,
    /// Whether the end of redirected input has been given as Ctrl-Z.
    ended: bool,
}

/// Prints at the BIOS's cursor. A filter has no screen to look at, so its output gets a copy.
pub fn show(pc: &mut Pc, bytes: &[u8]) -> Outcome {
    pc.polling.note_progress();
    let mut video = pc.video();
    for &byte in bytes {
        video.teletype(video.active_page(), byte, None);
    }
    if let Some(streams) = &mut pc.dos.streams {
        pc.dos.drive.count_written(bytes.len() as u64)?;
        streams.write(Stream::Output, bytes)?;
    }
    Ok(())
}

pub fn column(pc: &mut Pc) -> u8 {
    let video = pc.video();
    video.cursor(video.active_page()).column
}

pub fn show_with_tabs(pc: &mut Pc, bytes: &[u8]) -> Outcome {
    bytes.iter().try_for_each(|&byte| match byte {
        b'\t' => {
            let spaces = TAB_WIDTH - column(pc) % TAB_WIDTH;
            show(pc, &[b' '; TAB_WIDTH as usize][..spaces.into()])
        }
        _ => show(pc, &[byte]),
    })
}

pub fn is_console(pc: &mut Pc, file: FileNumber) -> bool {
    pc.dos.files.get(file).is_ok_and(|file| matches!(file.target, Target::Console { .. }))
}

fn read_key(pc: &mut Pc) -> Outcome<u8> {
    if let Some(scan_code) = pc.dos.console.scan_code.take() {
        return Ok(scan_code);
    }
    let [scan_code, character] = int16::take_key(pc)?.to_be_bytes();
    pc.dos.console.scan_code = (character == 0).then_some(scan_code);
    Ok(character)
}

/// Waits until `count` bytes have been typed, without echo.
pub fn read_keys(pc: &mut Pc, count: usize) -> Outcome<Vec<u8>> {
    while pc.dos.console.typed.len() < count {
        let byte = read_key(pc)?;
        pc.dos.console.typed.push_back(byte);
    }
    Ok(pc.dos.console.typed.drain(..count).collect())
}

/// The next byte of a file or the keyboard. A file's end is Ctrl-Z, and then a wait for ever.
pub fn read_byte(pc: &mut Pc, file: FileNumber) -> Outcome<u8> {
    if is_console(pc, file) {
        return read_key(pc);
    }
    let byte = open_file::read(pc, file, 1)?.pop();
    let was_ended = std::mem::replace(&mut pc.dos.console.ended, byte.is_none());
    byte.or((!was_ended).then_some(CTRL_Z)).ok_or(Stop::WaitForKey)
}

pub fn is_ready(pc: &mut Pc, file: FileNumber) -> Outcome<bool> {
    let open = pc.dos.files.get(file)?;
    let ready = match (&open.target, &mut pc.dos.streams) {
        (Target::Console { .. }, _) => {
            pc.dos.console.scan_code.is_some() || key_ring::peek(&pc.memory).is_some()
        }
        (Target::Stream(_), Some(streams)) => {
            // Compilers ask between files, only to let Ctrl-C in. To look would hang them on a
            // terminal, or take input that is meant for the next command.
            let glances = !streams.is_read_as_file
                && pc.dos.drive.last_used.is_some()
                && !pc.polling.is_idle();
            !glances && !streams.peek()?.is_empty()
        }
        _ => open.position < open.size()?,
    };
    if !ready || is_console(pc, file) {
        pc.note_poll();
    }
    Ok(ready)
}

/// Stops the call if the next key is Ctrl-C.
pub fn check_break(pc: &mut Pc) -> Outcome {
    let next = key_ring::peek(&pc.memory).filter(|_| pc.dos.console.scan_code.is_none());
    if next.is_none_or(|key| key as u8 != CTRL_C) {
        return Ok(());
    }
    int16::take_key(pc)?;
    pc.dos.console = Input::default();
    show(pc, b"^C\r\n")?;
    Err(Stop::Break)
}

fn read_input(pc: &mut Pc) -> Outcome<u8> {
    read_byte(pc, file_number(pc, STANDARD_INPUT)?)
}

fn print(pc: &mut Pc, bytes: &[u8]) -> Outcome {
    // These calls have no way to report an error, and an empty write would cut off a file.
    match file_number(pc, STANDARD_OUTPUT)
        .ok()
        .filter(|_| !bytes.is_empty())
        .map(|file| open_file::write(pc, file, bytes))
    {
        None | Some(Err(Stop::Error(_))) => Ok(()),
        Some(outcome) => outcome.map(drop),
    }
}

pub fn read_raw(pc: &mut Pc) -> Outcome {
    read_input(pc).map(|byte| pc.regs.set_al(byte))
}

pub fn read_quietly(pc: &mut Pc) -> Outcome {
    check_break(pc)?;
    read_raw(pc)
}

pub fn read_and_echo(pc: &mut Pc) -> Outcome {
    read_quietly(pc)?;
    print(pc, &[pc.regs.al()])
}

pub fn print_character(pc: &mut Pc) -> Outcome {
    check_break(pc)?;
    pc.regs.set_al(pc.regs.dl());
    print(pc, &[pc.regs.dl()])
}

pub fn print_string(pc: &mut Pc) -> Outcome {
    check_break(pc)?;
    pc.regs.set_al(b'$');
    let text = pc.memory.string(pc.regs.ds_dx(), b'$', u16::MAX);
    pc.clock.spend(text.len() as u64);
    print(pc, &text)
}

pub fn fast_print(pc: &mut Pc) -> Outcome {
    show(pc, &[pc.regs.al()])
}

/// Prints DL, or takes a character without waiting if DL is FFh.
pub fn direct(pc: &mut Pc) -> Outcome {
    const READ: u8 = 0xFF;
    if pc.regs.dl() != READ {
        pc.regs.set_al(pc.regs.dl());
        return print(pc, &[pc.regs.dl()]);
    }
    let ready = is_ready(pc, file_number(pc, STANDARD_INPUT)?)?;
    pc.regs.set_flag(ZERO, !ready);
    pc.regs.set_al(0);
    if ready { read_raw(pc) } else { Ok(()) }
}

pub fn check_input(pc: &mut Pc) -> Outcome {
    check_break(pc)?;
    let ready = is_ready(pc, file_number(pc, STANDARD_INPUT)?)?;
    pc.regs.set_al(if ready { 0xFF } else { 0 });
    Ok(())
}

/// Throws away what was typed ahead, then runs the input function in AL.
pub fn flush_and_read(pc: &mut Pc) -> Outcome {
    if !pc.dos.console.flushed {
        key_ring::clear(&mut pc.memory);
        pc.dos.console.scan_code = None;
    }
    let outcome = match pc.regs.al() {
        0x01 => read_and_echo(pc),
        0x06 => direct(pc),
        0x07 => read_raw(pc),
        0x08 => read_quietly(pc),
        0x0A => line::read_into_buffer(pc),
        _ => Ok(()),
    };
    pc.dos.console.flushed = matches!(outcome, Err(Stop::WaitForKey | Stop::WaitUntil(_)));
    outcome
}
