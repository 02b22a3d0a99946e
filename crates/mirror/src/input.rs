//! The bytes that a terminal sends, as keystrokes.
//!
//! Terminal libraries take the first byte of a split arrow for Esc, and block while they wait for
//! a cursor report. Here both are one more case of [`decode`].

use dos_shim::Key;

const ESC: u8 = 0x1B;
/// No key's sequence is longer, so an endless one is not waited for.
const LONGEST_SEQUENCE: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Input {
    Key(Key),
    /// The answer to "where is the cursor?", counting from 1.
    CursorColumn(u16),
    /// Something that a PC keyboard cannot type.
    Unknown,
}

/// The first input in `bytes` and its length, or `None` if it is not all there.
/// Once the terminal has gone `quiet`, no more is expected, so a lone 1Bh is the Esc key.
pub(crate) fn decode(bytes: &[u8], quiet: bool) -> Option<(Input, usize)> {
    let whole = match bytes {
        [] => return None,
        [ESC] => None,
        [ESC, ESC, ..] => Some((named("esc"), 1)),
        // The Linux console's F1 to F5.
        [ESC, b'[', b'[', rest @ ..] => {
            rest.first().map(|letter| (named(&format!("f{}", letter.wrapping_sub(b'@'))), 4))
        }
        [ESC, b'[' | b'O', rest @ ..] => sequence(rest).map(|(input, length)| (input, length + 2)),
        [ESC, rest @ ..] => character(rest).map(|(input, length)| (with_alt(input), length + 1)),
        _ => character(bytes),
    };
    whole.or_else(|| {
        let input = match bytes {
            [ESC] => named("esc"),
            [ESC, _] => with_alt(character(&bytes[1..]).map_or(Input::Unknown, |found| found.0)),
            _ => Input::Unknown,
        };
        (quiet || bytes.len() > LONGEST_SEQUENCE).then_some((input, bytes.len()))
    })
}

fn named(name: &str) -> Input {
    name.parse().map_or(Input::Unknown, Input::Key)
}

fn with_alt(input: Input) -> Input {
    match input {
        Input::Key(key) => named(&format!("alt-{key}")),
        other => other,
    }
}

fn character(bytes: &[u8]) -> Option<(Input, usize)> {
    let start = &bytes[..bytes.len().min(4)];
    match start.utf8_chunks().next()?.valid().chars().next() {
        Some(character) => Some((
            Key::from_char(character).map_or(Input::Unknown, Input::Key),
            character.len_utf8(),
        )),
        None => Some((Input::Unknown, str::from_utf8(start).err()?.error_len()?)),
    }
}

/// What follows `ESC [` or `ESC O`: numbers, then a final byte, as in xterm's "PC-Style Function Keys".
fn sequence(bytes: &[u8]) -> Option<(Input, usize)> {
    let end = bytes.iter().position(|byte| !(0x20..0x40).contains(byte))?;
    let parameters = String::from_utf8_lossy(&bytes[..end]);
    let mut numbers = parameters.split(';').map(|text| text.parse().unwrap_or(1));
    let (first, second): (u16, u16) = (numbers.next()?, numbers.next().unwrap_or(1));
    let name = match (bytes[end], first) {
        // A control character cuts the sequence short, and is a key of its own.
        (..0x20, _) => return Some((Input::Unknown, end)),
        // In row 1 a report would look like F3 with modifiers, so the question is asked in row 2.
        (b'R', 2) if parameters.contains(';') => {
            return Some((Input::CursorColumn(second), end + 1));
        }
        (b'A', _) => "up",
        (b'B', _) => "down",
        (b'C', _) => "right",
        (b'D', _) => "left",
        (b'H', _) | (b'~', 1 | 7) => "home",
        (b'F', _) | (b'~', 4 | 8) => "end",
        (b'Z', _) => "shift-tab",
        (b'~', 2) => "ins",
        (b'~', 3) => "del",
        (b'~', 5) => "pgup",
        (b'~', 6) => "pgdn",
        (letter @ b'P'..=b'S', _) => &format!("f{}", letter - b'O'),
        (b'~', 11..=15) => &format!("f{}", first - 10),
        (b'~', 17..=21) => &format!("f{}", first - 11),
        (b'~', 23..=24) => &format!("f{}", first - 12),
        _ => "",
    };
    let modifiers: String = [(1, "shift-"), (2, "alt-"), (4, "ctrl-")]
        .into_iter()
        .filter(|(bit, _)| second.saturating_sub(1) & bit != 0)
        .map(|(_, prefix)| prefix)
        .collect();
    Some((named(&(modifiers + name)), end + 1))
}

#[cfg(test)]
mod tests {
    use super::*;

    const KEYS: [(&str, &str); 19] = [
        ("\x1b[A", "up"),
        ("\x1bOD", "left"),
        ("\x1b[1;5C", "ctrl-right"),
        ("\x1b[H", "home"),
        ("\x1b[4~", "end"),
        ("\x1b[6~", "pgdn"),
        ("\x1b[Z", "shift-tab"),
        ("\x1bOP", "f1"),
        ("\x1b[[E", "f5"),
        ("\x1b[1;2R", "shift-f3"),
        ("\x1b[17~", "f6"),
        ("\x1b[21;3~", "alt-f10"),
        ("\x1b[24~", "f12"),
        ("\x1bx", "alt-x"),
        ("\x03", "ctrl-c"),
        ("\x1d", "ctrl-]"),
        ("\x7f", "backspace"),
        ("\r", "enter"),
        ("é", "é"),
    ];

    #[test]
    fn a_sequence_gives_its_key_and_any_part_of_it_waits() {
        for (bytes, name) in KEYS {
            let (bytes, key) = (bytes.as_bytes(), Input::Key(name.parse().unwrap()));
            let followed = [bytes, b"z"].concat();
            assert_eq!(decode(&followed, false), Some((key, bytes.len())), "{name}");
            assert!((0..bytes.len()).all(|cut| decode(&bytes[..cut], false).is_none()));
        }
    }

    #[test]
    fn esc_is_a_key_once_nothing_follows() {
        assert_eq!(decode(b"\x1b", true), Some((named("esc"), 1)));
        assert_eq!(decode(b"\x1b\x1b[A", false), Some((named("esc"), 1)));
    }

    #[test]
    fn a_cursor_report_is_no_key() {
        assert_eq!(decode(b"\x1b[2;3R", false), Some((Input::CursorColumn(3), 6)));
    }

    #[test]
    fn any_bytes_are_used_up() {
        let mut random = fastrand::Rng::with_seed(1);
        let alphabet = b"\x1b\x1b[[O19;~R\xc3\xa9\xff\0";
        for _ in 0..5000 {
            let bytes: Vec<u8> = (0..8).map(|_| *random.choice(alphabet).unwrap()).collect();
            let (_, length) = decode(&bytes, true).unwrap();
            assert!((1..=bytes.len()).contains(&length), "{bytes:?}");
        }
    }
}
