//! Which levels a request means, and where they go.

use bevy::prelude::*;
use levelpack::{Index, LevelSummary, Rect};

use super::Builder;
use crate::space::{global_transform, pixels_in};
use crate::{Extent, Focus, ToBevy};

/// A level is kept until it is this many times as far away as it was spawned at.
const KEEP_FACTOR: f32 = 1.25;

/// Where the plugin last put a level, so that the game is free to move it.
#[derive(Component)]
pub(super) struct Placed(pub(super) Vec2);

impl Builder<'_> {
    /// `None` if the levels should stay as they are.
    pub(super) fn wanted<'a>(&mut self, index: &'a Index) -> Option<Vec<LevelSummary<'a>>> {
        let Some(chosen) = self.request.level.find(index) else {
            let key = &self.request.level;
            self.state.warnings.once(format_args!("the pack has no level or world {key:?}"));
            return Some(Vec::new());
        };
        Some(match self.request.extent {
            Extent::Level => vec![chosen],
            Extent::World => chosen.world()?.levels().collect(),
            Extent::Near { focus, distance } => {
                let Some(center) = self.focus_in_pixels(focus) else {
                    return Some(index.levels().filter(|&it| self.is_spawned(it)).collect());
                };
                let square = |reach: f32| {
                    let reach = levelpack::Vec2::ONE * reach;
                    Rect::at(center - reach, reach * 2.0)
                };
                let around = chosen.world()?.levels_touching(square(distance * KEEP_FACTOR));
                let is_near = |level: LevelSummary| level.rect().touches(square(distance));
                around.filter(|&level| is_near(level) || self.is_spawned(level)).collect()
            }
        })
    }

    fn is_spawned(&self, level: LevelSummary) -> bool {
        self.state.level(level.id()).is_some()
    }

    fn focus_in_pixels(&self, focus: Focus) -> Option<levelpack::Vec2> {
        let point = match focus {
            Focus::Point(point) => point,
            Focus::Entity(entity) => global_transform(self.world, entity)?.translation().truncate(),
        };
        Some(pixels_in(&global_transform(self.world, self.root)?, point))
    }

    /// Where the top-left corner of a level with this rectangle goes, relative to the root.
    pub(super) fn corner(&self, level: Rect) -> Vec2 {
        if self.request.extent == Extent::Level { Vec2::ZERO } else { level.min().to_bevy() }
    }

    /// Moves a level if the editor has, or if the request went between one level and a world.
    pub(super) fn keep_placed(&mut self, level: Entity, summary: LevelSummary) {
        let corner = self.corner(summary.rect());
        if self.world.get::<Placed>(level).is_some_and(|placed| placed.0 != corner)
            && let Some(mut transform) = self.world.get_mut::<Transform>(level)
        {
            transform.translation = corner.extend(transform.translation.z);
            self.insert(level, Placed(corner));
        }
    }
}
