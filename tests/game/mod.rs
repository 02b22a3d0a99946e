//! Both editions of the game and the `sokoban` command.
