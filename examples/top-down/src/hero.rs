//! The character that the player steers. Its box and its animations come from `hero.aseprite`.

use levelpack::{Clip, ClipName, Frame, Level, Rect, Shape, Stage, Vec2};
use macroquad::input::{KeyCode, is_key_down};

use crate::glade::sprites::hero;
use crate::glade::{layers, tiles};

/// Pixels a second.
const SPEED: f32 = 64.0;

pub struct Hero {
    pub feet: Vec2,
    facing: Vec2,
    clip: ClipName<'static>,
    /// How long the clip has played.
    seconds: f64,
}

impl Hero {
    pub fn standing_at(feet: Vec2) -> Self {
        Self { feet, facing: Vec2::new(0.0, 1.0), clip: hero::STAND_DOWN, seconds: 0.0 }
    }

    pub fn frame<'a>(&self, level: &'a Level) -> Frame<'a> {
        self.playing(level).frame_at(self.seconds).at(self.feet).flip_x(self.facing.x < 0.0)
    }

    pub fn body(&self, level: &Level) -> Rect {
        let feet = self.frame(level).slice(hero::slices::FEET);
        feet.map_or(Rect::at(self.feet, Vec2::ZERO), |feet| feet.rect)
    }

    pub fn cheer(&mut self) {
        self.play(hero::CHEER);
    }

    pub fn update(&mut self, level: &Level, seconds: f32) {
        self.seconds += f64::from(seconds);
        if self.clip == hero::CHEER && !self.playing(level).is_over(self.seconds) {
            return;
        }
        let axis = |less, more| f32::from(is_key_down(more)) - f32::from(is_key_down(less));
        let way = Vec2::new(axis(KeyCode::Left, KeyCode::Right), axis(KeyCode::Up, KeyCode::Down));
        let is_walking = way != Vec2::ZERO;
        if is_walking {
            self.facing = way;
            self.walk(level, way * (SPEED * seconds / way.dot(way).sqrt()));
        }
        let [standing, walking] = match self.facing {
            Vec2 { x, .. } if x != 0.0 => [hero::STAND_SIDE, hero::WALK_SIDE],
            Vec2 { y, .. } if y < 0.0 => [hero::STAND_UP, hero::WALK_UP],
            _ => [hero::STAND_DOWN, hero::WALK_DOWN],
        };
        self.play(if is_walking { walking } else { standing });
    }

    fn walk(&mut self, level: &Level, step: Vec2) {
        let ground = level.layer(layers::GROUND);
        let undergrowth = ground
            .and_then(|ground| tiles::Undergrowth::at(ground, ground.lattice().cell_at(self.feet)));
        let step = step * undergrowth.map_or(1.0, |tile| tile.pace());
        let body = self.body(level);
        let moved =
            Stage::new(std::slice::from_ref(level)).slide(body, step, Shape::blocks, |_| {});
        let inside = moved.min().max(Vec2::ZERO).min(level.size() - body.size());
        self.feet += inside - body.min();
    }

    fn play(&mut self, clip: ClipName<'static>) {
        if self.clip != clip {
            (self.clip, self.seconds) = (clip, 0.0);
        }
    }

    fn playing<'a>(&self, level: &'a Level) -> Clip<'a> {
        level.definitions().clip(self.clip).expect("`check` refuses a pack that lacks a clip")
    }
}
