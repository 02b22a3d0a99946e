//! The frame that all screens share: a title bar, a desktop, a message line and the keys.

use sokoban_asm::prelude::*;

use super::{log::*, text::*};
use crate::{init::*, pc::*};

pub const TITLE_ROW: u8 = 0;
pub const MESSAGE_ROW: u8 = 22;
pub const KEYS_ROW: u8 = 23;

pub const BAR: i32 = on(BLACK, GREY);
pub const DESKTOP: i32 = on(GREY, BLUE);
pub const PANEL: i32 = on(BRIGHT_CYAN, BLUE);
pub const SELECTED: i32 = on(BLACK, CYAN);
pub const MESSAGE: i32 = on(BRIGHT_CYAN, BLACK);
const ALARM: i32 = on(WHITE, RED);

module! { "screen";
    /// Sets text mode with bright backgrounds and no cursor.
    override init {
        mov ax, pair(SET_MODE, TEXT_80X25);
        int VIDEO;
        mov ax, SET_BLINKING;
        xor bx, bx;
        int VIDEO;
        mov ah, SET_CURSOR_SHAPE;
        mov cx, HIDDEN_CURSOR;
        int VIDEO;
        ret;
    }

    /// Prints the title bar from template SI and clears the desktop below it.
    proc newScreen {
        mov dh, TITLE_ROW;
        mov bx, BAR;
        call sayRow;
        mov dx, at(TITLE_ROW + 1, 0);
        mov cx, pair(MESSAGE_ROW - 1, SCREEN_COLUMNS);
        mov al, b' ';
        mov bx, DESKTOP;
        jmp fill;
    }

    /// In: SI = template.
    proc showKeys {
        mov dh, KEYS_ROW;
        mov bx, BAR;
        jmp sayRow;
    }

    /// Shows template SI, unless there is trouble with the progress to report.
    proc showMessage {
        cmp [trouble], 0;
        je showNotice;
        mov si, [trouble];
        mov dh, MESSAGE_ROW;
        mov bx, ALARM;
        jmp sayRow;
    }

    /// In: SI = template.
    proc showNotice {
        mov dh, MESSAGE_ROW;
        mov bx, MESSAGE;
        jmp sayRow;
    }

    data noText { db 0; }

    /// Lets CX:DX microseconds pass.
    proc pause {
        mov ah, WAIT_MICROSECONDS;
        int SYSTEM;
        ret;
    }
}
