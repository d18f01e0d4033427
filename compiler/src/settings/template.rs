//! The levelpack.toml that `levelpack init` writes.

use std::collections::BTreeSet;
use std::fmt::{self, Write};

use levelpack::LayerKind;

use super::collision;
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

/// Lines that start with one `#` are settings, which work once that is removed.
pub(crate) fn template(definitions: &Definitions) -> String {
    let mut text = HEAD.to_owned();
    write_tables(&mut text, definitions).expect("strings grow");
    text
}

fn write_tables(text: &mut String, definitions: &Definitions) -> fmt::Result {
    let mut seen = BTreeSet::new();
    for layer in definitions.layers.iter().filter(|layer| seen.insert(&layer.name)) {
        writeln!(text, "\n# [layers.{}]\n# draw = true", key(&layer.name))?;
        write_collision(text, layer, definitions)?;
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

fn write_collision(text: &mut String, layer: &LayerDef, definitions: &Definitions) -> fmt::Result {
    let tags = collision::tags(layer, &definitions.tilesets, &definitions.entities);
    let tags: Vec<_> = tags.into_iter().map(quoted).collect();
    let values = layer.values.iter().map(|value| match &*value.name {
        "" => value.value.to_string(),
        name => quoted(name),
    });
    let values: Vec<_> = values.collect();
    let has_tiles = matches!(layer.kind, LayerKind::Tiles | LayerKind::AutoTiles);
    if layer.kind == LayerKind::Entities && !tags.is_empty() {
        writeln!(text, "\n## Entities can be listed by their types: {}", tags.join(", "))?;
        let solid = if layer.collision.is_some() { "friction = 0.5" } else { "solid = []" };
        return writeln!(text, "# [collision.{}]\n# {solid}", key(&layer.name));
    }
    if layer.kind != LayerKind::Grid && (!has_tiles || tags.is_empty()) {
        return Ok(());
    }
    writeln!(text)?;
    if !tags.is_empty() {
        writeln!(text, "## Tiles can be listed by their tags: {}", tags.join(", "))?;
    }
    if layer.collision.is_some() {
        writeln!(text, "## The editor already says what collides here.")?;
        if !values.is_empty() {
            writeln!(text, "## Values: {}", values.join(", "))?;
        }
        return writeln!(text, "# [collision.{}]\n# friction = 0.5", key(&layer.name));
    }
    writeln!(
        text,
        "## Move each value to its list. A slope is `name = \"bottom_right\"`, or another corner."
    )?;
    writeln!(text, "# [collision.{}]\n# solid = [{}]", key(&layer.name), values.join(", "))?;
    writeln!(
        text,
        "# one_way = []\n# areas = []\n# separate = []\n# slopes = {{}}\n# friction = 0.5"
    )
}

fn key(name: &str) -> String {
    let is_bare = |letter: char| letter.is_ascii_alphanumeric() || matches!(letter, '_' | '-');
    if !name.is_empty() && name.chars().all(is_bare) { name.to_owned() } else { quoted(name) }
}

/// JSON's escapes are also TOML's, but TOML wants one more character escaped.
fn quoted(name: &str) -> String {
    serde_json::Value::from(name).to_string().replace('\u{7f}', "\\u007f")
}
