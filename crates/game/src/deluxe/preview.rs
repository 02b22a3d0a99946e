//! The picture of the selected level beside the list: its tiles if they fit, or else a small map.

use sokoban_asm::prelude::*;

use super::{boards::*, history::*, levels::*, levels_file::*, screen::*, text::*, view::*};
use crate::{board::*, control::*, init::*, pc::*};

const CORNER: i32 = at(2, 43);
const ROWS: u8 = 17;
const COLUMNS: u8 = 36;
const FACTS_ROW: u8 = 19;
const UPPER_HALF: u8 = 0xDF;

module! { "preview";
    var shownColumns: u16;
    var shownRows: u16;
    /// The squares that one dot of the map stands for, each way.
    var mapScale: u8;

    proc drawPreview {
        mov ax, [level];
        call readEntry;
        jc .unplayable;
        call findLevel;
        cmp byte([si + BOARD_SIZE]), COLUMNS / 2;
        ja .map;
        cmp byte([si + BOARD_SIZE + 1]), ROWS;
        ja .map;
        call reset;
        call clearPreview;
        mov cx, pair(ROWS, COLUMNS / 2);
        call openView;
        jmp showFacts;
    .map:
        call buildLevel;
        call clearPreview;
        call drawMap;
        jmp showFacts;
    .unplayable:
        call findLevel;
        call clearPreview;
        mov si, reasonText;
        jmp showNotice;
    }

    /// Out: DX = its corner.
    proc clearPreview {
        mov dx, CORNER;
        mov cx, pair(ROWS + 2, COLUMNS);
        mov al, b' ';
        mov bx, DESKTOP;
        jmp fill;
    }

    proc showFacts {
        mov ax, [boardSize];
        mov byte([shownColumns]), al;
        mov byte([shownRows]), ah;
        mov dx, at(FACTS_ROW, 44);
        mov bx, DESKTOP;
        mov si, entry + LEVEL_AUTHOR;
        mov cl, 78;
        call printField;
        mov si, facts;
        call sayAll;
        mov si, wholeTitleText;
        jmp showMessage;
    }

    data facts {
        dw at(FACTS_ROW + 1, 44), PANEL;
        db "% by %, % box{es}", 0; dw shownColumns, shownRows, boxCount;
        dw END;
    }
    data wholeTitleText { db "&", 0; dw entry + LEVEL_TITLE; }
    data reasonText { db "&", 0; dw body; }

    /// Two dots to a cell, one above the other. SI walks the screen while DX walks the board.
    proc drawMap {
        call scaleMap;
        mov cl, [mapScale];
        mov dh, 0;
    .row:
        mov dl, 0;
        push si;
    .dot:
        push dx;
        call dotColour;
        mov ch, al;
        add dh, cl;
        call dotColour;
        mov bh, al;
        mov bl, ch;
        mov dx, si;
        mov al, UPPER_HALF;
        call putoutChar;
        pop dx;
        inc si;
        add dl, cl;
        cmp dl, byte([boardSize]);
        jb .dot;
        pop si;
        add si, at(1, 0);
        add dh, cl;
        add dh, cl;
        cmp dh, byte([boardSize + 1]);
        jb .row;
        ret;
    }

    /// Finds the smallest scale that fits. Out: SI = the corner of the centred map.
    proc scaleMap {
        mov cl, 0;
    .larger:
        inc cl;
        mov al, byte([boardSize]);
        call dotsOf;
        mov dl, COLUMNS;
        sub dl, al;
        jc .larger;
        mov al, byte([boardSize + 1]);
        call dotsOf;
        mov dh, 2 * ROWS;
        sub dh, al;
        jc .larger;
        mov [mapScale], cl;
        shr dl, 1;
        shr dh, 1;
        shr dh, 1;
        add dx, CORNER;
        mov si, dx;
        ret;
    }

    /// In: AL = squares, CL = scale. Out: AL = dots, rounded up.
    proc dotsOf {
        dec ax;
        mov ah, 0;
        div cl;
        inc ax;
        ret;
    }

    /// In: DX = square. Out: AL = its colour on the map. Clobbers BX.
    proc dotColour {
        mov al, WHITE;
        cmp dx, [man];
        je .done;
        mov al, BLUE;
        cmp dh, byte([boardSize + 1]);
        jae .done;
        call judge;
        mov bx, dotColours - 2;
    .next:
        add bx, 2;
        cmp al, [bx];
        je .found;
        cmp byte([bx]), FLOOR;
        jne .next;
    .found:
        mov al, [bx + 1];
    .done:
        ret;
    }

    data dotColours { db WALL, GREY, BOX, BROWN, BOX_ON_GOAL, BRIGHT_GREEN, GOAL, YELLOW, FLOOR, BLUE; }
}
