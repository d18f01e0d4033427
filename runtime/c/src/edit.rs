//! Changing a level while the game runs.

use std::ffi::c_char;

use levelpack::edit::{Changes, Edit, NewTile};
use levelpack::{Cell, Level, Orientation, Rect, Vec2};

use crate::boundary::{bad_argument, close, guard, list};
use crate::definitions::tile_of;
use crate::status::Failure;
use crate::{LP_NONE, lp_level, lp_orientation, lp_status};

/// What to do to a cell.
#[repr(C)]
pub enum lp_edit_kind {
    /// Gives it a value, and the editor's rules draw its tiles again. 0 empties it.
    LP_EDIT_VALUE = 0,
    /// Shows just one tile, whatever the rules say.
    LP_EDIT_TILE = 1,
    /// Gives its top tile another picture. The tile keeps its flips, its place and its order.
    LP_EDIT_SWAP = 2,
    /// Takes away its tiles and its coloured square. Its value stays.
    LP_EDIT_HIDE = 3,
    /// Takes back any of the three above.
    LP_EDIT_RESTORE = 4,
    /// Takes back every edit of the cell.
    LP_EDIT_UNDO = 5,
}

/// An edit of one cell.
#[repr(C)]
pub struct lp_edit {
    pub cell: Cell,
    /// An `lp_edit_kind`.
    pub kind: u32,
    /// The value, or the id of the tile.
    pub value: u32,
    /// The tile is of the layer's own tileset, unless `has_tileset` is set.
    pub has_tileset: bool,
    pub tileset: u32,
    pub orientation: lp_orientation,
    /// For a part of a tall thing in a y-sorted layer, how many rows it is above the base.
    pub rows_above_base: u8,
}

/// What some edits have changed.
pub struct lp_changes {
    changes: Changes,
    /// The index that each changed group had when the changes were taken.
    groups: Vec<u32>,
}

/// A cell whose value or tiles have changed.
#[repr(C)]
pub struct lp_changed_cell {
    pub layer: u32,
    pub cell: Cell,
}

/// A group of collision that may have changed. It may be listed several times.
#[repr(C)]
pub struct lp_changed_group {
    /// Its index in `lp_level_groups`, or `LP_NONE` if it has gone.
    pub group: u32,
    /// In the level's pixels. Outside this, the group covers what it did.
    pub area: Rect,
    /// Whether the levels around should `lp_level_meet` this one again.
    pub is_at_border: bool,
}

impl lp_edit {
    fn to_edit(&self, level: &Level) -> Result<Edit, Failure> {
        let tile = || {
            let lp_orientation { flip_x, flip_y, transpose } = self.orientation;
            let tile = match self.has_tileset {
                true => tile_of(level.definitions(), self.tileset, self.value)?.into(),
                false => NewTile::new(self.value),
            };
            let tile = tile.oriented(Orientation { flip_x, flip_y, transpose });
            Ok::<_, Failure>(tile.above_base(self.rows_above_base))
        };
        Ok(match self.kind {
            0 => Edit::Value(self.value),
            1 => Edit::Tile(tile()?),
            2 => Edit::Swap(tile()?),
            3 => Edit::Hide,
            4 => Edit::Restore,
            5 => Edit::Undo,
            _ => return Err(bad_argument("edit.kind", "is not an lp_edit_kind")),
        })
    }
}

/// Edits cells of a layer, in order. If one edit is wrong, none is made. Drawing, grids and collision
/// all follow at once. Many edits in one call are quicker than a call for each.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lp_level_edit(
    level: *mut lp_level,
    layer: u32,
    edits: *const lp_edit,
    edit_count: usize,
) -> lp_status {
    guard(|| {
        let level = &mut check!(exclusive(level)).0;
        let edits = check!(array(edits, edit_count)).iter();
        let edits = edits.map(|own| Ok((own.cell, own.to_edit(level)?)));
        let edits: Vec<_> = edits.collect::<Result<_, Failure>>()?;
        Ok(level.edit_cells(layer as usize, edits)?)
    })
}

/// Makes one edit in a whole block, from the edit's own cell to `last`. The part outside the layer is
/// left out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lp_level_fill(
    level: *mut lp_level,
    layer: u32,
    edit: *const lp_edit,
    last: Cell,
) -> lp_status {
    guard(|| {
        let (level, edit) = (&mut check!(exclusive(level)).0, check!(input(edit)));
        let each = edit.to_edit(level)?;
        Ok(level.fill(layer as usize, [edit.cell, last], |_| each)?)
    })
}

/// Takes back every edit of a level.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lp_level_undo_all(level: *mut lp_level) -> lp_status {
    guard(|| {
        check!(exclusive(level)).0.undo_all();
        Ok(())
    })
}

/// Lists the bytes of a level's edits, for a save file. They can be loaded into a later build of the pack.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lp_level_save_edits(
    level: *const lp_level,
    items: *mut u8,
    capacity: usize,
    count: *mut usize,
) -> lp_status {
    guard(|| list(check!(input(level)).0.save_edits(), items, capacity, count))
}

/// Replaces a level's edits with saved ones. Those whose layer, cell or tile has gone from the project
/// are left out. Unless `left_out` is NULL, it gets their number.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lp_level_load_edits(
    level: *mut lp_level,
    bytes: *const u8,
    length: usize,
    left_out: *mut usize,
) -> lp_status {
    guard(|| {
        let dropped = check!(exclusive(level)).0.load_edits(check!(array(bytes, length)))?;
        if !left_out.is_null() {
            left_out.write(dropped);
        }
        Ok(())
    })
}

/// Opens an empty level of `size` pixels, with the layers and rules of `model`. Paint its values, and
/// the rules dress it as they would in the editor.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lp_level_blank(
    model: *const lp_level,
    name: *const c_char,
    size: Vec2,
    level: *mut *mut lp_level,
) -> lp_status {
    guard(|| {
        let model = &check!(input(model)).0;
        check!(output(level)).set_new(lp_level(model.blank(check!(string(name)), size)?))
    })
}

/// Joins a level's collision with that of a touching level, as that is now. Call it after an edit at
/// the neighbour's border, and when you open a level beside an edited one. It counts as an edit.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lp_level_meet(
    level: *mut lp_level,
    neighbour: *const lp_level,
) -> lp_status {
    guard(|| {
        if !level.is_null() && std::ptr::eq(level, neighbour) {
            return Err(bad_argument("neighbour", "is the level itself"));
        }
        check!(exclusive(level)).0.meet(&check!(input(neighbour)).0);
        Ok(())
    })
}

/// Opens what edits have changed since this was last called, for a game that keeps meshes or bodies of
/// its own. It counts as an edit.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lp_level_take_changes(
    level: *mut lp_level,
    changes: *mut *mut lp_changes,
) -> lp_status {
    guard(|| {
        let (level, taken) = (&mut check!(exclusive(level)).0, check!(output(changes)));
        let changes = level.take_changes();
        let index_of = |key| level.collision().groups().position(|group| group.key() == key);
        let groups = changes.collision.iter().map(|change| index_of(change.group));
        let groups = groups.map(|index| index.map_or(LP_NONE, |index| index as u32)).collect();
        taken.set_new(lp_changes { changes, groups })
    })
}

/// Closes changes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lp_changes_close(changes: *mut lp_changes) {
    close(changes);
}

/// Lists the cells whose values or tiles have changed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lp_changes_cells(
    changes: *const lp_changes,
    items: *mut lp_changed_cell,
    capacity: usize,
    count: *mut usize,
) -> lp_status {
    guard(|| {
        let cells = check!(input(changes)).changes.cells.iter();
        let cells = cells.map(|&(layer, cell)| lp_changed_cell { layer: layer as u32, cell });
        list(cells, items, capacity, count)
    })
}

/// Lists the groups of collision that may have changed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lp_changes_groups(
    changes: *const lp_changes,
    items: *mut lp_changed_group,
    capacity: usize,
    count: *mut usize,
) -> lp_status {
    guard(|| {
        let lp_changes { changes, groups } = check!(input(changes));
        let changed = changes.collision.iter().zip(groups).map(|(change, &group)| {
            lp_changed_group { group, area: change.area, is_at_border: change.is_at_border }
        });
        list(changed, items, capacity, count)
    })
}
