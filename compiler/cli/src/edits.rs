//! `--edits`: a list of edits that is applied, through the runtime, to a pack's levels.

use std::collections::BTreeMap;
use std::path::Path;

use levelpack::edit::{Edit, EditError, NewTile};
use levelpack::{Cell, Id, Level};
use serde::{Deserialize, Deserializer};

use crate::{Failure, PackFile};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Written {
    /// It may be left out if the pack has one level.
    level: Option<String>,
    layer: String,
    cell: [i32; 2],
    value: Option<u32>,
    #[serde(default, deserialize_with = "present")]
    tile: Option<Option<u32>>,
    tileset: Option<String>,
}

/// Tells a `null` from a key that is absent.
fn present<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Option<u32>>, D::Error> {
    Option::deserialize(from).map(Some)
}

/// Applies the edits that a file lists, and returns the levels that they change.
pub(crate) fn apply(file: &PackFile, path: &Path) -> Result<BTreeMap<Id, Level<'static>>, Failure> {
    let text = levelpack_compiler::tool::read_text(path)?;
    let list: Vec<Written> =
        serde_json::from_str(&text).map_err(|error| Failure::in_file(path, error))?;
    let mut levels = BTreeMap::new();
    for (written, number) in list.iter().zip(1..) {
        let located = |message| Failure::in_file(path, format_args!("edit {number}: {message}"));
        let opened = match (&written.level, file.pack.levels().len()) {
            (Some(name), _) => file.pack.level(name),
            (None, 1) => file.pack.first_level(),
            (None, _) => {
                return Err(located(
                    "the pack has several levels, so name one in \"level\"".into(),
                ));
            }
        };
        let opened = opened.map_err(|error| located(error.to_string()))?;
        written.apply(levels.entry(opened.id()).or_insert(opened)).map_err(located)?;
    }
    join(file, &mut levels)?;
    Ok(levels)
}

/// Joins the collision of each edited level's neighbours to it again, and adds those neighbours to
/// `levels`.
fn join(file: &PackFile, levels: &mut BTreeMap<Id, Level<'static>>) -> Result<(), Failure> {
    let index = file.check(file.pack.index())?;
    for (id, edited) in levels.clone() {
        for (_, neighbour) in index.level_by_id(id).into_iter().flat_map(|own| own.neighbours()) {
            let opened = file.check(file.pack.level_by_id(neighbour.id()))?;
            levels.entry(neighbour.id()).or_insert(opened).meet(&edited);
        }
    }
    Ok(())
}

impl Written {
    fn apply(&self, level: &mut Level) -> Result<(), String> {
        let edit = match (self.value, self.tile) {
            (Some(value), None) => Edit::Value(value),
            (None, Some(None)) => Edit::Hide,
            (None, Some(Some(id))) => Edit::Tile(self.tile(id, level)?),
            _ => return Err("it needs either \"value\" or \"tile\"".into()),
        };
        let [x, y] = self.cell;
        level
            .edit(&*self.layer, Cell::new(x, y), edit)
            .map_err(|error| format!("layer {:?}: {error}", self.layer))
    }

    fn tile(&self, id: u32, level: &Level) -> Result<NewTile, String> {
        let Some(name) = &self.tileset else { return Ok(NewTile::new(id)) };
        let tileset = level
            .definitions()
            .tileset(name)
            .ok_or_else(|| format!("there is no tileset {name:?}"))?;
        tileset.tile(id).map(NewTile::from).ok_or_else(|| EditError::NoSuchTile(id).to_string())
    }
}
