//! Joins a level's outlines and platforms with those of the levels that it touches.

use std::borrow::Cow;

use levelpack::CollisionKind;
use serde::{Deserialize, Serialize};

use super::merge::exposed_tops;
use super::{Group, Top};
use crate::geometry::{self, Chains, Cover, Placed, Point, Rim};
use crate::model::LayerDefId;

/// What the levels around need to know of a group.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct GroupRim {
    layer: LayerDefId,
    kind: u32,
    name: String,
    rim: Rim,
}

/// A group as it is in its world.
pub(crate) struct JoinedGroup<'a> {
    pub(crate) group: &'a Group,
    /// Those that no other level covers.
    pub(crate) tops: Vec<Top>,
    pub(crate) chains: Chains,
}

/// `neighbours` are the rims of the levels that touch this one, at a side or at a corner.
pub(crate) fn join<'a>(groups: &'a [Group], neighbours: &[&GroupRim]) -> Vec<JoinedGroup<'a>> {
    groups.iter().map(|group| group.join(neighbours)).collect()
}

impl Group {
    /// `None` if the group cannot meet another level's.
    pub(crate) fn rim(&self) -> Option<GroupRim> {
        let edges = self.outlines.iter().filter(|_| self.is_joined()).flat_map(|own| own.edges());
        let rim = Rim::new(self.level, edges.map(|edge| edge.map(|end| self.trimmed(end))))?;
        Some(GroupRim {
            layer: self.definition,
            kind: self.kind as u32,
            name: self.name.clone(),
            rim,
        })
    }

    fn is_joined(&self) -> bool {
        self.is_listed && !self.separate
    }

    fn join(&self, neighbours: &[&GroupRim]) -> JoinedGroup<'_> {
        let mut joined =
            JoinedGroup { group: self, tops: self.tops.clone(), chains: Chains::default() };
        if neighbours.is_empty() || !self.is_joined() {
            return joined;
        }
        let tops = self.tops.iter().flat_map(|top| top.ends);
        let reach =
            geometry::bounds_of(self.outlines.iter().flat_map(|own| own.bounds()).chain(tops));
        let covers_of = |kind: CollisionKind, name: &str| -> Vec<Cover> {
            let same = neighbours.iter().filter(|other| {
                (other.layer, other.kind, &*other.name) == (self.definition, kind as u32, name)
            });
            same.filter_map(|other| other.rim.cover(self.level, reach)).collect()
        };
        let mut covers = covers_of(self.kind, &self.name);
        if !covers.is_empty() {
            joined.chains = geometry::chains(&self.trimmed_outlines(), &covers);
        }
        if self.kind == CollisionKind::OneWay {
            covers.extend(covers_of(CollisionKind::Solid, super::merge::WALLS));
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

    /// The picture of a last, partial cell ends at the border, and the next level begins there.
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
