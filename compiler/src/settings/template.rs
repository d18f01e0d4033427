//! The levelpack.toml that `levelpack init` writes.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::{self, Write};

use levelpack::LayerKind;

use crate::model::{Definitions, LayerDef};

const HEAD: &str = r#"## Settings for levelpack. Remove the `# ` from the lines that you want.
## Paths are relative to the project's folder.

## Or "external", to keep the image files beside the pack.
# textures = "embedded"
## Or "smooth".
# filter = "nearest"
# atlas_size = 2048
# compress = false
## Maps and folders that a scan leaves out.
# exclude = ["drafts", "test_*"]
## Codes of warnings that are neither printed nor denied.
# allow_warnings = ["built-in-art"]
"#;

/// Lines that start with one `#` are settings, which work once that is removed. `marks` has
/// those that each layer definition holds.
pub(crate) fn template(definitions: &Definitions, marks: &[BTreeSet<String>]) -> String {
    let mut text = HEAD.to_owned();
    write_tables(&mut text, definitions, marks).expect("strings grow");
    text
}

fn write_tables(
    text: &mut String,
    definitions: &Definitions,
    marks: &[BTreeSet<String>],
) -> fmt::Result {
    let mut seen = BTreeSet::new();
    for layer in definitions.layers.iter().filter(|layer| seen.insert(&layer.name)) {
        writeln!(text, "\n# [layers.{}]\n# draw = true", key(&layer.name))?;
        let namesakes =
            definitions.layers.iter().zip(marks).filter(|(own, _)| own.name == layer.name);
        write_collision(text, layer, namesakes.flat_map(|(_, marks)| marks).collect())?;
    }
    if !definitions.entities.is_empty() {
        text.push_str("\n## `make` is auto, component, code, rectangle or skip.\n");
        text.push_str("## An entity can also have `component`, and `script` or `no_script`.\n");
    }
    let mut seen = BTreeSet::new();
    for entity in definitions.entities.iter().filter(|entity| seen.insert(&entity.name)) {
        writeln!(text, "# [entities.{}]\n# make = \"auto\"", key(&entity.name))?;
    }
    Ok(())
}

fn write_collision(text: &mut String, layer: &LayerDef, marks: BTreeSet<&String>) -> fmt::Result {
    let things = match layer.kind {
        LayerKind::Entities => "objects",
        LayerKind::Grid | LayerKind::Tiles | LayerKind::AutoTiles => "tiles",
        _ => return Ok(()),
    };
    writeln!(text)?;
    write_marks(text, things, marks)?;
    let values = layer.values.iter().map(|value| match &*value.name {
        "" => value.value.to_string(),
        name => quoted(name),
    });
    let (values, table) = (Vec::from_iter(values).join(", "), key(&layer.name));
    if layer.collision.is_some() {
        writeln!(
            text,
            "## The editor already says what collides here. A list of `solid` would replace that."
        )?;
        if !values.is_empty() {
            writeln!(text, "## Values: {values}")?;
        }
        return writeln!(text, "# [collision.{table}]\n# friction = 0.5");
    }
    if layer.kind != LayerKind::Grid {
        writeln!(
            text,
            "## List what is solid, or leave the list out to make all its {things} solid."
        )?;
        return writeln!(text, "# [collision.{table}]\n# solid = []");
    }
    writeln!(
        text,
        "## Move each value to its list. A slope is `name = \"bottom_right\"`, or another corner."
    )?;
    writeln!(text, "# [collision.{table}]\n# solid = [{values}]")?;
    writeln!(
        text,
        "# one_way = []\n# areas = []\n# separate = []\n# slopes = {{}}\n# friction = 0.5"
    )
}

/// One line for the names, and one for each property.
fn write_marks(text: &mut String, things: &str, marks: BTreeSet<&String>) -> fmt::Result {
    let mut lines = BTreeMap::<Option<&str>, Vec<String>>::new();
    for mark in marks {
        lines.entry(mark.split_once('=').map(|(name, _)| name)).or_default().push(quoted(mark));
    }
    if !lines.is_empty() {
        writeln!(
            text,
            "## `solid`, `one_way`, `areas`, `separate` and `slopes` can pick its {things} by:"
        )?;
    }
    lines.into_iter().try_for_each(|(property, mut all)| {
        let most = if property.is_some() { 8 } else { 40 };
        if all.len() > most {
            let more = all.drain(most..).len();
            all.push(format!("and {more} more"));
        }
        writeln!(text, "##   {}", all.join(", "))
    })
}

fn key(name: &str) -> String {
    let is_bare = |letter: char| letter.is_ascii_alphanumeric() || matches!(letter, '_' | '-');
    if !name.is_empty() && name.chars().all(is_bare) { name.to_owned() } else { quoted(name) }
}

/// JSON's escapes are also TOML's, but TOML wants one more character escaped.
fn quoted(name: &str) -> String {
    serde_json::Value::from(name).to_string().replace('\u{7f}', "\\u007f")
}
