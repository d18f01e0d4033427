//! The rules. All that the game remembers is by id, so that it survives a reload.

use std::collections::HashSet;

use levelpack::{Cell, Direction, Error, Id, Index, Level, Pack, Rect, Shape, Stage, Vec2};
use macroquad::input::{KeyCode, is_key_pressed};

use crate::player::Player;
use crate::world::{self, Entity};

pub const VIEW: Vec2 = Vec2::new(320.0, 180.0);

pub struct Game {
    pub pack: Pack<'static>,
    pub index: Index<'static>,
    /// The player's room, and then those that touch it.
    pub rooms: Vec<Level<'static>>,
    pub player: Player,
    pub camera: Vec2,
    pub seconds: f64,
    pub taken: HashSet<Id>,
    pub broken: HashSet<(Id, Cell)>,
    pub caption: String,
    pub shows_map: bool,
    /// The room and the place that the player last came in at.
    checkpoint: (Id, Vec2),
}

impl Game {
    pub fn new(pack: Pack<'static>) -> Result<Self, Error> {
        let index = pack.index()?;
        let player = world::entities::Player::NAME;
        let start = index.entities_of(player).next().ok_or(Error::DefinitionChanged(player))?;
        let checkpoint = (start.level.id(), start.world_position());
        let (player, camera) = (Player::standing_at(checkpoint.1), checkpoint.1);
        let (rooms, seconds, taken, broken, caption, shows_map) = Default::default();
        let mut game = Self {
            pack,
            index,
            rooms,
            player,
            camera,
            seconds,
            taken,
            broken,
            caption,
            shows_map,
            checkpoint,
        };
        game.enter(checkpoint.0)?;
        Ok(game)
    }

    /// Takes up a pack that was rebuilt. Opening a level takes microseconds, so all are opened again.
    pub fn reopen(&mut self) -> Result<(), Error> {
        self.index = self.pack.index()?;
        match self.enter(self.rooms[0].id()) {
            Err(Error::NoSuchLevel(_)) => {
                Self::new(self.pack.clone()).map(|restarted| *self = restarted)
            }
            entered => entered,
        }
    }

    fn enter(&mut self, room: Id) -> Result<(), Error> {
        let neighbours =
            self.index.level_by_id(room).into_iter().flat_map(|room| room.neighbours());
        // Rooms of other storeys overlap this one, and are reached by doors.
        let neighbours =
            neighbours.filter(|(side, _)| !matches!(side, Direction::Above | Direction::Below));
        let ids = [room].into_iter().chain(neighbours.map(|(_, level)| level.id()));
        self.rooms = ids.map(|id| self.pack.level_by_id(id)).collect::<Result<_, _>>()?;
        Ok(())
    }

    pub fn update(&mut self, seconds: f32) -> Result<(), Error> {
        self.seconds += f64::from(seconds);
        self.shows_map ^= is_key_pressed(KeyCode::M);
        let is_gone = |shape: Shape| {
            shape.cell().is_some_and(|cell| self.broken.contains(&(shape.level(), cell)))
        };
        let blocks = |shape: Shape| shape.blocks() && !is_gone(shape);
        self.player.update(&self.rooms, &[], seconds, blocks);

        let (stage, center) = (Stage::new(&self.rooms), self.player.mover.body.center());
        if is_key_pressed(KeyCode::X) {
            // Only the cells of a `separate` value know their cell.
            let hit = stage.cast_ray(center, Vec2::new(self.player.facing * 20.0, 0.0), blocks);
            self.broken.extend(hit.and_then(|hit| Some((hit.shape.level(), hit.shape.cell()?))));
        }
        if let Some(room) =
            stage.level_at(center).map(Level::id).filter(|&room| room != self.rooms[0].id())
        {
            self.enter(room)?;
        }
        if let Some((room, feet)) = self.meet_entities() {
            self.checkpoint = (room, feet);
            (self.player, self.camera) = (Player::standing_at(feet), feet);
            self.enter(room)?;
        }

        let (room, half) = (self.rooms[0].rect(), VIEW * 0.5);
        let wanted = self.player.mover.body.center().max(room.min() + half).min(room.max() - half);
        self.camera += (wanted - self.camera) * (seconds * 10.0);
        Ok(())
    }

    /// Returns the room and the place to send the player to, if any.
    fn meet_entities(&mut self) -> Option<(Id, Vec2)> {
        let room = &self.rooms[0];
        self.caption = world::LevelFields::new(room.fields()).title().to_owned();
        let body = self.player.mover.body.moved(-room.position());
        let touches = |entity: &levelpack::Entity| {
            entity.rect().moved(wander(*entity, self.seconds)).touches(body)
        };
        for entity in room.entities().filter(touches) {
            match Entity::from(entity) {
                Entity::Coin(coin) => drop(self.taken.insert(coin.id())),
                Entity::Sign(sign) => self.caption = sign.text().replace('\n', " "),
                Entity::Chest(chest) => {
                    self.caption = format!("{:?}", Vec::from_iter(chest.loot()))
                }
                Entity::Slime(_) => return Some(self.checkpoint),
                Entity::Door(door) if is_key_pressed(KeyCode::Up) && !door.locked() => {
                    let target = self.index.entity(door.target()?.id())?;
                    return Some((target.level.id(), target.world_position()));
                }
                _ => {}
            }
        }
        let is_lost = !Rect::at(room.position() - VIEW, room.size() + VIEW * 2.0)
            .touches(self.player.mover.body);
        (is_lost || self.player.is_in(&self.rooms, world::values::collisions::SPIKES))
            .then_some(self.checkpoint)
    }
}

/// How far an entity is from where the editor put it. Slimes pace between the points of their patrol.
pub fn wander(entity: levelpack::Entity, seconds: f64) -> Vec2 {
    let Entity::Slime(slime) = Entity::from(entity) else { return Vec2::ZERO };
    let path = Rect::around(slime.patrol().map(|point| point.position).chain([slime.position()]));
    let walked = (seconds * f64::from(slime.speed() * 16.0)) as f32 % (2.0 * path.width).max(1.0);
    Vec2::new(path.x + (walked - path.width).abs() - slime.position().x, 0.0)
}
