//! The `layers`, `flags` and collision arrays of versions 1 to 3. The specification names them but
//! not their layout, so each natural one is read.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::EXPORT_COMPACT;
use super::json::Grids;
use super::loose::{Grid, Loose};
use crate::diagnostic::{Code, Diagnostic, Place, Problems, Severity};
use crate::files;

#[derive(Deserialize)]
struct Layered {
    #[serde(default)]
    layers: Loose<BTreeMap<String, Layer>, Vec<Layer>>,
}

type Layer = Loose<Described, Grid>;

#[derive(Deserialize)]
struct Described {
    name: Option<String>,
    #[serde(default)]
    id: Loose<IgnoredAny>,
    #[serde(alias = "tiles", alias = "cells", alias = "grid")]
    data: Option<Grid>,
}

/// What layers with no names hold.
const BY_POSITION: [&str; 2] = ["ground", "objects"];

pub(super) fn read(text: &str, place: &Place, problems: &mut Problems) -> Option<Grids> {
    let at_top: Grids = problems.ok(files::parse_json(text, place))?;
    let layers: Vec<_> = match problems.ok(files::parse_json::<Layered>(text, place))?.layers {
        Loose::Object(layers) => layers.into_iter().collect(),
        Loose::List(layers) => {
            layers.into_iter().enumerate().map(|(at, own)| (name_of(&own, at), own)).collect()
        }
        _ => Vec::new(),
    };

    let (mut grids, mut unknown) = (Grids::default(), Vec::new());
    for (name, layer) in layers {
        let slot = match &*name.to_lowercase() {
            "ground" => Some(&mut grids.ground),
            "objects" | "object" => Some(&mut grids.objects),
            "marks" => Some(&mut grids.marks),
            "flags" => Some(&mut grids.flags),
            "collision" | "collisions" => Some(&mut grids.collision),
            "water" => Some(&mut grids.water),
            "blocksmissiles" => Some(&mut grids.blocks_missiles),
            "blockspathfinding" => Some(&mut grids.blocks_pathfinding),
            "walkable" => Some(&mut grids.walkable),
            _ => None,
        };
        match (slot, layer) {
            (
                Some(slot @ None),
                Loose::List(grid) | Loose::Object(Described { data: Some(grid), .. }),
            ) => *slot = Some(grid),
            (_, Loose::Number(0)) => {}
            _ => unknown.push(name),
        }
    }
    grids.fill_from(at_top);
    // With no ground, the layer that was not understood is probably the map itself.
    let is_lost = grids.ground.is_none() && !unknown.is_empty();
    let severity = if is_lost { Severity::Error } else { Severity::Warning };
    problems.extend(unknown.iter().map(|name| {
        let message = "its name or its layout is not recognised, so it cannot be read";
        let error = Diagnostic::error(Code::IgnoredData, &place.named("layer", name), message);
        error.with_severity(severity).help(EXPORT_COMPACT)
    }));
    (!is_lost).then_some(grids)
}

fn name_of(layer: &Layer, at: usize) -> String {
    match layer {
        Loose::Object(Described { name: Some(name), .. })
        | Loose::Object(Described { id: Loose::Text(name), .. }) => name.clone(),
        _ => BY_POSITION.get(at).map_or_else(|| at.to_string(), |&name| name.into()),
    }
}
