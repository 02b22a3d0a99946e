//! The rules of Sokoban.

use sokoban_asm::prelude::*;

use crate::{board::*, control::*, draw::*, move_box::*};

module! { "move_man";
    /// Moves the man one square, pushing a box if there is room behind it.
    /// In: DX = the man, AL = `u`, `d`, `l` or `r`.
    /// Out: DX = the man; carry if he is blocked. Otherwise AX = 0 for a walk, or for a push
    /// the former status of the square ahead in AL and of the one beyond in AH.
    /// Clobbers BX, CX, SI, DI.
    proc r#move {
        call stepOf;
        mov si, dx;
        mov di, ax;
        call advance;
        call judge;
        cmp al, WALL;
        je .blocked;
        cmp al, BOX;
        je .box;
        cmp al, BOX_ON_GOAL;
        je .box;
        xor ax, ax;
        jmp .walk;
    .box:
        mov cx, dx;
        mov ah, al;
        call advance;
        call judge;
        xchg dx, cx;
        xchg al, ah;
        cmp ah, FLOOR;
        je .push;
        cmp ah, GOAL;
        jne .blocked;
    .push:
        push ax;
        call moveBox;
        pop ax;
    .walk:
        push ax;
        call moveMan;
        pop ax;
        clc;
        ret;
    .blocked:
        mov dx, si;
        stc;
        ret;
    }

    /// Takes the man off square SI and draws him on square DX. Clobbers AX, BX.
    proc moveMan {
        xchg dx, si;
        call judge;
        cmp al, GOAL;
        je .goal;
        call printSpace;
        jmp .arrive;
    .goal:
        call printDestination;
    .arrive:
        xchg dx, si;
        jmp printMan;
    }

    /// In: AL = `u`, `d`, `l` or `r`. Out: AX = the rows and columns to step.
    proc stepOf {
        cmp al, b'l';
        je .left;
        cmp al, b'r';
        je .right;
        cmp al, b'u';
        mov ax, pair(BACK, 0);
        je .done;
        mov ah, 1;
    .done:
        ret;
    .left:
        mov ax, pair(0, BACK);
        ret;
    .right:
        mov ax, pair(0, 1);
        ret;
    }

    /// Takes square DX one step DI further. Clobbers BX.
    proc advance {
        mov bx, di;
        add dh, bh;
        add dl, bl;
        ret;
    }
}

/// Minus one, as a byte.
const BACK: u8 = 0xFF;
