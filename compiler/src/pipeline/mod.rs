//! Runs one project through every step, in order: the front end, the settings, validation, the
//! passes and the writer.

mod cache;
mod levels;
mod textures;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};

use levelpack::{Direction, LayerKind};
use rayon::prelude::*;

pub(crate) use cache::cache_path;
pub(crate) use levels::Facts;

use crate::diagnostic::{Diagnostic, Place, Problems};
use crate::files::{Files, SourcePath};
use crate::front::{Context, Format, Source};
use crate::images::ImageFiles;
use crate::model::{Definitions, LevelSource, Project, World, paths};
use crate::passes::atlas::Atlas;
use crate::passes::neighbours;
use crate::settings::{Backdrops, Settings, Unmatched};
use crate::validate::{self, Needs, NullFields, Targets};
use crate::write::pack::PackBytes;
use crate::{Summary, hash, limits, write};
use cache::{Cache, Previous};

/// Is told how many steps are done, and how many there are.
pub(crate) type OnProgress = dyn Fn(usize, usize) + Send + Sync;

pub(crate) struct Job<'a> {
    pub(crate) format: Format,
    pub(crate) source: &'a Source,
    pub(crate) files: &'a Files<'a>,
    pub(crate) settings: &'a Settings,
    /// The pack that this one will replace, whose unchanged parts are reused.
    pub(crate) previous: Option<&'a Path>,
    pub(crate) on_progress: Option<&'a OnProgress>,
}

pub(crate) struct Built {
    pub(crate) bytes: PackBytes,
    pub(crate) summary: Summary,
    pub(crate) definitions: Definitions,
    pub(crate) nulls: NullFields,
    /// The name and the id of each.
    pub(crate) levels: Vec<(String, String)>,
    /// Files that the pack refers to, and the first place that does.
    pub(crate) linked: BTreeMap<SourcePath, Place>,
    pub(crate) external_textures: BTreeSet<SourcePath>,
    /// What lets the next build reuse parts of this one, if it is large enough to gain.
    pub(crate) cache: Option<Vec<u8>>,
}

/// What the work on each level and texture shares.
struct Shared<'a> {
    job: &'a Job<'a>,
    definitions: &'a Definitions,
    backdrops: &'a Backdrops,
    previous: &'a Previous,
    /// A hash of the definitions and the settings, which every level depends on.
    context: u64,
    steps_done: AtomicUsize,
    steps: usize,
}

impl Shared<'_> {
    fn step(&self) {
        if let Some(report) = self.job.on_progress {
            report(
                (self.steps_done.fetch_add(1, Ordering::Relaxed) + 1).min(self.steps),
                self.steps,
            );
        }
    }
}

/// What is known once every level has been read.
struct Linked<'a> {
    worlds: &'a [World],
    levels: &'a [&'a Facts],
    neighbours: &'a [Vec<(usize, Direction)>],
    targets: &'a Targets,
    atlas: &'a Atlas,
    /// A hash of the atlas's layout.
    layout: u64,
}

impl Job<'_> {
    pub(crate) fn read(
        &self,
        first: Vec<u8>,
        images: &ImageFiles,
        problems: &mut Problems,
    ) -> Option<Project> {
        let context =
            Context { source: self.source, files: self.files, images, settings: self.settings };
        self.format.read(&context, first, problems)
    }

    /// Gives no pack if there is an error, but goes on as far as it can to find them all.
    pub(crate) fn run(
        &self,
        first: Vec<u8>,
        unmatched: &mut Unmatched,
        problems: &mut Problems,
    ) -> Option<Built> {
        let (files, settings, file) =
            (self.files, self.settings, Place::file(&self.source.files[0]));
        let images = ImageFiles::new(files);
        let (project, previous) = match self.previous.filter(|pack| cache_path(pack).exists()) {
            Some(pack) => {
                rayon::join(|| self.read(first, &images, problems), || Previous::load(pack))
            }
            None => (self.read(first, &images, problems), Previous::default()),
        };
        let Project { mut definitions, mut worlds, levels } = project?;
        problems.ok(limits::LEVELS.check(levels.len() as u64, &file))?;
        settings.apply(&mut definitions, unmatched, problems);
        let backdrops = settings.backdrops(&mut definitions);
        let mut locate = |path: &mut SourcePath| *path = files.locate(path);
        definitions.for_each_path(&mut locate);
        worlds.iter_mut().for_each(|world| paths::in_fields(&mut world.fields, &mut locate));
        validate::check_definitions(&definitions, problems);

        let level_files =
            levels.iter().filter(|level| matches!(level, LevelSource::File(_))).count();
        let shared = Shared {
            job: self,
            definitions: &definitions,
            backdrops: &backdrops,
            previous: &previous,
            context: if level_files == 0 { 0 } else { hash::of_debug(&(&definitions, &backdrops)) },
            steps_done: AtomicUsize::new(0),
            steps: 2 * levels.len() + 1,
        };
        let (read, found): (Vec<_>, Vec<_>) =
            levels.into_par_iter().map(|level| shared.read_level(level)).unzip();
        problems.extend(found.into_iter().flatten());
        let is_complete = read.iter().all(Option::is_some);
        let (facts, bodies): (Vec<_>, Vec<_>) = read.into_iter().flatten().unzip();
        let levels: Vec<&Facts> = facts.iter().map(|facts| &**facts).collect();

        let own_needs = Needs::of_project(&definitions, &worlds, &file);
        let needs: Vec<&Needs> =
            [&own_needs].into_iter().chain(levels.iter().map(|level| &level.needs)).collect();
        let targets = validate::check_ids(&levels, &definitions, problems);
        // With a level missing, these would only repeat that error in other words.
        if is_complete {
            settings.check_level_names(levels.iter().map(|level| &*level.head.name), unmatched);
            needs.iter().for_each(|needs| validate::check_links(needs, &targets, files, problems));
        }
        let heads: Vec<_> = levels.iter().map(|level| &level.head).collect();
        let neighbours = problems.ok(neighbours::find(&heads, &worlds));
        let plan = shared.plan_textures(&images, &needs, &file, problems);
        let (neighbours, plan) = neighbours.zip(plan).filter(|_| !problems.has_errors())?;

        let wants_cache = self.previous.is_some() && cache::pays(level_files, &plan.atlas);
        let layout = if level_files == 0 { 0 } else { hash::of(&plan.atlas) };
        let linked = Linked {
            worlds: &worlds,
            levels: &levels,
            neighbours: &neighbours,
            targets: &targets,
            atlas: &plan.atlas,
            layout,
        };
        let write_levels = || {
            let written = bodies
                .into_par_iter()
                .enumerate()
                .map(|(number, body)| shared.write_level(number, body, &linked));
            written.collect::<Vec<Result<_, Diagnostic>>>()
        };
        let nulls: NullFields = needs.iter().flat_map(|needs| &needs.nulls).copied().collect();
        let write_tables = || {
            let index = write::index::write(&worlds, &levels, &neighbours, &definitions, &targets);
            [write::definitions::write(&definitions, &plan.atlas, &targets, &nulls), index]
                .map(|writer| writer.finish(settings.compress, &file))
        };
        let ((textures, tables), written) = rayon::join(
            || rayon::join(|| shared.write_textures(&plan, &file), write_tables),
            write_levels,
        );

        let tables: Vec<_> =
            tables.into_iter().filter_map(|segment| problems.ok(segment)).collect();
        let written: Vec<_> = written.into_iter().filter_map(|level| problems.ok(level)).collect();
        let textures = textures
            .map_err(|errors| problems.extend(errors))
            .ok()
            .filter(|_| !problems.has_errors())?;
        let cache = wants_cache.then(|| Cache::encode(&facts, &written, &textures));
        let reused =
            written.iter().chain(&textures).filter(|keyed| keyed.segment.is_reused()).count();
        let segments = tables
            .into_iter()
            .chain(written.into_iter().chain(textures).map(|keyed| keyed.segment));
        let bytes = PackBytes::new(segments.collect(), &heads);

        let mut linked = BTreeMap::new();
        for (path, place) in needs.iter().flat_map(|needs| &needs.files) {
            linked.entry(path.clone()).or_insert_with(|| place.clone());
        }
        Some(Built {
            summary: summarise(&levels, &definitions, &bytes, plan.atlas.pages.len(), reused),
            bytes,
            levels: heads.iter().map(|head| (head.name.clone(), head.id.clone())).collect(),
            linked,
            external_textures: plan.atlas.external_paths().cloned().collect(),
            cache,
            definitions,
            nulls,
        })
    }
}

fn summarise(
    levels: &[&Facts],
    definitions: &Definitions,
    bytes: &PackBytes,
    textures: usize,
    reused: usize,
) -> Summary {
    let total = |count: fn(&Facts) -> u64| levels.iter().map(|level| count(level)).sum();
    let unset = definitions
        .layers
        .iter()
        .filter(|layer| layer.kind == LayerKind::Grid && layer.collision.is_none());
    Summary {
        levels: levels.len(),
        tiles: total(|level| level.tiles),
        entities: total(|level| level.entities.len() as u64),
        collision_cells: total(|level| level.collision_cells),
        collision_shapes: total(|level| level.collision_shapes),
        textures,
        bytes: bytes.pieces().iter().map(|piece| piece.len() as u64).sum(),
        reused,
        grids_without_collision: unset.map(|layer| layer.name.clone()).collect(),
    }
}
