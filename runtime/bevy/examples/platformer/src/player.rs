//! The player: made by code, and free to leave the room that it starts in.

use avian2d::prelude::*;
use bevy::prelude::*;
use bevy_levelpack::CollisionNode;
use bevy_levelpack::avian::DropThrough;
use bevy_levelpack::prelude::*;

use crate::world::layers::COLLISIONS;
use crate::world::values::collisions::{CRATE, WATER};
use crate::{STREAMING_DISTANCE, world};

const WALK_SPEED: f32 = 120.0;
const JUMP_SPEED: f32 = 340.0;
const SWIM_SPEED: f32 = 210.0;
const SINK_SPEED: f32 = 50.0;
/// From the pivot, which is at the feet.
pub const MIDDLE: Vec2 = Vec2::new(0.0, 7.0);

pub fn plugin(app: &mut App) {
    app.register_entity(world::entities::Player::NAME, make)
        .add_observer(stream_around)
        .add_observer(touch_spikes)
        .add_systems(FixedUpdate, run_and_jump)
        .add_systems(Update, (drop_through, break_crates));
}

#[derive(Component)]
pub struct Player {
    pub lives: i64,
    /// Where it first stood in this room.
    pub checkpoint: Option<Vec2>,
}

fn make(entity: &mut EntityWorldMut, data: levelpack::Entity) {
    let lives = world::entities::Player::new(data).map_or(1, |player| player.lives());
    // In front of the other things in its layer.
    entity.entry::<Transform>().and_modify(|mut transform| transform.translation.z = 0.99);
    entity.insert((
        (Player { lives, checkpoint: None }, EditorSprite, Roaming),
        (RigidBody::Dynamic, LockedAxes::ROTATION_LOCKED, SleepingDisabled, TransformInterpolation),
        Collider::capsule_endpoints(5.0, Vec2::Y * 5.0, Vec2::Y * 9.0),
        Friction::ZERO.with_combine_rule(CoefficientCombine::Min),
    ));
}

fn stream_around(add: On<Add, Player>, mut levels: Single<&mut Levels>) {
    levels.extent = Extent::Near { focus: add.entity.into(), distance: STREAMING_DISTANCE };
}

fn run_and_jump(
    player: Single<(Entity, &mut Player, &Position, &mut LinearVelocity, &mut Sprite)>,
    keys: Res<ButtonInput<KeyCode>>,
    collisions: Collisions,
    lookup: LevelLookup,
) {
    let (entity, mut player, position, mut velocity, mut sprite) = player.into_inner();
    let axis = |key| f32::from(u8::from(keys.pressed(key)));
    velocity.x = (axis(KeyCode::ArrowRight) - axis(KeyCode::ArrowLeft)) * WALK_SPEED;
    if velocity.x != 0.0 {
        sprite.flip_x = velocity.x < 0.0;
    }

    let is_standing = collisions.collisions_with(entity).any(|pair| holds_up(pair, entity));
    let is_swimming = lookup.grid_value(COLLISIONS, position.0 + MIDDLE) == WATER;
    if keys.pressed(KeyCode::Space) && (is_standing || is_swimming) {
        velocity.y = if is_standing { JUMP_SPEED } else { SWIM_SPEED };
    } else if is_swimming {
        velocity.y = velocity.y.max(-SINK_SPEED);
    }

    let room = |point: Vec2| lookup.level_at(point + MIDDLE).map(|(room, _)| room);
    if is_standing && player.checkpoint.is_none_or(|last| room(last) != room(position.0)) {
        player.checkpoint = Some(position.0);
    }
}

fn holds_up(pair: &ContactPair, body: Entity) -> bool {
    let up = if pair.collider2 == body { Vec2::Y } else { Vec2::NEG_Y };
    let is_floor = |manifold: &ContactManifold| {
        manifold.normal.dot(up) > 0.6 && manifold.points.iter().any(|it| it.penetration > -0.5)
    };
    pair.generates_constraints() && pair.manifolds.iter().any(is_floor)
}

fn drop_through(
    player: Single<Entity, With<Player>>,
    keys: Res<ButtonInput<KeyCode>>,
    mut commands: Commands,
) {
    if keys.pressed(KeyCode::ArrowDown) {
        commands.entity(*player).insert_if_new(DropThrough);
    } else {
        commands.entity(*player).remove::<DropThrough>();
    }
}

fn break_crates(
    player: Single<(&Position, &Sprite), With<Player>>,
    keys: Res<ButtonInput<KeyCode>>,
    lookup: LevelLookup,
    mut commands: Commands,
) {
    let (position, sprite) = *player;
    let ahead = position.0 + MIDDLE + Vec2::X * if sprite.flip_x { -12.0 } else { 12.0 };
    if keys.pressed(KeyCode::KeyX) && lookup.grid_value(COLLISIONS, ahead) == CRATE {
        commands.queue(EditCell::new(COLLISIONS, ahead, Edit::Value(0)));
    }
}

fn touch_spikes(
    start: On<CollisionStart>,
    areas: Query<&CollisionNode>,
    mut players: Query<(&mut Player, &mut Position)>,
) {
    if areas.get(start.collider1).is_ok_and(|area| area.get().name() == "spikes")
        && let Ok((mut player, mut position)) = players.get_mut(start.collider2)
    {
        player.hurt(&mut position);
    }
}

impl Player {
    pub fn hurt(&mut self, position: &mut Position) {
        self.lives = (self.lives - 1).max(0);
        position.0 = self.checkpoint.unwrap_or(position.0);
    }
}
