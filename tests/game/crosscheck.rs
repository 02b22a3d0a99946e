//! The game against other people's solutions.

use std::{fs, process::Command};

use crate::support::{SOKOBAN, run};

/// From Debian's `cavepacker-data`: one level in each `.sok`, and its solution in the `.sol`.
const CAVEPACKER: &str = "/usr/share/games/cavepacker/maps";

#[test]
#[ignore = "needs cavepacker-data: run make crosscheck"]
fn every_cavepacker_solution_solves_its_level_on_its_last_move() {
    let (mut solutions, mut moves) = (0, 0);
    for file in fs::read_dir(CAVEPACKER).unwrap() {
        let path = file.unwrap().path();
        if path.extension().is_none_or(|extension| extension != "sol") {
            continue;
        }
        let mut verify = Command::new(SOKOBAN);
        verify.arg("verify").arg(path.with_extension("sok")).args(["--level", "1", "-"]);
        let verified = run(verify.stdin(fs::File::open(&path).unwrap()));
        assert_eq!(
            (verified.status, &*verified.stderr),
            (0, ""),
            "{}: {}",
            path.display(),
            verified.stdout
        );
        solutions += 1;
        moves += verified.stdout.split(' ').nth(2).unwrap().parse::<usize>().unwrap();
    }
    assert_eq!((solutions, moves), (1011, 485_577));
}
