//! Constants for levels, layers and the values of grids. The first two share their modules with
//! the views of their classes.

use std::collections::HashSet;
use std::fmt::{self, Write};

use levelpack::ClassUse;

use super::{Case, Code, Names, Project, classes};

pub(super) fn write(code: &mut Code, project: &Project) -> fmt::Result {
    let Project { built, definitions, .. } = project;
    writeln!(code, "/// The id of each level.\npub mod levels {{")?;
    let mut names = Names::new(Case::Constant, &[]);
    for (name, id) in &built.levels {
        code.doc(format_args!("`{name:?}`"))?;
        let constant = names.claim(if name.is_empty() { id } else { name });
        writeln!(code, "pub const {constant}: ::levelpack::Id = ::levelpack::Id::of({id:?});")?;
    }
    classes::write_views(code, project, ClassUse::Level)?;

    writeln!(code, "}}\n/// The name of each layer.\npub mod layers {{")?;
    let (mut names, mut seen) = (Names::new(Case::Constant, &[]), HashSet::new());
    let layers: Vec<_> =
        definitions.layers.iter().filter(|layer| seen.insert(&layer.name)).collect();
    for layer in &layers {
        let name = &layer.name;
        code.doc(format_args!("`{name:?}`"))?;
        writeln!(code, "pub const {}: &str = {name:?};", names.claim(name))?;
        if definitions.are_declared {
            code.expect("Layer", format_args!("layer {name:?}"), format_args!("{name:?}"));
        }
    }
    classes::write_views(code, project, ClassUse::Layer)?;

    writeln!(
        code,
        "}}\n/// The values of grids, layer by layer.\n#[allow(clippy::module_inception)]\npub mod values {{"
    )?;
    let mut modules = Names::new(Case::Snake, &[]);
    for layer in layers.iter().filter(|layer| !layer.values.is_empty()) {
        let (owner, mut names) = (&layer.name, Names::new(Case::Constant, &[]));
        code.doc(format_args!("The values of `{owner:?}`."))?;
        writeln!(code, "pub mod {} {{", modules.claim(owner))?;
        for value in &layer.values {
            let (name, number) = (&value.name, value.value);
            let label = if name.is_empty() { format!("value {number}") } else { name.clone() };
            code.doc(format_args!("`{label:?}`"))?;
            writeln!(code, "pub const {}: u32 = {number};", names.claim(&label))?;
            if definitions.are_declared {
                code.expect(
                    "Value",
                    format_args!("{label:?} of layer {owner:?}"),
                    format_args!("{owner:?}, {name:?}, {number}"),
                );
            }
        }
        writeln!(code, "}}")?;
    }
    writeln!(code, "}}")
}
