//! How hard to compress a pack.

use std::ops::RangeInclusive;

use serde::Deserialize;

/// A level of zstd, if the pack is compressed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Hash, Deserialize)]
#[serde(try_from = "Written")]
pub(crate) struct Compression(Option<u8>);

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected true, false, or a level from 1 to 19")]
enum Written {
    Switch(bool),
    Level(u8),
}

impl Compression {
    pub(crate) const OFF: Self = Self(None);
    /// Higher levels take several times as long, and save a few percent.
    pub(crate) const QUICK: Self = Self(Some(5));
    const LEVELS: RangeInclusive<u8> = 1..=19;

    /// The nearest level that there is.
    pub(crate) fn at(level: u8) -> Self {
        Self(Some(level.clamp(*Self::LEVELS.start(), *Self::LEVELS.end())))
    }

    pub(crate) fn level(self) -> Option<u8> {
        self.0
    }
}

impl TryFrom<Written> for Compression {
    type Error = &'static str;

    fn try_from(written: Written) -> Result<Self, Self::Error> {
        match written {
            Written::Switch(false) => Ok(Self::OFF),
            Written::Switch(true) => Ok(Self::QUICK),
            Written::Level(level) if Self::LEVELS.contains(&level) => Ok(Self::at(level)),
            Written::Level(_) => Err("a level of compression is from 1 to 19"),
        }
    }
}
