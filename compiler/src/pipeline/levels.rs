//! The two steps of each level: reading it alone, and writing it once the others are known.

use std::sync::Arc;

use levelpack::{Direction, Id, Vec2};
use serde::{Deserialize, Serialize};

use super::Shared;
use super::cache::{Keyed, Lazy};
use super::link::Linked;
use crate::diagnostic::{Diagnostic, Problems};
use crate::files::SourcePath;
use crate::model::{EntityDefId, Level, LevelFile, LevelHead, LevelSource, as_bytes};
use crate::passes::collision::{self, Group, GroupRim};
use crate::passes::picture::LevelPicture;
use crate::validate::{Needs, ValidLevel, validate_level};
use crate::write::level::LevelParts;
use crate::{hash, write};

/// All that the rest of a build needs to know of a level. It follows from that level alone, so the
/// cache keeps it.
#[derive(Serialize, Deserialize)]
pub(crate) struct Facts {
    /// A hash of all that the level was read from, if it has a file of its own.
    pub(super) source_key: Option<u64>,
    /// Each path as written and as the disk spelled it.
    paths: Vec<(SourcePath, SourcePath)>,
    warnings: Problems,
    pub(crate) head: LevelHead,
    pub(crate) entities: Vec<EntityFacts>,
    pub(crate) needs: Needs,
    rims: Lazy<Vec<GroupRim>>,
    pub(super) tiles: u64,
    pub(super) collision_cells: u64,
    pub(super) collision_shapes: u64,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct EntityFacts {
    #[serde(with = "as_bytes")]
    pub(crate) id: Id,
    pub(crate) definition: EntityDefId,
    #[serde(with = "as_bytes")]
    pub(crate) position: Vec2,
}

/// The bulk of a level, between its two steps.
pub(super) enum Body {
    Read(Box<ValidLevel>, Vec<Group>),
    /// Its facts came from the cache.
    Unread(LevelFile),
}

type Read = (Arc<Facts>, Body);

impl Shared<'_> {
    pub(super) fn read_level(&self, source: LevelSource, problems: &mut Problems) -> Option<Read> {
        let read = match source {
            LevelSource::Ready(level) => self.prepare(*level, None, problems),
            LevelSource::File(file) => self.read_file(file, problems),
        };
        self.step();
        read
    }

    fn read_file(&self, file: LevelFile, problems: &mut Problems) -> Option<Read> {
        let (bytes, key) = problems.ok(self.bytes_of(&file))?;
        let is_current = |facts: &&Arc<Facts>| {
            facts.paths.iter().all(|(written, found)| self.job.files.locate(written) == *found)
        };
        if let Some(facts) = self.previous.facts(key).filter(is_current) {
            problems.extend(facts.warnings.clone());
            return Some((facts.clone(), Body::Unread(file)));
        }
        let level = (file.parse)(&bytes, self.definitions, problems)?;
        self.prepare(level, Some(key), problems)
    }

    fn bytes_of(&self, file: &LevelFile) -> Result<(Vec<u8>, u64), Diagnostic> {
        let bytes = file.read(self.job.files, self.job.settings.allow_missing)?;
        let key = hash::of(&(hash::of_bytes(&bytes), file.context, self.context));
        Ok((bytes, key))
    }

    fn prepare(
        &self,
        mut level: Level,
        source_key: Option<u64>,
        problems: &mut Problems,
    ) -> Option<Read> {
        self.backdrops.add_to(&mut level);
        let mut paths = Vec::new();
        level.for_each_path(&mut |path| {
            let found = self.job.files.locate(path);
            paths.push((std::mem::replace(path, found.clone()), found));
        });
        let level = validate_level(level, self.definitions, problems)?;
        let groups = collision::groups(&level, self.definitions, problems);
        let rims: Vec<_> =
            groups.iter().filter_map(|group| group.rim(level.head.rect.min())).collect();
        let entities =
            level.layers.iter().flat_map(|layer| &layer.entities).map(|entity| EntityFacts {
                id: Id::of(&entity.id),
                definition: entity.definition,
                position: entity.position,
            });
        let facts = Facts {
            source_key,
            paths,
            warnings: problems.clone(),
            head: level.head.clone(),
            entities: entities.collect(),
            needs: Needs::of_level(&level, self.definitions),
            rims: Lazy::new(rims, self.context.is_some()),
            tiles: level.layers.iter().map(|layer| layer.tiles.len() as u64).sum(),
            collision_cells: groups.iter().map(|group| group.merged_cells).sum(),
            collision_shapes: groups
                .iter()
                .map(|group| (group.rects.len() + group.polygons.len()) as u64)
                .sum(),
        };
        Some((Arc::new(facts), Body::Read(Box::new(level), groups)))
    }

    pub(super) fn write_level(
        &self,
        number: usize,
        body: Body,
        linked: &Linked,
    ) -> Result<Keyed, Diagnostic> {
        let facts = linked.levels[number];
        let world = &self.worlds[facts.head.world];
        let joined = linked.neighbours[number].iter().filter(|(_, side)| {
            !matches!(side, Direction::Overlapping | Direction::Above | Direction::Below)
        });
        let joined: Vec<&Facts> = joined.map(|&(other, _)| linked.levels[other]).collect();
        let compress = self.job.settings.compress;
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
            let rims: Vec<u64> = joined.iter().map(|other| other.rims.hash()).collect();
            hash::of(&(
                source,
                &facts.paths,
                &world.id,
                linked.layout,
                rims,
                targets.collect::<Vec<_>>(),
                compress,
            ))
        });
        self.step();
        if let Some(segment) = key.and_then(|key| self.previous.segment(key)) {
            return Ok(Keyed { key, segment });
        }

        let (mut level, groups) = self.bulk_of(body, facts)?;
        let picture = LevelPicture::new(&mut level, self.definitions, &linked.textures.atlas)?;
        let rims: Vec<&GroupRim> = joined.iter().flat_map(|other| other.rims.get()).collect();
        let parts = LevelParts { level: &mut level, world, picture, groups: &groups, rims: &rims };
        let writer = write::level::write(parts, self.definitions, &linked.targets);

        Ok(Keyed { key, segment: writer.finish(compress, &facts.head.place)? })
    }

    /// Reads a level after all if it was not read, because something around it has changed.
    fn bulk_of(
        &self,
        body: Body,
        facts: &Facts,
    ) -> Result<(Box<ValidLevel>, Vec<Group>), Diagnostic> {
        let file = match body {
            Body::Read(level, groups) => return Ok((level, groups)),
            Body::Unread(file) => file,
        };
        let lost = |problem: Diagnostic| problem.with_severity(crate::Severity::Error);
        let (bytes, key) = self.bytes_of(&file).map_err(lost)?;
        let repeated = &mut Problems::default();
        let level = (Some(key) == facts.source_key)
            .then(|| (file.parse)(&bytes, self.definitions, repeated));
        match level.flatten().and_then(|level| self.prepare(level, None, repeated)) {
            Some((_, body)) => self.bulk_of(body, facts),
            None => Err(Diagnostic::error(&facts.head.place, "the file changed during the build")
                .help("build again")),
        }
    }
}
