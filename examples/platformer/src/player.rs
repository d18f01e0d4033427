//! Moves the player with the runtime's mover. There is no geometry but the pack's.

use levelpack::{Mover, Obstacle, Rect, Shape, Stage, Vec2};
use macroquad::input::{KeyCode, is_key_down, is_key_pressed};

use crate::rooms::Room;

const SIZE: Vec2 = Vec2::new(10.0, 14.0);
const SPEED: f32 = 110.0;
const GRAVITY: f32 = 800.0;
const JUMP: f32 = 310.0;

pub struct Player {
    /// In the pixels of the stage.
    pub mover: Mover,
    pub facing: f32,
    fall: f32,
}

impl Player {
    pub fn standing_at(feet: Vec2) -> Self {
        let body = Rect::at(feet - SIZE * Vec2::new(0.5, 1.0), SIZE);
        Self { mover: Mover::new(body), facing: 1.0, fall: 0.0 }
    }

    pub fn feet(&self) -> Vec2 {
        Vec2::new(self.mover.body.center().x, self.mover.body.max().y)
    }

    /// Whether it touches the area that a value of the grid makes.
    pub fn is_in(&self, rooms: &[Room], area: u32) -> bool {
        Stage::new(rooms)
            .at(self.mover.body.center(), |shape| shape.group().value() == Some(area))
            .next()
            .is_some()
    }

    pub fn update(&mut self, rooms: &[Room], lifts: &[Obstacle], seconds: f32) {
        let swims = self.is_in(rooms, crate::world::values::collisions::WATER);
        let walk = f32::from(is_key_down(KeyCode::Right)) - f32::from(is_key_down(KeyCode::Left));
        if walk != 0.0 {
            self.facing = walk;
        }
        if is_key_pressed(KeyCode::Space) && (self.mover.is_on_floor() || swims) {
            self.fall = -JUMP;
        }
        if is_key_pressed(KeyCode::Down) {
            self.mover.drop_through();
        }

        let before = self.fall;
        self.fall = (before + GRAVITY * seconds).min(if swims { 40.0 } else { 400.0 });
        let speed = if swims { SPEED / 2.0 } else { SPEED };
        let motion = Vec2::new(walk * speed, (before + self.fall) / 2.0) * seconds;
        let contacts =
            self.mover.step(&Stage::new(rooms).with_obstacles(lifts), motion, Shape::blocks);
        if contacts.floor.is_some() || contacts.ceiling.is_some() {
            self.fall = 0.0;
        }
    }
}
