//! The members of structs, tuples and variants, by the names that they have in an editor.
//!
//! Tiled has only classes with named members, so each kind of Rust type is laid out as one. The
//! layout is the one that maps made for bevy_ecs_tiled already have.

use std::any::TypeId;

use bevy::prelude::*;
use bevy::reflect::enums::{EnumInfo, VariantInfo};
use bevy::reflect::{NamedField, ReflectMut, ReflectRef, TypeInfo, UnnamedField};

/// The member of an enum's class that names the variant. Each variant's data is a member too.
pub(crate) const VARIANT: &str = ":variant";
/// The only member of the class for a list, a set or a map.
pub(crate) const LIST: &str = "list";
pub(crate) const SET: &str = "set";
pub(crate) const MAP: &str = "map";
/// The members of each item of a map.
pub(crate) const ENTRY: [&str; 2] = ["key", "value"];
/// The only member of a newtype, and of the class for a component that Tiled stores as one value.
pub(crate) const ONLY: &str = "0";

pub(crate) struct Member {
    pub(crate) name: String,
    pub(crate) id: TypeId,
    pub(crate) type_path: &'static str,
}

impl From<&NamedField> for Member {
    fn from(field: &NamedField) -> Self {
        Self { name: field.name().to_owned(), id: field.type_id(), type_path: field.type_path() }
    }
}

impl From<&UnnamedField> for Member {
    fn from(field: &UnnamedField) -> Self {
        Self { name: field.index().to_string(), id: field.type_id(), type_path: field.type_path() }
    }
}

/// `None` for a type that is not a struct, a tuple or an array.
pub(crate) fn of_type(info: &TypeInfo) -> Option<Vec<Member>> {
    Some(match info {
        TypeInfo::Struct(info) => info.iter().map(Member::from).collect(),
        TypeInfo::TupleStruct(info) => info.iter().map(Member::from).collect(),
        TypeInfo::Tuple(info) => info.iter().map(Member::from).collect(),
        TypeInfo::Array(info) => {
            let (id, type_path) = (info.item_ty().id(), info.item_ty().path());
            (0..info.capacity())
                .map(|at| Member { name: format!("[{at}]"), id, type_path })
                .collect()
        }
        _ => return None,
    })
}

pub(crate) fn of_variant(info: &VariantInfo) -> Vec<Member> {
    match info {
        VariantInfo::Struct(info) => info.iter().map(Member::from).collect(),
        VariantInfo::Tuple(info) => info.iter().map(Member::from).collect(),
        VariantInfo::Unit(_) => Vec::new(),
    }
}

/// The `T` of an `Option<T>`.
pub(crate) fn of_option(info: &EnumInfo) -> Option<Member> {
    let is_option = info.type_path().starts_with("core::option::Option<");
    of_variant(info.variant("Some").filter(|_| is_option)?).pop()
}

/// A member by its place among [`of_type`] or [`of_variant`].
pub(crate) fn get(whole: &dyn PartialReflect, at: usize) -> Option<&dyn PartialReflect> {
    match whole.reflect_ref() {
        ReflectRef::Struct(whole) => whole.field_at(at),
        ReflectRef::TupleStruct(whole) => whole.field(at),
        ReflectRef::Tuple(whole) => whole.field(at),
        ReflectRef::Array(whole) => whole.get(at),
        ReflectRef::Enum(whole) => whole.field_at(at),
        _ => None,
    }
}

pub(crate) fn get_mut(
    whole: &mut dyn PartialReflect,
    at: usize,
) -> Option<&mut dyn PartialReflect> {
    match whole.reflect_mut() {
        ReflectMut::Struct(whole) => whole.field_at_mut(at),
        ReflectMut::TupleStruct(whole) => whole.field_mut(at),
        ReflectMut::Tuple(whole) => whole.field_mut(at),
        ReflectMut::Array(whole) => whole.get_mut(at),
        _ => None,
    }
}
