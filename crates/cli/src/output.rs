//! Printing that survives a closed pipe.

use std::{
    fmt::Display,
    io::{self, Write},
};

use anyhow::{Context, Result};

/// Writes to standard output. A reader that has gone away is not an error.
pub fn print(text: &str) -> Result<()> {
    let mut out = io::stdout().lock();
    match out.write_all(text.as_bytes()).and_then(|()| out.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot write to standard output"),
    }
}

/// Writes `speaker: message` to standard error, if that is still there.
pub fn say(speaker: &str, message: impl Display) {
    let _ = writeln!(io::stderr(), "{speaker}: {}", printable(message));
}

/// The text with no control character but line ends, so that a file's name cannot drive the terminal.
pub fn printable(text: impl Display) -> String {
    let is_control = |character: char| character.is_control() && character != '\n';
    text.to_string().replace(is_control, "\u{FFFD}")
}
