//! The rules.

use std::error::Error;

use levelpack::edit::Edit;
use levelpack::{Index, Obstacle, Pack, Placed, Rect, Stage, Vec2};
use macroquad::input::{KeyCode, is_key_down, is_key_pressed};

use crate::player::Player;
use crate::progress::{Progress, Spot, key};
use crate::rooms::{self, Room};
use crate::world::values::collisions;
use crate::world::{self, Entity, layers, levels};

pub const VIEW: Vec2 = Vec2::new(320.0, 180.0);
/// The meadow's lift at its lowest, in that level's pixels, and how far it rises.
const LIFT: Rect = Rect::new(418.0, 272.0, 28.0, 4.0);
const LIFT_RISE: f32 = 112.0;
/// Where the player enters the mirror hall.
const HALL_DOOR: Spot = Spot { room: (1, levels::LAKE), feet: Vec2::new(24.0, 288.0) };

type Fallible<T = ()> = Result<T, Box<dyn Error>>;

pub struct Game {
    pub pack: Pack<'static>,
    pub index: Index<'static>,
    /// The player's room, and then the others that are open.
    pub rooms: Vec<Room>,
    pub lifts: Vec<Obstacle>,
    pub player: Player,
    pub camera: Vec2,
    pub seconds: f64,
    pub progress: Progress,
    pub caption: String,
    pub shows_map: bool,
    /// Where the player last came in.
    checkpoint: Spot,
}

impl Game {
    pub fn new(pack: Pack<'static>) -> Fallible<Self> {
        let index = pack.index()?;
        let checkpoint = start(&index)?;
        let (player, camera) = (Player::standing_at(checkpoint.feet), checkpoint.feet);
        let (rooms, lifts, seconds, progress, caption, shows_map) = Default::default();
        let mut game = Self {
            pack,
            index,
            rooms,
            lifts,
            player,
            camera,
            seconds,
            progress,
            caption,
            shows_map,
            checkpoint,
        };
        game.enter(checkpoint)?;
        Ok(game)
    }

    /// Takes up a pack that was rebuilt. Opening a level takes microseconds, so all are opened again.
    pub fn reopen(&mut self) -> Fallible {
        self.index = self.pack.index()?;
        // The player's room may have been deleted.
        self.enter(self.spot()).or_else(|_| self.travel(start(&self.index)?))
    }

    pub fn update(&mut self, seconds: f32) -> Fallible {
        self.seconds += f64::from(seconds);
        self.shows_map ^= is_key_pressed(KeyCode::M);
        self.move_lifts();
        self.player.update(&self.rooms, &self.lifts, seconds);
        if is_key_pressed(KeyCode::X) || is_key_pressed(KeyCode::C) {
            self.dig_or_build(if is_key_pressed(KeyCode::X) { 0 } else { collisions::DIRT })?;
        }

        let center = self.player.mover.body.center();
        let room = Stage::new(&self.rooms).level_at(center).map(Room::key);
        if let Some(room) = room.filter(|&room| room != self.rooms[0].key()) {
            self.enter(Spot { room, ..self.spot() })?;
        }
        if let Some(spot) = self.meet_entities() {
            self.travel(spot)?;
        }
        // A full disk or a missing save is no reason to end the game.
        if let Err(error) = self.obey_menu_keys() {
            eprintln!("{error}");
        }

        let (room, half) = (self.rooms[0].placement.rect(), VIEW * 0.5);
        let wanted = self.player.mover.body.center().max(room.min() + half).min(room.max() - half);
        self.camera += (wanted - self.camera) * (seconds * 10.0);
        Ok(())
    }

    fn spot(&self) -> Spot {
        Spot { room: self.rooms[0].key(), feet: self.player.feet() }
    }

    fn travel(&mut self, spot: Spot) -> Fallible {
        self.enter(spot)?;
        (self.player, self.camera, self.checkpoint) =
            (Player::standing_at(spot.feet), spot.feet, spot);
        Ok(())
    }

    /// Opens the rooms around a spot, as the player left them.
    fn enter(&mut self, Spot { room: own, .. }: Spot) -> Fallible {
        let mut rooms = match own {
            (0, id) => rooms::around(&self.pack, &self.index, id)?,
            _ => rooms::mirror_hall(&self.pack, &self.index)?,
        };
        for room in &mut rooms {
            if let Some(edits) = self.progress.edits.get(&key(room.key())) {
                room.placement.level.load_edits(edits)?;
            }
        }
        rooms.sort_by_key(|room| room.key() != own);
        self.rooms = rooms;
        Ok(())
    }

    fn obey_menu_keys(&mut self) -> Fallible {
        if is_key_pressed(KeyCode::S) {
            self.progress.save(self.spot())?;
        } else if is_key_pressed(KeyCode::L) {
            let spot;
            (self.progress, spot) = Progress::load()?;
            self.travel(spot)?;
        } else if is_key_pressed(KeyCode::H) {
            self.travel(if self.rooms[0].copy == 0 { HALL_DOOR } else { start(&self.index)? })?;
        }
        Ok(())
    }

    fn move_lifts(&mut self) {
        let meadow = self.rooms.iter().find(|room| room.key() == (0, levels::MEADOW));
        let rise = LIFT_RISE * (0.5 - 0.5 * self.seconds.cos() as f32);
        match (
            meadow.map(|room| room.pose().rect(LIFT).moved(Vec2::new(0.0, -rise))),
            &mut *self.lifts,
        ) {
            (Some(rect), [lift]) => lift.move_to(rect.min()),
            (rect, _) => self.lifts = Vec::from_iter(rect.map(Obstacle::one_way)),
        }
    }

    /// Gives a value to the cell ahead of the player, or with Down held, to the one under it.
    fn dig_or_build(&mut self, value: u32) -> Fallible {
        let body = self.player.mover.body;
        let reach =
            if is_key_down(KeyCode::Down) { [0.0, 16.0] } else { [self.player.facing * 16.0, 0.0] };
        let point = body.center() + reach.into();
        let Some(number) = Stage::new(&self.rooms).placement_at(point) else { return Ok(()) };
        let room = &mut self.rooms[number];
        let lattice =
            room.level().layer(layers::COLLISIONS).ok_or("the room has no walls")?.lattice();
        let cell = lattice.cell_at(room.pose().to_level(point));
        let overlap =
            room.pose().rect(lattice.cell_rect(cell)).intersection(body).unwrap_or_default();
        // A block must not bury the player.
        if value == 0 || overlap.width.min(overlap.height) < 0.1 {
            room.placement.level.edit(layers::COLLISIONS, cell, Edit::Value(value))?;
            self.progress.edits.insert(key(room.key()), room.level().save_edits());
        }
        Ok(())
    }

    /// Returns where to send the player, if anywhere.
    fn meet_entities(&mut self) -> Option<Spot> {
        let room = &self.rooms[0];
        self.caption = world::LevelFields::new(room.level().fields()).title().to_owned();
        let body = room.pose().rect_to_level(self.player.mover.body);
        let touches = |entity: &levelpack::Entity| {
            entity.rect().moved(wander(*entity, self.seconds)).touches(body)
        };
        for entity in room.level().entities().filter(touches) {
            match Entity::from(entity) {
                Entity::Coin(coin) => _ = self.progress.coins.insert(key((room.copy, coin.id()))),
                Entity::Sign(sign) => self.caption = sign.text().replace('\n', " "),
                Entity::Chest(chest) => {
                    self.caption = format!("{:?}", Vec::from_iter(chest.loot()))
                }
                Entity::Slime(_) => return Some(self.checkpoint),
                Entity::Door(door) if is_key_pressed(KeyCode::Up) && !door.locked() => {
                    let target = self.index.entity(door.target()?.id())?;
                    return Some(Spot {
                        room: (0, target.level.id()),
                        feet: target.world_position(),
                    });
                }
                _ => {}
            }
        }
        let is_lost = !Rect::at(-VIEW, room.level().size() + VIEW * 2.0).touches(body);
        (is_lost || self.player.is_in(&self.rooms, collisions::SPIKES)).then_some(self.checkpoint)
    }
}

fn start(index: &Index) -> Fallible<Spot> {
    let player =
        index.entities_of(world::entities::Player::NAME).next().ok_or("the world has no player")?;
    Ok(Spot { room: (0, player.level.id()), feet: player.world_position() })
}

/// How far an entity is from where the editor put it. Slimes pace between the points of their patrol.
pub fn wander(entity: levelpack::Entity, seconds: f64) -> Vec2 {
    let Entity::Slime(slime) = Entity::from(entity) else { return Vec2::ZERO };
    let path = Rect::around(slime.patrol().map(|point| point.position).chain([slime.position()]));
    let walked = (seconds * f64::from(slime.speed() * 16.0)) as f32 % (2.0 * path.width).max(1.0);
    Vec2::new(path.x + (walked - path.width).abs() - slime.position().x, 0.0)
}
