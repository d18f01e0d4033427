//! Each way to write the map gives the same level, and what is not understood is refused.

use serde_json::{Value, json};

use super::{GROUND, MARKS, OBJECTS, WALKABLE, compact, envelope, holding, level, monster, with};

fn without(mut map: Value, keys: &[&str]) -> Value {
    map.as_object_mut().unwrap().retain(|key, _| !keys.contains(&&**key));
    map
}

/// A record for each cell that is not untouched.
fn detailed(keys: impl Fn(usize) -> Value) -> Value {
    let record = |at: usize| with(json!({"x": at % 3, "y": at / 3}), keys(at));
    with(envelope(), json!({"tiles": ([0, 1, 3, 4, 5].map(record))}))
}

fn switches(at: usize) -> Value {
    let has = |bit: u32| MARKS[at] & bit != 0;
    json!({"collision": has(1), "water": has(2), "blocksMissiles": has(4), "blocksPathfinding": has(8)})
}

fn legacy(keys: Value) -> Value {
    let old = with(
        without(envelope(), &["size", "format"]),
        json!({"version": 2, "width": 3, "height": 2}),
    );
    with(old, keys)
}

fn shapes(level: &Value) -> Value {
    let groups = level["collision"].as_array().unwrap().iter();
    groups.map(|group| json!([group["kind"], group["name"], group["rects"]])).collect()
}

#[test]
fn grids_collision_and_spawns() {
    let level = level(&compact());
    assert_eq!((&level["name"], &level["size"]), (&json!("Field"), &json!([96, 64])));
    let layers = level["layers"].as_array().unwrap();
    let grids =
        [("Ground", GROUND), ("Objects", OBJECTS), ("Marks", MARKS), ("Walkable", WALKABLE)];
    for (layer, (name, grid)) in layers.iter().zip(grids) {
        assert_eq!((&layer["name"], &layer["grid"]), (&json!(name), &json!(grid)));
    }
    let expected = json!([
        ["area", "noGround", [[64, 0, 32, 32]]],
        ["solid", "solid", [[32, 0, 32, 64]]],
        ["area", "water", [[0, 32, 64, 32]]],
        ["area", "blocksMissiles", [[64, 32, 32, 32]]],
        ["area", "blocksPathfinding", [[64, 32, 32, 32]]],
    ]);
    assert_eq!(shapes(&level), expected);
    let [enemy, player] = &layers[4]["entities"].as_array().unwrap()[..] else { panic!() };
    assert_eq!((&enemy["position"], &enemy["fields"]), (&json!([80, 48]), &monster()));
    assert_eq!((&player["name"], &player["position"]), (&json!("PlayerSpawn"), &json!([16, 16])));
}

#[test]
fn an_area_has_the_value_of_its_own_flag() {
    let level = holding(&compact()).pack("a.json").first_level().unwrap();
    let values: Vec<_> = level.collision().groups().filter_map(|group| group.value()).collect();
    assert_eq!(values, [2, 4, 8]);
}

#[test]
fn detailed_records_in_their_natural_spellings() {
    let item = |id: u32| if id == 0 { Value::Null } else { json!({"id": id, "name": "n"}) };
    let plain =
        |at: usize| json!({"ground": GROUND[at], "object": OBJECTS[at], "marks": MARKS[at]});
    let with_spawns = |spawns: [Value; 2]| {
        let own = |at: usize| match at {
            0 | 5 => with(plain(at), spawns[at / 5].clone()),
            _ => plain(at),
        };
        without(detailed(own), &["playerSpawn", "monsterSpawns"])
    };
    let expected = level(&compact());
    for map in [
        detailed(plain),
        detailed(|at| {
            with(switches(at), json!({"ground": item(GROUND[at]), "object": item(OBJECTS[at])}))
        }),
        detailed(
            |at| json!({"ground": "grass", "groundId": GROUND[at], "objectId": OBJECTS[at], "marks": switches(at), "walkable": true}),
        ),
        with_spawns([json!({"playerSpawn": true}), json!({"monsterSpawn": monster()})]),
        with_spawns([json!({"spawn": {"type": "player"}}), json!({"spawn": monster()})]),
    ] {
        assert_eq!(level(&map), expected, "{map}");
    }
}

#[test]
fn grids_win_and_stated_walkability_is_ignored() {
    let mut combined =
        with(compact(), json!({"tiles": [{"x": 0, "y": 0, "ground": 9}, "junk"], "layers": 3}));
    combined["grids"]["walkable"] = json!([1, 1, 1, 1, 1, 1]);
    assert_eq!(level(&without(combined, &["counts"])), level(&compact()));
}

#[test]
fn legacy_layouts() {
    let rows = |grid: [u32; 6]| json!([grid[..3], grid[3..]]);
    let (solid, others) = (MARKS.map(|marks| marks & 1 == 1), MARKS.map(|marks| marks & !1));
    let expected = level(&compact());
    for keys in [
        json!({"layers": {"ground": GROUND, "objects": OBJECTS}, "flags": MARKS}),
        json!({"layers": {"ground": rows(GROUND), "object": rows(OBJECTS), "flags": rows(MARKS)}}),
        json!({"layers": [GROUND, OBJECTS], "flags": others, "collision": solid}),
        json!({"layers": [{"name": "Objects", "data": OBJECTS}, {"id": "ground", "tiles": GROUND}], "marks": MARKS}),
        json!({"ground": GROUND, "objects": OBJECTS, "flags": MARKS, "tiles": []}),
    ] {
        assert_eq!(level(&legacy(keys.clone())), expected, "{keys}");
    }
    for keys in [json!({"collision": solid}), json!({"walkable": WALKABLE})] {
        let map = legacy(with(json!({"layers": {"ground": GROUND}}), keys));
        let level = level(&without(map, &["counts"]));
        assert_eq!(level["layers"][2]["grid"], json!([0, 1, 0, 0, 1, 0]));
        assert_eq!(level["layers"][3]["grid"], json!(WALKABLE));
    }
}

#[test]
fn the_files_own_mark_bits_are_honoured() {
    let bits = json!({"markBits": {"collision": 16, "water": 1, "blocksMissiles": 2, "lava": 32}});
    let mut grids = with(compact(), bits.clone());
    grids["grids"]["marks"] = json!([0, 16, 0, 1, 17, 10]);
    let records =
        detailed(|at| with(switches(at), json!({"ground": GROUND[at], "object": OBJECTS[at]})));
    assert_eq!(level(&with(records, bits)), level(&grids));
    assert_eq!(shapes(&level(&grids)), shapes(&level(&compact())));
}

#[test]
fn counts_that_disagree_are_an_error_only_where_keys_are_inferred() {
    let mut edited = compact();
    edited["grids"]["objects"][0] = 4.into();
    holding(&edited).build("a.json", "").ok().says(&["`counts.objects` is 1, but 2 were read"]);
    let misread =
        detailed(|at| json!({"ground": GROUND[at], "prop": OBJECTS[at], "marks": MARKS[at]}));
    holding(&misread).build("a.json", "").fails_with(&["`counts.objects` is 1, but 0 were read"]);
    holding(&without(misread, &["counts"])).build("a.json", "").ok().says(&[r#"["prop"]"#]);
}

#[test]
fn an_untouched_map_builds() {
    let map = without(with(envelope(), json!({"tiles": []})), &["counts"]);
    assert_eq!(shapes(&level(&map)), json!([["area", "noGround", [[0, 0, 96, 64]]]]));
}

#[test]
fn what_is_not_understood_is_refused_by_name() {
    let v4 = |keys| with(envelope(), keys);
    let record = |keys| v4(json!({"tiles": [with(json!({"x": 0, "y": 0, "ground": 1}), keys)]}));
    for (map, phrase) in [
        (with(compact(), json!({"version": 5, "size": "big"})), "`version` is 5"),
        (legacy(json!({"format": "other", "flags": MARKS})), r#"`format` is "other""#),
        (envelope(), "no `grids`, `tiles` or `layers`"),
        (without(compact(), &["size"]), "neither `size` nor"),
        (with(compact(), json!({"tileSize": 0})), "of 0 pixels"),
        (v4(json!({"size": {"width": 70_000, "height": 70_000}})), "past the limit"),
        (v4(json!({"grids": {"ground": [1, 2]}})), "`ground` has 2 values for 3 by 2 cells"),
        (v4(json!({"grids": {"ground": [[1, 2], [3, 4], [5, 6]]}})), "row 0 of `ground`"),
        (v4(json!({"grids": {"ground": [-1]}})), "-1 is not a whole number"),
        (
            with(compact(), json!({"markBits": {"collision": 1, "water": 1}})),
            "`markBits.water` is 1",
        ),
        (detailed(|_| json!({"floor": 1, "water": true})), r#"unrecognised keys are ["floor"]"#),
        (v4(json!({"tiles": [[1, 1, 0], [2, 0, 1]]})), "a list or an object is not recognised"),
        (record(json!({"x": 3})), "tiles[0]: cell (3, 0) is outside the map"),
        (record(json!({"ground": "grass"})), r#"`ground` is "grass""#),
        (record(json!({"marks": ["sticky"]})), r#"mark "sticky""#),
        (
            legacy(json!({"layers": {"terrain": GROUND}, "flags": MARKS})),
            r#"layer "terrain": its name"#,
        ),
    ] {
        holding(&map).build("a.json", "").fails_with(&["a.json", phrase]);
    }
}

#[test]
fn no_mark_is_lost_without_a_word() {
    let bare = json!({"format": "tile-map", "version": 4, "tileSize": 8, "size": {"width": 2, "height": 1}});
    let mixed = with(bare.clone(), json!({"grids": {"ground": [1, 1]}, "collision": [0, 1]}));
    assert_eq!(level(&mixed)["collision"][0]["rects"], json!([[8, 0, 8, 8]]));

    let record = json!({"x": 0, "y": 0, "ground": 1, "object": 0, "water": false, "lava": true, "name": "a"});
    let detailed = with(bare, json!({"tiles": [record]}));
    holding(&detailed).build("a.json", "").ok().says(&[r#"the keys ["lava"] in `tiles`"#]);
}

#[test]
fn legacy_marks_may_each_have_an_array() {
    let has = |bit: u32| MARKS.map(|marks| marks & bit != 0);
    let arrays = json!({
        "ground": GROUND, "objects": OBJECTS, "collision": has(1), "water": has(2),
        "layers": {"blocksMissiles": has(4), "blocksPathfinding": has(8)},
    });
    assert_eq!(level(&legacy(arrays)), level(&compact()));
}

#[test]
fn records_give_the_spawns_that_empty_lists_do_not() {
    let mut map =
        detailed(|at| json!({"ground": GROUND[at], "object": OBJECTS[at], "marks": switches(at)}));
    (map["tiles"][0]["playerSpawn"], map["tiles"][4]["monster"]) = (json!(true), monster());
    let map = with(map, json!({"playerSpawn": null, "monsterSpawns": []}));
    assert_eq!(level(&map), level(&compact()));
}

#[test]
fn a_mark_that_is_nested_under_an_unknown_name_is_not_lost_in_silence() {
    let check = |keys: Value| {
        let map = detailed(|at| {
            with(json!({"ground": GROUND[at], "object": 0, "marks": 0}), keys.clone())
        });
        holding(&without(map, &["counts"])).run("check a.json")
    };
    check(json!({"marks": {"solid": true}})).fails_with(&[r#"mark "solid" is not recognised"#]);
    check(json!({"navigation": {"blocksMissiles": true}})).ok().says(&["warning", "navigation"]);
    assert_eq!(check(json!({"marks": {"solid": false}})).ok().stderr, "");
}

#[test]
fn a_list_of_solids_keeps_the_editors_areas() {
    let sandbox = holding(&compact());
    sandbox.write("levelpack.toml", "[collision.Marks]\nsolid = ['collision']");
    let listed = sandbox.dump("a.json", "")["worlds"][0]["levels"][0].take();
    assert_eq!(shapes(&listed), shapes(&level(&compact())));
}
