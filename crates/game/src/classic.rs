//! Builds the classic edition: one .COM with its levels inside.

use anyhow::{Result, bail};
use sokoban_asm::{Assembly, Module, assemble};
use sokoban_packs::{Board, Level, Pack};

pub use crate::boot::floppy;
use crate::init::{END_OF_LEVELS, SIDE};
use crate::{board, control, draw, init, move_box, move_man, pc};

/// What is left of the program's segment beside its code, variables and stack.
const ROOM_FOR_LEVELS: usize = 54 * 1024;

/// The classic game with the levels of a pack. Its command tail is the level to start on.
pub struct Classic {
    /// SOKOBAN.COM.
    pub program: Assembly,
    /// The number of the first level that there was no room for.
    pub left_out_from: Option<usize>,
}

/// The five modules. The deluxe edition starts from them too.
pub(crate) fn modules() -> [Module; 5] {
    [control::module(), init::module(), draw::module(), move_box::module(), move_man::module()]
}

/// The board of `level`, or why the classic game cannot play it.
pub fn board(level: &Level) -> Result<&Board> {
    let (line, width, height) = (level.line, level.width, level.height);
    match &level.board {
        Err(problem) => bail!("line {}: {}", problem.line, problem.reason),
        Ok(_) if width.max(height) > SIDE => {
            bail!("line {line}: it is {width}x{height}, and the classic game holds {SIDE}x{SIDE}")
        }
        Ok(board) => Ok(board),
    }
}

/// Assembles the game with the playable levels from number `first` on. They keep their numbers.
pub fn build(pack: &Pack, first: usize) -> Result<Classic> {
    let mut table = Vec::new();
    let mut left_out_from = None;
    for (number, level) in (1..).zip(&pack.levels).skip(first - 1) {
        let Ok(bytes) = board(level).map(board::encode) else {
            continue;
        };
        if table.len() + bytes.len() > ROOM_FOR_LEVELS {
            left_out_from = Some(number);
            break;
        }
        table.extend((number as u16).to_le_bytes());
        table.extend(bytes);
    }
    if table.is_empty() {
        bail!("the classic game can play none of its levels");
    }
    table.extend((END_OF_LEVELS as u16).to_le_bytes());
    let levels = Module::data(init::levels, table);
    Ok(Classic {
        program: assemble(pc::COM_ORIGIN, modules().into_iter().chain([levels]))?,
        left_out_from,
    })
}
