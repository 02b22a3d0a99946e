//! Snapshot tests for DOS text programs.

mod keys;
mod text;
mod vga;

/// What the `dos-shim` and `sokoban` commands need besides. It may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::keys::{KeyList, Step, parse_duration, spell_keys};
    pub use crate::vga::{parse_snapshot, read_snapshot, snapshot_text, write_snapshot};
}
