//! Writes the settings into a project's definitions, checking each name on the way.

use levelpack::Make;
use rustc_hash::FxHashSet;

use super::{AnimationSettings, Durations, EntitySettings, Name, Settings, patterns};
use crate::diagnostic::{Code, Diagnostic, Place, Problems, suggest};
use crate::files::SourcePath;
use crate::model::{CollisionRule, Definitions, EntityDef, Tileset};

/// Names that match nothing in one project. Each is an error, unless another project of the same
/// scan has it.
#[derive(Default)]
pub(crate) struct Unmatched {
    pub(crate) missed: Vec<(Place, Diagnostic)>,
    pub(crate) matched: Vec<Place>,
}

impl Unmatched {
    /// Whether `name`, which the settings give at `place`, is among `known`.
    pub(super) fn check<'a>(
        &mut self,
        place: Place,
        noun: &str,
        name: &str,
        known: impl Iterator<Item = &'a str> + Clone,
    ) -> bool {
        let found = known.clone().any(|known| patterns::matches(name, known));
        if found {
            self.matched.push(place);
        } else {
            let error = Diagnostic::error(
                Code::UnmatchedName,
                &place,
                format_args!("there is no {noun} {name:?}"),
            );
            self.missed.push((place, error.help(suggest(name, known))));
        }
        found
    }

    /// Makes warnings of the errors so far, because the names may be in a file that was not read.
    pub(crate) fn excuse(&mut self) {
        for (_, missed) in &mut self.missed {
            *missed = missed.clone().with_severity(crate::Severity::Warning);
        }
    }
}

/// The definitions that a name matches. With `among`, only those for which no other table decides.
macro_rules! named {
    ($unmatched:expr, $place:expr, $noun:literal, $name:expr, $all:expr $(, among = $tables:expr)?) => {{
        let name: &str = $name;
        $unmatched.check($place, $noun, name, $all.iter().map(|def| &*def.name));
        $all.iter_mut().filter(move |def| {
            patterns::matches(name, &def.name) $(&& patterns::decides($tables, name, &def.name))?
        })
    }};
}

impl Settings {
    pub(crate) fn apply(
        &self,
        definitions: &mut Definitions,
        unmatched: &mut Unmatched,
        problems: &mut Problems,
    ) {
        self.set_collision(definitions, unmatched, problems);
        for (name, wanted) in &self.layers {
            let (tall, layers) =
                (wanted.tall_tiles(definitions, self, unmatched), &mut definitions.layers);
            for layer in named!(
                unmatched,
                self.place(name),
                "layer",
                name.get_ref(),
                layers,
                among = &self.layers
            ) {
                wanted.apply(layer, &tall);
            }
        }
        let Definitions { tilesets, layers, entities, .. } = definitions;
        for name in &self.solid_layers {
            for layer in named!(
                unmatched,
                Place::given(format!("--collision {name}")),
                "layer",
                name,
                layers
            ) {
                let body = layer.collision.take().unwrap_or_default().body;
                let solid = CollisionRule {
                    others_are_solid: true,
                    whole_tiles: true,
                    is_chosen: true,
                    body,
                    ..<_>::default()
                };
                layer.collision = Some(solid);
            }
        }
        for (name, wanted) in &self.entities {
            for entity in named!(
                unmatched,
                self.place(name),
                "entity type",
                name.get_ref(),
                entities,
                among = &self.entities
            ) {
                problems.ok(self.set_rule(entity, name, wanted));
            }
        }
        let mut animated = FxHashSet::default();
        for wanted in &self.animations {
            let name = &wanted.tileset;
            if let Some(tile) =
                wanted.tile().filter(|&tile| !animated.insert((name.get_ref(), tile)))
            {
                let error = self.error(name, format_args!("tile {tile} has an animation already"));
                problems.push(error.help("keep one, or set `tile`"));
            }
            for tileset in named!(unmatched, self.place(name), "tileset", name.get_ref(), tilesets)
            {
                problems.ok(self.animate(tileset, wanted));
            }
        }
    }

    fn set_rule(
        &self,
        entity: &mut EntityDef,
        name: &Name,
        wanted: &EntitySettings,
    ) -> Result<(), Diagnostic> {
        entity.make = match wanted.make {
            super::Make::Auto => Make::Auto,
            super::Make::Component => Make::Component,
            super::Make::Code => Make::Code,
            super::Make::Rectangle => Make::Rectangle,
            super::Make::Skip => Make::Skip,
        };
        entity.component = wanted.component.as_deref().map(SourcePath::new);
        entity.script = wanted.script.clone().unwrap_or_default();
        entity.no_script = wanted.no_script;
        if wanted.no_script && wanted.script.is_some() {
            return Err(self.error(name, "both `script` and `no_script` are set").help("keep one"));
        }
        Ok(())
    }

    /// The milliseconds of each of `count` frames.
    pub(super) fn durations(
        &self,
        stated: &toml::Spanned<Durations>,
        count: usize,
    ) -> Result<Vec<u32>, Diagnostic> {
        let durations = match stated.get_ref() {
            Durations::Same(each) => vec![*each; count],
            Durations::Each(each) => each.clone(),
        };
        if durations.len() != count || durations.contains(&0) {
            let message = format!("each of the {count} frames needs a duration above 0");
            return Err(self.error(stated, message));
        }
        Ok(durations)
    }

    fn animate(&self, tileset: &mut Tileset, wanted: &AnimationSettings) -> Result<(), Diagnostic> {
        let frames = wanted.frames.get_ref();
        let tile = wanted.tile().filter(|_| !frames.is_empty());
        let tile = tile.ok_or_else(|| self.error(&wanted.frames, "there are no frames"))?;
        if let Some(id) = frames.iter().chain([&tile]).find(|&&id| id >= tileset.tile_count) {
            let Tileset { name, tile_count, .. } = tileset;
            let message =
                format!("tile {id} is not in tileset {name:?}, which has {tile_count} tiles");
            return Err(self.error(&wanted.frames, message));
        }
        let durations = self.durations(&wanted.durations, frames.len())?;
        tileset.tiles.entry(tile).or_default().frames =
            frames.iter().copied().zip(durations).collect();
        Ok(())
    }
}
