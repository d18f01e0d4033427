//! The editor's enums.

use std::collections::HashSet;
use std::fmt::{self, Write};

use super::{ANY_NAMES, Case, Code, Names, OPTION, Project};
use crate::model::EnumDef;

pub(super) fn write(code: &mut Code, project: &Project) -> fmt::Result {
    writeln!(code, "/// The editor's enums.\n{ANY_NAMES}\npub mod enums {{")?;
    let mut seen = HashSet::new();
    for def in project.definitions.enums.iter().filter(|def| seen.insert(&def.name)) {
        write_enum(code, def, &project.enums[&*def.name])?;
    }
    writeln!(code, "}}")
}

fn write_enum(code: &mut Code, def: &EnumDef, enum_name: &str) -> fmt::Result {
    let (mut names, mut seen) = (Names::new(Case::Type, &["Unknown"]), HashSet::new());
    let values = def.values.iter().filter(|value| seen.insert(&value.name));
    let values: Vec<_> = values.map(|value| (&value.name, names.claim(&value.name))).collect();
    code.doc(format_args!("The enum `{:?}`.", def.name))?;
    writeln!(
        code,
        "#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]\npub enum {enum_name} {{"
    )?;
    for (name, variant) in &values {
        code.doc(format_args!("`{name:?}`"))?;
        writeln!(code, "{variant},")?;
        code.expect(
            "EnumValue",
            format_args!("{name:?} of enum {:?}", def.name),
            format_args!("{:?}, {name:?}", def.name),
        );
    }
    let all: String = values.iter().map(|(_, variant)| format!("Self::{variant},")).collect();
    let names: String = values.iter().map(|(name, _)| format!("{name:?},")).collect();
    let count = values.len();
    write!(
        code,
        "/// None of the others: a value that the enum has lost or gained, or a required one left unset.
            Unknown,
        }}
        impl {enum_name} {{
            /// Every value, in the editor's order.
            pub const ALL_VALUES: [Self; {count}] = [{all}];
            const ALL_NAMES: [&'static str; {count}] = [{names}];
            /// The name in the editor.
            #[must_use]
            pub fn name(self) -> {OPTION}<&'static str> {{ Self::ALL_NAMES.get(self as usize).copied() }}
            /// The value with this name in the editor.
            #[must_use]
            pub fn from_name(name: &str) -> Self {{
                Self::ALL_VALUES.into_iter().find(|value| value.name() == {OPTION}::Some(name)).unwrap_or(Self::Unknown)
            }}
        }}
        impl ::levelpack::FromValue<'_> for {enum_name} {{
            fn from_value(value: ::levelpack::Value<'_>) -> {OPTION}<Self> {{ value.to().map(Self::from_name) }}
        }}"
    )
}
