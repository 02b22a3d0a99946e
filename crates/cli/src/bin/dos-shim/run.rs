//! `dos-shim run`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::ValueHint;
use dos_shim::Program;
use dos_shim_snapshot::internal::{DriveCopy, folder_of, read_program, script_word};
use dos_sokoban::{Ending, Session, SessionArgs, has_terminal};

/// The statuses of `timeout` and `env`, which DOS programs seldom use.
const LIMIT_REACHED: u8 = 124;
pub const RUNTIME_FAILED: u8 = 125;

/// Run a .COM or .EXE program
///
/// In a terminal the program gets every key, Ctrl-C included, but for Ctrl-], which always leaves.
/// When standard input or output is not a terminal, the program is a filter between them.
#[derive(clap::Args)]
#[command(
    verbatim_doc_comment,
    after_help = "\
Exit status: the program's own, or 0 if it still waits for a key; 124 at the run limit;
125 if it cannot be loaded or the emulated PC cannot go on."
)]
pub struct Args {
    #[command(flatten)]
    session: SessionArgs,

    /// The folder that is drive C: [default: the current one]
    ///
    /// With --record the drive is a throwaway copy, by default of the script's folder.
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    drive: Option<PathBuf>,

    /// Set a DOS environment variable; may be repeated
    #[arg(long, value_name = "NAME=VALUE", value_parser = variable)]
    env: Vec<(String, String)>,

    /// Use today's date and real file times without a terminal too
    #[arg(long, conflicts_with = "record")]
    host_date: bool,

    /// The program's path on this computer, then its DOS command tail, options included
    #[arg(required = true, trailing_var_arg = true, value_names = ["PROGRAM", "ARGS"], value_hint = ValueHint::CommandWithArguments)]
    command: Vec<String>,
}

fn variable(setting: &str) -> Result<(String, String)> {
    let split = setting.split_once('=').filter(|(name, _)| !name.is_empty());
    let (name, value) = split.context("write it as NAME=VALUE")?;
    Ok((name.into(), value.into()))
}

/// Runs the program and gives the exit status.
pub fn run(args: Args) -> Result<u8> {
    let (path, tail) = (Path::new(&args.command[0]), args.command[1..].join(" "));
    let equip = |mut program: Program| {
        for (name, value) in &args.env {
            program = program.env(name, value);
        }
        if args.host_date { program.host_date() } else { program }.args(&tail)
    };
    let mut session = Session {
        args: args.session.clone(),
        title: path.display().to_string(),
        ..Session::default()
    };
    let ending = if let Some(folder) = args.session.script_folder()? {
        // The replay must find the files as the recording found them.
        let drive = DriveCopy::of(args.drive.as_deref().unwrap_or(folder), "--drive")?;
        let program = equip(drive.program(path)?);
        session.script_start = script_start(&args, folder, path, &tail)?;
        session.run(program)?
    } else {
        let program =
            equip(read_program(path)?).drive(args.drive.as_deref().unwrap_or(Path::new(".")));
        if args.session.keys.is_some() || has_terminal() {
            session.run(program)?
        } else {
            session.filter(program)?
        }
    };
    Ok(match ending {
        Ending::Waiting => 0,
        Ending::Exited(status) => status,
        Ending::LimitReached => LIMIT_REACHED,
        Ending::Signal(signal) => 128 + signal as u8,
    })
}

/// The lines that make a script in `folder` start the program as this run does.
fn script_start(args: &Args, folder: &Path, program: &Path, tail: &str) -> Result<String> {
    let mut lines = String::new();
    if let Some(drive) = &args.drive {
        lines += &format!("drive {}\n", script_word(&path_from(folder, drive)?.to_string_lossy()));
    }
    for (name, value) in &args.env {
        lines += &format!("env {name}={}\n", script_word(value));
    }
    let program =
        path_from(folder, folder_of(program))?.join(program.file_name().unwrap_or_default());
    Ok(format!("{lines}run {} {tail}", script_word(&program.to_string_lossy())))
}

/// The relative path from one folder to another.
fn path_from(start: &Path, end: &Path) -> Result<PathBuf> {
    let (start, end) = (start.canonicalize()?, end.canonicalize()?);
    let shared = start.iter().zip(&end).take_while(|(a, b)| a == b).count();
    let up = start.iter().skip(shared).map(|_| "..".as_ref());
    Ok(up.chain(end.iter().skip(shared)).collect())
}
