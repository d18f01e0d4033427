//! The picture that the editor shows for an entity.

use bevy::prelude::*;
use bevy::sprite::Anchor;
use levelpack::{Draw, Quad};

use super::animation::{Animated, Frames, clock};
use super::triangles::Triangles;
use super::{Drawn, erase, look};
use crate::space::unflipped;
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

pub(crate) fn draw_entity(world: &mut World, entity: Entity, node: &EntityNode) {
    erase(world, entity);
    let Ok(mut target) = world.get_entity_mut(entity) else { return };
    if target.contains::<OwnsSprite>() {
        target.remove::<(OwnsSprite, Sprite, Anchor)>();
    }
    let draws: Vec<_> = node.get().draws(&clock(0.0)).collect();
    if let [draw] = &draws[..]
        && let [quad] = draw.quads()
        && !quad.orientation().transpose
        && !node.get().is_animated()
    {
        target.insert_if_new((sprite(node, draw, quad), OwnsSprite));
        return;
    }
    for (number, draw) in draws.iter().enumerate() {
        let mut triangles = Triangles::with_capacity(draw.quads().len());
        for quad in draw.quads() {
            // The entity's transform does the turning, so the draw's is left out.
            let (mut vertices, corners) = (draw.vertices(quad), around_pivot(node, quad).corners());
            vertices.iter_mut().zip(corners).for_each(|(vertex, at)| vertex.position = at);
            triangles.push(vertices);
        }
        let mesh = (ChildOf(entity), Drawn, triangles.add_to(&mut world.resource_mut()));
        if node.get().is_animated() {
            let animated = Animated::bundle(world, Frames::Picture(number), draw, &node.open);
            world.spawn((mesh, animated));
        } else {
            world.spawn((mesh, node.open.pages.material(draw.texture())));
        }
    }
}

pub(crate) fn is_same_picture(old: &EntityNode, new: &EntityNode) -> bool {
    fn quads(node: &EntityNode) -> impl Iterator<Item = impl PartialEq> {
        node.get().draws(&clock(0.0)).flat_map(move |draw| {
            draw.quads().iter().map(move |quad| {
                let own = (around_pivot(node, quad), quad.source, quad.color, quad.orientation());
                (own, look(&node.open.pages, &draw))
            })
        })
    }
    old.get().is_animated() == new.get().is_animated() && quads(old).eq(quads(new))
}

fn around_pivot(node: &EntityNode, quad: &Quad) -> levelpack::Rect {
    quad.rect.moved(-node.get().position())
}

fn sprite(node: &EntityNode, draw: &Draw, quad: &Quad) -> (Sprite, Anchor) {
    let (rect, source) = (around_pivot(node, quad).to_bevy(), levelpack::Rect::from(quad.source));
    let image = node.open.pages.image(draw.texture());
    let source = Rect::from_corners(unflipped(source.min()), unflipped(source.max()));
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
