//! Tells the maps that hold automapping rules from levels.

use super::document::{self, Encoding, Layer, Map};
use super::tileset::Gid;
use crate::diagnostic::Place;
use crate::files::{self, Files, SourcePath};
use crate::front::detect::RULES_FILE;

/// The tileset inside the editor. A level may come to list it, but only rules place its tiles.
const RULE_TILESET: &str = "/automap-tiles.tsx";

/// Tiled takes a map for rules if it has an input and an output layer. A level could have such
/// names by chance, so something else must agree.
pub(super) fn is_rule_map(file: &SourcePath, text: &str, files: &Files) -> bool {
    let may_be = [RULE_TILESET, "utput", "UTPUT"].iter().any(|sign| text.contains(sign));
    let parsed = may_be.then(|| document::parse::<Map>(text.as_bytes(), &Place::default()));
    let Some(Ok(mut map)) = parsed else { return false };
    let layers = leaves(std::mem::take(&mut map.layers));
    let names: Vec<_> = layers.iter().map(|layer| layer.name.to_lowercase()).collect();
    let is_role = |name: &str, role| name.starts_with(role) && name.contains('_');
    let has = |role| names.iter().any(|name| is_role(name, role));
    let is_for_rules = |name: &String| {
        is_role(name, "input")
            || is_role(name, "output")
            || ["regions", "rule_options", "//"].iter().any(|start| name.starts_with(start))
    };
    let rule_gids = rule_gids(&map);
    let agrees = || rule_gids.is_some() || names.iter().all(is_for_rules) || is_listed(file, files);
    has("input") && has("output") && agrees()
        || rule_gids.is_some_and(|gids| {
            let mut placed = layers.into_iter().flat_map(|layer| placed_gids(layer, &map));
            placed.any(|gid| gids.contains(&Gid(gid).number()))
        })
}

fn leaves(layers: Vec<Layer>) -> Vec<Layer> {
    let inside =
        |layer: Layer| if layer.kind == "group" { leaves(layer.layers) } else { vec![layer] };
    layers.into_iter().flat_map(inside).collect()
}

fn rule_gids(map: &Map) -> Option<std::ops::Range<u32>> {
    let first =
        map.tilesets.iter().find(|tileset| tileset.source.ends_with(RULE_TILESET))?.firstgid;
    let later = map.tilesets.iter().map(|tileset| tileset.firstgid).filter(|&other| other > first);
    Some(first..later.min().unwrap_or(u32::MAX))
}

fn placed_gids(layer: Layer, map: &Map) -> impl Iterator<Item = u32> + use<> {
    let encoding = Encoding::new(&layer.encoding, &layer.compression).ok();
    let size = [layer.width.unwrap_or(map.width), layer.height.unwrap_or(map.height)];
    let chunks = layer.chunks.into_iter().map(|chunk| (chunk.data, [chunk.width, chunk.height]));
    let blocks = layer.data.map(|cells| (cells, size)).into_iter().chain(chunks);
    let decoded = blocks.filter_map(move |(cells, [width, height])| {
        let count = u64::from(width) * u64::from(height);
        let encoding = encoding.filter(|_| crate::limits::LAYER_CELLS.allows(count))?;
        cells.decode(encoding, count as usize).ok()
    });
    decoded.flatten()
}

/// Whether a rules file beside the map, or above it in the scan, names it.
fn is_listed(map: &SourcePath, files: &Files) -> bool {
    let above = |folder: &SourcePath| (!folder.as_str().is_empty()).then(|| folder.folder());
    std::iter::successors(Some(map.folder()), above).any(|folder| {
        let list = folder.join(&SourcePath::new(RULES_FILE));
        let bytes = files.read(&list).unwrap_or_default();
        let text = files::decode(&bytes, &Place::default()).unwrap_or_default();
        text.lines().any(|line| files.locate(&list.sibling(line.trim())) == *map)
    })
}
