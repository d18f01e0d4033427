//! Reads the parts of a `one_pack` source one by one, and joins them.

use rustc_hash::FxHashSet;

use super::{Context, Front, Source};
use crate::diagnostic::{Place, Problems};
use crate::model::merge::{Merger, Part};
use crate::model::{LevelFile, LevelSource, Project};
use crate::{hash, parallel};

pub(super) fn read(
    front: &Front,
    context: &Context,
    problems: &mut Problems,
) -> Option<Project<'static>> {
    let sources = &context.source.parts;
    let parts = parallel::map_reporting(sources, problems, |source, problems| {
        read_part(front, &Context { source, ..*context }, problems)
    });
    let is_partial =
        parts.iter().any(|part| part.as_ref().is_none_or(|&(_, is_partial)| is_partial));
    if parts.iter().all(Option::is_none) {
        return None;
    }
    let (mut merger, mut ids) = (Merger::default(), FxHashSet::default());
    for (part, source) in parts.into_iter().zip(sources) {
        if let Some((mut part, _)) = part {
            name_worlds(&mut part, source, &mut ids);
            merger.add(part, problems);
        }
    }
    let project = merger.finish();
    Some(Project { is_partial: is_partial || project.is_partial, ..project })
}

/// Also tells whether the part lacks something that could not be read.
fn read_part(front: &Front, context: &Context, problems: &mut Problems) -> Option<(Part, bool)> {
    let (files, file) = (context.files, &context.source.files[0]);
    let place = Place::file(file);
    let first = problems.ok(files.read(file).map_err(|why| why.at(&place, "the file")))?;
    let Project { definitions, worlds, levels, is_partial } =
        (front.read)(context, first, problems)?;
    // A level's file can be parsed only against its own project's definitions.
    let levels = parallel::map_reporting(levels, problems, |level, problems| match level {
        LevelSource::Ready(level, key) => Some((*level, key)),
        LevelSource::File(level) => {
            let bytes = problems.ok(level.read(files, context.settings.allow_missing))?;
            let key = LevelFile::key_of(hash::of_bytes(&bytes), level.context);
            Some(((level.parse)(&bytes, &definitions, problems)?, Some(key)))
        }
    });
    let is_partial = is_partial || levels.iter().any(Option::is_none);
    Some((
        Part { place, definitions, worlds, levels: levels.into_iter().flatten().collect() },
        is_partial,
    ))
}

/// Names the worlds of one part. Editors give every project's only world the same name, so such a
/// world takes the name of its source instead. A world whose id is taken gets the source's path as
/// a prefix.
fn name_worlds(part: &mut Part, source: &Source, taken_ids: &mut FxHashSet<String>) {
    if let [only] = &mut *part.worlds {
        only.name.clone_from(&source.name);
    }
    for world in &mut part.worlds {
        if !taken_ids.insert(world.id.clone()) {
            world.id = format!("{}/{}", source.files[0].sibling(&source.name).as_str(), world.id);
        }
    }
}
