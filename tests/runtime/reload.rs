//! What a running game is told of a rebuilt pack.

use levelpack::reload::{Change, Changes, Reloader};
use levelpack::{Error, Id, Pack, TextureId};
use serde_json::{Value, json};

use crate::support::ldtk::{Ldtk, field};

fn world() -> Ldtk {
    let layers =
        Ldtk::new().layer("Things", "Entities", json!({})).layer("Floor", "Tiles", json!({}));
    layers.level("A", [0, 0], [64, 64]).level("B", [64, 0], [64, 64]).entity(
        0,
        "Mob",
        "stays",
        [0, 0],
        loot(1),
    )
}

fn loot(last: i64) -> Value {
    json!({"fieldInstances": [field("loot", "Array<Int>", json!([5, last]))]})
}

#[test]
fn painting_a_tile_changes_one_level_and_nothing_else() {
    let changes = Changes::between(
        &world().pack(""),
        &world().tile_with(1, 1, [0, 0], 15, json!({})).pack(""),
    )
    .unwrap();
    assert_eq!(changes.levels, [(Id::of("B-id"), Change::Changed)]);
    assert!(
        changes.entities.is_empty()
            && changes.textures.is_empty()
            && !changes.definitions
            && !changes.index
    );
}

#[test]
fn entities_are_told_apart_by_id() {
    let with = |entities: &[(usize, &str, i64, i64)], project: Ldtk| {
        entities
            .iter()
            .fold(project, |project, &(level, id, x, last)| {
                project.entity(level, "Mob", id, [x, 0], loot(last))
            })
            .pack("")
    };
    let old = with(
        &[(0, "goes", 0, 1), (0, "moves", 0, 1), (0, "travels", 0, 1), (1, "edited", 0, 1)],
        world().level("Old", [0, 99], [16, 16]),
    );
    let new = with(
        &[(0, "comes", 0, 1), (0, "moves", 8, 1), (1, "travels", 0, 1), (1, "edited", 0, 2)],
        world().level("New", [0, 99], [16, 16]),
    );
    let changes = Changes::between(&old, &new).unwrap();
    let of = |id| {
        changes
            .entities
            .iter()
            .find(|entity| entity.id == Id::of(id))
            .map(|entity| (entity.change, entity.level))
    };
    let (a, b) = (Id::of("A-id"), Id::of("B-id"));
    assert_eq!(
        [of("stays"), of("goes"), of("comes")],
        [None, Some((Change::Removed, a)), Some((Change::Added, a))]
    );
    assert_eq!(
        [of("moves"), of("travels"), of("edited")],
        [a, b, b].map(|level| Some((Change::Changed, level)))
    );
    assert_eq!(
        [changes.level(Id::of("Old-id")), changes.level(Id::of("New-id"))],
        [Some(Change::Removed), Some(Change::Added)]
    );
}

#[test]
fn a_reloader_takes_good_packs_and_reports_bad_ones_once() {
    let sandbox = world().sandbox("");
    let mut pack = sandbox.pack("world.ldtk");
    let needs_b = |pack: &Pack| pack.level("B").map(drop);
    let mut reloader = Reloader::new(sandbox.path("out.lpk")).checked_by(needs_b);
    assert_eq!(reloader.poll(&mut pack), Ok(None));
    sandbox.build("world.ldtk", "").ok();
    assert_eq!(reloader.poll(&mut pack), Ok(None));

    sandbox.write_image("tiles.png", &image::RgbaImage::new(64, 64));
    sandbox.build("world.ldtk", "").ok();
    let changes = reloader.poll(&mut pack).unwrap().unwrap();
    assert_eq!((changes.textures, changes.levels), (vec![TextureId(0)], vec![]));
    assert_eq!(pack.as_bytes(), sandbox.read("out.lpk"));

    Ldtk::single("Tiles", [16, 16]).save(&sandbox);
    sandbox.build("world.ldtk", "").ok();
    assert!(matches!(reloader.poll(&mut pack), Err(Error::NoSuchLevel(_))));
    assert_eq!(reloader.poll(&mut pack), Ok(None));
    sandbox.write("out.lpk", &pack.as_bytes()[..100]);
    assert_eq!(reloader.poll(&mut pack), Err(Error::WrongLength));
    assert!(pack.level("B").is_ok());
}
