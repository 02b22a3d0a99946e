//! The 8253 timer: three counters that run down at 1.19 MHz. The first one raises the timer tick.

use crate::clock::SECOND;

const FREQUENCY: u128 = 1_193_182;
const LONGEST_PERIOD: u64 = 0x10000;
/// Bits 4 and 5 of a command: which bytes of the count a port passes.
const LATCH: u8 = 0;
const LOW_BYTE: u8 = 1;
const HIGH_BYTE: u8 = 2;
const BOTH_BYTES: u8 = 3;

fn pulses(cycles: u64) -> u64 {
    (u128::from(cycles) * FREQUENCY / u128::from(SECOND)) as u64
}

#[derive(Clone, Copy)]
struct Counter {
    period: u64,
    /// The pulse at which it was last loaded.
    loaded: u64,
    access: u8,
    /// In mode 3 it counts down twice a period, by twos.
    square_wave: bool,
    latched: Option<u16>,
    /// The first of two bytes that were written.
    low_written: Option<u8>,
    low_read: bool,
}

impl Counter {
    fn count(&self, now: u64) -> u16 {
        let step = if self.square_wave { 2 } else { 1 };
        (self.period - (pulses(now) - self.loaded) * step % self.period) as u16
    }
}

pub struct Timer {
    counters: [Counter; 3],
    /// The cycle at which the next tick is due.
    pub next_tick: u64,
}

impl Default for Timer {
    /// As the BIOS leaves it: 18.2 ticks a second.
    fn default() -> Timer {
        let counter = Counter {
            period: LONGEST_PERIOD,
            loaded: 0,
            access: BOTH_BYTES,
            square_wave: true,
            latched: None,
            low_written: None,
            low_read: false,
        };
        let mut timer = Timer { counters: [counter; 3], next_tick: 0 };
        timer.schedule(0);
        timer
    }
}

impl Timer {
    /// Whether a tick has come since the last call.
    pub fn take_tick(&mut self, now: u64) -> bool {
        let due = now >= self.next_tick;
        if due {
            self.schedule(now);
        }
        due
    }

    fn schedule(&mut self, now: u64) {
        let Counter { period, loaded, .. } = self.counters[0];
        let pulse = loaded + ((pulses(now) - loaded) / period + 1) * period;
        self.next_tick = (u128::from(pulse) * u128::from(SECOND)).div_ceil(FREQUENCY) as u64;
    }

    pub fn command(&mut self, command: u8, now: u64) {
        let Some(counter) = self.counters.get_mut(usize::from(command >> 6)) else { return };
        match command >> 4 & 3 {
            LATCH => counter.latched = counter.latched.or(Some(counter.count(now))),
            access => {
                let square_wave = command >> 1 & 3 == 3;
                let idle =
                    Counter { latched: None, low_written: None, low_read: false, ..*counter };
                *counter = Counter { access, square_wave, ..idle };
            }
        }
    }

    pub fn write(&mut self, index: usize, value: u8, now: u64) {
        let counter = &mut self.counters[index];
        let period = match (counter.access, counter.low_written.take()) {
            (LOW_BYTE, _) => u16::from(value),
            (HIGH_BYTE, _) => u16::from(value) << 8,
            (_, Some(low)) => u16::from_le_bytes([low, value]),
            (_, None) => return counter.low_written = Some(value),
        };
        counter.period = if period == 0 { LONGEST_PERIOD } else { period.into() };
        counter.loaded = pulses(now);
        if index == 0 {
            self.schedule(now);
        }
    }

    pub fn read(&mut self, index: usize, now: u64) -> u8 {
        let counter = &mut self.counters[index];
        let [low, high] = counter.latched.unwrap_or(counter.count(now)).to_le_bytes();
        counter.low_read = counter.access == BOTH_BYTES && !counter.low_read;
        if !counter.low_read {
            counter.latched = None;
        }
        if counter.low_read || counter.access == LOW_BYTE { low } else { high }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ticks_in_ten_seconds(mut timer: Timer) -> usize {
        (0..=10 * SECOND).step_by(1000).filter(|&now| timer.take_tick(now)).count()
    }

    #[test]
    fn it_ticks_18_times_a_second_until_reprogrammed() {
        assert_eq!(ticks_in_ten_seconds(Timer::default()), 182);
        let mut timer = Timer::default();
        timer.command(0x36, 0);
        11931_u16.to_le_bytes().into_iter().for_each(|byte| timer.write(0, byte, 0));
        assert_eq!(ticks_in_ten_seconds(timer), 1000);
    }

    #[test]
    fn a_latched_count_holds_still_until_both_bytes_are_read() {
        let mut timer = Timer::default();
        timer.command(0x34, 0);
        timer.command(0x00, SECOND / 1000);
        let bytes = [timer.read(0, SECOND), timer.read(0, 2 * SECOND)];
        assert_eq!(u16::from_le_bytes(bytes), 0_u16.wrapping_sub(1193));
    }
}
