//! Values that may be written in more than one way.

use std::fmt;
use std::marker::PhantomData;

use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{DeserializeSeed, Error, MapAccess, SeqAccess, Unexpected, Visitor};
use serde::{Deserialize, Deserializer};

use crate::limits::LAYER_CELLS;

const WHOLE_NUMBER: &str = "a whole number from 0 to 4294967295";

fn whole<E: Error>(number: f64) -> Result<u32, E> {
    Some(number as u32)
        .filter(|&whole| f64::from(whole) == number)
        .ok_or_else(|| E::custom(format_args!("{number} is not {WHOLE_NUMBER}")))
}

/// Visitor methods that read a number, a boolean or `null` as a number, and hand it to `$take`.
macro_rules! visit_numbers {
    ($take:expr) => {
        fn visit_u64<E: Error>(self, number: u64) -> Result<Self::Value, E> {
            $take(self, whole(number as f64)?)
        }

        fn visit_i64<E: Error>(self, number: i64) -> Result<Self::Value, E> {
            $take(self, whole(number as f64)?)
        }

        fn visit_f64<E: Error>(self, number: f64) -> Result<Self::Value, E> {
            $take(self, whole(number)?)
        }

        fn visit_bool<E: Error>(self, is_set: bool) -> Result<Self::Value, E> {
            $take(self, is_set.into())
        }

        fn visit_unit<E: Error>(self) -> Result<Self::Value, E> {
            $take(self, 0)
        }
    };
}

/// A number for each cell, in one list or in a list of rows.
#[derive(Default)]
pub(super) struct Grid {
    pub(super) values: Vec<u32>,
    /// Where each row ends, if it is written in rows.
    pub(super) row_ends: Vec<u32>,
}

impl From<Vec<u32>> for Grid {
    fn from(values: Vec<u32>) -> Self {
        Self { values, row_ends: Vec::new() }
    }
}

impl<'de> Deserialize<'de> for Grid {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let mut grid = Self::default();
        from.deserialize_seq(Filler { grid: &mut grid, depth: 0 })?;
        Ok(grid)
    }
}

struct Filler<'a> {
    grid: &'a mut Grid,
    depth: u8,
}

fn push<E: Error>(list: &mut Vec<u32>, number: u32) -> Result<(), E> {
    let count = list.len() as u64 + 1;
    if !LAYER_CELLS.allows(count) {
        return Err(E::custom(LAYER_CELLS.excess(count)));
    }
    list.push(number);
    Ok(())
}

impl<'de> DeserializeSeed<'de> for Filler<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<(), D::Error> {
        from.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Filler<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.depth == 0 {
            "a list with a number for each cell"
        } else {
            WHOLE_NUMBER
        })
    }

    visit_numbers!(|filler: Self, number| push(&mut filler.grid.values, number));

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<(), A::Error> {
        if self.depth > 1 {
            return Err(Error::invalid_type(Unexpected::Seq, &self));
        }
        let Self { grid, depth } = self;
        while list.next_element_seed(Filler { grid, depth: depth + 1 })?.is_some() {}
        if depth == 1 { push(&mut grid.row_ends, grid.values.len() as u32) } else { Ok(()) }
    }
}

/// Any JSON value, with objects read as `O` and lists as `L`.
#[derive(Default)]
pub(super) enum Loose<O, L = Refused> {
    /// The key is not there.
    #[default]
    Absent,
    /// Also a boolean, or 0 for `null`.
    Number(u32),
    Text(String),
    Object(O),
    List(L),
}

/// Stands for a form that has no meaning in its place.
pub(super) enum Refused {}

impl<'de> Deserialize<'de> for Refused {
    fn deserialize<D: Deserializer<'de>>(_: D) -> Result<Self, D::Error> {
        Err(Error::custom("a list or an object is not recognised here"))
    }
}

impl<'de, O: Deserialize<'de>, L: Deserialize<'de>> Deserialize<'de> for Loose<O, L> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_any(AnyForm(PhantomData))
    }
}

struct AnyForm<O, L>(PhantomData<(O, L)>);

impl<'de, O: Deserialize<'de>, L: Deserialize<'de>> Visitor<'de> for AnyForm<O, L> {
    type Value = Loose<O, L>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("any value")
    }

    visit_numbers!(|_, number| Ok(Loose::Number(number)));

    fn visit_str<E: Error>(self, text: &str) -> Result<Self::Value, E> {
        Ok(text.parse().map_or_else(|_| Loose::Text(text.into()), Loose::Number))
    }

    fn visit_map<A: MapAccess<'de>>(self, keys: A) -> Result<Self::Value, A::Error> {
        O::deserialize(MapAccessDeserializer::new(keys)).map(Loose::Object)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<Self::Value, A::Error> {
        L::deserialize(SeqAccessDeserializer::new(list)).map(Loose::List)
    }
}
