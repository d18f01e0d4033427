//! Turns the cells and shapes of each role into a group.

use levelpack::{Arrangement, CollisionKind};

use super::sources::{Frame, Source};
use super::stamps::Stamp;
use super::trace::{self, Traced};
use super::{Group, Top};
use crate::diagnostic::{Diagnostic, Place};
use crate::geometry::{self, Canvas, Cover, Figures, Placed, Point, SHORTEST_EDGE};
use crate::model::Layer;

/// The name of the group that has a layer's merged solids.
pub(super) const WALLS: &str = "solid";

pub(super) fn merge(
    sources: Vec<Source>,
    base: impl Fn() -> Group,
    layer: &Layer,
    place: &Place,
) -> Result<Vec<Group>, Diagnostic> {
    // Walls are the first source, so they are known by the time that platforms need them.
    let (mut groups, mut wall_cells) = (Vec::<Group>::new(), Canvas::default());
    let mut walls_follow_grid = true;
    for mut source in sources {
        let name = match (&*source.role.name, source.role.kind) {
            ("", CollisionKind::Solid) => WALLS,
            ("", CollisionKind::OneWay) => "one_way",
            (name, _) => name,
        };
        let mut group = Group {
            kind: source.role.kind,
            name: name.to_owned(),
            separate: source.role.separate,
            is_listed: source.is_listed,
            value: source.value,
            stamps: std::mem::take(&mut source.stamps),
            owned: std::mem::take(&mut source.owned),
            ..base()
        };
        let follows_grid =
            source.boxes.is_empty() && group.stamps.is_empty() && group.owned.is_empty();
        if group.separate || !group.is_listed {
            group.keep_apart(&source.cells, layer);
        } else {
            group.merge(&mut source, &wall_cells, layer, place)?;
        }
        if group.is_wall() {
            (wall_cells, walls_follow_grid) = (source.cells, follows_grid);
        } else if group.kind == CollisionKind::OneWay
            && !(follows_grid && walls_follow_grid)
            && let Some(walls) = groups.first().filter(|first| first.is_wall())
        {
            let cover = Cover::of(&walls.outlines, group.tops.iter().map(|top| top.ends));
            group.tops = exposed_tops(&group.tops, cover.as_slice());
        }
        if group.boxes.len() + group.ramps.len() + group.stamps.len() + group.owned.len() > 0 {
            groups.push(group);
        }
    }
    Ok(groups)
}

/// What is left of some tops where no cover lies on them.
pub(super) fn exposed_tops(tops: &[Top], covers: &[Cover]) -> Vec<Top> {
    let mut left = Vec::with_capacity(tops.len());
    for &top in tops {
        match geometry::exposed(top.ends, covers) {
            None => left.push(top),
            Some(stretches) => {
                let long = stretches.into_iter().filter(|&ends| !geometry::is_short(ends));
                left.extend(long.map(|ends| Top { ends, ..top }));
            }
        }
    }
    left
}

impl Group {
    /// Gives each cell and each shape its own outline.
    fn keep_apart(&mut self, cells: &Canvas, layer: &Layer) {
        self.boxes = trace::separate(cells, Frame::of(layer));
        self.merged_cells = self.boxes.len() as u64;
        let stamps = self.stamps.iter().chain(self.owned.iter().map(|owned| &owned.stamp));
        let of_stamps = stamps.flat_map(|stamp| stamp.each(|own| &own.outlines));
        self.outlines = loops_around(&self.boxes).chain(of_stamps).collect();
    }

    fn merge(
        &mut self,
        source: &mut Source,
        wall_cells: &Canvas,
        layer: &Layer,
        place: &Place,
    ) -> Result<(), Diagnostic> {
        let (frame, is_one_way) = (Frame::of(layer), self.kind == CollisionKind::OneWay);
        let unowned = source.unowned_cells.as_ref().unwrap_or(&source.cells);
        let mut traced = trace::merged(unowned, frame, is_one_way.then_some(wall_cells));
        let mut all =
            source.unowned_cells.is_some().then(|| trace::merged(&source.cells, frame, None));
        self.merged_cells = all.as_ref().unwrap_or(&traced).cells;
        let has_square_tiles =
            !layer.tiles.is_empty() && layer.lattice.arrangement() == Arrangement::Orthogonal;
        if self.merged_cells > 0 || has_square_tiles {
            self.set_border(frame, layer.cells);
        }

        geometry::join_boxes(&mut source.boxes);
        let free = |with_owned: bool| {
            let owned = self.owned.iter().filter(|owned| with_owned && !owned.is_painted);
            let stamps = self.stamps.iter().chain(owned.map(|owned| &owned.stamp));
            let mut loops = Vec::with_capacity(source.boxes.len() + self.stamps.len());
            loops.extend(
                loops_around(&source.boxes)
                    .chain(stamps.flat_map(|stamp| stamp.each(|own| &own.exact))),
            );
            loops
        };
        let mut unowned_outlines = None;
        if is_one_way && !self.owned.is_empty() {
            let cells = traced.outlines.clone();
            unowned_outlines = Some(self.outline(free(false), cells, &traced, place)?);
        }
        let (loops, whole) = (free(true), all.as_mut().unwrap_or(&mut traced));
        let follows_grid = loops.is_empty() && whole.outlines.is_some();
        self.outlines = self.outline(loops, whole.outlines.take(), whole, place)?;
        self.sticks_out &= follows_grid;
        if is_one_way {
            let level_tops =
                (follows_grid && traced.cells == self.merged_cells).then_some(&*traced.tops);
            self.find_tops(unowned_outlines, level_tops);
        }
        (self.boxes, self.ramps) = (traced.boxes, traced.ramps);
        self.boxes.append(&mut source.boxes);
        Ok(())
    }

    /// Joins free loops with each other and with `cells`, the outlines that `traced` came with.
    #[cfg(feature = "polygons")]
    fn outline(
        &self,
        mut loops: Vec<Placed>,
        cells: Option<Vec<Placed>>,
        traced: &Traced,
        _: &Place,
    ) -> Result<Vec<Placed>, Diagnostic> {
        let mut outlines = match cells {
            Some(cells) if loops.is_empty() => return Ok(cells),
            Some(cells) => {
                let ramps = traced.ramps.iter().map(|ramp| ramp.bounds());
                geometry::outline_all(loops, cells, traced.boxes.iter().copied().chain(ramps))
            }
            None => {
                loops.extend(loops_around(&traced.boxes).chain(traced.ramps.iter().cloned()));
                geometry::outline_all(loops, Vec::new(), std::iter::empty())
            }
        };
        // Points on the border stay, so that the next level's outline still meets this one.
        let is_pinned = |[x, y]: Point| self.border.iter().any(|own| x == own[0] || y == own[1]);
        let mut figures = Figures::default();
        outlines.retain_mut(|outline| {
            if outline.edges().any(geometry::is_short) {
                *outline =
                    figures.place(geometry::lengthen_loop(outline.points().collect(), is_pinned));
            }
            !outline.shared.points.is_empty()
        });
        Ok(outlines)
    }

    #[cfg(not(feature = "polygons"))]
    fn outline(
        &self,
        loops: Vec<Placed>,
        cells: Option<Vec<Placed>>,
        _: &Traced,
        place: &Place,
    ) -> Result<Vec<Placed>, Diagnostic> {
        cells.filter(|_| loops.is_empty()).ok_or_else(|| super::lacks_polygons(place))
    }

    /// `unowned` outlines what is no entity's, if that is not all. `level_tops` are those of the
    /// cells, if there is nothing but cells.
    fn find_tops(&mut self, unowned: Option<Vec<Placed>>, level_tops: Option<&[[Point; 2]]>) {
        let edges = unowned.as_ref().unwrap_or(&self.outlines).iter().flat_map(|own| own.edges());
        let others = edges.filter(|[from, to]| level_tops.is_none() || from[1] != to[1]);
        let merged = level_tops.unwrap_or_default().iter().copied().chain(others.filter(is_top));
        let lines = self.stamps.iter().flat_map(tops_of_line);
        self.tops = merged.chain(lines).map(|ends| Top { ends, entity: None }).collect();

        // An entity's top is buried if the group goes on above it. A little way is not enough,
        // because the group's outline may have moved that far to lose a short edge.
        let raised = |top: Top, by: i64| Top { ends: top.ends.map(|[x, y]| [x, y - by]), ..top };
        let owned = self.owned.iter().flat_map(|owned| {
            let edges =
                owned.stamp.each(|own| &own.outlines).flat_map(|own| Vec::from_iter(own.edges()));
            let tops = edges.filter(is_top).chain(tops_of_line(&owned.stamp));
            tops.map(|ends| raised(Top { ends, entity: Some(owned.entity) }, SHORTEST_EDGE))
        });
        let owned: Vec<Top> = owned.collect();
        if !owned.is_empty() {
            let cover = Cover::of(&self.outlines, owned.iter().map(|top| top.ends));
            let exposed = exposed_tops(&owned, cover.as_slice());
            self.tops.extend(exposed.into_iter().map(|top| raised(top, -SHORTEST_EDGE)));
        }
    }

    /// A grid that is shifted meets the next level's, which is shifted too, off the level's edge.
    fn set_border(&mut self, frame: Frame, cells: [u32; 2]) {
        let (start, end) = (frame.origin, frame.corner(cells.map(i64::from)));
        let [min, max] = &mut self.border;
        let mut beyond = false;
        for axis in 0..2 {
            if start[axis] > 0 || end[axis] < max[axis] {
                (min[axis], max[axis]) = (start[axis], start[axis] + max[axis]);
            }
            let furthest = (min[axis] - start[axis]).max(end[axis] - max[axis]);
            self.sticks_out |= furthest > 0;
            beyond |= furthest >= frame.cell[axis];
        }
        self.sticks_out &= !beyond;
    }
}

/// With the solid on the right of travel, a top is an edge that runs to the right.
fn is_top([from, to]: &[Point; 2]) -> bool {
    from[0] < to[0]
}

/// The segments of an open line that are not upright, from left to right.
fn tops_of_line(stamp: &Placed<Stamp>) -> impl Iterator<Item = [Point; 2]> {
    let segments = stamp.each(|own| &own.parts).filter(|part| part.shared.points.len() == 2);
    segments.filter_map(|segment| segment.edges().find(is_top))
}

fn loops_around(boxes: &[geometry::Bounds]) -> impl Iterator<Item = Placed> {
    let mut figures = Figures::default();
    boxes.iter().map(move |&bounds| figures.place(geometry::corners(bounds)))
}
