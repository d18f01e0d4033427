//! Custom fields and their values.

use core::fmt;

use crate::format::{Reader, Span, Strings, Text, row};
use crate::{Cell, Color, Entity, Id, Level, PixelRect, TileRect, TilesetId, Vec2};

coded! {
    /// What the words of a [`StoredField`] mean.
    pub enum ValueKind {
        Null = 0,
        Bool = 1,
        /// The low word, then the high one.
        Int = 2,
        /// The bits of an `f64`, likewise.
        Float = 3,
        /// This and the next two are a [`Text`].
        String = 4,
        File = 5,
        Enum = 6,
        Color = 7,
        /// The cell, then the bits of the position.
        Point = 8,
        /// The tileset, then x and y, then width and height.
        Tile = 9,
        /// A row of the references.
        Entity = 10,
        /// This and the next are a [`Span`] of fields that all come after this one.
        Array = 11,
        Struct = 12,
    }
}

plain! {
    pub struct StoredField {
        pub name: Text,
        pub type_name: Text,
        pub kind: u32,
        pub words: [u32; 4],
    }

    pub struct StoredReference {
        pub id: Text,
        /// The target's type.
        pub name: Text,
        /// Zero if the reference dangles.
        pub level: Id,
        pub position: Vec2,
    }
}

section! {
    b"FLDS" => pub struct FieldSection {
        fields: [StoredField],
        references: [StoredReference],
        /// Lists of names, such as tags.
        texts: [Text],
    }
}

/// The text and fields of a segment.
#[derive(Clone, Copy)]
pub(crate) struct Pool<'a> {
    pub(crate) strings: Strings<'a>,
    tables: FieldSection<'a>,
}

impl<'a> Pool<'a> {
    #[inline]
    pub(crate) fn read(reader: &mut Reader<'a>) -> Self {
        Self { strings: Strings::read(reader), tables: reader.section() }
    }

    pub(crate) fn text(&self, text: Text) -> &'a str {
        self.strings.get(text)
    }

    pub(crate) fn texts(&'a self, span: Span) -> impl ExactSizeIterator<Item = &'a str> + Clone {
        span.of(self.tables.texts).iter().map(|&text| self.text(text))
    }

    pub(crate) fn fields(&'a self, span: Span) -> Fields<'a> {
        Fields { pool: self, start: span.start, rows: span.of(self.tables.fields) }
    }
}

/// The custom fields of a level, layer, entity or tile, in the editor's order.
#[derive(Clone, Copy)]
pub struct Fields<'a> {
    pool: &'a Pool<'a>,
    start: u32,
    rows: &'a [StoredField],
}

impl<'a> Fields<'a> {
    /// Every field.
    pub fn iter(self) -> impl ExactSizeIterator<Item = Field<'a>> + Clone {
        self.rows.iter().enumerate().map(move |(place, stored)| Field {
            pool: self.pool,
            row: self.start.saturating_add(place as u32),
            stored,
        })
    }

    /// The field with this name.
    pub fn field(self, name: &str) -> Option<Field<'a>> {
        self.iter().find(|field| field.name() == name)
    }

    /// A field's value as a type, unless it is missing, null or of another type.
    pub fn get<T: FromValue<'a>>(self, name: &str) -> Option<T> {
        self.field(name)?.value().to()
    }

    /// As [`Fields::get`], with a default.
    pub fn get_or<T: FromValue<'a>>(self, name: &str, default: T) -> T {
        self.get(name).unwrap_or(default)
    }

    /// The elements of an array field that have type `T`. Nulls are left out.
    pub fn each<T: FromValue<'a>>(self, name: &str) -> impl Iterator<Item = T> + use<'a, T> {
        self.get::<Array>(name).into_iter().flat_map(Array::iter).filter_map(Value::to)
    }

    pub(crate) fn emptied(self) -> Self {
        Self { rows: &[], ..self }
    }
}

/// A named value.
#[derive(Clone, Copy)]
pub struct Field<'a> {
    pool: &'a Pool<'a>,
    row: u32,
    stored: &'a StoredField,
}

impl<'a> Field<'a> {
    /// The name in the editor.
    pub fn name(self) -> &'a str {
        self.pool.text(self.stored.name)
    }

    /// The editor's name for the type, such as `Array<LocalEnum.Item>`.
    pub fn type_name(self) -> &'a str {
        self.pool.text(self.stored.type_name)
    }

    /// The value.
    pub fn value(self) -> Value<'a> {
        let [a, b, c, d] = self.stored.words;
        let wide = u64::from(a) | u64::from(b) << 32;
        let text = || self.pool.text(Text { start: a, len: b });
        // Members come after their owner, so following them always ends.
        let members = || self.pool.fields(Span { start: a, len: if a > self.row { b } else { 0 } });
        match ValueKind::from_code(self.stored.kind) {
            ValueKind::Null | ValueKind::Unknown => Value::Null,
            ValueKind::Bool => Value::Bool(a != 0),
            ValueKind::Int => Value::Int(wide as i64),
            ValueKind::Float => Value::Float(f64::from_bits(wide)),
            ValueKind::String => Value::String(text()),
            ValueKind::File => Value::File(text()),
            ValueKind::Enum => Value::Enum(text()),
            ValueKind::Color => {
                let [r, g, b, a] = a.to_le_bytes();
                Value::Color(Color { r, g, b, a })
            }
            ValueKind::Point => Value::Point(Point {
                cell: Cell::new(a as i32, b as i32),
                position: Vec2::new(f32::from_bits(c), f32::from_bits(d)),
            }),
            ValueKind::Tile => {
                let [x, y, width, height] = [b, b >> 16, c, c >> 16].map(|word| word as u16);
                let rect = PixelRect { x, y, width, height };
                Value::Tile(TileRect { tileset: TilesetId(a), rect })
            }
            ValueKind::Entity => row(self.pool.tables.references, a)
                .map_or(Value::Null, |stored| Value::Entity(EntityRef { pool: self.pool, stored })),
            ValueKind::Array => Value::Array(Array(members())),
            ValueKind::Struct => Value::Struct(members()),
        }
    }
}

/// The value of a field.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Value<'a> {
    /// No value.
    Null,
    /// True or false.
    Bool(bool),
    /// A whole number.
    Int(i64),
    /// A number.
    Float(f64),
    /// Text of one or more lines.
    String(&'a str),
    /// A path with `/`, relative to the project's folder.
    File(&'a str),
    /// The name of an enum's value.
    Enum(&'a str),
    /// A colour.
    Color(Color),
    /// A cell of the entity's layer.
    Point(Point),
    /// A part of a tileset.
    Tile(TileRect),
    /// Another entity.
    Entity(EntityRef<'a>),
    /// A list of values.
    Array(Array<'a>),
    /// Named members, as in an instance of a Tiled class.
    Struct(Fields<'a>),
}

impl<'a> Value<'a> {
    /// The value as a type, if it has that type.
    pub fn to<T: FromValue<'a>>(self) -> Option<T> {
        T::from_value(self)
    }

    /// The value as text: `12`, `0.5`, `true`, a string, `#rrggbbaa`, or a point's position as
    /// `x,y`. Null, tiles, references, arrays and structs have no text.
    pub fn text(self) -> Option<impl fmt::Display + 'a> {
        use Value::*;
        let has_text = !matches!(self, Null | Tile(_) | Entity(_) | Array(_) | Struct(_));
        has_text.then_some(fmt::from_fn(move |f| match self {
            Bool(value) => write!(f, "{value}"),
            Int(value) => write!(f, "{value}"),
            Float(value) => write!(f, "{value}"),
            String(text) | File(text) | Enum(text) => f.write_str(text),
            Color(color) => write!(f, "{color}"),
            Point(point) => write!(f, "{},{}", point.position.x, point.position.y),
            Null | Tile(_) | Entity(_) | Array(_) | Struct(_) => Ok(()),
        }))
    }
}

/// A cell that a field points at.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Point {
    /// The cell, in the layer of the entity that has the field.
    pub cell: Cell,
    /// The middle of that cell, in level pixels.
    pub position: Vec2,
}

/// The values of an array field.
#[derive(Clone, Copy)]
pub struct Array<'a>(Fields<'a>);

impl<'a> Array<'a> {
    /// Every element, nulls included.
    pub fn iter(self) -> impl ExactSizeIterator<Item = Value<'a>> + Clone {
        self.0.iter().map(Field::value)
    }
}

/// The entity that a field refers to. It knows where that is, with no other level open.
#[derive(Clone, Copy)]
pub struct EntityRef<'a> {
    pool: &'a Pool<'a>,
    stored: &'a StoredReference,
}

impl<'a> EntityRef<'a> {
    /// The entity's id.
    pub fn id(self) -> Id {
        Id::hashed(self.id_text())
    }

    /// The editor's spelling of that id.
    pub fn id_text(self) -> &'a str {
        self.pool.text(self.stored.id)
    }

    /// The level that holds the entity, or `None` if it has been deleted.
    pub fn level(self) -> Option<Id> {
        Some(self.stored.level).filter(|&level| level != Id::default())
    }

    /// The entity's type. Empty if it has been deleted.
    pub fn name(self) -> &'a str {
        self.pool.text(self.stored.name)
    }

    /// The entity's pivot, in the pixels of its own level.
    pub fn position(self) -> Vec2 {
        self.stored.position
    }

    /// The whole entity, if `level` is the one that holds it.
    pub fn in_level<'l>(self, level: &'l Level<'_>) -> Option<Entity<'l>> {
        level.entity(self.id())
    }
}

/// A type that a field can be read as.
pub trait FromValue<'a>: Sized {
    /// The value, if it is of this type and fits.
    fn from_value(value: Value<'a>) -> Option<Self>;
}

impl<'a> FromValue<'a> for Value<'a> {
    fn from_value(value: Self) -> Option<Self> {
        Some(value)
    }
}

macro_rules! from_value {
    ($($type:ty { $($pattern:pat => $result:expr),+ })*) => {$(
        impl<'a> FromValue<'a> for $type {
            fn from_value(value: Value<'a>) -> Option<Self> {
                match value {
                    $($pattern => $result,)+
                    _ => None,
                }
            }
        }
    )*};
}

macro_rules! integers_from_value {
    ($($integer:ty),*) => {
        from_value! { $($integer { Value::Int(value) => value.try_into().ok() })* }
    };
}
integers_from_value!(i8, i16, i32, isize, u8, u16, u32, u64, usize);

from_value! {
    bool { Value::Bool(value) => Some(value) }
    i64 { Value::Int(value) => Some(value) }
    f64 { Value::Float(value) => Some(value), Value::Int(value) => Some(value as f64) }
    f32 { Value::Float(value) => Some(value as f32), Value::Int(value) => Some(value as f32) }
    &'a str { Value::String(text) | Value::File(text) | Value::Enum(text) => Some(text) }
    Color { Value::Color(color) => Some(color) }
    Point { Value::Point(point) => Some(point) }
    Vec2 { Value::Point(point) => Some(point.position) }
    TileRect { Value::Tile(tile) => Some(tile) }
    EntityRef<'a> { Value::Entity(entity) => Some(entity) }
    Array<'a> { Value::Array(array) => Some(array) }
    Fields<'a> { Value::Struct(fields) => Some(fields) }
}

impl fmt::Debug for Fields<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Shown::print(Value::Struct(*self), f)
    }
}

impl fmt::Debug for Array<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Shown::print(Value::Array(*self), f)
    }
}

impl fmt::Debug for Field<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?} ({}): {:?}", self.name(), self.type_name(), self.value())
    }
}

/// Prints a value with its members. It stops at a depth and at a count, because a pack may nest
/// members deeper than the stack allows, and share them between owners.
struct Shown<'a, 'b> {
    value: Value<'a>,
    depth: u8,
    values_left: &'b core::cell::Cell<u16>,
}

impl Shown<'_, '_> {
    const DEEPEST: u8 = 8;
    const MOST_VALUES: u16 = 256;

    fn print(value: Value<'_>, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&Shown { value, depth: 0, values_left: &Self::MOST_VALUES.into() }, f)
    }
}

impl fmt::Debug for Shown<'_, '_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Value::Struct(members) | Value::Array(Array(members))) = self.value else {
            return self.value.fmt(f);
        };
        let (values_left, mut is_whole) = (self.values_left, true);
        let shown = members.iter().map_while(|field| {
            is_whole = self.depth < Self::DEEPEST && values_left.get() > 0;
            values_left.update(|left| left.saturating_sub(1));
            let member = Shown { value: field.value(), depth: self.depth + 1, values_left };
            is_whole.then_some((field.name(), member))
        });
        if let Value::Struct(_) = self.value {
            let mut map = f.debug_map();
            map.entries(shown);
            if is_whole { map.finish() } else { map.finish_non_exhaustive() }
        } else {
            let mut list = f.debug_list();
            list.entries(shown.map(|(_, member)| member));
            if is_whole { list.finish() } else { list.finish_non_exhaustive() }
        }
    }
}

debug_as!(EntityRef, id_text);
