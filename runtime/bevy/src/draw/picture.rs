//! The picture that the editor shows for an entity.

use std::sync::Arc;

use bevy::prelude::*;
use bevy::sprite::Anchor;
use levelpack::{Draw, Quad};

use super::animation::{Frames, Timing, timings};
use super::clock;
use super::meshes::{Meshes, Shown};
use super::sheet::{self, Sheet};
use crate::space::unflipped_rect;
use crate::{EntityNode, ToBevy};

/// Gives an entity the picture that it has in the editor, if it has one.
///
/// Put it in a registered bundle, or make a component require it. The entity gets a `Sprite` with a
/// `TextureAtlas`. The atlas cuts the whole tileset into frames of the picture's size, row by row, so
/// changing its `index` animates the entity.
///
/// A `Sprite` in the same bundle gets the picture, and keeps whatever the game set in it. A picture
/// that repeats, is sliced or is animated becomes a mesh under the entity instead. A text object
/// becomes a `Text2d` under it.
///
/// An entity that no scene and no registered code makes gets its picture without asking, but no atlas.
#[derive(Component, Clone, Copy, Debug, Default)]
pub struct EditorSprite;

/// Marks an [`EditorSprite`] that the game did not ask for.
#[derive(Component)]
pub(crate) struct AutomaticPicture;

/// What the plugin last gave an entity's `Sprite`, to tell that from what the game has set.
#[derive(Component, Default)]
struct GivenSprite {
    sprite: Sprite,
    anchor: Anchor,
    /// Held so that other entities can share it.
    _sheet: Option<Arc<Sheet>>,
}

/// The meshes of a picture that a `Sprite` cannot show.
#[derive(Component)]
struct GivenMeshes(Shown);

/// `old` is what the entity has shown so far.
pub(crate) fn draw_entity(
    world: &mut World,
    entity: Entity,
    node: &EntityNode,
    old: Option<&EntityNode>,
) {
    let wants_atlas = world.get::<AutomaticPicture>(entity).is_none();
    let sprite =
        only_quad(node.get()).map(|(draw, quad)| sprite(world, node, &draw, &quad, wants_atlas));
    let Ok(mut target) = world.get_entity_mut(entity) else { return };
    let mut shown = target.take::<GivenMeshes>().map(|given| given.0).unwrap_or_default();
    let (before, is_sprite) = (target.take::<GivenSprite>(), sprite.is_some());
    match sprite {
        Some(sprite) => give(&mut target, sprite, before),
        None if before.is_some() => _ = target.remove::<(Sprite, Anchor)>(),
        None => {}
    }
    match (!is_sprite).then(|| meshes(node)).flatten() {
        Some(new) if shown.0.is_empty() || old.and_then(meshes).as_ref() != Some(&new) => {
            new.show(world, entity, &mut shown, 0.0..0.0);
        }
        Some(_) => {}
        None => std::mem::take(&mut shown).erase(world),
    }
    if !shown.0.is_empty()
        && let Ok(mut target) = world.get_entity_mut(entity)
    {
        // A sprite with no image would show as a white dot.
        if let Some(mut blank) =
            target.get_mut::<Sprite>().filter(|it| it.image == Handle::default())
        {
            blank.custom_size = Some(Vec2::ZERO);
        }
        target.insert(GivenMeshes(shown));
    }
    #[cfg(feature = "text")]
    super::text::draw(world, entity, node);
}

/// Sets the parts of an entity's `Sprite` that the game has left alone, or that the editor has changed.
fn give(entity: &mut EntityWorldMut, new: GivenSprite, old: Option<GivenSprite>) {
    let (is_first, old) = (old.is_none(), old.unwrap_or_default());
    let mut sprite = entity.get::<Sprite>().cloned().unwrap_or_default();
    let mut anchor = entity.get::<Anchor>().copied().unwrap_or_default();
    if sprite.image != old.sprite.image {
        // The game shows a picture of its own.
        return;
    }
    fn follow<T: PartialEq + Clone>(own: &mut T, old: &T, new: &T, is_first: bool) {
        let takes_new = if is_first { own == old } else { old != new };
        if takes_new {
            own.clone_from(new);
        }
    }
    let index = |sprite: &Sprite| sprite.texture_atlas.as_ref().map(|atlas| atlas.index);
    let mut frame = index(&sprite);
    follow(&mut frame, &index(&old.sprite), &index(&new.sprite), is_first);
    follow(&mut sprite.rect, &old.sprite.rect, &new.sprite.rect, is_first);
    follow(&mut sprite.color, &old.sprite.color, &new.sprite.color, is_first);
    follow(&mut sprite.flip_x, &old.sprite.flip_x, &new.sprite.flip_x, is_first);
    follow(&mut sprite.flip_y, &old.sprite.flip_y, &new.sprite.flip_y, is_first);
    follow(&mut sprite.custom_size, &old.sprite.custom_size, &new.sprite.custom_size, is_first);
    follow(&mut anchor, &old.anchor, &new.anchor, is_first);
    sprite.image = new.sprite.image.clone();
    sprite.texture_atlas =
        new.sprite.texture_atlas.clone().zip(frame).map(|(it, at)| it.with_index(at));
    entity.insert((sprite, anchor, new));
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

fn sprite(
    world: &mut World,
    node: &EntityNode,
    draw: &Draw,
    quad: &Quad,
    wants_atlas: bool,
) -> GivenSprite {
    let (rect, image) = (around_pivot(node, quad).to_bevy(), node.open.pages.image(draw.texture()));
    let mut sprite = Sprite {
        rect: image.is_some().then(|| unflipped_rect(quad.source.into())),
        image: image.unwrap_or_default(),
        color: quad.color.to_bevy(),
        flip_x: quad.orientation().flip_x,
        flip_y: quad.orientation().flip_y,
        custom_size: Some(rect.size()),
        ..default()
    };
    // A picture that the editor crops is no whole frame.
    let size = |rect: levelpack::PixelRect| (rect.width, rect.height);
    let is_frame = node.get().tile().is_some_and(|tile| size(tile.rect) == size(quad.source));
    let page = draw.texture().filter(|_| wants_atlas && is_frame);
    let sheet = page.and_then(|page| sheet::of(world, node, page)).map(|(sheet, index)| {
        let atlas = TextureAtlas { layout: sheet.layout.clone(), index };
        (sprite.image, sprite.rect, sprite.texture_atlas) =
            (sheet.image.clone(), None, Some(atlas));
        sheet
    });
    let anchor = Anchor(-rect.center() / rect.size().max(Vec2::splat(f32::EPSILON)));
    GivenSprite { sprite, anchor, _sheet: sheet }
}
