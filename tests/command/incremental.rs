//! A rebuild reuses what it can, and always gives the bytes of a cold build.

use fastrand::Rng;
use levelpack_compiler::Compiler;
use serde_json::json;

use crate::support::ldtk::{Ldtk, field};
use crate::support::{Sandbox, coordinates_image};

const LEVELS: usize = 36;

/// Six by six rooms of three by three cells, each with a door to the next.
fn world() -> Ldtk {
    let mut project = Ldtk::new()
        .layer("Things", "Entities", json!({}))
        .layer("Floor", "Tiles", json!({}))
        .layer("Walls", "IntGrid", json!({}));
    for level in 0..LEVELS {
        let door = json!({"fieldInstances": [field("to", "EntityRef", json!({"entityIid": format!("door{}", (level + 1) % LEVELS)}))]});
        project = project.level(
            &format!("L{level}"),
            [level % 6, level / 6].map(|at| at as i64 * 48),
            [48, 48],
        );
        project = project.grid(level, 2, &["1..", "...", "111"]).tile_with(
            level,
            1,
            [0, 0],
            1,
            json!({}),
        );
        project = project.entity(level, "Door", &format!("door{level}"), [0, 0], door);
    }
    project
}

/// Rebuilds in place, compares with a cold build, and returns how many segments were reused.
#[track_caller]
fn rebuild(sandbox: &Sandbox) -> usize {
    let compiler = Compiler::new(sandbox.path("world.ldtk"));
    let (report, cold) = (
        compiler.build(Some(&sandbox.path("out.lpk"))).into_result().unwrap(),
        compiler.compile().unwrap(),
    );
    assert!(sandbox.read("out.lpk") == cold.to_bytes());
    assert_eq!(report.diagnostics(), cold.warnings());
    assert_eq!(report.dependencies(), compiler.check().dependencies());
    report.packs()[0].summary().reused
}

fn saved(project: &Ldtk) -> Sandbox {
    let sandbox = project.sandbox("[collision.Walls]");
    project.save_external(&sandbox);
    assert_eq!(rebuild(&sandbox), 0);
    sandbox
}

#[test]
fn only_what_an_edit_reaches_is_made_again() {
    let sandbox = saved(&world());
    let modified = || std::fs::metadata(sandbox.path("out.lpk")).unwrap().modified().unwrap();
    let before = modified();
    assert_eq!((rebuild(&sandbox), modified()), (LEVELS + 1, before));

    let painted = world().tile_with(7, 1, [16, 16], 2, json!({}));
    painted.save_external(&sandbox);
    assert_eq!(rebuild(&sandbox), LEVELS);
    // The level before it refers to the door, and keeps its position.
    painted
        .set("/levels/7/layerInstances/0/entityInstances/0/px", json!([8, 8]))
        .save_external(&sandbox);
    assert_eq!(rebuild(&sandbox), LEVELS - 1);
    sandbox.write_image("tiles.png", &image::RgbaImage::new(64, 64));
    assert_eq!(rebuild(&sandbox), LEVELS);
}

#[test]
fn an_edit_that_keeps_the_size_and_the_time_is_noticed() {
    let sandbox = saved(&world());
    let (path, text) = (
        sandbox.path("world/L3.ldtkl"),
        String::from_utf8(sandbox.read("world/L3.ldtkl")).unwrap(),
    );
    let (time, before) =
        (std::fs::metadata(&path).unwrap().modified().unwrap(), sandbox.read("out.lpk"));
    sandbox.write("world/L3.ldtkl", text.replace("\"t\":1", "\"t\":2"));
    std::fs::File::options().write(true).open(path).unwrap().set_modified(time).unwrap();
    assert!(rebuild(&sandbox) == LEVELS && sandbox.read("out.lpk") != before);
}

#[test]
fn random_edits_and_damage_always_give_the_bytes_of_a_cold_build() {
    if crate::support::skips_slow_test() {
        return;
    }
    let mut random = Rng::with_seed(3);
    let (mut project, mut reused) = (world(), 0);
    let sandbox = saved(&project);
    let damage = |file: &str, random: &mut Rng| {
        let mut bytes = sandbox.read(file);
        let at = random.usize(..bytes.len());
        if random.bool() {
            bytes[at] ^= 16
        } else {
            bytes.truncate(at)
        }
        sandbox.write(file, bytes);
    };
    for step in 0..130 {
        let level = random.usize(..LEVELS);
        let (at, entity) = (
            format!("/levels/{level}"),
            format!("/levels/{level}/layerInstances/0/entityInstances/0"),
        );
        match step % 13 {
            0 => {
                project = project.tile_with(
                    level,
                    1,
                    [random.i64(..48) % 48, 16],
                    random.i64(0..16),
                    json!({}),
                )
            }
            1 | 2 => {
                project = project.set(
                    &format!("{at}/layerInstances/2/intGridCsv/{}", random.usize(..9)),
                    json!(random.u8(..3)),
                )
            }
            3 => project = project.set(&format!("{entity}/px"), json!([random.u8(..48), 0])),
            4 => project = project.set(&format!("{entity}/iid"), json!(format!("new{step}"))),
            5 => {
                project = project.set(
                    &format!("{entity}/__tile"),
                    json!({"tilesetUid": 1, "x": 0, "y": 0, "w": random.u8(1..64), "h": 9}),
                )
            }
            6 => {
                project = project.set(
                    &format!("{at}/{}", ["worldDepth", "worldX"][random.usize(..2)]),
                    json!(random.u8(..2)),
                )
            }
            7 => {
                project = project
                    .set(
                        "/defs/layers/2/intGridValues/0/color",
                        json!(format!("#{:06X}", random.u32(..1 << 24))),
                    )
                    .entity_def(&format!("E{step}"), json!({}))
            }
            8 => {
                let top = [
                    "",
                    "compress = true",
                    "filter = 'smooth'",
                    "atlas_size = 64",
                    "textures = 'external'",
                ][random.usize(..5)];
                sandbox.write(
                    "levelpack.toml",
                    format!(
                        "{top}\n[collision.Walls]\n{}",
                        ["", "one_way = [2]"][random.usize(..2)]
                    ),
                );
            }
            9 => sandbox.write_image("tiles.png", &coordinates_image(64, random.u32(60..66))),
            10 => damage("out.lpk", &mut random),
            11 => damage(".out.lpk.cache", &mut random),
            _ => project.json["levels"].as_array_mut().unwrap().swap(level, 0),
        }
        project.save_external(&sandbox);
        reused += rebuild(&sandbox);
    }
    assert!(reused > 130 * LEVELS / 2, "{reused}");
}
