//! Key lists: `right*3 "typed text" enter wait:500ms`.

use std::{iter, str::FromStr, time::Duration};

use anyhow::{Context, Error, Result, anyhow, bail, ensure};
use dos_shim::Key;

use crate::text::{WRONG_QUOTES, cite, first_word, nearest, quoted};

const MAX_STEPS: u64 = 2_000_000;
const MAX_TIME: Duration = Duration::from_secs(24 * 60 * 60);
const NAMES: &str = "up down left right space esc enter backspace tab home end pgup pgdn ins del";

/// One thing that a key list does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    /// Press a key.
    Key(Key),
    /// Let emulated time pass.
    Wait(Duration),
}

/// A parsed key list. Repeats stay counts, so a million keys take no room.
#[derive(Clone, Debug, Default)]
pub struct KeyList {
    words: Vec<(Vec<Step>, usize)>,
}

impl KeyList {
    /// Every step in order, repeats included.
    pub fn steps(&self) -> impl Iterator<Item = Step> + '_ {
        let repeats = self.words.iter().flat_map(|(steps, count)| iter::repeat_n(steps, *count));
        repeats.flatten().copied()
    }
}

impl FromStr for KeyList {
    type Err = Error;

    fn from_str(source: &str) -> Result<KeyList> {
        let mut list = KeyList::default();
        let (mut total_steps, mut total_time) = (0, Duration::ZERO);
        let mut rest = source.trim();
        while !rest.is_empty() {
            let (steps, count);
            (steps, count, rest) = word(rest)?;
            total_steps += steps.len().max(1) as u64 * u64::from(count.max(1));
            ensure!(total_steps <= MAX_STEPS, "a key list may hold {MAX_STEPS} keys at most");
            if let [Step::Wait(time)] = steps[..] {
                total_time += time * count;
                ensure!(total_time <= MAX_TIME, "a key list may wait 24 hours at most");
            }
            list.words.push((steps, count as usize));
        }
        Ok(list)
    }
}

/// The steps of the first word, how often they repeat, and what follows.
fn word(source: &str) -> Result<(Vec<Step>, u32, &str)> {
    let (word, rest) = first_word(source);
    let lone_quote = word == "\"" && !rest.contains('"');
    if word.starts_with('"') && !lone_quote {
        let (text, after) = quoted(source)?;
        let (suffix, rest) = first_word(after);
        let count = match suffix.strip_prefix('*') {
            Some(digits) => count(digits)?,
            None if suffix.is_empty() => 1,
            None => bail!("put a space between the closing quote and {}", cite(suffix)),
        };
        return Ok((text.chars().map(typed).collect::<Result<_>>()?, count, rest));
    }
    let (name, count) = match word.rsplit_once('*') {
        Some((name, digits)) if !name.is_empty() && !digits.is_empty() => (name, count(digits)?),
        _ => (word, 1),
    };
    let step = match name.split_once(':') {
        Some((wait, time)) if wait.eq_ignore_ascii_case("wait") => {
            Step::Wait(parse_duration(time)?)
        }
        _ => Step::Key(name.parse().map_err(|_| unknown_key(name))?),
    };
    Ok((vec![step], count, rest))
}

fn count(digits: &str) -> Result<u32> {
    ensure!(
        !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit()),
        "{} is not a count: repeat a key as in `right*3`",
        cite(digits)
    );
    // A count too long to read is over the limit like any other large one.
    Ok(digits.parse().unwrap_or(u32::MAX))
}

fn typed(character: char) -> Result<Step> {
    let key = Key::from_char(character);
    key.map(Step::Key).with_context(|| {
        format!("{} cannot be typed: code page 437 lacks it", cite(&character.to_string()))
    })
}

fn unknown_key(name: &str) -> Error {
    let hint = match nearest(name, NAMES.split(' ').chain(["wait:500ms"])) {
        _ if name.contains(',') => "separate keys with spaces, not commas".into(),
        _ if name.starts_with(WRONG_QUOTES) => "only straight double quotes enclose text".into(),
        _ if name.trim_matches('+').contains('+') => {
            "write a modifier with a hyphen, as in `ctrl-c`".into()
        }
        Some(known) => format!("did you mean `{known}`? Text to type goes in double quotes"),
        None => {
            format!("text to type goes in double quotes, and the named keys are {NAMES} f1…f12")
        }
    };
    anyhow!("unknown key {}: {hint}", cite(name))
}

/// Reads a time such as `500ms`, `1.5s` or `2m`, exactly.
pub fn parse_duration(text: &str) -> Result<Duration> {
    const UNITS: [(&str, u128); 4] =
        [("ms", 1_000_000), ("s", 1_000_000_000), ("m", 60_000_000_000), ("h", 3_600_000_000_000)];
    let lower = text.to_ascii_lowercase();
    let nanoseconds = UNITS.iter().find_map(|(unit, size)| {
        let number = lower.strip_suffix(unit)?;
        let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
        let digits: u128 = [whole, fraction].concat().parse().ok()?;
        Some(digits.saturating_mul(*size) / 10u128.checked_pow(fraction.len() as u32)?)
    });
    let nanoseconds = nanoseconds.with_context(|| {
        format!("{} is not a time: write it like `500ms`, `2s` or `5m`", cite(text))
    })?;
    ensure!(nanoseconds <= MAX_TIME.as_nanos(), "{} is over the limit of 24 hours", cite(text));
    Ok(Duration::from_nanos(nanoseconds as u64))
}

/// A time in seconds, as [`parse_duration`] reads it back.
pub fn duration_text(time: Duration) -> String {
    let seconds = format!("{}.{:09}", time.as_secs(), time.subsec_nanos());
    format!("{}s", seconds.trim_end_matches('0').trim_end_matches('.'))
}

/// Words that read back as `keys`, with repeats counted and words of text quoted.
pub fn spell_keys(keys: &[Key]) -> Vec<String> {
    let letter = |key: &Key| key.to_string().parse().ok().filter(|c: &char| c.is_alphanumeric());
    let mut words = Vec::new();
    for run in keys.chunk_by(|a, b| a == b || letter(a).and(letter(b)).is_some()) {
        let name = match run[0].to_string().as_str() {
            "\"" => "shift-'".into(),
            // The one character whose name is white space.
            "\u{A0}" => "\"\u{A0}\"".into(),
            name => name.to_owned(),
        };
        words.push(match run.len() {
            1 => name,
            count if run.iter().all(|key| *key == run[0]) => format!("{name}*{count}"),
            _ => format!("\"{}\"", run.iter().filter_map(letter).collect::<String>()),
        });
    }
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    fn steps(list: &str) -> Vec<Step> {
        list.parse::<KeyList>().unwrap().steps().collect()
    }

    #[test]
    fn every_form_of_word_is_read() {
        for (list, names) in [
            ("", ""),
            (" UP\tF10\r\nQ 7 Ctrl-C shift-tab ", "up f10 Q 7 ctrl-c shift-tab"),
            ("right*3 up*0", "right right right"),
            (r#""a *.\" enter"#, r"a space * . \ enter"),
            (r#""ab"*2 "" "x""y""#, "a b a b x \" y"),
            ("* **2 alt-* : # \"", "* * * alt-* : # \""),
        ] {
            let keys = names.split_whitespace().map(|name| Step::Key(name.parse().unwrap()));
            assert_eq!(steps(list), keys.collect::<Vec<_>>(), "{list}");
        }
        let waits = [500_000_000, 1_000_000_001, 120_000_000_000];
        assert_eq!(
            steps("wait:500ms WAIT:1.000000001S wait:2m"),
            waits.map(|time| Step::Wait(Duration::from_nanos(time)))
        );
    }

    #[test]
    fn a_mistake_is_told_with_its_fix() {
        for (list, fix) in [
            ("rihgt", "did you mean `right`?"),
            ("Escape", "did you mean `esc`?"),
            ("wait 5s", "did you mean `wait:500ms`?"),
            ("dir", "double quotes"),
            ("up,down", "not commas"),
            ("ctrl+c", "`ctrl-c`"),
            ("\"dir", "closing quote"),
            ("up*-1", "`right*3`"),
            ("wait:500", "`500ms`"),
            ("\"漢\"", "code page 437"),
            ("up*99999999999999999999999", "2000000 keys at most"),
            ("\"abc\"*1000000", "2000000 keys at most"),
            ("\"\"*4000000000", "2000000 keys at most"),
            ("wait:1h*25", "24 hours"),
            ("wait:99999999999999999999s", "24 hours"),
        ] {
            let message = list.parse::<KeyList>().unwrap_err().to_string();
            assert!(message.contains(fix), "{list}: {message}");
        }
    }

    #[test]
    fn a_million_keys_are_one_entry() {
        let list: KeyList = "up*1000000".parse().unwrap();
        assert_eq!((list.words[0].0.len(), list.steps().count()), (1, 1_000_000));
    }

    #[test]
    fn spelled_keys_read_back() {
        let mut random = fastrand::Rng::with_seed(3);
        let pool: Vec<Key> = "aaB1é*\"#: \r\x03\u{A0}".chars().filter_map(Key::from_char).collect();
        for _ in 0..500 {
            let keys: Vec<Key> = (0..8).map(|_| *random.choice(&pool).unwrap()).collect();
            let list = spell_keys(&keys).join(" ");
            assert_eq!(steps(&list), keys.into_iter().map(Step::Key).collect::<Vec<_>>(), "{list}");
        }
    }
}
