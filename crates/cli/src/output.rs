//! Output that survives a closed pipe, and does not land on the user's own files.

use std::{
    fmt::Display,
    io::{self, Write},
    path::PathBuf,
};

use anyhow::{Context, Result, ensure};

/// Reads the name of a file to write. An option given without one takes the next argument for it.
pub fn output_file(name: &str) -> Result<PathBuf> {
    const INPUTS: [&str; 7] = ["com", "exe", "keys", "vga", "xsb", "sok", "slc"];
    let path = PathBuf::from(name);
    let extension = path.extension().unwrap_or_default();
    ensure!(
        !INPUTS.iter().any(|input| extension.eq_ignore_ascii_case(input)),
        "this option needs a file to write, which may not be a .{} file",
        extension.display()
    );
    Ok(path)
}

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
