//! Turns the cells and shapes of each role into a group.

use super::geometry::{self, Bounds, Canvas, Cover, Figures, Placed, Point, SHORTEST_EDGE};
use super::sources::{Frame, Owned, Source, Surface};
use super::stamps::Stamp;
use super::trace::{self, Traced, Wanted};
use super::{Refusal, to_units};
use crate::{Arrangement, Body, Cell, CollisionKind};

/// What all the groups of a layer share.
#[derive(Clone, Copy, Default)]
pub struct Site {
    /// The layer's row in its level.
    pub layer: u32,
    /// The row of its definition. Groups of two levels join only if they have the same.
    pub definition: u32,
    pub body: Body,
    /// Its level, in the world.
    pub level: Bounds,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Detail {
    Whole,
    /// Only what queries need, so outlines may be missing. Each slope cell is a triangle of its
    /// own, which makes it the same in any window.
    Shapes,
}

/// The shapes of one layer and role, measured from the level's corner.
#[derive(Default)]
pub struct Group {
    pub site: Site,
    /// The number that [`Sources::find_or_add`](super::Sources::find_or_add) gave its role.
    pub source: usize,
    pub kind: CollisionKind,
    pub name: String,
    pub separate: bool,
    /// Whether the level collides with it. If not, only `Entity::shapes` gives its shapes.
    pub is_listed: bool,
    pub value: u32,
    /// Any two cells of its layer are a multiple of this apart.
    pub pitch: Point,
    /// In a separate group, each is a cell.
    pub boxes: Vec<Bounds>,
    /// Slopes of the grid.
    pub ramps: Vec<Placed>,
    /// Free-form shapes. A one-way group stores the segments of its open lines as tops.
    pub stamps: Vec<Placed<Stamp>>,
    pub owned: Vec<Owned>,
    pub(super) tops: Vec<Top>,
    pub outlines: Vec<Placed>,
    /// The lines along which its grid meets that of the next level.
    pub border: Bounds,
    /// Whether its last cells reach past the border, and are cut there to meet the next level.
    pub(super) sticks_out: bool,
    /// How many cells were merged.
    pub merged_cells: u64,
}

/// A surface of a one-way platform.
#[derive(Clone, Copy)]
pub struct Top {
    /// From left to right.
    pub ends: [Point; 2],
    pub entity: Option<u32>,
}

impl Group {
    /// How many rectangles and polygons the level collides with.
    pub fn shape_count(&self) -> u64 {
        let stamps = self.stamps.iter().chain(self.owned.iter().map(|owned| &owned.stamp));
        let parts = stamps.flat_map(|stamp| &stamp.shared.parts);
        let polygons = parts.filter(|part| part.shared.points.len() > 2).count();
        if self.is_listed { (self.boxes.len() + self.ramps.len() + polygons) as u64 } else { 0 }
    }

    pub fn is_wall(&self) -> bool {
        self.kind == CollisionKind::Solid && !self.separate
    }
}

/// Each source comes with its number.
pub(super) fn merge(
    sources: Vec<(usize, &mut Source)>,
    site: Site,
    layer: &Surface,
    has_tiles: bool,
    detail: Detail,
) -> Result<Vec<Group>, Refusal> {
    let is_free = |own: &Source| own.boxes.len() + own.stamps.len() + own.owned.len() > 0;
    let wanted = Wanted {
        // The tops of platforms are found on outlines.
        outlines: detail == Detail::Whole
            || sources.iter().any(|own| own.1.role.kind == CollisionKind::OneWay),
        longest_ramp: if detail == Detail::Whole { usize::MAX } else { 1 },
    };
    // Walls are the first source, so they are known by the time that platforms need them.
    let (mut groups, mut wall_cells) = (Vec::<Group>::new(), Canvas::default());
    let mut walls_follow_grid = true;
    for (number, source) in sources {
        let follows_grid = !is_free(source);
        let mut group = Group {
            site,
            source: number,
            kind: source.role.kind,
            name: source.role.group_name().to_owned(),
            separate: source.role.separate,
            is_listed: source.is_listed,
            value: source.value,
            pitch: pitch(layer),
            stamps: std::mem::take(&mut source.stamps),
            owned: std::mem::take(&mut source.owned),
            border: [[0, 0], geometry::between(site.level[0], site.level[1])],
            ..Group::default()
        };
        let cells = std::mem::take(&mut source.cells);
        if layer.lattice.arrangement() == Arrangement::Orthogonal
            && (has_tiles || !cells.is_blank())
        {
            group.set_border(Frame::of(layer), layer.cells);
        }
        if group.separate || !group.is_listed {
            group.keep_apart(&cells, Frame::of(layer), detail);
        } else {
            group.merge(&cells, source, &wall_cells, Frame::of(layer), wanted)?;
        }
        if group.is_wall() {
            (wall_cells, walls_follow_grid) = (cells, follows_grid);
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
    fn keep_apart(&mut self, cells: &Canvas, frame: Frame, detail: Detail) {
        self.boxes = trace::separate(cells, frame);
        self.merged_cells = self.boxes.len() as u64;
        if detail == Detail::Shapes {
            return;
        }
        let stamps = self.stamps.iter().chain(self.owned.iter().map(|owned| &owned.stamp));
        let of_stamps = stamps.flat_map(|stamp| stamp.each(|own| &own.outlines));
        self.outlines = loops_around(&self.boxes).chain(of_stamps).collect();
    }

    fn merge(
        &mut self,
        cells: &Canvas,
        source: &mut Source,
        wall_cells: &Canvas,
        frame: Frame,
        wanted: Wanted,
    ) -> Result<(), Refusal> {
        let (is_one_way, unowned) =
            (self.kind == CollisionKind::OneWay, source.unowned_cells.take());
        let mut traced = trace::merged(
            unowned.as_ref().unwrap_or(cells),
            frame,
            is_one_way.then_some(wall_cells),
            wanted,
        );
        let all = unowned.is_some().then(|| trace::merged(cells, frame, None, wanted));
        self.merged_cells = all.as_ref().unwrap_or(&traced).cells;
        geometry::join_boxes(&mut source.boxes);
        if wanted.outlines {
            self.find_outlines(&source.boxes, &mut traced, all)?;
        }
        (self.boxes, self.ramps) = (traced.boxes, traced.ramps);
        self.boxes.append(&mut source.boxes);
        Ok(())
    }

    /// `traced` has the cells that belong to no entity. If entities painted cells too, `all` has
    /// the cells of both kinds.
    fn find_outlines(
        &mut self,
        boxes: &[Bounds],
        traced: &mut Traced,
        mut all: Option<Traced>,
    ) -> Result<(), Refusal> {
        let is_one_way = self.kind == CollisionKind::OneWay;
        let free = |with_owned: bool| {
            let owned = self.owned.iter().filter(|owned| with_owned && !owned.is_painted);
            let stamps = self.stamps.iter().chain(owned.map(|owned| &owned.stamp));
            let mut loops = Vec::with_capacity(boxes.len() + self.stamps.len());
            loops.extend(
                loops_around(boxes).chain(stamps.flat_map(|stamp| stamp.each(|own| &own.exact))),
            );
            loops
        };
        let mut unowned_outlines = None;
        if is_one_way && !self.owned.is_empty() {
            let cells = traced.outlines.clone();
            unowned_outlines = Some(self.outline(free(false), cells, traced)?);
        }
        let (loops, whole) = (free(true), all.as_mut().unwrap_or(traced));
        let follows_grid = loops.is_empty() && whole.outlines.is_some();
        self.outlines = self.outline(loops, whole.outlines.take(), whole)?;
        self.sticks_out &= follows_grid;
        if is_one_way {
            let level_tops =
                (follows_grid && traced.cells == self.merged_cells).then_some(&*traced.tops);
            self.find_tops(unowned_outlines, level_tops);
        }
        Ok(())
    }

    /// Joins free-form loops with each other and with the grid. `cells` are the outlines of
    /// `traced`, or `None` if they have yet to be joined.
    #[cfg(feature = "polygons")]
    fn outline(
        &self,
        mut loops: Vec<Placed>,
        cells: Option<Vec<Placed>>,
        traced: &Traced,
    ) -> Result<Vec<Placed>, Refusal> {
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
    ) -> Result<Vec<Placed>, Refusal> {
        cells.filter(|_| loops.is_empty()).ok_or(Refusal::NeedsPolygons)
    }

    /// Finds the tops of a one-way group. If entities own some of its shapes, `unowned` outlines
    /// the rest. If the group has only cells, `level_tops` are their horizontal tops.
    fn find_tops(&mut self, unowned: Option<Vec<Placed>>, level_tops: Option<&[[Point; 2]]>) {
        let edges = unowned.as_ref().unwrap_or(&self.outlines).iter().flat_map(|own| own.edges());
        let others = edges.filter(|[from, to]| level_tops.is_none() || from[1] != to[1]);
        let merged = level_tops.unwrap_or_default().iter().copied().chain(others.filter(is_top));
        let lines = self.stamps.iter().flat_map(tops_of_line);
        self.tops = merged.chain(lines).map(|ends| Top { ends, entity: None }).collect();

        // An entity's top is buried where the group goes on above it. The test is made a little
        // higher up, because removing a short edge may have moved the group's outline that far.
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

    /// Finds where this grid meets the next level's. A layer's offset shifts both grids alike, so
    /// they may meet away from the level's edge.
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

fn pitch(layer: &Surface) -> Point {
    let [first, right, below] = [(0, 0), (1, 0), (0, 1)]
        .map(|(x, y)| to_units(layer.lattice.cell_rect(Cell::new(x, y)).min()));
    [0, 1].map(|axis| {
        geometry::greatest_common_divisor(right[axis] - first[axis], below[axis] - first[axis])
    })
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

fn loops_around(boxes: &[Bounds]) -> impl Iterator<Item = Placed> {
    let mut figures = Figures::default();
    boxes.iter().map(move |&bounds| figures.place(geometry::corners(bounds)))
}
