//! A game's own `RenderLayers` and materials.

use bevy::camera::visibility::RenderLayers;
use bevy::prelude::*;
use bevy_levelpack::prelude::*;

use crate::support::{Game, Project, example};

fn seen_by(game: &Game, entity: Entity) -> Option<Vec<usize>> {
    game.world().get::<RenderLayers>(entity).map(|layers| layers.iter().collect())
}

fn first_mesh(game: &Game, path: &str) -> Entity {
    game.children(game.at(path))[0]
}

/// Every texture is new, so every mesh is.
fn repainted() -> LevelPack {
    Project::default().settings("filter = 'smooth'").pack()
}

#[test]
fn render_layers_come_from_the_nearest_ancestor_and_survive_a_reload() {
    let mut game = Game::new();
    game.register_layer("Walls", |layer, _| _ = layer.insert(RenderLayers::layer(2)))
        .register_entity("Sign", |sign, _| _ = sign.insert(RenderLayers::layer(5)));
    let mut game = game.start_meadow(example());
    let all = |game: &Game| {
        let meshes =
            ["Meadow/Walls", "Meadow/Decor", "Meadow/Clouds"].map(|it| first_mesh(game, it));
        let entities = ["Meadow/Entities/Coin", "Meadow/Entities/Sign"].map(|it| game.at(it));
        meshes
            .into_iter()
            .chain(entities)
            .map(|it| seen_by(game, it).map(|it| it[0]))
            .collect::<Vec<_>>()
    };
    assert_eq!(all(&game), [Some(2), None, None, None, Some(5)]);

    let root = game.root;
    game.world_mut().entity_mut(root).insert(RenderLayers::layer(1));
    game.reload(repainted());
    assert_eq!(all(&game), [Some(2), Some(1), Some(1), Some(1), Some(5)]);
    *game.get_mut(root) = RenderLayers::layer(3);
    game.update();
    assert_eq!(all(&game), [Some(2), Some(3), Some(3), Some(3), Some(5)]);
    game.world_mut().entity_mut(root).remove::<RenderLayers>();
    game.update();
    assert_eq!(all(&game), [Some(2), None, None, None, Some(5)]);
}

#[test]
fn a_layers_material_has_its_texture_through_reloads_and_edits_until_it_is_removed() {
    let own = LayerMaterial::new(|texture| ColorMaterial { texture, ..default() });
    let mut game = Game::new();
    game.init_asset::<ColorMaterial>()
        .register_layer("Walls", move |layer, _| _ = layer.insert(own.clone()));
    let mut game = game.start(example(), Levels::world);
    let check = |game: &Game| {
        let (walls, decor) = (first_mesh(game, "Meadow/Walls"), first_mesh(game, "Meadow/Decor"));
        let material = game.get::<MeshMaterial2d<ColorMaterial>>(walls);
        assert_eq!(game.asset(material).texture, game.material(decor).texture);
        assert_eq!(
            game.get::<MeshMaterial2d<ColorMaterial>>(first_mesh(game, "Cave/Walls")),
            material
        );
        assert!(!game.has::<MeshMaterial2d<TileMaterial>>(walls));
    };
    check(&game);
    game.reload(repainted());
    game.edit("Walls", vec2(8.0, -8.0), Edit::Tile(3.into()));
    check(&game);
    game.run_frames(4);
    assert_eq!(game.asset_count::<ColorMaterial>(), 1);

    let walls = game.at("Meadow/Walls");
    game.world_mut().entity_mut(walls).remove::<LayerMaterial>();
    game.update();
    assert_eq!(game.material(first_mesh(&game, "Meadow/Walls")).color, Color::WHITE);
    let tinted = LayerMaterial::new(|texture| TileMaterial { texture, color: Color::BLACK });
    game.world_mut().entity_mut(walls).insert(tinted);
    game.update();
    assert_eq!(game.material(first_mesh(&game, "Meadow/Walls")).color, Color::BLACK);
    assert_eq!(game.quads(walls).len(), 60);
}
