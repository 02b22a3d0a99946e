//! The keyboard and its controller: keystrokes become make and break codes at port 60h.

use std::collections::VecDeque;

use crate::{
    clock::MILLISECOND,
    key::{Key, MODIFIERS},
};

/// Set in the code that a key sends when it comes up.
pub const BREAK: u8 = 0x80;
/// How long a key stays down, unless another follows.
const HOLD: u64 = 50 * MILLISECOND;

/// Port 64h: the self-test passed and the keyboard is unlocked. Bit 0 says that a code waits.
pub fn status(code_waits: bool) -> u8 {
    0x14 | u8::from(code_waits)
}

#[derive(Default)]
pub struct Keyboard {
    /// What port 60h reads: the last code sent.
    pub scan_code: u8,
    /// The last key to go down. Its character may have no scan code.
    pub current: Option<Key>,
    typed: VecDeque<Key>,
    /// The codes that the current keystroke has yet to send, last first.
    codes: Vec<u8>,
    release_at: u64,
}

impl Keyboard {
    pub fn type_key(&mut self, key: Key) {
        self.typed.push_back(key);
    }

    /// Whether a keystroke has yet to go down.
    pub fn has_keys(&self) -> bool {
        !self.typed.is_empty() || self.codes.last().is_some_and(|code| code & BREAK == 0)
    }

    /// When the key that is down comes up.
    pub fn release_time(&self) -> Option<u64> {
        (!self.codes.is_empty()).then_some(self.release_at)
    }

    /// Puts the next code at the port, if one is due. A new keystroke starts only when `wanted`.
    pub fn send(&mut self, now: u64, wanted: bool) -> bool {
        if self.codes.is_empty()
            && wanted
            && let Some(key) = self.typed.pop_front()
        {
            let held = MODIFIERS.iter().filter(|(flag, ..)| key.modifiers & flag != 0);
            let makes = held.map(|(.., scan_code)| *scan_code).chain([key.scan_code]);
            self.codes.extend(makes.clone().map(|code| code | BREAK).chain(makes.rev()));
            (self.current, self.release_at) = (Some(key), now + HOLD);
        }
        let due = self.has_keys() || now >= self.release_at;
        self.codes.pop_if(|_| due).map(|code| self.scan_code = code).is_some()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_capital_is_shift_and_the_letter_down_then_up_after_the_hold() {
        let mut keyboard = Keyboard::default();
        keyboard.type_key("A".parse().unwrap());
        let mut codes_at = |now| {
            std::iter::from_fn(|| keyboard.send(now, true).then_some(keyboard.scan_code))
                .collect::<Vec<_>>()
        };
        assert_eq!(codes_at(0), [0x2A, 0x1E]);
        assert_eq!(codes_at(HOLD), [0x9E, 0xAA]);
    }
}
