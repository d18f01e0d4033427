//! JSON that is written as it is made, so that a huge level is never all in memory.

use levelpack::{Rect, Vec2};
use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

/// An object with these keys, in this order.
macro_rules! object {
    ($($key:literal: $value:expr),* $(,)?) => {
        $crate::dump::json::Object(())$(.with($key, $value))*
    };
}
pub(super) use object;

pub(super) struct Object<E>(pub(super) E);

impl<E> Object<E> {
    pub(super) fn with<V>(self, key: &'static str, value: V) -> Object<(E, &'static str, V)> {
        Object((self.0, key, value))
    }
}

trait Entries {
    fn write<M: SerializeMap>(&self, map: &mut M) -> Result<(), M::Error>;
}

impl Entries for () {
    fn write<M: SerializeMap>(&self, _: &mut M) -> Result<(), M::Error> {
        Ok(())
    }
}

impl<E: Entries, V: Serialize> Entries for (E, &'static str, V) {
    fn write<M: SerializeMap>(&self, map: &mut M) -> Result<(), M::Error> {
        self.0.write(map)?;
        map.serialize_entry(self.1, &self.2)
    }
}

impl<E: Entries> Serialize for Object<E> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let mut map = to.serialize_map(None)?;
        self.0.write(&mut map)?;
        map.end()
    }
}

/// A list whose elements are made while it is written. It can be written once.
struct List<I>(std::cell::Cell<Option<I>>);

impl<I: Iterator<Item: Serialize>> Serialize for List<I> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.collect_seq(self.0.take().into_iter().flatten())
    }
}

pub(super) fn list<T, J: Serialize>(
    items: impl IntoIterator<Item = T>,
    each: impl FnMut(T) -> J,
) -> impl Serialize {
    List(Some(items.into_iter().map(each)).into())
}

/// A whole number has no fraction, and any other has the fewest digits that name it.
pub(super) struct Number(pub(super) f32);

impl Serialize for Number {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let whole = self.0 as i32;
        if self.0 == whole as f32 { to.serialize_i32(whole) } else { to.serialize_f32(self.0) }
    }
}

pub(super) fn point(point: Vec2) -> [Number; 2] {
    [point.x, point.y].map(Number)
}

pub(super) fn points<'a>(all: impl Into<levelpack::Points<'a>>) -> impl Serialize {
    list(all.into(), point)
}

pub(super) fn rect(rect: impl Into<Rect>) -> [Number; 4] {
    let Rect { x, y, width, height } = rect.into();
    [x, y, width, height].map(Number)
}

/// A variant's name in snake case.
pub(super) fn name_of(variant: impl std::fmt::Debug) -> String {
    let mut name = String::new();
    for letter in format!("{variant:?}").chars() {
        name.extend((letter.is_uppercase() && !name.is_empty()).then_some('_'));
        name.push(letter.to_ascii_lowercase());
    }
    name
}
