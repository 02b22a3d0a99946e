//! Sokoban as 8086 code.
