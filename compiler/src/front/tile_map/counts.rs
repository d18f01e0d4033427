//! Compares what was read with the editor's own summary, which catches a key that was misread.

use super::EXPORT_COMPACT;
use super::cells::Cells;
use super::json::Map;
use super::marks::MarkBits;
use crate::diagnostic::{Code, Diagnostic, Place, Problems};

pub(super) fn check(
    map: &Map,
    cells: &Cells,
    bits: &MarkBits,
    place: &Place,
    problems: &mut Problems,
) {
    let having = |grid: &[u32], bits: u32| grid.iter().filter(|&value| value & bits != 0).count();
    let [_, _, missiles, pathfinding] = bits.known;
    let monsters = map.monster_spawns.as_ref().map_or(0, Vec::len);
    let players = usize::from(map.player_spawn.flatten().is_some());
    let is_empty = || {
        let grids = [&cells.ground, &cells.objects, &cells.marks];
        monsters + players == 0 && grids.iter().all(|grid| having(grid, !0) == 0)
    };
    for (name, stated) in map.counts.iter().flatten() {
        let read = match &**name {
            "tilesTotal" => cells.ground.len(),
            // The format does not say what counts as painted, but an empty map has nothing painted.
            "tilesPainted" if is_empty() => 0,
            "ground" => having(&cells.ground, !0),
            "objects" => having(&cells.objects, !0),
            "walkable" => having(&cells.walkable, !0),
            "collision" => having(&cells.marks, bits.collision()),
            "water" => having(&cells.marks, bits.water()),
            "blocksMissiles" => having(&cells.marks, missiles),
            "blocksPathfinding" => having(&cells.marks, pathfinding),
            "monsterSpawns" => monsters,
            "playerSpawn" => players,
            _ => continue,
        };
        if stated.as_u64().is_some_and(|stated| stated != read as u64) {
            let message = format!("`counts.{name}` is {stated}, but {read} were read");
            problems.push(if cells.is_inferred {
                Diagnostic::error(Code::Disagreement, place, message).help(EXPORT_COMPACT)
            } else {
                Diagnostic::warning(Code::Disagreement, place, message)
                    .help("the grids are used; save the map again")
            });
        }
    }
}
