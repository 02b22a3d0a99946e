//! A VGA text screen in a terminal.
