//! What the monitor shows, as plain data.

use yore::code_pages::CP437G;

/// One character position of the screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Cell {
    /// The character, in code page 437.
    pub character: u8,
    /// `background * 16 + foreground`. Bit 7 blinks instead while [`Screen::blink`] is set.
    pub attribute: u8,
}

impl Cell {
    /// A space, grey on black: what a cleared screen holds.
    pub const BLANK: Cell = Cell { character: b' ', attribute: 0x07 };

    /// The character as the VGA draws it. It is never a control character: 00h and FFh are spaces.
    pub fn glyph(self) -> char {
        match self.character {
            0x00 | 0xFF => ' ',
            other => CP437G.decode_byte(other),
        }
    }
}

/// The visible page of the text buffer, with the cursor.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Screen {
    /// The cells, as `cells[row][column]`, counting from 0.
    pub cells: [[Cell; Screen::COLUMNS]; Screen::ROWS],
    /// The BIOS video mode.
    pub mode: u8,
    /// The display page that is shown.
    pub page: u8,
    /// Whether attribute bit 7 blinks, rather than brightening the background.
    pub blink: bool,
    /// The cursor's row and column. Programs may park it outside the screen.
    pub cursor: (u8, u8),
    /// The cursor's first and last scan line, as given to the BIOS.
    pub cursor_shape: (u8, u8),
}

impl Screen {
    /// The height of the screen.
    pub const ROWS: usize = 25;
    /// The width of the screen.
    pub const COLUMNS: usize = 80;

    /// Whether the cursor is on the screen and has a shape that shows.
    pub fn cursor_visible(&self) -> bool {
        const CURSOR_OFF: u8 = 0x20;
        let (row, column) = self.cursor;
        let (first, last) = self.cursor_shape;
        usize::from(row) < Self::ROWS
            && usize::from(column) < Self::COLUMNS
            && first & CURSOR_OFF == 0
            && first & 0x1F <= last & 0x1F
    }

    /// The glyphs as 25 lines of 80 characters, each ending in a line feed.
    pub fn text(&self) -> String {
        let rows = self.cells.iter();
        rows.flat_map(|row| row.iter().map(|cell| cell.glyph()).chain(['\n'])).collect()
    }
}

impl Default for Screen {
    /// The screen as mode 3 leaves it.
    fn default() -> Self {
        Screen {
            cells: [[Cell::BLANK; Self::COLUMNS]; Self::ROWS],
            mode: 3,
            page: 0,
            blink: true,
            cursor: (0, 0),
            cursor_shape: (6, 7),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_glyph_is_a_control_character() {
        let glyph = |character| Cell { character, ..Cell::BLANK }.glyph();
        assert!((0..=255).all(|character| !glyph(character).is_control()));
        assert_eq!([0x02, 0x0A, 0x1B, 0x7F, 0xDB].map(glyph), ['☻', '◙', '←', '⌂', '█']);
    }
}
