//! Runs one project through every step, in order: the front end, the settings, validation, the
//! passes and the writer.

mod cache;
mod levels;
mod link;
mod textures;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use levelpack::LayerKind;
use levelpack::format::SampleSection;
use rustc_hash::FxHashMap;

pub(crate) use cache::{CacheFile, cache_path};

use crate::diagnostic::{Place, Problems};
use crate::files::{Files, SourcePath};
use crate::front::{Context, Format, Source};
use crate::images::{Decoder, ImageFiles};
use crate::memos::Memos;
use crate::model::{Definitions, Level, LevelSource, Project, World, paths};
use crate::passes::collision::{self, TellingTiles};
use crate::passes::tile_index::TileIndex;
use crate::settings::{Backdrops, Settings, Unmatched};
use crate::validate::{self, NullFields};
use crate::write::pack::PackBytes;
use crate::write::segment::Segment;
use crate::{Summary, UnusedCollision, hash, limits, parallel, write};
use cache::{Keyed, LazyPrevious, Previous};
use levels::{Body, Facts};
use link::Linked;

/// Is told how many steps are done, and how many there are.
pub(crate) type OnProgress = dyn Fn(usize, usize) + Send + Sync;

pub(crate) struct Job<'a> {
    pub(crate) format: Format,
    pub(crate) source: &'a Source,
    pub(crate) files: &'a Files<'a>,
    pub(crate) settings: &'a Settings,
    pub(crate) decoder: &'a Decoder,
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
    /// Whether the previous pack is known to be these very bytes.
    pub(crate) is_written: bool,
    pub(crate) cache: CacheFile,
}

/// What the work on each level and texture shares.
struct Shared<'a> {
    job: &'a Job<'a>,
    /// The project's own file.
    project: Place,
    definitions: &'a Definitions,
    tile_index: TileIndex,
    telling_tiles: TellingTiles,
    worlds: &'a [World],
    backdrops: &'a Backdrops,
    previous: &'a Previous,
    hashed_ahead: FxHashMap<&'a SourcePath, u64>,
    /// A hash of the definitions and the settings, if any level is bound for the cache.
    context: Option<u64>,
    steps_done: AtomicUsize,
    steps: usize,
}

impl Job<'_> {
    pub(crate) fn read<'a>(
        &'a self,
        first: Vec<u8>,
        images: &'a ImageFiles,
        memos: &'a (dyn AsRef<Memos> + Sync),
        problems: &mut Problems,
    ) -> Option<Project<'a>> {
        let Self { source, files, settings, .. } = self;
        self.format.read(&Context { source, files, images, settings, memos }, first, problems)
    }

    /// The marks that the layers of each definition really hold. A level that cannot be read adds none.
    pub(crate) fn marks_in(&self, project: &Project) -> Vec<BTreeSet<String>> {
        let definitions = &project.definitions;
        let mut marks = vec![BTreeSet::new(); definitions.layers.len()];
        let mut add = |level: &Level| {
            for layer in &level.layers {
                marks[layer.definition.0 as usize].extend(collision::marks_in(layer, definitions));
            }
        };
        for source in &project.levels {
            match source {
                LevelSource::Ready(level, _) => add(level),
                LevelSource::File(file) => {
                    let (bytes, ignored) =
                        (file.read(self.files, true).ok(), &mut Problems::default());
                    bytes
                        .and_then(|bytes| (file.parse)(&bytes, definitions, ignored))
                        .iter()
                        .for_each(&mut add);
                }
            }
        }
        marks
    }

    /// Gives no pack if there is an error, but goes on as far as it can to find them all.
    pub(crate) fn run(
        &self,
        first: Vec<u8>,
        unmatched: &mut Unmatched,
        problems: &mut Problems,
    ) -> Option<Built> {
        let lazy = LazyPrevious::new(self.previous);
        let has_cache = self.previous.is_some_and(|pack| cache_path(pack).exists());
        let needs_all_pixels = !has_cache && self.settings.embeds_all_pixels();
        let eager = needs_all_pixels.then_some(self.decoder);
        let images = ImageFiles::new(self.files, self.format.flattening(), eager);
        let is_reading = AtomicBool::new(true);
        let read = || {
            let project = self.read(first, &images, &lazy, problems);
            is_reading.store(false, Ordering::Relaxed);
            project
        };
        let look_ahead =
            || lazy.get().hash_ahead(self.files, || is_reading.load(Ordering::Relaxed));
        let (project, hashed_ahead) = parallel::join_if(has_cache, read, look_ahead);
        let previous = lazy.get();
        let (Project { definitions, worlds, levels, is_partial }, backdrops) =
            self.settle(project?, unmatched, problems)?;
        let level_files =
            levels.iter().filter(|level| !matches!(level, LevelSource::Ready(_, None))).count();
        let unread = Vec::from_iter(levels.iter().filter_map(LevelSource::unread_file).cloned());
        let shared = Shared {
            job: self,
            project: Place::file(&self.source.files[0]),
            definitions: &definitions,
            tile_index: TileIndex::new(&definitions),
            telling_tiles: TellingTiles::new(&definitions),
            worlds: &worlds,
            backdrops: &backdrops,
            previous,
            hashed_ahead,
            context: (level_files > 0 && previous.memos.are_kept()).then(|| {
                let settings = (self.settings.hash_of_backdrops(), self.settings.compress);
                hash::of(&(hash::of_serialized(&definitions), settings))
            }),
            steps_done: AtomicUsize::new(0),
            steps: 2 * levels.len() + 1,
        };

        let read = parallel::map_reporting(levels, problems, |level, problems| {
            shared.read_level(level, problems)
        });
        let is_complete = !is_partial && read.iter().all(Option::is_some);
        let read = shared.part_twins(read.into_iter().flatten().collect(), problems);
        let (facts, bodies): (Vec<_>, Vec<_>) = read.into_iter().unzip();
        let linked = shared.link(&facts, is_complete, &images, unmatched, problems)?;
        let (tables, keyed) = shared.write(bodies, &linked, problems)?;

        let atlas = &linked.textures.atlas;
        let reused = keyed.iter().filter(|keyed| keyed.segment.is_reused()).count();
        let tiles = facts.iter().map(|level| level.tiles).sum();
        let is_same = reused == keyed.len() && previous.lists(&keyed) && !previous.memos.has_new();
        let cache = match self.previous.is_some() && cache::pays(level_files, tiles, atlas) {
            true if is_same => CacheFile::Keep,
            true => CacheFile::Write(cache::encode(&previous.memos, &keyed, &unread)),
            false => CacheFile::Remove,
        };
        let heads: Vec<_> = linked.listings.iter().map(|level| &level.head).collect();
        let bytes = PackBytes::new(
            tables.into_iter().chain(keyed.into_iter().map(|keyed| keyed.segment)).collect(),
            &heads,
            &atlas.level_textures,
        );
        let built = Built {
            summary: summarise(&facts, &definitions, &bytes, atlas.pages.len(), reused),
            is_written: previous.bytes().is_some_and(|previous| bytes.equals(previous)),
            bytes,
            levels: heads.iter().map(|head| (head.name.clone(), head.id.clone())).collect(),
            external_textures: atlas.external_paths().cloned().collect(),
            linked: linked.files,
            nulls: linked.nulls,
            cache,
            definitions,
        };
        parallel::discard((facts, lazy.into_loaded()));
        Some(built)
    }

    /// Applies the settings, and spells the definitions' paths as the disk does.
    fn settle<'p>(
        &self,
        mut project: Project<'p>,
        unmatched: &mut Unmatched,
        problems: &mut Problems,
    ) -> Option<(Project<'p>, Backdrops)> {
        let Project { definitions, worlds, levels, is_partial } = &mut project;
        problems
            .ok(limits::LEVELS.check(levels.len() as u64, &Place::file(&self.source.files[0])))?;
        self.settings.apply(definitions, unmatched, problems);
        if *is_partial {
            unmatched.excuse();
        }
        let backdrops = self.settings.backdrops(definitions);
        definitions.sprites = self.settings.sprite_sheets(self.files, problems);
        let mut locate = |path: &mut SourcePath| *path = self.files.locate(path);
        definitions.for_each_path(&mut locate);
        worlds.iter_mut().for_each(|world| paths::in_fields(&mut world.fields, &mut locate));
        validate::check_definitions(definitions, problems);
        Some((project, backdrops))
    }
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

    /// The definitions and the index, and then the levels and the textures.
    fn write(
        &self,
        mut bodies: Vec<Body>,
        linked: &Linked,
        problems: &mut Problems,
    ) -> Option<(Vec<Segment>, Vec<Keyed>)> {
        let Linked { listings, neighbours, targets, textures, nulls, .. } = linked;
        let sample = problems.ok(self.take_sample(&mut bodies, linked))?;
        let write_level = |(number, body)| self.write_level(number, body, linked, &sample);
        let write_levels = || parallel::map(bodies.into_iter().enumerate(), write_level);
        let write_tables = || {
            let index =
                write::index::write(self.worlds, listings, neighbours, self.definitions, targets);
            let mut definitions =
                write::definitions::write(self.definitions, &textures.atlas, targets, nulls);
            definitions.add(&SampleSection { bytes: &sample.bytes });
            [definitions, index]
                .map(|writer| writer.finish(self.job.settings.compress, &self.project))
        };
        let (textures, (tables, levels)) = parallel::join(
            || self.write_textures(textures),
            || parallel::join(write_tables, write_levels),
        );
        let tables = tables.into_iter().filter_map(|segment| problems.ok(segment)).collect();
        let keyed =
            levels.into_iter().chain(textures).filter_map(|segment| problems.ok(segment)).collect();
        (!problems.has_errors()).then_some((tables, keyed))
    }
}

fn summarise(
    levels: &[Arc<Facts>],
    definitions: &Definitions,
    bytes: &PackBytes,
    textures: usize,
    reused: usize,
) -> Summary {
    let total = |count: fn(&Facts) -> u64| levels.iter().map(|level| count(level)).sum();
    let unset = definitions.layers.iter().filter(|layer| {
        layer.kind == LayerKind::Grid && !layer.values.is_empty() && layer.collision.is_none()
    });
    let mut unused = BTreeMap::<&str, BTreeSet<&String>>::new();
    for (layer, mark) in levels.iter().flat_map(|level| &level.survey.unused) {
        unused.entry(&definitions.layer(*layer).name).or_default().extend(mark);
    }
    let unused = unused.into_iter().map(|(layer, marks)| UnusedCollision {
        layer: layer.into(),
        marks: marks.into_iter().cloned().collect(),
    });
    Summary {
        unused_collision: unused.collect(),
        levels: levels.len(),
        tiles: total(|level| level.tiles),
        entities: total(|level| level.listing.entities.len() as u64),
        collision_cells: total(|level| level.collision_cells),
        collision_shapes: total(|level| level.collision_shapes),
        textures,
        bytes: bytes.pieces().iter().map(|piece| piece.len() as u64).sum(),
        reused,
        grids_without_collision: unset.map(|layer| layer.name.clone()).collect(),
    }
}
