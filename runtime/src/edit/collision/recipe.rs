//! How to merge one layer from its cells.

use std::collections::BTreeSet;
use std::hash::BuildHasher;
use std::sync::{Mutex, PoisonError};

use rustc_hash::FxBuildHasher;

use super::{GroupKey, LIVE, Merged, grown};
use crate::format::{StoredGroup, bytes_of, read_section};
use crate::level::Scope;
use crate::merge::geometry::{self, CellRect};
use crate::merge::{self, Detail, Drawn, Group, GroupRim, LayerRule, Painter, PlacedTile, Refusal};
use crate::merge::{Role, RuleSection, SOLID, Site, StoredRule, Surface};
use crate::{Affine, Arrangement, Cell, CollisionKind, Layer, Rect, Tile, Vec2};

/// No tile is taken to reach more cells than this out of its own.
const MOST_OVERHANG: f32 = 256.0;

const ROWS_AT_ONCE: u32 = 8;

/// An area is shrunk by this much, so that it does not take in a cell that it only touches.
const INSET: f32 = 1.0 / 512.0;

pub(super) struct Recipe {
    pub(super) site: Site,
    pub(super) surface: Surface,
    rule: LayerRule,
    stored_rule: StoredRule,
    pub(super) heeds_tiles: bool,
    pub(super) has_platforms: bool,
    /// How many pixels the shapes of a tile may reach out of its cell's box.
    pub(super) overhang: f32,
    /// Holds the shapes of all its cells.
    extent: Rect,
    /// Every group that the layer can have, in three lists. Their spans are empty.
    pub(super) groups: Vec<StoredGroup>,
    pub(super) roles: Vec<Role>,
    pub(super) keys: Vec<GroupKey>,
    /// Of the neighbours, as they were saved.
    pub(super) rims: Vec<GroupRim>,
    /// Kept between buckets, because it remembers what each value and tile does.
    painter: Mutex<Painter>,
}

impl Recipe {
    pub(super) fn new(layer: Layer) -> Option<Self> {
        let (level, definition) = (layer.scope.level, layer.stored.definition);
        let (rules, around) = (&rules_of(layer.scope), &level.collision.context);
        let is_still = layer.parallax().factor == Vec2::ZERO;
        let stored_rule =
            *rules.of_layer(definition).filter(|rule| is_still || rule.holds_with_parallax())?;
        let surface = Surface {
            lattice: *layer.lattice(),
            cells: layer.cells(),
            has_grid: layer.grid().is_some(),
        };
        let rule = rules.layer_rule(&stored_rule);
        let heeds_tiles = rule.heeds_tiles(surface.has_grid);
        let overhang = if heeds_tiles { overhang(layer, &stored_rule) } else { 0.0 };
        let extent = grown(extent_of(&surface)?, overhang);

        let mut painter = Painter::new(rule.clone(), surface);
        let of_values = rule.values.iter().map(|(pick, role)| (role.clone(), pick.number()));
        let fixed = around.shapes_of(layer.row()).map(|(role, ..)| role);
        let others = [SOLID.clone()].into_iter().chain(rules.roles(&stored_rule)).chain(fixed);
        for (role, value) in of_values.chain(others.map(|role| (role, 0))) {
            painter.sources.find_or_add(&role, value).ok()?;
        }
        let site = Site {
            layer: layer.row(),
            definition,
            body: stored_rule.body,
            level: merge::to_bounds(level.stored.rect),
        };
        let group = |(role, value): (&Role, u32)| {
            let (kind, separate) = (role.kind as u32, role.separate.into());
            StoredGroup {
                body: site.body,
                layer: site.layer,
                kind,
                separate,
                value,
                ..StoredGroup::default()
            }
        };
        let groups: Vec<_> = painter.sources.roles().map(group).collect();
        let roles: Vec<_> = painter.sources.roles().map(|(role, _)| role.clone()).collect();
        Some(Self {
            keys: groups
                .iter()
                .zip(&roles)
                .map(|(group, role)| GroupKey::new(group, role.group_name()))
                .collect(),
            has_platforms: roles.iter().any(|role| role.kind == CollisionKind::OneWay),
            rims: around.rims_of(definition).collect(),
            painter: Mutex::new(painter),
            site,
            surface,
            rule,
            stored_rule,
            heeds_tiles,
            overhang,
            extent,
            groups,
            roles,
        })
    }

    pub(super) fn group_number(&self, place: usize) -> u32 {
        LIVE | self.site.layer << 16 | place as u32
    }

    /// The places of the groups that change when a cell goes from one value to the other.
    pub(super) fn groups_between(&self, [old, new]: [u32; 2]) -> Vec<usize> {
        let marks = |value: u32| {
            self.rule
                .roles_of_value(value)
                .map(move |(_, role)| (role, self.rule.fill_of(role, value)))
        };
        let only = |own: u32, other: u32| {
            marks(own).filter(move |mark| !marks(other).any(|same| same == *mark))
        };
        only(old, new).chain(only(new, old)).filter_map(|(role, _)| self.place_of(role)).collect()
    }

    /// The places of the groups that change when a tile comes or goes.
    pub(super) fn groups_of_tile(&self, scope: Scope, number: u32) -> Vec<usize> {
        let tile = rules_of(scope).tile_rule(&self.stored_rule, number);
        let blocks = |role: &&Role| role.kind != CollisionKind::Area;
        // A listed tile that blocks takes its cells from all that do.
        let replaces = tile.covers.iter().any(|role| blocks(&role));
        let replaced = self.roles.iter().filter(|role| replaces && blocks(role));
        let plain = self.rule.fills_with(&tile, self.surface.has_grid).then_some(&SOLID);
        let own = tile.shapes.iter().map(|shape| &shape.role).chain(&tile.covers).chain(plain);
        own.chain(replaced).filter_map(|role| self.place_of(role)).collect()
    }

    /// The same groups without repeats. The platforms' group is added if the walls' is there,
    /// because walls bury platforms.
    pub(super) fn with_platforms(&self, mut places: Vec<usize>) -> Vec<usize> {
        if self.has_platforms && places.iter().any(|&place| self.roles[place].joins(&SOLID)) {
            places.extend(self.place_of(&Role::one_way()));
        }
        places.sort_unstable();
        places.dedup();
        places
    }

    /// The edges near this level in which two lists of rims differ. Each comes as the place of its
    /// group and its bounds in this level's pixels.
    pub(super) fn differences<'r>(
        &self,
        first: impl Iterator<Item = &'r GroupRim>,
        second: impl Iterator<Item = &'r GroupRim>,
    ) -> Vec<(Option<usize>, Rect)> {
        let level = self.site.level;
        let corners = [[0, 0], geometry::between(level[0], level[1])];
        let reach = geometry::bounds_of(merge::to_bounds(self.extent).into_iter().chain(corners));
        let edges = |own: &GroupRim| {
            let is_alike = |role: &Role| {
                !role.separate && (role.kind as u32, role.group_name()) == (own.kind, &*own.name)
            };
            let (place, corner) = (
                self.roles.iter().position(is_alike),
                geometry::between(level[0], own.rim.level[0]),
            );
            let near = own.rim.near(level, reach).into_iter().flat_map(|rim| rim.edges);
            near.map(move |edge| (place, edge.map(|end| geometry::sum(corner, end))))
        };
        let (first, second): (BTreeSet<_>, BTreeSet<_>) =
            (first.flat_map(edges).collect(), second.flat_map(edges).collect());
        first
            .symmetric_difference(&second)
            .map(|&(place, edge)| (place, merge::to_rect(geometry::bounds_of(edge))))
            .collect()
    }

    fn place_of(&self, role: &Role) -> Option<usize> {
        self.roles.iter().position(|own| own.joins(role))
    }

    pub(super) fn merge_whole(&self, now: Scope, rims: &[&GroupRim]) -> Merged {
        let window = CellRect::of_size(self.surface.cells);
        let groups = self.merge(now, window, Detail::Whole, |painter, layer| {
            paint_values(painter, layer, window)?;
            if !self.heeds_tiles {
                return Ok(());
            }
            // The order must not depend on which tiles are saved and which are new.
            let mut tiles: Vec<_> = layer.tiles().map(|tile| (tile.cell(), tile)).collect();
            tiles.sort_by_key(|(cell, _)| (cell.y, cell.x));
            tiles.into_iter().try_for_each(|(_, tile)| self.paint_tile(painter, now, tile))
        });
        Merged::new(&groups, rims, self)
    }

    /// Groups that are right within `area`, and may lack anything outside it.
    pub(super) fn merge_within(&self, now: Scope, mut area: Rect) -> Vec<Group> {
        if self.has_platforms {
            // What rests on a platform lies above it.
            (area.y, area.height) = (area.y - 1.0, area.height + 1.0);
        }
        let window = self.cells_in(grown(area, self.overhang));
        self.merge(now, window, Detail::Shapes, |painter, layer| {
            let cell = |x: u32, y: u32| Cell::new(x.cast_signed(), y.cast_signed());
            paint_values(painter, layer, window)?;
            let cells = window.cells().take_while(|_| self.heeds_tiles);
            cells
                .flat_map(|[x, y]| layer.tiles_at(cell(x, y)))
                .try_for_each(|tile| self.paint_tile(painter, now, tile))
        })
    }

    /// A layer that is past the compiler's limits has no groups.
    fn merge(
        &self,
        now: Scope,
        window: CellRect,
        detail: Detail,
        paint: impl FnOnce(&mut Painter, Layer) -> Result<(), Refusal>,
    ) -> Vec<Group> {
        let Some(layer) = now.layer(self.site.layer) else { return Vec::new() };
        let mut painter = self.painter.lock().unwrap_or_else(PoisonError::into_inner);
        painter.clear(window);
        let value_at = |[x, y]: [u32; 2]| {
            layer.grid().map_or(0, |grid| grid.get(Cell::new(x.cast_signed(), y.cast_signed())))
        };
        let merged = paint(&mut painter, layer).and_then(|()| {
            painter.settle(value_at)?;
            for (role, points, closed) in now.level.collision.context.shapes_of(self.site.layer) {
                painter.add_shape(&role, points, closed)?;
            }
            painter.merge(self.site, detail)
        });
        merged.unwrap_or_default()
    }

    fn paint_tile(&self, painter: &mut Painter, scope: Scope, tile: Tile) -> Result<(), Refusal> {
        let (item, orientation) = (tile.item, tile.orientation());
        let rect = item.quad.rect.moved(-item.position);
        let style =
            FxBuildHasher.hash_one((bytes_of(&[rect]), bytes_of(&[item.turn]), orientation));
        painter.add_tile(PlacedTile { position: item.position, number: item.sprite, style }, || {
            let transform =
                (item.turn != Vec2::ZERO).then(|| Affine::turning(item.turn, rect.center()));
            let rule = rules_of(scope).tile_rule(&self.stored_rule, item.sprite);
            (rule, Drawn { rect, orientation, transform })
        })
    }

    /// A block that holds every cell whose box overlaps an area.
    fn cells_in(&self, area: Rect) -> CellRect {
        let lattice = &self.surface.lattice;
        let Some(area) = area.intersection(self.extent) else { return CellRect::default() };
        // The boxes of cells that are not rectangles overlap each other.
        let size = lattice.cell_size();
        let is_square = lattice.arrangement() == Arrangement::Orthogonal;
        let area = grown(area, if is_square { -INSET } else { size.x.max(size.y) });
        let cells = area.corners().map(|corner| lattice.cell_at(corner));
        let [min, max] = geometry::bounds_of(cells.map(|cell| [cell.x, cell.y].map(i64::from)));
        let clamped =
            |line: i64, axis: usize| line.clamp(0, self.surface.cells[axis].into()) as u32;
        let (x, y) = (clamped(min[0], 0), clamped(min[1], 1));
        CellRect { x, y, width: clamped(max[0] + 1, 0) - x, height: clamped(max[1] + 1, 1) - y }
    }
}

/// Looking each cell up among the edits would be slow. So this reads a few rows as they were saved,
/// and writes their edits over them.
fn paint_values(painter: &mut Painter, layer: Layer, window: CellRect) -> Result<(), Refusal> {
    let Some(grid) = layer.grid().filter(|_| window.width > 0) else { return Ok(()) };
    let edits = layer.scope.edits.and_then(|overlay| overlay.values(layer.row()));
    let (width, end) = (window.width as usize, window.y + window.height);
    let mut values = Vec::with_capacity(width * ROWS_AT_ONCE as usize);
    for top in (window.y..end).step_by(ROWS_AT_ONCE as usize) {
        let corners =
            [(window.x, top), (window.x + window.width - 1, end.min(top + ROWS_AT_ONCE) - 1)];
        let [first, last] = corners.map(|(x, y)| Cell::new(x.cast_signed(), y.cast_signed()));
        values.clear();
        for (y, rows) in (first.y..last.y + 1).zip(1..) {
            grid.for_each_saved_run(Cell::new(first.x, y), width, |value, len| {
                values.resize(values.len() + len, value);
            });
            values.resize(rows * width, 0);
        }
        if let Some(edits) = edits {
            edits.for_each_in([first, last], |cell, value| {
                values[(cell.y - first.y) as usize * width + (cell.x - first.x) as usize] = value;
            });
        }
        let mut rows = values.chunks(width).zip(top..);
        rows.try_for_each(|(row, y)| painter.add_values([window.x, y], row))?;
    }
    Ok(())
}

/// A section that is damaged has no rules.
fn rules_of(scope: Scope) -> RuleSection {
    read_section(scope.definitions.segment).unwrap_or_default()
}

/// The box around a layer's cells, unless the layer is larger than any that the compiler writes.
fn extent_of(&Surface { lattice, cells, has_grid }: &Surface) -> Option<Rect> {
    let [columns, rows] = cells.map(|count| count.min(1 << 22).cast_signed() - 1);
    // Every other row or column may be shifted, so the second of each counts too.
    let corners =
        [(0, 0), (columns, 0), (0, rows), (columns, rows), (columns, 1), (1, rows), (0, 1), (1, 0)];
    let boxes = corners.map(|(x, y)| lattice.cell_rect(Cell::new(x.min(columns), y.min(rows))));
    let points = boxes.map(Rect::corners);
    let is_near = |at: &Vec2| at.x.abs() <= merge::FURTHEST && at.y.abs() <= merge::FURTHEST;
    let is_sound = points.as_flattened().iter().all(is_near)
        && lattice.cell_size().x >= 1.0
        && lattice.cell_size().y >= 1.0
        && (!has_grid || u64::from(cells[0]) * u64::from(cells[1]) <= merge::MOST_CELLS);
    let skew = lattice.skew().abs();
    is_sound.then(|| grown(Rect::around(points.into_iter().flatten()), skew.x.max(skew.y)))
}

fn overhang(layer: Layer, rule: &StoredRule) -> f32 {
    let longest = |vector: Vec2| vector.x.abs().max(vector.y.abs());
    let cell = layer.lattice().cell_size();
    if rule.tiles.len == 0 {
        // Each tile fills its own cell, or nothing.
        return longest(layer.lattice().skew());
    }
    let saved =
        layer.planes().iter().flat_map(|plane| plane.overhang).map(longest).fold(0.0, f32::max);
    let offset = layer
        .scope
        .definitions
        .atlas
        .looks
        .iter()
        .map(|look| longest(look.offset))
        .fold(0.0, f32::max);
    let shift =
        layer.brush().map_or(0.0, |brush| longest(brush.rect.min()) + longest(brush.flip_shift));
    let size = rule.largest_tile.max(longest(cell));
    // A tile on a hexagon may be turned, and then its corners reach further.
    let turned = if layer.lattice().arrangement() == Arrangement::Orthogonal { 0.0 } else { size };
    let placed = size - cell.x.min(cell.y) + offset + shift + turned;
    (saved.max(placed) + rule.excess * size).min(MOST_OVERHANG * longest(cell)).max(0.0)
}
