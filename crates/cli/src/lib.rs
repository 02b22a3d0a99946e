//! The sokoban and dos-shim commands.
