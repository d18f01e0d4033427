//! Which rooms show a styleground: patterns for their names, between commas.

/// Patterns are UTF-16, because the editor's `?` stands for one of its code units.
#[derive(Default)]
pub(super) struct RoomFilter {
    included: Vec<Vec<u16>>,
    excluded: Vec<Vec<u16>>,
}

const ANY_RUN: u16 = b'*' as u16;
const ANY_ONE: u16 = b'?' as u16;

impl RoomFilter {
    pub(super) fn parse(text: &str) -> Self {
        let mut filter = Self::default();
        for item in text.split(',').map(str::trim).filter(|item| !item.is_empty()) {
            match item.strip_prefix('!') {
                Some(pattern) => filter.excluded.push(pattern.encode_utf16().collect()),
                None => filter.included.push(item.encode_utf16().collect()),
            }
        }
        filter
    }

    pub(super) fn passes(&self, name: &[u16]) -> bool {
        let any = |patterns: &[Vec<u16>]| patterns.iter().any(|pattern| matches(pattern, name));
        !any(&self.excluded) && (self.included.is_empty() || any(&self.included))
    }
}

fn matches(mut pattern: &[u16], mut name: &[u16]) -> bool {
    // What follows the latest `*`, and the part of the name that it was last tried on.
    let mut retry = None;
    loop {
        (pattern, name) = match (pattern, name) {
            ([], []) => return true,
            ([ANY_RUN, rest @ ..], _) => *retry.insert((rest, name)),
            ([wanted, rest @ ..], [unit, others @ ..]) if wanted == unit || *wanted == ANY_ONE => {
                (rest, others)
            }
            _ => match retry {
                Some((rest, [_, shorter @ ..])) => *retry.insert((rest, shorter)),
                _ => return false,
            },
        };
    }
}
