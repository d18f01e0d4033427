//! Joins a level's groups with those of the levels that it touches.

use levelpack::merge::geometry::{self, Bounds, Point, Rim};
use levelpack::merge::{self, ContextTables, Detail, Group, GroupRim, JoinedGroup};
use levelpack::{Cell, LayerKind, Rect};
use serde::{Deserialize, Serialize};

use super::rule_of;
use crate::model::{BACKGROUND_LAYERS, Definitions, Layer, Level};

#[derive(Serialize, Deserialize)]
pub(crate) struct CachedRim(#[serde(with = "GroupRimFields")] pub(crate) GroupRim);

#[derive(Serialize, Deserialize)]
#[serde(remote = "GroupRim")]
struct GroupRimFields {
    layer: u32,
    kind: u32,
    name: String,
    #[serde(with = "RimFields")]
    rim: Rim,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Rim")]
struct RimFields {
    level: Bounds,
    edges: Vec<[Point; 2]>,
}

/// A level's collision as it is in its world.
pub(crate) struct Joined<'a> {
    pub(crate) groups: Vec<JoinedGroup<'a>>,
    /// What it takes to join an edited layer again.
    pub(crate) context: ContextTables,
}

/// `neighbours` are the levels that touch this one, at a side or at a corner, each with its rims.
pub(crate) fn join<'a>(
    level: &Level,
    groups: &'a [Group],
    neighbours: &[(Rect, &[CachedRim])],
    definitions: &Definitions,
) -> Joined<'a> {
    let rims: Vec<&GroupRim> = neighbours.iter().flat_map(|own| own.1).map(|rim| &rim.0).collect();
    let has_cells = |layer: &Layer| definitions.layer(layer.definition).kind != LayerKind::Entities;
    let layers = (BACKGROUND_LAYERS..).zip(&level.layers).filter(|own| has_cells(own.1));
    let editable: Vec<_> = layers
        .filter_map(|(row, layer)| Some((row, layer, rule_of(layer, definitions)?)))
        .collect();

    let mut context = ContextTables::default();
    for &(row, layer, _) in editable.iter().filter(|own| own.2.keeps_layer_shapes) {
        for shape in &layer.colliders {
            context.add_shape(row, &shape.role, &shape.points, shape.closed);
        }
    }
    if !editable.is_empty() && !neighbours.is_empty() {
        let own = merge::to_bounds(level.head.rect);
        let cells = editable.iter().flat_map(|(_, layer, _)| {
            [[0; 2], layer.cells]
                .map(|[x, y]| layer.lattice.cell_rect(Cell::new(x as i32, y as i32)).min())
        });
        let outlines =
            groups.iter().flat_map(|group| &group.outlines).flat_map(|outline| outline.bounds());
        let corners = [[0, 0], geometry::between(own[0], own[1])];
        let reach = geometry::bounds_of(cells.map(merge::to_units).chain(outlines).chain(corners));
        for &(rect, rims) in neighbours {
            let rims = rims
                .iter()
                .filter(|rim| editable.iter().any(|own| own.1.definition.0 == rim.0.layer));
            context.add_neighbour(
                merge::to_bounds(rect),
                rims.filter_map(|rim| rim.0.near(own, reach)),
            );
        }
    }
    Joined {
        groups: groups.iter().map(|group| group.join(&rims, Detail::Whole)).collect(),
        context,
    }
}
