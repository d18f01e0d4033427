//! Which levels a request means, and where they go.

use bevy::prelude::*;
use levelpack::{Id, Index, LevelSummary, Rect};

use super::Builder;
use super::stacking::Storeys;
use crate::space::{global_transform, pixels_in, to_pixels};
use crate::warnings::nearest;
use crate::{Depth, Extent, Focus, LevelKey, Placement, ToBevy};

/// A level is kept until it is this many times as far away as it was spawned at.
const KEEP_FACTOR: f32 = 1.25;

/// Tells the copies of one level apart, by where they were placed. A level that is at its own place
/// has none.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Spot {
    /// The bits of the top-left corner.
    corner: [u32; 2],
    pub(crate) flips: [bool; 2],
}

/// A level or an entity, in one copy of its level.
pub(crate) type Key = (Id, Option<Spot>);

impl Spot {
    pub(crate) fn of(placement: &Placement) -> Self {
        // Adding 0 turns -0 into 0, which has other bits.
        let corner = (placement.position + 0.0).to_array().map(f32::to_bits);
        Self { corner, flips: [placement.flip_x, placement.flip_y] }
    }

    pub(crate) fn corner(self) -> Vec2 {
        self.corner.map(f32::from_bits).into()
    }
}

#[derive(Clone, Copy)]
pub(super) struct Wanted<'a> {
    pub(super) summary: LevelSummary<'a>,
    pub(super) spot: Option<Spot>,
    /// The z of its depth.
    pub(super) storey: f32,
}

impl Wanted<'_> {
    pub(super) fn key(&self) -> Key {
        (self.summary.id(), self.spot)
    }
}

/// Where the plugin last put a level, so that the game is free to move it.
#[derive(Component, Clone, Copy, PartialEq)]
pub(crate) struct Placed {
    pub(super) frame: Transform,
    pub(crate) storey: f32,
}

impl Builder<'_> {
    /// Also follows the request's anchor and clear colour.
    pub(super) fn wanted<'a>(&mut self, index: &'a Index) -> Vec<Wanted<'a>> {
        let request = self.request.clone();
        let (main, levels): (_, Vec<_>) = match &request.extent {
            Extent::Set(keys) => {
                (None, keys.iter().filter_map(|key| Some((self.find(key, index)?, None))).collect())
            }
            Extent::Placed(copies) => {
                let found =
                    |it: &Placement| Some((self.find(&it.level, index)?, Some(Spot::of(it))));
                (None, copies.iter().filter_map(found).collect())
            }
            _ => (self.find(&request.level, index), Vec::new()),
        };
        let Some(first) = main.or(levels.first().map(|&(level, _)| level)) else {
            return Vec::new();
        };
        self.state.origin = self.origin(first, &levels);
        let levels = match main {
            Some(main) => self.around(main).into_iter().map(|level| (level, None)).collect(),
            None => levels,
        };
        if request.clear_color {
            self.set_clear_color(first, &levels);
        }
        let ground = match (request.depth, &request.extent) {
            (Depth::Only(depth), Extent::World | Extent::Near { .. }) => depth,
            _ => first.depth(),
        };
        let storeys = Storeys::new(index, ground, levels.iter().map(|(level, _)| level.depth()));
        let wanted = |(summary, spot): (LevelSummary<'a>, _)| Wanted {
            summary,
            spot,
            storey: storeys.z(summary.depth()),
        };
        levels.into_iter().map(wanted).collect()
    }

    fn find<'a>(&mut self, key: &LevelKey, index: &'a Index) -> Option<LevelSummary<'a>> {
        let found = key.find(index);
        if found.is_none() {
            let names = index.levels().map(LevelSummary::name);
            let hint =
                if let LevelKey::Name(name) = key { nearest(name, names) } else { default() };
            self.state.warnings.once(format_args!("the pack has no level or world {key:?}{hint}"));
        }
        found
    }

    /// The levels of `main`'s world that the request's extent and depth take in.
    fn around<'a>(&self, main: LevelSummary<'a>) -> Vec<LevelSummary<'a>> {
        let is_deep_enough = |level: &LevelSummary| match self.request.depth {
            Depth::OfLevel => level.depth() == main.depth(),
            Depth::Only(depth) => level.depth() == depth,
            Depth::All => true,
        };
        let is_spawned = |level: &LevelSummary| self.state.level((level.id(), None)).is_some();
        match (&self.request.extent, main.world()) {
            (Extent::World, Some(world)) => world.levels().filter(is_deep_enough).collect(),
            (Extent::Neighbours, _) => {
                let others = main.neighbours().map(|(_, level)| level).filter(is_deep_enough);
                [main].into_iter().chain(others).collect()
            }
            (&Extent::Near { distance, .. }, Some(world)) => {
                let Some(center) = self.focus() else {
                    return world.levels().filter(is_spawned).filter(is_deep_enough).collect();
                };
                let square = |reach: f32| {
                    let reach = levelpack::Vec2::ONE * reach;
                    Rect::at(center - reach, reach * 2.0)
                };
                let kept =
                    world.levels_touching(square(distance * KEEP_FACTOR)).filter(is_deep_enough);
                kept.filter(|level| level.rect().touches(square(distance)) || is_spawned(level))
                    .collect()
            }
            _ => vec![main],
        }
    }

    /// In world pixels.
    fn focus(&self) -> Option<levelpack::Vec2> {
        let Extent::Near { focus, .. } = self.request.extent else { return None };
        let point = match focus {
            Focus::Point(point) => point,
            Focus::Entity(entity) => global_transform(self.world, entity)?.translation().truncate(),
        };
        Some(
            pixels_in(&global_transform(self.world, self.root)?, point)
                + to_pixels(self.state.origin),
        )
    }

    /// The point that the anchor puts at the root.
    fn origin(&self, first: LevelSummary, named: &[(LevelSummary, Option<Spot>)]) -> Vec2 {
        let Some(anchor) = self.request.anchor else { return Vec2::ZERO };
        let bounds = match (&self.request.extent, first.world()) {
            (Extent::Placed(_), _) => {
                named.iter().map(|&(level, spot)| self.area(level.rect(), spot)).reduce(Rect::union)
            }
            (Extent::Level, _) | (_, None) => Some(self.area(first.rect(), None)),
            (_, Some(world)) => world.levels().map(LevelSummary::rect).reduce(Rect::union),
        };
        let bounds = bounds.unwrap_or_default().to_bevy();
        bounds.center() + anchor.as_vec() * bounds.size()
    }

    fn set_clear_color(&mut self, first: LevelSummary, levels: &[(LevelSummary, Option<Spot>)]) {
        let mut levels = levels.iter().map(|&(level, _)| level);
        let level = match self.request.extent {
            Extent::Near { .. } => {
                self.focus().and_then(|at| levels.find(|it| it.rect().contains(at)))
            }
            _ => Some(first),
        };
        // A level with no colour leaves the game's.
        if let Some(color) = level.map(LevelSummary::color).filter(|color| color.a > 0) {
            let clear = self.world.get_resource_or_init::<ClearColor>();
            clear.map_unchanged(|clear| &mut clear.0).set_if_neq(color.to_bevy());
        }
    }

    /// What a level with this rectangle in its world covers, in pixels and before the anchor.
    pub(super) fn area(&self, level: Rect, spot: Option<Spot>) -> Rect {
        match spot {
            Some(spot) => Rect::at(to_pixels(spot.corner()), level.size()),
            None if self.request.extent == Extent::Level => Rect::at(default(), level.size()),
            None => level,
        }
    }

    /// The transform of such a level, with a z of 0.
    pub(super) fn frame(&self, level: Rect, spot: Option<Spot>) -> Transform {
        let (area, flips) =
            (self.area(level, spot), BVec2::from(spot.map_or([false; 2], |it| it.flips)));
        let corner = Vec2::select(flips, area.max().to_bevy(), area.min().to_bevy());
        let scale = Vec2::select(flips, Vec2::NEG_ONE, Vec2::ONE);
        Transform::from_translation((corner - self.state.origin).extend(0.0))
            .with_scale(scale.extend(1.0))
    }

    pub(super) fn placed(&self, wanted: Wanted) -> Placed {
        Placed { frame: self.frame(wanted.summary.rect(), wanted.spot), storey: wanted.storey }
    }

    /// Moves a level if the editor or the request has. Says whether it did.
    pub(super) fn keep_placed(&mut self, level: Entity, wanted: Wanted) -> bool {
        let new = self.placed(wanted);
        let old = self.world.get::<Placed>(level).copied().filter(|&old| old != new);
        let Some((old, mut transform)) = old.zip(self.world.get_mut::<Transform>(level)) else {
            return false;
        };
        if old.frame != new.frame {
            transform.translation = new.frame.translation.with_z(transform.translation.z);
        }
        transform.translation.z += new.storey - old.storey;
        self.insert(level, new);
        true
    }
}
