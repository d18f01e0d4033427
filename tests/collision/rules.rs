//! What each setting makes of a layer.

use levelpack::{Body, Cell, CollisionKind, Group, Level, Rect, Units, Vec2};
use serde_json::json;

use super::{ALL_ROLES, points};
use crate::support::ldtk::Ldtk;

fn group<'a>(level: &'a Level, name: &str) -> Group<'a> {
    level.collision().groups().find(|group| group.name() == name).unwrap()
}

fn cells(group: Group) -> Vec<[f32; 4]> {
    group
        .rects()
        .map(|Rect { x, y, width, height }| [x, y, width, height].map(|pixels| pixels / 16.0))
        .collect()
}

fn area(points: impl IntoIterator<Item = Vec2>) -> f32 {
    let points: Vec<_> = points.into_iter().collect();
    points
        .iter()
        .zip(points.iter().cycle().skip(1))
        .map(|(a, b)| a.x * b.y - a.y * b.x)
        .sum::<f32>()
        / 2.0
}

#[test]
fn a_layer_has_no_collision_until_it_is_named() {
    let project = Ldtk::from_grid(&["13"]);
    assert_eq!(project.first_level("").collision().groups().len(), 0);
    assert!(project.build("").ok().stdout.contains("no collision from \"Layer\""));
    assert!(
        project.build("[collision.Layer]").ok().stdout.contains("2 cells merged into 1 shape,")
    );
}

#[test]
fn walls_of_tiles_are_scenery_beside_a_grid_that_collides() {
    let sandbox = crate::support::Sandbox::with_example();
    let printed = || sandbox.build("world.ldtk", "").ok().stdout;
    assert!(!printed().contains("no collision"), "{}", printed());
    sandbox.write("levelpack.toml", "");
    assert!(printed().contains(r#"no collision from "Collisions", "Walls""#), "{}", printed());
}

#[test]
fn values_take_their_kinds_from_the_lists() {
    use CollisionKind::*;
    let kinds = |settings: &str| {
        let level =
            Ldtk::from_grid(&["1239"]).first_level(&format!("[collision.Layer]\n{settings}"));
        let asked = [0, 1, 2, 3, 9]
            .map(|value| level.definitions().layer("Layer").unwrap().collision_kind(value));
        let at = |x: f32| {
            level.collision().at(Vec2::new(x, 8.0), |_| true).next().map(|shape| shape.kind())
        };
        assert_eq!([-8.0, 8.0, 24.0, 40.0, 56.0].map(at), asked);
        asked
    };
    assert_eq!(kinds(""), [None, Some(Solid), Some(Solid), Some(Solid), Some(Solid)]);
    assert_eq!(
        kinds("one_way = [2]\nareas = ['water']"),
        [None, Some(Solid), Some(OneWay), Some(Area), Some(Solid)]
    );
    assert_eq!(
        kinds("solid = ['wall', 2]\none_way = [2]"),
        [None, Some(Solid), Some(OneWay), None, None]
    );
    assert_eq!(kinds("solid = []\nareas = [9]"), [None, None, None, None, Some(Area)]);
}

#[test]
fn each_area_value_is_a_named_group_with_the_body_of_its_layer() {
    let level = Ldtk::from_grid(&["3399", "3311"]).first_level(&format!(
        "{ALL_ROLES}friction = 0.25\nrestitution = 0.5\nlayer = 4\nmask = 3"
    ));
    assert_eq!(
        (cells(group(&level, "water")), group(&level, "water").value()),
        (vec![[0.0, 0.0, 2.0, 2.0]], Some(3))
    );
    assert_eq!(cells(group(&level, "lava")), [[2.0, 0.0, 2.0, 1.0]]);
    assert!(
        level
            .collision()
            .groups()
            .all(|group| group.body()
                == Body { layer: 4, mask: 3, friction: 0.25, restitution: 0.5 })
    );
}

#[test]
fn a_stack_of_platforms_has_a_surface_only_where_it_is_exposed() {
    let level = Ldtk::from_grid(&[".2.1", "2222"]).first_level(ALL_ROLES);
    let mut edges: Vec<_> = group(&level, "one_way").edges().map(Vec::from).collect();
    edges.sort_by(|a, b| a[0].x.total_cmp(&b[0].x));
    assert_eq!(
        edges,
        [points(&[[0, 16], [16, 16]]), points(&[[16, 0], [32, 0]]), points(&[[32, 16], [48, 16]])]
    );
    assert_eq!(group(&level, "one_way").rects().count(), 2);
}

#[test]
fn separate_cells_know_their_cell_beside_the_merged_rest() {
    let level = Ldtk::from_grid(&["1441", "1111"]).first_level(ALL_ROLES);
    let crates = group(&level, "crate");
    assert_eq!(
        crates.shapes().map(|shape| shape.cell()).collect::<Vec<_>>(),
        [Some(Cell::new(1, 0)), Some(Cell::new(2, 0))]
    );
    assert_eq!(
        (crates.kind(), crates.is_separate(), cells(crates)[1]),
        (CollisionKind::Solid, true, [2.0, 0.0, 1.0, 1.0])
    );
    assert_eq!(group(&level, "solid").rects().count(), 3);
}

#[test]
fn slopes_merge_along_a_ramp_and_join_the_outline() {
    let level = Ldtk::from_grid(&[".516.", "51116", "11111"]).first_level(ALL_ROLES);
    let solid = group(&level, "solid");
    let mut outline = solid.outlines().next().unwrap().to_vec();
    let start = outline.iter().position(|&point| point == Vec2::new(32.0, 0.0)).unwrap();
    outline.rotate_left(start);
    assert_eq!(outline, points(&[[32, 0], [48, 0], [80, 32], [80, 48], [0, 48], [0, 32]]));
    assert_eq!(solid.polygons().map(area).collect::<Vec<_>>(), [512.0, 512.0]);
    assert_eq!(solid.rects().map(|rect| rect.width * rect.height).sum::<f32>(), 7.0 * 256.0);
}

#[test]
fn holes_wind_the_other_way_on_either_axis() {
    let level = Ldtk::from_grid(&["111", "1.1", "111"]).first_level(ALL_ROLES);
    let areas = |units: Units| {
        group(&level, "solid")
            .outlines()
            .map(|outline| area(units.outline(outline)))
            .collect::<Vec<_>>()
    };
    assert_eq!([areas(Units::y_down(16.0)), areas(Units::y_up(16.0))], [[9.0, -1.0]; 2]);
}

#[test]
fn collision_from_tags_follows_the_flips() {
    let tags =
        json!([{"enumValueId": "Slope", "tileIds": [1]}, {"enumValueId": "Wet", "tileIds": [2]}]);
    let project = Ldtk::new().layer("Layer", "IntGrid", json!({"tilesetDefUid": 1})).level(
        "Room",
        [0, 0],
        [144, 16],
    );
    let project = project.grid(0, 0, &["5.5.5.5.1"]).set("/defs/tilesets/0/enumTags", tags).tile(
        0,
        [128, 0],
        2,
    );
    let project = (0..4).fold(project, |project, flips| {
        project.tile_with(0, 0, [flips * 32, 0], 1, json!({"f": flips}))
    });
    let level = project
        .first_level("[collision.Layer]\nslopes = { Slope = 'bottom_right' }\nareas = ['Wet']");
    let is_solid = |x: f32, y: f32| {
        level.collision().at(Vec2::new(x, y), |shape| shape.blocks()).next().is_some()
    };
    // The corner that is filled, and the one opposite.
    for (cell, [x, y]) in
        [(0.0, [14.0, 14.0]), (32.0, [2.0, 14.0]), (64.0, [14.0, 2.0]), (96.0, [2.0, 2.0])]
    {
        assert_eq!(
            [is_solid(cell + x, y), is_solid(cell + 16.0 - x, 16.0 - y)],
            [true, false],
            "at {cell}"
        );
    }
    assert!(is_solid(136.0, 8.0), "an area does not replace the wall under it");
    assert_eq!(cells(group(&level, "Wet")), [[8.0, 0.0, 1.0, 1.0]]);
}

#[test]
fn tile_layers_and_entity_layers_collide_by_setting() {
    let project = Ldtk::new()
        .layer("Things", "Entities", json!({}))
        .layer("Floor", "Tiles", json!({}))
        .level("Room", [0, 0], [64, 32]);
    let project = project.tile(1, [0, 16], 1).tile(1, [16, 16], 2).tile(1, [32, 16], 3);
    let project = project
        .entity(0, "Wall", "wall", [3, 1], json!({"width": 5, "height": 7}))
        .entity(0, "Coin", "coin", [40, 0], json!({}));
    let level = project
        .first_level("[collision.Floor]\none_way = [3]\n[collision.Things]\nsolid = ['Wall']");
    let all: Vec<_> = level
        .collision()
        .groups()
        .map(|group| {
            (group.layer().unwrap().name(), group.kind(), group.rects().collect::<Vec<_>>())
        })
        .collect();
    let expected = [
        ("Floor", CollisionKind::Solid, vec![Rect::new(0.0, 16.0, 32.0, 16.0)]),
        ("Floor", CollisionKind::OneWay, vec![Rect::new(32.0, 16.0, 16.0, 16.0)]),
        ("Things", CollisionKind::Solid, vec![Rect::new(3.0, 1.0, 5.0, 7.0)]),
    ];
    assert_eq!(all, expected);
}
