//! From the editor's values to whichever types a component's fields have.

use std::any::TypeId;
use std::path::Path;

use bevy::asset::{AssetPath, ReflectHandle};
use bevy::prelude::*;
use bevy::reflect::array::DynamicArray;
use bevy::reflect::enums::{DynamicEnum, DynamicVariant, EnumInfo, VariantInfo};
use bevy::reflect::list::DynamicList;
use bevy::reflect::map::DynamicMap;
use bevy::reflect::set::DynamicSet;
use bevy::reflect::structs::DynamicStruct;
use bevy::reflect::tuple::DynamicTuple;
use bevy::reflect::tuple_struct::DynamicTupleStruct;
use bevy::reflect::{ReflectFromReflect, TypeInfo, TypeRegistration, TypeRegistry};
use levelpack::scene::{matching_field, names_match};
use levelpack::{Array, Fields, Id, Value};

use super::members::{self, Member};
use super::plain::{self, boxed};
use crate::warnings::{Warnings, nearest};

/// A type may hold itself, and a pack may nest values deeper than the stack allows.
const MOST_DEPTH: u32 = 32;

/// Values for some members of a type, each with its place among the members.
pub(super) type MemberValues = Vec<(usize, Box<dyn Reflect>)>;

pub(super) struct Converter<'a> {
    pub(super) types: &'a TypeRegistry,
    pub(super) resolve: &'a dyn Fn(Id) -> Option<Entity>,
    pub(super) server: &'a AssetServer,
    /// What file fields are relative to.
    pub(super) folder: &'a AssetPath<'static>,
    pub(super) warnings: &'a mut Warnings,
    /// Whether a reference has been met.
    pub(super) refers: bool,
    pub(super) depth: u32,
}

impl Converter<'_> {
    /// A value for each member that the editor has one for. `owner` is the path of their type.
    pub(super) fn members(
        &mut self,
        owner: &str,
        members: &[Member],
        fields: Fields,
    ) -> MemberValues {
        let (mut values, mut unset) = (MemberValues::new(), Vec::new());
        for (at, Member { name, id, type_path }) in members.iter().enumerate() {
            let Some(field) = matching_field(fields, name) else {
                unset.push(name.as_str());
                continue;
            };
            match self.value(field.value(), *id) {
                Some(value) => values.push((at, value)),
                None if matches!(field.value(), Value::Null) => {}
                None => self.warnings.once(format_args!(
                    "{owner}::{name} is a {type_path}, which cannot hold {:?} from the editor's field {:?}",
                    field.value(),
                    field.name(),
                )),
            }
        }
        // A component need not take every field. But a field and a member that are both left over
        // are often one name that is spelled in two ways.
        let is_unused = |name: &&str| members.iter().all(|member| !names_match(&member.name, name));
        for name in fields.iter().map(|field| field.name()).filter(is_unused) {
            if !unset.is_empty() {
                let hint = nearest(name, unset.iter().copied());
                self.warnings.once(format_args!(
                    "the editor's field {name:?} sets nothing in {owner}{hint}"
                ));
            }
        }
        values
    }

    pub(super) fn value(&mut self, value: Value, wanted: TypeId) -> Option<Box<dyn Reflect>> {
        if wanted == TypeId::of::<Entity>() {
            return self.reference(value);
        }
        let only = value.to::<Fields>().and_then(|class| class.field(members::ONLY));
        if let Some(plain) = plain::convert(only.map_or(value, |only| only.value()), wanted) {
            return Some(plain);
        }
        let registration = self.types.get(wanted).filter(|_| self.depth < MOST_DEPTH)?;
        if let Some(handle) = registration.data::<ReflectHandle>() {
            let path = self.folder.resolve(&AssetPath::from_path(Path::new(value.to::<&str>()?)));
            let loader = self.server.load_builder();
            return Some(handle.typed(loader.load_erased(handle.asset_type_id(), path)));
        }
        self.depth += 1;
        let made = self.compound(value, registration);
        self.depth -= 1;
        made
    }

    fn reference(&mut self, value: Value) -> Option<Box<dyn Reflect>> {
        let target = match value {
            Value::Entity(target) => target.id(),
            Value::String(id) => Id::of(id),
            _ => return None,
        };
        self.refers = true;
        boxed((self.resolve)(target).unwrap_or(Entity::PLACEHOLDER))
    }

    fn compound(&mut self, value: Value, wanted: &TypeRegistration) -> Option<Box<dyn Reflect>> {
        let dynamic: Box<dyn PartialReflect> = match wanted.type_info() {
            TypeInfo::Enum(info) => Box::new(self.variant(value, wanted, info)?),
            TypeInfo::List(info) => Box::new(DynamicList::from_iter(self.items(
                value,
                members::LIST,
                info.item_ty().id(),
            )?)),
            TypeInfo::Set(info) => Box::new(DynamicSet::from_iter(self.items(
                value,
                members::SET,
                info.value_ty().id(),
            )?)),
            TypeInfo::Map(info) => {
                Box::new(self.map(value, [info.key_ty().id(), info.value_ty().id()])?)
            }
            info => {
                let members = members::of_type(info)?;
                let values = match (value, &members[..]) {
                    (Value::Struct(fields), [only]) if is_newtype(info) && !has_only(fields) => {
                        vec![(0, self.value(value, only.id)?)]
                    }
                    (Value::Struct(fields), _) => self.members(info.type_path(), &members, fields),
                    (_, [only]) if is_newtype(info) => vec![(0, self.value(value, only.id)?)],
                    _ => return None,
                };
                return self.assemble(wanted, None, values, Unset::Default);
            }
        };
        wanted.data::<ReflectFromReflect>()?.from_reflect(&*dynamic)
    }

    fn variant(
        &mut self,
        value: Value,
        wanted: &TypeRegistration,
        info: &EnumInfo,
    ) -> Option<DynamicEnum> {
        let class = value.to::<Fields>();
        let named = class.and_then(|class| class.get::<&str>(members::VARIANT));
        if let (Some(some), None) = (members::of_option(info), named)
            && class.is_none_or(|class| class.iter().len() > 0)
        {
            return self.option(value, some.id);
        }
        let Some(name) = named.or(value.to()) else {
            // Tiled leaves out a member that has its default.
            let usual = wanted.data::<ReflectDefault>().map(ReflectDefault::default);
            let usual = usual.as_ref().and_then(|usual| usual.reflect_ref().as_enum().ok());
            let variant = info.variant_at(usual.map_or(0, |usual| usual.variant_index()))?;
            return self.payload(info, variant, Some(class?));
        };
        let matching = || info.iter().find(|own| names_match(own.name(), name));
        let Some(variant) = info.variant(name).or_else(matching) else {
            let hint = nearest(name, info.variant_names().iter().copied());
            self.warnings.once(format_args!("{} has no variant {name:?}{hint}", info.type_path()));
            return None;
        };
        self.payload(info, variant, class)
    }

    /// A variant, with its data from the member of `class` that is named like it.
    fn payload(
        &mut self,
        info: &EnumInfo,
        variant: &VariantInfo,
        class: Option<Fields>,
    ) -> Option<DynamicEnum> {
        let members = members::of_variant(variant);
        let owner = format!("{}::{}", info.type_path(), variant.name());
        let fields = class.and_then(|class| class.get(variant.name()));
        let values =
            fields.map(|fields| self.members(&owner, &members, fields)).unwrap_or_default();
        let all = self.completed(members, values, Unset::Default)?;
        let data = match variant {
            VariantInfo::Unit(_) => DynamicVariant::Unit,
            VariantInfo::Struct(_) => DynamicStruct::from_iter(all).into(),
            VariantInfo::Tuple(_) => DynamicTuple::from_iter(all.into_iter().map(|it| it.1)).into(),
        };
        Some(DynamicEnum::new(variant.name(), data))
    }

    fn option(&mut self, value: Value, inner: TypeId) -> Option<DynamicEnum> {
        let inner = match value {
            Value::Null => None,
            value => Some(self.value(value, inner)?).filter(|inner| !is_unresolved(&**inner)),
        };
        Some(match inner {
            Some(inner) => {
                DynamicEnum::new("Some", DynamicTuple::from_iter([inner.into_partial_reflect()]))
            }
            None => DynamicEnum::new("None", DynamicVariant::Unit),
        })
    }

    /// Nulls, and references to what is not spawned, are left out.
    fn items(
        &mut self,
        value: Value,
        member: &str,
        item: TypeId,
    ) -> Option<Vec<Box<dyn PartialReflect>>> {
        let mut items = Vec::new();
        for element in elements(value, member)? {
            match self.value(element, item) {
                Some(item) if is_unresolved(&*item) => {}
                Some(item) => items.push(item.into_partial_reflect()),
                None if matches!(element, Value::Null) => {}
                None => return None,
            }
        }
        Some(items)
    }

    fn map(&mut self, value: Value, types: [TypeId; 2]) -> Option<DynamicMap> {
        let entry = |element: Value| {
            let class = element.to::<Fields>()?;
            let [key, value] = [0, 1].map(|at| match class.field(members::ENTRY[at]) {
                Some(field) => self.value(field.value(), types[at]),
                None => self.default_of(types[at]),
            });
            Some((key?.into_partial_reflect(), value?.into_partial_reflect()))
        };
        elements(value, members::MAP)?.map(entry).collect()
    }

    /// A whole value: `start` or the type's default with these members set, or else the members alone.
    pub(super) fn assemble(
        &self,
        wanted: &TypeRegistration,
        start: Option<Box<dyn Reflect>>,
        values: MemberValues,
        unset: Unset,
    ) -> Option<Box<dyn Reflect>> {
        if let Some(mut whole) = start.or_else(|| self.default_of(wanted.type_id())) {
            values.into_iter().for_each(|(at, value)| set_member(&mut *whole, at, value));
            return Some(whole);
        }
        let all = self.completed(members::of_type(wanted.type_info())?, values, unset)?;
        let in_order = |all: Vec<(String, _)>| all.into_iter().map(|(_, value)| value);
        let dynamic: Box<dyn PartialReflect> = match wanted.type_info() {
            TypeInfo::Struct(_) => Box::new(DynamicStruct::from_iter(all)),
            TypeInfo::TupleStruct(_) => Box::new(DynamicTupleStruct::from_iter(in_order(all))),
            TypeInfo::Array(_) => Box::new(DynamicArray::new(in_order(all).collect())),
            _ => Box::new(DynamicTuple::from_iter(in_order(all))),
        };
        wanted.data::<ReflectFromReflect>()?.from_reflect(&*dynamic)
    }

    /// A value for every member, in order.
    fn completed(
        &self,
        members: Vec<Member>,
        values: MemberValues,
        unset: Unset,
    ) -> Option<Vec<(String, Box<dyn PartialReflect>)>> {
        let mut values = values.into_iter().peekable();
        let complete = |(at, member): (usize, Member)| {
            let given = values.next_if(|(own, _)| *own == at).map(|(_, value)| value);
            let usual = || self.default_of(member.id).filter(|_| unset == Unset::Default);
            Some((member.name.clone(), given.or_else(usual)?.into_partial_reflect()))
        };
        members.into_iter().enumerate().map(complete).collect()
    }

    /// Bevy reflects no default for an `Option` or a `Vec`, so those are made here.
    pub(super) fn default_of(&self, id: TypeId) -> Option<Box<dyn Reflect>> {
        let registration = self.types.get(id)?;
        if let Some(usual) = registration.data::<ReflectDefault>() {
            return Some(usual.default());
        }
        let empty: Box<dyn PartialReflect> = match registration.type_info() {
            TypeInfo::Enum(info) if members::of_option(info).is_some() => {
                Box::new(DynamicEnum::new("None", DynamicVariant::Unit))
            }
            TypeInfo::List(_) => Box::new(DynamicList::default()),
            TypeInfo::Set(_) => Box::new(DynamicSet::default()),
            TypeInfo::Map(_) => Box::new(DynamicMap::default()),
            _ => return None,
        };
        registration.data::<ReflectFromReflect>()?.from_reflect(&*empty)
    }
}

/// What becomes of a member that the editor does not set, in a type that has no default.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Unset {
    /// The type cannot be made.
    Refused,
    /// The member has its own type's default. Tiled leaves such members out of a class's value.
    Default,
}

pub(super) fn set_member(whole: &mut dyn Reflect, at: usize, value: Box<dyn Reflect>) {
    let member = members::get_mut(whole.as_partial_reflect_mut(), at);
    if let Some(member) = member.and_then(PartialReflect::try_as_reflect_mut) {
        // The value was made for this member's type.
        let _ = member.set(value);
    }
}

/// The elements of an array, or of the array that is the only member of a class.
fn elements<'a>(
    value: Value<'a>,
    member: &str,
) -> Option<impl Iterator<Item = Value<'a>> + use<'a>> {
    let array = match value {
        Value::Struct(class) => class.get::<Array>(member),
        value => Some(value.to()?),
    };
    Some(array.into_iter().flat_map(Array::iter))
}

fn is_newtype(info: &TypeInfo) -> bool {
    matches!(info, TypeInfo::TupleStruct(_))
}

/// Whether a class is laid out as a newtype is, and is not the value inside one.
fn has_only(class: Fields) -> bool {
    class.iter().all(|field| field.name() == members::ONLY)
}

fn is_unresolved(value: &dyn Reflect) -> bool {
    value.downcast_ref() == Some(&Entity::PLACEHOLDER)
}
