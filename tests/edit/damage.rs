//! A pack that claims huge layers under good checksums does not keep an edit busy.

use levelpack::edit::{Edit, EditError};
use levelpack::format::{Brush, LevelSection, StoredLayer, TileSection, read_section};
use levelpack::{Cell, Level, Pack, Segment, Vec2};
use serde_json::json;

use super::{ids_at, rule};
use crate::support::ldtk::Ldtk;
use crate::support::reseal::reseal;

const ALL: [Cell; 2] = [Cell::new(0, 0), Cell::new(i32::MAX, i32::MAX)];

/// A level with a grid `Walls` and an auto-layer `Moss`. `locate` finds two words to overwrite.
fn damaged(words: [u32; 2], locate: impl Fn(&[u8]) -> usize) -> Level<'static> {
    let groups = json!([{"uid": 5, "name": "All", "active": true, "rules": [rule(2, json!({}))]}]);
    let moss = json!({"tilesetDefUid": 1, "autoRuleGroups": groups, "autoSourceLayerDefUid": 10});
    let layers = Ldtk::new().layer("Walls", "IntGrid", json!({})).layer("Moss", "AutoLayer", moss);
    let pack = layers.level("Room", [0, 0], [48, 48]).pack("");
    let at =
        pack.with_segment(Segment::Level(0), locate).unwrap() - pack.as_bytes().as_ptr().addr();
    let mut bytes = pack.as_bytes().to_vec();
    bytes[at..][..8].copy_from_slice(words.map(u32::to_le_bytes).as_flattened());
    reseal(&mut bytes).unwrap();
    Pack::copy_from(&bytes).unwrap().first_level().unwrap()
}

fn with_cells(has_grid: bool, cells: [u32; 2]) -> Level<'static> {
    damaged(cells, |segment| {
        let layers = read_section::<LevelSection>(segment).unwrap().layers;
        let is_it = |layer: &&StoredLayer| (layer.bytes_per_cell > 0) == has_grid;
        layers.iter().rfind(is_it).unwrap().cells.as_ptr().addr()
    })
}

#[test]
fn a_layer_with_more_cells_than_values_is_refused() {
    let mut level = with_cells(true, [8000; 2]);
    assert_eq!(level.fill("Walls", ALL, |_| unreachable!()), Err(EditError::DamagedPack));
    assert_eq!(level.edit("Walls", ALL[0], Edit::Value(1)), Err(EditError::DamagedPack));
}

#[test]
fn a_huge_layer_is_not_filled_and_is_drawn_only_near_its_source() {
    let mut level = with_cells(false, [u32::MAX; 2]);
    assert_eq!(level.fill("Moss", ALL, |_| unreachable!()), Err(EditError::WrongSize));
    level.edit("Walls", Cell::new(1, 1), Edit::Value(1)).unwrap();
    assert_eq!(ids_at(&level, "Moss", [1, 1]), [2]);
}

#[test]
fn a_huge_clip_does_not_make_a_blank_level_huge() {
    let level = damaged([1e5_f32.to_bits(); 2], |segment| {
        let brushes = read_section::<TileSection>(segment).unwrap().brushes;
        let brush = brushes.iter().find(|brush| brush.flags & Brush::CLIPS != 0).unwrap();
        (&raw const brush.clip.width).addr()
    });
    let blank = level.blank("Blank", Vec2::ONE * 32.0).unwrap();
    assert!(blank.layers().all(|layer| layer.cells().iter().all(|&count| count <= 5)));
}
