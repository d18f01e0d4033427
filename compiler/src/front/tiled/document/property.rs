//! Custom properties, before their types are applied.

use serde::Deserialize;
use serde_json::Value as Json;
use smol_str::SmolStr;

#[derive(Debug, Default, Deserialize, PartialEq, Eq, Hash)]
#[serde(default)]
pub(crate) struct Property {
    pub(crate) name: SmolStr,
    /// Empty for a member of a class in JSON, whose type only the project knows.
    #[serde(rename = "type")]
    pub(crate) kind: String,
    /// The name of its class or enum.
    #[serde(alias = "propertyType")]
    pub(crate) propertytype: String,
    #[serde(alias = "default")]
    pub(crate) value: Written,
}

#[derive(Debug, Default, Deserialize, PartialEq, Eq, Hash)]
#[serde(from = "Json")]
pub(crate) enum Written {
    #[default]
    Nothing,
    /// As text, which is all that XML has, and the type that JSON's own syntax gives it.
    Plain(String, TypeName),
    Members(Vec<Property>),
    Items(Vec<Property>),
}

type TypeName = &'static str;

impl Written {
    /// The type of a value that states none.
    pub(crate) fn evident_kind(&self) -> TypeName {
        match self {
            Self::Plain(_, kind) => kind,
            Self::Members(_) => "class",
            Self::Items(_) => "list",
            Self::Nothing => "string",
        }
    }
}

impl From<Json> for Written {
    fn from(json: Json) -> Self {
        match json {
            Json::Null => Self::Nothing,
            Json::Bool(value) => Self::Plain(value.to_string(), "bool"),
            Json::Number(value) => {
                Self::Plain(value.to_string(), if value.is_i64() { "int" } else { "float" })
            }
            Json::String(text) => Self::Plain(text, "string"),
            Json::Array(items) => Self::Items(items.into_iter().map(item).collect()),
            Json::Object(members) => {
                let member =
                    |(name, value): (String, _)| Property { name: name.into(), ..untyped(value) };
                Self::Members(members.into_iter().map(member).collect())
            }
        }
    }
}

/// An item of a list is written as a property without a name.
fn item(mut json: Json) -> Property {
    let text = |key: &str| json[key].as_str().unwrap_or_default().to_owned();
    // Maps spell the key in lower case, and projects do not.
    let (kind, propertytype) = (text("type"), text("propertytype") + &text("propertyType"));
    match json.get_mut("value").filter(|_| !kind.is_empty()) {
        Some(value) => Property { kind, propertytype, ..untyped(value.take()) },
        None => untyped(json),
    }
}

fn untyped(json: Json) -> Property {
    Property { value: json.into(), ..Property::default() }
}
