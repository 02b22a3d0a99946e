//! The calls that take the name of a file.

use std::os::unix::fs::PermissionsExt;

use cap_std::fs::Permissions;

use super::{
    Error,
    drive::{FOLDER, Place, READ_ONLY},
    handles,
    open_file::{Contents, OpenFile, READ_WRITE},
    path_at,
};
use crate::{
    memory::Far,
    pc::{Outcome, Pc, Stop},
};

pub fn locate(pc: &mut Pc, path: Far) -> Outcome<Place> {
    pc.dos.drive.locate(&path_at(pc, path))
}

fn open_place(pc: &mut Pc, place: Place, mode: u8, contents: Contents) -> Outcome {
    let mode = pc.dos.files.mode_for(&place.host, mode);
    pc.regs.ax = handles::add(pc, |pc| OpenFile::open(&mut pc.dos.drive, place, mode, contents))?;
    Ok(())
}

fn open_named(pc: &mut Pc, mode: u8, contents: Contents) -> Outcome {
    let path = path_at(pc, pc.regs.ds_dx());
    // Devices may be written with a colon, as in `CON:`.
    let place = pc
        .dos
        .drive
        .locate(path.strip_suffix(b":").filter(|name| name.len() > 1).unwrap_or(&path))?;
    open_place(pc, place, mode, contents)
}

pub fn open(pc: &mut Pc) -> Outcome {
    open_named(pc, pc.regs.al(), Contents::Keep)
}

pub fn create(pc: &mut Pc) -> Outcome {
    open_named(pc, READ_WRITE, Contents::Replace)
}

pub fn create_new(pc: &mut Pc) -> Outcome {
    open_named(pc, READ_WRITE, Contents::New)
}

/// Adds a name that is not in use to the folder's path at DS:DX.
pub fn create_temporary(pc: &mut Pc) -> Outcome {
    let mut folder = path_at(pc, pc.regs.ds_dx());
    if folder.last().is_some_and(|last| !b"\\/:".contains(last)) {
        folder.push(b'\\');
    }
    loop {
        // Each look at the disk moves the clock on.
        let path = [&folder, format!("{:08X}", pc.clock.now() as u32).as_bytes()].concat();
        let place = pc.dos.drive.locate(&path)?;
        if place.entry.is_none() {
            pc.memory.write(pc.regs.ds_dx(), &[&path[..], &[0]].concat());
            return open_place(pc, place, READ_WRITE, Contents::New);
        }
    }
}

/// DL says what to do if the file exists and if it does not, and CX then says what was done.
pub fn open_or_create(pc: &mut Pc) -> Outcome {
    let place = locate(pc, pc.regs.ds_si())?;
    let (if_present, if_absent) = (pc.regs.dl() & 0x0F, pc.regs.dl() >> 4);
    let (contents, done) = match (place.entry.is_some(), if_present, if_absent) {
        (true, 1, _) | (false, _, 0) => (Contents::Keep, 1),
        (true, 2, _) => (Contents::Replace, 3),
        _ => (Contents::New, 2),
    };
    open_place(pc, place, pc.regs.bl(), contents)?;
    pc.regs.cx = done;
    Ok(())
}

pub fn delete(pc: &mut Pc) -> Outcome {
    let place = locate(pc, pc.regs.ds_dx())?.existing()?;
    pc.dos.drive.remove(&place)
}

pub fn rename(pc: &mut Pc) -> Outcome {
    let from = locate(pc, pc.regs.ds_dx())?.existing()?;
    let to = locate(pc, pc.regs.es_di())?;
    pc.dos.drive.rename(&from, &to)
}

/// Of the attributes that can be set, the host has only read-only.
pub fn attributes(pc: &mut Pc) -> Outcome {
    const GET: u8 = 0;
    const SET: u8 = 1;
    const OWNER_WRITES: u32 = 0o200;
    const ANYONE_WRITES: u32 = 0o222;
    let place = locate(pc, pc.regs.ds_dx())?;
    let entry = place.entry.ok_or(Error::FileNotFound)?;
    let read_only = pc.regs.cl() & READ_ONLY != 0;
    match pc.regs.al() {
        GET => (pc.regs.ax, pc.regs.cx) = (entry.attributes.into(), entry.attributes.into()),
        SET if place.is(FOLDER) || place.is(READ_ONLY) == read_only => {}
        SET if place.private.is_some() => return Err(Error::AccessDenied.into()),
        SET => {
            let root = pc.dos.drive.root()?;
            let mode = root.open(&place.host)?.into_std().metadata()?.permissions().mode();
            let mode = if read_only { mode & !ANYONE_WRITES } else { mode | OWNER_WRITES };
            root.set_permissions(
                &place.host,
                Permissions::from_std(PermissionsExt::from_mode(mode)),
            )?;
        }
        _ => return Err(Stop::Unsupported),
    }
    Ok(())
}
