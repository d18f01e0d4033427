//! The camera and the window's title.

use bevy::camera::ScalingMode;
use bevy::prelude::*;
use bevy_levelpack::{LevelLookup, ToBevy};

use crate::player::{MIDDLE, Player};
use crate::things::Progress;

const VIEW_HEIGHT: f32 = 240.0;
/// How quickly the camera catches up.
const FOLLOW_RATE: f32 = 8.0;

pub fn plugin(app: &mut App) {
    app.insert_resource(ClearColor(Color::BLACK))
        .add_systems(Startup, spawn_camera)
        .add_systems(Update, (follow_player, show_status));
}

fn spawn_camera(mut commands: Commands) {
    let scaling_mode = ScalingMode::FixedVertical { viewport_height: VIEW_HEIGHT };
    let projection =
        OrthographicProjection { scaling_mode, ..OrthographicProjection::default_2d() };
    commands.spawn((Camera2d, Projection::from(projection), Msaa::Off));
}

fn follow_player(
    camera: Single<(&mut Transform, &Projection), Without<Player>>,
    player: Single<&Transform, With<Player>>,
    lookup: LevelLookup,
    time: Res<Time>,
) {
    let (mut camera, Projection::Orthographic(projection)) = camera.into_inner() else { return };
    let player = player.translation.xy() + MIDDLE;
    let Some((_, room)) = lookup.level_at(player) else { return };
    let room = room.get().rect().to_bevy();
    let slack = (room.half_size() - projection.area.half_size()).max(Vec2::ZERO);
    let target = player.clamp(room.center() - slack, room.center() + slack).extend(0.0);
    if camera.translation.distance(target) > 3.0 * VIEW_HEIGHT {
        camera.translation = target;
    }
    camera.translation.smooth_nudge(&target, FOLLOW_RATE, time.delta_secs());
}

fn show_status(
    window: Single<&mut Window>,
    player: Single<(&Player, &Transform)>,
    progress: Res<Progress>,
    lookup: LevelLookup,
) {
    let (Player { lives, .. }, transform) = *player;
    let room = lookup.level_at(transform.translation.xy() + MIDDLE);
    let room = room.and_then(|(_, room)| room.get().fields().get("title")).unwrap_or("");
    let Progress { coins, items, sign, .. } = &*progress;
    let sign = sign.as_deref().unwrap_or("");
    let title = format!("{room} | lives {lives} | coins {coins} | {items:?} {sign}");
    window.into_inner().map_unchanged(|window| &mut window.title).set_if_neq(title);
}
