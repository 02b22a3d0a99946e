//! `dos-shim test`.

use std::{
    collections::{BTreeMap, BTreeSet, HashSet},
    ffi::OsString,
    io,
    num::NonZero,
    path::{Path, PathBuf},
    sync::{Mutex, mpsc},
    thread,
};

use anstream::{AutoStream, ColorChoice};
use anyhow::{Error, Result, ensure};
use dos_shim_mirror::Colours;
use dos_shim_snapshot::internal::{Failure, Log, Mode, Script, files_below, folder_of};
use dos_sokoban::{print, printable, report_file};

use crate::{html, junit, write_file};

/// Run .keys scripts and compare their screens with the saved snapshots
#[derive(clap::Args)]
#[command(after_help = "\
A script, such as menu.keys beside GAME.COM:
  run GAME.COM
  press down*2 enter
  expect \"Level 3\"
  snapshot level-3
  press esc
  expect-exit 0
Its snapshot is snapshots/menu/level-3.vga. Record it with --update.

Exit status: 0 if every test passes, 1 if not.")]
pub struct Args {
    /// Scripts, or folders to search for them
    #[arg(value_name = "PATH", default_value = ".")]
    paths: Vec<PathBuf>,

    /// Record snapshots that are missing or differ, instead of failing
    #[arg(long)]
    update: bool,

    /// Run only the scripts whose path contains this text
    #[arg(long, value_name = "TEXT")]
    filter: Option<String>,

    /// Write the results as JUnit XML
    #[arg(long, value_name = "FILE", value_parser = report_file)]
    junit: Option<PathBuf>,

    /// Write a web page that shows each failure: expected, actual and difference
    #[arg(long, value_name = "FILE", value_parser = report_file)]
    html: Option<PathBuf>,
}

/// How one script went.
pub struct Outcome {
    pub name: String,
    pub error: Option<Error>,
    pub log: Log,
}

impl Outcome {
    pub fn warnings(&self) -> String {
        let line = |warning| format!("  warning: {}\n", printable(warning));
        self.log.warnings.iter().map(line).collect()
    }
}

/// Runs the tests and gives the exit status. The output is the same bytes on every run.
pub fn test(args: &Args) -> Result<u8> {
    let found = find(&args.paths, "keys")?;
    ensure!(
        !found.is_empty(),
        "found no .keys script. `dos-shim test --help` shows how to write one"
    );
    let filter = args.filter.as_deref().unwrap_or_default();
    let chosen: Vec<&PathBuf> =
        found.iter().filter(|path| path.to_string_lossy().contains(filter)).collect();
    ensure!(!chosen.is_empty(), "no script has `{filter}` in its path");
    let mode = if args.update { Mode::Update } else { Mode::from_env() };
    let colours = match AutoStream::choice(&io::stdout()) {
        ColorChoice::Never => Colours::None,
        _ => Colours::from_env(),
    };

    print(&format!(
        "\nrunning {} test{}\n",
        chosen.len(),
        if chosen.len() == 1 { "" } else { "s" }
    ))?;
    let outcomes = run_all(&chosen, mode, |outcome| print(&result_lines(outcome, colours)))?;
    print(&failures(&outcomes, colours))?;
    for snapshot in unused_snapshots(&args.paths, &found)? {
        print(&format!("\nwarning: no script uses {}", printable(snapshot.display())))?;
    }
    let failed = outcomes.iter().filter(|outcome| outcome.error.is_some()).count();
    print(&format!(
        "\ntest result: {}. {} passed; {failed} failed; {} filtered out\n\n",
        verdict(failed == 0, colours),
        outcomes.len() - failed,
        found.len() - chosen.len()
    ))?;
    if let Some(path) = &args.junit {
        write_file(path, junit::report(&outcomes)?)?;
    }
    if let Some(path) = &args.html {
        write_file(path, html::page(&outcomes)?)?;
    }
    Ok(u8::from(failed > 0))
}

/// The files among `paths`, and those with an extension in the folders among them.
fn find(paths: &[PathBuf], extension: &str) -> Result<BTreeSet<PathBuf>> {
    let mut files = Vec::new();
    for path in paths {
        ensure!(
            path.exists(),
            "there is no {}. To choose tests by name, use --filter",
            path.display()
        );
        if path.is_dir() {
            files.extend(files_below(path, extension)?);
        } else {
            files.push(path.clone());
        }
    }
    let mut seen = HashSet::new();
    files.retain(|file| {
        seen.insert((folder_of(file).canonicalize().ok(), file.file_name().map(OsString::from)))
    });
    Ok(files.iter().map(|file| file.strip_prefix(".").unwrap_or(file).into()).collect())
}

/// Runs the scripts on every core, and hands each outcome to `show` in the scripts' order.
fn run_all(
    scripts: &[&PathBuf],
    mode: Mode,
    show: impl Fn(&Outcome) -> Result<()>,
) -> Result<Vec<Outcome>> {
    // Each machine reserves address space, which many cores would exhaust under a modest `ulimit -v`.
    const MAX_THREADS: usize = 6;
    let cores = thread::available_parallelism().map_or(1, NonZero::get);
    let queue = Mutex::new(scripts.iter().enumerate());
    let take = || queue.lock().ok()?.next();
    let (sender, finished) = mpsc::channel();
    thread::scope(|scope| {
        for sender in std::iter::repeat_n(sender, cores.min(MAX_THREADS).min(scripts.len())) {
            scope.spawn(move || {
                while let Some((index, path)) = take()
                    && sender.send((index, run_one(path, mode))).is_ok()
                {}
            });
        }
        let (mut outcomes, mut early) = (Vec::new(), BTreeMap::new());
        for (index, outcome) in finished {
            early.insert(index, outcome);
            while let Some(outcome) = early.remove(&outcomes.len()) {
                show(&outcome)?;
                outcomes.push(outcome);
            }
        }
        Ok(outcomes)
    })
}

fn run_one(path: &Path, mode: Mode) -> Outcome {
    let mut log = Log::default();
    let error = Script::read(path).and_then(|script| script.run(mode, &mut log)).err();
    Outcome { name: printable(path.display()), error, log }
}

/// The snapshots below `paths` that no script names. A script that cannot be read keeps all of its own.
fn unused_snapshots(paths: &[PathBuf], scripts: &BTreeSet<PathBuf>) -> Result<BTreeSet<PathBuf>> {
    let own_folders = scripts.iter().map(|script| Script::snapshot_folder(script));
    let folders: Vec<PathBuf> =
        paths.iter().cloned().chain(own_folders).filter(|path| path.is_dir()).collect();
    let mut unused = find(&folders, "vga")?;
    unused
        .retain(|file| file.ancestors().nth(2).is_some_and(|folder| folder.ends_with("snapshots")));
    for path in scripts {
        match Script::read(path) {
            Ok(script) => script.snapshots().for_each(|file| _ = unused.remove(&file)),
            Err(_) => unused.retain(|file| !file.starts_with(Script::snapshot_folder(path))),
        }
    }
    Ok(unused)
}

fn result_lines(outcome: &Outcome, colours: Colours) -> String {
    let mut out =
        format!("test {} ... {}\n", outcome.name, verdict(outcome.error.is_none(), colours));
    for file in &outcome.log.recorded {
        out += &format!("  recorded {}\n", printable(file.display()));
    }
    out + &outcome.warnings()
}

fn failures(outcomes: &[Outcome], colours: Colours) -> String {
    let (mut accounts, mut names) = (String::new(), String::new());
    for Outcome { name, error, .. } in outcomes {
        let Some(error) = error else { continue };
        accounts += &format!("\n---- {name} ----\n{}\n", headline(error));
        if let Some(failure) = error.downcast_ref::<Failure>() {
            accounts += &failure.evidence(colours);
        }
        names += &format!("    {name}\n");
    }
    if names.is_empty() {
        return names;
    }
    format!("\nfailures:\n{accounts}\nfailures:\n{names}")
}

/// Where a test failed and why, without the screens.
pub fn headline(error: &Error) -> String {
    printable(match error.downcast_ref::<Failure>() {
        Some(failure) => format!("{error}: {}", failure.summary),
        None => format!("{error:#}"),
    })
}

fn verdict(passed: bool, colours: Colours) -> &'static str {
    match (passed, colours) {
        (true, Colours::None) => "ok",
        (false, Colours::None) => "FAILED",
        (true, _) => "\x1b[32mok\x1b[0m",
        (false, _) => "\x1b[31mFAILED\x1b[0m",
    }
}
