//! The rules. What has been picked is remembered by id, so that it survives a reload.

use std::collections::HashSet;

use levelpack::{Error, Id, Level, Pack, Rect, Vec2};

use crate::glade::entities::{Mushroom, Sign, Start};
use crate::glade::enums::Kind;
use crate::glade::levels;
use crate::hero::Hero;

/// How near the hero must be to read a sign.
const REACH: Vec2 = Vec2::new(6.0, 6.0);

pub struct Game {
    pub pack: Pack<'static>,
    pub level: Level<'static>,
    pub hero: Hero,
    pub seconds: f64,
    pub picked: HashSet<Id>,
    points: i64,
}

impl Game {
    pub fn new(pack: Pack<'static>) -> Result<Self, Error> {
        let level = pack.level_by_id(levels::GLADE)?;
        let start = Start::all(&level).next().map_or(level.size() * 0.5, |start| start.position());
        let hero = Hero::standing_at(start);
        Ok(Self { pack, level, hero, seconds: 0.0, picked: HashSet::new(), points: 0 })
    }

    pub fn update(&mut self, seconds: f32) {
        self.seconds += f64::from(seconds);
        self.hero.update(&self.level, seconds);
        let body = self.hero.body(&self.level);
        for mushroom in Mushroom::all(&self.level) {
            if mushroom.rect().touches(body) && self.picked.insert(mushroom.id()) {
                self.points += mushroom.points();
                if mushroom.kind() == Kind::Golden {
                    self.hero.cheer();
                }
            }
        }
    }

    pub fn caption(&self) -> String {
        let sign = Sign::all(&self.level).find(|sign| sign.rect().touches(self.reach()));
        let title = levels::Place::new(self.level.fields()).map_or("", |place| place.title());
        let left =
            Mushroom::all(&self.level).filter(|own| !self.picked.contains(&own.id())).count();
        format!(
            "{} points, {left} to find   {}",
            self.points,
            sign.map_or(title, |sign| sign.text())
        )
    }

    fn reach(&self) -> Rect {
        let body = self.hero.body(&self.level);
        Rect::at(body.min() - REACH, body.size() + REACH * 2.0)
    }
}
