//! Random INT 10h calls: wherever DOSBox and SeaBIOS agree, so must the shim.

use super::probe::{Call, FIELDS, Reports};
use fastrand::Rng;
use std::collections::BTreeMap;
use std::io::Write;

const CALLS_TO_COMPARE: usize = 10_000;
const CALLS_IN_A_PROGRAM: usize = 30;
/// As many as fit in one .COM.
const PROGRAMS_IN_A_RUN: usize = 150;
const FUNCTIONS: usize = 17;

fn word(high: u8, low: u8) -> u16 {
    u16::from_be_bytes([high, low])
}

/// A row or a column: often at an edge, where the faults are, and now and then past it.
fn coordinate(rng: &mut Rng, size: u8) -> u8 {
    match rng.u8(..40) {
        0 => rng.u8(size..),
        1 => size,
        2..7 => 0,
        7..16 => size - 1,
        _ => rng.u8(..size),
    }
}

fn position(rng: &mut Rng) -> u16 {
    word(coordinate(rng, 25), coordinate(rng, 80))
}

/// Two corners, nearly always in order. DOSBox hangs on a window that starts right of column 80.
fn rectangle(rng: &mut Rng) -> (u16, u16) {
    let [mut rows, mut columns] = [25, 80].map(|size| [(); 2].map(|()| coordinate(rng, size)));
    if rng.u8(..10) != 0 {
        rows.sort();
        columns.sort();
    }
    (word(rows[0], columns[0].min(80)), word(rows[1], columns[1]))
}

/// One call. Registers that it does not use hold noise. `shown` follows the active page.
fn call(rng: &mut Rng, shown: &mut u8) -> Call {
    let [_, noise_b, noise_c, noise_d] = std::array::from_fn(|_| rng.u16(..));
    let (byte, attribute) = (rng.u8(..), rng.u8(..));
    let page = word(if rng.u8(..5) == 0 { rng.u8(..8) } else { *shown }, attribute);
    let count = if rng.u8(..10) == 0 { rng.u16(..3000) } else { rng.u16(..100) };
    let (ax, bx, cx, dx) = match rng.u8(..100) {
        0 => {
            *shown = 0;
            (rng.choice([0x02, 0x03, 0x82, 0x83]).unwrap(), noise_b, noise_c, noise_d)
        }
        1..4 => (word(0x01, byte), noise_b, word(rng.u8(..16), rng.u8(..16)), noise_d),
        4 => (word(0x01, byte), noise_b, word(rng.u8(..0x40), rng.u8(..0x20)), noise_d),
        5..21 => (word(0x02, byte), page, noise_c, position(rng)),
        21..25 => (word(0x03, byte), page, noise_c, noise_d),
        25..28 => {
            *shown = rng.u8(..8);
            (word(0x05, *shown), noise_b, noise_c, noise_d)
        }
        28..42 => {
            let lines = if rng.u8(..8) == 0 { rng.u8(..30) } else { rng.u8(..4) };
            let (first, last) = rectangle(rng);
            (word(rng.u8(0x06..=0x07), lines), noise_b, first, last)
        }
        42..46 => (word(0x08, byte), page, noise_c, noise_d),
        46..60 => (word(rng.u8(0x09..=0x0A), byte), page, count, noise_d),
        60..74 => (word(0x0E, byte), page, noise_c, noise_d),
        74..82 => (
            word(0x0E, rng.choice(*b"\x00\x07\x07\x08\x08\t\n\n\n\n\r\r").unwrap()),
            page,
            noise_c,
            noise_d,
        ),
        82..84 => (word(0x0F, byte), noise_b, noise_c, noise_d),
        84..86 => (0x1003, rng.u16(..2), noise_c, noise_d),
        86 => (0x1130, word(rng.u8(..8), attribute), noise_c, noise_d),
        87 => (word(0x12, byte), noise_b & 0xFF00 | 0x10, noise_c, noise_d),
        88 => (0x1A00, noise_b, noise_c, noise_d),
        _ => (word(0x13, rng.u8(..4)), page, count % 60, position(rng)),
    };
    [ax, bx, cx, dx, rng.u16(..512)]
}

/// The first byte in which the shim differs from what the other two agree on.
fn first_difference([shim, dosbox, seabios]: [&[u8]; 3]) -> Option<(usize, String)> {
    if shim == dosbox || shim == seabios {
        return None;
    }
    let at = (0..shim.len()).find(|&at| dosbox[at] == seabios[at] && shim[at] != dosbox[at])?;
    Some((at, format!("{:02X} on the shim and {:02X} on both others", shim[at], dosbox[at])))
}

fn difference(pcs: &[Reports; 3]) -> Option<String> {
    if let Some((at, values)) = first_difference(pcs.each_ref().map(|pc| &pc.fields[..])) {
        return Some(format!("{} is {values}", FIELDS[at]));
    }
    let (at, values) = first_difference(pcs.each_ref().map(|pc| &pc.buffer[..]))?;
    let (page, cell, part) = (at / 0x1000, at % 0x1000 / 2, ["character", "attribute"][at % 2]);
    Some(format!("page {page}, row {}, column {}: the {part} is {values}", cell / 80, cell % 80))
}

/// Whether the PCs now differ in something that later calls build on.
fn have_parted([_, dosbox, seabios]: &[Reports; 3]) -> bool {
    let lasts = |name: &str| name.starts_with("cursor") || name == "active page";
    dosbox.buffer != seabios.buffer
        || (0..FIELDS.len()).any(|at| lasts(FIELDS[at]) && dosbox.fields[at] != seabios.fields[at])
}

#[test]
#[ignore = "needs DOSBox and QEMU: run make crosscheck"]
fn random_video_calls_agree_with_dosbox_and_seabios() {
    let mut rng = Rng::with_seed(10);
    let mut compared = BTreeMap::<u16, usize>::new();
    let (mut differences, mut disputes) = (Vec::new(), 0);
    while compared.values().sum::<usize>() < CALLS_TO_COMPARE && differences.is_empty() {
        let mut program = |_| {
            let mut shown = 0;
            (0..CALLS_IN_A_PROGRAM).map(|_| call(&mut rng, &mut shown)).collect()
        };
        let programs: Vec<Vec<Call>> = (0..PROGRAMS_IN_A_RUN).map(&mut program).collect();
        let mut pcs = Reports::of(&programs);
        for program in &programs {
            pcs.iter_mut().for_each(Reports::reset);
            let mut comparable = true;
            for (step, call) in program.iter().enumerate() {
                pcs.iter_mut().for_each(Reports::advance);
                if !comparable {
                    continue;
                }
                if let Some(difference) = difference(&pcs) {
                    differences.push(format!("{difference}, after {:04X?}", &program[..=step]));
                    comparable = false;
                } else if have_parted(&pcs) {
                    disputes += 1;
                    comparable = false;
                } else {
                    *compared.entry(call[0] >> 8).or_default() += 1;
                }
            }
        }
    }
    assert!(
        differences.is_empty(),
        "{} differences; the first: {}",
        differences.len(),
        differences[0]
    );
    assert_eq!(compared.len(), FUNCTIONS, "{compared:02X?}");
    let calls: usize = compared.values().sum();
    let summary =
        format!("{calls} calls, 0 differences; DOSBox and SeaBIOS parted at {disputes} more");
    writeln!(std::io::stderr(), "{summary}").unwrap();
}
