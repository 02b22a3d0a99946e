//! Sets up the screen and builds a level.

use sokoban_asm::{Value, prelude::*};

use crate::{board::*, draw::*, pc::*};

/// The most rows, and the most columns, of a classic level.
pub const SIDE: usize = 20;

/// For each level its number as a word, then its board. [`END_OF_LEVELS`] follows the last.
#[allow(non_upper_case_globals)]
pub const levels: Value = Value::symbol("levels", None);
pub const END_OF_LEVELS: i32 = 0xFFFF;

module! { "init";
    /// The status of each square, row by row.
    var status: [u8; SIDE * SIDE];
    /// The level's rows and columns, as DX holds a position.
    var boardSize: u16;
    var level: u16;

    /// Clears the board and the screen, and writes the text at the side.
    proc init {
        mov di, status;
        mov cx, SIDE * SIDE;
        mov al, FLOOR;
        rep; stosb;
        mov ax, pair(SET_MODE, TEXT_80X25);
        int VIDEO;
        mov si, sideText;
        mov dh, 3;
        mov bx, TEXT;
    .line:
        mov dl, 39;
        call printText;
        add dh, 2;
        cmp dh, 15;
        jbe .line;
        ret;
    }

    data sideText {
        db "Welcome to Sokoban!", 0;
        db "Push every box ◙ onto a goal ♥.", 0;
        db "A box cannot be pulled: think first.", 0;
        db "Arrow keys   move the man ☻", 0;
        db "Space        starts the level again", 0;
        db "Esc          quits", 0;
        db "Copyright (C) the dos-shim authors", 0;
    }

    /// Finds a level, or the next one if this build lacks it.
    /// In: AX = number. Out: SI = board, [level] = its number; or carry after the last.
    proc findLevel {
        mov cx, ax;
        mov si, levels;
    .next:
        lodsw;
        cmp ax, END_OF_LEVELS;
        je .none;
        cmp ax, cx;
        jae .found;
        mov ax, [si + BOARD_SIZE];
        mul ah;
        add si, ax;
        add si, BOARD_SQUARES;
        jmp .next;
    .found:
        mov [level], ax;
        ret;
    .none:
        stc;
        ret;
    }

    /// Builds a level with the drawing procedures.
    /// In: AX = number. Out: SI = head of the goal list, DX = the man.
    proc initStep {
        call findLevel;
        mov [winer], 0;
        mov ax, [si + BOARD_SIZE];
        mov [boardSize], ax;
        push word([si + BOARD_MAN]);
        add si, BOARD_SQUARES;
        mov di, status;
        mov dh, 0;
    .row:
        mov dl, 0;
    .square:
        lodsb;
        stosb;
        call initSquare;
        inc dl;
        cmp dl, byte([boardSize]);
        jb .square;
        inc dh;
        cmp dh, byte([boardSize + 1]);
        jb .row;
        pop dx;
        mov si, [winer];
        jmp printMan;
    }

    /// In: DX = square, AL = its status. Clobbers AX, BX.
    proc initSquare {
        cmp al, WALL;
        je printWall;
        cmp al, BOX;
        je printBox;
        cmp al, GOAL;
        je printDestination1;
        cmp al, BOX_ON_GOAL;
        jne .floor;
        call printDestination1;
        jmp printBoxDes;
    .floor:
        ret;
    }
}
