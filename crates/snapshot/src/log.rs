//! What a test makes of its screens, and what it leaves behind besides a verdict.

use std::{collections::HashSet, env, path::PathBuf, time::Duration};

use dos_shim::Screen;

/// What `snapshot` does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// Fails unless the file is there and the same.
    Check,
    /// Writes the file unless it is there and the same.
    Update,
    /// Nothing but pause: every screen goes to [`Log::frames`].
    Film,
}

impl Mode {
    /// `Update` if `DOS_SHIM_UPDATE` is 1.
    pub fn from_env() -> Mode {
        match env::var("DOS_SHIM_UPDATE").as_deref() {
            Ok("1") => Mode::Update,
            _ => Mode::Check,
        }
    }
}

/// What a test did besides pass or fail.
#[derive(Default)]
pub struct Log {
    /// The snapshot files written.
    pub recorded: Vec<PathBuf>,
    /// The unsupported calls that the program made, and doubts about the script.
    pub warnings: Vec<String>,
    /// When filming, each screen and how long it shows.
    pub frames: Vec<(Screen, Duration)>,
    /// Snapshots already taken. A second one of the same name is compared even when updating.
    pub(crate) taken: HashSet<PathBuf>,
}

/// Shows `screen` for `time`, as a longer last frame if it is the same.
pub(crate) fn add_frame(frames: &mut Vec<(Screen, Duration)>, screen: Screen, time: Duration) {
    match frames.last_mut() {
        Some((last, shown)) if *last == screen => *shown += time,
        _ => frames.push((screen, time)),
    }
}
