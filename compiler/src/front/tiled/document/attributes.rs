//! Lets serde fill a struct from XML attributes, which are named as the JSON keys but are all text.

use std::borrow::Cow;

use serde::de::value::{Error, MapDeserializer};
use serde::de::{self, DeserializeOwned, Deserializer, IntoDeserializer, Visitor};

pub(super) fn fill<'a, T: DeserializeOwned>(
    attributes: impl Iterator<Item = (&'a str, Cow<'a, str>)>,
) -> Result<T, Error> {
    T::deserialize(MapDeserializer::new(
        attributes.map(|(key, text)| (key, Attribute { key, text })),
    ))
}

struct Attribute<'a> {
    key: &'a str,
    text: Cow<'a, str>,
}

impl Attribute<'_> {
    fn expected(&self, what: &str) -> Error {
        de::Error::custom(format_args!("`{}` is {:?}, which is not {what}", self.key, self.text))
    }
}

impl IntoDeserializer<'_, Error> for Attribute<'_> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

impl<'de> Deserializer<'de> for Attribute<'_> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_str(&self.text)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_some(self)
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.text.trim() {
            "1" | "true" => visitor.visit_bool(true),
            "0" | "false" => visitor.visit_bool(false),
            _ => Err(self.expected("0 or 1")),
        }
    }

    fn deserialize_u32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        let number = self.text.trim().parse();
        visitor.visit_u32(number.map_err(|_| self.expected("a whole number from 0 to 4294967295"))?)
    }

    fn deserialize_i32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        let number = self.text.trim().parse();
        visitor.visit_i32(number.map_err(|_| self.expected("a whole number of 32 bits"))?)
    }

    fn deserialize_f32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        let number = self.text.trim().parse().ok().filter(|number: &f32| number.is_finite());
        visitor.visit_f32(number.ok_or_else(|| self.expected("a number"))?)
    }

    serde::forward_to_deserialize_any! {
        i8 i16 i64 u8 u16 u64 f64 char str string bytes byte_buf unit unit_struct newtype_struct
        seq tuple tuple_struct map struct enum identifier ignored_any
    }
}
