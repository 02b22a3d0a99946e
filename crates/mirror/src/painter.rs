//! Screens as the text and escape sequences that draw them.

use dos_shim::{Cell, Screen};

use crate::{Colours, Ink, glyph};

/// A terminal shows what comes between these two all at once.
const BEGIN_FRAME: &str = "\x1b[?2026h";
const END_FRAME: &str = "\x1b[?2026l";
const RESET: &str = "\x1b[0m";

/// What a terminal can show.
#[derive(Clone, Copy, Debug)]
pub struct Style {
    /// Its colours.
    pub colours: Colours,
    /// Whether to use ASCII stand-ins for the glyphs of code page 437.
    pub ascii: bool,
}

/// A cell as the terminal shows it.
#[derive(Clone, Copy, PartialEq)]
struct Look {
    glyph: char,
    ink: Ink,
}

impl Style {
    /// Cells as part of an ordinary line of output. Grey on black is left in the user's colours.
    pub fn line(self, cells: &[Cell], blink: bool) -> String {
        let mut line = String::new();
        for run in cells.chunk_by(|a, b| a.attribute == b.attribute) {
            let text = run.iter().map(|&cell| self.glyph(cell));
            if run[0].attribute == Cell::BLANK.attribute || self.colours == Colours::None {
                line.extend(text);
            } else {
                line += &self.change_ink(None, Ink::new(run[0].attribute, blink));
                line.extend(text);
                line += RESET;
            }
        }
        line
    }

    fn glyph(self, cell: Cell) -> char {
        if self.ascii { glyph::ascii(cell.character) } else { cell.glyph() }
    }

    /// The SGR sequence for what differs between two inks.
    fn change_ink(self, old: Option<Ink>, new: Ink) -> String {
        let mut parameters = Vec::new();
        if old.map(|old| old.foreground) != Some(new.foreground) {
            parameters.push(self.colours.foreground(new.foreground));
        }
        if old.map(|old| old.background) != Some(new.background) {
            parameters.push(self.colours.background(new.background));
        }
        if old.is_some_and(|old| old.blinks) != new.blinks {
            parameters.push(if new.blinks { "5" } else { "25" }.into());
        }
        if parameters.is_empty() {
            return String::new();
        }
        format!("\x1b[{}m", parameters.join(";"))
    }

    /// Without colours, `backdrop` is the background drawn plain; any other is inverse.
    fn look(self, cell: Cell, blink: bool, backdrop: u8) -> Look {
        let (mut glyph, mut ink) = (self.glyph(cell), Ink::new(cell.attribute, blink));
        if self.colours == Colours::None {
            if ink.foreground == ink.background {
                glyph = ' ';
            }
            ink.background = u8::from(ink.background != backdrop);
        }
        Look { glyph, ink }
    }
}

/// Remembers what the terminal shows, so that a frame holds only the changes.
pub(crate) struct Painter {
    style: Style,
    /// The part of the screen that fits, in rows and columns.
    size: (usize, usize),
    shown: Vec<Option<Look>>,
    ink: Option<Ink>,
    position: Option<(usize, usize)>,
    cursor_style: &'static str,
}

impl Painter {
    /// A painter that knows nothing of the terminal's contents: its first frame draws everything.
    pub(crate) fn new(style: Style, rows: usize, columns: usize) -> Painter {
        let size = (rows.min(Screen::ROWS), columns.min(Screen::COLUMNS));
        Painter {
            style,
            size,
            shown: vec![None; size.0 * size.1],
            ink: None,
            position: None,
            cursor_style: "",
        }
    }

    /// What turns the terminal's contents into `screen`. It is empty if they are the same.
    pub(crate) fn frame(&mut self, screen: &Screen) -> String {
        let mut out = String::new();
        if self.ink.is_none() {
            out += "\x1b[0m\x1b[2J";
        }
        let (rows, columns) = self.size;
        let cursor = screen
            .cursor_visible()
            .then_some((usize::from(screen.cursor.0), usize::from(screen.cursor.1)));
        let (top, left) = cursor.map_or((0, 0), |(row, column)| {
            (
                first_in_view(row, rows, Screen::ROWS),
                first_in_view(column, columns, Screen::COLUMNS),
            )
        });
        let backdrop = commonest_background(screen);
        for row in 0..rows {
            for column in 0..columns {
                let cell = screen.cells[top + row][left + column];
                let look = self.style.look(cell, screen.blink, backdrop);
                if self.shown[row * columns + column].replace(look) != Some(look) {
                    self.put(&mut out, (row, column), look);
                }
            }
        }
        if let Some((row, column)) = cursor {
            self.move_to(&mut out, (row - top, column - left));
        }
        let cursor_style = cursor_style(screen);
        if cursor_style != self.cursor_style {
            self.cursor_style = cursor_style;
            out += cursor_style;
        }
        if out.is_empty() {
            return out;
        }
        [BEGIN_FRAME, &out, END_FRAME].concat()
    }

    fn put(&mut self, out: &mut String, (row, column): (usize, usize), mut look: Look) {
        // Sending the space between two words again is shorter than stepping over it.
        if column > 0
            && self.position == Some((row, column - 1))
            && let Some(gap @ Look { glyph: ' ', .. }) = self.shown[row * self.size.1 + column - 1]
        {
            self.put(out, (row, column - 1), gap);
        }
        self.move_to(out, (row, column));
        // A blank shows no foreground, so the one already selected will do.
        if let (' ', Some(selected)) = (look.glyph, self.ink) {
            look.ink.foreground = selected.foreground;
        }
        *out += &self.style.change_ink(self.ink.replace(look.ink), look.ink);
        out.push(look.glyph);
        let lost = glyph::may_spill(look.glyph) || column + 1 == self.size.1;
        self.position = Some((row, if lost { usize::MAX } else { column + 1 }));
    }

    fn move_to(&mut self, out: &mut String, (row, column): (usize, usize)) {
        match self.position.replace((row, column)) {
            Some(old) if old == (row, column) => {}
            Some((old_row, _)) if old_row == row => *out += &format!("\x1b[{}G", column + 1),
            _ => *out += &format!("\x1b[{};{}H", row + 1, column + 1),
        }
    }
}

/// Where a view of `visible` out of `total` lines starts: at 0, unless that hides the cursor.
fn first_in_view(cursor: usize, visible: usize, total: usize) -> usize {
    if cursor < visible { 0 } else { (cursor - visible / 2).min(total - visible) }
}

fn commonest_background(screen: &Screen) -> u8 {
    let mut counts = [0; 16];
    for cell in screen.cells.as_flattened() {
        counts[usize::from(Ink::new(cell.attribute, screen.blink).background)] += 1;
    }
    (0..16).max_by_key(|&colour| counts[usize::from(colour)]).unwrap_or(0)
}

/// Hidden, a blinking block or a blinking underline.
fn cursor_style(screen: &Screen) -> &'static str {
    let (first, last) = screen.cursor_shape;
    match (last & 0x1F).saturating_sub(first & 0x1F) {
        _ if !screen.cursor_visible() => "\x1b[?25l",
        3.. => "\x1b[1 q\x1b[?25h",
        _ => "\x1b[3 q\x1b[?25h",
    }
}

#[cfg(test)]
mod tests;
