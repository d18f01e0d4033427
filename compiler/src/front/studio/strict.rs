//! Where serde is more forgiving than the editor.

use std::fmt;
use std::marker::PhantomData;

use serde::de::value::MapAccessDeserializer;
use serde::de::{Error, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use crate::limits::Limit;

/// An element of a list of limited length.
pub(super) trait Listed {
    const LIMIT: Limit;
}

pub(super) fn list<'de, T, D>(from: D) -> Result<Vec<T>, D::Error>
where
    T: Deserialize<'de> + Listed,
    D: Deserializer<'de>,
{
    let mut all = Vec::new();
    for_each(from, |element| all.push(element))?;
    Ok(all)
}

/// Unlike a plain `Option`, refuses `null`.
pub(super) fn present<'de, T: Deserialize<'de>, D: Deserializer<'de>>(
    from: D,
) -> Result<Option<T>, D::Error> {
    T::deserialize(from).map(Some)
}

pub(super) fn present_list<'de, T, D>(from: D) -> Result<Option<Vec<T>>, D::Error>
where
    T: Deserialize<'de> + Listed,
    D: Deserializer<'de>,
{
    list(from).map(Some)
}

pub(super) fn for_each<'de, T, D>(from: D, visit: impl FnMut(T)) -> Result<(), D::Error>
where
    T: Deserialize<'de> + Listed,
    D: Deserializer<'de>,
{
    struct Elements<T, F>(F, PhantomData<T>);

    impl<'de, T: Deserialize<'de> + Listed, F: FnMut(T)> Visitor<'de> for Elements<T, F> {
        type Value = ();

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("a list")
        }

        fn visit_seq<A: SeqAccess<'de>>(mut self, mut elements: A) -> Result<(), A::Error> {
            let mut count = 0;
            while let Some(Keyed(element)) = elements.next_element()? {
                count += 1;
                if !T::LIMIT.allows(count) {
                    return Err(Error::custom(T::LIMIT.excess(count)));
                }
                self.0(element);
            }
            Ok(())
        }
    }

    from.deserialize_seq(Elements(visit, PhantomData))
}

/// A struct that must be written as an object. Serde would also fill it from a list.
struct Keyed<T>(T);

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Keyed<T> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        struct Keys<T>(PhantomData<T>);

        impl<'de, T: Deserialize<'de>> Visitor<'de> for Keys<T> {
            type Value = T;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("an object")
            }

            fn visit_map<A: MapAccess<'de>>(self, keys: A) -> Result<T, A::Error> {
                T::deserialize(MapAccessDeserializer::new(keys))
            }
        }

        from.deserialize_map(Keys(PhantomData)).map(Keyed)
    }
}
