//! The `[sprites]` table as it is written.

use std::collections::BTreeMap;
use std::fmt;
use std::marker::PhantomData;
use std::num::NonZero;

use serde::Deserialize;
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer, StrDeserializer};
use serde::de::{Deserializer, Error, MapAccess, SeqAccess, Visitor};
use toml::Spanned;

use crate::model::PlayOrder;
use crate::settings::backdrops::Finite;
use crate::settings::{Durations, Name};

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(in crate::settings) struct SpriteSettings {
    pub(super) file: String,
    pub(super) frame_size: Option<Spanned<[NonZero<u16>; 2]>>,
    #[serde(default)]
    pub(super) spacing: u16,
    #[serde(default)]
    pub(super) margin: u16,
    /// The milliseconds of each frame that gets no duration from the file or from a clip.
    pub(super) duration: Option<NonZero<u32>>,
    pub(super) pivot: Option<[Finite; 2]>,
    #[serde(default)]
    pub(super) slices: BTreeMap<String, [Finite; 4]>,
    #[serde(default)]
    pub(super) clips: BTreeMap<Name, Abridged<ClipSettings>>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ClipSettings {
    pub(super) frames: Vec<u32>,
    pub(super) durations: Option<Spanned<Durations>>,
    #[serde(default)]
    pub(super) direction: PlayOrder,
    #[serde(default)]
    pub(super) repeat: u16,
}

/// A table that may be written as just the value of its first key.
pub(in crate::settings) struct Abridged<T>(pub(super) T);

pub(in crate::settings) trait Abridgeable: Sized {
    const EXPECTED: &str;

    fn from_first<'de, D: Deserializer<'de>>(value: D) -> Result<Self, D::Error>;
}

impl Abridgeable for SpriteSettings {
    const EXPECTED: &str = "the path of a file, or a table with `file`";

    fn from_first<'de, D: Deserializer<'de>>(value: D) -> Result<Self, D::Error> {
        Ok(Self { file: Deserialize::deserialize(value)?, ..Self::default() })
    }
}

impl Abridgeable for ClipSettings {
    const EXPECTED: &str = "a list of frames, or a table with `frames`";

    fn from_first<'de, D: Deserializer<'de>>(value: D) -> Result<Self, D::Error> {
        Ok(Self { frames: Deserialize::deserialize(value)?, ..Self::default() })
    }
}

// An untagged enum would do, but its errors name no key and no line.
impl<'de, T: Abridgeable + Deserialize<'de>> Deserialize<'de> for Abridged<T> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_any(EitherForm(PhantomData)).map(Self)
    }
}

struct EitherForm<T>(PhantomData<T>);

impl<'de, T: Abridgeable + Deserialize<'de>> Visitor<'de> for EitherForm<T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(T::EXPECTED)
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<T, E> {
        T::from_first(StrDeserializer::new(text))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<T, A::Error> {
        T::from_first(SeqAccessDeserializer::new(list))
    }

    fn visit_map<A: MapAccess<'de>>(self, table: A) -> Result<T, A::Error> {
        T::deserialize(MapAccessDeserializer::new(table))
    }
}
