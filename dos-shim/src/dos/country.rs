//! The country is the United States, and the code page 437.

use yore::code_pages::CP437;

use super::Error;
use crate::{
    bios::rom,
    memory::{Far, Memory},
    pc::{Outcome, Pc, Stop},
};

const UNITED_STATES: u16 = 1;
const CODE_PAGE: u16 = 437;
/// The date order, the currency, four separators, and the formats of money and time.
const FORMATS: &[u8; 18] = b"\0\0$\0\0\0\0,\0.\0-\0:\0\0\x02\0";

/// Each table starts with its length.
const CAPITALS: Far = rom::DOS_TABLES;
const SORT_ORDER: Far = CAPITALS.add(0x90);
const NO_DOUBLE_BYTES: Far = SORT_ORDER.add(0x110);

fn capital(byte: u8) -> u8 {
    let mut capitals = CP437.decode_byte(byte).to_uppercase().filter(|_| byte < 0xE0);
    capitals.next().and_then(|letter| CP437.encode_char(letter)).unwrap_or(byte)
}

pub fn install_tables(memory: &mut Memory) {
    let capitals: Vec<u8> = (0..=u8::MAX).map(capital).collect();
    for (at, table) in [(CAPITALS, &capitals[0x80..]), (SORT_ORDER, &capitals[..])] {
        memory.set_word(at, table.len() as u16);
        memory.write(at.add(2), table);
    }
}

pub fn formats(pc: &mut Pc) -> Outcome {
    const SET: u16 = 0xFFFF;
    if u16::from(pc.regs.al()) > UNITED_STATES {
        return Err(Error::FileNotFound.into());
    }
    if pc.regs.dx != SET {
        let at = pc.regs.ds_dx();
        pc.memory.write(at, FORMATS);
        // A routine for the capitals of accented letters, and the list separator.
        pc.memory.set_pointer(at.add(18), rom::FAR_RETURN);
        pc.memory.write(at.add(22), b",\0");
    }
    (pc.regs.ax, pc.regs.bx) = (UNITED_STATES, UNITED_STATES);
    Ok(())
}

/// Leaves the table's number and address at ES:DI.
pub fn tables(pc: &mut Pc) -> Outcome {
    let table = match pc.regs.al() {
        2 | 4 => CAPITALS,
        6 => SORT_ORDER,
        7 => NO_DOUBLE_BYTES,
        _ => return Err(Stop::Unsupported),
    };
    pc.memory.set_byte(pc.regs.es_di(), pc.regs.al());
    pc.memory.set_pointer(pc.regs.es_di().add(1), table);
    pc.regs.cx = 5;
    Ok(())
}

pub fn double_byte_table(pc: &mut Pc) -> Outcome {
    if pc.regs.al() == 0 {
        Far(pc.regs.ds, pc.regs.si) = NO_DOUBLE_BYTES;
    }
    Ok(())
}

pub fn code_page(pc: &mut Pc) -> Outcome {
    const GET: u8 = 1;
    if pc.regs.al() != GET {
        return Err(Stop::Unsupported);
    }
    (pc.regs.bx, pc.regs.dx) = (CODE_PAGE, CODE_PAGE);
    Ok(())
}
