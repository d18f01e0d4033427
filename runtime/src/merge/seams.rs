//! Joins a level's outlines and platforms with those of the levels that it touches.

use std::borrow::Cow;

use super::geometry::{self, Bounds, Chains, Cover, Placed, Point, Rim};
use super::group::exposed_tops;
use super::{Detail, Group, SOLID, Top};
use crate::CollisionKind;

/// What the levels around need to know of a group.
#[derive(Clone, PartialEq)]
pub struct GroupRim {
    /// The row of its layer's definition.
    pub layer: u32,
    pub kind: u32,
    pub name: String,
    pub rim: Rim,
}

impl GroupRim {
    /// As [`Rim::near`].
    pub fn near(&self, level: Bounds, shapes: Bounds) -> Option<Self> {
        Some(Self { rim: self.rim.near(level, shapes)?, name: self.name.clone(), ..*self })
    }
}

/// A group as it is in its world.
pub struct JoinedGroup<'a> {
    pub group: &'a Group,
    /// Those that no other level covers.
    pub tops: Vec<Top>,
    pub chains: Chains,
}

impl Group {
    /// `None` if the group cannot meet another level's.
    pub fn rim(&self) -> Option<GroupRim> {
        let edges = self.outlines.iter().filter(|_| self.is_joined()).flat_map(|own| own.edges());
        let rim = Rim::new(self.site.level, edges.map(|edge| edge.map(|end| self.trimmed(end))))?;
        Some(GroupRim {
            layer: self.site.definition,
            kind: self.kind as u32,
            name: self.name.clone(),
            rim,
        })
    }

    fn is_joined(&self) -> bool {
        self.is_listed && !self.separate
    }

    /// `neighbours` are the rims of the levels that touch this one, at a side or at a corner.
    pub fn join(&self, neighbours: &[&GroupRim], detail: Detail) -> JoinedGroup<'_> {
        let mut joined =
            JoinedGroup { group: self, tops: self.tops.clone(), chains: Chains::default() };
        if neighbours.is_empty()
            || !self.is_joined()
            || detail == Detail::Shapes && self.tops.is_empty()
        {
            return joined;
        }
        let tops = self.tops.iter().flat_map(|top| top.ends);
        let reach =
            geometry::bounds_of(self.outlines.iter().flat_map(|own| own.bounds()).chain(tops));
        let covers_of = |kind: CollisionKind, name: &str| -> Vec<Cover> {
            let same = neighbours.iter().filter(|other| {
                (other.layer, other.kind, &*other.name) == (self.site.definition, kind as u32, name)
            });
            same.filter_map(|other| other.rim.cover(self.site.level, reach)).collect()
        };
        let mut covers = covers_of(self.kind, &self.name);
        if !covers.is_empty() && detail == Detail::Whole {
            joined.chains = geometry::chains(&self.trimmed_outlines(), &covers);
        }
        if self.kind == CollisionKind::OneWay {
            covers.extend(covers_of(CollisionKind::Solid, SOLID.group_name()));
            if !covers.is_empty() {
                joined
                    .tops
                    .iter_mut()
                    .for_each(|top| top.ends = top.ends.map(|end| self.trimmed(end)));
                joined.tops.retain(|top| !geometry::is_short(top.ends));
                joined.tops = exposed_tops(&joined.tops, &covers);
            }
        }
        joined
    }

    /// Pulls a point back to the border if the last cells stick out. Their pictures end at the
    /// border, and the next level begins there.
    fn trimmed(&self, point: Point) -> Point {
        let [min, max] = self.border;
        if self.sticks_out {
            [0, 1].map(|axis| point[axis].clamp(min[axis], max[axis]))
        } else {
            point
        }
    }

    fn trimmed_outlines(&self) -> Cow<'_, [Placed]> {
        let trim =
            |own: &Placed| Placed::new(own.points().map(|point| self.trimmed(point)).collect());
        if self.sticks_out {
            self.outlines.iter().map(trim).collect()
        } else {
            Cow::Borrowed(&self.outlines)
        }
    }
}
