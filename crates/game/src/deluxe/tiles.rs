//! Draws one square each, two columns wide. All take the square in DX, and clobber only AX and BX.

use sokoban_asm::prelude::*;

use super::{history::*, marks::*, screen::*, view::*};
use crate::{board::*, control::*, draw::*, pc::*};

pub const WALL_COLOURS: i32 = on(BLACK, DARK_GREY);
pub const FLOOR_COLOURS: i32 = on(GREY, BLACK);
pub const GOAL_COLOURS: i32 = on(YELLOW, BLACK);
pub const BOX_COLOURS: i32 = on(YELLOW, BROWN);
pub const BOX_ON_GOAL_COLOURS: i32 = on(BRIGHT_GREEN, GREEN);
pub const DEAD_BOX_COLOURS: i32 = on(WHITE, RED);
pub const MAN_COLOURS: i32 = on(BRIGHT_RED, WHITE);
pub const SHUT_DOOR_COLOURS: i32 = on(BRIGHT_MAGENTA, MAGENTA);
pub const OPEN_DOOR_COLOURS: i32 = on(BRIGHT_MAGENTA, BLACK);

module! { "tiles";
    data wallTile { db "┴┬", 0; }
    data floorTile { db "  ", 0; }
    data goalTile { db "◄►", 0; }
    data boxTile { db "[]", 0; }
    data deadBoxTile { db "><", 0; }
    data manTile { db "☻ ", 0; }
    data manOnGoalTile { db "☻♦", 0; }
    data shutDoorTile { db "╬╬", 0; }
    data openDoorTile { db "▒▒", 0; }

    /// Draws whatever is on a square, the man aside.
    proc printSquare {
        call judge;
        cmp al, WALL;
        je printWall;
        cmp al, BOX;
        je printBox;
        cmp al, BOX_ON_GOAL;
        je printBoxDes;
        cmp al, GOAL;
        je printDestination;
        jmp printSpace;
    }

    override printWall {
        mov ax, [wallTile];
        mov bx, WALL_COLOURS;
        cmp dx, [door];
        jne putSquare;
        mov ax, [shutDoorTile];
        mov bx, SHUT_DOOR_COLOURS;
        jmp putSquare;
    }

    override printSpace {
        cmp [viewSize], 0;
        je .unseen;
        mov ax, [openDoorTile];
        mov bx, OPEN_DOOR_COLOURS;
        cmp dx, [door];
        je putSquare;
        call marksOf;
        test byte([bx]), OUTSIDE;
        mov ax, [floorTile];
        mov bx, FLOOR_COLOURS;
        jz putSquare;
        mov bx, DESKTOP;
        jmp putSquare;
    .unseen:
        ret;
    }

    override printBox {
        call marksOf;
        test byte([bx]), DEAD;
        mov ax, [boxTile];
        mov bx, BOX_COLOURS;
        jz putSquare;
        mov ax, [deadBoxTile];
        mov bx, DEAD_BOX_COLOURS;
        jmp putSquare;
    }

    override printBoxDes {
        mov ax, [boxTile];
        mov bx, BOX_ON_GOAL_COLOURS;
        jmp putSquare;
    }

    override printDestination {
        mov ax, [goalTile];
        mov bx, GOAL_COLOURS;
        jmp putSquare;
    }

    /// The cursor is hidden here, so `man` remembers where he is.
    override printMan {
        mov [man], dx;
        cmp [viewSize], 0;
        je .unseen;
        call judge;
        cmp al, GOAL;
        mov ax, [manTile];
        mov bx, MAN_COLOURS;
        jne putSquare;
        mov ax, [manOnGoalTile];
        jmp putSquare;
    .unseen:
        ret;
    }

    /// Draws a square if it is in view. In: AL, AH = characters, BX = colours.
    override putSquare {
        push dx;
        sub dl, byte([viewFirst]);
        cmp dl, byte([viewSize]);
        jae .done;
        sub dh, byte([viewFirst + 1]);
        cmp dh, byte([viewSize + 1]);
        jae .done;
        shl dl, 1;
        add dx, [viewCorner];
        call putoutChar;
        mov al, ah;
        inc dl;
        call putoutChar;
    .done:
        pop dx;
        ret;
    }
}
