//! The `dos-shim` command and the terminal mirror.
