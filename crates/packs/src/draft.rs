//! A level being read, and the checks that make it playable.

use crate::row::{NotSquares, Row};
use crate::{Board, Level, MAX_SIDE, Position, Problem, Square, run_length};

/// Run-length rows may expand to this much: the largest board, with room for indentation.
const MAX_EXPANSION: usize = 2 * MAX_SIDE * MAX_SIDE;

/// What has been read of a level so far.
#[derive(Default)]
pub struct Draft {
    pub line: usize,
    pub title: String,
    pub author: String,
    pub move_lists: String,
    /// In plain XSB symbols. Those past the limit are counted but not kept.
    rows: Vec<Vec<u8>>,
    height: usize,
    expanded_length: usize,
    /// The first occupied column, and the one after the last.
    columns: Option<(usize, usize)>,
    men: usize,
    boxes: usize,
    goals: usize,
    door: Option<(usize, Position)>,
    problem: Option<Problem>,
}

impl Draft {
    pub fn new(line: usize) -> Draft {
        Draft { line, ..Draft::default() }
    }

    pub fn has_man(&self) -> bool {
        self.men > 0
    }

    /// Whether this is one short row with no man, such as `#######` drawn under a heading.
    pub fn is_ruled_line(&self) -> bool {
        self.height == 1 && self.men == 0 && self.expanded_length <= MAX_SIDE
    }

    pub fn rows(&self) -> &[Vec<u8>] {
        &self.rows
    }

    /// Marks the level unplayable, unless an earlier line already has.
    pub fn fail(&mut self, line: usize, reason: impl ToString) {
        self.problem.get_or_insert_with(|| Problem { line, reason: reason.to_string() });
    }

    /// Adds the rows of one line.
    pub fn push(&mut self, line: usize, row: &Row) {
        self.expanded_length = self.expanded_length.saturating_add(row.expanded_length);
        if row.expanded_length > row.packed.len() && self.expanded_length > MAX_EXPANSION {
            return self.fail(
                line,
                format_args!("larger than the limit of {MAX_SIDE}x{MAX_SIDE} squares"),
            );
        }
        let expanded = run_length::expand(&row.packed);
        for symbols in
            expanded.strip_suffix(b"|").unwrap_or(&expanded).split(|&symbol| symbol == b'|')
        {
            self.push_symbols(symbols.trim_ascii_end());
        }
    }

    /// Adds a line that should have been a row.
    pub fn push_mistyped(&mut self, line: usize, reason: NotSquares) {
        self.fail(line, reason);
        self.height += 1;
    }

    pub fn push_symbols(&mut self, symbols: &[u8]) {
        if let Some(first) = symbols.iter().position(|&symbol| symbol != b' ') {
            let (left, right) = self.columns.unwrap_or((first, 0));
            self.columns = Some((left.min(first), right.max(symbols.len())));
        }
        for symbol in symbols {
            self.men += usize::from(matches!(symbol, b'@' | b'+'));
            self.boxes += usize::from(matches!(symbol, b'$' | b'*'));
            self.goals += usize::from(matches!(symbol, b'.' | b'*' | b'+'));
        }
        self.height += 1;
        if self.height <= MAX_SIDE {
            self.rows.push(symbols.to_vec());
        }
    }

    /// Takes the value of a `Door:` line.
    pub fn set_door(&mut self, line: usize, value: &str) {
        let index = |text: &str| text.trim().parse::<usize>().ok()?.checked_sub(1);
        let position = value
            .split_once(',')
            .and_then(|(row, column)| Some(Position { row: index(row)?, column: index(column)? }));
        match position {
            None => self.fail(line, "expected Door: ROW,COLUMN, counting from 1"),
            Some(_) if self.door.is_some() => {
                self.fail(line, "a second door; a level has at most one")
            }
            Some(position) => self.door = Some((line, position)),
        }
    }

    pub fn finish(mut self) -> Level {
        let Draft { height, men, boxes, goals, .. } = self;
        let (indent, right) = self.columns.unwrap_or_default();
        let width = right - indent;
        if let Some(reason) = why_unplayable(width, height, men, boxes, goals) {
            self.fail(self.line, reason);
        }
        let board = self.problem.take().map_or_else(|| self.board(indent, width, height), Err);
        let Draft { line, title, author, move_lists, .. } = self;
        Level { title, author, line, width, height, boxes, board, move_lists }
    }

    fn board(&self, indent: usize, width: usize, height: usize) -> Result<Board, Problem> {
        let mut squares = vec![Square::Floor; width * height];
        let mut man = Position { row: 0, column: 0 };
        for (row, symbols) in self.rows.iter().enumerate() {
            for (column, symbol) in symbols.iter().skip(indent).enumerate() {
                if matches!(symbol, b'@' | b'+') {
                    man = Position { row, column };
                }
                squares[row * width + column] = match symbol {
                    b'#' => Square::Wall,
                    b'.' | b'+' => Square::Goal,
                    b'$' => Square::Box,
                    b'*' => Square::BoxOnGoal,
                    _ => Square::Floor,
                };
            }
        }
        let board = Board { width, squares, man, door: self.door.map(|(_, door)| door) };
        let Some((line, door)) = self.door else {
            return Ok(board);
        };
        let fault = match board.square(door) {
            None => "is outside the board",
            Some(Square::Wall) if board.borders_man_area(door) => return Ok(board),
            Some(Square::Wall) => "is walled off from the man",
            Some(_) => "is not a wall square",
        };
        Err(Problem {
            line,
            reason: format!("the door at {},{} {fault}", door.row + 1, door.column + 1),
        })
    }
}

fn why_unplayable(
    width: usize,
    height: usize,
    men: usize,
    boxes: usize,
    goals: usize,
) -> Option<String> {
    let counted = |count, one, many| format!("{count} {}", if count == 1 { one } else { many });
    Some(if width.max(height) > MAX_SIDE {
        format!("{width}x{height} is larger than the limit of {MAX_SIDE}x{MAX_SIDE} squares")
    } else if men == 0 {
        "no man (@)".to_owned()
    } else if men > 1 {
        format!("{men} men; a level has one")
    } else if boxes != goals {
        format!("{} and {}", counted(boxes, "box", "boxes"), counted(goals, "goal", "goals"))
    } else if boxes == 0 {
        "no boxes".to_owned()
    } else {
        return None;
    })
}
