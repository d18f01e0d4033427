//! Lays out the `tiles` of a detailed export as grids.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::json::{Grids, Map, Monster, Spot};
use super::loose::Grid;
use super::marks::MarkBits;
use super::record::{Record, Written};
use super::{EXPORT_COMPACT, Extent};
use crate::diagnostic::{Code, Diagnostic, Place, Problems};
use crate::{files, limits};

#[derive(Deserialize)]
struct Detailed<R> {
    tiles: Vec<R>,
}

/// The grids that the records have keys for. Gives `map` their spawns if it lists none itself.
pub(super) fn read(
    map: &mut Map,
    text: &str,
    extent: Extent,
    bits: &MarkBits,
    place: &Place,
    problems: &mut Problems,
) -> Option<Grids> {
    problems.ok(limits::LAYER_CELLS.check(map.tiles.as_ref().map_or(0, Vec::len) as u64, place))?;
    let records = problems.ok(files::parse_json::<Detailed<Record>>(text, place))?.tiles;
    let empty = || Grid::from(vec![0; extent.cell_count()]);
    let mut grids = Grids::default();
    let (mut player, mut monsters) = (None, Vec::new());
    let mut is_listed = vec![false; extent.cell_count()];
    for (number, record) in records.into_iter().enumerate() {
        let Spot { x, y } = record.spot;
        let at = extent.index(x, y);
        let Some(at) = at.filter(|&at| !std::mem::replace(&mut is_listed[at], true)) else {
            let fault = if at.is_some() { "is listed twice" } else { "is outside the map" };
            let place = place.at(format_args!("tiles[{number}]"));
            problems.push(Diagnostic::error(
                Code::InvalidData,
                &place,
                format_args!("cell ({x}, {y}) {fault}"),
            ));
            continue;
        };
        let values = [
            (&mut grids.ground, record.ground),
            (&mut grids.objects, record.object),
            (&mut grids.marks, record.marks(bits)),
        ];
        for (grid, value) in values {
            value.inspect(|&value| grid.get_or_insert_with(empty).values[at] = value);
        }
        if let Some(is) = record.walkable {
            // A record that does not say is no wall.
            let all = || Grid::from(vec![1; extent.cell_count()]);
            grids.walkable.get_or_insert_with(all).values[at] = is.into();
        }
        player = player.or(record.has_player.then_some(record.spot));
        monsters.extend(record.monster.map(|species| Monster { x, y, species: *species }));
    }
    let has_spawns = player.is_some() || !monsters.is_empty();
    map.player_spawn = Some(map.player_spawn.flatten().or(player));
    let listed = map.monster_spawns.take().filter(|listed| !listed.is_empty());
    map.monster_spawns = Some(listed.unwrap_or(monsters));
    if grids.ground.is_none() {
        // Records may leave out what is 0, but ground under another name must not go unnoticed.
        let has_others = has_spawns || grids.objects.is_some() || grids.marks.is_some();
        let unknown = unknown_keys(text, |_| true);
        if !unknown.is_empty() || !has_others && !problems.has_errors() {
            let message = format!(
                "the records of `tiles` have no `ground`; their unrecognised keys are {unknown:?}"
            );
            problems
                .push(Diagnostic::error(Code::InvalidData, place, message).help(EXPORT_COMPACT));
            return None;
        }
        (grids.ground, grids.walkable) = (Some(empty()), None);
        return Some(grids);
    }
    // Objects or marks under an unknown key would be lost in silence. `counts` catches that only in
    // part, because a map may lack it and it covers few marks.
    let may_lack_grid = map.counts.is_none() && (grids.objects.is_none() || grids.marks.is_none());
    if (may_lack_grid || text.contains("true"))
        && let unknown @ [_, ..] = &*unknown_keys(text, |is_true| is_true || may_lack_grid)
    {
        let message =
            format!("the keys {unknown:?} in `tiles` are not recognised, and are ignored");
        problems.push(Diagnostic::warning(Code::IgnoredData, place, message).help(EXPORT_COMPACT));
    }
    Some(grids)
}

/// The unknown keys of the first record that has any that matter. `matters` is told whether a key
/// holds `true`.
fn unknown_keys(text: &str, matters: impl Fn(bool) -> bool) -> Vec<String> {
    #[derive(Deserialize)]
    #[serde(from = "Keys")]
    struct Unknown(Vec<(String, bool)>);

    #[derive(Deserialize)]
    struct Keys {
        #[serde(flatten)]
        _known: Written,
        #[serde(flatten)]
        others: BTreeMap<String, serde_json::Value>,
    }

    impl From<Keys> for Unknown {
        fn from(keys: Keys) -> Self {
            Self(keys.others.into_iter().map(|(key, value)| (key, holds_true(&value))).collect())
        }
    }

    let records =
        serde_json::from_str::<Detailed<Unknown>>(text).map_or(Vec::new(), |all| all.tiles);
    let mattering = |Unknown(keys)| {
        Vec::from_iter(
            keys.into_iter().filter_map(|(key, is_true)| matters(is_true).then_some(key)),
        )
    };
    records.into_iter().map(mattering).find(|keys| !keys.is_empty()).unwrap_or_default()
}

fn holds_true(value: &serde_json::Value) -> bool {
    value == true || value.as_object().is_some_and(|inner| inner.values().any(holds_true))
}
