//! The classic game, against the Turbo C program's screens and against the model.

use std::{collections::BTreeSet, fs};

use dos_shim::{Cell, Machine, Program, Screen, State};
use sokoban_packs::Pack;

use super::model::{Model, STEPS, Square};
use super::{Player, arrows, assert_shows, pack, press};
use crate::support::shared;

const CORNER: (usize, usize) = (4, 10);

fn start(pack: &Pack, tail: &str) -> Machine {
    let image = sokoban_game::classic::build(pack, 1).unwrap().program.image();
    let mut machine = Program::new("SOKOBAN.COM", image).args(tail).start().unwrap();
    machine.settle().unwrap();
    machine
}

/// The 20x20 cells that a board may cover.
fn board_area(screen: &Screen) -> Vec<&[Cell]> {
    screen.cells[CORNER.0..][..20].iter().map(|row| &row[CORNER.1..][..20]).collect()
}

#[test]
fn every_screen_of_the_original_is_matched() {
    let Some(shared) = shared() else { return };
    let levels = Pack::read(shared.join("original/levels.xsb")).unwrap();
    let mut screens = 0;
    for file in fs::read_dir(shared.join("original/traces")).unwrap() {
        let path = file.unwrap().path();
        let trace = fs::read_to_string(&path).unwrap();
        let rows: Vec<Vec<_>> =
            trace.lines().skip(1).map(|row| row.split('\t').collect()).collect();
        let mut machine = start(&levels, rows[0][1]);
        let mut expected = Screen::default();
        for (line, row) in (2..).zip(&rows) {
            let [key, _, state, cursor, changes] = row[..] else { panic!("{row:?}") };
            let place = format!("{}:{line}", path.display());
            for change in changes.split(' ').filter(|&change| change != "-") {
                let parts: Vec<_> = change.split([',', '=', '/']).collect();
                let hex = |index: usize| u8::from_str_radix(parts[index], 16).unwrap();
                let number = |index: usize| parts[index].parse::<usize>().unwrap();
                expected.cells[number(0)][number(1)] =
                    Cell { character: hex(2), attribute: hex(3) };
            }
            let screen = press(&mut machine, if key == "start" { "" } else { key });
            assert!(state == "won_all" || board_area(&screen) == board_area(&expected), "{place}");
            let (row, column) = screen.cursor;
            assert!(cursor == "-" || cursor == format!("{row},{column}"), "{place}");
            let announced =
                ["Level solved!", "every level"].map(|text| screen.text().contains(text));
            assert_eq!(announced, [state == "won_level", state == "won_all"], "{place}");
            assert_eq!(machine.settle().unwrap() == State::Exited(0), state == "exit", "{place}");
            screens += 1;
        }
    }
    assert!(screens > 0);
    eprintln!("{screens} screens matched");
}

/// What the screen should hold. `trail` is where a box has stood.
fn expected_screen(model: &Model, trail: &BTreeSet<Square>) -> Screen {
    let mut screen = Screen::default();
    for square in model.squares() {
        let is_goal = model.goals.contains(&square);
        let (character, attribute) = match square {
            _ if model.walls.contains(&square) => (0xDB, 0x02),
            _ if model.boxes.contains(&square) => (0x0A, if is_goal { 0x0E } else { 0x0F }),
            _ if is_goal => (0x03, 0x0E),
            _ => (0x20, if trail.contains(&square) { 0x0F } else { 0x07 }),
        };
        let character = if square == model.man { 0x02 } else { character };
        screen.cells[CORNER.0 + square.0 as usize][CORNER.1 + square.1 as usize] =
            Cell { character, attribute };
    }
    screen
}

#[test]
fn random_keys_on_random_boards_agree_with_the_model() {
    let mut wins = 0;
    for seed in 0..150 {
        let mut random = fastrand::Rng::with_seed(seed);
        let first = Model::random(&mut random, if seed % 4 == 0 { 20 } else { 5 });
        let mut machine = start(&pack(&first.xsb()), "");
        let (mut model, mut trail) = (first.clone(), first.boxes.clone());
        for turn in 0..80 {
            let key = match STEPS.get(random.usize(..5)) {
                Some(&(letter, step)) => {
                    model.step(step);
                    trail.extend(&model.boxes);
                    arrows(&letter.to_string())
                }
                None if random.u8(..5) == 0 => {
                    (model, trail) = (first.clone(), first.boxes.clone());
                    "space".into()
                }
                None => random.choice(["u", "r", "enter", "f1", "ctrl-left", "8"]).unwrap().into(),
            };
            let screen = press(&mut machine, &key);
            let place = format!("seed {seed}, turn {turn}:\n{}", screen.text());
            assert!(board_area(&screen) == board_area(&expected_screen(&model, &trail)), "{place}");
            assert_eq!(screen.cursor, (4 + model.man.0 as u8, 10 + model.man.1 as u8), "{place}");
            assert_eq!(screen.text().contains("Level solved!"), model.is_solved(), "{place}");
            if model.is_solved() {
                wins += 1;
                break;
            }
        }
    }
    assert!(wins >= 5, "only {wins} games were won");
}

#[test]
fn a_level_that_does_not_fit_is_named_and_passed_over() {
    let wide = format!("{0}\n#@$.{1}#\n{0}\n", "#".repeat(21), " ".repeat(16));
    let player = Player::with(format!("#@$.#\n\n{wide}\n#.$@#\n"));
    let played = player.run("--classic pack.xsb --keys right");
    let why =
        "pack.xsb: level 2 cannot be played: line 3: it is 21x3, and the classic game holds 20x20";
    assert_eq!((played.status, played.stderr), (0, format!("sokoban: {why}\n")));
    let refused = player.run("--classic pack.xsb --level 2 --keys up");
    assert_eq!((refused.status, refused.stderr), (1, format!("sokoban: {why}\n")));

    let levels = Pack::read(player.path("pack.xsb")).unwrap();
    assert_shows(&press(&mut start(&levels, ""), "right enter").text(), &["█♥◙☻█"]);
    assert_shows(&start(&levels, "3").screen().text(), &["█♥◙☻█"]);
}

#[test]
fn a_pack_too_large_for_one_program_is_played_in_parts() {
    let level = format!("{0}\n#@$.{1}#\n{2}", "#".repeat(20), " ".repeat(15), "20#\n".repeat(18));
    let player = Player::with(format!("{level}\n").repeat(200));
    assert_shows(&player.run("--classic pack.xsb --keys up").stderr, &["--level 137"]);
    let rest = player.run("--classic pack.xsb --level 137 --keys right");
    assert_eq!(rest.stderr, "");
    assert_shows(&rest.stdout, &["Level solved!"]);
}
