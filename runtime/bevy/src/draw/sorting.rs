//! Y-sorting: what stands lower on the screen gets a greater z.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy::transform::helper::TransformHelper;
use levelpack::{Layer, LayerKind};

use crate::space::pixels_in;
use crate::spawn::Placed;
use crate::{LayerNode, LevelNode};

/// How many pixels above and below the spawned levels things are still told apart.
const MARGIN: f32 = 512.0;
/// The part of a layer's unit of z that sorted things are spread over.
const USED: [f32; 2] = [0.01, 0.99];
/// The z between things that stand on one line. An `f32` tells such steps apart up to a z of 32.
const TIE: f32 = 4e-6;
/// Entities stand in front of this many meshes of tiles on their line.
const TILE_TIES: u16 = 4;

/// Sets an entity's z from its y, so that it walks behind and in front of a y-sorted layer's things.
///
/// The editor's entities in such a layer have it already. Put it on the game's own sprites, wherever
/// they are in the hierarchy. Remove it to set the z yourself.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_levelpack::YSorted;
/// # fn spawn(mut commands: Commands, image: Handle<Image>) {
/// // The sprite is 32 pixels tall, so its feet are 16 below its middle.
/// commands.spawn((Sprite::from_image(image), YSorted::with_feet_at(-16.0)));
/// # }
/// ```
#[derive(Component, Clone, Debug, PartialEq)]
#[require(Transform)]
pub struct YSorted {
    /// How far its feet are above its origin. This is not scaled or turned with the entity.
    pub feet: f32,
    /// The layer that it is sorted with. With `None`, that is the layer that it is a descendant of.
    /// Failing that, it is the level's last y-sorted layer of tiles, or else its last y-sorted layer.
    pub layer: Option<String>,
    /// Its order among things that stand on the same line.
    tie: u16,
}

impl Default for YSorted {
    fn default() -> Self {
        Self::with_feet_at(0.0)
    }
}

impl YSorted {
    /// For an entity whose feet are `y` above its origin.
    pub fn with_feet_at(y: f32) -> Self {
        Self { feet: y, layer: None, tie: TILE_TIES }
    }

    /// The same, sorted with the layer of this name.
    #[must_use]
    pub fn in_layer(self, name: impl Into<String>) -> Self {
        Self { layer: Some(name.into()), ..self }
    }

    /// An entity stands on the lowest point of its box.
    pub(crate) fn of_entity(entity: levelpack::Entity) -> Self {
        let foot = levelpack::Rect::around(entity.corners()).max().y;
        let own = Self::with_feet_at(entity.position().y - foot);
        Self { layer: entity.layer().map(|layer| layer.name().to_owned()), ..own }
    }

    /// For one of the meshes of a row of tiles, which stands on `foot` in level pixels.
    pub(super) fn of_row(foot: f32, mesh: usize) -> Self {
        Self { tie: mesh.min(usize::from(TILE_TIES - 1)) as u16, ..Self::with_feet_at(-foot) }
    }
}

/// The stretch of a root's y that one unit of z is spread over. All of its levels share it, so that a
/// sprite at the edge of one room sorts with the trees of the next.
#[derive(Component)]
pub(crate) struct SortedSpan {
    top: f32,
    height: f32,
}

impl SortedSpan {
    pub(crate) fn over(bottom: f32, height: f32) -> Self {
        Self { top: bottom + height + MARGIN, height: height + 2.0 * MARGIN }
    }
}

/// A level's y-sorted layers. Those that follow each other are mixed, in the z of the first.
///
/// Two layers of entities are not mixed, since Tiled sorts each of them by itself.
#[derive(Component, Default)]
pub(crate) struct Bands {
    layers: Vec<Member>,
    /// The first layer of the band that the next layer may join, and whether that band has entities.
    open: Option<(Entity, bool)>,
}

#[derive(Clone, Copy)]
struct Member {
    layer: Entity,
    first: Entity,
    has_tiles: bool,
}

impl Bands {
    /// Takes each layer of the level, from the back.
    pub(crate) fn add(&mut self, layer: Layer, entity: Option<Entity>) {
        let has_entities = layer.kind() == LayerKind::Entities;
        let joined = self.open.take().filter(|&(_, had_entities)| !(had_entities && has_entities));
        if let Some(layer) = entity.filter(|_| layer.is_y_sorted()) {
            let (first, had_entities) = joined.unwrap_or((layer, false));
            self.open = Some((first, had_entities || has_entities));
            self.layers.push(Member { layer, first, has_tiles: !has_entities });
        }
    }
}

type Moved = Or<(Changed<Transform>, Changed<GlobalTransform>, Changed<YSorted>)>;

#[derive(SystemParam)]
pub(super) struct Sorter<'w, 's> {
    all: Query<'w, 's, (Entity, &'static YSorted, &'static Transform)>,
    moved: Query<'w, 's, (Entity, &'static YSorted, &'static Transform), Moved>,
    spans: Query<'w, 's, Ref<'static, SortedSpan>>,
    levels: Query<'w, 's, (Entity, &'static LevelNode, &'static Bands, &'static Placed)>,
    layers: Query<'w, 's, (&'static LayerNode, &'static Transform)>,
    parents: Query<'w, 's, &'static ChildOf>,
    frames: TransformHelper<'w, 's>,
}

pub(super) fn sort(mut access: ParamSet<(Sorter, Query<&mut Transform, With<YSorted>>)>) {
    let sorter = access.p0();
    let new_z = |(entity, sorted, transform): (_, _, &Transform)| {
        let z = sorter.z(entity, sorted, transform).filter(|&z| z != transform.translation.z)?;
        Some((entity, z))
    };
    let changes: Vec<_> = if sorter.spans.iter().any(|span| span.is_changed()) {
        sorter.all.iter().filter_map(new_z).collect()
    } else {
        sorter.moved.iter().filter_map(new_z).collect()
    };
    let mut transforms = access.p1();
    for (entity, z) in changes {
        if let Ok(mut transform) = transforms.get_mut(entity) {
            transform.translation.z = z;
        }
    }
}

impl Sorter<'_, '_> {
    /// The z that an entity should have, relative to its parent.
    fn z(&self, entity: Entity, sorted: &YSorted, transform: &Transform) -> Option<f32> {
        let parent =
            self.parents.get(entity).ok().map(|of| self.frame(of.parent())).unwrap_or_default();
        let foot = parent * (transform.translation + Vec3::Y * sorted.feet).with_z(0.0);
        let (_, level, bands, placed) = self.levels.get(self.level_for(entity, foot.xy())?).ok()?;
        let (_, first) = self.layers.get(self.member(entity, sorted, bands)?.first).ok()?;

        let (root, span) = (self.frame(level.root()), self.spans.get(level.root()).ok()?);
        let down = ((span.top + pixels_in(&root, foot.xy()).y) / span.height).clamp(0.0, 1.0);
        let within = USED[0].lerp(USED[1], down) + f32::from(sorted.tie) * TIE;
        let wanted = root * (Vec3::Z * (placed.storey + first.translation.z + within));
        let z = (wanted.z - parent.translation().z) / parent.affine().z_axis.z;
        z.is_finite().then_some(z)
    }

    /// The level that an entity is part of, or else the nearest one that has y-sorted layers.
    fn level_for(&self, entity: Entity, foot: Vec2) -> Option<Entity> {
        let own = self.parents.iter_ancestors(entity).find(|&it| self.levels.contains(it));
        own.or_else(|| {
            let sorting = self.levels.iter().filter(|(_, _, bands, _)| !bands.layers.is_empty());
            let distances = sorting.map(|(level, node, ..)| {
                let point = pixels_in(&self.frame(level), foot);
                let outside = point - point.max(default()).min(node.get().size());
                (level, outside.dot(outside))
            });
            distances.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(level, _)| level)
        })
    }

    fn member(&self, entity: Entity, sorted: &YSorted, bands: &Bands) -> Option<Member> {
        let has_name = |member: &&Member| {
            let name = self.layers.get(member.layer).ok().map(|(node, _)| node.name());
            sorted.layer.is_none() || sorted.layer.as_deref() == name
        };
        let is_above =
            |member: &Member| self.parents.iter_ancestors(entity).any(|it| it == member.layer);
        // Among equals, `max_by_key` picks the last.
        let named =
            bands.layers.iter().filter(has_name).max_by_key(|it| (is_above(it), it.has_tiles));
        named.or_else(|| bands.layers.iter().max_by_key(|it| it.has_tiles)).copied()
    }

    fn frame(&self, entity: Entity) -> GlobalTransform {
        self.frames.compute_global_transform(entity).unwrap_or_default()
    }
}
