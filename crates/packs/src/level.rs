//! One entry of a pack, playable or not.

use crate::Board;
use crate::lurd::{self, Direction};
use anyhow::ensure;
use std::fmt;

/// Run lengths let a small pack stand for gigabytes.
const MAX_EXPANDED: usize = 64 << 20;

/// A level as its file gives it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Level {
    /// Its title, which may be empty. Already [`printable`](crate::printable).
    pub title: String,
    /// Its author or else the pack's, which may be empty. Already [`printable`](crate::printable).
    pub author: String,
    /// The line where its board starts, counting from 1.
    pub line: usize,
    /// The number of columns.
    pub width: usize,
    /// The number of rows.
    pub height: usize,
    /// The number of boxes, on goals or not.
    pub boxes: usize,
    /// The board, or why it cannot be played.
    pub board: Result<Board, Problem>,
    /// One move list a line, unexpanded so that a pack costs no more memory than its size.
    pub(crate) move_lists: String,
}

impl Level {
    /// The well-formed move lists that follow the board. Any may be an unfinished game, or wrong.
    pub fn solutions(&self) -> impl Iterator<Item = Vec<Direction>> {
        self.move_lists.lines().filter_map(|list| lurd::parse(list).ok())
    }

    /// Refuses the pack if `size`, its bytes written out as far as this level, is past the limit.
    pub fn check_expanded_size(&self, size: usize) -> anyhow::Result<()> {
        ensure!(
            size <= MAX_EXPANDED,
            "line {}: with its run lengths written out, the pack passes the limit of {} MiB",
            self.line,
            MAX_EXPANDED >> 20
        );
        Ok(())
    }
}

/// Why a level cannot be played. It displays as `line 12: 2 boxes and 1 goal`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    /// The line at fault, counting from 1.
    pub line: usize,
    /// What is wrong there.
    pub reason: String,
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "line {}: {}", self.line, self.reason)
    }
}

impl std::error::Error for Problem {}
