//! Stylegrounds, against the editor's formula: in the world, with y up and in tiles, an image's
//! lower-left corner is at `position + speed * t + camera * (1 - scroll)`.

use levelpack::LayerKind;
use serde_json::{Value, json};

use super::{holding, map, one_room, properties, with};
use crate::support::{Sandbox, coordinates_image};

fn styleground(id: &str, pairs: &[(&str, &str)]) -> Value {
    json!({"id": id, "name": id, "texture": "Textures/sky.png", "properties": properties(pairs)})
}

fn under_sky(map: Value, stylegrounds: Value) -> Sandbox {
    let sandbox = holding(&with(map, json!({"stylegrounds": stylegrounds})));
    sandbox.write_image("Textures/sky.png", &coordinates_image(32, 16));
    sandbox
}

#[test]
fn an_image_lies_where_the_formula_says() {
    let pairs = [
        ("x", "3"),
        ("y", " 1.5E0 "),
        ("speedX", "-1"),
        ("speedY", "0.25"),
        ("loopX", "False"),
        ("loopY", "false"),
    ];
    let sky = with(styleground("sky", &pairs), json!({"scrollX": 0.5, "scrollY": 0.25}));
    let room = one_room(json!({"x": 4, "y": 2, "width": 8, "height": 8}));
    let sandbox = under_sky(room, json!([sky]));
    sandbox.build("a.map.json", "").ok();
    // The camera is at (8, 6). After 2 s the corner is at (3 - 2 + 4, 1.5 + 0.5 + 4.5), which is
    // 16 pixels from the room's left edge and 56 from its top.
    let picture = sandbox.render("--camera 64,64 --view 128x128 --time 2");
    assert_eq!(picture[(16, 55)].0, [0, 15, 200, 255]);
    assert_eq!(picture[(47, 40)].0, [31, 0, 200, 255]);
    assert_eq!(picture.pixels().filter(|pixel| pixel[3] > 0).count(), 32 * 16);
}

#[test]
fn an_image_repeats_flipped_and_tinted_even_far_from_the_origin() {
    let sky = with(styleground("sky", &[("flipX", "True")]), json!({"color": "Yellow"}));
    for x in [1, 100_001] {
        let sandbox = under_sky(one_room(json!({"x": x})), json!([sky]));
        sandbox.build("a.map.json", "").ok();
        let picture = sandbox.render("--camera 32,24 --view 64x48");
        assert_eq!([picture[(0, 0)].0, picture[(16, 47)].0], [[15, 0, 0, 255], [31, 15, 0, 255]]);
    }
}

#[test]
fn groups_and_filters_decide_the_layers_of_each_room() {
    let group = |id, pairs| with(styleground(id, pairs), json!({"type": "group"}));
    let stylegrounds = json!([
        with(styleground("fog", &[("roomFilter", "*a*e_?")]), json!({"layer": 4})),
        styleground("inner", &[("parentId", "caves"), ("alpha", "0.5")]),
        styleground("first", &[("roomFilter", " , !cave_?")]),
        group("caves", &[("roomFilter", "cave*, !*2"), ("alpha", "0.5"), ("visible", "False")]),
        styleground("last", &[]),
        {"id": "no texture"},
    ]);
    let rooms = ["cave_1", "cave_2", "Cave_10"].map(|name| json!({"id": name, "name": name}));
    let pack = under_sky(map(json!(rooms)), stylegrounds).pack("a.map.json");
    let mut orders = Vec::new();
    for (room, expected) in [
        ("cave_1", "inner last ...... fog"),
        ("cave_2", "last ...... fog"),
        ("Cave_10", "first last ......"),
    ] {
        let level = pack.level(room).unwrap();
        let names =
            level.layers().map(|own| if own.kind() == LayerKind::Image { own.name() } else { "." });
        assert_eq!(names.collect::<String>(), expected.replace(' ', ""));
        orders.push(["last", "ForegroundTiles"].map(|name| level.layer(name).unwrap().order()));
    }
    assert!(orders.iter().all(|own| *own == orders[0]));
    let level = pack.level("cave_1").unwrap();
    let inner = level.layer("inner").unwrap();
    assert_eq!((inner.opacity(), inner.is_visible()), (0.25, false));
}
