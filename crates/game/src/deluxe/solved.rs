//! The end of a level.

use sokoban_asm::prelude::*;

use super::{history::*, levels_file::NO_DOOR, log::*, menu::*, play::*, position::*};
use super::{screen::*, solutions::*, text::*, view::*};
use crate::{control::*, init::*, pc::*};

const DOOR_MICROSECONDS: i32 = 225_000;

const BANNER: i32 = on(WHITE, GREEN);
const BANNER_SIZE: i32 = pair(3, 50);
const BANNER_LOW: u8 = 19;
const BANNER_HIGH: u8 = 2;
const BANNER_COLUMN: u8 = 15;

module! { "solved";
    /// Not 0 while the solution on the screen is not on the disk.
    var solutionUnsaved: u8;

    /// Saves first, so that nothing is lost during the pause at the door.
    proc solvedLevel {
        mov [notice], 0;
        call keepSolution;
        call showCounters;
        cmp [door], NO_DOOR;
        je showSolved;
        mov cx, DOOR_MICROSECONDS >> 16;
        mov dx, DOOR_MICROSECONDS & 0xFFFF;
        call pause;
        jmp showSolved;
    }

    proc showSolved {
        call showBanner;
        mov si, 1;
        call findPlayable;
        mov si, lastLevelText;
        jc .message;
        call saveBookmark;
        mov si, noText;
    .message:
        call showMessage;
        mov si, solvedKeysText;
        call showKeys;
        jmp solvedTurn;
    }

    proc keepSolution {
        call saveSolution;
        sbb al, al;
        mov [solutionUnsaved], al;
        jz forgetPosition;
        ret;
    }

    /// The banner keeps clear of the man.
    proc showBanner {
        mov al, byte([man + 1]);
        sub al, byte([viewFirst + 1]);
        add al, byte([viewCorner + 1]);
        mov dx, at(BANNER_LOW, BANNER_COLUMN);
        cmp al, dh;
        jb .draw;
        mov dh, BANNER_HIGH;
    .draw:
        push dx;
        mov cx, BANNER_SIZE;
        mov bx, BANNER;
        call drawPanel;
        pop dx;
        add dx, at(1, 2);
        mov si, bannerText;
        call say;
        mov dl, BANNER_COLUMN + 39;
        mov si, notSavedText;
        cmp [solutionUnsaved], 0;
        jne say;
        mov si, newBestText;
        cmp [isNewBest], 0;
        jne say;
        ret;
    }

    data bannerText { db "Solved in % move{s}, % push{es}", 0; dw played, pushes; }
    data newBestText { db "~New best!~", 0; }
    data notSavedText { db "~Not saved~", 0; }
    data lastLevelText { db "That was the last level. Well done!", 0; }
    data solvedKeysText {
        db "~Enter~ Go on  ~U~ Undo  ~Space~ Restart  ~M~ Show the moves  ~Esc~ Menu", 0;
    }

    /// Each key tries again to save a solution that could not be: the disk may have room by now.
    proc solvedTurn {
        call bioskey;
        cmp [solutionUnsaved], 0;
        je .dispatch;
        push ax;
        mov [trouble], 0;
        call keepSolution;
        call showBanner;
        mov si, noText;
        call showMessage;
        pop ax;
    .dispatch:
        mov si, solvedKeys;
        jmp dispatch;
    }

    data solvedKeys {
        dw KEY_ENTER, goOnKey;
        dw b' ', playAgainKey;
        dw KEY_PAGE_DOWN, goOnKey;
        dw b'u', playOnKey;
        dw KEY_BACKSPACE, playOnKey;
        dw b'm', movesKey;
        dw KEY_ESC, menu;
        dw OTHER_KEY, solvedTurn;
    }

    /// Shows the solution as text, a page at a time. It can be copied even if it cannot be saved.
    proc movesKey {
        xor bp, bp;
    .page:
        mov si, movesTitleText;
        call newScreen;
        mov si, movesKeysText;
        call showKeys;
        mov si, noText;
        call showMessage;
        mov dh, TITLE_ROW + 1;
    .row:
        mov dl, 0;
    .letter:
        cmp bp, [played];
        je .key;
        mov bx, bp;
        call moveAt;
        mov bx, DESKTOP;
        call putoutChar;
        inc bp;
        inc dl;
        cmp dl, SCREEN_COLUMNS;
        jb .letter;
        inc dh;
        cmp dh, MESSAGE_ROW;
        jb .row;
    .key:
        call bioskey;
        cmp ax, KEY_ESC;
        je .done;
        cmp bp, [played];
        jb .page;
    .done:
        call drawLevel;
        call showCounters;
        jmp showSolved;
    }

    data movesTitleText { db "Level % in % move{s}, as LURD", 0; dw level, played; }
    data movesKeysText { db "~Any key~ Go on  ~Esc~ Back", 0; }

    proc goOnKey {
        mov si, 1;
        call findPlayable;
        jc menu;
        jmp openLevel;
    }

    proc playOnKey {
        call undoMove;
        jmp stayOnLevel;
    }

    proc playAgainKey {
        call rewind;
        jmp stayOnLevel;
    }

    proc stayOnLevel {
        mov ax, [level];
        call saveBookmark;
        call savePosition;
        jmp showLevel;
    }
}
