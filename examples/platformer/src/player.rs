//! Moves the player by the pack's collision queries. There is no other geometry.

use levelpack::{Level, Rect, Shape, Stage, Vec2};
use macroquad::input::{KeyCode, is_key_down, is_key_pressed};

const SIZE: Vec2 = Vec2::new(10.0, 14.0);
const SPEED: f32 = 110.0;
const GRAVITY: f32 = 800.0;
const JUMP: f32 = 310.0;

pub struct Player {
    /// In world pixels.
    pub body: Rect,
    pub facing: f32,
    fall: f32,
    on_ground: bool,
}

impl Player {
    pub fn standing_at(feet: Vec2) -> Self {
        let body = Rect::at(feet - SIZE * Vec2::new(0.5, 1.0), SIZE);
        Self { body, facing: 1.0, fall: 0.0, on_ground: false }
    }

    pub fn feet(&self) -> Vec2 {
        Vec2::new(self.body.center().x, self.body.max().y)
    }

    /// Whether it touches the area that a value of the grid makes.
    pub fn is_in(&self, rooms: &[Level], area: u32) -> bool {
        Stage::new(rooms)
            .at(self.body.center(), |shape| shape.group().value() == Some(area))
            .next()
            .is_some()
    }

    pub fn update(&mut self, rooms: &[Level], seconds: f32, blocks: impl Fn(Shape) -> bool + Copy) {
        let stage = Stage::new(rooms);
        let swims = self.is_in(rooms, crate::world::values::collisions::WATER);
        let walk = f32::from(is_key_down(KeyCode::Right)) - f32::from(is_key_down(KeyCode::Left));
        if walk != 0.0 {
            self.facing = walk;
        }
        if is_key_pressed(KeyCode::Space) && (self.on_ground || swims) {
            (self.fall, self.on_ground) = (-JUMP, false);
        }

        // Sliding takes it up ramps.
        let step = walk * seconds * if swims { SPEED / 2.0 } else { SPEED };
        self.body = stage.slide(self.body, Vec2::new(step, 0.0), blocks, |_| {});

        // Falling does not slide, or it could not stand on one. Reaching further keeps it on the way down.
        let before = self.fall;
        self.fall = (before + GRAVITY * seconds).min(if swims { 40.0 } else { 400.0 });
        let drop = Vec2::new(0.0, (before + self.fall) / 2.0 * seconds);
        let reach = Vec2::new(0.0, if self.on_ground { step.abs() + 1.0 } else { 0.0 });
        let hit = stage.cast_box(self.body, drop + reach, blocks);
        self.body = self.body.moved(hit.map_or(drop, |hit| hit.travel));
        self.on_ground = hit.is_some_and(|hit| hit.normal.y < 0.0);
        if hit.is_some() {
            self.fall = 0.0;
        }
    }
}
