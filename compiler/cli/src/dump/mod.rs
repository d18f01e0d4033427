//! `levelpack dump`: a pack as JSON, read through the runtime's public API alone.

mod definitions;
mod fields;
mod json;
mod level;

use std::io::{self, Write};

use levelpack::{Level, LevelSummary, World};
use serde::ser::Error;
use serde::{Serialize, Serializer};

use crate::{Failure, PackFile};
use fields::Context;
use json::{list, name_of, object};

pub(crate) fn dump(
    file: &PackFile,
    only: Option<&str>,
    out: &mut impl Write,
) -> Result<(), Failure> {
    let index = file.check(file.pack.index())?;
    let only = only.map(|name| file.level(name)).transpose()?.map(|level| level.id());
    let is_wanted = move |level: &LevelSummary| only.is_none_or(|id| level.id() == id);
    // A damaged level must fail before anything is printed.
    for level in index.levels().filter(is_wanted) {
        file.level_by_id(level.id())?;
    }

    let (all, context) = (file.pack.definitions(), &Context::new(file.pack.definitions()));
    let worlds =
        index.worlds().filter(|own| only.is_none() || own.levels().any(|level| is_wanted(&level)));
    let worlds = list(worlds, |world: World| {
        let levels = list(world.levels().filter(is_wanted), |summary| Opened {
            context,
            summary,
            level: file.level_by_id(summary.id()).ok(),
        });
        object! {
            "name": world.name(),
            "id": world.id_text(),
            "layout": name_of(world.layout()),
            "fields": context.fields(world.fields()),
            "levels": levels,
        }
    });
    let whole = object! {
        "worlds": worlds,
        "tilesets": list(all.tilesets(), |own| definitions::tileset(context, own)),
        "sprites": list(all.sprite_sheets(), definitions::sprite_sheet),
        "definitions": definitions::definitions(context),
    };
    serde_json::to_writer(&mut *out, &whole).map_err(io::Error::from)?;
    Ok(writeln!(out)?)
}

/// A level that is open only while it is written.
struct Opened<'a> {
    context: &'a Context<'a>,
    summary: LevelSummary<'a>,
    level: Option<Level<'static>>,
}

impl Serialize for Opened<'_> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let level = self.level.as_ref().ok_or_else(|| S::Error::custom("the pack has changed"))?;
        level::level(self.context, level, self.summary).serialize(to)
    }
}
