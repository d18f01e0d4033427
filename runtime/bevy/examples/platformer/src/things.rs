//! Coins, slimes, doors, chests and signs.
//!
//! Coins and slimes are reflected components, which the plugin attaches by name. The others are read
//! through the generated views when the player is next to one.

use std::collections::HashSet;

use avian2d::prelude::Position;
use bevy::prelude::*;
use bevy_levelpack::{EntityNode, EntitySpawned, LevelPack, Levels, RegisterEntities, ToBevy};
use levelpack::{EntityRef, Id};

use crate::player::Player;
use crate::world;

const REACH: f32 = 12.0;
/// Pixels a second, for a slime whose speed is 1.
const SLIME_PACE: f32 = 24.0;

pub fn plugin(app: &mut App) {
    // This crate's name starts with `bevy_`, so it would be taken for a library.
    app.register_game_crate(module_path!())
        .register_type::<Coin>()
        .register_type::<Slime>()
        .init_resource::<Progress>()
        .add_observer(stay_taken)
        .add_systems(Update, (collect_coins, patrol, touch_slimes, use_things));
}

/// What a save file would hold, and the sign being read.
#[derive(Resource, Default)]
pub struct Progress {
    pub coins: u32,
    pub items: Vec<world::enums::Item>,
    pub sign: Option<String>,
    taken: HashSet<Id>,
}

#[derive(Component, Reflect)]
#[reflect(Component)]
struct Coin {
    value: u32,
}

#[derive(Component, Reflect, Default)]
#[reflect(Component, Default)]
struct Slime {
    speed: f32,
    patrol: Vec<Vec2>,
    next_stop: usize,
}

/// A room that streams in again brings all of its entities.
fn stay_taken(spawned: On<EntitySpawned>, progress: Res<Progress>, mut commands: Commands) {
    if progress.taken.contains(&spawned.id) {
        commands.entity(spawned.entity).despawn();
    }
}

fn is_near(player: &Position, thing: &GlobalTransform) -> bool {
    player.distance(thing.translation().xy()) < REACH
}

fn collect_coins(
    player: Single<&Position, With<Player>>,
    coins: Query<(Entity, &Coin, &EntityNode, &GlobalTransform)>,
    mut progress: ResMut<Progress>,
    mut commands: Commands,
) {
    for (entity, coin, node, _) in coins.iter().filter(|(.., place)| is_near(&player, place)) {
        progress.coins += coin.value;
        progress.taken.insert(node.id());
        commands.entity(entity).despawn();
    }
}

fn patrol(mut slimes: Query<(&mut Slime, &mut Transform)>, time: Res<Time>) {
    for (mut slime, mut transform) in &mut slimes {
        let Some(stop) = slime.patrol.get(slime.next_stop) else {
            slime.next_stop = 0;
            continue;
        };
        let (left, step) = (stop.x - transform.translation.x, slime.speed * SLIME_PACE);
        transform.translation.x += left.signum() * left.abs().min(step * time.delta_secs());
        slime.next_stop += usize::from(left.abs() < 0.5);
    }
}

fn touch_slimes(
    player: Single<(&mut Player, &mut Position)>,
    slimes: Query<&GlobalTransform, With<Slime>>,
) {
    let (mut player, mut position) = player.into_inner();
    if slimes.iter().any(|slime| is_near(&position, slime)) {
        player.hurt(&mut position);
    }
}

fn use_things(
    mut player: Single<&mut Position, With<Player>>,
    things: Query<(Entity, &EntityNode, &GlobalTransform)>,
    (levels, packs): (Single<&Levels>, Res<Assets<LevelPack>>),
    keys: Res<ButtonInput<KeyCode>>,
    mut progress: ResMut<Progress>,
    mut commands: Commands,
) {
    // The other door's room need not be spawned: the index knows where everything is.
    let place_of = |target: EntityRef| {
        Some(packs.get(&levels.pack)?.index().entity(target.id())?.world_position().to_bevy())
    };
    let (here, is_using) = (**player, keys.just_pressed(KeyCode::ArrowUp));
    progress.sign = None;
    for (entity, node, _) in things.iter().filter(|(.., place)| is_near(&here, place)) {
        match world::Entity::from(node.get()) {
            world::Entity::Sign(sign) => progress.sign = Some(sign.text().to_owned()),
            world::Entity::Door(door) if is_using && !door.locked() => {
                if let Some(place) = door.target().and_then(place_of) {
                    player.0 = place;
                }
            }
            world::Entity::Chest(chest) if is_using => {
                progress.items.extend(chest.loot());
                progress.taken.insert(node.id());
                commands.entity(entity).despawn();
            }
            _ => {}
        }
    }
}
