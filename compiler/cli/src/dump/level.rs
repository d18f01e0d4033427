//! A level as JSON.

use levelpack::{Chain, Entity, Group, Layer, LayerKind, Level, LevelSummary, Tile};
use serde::Serialize;

use super::fields::Context;
use super::json::{Number, list, name_of, object, point, points, rect};

pub(super) fn level(context: &Context, level: &Level, summary: LevelSummary) -> impl Serialize {
    let layers = move |backdrops: bool| {
        let picked =
            level.layers().filter(move |own| (own.kind() == LayerKind::Backdrop) == backdrops);
        list(picked, move |own| layer(context, own))
    };
    let neighbours = list(summary.neighbours(), |(side, other)| {
        object! {"level": other.name(), "direction": name_of(side)}
    });
    object! {
        "name": level.name(),
        "id": level.id_text(),
        "position": point(level.position()),
        "size": point(level.size()),
        "depth": level.depth(),
        "color": level.color().to_string(),
        "fields": context.fields(level.fields()),
        "neighbours": neighbours,
        "textures": list(level.textures(), |id| id.0),
        "layers": layers(false),
        "backdrops": layers(true),
        "collision": list(level.collision().groups(), group),
    }
}

fn layer(context: &Context, layer: Layer) -> impl Serialize {
    let motion = layer.parallax();
    let parallax = object! {
        "scale": Number(motion.scale),
        "factor": point(motion.factor),
        "offset": point(motion.offset),
        "drift": point(motion.drift),
        "repeat": point(motion.repeat),
    };
    object! {
        "name": layer.name(),
        "kind": name_of(layer.kind()),
        "visible": layer.is_visible(),
        "y_sort": layer.is_y_sorted(),
        "opacity": Number(layer.opacity()),
        "offset": point(layer.offset()),
        "cell_size": point(layer.lattice().cell_size()),
        "cells": layer.cells(),
        "parallax": parallax,
        "fields": context.fields(layer.fields()),
        "grid": layer.grid().map(|grid| list(grid.values(), |value| value)),
        "tiles": list(layer.tiles(), tile),
        "entities": list(layer.entities(), move |own| entity(context, own)),
    }
}

fn tile(tile: Tile) -> impl Serialize {
    let orientation = tile.orientation();
    object! {
        "position": point(tile.position()),
        "id": tile.id(),
        "tileset": tile.data().map(|data| data.tileset().name()),
        "flip_x": orientation.flip_x,
        "flip_y": orientation.flip_y,
        "transpose": orientation.transpose,
        "alpha": Number(tile.alpha()),
    }
}

#[derive(Serialize)]
#[serde(untagged)]
enum Either<A, B> {
    One(A),
    Other(B),
}

fn entity(context: &Context, entity: Entity) -> impl Serialize {
    let shown = entity.tile().map(|tile| Either::One(context.tile_rect(tile)));
    let instance_of =
        entity.tile_data().map(|data| object! {"tileset": data.tileset().name(), "id": data.id()});
    object! {
        "name": entity.name(),
        "id": entity.id_text(),
        "label": entity.label(),
        "position": point(entity.position()),
        "size": point(entity.size()),
        "pivot": point(entity.pivot()),
        "rotation": Number(entity.rotation()),
        "scale": point(entity.scale()),
        "shape": name_of(entity.shape()),
        "points": points(entity.points()),
        "visible": entity.is_visible(),
        "color": entity.color().to_string(),
        "tags": list(entity.tags(), |tag| tag),
        "tile": shown.or(instance_of.map(Either::Other)),
        "fields": context.fields(entity.fields()),
    }
}

fn group(group: Group) -> impl Serialize {
    let body = group.body();
    let body = object! {
        "layer": body.layer,
        "mask": body.mask,
        "friction": Number(body.friction),
        "restitution": Number(body.restitution),
    };
    object! {
        "layer": group.layer().map(|layer| layer.name()),
        "kind": name_of(group.kind()),
        "name": group.name(),
        "body": body,
        "rects": list(group.rects(), rect),
        "cells": list(group.shapes().filter_map(|shape| shape.cell()), |cell| [cell.x, cell.y]),
        "polygons": list(group.polygons(), points),
        "edges": list(group.edges(), |edge| edge.map(point)),
        "outlines": list(group.outlines(), points),
        "chains": list(group.chains(), chain),
    }
}

fn chain(chain: Chain) -> impl Serialize {
    object! {"points": points(chain.points), "before": point(chain.before), "after": point(chain.after)}
}
