//! What is a board, and what makes one unplayable.

use crate::{CORRIDOR, boards, only_level, refusal};
use sokoban_packs::{Pack, Position, Square};

#[test]
fn every_symbol_has_its_square() {
    let level = only_level("#######\n#+$* $.#\n####");
    assert_eq!((level.line, level.width, level.height, level.boxes), (1, 8, 3, 3));
    let board = level.board.unwrap();
    use Square::*;
    assert_eq!(board.rows().nth(1).unwrap(), [Wall, Goal, Box, BoxOnGoal, Floor, Box, Goal, Wall]);
    assert_eq!(board.man(), Position { row: 1, column: 1 });
    assert_eq!(board.square(Position { row: 2, column: 7 }), Some(Floor));
    assert_eq!(board.square(Position { row: 2, column: 8 }), None);
}

#[test]
fn other_spellings_give_the_same_board() {
    let plain = "  ####\n###  #\n#@$.*#\n######\n";
    for spelling in [
        "--####\n###__#\n#pb.B#\n######",
        "2-4#|3#2-#|#@$.*#|2(3#)|",
        "2-4#|3#2 #\n#@$.*#|6#",
        "     ####\n   ###  #\n   #@$.*#\n   ######",
        "\t  ####\n\t###  #\n\t#@$.*#\n\t######",
        "\u{A0}\u{A0}####\n###\u{A0}\u{A0}#\n#@$.*#\n######",
        "__####__\n###--#__\n#@$.*#__\n######__",
    ] {
        assert_eq!(boards(spelling), [plain], "{spelling}");
    }
}

#[test]
fn an_empty_row_counts_only_inside_a_board() {
    let text = format!("---\n###\n-\n{CORRIDOR}-----\n\n{CORRIDOR}");
    assert_eq!(boards(&text), [&format!("###\n-\n{CORRIDOR}"), CORRIDOR]);
}

#[test]
fn a_ruled_line_is_not_a_level() {
    assert_eq!(boards(&format!("########\nMine\n********\n\n{CORRIDOR}")), [CORRIDOR]);
}

#[test]
fn a_banner_is_not_a_level() {
    for banner in ["#########\n#       #\n#########", "##########\n# Levels #\n##########"] {
        assert_eq!(boards(&format!("{banner}\n\n{CORRIDOR}")), [CORRIDOR], "{banner}");
    }
}

#[test]
fn boards_need_no_blank_line_between_them() {
    for between in ["", "-----\n", "; 2\n"] {
        assert_eq!(boards(&format!("{CORRIDOR}{between}{CORRIDOR}")), [CORRIDOR; 2], "{between}");
    }
}

#[test]
fn missing_walls_are_allowed() {
    let (no_side, no_bottom) = ("#####\n#@$.\n#####\n", "#####\n#@$.#\n");
    assert_eq!(
        boards(&format!("{no_side}\n{no_bottom}\n{CORRIDOR}")),
        [no_side, no_bottom, CORRIDOR]
    );
}

#[test]
fn a_bad_level_keeps_its_number_and_says_why() {
    for (rows, problem) in [
        ("######\n#@$$.#\n######", "line 5: 2 boxes and 1 goal"),
        ("######\n#@$..#\n######", "line 5: 1 box and 2 goals"),
        ("#####\n# $.#\n#####", "line 5: no man (@)"),
        ("######\n#@$.@#\n######", "line 5: 2 men; a level has one"),
        ("####\n#@ #\n####", "line 5: no boxes"),
        (
            "######\n#@$x.#\n######",
            "line 6: 'x' is not a square; expected one of # @ + $ * . or a space",
        ),
        (
            "######\n#@$ .#\n#\x1B   #\n######",
            "line 7: '\\u{1b}' is not a square; expected one of # @ + $ * . or a space",
        ),
        (
            "###3x#\n#@$ .#\n######",
            "line 5: 'x' is not a square; expected one of # @ + $ * . or a space",
        ),
        (
            "######\n#@$ .#  see the next\n######",
            "line 6: 's' is not a square; expected one of # @ + $ * . or a space",
        ),
        ("######\n#@$(.#\n######", "line 6: a '(' is never closed"),
    ] {
        assert_eq!(
            boards(&format!("{CORRIDOR}\n{rows}\n\n{CORRIDOR}")),
            [CORRIDOR, problem, CORRIDOR]
        );
    }
}

#[test]
fn a_door_is_a_wall_that_the_man_can_reach() {
    let room = "  #####\n  #@$.#\n  #   #\n  #####\n";
    let board = only_level(&format!("{room}door : 3, 5")).board.unwrap();
    assert_eq!(board.door(), Some(Position { row: 2, column: 4 }));
    for (lines, problem) in [
        ("Door: 3,4", "line 5: the door at 3,4 is not a wall square"),
        ("Door: 3,6", "line 5: the door at 3,6 is outside the board"),
        ("Door: 1,1", "line 5: the door at 1,1 is walled off from the man"),
        ("Door: 0,2", "line 5: expected Door: ROW,COLUMN, counting from 1"),
        ("Door: left", "line 5: expected Door: ROW,COLUMN, counting from 1"),
        ("Door: 3,5\nDoor: 3,1", "line 6: a second door; a level has at most one"),
    ] {
        assert_eq!(boards(&format!("{room}{lines}")), [problem]);
    }
}

#[test]
fn a_file_without_levels_is_refused() {
    assert!(refusal("").starts_with("no levels found: expected boards"));
    assert!(refusal("Dear diary,\n").starts_with("no levels found: expected boards"));
    assert!(refusal(b"MZ\0\x01\n#\n\xFF").contains("binary file"));
    let error = Pack::read("no/such.xsb").unwrap_err();
    assert!(format!("{error:#}").starts_with("no/such.xsb: "));
}
