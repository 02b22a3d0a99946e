//! The state of a level, and the list of moves that undo and redo walk along.

use sokoban_asm::prelude::*;

use super::{levels::*, levels_file::*, marks::*, tiles::*, view::*};
use crate::{board::*, control::*, draw::*, init::*, move_box::*, move_man::*, pc::*};

/// The status of the door while it is open. `move` lets the man in, and no box.
pub const OPEN_DOOR: u8 = b'd';

module! { "history";
    /// Where the moves are: a LURD letter each, in upper case for a push.
    var movesSegment: u16;
    /// The moves made.
    var played: u16;
    /// The moves made and those that can be redone.
    var recorded: u16;
    var pushes: u16;
    var man: u16;
    var door: u16;
    var boxCount: u16;
    var boxesHome: u16;

    /// Sets up the level whose entry was last read, unseen and with no move made.
    proc buildLevel {
        xor ax, ax;
        mov [viewSize], ax;
        mov [played], ax;
        mov [pushes], ax;
        mov [boxCount], ax;
        mov [boxesHome], ax;
        mov ax, word([entry + DOOR_SQUARE]);
        mov [door], ax;
        jmp initStep;
    }

    /// As `buildLevel`, and ready to be shown and played.
    override reset {
        call buildLevel;
        call markSquares;
        jmp updateDoor;
    }

    /// Counts a goal as `initStep` meets it. In: AL = its status.
    override printDestination1 {
        inc [boxCount];
        cmp al, BOX_ON_GOAL;
        jne printDestination;
        inc [boxesHome];
        ret;
    }

    /// Out: zero flag if the level is over. One that starts solved needs a push first.
    override isWon {
        mov ax, [door];
        cmp ax, NO_DOOR;
        je .noDoor;
        cmp ax, [man];
        ret;
    .noDoor:
        cmp [pushes], 1;
        jb .done;
        mov ax, [boxesHome];
        cmp ax, [boxCount];
    .done:
        ret;
    }

    /// Makes a move and writes it into the list. In: AL = letter. Out: carry if it is blocked.
    proc makeMove {
        or al, LOWER_CASE;
        push ax;
        mov dx, [man];
        call r#move;
        pop cx;
        jc .done;
        test al, al;
        jz .record;
        xor cl, LOWER_CASE;
        inc [pushes];
        call countPush;
    .record:
        mov bx, [played];
        inc [played];
        push es;
        mov es, [movesSegment];
        mov [es | bx], cl;
        pop es;
        clc;
    .done:
        ret;
    }

    /// Out: carry if there is no move to redo, the level is over, or the move is blocked.
    proc redoMove {
        mov bx, [played];
        cmp bx, [recorded];
        je .none;
        call isWon;
        je .none;
        call moveAt;
        jmp makeMove;
    .none:
        stc;
        ret;
    }

    /// Steps back, and brings along the box that was pushed. Out: carry at the start.
    proc undoMove {
        cmp [played], 1;
        jc .done;
        dec [played];
        mov bx, [played];
        call moveAt;
        push ax;
        or al, LOWER_CASE;
        call stepOf;
        mov ax, di;
        mov si, [man];
        mov dx, si;
        sub dh, ah;
        sub dl, al;
        call moveMan;
        pop ax;
        test al, LOWER_CASE;
        jnz .done;
        dec [pushes];
        mov cx, si;
        mov dx, si;
        call judge;
        mov ah, al;
        call advance;
        call judge;
        push ax;
        call moveBox;
        pop ax;
        call countPush;
        clc;
    .done:
        ret;
    }

    /// Goes back to the start, unseen. The moves stay, to be redone.
    proc rewind {
        call buildLevel;
        jmp updateDoor;
    }

    /// Redoes, unseen, until AX moves are made or no more can be.
    proc redoUpTo {
        mov bp, ax;
        mov [viewSize], 0;
    .next:
        cmp bp, [played];
        jbe .done;
        call redoMove;
        jnc .next;
    .done:
        ret;
    }

    /// In: BX = index. Out: AL = that move's letter.
    proc moveAt {
        push es;
        mov es, [movesSegment];
        mov al, [es | bx];
        pop es;
        ret;
    }

    /// In: the former status of the square that a box left in AL, and of the one it reached in AH.
    /// Clobbers AX, BX, DX.
    proc countPush {
        cmp ax, pair(GOAL, BOX);
        je .arrived;
        cmp ax, pair(FLOOR, BOX_ON_GOAL);
        je .left;
        ret;
    .arrived:
        inc [boxesHome];
        jmp updateDoor;
    .left:
        dec [boxesHome];
        jmp updateDoor;
    }

    /// The door is open while every box is on a goal. Clobbers AX, BX, DX.
    proc updateDoor {
        mov dx, [door];
        cmp dx, NO_DOOR;
        je .done;
        mov bx, [boxesHome];
        cmp bx, [boxCount];
        mov al, WALL;
        jne .set;
        mov al, OPEN_DOOR;
    .set:
        call setStatus;
        jmp printSquare;
    .done:
        ret;
    }
}
