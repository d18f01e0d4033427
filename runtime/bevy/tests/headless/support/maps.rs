//! Small projects that a test writes out in full.

use std::path::Path;

use bevy_levelpack::LevelPack;
use levelpack_compiler::Compiler;

use super::Project;

/// The first file is the project. It may use the example's art as `sheet.png` and `sprites.png`.
pub fn pack(files: &[(&str, &str)]) -> LevelPack {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, bytes: &[u8]| std::fs::write(folder.path().join(name), bytes).unwrap();
    write("sheet.png", &Project::default().read("art/terrain.png"));
    write("sprites.png", &Project::default().read("art/sprites.png"));
    files.iter().for_each(|(name, text)| write(name, text.as_bytes()));
    let compiler = Compiler::new(folder.path().join(files[0].0));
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

/// The top-down example's glade, with more settings.
pub fn top_down(settings: &str) -> LevelPack {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples/top-down/maps");
    let settings = std::fs::read_to_string(folder.join("levelpack.toml")).unwrap() + settings;
    let compiler =
        Compiler::new(folder.join("glade.tmx")).file(folder.join("levelpack.toml"), settings);
    LevelPack::new(compiler.compile().unwrap().open().unwrap()).unwrap()
}
