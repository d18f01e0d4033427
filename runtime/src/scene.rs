//! Walks levels as an engine's scene is built, with each entity's rule resolved.
//!
//! ```no_run
//! use levelpack::scene::{Made, Node, Registry, Scene};
//!
//! struct Game;
//!
//! impl Registry for Game {
//!     fn has_spawner(&self, entity_type: &str) -> bool {
//!         entity_type == "Player"
//!     }
//! }
//!
//! let pack = levelpack::Pack::map("world.lpk")?;
//! Scene::new(&Game).walk(&pack.first_level()?, |node| match node {
//!     Node::Entity(entity, spawn) if spawn.made == Made::Code => println!("{:?}", entity.position()),
//!     Node::Warning(warning) => eprintln!("{warning}"),
//!     _ => {}
//! });
//! # Ok::<(), levelpack::Error>(())
//! ```

use core::fmt;

use crate::{
    CollisionKind, Entity, EntityDef, Error, Field, Fields, Group, Layer, Level, Make, Pack, Vec2,
};

/// What a game has registered. The default is nothing, as in an editor.
pub trait Registry {
    /// Whether code makes the entities of this type.
    fn has_spawner(&self, _entity_type: &str) -> bool {
        false
    }

    /// Whether a script of this name exists.
    fn has_script(&self, _name: &str) -> bool {
        false
    }

    /// Whether what is made for this type has a script already, as a component's root may.
    fn brings_script(&self, _entity_type: &str, _made: Made<'_>) -> bool {
        false
    }
}

impl Registry for () {}

/// What an entity becomes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Made<'a> {
    /// An instance of this component file.
    Component(&'a str),
    /// Whatever the game's spawner makes.
    Code,
    /// Its rectangle, with its picture if it has one.
    Rectangle,
}

/// An entity type's rule, resolved against a [`Registry`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Spawn<'a> {
    /// What to make.
    pub made: Made<'a>,
    /// The script to attach to it. Set its fields with [`matching_field`].
    pub script: Option<&'a str>,
    /// Whether the rule asks for code that nothing registered.
    pub lacks_spawner: bool,
    /// A script that the rule names, and that does not exist.
    pub missing_script: Option<&'a str>,
}

impl<'a> Spawn<'a> {
    /// `None` if entities of this type are skipped.
    pub fn resolve(definition: EntityDef<'a>, registry: &(impl Registry + ?Sized)) -> Option<Self> {
        let (rule, name) = (definition.rule(), definition.name());
        let made = match (rule.make, rule.component) {
            (Make::Skip, _) => return None,
            (Make::Auto | Make::Component, Some(file)) => Made::Component(file),
            (Make::Auto | Make::Code, _) if registry.has_spawner(name) => Made::Code,
            _ => Made::Rectangle,
        };
        let wants_script = !rule.no_script && !registry.brings_script(name, made);
        let script = Some(rule.script.unwrap_or(name))
            .filter(|script| wants_script && registry.has_script(script));
        let missing_script = rule.script.filter(|_| wants_script && script.is_none());
        Some(Self {
            made,
            script,
            lacks_spawner: rule.make == Make::Code && made != Made::Code,
            missing_script,
        })
    }

    /// What is wrong with the rule of `entity_type`, which this was resolved from.
    pub fn warnings(self, entity_type: &'a str) -> impl Iterator<Item = Warning<'a>> {
        let spawner = self.lacks_spawner.then_some(Warning::NoSpawner { entity_type });
        spawner
            .into_iter()
            .chain(self.missing_script.map(|script| Warning::NoScript { entity_type, script }))
    }
}

/// A rule that asks for something that the game lacks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Warning<'a> {
    /// `make = "code"`, and nothing is registered. The entities become rectangles.
    NoSpawner {
        /// The rule's entity type.
        entity_type: &'a str,
    },
    /// `script` names one that does not exist.
    NoScript {
        /// The rule's entity type.
        entity_type: &'a str,
        /// The script.
        script: &'a str,
    },
}

impl fmt::Display for Warning<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoSpawner { entity_type } => {
                write!(
                    f,
                    "entity type {entity_type:?} is to be made by code, but none is registered for it"
                )
            }
            Self::NoScript { entity_type, script } => {
                write!(
                    f,
                    "entity type {entity_type:?} is to run the script {script:?}, which does not exist"
                )
            }
        }
    }
}

/// A part of a scene. Each belongs to the level before it, and an entity to the layer before it.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Node<'a> {
    /// A level starts, with its top-left corner here.
    Level(&'a Level<'a>, Vec2),
    /// Its colour and background image.
    Background(Layer<'a>),
    /// A layer. They come back to front, hidden ones included.
    Layer(Layer<'a>),
    /// An entity, and what it becomes.
    Entity(Entity<'a>, Spawn<'a>),
    /// Solid or one-way shapes of the level's static body.
    Body(Group<'a>),
    /// A named area.
    Area(Group<'a>),
    /// Comes once in a level, before the first entity that it is about.
    Warning(Warning<'a>),
}

/// How to walk levels.
#[derive(Debug)]
#[must_use]
pub struct Scene<'r, R: ?Sized> {
    registry: &'r R,
    entities: bool,
    background: bool,
}

impl<'r, R: Registry + ?Sized> Scene<'r, R> {
    /// A walk over everything.
    pub fn new(registry: &'r R) -> Self {
        Self { registry, entities: true, background: true }
    }

    /// Sets whether entities are spawned.
    pub fn entities(self, entities: bool) -> Self {
        Self { entities, ..self }
    }

    /// Sets whether backgrounds are drawn.
    pub fn background(self, background: bool) -> Self {
        Self { background, ..self }
    }

    /// Visits one level, at the origin: its background, its layers and their entities, its body and
    /// its areas.
    pub fn walk<'a>(&self, level: &'a Level<'a>, visit: impl FnMut(Node<'a>)) {
        self.walk_at(level, Vec2::ZERO, visit);
    }

    /// Opens and visits each level of a world, at its place in that world. `level` names any level
    /// of the world to walk, and `None` chooses the first world.
    pub fn walk_world(
        &self,
        pack: &Pack<'_>,
        level: Option<&str>,
        mut visit: impl FnMut(Node<'_>),
    ) -> Result<(), Error> {
        let missing = Error::NoSuchLevel(level.map(Into::into).unwrap_or_default());
        for (summary, position) in pack.index()?.placed(level, true).ok_or(missing)? {
            self.walk_at(&pack.level_by_id(summary.id())?, position, &mut visit);
        }
        Ok(())
    }

    fn walk_at<'a>(&self, level: &'a Level<'a>, position: Vec2, mut visit: impl FnMut(Node<'a>)) {
        visit(Node::Level(level, position));
        level
            .background()
            .filter(|_| self.background)
            .into_iter()
            .for_each(|layer| visit(Node::Background(layer)));
        for layer in level.layers() {
            visit(Node::Layer(layer));
            for entity in layer.entities().filter(|_| self.entities) {
                let spawn = entity
                    .definition()
                    .and_then(|definition| Spawn::resolve(definition, self.registry));
                let Some(spawn) = spawn else { continue };
                let is_first = || {
                    level
                        .entities_of(entity.name())
                        .next()
                        .is_some_and(|first| first.id() == entity.id())
                };
                spawn
                    .warnings(entity.name())
                    .filter(|_| is_first())
                    .for_each(|warning| visit(Node::Warning(warning)));
                visit(Node::Entity(entity, spawn));
            }
        }
        let (groups, is_area) =
            (level.collision().groups(), |group: &Group| group.kind() == CollisionKind::Area);
        groups.clone().filter(|group| !is_area(group)).for_each(|group| visit(Node::Body(group)));
        groups.filter(is_area).for_each(|group| visit(Node::Area(group)));
    }
}

/// Whether two names are the same but for case, spaces and punctuation, as `maxSpeed`, `Max_speed` and
/// `max speed` are. The `r#` of a raw identifier does not count.
pub fn names_match(a: &str, b: &str) -> bool {
    fn letters(name: &str) -> impl Iterator<Item = char> {
        let name = name.strip_prefix("r#").unwrap_or(name);
        name.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase)
    }
    letters(a).eq(letters(b))
}

/// The editor's field that sets a script's field: the one of that very name, or else the first
/// whose name matches.
pub fn matching_field<'a>(fields: Fields<'a>, script_field: &str) -> Option<Field<'a>> {
    fields
        .field(script_field)
        .or_else(|| fields.iter().find(|field| names_match(field.name(), script_field)))
}
