//! The menu and the help screen.

use sokoban_asm::prelude::*;

use super::{levels::*, levels_file::*, list::*, play::*, position::*};
use super::{screen::*, solutions::*, text::*, tiles::*};
use crate::{control::*, init::*, pc::*};

const LOGO_CORNER: i32 = at(3, 6);
const LOGO_ROWS: u8 = 5;
const SOLID: u8 = 0xDB;

const CHOICES: u8 = 4;
const FIRST_CHOICE: i32 = at(15, 28);
const CHOICE_END: u8 = 52;

module! { "menu";
    /// The highlighted choice, from 0.
    var choice: u8;

    proc menu {
        mov si, menuTitleText;
        call newScreen;
        mov dx, LOGO_CORNER + 1;
        mov di, shadowColours;
        call drawLogo;
        mov dx, LOGO_CORNER;
        mov di, logoColours;
        call drawLogo;
        mov dx, FIRST_CHOICE - at(1, 2);
        mov cx, pair(CHOICES + 2, 28);
        mov bx, PANEL;
        call drawPanel;
        mov si, menuScene;
        call sayAll;
        mov si, levelCountText;
        call showMessage;
        mov si, menuKeysText;
        call showKeys;
        mov [choice], 0;
        jmp menuTurn;
    }

    /// In: DX = corner, DI = a colour for each row.
    proc drawLogo {
        mov si, logo;
        mov cx, LOGO_ROWS;
        mov bh, BLUE;
    .row:
        mov bl, [di];
        push dx;
    .dot:
        lodsb;
        cmp al, b'#';
        jne .next;
        push cx;
        mov al, SOLID;
        mov cx, pair(1, 2);
        call fill;
        pop cx;
    .next:
        add dl, 2;
        test al, al;
        jnz .dot;
        pop dx;
        inc dh;
        inc di;
        loop .row;
        ret;
    }

    data logo {
        db " ###  ##  #  #  ##  ###   ##  #  #", 0;
        db "#    #  # # #  #  # #  # #  # ## #", 0;
        db " ##  #  # ##   #  # ###  #### # ##", 0;
        db "   # #  # # #  #  # #  # #  # #  #", 0;
        db "###   ##  #  #  ##  ###  #  # #  #", 0;
    }
    data logoColours { db WHITE, YELLOW, YELLOW, BRIGHT_RED, RED; }
    data shadowColours { db BLACK, BLACK, BLACK, BLACK, BLACK; }

    data menuScene {
        dw at(10, 22), WALL_COLOURS;
        db "┴┬┴┬┴┬┴┬┴┬┴┬┴┬┴┬┴┬┴┬┴┬┴┬┴┬┴┬┴┬┴┬┴┬┴┬|┴┬|┴┬┴┬┴┬┴┬┴┬┴┬┴┬┴┬┴┬┴┬┴┬┴┬┴┬┴┬┴┬┴┬┴┬┴┬", 0;
        dw at(11, 24), GOAL_COLOURS; db "                    &          ", 0; dw goalTile;
        dw at(11, 30), MAN_COLOURS; db "&", 0; dw manTile;
        dw at(11, 32), BOX_COLOURS; db "&", 0; dw boxTile;
        dw at(11, 48), BOX_ON_GOAL_COLOURS; db "&", 0; dw boxTile;
        dw at(11, 56), SHUT_DOOR_COLOURS; db "&", 0; dw shutDoorTile;
        dw END;
    }

    data menuTitleText { db "Sokoban   ~&~", 0; dw pack + PACK_TITLE; }
    data levelCountText { db "% level{s}", 0; dw levelCount; }
    data menuKeysText { db "~1~ to ~4~, or ~↑↓~ and ~Enter~", 0; }
    data choicesText {
        db "    ~1~  Start", 0;
        db "    ~2~  Choose level", 0;
        db "    ~3~  Help", 0;
        db "    ~4~  Quit", 0;
    }

    proc menuTurn {
        mov si, choicesText;
        mov dx, FIRST_CHOICE;
        xor bp, bp;
    .choice:
        mov ax, bp;
        mov bx, on(WHITE, BLUE);
        cmp al, [choice];
        jne .print;
        mov bx, SELECTED;
    .print:
        push dx;
        mov cl, CHOICE_END;
        call sayField;
        pop dx;
        inc dh;
        inc bp;
        cmp bp, CHOICES;
        jb .choice;
        call bioskey;
        cmp ax, KEY_ENTER;
        jne .dispatch;
        mov ax, b'1';
        add al, [choice];
    .dispatch:
        mov si, menuKeys;
        jmp dispatch;
    }

    data menuKeys {
        dw b'1', startKey;
        dw b'2', chooseKey;
        dw b'3', help;
        dw b'4', quit;
        dw KEY_ESC, quit;
        dw KEY_UP, choiceUpKey;
        dw KEY_DOWN, choiceDownKey;
        dw OTHER_KEY, menuTurn;
    }

    proc choiceUpKey {
        dec [choice];
        and [choice], CHOICES - 1;
        jmp menuTurn;
    }

    proc choiceDownKey {
        inc [choice];
        and [choice], CHOICES - 1;
        jmp menuTurn;
    }

    proc startKey {
        call findStart;
        jmp openLevel;
    }

    proc chooseKey {
        call findStart;
        mov [level], ax;
        jmp levelList;
    }

    /// Out: AX = the level last played, or else the first that is unsolved, or else 1.
    proc findStart {
        mov ax, [bookmark];
        test ax, ax;
        jnz .done;
    .next:
        cmp ax, [levelCount];
        je .allSolved;
        inc ax;
        push ax;
        call readEntry;
        jc .skip;
        call readBest;
        cmp [fewestMoves], 0;
    .skip:
        pop ax;
        jne .next;
    .done:
        ret;
    .allSolved:
        mov ax, 1;
        ret;
    }

    proc help {
        mov si, helpTitleText;
        call newScreen;
        mov dx, at(1, 0);
        mov cx, pair(MESSAGE_ROW - 1, SCREEN_COLUMNS);
        mov bx, PANEL;
        call drawPanel;
        mov si, helpPage;
        call sayAll;
        mov si, noText;
        call showNotice;
        mov si, helpKeysText;
        call showKeys;
        call bioskey;
        jmp menu;
    }

    data helpTitleText { db "Help", 0; }
    data helpKeysText { db "~Any key~ Menu", 0; }
    data helpPage {
        dw at(3, 4), on(WHITE, BLUE);
        db "Push every box onto a goal. The man pushes one box at a time and|";
        db "cannot pull. Where a level has a door, it then opens: walk out.", 0;
        dw at(7, 4), DESKTOP;
        db "~Arrows~        Move|";
        db "~U~, ~Backspace~  Undo one move|";
        db "~R~             Redo one move|";
        db "~Space~         Restart the level|";
        db "~End~           Redo every move|";
        db "~W~             Watch a solution|";
        db "~PgUp~, ~PgDn~    Change level|";
        db "~Esc~           Back to the menu", 0;
        dw at(6, 46), MAN_COLOURS; db "&", 0; dw manTile;
        dw at(8, 46), BOX_COLOURS; db "&", 0; dw boxTile;
        dw at(10, 46), GOAL_COLOURS; db "&", 0; dw goalTile;
        dw at(12, 46), BOX_ON_GOAL_COLOURS; db "&", 0; dw boxTile;
        dw at(14, 46), DEAD_BOX_COLOURS; db "&", 0; dw deadBoxTile;
        dw at(16, 43), SHUT_DOOR_COLOURS; db "&", 0; dw shutDoorTile;
        dw at(16, 46), OPEN_DOOR_COLOURS; db "&", 0; dw openDoorTile;
        dw at(6, 50), DESKTOP;
        db "The man||A box||A goal||A box on a goal||A box that is stuck||The door, shut and open", 0;
        dw at(18, 4), on(WHITE, BLUE);
        db "Your position is saved with every move, and so are your best|";
        db "solutions by moves and by pushes. Leave whenever you like.", 0;
        dw END;
    }
}
