//! Counts and nested groups, as boards and move lists use them: `2(3r u)` is `rrr urrr u`.

const MAX_NESTING: usize = 32;

/// The length that `text` expands to, or what is wrong with it. Nothing is expanded.
pub fn measure(text: &[u8]) -> Result<usize, &'static str> {
    let mut groups = Vec::new();
    let mut length = 0usize;
    for token in tokens(text) {
        let (count, symbol) = token?;
        match symbol {
            b'(' if groups.len() == MAX_NESTING => return Err("groups are nested too deeply"),
            b'(' => groups.push((count, std::mem::take(&mut length))),
            b')' => {
                let (count, before) = groups.pop().ok_or("a ')' has no '(' before it")?;
                length = length.saturating_mul(count).saturating_add(before);
            }
            _ => length = length.saturating_add(count),
        }
    }
    if groups.is_empty() { Ok(length) } else { Err("a '(' is never closed") }
}

/// Expands text whose [`measure`] the caller has found acceptable.
pub fn expand(text: &[u8]) -> Vec<u8> {
    let mut groups = Vec::new();
    let mut expanded = Vec::with_capacity(text.len());
    for (count, symbol) in tokens(text).flatten() {
        match symbol {
            b'(' => groups.push((count, expanded.len())),
            b')' => {
                if let Some((count @ 2.., start)) = groups.pop() {
                    expanded.extend_from_slice(&expanded[start..].repeat(count - 1));
                }
            }
            _ => expanded.resize(expanded.len() + count, symbol),
        }
    }
    expanded
}

/// Each symbol with the count before it.
fn tokens(mut text: &[u8]) -> impl Iterator<Item = Result<(usize, u8), &'static str>> {
    std::iter::from_fn(move || {
        let (&first, rest) = text.split_first()?;
        if !first.is_ascii_digit() {
            text = rest;
            return Some(Ok((1, first)));
        }
        let (digits, rest) =
            text.split_at(text.iter().take_while(|byte| byte.is_ascii_digit()).count());
        let count = digits.iter().fold(0usize, |count, digit| {
            count.saturating_mul(10).saturating_add(usize::from(digit - b'0'))
        });
        text = rest.get(1..).unwrap_or_default();
        Some(match rest.first() {
            None | Some(b')') => Err("a count has nothing after it to repeat"),
            Some(_) if count == 0 => Err("a count is 0"),
            Some(&symbol) => Ok((count, symbol)),
        })
    })
}
