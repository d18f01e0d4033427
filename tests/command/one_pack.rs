//! The `one_pack` setting.

use serde_json::{Value, json};

use super::maps::{levels, sandbox, world, write_level};
use crate::support::ldtk::Ldtk;
use crate::support::{Sandbox, files_under};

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
    sandbox.run("check in").fails_with(&["levelpack.toml", "\"other.ldtk\"", "`exclude`"]);
}
