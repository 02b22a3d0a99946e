//! Turning a session into a script that replays to the same screens.
//!
//! Most programs only wait for keys, and plain `press` lines replay them. Whether they do is found
//! by trying: if they give other screens, the script keeps the instant of every key.

use std::{
    fs,
    path::{Path, PathBuf},
    time::Duration,
};

use anyhow::{Context, Result};
use dos_shim::{Key, Machine, Screen};
use dos_shim_snapshot::internal::{
    Log, Mode, Script, Step, duration_text, is_script, script_word, spell_keys, write_snapshot,
};

use crate::Ending;

const WORDS_PER_LINE: usize = 12;
const WHY_TIMED: &str =
    "# The screens depend on when the keys arrive, so each has its time on the emulated clock.\n";
const UNFINDABLE: &str = "\nRename it to end in .keys, or a search of its folder will pass it over";

pub(crate) struct Recording {
    path: PathBuf,
    /// The script so far with `press` lines, and with `at` lines.
    plain: String,
    timed: Option<String>,
    /// Keys that `plain` does not hold yet.
    keys: Vec<Key>,
    snapshots: Vec<(String, Screen)>,
}

impl Recording {
    /// Fails now, rather than after the game, if the script cannot be written.
    pub(crate) fn start(path: &Path, first_lines: String) -> Result<Recording> {
        let opened = fs::File::options().create(true).append(true).open(path);
        opened.with_context(|| format!("cannot write {}", path.display()))?;
        let plain = format!("version 1\n{first_lines}\n");
        let timed = Some(format!("{WHY_TIMED}{plain}"));
        Ok(Recording { path: path.into(), plain, timed, keys: Vec::new(), snapshots: Vec::new() })
    }

    /// Adds a key that was typed when the emulated clock read `time`.
    pub(crate) fn key(&mut self, key: Key, time: Duration) {
        self.keys.push(key);
        self.add_timed(&format!("at {} {}", duration_text(time), spell_keys(&[key])[0]));
    }

    /// Adds a step of a key list, which needs no times to replay.
    pub(crate) fn step(&mut self, step: Step) {
        self.timed = None;
        match step {
            Step::Key(key) => self.keys.push(key),
            Step::Wait(time) => self.add(&format!("press wait:{}", duration_text(time))),
        }
    }

    /// Adds a snapshot of the screen as it is.
    pub(crate) fn mark(&mut self, machine: &Machine) {
        self.add_timed(&format!("at {}", duration_text(machine.elapsed())));
        self.snapshot(format!("screen-{}", self.snapshots.len() + 1), machine);
    }

    /// Adds the last screen, writes the script and its snapshots, and tells how that went.
    pub(crate) fn finish(mut self, machine: &Machine, ending: Option<&Ending>) -> Result<String> {
        match ending {
            Some(Ending::Exited(status)) => self.add(&format!("expect-exit {status}")),
            _ => self.add_timed(&format!("at {}", duration_text(machine.elapsed()))),
        }
        self.snapshot("end".into(), machine);
        let folder = Script::snapshot_folder(&self.path);
        for (name, screen) in &self.snapshots {
            write_snapshot(&folder.join(format!("{name}.vga")), screen)?;
        }
        let path = self.path.display().to_string();
        let write = |script: &str| {
            fs::write(&self.path, script).with_context(|| format!("cannot write {path}"))
        };
        let replays = || {
            let script = Script::read(&self.path);
            script.and_then(|script| script.run(Mode::Check, &mut Log::default())).is_ok()
        };
        write(&self.plain)?;
        let mut passed = replays();
        if !passed && let Some(timed) = &self.timed {
            write(timed)?;
            passed = replays();
            if !passed {
                // The times do not help either, and the plain form is the easier to mend.
                write(&self.plain)?;
            }
        }
        let advice = if passed { ". Replay it" } else { ", but its replay fails. See why" };
        let remark = if is_script(&self.path) { "" } else { UNFINDABLE };
        Ok(format!("recorded {path}{advice} with: dos-shim test {}{remark}", script_word(&path)))
    }

    fn snapshot(&mut self, name: String, machine: &Machine) {
        self.add(&format!("snapshot {name}"));
        self.snapshots.push((name, machine.screen()));
    }

    /// Adds a line to both forms of the script.
    fn add(&mut self, line: &str) {
        for words in spell_keys(&std::mem::take(&mut self.keys)).chunks(WORDS_PER_LINE) {
            self.plain += &format!("press {}\n", words.join(" "));
        }
        self.plain += &format!("{line}\n");
        self.add_timed(line);
    }

    fn add_timed(&mut self, line: &str) {
        if let Some(timed) = &mut self.timed {
            *timed += &format!("{line}\n");
        }
    }
}
