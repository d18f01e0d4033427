//! Real projects, read twice: by the compiler and the runtime, and here from the JSON alone.

use std::path::{Path, PathBuf};

use serde_json::{Map, Value, json};

use crate::support::{Sandbox, files_under, shared};

/// As published, these lack an image that they draw.
const INCOMPLETE: [&str; 2] = ["offsetDemo.ldtk", "0.5.0 demo.ldtk"];

/// Each project, and the options that it needs.
pub fn projects() -> Option<Vec<(PathBuf, &'static str)>> {
    let all = files_under(&shared("corpus/ldtk")?)
        .into_iter()
        .filter(|file| file.extension().is_some_and(|extension| extension == "ldtk"));
    let options = |file: &Path| {
        if INCOMPLETE.iter().any(|name| file.ends_with(name)) { "--allow-missing" } else { "" }
    };
    Some(all.map(|file| (file.clone(), options(&file))).collect())
}

pub fn read_json(path: &Path) -> Value {
    serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap()
}

pub fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or(0.0)
}

fn numbers(value: &Value) -> Vec<f64> {
    list(value).iter().map(number).collect()
}

/// Makes `1` and `1.0` equal.
fn as_floats(value: &Value) -> Value {
    match value {
        Value::Number(_) => number(value).into(),
        Value::Array(values) => values.iter().map(as_floats).collect(),
        Value::Object(members) => Value::Object(
            members.iter().map(|(key, value)| (key.clone(), as_floats(value))).collect(),
        ),
        other => other.clone(),
    }
}

#[test]
fn the_runtime_finds_what_the_json_says() {
    if crate::support::skips_slow_test() {
        return;
    }
    let Some(projects) = projects() else { return };
    let (sandbox, mut tiles) = (Sandbox::new(), 0);
    for (file, options) in &projects {
        println!("{}", file.display());
        let (project, dump) = (read_json(file), sandbox.dump(file, options));
        let worlds = if list(&project["worlds"]).is_empty() {
            std::slice::from_ref(&project)
        } else {
            list(&project["worlds"])
        };
        assert_eq!(list(&dump["worlds"]).len(), worlds.len());
        for (world, found) in worlds.iter().zip(list(&dump["worlds"])) {
            assert_eq!(list(&found["levels"]).len(), list(&world["levels"]).len());
            let mut next = [0.0, 0.0];
            for (level, found) in list(&world["levels"]).iter().zip(list(&found["levels"])) {
                let external = level["externalRelPath"]
                    .as_str()
                    .map(|path| read_json(&file.with_file_name(path)));
                let level = external.as_ref().unwrap_or(level);
                let size = [number(&level["pxWid"]), number(&level["pxHei"])];
                let position = match world["worldLayout"].as_str().unwrap_or("LinearHorizontal") {
                    "LinearHorizontal" => [next[0], 0.0],
                    "LinearVertical" => [0.0, next[1]],
                    _ => [number(&level["worldX"]), number(&level["worldY"])],
                };
                next = [next[0] + size[0], next[1] + size[1]];
                assert_eq!(
                    (numbers(&found["position"]), numbers(&found["size"])),
                    (position.to_vec(), size.to_vec())
                );
                tiles += check_level(&project["defs"], level, found);
            }
        }
    }
    assert!(projects.len() >= 50 && tiles > 180_000, "{} projects, {tiles} tiles", projects.len());
}

fn check_level(defs: &Value, level: &Value, found: &Value) -> usize {
    assert_eq!(found["name"], level["identifier"]);
    assert!(level["iid"].is_null() || found["id"] == level["iid"]);
    assert_eq!(as_floats(&found["fields"]), fields(defs, level, &Value::Null));
    let layers = list(&level["layerInstances"]);
    assert_eq!(list(&found["layers"]).len(), layers.len());
    layers
        .iter()
        .rev()
        .zip(list(&found["layers"]))
        .map(|(layer, found)| check_layer(defs, layer, found))
        .sum()
}

fn offset(layer: &Value) -> [f64; 2] {
    [number(&layer["__pxTotalOffsetX"]), number(&layer["__pxTotalOffsetY"])]
}

fn check_layer(defs: &Value, layer: &Value, found: &Value) -> usize {
    let [x, y] = offset(layer);
    let placed = |thing: &Value| vec![number(&thing["px"][0]) + x, number(&thing["px"][1]) + y];
    assert_eq!(found["name"], layer["__identifier"]);
    assert_eq!(found["visible"], layer["visible"] != false);
    assert_eq!(number(&found["opacity"]) as f32, layer["__opacity"].as_f64().unwrap_or(1.0) as f32);
    assert_eq!(numbers(&found["offset"]), [x, y]);
    assert_eq!(numbers(&found["cell_size"]), [number(&layer["__gridSize"]); 2]);
    assert_eq!(found["cells"], json!([layer["__cWid"], layer["__cHei"]]));

    let mut grid = layer["intGridCsv"].clone();
    if grid.is_null() {
        grid = vec![0; (number(&layer["__cWid"]) * number(&layer["__cHei"])) as usize].into();
        list(&layer["intGrid"]).iter().for_each(|cell| {
            grid[number(&cell["coordId"]) as usize] = (cell["v"].as_u64().unwrap() + 1).into()
        });
    }
    assert_eq!(found["grid"], if layer["__type"] == "IntGrid" { grid } else { Value::Null });

    // Sorting by place alone keeps each stack in its order.
    let by_place = |mut tiles: Vec<(Vec<f64>, Value)>| {
        tiles.sort_by(|a, b| a.0.partial_cmp(&b.0).unwrap());
        tiles
    };
    let listed = list(&layer["gridTiles"]).iter().chain(list(&layer["autoLayerTiles"]));
    let expected = listed.map(|tile| {
        let (flips, id) = (tile["f"].as_u64().unwrap(), tile.get("t").or(list(&tile["d"]).last()));
        (
            placed(tile),
            json!([
                id,
                flips & 1 != 0,
                flips & 2 != 0,
                (tile["a"].as_f64().unwrap_or(1.0) * 255.0).round()
            ]),
        )
    });
    let tiles = list(&found["tiles"]).iter().map(|tile| {
        (
            numbers(&tile["position"]),
            json!([
                tile["id"],
                tile["flip_x"],
                tile["flip_y"],
                (number(&tile["alpha"]) * 255.0).round()
            ]),
        )
    });
    assert!(
        by_place(tiles.collect()) == by_place(expected.collect()),
        "the tiles of {} differ",
        found["name"]
    );

    assert_eq!(list(&found["entities"]).len(), list(&layer["entityInstances"]).len());
    for (entity, found) in list(&layer["entityInstances"]).iter().zip(list(&found["entities"])) {
        let def = list(&defs["entities"])
            .iter()
            .find(|def| def["identifier"] == entity["__identifier"])
            .unwrap();
        assert_eq!(found["name"], entity["__identifier"]);
        assert!(entity["iid"].is_null() || found["id"] == entity["iid"]);
        assert_eq!(numbers(&found["position"]), placed(entity));
        assert_eq!(
            numbers(&found["size"]),
            ["width", "height"].map(|key| number(entity.get(key).unwrap_or(&def[key])))
        );
        assert_eq!(as_floats(&found["fields"]), fields(defs, entity, layer));
    }
    list(&found["tiles"]).len()
}

fn fields(defs: &Value, owner: &Value, layer: &Value) -> Value {
    fn convert(defs: &Value, layer: &Value, kind: &str, value: &Value) -> Value {
        match value {
            Value::Null => Value::Null,
            Value::Array(values) => values
                .iter()
                .map(|value| convert(defs, layer, &kind[6..kind.len() - 1], value))
                .collect(),
            _ if kind == "Color" => format!("{}ff", value.as_str().unwrap().to_lowercase()).into(),
            _ if kind == "EntityRef" => json!({"entity": value["entityIid"]}),
            _ if kind == "Point" => {
                let middle = |key: &str, axis: usize| {
                    (number(&value[key]) + 0.5) * number(&layer["__gridSize"]) + offset(layer)[axis]
                };
                json!({"cell": [value["cx"], value["cy"]], "position": [middle("cx", 0), middle("cy", 1)]})
            }
            _ if kind == "Tile" => {
                let tileset = list(&defs["tilesets"])
                    .iter()
                    .find(|tileset| tileset["uid"] == value["tilesetUid"])
                    .unwrap();
                json!({"tileset": tileset["identifier"], "rect": [value["x"], value["y"], value["w"], value["h"]]})
            }
            _ => value.clone(),
        }
    }
    let all = list(&owner["fieldInstances"]).iter().map(|field| {
        let value = convert(defs, layer, field["__type"].as_str().unwrap(), &field["__value"]);
        (field["__identifier"].as_str().unwrap().to_owned(), value)
    });
    as_floats(&Value::Object(all.collect::<Map<_, _>>()))
}

#[test]
fn neighbours_include_all_that_the_editor_lists() {
    let Some(samples) = shared("corpus/ldtk/samples") else { return };
    let names = [
        ("n", "North"),
        ("e", "East"),
        ("s", "South"),
        ("w", "West"),
        ("ne", "NorthEast"),
        ("nw", "NorthWest"),
        ("se", "SouthEast"),
        ("sw", "SouthWest"),
        ("o", "Overlapping"),
        (">", "Above"),
        ("<", "Below"),
    ];
    let mut checked = 0;
    for sample in ["WorldMap_GridVania_layout.ldtk", "WorldMap_Free_layout.ldtk"] {
        let index = Sandbox::new().pack(samples.join(sample)).index().unwrap();
        for level in list(&read_json(&samples.join(sample))["levels"]) {
            let found: Vec<_> =
                index.level(level["iid"].as_str().unwrap()).unwrap().neighbours().collect();
            for listed in list(&level["__neighbours"]) {
                let id = levelpack::Id::of(listed["levelIid"].as_str().unwrap());
                let side = found
                    .iter()
                    .find(|(_, other)| other.id() == id)
                    .map(|(side, _)| format!("{side:?}"));
                assert_eq!(
                    side.as_deref(),
                    names.iter().find(|(short, _)| listed["dir"] == *short).map(|(_, long)| *long)
                );
                checked += 1;
            }
        }
    }
    assert!(checked > 80, "{checked}");
}
