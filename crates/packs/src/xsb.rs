//! XSB, TXT and SOK: boards, with text and move lists between them.

use crate::draft::Draft;
use crate::notes::{self, Key};
use crate::outline::Outline;
use crate::row::{Row, resembles_row};
use crate::text::label;
use crate::{Pack, lurd};
use anyhow::Result;

pub fn read(text: &str) -> Result<Pack> {
    let mut reader = Reader::default();
    let mut lines = Lines { rest: text.lines(), number: 0 };
    while let Some(line) = lines.next() {
        let first_row = Row::parse(line).ok().filter(Row::is_walled);
        match first_row.map(|row| read_board(&row, &mut lines)) {
            Some(draft) if !draft.is_ruled_line() => reader.board(draft)?,
            _ => reader.text(line, &mut lines),
        }
    }
    reader.finish_level()?;
    Ok(reader.pack)
}

/// The file's lines. A clone looks ahead.
#[derive(Clone)]
struct Lines<'a> {
    rest: std::str::Lines<'a>,
    number: usize,
}

impl<'a> Iterator for Lines<'a> {
    type Item = &'a str;

    fn next(&mut self) -> Option<&'a str> {
        self.number += 1;
        // Files joined with `cat` have byte-order marks inside, and DOS ends a file with Ctrl-Z.
        Some(self.rest.next()?.trim_matches(['\u{FEFF}', '\x1A']).trim_end())
    }
}

/// Reads the board that starts with `first`, and leaves `lines` after its last row.
fn read_board(first: &Row, lines: &mut Lines) -> Draft {
    let mut draft = Draft::new(lines.number);
    draft.push(lines.number, first);
    let mut outline = Outline::default();
    let mut ahead = lines.clone();
    let (mut floor_rows, mut after_blank) = (0, false);
    while let Some(line) = ahead.next() {
        if line.is_empty() {
            after_blank = true;
            continue;
        }
        let row = Row::parse(line);
        let mut is_expected = |next: &[u8]| {
            outline.follow(draft.rows());
            outline.expects(next)
        };
        let belongs = match &row {
            Ok(row) if row.is_floor() && line.contains(['-', '_']) => {
                floor_rows += 1;
                continue;
            }
            Ok(row) if row.is_walled() && after_blank => {
                is_expected(&row.packed) && !(draft.has_man() && has_man(row, ahead.clone()))
            }
            Ok(row) if row.is_walled() => true,
            Ok(row) => !after_blank && line.contains(['#', '@', '$']) && is_expected(&row.packed),
            Err(_) => !after_blank && resembles_row(line) && is_expected(line.as_bytes()),
        };
        if !belongs {
            break;
        }
        (0..floor_rows).for_each(|_| draft.push_symbols(b""));
        match row {
            Ok(row) => draft.push(ahead.number, &row),
            Err(reason) => draft.push_mistyped(ahead.number, reason),
        }
        (floor_rows, after_blank) = (0, false);
        lines.clone_from(&ahead);
    }
    draft
}

/// Whether `first` or the rows straight after it hold a man.
fn has_man(first: &Row, lines: Lines) -> bool {
    first.has_man()
        || lines
            .map_while(|line| Row::parse(line).ok().filter(Row::is_walled))
            .any(|row| row.has_man())
}

/// `Title:` and `Author:` lines that have not yet been given to a level.
#[derive(Default)]
struct Credits<'a> {
    title: Option<&'a str>,
    author: Option<&'a str>,
}

impl Credits<'_> {
    fn apply(&self, title: &mut String, author: &mut String) {
        for (value, field) in [(self.title, title), (self.author, author)] {
            if let Some(value) = value.filter(|value| !value.is_empty()) {
                *field = label(value);
            }
        }
    }
}

#[derive(Default)]
struct Reader<'a> {
    pack: Pack,
    /// The last board, which the text being read describes.
    level: Option<Draft>,
    /// The last line of plain text, which titles the next board.
    heading: &'a str,
    /// Those of the current paragraph.
    credits: Credits<'a>,
    paragraph_touches_last_board: bool,
    /// The first board had `Title:` right above it, so later boards may too.
    credits_on_top: bool,
    in_move_list: bool,
}

impl<'a> Reader<'a> {
    fn board(&mut self, mut draft: Draft) -> Result<()> {
        draft.title = label(std::mem::take(&mut self.heading));
        if self.level.is_none() {
            self.credits_on_top = self.credits.title.is_some() && draft.title.is_empty();
        }
        if self.credits_on_top && !self.paragraph_touches_last_board {
            self.credits.apply(&mut draft.title, &mut draft.author);
            if self.level.is_some() {
                self.credits = Credits::default();
            }
        }
        self.finish_level()?;
        self.level = Some(draft);
        self.paragraph_touches_last_board = true;
        Ok(())
    }

    fn text(&mut self, line: &'a str, lines: &mut Lines) {
        let continues_list = std::mem::take(&mut self.in_move_list);
        if line.is_empty() {
            self.end_paragraph();
        } else if let Some((key, value)) = notes::property(line) {
            self.property(key, value, lines);
        } else if self.level.is_some()
            && lurd::is_move_line(line, continues_list)
            && (continues_list || !self.is_title_like_moves(line, lines))
        {
            self.moves(line, continues_list);
        } else if !line.trim_start().starts_with("::")
            && line.contains(|c| !"; \t-_=#*".contains(c))
        {
            self.heading = notes::plain(line);
        }
    }

    /// `L2` and `Dull` could be moves. A title is set apart from the board above, and either
    /// touches the board below or ends in a number that counts nothing.
    fn is_title_like_moves(&self, line: &str, lines: &Lines) -> bool {
        let next = lines.clone().next().unwrap_or_default();
        let touches_board = || Row::parse(next).is_ok_and(|row| row.is_walled());
        let ends_in_number = next.is_empty() && line.ends_with(|last: char| last.is_ascii_digit());
        !self.paragraph_touches_last_board
            && self.heading.is_empty()
            && (ends_in_number || touches_board())
    }

    fn property(&mut self, key: Key, value: &'a str, lines: &mut Lines) {
        match (key, &mut self.level) {
            (Key::Title, _) | (Key::Collection, None) => self.credits.title = Some(value),
            (Key::Author, _) => self.credits.author = Some(value),
            (Key::Copyright, None) if self.pack.author.is_empty() => {
                self.pack.author = label(value)
            }
            (Key::Door, Some(level)) => level.set_door(lines.number, value),
            (Key::Solution, _) if lurd::is_move_line(value, false) => self.moves(value, false),
            (Key::Comment, _) => skip_comment(lines),
            _ => {}
        }
    }

    fn moves(&mut self, line: &str, continues_list: bool) {
        let Some(level) = &mut self.level else { return };
        if !continues_list && !level.move_lists.is_empty() {
            level.move_lists.push('\n');
        }
        level.move_lists.push_str(line.trim_start());
        self.in_move_list = true;
        // The text above was this list's name.
        self.heading = "";
    }

    fn end_paragraph(&mut self) {
        let credits = std::mem::take(&mut self.credits);
        match &mut self.level {
            Some(level) => credits.apply(&mut level.title, &mut level.author),
            None => credits.apply(&mut self.pack.title, &mut self.pack.author),
        }
        self.paragraph_touches_last_board = false;
    }

    fn finish_level(&mut self) -> Result<()> {
        self.end_paragraph();
        self.in_move_list = false;
        self.level.take().map_or(Ok(()), |draft| self.pack.push(draft.finish()))
    }
}

/// Skips to `Comment-End:`, unless the comment just read has none and so is one line.
fn skip_comment(lines: &mut Lines) {
    let mut ahead = lines.clone();
    let mut keys = ahead.by_ref().filter_map(notes::property).map(|(key, _)| key);
    if keys.find(|key| matches!(key, Key::Comment | Key::CommentEnd)) == Some(Key::CommentEnd) {
        *lines = ahead;
    }
}
