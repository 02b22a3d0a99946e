//! Reads SOKOBAN.DAT, which [`levels_file`](mod@super::levels_file) describes.

use sokoban_asm::prelude::*;

use super::{boards::*, history::*, levels_file::*, start::*};
use crate::{init::*, pc::*};

module! { "levels";
    var levelsFile: u16;
    var levelCount: u16;
    var pack: [u8; ENTRY_SIZE];
    /// The entry of the level last read.
    var entry: [u8; ENTRY_SIZE];

    proc openLevels {
        mov dx, levelsName;
        mov ax, pair(OPEN_FILE, READ_SHARED);
        int DOS;
        mov si, noLevelsText;
        jc fail;
        mov [levelsFile], ax;
        mov dx, pack;
        mov cx, ENTRY_SIZE;
        call readLevels;
        mov si, pack;
        mov di, levelsSignature;
        mov cx, SIGNATURE.len();
        repe; cmpsb;
        jne badLevels;
        mov ax, word([pack + PACK_LEVELS]);
        mov [levelCount], ax;
        ret;
    }

    data levelsName { db super::LEVELS_FILE, 0; }
    data levelsSignature { db SIGNATURE; }
    data noLevelsText { db "SOKOBAN.DAT is not in the current folder.", 0; }
    data badLevelsText { db "SOKOBAN.DAT is damaged, or from another version of the game.", 0; }

    proc badLevels {
        mov si, badLevelsText;
        jmp fail;
    }

    /// In: AX = level. Out: carry if it cannot be played.
    proc readEntry {
        mov dx, ENTRY_SIZE;
        mul dx;
        call seekLevels;
        mov dx, entry;
        mov cx, ENTRY_SIZE;
        call readLevels;
        cmp [entry + PLAYABLE], 1;
        ret;
    }

    /// Reads the body of the entry last read. Out: SI = the board.
    override findLevel {
        mov ax, word([entry + BODY_OFFSET]);
        mov dx, word([entry + BODY_OFFSET + 2]);
        call seekLevels;
        mov dx, body;
        mov cx, word([entry + BOARD_LENGTH]);
        cmp cx, MAX_BOARD;
        ja badLevels;
        call readLevels;
        mov si, body;
        ret;
    }

    /// Makes the entry's solution the moves to redo.
    proc readPackSolution {
        mov ax, word([entry + BODY_OFFSET]);
        mov dx, word([entry + BODY_OFFSET + 2]);
        add ax, word([entry + BOARD_LENGTH]);
        adc dx, 0;
        call seekLevels;
        mov cx, word([entry + SOLUTION_LENGTH]);
        mov [recorded], cx;
        mov bx, [levelsFile];
        xor dx, dx;
        push ds;
        mov ds, [movesSegment];
        mov ah, READ_FILE;
        int DOS;
        pop ds;
        jmp checkRead;
    }

    /// In: DX:AX = offset.
    proc seekLevels {
        mov cx, dx;
        mov dx, ax;
        mov bx, [levelsFile];
        mov ax, pair(SEEK, FROM_START);
        int DOS;
        ret;
    }

    /// In: DX = buffer, CX = count.
    proc readLevels {
        mov bx, [levelsFile];
        mov ah, READ_FILE;
        int DOS;
        jmp checkRead;
    }

    /// Ends the game unless DOS has just read CX bytes.
    proc checkRead {
        jc badLevels;
        cmp ax, cx;
        jne badLevels;
        ret;
    }
}
