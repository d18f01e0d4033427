//! Metroidvania Studio maps and room exports, in format 2 and format 1.
//!
//! The editor counts in tiles with y up. Everything leaves this module in pixels with y down.

mod autotile;
mod catalog;
mod document;
mod ids;
mod json;
mod layers;
mod limits;
mod materials;
mod nesting;
mod objects;
mod properties;
mod room;
mod room_filter;
mod scan;
mod strict;
mod stylegrounds;
mod terrain;
mod workspace;
mod world;

use super::{Context, Front};
use crate::diagnostic::{Diagnostic, Problems};
use crate::model::{Definitions, LevelSource, Project};
use crate::{hash, parallel};
use catalog::Catalog;
use document::Document;
use layers::Layers;
use materials::Materials;
use objects::ObjectTypes;
use room::Lowering;
use stylegrounds::Stylegrounds;
use workspace::Workspace;

pub(super) const FRONT: Front = Front { pack_name: scan::pack_name, group: scan::group, read };

/// Pixels along a side of a tile.
const TILE: f32 = 16.0;

fn read<'a>(context: &Context<'a>, first: Vec<u8>, problems: &mut Problems) -> Option<Project<'a>> {
    let documents = document::read_all(context, first, problems);
    let workspace = Workspace::find(context, problems);
    let catalog = Catalog::read(context, &workspace, problems);
    let mut documents = documents?;
    problems.ok(check_totals(&documents))?;

    let is_partial = workspace.catalog.is_some() && catalog.is_none();
    let mut definitions = Definitions::default();
    let layers = Layers::define(&mut definitions, catalog.is_some());
    let catalog = catalog.unwrap_or_default();
    let materials = Materials::define(&documents, &catalog, context, &mut definitions, problems)?;
    layers.add_materials(&mut definitions);
    let types = ObjectTypes::define(&documents, &catalog, context, &mut definitions, problems);
    layers.make_portals_areas(&mut definitions, &types);
    let stylegrounds = Stylegrounds::define(&documents, &workspace, &mut definitions, problems);
    let world = world::lower(&documents, &catalog, problems);

    // A hash of what a room takes from other files. The world's fields hold the stylegrounds, and
    // the definitions are hashed elsewhere.
    let shared = hash::of(&(hash::of_serialized(&world.fields), &workspace));
    let rooms: Vec<_> =
        documents.iter_mut().map(|own| std::mem::take(&mut own.map.rooms)).collect();
    let rooms = std::iter::zip(&documents, rooms)
        .flat_map(|(document, rooms)| rooms.into_iter().map(move |room| (document, room)));
    let (layers, materials, types, stylegrounds) = (&layers, &materials, &types, &stylegrounds);
    let levels = parallel::map_reporting(rooms, problems, |(document, room), problems| {
        let key = document.key.map(|file| hash::of(&(file, &room.id, shared)));
        let level =
            Lowering { document, layers, materials, types, stylegrounds, problems }.room(room);
        Some(LevelSource::Ready(level?.into(), key))
    });
    let levels = levels.into_iter().flatten().collect();
    Some(Project { definitions, worlds: vec![world], levels, is_partial })
}

/// Cell lists are sparse, so a small file can describe rooms whose grids would fill the memory.
fn check_totals(documents: &[Document]) -> Result<(), Diagnostic> {
    let place = &documents[0].place;
    let rooms = documents.iter().flat_map(|document| &document.map.rooms);
    limits::ROOMS.check(rooms.clone().count() as u64, place)?;
    let sizes = rooms.filter_map(json::Room::size);
    let cells = sizes.map(|[columns, rows]| u64::from(columns * rows)).sum();
    limits::WORLD_CELLS.check(cells, place)
}
