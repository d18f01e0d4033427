//! Hens walk to and fro, and peck at each end. Where one is follows from the time alone.

use levelpack::{Frame, Level, Vec2};

use crate::glade::entities::Hen;
use crate::glade::sprites::hen;

const PECKING_SECONDS: f64 = 2.2;

/// Its feet and its frame.
pub fn pose<'a>(bird: Hen, level: &'a Level, seconds: f64) -> Option<(Vec2, Frame<'a>)> {
    let walking_seconds = f64::from(bird.range() / bird.speed().max(1.0));
    let leg = walking_seconds + PECKING_SECONDS;
    let (is_returning, into_leg) = (seconds % (2.0 * leg) >= leg, seconds % leg);
    let walked = (into_leg as f32 * bird.speed()).min(bird.range());
    let feet =
        bird.position() + Vec2::new(if is_returning { bird.range() - walked } else { walked }, 0.0);
    let (clip, played) = match into_leg - walking_seconds {
        pecked @ 0.0.. => (hen::PECK, pecked),
        _ => (hen::WALK, into_leg),
    };
    Some((feet, level.definitions().clip(clip)?.frame_at(played).at(feet).flip_x(is_returning)))
}
