//! Running a script.

use std::path::Path;

use anyhow::{Context, Result};

use crate::{
    host::DriveCopy,
    log::{Log, Mode},
    script::{Command, Run, Script},
    tester::Tester,
    text::{cite, place},
};

const SHELL_SIGNS: [char; 4] = ['<', '>', '|', '#'];

/// Runs a `.keys` script as `dos-shim test` does. The error says which line failed, and how.
///
/// ```no_run
/// dos_shim_snapshot::run_script("tests/menu.keys")?;
/// # anyhow::Ok(())
/// ```
pub fn run_script(path: impl AsRef<Path>) -> Result<()> {
    let mut log = Log::default();
    let result = Script::read(path.as_ref())?.run(Mode::from_env(), &mut log);
    // `cargo test` shows these if the test fails.
    log.warnings.iter().for_each(|warning| eprintln!("warning: {warning}"));
    result
}

impl Script {
    /// Runs the script up to its first failure. `log` is filled in either way.
    pub fn run(&self, mode: Mode, log: &mut Log) -> Result<()> {
        let drive = DriveCopy::of(&self.drive, "a `drive` line");
        let drive = drive.with_context(|| place(&self.path, self.drive_line))?;
        for run in &self.runs {
            if let Some(word) =
                run.tail.split_whitespace().find(|word| word.starts_with(SHELL_SIGNS))
            {
                let (place, word) = (place(&self.path, run.line), cite(word));
                log.warnings
                    .push(format!("{place}: no shell reads this line, so {word} is an argument"));
            }
            let started = self.start(run, &drive);
            let mut tester = started.with_context(|| place(&self.path, run.line))?;
            (tester.mode, tester.log) = (mode, std::mem::take(log));
            let result = self.perform(run, &mut tester);
            *log = tester.into_log();
            result?;
        }
        Ok(())
    }

    fn start(&self, run: &Run, drive: &DriveCopy) -> Result<Tester> {
        let path = self.path.with_file_name(run.program.replace('\\', "/"));
        let mut program = drive.program(&path)?.args(&run.tail).limit(run.limit);
        for (name, value) in &run.environment {
            program = program.env(name, value);
        }
        Tester::start(program, Script::snapshot_folder(&self.path))
    }

    fn perform(&self, run: &Run, tester: &mut Tester) -> Result<()> {
        for (line, command) in &run.commands {
            match command {
                Command::Press(keys) => tester.play(keys),
                Command::At(time, keys) => tester.send_at(*time, keys),
                Command::Expect(text) => tester.expect(text).map(drop),
                Command::ExpectExit(status) => tester.expect_exit(*status).map(drop),
                Command::Snapshot(name) => tester.snapshot(name).map(drop),
                Command::Mask(rows, columns) => {
                    tester.mask(rows.clone(), columns.clone());
                    Ok(())
                }
            }
            .with_context(|| place(&self.path, *line))?;
        }
        // Or the program would never get to run, or to take the last keys.
        let (line, result) = match run.commands.last() {
            None => (run.line, tester.settle()),
            Some((line, Command::At(..))) => (*line, tester.glance()),
            Some(_) => return Ok(()),
        };
        result.with_context(|| place(&self.path, line))
    }
}
