//! The `one_pack` setting.

use serde_json::{Value, json};

use super::maps::{levels, sandbox, world, write_level};
use crate::support::ldtk::{Ldtk, field};
use crate::support::{Sandbox, coordinates_image, files_under, shared};

const MAPS: [&str; 5] = ["east/room", "west/hall", "west/room", "inn", "east/shed"];

/// Two worlds, and loose maps in two folders. Each map shows another tile.
fn game() -> Sandbox {
    let sandbox = sandbox();
    for (map, gid) in MAPS.iter().zip(1..) {
        write_level(&sandbox, &format!("{map}.tmx"), gid);
    }
    sandbox.write("in/east/land.world", world(&["room.tmx"]));
    sandbox.write("in/west/sea.world", world(&["hall.tmx", "room.tmx"]));
    sandbox
}

#[test]
fn the_summary_suggests_one_pack_which_has_every_world_and_each_image_once() {
    let sandbox = game();
    assert!(
        sandbox.run("build in -o apart").ok().stdout.contains("packs repeat 1 image: `one_pack")
    );
    sandbox.write("in/levelpack.toml", "one_pack = true\n[collision.Ground]");
    let built = sandbox.run("build in -o out").ok();
    assert!(built.stderr.is_empty() && !built.stdout.contains("one_pack"), "{}", built.stderr);
    assert_eq!(files_under(&sandbox.path("out")), [sandbox.path("out/in.lpk")]);

    std::fs::rename(sandbox.path("out/in.lpk"), sandbox.path("out.lpk")).unwrap();
    let dump: Value = serde_json::from_str(&sandbox.run("dump out.lpk").ok().stdout).unwrap();
    let outline = |world: &Value| {
        let level = |level: &Value| {
            json!([
                level["id"],
                level["position"][0],
                level["neighbours"].as_array().unwrap().len()
            ])
        };
        json!([
            world["name"],
            world["levels"].as_array().unwrap().iter().map(level).collect::<Value>()
        ])
    };
    assert_eq!(
        dump["worlds"].as_array().unwrap().iter().map(outline).collect::<Value>(),
        json!([
            ["land", [["east/room", 0, 0]]],
            ["sea", [["west/hall", 0, 1], ["west/room", 8, 1]]],
            ["World", [["inn", 0, 0]]],
            ["east", [["east/shed", 0, 0]]],
        ])
    );
    for (map, id) in MAPS.iter().zip(0_u8..) {
        let [x, y, ..] = sandbox.render(&format!("--level {map}"))[(0, 0)].0;
        assert_eq!([x, y], [id % 4 * 8, id / 4 * 8], "{map}");
    }
    let compiled = levelpack_compiler::Compiler::new(sandbox.path("in")).compile().unwrap();
    assert_eq!((compiled.summary().textures, compiled.summary().collision_cells), (1, 5));

    sandbox.run("export in copy --sources").ok();
    assert!(sandbox.pack("copy").as_bytes() == sandbox.read("out.lpk"));
}

#[test]
fn a_folder_inside_the_scan_can_be_one_pack() {
    let sandbox = game();
    sandbox.write("in/east/levelpack.toml", "one_pack = true");
    sandbox.run("build in -o out").ok();
    assert_eq!(levels(&sandbox, "out/east/east.lpk"), ["room", "shed"]);
    assert!(sandbox.read("out/east/east.lpk") == sandbox.pack("in/east").as_bytes());
    assert_eq!(levels(&sandbox, "out/west/sea.lpk"), ["hall", "room"]);
}

#[test]
fn what_one_pack_cannot_join_is_named() {
    let sandbox = game();
    sandbox.write("in/levelpack.toml", "one_pack = true");
    sandbox.write("in/west/twin.world", world(&["hall.tmx"]));
    sandbox
        .run("build in -o out")
        .ok()
        .says(&["twin.world", "is a level of \"west/sea.world\" already"]);
    assert_eq!(levels(&sandbox, "out/in.lpk"), MAPS);

    sandbox.write("in/east/a.tiled-project", "{}");
    sandbox.run("check in").ok();
    sandbox.write("in/west/b.tiled-project", "{}");
    sandbox.run("check in").fails_with(&["b.tiled-project", "cannot join", "a.tiled-project"]);

    sandbox.write("in/other.ldtk", Ldtk::new().json.to_string());
    sandbox.run("check in").fails_with(&["levelpack.toml", "\"other.ldtk\"", "different editors"]);
}

/// Every level of a folder, as its own pack has it, is in the joined pack with the same data and picture.
fn joins_without_change(sandbox: &Sandbox) {
    let levels = |pack: &std::path::Path| {
        let dump = sandbox.run_with(["dump".as_ref(), pack.as_os_str()]).ok().stdout;
        let dump: Value = serde_json::from_str(&dump).unwrap();
        let worlds = dump["worlds"].as_array().unwrap().iter();
        let with_picture = |mut level: Value| {
            let id = level["id"].as_str().unwrap();
            sandbox
                .run_with(["render", pack.to_str().unwrap(), "--level", id, "-o", "out.png"])
                .ok();
            level["textures"].take();
            (level, sandbox.read("out.png"))
        };
        worlds
            .flat_map(|world| world["levels"].as_array().unwrap().clone())
            .map(with_picture)
            .collect::<Vec<_>>()
    };
    sandbox.write("apart.toml", "allow_missing = true");
    sandbox.write("joined.toml", "allow_missing = true\none_pack = true");
    sandbox.run("build in -o apart --config apart.toml").ok();
    sandbox.run("build in -o joined --config joined.toml").ok();
    let mut packs = files_under(&sandbox.path("apart"));
    packs.retain(|file| file.extension().is_some_and(|own| own == "lpk"));
    let apart: Vec<_> = packs.iter().flat_map(|pack| levels(pack)).collect();
    let joined = levels(&sandbox.path("joined/in.lpk"));
    assert!(packs.len() > 1 && joined.len() == apart.len());
    for (level, picture) in &apart {
        let (own, own_picture) = joined.iter().find(|(own, _)| own["id"] == level["id"]).unwrap();
        assert!(own == level && own_picture == picture, "{}", level["name"]);
    }
}

/// A project that lists a tileset of its own and a shared one, in this order of their uids.
fn ldtk_project(name: &str, uids: [i32; 2], layer: &str) -> Ldtk {
    let tileset = |uid| {
        let (name, path) = if uid == 1 { ("Shared", "../sheet.png") } else { (name, "own.png") };
        json!({"identifier": name, "uid": uid, "relPath": path, "pxWid": 32, "pxHei": 32, "tileGridSize": 16})
    };
    let icon = |uid| json!({"tilesetUid": uid, "x": 16, "y": 0, "w": 16, "h": 16});
    Ldtk::new()
        .layer(layer, "Tiles", json!({}))
        .layer("Things", "Entities", json!({}))
        .entity_def(name, json!({"tileRect": icon(2)}))
        .level(name, [0, 0], [32, 16])
        .tile(0, [0, 0], 3)
        .entity(0, name, &format!("{name}-thing"), [16, 0], json!({"__tile": icon(2)}))
        .set("/defs/tilesets", uids.map(tileset).into())
        .set("/levels/0/fieldInstances", json!([field("icon", "Tile", icon(2))]))
}

#[test]
fn ldtk_projects_join_and_share_what_they_define_alike() {
    let sandbox = sandbox();
    for (name, uids, shade) in [("A", [1, 2], 50), ("B", [2, 1], 150)] {
        let own = Sandbox::new();
        ldtk_project(name, uids, &format!("Ground{name}")).save_external(&own);
        sandbox.copy_folder(&own.path(""), &format!("in/{name}"));
        let mut image = coordinates_image(32, 32);
        image.pixels_mut().for_each(|pixel| pixel[2] = shade);
        sandbox.write_image(&format!("in/{name}/own.png"), &image);
    }
    joins_without_change(&sandbox);
    let pack = levelpack::Pack::read(sandbox.path("joined/in.lpk")).unwrap();
    let definitions = pack.definitions();
    assert_eq!(
        definitions.tilesets().map(|own| own.name()).collect::<Vec<_>>(),
        ["Shared", "A", "B"]
    );
    assert_eq!(definitions.layers().count(), 3);

    let other = ldtk_project("C", [1, 2], "GroundA").entity_def("A", json!({"width": 99}));
    sandbox.write("in/A/other.ldtk", other.json.to_string());
    sandbox
        .run("check in --config joined.toml")
        .fails_with(&["entity type \"A\" is not as in", "other.ldtk"]);
}

#[test]
fn studio_maps_and_tile_maps_join() {
    let room = |id: &str, width: u32| json!({"id": id, "name": id, "width": width, "height": 2});
    let studio = |id, width| json!({"formatVersion": 2, "tileSize": 16, "layerGroups": [], "rooms": [room(id, width)]});
    let tile_map = |item: u32, size: u32| {
        let grids =
            json!({"ground": [item, 9], "objects": [0, item], "marks": [1, 0], "walkable": [0, 1]});
        json!({"format": "tile-map", "version": 4, "tileSize": size, "size": {"width": 2, "height": 1}, "grids": grids, "playerSpawn": {"x": 1, "y": 0}})
    };
    for maps in [[studio("hall", 2), studio("cave", 3)], [tile_map(1, 16), tile_map(2, 32)]] {
        let sandbox = Sandbox::new();
        sandbox.write("in/a.map.json", maps[0].to_string());
        sandbox.write("in/deep/b.map.json", maps[1].to_string());
        joins_without_change(&sandbox);
    }
}

#[test]
fn the_studio_maps_of_the_corpus_join() {
    let Some(corpus) = shared("corpus/metroidvania-studio") else { return };
    let sandbox = Sandbox::new();
    for file in ["Sample.map.json", "starter-world.map.json", "catalog.json"] {
        sandbox.write(format!("in/maps/{file}"), std::fs::read(corpus.join(file)).unwrap());
    }
    joins_without_change(&sandbox);
}
