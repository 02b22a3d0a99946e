//! The deluxe edition: the classic modules, with their drawing and main loop overridden.
//!
//! | Modules | Job |
//! |---|---|
//! | `start`, `verify` | the command tail, and checking a solution unseen |
//! | `menu`, `list`, `preview`, `play`, `solved`, `watch` | a screen each |
//! | `history`, `marks` | counters, door, undo, and squares that doom a box |
//! | `tiles`, `view`, `screen`, `text`, `template` | drawing |
//! | `levels`, `boards` | reads the file that `levels_file` writes on the host |
//! | `solutions`, `position`, `log`, `log_read`, `log_write` | progress, which `progress` reads on the host |

mod boards;
mod history;
mod levels;
mod levels_file;
mod list;
mod log;
mod log_read;
mod log_write;
mod marks;
mod menu;
mod play;
mod position;
mod preview;
mod progress;
mod screen;
mod solutions;
mod solved;
mod start;
mod template;
mod text;
mod tiles;
mod verify;
mod view;
mod watch;

use anyhow::Result;
use sokoban_asm::{Assembly, assemble};

pub use levels_file::{levels_file, levels_file_with};
pub use progress::{Saved, progress_files};

use crate::{classic, pc};

/// The file that the game reads its levels from, in its current folder.
pub const LEVELS_FILE: &str = "SOKOBAN.DAT";

/// In the command tail, after the level: play without reading or saving progress.
pub const NO_PROGRESS: &str = "/N";
/// Show the level's solution from the levels file, then exit.
pub const WATCH: &str = "/W";
/// Play that solution unseen and print the result. Status 0 means solved.
pub const VERIFY: &str = "/V";
/// As [`VERIFY`], and save the solution as progress.
pub const VERIFY_AND_SAVE: &str = "/S";

/// Assembles the game, which is the same for every pack.
pub fn build() -> Result<Assembly> {
    let modules = [
        start::module(),
        verify::module(),
        menu::module(),
        list::module(),
        preview::module(),
        play::module(),
        solved::module(),
        watch::module(),
        history::module(),
        marks::module(),
        tiles::module(),
        view::module(),
        screen::module(),
        text::module(),
        template::module(),
        levels::module(),
        solutions::module(),
        position::module(),
        log::module(),
        log_read::module(),
        log_write::module(),
        boards::module(),
    ];
    assemble(pc::COM_ORIGIN, classic::modules().into_iter().chain(modules))
}
