//! A program in the terminal, in real time.

use std::time::Duration;

use anyhow::{Context, Result};
use dos_shim::{Cell, Key, Machine, State};
use dos_shim_mirror::{Colours, Event, Style, Terminal};

use crate::{Ending, Session, print, recording::Recording};

const DEMONSTRATION_START: Duration = Duration::from_millis(600);
const DEMONSTRATION_STEP: Duration = Duration::from_millis(125);

/// Runs until the program exits or the user leaves, and gives the terminal back.
pub(crate) fn run(
    session: &Session,
    machine: &mut Machine,
    recording: Option<&mut Recording>,
) -> Result<Ending> {
    let mut style = Style { colours: Colours::from_env(), ascii: session.args.ascii };
    let ending = match machine.keep_pace(Duration::ZERO) {
        // A program that is done at once need not make the terminal flash.
        Ok((State::Exited(status), _)) => Ok(Ending::Exited(status)),
        Err(fault) => Err(fault),
        _ => {
            let leave = if session.is_game { "Ctrl-C" } else { "Ctrl-]" };
            let mark = if recording.is_some() { ", F12 marks a snapshot" } else { "" };
            let title = format!("{} ({leave} leaves{mark})", session.title);
            let terminal = Terminal::open(style, &title).context("cannot use the terminal")?;
            let mut live = Live {
                session,
                machine,
                terminal,
                recording,
                demonstrated: 0,
                next_step: DEMONSTRATION_START,
            };
            let ending = live.run();
            style = live.terminal.style();
            ending
        }
    };
    if !session.is_game && !matches!(ending, Ok(Ending::Signal(_))) {
        print(&transcript(machine, style))?;
    }
    ending
}

struct Live<'a> {
    session: &'a Session,
    machine: &'a mut Machine,
    terminal: Terminal,
    recording: Option<&'a mut Recording>,
    /// How many keys of the demonstration are played, and when the next is due.
    demonstrated: usize,
    next_step: Duration,
}

impl Live<'_> {
    fn run(&mut self) -> Result<Ending> {
        let mut typed = None;
        loop {
            let (state, sleep) = self.machine.keep_pace(self.terminal.elapsed())?;
            if let State::Exited(status) = state {
                return Ok(Ending::Exited(status));
            }
            // The clock has caught up, so the key arrives at the moment it was pressed.
            if let Some(key) = typed.take().or_else(|| self.due_key()) {
                self.send(key);
                continue;
            }
            self.terminal.draw(&self.machine.screen());
            let until_step = self
                .is_demonstrating()
                .then(|| self.next_step.saturating_sub(self.terminal.elapsed()));
            match self.terminal.wait(sleep.into_iter().chain(until_step).min()) {
                Event::Tick => {}
                Event::Signal(signal) => return Ok(Ending::Signal(signal)),
                Event::Key(key) => match (key.to_string().as_str(), &mut self.recording) {
                    ("ctrl-]", _) => return Ok(Ending::Waiting),
                    ("ctrl-c", _) if self.session.is_game => return Ok(Ending::Waiting),
                    ("ctrl-z", _) if self.session.is_game => self.terminal.suspend()?,
                    ("f12", Some(recording)) => {
                        recording.mark(self.machine);
                        self.terminal.beep();
                    }
                    _ if self.session.demonstration.is_empty() => typed = Some(key),
                    (name, _) => {
                        if name == "esc" || !self.is_demonstrating() {
                            return Ok(Ending::Waiting);
                        }
                    }
                },
            }
        }
    }

    fn is_demonstrating(&self) -> bool {
        self.demonstrated < self.session.demonstration.len()
    }

    fn due_key(&mut self) -> Option<Key> {
        let now = self.terminal.elapsed();
        let key =
            self.session.demonstration.get(self.demonstrated).filter(|_| now >= self.next_step)?;
        (self.demonstrated, self.next_step) = (self.demonstrated + 1, now + DEMONSTRATION_STEP);
        Some(*key)
    }

    fn send(&mut self, key: Key) {
        if let Some(recording) = &mut self.recording {
            recording.key(key, self.machine.elapsed());
        }
        self.machine.send(key);
    }
}

/// What scrolled off the screen and what is on it, as ordinary lines for the shell's screen.
fn transcript(machine: &Machine, style: Style) -> String {
    let screen = machine.screen();
    let shows = |cell: &Cell| cell.glyph() != ' ' || cell.attribute >> 4 != 0;
    let line = |row: &[Cell; 80]| {
        let length = row.iter().rposition(shows).map_or(0, |last| last + 1);
        style.line(&row[..length], screen.blink) + "\n"
    };
    let rows =
        screen.cells.iter().rposition(|row| row.iter().any(shows)).map_or(0, |last| last + 1);
    machine.scrollback().chain(&screen.cells[..rows]).map(line).collect()
}
