//! Picking what collides by the marks that authors use, and shapes that stay an entity's.

use levelpack::reload::Changes;
use levelpack::{CollisionKind, Level, Rect, Shape, Vec2};
use serde_json::{Value, json};

use super::collision::{FULL, shaped_tile};
use super::{level, map, object_layer, sandbox, tile_layer, write_sheet};
use crate::support::{Sandbox, shared};

fn flag(name: &str, value: bool) -> String {
    format!(r#"<properties><property name="{name}" type="bool" value="{value}"/></properties>"#)
}

/// The rectangles of each group, by its layer and name.
#[track_caller]
fn rects(sandbox: &Sandbox, settings: &str, map: &str) -> Value {
    sandbox.write("levelpack.toml", settings);
    let groups = level(sandbox, map)["collision"].take();
    let entry = |group: &Value| {
        let [layer, name] = ["layer", "name"].map(|key| group[key].as_str().unwrap());
        (format!("{layer} {name}"), group["rects"].clone())
    };
    groups.as_array().unwrap().iter().map(entry).collect()
}

fn open(sandbox: &Sandbox, settings: &str, map: &str) -> Level<'static> {
    sandbox.write("levelpack.toml", settings);
    sandbox.write("map.tmx", map);
    sandbox.pack("map.tmx").first_level().unwrap()
}

#[test]
fn a_property_picks_tiles_shapes_and_objects_with_the_defaults_of_their_classes() {
    let sandbox = sandbox();
    let member = json!({"name": "collides", "type": "bool", "value": true});
    let class = json!({"id": 1, "name": "Rock", "type": "class", "useAs": ["tile", "object"], "members": [member]});
    sandbox.write("game.tiled-project", json!({"propertyTypes": [class]}).to_string());
    let [yes, no] = [true, false].map(|value| flag("collides", value));
    let shapes = format!(
        r#"<object width="8" height="2">{yes}</object><object y="5" width="8" height="2"/>"#
    );
    let tiles =
        format!(r#"<tile id="0">{yes}</tile><tile id="1">{no}</tile><tile id="2" type="Rock"/>"#);
    write_sheet(&sandbox, "", &(tiles + &shaped_tile(3, "", &shapes)));
    let objects = format!(
        r#"<object id="1" type="Rock" width="3" height="3"/><object id="2" x="9" width="3" height="3">{yes}</object>
        <object id="3" type="Rock" x="20" width="3" height="3">{no}</object>"#
    );
    let map = map(5, 1, &(tile_layer("1,2,3,2,4") + &object_layer(&objects)));
    assert_eq!(
        rects(&sandbox, "[collision.'T*']\nsolid = ['collides=true']", &map),
        json!({
            "Tiles solid": [[0, 0, 8, 8], [16, 0, 8, 8], [32, 0, 8, 2]],
            "Things solid": [[0, 0, 3, 3], [9, 0, 3, 3]],
        })
    );
}

#[test]
fn names_of_objects_classes_of_shapes_and_tiles_of_a_tileset_can_be_listed() {
    let sandbox = sandbox();
    let shapes = r#"<object type="wall" y="4" width="8" height="4"/><object type="sensor" width="8" height="4"/>"#;
    write_sheet(&sandbox, "", &shaped_tile(0, "", shapes));
    let second = r#"<tileset firstgid="17" name="second" tilewidth="8" tileheight="8"><image source="sheet.png"/></tileset>"#;
    let objects = r#"<object id="1" name="wall" width="5" height="5"/><object id="2" name="exit" x="8" width="5" height="5"/>"#;
    let map = map(3, 1, &format!("{second}{}{}", tile_layer("1,2,18"), object_layer(objects)));
    let settings = "[collision.Tiles]\nareas = ['sensor']\none_way = ['second#1']\n[collision.Things]\nsolid = ['exit']";
    assert_eq!(
        rects(&sandbox, settings, &map),
        json!({
            "Tiles solid": [[8, 0, 8, 8], [0, 4, 8, 4]],
            "Tiles one_way": [[16, 0, 8, 8]],
            "Tiles sensor": [[0, 0, 8, 4]],
            "Things solid": [[8, 0, 5, 5]],
        })
    );
    for (settings, phrases) in [
        ("[collision.Things]\nsolid = ['exot']", ["line 2", r#"did you mean "exit""#]),
        ("[collision.Tiles]\nsolid = ['senser']", ["line 2", r#"did you mean "sensor""#]),
        ("[collision.Tiles]\nsolid = ['second#16']", ["line 2", "has 16 tiles"]),
        ("[collision.Tiles]\nsolid = ['secnd#1']", ["line 2", r#"did you mean "second""#]),
        ("[collision.'*solid*']", ["line 1", "there is no layer"]),
        (
            "[collision.Tiles]\nslopes = { 0 = [[0, 0], [1, 1], [1, 0], [0, 1]] }",
            ["line 2", "convex"],
        ),
        ("[collision.Tiles]\nslopes = { 0 = [[0, 0], [8, 8], [0, 8]] }", ["line 2", "in its cell"]),
    ] {
        sandbox.write("levelpack.toml", settings);
        sandbox.run("check map.tmx").fails_with(&phrases);
    }
}

#[test]
fn the_most_exact_table_decides_for_a_layer() {
    let layers = ["trees-solid", "a-solid-b", "solid", "grass"]
        .map(|name| tile_layer("1").replace("Tiles", name));
    let settings = "[collision.'*solid*']\n[collision.'trees*solid']\nareas = [0]\n[collision.solid]\none_way = [0]";
    let found = rects(&sandbox(), settings, &map(1, 1, &layers.concat()));
    let names: Vec<_> = found.as_object().unwrap().keys().collect();
    assert_eq!(names.len(), 3);
    assert!(
        ["trees-solid 0", "a-solid-b solid", "solid one_way"]
            .iter()
            .all(|name| !found[name].is_null()),
        "{names:?}"
    );
}

#[test]
fn a_ladder_is_an_area_with_a_platform_on_top() {
    let sandbox = sandbox();
    write_sheet(&sandbox, "", r#"<tile id="0" type="Ladder"/>"#);
    let settings = "[collision.Tiles]\none_way = ['Ladder']\nareas = ['Ladder']";
    let level = open(&sandbox, settings, &map(1, 3, &tile_layer("0,1,1")));
    let [top, area] = Vec::from_iter(level.collision().groups()).try_into().unwrap();
    assert_eq!(Vec::from_iter(top.edges()), [[Vec2::new(0.0, 8.0), Vec2::new(8.0, 8.0)]]);
    assert_eq!(
        (area.name(), Vec::from_iter(area.rects())),
        ("Ladder", vec![Rect::new(0.0, 8.0, 8.0, 16.0)])
    );
}

#[test]
fn half_slopes_and_half_tiles_flip_and_join_the_outline() {
    let sandbox = sandbox();
    sandbox.write(
        "levelpack.toml",
        "[collision.Tiles.slopes]\n0 = [[0, 1], [1, 0.5], [1, 1]]\n1 = [[0, 1], [1, 1], [1, 0], [0, 0.5]]\n2 = [[0, 0.5], [1, 0.5], [1, 1], [0, 1]]",
    );
    let level = level(&sandbox, &map(5, 1, &tile_layer(&format!("1,2,4,3,{}", 1_u32 | 1 << 31))));
    let expected = json!([[[16, 0], [24, 0], [24, 4], [32, 4], [40, 8], [0, 8]]]);
    assert_eq!(level["collision"][0]["outlines"], expected);
}

#[test]
fn entities_that_are_alike_each_have_their_own_shapes() {
    let sandbox = sandbox();
    write_sheet(&sandbox, "", &shaped_tile(0, r#"type="Door""#, FULL));
    let objects = r#"<object id="1" gid="1" y="8"/><object id="2" gid="1" x="8" y="8"/>
        <object id="3" gid="1" type="Gem" x="16" y="8"/>"#;
    let level = open(&sandbox, "", &map(3, 1, &object_layer(objects)));
    let own = level.entities().map(|entity| Vec::from_iter(entity.shapes().map(Shape::bounds)));
    assert_eq!(Vec::from_iter(own), [0.0, 8.0, 16.0].map(|x| [Rect::new(x, 0.0, 8.0, 8.0)]));
}

#[test]
fn a_reload_lists_an_entity_whose_shapes_alone_have_changed() {
    let pack = |door: &str| {
        let sandbox = sandbox();
        let tiles = shaped_tile(0, r#"type="Door""#, door) + &shaped_tile(1, r#"type="Gem""#, FULL);
        write_sheet(&sandbox, "", &tiles);
        let objects = r#"<object id="1" gid="1" y="8"/><object id="2" gid="2" x="8" y="8"/>"#;
        sandbox.write("map.tmx", map(2, 1, &object_layer(objects)));
        sandbox.pack("map.tmx")
    };
    let (old, new) = (pack(FULL), pack(r#"<object width="8" height="2"/>"#));
    let door = new.first_level().unwrap().entities().next().unwrap().id();
    let changed = Changes::between(&old, &new).unwrap().entities;
    assert_eq!(Vec::from_iter(changed.iter().map(|entity| entity.id)), [door]);
}

#[test]
fn a_tile_object_with_a_class_keeps_its_shapes_and_blocks_only_if_listed() {
    let sandbox = sandbox();
    write_sheet(
        &sandbox,
        "",
        &(shaped_tile(0, "", FULL) + &shaped_tile(1, r#"type="Door""#, FULL)),
    );
    let objects = r#"<object id="1" gid="1" y="8"/><object id="2" gid="2" x="8" y="8"/>
        <object id="3" gid="1" type="Gem" x="16" y="8"/>"#;
    let map = map(3, 1, &object_layer(objects));
    let owner = |level: &Level, x: f32| {
        let shape = level.collision().at(Vec2::new(x, 4.0), |_| true).next()?;
        Some(shape.entity().map(|entity| entity.name().to_owned()))
    };
    let plain = open(&sandbox, "", &map);
    assert_eq!([4.0, 12.0, 20.0].map(|x| owner(&plain, x)), [Some(None), None, None]);
    let own = plain.entities().map(|entity| Vec::from_iter(entity.shapes().map(Shape::bounds)));
    assert_eq!(
        Vec::from_iter(own),
        [vec![], vec![Rect::new(8.0, 0.0, 8.0, 8.0)], vec![Rect::new(16.0, 0.0, 8.0, 8.0)]]
    );
    assert!(
        sandbox
            .build("map.tmx", "")
            .ok()
            .stdout
            .contains(r#"from "Door", "Gem" in layer "Things""#)
    );

    let listed = open(&sandbox, "[collision.Things]\nseparate = ['Door']", &map);
    assert_eq!(
        [4.0, 12.0, 20.0].map(|x| owner(&listed, x)),
        [Some(None), Some(Some("Door".into())), None]
    );
    assert!(listed.collision().groups().all(|group| group.outlines().len() == 1));
    let door = listed.entities_of("Door").next().unwrap().id();
    let is_shut = |shape: Shape| shape.entity().is_none_or(|entity| entity.id() != door);
    let ray = |open: bool| {
        listed
            .collision()
            .cast_ray(Vec2::new(24.0, 4.0), Vec2::new(-24.0, 0.0), |own| !open || is_shut(own))
    };
    assert_eq!([false, true].map(|open| ray(open).unwrap().travel.x), [-8.0, -16.0]);
}

#[test]
fn init_and_the_summary_name_the_marks_that_are_in_use() {
    let sandbox = sandbox();
    let tiles =
        format!(r#"<tile id="0">{}</tile><tile id="1" type="Unplaced"/>"#, flag("collides", true));
    write_sheet(&sandbox, "", &tiles);
    let objects = object_layer(r#"<object id="1" name="exit" type="Door" width="5" height="5"/>"#);
    let walls = tile_layer("3").replace("Tiles", "Collisions");
    sandbox.write("map.tmx", map(1, 1, &(tile_layer("1") + &walls + &objects)));
    let summary = sandbox.build("map.tmx", "").ok().stdout;
    assert!(summary.contains(r#"no collision from "collides=true" in layer "Tiles""#), "{summary}");
    assert!(summary.contains(r#"no collision from "Collisions": "#), "{summary}");

    sandbox.run("init map.tmx").ok();
    let text = String::from_utf8(sandbox.read("levelpack.toml")).unwrap();
    for line in [r#"##   "collides=true""#, r#"##   "Door", "exit""#, "# [collision.Collisions]"] {
        assert!(text.contains(line) && !text.contains("Unplaced"), "{text}");
    }
    sandbox.write("levelpack.toml", text.replace("\n# ", "\n"));
    assert!(!sandbox.build("map.tmx", "").ok().stdout.contains("no collision"));
}

/// Builds a published map, unchanged, with settings of our own.
fn published(path: &str, settings: &str) -> Option<(Sandbox, Level<'static>, Value)> {
    let (path, sandbox) = (shared(path)?, Sandbox::new());
    sandbox.write("settings.toml", settings);
    sandbox.build(&path, "--config settings.toml --allow-missing").ok();
    let level = levelpack::Pack::map(sandbox.path("out.lpk")).unwrap().first_level().unwrap();
    let json =
        std::fs::read(if path.ends_with("map.tmx") { path.with_extension("json") } else { path });
    Some((sandbox, level, serde_json::from_slice(&json.unwrap()).unwrap()))
}

fn kinds_at(level: &Level, layer: &str, point: Vec2) -> Vec<CollisionKind> {
    let is_own = |shape: Shape| shape.group().layer().unwrap().name() == layer;
    let mut kinds: Vec<_> = level.collision().at(point, is_own).map(Shape::kind).collect();
    kinds.sort();
    kinds.dedup();
    kinds
}

fn layer_of<'a>(map: &'a Value, name: &str) -> &'a Value {
    map["layers"].as_array().unwrap().iter().find(|layer| layer["name"] == name).unwrap()
}

/// The corner of each cell of a layer, and its tile with its properties as keys, from Tiled's own JSON.
fn cells(map: &Value, layer: &str, tileset: &Value, first_gid: u64) -> Vec<(Vec2, Value)> {
    let [columns, side] = ["width", "tilewidth"].map(|key| map[key].as_u64().unwrap());
    let cell = |(at, gid): (u64, &Value)| {
        let mut tiles = tileset["tiles"].as_array().unwrap().iter();
        let found = tiles.find(|tile| tile["id"].as_u64().unwrap() + first_gid == *gid);
        let mut tile = found.cloned().unwrap_or(json!({}));
        for property in tile["properties"].take().as_array().into_iter().flatten() {
            tile[property["name"].as_str().unwrap()] = property["value"].clone();
        }
        ([at % columns, at / columns].map(|cells| (cells * side) as f32).into(), tile)
    };
    (0..).zip(layer_of(map, layer)["data"].as_array().unwrap()).map(cell).collect()
}

/// A point just inside the bottom of each object.
fn feet(map: &Value, layer: &str) -> Vec<(Value, Vec2)> {
    let foot = |object: &Value| {
        let [x, y, width] = ["x", "y", "width"].map(|key| object[key].as_f64().unwrap() as f32);
        (object.clone(), Vec2::new(x + width / 2.0, y - 3.0))
    };
    layer_of(map, layer)["objects"].as_array().unwrap().iter().map(foot).collect()
}

#[test]
fn sunny_land_has_the_collision_that_its_author_meant() {
    use CollisionKind::*;
    let settings = r#"
        [collision.main]
        solid = ["solid=true"]
        one_way = ["unisolid=true", "ladder=true"]
        areas = ["ladder=true", "hazard=true"]
        [collision.main.slopes]
        "slope=0_1" = "bottom_right"
        "slope=1_0" = "bottom_left"
        "slope=0_2" = [[0, 1], [1, 0.5], [1, 1]]
        "slope=2_1" = [[0, 0.5], [1, 0], [1, 1], [0, 1]]
        "slope=1_2" = [[0, 0], [1, 0.5], [1, 1], [0, 1]]
        "slope=2_0" = [[0, 0.5], [1, 1], [0, 1]]
        [collision.object]
        solid = ["solid=true"]
        areas = ["hazard=true"]
    "#;
    let Some((sandbox, level, map)) =
        published("corpus/tiled/sunny-land/maps/level1.tmj", settings)
    else {
        return;
    };
    let [tileset, props] = ["tileset", "prop"].map(|name| {
        let path = shared(&format!("corpus/tiled/sunny-land/maps/{name}.tsj")).unwrap();
        serde_json::from_slice::<Value>(&std::fs::read(path).unwrap()).unwrap()
    });
    // Some props are placed as tiles, and cover several cells.
    let props = cells(&map, "main", &props, 576);
    let has_prop = |mark: &str, point: Vec2| {
        props.iter().filter(|own| own.1[mark] == true).any(|(corner, tile)| {
            let [width, height] =
                ["imagewidth", "imageheight"].map(|key| tile[key].as_f64().unwrap() as f32);
            Rect::new(corner.x, corner.y + 16.0 - height, width, height).contains(point)
        })
    };
    let (plain, drawn) = (sandbox.render(""), sandbox.render("--collision"));
    let mut seen = std::collections::BTreeSet::new();
    for (corner, marks) in cells(&map, "main", &tileset, 1) {
        let mut known = ["solid", "unisolid", "ladder", "slope"].into_iter();
        let mark = known.find(|&name| !marks[name].is_null()).unwrap_or_default();
        seen.insert(mark.to_owned());
        if let Some(slope) = marks["slope"].as_str() {
            // The heights at its two sides: 0 is none, 1 is full and 2 is half.
            let [left, right] =
                [0, 2].map(|at| [0.0, 16.0, 8.0][usize::from(slope.as_bytes()[at] - b'0')]);
            let surface = corner + Vec2::new(4.0, 16.0 - left * 0.75 - right * 0.25);
            let sides =
                [-0.5, 0.5].map(|by| kinds_at(&level, "main", surface + Vec2::new(0.0, by)));
            assert_eq!(sides, [vec![], vec![Solid]], "{slope} at {corner:?}");
            continue;
        }
        let middle = corner + Vec2::ONE * 8.0;
        let expected: &[_] = match mark {
            _ if has_prop("solid", middle) => &[Solid],
            _ if has_prop("hazard", middle) => &[Area],
            "solid" => &[Solid],
            "unisolid" => &[OneWay],
            "ladder" => &[OneWay, Area],
            _ => &[],
        };
        assert_eq!(kinds_at(&level, "main", middle), expected, "{corner:?}");
        let pixel = (middle.x as u32, middle.y as u32);
        assert!(expected.is_empty() || plain[pixel] != drawn[pixel]);
    }
    assert_eq!(Vec::from_iter(seen), ["", "ladder", "slope", "solid", "unisolid"]);
    for (object, foot) in feet(&map, "object") {
        // Those are its spikes. All the rest are actors, triggers and decoration.
        let expected = Vec::from_iter((object["gid"] == 601).then_some(Area));
        assert_eq!(kinds_at(&level, "object", foot), expected, "{object}");
    }
    let player = level.entities().find(|entity| entity.label() == Some("player")).unwrap();
    assert_eq!(
        Vec::from_iter(player.shapes().map(|shape| shape.bounds().size())),
        [Vec2::new(11.0, 19.0)]
    );
}

#[test]
fn sky_office_has_the_collision_that_its_author_meant() {
    let settings = r#"
        [collision.Ground]
        solid = ["collides=true"]
        [collision."*OnCollide"]
        [collision.Basement]
        [collision.VendingMachine]
    "#;
    let path = "games/sky-office/client/public/assets/map/map.tmx";
    let Some((_, level, map)) = published(path, settings) else { return };
    for (corner, marks) in cells(&map, "Ground", &map["tilesets"][0], 1) {
        let is_solid = !kinds_at(&level, "Ground", corner + Vec2::ONE * 16.0).is_empty();
        assert_eq!(is_solid, marks["collides"] == true, "{corner:?}");
    }
    let solid = ["ObjectsOnCollide", "GenericObjectsOnCollide", "Basement", "VendingMachine"];
    for layer in solid.into_iter().chain(["Wall", "Chair", "Objects", "Computer"]) {
        let blocks = |(_, foot): &(Value, Vec2)| !kinds_at(&level, layer, *foot).is_empty();
        assert!(
            feet(&map, layer).iter().all(|own| blocks(own) == solid.contains(&layer)),
            "{layer}"
        );
    }
}
