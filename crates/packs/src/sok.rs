//! Writing SOK files, which other Sokoban programs read.

use crate::{Level, row::Row};
use std::io::{self, Write};

const MOVES_PER_LINE: usize = 70;

/// Writes `level` with `solutions`, each a name such as `Best Moves` and LURD text with its pushes
/// in upper case. Levels written one after another make a pack.
///
/// An unplayable level has no board, so it writes nothing.
pub fn write_level(
    out: &mut impl Write,
    level: &Level,
    solutions: &[(&str, &str)],
) -> io::Result<()> {
    let Ok(board) = &level.board else {
        return Ok(());
    };
    let drawing = board.to_string();
    // A row that does not start and end with a wall would be taken for text, so it gets a frame.
    let is_open = drawing.lines().any(|row| row != "-" && Row::walled(row).is_none());
    if is_open {
        let (width, edge) = (board.width(), "#".repeat(board.width() + 2));
        let rows: String = drawing.lines().map(|row| format!("#{row:width$}#\n")).collect();
        write!(out, "{edge}\n{rows}{edge}\n")?;
    } else {
        write!(out, "{drawing}")?;
    }
    for (key, value) in [("Title", &level.title), ("Author", &level.author)] {
        if !value.is_empty() {
            writeln!(out, "{key}: {value}")?;
        }
    }
    if let Some(door) = board.door() {
        let first = 1 + usize::from(is_open);
        writeln!(out, "Door: {},{}", door.row + first, door.column + first)?;
    }
    for (name, moves) in solutions {
        let pushes = moves.bytes().filter(u8::is_ascii_uppercase).count();
        writeln!(out, "\n{name} {}/{pushes}", moves.len())?;
        for line in moves.as_bytes().chunks(MOVES_PER_LINE) {
            out.write_all(line)?;
            writeln!(out)?;
        }
    }
    writeln!(out)
}
