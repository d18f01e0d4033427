//! Tiled maps. Expected values come from Tiled's own programs, or are worked out by hand.

mod bad_input;
mod collision;
mod collision_picks;
mod collision_seams;
mod comparison;
mod corpus;
mod images;
mod layers;
mod objects;
mod oblique;
mod properties;
mod rasterizer;
mod scale;
mod spellings;
mod tiles;
mod tolerated;
mod worlds;

use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

use crate::support::{Output, Sandbox, can_run, coordinates_image, files_under};

/// Four by four tiles of 8 pixels.
const SHEET: &str = r#"name="sheet" tilewidth="8" tileheight="8""#;
const SHEET_IMAGE: &str = r#"<image source="sheet.png" width="32" height="32"/>"#;

/// Holds `sheet.png`, and `sheet.tsx` that cuts it up.
fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write_image("sheet.png", &coordinates_image(32, 32));
    write_sheet(&sandbox, "", "");
    // Keeps the search for a project inside.
    sandbox.write(".git", "");
    sandbox
}

fn write_sheet(sandbox: &Sandbox, attributes: &str, content: &str) {
    sandbox.write(
        "sheet.tsx",
        format!("<tileset {SHEET} {attributes}>{SHEET_IMAGE}{content}</tileset>"),
    );
}

/// An orthogonal map of 8-pixel cells that uses `sheet.tsx`.
fn map(width: u32, height: u32, content: &str) -> String {
    format!(
        r#"<map orientation="orthogonal" width="{width}" height="{height}" tilewidth="8" tileheight="8">
<tileset firstgid="1" source="sheet.tsx"/>
{content}
</map>"#
    )
}

/// A layer of the map's size.
fn tile_layer(csv: &str) -> String {
    format!(r#"<layer name="Tiles"><data encoding="csv">{csv}</data></layer>"#)
}

fn object_layer(objects: &str) -> String {
    format!(r#"<objectgroup name="Things" draworder="index">{objects}</objectgroup>"#)
}

/// Builds a map into `out.lpk`, with no warning, and gives the dump of its level.
#[track_caller]
fn level(sandbox: &Sandbox, map: &str) -> Value {
    sandbox.write("map.tmx", map);
    sandbox.dump("map.tmx", "--deny-warnings")["worlds"][0]["levels"][0].take()
}

/// One key of each element of a list.
fn each(list: &Value, key: &str) -> Value {
    list.as_array().unwrap().iter().map(|element| element[key].clone()).collect()
}

/// Which pixel of a `coordinates_image` is drawn at a point, if any is.
fn source_at(image: &image::RgbaImage, x: u32, y: u32) -> Option<[u8; 2]> {
    let [r, g, _, a] = image[(x, y)].0;
    (a > 0).then_some([r, g])
}

/// One of Tiled's programs, with its settings kept inside the sandbox.
fn program(name: &str, sandbox: &Sandbox) -> Command {
    let mut command = Command::new(name);
    command.current_dir(sandbox.path("")).env("QT_QPA_PLATFORM", "offscreen");
    for variable in ["HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_RUNTIME_DIR"] {
        command.env(variable, sandbox.path(""));
    }
    command
}

fn has_program(name: &str) -> bool {
    can_run(program(name, &Sandbox::new()).arg("--version"))
}

fn export_as_json(sandbox: &Sandbox, map: &Path, to: &Path, options: &[&str]) {
    Output::of(
        program("tiled", sandbox).args(["--export-map", "json"]).args(options).arg(map).arg(to),
    )
    .ok();
}

fn maps_under(folder: &Path) -> Vec<PathBuf> {
    let is_map = |file: &PathBuf| {
        file.extension().is_some_and(|own| own == "tmx" || own == "tmj" || own == "json")
    };
    files_under(folder).into_iter().filter(is_map).collect()
}
