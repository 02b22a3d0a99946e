//! Finds the floor outside the walls, and the squares from which a box can never reach a goal.
//!
//! Every square but a wall starts with all the marks, and two flood fills take them off again.
//! Walls and the space around the board have none, so a fill needs no check for the edge.

use sokoban_asm::prelude::*;

use super::{boards::*, history::*, start::*};
use crate::{board::*, init::*};

const NO_WALL: u8 = 1;
/// The man could not walk here even if no box were in his way.
pub const OUTSIDE: u8 = 2;
/// A lone box could not be pushed from here to any goal.
pub const DEAD: u8 = 4;

/// The length of a row of `marks`. An empty row lies above the board, and one below.
pub const MARKS_ROW: usize = 128;

module! { "marks";
    /// The fills' queue runs from ES:SI to ES:BP, and CL is the mark being taken off.
    proc markSquares {
        mov al, byte([boardSize + 1]);
        add al, 2;
        mov ah, MARKS_ROW / 2;
        mul ah;
        mov cx, ax;
        mov di, marks;
        xor ax, ax;
        rep; stosw;
        push es;
        mov es, [scratchSegment];
        xor bp, bp;
        mov cl, DEAD;
        call markFloor;
        xor si, si;
        call spread;
        mov cl, OUTSIDE;
        mov dx, [man];
        call marksOf;
        call unmark;
        call spread;
        pop es;
        ret;
    }

    /// In: DX = square. Out: BX = the address of its marks.
    proc marksOf {
        mov bx, dx;
        shl bl, 1;
        shr bx, 1;
        add bx, marks + MARKS_ROW;
        ret;
    }

    /// Marks all but the walls, and starts a fill at each goal.
    proc markFloor {
        mov si, status;
        xor dx, dx;
    .row:
        call marksOf;
        mov ch, byte([boardSize]);
    .square:
        lodsb;
        cmp al, WALL;
        je .next;
        mov byte([bx]), NO_WALL | OUTSIDE | DEAD;
        cmp al, GOAL;
        je .goal;
        cmp al, BOX_ON_GOAL;
        jne .next;
    .goal:
        call unmark;
    .next:
        inc bx;
        dec ch;
        jnz .square;
        inc dh;
        cmp dh, byte([boardSize + 1]);
        jb .row;
        ret;
    }

    /// Empties the queue, unmarking the neighbours of each square in it.
    proc spread {
    .next:
        mov di, -(MARKS_ROW as i32);
        call unmarkNeighbour;
        neg di;
        call unmarkNeighbour;
        mov di, -1;
        call unmarkNeighbour;
        neg di;
        call unmarkNeighbour;
        add si, 2;
        cmp si, bp;
        jb .next;
        ret;
    }

    /// In: DI = a step from the square at the head of the queue.
    proc unmarkNeighbour {
        mov bx, [es | si];
        add bx, di;
        test [bx], cl;
        jz .done;
        cmp cl, DEAD;
        jne unmark;
        // A box comes from there only if the man has room to stand behind it.
        test byte([bx + di]), NO_WALL;
        jnz unmark;
    .done:
        ret;
    }

    /// Takes the mark off the square at BX, and queues it.
    proc unmark {
        xor [bx], cl;
        mov [es | bp], bx;
        add bp, 2;
        ret;
    }
}
