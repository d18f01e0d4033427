//! The world's outline, where levels meet.

use levelpack::{Level, Vec2};
use serde_json::{Value, json};

use super::{ALL_ROLES, points};
use crate::support::ldtk::Ldtk;

/// Two rooms side by side, each `width` wide, with a floor one cell thick.
fn two_rooms(def: Value, width: i64) -> Ldtk {
    let project = Ldtk::new().layer("Layer", "IntGrid", def).level("A", [0, 0], [width, 32]).level(
        "B",
        [width, 0],
        [width, 32],
    );
    project.grid(0, 0, &["..", "11"]).grid(1, 0, &["..", "11"])
}

fn chains(level: &Level) -> Vec<Vec<Vec2>> {
    level
        .collision()
        .groups()
        .flat_map(|group| group.chains())
        .map(|chain| chain.points.to_vec())
        .collect()
}

#[test]
fn a_floor_runs_on_into_the_next_room() {
    let pack = two_rooms(json!({}), 32).pack(ALL_ROLES);
    let (a, b) = (pack.level("A").unwrap(), pack.level("B").unwrap());
    assert_eq!(chains(&a), [points(&[[32, 32], [0, 32], [0, 16], [32, 16]])]);
    assert_eq!(chains(&b), [points(&[[0, 16], [32, 16], [32, 32], [0, 32]])]);
    let chain = a.collision().groups().next().unwrap().chains().next().unwrap();
    assert!(
        chain.before.y == 32.0
            && chain.before.x > 32.0
            && chain.after.y == 16.0
            && chain.after.x > 32.0,
        "{chain:?}"
    );
}

#[test]
fn shifted_grids_and_partial_cells_still_meet() {
    let shifted = two_rooms(json!({"pxOffsetX": -5}), 32).first_level(ALL_ROLES);
    assert_eq!(chains(&shifted), [points(&[[27, 32], [-5, 32], [-5, 16], [27, 16]])]);
    let narrow = two_rooms(json!({}), 20).first_level(ALL_ROLES);
    assert_eq!(chains(&narrow), [points(&[[20, 32], [0, 32], [0, 16], [20, 16]])]);
}

#[test]
fn other_depths_worlds_and_linear_worlds_are_not_joined() {
    let rooms = || two_rooms(json!({}), 32);
    let levels = rooms().json["levels"].take();
    let worlds = json!([{"identifier": "One", "levels": [levels[0]]}, {"identifier": "Two", "levels": [levels[1]]}]);
    for project in [
        rooms().set("/levels/1/worldDepth", json!(1)),
        rooms().set("/worldLayout", json!("LinearHorizontal")),
        rooms().set("/levels", json!([])).set("/worlds", worlds),
    ] {
        let level = project.first_level(ALL_ROLES);
        let group = level.collision().groups().next().unwrap();
        let (outline, chain) = (group.outlines().next().unwrap(), group.chains().next().unwrap());
        let outline = outline.to_vec();
        assert_eq!(chain.points.to_vec(), [&outline, &outline[..1]].concat());
        assert_eq!((outline.len(), chain.before, chain.after), (4, outline[3], outline[1]));
    }
}
