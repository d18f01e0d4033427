//! Small Tiled files for the tests of scans.

use serde_json::{Value, json};

use crate::support::{Sandbox, coordinates_image};

/// Holds `in/sheet.png`. The `.git` keeps the search for a Tiled project inside.
pub fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(".git", "");
    sandbox.write_image("in/sheet.png", &coordinates_image(32, 32));
    sandbox
}

/// A map of one cell, with a tile layer for each name and gid.
pub fn map(image: &str, rest: &str, layers: &[(&str, u32)]) -> String {
    let layer = |(name, gid): &(&str, u32)| {
        format!(
            r#"<layer name="{name}" width="1" height="1"><data encoding="csv">{gid}</data></layer>"#
        )
    };
    format!(
        r#"<map orientation="orthogonal" width="1" height="1" tilewidth="8" tileheight="8">
<tileset firstgid="1" name="sheet" tilewidth="8" tileheight="8"><image source="{image}" width="32" height="32"/></tileset>
{rest}{}</map>"#,
        layers.iter().map(layer).collect::<String>()
    )
}

/// Writes a map under `in` that shows one tile of the sheet.
pub fn write_level(sandbox: &Sandbox, path: &str, gid: u32) {
    let image = "../".repeat(path.matches('/').count()) + "sheet.png";
    sandbox.write(format!("in/{path}"), map(&image, "", &[("Ground", gid)]));
}

/// The maps side by side.
pub fn world(maps: &[&str]) -> String {
    let listed = |(file, at): (&&str, i32)| json!({"fileName": file, "x": at * 8, "y": 0});
    json!({"maps": maps.iter().zip(0..).map(listed).collect::<Value>()}).to_string()
}

/// The ids of a pack's levels.
pub fn levels(sandbox: &Sandbox, pack: &str) -> Vec<String> {
    let pack = levelpack::Pack::read(sandbox.path(pack)).unwrap();
    pack.levels().map(|level| level.unwrap().id_text().to_owned()).collect()
}
