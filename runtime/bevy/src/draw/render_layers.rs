//! Hands `RenderLayers` down from a root, a level or a layer to what is drawn under it.

use bevy::camera::visibility::RenderLayers;
use bevy::prelude::*;

use crate::{LayerNode, LevelNode, Levels};

/// Marks an entity that inherits `RenderLayers` from its nearest ancestor with any. It holds the
/// inherited copy, to tell that from layers that the game has set.
#[derive(Component, Default)]
pub(crate) struct InheritsLayers(Option<RenderLayers>);

type Giver = Or<(With<Levels>, With<LevelNode>, With<LayerNode>, With<InheritsLayers>)>;

pub(super) fn hand_down(
    changed: Query<Entity, (Changed<RenderLayers>, Giver)>,
    mut removed: RemovedComponents<RenderLayers>,
    new: Query<Entity, Added<InheritsLayers>>,
    all: Query<(Option<&RenderLayers>, Option<&InheritsLayers>)>,
    (parents, children): (Query<&ChildOf>, Query<&Children>),
    mut commands: Commands,
) {
    let own = |entity| {
        let (layers, given) = all.get(entity).ok()?;
        layers.filter(|_| layers != given.and_then(|given| given.0.as_ref()))
    };
    let below =
        changed.iter().chain(removed.read()).flat_map(|giver| children.iter_descendants(giver));
    for heir in below.chain(&new) {
        let Ok((layers, Some(_))) = all.get(heir) else { continue };
        let wanted = parents.iter_ancestors(heir).find_map(own);
        if own(heir).is_none() && layers != wanted {
            let mut heir = commands.entity(heir);
            match wanted {
                Some(wanted) => heir.try_insert(wanted.clone()),
                None => heir.try_remove::<RenderLayers>(),
            };
            heir.try_insert(InheritsLayers(wanted.cloned()));
        }
    }
}
