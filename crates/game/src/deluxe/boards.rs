//! The large variables. They are linked last, and left out when the others are cleared.

use sokoban_asm::prelude::*;
use sokoban_packs::MAX_SIDE;

use super::marks::MARKS_ROW;
use crate::{board::*, init::*};

const MAX_SQUARES: usize = MAX_SIDE * MAX_SIDE;
pub const MAX_BOARD: usize = BOARD_SQUARES as usize + MAX_SQUARES;

module! { "boards";
    /// The board of the entry last read, or the reason that it has none.
    var body: [u8; MAX_BOARD];
    override status: [u8; MAX_SQUARES];
    /// `marksOf` finds a square here.
    var marks: [u8; (MAX_SIDE + 2) * MARKS_ROW];
}
