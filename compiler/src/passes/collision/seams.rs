//! Joins a group's outlines with those of the same group in touching levels.

use std::borrow::Cow;

use levelpack::{CollisionKind, Vec2};
use serde::{Deserialize, Serialize};

use super::{Group, to_pixels, to_units};
use crate::geometry::{self, Chain, Point, Rim};
use crate::model::LayerDefId;

/// What the levels around need to know of a group.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct GroupRim {
    group: (LayerDefId, u32, String),
    rim: Rim,
}

/// A chain of the world's outline, in level pixels.
pub(crate) enum StoredLoop {
    /// The whole of one of the group's outlines.
    Outline(usize),
    /// With a ghost point at each end.
    Points(Vec<Vec2>),
}

impl Group {
    pub(crate) fn outlines(&self) -> impl Iterator<Item = impl Iterator<Item = Vec2> + Clone> {
        self.outlines.iter().map(|outline| outline.iter().map(|&point| to_pixels(point)))
    }

    /// `position` is the level's. `None` if the group does not reach the level's edge.
    pub(crate) fn rim(&self, position: Vec2) -> Option<GroupRim> {
        let (outlines, border) = self.in_world(position);
        let rim = geometry::rim(&outlines, border);
        (rim != Rim::default()).then(|| GroupRim {
            group: (self.definition, self.kind as u32, self.name.clone()),
            rim,
        })
    }

    pub(crate) fn chains(&self, position: Vec2, neighbours: &[&GroupRim]) -> Vec<StoredLoop> {
        let same = |other: &&&GroupRim| {
            let (definition, kind, name) = &other.group;
            (*definition, *kind, name) == (self.definition, self.kind as u32, &self.name)
        };
        let rims: Vec<&Rim> = neighbours.iter().filter(same).map(|other| &other.rim).collect();
        if rims.is_empty() {
            return (0..self.outlines.len()).map(StoredLoop::Outline).collect();
        }
        let ((outlines, border), origin) = (self.in_world(position), to_units(position));
        let local = |point: Point| to_pixels([point[0] - origin[0], point[1] - origin[1]]);
        let stored = |chain: Chain| match chain {
            Chain::Whole(outline) => StoredLoop::Outline(outline),
            Chain::Open { before, points, after } => StoredLoop::Points(
                [before].into_iter().chain(points).chain([after]).map(local).collect(),
            ),
        };
        geometry::chains(&outlines, border, &rims).into_iter().map(stored).collect()
    }

    /// Its edges, less the one-way tops on which a stack goes on in the level above.
    pub(crate) fn exposed_edges(&self, chains: &[StoredLoop]) -> Vec<[Vec2; 2]> {
        let top = to_pixels(self.border[0]).y;
        let is_on_top = |[from, to]: &[Vec2; 2]| from.y == top && to.y == top && from.x < to.x;
        let mut outlined = self.outlines.iter().flat_map(|outline| geometry::edges(outline));
        if self.kind != CollisionKind::OneWay
            || !outlined.any(|edge| is_on_top(&edge.map(to_pixels)))
        {
            return self.edges.clone();
        }
        let left = chains.iter().flat_map(|chain| match chain {
            StoredLoop::Outline(outline) => Vec::from_iter(
                geometry::edges(&self.outlines[*outline]).map(|edge| edge.map(to_pixels)),
            ),
            StoredLoop::Points(points) => {
                points[1..points.len() - 1].array_windows().copied().collect()
            }
        });
        self.edges
            .iter()
            .copied()
            .filter(|edge| !is_on_top(edge))
            .chain(left.filter(is_on_top))
            .collect()
    }

    fn in_world(&self, position: Vec2) -> (Cow<'_, [Vec<Point>]>, [Point; 2]) {
        let (origin, [min, max]) = (to_units(position), self.border);
        if origin == [0, 0] && !self.sticks_out {
            return (Cow::Borrowed(&self.outlines), self.border);
        }
        let placed = |point: Point| {
            let cut = |axis: usize| point[axis].clamp(min[axis], max[axis]);
            [0, 1].map(|axis| origin[axis] + if self.sticks_out { cut(axis) } else { point[axis] })
        };
        let outlines =
            self.outlines.iter().map(|outline| outline.iter().copied().map(placed).collect());
        (outlines.collect(), self.border.map(placed))
    }
}
