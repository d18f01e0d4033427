//! From the editor's values to whichever types a component's fields have.

use std::any::TypeId;
use std::str::FromStr;

use bevy::prelude::*;
use bevy::reflect::enums::{DynamicEnum, DynamicVariant, EnumInfo, VariantInfo};
use bevy::reflect::list::DynamicList;
use bevy::reflect::structs::{DynamicStruct, StructInfo};
use bevy::reflect::tuple::DynamicTuple;
use bevy::reflect::tuple_struct::DynamicTupleStruct;
use bevy::reflect::{ReflectFromReflect, TypeInfo, TypeRegistration, TypeRegistry};
use levelpack::scene::{matching_field, names_match};
use levelpack::{Fields, FromValue, Id, Value};

use crate::ToBevy;
use crate::spawn::Warnings;

/// A type may hold itself, and a pack may nest values deeper than the stack allows.
const MOST_DEPTH: u32 = 32;

pub(super) type FieldValues = Vec<(&'static str, Box<dyn Reflect>)>;

pub(super) struct Converter<'a> {
    pub(super) types: &'a TypeRegistry,
    pub(super) resolve: &'a dyn Fn(Id) -> Option<Entity>,
    pub(super) warnings: &'a mut Warnings,
    /// Whether a reference has been met.
    pub(super) refers: bool,
}

impl Converter<'_> {
    /// A value for each of a struct's fields that the editor has one for.
    pub(super) fn fields(&mut self, info: &StructInfo, fields: Fields, depth: u32) -> FieldValues {
        let mut values = FieldValues::new();
        for own in info.iter() {
            let Some(field) = matching_field(fields, own.name()) else { continue };
            match self.value(field.value(), own.type_id(), depth) {
                Some(value) => values.push((own.name(), value)),
                None if matches!(field.value(), Value::Null) => {}
                None => self.warnings.once(format_args!(
                    "{}::{} is a {}, which cannot hold {:?} from the editor's field {:?}",
                    info.type_path(),
                    own.name(),
                    own.type_path(),
                    field.value(),
                    field.name(),
                )),
            }
        }
        values
    }

    fn value(&mut self, value: Value, wanted: TypeId, depth: u32) -> Option<Box<dyn Reflect>> {
        if wanted == TypeId::of::<Entity>() {
            let target = match value {
                Value::Entity(target) => target.id(),
                Value::String(id) => Id::of(id),
                _ => return None,
            };
            self.refers = true;
            return boxed((self.resolve)(target).unwrap_or(Entity::PLACEHOLDER));
        }
        if let Some(plain) = plain(value, wanted) {
            return Some(plain);
        }
        let registration = self.types.get(wanted).filter(|_| depth < MOST_DEPTH)?;
        let dynamic: Box<dyn PartialReflect> = match (registration.type_info(), value) {
            (TypeInfo::Enum(info), _) if is_option(info) => {
                Box::new(self.option(info, value, depth)?)
            }
            (TypeInfo::Enum(info), Value::Enum(name) | Value::String(name)) => {
                let variant = info.variant_names().iter().find(|own| names_match(own, name))?;
                Box::new(DynamicEnum::new(*variant, DynamicVariant::Unit))
            }
            (TypeInfo::List(info), Value::Array(array)) => {
                let mut list = DynamicList::default();
                for element in array.iter() {
                    match self.value(element, info.item_ty().id(), depth + 1) {
                        Some(item) if is_unresolved(&*item) => {}
                        Some(item) => list.push_box(item.into_partial_reflect()),
                        None if matches!(element, Value::Null) => {}
                        None => return None,
                    }
                }
                Box::new(list)
            }
            (TypeInfo::Struct(info), Value::Struct(fields)) => {
                return assemble(registration, None, self.fields(info, fields, depth + 1));
            }
            (TypeInfo::TupleStruct(info), _) if info.field_len() == 1 => {
                let inner = self.value(value, info.field_at(0)?.type_id(), depth + 1)?;
                let mut wrapper = DynamicTupleStruct::default();
                wrapper.insert_boxed(inner.into_partial_reflect());
                Box::new(wrapper)
            }
            _ => return None,
        };
        registration.data::<ReflectFromReflect>()?.from_reflect(&*dynamic)
    }

    fn option(&mut self, info: &EnumInfo, value: Value, depth: u32) -> Option<DynamicEnum> {
        let none = DynamicEnum::new("None", DynamicVariant::Unit);
        if matches!(value, Value::Null) {
            return Some(none);
        }
        let VariantInfo::Tuple(some) = info.variant("Some")? else { return None };
        let inner = self.value(value, some.field_at(0)?.type_id(), depth + 1)?;
        if is_unresolved(&*inner) {
            return Some(none);
        }
        let mut payload = DynamicTuple::default();
        payload.insert_boxed(inner.into_partial_reflect());
        Some(DynamicEnum::new("Some", payload))
    }
}

/// A whole struct: `start` or the type's default with these fields set, or else these fields alone.
pub(super) fn assemble(
    registration: &TypeRegistration,
    start: Option<Box<dyn Reflect>>,
    values: FieldValues,
) -> Option<Box<dyn Reflect>> {
    let start = start.or_else(|| Some(registration.data::<ReflectDefault>()?.default()));
    if let Some(mut whole) = start {
        values.into_iter().for_each(|value| set_field(&mut *whole, value));
        return Some(whole);
    }
    let mut whole = DynamicStruct::default();
    for (name, value) in values {
        whole.insert_boxed(name, value.into_partial_reflect());
    }
    registration.data::<ReflectFromReflect>()?.from_reflect(&whole)
}

pub(super) fn set_field(whole: &mut dyn Reflect, (name, value): (&str, Box<dyn Reflect>)) {
    let fields = whole.reflect_mut().as_struct().ok();
    if let Some(field) = fields.and_then(|fields| fields.field_mut(name)?.try_as_reflect_mut()) {
        // The value was made for this field's type.
        let _ = field.set(value);
    }
}

fn plain(value: Value, wanted: TypeId) -> Option<Box<dyn Reflect>> {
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
    let converted = match value {
        Value::Color(color) if wanted == TypeId::of::<Srgba>() => boxed(color.to_bevy().to_srgba()),
        Value::Point(at) if wanted == TypeId::of::<IVec2>() => boxed(ivec2(at.cell.x, at.cell.y)),
        Value::Entity(target) => boxed(target.id_text().to_owned()),
        _ if wanted == TypeId::of::<String>() => boxed(value.text()?.to_string()),
        Value::String(hex) if wanted == TypeId::of::<Srgba>() => boxed(Srgba::hex(hex).ok()?),
        Value::String(hex) => boxed(Color::from(Srgba::hex(hex).ok()?)),
        Value::Color(color) => boxed(color.to_bevy()),
        Value::Point(at) => boxed(at.position.to_bevy()),
        _ => None,
    };
    converted.filter(|converted| converted.as_any().type_id() == wanted)
}

fn boxed(value: impl Reflect) -> Option<Box<dyn Reflect>> {
    Some(Box::new(value))
}

fn is_option(info: &EnumInfo) -> bool {
    info.type_path().starts_with("core::option::Option<")
}

fn is_unresolved(value: &dyn Reflect) -> bool {
    value.downcast_ref() == Some(&Entity::PLACEHOLDER)
}
