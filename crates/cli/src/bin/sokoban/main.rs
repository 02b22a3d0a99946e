//! The `sokoban` command.

fn main() {}
