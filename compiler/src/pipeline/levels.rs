//! The two steps of each level: reading it alone, and writing it once the others are known.

use std::sync::Arc;

use levelpack::Id;
use serde::{Deserialize, Serialize};

use super::Shared;
use super::cache::{Keyed, Lazy};
use super::link::Linked;
use crate::diagnostic::{Code, Diagnostic, Place, Problems};
use crate::files::SourcePath;
use crate::model::{Level, LevelFile, LevelSource, Listing};
use crate::passes::collision::{self, CachedRim, Group, Survey};
use crate::passes::picture::LevelPicture;
use crate::passes::tiles::{Codes, LevelTiles};
use crate::validate::{Needs, ValidLevel, find_twins, validate_level};
use crate::write::level::LevelParts;
use crate::write::segment::SegmentWriter;
use crate::{hash, parallel, write};

/// All that the rest of a build needs to know of a level. The facts depend on no other level, so
/// the cache can keep them.
#[derive(Serialize, Deserialize)]
pub(super) struct Facts {
    /// A hash of all that the level was read from, if it has a file of its own.
    pub(super) source_key: Option<u64>,
    /// Each path as written and as the disk spelled it.
    paths: Vec<(SourcePath, SourcePath)>,
    warnings: Problems,
    pub(super) listing: Listing,
    pub(super) needs: Needs,
    rims: Lazy<Vec<CachedRim>>,
    pub(super) survey: Survey,
    pub(super) tiles: u64,
    pub(super) collision_cells: u64,
    pub(super) collision_shapes: u64,
}

/// The bulk of a level, between its two steps.
pub(super) enum Body<'a> {
    Read(Box<Prepared>),
    /// Its facts came from the cache.
    Recalled(LevelSource<'a>),
}

/// A level, and what the passes that need no other level have made of it.
pub(super) struct Prepared {
    /// Its tiles have been dropped, because `tiles` holds them now.
    level: ValidLevel,
    tiles: LevelTiles,
    groups: Vec<Group>,
}

/// See [`Shared::take_sample`].
#[derive(Default)]
pub(super) struct Sample {
    pub(super) bytes: Vec<u8>,
    hash: u64,
}

/// With fewer levels for each one that is sampled, a sample costs more than it saves.
const FEWEST_TO_SAMPLE: usize = 3;
/// A sample of fewer bytes misses much of what levels have in common.
const SMALL_SAMPLE: usize = 1 << 13;

type Read<'a> = (Arc<Facts>, Body<'a>);

impl Shared<'_> {
    pub(super) fn read_level<'a>(
        &self,
        source: LevelSource<'a>,
        problems: &mut Problems,
    ) -> Option<Read<'a>> {
        self.step();
        if let LevelSource::File(file) = &source
            && let Some(&content) = self.hashed_ahead.get(&file.path)
            && let Some(facts) =
                self.recall(Some(LevelFile::key_of(content, file.context)), problems)
        {
            self.job.files.note_needed(&file.path);
            return Some((facts, Body::Recalled(source)));
        }
        let (key, bytes) = match &source {
            LevelSource::Ready(_, key) => (*key, None),
            &LevelSource::File(LevelFile { content: Some(content), context, .. }) => {
                (Some(LevelFile::key_of(content, context)), None)
            }
            LevelSource::File(file) => {
                let (bytes, key) = problems.ok(self.bytes_of(file))?;
                (Some(key), Some(bytes))
            }
        };
        if let Some(facts) = self.recall(key, problems) {
            return Some((facts, Body::Recalled(source)));
        }
        let source_key = self.source_key(key);
        let level = match (source, bytes) {
            (LevelSource::File(file), Some(bytes)) => {
                (file.parse)(&bytes, self.definitions, problems)?
            }
            (source, _) => problems.ok(self.read_again(source, source_key))?,
        };
        let read = self.prepare(level, source_key, problems)?;
        source_key.inspect(|&key| self.previous.memos.keep(key, &*read.0));
        Some(read)
    }

    /// The facts that the previous build found for a level with this key, if they still hold.
    fn recall(&self, level_key: Option<u64>, problems: &mut Problems) -> Option<Arc<Facts>> {
        let if_current = |facts: Facts| {
            let is_as_it_was = |(written, found): &(_, _)| self.job.files.locate(written) == *found;
            facts.paths.iter().all(is_as_it_was).then_some(facts)
        };
        let facts = self.previous.memos.recall(self.source_key(level_key)?, if_current)?;
        problems.extend(facts.warnings.clone());
        Some(Arc::new(facts))
    }

    /// Reads a level's file, and returns its bytes and the level's key.
    fn bytes_of(&self, file: &LevelFile) -> Result<(Vec<u8>, u64), Diagnostic> {
        let bytes = file.read(self.job.files, self.job.settings.allow_missing)?;
        let key = LevelFile::key_of(hash::of_bytes(&bytes), file.context);
        Ok((bytes, key))
    }

    fn source_key(&self, level_key: Option<u64>) -> Option<u64> {
        Some(hash::of(&(level_key?, self.context?)))
    }

    /// Parses a level that is known by its key. It is an error if the file has changed since that
    /// key was made.
    fn read_again(
        &self,
        source: LevelSource,
        source_key: Option<u64>,
    ) -> Result<Level, Diagnostic> {
        let file = match source {
            LevelSource::Ready(level, _) => return Ok(*level),
            LevelSource::File(file) => file,
        };
        let lost = |problem: Diagnostic| problem.with_severity(crate::Severity::Error);
        let (bytes, key) = self.bytes_of(&file).map_err(lost)?;
        let level = (self.source_key(Some(key)) == source_key)
            .then(|| (file.parse)(&bytes, self.definitions, &mut Problems::default()));
        level.flatten().ok_or_else(|| changed(&Place::file(&file.path)))
    }

    fn prepare(
        &self,
        mut level: Level,
        source_key: Option<u64>,
        problems: &mut Problems,
    ) -> Option<Read<'static>> {
        self.backdrops.add_to(&mut level);
        let mut paths = Vec::new();
        level.for_each_path(&mut |path| {
            let found = self.job.files.locate(path);
            paths.push((std::mem::replace(path, found.clone()), found));
        });
        let level = validate_level(level, self.definitions, problems)?;
        let is_compressed = self.job.settings.compress.is_on();
        let codes = if is_compressed { Codes::WholeBytes } else { Codes::Tight };
        let collide = || {
            let groups = collision::groups(&level, self.definitions, &self.tile_index, problems);
            let survey = Survey::new(
                &level,
                &groups,
                &self.telling_tiles,
                &self.tile_index,
                self.definitions,
            );
            (groups, survey, Needs::of_level(&level, self.definitions))
        };
        let store = || LevelTiles::new(&level, self.definitions, &self.tile_index, codes);
        let ((groups, survey, needs), tiles) = parallel::join_if(is_large(&level), collide, store);
        let tiles = problems.ok(tiles)?;
        let rims: Vec<_> = groups.iter().filter_map(Group::rim).map(CachedRim).collect();
        let facts = Facts {
            source_key,
            paths,
            warnings: problems.clone(),
            listing: Listing::of(&level, collision::openings(&groups, level.head.rect.size())),
            needs,
            survey,
            rims: Lazy::new(rims, self.context.is_some()),
            tiles: level.layers.iter().map(|layer| layer.tiles.len() as u64).sum(),
            collision_cells: groups.iter().map(|group| group.merged_cells).sum(),
            collision_shapes: groups.iter().map(Group::shape_count).sum(),
        };
        let prepared = Prepared { level: level.without_tiles(), tiles, groups };
        Some((Arc::new(facts), Body::Read(Box::new(prepared))))
    }

    /// Gives new ids to the levels and entities whose ids are taken.
    pub(super) fn part_twins<'a>(
        &self,
        levels: Vec<Read<'a>>,
        problems: &mut Problems,
    ) -> Vec<Read<'a>> {
        let listings = levels.iter().map(|(facts, _)| &facts.listing);
        let renames = find_twins(listings, self.definitions, problems);
        let parted = levels.into_iter().enumerate().filter_map(|(number, read)| {
            let Some(renames) = renames.get(&number) else { return Some(read) };
            let (facts, mut prepared) = problems.ok(self.read_fully(read))?;
            prepared.level = prepared.level.renamed(renames);
            let facts = Arc::into_inner(facts).expect("the cache shares only what it has not read");
            // Its ids now depend on other levels, so the cache must not keep it.
            let facts = Facts {
                source_key: None,
                listing: Listing::of(&prepared.level, facts.listing.openings),
                ..facts
            };
            Some((Arc::new(facts), Body::Read(prepared)))
        });
        parted.collect()
    }

    pub(super) fn write_level(
        &self,
        number: usize,
        body: Body,
        linked: &Linked,
        sample: &Sample,
    ) -> Result<Keyed, Diagnostic> {
        let facts = &linked.levels[number];
        let (head, atlas) = (&facts.listing.head, &linked.textures.atlas);
        let world = &self.worlds[head.world];
        let key = facts.source_key.map(|source| {
            let targets = facts.needs.references.iter().map(|(id, _)| {
                let target = linked.targets.get(&Id::of(id))?;
                Some((
                    target.level,
                    target.definition,
                    target.position.x.to_bits(),
                    target.position.y.to_bits(),
                ))
            });
            let sprites = facts.needs.pictures.iter().map(|art| atlas.sprites.get(art));
            let place = |other: &Facts| levelpack::merge::to_bounds(other.listing.head.rect);
            let rims = Vec::from_iter(
                linked.joined_to(number).map(|other| (place(other), other.rims.hash())),
            );
            hash::of(&(
                source,
                &facts.paths,
                &world.id,
                sprites.collect::<Vec<_>>(),
                rims,
                targets.collect::<Vec<_>>(),
                sample.hash,
            ))
        });
        self.step();
        if let Some(segment) = key.and_then(|key| self.previous.segment(key)) {
            return Ok(Keyed { key, segment });
        }

        let prepared = self.read_fully((facts.clone(), body))?.1;
        let writer = self.lay_out(number, &prepared, linked)?;
        if is_large(&prepared.level) {
            parallel::discard(prepared);
        }
        let segment = writer.finish_like(&sample.bytes, self.job.settings.compress, &head.place)?;
        Ok(Keyed { key, segment })
    }

    fn lay_out(
        &self,
        number: usize,
        prepared: &Prepared,
        linked: &Linked,
    ) -> Result<SegmentWriter, Diagnostic> {
        let Prepared { level, tiles, groups } = prepared;
        let picture = &LevelPicture::new(level, self.definitions, &linked.textures.atlas.sprites)?;
        let around =
            linked.joined_to(number).map(|other| (other.listing.head.rect, &**other.rims.get()));
        let collision = &collision::join(level, groups, &Vec::from_iter(around), self.definitions);
        let parts =
            LevelParts { level, world: &self.worlds[level.head.world], tiles, picture, collision };
        Ok(write::level::write(parts, self.definitions, &linked.targets))
    }

    /// Levels are compressed one by one, so that each opens alone. They have much in common, so
    /// they all use one sample as their dictionary. The sample comes from the level with the median
    /// number of tiles. If that is small, a larger and a smaller level are added.
    pub(super) fn take_sample(
        &self,
        bodies: &mut Vec<Body>,
        linked: &Linked,
    ) -> Result<Sample, Diagnostic> {
        if !self.job.settings.compress.is_on() || bodies.len() < FEWEST_TO_SAMPLE {
            return Ok(Sample::default());
        }
        let mut by_size = Vec::from_iter(0..bodies.len());
        by_size.sort_by_key(|&number| linked.levels[number].tiles);
        let mut bytes = Vec::new();
        for quarters in [2, 3, 1].into_iter().take(bodies.len() / FEWEST_TO_SAMPLE) {
            if bytes.len() >= SMALL_SAMPLE {
                break;
            }
            let number = by_size[by_size.len() * quarters / 4];
            let read = (linked.levels[number].clone(), bodies.remove(number));
            let prepared = self.read_fully(read)?.1;
            bytes.extend(self.lay_out(number, &prepared, linked)?.sample());
            bodies.insert(number, Body::Read(prepared));
        }
        Ok(Sample { hash: hash::of_bytes(&bytes), bytes })
    }

    /// Prepares a level whose facts came from the cache. That is needed when something around the
    /// level has changed.
    fn read_fully(&self, (facts, body): Read) -> Result<(Arc<Facts>, Box<Prepared>), Diagnostic> {
        let source = match body {
            Body::Read(prepared) => return Ok((facts, prepared)),
            Body::Recalled(source) => source,
        };
        let level = self.read_again(source, facts.source_key)?;
        let read = self.prepare(level, None, &mut Problems::default());
        self.read_fully(read.ok_or_else(|| changed(&facts.listing.head.place))?)
    }
}

/// Whether a level alone is work for several threads.
fn is_large(level: &Level) -> bool {
    let things = level.layers.iter().map(|layer| layer.tiles.len() + 32 * layer.entities.len());
    things.sum::<usize>() > 1 << 15
}

fn changed(level: &Place) -> Diagnostic {
    Diagnostic::error(Code::ChangedDuringBuild, level, "the file changed during the build")
        .help("build again")
}
