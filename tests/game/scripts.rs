//! Runs `tests/scripts` with `dos-shim test`. After a first run, which builds the games beside
//! the scripts, `dos-shim test tests/scripts --update` records their snapshots anew.

use std::{fs, path::Path, process::Command};

use sokoban_game::{classic, deluxe};

use super::{assert_shows, pack};
use crate::support::{dos_shim, repository, run};

#[test]
fn the_snapshots_match() {
    let folder = repository().join("tests/scripts");
    let write = |name, bytes| fs::write(folder.join(name), bytes).unwrap();
    write(
        "classic/SOKOBAN.COM",
        classic::build(&pack(sokoban_levels::CLASSIC), 1).unwrap().program.image(),
    );
    write("deluxe/SOKOBAN.COM", deluxe::build().unwrap().image());
    write("deluxe/SOKOBAN.DAT", deluxe::levels_file(&pack(sokoban_levels::DELUXE)));
    let tested = dos_shim([Path::new("test"), &folder]);
    assert_eq!(tested.status, 0, "{}{}", tested.stdout, tested.stderr);
}

#[test]
fn another_colour_in_print_box_des_fails_and_names_the_cell() {
    let program = classic::build(&pack(sokoban_levels::CLASSIC), 1).unwrap().program;
    let map = program.symbol_map();
    let address = map.lines().find_map(|line| line.strip_suffix(" printBoxDes")).unwrap();
    let mut image = program.image();
    let procedure = &mut image[usize::from_str_radix(address, 16).unwrap() - 0x100..];
    let (yellow, light_red) = (0x0E, 0x0C);
    *procedure.iter_mut().find(|byte| **byte == yellow).unwrap() = light_red;

    let scratch = tempfile::tempdir().unwrap();
    let copy = scratch.path().join("scripts");
    run(Command::new("cp").arg("-R").arg(repository().join("tests/scripts/classic")).arg(&copy));
    fs::write(copy.join("SOKOBAN.COM"), image).unwrap();
    let tested = dos_shim([Path::new("test"), &copy]);
    assert_eq!(tested.status, 1);
    assert_shows(
        &tested.stdout,
        &["row 6, column 15: '◙' light red on black, expected yellow on black"],
    );
}
