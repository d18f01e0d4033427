//! The picture that the editor shows for an entity.

use bevy::prelude::*;
use bevy::sprite::Anchor;
use levelpack::{Draw, Quad};

use super::animation::{Frames, Timing, timings};
use super::clock;
use super::meshes::{Meshes, Shown};
use crate::space::unflipped_rect;
use crate::{EntityNode, ToBevy};

/// Gives an entity the picture that it has in the editor, if it has one.
///
/// Entities that no scene and no registered code makes get this on their own. For the others, put it
/// in the bundle or make a component require it. A plain picture becomes a `Sprite` on the entity; one
/// that repeats, is sliced or is animated becomes a mesh under it.
#[derive(Component, Clone, Copy, Debug, Default)]
pub struct EditorSprite;

/// Marks a `Sprite` as the plugin's, and so as one that a reload may replace.
#[derive(Component)]
struct OwnsSprite;

/// The meshes of a picture that a `Sprite` cannot show.
#[derive(Component)]
struct OwnsMeshes(Shown);

pub(crate) fn draw_entity(world: &mut World, entity: Entity, node: &EntityNode) {
    let Ok(mut target) = world.get_entity_mut(entity) else { return };
    if target.contains::<OwnsSprite>() {
        target.remove::<(OwnsSprite, Sprite, Anchor)>();
    }
    let mut shown = target.take::<OwnsMeshes>().map(|own| own.0).unwrap_or_default();
    if let Some((draw, quad)) = only_quad(node.get()) {
        target.insert_if_new((sprite(node, &draw, &quad), OwnsSprite));
        shown.erase(world);
    } else if let Some(meshes) = meshes(node) {
        meshes.show(world, entity, &mut shown, 0.0..0.0);
        if let Ok(mut target) = world.get_entity_mut(entity) {
            target.insert(OwnsMeshes(shown));
        }
    }
}

pub(crate) fn is_same_picture(old: &EntityNode, new: &EntityNode) -> bool {
    meshes(old) == meshes(new)
}

/// The picture, if a `Sprite` can show it.
fn only_quad(entity: levelpack::Entity<'_>) -> Option<(Draw<'_>, Quad)> {
    let mut quads =
        entity.draws(&clock(0.0)).flat_map(|draw| draw.quads().map(move |it| (draw, it)));
    let (draw, quad) = quads.next()?;
    let is_plain = quads.next().is_none() && !quad.orientation().transpose && !entity.is_animated();
    is_plain.then_some((draw, quad))
}

fn meshes(node: &EntityNode) -> Option<Meshes<'_>> {
    let entity = node.get();
    let quads_at = |timing: Timing| {
        entity.draws(&clock(timing.start_seconds())).flat_map(move |draw| {
            draw.quads().map(move |quad| {
                // The entity's transform does the turning, so the draw's is left out.
                let (mut corners, places) =
                    (draw.vertices(quad), around_pivot(node, &quad).corners());
                corners.iter_mut().zip(places).for_each(|(corner, at)| corner.position = at);
                Frames { texture: draw.texture(), corners, timing }
            })
        })
    };
    let mut meshes = Meshes::new(&node.open.pages, entity.layer()?.lattice());
    match entity.animation() {
        Some(animation) => meshes.add_frames(timings(animation).flat_map(|it| quads_at(it.0))),
        None => meshes.add_frames(quads_at(Timing::ALWAYS)),
    }
    Some(meshes)
}

fn around_pivot(node: &EntityNode, quad: &Quad) -> levelpack::Rect {
    quad.rect.moved(-node.get().position())
}

fn sprite(node: &EntityNode, draw: &Draw, quad: &Quad) -> (Sprite, Anchor) {
    let (rect, source) = (around_pivot(node, quad).to_bevy(), unflipped_rect(quad.source.into()));
    let image = node.open.pages.image(draw.texture());
    let sprite = Sprite {
        rect: image.is_some().then_some(source),
        image: image.unwrap_or_default(),
        color: quad.color.to_bevy(),
        flip_x: quad.orientation().flip_x,
        flip_y: quad.orientation().flip_y,
        custom_size: Some(rect.size()),
        ..default()
    };
    (sprite, Anchor(-rect.center() / rect.size().max(Vec2::splat(f32::EPSILON))))
}
