//! Telling a board's rows from the text around them.

use crate::{MAX_SIDE, run_length};

const TAB_WIDTH: usize = 8;

/// The plain XSB symbol for any spelling of a square.
fn square(character: char) -> Option<u8> {
    match character {
        '#' | '@' | '+' | '$' | '*' | '.' => Some(character as u8),
        // Boards copied from web pages are spaced with no-break spaces.
        ' ' | '-' | '_' | '\u{A0}' => Some(b' '),
        'p' => Some(b'@'),
        'P' => Some(b'+'),
        'b' => Some(b'$'),
        'B' => Some(b'*'),
        _ => None,
    }
}

/// A line of squares in plain XSB symbols, with its counts, groups and `|` not yet expanded.
pub struct Row {
    pub packed: Vec<u8>,
    pub expanded_length: usize,
}

impl Row {
    /// Reads `line` as squares, or says why it cannot be.
    pub fn parse(line: &str) -> Result<Row, NotSquares> {
        let mut packed = Vec::with_capacity(line.len());
        for character in line.chars() {
            match character {
                '\t' if packed.len() > 2 * MAX_SIDE => packed.push(b' '),
                '\t' => packed.resize((packed.len() + 1).next_multiple_of(TAB_WIDTH), b' '),
                '0'..='9' | '(' | ')' | '|' => packed.push(character as u8),
                _ => packed.push(square(character).ok_or(NotSquares::Character(character))?),
            }
        }
        let expanded_length = run_length::measure(&packed).map_err(NotSquares::Counts)?;
        Ok(Row { packed, expanded_length })
    }

    /// `line` as a row, if it is one.
    pub fn walled(line: &str) -> Option<Row> {
        Row::parse(line).ok().filter(Row::is_walled)
    }

    pub fn has_man(&self) -> bool {
        self.packed.iter().any(|symbol| matches!(symbol, b'@' | b'+'))
    }

    /// Whether it is floor from end to end.
    pub fn is_floor(&self) -> bool {
        !self.packed.iter().any(is_occupied)
    }

    /// Whether each row in the line starts and ends with a wall or a box on a goal.
    pub fn is_walled(&self) -> bool {
        let closes = |end: Option<&u8>| matches!(end, None | Some(b'#' | b'*'));
        !self.is_floor()
            && self.packed.split(|&symbol| symbol == b'|').all(|row| {
                let mut occupied = row.iter().filter(|symbol| is_occupied(symbol));
                closes(occupied.next()) && closes(occupied.next_back())
            })
    }
}

fn is_occupied(symbol: &u8) -> bool {
    matches!(symbol, b'#' | b'@' | b'+' | b'$' | b'*' | b'.')
}

/// Why a line is not a row.
pub enum NotSquares {
    Character(char),
    Counts(&'static str),
}

impl std::fmt::Display for NotSquares {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Character(character) => {
                write!(f, "{character:?} is not a square; expected one of # @ + $ * . or a space")
            }
            Self::Counts(reason) => f.write_str(reason),
        }
    }
}

/// Whether `line` was probably meant as a row: it has a wall and is mostly squares, or it starts
/// with a wall and has another.
pub fn resembles_row(line: &str) -> bool {
    line.contains('#') && 2 * line.chars().filter_map(square).count() > line.chars().count()
        || line.trim_start().strip_prefix('#').is_some_and(|rest| rest.contains('#'))
}
