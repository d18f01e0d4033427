//! Makes any bytes into edits. The test of hostile packs and the fuzzer share it.

use core::hint::black_box as see;

use levelpack::edit::Edit;
use levelpack::{Camera, Cell, Level, Rect, Vec2};

/// Four bytes are one edit: its layer, its cell, its kind and its number. Returns the edited level.
pub fn follow<'a>(mut level: Level<'a>, script: &[u8]) -> Level<'a> {
    // The rules may draw a whole layer, which takes long if a pack says that it is huge.
    if level.layers().any(|layer| layer.cells().iter().any(|&count| count > 200)) {
        return level;
    }
    for &[layer, cell, kind, number] in script.as_chunks().0.iter().take(64) {
        let (layer, number) =
            (usize::from(layer) % level.layers().len().max(1), u32::from(number % 6));
        let cell = Cell::new((cell % 4).into(), (cell / 4 % 3).into());
        let edits = [
            Edit::Tile(number.into()),
            Edit::Swap(number.into()),
            Edit::Hide,
            Edit::Restore,
            Edit::Undo,
        ];
        let edit = edits.get(usize::from(kind % 8)).copied().unwrap_or(Edit::Value(number));
        let _ = match kind / 8 {
            0 => level.fill(layer, [Cell::default(), cell], |_| edit),
            1 => level.load_edits(&level.save_edits()).map(drop),
            2 => level.blank("Blank", Vec2::new(40.0, 24.0)).map(|blank| level = blank),
            _ => level.edit(layer, cell, edit),
        };
        if level.layers().any(|layer| layer.cells().iter().any(|&count| count > 200)) {
            break;
        }
    }
    for (layer, key) in level.take_changes().batches {
        see(level.layers().nth(layer).and_then(|layer| layer.batch(key)));
    }
    let view = Rect::new(0.0, 0.0, 64.0, 48.0);
    see(level.draws(&Camera::over(view)).take(64).flat_map(|draw| draw.quads().take(64)).count());
    see(level.collision().touching(view, |_| true).take(64).count());
    see(level
        .collision()
        .groups()
        .take(16)
        .map(|group| group.chains().take(16).count())
        .sum::<usize>());
    level
}
