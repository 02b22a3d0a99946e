//! Where DOSBox and SeaBIOS differ, the shim follows the one that the manual names.

use super::probe::{Call, Reports};

const DOSBOX: &str = "DOSBox";
const SEABIOS: &str = "SeaBIOS";

/// The manual's name for the case, whom we follow, and calls that show it.
#[rustfmt::skip]
const DISPUTES: &[(&str, &str, &[Call])] = &[
    ("AL after setting a mode",          DOSBOX,  &[[0x0003, 0, 0, 0, 0]]),
    ("Scaling the cursor's shape",       SEABIOS, &[[0x0100, 0, 0x0006, 0, 0]]),
    ("Hiding the cursor",                SEABIOS, &[[0x0100, 0, 0x2607, 0, 0]]),
    ("Scrolling by more than the window", SEABIOS, &[[0x0609, 0x1F00, 0x1010, 0x1120, 0]]),
    ("A window below the screen",        SEABIOS, &[[0x0702, 0x1F00, 0x1907, 0x194C, 0]]),
    ("Printing a tab",                   SEABIOS, &[[0x0E09, 0, 0, 0, 0]]),
    ("Printing below row 25",            DOSBOX,  &[[0x0200, 0, 0, 0x1E00, 0], [0x0E41, 0, 0, 0, 0]]),
    ("A control character at column 80", DOSBOX,  &[[0x0200, 0, 0, 0x0550, 0], [0x0E0A, 0, 0, 0, 0]]),
    ("AH after asking for the display",  SEABIOS, &[[0x1A00, 0, 0, 0, 0]]),
];

#[test]
#[ignore = "needs DOSBox and QEMU: run make crosscheck"]
fn the_shim_takes_the_side_that_the_manual_says() {
    let manual =
        std::fs::read_to_string(crate::support::repository().join("docs/crosscheck.md")).unwrap();
    let programs: Vec<_> = DISPUTES.iter().map(|(.., calls)| calls.to_vec()).collect();
    let mut pcs = Reports::of(&programs);
    for &(name, followed, calls) in DISPUTES {
        for pc in &mut pcs {
            pc.reset();
            calls.iter().for_each(|_| pc.advance());
        }
        let [shim, dosbox, seabios] = pcs.each_ref().map(|pc| (pc.fields, &pc.buffer));
        assert!(dosbox != seabios, "{name}: the two no longer differ");
        assert!(
            shim == if followed == DOSBOX { dosbox } else { seabios },
            "{name}: not as on {followed}"
        );
        let row = manual.lines().find(|line| line.starts_with(&format!("| {name}")));
        assert!(
            row.is_some_and(|row| row.ends_with(&format!("| {followed} |"))),
            "{name}: see the manual"
        );
    }
}
