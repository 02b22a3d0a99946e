//! The `dos-shim` command.

fn main() {}
