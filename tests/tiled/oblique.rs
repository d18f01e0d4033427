//! Oblique maps. Tiled puts the point at column x and row y at
//! (x * tilewidth + y * skewx, y * tileheight + x * skewy), and a tile on its cell's bottom-left corner.

use levelpack::{Arrangement, Cell, Vec2};
use serde_json::json;

use super::{level, map, object_layer, sandbox, source_at, tile_layer};

fn oblique(skew: [i32; 2], content: &str) -> String {
    let attributes = format!(r#""oblique" skewx="{}" skewy="{}""#, skew[0], skew[1]);
    map(2, 2, content).replace(r#""orthogonal""#, &attributes)
}

#[test]
fn tiles_stand_on_the_corners_of_skewed_cells() {
    let sandbox = sandbox();
    let level = level(&sandbox, &oblique([-3, 2], &tile_layer("1,2,3,4")));
    assert_eq!([&level["position"], &level["size"]], [&json!([-6, 0]), &json!([22, 20])]);
    let picture = sandbox.render("");
    let corners = [(3, 0), (11, 2), (0, 8), (8, 10)].map(|(x, y)| source_at(&picture, x, y));
    assert_eq!(corners, [[0, 0], [8, 0], [16, 0], [24, 0]].map(Some));
}

#[test]
fn a_point_is_in_the_cell_whose_parallelogram_holds_it() {
    let sandbox = sandbox();
    level(&sandbox, &oblique([20, -3], &tile_layer("1,2,3,4")));
    let level = sandbox.pack("map.tmx").first_level().unwrap();
    let lattice = level.layers().next().unwrap().lattice();
    assert_eq!(
        (lattice.arrangement(), lattice.skew()),
        (Arrangement::Oblique, Vec2::new(20.0, -3.0))
    );
    for (column, row) in [(0, 0), (1, 0), (0, 1), (-2, 3)] {
        let cell = Cell::new(column, row);
        assert_eq!(lattice.cell_at(lattice.cell_rect(cell).center()), cell);
        for (across, down) in [(0.05, 0.05), (0.95, 0.05), (0.05, 0.95), (0.95, 0.95)] {
            let (x, y) = (column as f32 + across, row as f32 + down);
            let point = Vec2::new(x * 8.0 + y * 20.0, y * 8.0 - x * 3.0 + 6.0);
            assert_eq!(lattice.cell_at(point), cell);
        }
    }
}

#[test]
fn objects_and_solid_cells_are_skewed() {
    let sandbox = sandbox();
    let objects = r#"<object id="1" x="8" y="8" width="4" height="4"/><object id="2" gid="1" x="0" y="16" width="8" height="8"/>"#;
    sandbox.write("levelpack.toml", "[collision.Tiles]");
    let level =
        level(&sandbox, &oblique([4, 0], &(tile_layer("0,1,0,0") + &object_layer(objects))));
    let entities = &level["layers"][1]["entities"];
    assert_eq!(entities[0]["points"], json!([[12, 8], [16, 8], [18, 12], [14, 12]]));
    assert_eq!(source_at(&sandbox.render(""), 8, 8), Some([0, 0]));
    let outline = level["collision"][0]["outlines"][0].as_array().unwrap();
    let corners = [[8, 0], [16, 0], [20, 8], [12, 8]];
    assert!(outline.len() == 4 && corners.iter().all(|corner| outline.contains(&json!(corner))));
}

#[test]
fn a_skew_that_flattens_the_cells_is_refused() {
    let sandbox = sandbox();
    sandbox.write("map.tmx", oblique([8, 8], ""));
    sandbox.build("map.tmx", "").fails_with(&["a skew of 8 by 8"]);
}
