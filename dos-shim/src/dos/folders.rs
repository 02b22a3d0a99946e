//! The calls about folders and the drive.

use super::{
    Error,
    drive::{FOLDER, Place},
    files::locate,
    name::{self, DRIVE, Name},
    path_at,
};
use crate::pc::{Outcome, Pc};

fn existing_folder(pc: &mut Pc) -> Outcome<Place> {
    let place = locate(pc, pc.regs.ds_dx()).ok().filter(|place| place.is(FOLDER));
    place.ok_or(Error::PathNotFound.into())
}

pub fn make(pc: &mut Pc) -> Outcome {
    let place = locate(pc, pc.regs.ds_dx())?;
    if place.entry.is_some() || place.device().is_some() {
        return Err(Error::AccessDenied.into());
    }
    pc.dos.drive.count_created()?;
    Ok(pc.dos.drive.root()?.create_dir(&place.host)?)
}

pub fn remove(pc: &mut Pc) -> Outcome {
    let place = existing_folder(pc)?;
    if place.names == pc.dos.drive.current.names {
        return Err(Error::CurrentFolder.into());
    }
    pc.dos.drive.root()?.remove_dir(&place.host)?;
    pc.dos.drive.count_removed();
    Ok(())
}

pub fn change(pc: &mut Pc) -> Outcome {
    const LONGEST_PATH: usize = 66;
    let place = existing_folder(pc)?;
    if place.dos_path().len() > LONGEST_PATH {
        return Err(Error::PathNotFound.into());
    }
    pc.dos.drive.current = place;
    Ok(())
}

pub fn current(pc: &mut Pc) -> Outcome {
    if !name::is_our_drive(pc.regs.dl()) {
        return Err(Error::InvalidDrive.into());
    }
    let path = pc.dos.drive.current.dos_path();
    pc.memory.write(pc.regs.ds_si(), &[&path[r"C:\".len()..], &[0]].concat());
    Ok(())
}

/// As in DOS, this goes by the text alone: nothing need exist, and wildcards are allowed.
pub fn full_path(pc: &mut Pc) -> Outcome {
    let text = path_at(pc, pc.regs.ds_si());
    let (drive, text) = name::split_drive(&text);
    if !name::is_our_drive(drive) || text.is_empty() {
        return Err(Error::PathNotFound.into());
    }
    let mut names = pc.dos.drive.current.names.clone();
    for (index, part) in text.split(name::is_separator).enumerate() {
        match part {
            b"" if index == 0 => names.clear(),
            b"" | b"." => {}
            b".." => _ = names.pop().ok_or(Error::PathNotFound)?,
            _ => names.push(Name::parse(part).ok_or(Error::FileNotFound)?),
        }
    }
    let path = Place { names, ..Place::default() }.dos_path();
    pc.memory.write(pc.regs.es_di(), &[&path[..], &[0]].concat());
    Ok(())
}

pub fn current_drive(pc: &mut Pc) -> Outcome {
    pc.regs.set_al(DRIVE - 1);
    Ok(())
}

/// No other drive can be selected. AL is the number of drive letters.
pub fn select_drive(pc: &mut Pc) -> Outcome {
    pc.regs.set_al(DRIVE);
    Ok(())
}

/// Always 256 MiB free of 512, so that what a program prints does not depend on the host.
pub fn free_space(pc: &mut Pc) -> Outcome {
    let regs = &mut pc.regs;
    if name::is_our_drive(regs.dl()) {
        let (sectors_a_cluster, free_clusters, sector_size, clusters) = (32, 0x4000, 512, 0x8000);
        (regs.ax, regs.bx, regs.cx, regs.dx) =
            (sectors_a_cluster, free_clusters, sector_size, clusters);
    } else {
        regs.ax = 0xFFFF;
    }
    Ok(())
}
