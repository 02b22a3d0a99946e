//! Sokoban level packs and solutions: XSB, SOK, SLC and LURD.
