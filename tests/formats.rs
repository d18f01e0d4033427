//! One small level, written for each editor, gives a game the same collision.

use levelpack::{CollisionKind, Level, Rect, Vec2};
use serde_json::json;

use crate::support::Sandbox;
use crate::support::ldtk::Ldtk;

/// It has a hole, a corner contact, and no symmetry that could hide a flip.
const ROWS: [&str; 5] = ["111..1", "1.1.1.", "111...", "1.....", "111111"];

fn solid(level: &Level) -> (Vec<Rect>, Vec<Vec<Vec2>>) {
    let groups: Vec<_> =
        level.collision().groups().filter(|group| group.kind() == CollisionKind::Solid).collect();
    let [group] = groups[..] else { panic!("{groups:?}") };
    (group.rects().collect(), group.outlines().map(|outline| outline.to_vec()).collect())
}

#[test]
fn all_four_formats_give_the_same_shapes_and_outlines() {
    let cells: Vec<u32> = ROWS.concat().chars().map(|cell| u32::from(cell == '1')).collect();
    let sandbox = Sandbox::new();
    Ldtk::from_grid(&ROWS).save(&sandbox);
    sandbox.write("world.levelpack.toml", "[collision.Layer]");

    let filled = (0..)
        .zip(&cells)
        .filter(|&(_, &cell)| cell == 1)
        .map(|(at, _)| json!({"x": at % 6, "y": 4 - at / 6}));
    let room =
        json!({"id": "room", "width": 6, "height": 5, "foreground": filled.collect::<Vec<_>>()});
    sandbox.write(
        "studio.map.json",
        json!({"formatVersion": 2, "tileSize": 16, "layerGroups": [], "rooms": [room]}).to_string(),
    );

    let grids = json!({"ground": vec![1; 30], "objects": vec![0; 30], "marks": cells});
    let map = json!({"format": "tile-map", "version": 4, "tileSize": 16, "size": {"width": 6, "height": 5}, "grids": grids});
    sandbox.write("tile-map.json", map.to_string());

    let csv = cells.iter().map(u32::to_string).collect::<Vec<_>>().join(",");
    let tmx = format!(
        r#"<map orientation="orthogonal" width="6" height="5" tilewidth="16" tileheight="16">
            <tileset firstgid="1" name="Tiles" tilewidth="16" tileheight="16" tilecount="16" columns="4">
              <image source="tiles.png" width="64" height="64"/>
              <tile id="0"><objectgroup><object id="1" x="0" y="0" width="16" height="16"/></objectgroup></tile>
            </tileset>
            <layer name="Layer" width="6" height="5"><data encoding="csv">{csv}</data></layer>
          </map>"#
    );
    sandbox.write("tiled.tmx", tmx);

    let files = ["world.ldtk", "studio.map.json", "tile-map.json", "tiled.tmx"];
    let found = files.map(|file| solid(&sandbox.pack(file).first_level().unwrap()));
    let (rects, outlines) = &found[0];
    // The ring takes four, of which one runs on down; the floor and the two loose cells take one each.
    assert_eq!((rects.len(), outlines.len()), (7, 4));
    assert_eq!(rects.iter().map(|rect| rect.width * rect.height).sum::<f32>(), 17.0 * 256.0);
    assert!(found.iter().all(|other| *other == found[0]), "{found:#?}");
}
