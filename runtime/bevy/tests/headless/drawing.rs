//! Meshes, their order, and how they move.

use std::time::Duration;

use bevy::camera::primitives::Aabb;
use bevy::image::{CompressedImageFormats, ImageLoader};
use bevy::mesh::VertexAttributeValues;
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_levelpack::{Extent, LayerNode, Levels, ParallaxCamera, ToBevy};
use serde_json::json;

use crate::support::{Game, Project, example, pack, tiled_with, tiles};

const CRATE: Vec2 = vec2(776.0, -120.0);

/// With no renderer, nothing else sizes a camera's view.
fn add_camera(game: &mut Game, x: f32, y: f32) -> Entity {
    let area = Rect::from_center_size(Vec2::ZERO, vec2(320.0, 180.0));
    let view =
        Projection::from(OrthographicProjection { area, ..OrthographicProjection::default_2d() });
    game.world_mut().spawn((Camera2d, view, Transform::from_xyz(x, y, 0.0))).id()
}

fn wait(game: &mut Game, milliseconds: u64) {
    game.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(milliseconds)));
    game.update();
}

/// Checks a layer's quads in the world against what the runtime draws for a camera there.
#[track_caller]
fn assert_drawn_for(game: &Game, path: &str, center: Vec2) {
    let layer = game.get::<LayerNode>(game.at(path)).get();
    let corner = game.position(game.at(path.split('/').next().unwrap()));
    let center = levelpack::Vec2::new(center.x - corner.x, corner.y - center.y);
    let camera = levelpack::Camera::new(center, levelpack::Vec2::new(320.0, 180.0))
        .at_time(game.world().resource::<Time>().elapsed_secs_f64());
    let (made, mut count) = (game.quads(game.at(path)), 0);
    for draw in layer.draws(&camera) {
        for quad in draw.quads() {
            let [a, _, b, _] = draw.vertices(quad).map(|it| it.position.to_bevy() + corner);
            let wanted = Rect::from_corners(a, b);
            let is_it =
                |it: &Rect| it.min.distance(wanted.min) + it.max.distance(wanted.max) < 0.01;
            assert!(made.iter().any(is_it), "{path} lacks {wanted:?}");
            count += 1;
        }
    }
    assert!(count > 0, "{path} is out of view");
}

#[test]
fn tiles_are_quads_of_a_few_meshes_with_y_up() {
    let game = Game::meadow(example());
    let layer = game.at("Meadow/Collisions");
    let [mesh] = game.children(layer)[..] else { panic!("not one mesh") };
    assert_eq!(game.quads(layer).len(), 507);
    assert!(game.quads(layer).contains(&Rect::from_center_size(CRATE, Vec2::splat(16.0))));
    let bounds = game.get::<Aabb>(mesh);
    assert_eq!((bounds.min().xy(), bounds.max().xy()), (vec2(0.0, -384.0), vec2(960.0, 0.0)));
    assert_eq!(game.quads(game.at("Meadow/Background")), [Rect::new(0.0, -384.0, 960.0, 0.0)]);
}

#[test]
fn a_large_layer_is_split_so_that_it_can_be_culled() {
    let tile = |at: u32| {
        let position = [at % 200 * 16, at / 200 * 16];
        json!({"px": position, "src": [0, 0], "f": 0, "t": 0, "a": 1})
    };
    let size = |level: &mut serde_json::Value| {
        (level["pxWid"], level["pxHei"]) = (json!(3200), json!(1600))
    };
    let project = Project::default().json("world/Meadow.ldtkl", size).layer("Walls", |layer| {
        (layer["__cWid"], layer["__cHei"]) = (json!(200), json!(100));
        (layer["gridTiles"], layer["autoLayerTiles"]) =
            ((0..20_000).map(tile).collect(), json!([]));
    });
    let game = Game::meadow(project.pack());
    let meshes = game.children(game.at("Meadow/Walls"));
    assert_eq!(game.quads(game.at("Meadow/Walls")).len(), 20_000);
    assert!((5..=14).contains(&meshes.len()), "{} meshes", meshes.len());
    assert!(meshes.iter().all(|&mesh| game.get::<Aabb>(mesh).half_extents.x <= 1024.0));
    assert!(meshes.iter().map(|&mesh| game.get::<Transform>(mesh).translation.z).is_sorted());
}

#[test]
fn layers_of_all_levels_interleave_and_keep_their_z_as_backdrops_stream_in() {
    let front = "[[backdrops]]\nname = 'Fog'\nimage = 'art/clouds.png'\nfront = true";
    let pack = Project::default().settings(front).pack();
    let mut game = Game::new().start(pack, |pack| Levels::one(pack, "Cave"));
    let z = |game: &Game, path: &str| game.z(path).floor();
    assert_eq!(
        ["Cave/Background", "Cave/Hills", "Cave/Fog"].map(|it| z(&game, it)),
        [-1.0, 0.0, 6.0]
    );
    game.change(|levels| levels.extent = Extent::World);
    let back_to_front = [
        ("Cave/Background", -3.0),
        ("Lake/Clouds", -2.0),
        ("Meadow/Mountains", -1.0),
        ("Cave/Hills", 0.0),
        ("Meadow/Walls", 1.0),
        ("Lake/Entities/Coin", 5.0),
        ("Meadow/Fog", 6.0),
    ];
    back_to_front.iter().for_each(|&(path, wanted)| assert_eq!(z(&game, path), wanted, "{path}"));
    assert!(game.z("Meadow/Hills") < game.z("Lake/Hills"));
    assert!(game.z("Meadow/Entities/Door") < game.z("Meadow/Entities/Sign"));
}

#[test]
fn hidden_layers_are_spawned_hidden() {
    let project = Project::default().layer("Walls", |layer| layer["visible"] = json!(false));
    let game = Game::meadow(project.pack());
    assert_eq!(game.get::<Visibility>(game.at("Meadow/Walls")), Visibility::Hidden);
    assert_eq!(game.get::<Visibility>(game.at("Meadow/Decor")), Visibility::Inherited);
    assert_eq!(game.quads(game.at("Meadow/Walls")).len(), 59);
}

#[test]
fn opacity_and_colours_are_in_the_vertices_in_linear_light() {
    let game = Game::new().start(example(), |pack| Levels::one(pack, "Lake"));
    let color = |path| {
        let mesh = game.mesh(game.children(game.at(path))[0]);
        let Some(VertexAttributeValues::Float32x4(all)) = mesh.attribute(Mesh::ATTRIBUTE_COLOR)
        else {
            return None;
        };
        assert_eq!(all.len(), mesh.count_vertices());
        Some(Srgba::from(LinearRgba::from_f32_array(all[0])).to_u8_array())
    };
    let sky = example().pack().level("Lake").unwrap().color();
    assert_eq!(color("Lake/Water"), Some([255, 255, 255, 191]));
    assert_eq!(color("Lake/Background"), Some(sky.into()));
    assert_eq!(color("Lake/Walls"), None);
}

#[test]
fn parallax_follows_the_camera_in_the_same_frame() {
    let mut game = Game::new().start(example(), Levels::world);
    assert_eq!(game.position(game.at("Lake/Hills")), vec2(960.0, 0.0));
    let camera = add_camera(&mut game, 0.0, 0.0);
    for center in [vec2(1100.0, -200.0), vec2(1300.0, -250.0)] {
        game.get_mut::<Transform>(camera).translation = center.extend(0.0);
        game.update();
        assert_drawn_for(&game, "Lake/Hills", center);
    }
    assert_ne!(game.position(game.at("Lake/Hills")), vec2(960.0, 0.0));

    let marked = add_camera(&mut game, 1200.0, -220.0);
    game.world_mut().entity_mut(marked).insert(ParallaxCamera);
    game.update();
    assert_drawn_for(&game, "Lake/Hills", vec2(1200.0, -220.0));
    game.change(|levels| levels.parallax = false);
    assert_eq!(game.position(game.at("Lake/Hills")), vec2(960.0, 0.0));
}

#[test]
fn repeating_layers_drift_and_end_at_their_levels_edge() {
    let mut game = Game::new().start(example(), Levels::world);
    let (center, clouds) = (vec2(950.0, -100.0), game.at("Meadow/Clouds"));
    let camera = add_camera(&mut game, center.x, center.y);
    game.update();
    let before = game.quads(clouds);
    wait(&mut game, 250);
    assert_eq!(game.quads(clouds)[0].min.x - before[0].min.x, -1.0);
    assert_drawn_for(&game, "Meadow/Clouds", center);
    assert_drawn_for(&game, "Lake/Clouds", center);
    assert_eq!(game.quads(clouds).iter().map(|it| it.max.x.round()).reduce(f32::max), Some(960.0));

    game.get_mut::<Transform>(camera).translation.x = 1400.0;
    game.update();
    assert_eq!(game.quads(clouds), []);
}

#[test]
fn tiles_of_two_textures_share_meshes_unless_that_would_change_their_order() {
    let meshes = |orientation: &str| {
        let other = r#"<tileset firstgid="300" name="t" tilewidth="16" tileheight="16"><image source="sprites.png"/></tileset>"#;
        let size = format!(r#"orientation="{orientation}" width="6" height="1""#);
        let map = tiled_with(&size, "", &(other.to_owned() + &tiles("", "1,300,1,300,1,300")));
        let files = [("a.tmx", &*map), ("levelpack.toml", "textures = 'external'")];
        let mut game = Game::new();
        game.register_asset_loader(ImageLoader::new(CompressedImageFormats::NONE));
        let game = game.start(pack(&files), Levels::world);
        let mut meshes = game.children(game.at("a/Tiles"));
        let z = |&mesh: &Entity| game.get::<Transform>(mesh).translation.z;
        meshes.sort_by(|a, b| z(a).total_cmp(&z(b)));
        let lefts = |&mesh: &Entity| game.quads_of(mesh).iter().map(|it| it.min.x).collect();
        meshes.iter().map(lefts).collect::<Vec<Vec<_>>>()
    };
    assert_eq!(meshes("orthogonal"), [[0.0, 32.0, 64.0], [16.0, 48.0, 80.0]]);
    assert_eq!(meshes("isometric"), [[0.0], [8.0], [16.0], [24.0], [32.0], [40.0]]);
}
