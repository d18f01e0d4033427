//! From the editor's single values to numbers, text, colours and points.

use std::any::TypeId;
use std::borrow::Cow;
use std::path::PathBuf;
use std::str::FromStr;

use bevy::prelude::*;
use levelpack::{FromValue, Value};

use crate::ToBevy;

/// `None` if `wanted` is not such a type, or cannot hold the value.
pub(super) fn convert(value: Value, wanted: TypeId) -> Option<Box<dyn Reflect>> {
    // In some editors every property is text. Going by way of text also makes 4.0 an integer.
    fn read<'a, T: FromValue<'a> + FromStr + Reflect>(
        value: Value<'a>,
    ) -> Option<Box<dyn Reflect>> {
        boxed(value.to::<T>().or_else(|| match value {
            Value::String(text) => text.trim().to_ascii_lowercase().parse().ok(),
            Value::Float(number) => number.to_string().parse().ok(),
            _ => None,
        })?)
    }
    macro_rules! as_is {
        ($($type:ty),*) => {$(
            if wanted == TypeId::of::<$type>() {
                return read::<$type>(value);
            }
        )*};
    }
    as_is!(bool, f32, f64, i8, i16, i32, i64, isize, u8, u16, u32, u64, usize);
    let text = || Some(value.text()?.to_string());
    let converted = match value {
        Value::Color(color) if wanted == TypeId::of::<Srgba>() => boxed(color.to_bevy().to_srgba()),
        Value::Point(at) if wanted == TypeId::of::<IVec2>() => boxed(ivec2(at.cell.x, at.cell.y)),
        Value::Entity(target) => boxed(target.id_text().to_owned()),
        _ if wanted == TypeId::of::<String>() => boxed(text()?),
        _ if wanted == TypeId::of::<Cow<str>>() => boxed(Cow::<str>::from(text()?)),
        _ if wanted == TypeId::of::<Name>() => boxed(Name::new(text()?)),
        _ if wanted == TypeId::of::<PathBuf>() => boxed(PathBuf::from(text()?)),
        _ if wanted == TypeId::of::<char>() => boxed(text()?.parse::<char>().ok()?),
        Value::String(hex) if wanted == TypeId::of::<Srgba>() => boxed(Srgba::hex(hex).ok()?),
        Value::String(hex) => boxed(Color::from(Srgba::hex(hex).ok()?)),
        Value::Color(color) => boxed(color.to_bevy()),
        Value::Point(at) => boxed(at.position.to_bevy()),
        _ => None,
    };
    converted.filter(|converted| converted.as_any().type_id() == wanted)
}

pub(super) fn boxed(value: impl Reflect) -> Option<Box<dyn Reflect>> {
    Some(Box::new(value))
}
