//! The file calls of DOS 1, which work on a file control block in the program's memory.
//!
//! Programs copy these blocks and rarely close them, so each transfer opens the file by its name.

use super::{
    Error,
    drive::{FOLDER, Place, pack_date},
    find,
    name::{self, DRIVE, Name},
    open_file::{Contents, OpenFile, READ, READ_WRITE},
};
use crate::{
    memory::Far,
    pc::{Outcome, Pc, Stop},
};

/// Fields of the block. The drive comes first.
const NAME: u16 = 0x01;
const BLOCK: u16 = 0x0C;
const RECORD_SIZE: u16 = 0x0E;
const FILE_SIZE: u16 = 0x10;
const NEW_NAME: u16 = 0x11;
const DATE: u16 = 0x14;
const SEARCH_STATE: u16 = 0x18;
const RECORD_IN_BLOCK: u16 = 0x20;
const RANDOM_RECORD: u16 = 0x21;

/// An extended block starts with this, and has attributes in the last of seven extra bytes.
const EXTENDED: u8 = 0xFF;
const EXTRA_BYTES: u16 = 7;
const RECORDS_A_BLOCK: u32 = 128;
const DEFAULT_RECORD_SIZE: u16 = 128;

/// Results in AL.
const DONE: u8 = 0;
const NO_DATA_OR_ROOM: u8 = 1;
const PAST_SEGMENT_END: u8 = 2;
const PARTIAL_RECORD: u8 = 3;
const FAILED: u8 = 0xFF;

/// Moves records from a first one on, and returns how many it moved and the result.
type Transfer = fn(&mut Pc, Far, u32, u16) -> Outcome<(u16, u8)>;

fn extension(pc: &Pc) -> Option<[u8; EXTRA_BYTES as usize]> {
    Some(pc.memory.array(pc.regs.ds_dx())).filter(|bytes| bytes[0] == EXTENDED)
}

fn block_at_ds_dx(pc: &Pc) -> Far {
    pc.regs.ds_dx().add(extension(pc).map_or(0, |_| EXTRA_BYTES))
}

/// These calls have no error codes, only a result in AL.
fn or_result<T>(pc: &mut Pc, outcome: Outcome<T>, failure: T) -> Outcome<T> {
    match outcome {
        Err(Stop::Error(error)) => {
            pc.dos.last_error = Some(error);
            Ok(failure)
        }
        other => other,
    }
}

pub fn answer(pc: &mut Pc, call: fn(&mut Pc, Far) -> Outcome) -> Outcome {
    let outcome = call(pc, block_at_ds_dx(pc)).map(|()| DONE);
    or_result(pc, outcome, FAILED).map(|result| pc.regs.set_al(result))
}

fn name(pc: &Pc, fcb: Far) -> Outcome<Name> {
    let name = Name(pc.memory.array(fcb.add(NAME)).map(|byte: u8| byte.to_ascii_uppercase()));
    name::is_our_drive(pc.memory.byte(fcb)).then_some(name).ok_or(Error::InvalidDrive.into())
}

fn locate(pc: &mut Pc, name: Name) -> Outcome<Place> {
    pc.dos.drive.spin();
    pc.dos.drive.step(pc.dos.drive.current.clone(), &name.text())
}

fn open_file(pc: &mut Pc, fcb: Far, mode: u8, contents: Contents) -> Outcome<OpenFile> {
    let place = locate(pc, name(pc, fcb)?)?;
    OpenFile::open(&mut pc.dos.drive, place, mode, contents)
}

pub fn open(pc: &mut Pc, fcb: Far) -> Outcome {
    let size = open_file(pc, fcb, READ, Contents::Keep)?.size()?;
    let modified =
        locate(pc, name(pc, fcb)?)?.entry.map_or(pc.clock.date(), |entry| entry.modified);
    let [time, date] = pack_date(modified).map(u16::to_le_bytes);
    pc.memory.set_byte(fcb, DRIVE);
    pc.memory.set_word(fcb.add(BLOCK), 0);
    pc.memory.set_word(fcb.add(RECORD_SIZE), DEFAULT_RECORD_SIZE);
    pc.memory.set_dword(fcb.add(FILE_SIZE), size);
    pc.memory.write(fcb.add(DATE), &[date, time].concat());
    Ok(())
}

pub fn create(pc: &mut Pc, fcb: Far) -> Outcome {
    open_file(pc, fcb, READ_WRITE, Contents::Replace)?;
    open(pc, fcb)
}

pub fn close(pc: &mut Pc, fcb: Far) -> Outcome {
    open_file(pc, fcb, READ, Contents::Keep).map(drop)
}

/// The files that the block's name matches, of which there is at least one.
fn matches(pc: &mut Pc, fcb: Far) -> Outcome<Vec<(Name, Place)>> {
    pc.dos.drive.spin();
    let mut found = pc.dos.drive.list(&pc.dos.drive.current, &name(pc, fcb)?);
    found.retain(|(_, place)| !place.is(FOLDER));
    if found.is_empty() { Err(Error::FileNotFound.into()) } else { Ok(found) }
}

pub fn delete(pc: &mut Pc, fcb: Far) -> Outcome {
    matches(pc, fcb)?.iter().try_for_each(|(_, place)| pc.dos.drive.remove(place))
}

pub fn rename(pc: &mut Pc, fcb: Far) -> Outcome {
    let pattern: [u8; 11] = pc.memory.array(fcb.add(NEW_NAME));
    for (old, from) in matches(pc, fcb)? {
        let new =
            std::array::from_fn(|at| if pattern[at] == b'?' { old.0[at] } else { pattern[at] });
        let to = locate(pc, Name(new))?;
        pc.dos.drive.rename(&from, &to)?;
    }
    Ok(())
}

pub fn find_first(pc: &mut Pc, fcb: Far) -> Outcome {
    pc.dos.drive.spin();
    let (folder, attributes) =
        (pc.dos.drive.current.clone(), extension(pc).map_or(0, |bytes| bytes[6]));
    find::start(pc, fcb.add(SEARCH_STATE), &folder, &name(pc, fcb)?, attributes);
    find_next(pc, fcb)
}

/// Leaves the drive and a directory entry in the transfer area.
pub fn find_next(pc: &mut Pc, fcb: Far) -> Outcome {
    let (name, entry) = find::advance(pc, fcb.add(SEARCH_STATE))?;
    let [time, date] = pack_date(entry.modified).map(u16::to_le_bytes);
    let (extra, size) = (extension(pc).map_or(Vec::new(), Vec::from), entry.size.to_le_bytes());
    let result = [
        &extra[..],
        &[DRIVE],
        &name.0,
        &[entry.attributes],
        &[0; 10],
        &time,
        &date,
        &[0; 2],
        &size,
    ];
    pc.memory.write(pc.dos.dta, &result.concat());
    Ok(())
}

fn record_size(pc: &Pc, fcb: Far) -> usize {
    Some(pc.memory.word(fcb.add(RECORD_SIZE)))
        .filter(|&size| size > 0)
        .unwrap_or(DEFAULT_RECORD_SIZE)
        .into()
}

/// Opens the file at a record, and says how many of `count` records the transfer area can hold.
fn open_at(pc: &mut Pc, fcb: Far, mode: u8, record: u32, count: u16) -> Outcome<(OpenFile, usize)> {
    let size = record_size(pc, fcb);
    let mut file = open_file(pc, fcb, mode, Contents::Keep)?;
    file.position = record.saturating_mul(size as u32);
    Ok((file, usize::from(count).min((0x10000 - usize::from(pc.dos.dta.1)) / size)))
}

pub fn read(pc: &mut Pc, fcb: Far, record: u32, count: u16) -> Outcome<(u16, u8)> {
    let (size, (mut file, fitting)) =
        (record_size(pc, fcb), open_at(pc, fcb, READ, record, count)?);
    let mut bytes = file.read(&mut pc.dos.drive, fitting * size)?;
    let records = bytes.len().div_ceil(size);
    let result = match () {
        () if bytes.len() % size != 0 => PARTIAL_RECORD,
        () if records < fitting => NO_DATA_OR_ROOM,
        () if fitting < count.into() => PAST_SEGMENT_END,
        () => DONE,
    };
    bytes.resize(records * size, 0);
    pc.memory.write(pc.dos.dta, &bytes);
    Ok((records as u16, result))
}

/// Writing no records cuts the file off.
pub fn write(pc: &mut Pc, fcb: Far, record: u32, count: u16) -> Outcome<(u16, u8)> {
    let (size, (mut file, fitting)) =
        (record_size(pc, fcb), open_at(pc, fcb, READ_WRITE, record, count)?);
    if fitting < count.into() {
        return Ok((0, PAST_SEGMENT_END));
    }
    let records =
        file.write(&mut pc.dos.drive, &pc.memory.read(pc.dos.dta, fitting * size))? / size;
    pc.memory.set_dword(fcb.add(FILE_SIZE), file.size()?);
    Ok((records as u16, if records < fitting { NO_DATA_OR_ROOM } else { DONE }))
}

/// Runs a transfer, leaves its result in AL and returns the number of records moved.
fn run(pc: &mut Pc, transfer: Transfer, fcb: Far, record: u32, count: u16) -> Outcome<u16> {
    let outcome = transfer(pc, fcb, record, count);
    let (moved, result) = or_result(pc, outcome, (0, NO_DATA_OR_ROOM))?;
    pc.regs.set_al(result);
    Ok(moved)
}

fn set_current_record(pc: &mut Pc, fcb: Far, record: u32) {
    pc.memory.set_word(fcb.add(BLOCK), (record / RECORDS_A_BLOCK) as u16);
    pc.memory.set_byte(fcb.add(RECORD_IN_BLOCK), (record % RECORDS_A_BLOCK) as u8);
}

/// The random record and the width of its field, which is three bytes for large records.
fn random_record(pc: &Pc, fcb: Far) -> (u32, usize) {
    let record = pc.memory.dword(fcb.add(RANDOM_RECORD));
    if record_size(pc, fcb) < 64 { (record, 4) } else { (record & 0x00FF_FFFF, 3) }
}

pub fn sequential(pc: &mut Pc, transfer: Transfer) -> Outcome {
    let fcb = block_at_ds_dx(pc);
    let block = u32::from(pc.memory.word(fcb.add(BLOCK)));
    let record = block * RECORDS_A_BLOCK + u32::from(pc.memory.byte(fcb.add(RECORD_IN_BLOCK)));
    let moved = run(pc, transfer, fcb, record, 1)?;
    set_current_record(pc, fcb, record + u32::from(moved));
    Ok(())
}

pub fn random(pc: &mut Pc, transfer: Transfer) -> Outcome {
    let fcb = block_at_ds_dx(pc);
    let (record, _) = random_record(pc, fcb);
    set_current_record(pc, fcb, record);
    run(pc, transfer, fcb, record, 1).map(drop)
}

pub fn block(pc: &mut Pc, transfer: Transfer) -> Outcome {
    let fcb = block_at_ds_dx(pc);
    let (record, width) = random_record(pc, fcb);
    pc.regs.cx = run(pc, transfer, fcb, record, pc.regs.cx)?;
    let next = record.wrapping_add(pc.regs.cx.into());
    pc.memory.write(fcb.add(RANDOM_RECORD), &next.to_le_bytes()[..width]);
    set_current_record(pc, fcb, next);
    Ok(())
}

/// Reads a name from DS:SI into the block at ES:DI.
pub fn parse_name(pc: &mut Pc) -> Outcome {
    // Bits of AL: skip a separator, and keep the block's own drive, stem or extension if none is given.
    const SKIP_SEPARATOR: u8 = 0x01;
    const KEEP_IF_ABSENT: [(u8, std::ops::Range<usize>); 3] =
        [(0x02, 0..1), (0x04, 1..9), (0x08, 9..12)];
    let (options, text) = (pc.regs.al(), pc.memory.read(pc.regs.ds_si(), 128));
    let after_blanks =
        |from: usize| from + text[from..].iter().take_while(|byte| b" \t".contains(byte)).count();
    let mut start = after_blanks(0);
    if options & SKIP_SEPARATOR != 0 && text.get(start).is_some_and(|byte| b":;,=+".contains(byte))
    {
        start = after_blanks(start + 1);
    }
    let scanned = name::scan(&text[start..]);
    let (mut fcb, old) = (scanned.fcb(), pc.memory.read(pc.regs.es_di(), 12));
    for (option, field) in KEEP_IF_ABSENT {
        if options & option != 0 && [0, b' '].contains(&fcb[field.start]) {
            fcb[field.clone()].copy_from_slice(&old[field]);
        }
    }
    pc.memory.write(pc.regs.es_di(), &fcb);
    pc.regs.si = pc.regs.si.wrapping_add((start + scanned.length) as u16);
    pc.regs.set_al(if name::is_our_drive(scanned.drive) {
        scanned.name.has_wildcards().into()
    } else {
        FAILED
    });
    Ok(())
}
