//! The `sokoban` command.

use std::path::PathBuf;

use clap::Parser;
use sokoban_packs::Pack;

#[derive(Parser)]
enum Command {
    /// Write the game as a DOS program
    Build {
        pack: Option<PathBuf>,
        #[arg(long)]
        classic: bool,
        #[arg(long)]
        out: PathBuf,
    },
}

fn main() -> anyhow::Result<()> {
    let Command::Build { pack, out, .. } = Command::parse();
    let pack = pack.map_or_else(|| Pack::parse(sokoban_levels::CLASSIC.as_bytes()), Pack::read)?;
    let program = sokoban_game::classic::build(&pack, 1)?.program;
    std::fs::create_dir_all(&out)?;
    std::fs::write(out.join("SOKOBAN.COM"), program.image())?;
    std::fs::write(out.join("SOKOBAN.LST"), program.listing())?;
    std::fs::write(out.join("SOKOBAN.MAP"), program.symbol_map())?;
    std::fs::write(out.join("SOKOBAN.IMG"), sokoban_game::classic::floppy(&program.image())?)?;
    Ok(())
}
