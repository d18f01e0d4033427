//! How hard to compress a pack.

use std::ops::RangeInclusive;

use serde::Deserialize;

#[derive(Clone, Copy, Debug, Default, PartialEq, Hash, Deserialize)]
#[serde(try_from = "Written")]
pub(crate) enum Compression {
    #[default]
    Off,
    /// As hard as keeps a build quick.
    Quick,
    /// At this level of zstd.
    At(u8),
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected true, false, or a level from 1 to 19")]
enum Written {
    Switch(bool),
    Level(u8),
}

impl Compression {
    const LEVELS: RangeInclusive<u8> = 1..=19;

    /// The nearest level that there is.
    pub(crate) fn at(level: u8) -> Self {
        Self::At(level.clamp(*Self::LEVELS.start(), *Self::LEVELS.end()))
    }

    pub(crate) fn is_on(self) -> bool {
        self != Self::Off
    }

    /// The level of zstd for a segment of so many bytes.
    pub(crate) fn level(self, bytes: usize) -> Option<u8> {
        match self {
            Self::Off => None,
            // A small segment gains most from a thorough search, and is soon done.
            Self::Quick => Some(if bytes <= 1 << 16 { 13 } else { 7 }),
            Self::At(level) => Some(level),
        }
    }
}

impl TryFrom<Written> for Compression {
    type Error = &'static str;

    fn try_from(written: Written) -> Result<Self, Self::Error> {
        match written {
            Written::Switch(false) => Ok(Self::Off),
            Written::Switch(true) => Ok(Self::Quick),
            Written::Level(level) if Self::LEVELS.contains(&level) => Ok(Self::at(level)),
            Written::Level(_) => Err("a level of compression is from 1 to 19"),
        }
    }
}
