//! Lowers terrain sets. The saved tiles do not depend on them, so a fault here is only a warning.
//!
//! They arrive as JSON in either spelling, so a number may be text and a key may have two names.

use levelpack::format::rules::{StoredTerrainTile, TerrainKind};
use rustc_hash::FxHashMap;
use serde_json::Value as Json;

use crate::diagnostic::{Code, Diagnostic, Place, Problems};
use crate::front::tiled::document::Tileset;
use crate::front::tiled::parse_color;
use crate::model::rules::{TerrainColor, TerrainSet};

/// Bits of [`TerrainSet::orientations`].
const UPRIGHT: u8 = 0b0000_0001;
const MIRRORED_X: u8 = 0b0000_0010;
const MIRRORED_Y: u8 = 0b0000_0100;
const HALF_TURN: u8 = 0b0000_1000;
const QUARTER_TURNS: u8 = 0b0110_0000;

/// A tile's id, and its colour in each direction from north.
type Border = (u32, [u8; 8]);

pub(super) fn lower(tileset: &Tileset, place: &Place, problems: &mut Problems) -> Vec<TerrainSet> {
    let mut sets = Vec::new();
    let mut add = |name: &str, kind, colors: &[Json], borders: Option<Vec<Border>>| {
        match borders.and_then(|borders| set(tileset, kind, colors, borders)) {
            Some(set) => sets.push(set),
            None => problems.push(
                Diagnostic::warning(Code::UnreadableRule, &place.named("terrain set", name), "its tiles' colours cannot be read")
                    .help("the saved tiles are kept, but edits in a game go without it; save the tileset again in Tiled"),
            ),
        }
    };
    if let colors @ [_, ..] = list(&tileset.terrains) {
        let painted = tileset.tiles.iter().filter(|tile| !tile.terrain.is_null());
        let borders = painted.map(|tile| Some((tile.id, old_corners(&tile.terrain)?)));
        add("Terrains", TerrainKind::Corners, colors, borders.collect());
    }
    for own in list(&tileset.wangsets) {
        let either = |json: &str, xml: &str| list(own.get(json).unwrap_or(&own[xml]));
        let kind = match own["type"].as_str() {
            Some("corner") => TerrainKind::Corners,
            Some("edge") => TerrainKind::Edges,
            _ => TerrainKind::Mixed,
        };
        let borders = either("wangtiles", "wangtile").iter().map(|tile| {
            let colors = numbers(&tile["wangid"]).map(|color| Some(color? as u8));
            Some((
                number(&tile["tileid"])? as u32,
                colors.collect::<Option<Vec<_>>>()?.try_into().ok()?,
            ))
        });
        add(
            own["name"].as_str().unwrap_or_default(),
            kind,
            either("colors", "wangcolor"),
            borders.collect(),
        );
    }
    sets
}

/// `None` if a tile has a colour that the set lacks.
fn set(
    tileset: &Tileset,
    kind: TerrainKind,
    colors: &[Json],
    borders: Vec<Border>,
) -> Option<TerrainSet> {
    let probability = |json: &Json| number(json).unwrap_or(1.0).clamp(0.0, 1e4);
    let of_tiles: FxHashMap<_, _> =
        tileset.tiles.iter().map(|tile| (tile.id, probability(&tile.probability))).collect();
    let mut tiles = Vec::new();
    for (id, mut border) in borders {
        // A set keeps the colours of the parts that its kind does not use.
        let unused = match kind {
            TerrainKind::Corners => &[0, 2, 4, 6][..],
            TerrainKind::Edges => &[1, 3, 5, 7],
            _ => &[],
        };
        unused.iter().for_each(|&direction| border[direction] = 0);
        let mut weight = of_tiles.get(&id).copied().unwrap_or(1.0);
        for color in border.into_iter().filter(|&color| color != 0) {
            weight *= probability(&colors.get(usize::from(color) - 1)?["probability"]);
        }
        tiles.extend((border != [0; 8]).then_some(StoredTerrainTile {
            id,
            colors: border,
            weight: weight as f32,
        }));
    }
    let color = |own: &Json| TerrainColor {
        name: own["name"].as_str().unwrap_or_default().to_owned(),
        color: own["color"].as_str().and_then(parse_color).unwrap_or_default(),
    };
    let allows =
        |key: &str| tileset.transformations[key] == true || tileset.transformations[key] == "1";
    let orientations = match [allows("rotate"), allows("hflip"), allows("vflip")] {
        [true, false, false] => UPRIGHT | HALF_TURN | QUARTER_TURNS,
        [true, ..] => u8::MAX,
        [false, true, true] => UPRIGHT | MIRRORED_X | MIRRORED_Y | HALF_TURN,
        [false, true, false] => UPRIGHT | MIRRORED_X,
        [false, false, true] => UPRIGHT | MIRRORED_Y,
        [false, false, false] => UPRIGHT,
    };
    let (colors, prefers_upright) =
        (colors.iter().map(color).collect(), allows("preferuntransformed"));
    Some(TerrainSet { kind, orientations, prefers_upright, colors, tiles })
}

/// Before Tiled 1.5, a tile lists the terrain of its corners row by row, counted from 0.
fn old_corners(written: &Json) -> Option<[u8; 8]> {
    let colors = numbers(written).map(|terrain| terrain.map_or(0, |terrain| (terrain + 1.0) as u8));
    let [top_left, top_right, bottom_left, bottom_right] =
        Vec::from_iter(colors).try_into().ok()?;
    Some([0, top_right, 0, bottom_right, 0, bottom_left, 0, top_left])
}

fn list(json: &Json) -> &[Json] {
    json.as_array().map_or(&[], Vec::as_slice)
}

fn number(json: &Json) -> Option<f64> {
    json.as_f64().or_else(|| parse(json.as_str()?))
}

fn parse(text: &str) -> Option<f64> {
    text.trim().parse().ok().filter(|number: &f64| number.is_finite())
}

/// The elements of a list, or of a text with commas.
fn numbers(json: &Json) -> impl Iterator<Item = Option<f64>> {
    let written = json.as_str().into_iter().flat_map(|text| text.split(','));
    list(json).iter().map(number).chain(written.map(parse))
}
