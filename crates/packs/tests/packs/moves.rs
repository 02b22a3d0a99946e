//! LURD.

use sokoban_packs::lurd::{self, Direction::*};

fn letters(text: &str) -> String {
    lurd::parse(text).unwrap().into_iter().map(|direction| direction.letter()).collect()
}

#[test]
fn case_is_ignored() {
    assert_eq!(lurd::parse("lUrD").unwrap(), [Left, Up, Right, Down]);
}

#[test]
fn counts_and_groups_expand() {
    assert_eq!(letters("3r4U"), "rrruuuu");
    assert_eq!(letters("2(3(dr)R)(l)"), "drdrdrrdrdrdrrl");
    assert_eq!(letters("\u{FEFF}u 1\r\n2r\n"), "urrrrrrrrrrrr");
    assert_eq!(letters(""), "");
}

#[test]
fn mistakes_are_named() {
    for (text, error) in [
        ("ll\nrx", "line 2, column 2: 'x' is not a move; expected l, u, r or d"),
        ("r3", "a count has nothing after it to repeat"),
        ("(r3)", "a count has nothing after it to repeat"),
        ("0r", "a count is 0"),
        ("2(r", "a '(' is never closed"),
        ("r)", "a ')' has no '(' before it"),
        (&"(".repeat(1000), "groups are nested too deeply"),
    ] {
        assert_eq!(format!("{:#}", lurd::parse(text).unwrap_err()), error);
    }
}
