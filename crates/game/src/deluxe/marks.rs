//! Finds the floor inside the walls, and the squares from which a box can still reach a goal.

use sokoban_asm::prelude::*;

use super::{boards::*, history::*, start::*};
use crate::{board::*, control::*, init::*, move_man::*};

/// The man could walk here if no box were in his way.
pub const INSIDE: u8 = 1;
/// A lone box could be pushed from here to a goal.
pub const LIVE: u8 = 2;

module! { "marks";
    /// Two flood fills. Their queue runs from ES:SI to ES:BP, and CL is the mark being spread.
    proc markSquares {
        mov dx, [boardSize];
        mov al, dl;
        mul dh;
        mov cx, ax;
        mov di, marks;
        mov al, 0;
        rep; stosb;
        push es;
        mov es, [scratchSegment];
        xor si, si;
        xor bp, bp;
        mov cl, INSIDE;
        mov dx, [man];
        call markSquare;
        call spread;
        mov cl, LIVE;
        call markGoals;
        call spread;
        pop es;
        ret;
    }

    proc markGoals {
        mov dh, 0;
    .row:
        mov dl, 0;
    .square:
        call judge;
        cmp al, GOAL;
        je .goal;
        cmp al, BOX_ON_GOAL;
        jne .next;
    .goal:
        call markSquare;
    .next:
        inc dl;
        cmp dl, byte([boardSize]);
        jb .square;
        inc dh;
        cmp dh, byte([boardSize + 1]);
        jb .row;
        ret;
    }

    /// Empties the queue, marking the neighbours of each square in it.
    proc spread {
    .next:
        cmp si, bp;
        je .done;
        mov di, STEP_UP;
        call markNeighbour;
        mov di, STEP_DOWN;
        call markNeighbour;
        mov di, STEP_LEFT;
        call markNeighbour;
        mov di, STEP_RIGHT;
        call markNeighbour;
        add si, 2;
        jmp .next;
    .done:
        ret;
    }

    /// In: DI = a step from the square at the head of the queue.
    proc markNeighbour {
        mov dx, [es | si];
        call advance;
        call judge;
        cmp al, WALL;
        je .done;
        test [marks + bx], cl;
        jnz .done;
        cmp cl, LIVE;
        jne markSquare;
        // A box comes from there only if the man has room to stand behind it.
        push dx;
        call advance;
        call judge;
        pop dx;
        cmp al, WALL;
        jne markSquare;
    .done:
        ret;
    }

    /// Marks square DX and queues it, unless it has the mark already. Clobbers BX.
    proc markSquare {
        call indexOf;
        test [marks + bx], cl;
        jnz .done;
        or [marks + bx], cl;
        mov [es | bp], dx;
        add bp, 2;
    .done:
        ret;
    }
}
