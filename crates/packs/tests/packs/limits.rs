//! Input at a limit is read, and input past it is refused with the reason.

use crate::{CORRIDOR, boards, only_level, pack, refusal, solutions};
use sokoban_packs::{MAX_BYTES, lurd};

#[test]
fn a_board_is_at_most_100_by_100() {
    let level = only_level("100#|#@$.95-#|97(#98-#|)100#");
    assert_eq!((level.width, level.height, level.board.is_ok()), (100, 100, true));
    assert_eq!(
        boards("101#|#@$.#|5#"),
        ["line 1: 101x3 is larger than the limit of 100x100 squares"]
    );
    let tall = format!("#@$.#\n{}", "#   #\n".repeat(100));
    assert_eq!(boards(&tall), ["line 1: 5x101 is larger than the limit of 100x100 squares"]);
}

#[test]
fn absurd_counts_spoil_one_level_and_are_never_expanded() {
    for rows in ["99999999999999999999999#", "99999(99999(99999(99999(#|))))"] {
        let text = format!("{rows}\n\n{CORRIDOR}");
        assert_eq!(boards(&text), ["line 1: larger than the limit of 100x100 squares", CORRIDOR]);
    }
    let level = only_level(&format!("{CORRIDOR}99999999999r"));
    assert_eq!(solutions(&level), ["line 4: more than the limit of 60000 moves"]);
}

#[test]
fn a_solution_is_at_most_60000_moves() {
    assert_eq!(lurd::parse("30000(lr)").unwrap().len(), 60_000);
    assert_eq!(lurd::parse("99999999999(99999999999())").unwrap(), []);
    for text in ["30000(lr)u", "99999999999999999999999r", "99999(99999(99999(99999(r))))"] {
        assert_eq!(
            lurd::parse(text).unwrap_err().to_string(),
            "more than the limit of 60000 moves"
        );
    }
}

#[test]
fn a_pack_is_at_most_20000_levels_and_32_mib() {
    let level = format!("{CORRIDOR}\n");
    assert_eq!(pack(&level.repeat(20_000)).levels.len(), 20_000);
    assert_eq!(
        refusal(level.repeat(20_001)),
        "line 80001: more than the limit of 20000 levels in a pack"
    );
    assert_eq!(refusal(vec![b' '; MAX_BYTES + 1]), "larger than the limit of 32 MiB for a pack");
}

#[test]
fn boards_are_at_most_64_mib_once_written_out() {
    // Each of these levels is 10,000 squares, since short rows are filled.
    let level = "100#|#@$.#|98(#|)\n\n";
    assert_eq!(
        refusal(level.repeat(6711)),
        "line 13421: with its run lengths written out, the pack passes the limit of 64 MiB"
    );
}

#[test]
fn long_runs_of_wall_count_as_levels_so_that_their_cost_is_bounded() {
    assert_eq!(boards("101#"), ["line 1: 101x1 is larger than the limit of 100x100 squares"]);
}
