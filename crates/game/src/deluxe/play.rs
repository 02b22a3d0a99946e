//! The screen where a level is played. Screens and their keys are jumped to, never called.

use sokoban_asm::prelude::*;
use sokoban_packs::MAX_MOVES;

use super::{history::*, levels::*, levels_file::*, list::*, log::*, menu::*};
use super::{position::*, screen::*, solutions::*, solved::*, text::*, view::*, watch::*};
use crate::{control::*, init::*, pc::*};

const COUNTERS_ROW: u8 = 1;
const COUNTERS: i32 = on(YELLOW, BLACK);
const VIEW_CORNER: i32 = at(2, 0);
const VIEW_SQUARES: i32 = pair(20, 40);

module! { "play";
    /// The template of what to say about the last key, or 0.
    var notice: u16;

    /// Opens [level] where it was left. The list shows why a level cannot be played.
    proc playLevel {
        mov ax, [level];
        call readEntry;
        jc levelList;
        mov ax, [level];
        call saveBookmark;
        call reset;
        call readBest;
        call resumePosition;
        cmp [played], 0;
        je showLevel;
        mov [notice], resumedText;
        jmp showLevel;
    }

    proc showLevel {
        call drawLevel;
        mov si, playKeysText;
        call showKeys;
        jmp playTurn;
    }

    proc drawLevel {
        mov si, levelTitleText;
        call newScreen;
        mov dx, VIEW_CORNER;
        mov cx, VIEW_SQUARES;
        jmp openView;
    }

    /// After a key that changed the position.
    proc afterMove {
        call followMan;
        call isWon;
        je solvedLevel;
        call savePosition;
        jmp playTurn;
    }

    proc playTurn {
        call showCounters;
        call showAdvice;
        call bioskey;
        call directionOf;
        jnc stepKey;
        mov si, playKeys;
        jmp dispatch;
    }

    data playKeys {
        dw b'u', undoKey;
        dw KEY_BACKSPACE, undoKey;
        dw b'r', redoKey;
        dw b' ', restartKey;
        dw KEY_END, redoAllKey;
        dw b'w', watchKey;
        dw KEY_PAGE_UP, previousLevelKey;
        dw KEY_PAGE_DOWN, nextLevelKey;
        dw KEY_ESC, menu;
        dw OTHER_KEY, playTurn;
    }

    data playKeysText {
        db "~←↑↓→~ Move  ~U~ Undo  ~R~ Redo  ~Space~ Restart  ~W~ Watch  ~PgUp PgDn~ Level  ~Esc~ Menu", 0;
    }

    /// A new move drops those that could be redone. In: AL = direction.
    proc stepKey {
        mov bx, [played];
        cmp bx, MAX_MOVES;
        jae .full;
        push bx;
        call makeMove;
        pop bx;
        jc playTurn;
        cmp bx, [savedMoves];
        jae .record;
        mov [savedMoves], bx;
    .record:
        mov ax, [played];
        mov [recorded], ax;
        jmp afterMove;
    .full:
        mov [notice], historyFullText;
        jmp playTurn;
    }

    proc undoKey {
        call undoMove;
        jc playTurn;
        jmp afterMove;
    }

    proc redoKey {
        call redoMove;
        jc playTurn;
        jmp afterMove;
    }

    /// A restart undoes every move, so that all can be redone.
    proc restartKey {
        cmp [played], 0;
        je playTurn;
        mov [notice], restartedText;
        push [viewSize];
        call rewind;
        jmp showJump;
    }

    proc redoAllKey {
        mov ax, [recorded];
        cmp ax, [played];
        je playTurn;
        push [viewSize];
        call redoUpTo;
        jmp showJump;
    }

    /// Draws the view after unseen moves. In: its size on the stack.
    proc showJump {
        pop [viewSize];
        call aimView;
        call drawView;
        jmp afterMove;
    }

    proc previousLevelKey {
        mov si, -1;
        jmp changeLevel;
    }

    proc nextLevelKey {
        mov si, 1;
        jmp changeLevel;
    }

    /// In: SI = 1 or -1.
    proc changeLevel {
        call findPlayable;
        jc playTurn;
        jmp openLevel;
    }

    /// In: AX = level.
    proc openLevel {
        mov [level], ax;
        mov [trouble], 0;
        jmp playLevel;
    }

    /// The playable level next to this one, whose entry is read again afterwards.
    /// In: SI = 1 or -1. Out: AX = level; or carry if there is none.
    proc findPlayable {
        mov di, [level];
    .next:
        add di, si;
        lea ax, [di - 1];
        cmp ax, [levelCount];
        cmc;
        jc .done;
        mov ax, di;
        call readEntry;
        jc .next;
    .done:
        pushf;
        mov ax, [level];
        call readEntry;
        popf;
        mov ax, di;
        ret;
    }

    proc showCounters {
        mov dx, at(COUNTERS_ROW, 0);
        mov bx, COUNTERS;
        mov si, counterTexts;
        mov cl, 15;
        call sayField;
        mov cl, 30;
        call sayField;
        mov cl, 48;
        call sayField;
        cmp [fewestMoves], 0;
        jne .best;
        mov si, noText;
    .best:
        mov cl, SCREEN_COLUMNS;
        jmp sayField;
    }

    data counterTexts {
        db " Moves: %", 0; dw played;
        db "Pushes: %", 0; dw pushes;
        db "Boxes: %/%", 0; dw boxesHome, boxCount;
        db "Best: % move{s}, % push{es}", 0; dw fewestMoves, fewestPushes;
    }

    /// Shows the most pressing of: trouble, a notice, what a door is for, the level's author.
    proc showAdvice {
        xor si, si;
        xchg [notice], si;
        test si, si;
        jnz showMessage;
        cmp [door], NO_DOOR;
        mov si, doorText;
        jne showMessage;
        mov si, authorText;
        cmp [entry + LEVEL_AUTHOR], 0;
        jne showMessage;
        mov si, noText;
        jmp showMessage;
    }

    data levelTitleText { db "Level % of %   ~&~", 0; dw level, levelCount, entry + LEVEL_TITLE; }
    data authorText { db "by &", 0; dw entry + LEVEL_AUTHOR; }
    data doorText { db "Put every box on a goal, then leave by the door.", 0; }
    data resumedText { db "This is where you left off. ~Space~ starts again.", 0; }
    data restartedText { db "Restarted. ~R~ redoes your moves one by one, and ~End~ all of them.", 0; }
    data historyFullText { db "% moves is the limit. Undo some, or restart.", 0; dw played; }
}
