//! DOS 5.0, as much of it as real text programs call. [`int21`] has the table of calls.

pub mod arena;
pub mod console;
mod country;
pub mod drive;
mod fcb;
mod files;
mod find;
mod folders;
mod handles;
pub mod image;
pub mod int21;
mod line;
pub mod loader;
pub mod name;
mod open_file;
pub mod process;
mod psp;
pub mod streams;
mod system;
#[cfg(test)]
mod tests;

use std::{collections::HashMap, io};

use crate::{
    memory::Far,
    pc::{Pc, Stop},
    registers::Registers,
};

/// DOS's error codes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Error {
    InvalidFunction = 1,
    FileNotFound = 2,
    PathNotFound = 3,
    TooManyOpenFiles = 4,
    AccessDenied = 5,
    InvalidHandle = 6,
    MemoryBlocksDestroyed = 7,
    OutOfMemory = 8,
    InvalidBlock = 9,
    InvalidEnvironment = 10,
    InvalidFormat = 11,
    InvalidAccess = 12,
    InvalidDrive = 15,
    CurrentFolder = 16,
    NoMoreFiles = 18,
    FileExists = 80,
}

impl From<Error> for Stop {
    fn from(error: Error) -> Stop {
        Stop::Error(error)
    }
}

impl From<io::Error> for Stop {
    fn from(error: io::Error) -> Stop {
        Stop::Error(match error.kind() {
            io::ErrorKind::NotFound => Error::FileNotFound,
            io::ErrorKind::NotADirectory => Error::PathNotFound,
            _ => Error::AccessDenied,
        })
    }
}

/// What DOS keeps outside the PC's memory.
pub struct Dos {
    pub drive: drive::Drive,
    /// The host's standard streams, when the program runs as a filter.
    pub streams: Option<streams::Streams>,
    files: open_file::Table,
    console: console::Input,
    searches: find::Searches,
    settings: system::Settings,
    /// The segment of the running program.
    psp: u16,
    /// The disk transfer area, for searches and for FCB records.
    dta: Far,
    /// For each program that has started another: its registers and its transfer area.
    parents: HashMap<u16, (Registers, Far)>,
    /// How the last program ended, above its status.
    ending: u16,
    last_error: Option<Error>,
}

impl Dos {
    pub fn new(drive: drive::Drive, streams: Option<streams::Streams>) -> Dos {
        Dos {
            drive,
            streams,
            files: Default::default(),
            console: Default::default(),
            searches: Default::default(),
            settings: Default::default(),
            psp: psp::SHELL,
            dta: Far::default(),
            parents: HashMap::new(),
            ending: 0,
            last_error: None,
        }
    }
}

/// Leaves DOS as if a shell were about to start the first program.
pub fn start(pc: &mut Pc) {
    system::install_tables(&mut pc.memory);
    country::install_tables(&mut pc.memory);
    arena::reset(&mut pc.memory);
    psp::create(&mut pc.memory, psp::SHELL, psp::SHELL, arena::FIRST);
    handles::open_standard(pc);
}

/// The zero-terminated path that a call points to.
fn path_at(pc: &Pc, at: Far) -> Vec<u8> {
    pc.memory.string(at, 0, 128)
}
