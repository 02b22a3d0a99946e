//! `sokoban check`: what a pack holds.

use std::{path::PathBuf, process::ExitCode};

use anyhow::Result;
use serde_json::json;
use sokoban_packs::Level;

use crate::{source::Source, status};

#[derive(clap::Args)]
pub struct Check {
    /// A file of levels: XSB, TXT, SOK or SLC
    pack: PathBuf,

    /// Print a JSON array with an object for each level
    #[arg(long)]
    json: bool,
}

impl Check {
    pub fn run(self) -> Result<ExitCode> {
        let source = Source::read(&self.pack)?;
        let playable = source.levels().filter(|(_, level)| level.board.is_ok()).count();
        let count = source.pack.levels.len();
        let text = if self.json {
            let objects: Vec<_> = source.levels().map(object).collect();
            format!("[\n{}\n]\n", objects.join(",\n"))
        } else {
            let rows: String = source.levels().map(row).collect();
            let levels = if count == 1 { "level" } else { "levels" };
            format!(
                "Level     Size  Boxes  Title\n{rows}{playable} of {count} {levels} can be played\n"
            )
        };
        dos_sokoban::print(&text)?;
        Ok(status(playable == count))
    }
}

fn row((number, level): (usize, &Level)) -> String {
    let size = format!("{}x{}", level.width, level.height);
    let row = format!("{number:5}  {size:>7}  {:5}  {}", level.boxes, level.title);
    let row = row.trim_end();
    match &level.board {
        Ok(_) => format!("{row}\n"),
        Err(problem) => format!("{row}\n       level {number} cannot be played: {problem}\n"),
    }
}

fn object((number, level): (usize, &Level)) -> String {
    let Level { width, height, boxes, .. } = level;
    let title = json!(level.title);
    let error = json!(level.board.as_ref().err().map(ToString::to_string));
    format!(
        r#"  {{"number": {number}, "title": {title}, "width": {width}, "height": {height}, "boxes": {boxes}, "error": {error}}}"#
    )
}
