//! The built-in Sokoban levels.
