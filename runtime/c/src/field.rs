//! Custom fields.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use levelpack::{Array, Cell, Color, Field, Fields, FromValue, Id, Value, Vec2};

use crate::boundary::{guard, hide, list, reveal};
use crate::lp_status::{self, LP_WRONG_TYPE};
use crate::status::{Failure, fail, not_found};
use crate::{lp_id, lp_text, lp_tile_rect};

use lp_value_kind::*;

/// The custom fields of something, the members of a struct, or the elements of an array.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct lp_fields {
    pub count: usize,
    opaque: [MaybeUninit<u64>; 5],
}

#[derive(Clone, Copy)]
enum Content<'a> {
    Named(Fields<'a>),
    Elements(Array<'a>),
}

impl From<Fields<'_>> for lp_fields {
    fn from(fields: Fields) -> Self {
        Self { count: fields.iter().len(), opaque: hide(Content::Named(fields)) }
    }
}

impl lp_fields {
    pub(crate) const EMPTY: Self = Self { count: 0, opaque: [MaybeUninit::new(0); _] };

    unsafe fn content<'a>(&self) -> Option<Content<'a>> {
        (self.count > 0).then(|| reveal(&self.opaque))
    }
}

/// Which members of an `lp_field` hold its value.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum lp_value_kind {
    /// None of them.
    LP_VALUE_NULL = 0,
    /// `boolean`.
    LP_VALUE_BOOL = 1,
    /// `integer`, and also `number`.
    LP_VALUE_INT = 2,
    /// `number`.
    LP_VALUE_FLOAT = 3,
    /// `text`.
    LP_VALUE_STRING = 4,
    /// `text` is a path with `/`, relative to the project's folder.
    LP_VALUE_FILE = 5,
    /// `text` is the name of an enum's value.
    LP_VALUE_ENUM = 6,
    /// `color`.
    LP_VALUE_COLOR = 7,
    /// `cell`, whose middle is at `position`.
    LP_VALUE_POINT = 8,
    /// `tile`.
    LP_VALUE_TILE = 9,
    /// `entity` is at `position` in `level`, and `text` is its type. If it was deleted, `level` is 0.
    LP_VALUE_ENTITY = 10,
    /// `items` has the elements, whose names are empty.
    LP_VALUE_ARRAY = 11,
    /// `items` has the members, as in an instance of a Tiled class.
    LP_VALUE_STRUCT = 12,
}

/// A named value. The members that its kind does not use are zero or empty.
#[repr(C)]
pub struct lp_field {
    pub name: lp_text,
    /// The editor's name for the type, such as `Array<LocalEnum.Item>`.
    pub type_name: lp_text,
    pub kind: lp_value_kind,
    pub boolean: bool,
    pub integer: i64,
    pub number: f64,
    pub text: lp_text,
    pub color: Color,
    pub cell: Cell,
    pub position: Vec2,
    pub tile: lp_tile_rect,
    pub entity: lp_id,
    pub level: lp_id,
    pub items: lp_fields,
}

impl From<Value<'_>> for lp_field {
    fn from(value: Value) -> Self {
        let null = Self {
            name: "".into(),
            type_name: "".into(),
            kind: LP_VALUE_NULL,
            boolean: false,
            integer: 0,
            number: 0.0,
            text: "".into(),
            color: Color::default(),
            cell: Cell::default(),
            position: Vec2::ZERO,
            tile: None.into(),
            entity: 0,
            level: 0,
            items: lp_fields::EMPTY,
        };
        match value {
            Value::Bool(boolean) => Self { kind: LP_VALUE_BOOL, boolean, ..null },
            Value::Int(integer) => {
                Self { kind: LP_VALUE_INT, integer, number: integer as f64, ..null }
            }
            Value::Float(number) => Self { kind: LP_VALUE_FLOAT, number, ..null },
            Value::String(text) => Self { kind: LP_VALUE_STRING, text: text.into(), ..null },
            Value::File(text) => Self { kind: LP_VALUE_FILE, text: text.into(), ..null },
            Value::Enum(text) => Self { kind: LP_VALUE_ENUM, text: text.into(), ..null },
            Value::Color(color) => Self { kind: LP_VALUE_COLOR, color, ..null },
            Value::Point(point) => {
                Self { kind: LP_VALUE_POINT, cell: point.cell, position: point.position, ..null }
            }
            Value::Tile(tile) => Self { kind: LP_VALUE_TILE, tile: Some(tile).into(), ..null },
            Value::Entity(target) => Self {
                kind: LP_VALUE_ENTITY,
                entity: target.id().to_bits(),
                level: target.level().map_or(0, Id::to_bits),
                text: target.name().into(),
                position: target.position(),
                ..null
            },
            Value::Array(array) => {
                let items =
                    lp_fields { count: array.iter().len(), opaque: hide(Content::Elements(array)) };
                Self { kind: LP_VALUE_ARRAY, items, ..null }
            }
            Value::Struct(members) => Self { kind: LP_VALUE_STRUCT, items: members.into(), ..null },
            _ => null,
        }
    }
}

impl From<Field<'_>> for lp_field {
    fn from(field: Field) -> Self {
        let (name, type_name) = (field.name().into(), field.type_name().into());
        Self { name, type_name, ..field.value().into() }
    }
}

unsafe fn named<'a>(fields: *const lp_fields, name: *const c_char) -> Result<Field<'a>, Failure> {
    let name = check!(string(name));
    let found = match check!(input(fields)).content() {
        Some(Content::Named(fields)) => fields.field(name),
        _ => None,
    };
    found.ok_or_else(|| not_found("field", name))
}

unsafe fn read_as<'a, T: FromValue<'a> + Into<U>, U>(
    fields: *const lp_fields,
    name: *const c_char,
    value: *mut U,
) -> lp_status {
    guard(|| {
        let (value, field) = (check!(output(value)), named(fields, name)?);
        let wrong = || {
            let problem = format_args!("field {:?} is {:?}", field.name(), field.value());
            fail(LP_WRONG_TYPE, problem)
        };
        value.set(field.value().to::<T>().ok_or_else(wrong)?)
    })
}

/// Lists fields in the editor's order, or the elements of an array.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lp_fields_list(
    fields: *const lp_fields,
    items: *mut lp_field,
    capacity: usize,
    count: *mut usize,
) -> lp_status {
    guard(|| match check!(input(fields)).content() {
        Some(Content::Named(fields)) => list(fields.iter(), items, capacity, count),
        Some(Content::Elements(array)) => list(array.iter(), items, capacity, count),
        None => list(None::<Value>, items, capacity, count),
    })
}

/// Finds a field of any type by its name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lp_fields_find(
    fields: *const lp_fields,
    name: *const c_char,
    field: *mut lp_field,
) -> lp_status {
    guard(|| check!(output(field)).set(named(fields, name)?))
}

/// Reads a whole number. A field that is missing, null or of another type leaves `*value` alone,
/// so put your default there first:
///
///     int64_t worth = 1;
///     lp_fields_int(&coin.fields, "value", &worth);
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lp_fields_int(
    fields: *const lp_fields,
    name: *const c_char,
    value: *mut i64,
) -> lp_status {
    read_as::<i64, _>(fields, name, value)
}

/// As `lp_fields_int`, for any number.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lp_fields_number(
    fields: *const lp_fields,
    name: *const c_char,
    value: *mut f64,
) -> lp_status {
    read_as::<f64, _>(fields, name, value)
}

/// As `lp_fields_int`, for true or false.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lp_fields_bool(
    fields: *const lp_fields,
    name: *const c_char,
    value: *mut bool,
) -> lp_status {
    read_as::<bool, _>(fields, name, value)
}

/// As `lp_fields_int`, for a string, a path or the value of an enum.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lp_fields_text(
    fields: *const lp_fields,
    name: *const c_char,
    value: *mut lp_text,
) -> lp_status {
    read_as::<&str, _>(fields, name, value)
}
