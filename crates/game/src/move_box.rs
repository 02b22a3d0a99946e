//! The four pushes. All move the box on square DX to square CX, and clobber only AX and BX.

use sokoban_asm::prelude::*;

use crate::{board::*, control::*, draw::*};

module! { "move_box";
    /// Picks the push that suits the two squares.
    /// In: AL = the status of DX, AH = the status of CX.
    proc moveBox {
        cmp ax, pair(FLOOR, BOX);
        je moveBoxSpacetoSpace;
        cmp ax, pair(GOAL, BOX);
        je moveBoxSpacetoDes;
        cmp ax, pair(FLOOR, BOX_ON_GOAL);
        je moveBoxDestoSpace;
        jmp moveBoxDestoDes;
    }

    proc moveBoxSpacetoSpace {
        call takeFromSpace;
        jmp putOnSpace;
    }

    proc moveBoxSpacetoDes {
        call takeFromSpace;
        jmp putOnDes;
    }

    proc moveBoxDestoSpace {
        call takeFromDes;
        jmp putOnSpace;
    }

    proc moveBoxDestoDes {
        call takeFromDes;
        jmp putOnDes;
    }

    proc takeFromSpace {
        mov al, FLOOR;
        call setStatus;
        jmp printSpace;
    }

    proc takeFromDes {
        mov al, GOAL;
        call setStatus;
        jmp printDestination;
    }

    proc putOnSpace {
        xchg dx, cx;
        mov al, BOX;
        call setStatus;
        call printBox;
        xchg dx, cx;
        ret;
    }

    proc putOnDes {
        xchg dx, cx;
        mov al, BOX_ON_GOAL;
        call setStatus;
        call printBoxDes;
        xchg dx, cx;
        ret;
    }
}
