//! Animations, read from the meshes as the vertex shader reads them.

use bevy::mesh::VertexAttributeValues::{Float32x2, Float32x3, Float32x4};
use bevy::prelude::*;
use bevy_levelpack::{EntityNode, LayerNode, LevelPack, Levels, TileMaterial, ToBevy};
use levelpack::{Camera, Draw, Layer, Pack, Part};

use crate::support::{Game, Project, example, pack, tiled_with, tiles};

/// A quad's first corner, and the pixels of the texture at its first and third corners.
type Seen = [[i32; 2]; 3];

fn rounded(points: [Vec2; 3]) -> Seen {
    points.map(|point| point.round().as_ivec2().to_array())
}

/// What the meshes under an entity show at a time.
fn shown(game: &Game, parent: Entity, milliseconds: u32) -> Vec<Seen> {
    let mut seen = Vec::new();
    for entity in game.children(parent) {
        let mesh = game.mesh(entity);
        let size = game.asset(game.material(entity).texture.as_ref().unwrap()).size_f32();
        let (Some(Float32x3(points)), Some(Float32x2(uvs))) =
            (mesh.attribute(Mesh::ATTRIBUTE_POSITION), mesh.attribute(Mesh::ATTRIBUTE_UV_0))
        else {
            panic!("no positions or uvs")
        };
        for first in (0..points.len()).step_by(4) {
            let mut shift = Vec2::ZERO;
            if let (Some(Float32x3(strides)), Some(Float32x4(timings))) =
                (mesh.attribute(Mesh::ATTRIBUTE_NORMAL), mesh.attribute(Mesh::ATTRIBUTE_TANGENT))
            {
                let [start, duration, frames, period] = timings[first];
                let frame = ((milliseconds as f32 % period - start) / duration).floor();
                if !(0.0..frames).contains(&frame) {
                    continue;
                }
                shift = Vec3::from(strides[first]).xy() * frame;
            }
            let texel = |corner: usize| (Vec2::from(uvs[first + corner]) + shift) * size;
            let place = game.position(parent) + Vec3::from(points[first]).xy();
            seen.push(rounded([place, texel(0), texel(2)]));
        }
    }
    seen.sort();
    seen
}

fn everything_at(milliseconds: u32) -> Camera {
    let size = levelpack::Vec2::ONE * 1e5;
    Camera::new(default(), size).without_parallax().at_time(f64::from(milliseconds) / 1000.0)
}

/// What the runtime draws.
fn drawn<'a>(draws: impl Iterator<Item = Draw<'a>>) -> Vec<Seen> {
    let mut seen = Vec::new();
    for draw in draws {
        let texel =
            |uv: levelpack::Vec2| vec2(uv.x / draw.uv().x_axis.x, uv.y / draw.uv().y_axis.y);
        for [a, _, c, _] in draw.quads().map(|quad| draw.vertices(quad)) {
            seen.push(rounded([a.position.to_bevy(), texel(a.uv), texel(c.uv)]));
        }
    }
    seen.sort();
    seen
}

#[track_caller]
fn assert_plays_as_the_runtime_does(game: &Game, path: &str) {
    let (entity, times) = (game.at(path), (0..1500).step_by(45));
    let at = |time| drawn(game.get::<LayerNode>(entity).get().draws(&everything_at(time)));
    assert!(times.clone().any(|time| at(time) != at(0)), "{path} is still");
    times.for_each(|time| assert_eq!(shown(game, entity, time), at(time), "at {time} ms"));
}

fn animation(tile: u32, frames: &[(u32, u32)]) -> String {
    let frame =
        |(id, duration): &(u32, u32)| format!(r#"<frame tileid="{id}" duration="{duration}"/>"#);
    let frames: String = frames.iter().map(frame).collect();
    format!(r#"<tile id="{tile}"><animation>{frames}</animation></tile>"#)
}

#[test]
fn playing_changes_no_mesh_and_no_material() {
    let mut game = Game::new().start(example(), |pack| Levels::one(pack, "Cave"));
    assert_plays_as_the_runtime_does(&game, "Cave/Water");
    game.messages::<AssetEvent<Mesh>>();
    game.messages::<AssetEvent<TileMaterial>>();
    for _ in 0..30 {
        game.update();
        assert_eq!(game.messages::<AssetEvent<Mesh>>(), []);
        assert_eq!(game.messages::<AssetEvent<TileMaterial>>(), []);
    }
}

#[test]
fn frames_may_be_uneven_out_of_order_and_flipped() {
    let uneven = animation(0, &[(5, 100), (9, 0), (2, 100), (17, 100), (3, 250), (4, 250)]);
    let flipped = [1_u32, 0x8000_0001, 0x2000_0001, 2].map(|gid| gid.to_string()).join(",");
    let map = tiled_with(r#"width="4" height="1""#, &uneven, &tiles("", &flipped));
    let game = Game::new().start(pack(&[("a.tmx", &map)]), Levels::world);
    assert_plays_as_the_runtime_does(&game, "a/Tiles");
}

#[test]
fn animated_tiles_that_overlap_add_no_mesh_and_no_material() {
    let counts = [String::new(), animation(1, &[(1, 100), (2, 100), (3, 100)])].map(|animation| {
        let cells: Vec<_> = (0..48 * 48).map(|at| if at % 10 == 3 { "2" } else { "1" }).collect();
        let size = r#"orientation="isometric" width="48" height="48""#;
        let map = tiled_with(size, &animation, &tiles("", &cells.join(",")));
        let mut game = Game::new().start(pack(&[("a.tmx", &map)]), Levels::world);
        let vertices = |&mesh: &Entity| game.mesh(mesh).count_vertices();
        let quads = game.children(game.at("a/Tiles")).iter().map(vertices).sum::<usize>() / 4;
        (game.all::<Mesh2d>().len(), game.asset_count::<TileMaterial>(), quads)
    });
    assert_eq!(counts[0], counts[1]);
}

#[test]
fn an_entity_plays_the_animation_that_the_settings_give_its_tile() {
    let animation = "[[animations]]
tileset = 'Sprites'
frames = [1, 2]
durations = 100";
    let game = Game::meadow(Project::default().settings(animation).pack());
    let coin = game.at("Meadow/Entities/Coin");
    let at = |time| drawn(game.get::<EntityNode>(coin).get().draws(&everything_at(time)));
    assert_ne!(at(50), at(150));
    [50, 150, 250].into_iter().for_each(|time| assert_eq!(shown(&game, coin, time), at(time)));
}

#[test]
fn a_pack_of_format_1_plays_too() {
    let pack = Pack::copy_from(include_bytes!("../../../../tests/fixtures/version-1.lpk")).unwrap();
    let mut played = 0;
    for level in pack.levels().flatten() {
        let old = LevelPack::new(pack.clone()).unwrap();
        let game = Game::new().start(old, |pack| Levels::one(pack, level.id()));
        let has_animated_tiles = |layer: &Layer| {
            layer.batches().any(|batch| batch.is_animated() && batch.part() == Part::Tiles)
        };
        for layer in level.layers().filter(has_animated_tiles) {
            assert_plays_as_the_runtime_does(&game, &format!("{}/{}", level.name(), layer.name()));
            played += 1;
        }
    }
    assert!(played > 0);
}
