//! The step between reading the levels and writing them: all that needs every level at once.

use std::collections::BTreeMap;
use std::sync::Arc;

use levelpack::Direction;

use super::Shared;
use super::levels::Facts;
use super::textures::TexturePlan;
use crate::diagnostic::{Place, Problems};
use crate::files::SourcePath;
use crate::images::ImageFiles;
use crate::model::Listing;
use crate::parallel;
use crate::passes::neighbours;
use crate::settings::Unmatched;
use crate::validate::{self, Needs, NullFields, Targets};

/// Relating more levels than this is worth a thread.
const MANY_LEVELS: usize = 64;

pub(super) struct Linked<'a> {
    pub(super) levels: &'a [Arc<Facts>],
    pub(super) listings: Vec<&'a Listing>,
    pub(super) neighbours: Vec<Vec<(usize, Direction)>>,
    pub(super) targets: Targets,
    pub(super) nulls: NullFields,
    /// Files that the pack refers to, and the first place that does.
    pub(super) files: BTreeMap<SourcePath, Place>,
    pub(super) textures: TexturePlan,
}

impl Linked<'_> {
    /// The levels whose collision meets that of a level.
    pub(super) fn joined_to(&self, level: usize) -> impl Iterator<Item = &Facts> {
        let beside = self.neighbours[level].iter().filter(|(_, side)| {
            !matches!(side, Direction::Overlapping | Direction::Above | Direction::Below)
        });
        beside.map(|&(other, _)| &*self.levels[other])
    }
}

impl Shared<'_> {
    /// `None` if there has been any error so far.
    pub(super) fn link<'a>(
        &self,
        levels: &'a [Arc<Facts>],
        is_complete: bool,
        images: &ImageFiles,
        unmatched: &mut Unmatched,
        problems: &mut Problems,
    ) -> Option<Linked<'a>> {
        let listings: Vec<_> = levels.iter().map(|level| &level.listing).collect();
        let own_needs = Needs::of_project(self.definitions, self.worlds, &self.project);
        let needs: Vec<&Needs> =
            [&own_needs].into_iter().chain(levels.iter().map(|level| &level.needs)).collect();
        let relate = || {
            let targets = validate::find_targets(&listings);
            let names = listings.iter().flat_map(|level| [&*level.head.name, &level.head.id]);
            // If a level is missing, that is reported already. Names and references that point into
            // it would only repeat the error.
            if is_complete {
                self.job.settings.check_level_names(names, unmatched);
                let found: Vec<_> = levels.iter().flat_map(|level| &level.survey.sought).collect();
                self.job.settings.check_object_picks(self.definitions, &found, unmatched);
            }
            for needs in &needs {
                validate::check_links(
                    needs,
                    is_complete.then_some(&targets),
                    self.job.files,
                    problems,
                );
            }
            let heads: Vec<_> = listings.iter().map(|level| &level.head).collect();
            (targets, problems.ok(neighbours::find(&heads, self.worlds)))
        };
        let mut of_textures = Problems::default();
        let plan = || self.plan_textures(images, &needs, &mut of_textures);
        let ((targets, neighbours), textures) =
            parallel::join_if(levels.len() > MANY_LEVELS, relate, plan);
        problems.extend(of_textures);
        let (neighbours, textures) = neighbours.zip(textures).filter(|_| !problems.has_errors())?;

        let mut files = BTreeMap::new();
        for (path, place) in needs.iter().flat_map(|needs| &needs.files) {
            files.entry(path.clone()).or_insert_with(|| place.clone());
        }
        let nulls = needs.iter().flat_map(|needs| &needs.nulls).copied().collect();
        Some(Linked { levels, listings, neighbours, targets, nulls, files, textures })
    }
}
