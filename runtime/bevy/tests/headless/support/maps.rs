//! Small projects that a test writes out in full.

use std::path::Path;

use bevy_levelpack::LevelPack;
use levelpack_compiler::Compiler;

use super::Project;

/// The first file is the project. It may use the example's art as `sheet.png` and `sprites.png`.
pub fn pack(files: &[(&str, &str)]) -> LevelPack {
    let path = |name: &str| Path::new("unsaved").join(name);
    let compiler = Compiler::new(path(files[0].0))
        .file(path("sheet.png"), Project::default().read("art/terrain.png"))
        .file(path("sprites.png"), Project::default().read("art/sprites.png"));
    let compiler = files.iter().fold(compiler, |all, (name, text)| all.file(path(name), *text));
    LevelPack::new(compiler.compile().unwrap().open().unwrap()).unwrap()
}

/// A map of two cells.
pub fn tiled(attributes: &str, layers: &str) -> String {
    tiled_with(&format!(r#"{attributes} width="2" height="1""#), "", layers)
}

/// `tiles` goes inside the tileset.
pub fn tiled_with(attributes: &str, tiles: &str, layers: &str) -> String {
    format!(
        r#"<map {attributes} tilewidth="16" tileheight="16">
        <tileset firstgid="1" name="s" tilewidth="16" tileheight="16"><image source="sheet.png"/>{tiles}</tileset>
        {layers}</map>"#
    )
}

pub fn tiles(attributes: &str, csv: &str) -> String {
    format!(r#"<layer name="Tiles" {attributes}><data encoding="csv">{csv}</data></layer>"#)
}
