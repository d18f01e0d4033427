//! Settles a map's grids, from whichever of its representations has each.

use super::json::{Grids, Map};
use super::loose::Grid;
use super::marks::{MarkBits, NAMES};
use super::{Extent, detailed, legacy};
use crate::diagnostic::{Code, Diagnostic, Place, Problems, Severity};

pub(super) struct Cells {
    pub(super) ground: Vec<u32>,
    pub(super) objects: Vec<u32>,
    pub(super) marks: Vec<u32>,
    pub(super) walkable: Vec<u32>,
    /// Whether any of it came from keys that the specification does not spell.
    pub(super) is_inferred: bool,
}

impl Cells {
    /// `grids` wins over `tiles`, and both win over the legacy fields. Spawns that only tile
    /// records have are added to `map`.
    pub(super) fn read(
        map: &mut Map,
        text: &str,
        extent: Extent,
        bits: &MarkBits,
        place: &Place,
        problems: &mut Problems,
    ) -> Option<Self> {
        let mut grids = map.grids.take().unwrap_or_default();
        let is_inferred = !grids.is_complete();
        let lacks_spawns = map.player_spawn.is_none() || map.monster_spawns.is_none();
        if map.tiles.as_ref().is_some_and(|tiles| !tiles.is_empty())
            && (is_inferred || lacks_spawns)
        {
            let mut found = Problems::default();
            let recorded = detailed::read(map, text, extent, bits, place, &mut found);
            if is_inferred {
                problems.extend(found);
                grids.fill_from(recorded?);
            } else {
                // Beside complete grids, the records could only have added spawns.
                problems.extend(found.into_iter().map(|own| own.with_severity(Severity::Warning)));
            }
        }
        if !grids.is_complete() {
            grids.fill_from(legacy::read(text, place, problems)?);
        }
        if map.tiles.is_some() {
            // An untouched map has no records.
            grids.ground.get_or_insert_with(|| vec![0; extent.cell_count()].into());
        }

        let mut found = Problems::default();
        let mut sized = |name: &str, grid: Option<Grid>| found.ok(fit(grid?, name, extent, place));
        let (ground, objects) = (sized("ground", grids.ground), sized("objects", grids.objects));
        let marks = sized("marks", grids.marks).or_else(|| sized("flags", grids.flags));
        let mut single =
            [grids.collision, grids.water, grids.blocks_missiles, grids.blocks_pathfinding];
        let mut single: [_; 4] =
            std::array::from_fn(|at| sized(NAMES[at], single[at].take().filter(|_| is_inferred)));
        let has_marks = marks.is_some() || single[0].is_some();
        let stated = sized("walkable", grids.walkable.filter(|_| ground.is_none() || !has_marks));
        if found.has_errors() {
            problems.extend(found);
            return None;
        } else if ground.is_none() && objects.is_none() && !has_marks {
            let message = "the map has no `grids`, `tiles` or `layers` whose cells are recognised";
            problems.push(
                Diagnostic::error(Code::InvalidData, place, message).help(super::EXPORT_COMPACT),
            );
            return None;
        } else if ground.is_none() {
            let message = "the map has no `ground` that is recognised, so no cell has any";
            problems.push(
                Diagnostic::warning(Code::IgnoredData, place, message).help(super::EXPORT_COMPACT),
            );
        }

        let has_ground = ground.is_some();
        let [ground, objects, mut marks] = [ground, objects, marks]
            .map(|grid| grid.unwrap_or_else(|| vec![0; extent.cell_count()]));
        // If the map has no marks, ground that cannot be walked on is taken as collision.
        single[0] = single[0].take().or_else(|| {
            let cells = ground.iter().zip(stated.as_ref()?);
            Some(cells.map(|(&item, &walkable)| (item != 0 && walkable == 0).into()).collect())
        });
        for (cells, bit) in single.iter().zip(bits.known) {
            let marked = marks.iter_mut().zip(cells.iter().flatten()).filter(|(_, is)| **is != 0);
            marked.for_each(|(mark, _)| *mark |= bit);
        }
        let floor = stated.as_ref().filter(|_| !has_ground).unwrap_or(&ground);
        let is_walkable =
            |(&floor, &mark)| u32::from(floor != 0 && mark & bits.collision() == 0u32);
        let walkable = floor.iter().zip(&marks).map(is_walkable).collect();
        Some(Self { ground, objects, marks, walkable, is_inferred })
    }
}

impl Grids {
    fn is_complete(&self) -> bool {
        self.ground.is_some() && self.objects.is_some() && self.marks.is_some()
    }

    /// Takes each grid that it lacks.
    pub(super) fn fill_from(&mut self, other: Self) {
        let own = std::mem::take(self);
        let has_marks = own.marks.is_some();
        let mark = |own: Option<Grid>, other: Option<Grid>| own.or(other.filter(|_| !has_marks));
        *self = Self {
            ground: own.ground.or(other.ground),
            objects: own.objects.or(other.objects),
            marks: own.marks.or(other.marks),
            walkable: own.walkable.or(other.walkable),
            flags: own.flags.or(other.flags),
            collision: mark(own.collision, other.collision),
            water: mark(own.water, other.water),
            blocks_missiles: mark(own.blocks_missiles, other.blocks_missiles),
            blocks_pathfinding: mark(own.blocks_pathfinding, other.blocks_pathfinding),
        };
    }
}

fn fit(grid: Grid, name: &str, extent: Extent, place: &Place) -> Result<Vec<u32>, Diagnostic> {
    let (Extent { columns, rows, .. }, count) = (extent, grid.values.len());
    let is_misplaced =
        |&(&end, row): &(&u32, u64)| u64::from(end) != (row + 1) * u64::from(columns);
    let message = if count != extent.cell_count() {
        format!("`{name}` has {count} values for {columns} by {rows} cells")
    } else if let Some((_, row)) = grid.row_ends.iter().zip(0..).find(is_misplaced) {
        format!("row {row} of `{name}` does not have {columns} values")
    } else {
        return Ok(grid.values);
    };
    Err(Diagnostic::error(Code::InvalidData, place, message))
}
