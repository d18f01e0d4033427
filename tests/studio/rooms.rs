//! What a room's cells and objects become.

use levelpack::Cell;
use serde_json::{Value, json};

use super::{
    FOREGROUND, first_level, group, holding, layer, map, mask, one_room, properties, with,
};

#[test]
fn format_1_gives_the_same_pack() {
    let new = one_room(json!({"foreground": [{"x": 1}], "objects": [{"id": "o"}]}));
    let mut old = with(new.clone(), json!({"formatVersion": 1}));
    old.as_object_mut().unwrap().remove("layerGroups");
    let [old, new] = [old, new].map(|map| holding(&map).pack("a.map.json"));
    assert!(old.as_bytes() == new.as_bytes());
}

#[test]
fn the_spelling_of_a_file_does_not_change_the_pack() {
    let cells = [json!({"material": "é"}), json!({"x": 1, "material": "b", "shape": 2})];
    let sandbox = holding(&one_room(json!({"foreground": cells})));
    let other = one_room(json!({"foreground": [cells[1], cells[0]]}));
    let text = format!("\u{feff}{other:#}\n").replace('\n', "\r\n").replace('é', "\\u00e9");
    sandbox.write("b.json", text);
    assert!(sandbox.pack("a.map.json").as_bytes() == sandbox.pack("b.json").as_bytes());
}

#[test]
fn rooms_with_empty_or_repeated_names_are_found_by_id() {
    let rooms = ["", "twin", "twin"].into_iter().zip(0..);
    let rooms =
        rooms.map(|(name, at)| json!({"id": format!("id{at}"), "name": name, "x": at * 40}));
    let pack = holding(&map(rooms.collect())).pack("a.map.json");
    for at in 0..3 {
        assert_eq!(pack.level(&format!("id{at}")).unwrap().position().x, at as f32 * 640.0);
    }
    holding(&map(json!([]))).build("a.map.json", "").ok();
}

#[test]
fn a_block_joins_the_slopes_that_touch_it() {
    // North, east, south and west of the block, and the shapes that fill the side facing it.
    let sides =
        [([1, 2], 1, [1, 2]), ([2, 1], 4, [1, 3]), ([1, 0], 16, [3, 4]), ([0, 1], 64, [2, 4])];
    // With all four sides joined, a corner is lost only to the slope with no vertex there.
    let corners = [([2, 2], 2, 4), ([2, 0], 8, 2), ([0, 0], 32, 1), ([0, 2], 128, 3)];
    let mask_among = |others: Vec<Value>| {
        let cells = [others, vec![json!({"x": 1, "y": 1})]].concat();
        let pack = holding(&one_room(json!({"foreground": cells}))).pack("a.map.json");
        mask(&pack.first_level().unwrap(), FOREGROUND, 1, 1).unwrap()
    };
    let cell = |[x, y]: [i32; 2], shape: i32| json!({"x": x, "y": y, "shape": shape});
    for shape in 1..=4 {
        let joined: u8 =
            sides.iter().filter(|side| side.2.contains(&shape)).map(|side| side.1).sum();
        assert_eq!(mask_among(sides.map(|side| cell(side.0, shape)).into()), joined);
        let lost = corners.iter().find(|corner| corner.2 == shape).unwrap().1;
        let around = [sides.map(|side| cell(side.0, 0)), corners.map(|own| cell(own.0, shape))];
        assert_eq!(mask_among(around.concat()), 255 - lost);
    }
    assert_eq!(mask_among(vec![json!({"x": 2, "y": 1, "material": "Terrain"})]), 0);
}

#[test]
fn flat_colours_fill_the_same_half_as_the_collision() {
    let cells: Value = (1..=4).map(|shape| json!({"x": shape - 1, "shape": shape})).collect();
    let sandbox = holding(&one_room(json!({"foreground": cells})));
    sandbox.build("a.map.json", "--deny-warnings").ok();
    let (picture, level) = (sandbox.render(""), sandbox.pack("a.map.json").first_level().unwrap());
    let corners = [(2, 13), (13, 13), (2, 2), (13, 2)];
    for (column, (x, y)) in (0..).zip(corners) {
        for (x, y, is_filled) in [(x, y, true), (15 - x, 15 - y, false)] {
            let (x, y) = (column * 16 + x, 32 + y);
            assert_eq!(picture[(x, y)].0 == [0xcb, 0x55, 0x74, 255], is_filled);
            let shapes = level.collision().at([x as f32, y as f32].into(), |_| true);
            assert_eq!(shapes.count() == 1, is_filled);
        }
    }
}

#[test]
fn invisible_walls_merge_with_the_terrain_and_are_not_drawn() {
    let objects = json!([
        {"id": "a", "definition": "invisiblewall", "x": 1},
        {"id": "b", "definition": "InvisibleWall", "x": 2, "layer": 3},
        {"id": "c", "definition": "PORTAL", "x": 3, "layer": 3},
        {"id": "d", "definition": "Portal", "x": 3, "y": 1, "layer": 3},
        {"id": "e", "definition": "InvisibleWall", "y": 2, "scaleX": 0},
    ]);
    let sandbox = holding(&one_room(json!({"foreground": [{}], "objects": objects})));
    sandbox.build("a.map.json", "").ok().says(&[r#"object "e": its scale is 0"#]);
    let room = first_level(sandbox.dump("a.map.json", ""));
    assert_eq!(group(&room, "solid")["rects"], json!([[0, 32, 48, 16]]));
    assert_eq!(group(&room, "portal")["rects"], json!([[48, 32, 16, 16], [48, 16, 16, 16]]));
    assert_eq!(
        group(&room, "portal")["outlines"],
        json!([[[48, 16], [64, 16], [64, 48], [48, 48]]])
    );
    assert!(group(&room, "trigger").is_null());
    assert_eq!(layer(&room, "Entities")["entities"][0]["name"], "InvisibleWall");
    assert_eq!(sandbox.render("").pixels().filter(|pixel| pixel[3] > 0).count(), 256);
}

#[test]
fn a_rotated_wall_collides_where_it_lies() {
    let wall =
        json!({"id": "w", "definition": "InvisibleWall", "y": 1, "width": 4, "rotation": 45});
    let pack = holding(&one_room(json!({"objects": [wall]}))).pack("a.map.json");
    let level = pack.first_level().unwrap();
    let is_solid = |x: f32, y: f32| level.collision().at([x, y].into(), |_| true).count() > 0;
    // It rises to the right, through (32, 24).
    assert!(is_solid(48.0, 8.0) && is_solid(16.0, 40.0) && !is_solid(48.0, 40.0));
}

#[test]
fn members_of_a_hidden_ancestor_are_dropped() {
    let groups = json!([
        {"id": "child", "parentId": "top", "layer": 2},
        {"id": "top", "layer": 2, "visible": false},
        {"id": "shown", "layer": 2},
    ]);
    let objects = json!([{"id": "a", "groupId": "child"}, {"id": "b", "groupId": "shown"}]);
    let map = with(one_room(json!({"objects": objects})), json!({"layerGroups": groups}));
    let room = first_level(holding(&map).dump("a.map.json", ""));
    let [only] = &layer(&room, "Entities")["entities"].as_array().unwrap()[..] else { panic!() };
    assert_eq!((&only["id"], &only["fields"]), (&json!("b"), &json!({"layer_group": "shown"})));
}

#[test]
fn events_are_read_as_the_engine_loaders_read_them() {
    let cases =
        [(" trigger007 ", 7), ("42", 42), ("None", 0), ("", 0), ("Trigger7", 0), ("201", 0)];
    let trigger = |(text, _): (&str, _)| {
        let properties = properties(&[("event", text), ("once", " TRUE ")]);
        json!({"id": format!("<{text}>"), "layer": 3, "properties": properties})
    };
    let sandbox = holding(&one_room(json!({"objects": cases.map(trigger)})));
    let level = sandbox.pack("a.map.json").first_level().unwrap();
    for (at, (entity, (text, event))) in level.entities().zip(cases).enumerate() {
        let fields = entity.fields();
        assert_eq!((fields.get("event"), fields.get("once")), (Some(event), Some(true)));
        assert_eq!(fields.get("legacy_event"), (at >= 4).then_some(text));
    }
}

#[test]
fn settings_pick_materials_by_their_tags() {
    let sandbox = holding(&one_room(json!({"foreground": [{}, {"x": 1, "material": "plank"}]})));
    sandbox.write("levelpack.toml", "[collision.ForegroundTiles]\none_way = [\"plank\"]");
    let room = first_level(sandbox.dump("a.map.json", ""));
    assert_eq!(group(&room, "solid")["rects"], json!([[0, 32, 16, 16]]));
    assert_eq!(group(&room, "one_way")["rects"], json!([[16, 32, 16, 16]]));
    let level = sandbox.pack("a.map.json").first_level().unwrap();
    let tile = level.layer(FOREGROUND).unwrap().tiles_at(Cell::new(1, 2)).next().unwrap();
    assert!(tile.data().unwrap().has_tag("plank"));
}

#[test]
fn slopes_and_invisible_walls_outlast_any_list_but_an_empty_one() {
    let cells = json!([{}, {"x": 1, "material": "plank", "shape": 1}]);
    let wall = json!({"id": "w", "definition": "InvisibleWall", "x": 3});
    let sandbox = holding(&one_room(json!({"foreground": cells, "objects": [wall]})));
    let with = |lists: &str| {
        sandbox.write("levelpack.toml", format!("[collision.ForegroundTiles]\n{lists}"));
        first_level(sandbox.dump("a.map.json", ""))
    };
    let ramp = json!([[[16, 32], [32, 48], [16, 48]]]);
    for (lists, name) in [
        ("solid = ['block', 'slope_bottom_left']", "solid"),
        ("solid = ['block', 'plank']", "solid"),
        ("one_way = ['plank']", "one_way"),
        ("areas = ['slope_bottom_left']", "slope_bottom_left"),
    ] {
        let room = with(lists);
        assert_eq!(group(&room, name)["polygons"], ramp, "{lists}");
        assert_eq!(
            group(&room, "solid")["rects"],
            json!([[0, 32, 16, 16], [48, 32, 16, 16]]),
            "{lists}"
        );
    }
    assert_eq!(with("solid = []")["collision"], json!([]));
}

#[test]
fn a_backdrop_finds_a_room_by_its_id() {
    let sandbox =
        holding(&super::map(json!([{"id": "a", "name": ""}, {"id": "b", "name": "", "x": 40}])));
    sandbox.write_image("sky.png", &crate::support::coordinates_image(4, 4));
    sandbox.write("levelpack.toml", "[[backdrops]]\nimage = 'sky.png'\nlevels = ['b']");
    let pack = sandbox.pack("a.map.json");
    assert_eq!(["a", "b"].map(|id| pack.level(id).unwrap().layer("sky").is_some()), [false, true]);
}
