//! Lowers custom fields.

use levelpack::{Cell, Lattice};
use serde::Deserialize;
use serde_json::Value as Json;

use super::{Lowering, json};
use crate::diagnostic::{Code, Diagnostic, Place};
use crate::front::hex_color;
use crate::model::{Field, FieldDef, FieldType, Value};

pub(super) fn definition(def: json::FieldDef) -> FieldDef {
    let (element, is_array) = parse_type(&def.type_name);
    let nullable = def.can_be_null.unwrap_or(true);
    FieldDef { name: def.identifier, type_name: def.type_name, element, is_array, nullable }
}

/// The type of a value or of an array's elements, and whether it is an array.
fn parse_type(name: &str) -> (Option<FieldType>, bool) {
    let inner = name.strip_prefix("Array<").and_then(|rest| rest.strip_suffix('>'));
    let element = match inner.unwrap_or(name) {
        "Int" => Some(FieldType::Int),
        "Float" => Some(FieldType::Float),
        "Bool" => Some(FieldType::Bool),
        "String" | "Multilines" => Some(FieldType::String),
        "Color" => Some(FieldType::Color),
        "FilePath" => Some(FieldType::File),
        "Point" => Some(FieldType::Point),
        "Tile" => Some(FieldType::Tile),
        "EntityRef" => Some(FieldType::Entity),
        other => match other.split_once('.') {
            Some(("LocalEnum" | "ExternEnum", name)) => Some(FieldType::Enum(name.to_owned())),
            _ => None,
        },
    };
    (element, inner.is_some())
}

/// The editor writes some texts, such as `2.5f`, as numbers.
pub(super) fn text(value: Json) -> Option<String> {
    match value {
        Json::String(text) => Some(text),
        Json::Number(number) => Some(number.to_string()),
        _ => None,
    }
}

impl Lowering<'_> {
    /// `lattice` is that of the owner's layer, which points are cells of.
    pub(super) fn fields(
        &mut self,
        fields: Vec<json::Field>,
        lattice: &Lattice,
        owner: impl Fn() -> Place,
    ) -> Vec<Field> {
        let lower = |field: json::Field| {
            let place = || owner().named("field", &field.identifier);
            let (element, is_array) = parse_type(&field.type_name);
            let mut single = |value: Json| {
                if value.is_null() {
                    return Value::Null;
                }
                let lowered = element.as_ref().and_then(|kind| self.value(kind, value, lattice));
                if let Some(Value::Tile(tile)) = lowered {
                    self.check_tile_rect(tile, place);
                }
                lowered.unwrap_or_else(|| {
                    let message = format!("the value is no usable {}; using null", field.type_name);
                    let warning = Diagnostic::warning(Code::InvalidField, &place(), message);
                    self.problems.push(warning.help("set it again in the editor"));
                    Value::Null
                })
            };
            let value = match field.value {
                Json::Array(values) if is_array => {
                    Value::Array(values.into_iter().map(single).collect())
                }
                value => single(value),
            };
            Field::new(field.identifier, field.type_name, value)
        };
        fields.into_iter().map(lower).collect()
    }

    fn value(&self, kind: &FieldType, mut value: Json, lattice: &Lattice) -> Option<Value> {
        let whole = |value: &Json| {
            let rounded = || value.as_f64().map(|number| number as i64);
            value
                .as_i64()
                .or_else(|| rounded().filter(|&whole| value.as_f64() == Some(whole as f64)))
        };
        Some(match kind {
            FieldType::Bool => Value::Bool(value.as_bool()?),
            FieldType::Int => Value::Int(whole(&value)?),
            FieldType::Float => Value::Float(value.as_f64()?),
            FieldType::String => Value::String(text(value)?),
            FieldType::Enum(_) => Value::Enum(text(value)?),
            FieldType::Color => Value::Color(hex_color(value.as_str()?)?),
            FieldType::File => match value.as_str()? {
                "" => Value::Null,
                written => Value::File(self.uids.project.sibling(written)),
            },
            FieldType::Point => {
                let coordinate = |key: &str| whole(value.get(key)?)?.try_into().ok();
                let cell = Cell::new(coordinate("cx")?, coordinate("cy")?);
                Value::Point(cell, lattice.cell_rect(cell).center())
            }
            FieldType::Tile => Value::Tile(
                self.uids.tile_rect(&json::TilesetRect::deserialize(value).ok()?, None)?,
            ),
            FieldType::Entity => Value::Entity(text(value.get_mut("entityIid")?.take())?),
            FieldType::Class(_) | FieldType::Any => return None,
        })
    }
}
