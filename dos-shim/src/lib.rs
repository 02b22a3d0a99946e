//! A small real-mode PC for DOS text programs.

mod key;
mod screen;

pub use key::Key;
pub use screen::{Cell, Screen};
