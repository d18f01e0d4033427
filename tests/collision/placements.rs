//! Placed levels. A mirrored placement must answer as a level that was drawn mirrored does.

use fastrand::Rng;
use levelpack::{
    Camera, Direction, Form, Hit, Mirror, Mover, Placed, Placement, Rect, Shape, Stage, Vec2,
};
use serde_json::json;

use super::ALL_ROLES;
use crate::support::ldtk::Ldtk;
use crate::support::{Sandbox, coordinates_image};

const CORNER: Vec2 = Vec2::new(-300.0, 40.0);
const BOTH: Mirror = Mirror { x: true, y: true };

fn placed(project: &Ldtk, settings: &str, mirror: Mirror) -> Placement<'static> {
    let pack = project.pack(settings);
    Placement { mirror, ..Placement::new(&pack, pack.first_level().unwrap(), CORNER) }
}

fn room(rows: &[impl AsRef<str>], mirror: Mirror) -> Placement<'static> {
    placed(&Ldtk::from_grid(&Vec::from_iter(rows.iter().map(AsRef::as_ref))), ALL_ROLES, mirror)
}

/// The rows as an artist would redraw them.
fn mirrored(rows: &[&str], mirror: Mirror) -> Vec<String> {
    let swap = |cell, pairs: &str| {
        pairs.find(cell).map_or(cell, |at| char::from(pairs.as_bytes()[at ^ 1]))
    };
    let mut rows: Vec<String> = rows.iter().map(|&row| row.into()).collect();
    if mirror.x {
        rows = rows
            .iter()
            .map(|row| row.chars().rev().map(|cell| swap(cell, "5678")).collect())
            .collect();
    }
    if mirror.y {
        rows = rows
            .iter()
            .rev()
            .map(|row| row.chars().map(|cell| swap(cell, "5867")).collect())
            .collect();
    }
    rows
}

#[test]
fn a_mirrored_placement_collides_as_the_mirrored_level() {
    let mut random = Rng::with_seed(4);
    for mirror in [Mirror::X, Mirror::Y, BOTH] {
        let platforms = if mirror.y { "........" } else { "..22...." };
        let rows = ["7......8", platforms, "1....3..", "...56...", "4.....51"];
        let rooms = [room(&rows, mirror), room(&mirrored(&rows, mirror), Mirror::NONE)];
        let stages = rooms.each_ref().map(|room| Stage::new([room]));
        for _ in 0..2000 {
            let mut point = || Vec2::new(random.f32() * 128.0, random.f32() * 80.0);
            let (rect, motion) = (Rect::at(CORNER + point(), point() * 0.1), point() - point());
            let on_a_line =
                CORNER + Vec2::new(random.u8(0..9).into(), random.u8(0..6).into()) * 16.0;
            let [ours, theirs] = stages.each_ref().map(|stage| {
                let mut forms: Vec<_> = stage.touching(rect, |_| true).map(corners).collect();
                forms.sort();
                let is_box = |shape: Shape| matches!(shape.form(), Form::Rect(_));
                (
                    forms,
                    stage.at(on_a_line, is_box).count(),
                    stage.grid_value("Layer", rect.min()) != 0,
                )
            });
            assert_eq!(ours, theirs);
            if ours.0.is_empty() {
                let [ours, theirs] = stages.each_ref().map(|stage| {
                    stage
                        .cast_box(rect, motion, Shape::blocks)
                        .map_or([motion; 2], |hit| [hit.travel, hit.normal])
                });
                let apart = |at: usize| (ours[at] - theirs[at]).dot(ours[at] - theirs[at]);
                assert!(apart(0) < 1e-3 && apart(1) < 1e-6, "{ours:?} {theirs:?}");
            }
        }
    }
}

/// From the least one on, so that the winding counts. They must lie on the shape's bounds.
fn corners(shape: Shape) -> Vec<[i32; 2]> {
    let points = match shape.form() {
        Form::Polygon(points) => points.to_vec(),
        Form::Edge(ends) => return ends.map(|end| [end.x as i32, end.y as i32]).into(),
        _ => shape.bounds().corners().into(),
    };
    assert_eq!(Rect::around(points.clone()), shape.bounds());
    let mut corners: Vec<_> = points.iter().map(|point| [point.x as i32, point.y as i32]).collect();
    let least = (0..corners.len()).min_by_key(|&at| corners[at]).unwrap();
    corners.rotate_left(least);
    corners
}

#[test]
fn a_platform_that_is_upside_down_still_holds_what_falls() {
    let room = room(&[".", "2", "."], Mirror::Y);
    let cast = |y, by| {
        Stage::new([&room]).cast_ray(CORNER + Vec2::new(8.0, y), Vec2::new(0.0, by), Shape::blocks)
    };
    assert!(cast(1.0, 46.0).is_some() && cast(47.0, -46.0).is_none());
}

#[test]
fn nothing_catches_or_slips_where_placements_meet() {
    let first = room(&["....", "....", "1214"], Mirror::NONE);
    let next = |number: u8, mirror| Placement {
        corner: CORNER + Vec2::new(64.0 * f32::from(number), 0.0),
        mirror,
        ..first.clone()
    };
    let rooms =
        [next(0, Mirror::NONE), next(1, Mirror::X), next(2, Mirror::X), next(3, Mirror::NONE)];
    let stage = Stage::new(&rooms);
    let (mut mover, mut met) =
        (Mover::new(Rect::at(CORNER + Vec2::new(0.0, 18.0), Vec2::new(10.0, 14.0))), Vec::new());
    (mover.step_height, mover.snap_distance) = (0.0, 0.0);
    let mut body = mover.body;
    for _ in 0..340 {
        let motion = Vec2::new(0.7, 0.4);
        assert!(mover.step(&stage.with_obstacles(&[]), motion, Shape::blocks).wall.is_none());
        body = stage.slide(body, motion, Shape::blocks, |hit: Hit| met.push(hit.shape.placement()));
    }
    met.dedup();
    assert_eq!(met, [0, 1, 2, 3]);
    assert!([body, mover.body].iter().all(|body| (body.x - CORNER.x - 238.0).abs() < 0.1));
    for seam in [64.0, 128.0, 192.0].map(|x| CORNER + Vec2::new(x, 0.0)) {
        assert!(stage.cast_ray(seam, Vec2::new(0.0, 99.0), Shape::blocks).is_some());
        assert_eq!(stage.at(seam + Vec2::new(0.0, 40.0), Shape::blocks).count(), 1);
    }
}

/// The position and the texture coordinates of each vertex that a camera sees.
fn vertices(rooms: &[Placement], camera: Camera) -> Vec<[[f32; 2]; 2]> {
    let quads = Stage::new(rooms)
        .draws(&camera)
        .flat_map(|(_, draw)| draw.quads().map(move |quad| draw.vertices(quad)));
    quads.flatten().map(|vertex| [vertex.position.into(), vertex.uv.into()]).collect()
}

#[test]
fn pictures_are_mirrored_culled_and_clipped() {
    let sandbox = Sandbox::new();
    sandbox.write_image("sky.png", &coordinates_image(24, 24));
    sandbox.write("map.tmx", r#"<map width="40" height="4" tilewidth="8" tileheight="8"><imagelayer name="Sky" repeatx="1" repeaty="1"><image source="sky.png"/></imagelayer></map>"#);
    let pack = sandbox.pack("map.tmx");
    let plain = Placement::new(&pack, pack.first_level().unwrap(), CORNER);
    for mirror in [Mirror::X, Mirror::Y, BOTH] {
        let room = Placement { mirror, ..plain.clone() };
        let view = Rect::new(270.0, 3.0, 90.0, 40.0);
        let expected = vertices(std::slice::from_ref(&plain), Camera::over(view.moved(CORNER)));
        let pose = room.pose();
        let drawn = vertices(&[room], Camera::over(pose.rect(view)));
        assert_eq!(drawn.len(), expected.len());
        let shown =
            drawn.chunks(4).map(|quad| Rect::around(quad.iter().map(|vertex| vertex[0].into())));
        let covered = shown.filter(|rect| rect.width > 0.0).reduce(Rect::union).unwrap();
        let seen = pose.rect(Rect::new(270.0, 0.0, 50.0, 32.0));
        assert!(
            (covered.height - 32.0).abs() < 0.01
                && covered.intersection(seen).unwrap().width > 49.99
        );
        for ([position, uv], [plain_position, plain_uv]) in drawn.into_iter().zip(expected) {
            let apart = Vec2::from(position) - pose.point(Vec2::from(plain_position) - CORNER);
            let uv_apart = Vec2::from(uv) - plain_uv.into();
            assert!(apart.dot(apart) < 1e-6 && uv_apart.dot(uv_apart) < 1e-9);
        }
    }
}

#[test]
fn rooms_of_two_packs_are_interleaved_and_keep_their_textures_and_entities() {
    let project = Ldtk::new()
        .layer("Things", "Entities", json!({}))
        .layer("Front", "Tiles", json!({}))
        .layer("Back", "Tiles", json!({}));
    let project = project
        .entity_def("Torch", json!({}))
        .level("Room", [500, 500], [64, 16])
        .tile(1, [0, 0], 1)
        .tile(2, [0, 0], 2);
    let project = project.entity(0, "Torch", "torch", [8, 0], json!({}));
    let rooms = [
        placed(&project, "", Mirror::NONE),
        placed(&project, "filter = 'smooth'", Mirror::X),
        placed(&project, "", Mirror::NONE),
    ];
    let stage = Stage::new(&rooms);
    let names: Vec<_> = stage.layers().skip(3).take(6).map(|(_, layer)| layer.name()).collect();
    assert_eq!(names, ["Back", "Back", "Back", "Front", "Front", "Front"]);
    let draws = stage.draws(&Camera::over(rooms[0].rect()));
    let keys: Vec<_> =
        draws.filter_map(|(room, draw)| room.pack.texture_key(draw.texture()?).ok()).collect();
    assert!(keys[0] != keys[1] && keys[0] == keys[2]);
    let torches = stage
        .entities_of("Torch")
        .map(|own| (own.placement, own.position().x - CORNER.x, own.rect().x - CORNER.x));
    assert_eq!(Vec::from_iter(torches), [(0, 8.0, 8.0), (1, 56.0, 40.0), (2, 8.0, 8.0)]);
}

#[test]
fn a_stage_keeps_to_one_depth() {
    let project = Ldtk::from_grid(&["1."]).level("Cellar", [0, 0], [32, 16]).grid(1, 0, &[".1"]);
    let pack = project.set("/levels/1/worldDepth", json!(-1)).pack(ALL_ROLES);
    let levels: Vec<_> = pack.levels().map(Result::unwrap).collect();
    let seen = |stage: Stage<std::slice::Iter<levelpack::Level>>| {
        let solid: Vec<_> =
            stage.touching(levels[0].rect(), Shape::blocks).map(Shape::placement).collect();
        (solid, String::from_iter(stage.layers().map(|(level, _)| &level.name()[..1])))
    };
    assert_eq!(seen(Stage::new(&levels)), (vec![0], "RR".into()));
    assert_eq!(seen(Stage::new(&levels).at_depth(-1)), (vec![1], "CC".into()));
    assert_eq!(seen(Stage::new(&levels).all_depths()), (vec![0, 1], "CCRR".into()));
}

#[test]
fn the_index_tells_where_borders_are_open_and_how_doors_meet() {
    let room = room(&["1111.1", "1....5", "6.....", "1....4", "112711"], Mirror::NONE);
    let index = room.pack.index().unwrap();
    let openings: Vec<_> = index.level("Room").unwrap().openings().collect();
    let expected = [
        (Direction::North, Rect::new(64.0, 0.0, 16.0, 0.0)),
        (Direction::East, Rect::new(96.0, 32.0, 0.0, 32.0)),
        (Direction::South, Rect::new(32.0, 80.0, 16.0, 0.0)),
        (Direction::South, Rect::new(48.0, 80.0, 16.0, 0.0)),
    ];
    assert_eq!(Vec::from_iter(openings.iter().map(|own| (own.side, own.rect))), expected);

    let door = room.pose().opening(openings[1]);
    let other = Placement { corner: Vec2::ZERO, mirror: BOTH, ..room.clone() };
    assert_eq!(door.offset_to_meet(openings[1]), None);
    assert_eq!(
        door.offset_to_meet(other.pose().opening(openings[1])),
        Some(CORNER + Vec2::new(96.0, 16.0))
    );
}
