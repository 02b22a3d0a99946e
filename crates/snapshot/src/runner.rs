//! Running a script.

use std::path::Path;

use anyhow::{Context, Result};

use crate::{
    host::DriveCopy,
    log::{Log, Mode},
    script::{Command, Run, Script},
    tester::Tester,
    text::place,
};

/// Runs a `.keys` script as `dos-shim test` does. The error says which line failed, and how.
///
/// ```no_run
/// dos_shim_snapshot::run_script("tests/menu.keys")?;
/// # anyhow::Ok(())
/// ```
pub fn run_script(path: impl AsRef<Path>) -> Result<()> {
    Script::read(path.as_ref())?.run(Mode::from_env(), &mut Log::default())
}

impl Script {
    /// Runs the script up to its first failure. `log` is filled in either way.
    pub fn run(&self, mode: Mode, log: &mut Log) -> Result<()> {
        let drive = DriveCopy::of(&self.drive)?;
        for run in &self.runs {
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
        if run.commands.is_empty() {
            return tester.settle().with_context(|| place(&self.path, run.line));
        }
        for (line, command) in &run.commands {
            match command {
                Command::Press(keys) => tester.play(keys),
                Command::At(time, keys) => tester.at(*time, keys),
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
        Ok(())
    }
}
